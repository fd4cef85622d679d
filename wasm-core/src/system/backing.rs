//! A hypervisor's own table, which backs its guest's physical memory with frames.

use std::ops::Range;
use std::rc::Rc;

use super::{Backend, Backing, Bare, Context, Host, Remedy, TableEditor};
use crate::events::{Actor, Event, ExitReason, Flow, Layer, TableRef};
use crate::input_error::InputError;
use crate::memory::{EntryRun, FRAME};
use crate::paging::{Format, Gpa, Rights};

const MAX_EAGER_PAGES: u64 = 1 << 28;

impl Context<'_> {
    /// The guest uses memory in `range`, one of its pools. An eager host backs the new part at once.
    pub fn add_memory(&mut self, backend: &mut dyn Backend, range: Range<u64>) -> Flow {
        if self.host.is_some() { self.grow(backend, Layer::Host, range) } else { Ok(()) }
    }

    fn grow(&mut self, backend: &mut dyn Backend, layer: Layer, range: Range<u64>) -> Flow {
        // A host that is short of frames cannot give them in advance.
        let is_scarce =
            layer == Layer::Host && self.host_frames.is_some() && self.guest_zones.is_data(range.clone());
        let host = self.hypervisor_mut(layer);
        let added = host.grow(range);
        if added.is_empty() {
            return Ok(());
        }
        if host.eager_pages() > MAX_EAGER_PAGES {
            let message =
                format!("The host would back more than {MAX_EAGER_PAGES} pages, which is the limit.");
            return Err(
                InputError::new(message, "Use less memory, larger host pages or lazy backing.").into()
            );
        }
        if host.setup.backing == Backing::Eager && !is_scarce {
            return self.for_free(|cx| cx.back(backend, layer, added));
        }
        if layer == Layer::Host { self.grow_outer() } else { Ok(()) }
    }

    /// Tells the outer hypervisor, if there is one, of all the memory that the inner one now uses.
    pub(super) fn grow_outer(&mut self) -> Flow {
        let ram = self.outer.as_ref().and(self.host.as_ref()).map(Host::own_ram);
        ram.into_iter().flatten().try_for_each(|range| self.grow(&mut Bare, Layer::Outer, range))
    }

    pub fn back_page(&mut self, backend: &mut dyn Backend, layer: Layer, address: Gpa) -> Flow {
        self.back(backend, layer, address.0..address.0 + 1)
    }

    /// Maps, in the table of `layer`, every page that overlaps `range`.
    pub fn back(&mut self, backend: &mut dyn Backend, layer: Layer, range: Range<u64>) -> Flow {
        let mut editor = HostEditor { cx: self, backend, layer };
        let page = editor.host().placement.page;
        let pages = page.base(range.start)..range.end.next_multiple_of(page.bytes());
        let mut address = pages.start;
        while address < pages.end {
            address += editor.map_from(address, pages.end - 1)?;
        }
        if layer == Layer::Outer {
            return Ok(());
        }
        if self.is_logging() {
            pages.clone().step_by(page.bytes() as usize).for_each(|page| _ = self.mark_dirty(Gpa(page)));
        }
        self.grow_outer()?;
        backend.backed(self, pages)
    }

    pub fn mend(&mut self, backend: &mut dyn Backend, remedy: Remedy) -> Flow {
        match remedy {
            Remedy::Back(layer, address) => self.back_page(backend, layer, address),
            Remedy::AllowWrite(address) => self.allow_write(backend, address),
        }
    }

    /// The leaves of the host's table that map any of these guest-physical ranges.
    pub(super) fn host_leaves(&mut self, ranges: &[Range<u64>]) -> Flow<Vec<(TableRef, u64)>> {
        let (root, base) =
            (self.physical_root(Layer::Host, 0).expect("a managed host has a table"), self.ram_base());
        let (mut editor, mut leaves) =
            (HostEditor { cx: self, backend: &mut Bare, layer: Layer::Host }, Vec::new());
        for range in ranges {
            editor.for_each_leaf(root, base + range.start..=base + range.end - 1, &mut |_, at, entry| {
                leaves.push((at, entry));
                Ok(())
            })?;
        }
        Ok(leaves)
    }

    pub fn forward_exit(&mut self) -> Flow {
        self.exit(ExitReason::Forward)?;
        self.record(Event::Forwarded)
    }

    /// Exits to the guest's own hypervisor, which does `task`. An outer one hands the exit on, and traps the return.
    pub fn in_host<T>(&mut self, reason: ExitReason, task: impl FnOnce(&mut Context) -> Flow<T>) -> Flow<T> {
        if self.formats.emulated {
            // The host is the OS beneath a process, so there is no VM to leave.
            return task(self);
        }
        let forwarded = self.formats.has_outer;
        if forwarded { self.forward_exit() } else { self.exit(reason) }?;
        let result = task(self)?;
        if forwarded {
            self.exit(ExitReason::Resume)?;
        }
        Ok(result)
    }
}

