//! The steps of Xen's paravirtual paging.

use serde::Serialize;

use crate::events::{SchemeStep, StepFacts, Subject};
use crate::paging::{Gva, Hpa, Level};

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum XenStep {
    /// Xen checks one update of a hypercall. `frame` is none if the entry names no machine frame.
    Validate { address: Gva, level: Level, frame: Option<Hpa>, verdict: Validity },
    /// Xen takes over a new address space, or with `on` false gives one back.
    Pin { on: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Validity {
    Valid,
    /// The frame is not this domain's.
    Foreign,
    WritableTable,
    /// A pointer to something other than a table of the next level.
    NoTable,
}

impl SchemeStep for XenStep {
    fn facts(&self) -> StepFacts {
        match *self {
            XenStep::Validate { address, frame, .. } => {
                Subject { address: Some(address), physical: frame, ..Subject::default() }.into()
            }
            XenStep::Pin { .. } => StepFacts::default(),
        }
    }
}
