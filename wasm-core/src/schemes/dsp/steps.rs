//! The steps of dynamic switching, which all follow a tick.

use serde::Serialize;

use crate::events::SchemeStep;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum DspStep {
    /// The hypervisor reads the counts of the interval that has ended.
    Sample { instructions: u64, misses: u64, faults: u64 },
    /// It tries one of the eight rules.
    Rule { rule: u8, fires: bool },
    /// It has moved the whole VM to shadow paging, or to nested.
    PagingMode { shadow: bool },
}

impl SchemeStep for DspStep {}
