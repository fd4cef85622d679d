//! `map`, `unmap`, `protect`, and the guest's half of `balloon`.

use std::ops::Range;
use std::rc::Rc;

use super::Kernel;
use super::regions::{Extent, Region, RegionRequest, with_permissions};
use crate::events::Flow;
use crate::input_error::InputError;
use crate::memory::EntryRun;
use crate::paging::{Level, Meaning, Rights};
use crate::system::{SwapOwner, TableEditor};

impl Kernel<'_, '_> {
    /// Gives the region to `process`, or to all if it is global.
    pub fn map(&mut self, process: usize, request: &RegionRequest) -> Flow {
        let RegionRequest { name, extent, rights, populate, leaf_level, global, device, user } =
            request.clone();
        let leaf_level = if device { Level::LEAF } else { leaf_level.unwrap_or(self.os.leaf_level) };
        let populated = populate && rights != Rights::NONE;
        self.os.regions_made += 1;
        let id = self.os.regions_made;
        let mut region =
            Region { name, id, extent, rights, leaf_level, levels: 0, populated, global, device, user };
        region.expect_pages(&self.format());
        let largest =
            self.format().leaf_levels().rfind(|&level| region.has_pages_of(level)).unwrap_or(Level::LEAF);
        self.check_fit("A page", self.format().span(largest).bytes(), "Use smaller pages")?;
        for process in self.holders_of(&region, process) {
            self.in_process(process, |kernel| {
                kernel.check_free(&region).map_err(|error| error.at("start"))?;
                kernel.process_mut().regions.add(region.clone());
                kernel.announce_regions()?;
                if populated { kernel.populate(&region) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    /// The processes whose tables have a region of `process`.
    pub(super) fn holders_of(&self, region: &Region, process: usize) -> Vec<usize> {
        if region.global { self.processes_with(region.extent.start) } else { vec![process] }
    }

    /// Those whose tables are for the half of the address space that has `address`.
    pub(super) fn processes_with(&self, address: u64) -> Vec<usize> {
        let is_upper = self.cx.formats.guest.is_in_upper_half(address);
        (0..self.os.processes.len()).filter(|&other| self.os.processes[other].is_kernel == is_upper).collect()
    }

    pub fn unmap(&mut self, extent: Extent) -> Flow {
        let overlapping = self.process().regions.overlapping(extent);
        let global: Vec<u32> = overlapping
            .filter(|region| region.global && self.cx.paging.is_some())
            .map(|region| region.id)
            .collect();
        self.change(extent, &mut |kernel, piece| kernel.clear_leaves(&piece))?;
        global.into_iter().for_each(|region| self.dismiss_shared(region, extent));
        Ok(())
    }

    pub fn protect(&mut self, extent: Extent, rights: Rights) -> Flow {
        let format = self.format();
        self.change(extent, &mut |kernel, piece| {
            let (range, user) = (piece.extent.range(), piece.user);
            kernel.process_mut().regions.put_back(Region { rights, ..piece });
            kernel.for_each_leaf(kernel.root(0), range, &mut |kernel, at, entry| {
                if kernel.is_swapped(at, entry) {
                    return Ok(());
                }
                let copy_on_write = kernel.os.frames.sharers.contains_key(&format.page_in(at.level, entry));
                kernel.store(
                    at,
                    with_permissions(
                        &format,
                        at.level,
                        entry,
                        rights.without(Rights::WRITE.when(copy_on_write)),
                        user,
                    ),
                )
            })
        })
    }

    /// Gives up the private pages in `extent`, and returns the frames that nobody maps any more.
    /// The balloon keeps those, so they are never allocated again.
    pub fn inflate_balloon(&mut self, extent: Extent) -> Flow<Vec<Range<u64>>> {
        let (format, mut frames) = (self.format(), Vec::new());
        self.change(extent, &mut |kernel, piece| {
            kernel.process_mut().regions.put_back(piece.clone());
            if piece.is_shared() {
                return Ok(());
            }
            kernel.for_each_leaf(kernel.root(0), piece.extent.range(), &mut |kernel, at, entry| {
                let frame = format.page_in(at.level, entry);
                if !kernel.is_swapped(at, entry) && !kernel.unshare_frame(frame) {
                    Rc::make_mut(&mut kernel.os.frames.ballooned).insert(frame);
                    frames.push(frame..frame + format.span(at.level).bytes());
                    if let Some((page, paging)) = kernel.dismiss(frame).zip(kernel.cx.paging.as_mut()) {
                        paging.residents.capacity -= paging.residents.frames_for(page.size);
                    }
                }
                kernel.store(at, 0)
            })?;
            kernel.forget_swapped(&piece);
            Ok(())
        })?;
        Ok(frames)
    }

    pub(super) fn clear_leaves(&mut self, region: &Region) -> Flow {
        let format = self.format();
        self.for_each_leaf(self.root(0), region.extent.range(), &mut |kernel, at, entry| {
            let frame = format.page_in(at.level, entry);
            if region.is_shared() {
                // The page outlives this entry, and with it the only record of a write.
                let page = kernel.cx.paging.as_mut().and_then(|paging| paging.residents.get_mut(frame));
                page.into_iter().for_each(|page| page.is_modified |= format.is_dirty(entry));
            } else if !kernel.is_swapped(at, entry) {
                kernel.release_frame(at.level, frame)?;
            }
            kernel.store(at, 0)
        })?;
        self.forget_swapped(region);
        Ok(())
    }

    fn forget_swapped(&mut self, region: &Region) {
        let owner = SwapOwner::Process(self.process().id);
        self.cx.paging.iter_mut().for_each(|paging| paging.swap.forget(owner, region.extent.range()));
    }

    /// Maps the page of `region` that holds `address`, and returns its level.
    pub(super) fn map_page(&mut self, region: &Region, address: u64) -> Flow<Level> {
        let format = self.format();
        let level =
            self.level_on_disk(self.swap_owner(region), address).unwrap_or(region.level_at(&format, address));
        let mut at = self.reach(self.root(address), level)?;
        // `unmap` frees no tables, so one may hang where a huge page would go.
        while let Meaning::Table(table) = format.meaning(at.level, self.load(at))
            && !self.prune_if_empty(at)?
        {
            at = at.below(table);
        }
        let (level, frame) = self.frame_for(region, address, at.level)?;
        if self.expect_page(address, level)? {
            // The scheme may have moved tables.
            at = self.root(address);
        }
        let at = self.reach(at, level)?;
        self.store(at, region.leaf(&format, level, frame))?;
        Ok(level)
    }

    pub(super) fn check_free(&self, region: &Region) -> Result<(), InputError> {
        let Some(other) = self.process().regions.overlapping(region.extent).next() else { return Ok(()) };
        let Extent { start, last } = other.extent;
        let message =
            format!("\"{}\" overlaps \"{}\", which spans {start:#x} to {last:#x}.", region.name, other.name);
        Err(InputError::new(message, "Move it or shrink it, or unmap the other first."))
    }

    pub(super) fn populate(&mut self, region: &Region) -> Flow {
        let format = self.format();
        if !region.device {
            self.check_fit("A populated region", region.extent.bytes(), "Let its pages arrive by demand")
                .map_err(|error| error.at("populate"))?;
            let pages = format.span(region.leaf_level).number(region.extent.bytes());
            self.os.frames.pages(region.leaf_level).check_room(pages).map_err(|error| error.at("size"))?;
        }
        let mut address = region.extent.start;
        loop {
            let mapped = match self.map_table(region, address)? {
                Some(level) => format.table_span(level),
                None => format.span(self.map_page(region, address)?),
            };
            if mapped.last(address) >= region.extent.last {
                return Ok(());
            }
            address = mapped.last(address) + 1;
        }
    }

    /// Maps a whole leaf table's pages from `address` at once, if they are private and a table fits.
    fn map_table(&mut self, region: &Region, address: u64) -> Flow<Option<Level>> {
        let (format, level) = (self.format(), region.level_at(&self.format(), address));
        if region.is_shared() || self.cx.paging.is_some() || self.os.frames.pages(level).has_freed_frames() {
            return Ok(None);
        }
        let Some(parent) = self.room_for_table(self.root(address), level, region.extent.last)? else {
            return Ok(None);
        };
        let pages = self.os.frames.pages(level);
        let (pool, first_index) = (pages.pool, pages.issue(format.entries(level))?);
        self.cx.add_memory(self.backend, pages.in_use())?;
        let template = region.leaf(&format, level, 0);
        self.link_filled_table(parent, EntryRun { format, level, template, pool, first_index })?;
        Ok(Some(level))
    }

    /// Cuts `extent` out of the address space, hands each piece to `apply`, then invalidates the range.
    fn change(&mut self, extent: Extent, apply: &mut dyn FnMut(&mut Self, Region) -> Flow) -> Flow {
        let format = self.format();
        let touched = || self.process().regions.overlapping(extent);

        let global_parts: Vec<Extent> =
            touched().filter(|region| region.global).map(|region| region.extent.within(extent)).collect();

        let mut smallest_page = self.change_here(extent, apply)?;
        let subject = self.subject;
        for other in (0..self.os.processes.len()).filter(|&other| other != subject) {
            for &part in &global_parts {
                smallest_page =
                    smallest_page.min(self.in_process(other, |kernel| kernel.change_here(part, apply))?);
            }
        }
        let aligned =
            |&level: &Level| format.span(level).offset(extent.start | extent.last.wrapping_add(1)) == 0;
        let level = format.leaf_levels().rfind(aligned).unwrap_or(Level::LEAF).min(smallest_page);
        self.invalidate_range(extent, level, !global_parts.is_empty())
    }

    /// Returns the level of the smallest page that the pieces have, or could have had.
    fn change_here(
        &mut self,
        extent: Extent,
        apply: &mut dyn FnMut(&mut Self, Region) -> Flow,
    ) -> Flow<Level> {
        self.split_pages_at(extent.start)?;
        self.split_pages_at(extent.last.wrapping_add(1))?;
        let pieces = self.process_mut().regions.cut_out(extent);
        self.foresee_writes(pieces.iter(), 1)?;
        let mut smallest = pieces.iter().map(|piece| piece.leaf_level).min().unwrap_or(Level::LEAF);
        for piece in pieces {
            if smallest > Level::LEAF {
                self.for_each_leaf(self.root(0), piece.extent.range(), &mut |_, at, _| {
                    smallest = smallest.min(at.level);
                    Ok(())
                })?;
            }
            apply(self, piece)?;
        }
        self.announce_regions()?;
        Ok(smallest)
    }
}
