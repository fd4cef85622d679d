//! The cost model: cycles are counts times these prices, less what a prefetch hides.

use serde::Serialize;

use super::{ExitReason, Layer, SiteCount, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cost {
    Instruction,
    Reference,
    Exit,
    EmulatingExit,
    GuestFault,
    Invalidation,
    TableWrite,
    Hypercall,
    TwinLookup,
    NestedExit,
    Signal,
    Mmap,
    WalkCacheHit,
    SwapIn,
    SwapOut,
    Ipi,
    PageCopy,
    /// The first of four, in the order of `Supplier`.
    Level1,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Price {
    /// Its key under `machine.costs`.
    pub key: &'static str,
    pub label: &'static str,
    pub cycles: u64,
    pub source: &'static str,
}

const COPY_BYTES: u64 = 4096;
const XEON: &str = "With data caches only. From Table 3 of the DMT paper.";
const DISK: &str = "A modelling choice: 100 µs at 2 GHz, as for an SSD.";
const CHOICE: &str = "A modelling choice.";

/// In the order of `Cost`.
const DEFAULTS: [Price; 21] = [
    Price {
        key: "instruction",
        label: "Instruction",
        cycles: 1,
        source: "A modelling choice. An access is one, unless it is emulated.",
    },
    Price {
        key: "reference",
        label: "Reference",
        cycles: 30,
        source: "Without data caches only. A modelling choice, between a hit and DRAM.",
    },
    Price { key: "exit", label: "Bare exit", cycles: 1_500, source: CHOICE },
    Price { key: "emulatingExit", label: "Exit that fills or emulates", cycles: 4_000, source: CHOICE },
    Price { key: "guestFault", label: "Guest fault", cycles: 2_500, source: CHOICE },
    Price { key: "invalidation", label: "Invalidation", cycles: 200, source: CHOICE },
    Price { key: "tableWrite", label: "Table write", cycles: 10, source: CHOICE },
    Price {
        key: "hypercall",
        label: "Hypercall",
        cycles: 3_760,
        source: "1.88 µs at 2 GHz, from §6.3 of the DMT paper.",
    },
    Price {
        key: "twinLookup",
        label: "Finding a twin entry",
        cycles: 60,
        source: "The two loads in §4.2 of the TPT paper, priced as references.",
    },
    Price {
        key: "nestedExit",
        label: "Exit through two hypervisors",
        cycles: 21_500,
        source: "10.75 µs at 2 GHz for the round trip, from §6.3 of the DMT paper.",
    },
    Price {
        key: "signal",
        label: "Signal",
        cycles: 3_250,
        source: "A modelling choice, for its delivery and its return.",
    },
    Price { key: "mmap", label: "mmap, or a call to ESPT’s module", cycles: 2_000, source: CHOICE },
    Price { key: "walkCacheHit", label: "Hit in a walk cache", cycles: 0, source: CHOICE },
    Price { key: "swapIn", label: "Page read from disk", cycles: 200_000, source: DISK },
    Price { key: "swapOut", label: "Page written to disk", cycles: 200_000, source: DISK },
    Price { key: "ipi", label: "Interrupt between cores", cycles: 2_000, source: CHOICE },
    Price {
        key: "pageCopy",
        label: "4 KiB copied by the host",
        cycles: 6_600,
        source: "A modelling choice: a link of 10 Gbit/s, at 2 GHz.",
    },
    Price { key: "level1", label: "Read from the first cache level", cycles: 4, source: XEON },
    Price { key: "level2", label: "Read from the second level", cycles: 14, source: XEON },
    Price { key: "level3", label: "Read from the third level", cycles: 54, source: XEON },
    Price { key: "memory", label: "Read from memory", cycles: 200, source: XEON },
];

#[derive(Clone, Debug)]
pub struct Costs(pub [Price; DEFAULTS.len()]);

impl Default for Costs {
    fn default() -> Costs {
        Costs(DEFAULTS)
    }
}

impl Costs {
    /// The cycles that each price accounts for, by its key.
    pub fn spent(&self, tally: &Tally) -> impl Iterator<Item = (&'static str, u64)> {
        let mut counts = [0; DEFAULTS.len()];
        counts[Cost::Instruction as usize] = tally.accesses.max(tally.host_instructions) + tally.computed;
        counts[Cost::Signal as usize] = tally.signals;
        counts[Cost::Mmap as usize] = tally.system_calls;
        counts[Cost::WalkCacheHit as usize] = tally.walk_cache_hits + tally.nested_walk_cache_hits;
        let (references, data) = (tally.profile.reference_waits(), tally.profile.data_waits());
        counts[Cost::Reference as usize] =
            if references == [0; 4] { tally.sequential_references() } else { 0 };
        for (supplier, count) in counts[Cost::Level1 as usize..].iter_mut().enumerate() {
            *count = references[supplier] + data[supplier];
        }
        counts[Cost::SwapIn as usize] = tally.swap_ins;
        counts[Cost::SwapOut as usize] = tally.swap_outs;
        counts[Cost::Ipi as usize] = tally.ipis;
        counts[Cost::PageCopy as usize] = tally.bytes_copied.div_ceil(COPY_BYTES);
        counts[Cost::GuestFault as usize] = tally.guest_faults;
        counts[Cost::Invalidation as usize] = tally.invalidations;
        counts[Cost::TableWrite as usize] = tally.writes.iter().sum();
        counts[Cost::TwinLookup as usize] = tally.writes[Layer::Twin as usize];
        for reason in ExitReason::ALL {
            if let Some(cost) = cost_of(reason) {
                counts[cost as usize] += tally.exits[reason as usize];
            }
        }
        let mut hidden = [0; DEFAULTS.len()];
        hidden[Cost::Level1 as usize..].copy_from_slice(&tally.profile.hidden_by_supplier);
        self.0.iter().zip(counts).zip(hidden).map(|((price, count), hidden)| {
            (price.key, price.cycles.saturating_mul(count).saturating_sub(hidden))
        })
    }

    /// In the order of `Supplier`.
    pub fn latencies(&self) -> [u64; 4] {
        [0, 1, 2, 3].map(|supplier| self.0[Cost::Level1 as usize + supplier].cycles)
    }

    pub fn of_copying(&self, bytes: u64) -> u64 {
        self.0[Cost::PageCopy as usize].cycles.saturating_mul(bytes.div_ceil(COPY_BYTES))
    }

    /// The same cycles, by what they were spent on.
    pub fn causes(&self, tally: &Tally) -> [(&'static str, u64); 8] {
        use Cost::*;
        let spent: Vec<u64> = self.spent(tally).map(|(_, cycles)| cycles).collect();
        let sum =
            |costs: &[Cost]| costs.iter().fold(0, |sum, &cost| spent[cost as usize].saturating_add(sum));
        let waited = self
            .waiting(tally.profile.reference_waits())
            .saturating_sub(tally.profile.hidden_by_supplier.iter().sum());
        [
            ("instructions", sum(&[Instruction])),
            ("data", self.waiting(tally.profile.data_waits())),
            ("references", sum(&[Reference, WalkCacheHit]).saturating_add(waited)),
            ("updates", sum(&[GuestFault, Invalidation, TableWrite, TwinLookup, Ipi])),
            ("exits", sum(&[Exit, EmulatingExit, Hypercall, NestedExit])),
            ("emulator", sum(&[Signal, Mmap])),
            ("disk", sum(&[SwapIn, SwapOut])),
            ("copies", sum(&[PageCopy])),
        ]
    }

    /// The references and their cycles, by their place in the walk.
    pub fn sites(&self, tally: &Tally) -> Vec<SiteCount> {
        let flat = if tally.profile.reference_waits() == [0; 4] {
            self.0[Cost::Reference as usize].cycles
        } else {
            0
        };
        tally
            .profile
            .sites(&|sequential, waits| sequential.saturating_mul(flat).saturating_add(self.waiting(waits)))
    }

    fn waiting(&self, waits: [u64; 4]) -> u64 {
        let prices = self.0[Cost::Level1 as usize..].iter().zip(waits);
        prices.fold(0, |sum, (price, count)| price.cycles.saturating_mul(count).saturating_add(sum))
    }
}

fn cost_of(reason: ExitReason) -> Option<Cost> {
    use ExitReason::*;
    Some(match reason {
        Fill | Dirty | TableWrite | Backing | WriteProtected | LogFull => Cost::EmulatingExit,
        Inject | Unsync | Switch | Invalidate | Flush | HostFault | ModeSwitch | TptFault | HostAction
        | TeaFault | SendIpi | ReceiveIpi | VmSwitch => Cost::Exit,
        Hypercall => Cost::Hypercall,
        Forward => Cost::NestedExit,
        // The forwarded exit's price is for the whole round trip.
        Resume | Cascade => return None,
    })
}
