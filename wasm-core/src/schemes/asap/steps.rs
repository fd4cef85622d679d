//! ASAP's one step.

use serde::Serialize;

use crate::events::{Layer, SchemeStep};
use crate::paging::{Hpa, Level};

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum AsapStep {
    /// The range register with this number asks for the line of an entry that the walk should come to.
    Prefetch {
        layer: Layer,
        level: Level,
        serves: Option<Level>,
        register: u8,
        base: Hpa,
        index: u64,
        physical: Hpa,
    },
}

impl SchemeStep for AsapStep {}
