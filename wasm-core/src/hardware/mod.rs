//! The memory-management unit: one radix walker, and the caches around it.

mod accessed_dirty;
mod associative;
mod batched;
mod cached_words;
mod cpu;
mod cursor;
mod data_caches;
mod entries;
mod faults;
mod prefetch;
mod range_cache;
mod recency;
mod shortcuts;
mod tlb;
mod walk_cache;
mod walker;
mod walks;

pub use accessed_dirty::flags_for;
pub use associative::{Associative, Replacement, Shape};
pub use batched::{BATCH, BatchedWalks};
pub use cached_words::{POINTER_FIELDS, TRANSLATION_FIELDS};
pub use cpu::{Cpu, Registers, Tag};
pub use cursor::{Cursor, End, Location, Lookup};
pub use data_caches::{CachePlan, DataCache, DataCaches, LINE};
pub use entries::{judge, verdict_on};
pub use faults::report;
pub use prefetch::{Span, Timing};
pub use range_cache::{CachedRange, MAX_FIELDS, RangeCache};
pub use tlb::{NestedTlb, Serves, Tlb, TlbPart, TlbPlan, Translation};
pub use walk_cache::{Pointer, WalkCache};
pub use walker::{Mmu, Walker};

use crate::events::Tally;
use crate::memory::Memory;
use crate::paging::Gpa;

/// Memory, and the cores around it.
#[derive(Clone)]
pub struct Hardware {
    pub memory: Memory,
    /// The core that is at work.
    pub cpu: Cpu,
    /// The rest, in order of number.
    pub others: Vec<Cpu>,
    /// While page-modification logging is on: the guest's addresses whose host entries have got their D bit.
    pub page_log: Option<Vec<Gpa>>,
    pub tally: Tally,
}

impl Hardware {
    /// All start as the first does, and idle.
    pub fn add_cores(&mut self, count: u8) {
        let mut idle = Cpu { is_busy: false, ..self.cpu.clone() };
        idle.data_caches.take_shared_level();
        self.others = (1..count).map(|number| Cpu { number, ..idle.clone() }).collect();
    }

    /// Makes core `number` the one at work.
    pub fn enter(&mut self, number: u8) {
        let Some(position) = self.others.iter().position(|cpu| cpu.number == number) else { return };
        let mut next = self.others.remove(position);
        next.data_caches.parts.extend(self.cpu.data_caches.take_shared_level());
        if !next.is_busy {
            // Its own mean nothing, and may name tables that are gone.
            next.registers = self.cpu.registers;
        }
        let previous = std::mem::replace(&mut self.cpu, next);
        self.others.insert(self.others.partition_point(|cpu| cpu.number < previous.number), previous);
    }

    pub fn cores(&mut self) -> impl Iterator<Item = &mut Cpu> {
        std::iter::once(&mut self.cpu).chain(&mut self.others)
    }

    /// Drops entries of every core's walk caches.
    pub fn drop_pointers(&mut self, doomed: &dyn Fn(&Pointer) -> bool) {
        for cpu in self.cores() {
            cpu.walk_cache.drop_where(doomed);
            cpu.nested_walk_cache.drop_where(doomed);
        }
    }

    /// Drops what any core's walk cache has of an address space in the present VM.
    pub fn drop_pointers_of(&mut self, asid: u16) {
        let tag = Tag { asid, ..self.cpu.registers.tag() };
        self.cores().for_each(|cpu| cpu.walk_cache.drop_where(|pointer| pointer.tag == tag));
    }
}
