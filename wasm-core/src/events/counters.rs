//! A run's results, in the form that users store and script against.

use serde::{Serialize, Serializer};

use super::{Costs, ExitReason, Layer, SiteCount, Tally};

/// Bytes of memory held by each kind of translation structure.
pub type MemoryUse = Vec<(&'static str, u64)>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Counters {
    pub accesses: u64,
    pub tlb_misses: u64,
    pub references: u64,
    pub sequential_references: u64,
    pub tag_checks: u64,
    pub guest_faults: u64,
    pub vm_exits: u64,
    pub signals: u64,
    pub mode_switches: u64,
    pub table_writes: u64,
    pub table_bytes: u64,
    pub cycles: u64,
    pub evictions: u64,
    pub swap_ins: u64,
    pub swap_outs: u64,
    pub ipis: u64,
    pub pages_merged: u64,
    pub pages_copied: u64,
}

impl Counters {
    pub fn new(tally: &Tally, costs: &Costs, memory_use: &MemoryUse) -> Counters {
        Counters {
            accesses: tally.accesses,
            tlb_misses: tally.tlb_misses,
            references: tally.references(),
            sequential_references: tally.sequential_references(),
            tag_checks: tally.tag_checks,
            guest_faults: tally.guest_faults,
            vm_exits: tally.exits.iter().sum(),
            signals: tally.signals,
            mode_switches: tally.mode_switches,
            table_writes: tally.writes.iter().sum(),
            table_bytes: memory_use.iter().map(|(_, bytes)| bytes).sum(),
            cycles: costs.spent(tally).fold(0, |sum, (_, cycles)| sum.saturating_add(cycles)),
            evictions: tally.evictions,
            swap_ins: tally.swap_ins,
            swap_outs: tally.swap_outs,
            ipis: tally.ipis,
            pages_merged: tally.pages_merged,
            pages_copied: tally.pages_copied,
        }
    }

    /// Each counter under the name that `expect` uses.
    pub fn named(&self) -> [(&'static str, u64); 18] {
        [
            ("accesses", self.accesses),
            ("tlbMisses", self.tlb_misses),
            ("references", self.references),
            ("sequentialReferences", self.sequential_references),
            ("tagChecks", self.tag_checks),
            ("guestFaults", self.guest_faults),
            ("vmExits", self.vm_exits),
            ("signals", self.signals),
            ("modeSwitches", self.mode_switches),
            ("tableWrites", self.table_writes),
            ("tableBytes", self.table_bytes),
            ("cycles", self.cycles),
            ("evictions", self.evictions),
            ("swapIns", self.swap_ins),
            ("swapOuts", self.swap_outs),
            ("ipis", self.ipis),
            ("pagesMerged", self.pages_merged),
            ("pagesCopied", self.pages_copied),
        ]
    }
}

/// The parts of the counters. Parts that are zero are left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Breakdowns {
    /// Entries read, by table. Tag checks are the rest of `references`.
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<Layer, u64>"))]
    pub references: Parts<Layer>,
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<ExitReason, u64>"))]
    pub vm_exits: Parts<ExitReason>,
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<Layer, u64>"))]
    pub table_writes: Parts<Layer>,
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<String, u64>"))]
    pub table_bytes: Parts<&'static str>,
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<String, u64>"))]
    pub cycles: Parts<&'static str>,
    /// The same cycles, by what they were spent on.
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<String, u64>"))]
    pub causes: Parts<&'static str>,
    /// References and their cycles, by their place in the walk.
    pub sites: Vec<SiteCount>,
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<String, u64>"))]
    pub cache_hits: Parts<&'static str>,
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<String, u64>"))]
    pub signals: Parts<&'static str>,
    /// An emulator's own counts, and the address space that it has reserved.
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<String, u64>"))]
    pub emulation: Parts<&'static str>,
    /// Completed walks, by their number of references.
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<usize, u64>"))]
    pub walk_lengths: Parts<usize>,
    pub failed_walks: u64,
    /// Under DMT: TLB misses that a register covered, and those that took the ordinary walk.
    pub covered_misses: u64,
    pub uncovered_misses: u64,
}

impl Breakdowns {
    /// Those that only some schemes have are left for the scheme to fill in.
    pub fn new(tally: &Tally, costs: &Costs, memory_use: &MemoryUse) -> Breakdowns {
        Breakdowns {
            references: Parts::nonzero(Layer::ALL.into_iter().zip(tally.reads)),
            vm_exits: Parts::nonzero(ExitReason::ALL.into_iter().zip(tally.exits)),
            table_writes: Parts::nonzero(Layer::ALL.into_iter().zip(tally.writes)),
            table_bytes: Parts::nonzero(memory_use.clone()),
            cycles: Parts::nonzero(costs.spent(tally)),
            causes: Parts::nonzero(costs.causes(tally)),
            sites: costs.sites(tally),
            cache_hits: Parts::nonzero([
                ("tlb", tally.tlb_hits),
                ("walkCache", tally.walk_cache_hits),
                ("nestedWalkCache", tally.nested_walk_cache_hits),
                ("nestedTlb", tally.nested_tlb_hits),
            ]),
            signals: Parts(Vec::new()),
            emulation: Parts(Vec::new()),
            walk_lengths: Parts::nonzero(tally.walk_lengths.into_iter().enumerate()),
            failed_walks: tally.failed_walks,
            covered_misses: 0,
            uncovered_misses: 0,
        }
    }
}

/// Named counts in a fixed order, which become a JSON object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parts<K>(pub Vec<(K, u64)>);

impl<K: Serialize> Serialize for Parts<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, count)| (key, count)))
    }
}

impl<K> Parts<K> {
    pub fn nonzero(counts: impl IntoIterator<Item = (K, u64)>) -> Parts<K> {
        Parts(counts.into_iter().filter(|(_, count)| *count > 0).collect())
    }
}
