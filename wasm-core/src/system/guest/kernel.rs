use std::rc::Rc;

use super::regions::{Extent, Region};
use super::{GuestOs, Layout, Process};
use crate::events::{Actor, Event, Flow, Invalidation, TableRef};
use crate::memory::EntryRun;
use crate::paging::{Format, Gpa, Gva, Level, PageSize};
use crate::system::{Backend, Context, TableEditor};

/// Above this many pages, one flush is cheaper than invalidating each. The figure is Linux's.
const FLUSH_CEILING: u64 = 33;

/// The guest OS at work for one operation.
pub struct Kernel<'a, 'b> {
    pub(super) os: &'a mut GuestOs,
    pub(super) backend: &'a mut dyn Backend,
    pub(super) cx: &'a mut Context<'b>,
    /// The process whose tables are being edited; usually the running one.
    pub(super) subject: usize,
    /// It is handling a page fault, and was not called.
    pub(super) is_in_fault: bool,
}

impl<'a, 'b> Kernel<'a, 'b> {
    pub fn new(os: &'a mut GuestOs, backend: &'a mut dyn Backend, cx: &'a mut Context<'b>) -> Kernel<'a, 'b> {
        let upper = cx
            .hardware
            .cpu
            .registers
            .in_upper_half
            .then(|| os.processes.iter().position(|process| process.is_kernel));
        Kernel {
            subject: upper.flatten().or(os.here().running).unwrap_or(0),
            is_in_fault: false,
            os,
            backend,
            cx,
        }
    }

    pub(super) fn process(&self) -> &Process {
        &self.os.processes[self.subject]
    }

    pub(super) fn process_mut(&mut self) -> &mut Process {
        Rc::make_mut(&mut self.os.processes[self.subject])
    }

    pub(super) fn root(&self, address: u64) -> TableRef {
        self.cx.guest_root(self.process().space.root, Gva(address))
    }

    pub(super) fn in_process<T>(
        &mut self,
        process: usize,
        task: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let subject = std::mem::replace(&mut self.subject, process);
        let result = task(self);
        self.subject = subject;
        result
    }

    /// Lends `task` the subject's regions and tables.
    fn with_layout<T>(&mut self, task: impl FnOnce(&mut dyn Backend, &mut Context, Layout) -> T) -> T {
        let Process { space, regions, tables, .. } = Rc::make_mut(&mut self.os.processes[self.subject]);
        task(
            self.backend,
            self.cx,
            Layout {
                space: *space,
                changed: regions.changed,
                regions,
                pool: &mut self.os.frames.tables,
                tables,
            },
        )
    }

    pub(super) fn announce_regions(&mut self) -> Flow {
        self.with_layout(|backend, cx, layout| backend.regions_changed(cx, layout))?;
        self.process_mut().regions.changed = None;
        Ok(())
    }

    /// Shows a scheme that has just started the regions that were set up without it.
    pub fn announce(&mut self, process: usize) -> Flow {
        self.in_process(process, Self::announce_regions)
    }

    /// Frees tables that nothing leads to any more. One that a scheme placed is only emptied.
    pub(super) fn free_tables(&mut self, tables: &[(Gpa, Level)]) -> Flow {
        self.backend.tables_freed(self.cx, &tables.iter().map(|&(table, _)| table).collect::<Vec<_>>())?;
        for &(Gpa(table), level) in tables {
            if self.with_layout(|_, cx, mut layout| layout.free_table(cx, table))
                || self.cx.guest_zones.blocks.contains(&table)
            {
                self.cx.zero(table, PageSize::holding(self.format().table_bytes(level)));
            }
        }
        self.cx.record(Event::TablesFreed { tables: tables.len() as u64 })
    }

    /// Refuses at once an operation that would write each leaf of vast regions.
    pub(super) fn foresee_writes<'r>(
        &self,
        regions: impl Iterator<Item = &'r Region>,
        per_leaf: u64,
    ) -> Flow {
        self.cx.foresee(regions.map(|region| region.known_leaves(&self.cx.formats.guest) * per_leaf).sum())
    }

    /// Of the subject's address space. The other cores hear of it when the operation ends.
    pub(super) fn invalidate(&mut self, invalidation: Invalidation) -> Flow {
        if self.cx.has_other_cores() {
            let noted = (self.process().space.root, self.cx.widened(invalidation));
            self.cx.shootdown.invalidations.push(noted);
        }
        self.backend.invalidate(self.cx, invalidation)
    }

    pub(super) fn invalidate_page(&mut self, address: u64, everywhere: bool) -> Flow {
        let (space, address) = (self.process().space, Gva(address));
        self.invalidate(if everywhere {
            Invalidation::Page { address, everywhere }
        } else {
            self.cx.one_page(space, address)
        })
    }

    /// Invalidates every page of `extent`, present or not, taking pages to be of `level`.
    pub(super) fn invalidate_range(&mut self, extent: Extent, level: Level, everywhere: bool) -> Flow {
        let page = self.format().span(level);
        let pages = page.number(extent.start)..=page.number(extent.last);
        if pages.end() - pages.start() >= FLUSH_CEILING {
            let flush = if everywhere { Invalidation::Everything } else { self.process().space.flush() };
            return self.invalidate(flush);
        }
        pages.into_iter().try_for_each(|number| self.invalidate_page(number << page.0, everywhere))
    }
}

impl TableEditor for Kernel<'_, '_> {
    fn format(&self) -> Rc<Format> {
        self.cx.formats.guest.clone()
    }

    fn load(&self, at: TableRef) -> u64 {
        self.backend.load_entry(self.cx, at)
    }

    fn store(&mut self, at: TableRef, entry: u64) -> Flow {
        let (format, root) = (self.format(), self.process().space.root);
        if self.cx.has_other_cores()
            && Some(self.load(at)).is_some_and(|old| format.is_present(old) && old != entry)
        {
            self.cx.shootdown.changed.insert(root);
        }
        if self.cx.is_logging() && !self.cx.is_record(at.layer) {
            self.cx.before_store(self.backend, Gpa(at.entry_address(&format)))?;
        }
        self.backend.store_entry(self.cx, at, entry)?;
        if at.level == format.root_level() {
            self.cx.load_root_entries();
        }
        Ok(())
    }

    // A table that is not linked yet is plain memory, so no scheme can see it being filled.
    fn fill(&mut self, at: TableRef, run: EntryRun) -> Flow {
        self.cx.fill(Actor::Guest, at, run)
    }

    fn new_table(&mut self, parent: TableRef) -> Flow<u64> {
        let level = parent.level.below();
        match self.backend.place_table(self.cx, self.process().space.root, level, Gva(parent.input.0)) {
            Some(place) => Ok(place.0),
            None => self.with_layout(|backend, cx, mut layout| layout.allocate_table(cx, backend, level)),
        }
    }

    fn spend(&mut self, work: u64) -> Flow {
        self.cx.spend(work)
    }
}
