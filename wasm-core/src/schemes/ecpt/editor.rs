//! What an OS does to one address space's cuckoo tables: writing, inserting with evictions, and growing.

use std::collections::btree_map::Entry;

use super::slot::{ENTRIES, SLOT_BYTES, Slot, split, start_of};
use super::steps::{CuckooStep, EcptStep};
use super::table::{Place, Table, WAYS, Ways};
use super::walk_tables::{LEVELS, WAY, WalkTableCache, WalkTables, header_of, size_bit};
use crate::events::{Flow, Layer, SchemeStep};
use crate::input_error::InputError;
use crate::memory::BlockAllocator;
use crate::memory::random::split_mix;
use crate::paging::{Format, Hex, Level};
use crate::system::{Backend, Context};

const GROW_AT_PERCENT: u64 = 60;
const GROWTH: u64 = 4;
const MOST_EVICTIONS: u64 = 32;
/// Of each way, at each insertion. At this pace the part that has not moved yet stays under 70% full.
const MIGRATED_SLOTS: u64 = 4;

/// The hash tables of one address space.
#[derive(Clone, Debug)]
pub struct Tables {
    /// Smallest pages first.
    pub sizes: Vec<Table>,
    pub walk_tables: WalkTables,
    /// The table that was last written, as the picture shows it.
    pub latest: Level,
}

/// Contiguous memory for one layer's tables.
pub struct TableMemory<'a> {
    pub layer: Layer,
    pub blocks: &'a mut BlockAllocator,
    /// Whoever must hear that the host has backed more of the guest's memory.
    pub beneath: &'a mut dyn Backend,
}

impl TableMemory<'_> {
    pub fn allocate(&mut self, cx: &mut Context, bytes: u64) -> Flow<u64> {
        let block = self.blocks.allocate(bytes).ok_or_else(|| {
            InputError::new(
                "No contiguous memory is left for a cuckoo table.",
                "Map less, lower \"slots\", or raise physicalBits.",
            )
        })?;
        if self.layer == Layer::Guest {
            cx.add_memory(self.beneath, self.blocks.in_use())?;
        }
        Ok(block)
    }
}

/// Software's inserts, moves and resizes in the table of one page size.
pub struct Editor<'a> {
    pub tables: &'a mut Tables,
    pub root: u64,
    pub format: &'a Format,
    pub room: TableMemory<'a>,
    pub cache: &'a mut WalkTableCache,
    pub level: Level,
}

