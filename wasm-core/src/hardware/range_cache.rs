//! A small cache that a scripted design declares. Each entry covers a range of addresses, and is tagged and
//! invalidated as a TLB's is.

use super::{Associative, Registers, Shape, Tag};
use crate::paging::PageSize;

/// A row of that many words fills a cache line.
pub const MAX_FIELDS: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct CachedRange {
    pub start: u64,
    pub last: u64,
    pub fields: [u64; MAX_FIELDS],
    pub tag: Tag,
    /// It came from a global page.
    pub global: bool,
    /// Of the page that it came from. The OS invalidates a huge page by one of its addresses.
    pub page: PageSize,
}

impl CachedRange {
    pub fn covers(&self, address: u64) -> bool {
        (self.start..=self.last).contains(&address)
    }

    /// Its start, its end, and that many fields.
    pub fn words(&self, fields: usize) -> Vec<u64> {
        [&[self.start, self.last.wrapping_add(1)], &self.fields[..fields]].concat()
    }

    /// Whether invalidating the page at `address` reaches it.
    pub(super) fn depends_on(&self, address: u64) -> bool {
        (self.page.base(self.start)..=self.page.last(self.last)).contains(&address)
    }
}

#[derive(Clone, Debug)]
pub struct RangeCache {
    pub entries: Associative<CachedRange>,
    /// The unit of address that selects a set.
    block: PageSize,
    /// Its addresses are guest-virtual. Otherwise they are guest-physical, and only the host invalidates them.
    pub is_virtual: bool,
}

/// Entries are told apart by their ranges, so all have one key.
const KEY: u64 = 1;

impl RangeCache {
    pub fn new(shape: Shape, block: PageSize, is_virtual: bool, seed: u64) -> RangeCache {
        RangeCache { entries: Associative::new(shape, seed), block, is_virtual }
    }

    pub fn tag_for(&self, registers: &Registers) -> Tag {
        if self.is_virtual { registers.tag() } else { registers.vm_tag() }
    }

    fn set_of(&self, address: u64) -> usize {
        self.entries.set_of(self.block.number(address))
    }

    /// The slot of the entry that covers `address`.
    pub fn find(&self, address: u64, tag: Tag) -> Option<usize> {
        self.entries.find(self.set_of(address), KEY, |entry| entry.tag == tag && entry.covers(address))
    }

    pub fn look_up(&mut self, address: u64, tag: Tag) -> Option<(usize, CachedRange)> {
        let slot = self.find(address, tag)?;
        Some((slot, *self.entries.use_slot(self.set_of(address), slot)))
    }

    /// It replaces those of its set that it overlaps. Returns its slot.
    pub fn insert(&mut self, entry: CachedRange) -> usize {
        let set = self.set_of(entry.start);
        self.entries.drop_in_set(set, |_, held| {
            held.tag == entry.tag && held.start <= entry.last && entry.start <= held.last
        });
        let slot = self.entries.victim(set);
        self.entries.insert(set, KEY, entry);
        slot
    }
}
