//! The one radix walk, after Intel SDM vol. 3, "Linear-Address Translation with 4-Level Paging".
//!
//! ```text
//! address:  | root index | … | L1 index | offset |
//! entry at: table + index × entry size      next table or page: the entry's frame
//! ```
//!
//! Guest, host and shadow walks all run this loop. They differ in how a table's address is located.

use super::{Hardware, Pointer, WalkCache};
use crate::events::{
    Actor, CacheId, Cause, EntryRead, Event, Failure, Flow, Layer, Recorder, Silent, Site, TableRef, Trap,
    Verdict,
};
use crate::paging::{Format, Formats, Gpa, Hex, Hpa, Layout, Level, Meaning, Rights, Space};

/// With `HARDWARE` false this is a hypervisor walking in software: no caches, and no references counted.
pub struct Walker<'a, R, const HARDWARE: bool> {
    pub hardware: &'a mut Hardware,
    pub formats: &'a Formats,
    pub recorder: &'a mut R,
}

pub type Mmu<'a, R> = Walker<'a, R, true>;

/// One address to look up in one tree.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub format: &'a Format,
    pub address: u64,
    pub needs: Rights,
    /// For a host walk, the level of the guest table that it locates.
    pub serves: Option<Level>,
}

/// A table from which a walk goes on.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub layer: Layer,
    pub level: Level,
    pub table: u64,
    pub space: Space,
    /// For a table that a walk cache has found: the address that the entry above it holds.
    pub own_address: Option<u64>,
    /// What the levels above allow.
    pub rights: Rights,
}

impl Cursor {
    #[inline(always)]
    pub fn root(layer: Layer, format: &Format, table: u64, space: Space) -> Cursor {
        Cursor { layer, level: format.root_level(), table, space, own_address: None, rights: Rights::ALL }
    }

    /// The next table down, at `table` in `space`.
    #[inline(always)]
    pub fn below(self, table: u64, space: Space, rights: Rights) -> Cursor {
        Cursor { level: self.level.below(), table, space, own_address: None, rights, ..self }
    }

    /// Where the table is for the layer beneath, unless only its hPA is known.
    #[inline(always)]
    fn address_beneath(&self) -> Option<u64> {
        if self.space == Space::HostPhysical { self.own_address } else { Some(self.table) }
    }
}

/// Where an entry really is.
#[derive(Clone, Copy)]
pub struct Location {
    pub physical: Hpa,
    /// What the host allows there.
    pub rights: Rights,
    /// Of the host's leaf for it.
    pub level: Level,
    /// Whether the rest of the table lies beside it, so that one cached address finds it all.
    pub whole_table: bool,
}

impl Location {
    #[inline(always)]
    pub fn direct(address: u64) -> Location {
        Location { physical: Hpa(address), rights: Rights::ALL, level: Level::LEAF, whole_table: true }
    }

    /// The failure to set a bit in the entry of `layer` at `address`, which is here.
    #[cold]
    pub fn unwritable(self, layer: Layer, address: u64) -> Trap {
        let (cause, needs) = (Cause::Denied, Rights::WRITE);
        Failure::Host {
            layer: layer.beneath(),
            level: self.level,
            cause,
            address: Gpa(address),
            for_table: true,
            needs,
            rights: self.rights,
        }
        .into()
    }
}

/// The entry at which a walk stopped.
#[derive(Clone, Copy)]
pub struct End {
    pub verdict: Verdict,
    pub level: Level,
    pub entry: u64,
    pub rights: Rights,
}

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

/// The accessed and dirty bits that an entry gets from a walk that `needs` these rights.
#[inline(always)]
pub fn marks_for(layout: &Layout, verdict: Verdict, needs: Rights) -> u64 {
    match verdict {
        Verdict::Page { .. } if needs.allow(Rights::WRITE) => layout.accessed | layout.dirty,
        Verdict::Page { .. } | Verdict::Table { .. } => layout.accessed,
        _ => 0,
    }
}

