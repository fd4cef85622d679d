//! How a walk uses and fills the walk caches.

use super::cursor::Slot;
use super::{Cpu, Cursor, Hardware, Lookup, Pointer, WalkCache, Walker};
use crate::events::{CacheId, Event, Flow, Layer, Recorder};
use crate::paging::{Hex, Hpa, Level, Rights, Space};

impl<R: Recorder, const HARDWARE: bool> Walker<'_, R, HARDWARE> {
    /// The deepest table on the path of `address` that a walk cache knows, or else `root`.
    #[inline(always)]
    pub fn shortcut(&mut self, address: u64, root: Cursor, serves: Option<Level>) -> Flow<Cursor> {
        if !HARDWARE {
            return Ok(root);
        }
        let nested = self.is_nested(root.layer);
        let Hardware { cpu: Cpu { walk_cache, nested_walk_cache, registers, .. }, tally, .. } =
            &mut *self.hardware;
        let (cache, hits, hit) = if nested {
            (
                CacheId::NestedWalkCache,
                &mut tally.nested_walk_cache_hits,
                nested_walk_cache.look_up(address, |pointer| pointer.tag == registers.vm_tag()),
            )
        } else {
            let hit = walk_cache.look_up(address, |pointer| {
                // A twin walk and a nested walk of one process share no entries.
                pointer.tag == registers.tag()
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

    /// Caches the table that a walk has just located. One that the host maps read-only is left out, so that setting
    /// an A bit there still faults.
    #[inline(always)]
    pub(super) fn cache_table(&mut self, lookup: Lookup, slot: Slot) {
        let Slot { table, location, .. } = slot;
        let is_on = HARDWARE && !self.cache_for(table.layer).levels.is_empty();
        if is_on && location.whole_table && location.rights.allow(Rights::WRITE) {
            let physical = location.physical.0.wrapping_sub(slot.offset());
            self.remember(
                lookup.address,
                Cursor { table: physical, own_address: table.address_beneath(), ..table },
            );
        }
    }

    /// Caches the way to the table at `at`, whose address is host-physical.
    #[inline(always)]
    pub fn remember(&mut self, address: u64, at: Cursor) {
        let registers = &self.hardware.cpu.registers;
        let tag = if self.is_nested(at.layer) { registers.vm_tag() } else { registers.tag() };
        let pointer = Pointer {
            table: Hpa(at.table),
            own_address: at.own_address,
            rights: at.rights,
            layer: at.layer,
            tag,
        };
        self.cache_for(at.layer).fill(at.level.above(), address, pointer);
    }

    #[inline(always)]
    fn cache_for(&mut self, layer: Layer) -> &mut WalkCache {
        if self.is_nested(layer) {
            &mut self.hardware.cpu.nested_walk_cache
        } else {
            &mut self.hardware.cpu.walk_cache
        }
    }

    /// An emulator's host table is an ordinary process's, so it uses the ordinary walk cache.
    #[inline(always)]
    fn is_nested(&self, layer: Layer) -> bool {
        layer.is_physical() && !self.formats.emulated
    }
}
