//! One process's regions and tables, as a scheme that places tables itself may see and change them.

use std::collections::BTreeMap;

use super::regions::{Extent, Regions};
use crate::events::Flow;
use crate::memory::TableAllocator;
use crate::paging::Level;
use crate::system::{AddressSpace, Backend, Context};

/// A process's regions, as a scheme is told of them when they change.
pub struct Layout<'a> {
    pub space: AddressSpace,
    pub regions: &'a Regions,
    /// Covers the regions that differ from those that the scheme was last shown.
    pub changed: Option<Extent>,
    pub(super) pool: &'a mut TableAllocator,
    /// The level of each table that the process has from the pool, by address.
    pub(super) tables: &'a mut BTreeMap<u64, u64>,
}

impl Layout<'_> {
    /// An empty table from the pool, where tables lie scattered.
    pub fn allocate_table(&mut self, cx: &mut Context, backend: &mut dyn Backend, level: Level) -> Flow<u64> {
        let table = self.pool.allocate(&cx.formats.guest, level)?;
        self.tables.insert(table, level.0.into());
        cx.add_memory(backend, self.pool.frames.in_use()).map(|()| table)
    }

    /// Gives an empty table back to the pool, unless it is from elsewhere. Returns whether it did.
    pub fn free_table(&mut self, cx: &Context, table: u64) -> bool {
        let level = self.tables.remove(&table);
        level.inspect(|&level| self.pool.free(&cx.formats.guest, Level(level as u8), table)).is_some()
    }
}
