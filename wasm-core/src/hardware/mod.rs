//! The memory-management unit: one radix walker, and the caches around it.

mod accessed_dirty;
mod associative;
mod cached_words;
mod cursor;
mod data_caches;
mod entries;
mod faults;
mod prefetch;
mod shortcuts;
mod tlb;
mod walk_cache;
mod walker;
mod walks;

pub use accessed_dirty::flags_for;
pub use associative::{Associative, Replacement, Shape};
pub use cached_words::{POINTER_FIELDS, TRANSLATION_FIELDS};
pub use cursor::{Cursor, End, Location, Lookup};
pub use data_caches::{CachePlan, DataCache, DataCaches, LINE};
pub use entries::{judge, verdict_on};
pub use faults::report;
pub use prefetch::{Span, Timing};
pub use tlb::{NestedTlb, Serves, Tlb, TlbPart, Translation};
pub use walk_cache::{Pointer, WalkCache};
pub use walker::{Mmu, Walker};

use crate::events::{Invalidation, Tally};
use crate::memory::Memory;
use crate::paging::{Gpa, Gva, Hpa};

#[derive(Clone, Copy, Debug, Default)]
pub struct Registers {
    /// With two halves, the root that the latest address has selected. The other one waits in `other_root`.
    pub guest_root: Gpa,
    pub other_root: Gpa,
    pub in_upper_half: bool,
    /// Under two hypervisors this is an mPA, and only software walks from it.
    pub host_root: Hpa,
    pub outer_root: Hpa,
    pub asid: u16,
    /// PAE's four root entries, as they were when the root was last loaded.
    pub root_entries: [u64; 4],
}

/// A cache that is off has no entries.
#[derive(Clone)]
pub struct Hardware {
    pub memory: Memory,
    pub registers: Registers,
    pub tlb: Tlb,
    pub walk_cache: WalkCache,
    pub nested_walk_cache: WalkCache,
    pub nested_tlb: NestedTlb,
    pub data_caches: DataCaches,
    pub tally: Tally,
}

impl Hardware {
    /// Follows the SDM's "Invalidation of TLBs and Paging-Structure Caches". Returns the TLB entries dropped.
    pub fn invalidate(&mut self, invalidation: Invalidation) -> u64 {
        match invalidation {
            Invalidation::Page { address, everywhere } => {
                let asid = self.registers.asid;
                self.walk_cache.drop_where(|pointer| everywhere || pointer.asid == asid);
                self.tlb.drop_page(address, (!everywhere).then_some(asid))
            }
            Invalidation::Space { asid, .. } => {
                self.walk_cache.drop_where(|pointer| pointer.asid == asid);
                self.tlb.drop_where(|entry| entry.asid == asid && !entry.global)
            }
            Invalidation::Everything => {
                self.walk_cache.drop_where(|_| true);
                self.tlb.drop_where(|_| true)
            }
        }
    }

    /// A page fault drops all that is cached for its address (SDM vol. 3, 4.10.4.1), so a stale entry faults once.
    pub fn drop_for_page_fault(&mut self, address: Gva) {
        let asid = self.registers.asid;
        self.tlb.drop_page(address, Some(asid));
        self.walk_cache.drop_path(address.0, |pointer| pointer.asid == asid);
    }

    /// An EPT violation does the same for its gPA (SDM vol. 3, "Operations that Invalidate Cached Mappings").
    pub fn drop_for_host_fault(&mut self, address: Gpa) {
        self.nested_tlb.drop_page(address);
        self.nested_walk_cache.drop_path(address.0, |_| true);
    }

    /// Drops entries of both walk caches.
    pub fn drop_pointers(&mut self, doomed: &dyn Fn(&Pointer) -> bool) {
        self.walk_cache.drop_where(doomed);
        self.nested_walk_cache.drop_where(doomed);
    }

    /// Also what INVEPT does: every cache holds something that came from the host table.
    pub fn clear_caches(&mut self) -> u64 {
        self.nested_walk_cache.drop_where(|_| true);
        self.nested_tlb.clear();
        self.invalidate(Invalidation::Everything)
    }
}
