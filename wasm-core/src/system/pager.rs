//! All the OS that a raw dump can have: it brings an absent page into the next free frame.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::guest::with_permissions;
use super::{Backend, Context, TableEditor};
use crate::events::{Event, Flow, Handling, TableRef, Verdict};
use crate::input_error::InputError;
use crate::memory::EntryRun;
use crate::paging::{Format, Gva, Level, PageSize, Rights};

/// Frame numbers in the order in which they are handed out: a list, then a run.
#[derive(Clone, Debug, Default)]
pub struct FreeFrames {
    pub listed: Rc<[u64]>,
    pub used: usize,
    pub run: std::ops::Range<u64>,
    /// The run passes over these.
    pub taken: Rc<BTreeSet<u64>>,
}

impl Iterator for FreeFrames {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let listed = self.listed.get(self.used).copied();
        self.used += usize::from(listed.is_some());
        listed.or_else(|| self.run.find(|frame| !self.taken.contains(frame)))
    }
}

pub struct Pager<'a, 'b> {
    pub free: &'a mut FreeFrames,
    pub backend: &'a mut dyn Backend,
    pub cx: &'a mut Context<'b>,
}

impl Pager<'_, '_> {
    /// Returns whether the access should be tried again.
    pub fn handle_fault(&mut self, address: Gva) -> Flow<bool> {
        let last = self.cx.guest_path(address).last();
        if !matches!(last.verdict, Verdict::Absent) {
            return Ok(false);
        }
        // Each missing table takes a frame before the page does.
        let frame = self.free.clone().nth(usize::from(last.table.level.0 - 1));
        let handling = if frame.is_some() { Handling::BringIn } else { Handling::NoFreeFrame };
        self.cx.record(Event::Handler { address, handling })?;
        let Some(frame) = frame else { return Ok(false) };
        self.map(address, frame)?;
        self.free.next();
        Ok(true)
    }

    /// Maps a small page with every right, adding the tables that it lacks.
    pub fn map(&mut self, address: Gva, frame: u64) -> Flow {
        let (format, root) = (self.format(), self.cx.guest_root(self.cx.running_space().root, address));
        let at = self.reach(root, Level::LEAF)?;
        let entry = format.leaf_entry(Level::LEAF, frame << format.base_page().0, Rights::ALL);
        self.store(at, with_permissions(&format, Level::LEAF, entry, Rights::ALL, true))
    }
}

impl TableEditor for Pager<'_, '_> {
    fn format(&self) -> Rc<Format> {
        self.cx.formats.guest.clone()
    }

    fn load(&self, at: TableRef) -> u64 {
        self.backend.load_entry(self.cx, at)
    }

    fn store(&mut self, at: TableRef, entry: u64) -> Flow {
        self.backend.store_entry(self.cx, at, entry)?;
        self.cx.load_root_entries();
        Ok(())
    }

    fn fill(&mut self, _: TableRef, _: EntryRun) -> Flow {
        unreachable!("a pager maps one page at a time")
    }

    fn new_table(&mut self, parent: TableRef) -> Flow<u64> {
        let format = self.format();
        let (page, bytes) = (format.base_page(), format.table_bytes(parent.level.below()));
        let frame = self.free.next().filter(|_| bytes <= page.bytes()).ok_or_else(|| {
            let message = format!("No free frame can hold a new table of {bytes} bytes.");
            InputError::new(message, "Put the tables above this page in \"memory\".")
        })?;
        self.cx.zero(frame << page.0, PageSize::holding(bytes));
        Ok(frame << page.0)
    }

    fn spend(&mut self, work: u64) -> Flow {
        self.cx.spend(work)
    }
}
