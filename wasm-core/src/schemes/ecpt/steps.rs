//! The steps of elastic cuckoo page tables.

use serde::Serialize;

use crate::events::{Layer, SchemeStep, Site, StepFacts, Subject, Verdict};
use crate::paging::{Gpa, Gva, Hex, Hpa, Level, PageSize};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EcptStep {
    pub layer: Layer,
    /// The address looked up, written or pushed out.
    pub input: Hex,
    #[serde(flatten)]
    pub step: CuckooStep,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum CuckooStep {
    /// Reads that are all made at once, for that many `lookups`. The walk cache had narrowed `known` of those.
    Probes {
        finds_slots: bool,
        lookups: u8,
        known: u8,
        probes: Vec<CuckooProbe>,
        verdict: Verdict,
    },
    Write {
        size: PageSize,
        way: u8,
        index: u64,
        entry: Hex,
        is_new_slot: bool,
    },
    /// A slot's occupant has had to make room, and has no place yet.
    Evict {
        size: PageSize,
        way: u8,
        index: u64,
    },
    /// It has found one.
    Settle {
        size: PageSize,
        way: u8,
        index: u64,
    },
    Grow {
        size: PageSize,
        slots: u64,
    },
    /// The migration pointer has passed that many occupied slots, and perhaps reached the end.
    Migrate {
        size: PageSize,
        moved: u64,
        done: bool,
    },
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CuckooProbe {
    pub lookup: u8,
    /// Of the pages in its table.
    pub level: Level,
    pub way: u8,
    pub index: u64,
    pub physical: Hpa,
    pub found: bool,
}

impl SchemeStep for EcptStep {
    fn facts(&self) -> StepFacts {
        let (layer, input) = (self.layer, self.input.0);
        let references = match &self.step {
            CuckooStep::Probes { probes, finds_slots, .. } => probes
                .iter()
                .map(|probe| Site::entry(layer, probe.level, finds_slots.then_some(Level::LEAF)))
                .collect(),
            _ => Vec::new(),
        };
        let (address, guest_physical) =
            ((layer == Layer::Guest).then_some(Gva(input)), (layer == Layer::Host).then_some(Gpa(input)));
        StepFacts { references, ..Subject { address, guest_physical, ..Subject::default() }.into() }
    }
}