impl Editor<'_> {
    fn table(&mut self) -> &mut Table {
        &mut self.tables.sizes[usize::from(self.level.0 - 1)]
    }

    /// Stores entries of pages that share a slot, from `address` on. Zero removes one, and none leaves it alone.
    pub fn write(&mut self, cx: &mut Context, address: u64, entries: &[Option<u64>]) -> Flow {
        let ((tag, first), size) = (split(self.format, self.level, address), self.format.span(self.level));
        let found = self.table().find(cx, tag);
        let mut slot = found.map_or(Slot { tag, entries: [0; ENTRIES] }, |(_, slot)| slot);
        for (held, entry) in slot.entries[first..].iter_mut().zip(entries) {
            *held = entry.unwrap_or(*held);
        }
        if found.is_none() && slot.used() == 0 {
            return Ok(());
        }
        self.tables.latest = self.level;
        self.count(cx, entries.iter().flatten().count() as u64)?;
        let entry = Hex(slot.entries[first]);
        let written = |Place { way, index, .. }| CuckooStep::Write {
            size,
            way,
            index,
            entry,
            is_new_slot: found.is_none(),
        };
        let Some((place, _)) = found else { return self.insert(cx, address, slot, &written) };
        self.table().store(cx, place, Some(slot).filter(|slot| slot.used() > 0));
        if slot.used() == 0 {
            self.table().used = self.table().used.saturating_sub(1);
            self.describe(cx, address, -1, 0)?;
        }
        self.tell(cx, address, written(place))
    }

    fn insert(
        &mut self,
        cx: &mut Context,
        address: u64,
        slot: Slot,
        written: &dyn Fn(Place) -> CuckooStep,
    ) -> Flow {
        let size = self.format.span(self.level);
        self.table().used += 1;
        let (mut homeless, mut left, mut evictions) = (slot, None, 0);
        loop {
            // Any way but the one that it has just left.
            let luck = split_mix(self.table().seed ^ slot.tag, evictions);
            let way =
                left.map_or(luck % 3, |left: u8| (u64::from(left) + 1 + luck % 2) % u64::from(WAYS)) as u8;
            let place = self.table().place(way, homeless.tag);
            let (occupant, start) =
                (self.table().load(cx, place), start_of(self.format, self.level, homeless.tag));
            self.table().store(cx, place, Some(homeless));
            self.describe(cx, start, i64::from(evictions == 0), way)?;
            if evictions == 0 {
                self.tell(cx, address, written(place))?;
            } else {
                self.count(cx, homeless.used())?;
                self.tell(cx, start, CuckooStep::Settle { size, way, index: place.index })?;
            }
            let Some(occupant) = occupant else { break };
            self.tell(
                cx,
                start_of(self.format, self.level, occupant.tag),
                CuckooStep::Evict { size, way, index: place.index },
            )?;
            (homeless, left, evictions) = (occupant, Some(way), evictions + 1);
            if evictions % MOST_EVICTIONS == 0 {
                self.grow(cx, address)?;
                self.migrate(cx, address, u64::MAX)?;
            }
        }
        self.migrate(cx, address, MIGRATED_SLOTS)?;
        let Table { used, ways, .. } = *self.table();
        if used * 100 >= ways.slots * u64::from(WAYS) * GROW_AT_PERCENT {
            self.grow(cx, address)
        } else {
            Ok(())
        }
    }

    fn grow(&mut self, cx: &mut Context, address: u64) -> Flow {
        if self.table().larger.is_some() {
            return Ok(());
        }
        let slots = self.table().ways.slots * GROWTH;
        let base = self.room.allocate(cx, Ways::bytes(slots))?;
        self.table().larger = Some(Ways { base, slots });
        self.tell(cx, address, CuckooStep::Grow { size: self.format.span(self.level), slots })
    }

    /// A slot keeps its way and the low bits of its index, so its new place is sure to be empty.
    fn migrate(&mut self, cx: &mut Context, address: u64, slots: u64) -> Flow {
        let table = self.table();
        let Some(larger) = table.larger else { return Ok(()) };
        let (end, mut moved, mut entries) = (table.pointer.saturating_add(slots).min(table.ways.slots), 0, 0);
        for index in table.pointer..end {
            for old in (0..WAYS).map(|way| table.ways.place(way, index)) {
                let Some(slot) = table.load(cx, old) else { continue };
                table.store(cx, old, None);
                table.store(cx, larger.place(old.way, table.hash(old.way, slot.tag)), Some(slot));
                (moved, entries) = (moved + 1, entries + slot.used());
            }
        }
        table.pointer = end;
        let done = end == table.ways.slots;
        if done {
            let old = table.ways.block();
            (table.ways, table.larger, table.pointer) = (larger, None, 0);
            self.room.blocks.free(old);
        }
        self.count(cx, entries)?;
        self.tell(cx, address, CuckooStep::Migrate { size: self.format.span(self.level), moved, done })
    }

    /// Tells the walk tables that a slot has come (1), gone (-1) or changed its way (0).
    fn describe(&mut self, cx: &mut Context, address: u64, change: i64, way: u8) -> Flow {
        let own = self.level;
        for level in LEVELS.into_iter().filter(|&level| level >= own) {
            let (line, byte) = header_of(self.format, level, address);
            let WalkTables { lines, slots } = &mut self.tables.walk_tables;
            let count = slots.entry((level, line * SLOT_BYTES + byte, own)).or_default();
            *count = count.saturating_add_signed(change);
            let bits = u64::from(*count > 0)
                * (size_bit(own) | if level == own { u64::from(way) << WAY.low } else { 0 });
            let start = match lines.entry((level, line)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.room.allocate(cx, SLOT_BYTES)?),
            };
            let Some(at) = self.table().locate(cx, start + byte) else { continue };
            let old = cx.hardware.memory.peek(at, 1);
            let new = old & !(size_bit(own) | if level == own { WAY.mask() } else { 0 }) | bits;
            if new != old {
                cx.hardware.memory.write(at, 1, new);
                self.cache.drop_line(level, WalkTableCache::key(self.root, line));
                self.count(cx, 1)?;
            }
        }
        Ok(())
    }

    fn count(&self, cx: &mut Context, entries: u64) -> Flow {
        cx.hardware.tally.writes[self.room.layer as usize] += entries;
        cx.spend(1)
    }

    fn tell(&self, cx: &mut Context, input: u64, step: CuckooStep) -> Flow {
        EcptStep { layer: self.room.layer, input: Hex(input), step }.record(cx)
    }
}
