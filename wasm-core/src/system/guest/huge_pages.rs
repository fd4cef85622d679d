//! `promote` and `demote`: small pages become a huge one, and back.

use super::Kernel;
use super::regions::{Extent, Region};
use crate::events::{Actor, Event, Flow, Layer, TableRef};
use crate::input_error::InputError;
use crate::paging::{Gpa, Level, Meaning, Rights};
use crate::system::TableEditor;

impl Kernel<'_, '_> {
    /// Copies the pages around `address` into one of the next size. Those not mapped yet become zeros.
    pub fn promote(&mut self, address: u64) -> Flow {
        let format = self.format();
        let present = self.leaf_at(address).map_or(Level::LEAF, |(at, _)| at.level);
        let level = present.above();
        let region = match self.room_for_page(address, level) {
            Err(_) if present > Level::LEAF => {
                return self.cx.record(Event::NoEffect {
                    why: "The page is huge already, and no larger one fits here.",
                });
            }
            room => room.map_err(|error| error.at("address"))?,
        };
        self.check_fit("A page", format.span(level).bytes(), "Use smaller pages")?;
        self.expect_page(address, level)?;
        let (page, at) = (format.span(level), self.reach(self.root(address), level)?);
        let (frame, mut history) = (self.new_frame(level, false)?, 0);
        self.for_each_leaf(at, page.base(address)..=page.last(address), &mut |kernel, at, entry| {
            let (old, new) = (format.page_in(at.level, entry), frame + page.offset(at.input.0));
            if kernel.is_swapped(at, entry) {
                let (owner, piece) =
                    (kernel.swap_owner(&region), kernel.resident(&region, at.input.0, at.level, new));
                return kernel.cx.swap_in(kernel.backend, owner, &piece).map(drop);
            }
            kernel.copy(old, new, format.span(at.level))?;
            kernel.release_frame(at.level, old)?;
            history |= entry & (format.masks.accessed | format.masks.dirty);
            Ok(())
        })?;
        self.replace_tables(at, region.leaf(&format, level, frame) | history)?;
        self.admit_copy(&region, address, level, frame)
    }

    /// Replaces the huge page at `address` by those of the next size down, on the same frames.
    pub fn demote(&mut self, address: u64) -> Flow {
        let Some(region) = self.huge_page_at(address).and(self.process().regions.at(address).cloned()) else {
            return self.cx.record(Event::NoEffect { why: "No huge page is mapped at this address." });
        };
        self.split_page(&region, address)?;
        self.invalidate_page(address, region.global)
    }

    /// Replaces any huge page that straddles `boundary` by smaller ones.
    pub(super) fn split_pages_at(&mut self, boundary: u64) -> Flow {
        let Some(region) = self.process().regions.at(boundary).cloned() else { return Ok(()) };
        while self.huge_page_at(boundary).is_some_and(|level| self.format().span(level).offset(boundary) != 0)
        {
            if self.split_page(&region, boundary)? {
                self.invalidate_page(boundary, false)?;
            }
        }
        Ok(())
    }

    /// Notes that the page of `level` around `address` is about to be mapped. Returns whether that size is new there.
    pub(super) fn expect_page(&mut self, address: u64, level: Level) -> Flow<bool> {
        let page = self.page_around(address, level);
        self.expect_pages(page, level)
    }

    /// Unlinks and frees the tables under the entry `at` if they map nothing. Returns whether it did.
    pub(super) fn prune_if_empty(&mut self, at: TableRef) -> Flow<bool> {
        let mut empty = true;
        self.for_each_leaf(at, self.page_around(at.input.0, at.level).range(), &mut |_, _, _| {
            empty = false;
            Ok(())
        })?;
        if empty { self.replace_tables(at, 0).map(|()| true) } else { Ok(false) }
    }

    fn expect_pages(&mut self, extent: Extent, level: Level) -> Flow<bool> {
        let overlapping = self.process().regions.overlapping(extent);
        let lacking: Vec<Region> =
            overlapping.filter(|region| !region.has_pages_of(level)).cloned().collect();
        if lacking.is_empty() {
            return Ok(false);
        }
        for region in lacking {
            self.process_mut().regions.put_back(Region { levels: region.levels | 1 << level.0, ..region });
        }
        self.announce_regions().map(|()| true)
    }

    fn page_around(&self, address: u64, level: Level) -> Extent {
        let page = self.cx.formats.guest.span(level);
        Extent { start: page.base(address), last: page.last(address) }
    }

