//! The guest's physical memory: who has which frame, and what is in it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Kernel;
use super::regions::Region;
use crate::events::Flow;
use crate::memory::{FrameAllocator, GuestZones, Pool, TableAllocator};
use crate::paging::{AccessKind, Format, Level, PageSize};

/// The guest OS's allocators, and who shares which frame.
#[derive(Clone, Debug)]
pub struct Frames {
    pub tables: TableAllocator,
    /// One per page size, smallest first.
    pub data: Vec<FrameAllocator>,
    pub devices: FrameAllocator,
    /// The frames that the balloon has taken.
    pub ballooned: Rc<BTreeSet<u64>>,
    /// How many entries map each frame that a fork shared. At 1 it is still read-only, until a write.
    pub sharers: Rc<BTreeMap<u64, u64>>,
    /// The pages of shared regions, by region and address. Only eviction frees them.
    pub(super) homes: Rc<BTreeMap<(u32, u64), (Level, u64)>>,
}

impl Frames {
    pub fn new(format: &Format, zones: &GuestZones, seed: u64) -> Frames {
        let allocator = |zone: &_, level, purpose| {
            FrameAllocator::new(
                Pool::new(Clone::clone(zone), format.span(level), seed).in_runs_of(zones.contiguity),
                purpose,
            )
        };
        let data_zones = [&zones.small_pages].into_iter().chain(&zones.huge_pages);
        let is_scattered = zones.scatters_tables && format.table_block() <= format.base_page();
        let table_allocator = if is_scattered { TableAllocator::scattered } else { TableAllocator::new };
        Frames {
            tables: table_allocator(zones.tables.clone(), format, seed, "guest tables"),
            data: data_zones
                .zip(format.leaf_levels())
                .map(|(zone, level)| allocator(zone, level, "pages"))
                .collect(),
            devices: allocator(&zones.devices, Level::LEAF, "devices"),
            ballooned: Rc::default(),
            sharers: Rc::default(),
            homes: Rc::default(),
        }
    }

    pub fn pages(&mut self, level: Level) -> &mut FrameAllocator {
        &mut self.data[usize::from(level.0 - 1)]
    }
}

impl Kernel<'_, '_> {
    /// A frame for the page of `region` at `address`, of at most `level`; and the level that it has.
    pub(super) fn frame_for(&mut self, region: &Region, address: u64, level: Level) -> Flow<(Level, u64)> {
        if !region.is_shared() {
            return Ok((level, self.frame_with_page(region, address, level)?));
        }
        let format = self.cx.formats.guest.clone();
        let nearest = self.os.frames.homes.range((region.id, 0)..=(region.id, address)).next_back();
        if let Some((&(_, start), &(home_level, home))) = nearest
            && format.span(home_level).base(address) == start
        {
            let level = level.min(home_level);
            return Ok((level, home + (format.span(level).base(address) - start)));
        }
        let frame = if region.device {
            self.new_frame(level, true)?
        } else {
            self.frame_with_page(region, address, level)?
        };
        Rc::make_mut(&mut self.os.frames.homes)
            .insert((region.id, format.span(level).base(address)), (level, frame));
        Ok((level, frame))
    }

    /// A new frame of data, which holds the page's bytes if it was evicted.
    fn frame_with_page(&mut self, region: &Region, address: u64, level: Level) -> Flow<u64> {
        self.make_room(level)?;
        let frame = self.new_frame(level, false)?;
        let (owner, page) = (self.swap_owner(region), self.resident(region, address, level, frame));
        self.cx.admit(self.backend, owner, page).map(|()| frame)
    }

    pub(super) fn new_frame(&mut self, level: Level, device: bool) -> Flow<u64> {
        let allocator = if device { &mut self.os.frames.devices } else { self.os.frames.pages(level) };
        let frame = allocator.allocate()?;
        self.cx.add_memory(self.backend, allocator.in_use())?;
        Ok(frame)
    }

    pub(super) fn share_frame(&mut self, frame: u64) {
        *Rc::make_mut(&mut self.os.frames.sharers).entry(frame).or_insert(1) += 1;
    }

    /// One entry no longer maps `frame`. Returns whether others still do.
    pub(super) fn unshare_frame(&mut self, frame: u64) -> bool {
        let Some(&count) = self.os.frames.sharers.get(&frame) else { return false };
        self.cx.paging.iter_mut().for_each(|paging| paging.residents.outdate(frame));
        let sharers = Rc::make_mut(&mut self.os.frames.sharers);
        if count > 1 {
            sharers.insert(frame, count - 1)
        } else {
            sharers.remove(&frame)
        };
        count > 1
    }

    pub(super) fn release_frame(&mut self, level: Level, frame: u64) -> Flow {
        if self.unshare_frame(frame) {
            return Ok(());
        }
        self.dismiss(frame);
        self.free_frame(level, frame)
    }

    pub(super) fn free_frame(&mut self, level: Level, frame: u64) -> Flow {
        if self.os.frames.pages(level).free(frame) {
            self.cx.zero_data(self.backend, frame, self.cx.formats.guest.span(level))
        } else {
            Ok(())
        }
    }

    pub(super) fn copy(&mut self, from: u64, to: u64, size: PageSize) -> Flow {
        self.cx.obey_host(self.backend, from, size, AccessKind::Read)?;
        self.cx.obey_host(self.backend, to, size, AccessKind::Write)?;
        let contents = self.cx.read_block(from, size);
        self.cx.write_block(to, &contents);
        Ok(())
    }
}