/// A hypervisor editing its own table.
pub struct HostEditor<'a, 'b> {
    pub cx: &'a mut Context<'b>,
    pub backend: &'a mut dyn Backend,
    pub layer: Layer,
}

impl HostEditor<'_, '_> {
    fn host(&self) -> &Host {
        self.cx.hypervisor(self.layer).expect("only a managed host edits its table")
    }

    /// The entries for that many pages from `address`, if one pool backs them all.
    fn run(&self, address: u64, pages: u64) -> Option<EntryRun> {
        let (format, level) = (self.format(), self.host().setup.leaf_level);
        let (pool, first_index) = self.host().placement.run(address, pages)?;
        Some(EntryRun {
            template: format.leaf_entry(level, 0, Rights::ALL),
            format,
            level,
            pool,
            first_index,
        })
    }

    /// Maps the page at `address`, or a whole table of pages if one fits up to `last`. Returns the bytes mapped.
    fn map_from(&mut self, address: u64, last: u64) -> Flow<u64> {
        let (format, level, base) = (self.format(), self.host().setup.leaf_level, self.cx.ram_base());
        let (Some(root), Some(frame)) =
            (self.cx.physical_root(self.layer, base + address), self.host().placement.locate(address))
        else {
            return Ok(format.span(level).bytes());
        };
        if let Some(run) = self.run(address, format.entries(level))
            && let Some(parent) = self.room_for_table(root, level, base + last)?
        {
            return self.link_filled_table(parent, run).map(|()| format.table_span(level).bytes());
        }
        let at = self.reach(root, level)?;
        // A table of many frames is filled a frame at a time.
        let pages = FRAME.bytes() / format.entry_bytes();
        let bytes = pages << format.span(level).0;
        if pages < format.entries(level)
            && address.is_multiple_of(bytes)
            && address + bytes - 1 <= last
            && self.run(address, pages).is_some_and(|run| self.cx.defer_entries(at, run))
        {
            return Ok(bytes);
        }
        if !format.is_present(self.load(at)) {
            if self.layer == Layer::Host {
                self.cx.read_from_host_disk(Gpa(address))?;
                self.cx.note_arrival(Gpa(address));
            }
            self.store(at, format.leaf_entry(level, frame, Rights::ALL))?;
        }
        Ok(format.span(level).bytes())
    }
}

impl TableEditor for HostEditor<'_, '_> {
    fn format(&self) -> Rc<Format> {
        self.host().setup.format.clone()
    }

    fn load(&self, at: TableRef) -> u64 {
        self.cx.load(&self.host().setup.format, at)
    }

    fn store(&mut self, at: TableRef, entry: u64) -> Flow {
        if self.layer == Layer::Host {
            self.backend.store_host_entry(self.cx, at, entry)
        } else {
            self.cx.store_own_entry(at, entry)
        }
    }

    fn fill(&mut self, at: TableRef, run: EntryRun) -> Flow {
        self.cx.fill(Actor::owner_of(self.layer), at, run)
    }

    fn new_table(&mut self, parent: TableRef) -> Flow<u64> {
        let (format, level) = (self.format(), parent.level.below());
        let host = self.cx.hypervisor_mut(self.layer);
        let place = host.linear_tables(level, parent.input.0..parent.input.0 + 1);
        if place.is_empty() {
            return Ok(host.tables.allocate(&format, level)?);
        }
        host.tables.count(&format, level);
        Ok(place.start)
    }

    fn spend(&mut self, work: u64) -> Flow {
        self.cx.spend(work)
    }
}
