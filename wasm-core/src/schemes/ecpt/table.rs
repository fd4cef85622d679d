//! One elastic cuckoo hash table: the pages of one size, in one address space.

use std::ops::Range;

use super::slot::{SLOT_BYTES, Slot};
use crate::events::Layer;
use crate::memory::random::split_mix;
use crate::paging::{Hpa, Level};
use crate::system::Platform;

pub const WAYS: u8 = 3;

/// The three ways of one size, one after another in memory.
#[derive(Clone, Copy, Debug)]
pub struct Ways {
    pub base: u64,
    pub slots: u64,
}

impl Ways {
    pub fn bytes(slots: u64) -> u64 {
        u64::from(WAYS) * slots * SLOT_BYTES
    }

    pub fn block(self) -> Range<u64> {
        self.base..self.base + Ways::bytes(self.slots)
    }

    #[inline(always)]
    pub fn place(self, way: u8, hash: u64) -> Place {
        let index = hash & (self.slots - 1);
        Place { way, index, address: self.base + (u64::from(way) * self.slots + index) * SLOT_BYTES }
    }
}

/// `address` is in the table's own space, so a guest's is guest-physical.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub way: u8,
    pub index: u64,
    pub address: u64,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub layer: Layer,
    pub level: Level,
    pub ways: Ways,
    /// While it grows. Every slot of `ways` below `pointer` has moved here.
    pub larger: Option<Ways>,
    pub pointer: u64,
    pub used: u64,
    pub seed: u64,
}

impl Table {
    #[inline(always)]
    pub fn hash(&self, way: u8, tag: u64) -> u64 {
        split_mix(self.seed.wrapping_add(way.into()), tag)
    }

    /// The one place in `way` where `tag` can be, even in the middle of a resize.
    #[inline(always)]
    pub fn place(&self, way: u8, tag: u64) -> Place {
        let hash = self.hash(way, tag);
        let old = self.ways.place(way, hash);
        self.larger.filter(|_| old.index < self.pointer).map_or(old, |larger| larger.place(way, hash))
    }

    pub fn find(&self, platform: &Platform, tag: u64) -> Option<(Place, Slot)> {
        let mut places = (0..WAYS).map(|way| self.place(way, tag));
        places.find_map(|place| Some((place, self.load(platform, place).filter(|slot| slot.tag == tag)?)))
    }

    pub fn locate(&self, platform: &Platform, address: u64) -> Option<Hpa> {
        platform.locate_in(self.layer.space(&platform.formats), address)
    }

    pub fn load(&self, platform: &Platform, place: Place) -> Option<Slot> {
        Slot::read(&platform.hardware.memory, self.locate(platform, place.address)?)
    }

    pub fn store(&self, platform: &mut Platform, place: Place, slot: Option<Slot>) {
        if let Some(at) = self.locate(platform, place.address) {
            Slot::write(slot, &mut platform.hardware.memory, at);
        }
    }
}
