//! Setting accessed and dirty bits, after Intel SDM vol. 3, "Accessed and Dirty Flags".

use super::cursor::Slot;
use super::{Cursor, Location, Lookup, Walker};
use crate::events::{Layer, Recorder, Silent, Verdict};
use crate::paging::{Format, Gpa, Layout, Rights, Space};

/// The accessed and dirty bits that an entry gets from a walk that `needs` these rights.
#[inline(always)]
pub fn flags_for(layout: &Layout, verdict: Verdict, needs: Rights) -> u64 {
    match verdict {
        Verdict::Page { .. } if needs.allow(Rights::WRITE) => layout.accessed | layout.dirty,
        Verdict::Page { .. } | Verdict::Table { .. } => layout.accessed,
        _ => 0,
    }
}

impl<R: Recorder, const HARDWARE: bool> Walker<'_, R, HARDWARE> {
    /// Returns the entry as it now is, which lacks `flags` if the host has refused the store.
    #[inline(always)]
    pub(super) fn set_flags(&mut self, lookup: Lookup, slot: Slot, entry: u64, flags: u64) -> u64 {
        if entry & flags == flags {
            return entry;
        }
        let marked = self.mark(lookup.format, slot.location, entry, flags);
        self.log_if_dirtied(slot.table.layer, lookup.address, marked & !entry);
        if let Some(table) = slot.table.address_beneath().filter(|_| marked != entry) {
            self.mark_backing_dirty(slot.table.layer, table + slot.offset());
        }
        marked
    }

    /// Sets accessed and dirty bits, if the host lets the table be written.
    #[cold]
    pub fn mark(&mut self, format: &Format, location: Location, entry: u64, flags: u64) -> u64 {
        if !location.rights.allow(Rights::WRITE) {
            return entry;
        }
        self.hardware.memory.write(location.physical, format.entry_bytes(), entry | flags);
        entry | flags
    }

    /// SDM vol. 3, "Page-Modification Logging". `set` are the bits just set in the entry that translates `address`.
    #[inline(always)]
    pub fn log_if_dirtied(&mut self, layer: Layer, address: u64, set: u64) {
        if let Some(log) = &mut self.hardware.page_log
            && layer == Layer::Host
            && set & self.formats.of(true).masks.dirty != 0
        {
            log.push(Gpa(address));
        }
    }

    /// Setting a bit in the entry of `layer` at `address` is a store, which the table beneath records in its D bit.
    #[cold]
    #[inline(never)]
    pub fn mark_backing_dirty(&mut self, layer: Layer, address: u64) {
        let (format, registers) = (self.formats.of(true), self.hardware.cpu.registers);
        // Where reading a table counts as a write, D is set already. A folded table has it set by an exit.
        if format.masks.dirty == 0
            || format.needs_for_tables().allow(Rights::WRITE)
            || layer == Layer::Guest && self.formats.has_outer
        {
            return;
        }
        let root = if layer == Layer::Guest { registers.host_root } else { registers.outer_root };
        let root = Cursor::root(layer.beneath(), format, root.0, Space::HostPhysical);
        let lookup = Lookup { format, address, needs: Rights::WRITE | Rights::USER, serves: None };
        let mut walker =
            Walker::<_, false> { hardware: self.hardware, formats: self.formats, recorder: &mut Silent };
        // It can fail only if a cache has outlived the host's entry, which then has nothing to record.
        walker.direct(lookup, root).ok();
    }
}
