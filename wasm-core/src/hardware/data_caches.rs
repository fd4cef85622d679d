//! Data caches, which references and the program's own accesses share. They hold addresses and no bytes, since they
//! change only how long a read takes.

use super::{Associative, Hardware, Serves, Shape, Timing};
use crate::events::{Site, Supplier};
use crate::paging::{AccessKind, Hpa, PageSize};

pub const LINE: PageSize = PageSize(6);

/// One level, or one side of a split level.
#[derive(Clone, Copy, Debug)]
pub struct CachePlan {
    pub shape: Shape,
    pub serves: Serves,
    pub level: Supplier,
}

#[derive(Clone, Debug)]
pub struct DataCache {
    pub plan: CachePlan,
    /// The key is the address of a line's last byte, which is never zero.
    pub lines: Associative<()>,
}

#[derive(Clone, Debug)]
pub struct DataCaches {
    /// Nearest first.
    pub parts: Vec<DataCache>,
    /// The latest read, and what served it.
    pub latest: Option<(Hpa, Supplier)>,
    pub timing: Timing,
}

impl DataCaches {
    pub fn new(plans: &[CachePlan], latencies: [u64; 4], seed: u64) -> DataCaches {
        let parts = plans.iter().map(|&plan| DataCache { plan, lines: Associative::new(plan.shape, seed) });
        DataCaches { parts: parts.collect(), latest: None, timing: Timing::new(latencies) }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        !self.parts.is_empty()
    }

    /// The memory that a copy of them takes.
    pub fn resident_bytes(&self) -> u64 {
        self.parts.iter().map(|part| part.plan.shape.entries as u64 * 10).sum()
    }

    /// A third level is all the cores', so it goes with whichever is at work.
    pub(super) fn take_shared_level(&mut self) -> Vec<DataCache> {
        self.parts.split_off(self.parts.partition_point(|part| part.plan.level < Supplier::Level3))
    }

    pub fn clear(&mut self) {
        for part in &mut self.parts {
            part.lines.drop_where(|_, ()| true);
        }
    }

    /// Fills each level that misses, and leaves those beyond the first hit alone.
    pub(super) fn read(&mut self, address: Hpa, is_fetch: bool) -> Supplier {
        let (key, other_side) = (LINE.last(address.0), if is_fetch { Serves::Data } else { Serves::Fetch });
        let supplier = self.parts.iter_mut().filter(|part| part.plan.serves != other_side).find_map(|part| {
            let set = part.lines.set_of(LINE.number(key));
            let slot = part.lines.find(set, key, |()| true);
            match slot {
                Some(slot) => *part.lines.use_slot(set, slot),
                None => drop(part.lines.insert(set, key, ())),
            }
            slot.map(|_| part.plan.level)
        });
        self.latest.insert((address, supplier.unwrap_or(Supplier::Memory))).1
    }
}

impl Hardware {
    /// Prices a reference that the tally has just counted. `beside` is the step that it shares with another read.
    #[inline(always)]
    pub fn meter(&mut self, site: Site, address: Hpa, beside: Option<u64>) {
        self.tally.profile.count(site, beside.is_some());
        if self.cpu.data_caches.is_on() {
            self.wait_for(site, address, beside);
        }
    }

    #[inline(never)]
    fn wait_for(&mut self, site: Site, address: Hpa, beside: Option<u64>) {
        let step = beside.unwrap_or(self.tally.sequential_references());
        let mut supplier = self.cpu.data_caches.read(address, false);
        if self.cpu.data_caches.timing.is_on {
            let hidden;
            (supplier, hidden) = self.cpu.data_caches.timing.demand(site, address, supplier);
            self.tally.profile.hide(site, supplier, hidden);
        }
        self.tally.profile.wait(step, site, supplier);
    }

    /// Prices the program's own access, line by line. A write costs what a read does.
    #[inline(always)]
    pub fn meter_data(&mut self, address: Hpa, bytes: u64, kind: AccessKind) {
        if self.cpu.data_caches.is_on() {
            self.wait_for_data(address, bytes, kind);
        }
    }

    #[inline(never)]
    fn wait_for_data(&mut self, address: Hpa, bytes: u64, kind: AccessKind) {
        for line in LINE.number(address.0)..=LINE.number(address.0 + bytes - 1) {
            let supplier = self.cpu.data_caches.read(Hpa(line << LINE.0), kind == AccessKind::Execute);
            self.tally.profile.wait_for_data(self.tally.sequential_references() + 1, supplier);
        }
    }
}