impl<R: Recorder, const HARDWARE: bool> Walker<'_, R, HARDWARE> {
    /// Walks down from `start`. `locate` finds the entry at an address within the table of its cursor.
    #[inline(always)]
    pub fn radix(
        &mut self,
        lookup: Lookup,
        start: Cursor,
        locate: impl Fn(&mut Self, Cursor, u64) -> Result<Location, Trap>,
    ) -> Result<End, Trap> {
        let Lookup { format, address, needs, serves } = lookup;
        let mut at = start;
        if HARDWARE && format.geometry.root_in_registers && start.level == format.root_level() {
            let end = self.root_register(lookup, start)?;
            let Verdict::Table { address: Hex(table) } = end.verdict else { return Ok(end) };
            at = at.below(table, at.layer.space(self.formats), end.rights);
        }
        let (caches, inner_space) =
            (HARDWARE && !self.cache_for(start.layer).levels.is_empty(), start.layer.space(self.formats));
        loop {
            let entry_address = format.entry_address(at.table, at.level, address);
            let location = locate(self, at, entry_address)?;
            // A table that the host maps read-only is not cached, so that setting an A bit there still faults.
            if caches
                && at.level < start.level
                && location.whole_table
                && location.rights.allow(Rights::WRITE)
            {
                let table = location.physical.0.wrapping_sub(entry_address - at.table);
                self.remember(address, Cursor { table, own_address: at.address_beneath(), ..at });
            }

            let entry = self.hardware.memory.read(location.physical, format.entry_bytes());
            if HARDWARE {
                self.hardware.tally.reads[at.layer as usize] += 1;
                self.hardware.meter(Site::entry(at.layer, at.level, serves), location.physical, None);
            }

            if !self.recorder.is_listening() && format.is_usual_pointer(at.level, entry) {
                at = at.below(format.table_in(at.level, entry), inner_space, at.rights);
                continue;
            }
            let layout = format.layout(at.level, entry);
            let rights = layout.rights_under(at.rights, entry);
            let verdict = verdict_on(format, at.level, entry, || rights.allow(needs));

            let marks = marks_for(layout, verdict, needs);
            let marked =
                if entry & marks == marks { entry } else { self.mark(format, location, entry, marks) };
            if marked != entry
                && let Some(table) = at.address_beneath()
            {
                self.mark_backing_dirty(at.layer, table + (entry_address - at.table));
            }
            self.recorder.record(Event::EntryRead(EntryRead {
                by: if HARDWARE { Actor::Hardware } else { Actor::Hypervisor },
                table: TableRef {
                    layer: at.layer,
                    level: at.level,
                    address: Hex(at.table),
                    space: at.space,
                    input: Hex(address),
                },
                index: format.index(at.level, address),
                serves,
                physical: location.physical,
                value: Hex(entry),
                marked: Hex(marked),
                rights,
                verdict,
                group: self.hardware.tally.sequential_references(),
                teas: 0,
                in_register: false,
            }))?;
            if marked & marks != marks {
                return Err(location.unwritable(at.layer, entry_address));
            }

            let Verdict::Table { address: Hex(table) } = verdict else {
                return Ok(End { verdict, level: at.level, entry: marked, rights });
            };
            at = at.below(table, inner_space, rights);
        }
    }

    /// A root entry that sits in a register. Only the guest's can go stale: whoever keeps a shadow or a twin
    /// reloads the registers with each change, which is the same as looking in memory for free.
    #[cold]
    #[inline(never)]
    fn root_register(&mut self, lookup: Lookup, at: Cursor) -> Flow<End> {
        let Lookup { format, address, serves, .. } = lookup;
        let table = TableRef::root(at.layer, format, at.table, at.space, address);
        let (index, physical) = (table.index(format), Hpa(table.entry_address(format)));
        let Hardware { registers, memory, tally, .. } = &*self.hardware;
        let entry = if at.layer == Layer::Guest {
            registers.root_entries[index as usize]
        } else {
            memory.peek(physical, format.entry_bytes())
        };
        let (rights, verdict) =
            (format.rights_in(at.level, entry), verdict_on(format, at.level, entry, || true));
        self.recorder.record(Event::EntryRead(EntryRead {
            by: Actor::Hardware,
            table,
            index,
            serves,
            physical: Hpa(0),
            value: Hex(entry),
            marked: Hex(entry),
            rights,
            verdict,
            group: tally.sequential_references(),
            teas: 0,
            in_register: true,
        }))?;
        Ok(End { verdict, level: at.level, entry, rights })
    }

    /// The deepest table on the path of `address` that a walk cache knows, or else `root`.
    #[inline(always)]
    pub fn shortcut(&mut self, address: u64, root: Cursor, serves: Option<Level>) -> Flow<Cursor> {
        if !HARDWARE {
            return Ok(root);
        }
        let nested = self.is_nested(root.layer);
        let Hardware { walk_cache, nested_walk_cache, tally, registers, .. } = &mut *self.hardware;
        let (cache, hits, hit) = if nested {
            (
                CacheId::NestedWalkCache,
                &mut tally.nested_walk_cache_hits,
                nested_walk_cache.look_up(address, |_| true),
            )
        } else {
            let hit = walk_cache.look_up(address, |pointer| {
                // A twin walk and a nested walk of one process share no entries.
                pointer.asid == registers.asid
                    && (pointer.layer == Layer::Twin) == (root.layer == Layer::Twin)
            });
            (CacheId::WalkCache, &mut tally.walk_cache_hits, hit)
        };
        let Some((level, Pointer { table, own_address, rights, layer, .. })) = hit else { return Ok(root) };
        *hits += 1;
        self.recorder.record(Event::CacheHit {
            cache,
            layer,
            level,
            serves,
            input: Hex(address),
            output: table,
        })?;
        Ok(Cursor {
            layer,
            level: level.below(),
            table: table.0,
            space: Space::HostPhysical,
            own_address,
            rights,
        })
    }

    /// Caches the way to the table at `at`, whose address is host-physical.
    #[inline(always)]
    pub fn remember(&mut self, address: u64, at: Cursor) {
        let asid = self.hardware.registers.asid;
        let pointer = Pointer {
            table: Hpa(at.table),
            own_address: at.own_address,
            rights: at.rights,
            layer: at.layer,
            asid,
        };
        self.cache_for(at.layer).fill(at.level.above(), address, pointer);
    }

    #[inline(always)]
    fn cache_for(&mut self, layer: Layer) -> &mut WalkCache {
        if self.is_nested(layer) {
            &mut self.hardware.nested_walk_cache
        } else {
            &mut self.hardware.walk_cache
        }
    }

    /// An emulator's host table is an ordinary process's, so it uses the ordinary walk cache.
    #[inline(always)]
    fn is_nested(&self, layer: Layer) -> bool {
        layer.is_physical() && !self.formats.emulated
    }

    /// Sets accessed and dirty bits, if the host lets the table be written.
    #[cold]
    pub fn mark(&mut self, format: &Format, location: Location, entry: u64, marks: u64) -> u64 {
        if !location.rights.allow(Rights::WRITE) {
            return entry;
        }
        self.hardware.memory.write(location.physical, format.entry_bytes(), entry | marks);
        entry | marks
    }

    /// Setting a bit in the entry of `layer` at `address` is a store, which the table beneath records in its D bit.
    #[cold]
    #[inline(never)]
    pub fn mark_backing_dirty(&mut self, layer: Layer, address: u64) {
        let (format, registers) = (self.formats.of(true), self.hardware.registers);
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
