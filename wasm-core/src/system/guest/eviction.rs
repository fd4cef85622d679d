//! The OS when frames are short: which entries map a victim, and what becomes of them.

use std::rc::Rc;

use super::{Extent, Kernel, Region};
use crate::events::{Flow, Paging, TableRef};
use crate::input_error::InputError;
use crate::paging::{Gva, Level, bytes_text};
use crate::system::{Evictor, Label, Resident, Residents, SwapOwner, TableEditor, User, swap_entry};

impl Region {
    /// Whose its pages are in the process with this `id`, as OPT's record of uses names them.
    pub fn user_in(&self, id: u32) -> User {
        (if self.is_shared() { 0 } else { id }, self.id)
    }
}

impl Kernel<'_, '_> {
    pub(super) fn swap_owner(&self, region: &Region) -> SwapOwner {
        if region.is_shared() { SwapOwner::Region(region.id) } else { SwapOwner::Process(self.process().id) }
    }

    /// The level of the evicted page of `owner` around `address`.
    pub(super) fn level_on_disk(&self, owner: SwapOwner, address: u64) -> Option<Level> {
        let (_, slot) = self.cx.paging.as_ref()?.swap.find(owner, address)?;
        Some(self.cx.formats.guest.level_with(slot.size))
    }

    /// Whether the leaf holds a swap slot in place of a frame.
    pub(super) fn is_swapped(&self, at: TableRef, entry: u64) -> bool {
        !self.cx.formats.guest.is_present(entry)
            && self.level_on_disk(SwapOwner::Process(self.process().id), at.input.0).is_some()
    }

    /// Refuses `what` if it needs more frames at once than the guest has in all.
    pub(super) fn check_fit(&self, what: &str, bytes: u64, hint: &str) -> Result<(), InputError> {
        let Some(paging) = &self.cx.paging else { return Ok(()) };
        let (needed, limit) = (paging.residents.unit.number(bytes), paging.limit);
        if needed <= limit {
            return Ok(());
        }
        let message = format!(
            "{what} of {} needs {needed} frames at once, and the machine has {limit}.",
            bytes_text(bytes)
        );
        Err(InputError::new(message, format!("{hint}, or raise \"frames\".")))
    }

    /// Evicts until a page of `level` fits.
    pub(super) fn make_room(&mut self, level: Level) -> Flow {
        let size = self.format().span(level);
        let Some(paging) = &mut self.cx.paging else { return Ok(()) };
        // A balloon gives way before the OS runs out altogether.
        paging.residents.capacity =
            paging.residents.capacity.max(paging.residents.least_capacity_for(size).min(paging.limit));
        let victims = self.unmap_victims(size)?;
        if self.is_in_fault && !victims.is_empty() {
            self.shoot_down()?;
        }
        for page in victims {
            self.cx.swap_out(self.backend, &page)?;
            Rc::make_mut(&mut self.os.frames.sharers).remove(&page.frame);
            self.free_frame(self.format().level_with(page.size), page.frame)?;
        }
        Ok(())
    }

    /// The page of `level` around `address`, as a resident of `frame`.
    pub(super) fn resident(&self, region: &Region, address: u64, level: Level, frame: u64) -> Resident {
        let size = self.cx.formats.guest.span(level);
        let (address, vpid) = (size.base(address), self.cx.vpid());
        Resident {
            frame,
            size,
            address,
            vpid,
            label: Some(Label { vpid, process: self.process().id, address: Gva(address) }),
            region: region.is_shared().then_some(region.id),
            // Each process may have split it in its own way.
            is_wired: region.is_shared() && level > Level::LEAF,
            ..Resident::default()
        }
    }

    /// Counts a frame that the OS has just filled by copying.
    pub(super) fn admit_copy(&mut self, region: &Region, address: u64, level: Level, frame: u64) -> Flow {
        self.make_room(level)?;
        let page = Resident { is_modified: true, ..self.resident(region, address, level, frame) };
        self.cx.paging.iter_mut().for_each(|paging| paging.residents.admit(page));
        Ok(())
    }

    /// The frame holds no page any more.
    pub(super) fn dismiss(&mut self, frame: u64) -> Option<Resident> {
        let paging = self.cx.paging.as_mut()?;
        let page = paging.residents.remove(frame)?;
        page.slot.into_iter().for_each(|slot| paging.swap.release(slot));
        Some(page)
    }

