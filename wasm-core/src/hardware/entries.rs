//! Reading one entry of a walk, judging it, and reporting it.

use super::accessed_dirty::flags_for;
use super::cursor::Slot;
use super::{Cursor, End, Hardware, Lookup, Walker};
use crate::events::{Actor, EntryRead, Event, Flow, Layer, Recorder, Site, Verdict};
use crate::paging::{Format, Hex, Hpa, Level, Meaning, Rights};

/// What `entry` says, given whether the walk so far `permits` the access. That matters only at a leaf.
#[inline(always)]
pub fn verdict_on(format: &Format, level: Level, entry: u64, permits: impl FnOnce() -> bool) -> Verdict {
    match format.meaning(level, entry) {
        Meaning::Absent => Verdict::Absent,
        Meaning::Malformed => Verdict::Malformed,
        Meaning::Table(table) if entry & format.masks.switch != 0 => Verdict::Switch { address: Hex(table) },
        Meaning::Table(table) => Verdict::Table { address: Hex(table) },
        Meaning::Page(frame) if permits() => {
            Verdict::Page { address: Hex(frame), size: format.page_size(level, entry) }
        }
        Meaning::Page(_) => Verdict::Denied,
    }
}

/// What hardware makes of `entry` on a path that allows `rights`, and the accessed and dirty bits that it must set.
#[inline(always)]
pub fn judge(format: &Format, level: Level, entry: u64, rights: Rights, needs: Rights) -> (Verdict, u64) {
    let (layout, verdict) =
        (format.layout(level, entry), verdict_on(format, level, entry, || rights.allow(needs)));
    let flags = flags_for(layout, verdict, needs);
    // Arm puts an access flag fault before a permission fault. RISC-V has one code for both.
    let lacks_flags = || match verdict {
        Verdict::Page { .. } => entry & flags != flags,
        Verdict::Denied => format.masks.dirty == 0 && entry & layout.accessed != layout.accessed,
        _ => false,
    };
    if format.faults_for_flags && lacks_flags() { (Verdict::Unmarked, 0) } else { (verdict, flags) }
}

impl<R: Recorder, const HARDWARE: bool> Walker<'_, R, HARDWARE> {
    #[inline(always)]
    pub(super) fn read_entry(&mut self, lookup: Lookup, Slot { table, location, .. }: Slot) -> u64 {
        let entry = self.hardware.memory.read(location.physical, lookup.format.entry_bytes());
        if HARDWARE {
            self.hardware.tally.reads[table.layer as usize] += 1;
            self.hardware.meter(
                Site::entry(table.layer, table.level, lookup.serves),
                location.physical,
                None,
            );
        }
        entry
    }

    /// What the entry says, and the accessed and dirty bits that it must get.
    #[inline(always)]
    pub(super) fn check_entry(&self, lookup: Lookup, table: Cursor, entry: u64) -> (End, u64) {
        let (format, level) = (lookup.format, table.level);
        // Nearly every entry above a leaf allows everything and has its A bit, which one comparison shows.
        if !self.recorder.is_listening() && format.is_usual_pointer(level, entry) {
            let verdict = Verdict::Table { address: Hex(format.table_in(level, entry)) };
            return (End { verdict, level, entry, rights: table.rights }, 0);
        }
        let rights = format.rights_under(table.rights, level, entry);
        let (verdict, flags) = judge(format, level, entry, rights, lookup.needs);
        (End { verdict, level, entry, rights }, flags)
    }

    #[inline(always)]
    pub(super) fn record_read(&mut self, lookup: Lookup, slot: Slot, entry: u64, end: End) -> Flow {
        let read = self.describe(lookup, slot.table, slot.location.physical, entry, end);
        self.recorder.record(Event::EntryRead(read))
    }

    /// The root's entry, if it sits in a register.
    #[inline(always)]
    pub(super) fn root_register(&mut self, lookup: Lookup, table: Cursor) -> Flow<Option<End>> {
        let format = lookup.format;
        if HARDWARE && format.geometry.root_in_registers && table.level == format.root_level() {
            self.read_root_register(lookup, table).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Only the guest's can go stale: whoever keeps a shadow or a twin reloads the registers with each change, which
    /// is the same as looking in memory for free.
    #[cold]
    #[inline(never)]
    fn read_root_register(&mut self, lookup: Lookup, table: Cursor) -> Flow<End> {
        let (format, level, at) = (lookup.format, table.level, table.table_for(lookup.address));
        let Hardware { cpu, memory, .. } = &*self.hardware;
        let entry = match table.layer {
            Layer::Guest => cpu.registers.root_entries[at.index(format) as usize],
            _ => memory.peek(Hpa(at.entry_address(format)), format.entry_bytes()),
        };
        let (rights, verdict) = (format.rights_in(level, entry), verdict_on(format, level, entry, || true));
        let end = End { verdict, level, entry, rights };
        let read = EntryRead { in_register: true, ..self.describe(lookup, table, Hpa(0), entry, end) };
        self.recorder.record(Event::EntryRead(read)).map(|()| end)
    }

    #[inline(always)]
    fn describe(&self, lookup: Lookup, table: Cursor, physical: Hpa, entry: u64, end: End) -> EntryRead {
        EntryRead {
            by: if HARDWARE { Actor::Hardware } else { Actor::Hypervisor },
            table: table.table_for(lookup.address),
            index: lookup.format.index(table.level, lookup.address),
            serves: lookup.serves,
            physical,
            value: Hex(entry),
            marked: Hex(end.entry),
            rights: end.rights,
            verdict: end.verdict,
            group: self.hardware.tally.sequential_references(),
            teas: 0,
            in_register: false,
        }
    }
}
