//! Building and searching a radix tree, for whichever software owns one.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::events::{Flow, TableRef};
use crate::memory::EntryRun;
use crate::paging::{Format, Level, Meaning, Rights};

/// Searching a table takes about as long as this many writes.
const SEARCH_WORK: u64 = 32;

/// Building and searching a radix tree, for the guest OS and the hypervisors alike.
pub trait TableEditor: Sized {
    fn format(&self) -> Rc<Format>;
    fn load(&self, at: TableRef) -> u64;
    fn store(&mut self, at: TableRef, entry: u64) -> Flow;
    fn fill(&mut self, at: TableRef, run: EntryRun) -> Flow;
    /// An empty table to go under the entry `parent`, in the space of the tree's addresses.
    fn new_table(&mut self, parent: TableRef) -> Flow<u64>;
    fn spend(&mut self, work: u64) -> Flow;

    /// The table at `level` on the path that starts at `root`, adding the missing ones top down.
    fn reach(&mut self, root: TableRef, level: Level) -> Flow<TableRef> {
        let format = self.format();
        let mut at = root;
        while at.level > level {
            let next = match format.meaning(at.level, self.load(at)) {
                Meaning::Table(next) => next,
                _ => {
                    let next = self.new_table(at)?;
                    self.store(at, format.pointer_entry(at.level, next, Rights::ALL))?;
                    next
                }
            };
            at = at.below(next);
        }
        Ok(at)
    }

    /// The empty entry under which one whole table of `level` would map the path's address up to `last`.
    fn room_for_table(&mut self, root: TableRef, level: Level, last: u64) -> Flow<Option<TableRef>> {
        let span = self.format().table_span(level);
        if level == root.level || span.offset(root.input.0) != 0 || span.last(root.input.0) > last {
            return Ok(None);
        }
        let parent = self.reach(root, level.above())?;
        Ok((self.load(parent) == 0).then_some(parent))
    }

    fn link_filled_table(&mut self, parent: TableRef, run: EntryRun) -> Flow {
        let table = self.new_table(parent)?;
        self.fill(parent.below(table), run)?;
        self.store(parent, self.format().pointer_entry(parent.level, table, Rights::ALL))
    }

    /// Visits each leaf that overlaps `range` and is not all zeros, present or not.
    fn for_each_leaf(
        &mut self,
        table: TableRef,
        range: RangeInclusive<u64>,
        visit: &mut dyn FnMut(&mut Self, TableRef, u64) -> Flow,
    ) -> Flow {
        self.spend(SEARCH_WORK)?;
        let format = self.format();
        let span = format.span(table.level);
        for index in format.index(table.level, *range.start())..=format.index(table.level, *range.end()) {
            let at = table.for_input(*range.start()).at_index(&format, index);
            let entry = self.load(at);
            if entry != 0 && format.is_leaf(at.level, entry) {
                visit(self, at, entry)?;
            } else if let Meaning::Table(next) = format.meaning(at.level, entry) {
                let part = at.input.0.max(*range.start())..=span.last(at.input.0).min(*range.end());
                self.for_each_leaf(at.below(next), part, visit)?;
            }
        }
        Ok(())
    }
}
