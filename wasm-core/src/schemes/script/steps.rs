//! What a script does, as steps.

use std::rc::Rc;

use serde::Serialize;

use super::protocol::Hook;
use super::ranges::Mapped;
use crate::events::{SchemeStep, Site, StepFacts, Subject};
use crate::paging::{Gva, Hex, Hpa};

/// A row of one structure.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScriptRow"))]
pub struct RowRef {
    pub structure: usize,
    pub name: Rc<str>,
    pub index: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScriptStep {
    /// The one that is running.
    pub hook: Hook,
    #[serde(flatten)]
    pub act: Act,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Act {
    Say {
        text: String,
    },
    /// Software tells the design of a change.
    Told {
        range: Mapped,
    },
    Registers {
        row: RowRef,
        written: bool,
    },
    /// Hardware reads these addresses at once. They are rows of a table, if there are `rows`.
    Read {
        rows: Vec<RowRef>,
        physical: Vec<Hpa>,
        /// The first word at each.
        values: Vec<Hex>,
        host: bool,
        #[serde(skip)]
        site: Site,
    },
    Write {
        row: RowRef,
        physical: Hpa,
        /// If hardware does it, it is a reference.
        #[serde(skip)]
        site: Option<Site>,
    },
    Lookup {
        row: RowRef,
        address: Hex,
        hit: bool,
    },
    Insert {
        row: RowRef,
        start: Hex,
        bytes: u64,
    },
    Forget {
        row: RowRef,
        dropped: u64,
    },
}

impl SchemeStep for ScriptStep {
    fn facts(&self) -> StepFacts {
        match &self.act {
            Act::Read { physical, site, .. } => {
                StepFacts { references: vec![*site; physical.len()], ..StepFacts::default() }
            }
            Act::Write { site, .. } => {
                StepFacts { references: site.iter().copied().collect(), ..StepFacts::default() }
            }
            Act::Told { range } if matches!(self.hook, Hook::Map | Hook::Unmap) => {
                Subject { address: Some(Gva(range.start.0)), ..Subject::default() }.into()
            }
            _ => StepFacts::default(),
        }
    }
}
