//! One core: its registers and its caches.

use super::{CachedRange, DataCaches, NestedTlb, RangeCache, Tlb, WalkCache};
use crate::events::Invalidation;
use crate::paging::{Gpa, Gva, Hpa};

/// Whose translation a cache's entry is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub asid: u16,
    pub vpid: u16,
}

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
    /// The VM's number, from 0.
    pub vpid: u16,
    /// PAE's four root entries, as they were when the root was last loaded.
    pub root_entries: [u64; 4],
}

impl Registers {
    #[inline(always)]
    pub fn tag(&self) -> Tag {
        Tag { asid: self.asid, vpid: self.vpid }
    }

    /// For what the host's table says, which is the same for all of a VM's processes.
    #[inline(always)]
    pub fn vm_tag(&self) -> Tag {
        Tag { asid: 0, vpid: self.vpid }
    }
}

/// A cache that is off has no entries.
#[derive(Clone)]
pub struct Cpu {
    pub number: u8,
    /// It runs a process.
    pub is_busy: bool,
    pub registers: Registers,
    pub tlb: Tlb,
    pub walk_cache: WalkCache,
    pub nested_walk_cache: WalkCache,
    pub nested_tlb: NestedTlb,
    pub data_caches: DataCaches,
    /// Those of a scripted design.
    pub range_caches: Vec<RangeCache>,
}

impl Cpu {
    /// Follows the SDM's "Invalidation of TLBs and Paging-Structure Caches", for the VM with `vpid`. Returns the TLB
    /// entries dropped.
    pub fn invalidate(&mut self, invalidation: Invalidation, vpid: u16) -> u64 {
        let asid = match invalidation {
            Invalidation::Page { everywhere: false, .. } => Some(self.registers.asid),
            Invalidation::PageOf { asid, .. } | Invalidation::Space { asid, .. } => Some(asid),
            _ => None,
        };
        self.drop_ranges(true, |entry| {
            let is_reached = entry.global || asid.is_none_or(|asid| asid == entry.tag.asid);
            entry.tag.vpid == vpid
                && is_reached
                && invalidation.page().is_none_or(|address| entry.depends_on(address.0))
        });
        match invalidation {
            Invalidation::Page { address, everywhere: true } => {
                self.walk_cache.drop_where(|pointer| pointer.tag.vpid == vpid);
                self.tlb.drop_page(address, |entry| entry.tag.vpid == vpid)
            }
            Invalidation::Page { address, .. } => {
                self.drop_page(address, Tag { vpid, ..self.registers.tag() })
            }
            Invalidation::PageOf { address, asid, .. } => self.drop_page(address, Tag { asid, vpid }),
            Invalidation::Space { asid, .. } => {
                let tag = Tag { asid, vpid };
                self.walk_cache.drop_where(|pointer| pointer.tag == tag);
                self.tlb.drop_where(|entry| entry.tag == tag && !entry.global)
            }
            Invalidation::Everything => {
                self.walk_cache.drop_where(|pointer| pointer.tag.vpid == vpid);
                self.tlb.drop_where(|entry| entry.tag.vpid == vpid)
            }
        }
    }

    fn drop_page(&mut self, address: Gva, tag: Tag) -> u64 {
        self.walk_cache.drop_where(|pointer| pointer.tag == tag);
        self.tlb.drop_page(address, |entry| entry.belongs_to(tag))
    }

    fn drop_ranges(&mut self, of_virtual_addresses: bool, doomed: impl Fn(&CachedRange) -> bool) {
        for cache in self.range_caches.iter_mut().filter(|cache| cache.is_virtual == of_virtual_addresses) {
            cache.entries.drop_where(|_, entry| doomed(entry));
        }
    }

    /// A page fault drops all that is cached for its address (SDM vol. 3, 4.10.4.1), so a stale entry faults once.
    pub fn drop_for_page_fault(&mut self, address: Gva) {
        let tag = self.registers.tag();
        self.tlb.drop_page(address, |entry| entry.belongs_to(tag));
        self.walk_cache.drop_path(address.0, |pointer| pointer.tag == tag);
        self.drop_ranges(true, |entry| entry.tag == tag && entry.depends_on(address.0));
    }

    /// An EPT violation does the same for its gPA (SDM vol. 3, "Operations that Invalidate Cached Mappings").
    pub fn drop_for_host_fault(&mut self, address: Gpa) {
        let tag = self.registers.vm_tag();
        self.nested_tlb.drop_where(tag, |start, size| size.base(address.0) == start);
        self.nested_walk_cache.drop_path(address.0, |pointer| pointer.tag == tag);
        self.drop_ranges(false, |entry| entry.tag == tag && entry.depends_on(address.0));
    }

    /// INVEPT: every cache holds something that came from the VM's host table. Returns the TLB entries dropped.
    pub fn flush_vm(&mut self, vpid: u16) -> u64 {
        self.nested_walk_cache.drop_where(|pointer| pointer.tag.vpid == vpid);
        self.nested_tlb.drop_where(Tag { asid: 0, vpid }, |_, _| true);
        self.drop_ranges(false, |entry| entry.tag.vpid == vpid);
        self.invalidate(Invalidation::Everything, vpid)
    }
}