    pub(super) fn leaf_at(&self, address: u64) -> Option<(TableRef, u64)> {
        let format = self.format();
        let at = self.cx.path(&format, self.root(address)).last().table;
        Some((at, self.load(at))).filter(|&(_, entry)| entry != 0 && format.is_leaf(at.level, entry))
    }

    fn huge_page_at(&self, address: u64) -> Option<Level> {
        self.leaf_at(address).map(|(at, _)| at.level).filter(|&level| level > Level::LEAF)
    }

    /// The region in which a page of `level` could lie around `address`.
    fn room_for_page(&self, address: u64, level: Level) -> Result<Region, InputError> {
        let format = self.format();
        if level > format.geometry.highest_leaf {
            let message = format!("The {} format has no huge pages.", format.name);
            return Err(InputError::new(
                message,
                "Use a format that has, or give a custom one a \"hugeBit\".",
            ));
        }
        let (regions, page) = (&self.process().regions, self.page_around(address, level));
        let region = regions.at(address).ok_or_else(|| {
            InputError::new(format!("No region holds {address:#x}."), "Map one there first.")
        })?;
        if region.is_shared() {
            let message = format!("\"{}\" is shared, and only private pages can be promoted.", region.name);
            return Err(InputError::new(message, "Give a global region a \"pageSize\" instead."));
        }
        let alike =
            regions.overlapping(page).filter(|piece| (piece.id, piece.rights) == (region.id, region.rights));
        if alike.map(|piece| piece.extent.within(page).bytes()).sum::<u64>() < page.bytes() {
            let (size, Extent { start, last }) = (format.span(level), page);
            let message = format!(
                "A {size} page here spans {start:#x} to {last:#x}, which is not all in \"{}\" with the same permissions.",
                region.name
            );
            return Err(InputError::new(message, "Align or enlarge the region, or promote another address."));
        }
        Ok(region.clone())
    }

    /// Stores `entry` in place of the pointer `at`, and frees the tables that it led to.
    fn replace_tables(&mut self, at: TableRef, entry: u64) -> Flow {
        let mut tables = Vec::new();
        self.list_tables_under(at, &mut tables)?;
        self.store(at, entry)?;
        if tables.is_empty() {
            return Ok(());
        }
        self.invalidate_range(self.page_around(at.input.0, at.level), Level::LEAF, false)?;
        self.free_tables(&tables)
    }

    fn list_tables_under(&mut self, at: TableRef, tables: &mut Vec<(Gpa, Level)>) -> Flow {
        let format = self.format();
        let Meaning::Table(address) = format.meaning(at.level, self.load(at)) else { return Ok(()) };
        let table = at.below(address);
        tables.push((Gpa(address), table.level));
        let pointers = if table.level > Level::LEAF { format.entries(table.level) } else { 0 };
        self.spend(pointers)?;
        (0..pointers).try_for_each(|index| self.list_tables_under(table.at_index(&format, index), tables))
    }

    /// Splits the huge page at `address`. Returns whether it had to be copied first.
    fn split_page(&mut self, region: &Region, address: u64) -> Flow<bool> {
        let format = self.format();
        let Some(level) = self.huge_page_at(address) else { return Ok(false) };
        if self.leaf_at(address).is_some_and(|(at, entry)| self.is_swapped(at, entry)) {
            self.map_page(region, address)?;
        }
        self.expect_pages(self.page_around(address, level), level.below())?;
        let Some((at, entry)) = self.leaf_at(address) else { return Ok(false) };
        // Sharing is counted by whole frames, so the pieces must be this process's alone.
        let (frame, copied) = self.own_frame(level, format.page_in(level, entry))?;
        let table = at.below(self.new_table(at)?);
        let history = entry & (format.masks.accessed | format.masks.dirty);
        // A table that is not linked yet is plain memory, so no scheme can see it being filled.
        self.cx.in_one_step(Actor::Guest, Layer::Guest, |cx| {
            (0..format.entries(table.level)).try_for_each(|index| {
                let piece = region.leaf(&format, table.level, frame + (index << format.span(table.level).0));
                cx.store_own_entry(table.at_index(&format, index), piece | history)
            })
        })?;
        self.store(at, format.pointer_entry(level, table.address.0, Rights::ALL))?;
        if self.cx.paging.is_some() && !region.is_shared() {
            self.dismiss(frame);
            for offset in (0..format.entries(table.level)).map(|index| index << format.span(table.level).0) {
                self.admit_copy(
                    region,
                    format.span(level).base(address) + offset,
                    table.level,
                    frame + offset,
                )?;
            }
        }
        Ok(copied)
    }
}
