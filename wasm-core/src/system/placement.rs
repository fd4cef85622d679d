//! Which host frame each guest page gets. It is a function of the address and the seed, never of the
//! order of first touches, so every scheme ends on the same byte.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use crate::input_error::InputError;
use crate::memory::{Frame, HostZones, Image, Pool, Underlay};
use crate::paging::{Hpa, PageSize};

/// A range of a guest's physical addresses, which its host backs from one pool.
#[derive(Clone, Debug)]
pub struct Demand {
    pub addresses: Range<u64>,
    /// Its frames must be contiguous and stay where they are.
    pub pinned: bool,
}

/// One of the guest's zones, in host pages, and the pool that backs it.
#[derive(Clone, Debug)]
struct Zone {
    pages: Range<u64>,
    pool: Pool,
}

/// Which frame each page gets. It follows from the address and the seed.
#[derive(Clone, Debug)]
pub struct Placement {
    pub page: PageSize,
    zones: Vec<Zone>,
    /// The frames of reclaimed pages, by page number. They are chosen when the old one is taken.
    moved: Rc<BTreeMap<u64, u64>>,
    /// The same pairs, frame first.
    moved_to: Rc<BTreeSet<(u64, u64)>>,
}

impl Placement {
    /// `demands` are in order of address.
    pub fn new(
        demands: &[Demand],
        host: &HostZones,
        page: PageSize,
        contiguity: PageSize,
        seed: u64,
    ) -> Result<Placement, InputError> {
        let mut zones: Vec<Zone> = Vec::new();
        let mut next_frame =
            host.guest_memory.start.next_multiple_of(page.bytes() << host.interleaving.bits.max(1));
        for Demand { addresses, pinned } in demands {
            // A large host page may straddle two zones; it belongs to the first.
            let first_page = page.number(addresses.start).max(zones.last().map_or(0, |zone| zone.pages.end));
            let pages = first_page..addresses.end.div_ceil(page.bytes());
            if !pages.is_empty() {
                let bytes = (pages.end - pages.start).next_power_of_two() << page.0 << host.interleaving.bits;
                let frames = next_frame..next_frame + bytes;
                let pool = if *pinned {
                    Pool::linear(host.interleaving.of(&frames), page)
                } else {
                    Pool::interleaved(frames, page, seed, host.interleaving).in_runs_of(contiguity)
                };
                zones.push(Zone { pages, pool });
                next_frame += bytes;
            }
        }
        if next_frame > host.guest_memory.end {
            let message = format!("The host's memory is too small for pages of {page}.");
            return Err(InputError::new(
                message,
                "Use smaller host pages, or give the host wider addresses.",
            ));
        }
        Ok(Placement { page, zones, moved: Rc::default(), moved_to: Rc::default() })
    }

    /// The pool and index of the first of `pages` host pages from `address`, if one pool has them all.
    pub fn run(&self, address: u64, pages: u64) -> Option<(Pool, u64)> {
        let page = self.page.number(address);
        let zone =
            self.zones.iter().find(|zone| zone.pages.start <= page && page + pages <= zone.pages.end)?;
        Some((zone.pool, page - zone.pages.start))
    }

    pub fn locate(&self, address: u64) -> Option<u64> {
        let moved = self.moved.get(&self.page.number(address)).copied();
        let frame = moved.or_else(|| self.run(address, 1).map(|(pool, index)| pool.frame(index)))?;
        Some(frame | self.page.offset(address))
    }

    /// Gives the page at `address` another frame.
    pub fn relocate(&mut self, address: u64, frame: u64) {
        let (number, moved_to) = (self.page.number(address), Rc::make_mut(&mut self.moved_to));
        if let Some(before) = Rc::make_mut(&mut self.moved).insert(number, frame) {
            moved_to.remove(&(before, number));
        }
        moved_to.insert((frame, number));
    }

    /// The start of each page that has left the frame of its pool, and its present frame.
    pub fn relocated(&self) -> impl Iterator<Item = (u64, u64)> {
        self.moved.iter().map(|(&number, &frame)| (number << self.page.0, frame))
    }

    /// The inverse of `locate`.
    pub fn page_at(&self, frame: u64) -> Option<u64> {
        let base = self.page.base(frame);
        let moved = self.moved_to.range((base, 0)..=(base, u64::MAX)).next().map(|&(_, page)| page);
        let placed = || {
            let page = self.zones.iter().find_map(|zone| {
                Some(zone.pages.start + zone.pool.index_of(frame)?).filter(|page| zone.pages.contains(page))
            });
            page.filter(|page| !self.moved.contains_key(page))
        };
        Some(moved.or_else(placed)? << self.page.0 | self.page.offset(frame))
    }

    /// Whether `frame` lies between those of a pool, and so is another VM's.
    pub fn is_neighbour(&self, frame: u64) -> bool {
        self.demands().any(|pool| pool.addresses.contains(&frame))
            && self.zones.iter().all(|zone| zone.pool.index_of(frame).is_none())
    }

    pub fn is_pinned(&self, address: u64) -> bool {
        self.run(address, 1).is_some_and(|(pool, _)| pool.is_linear())
    }

    /// What its pools ask in turn of a hypervisor beneath it.
    pub fn demands(&self) -> impl Iterator<Item = Demand> {
        self.zones.iter().map(|Zone { pool, .. }| Demand {
            addresses: pool.extents(pool.capacity()),
            pinned: pool.is_linear(),
        })
    }

    /// The parts of its pools among which the frames for `addresses` are scattered.
    pub fn frames_around(&self, addresses: &Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let (first, end) = (self.page.number(addresses.start), addresses.end.div_ceil(self.page.bytes()));
        let overlapping =
            self.zones.iter().filter(move |zone| zone.pages.start < end && first < zone.pages.end);
        overlapping.map(move |zone| zone.pool.extents(end.min(zone.pages.end) - zone.pages.start))
    }

    /// The host-physical range behind a guest zone. It is empty if large host pages mix that zone with others.
    pub fn frames_of(&self, zone: &Range<u64>) -> Range<u64> {
        let own = self
            .zones
            .iter()
            .find(|own| (own.pages.start << self.page.0..own.pages.end << self.page.0) == *zone);
        own.map_or(0..0, |own| own.pool.extents(own.pool.capacity()))
    }
}

/// A guest's image, as it lies in the frames that its host has given it.
pub struct PlacedImage {
    pub image: Rc<Image>,
    pub placement: Placement,
}

impl Underlay for PlacedImage {
    fn frame(&self, address: Hpa) -> Option<Rc<Frame>> {
        self.image.frame(Hpa(self.placement.page_at(address.0)?))
    }
}
