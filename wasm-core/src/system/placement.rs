//! Which host frame each guest page gets. It is a function of the address and the seed, never of the
//! order of first touches, so every scheme ends on the same byte.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::memory::{GuestZones, HostZones, Pool};
use crate::paging::{Gpa, Hpa, PageSize};
use crate::refusal::Refusal;

/// One of the guest's zones, in host pages, and the pool that backs it.
#[derive(Clone, Debug)]
struct Zone {
    first_page: u64,
    end_page: u64,
    pool: Pool,
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub page: PageSize,
    zones: Vec<Zone>,
    /// The frames of reclaimed pages, by page number. They are chosen when the old one is taken.
    pub moved: Rc<BTreeMap<u64, u64>>,
}

impl Placement {
    pub fn new(
        guest: &GuestZones,
        host: &HostZones,
        page: PageSize,
        seed: u64,
    ) -> Result<Placement, Refusal> {
        let mut zones: Vec<Zone> = Vec::new();
        let mut next_frame = host.guest_memory.start.next_multiple_of(2 * page.bytes());
        for range in guest.all() {
            // A large host page may straddle two zones; it belongs to the first.
            let first_page = page.number(range.start).max(zones.last().map_or(0, |zone| zone.end_page));
            let end_page = range.end.div_ceil(page.bytes());
            if first_page < end_page {
                let bytes = (end_page - first_page).next_power_of_two() << page.0 << u8::from(host.shared);
                let frames = next_frame..next_frame + bytes;
                let pool = if host.shared {
                    Pool::paired(frames, page, seed)
                } else {
                    Pool::new(frames, page, seed)
                };
                zones.push(Zone { first_page, end_page, pool });
                next_frame += bytes;
            }
        }
        if next_frame > host.guest_memory.end {
            let message = format!("The host's memory is too small for pages of {page}.");
            return Err(Refusal::new(message, "Use smaller host pages, or give the host wider addresses."));
        }
        Ok(Placement { page, zones, moved: Rc::default() })
    }

    /// The pool and index of the first of `pages` host pages from `address`, if one pool has them all.
    pub fn run(&self, address: Gpa, pages: u64) -> Option<(Pool, u64)> {
        let page = self.page.number(address.0);
        let zone = self.zones.iter().find(|zone| zone.first_page <= page && page + pages <= zone.end_page)?;
        Some((zone.pool, page - zone.first_page))
    }

    pub fn locate(&self, address: Gpa) -> Option<Hpa> {
        let moved = self.moved.get(&self.page.number(address.0)).copied();
        let frame = moved.or_else(|| self.run(address, 1).map(|(pool, index)| pool.frame(index)))?;
        Some(Hpa(frame | self.page.offset(address.0)))
    }

    /// The host-physical range behind a guest zone. It is empty if large host pages mix that zone with others.
    pub fn frames_of(&self, zone: &Range<u64>) -> Range<u64> {
        let own = self
            .zones
            .iter()
            .find(|own| (own.first_page << self.page.0..own.end_page << self.page.0) == *zone);
        own.map_or(0..0, |own| own.pool.extents(own.pool.capacity()))
    }
}
