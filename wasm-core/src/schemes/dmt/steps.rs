//! The steps of direct memory translation.

use serde::Serialize;

use crate::events::{Layer, SchemeStep, StepFacts, Subject};
use crate::paging::{Gpa, Gva, Hex, Level, PageSize};

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum DmtStep {
    TeaMatch(TeaMatch),
    TeaIndex(TeaIndex),
    /// No register has the address, so the ordinary walk takes over.
    Uncovered,
    TeaChange(TeaChange),
    /// The guest OS loads its registers with this many of the running process's TEAs.
    TeaRegisters {
        loaded: u64,
        present: u64,
        teas: u64,
    },
}

impl SchemeStep for DmtStep {
    fn facts(&self) -> StepFacts {
        let none = Subject::default();
        StepFacts::from(match *self {
            DmtStep::TeaMatch(TeaMatch { layer: Layer::Host, input, .. }) => {
                Subject { guest_physical: Some(Gpa(input.0)), ..none }
            }
            DmtStep::TeaChange(TeaChange { start, .. }) => Subject { address: Some(start), ..none },
            _ => none,
        })
    }
}

/// The fetcher compares an address with one layer's registers.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeaMatch {
    pub layer: Layer,
    pub input: Hex,
    /// The layer of the entry whose address this is; none if it is the data's.
    pub seeks: Option<Layer>,
    /// How many present registers cover it: one for each page size.
    pub registers: u8,
    /// One would cover it, but its P bit is clear.
    pub absent: bool,
}

/// The arithmetic that finds an entry: `base + ((input - vmaBase) >> size) × entry size`.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TeaIndex {
    pub layer: Layer,
    pub register: u8,
    pub input: Hex,
    pub vma_base: Hex,
    pub size: PageSize,
    pub index: Hex,
    /// From the register or, as an hPA, from the gTEA table.
    pub base: Hex,
    pub address: Hex,
    pub gtea: Option<GteaCheck>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GteaCheck {
    pub id: u16,
    /// The gTEA's size, which is zero if the ID names none.
    pub bytes: Hex,
    pub passes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum TeaChangeKind {
    Create,
    Grow,
    Shrink,
    Merge,
    Split,
    Free,
    /// Its migration has ended.
    Arrive,
}

/// What the guest OS does to one TEA.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeaChange {
    pub change: TeaChangeKind,
    /// Of its tables, and the first address that they translate.
    pub level: Level,
    pub start: Gva,
    pub tables: u64,
    /// Some of its tables are elsewhere until the next tick.
    pub migrating: bool,
}