    /// The pages that a shared region had in `extent` no longer count, unless some part of one is still mapped.
    pub(super) fn dismiss_shared(&mut self, region: u32, extent: Extent) {
        let format = self.format();
        let first = format.span(format.geometry.highest_leaf).base(extent.start);
        let homes = self.os.frames.homes.range((region, first)..=(region, extent.last));
        let unmapped = homes.filter(|&(&(_, start), &(level, _))| {
            self.process()
                .regions
                .overlapping(Extent { start, last: format.span(level).last(start) })
                .all(|piece| piece.id != region)
        });
        unmapped
            .map(|(_, &(_, frame))| frame)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|frame| _ = self.dismiss(frame));
        self.cx.guest_paging().swap.forget(SwapOwner::Region(region), extent.range());
    }

    /// A fork keeps every page at its address, so each process has only one entry to look at.
    fn mappers_of(&mut self, page: &Resident) -> Flow<Vec<(usize, TableRef, u64)>> {
        let (format, mut mappers) = (self.format(), Vec::new());
        self.spend(self.os.processes.len() as u64)?;
        for process in self.processes_with(page.address) {
            let leaf = self.in_process(process, |kernel| {
                Ok(kernel.leaf_at(page.address).filter(|&(at, entry)| !kernel.is_swapped(at, entry)))
            })?;
            let leaf = leaf.filter(|&(at, entry)| format.page_in(at.level, entry) == page.frame);
            mappers.extend(leaf.map(|(at, entry)| (process, at, entry)));
        }
        Ok(mappers)
    }

    /// Gives each of `mappers` the entry that `change` makes of its own, and invalidates the page.
    fn rewrite(
        &mut self,
        page: &Resident,
        mappers: &[(usize, TableRef, u64)],
        change: &mut dyn FnMut(&mut Self, Level, u64) -> u64,
    ) -> Flow {
        for &(process, at, entry) in mappers {
            self.in_process(process, |kernel| {
                let entry = change(kernel, at.level, entry);
                kernel.store(at, entry)?;
                if page.region.is_some() { Ok(()) } else { kernel.invalidate_page(page.address, false) }
            })?;
        }
        if page.region.is_some() { self.invalidate_page(page.address, true) } else { Ok(()) }
    }
}

impl Evictor for Kernel<'_, '_> {
    fn residents(&mut self) -> &mut Residents {
        &mut self.cx.guest_paging().residents
    }

    fn next_use(&mut self, page: &Resident) -> Option<u64> {
        let user_of = |kernel: &Self, process: usize| {
            let process = &kernel.os.processes[process];
            Some(process.regions.at(page.address)?.user_in(process.id))
        };
        let users: Vec<User> = match page.region {
            Some(region) => vec![(0, region)],
            None => self.mappers_of(page).ok()?.iter().filter_map(|mapper| user_of(self, mapper.0)).collect(),
        };
        let residents = self.residents();
        users
            .into_iter()
            .filter_map(|user| residents.next_use(user, page.address..=page.size.last(page.address)))
            .min()
    }

    fn give_second_chance(&mut self, page: &Resident) -> Flow<bool> {
        let (accessed, mut mappers) = (self.format().masks.accessed, self.mappers_of(page)?);
        mappers.retain(|(_, _, entry)| entry & accessed != 0);
        if mappers.is_empty() {
            return Ok(false);
        }
        self.cx.tell_paging(page, Paging::SecondChance)?;
        self.rewrite(page, &mappers, &mut |_, _, entry| entry & !accessed).map(|()| true)
    }

    fn unmap_victim(&mut self, page: &Resident) -> Flow<bool> {
        let (format, mappers) = (self.format(), self.mappers_of(page)?);
        let dirty = page.is_modified || mappers.iter().any(|&(_, _, entry)| format.is_dirty(entry));
        let slot = self.cx.begin_eviction(page, dirty)?;
        if let Some(region) = page.region {
            // The region remembers the slot, so that whichever process comes first brings the page back for all.
            Rc::make_mut(&mut self.os.frames.homes).remove(&(region, page.address));
            self.cx.guest_paging().swap.assign(SwapOwner::Region(region), page.address, slot);
            return self.rewrite(page, &mappers, &mut |_, _, _| 0).map(|()| dirty);
        }
        self.rewrite(page, &mappers, &mut |kernel, level, entry| {
            let owner = SwapOwner::Process(kernel.process().id);
            kernel.cx.guest_paging().swap.assign(owner, page.address, slot);
            swap_entry(&format, level, entry, slot)
        })
        .map(|()| dirty)
    }
}
