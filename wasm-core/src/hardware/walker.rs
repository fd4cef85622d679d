//! The one radix walk, after Intel SDM vol. 3, "Linear-Address Translation with 4-Level Paging".
//!
//! ```text
//! address:  | root index | … | L1 index | offset |
//! entry at: table + index × entry size      next table or page: the entry's frame
//! ```
//!
//! Guest, host and shadow walks all run this loop. They differ in how a table's address is located. Its steps are
//! architectural, but for the walk cache, whose policy is our choice.

use super::cursor::Slot;
use super::{Cursor, End, Hardware, Location, Lookup};
use crate::events::{Recorder, Trap, Verdict};
use crate::paging::{Formats, Hex};

/// With `HARDWARE` false this is a hypervisor walking in software: no caches, and no references counted.
pub struct Walker<'a, R, const HARDWARE: bool> {
    pub hardware: &'a mut Hardware,
    pub formats: &'a Formats,
    pub recorder: &'a mut R,
}

/// The walker as hardware runs it, with its caches and its counts.
pub type Mmu<'a, R> = Walker<'a, R, true>;

impl<R: Recorder, const HARDWARE: bool> Walker<'_, R, HARDWARE> {
    /// Walks down from `start`. `locate` finds the entry at an address within the table of its cursor.
    #[inline(always)]
    pub fn radix(
        &mut self,
        lookup: Lookup,
        start: Cursor,
        locate: impl Fn(&mut Self, Cursor, u64) -> Result<Location, Trap>,
    ) -> Result<End, Trap> {
        let (mut table, space) = (start, start.layer.space(self.formats));

        // Under PAE, the root's entries come from registers.
        if let Some(end) = self.root_register(lookup, start)? {
            let Verdict::Table { address: Hex(next) } = end.verdict else { return Ok(end) };
            table = table.below(next, space, end.rights);
        }

        loop {
            // 1. This level's index selects an entry. In a nested walk, locating it is a walk too.
            let address = lookup.format.entry_address(table.table, table.level, lookup.address);
            let slot = Slot { table, address, location: locate(self, table, address)? };
            if table.level < start.level {
                self.cache_table(lookup, slot);
            }

            // 2. Read it.
            let entry = self.read_entry(lookup, slot);

            // 3. It must be present, and have no reserved bit set. At a leaf, all the levels must allow the access.
            let (end, flags) = self.check_entry(lookup, table, entry);

            // 4. Set A, and in the leaf of a write D. That is a store, which the host may refuse.
            let end = End { entry: self.set_flags(lookup, slot, entry, flags), ..end };
            self.record_read(lookup, slot, entry, end)?;
            if end.entry & flags != flags {
                return Err(slot.location.unwritable(table.layer, address));
            }

            // 5. A pointer leads one level down. A leaf or a failed check ends the walk.
            let Verdict::Table { address: Hex(next) } = end.verdict else { return Ok(end) };
            table = table.below(next, space, end.rights);
        }
    }
}
