//! The guest's or the host's cuckoo tables, kept in step with that software's own record of its mappings.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::editor::{Editor, TableMemory, Tables};
use super::slot::{ENTRIES, SLOT_BYTES, split};
use super::table::{Table, Ways};
use super::walk_tables::{WalkTableCache, WalkTables};
use crate::events::{Actor, Flow, Layer, TableRef};
use crate::memory::BlockAllocator;
use crate::memory::random::split_mix;
use crate::paging::{Format, Level, Meaning};
use crate::system::{Backend, Bare, Context, Platform};

/// All the hash tables of the guest, or of the host.
#[derive(Clone, Debug)]
pub struct LayerTables {
    pub layer: Layer,
    pub format: Rc<Format>,
    /// By the root of their record.
    pub spaces: BTreeMap<u64, Rc<Tables>>,
    pub cache: WalkTableCache,
    pub blocks: BlockAllocator,
    /// The root that each table of a record hangs from.
    roots: Rc<BTreeMap<u64, u64>>,
    first_slots: u64,
}

impl LayerTables {
    pub fn new(platform: &Platform, layer: Layer, zone: Range<u64>, first_slots: u64) -> LayerTables {
        LayerTables {
            layer,
            format: platform.formats.of(layer.is_physical()).clone(),
            spaces: BTreeMap::new(),
            cache: WalkTableCache::new(),
            blocks: BlockAllocator::new(zone),
            roots: Rc::default(),
            first_slots,
        }
    }

    /// Makes tables for all that the record at `root` maps.
    pub fn create(&mut self, cx: &mut Context, root: TableRef, beneath: &mut dyn Backend) -> Flow {
        let (layer, slots, mut sizes) = (self.layer, self.first_slots, Vec::new());
        for level in self.format.leaf_levels() {
            let base =
                TableMemory { layer, blocks: &mut self.blocks, beneath }.allocate(cx, Ways::bytes(slots))?;
            let seed = split_mix(cx.seed, (layer as u64) << 8 | u64::from(level.0));
            sizes.push(Table {
                layer,
                level,
                ways: Ways { base, slots },
                larger: None,
                pointer: 0,
                used: 0,
                seed,
            });
        }
        self.spaces.insert(
            root.address.0,
            Rc::new(Tables { sizes, walk_tables: WalkTables::default(), latest: Level::LEAF }),
        );
        self.follow_table(cx, root.address.0, root, true, beneath)
    }

    pub fn destroy(&mut self, cx: &mut Context, root: TableRef) -> Flow {
        self.follow_table(cx, root.address.0, root, false, &mut Bare)?;
        self.cache.clear();
        let Some(tables) = self.spaces.remove(&root.address.0) else { return Ok(()) };
        let ways = tables.sizes.iter().flat_map(|table| [table.ways].into_iter().chain(table.larger));
        let lines = tables.walk_tables.lines.values().map(|&line| line..line + SLOT_BYTES);
        ways.map(Ways::block).chain(lines).for_each(|block| self.blocks.free(block));
        Ok(())
    }

    /// The record's entry, with the marks that hardware has set in the real one.
    pub fn merged_entry(&self, platform: &Platform, at: TableRef) -> u64 {
        let (entry, (tag, place)) =
            (platform.load(&self.format, at), split(&self.format, at.level, at.input.0));
        let tables = self
            .roots
            .get(&at.address.0)
            .and_then(|root| self.spaces.get(root))
            .filter(|_| self.is_page(at, entry));
        let slot = tables.and_then(|tables| tables.sizes[usize::from(at.level.0 - 1)].find(platform, tag));
        entry
            | slot.map_or(0, |(_, slot)| {
                slot.entries[place] & (self.format.masks.accessed | self.format.masks.dirty)
            })
    }

    pub fn store(&mut self, cx: &mut Context, at: TableRef, entry: u64, beneath: &mut dyn Backend) -> Flow {
        let old = cx.load(&self.format, at);
        cx.store_own_entry(at, entry)?;
        let Some(&root) = self.roots.get(&at.address.0) else { return Ok(()) };
        let [was, is] = [old, entry].map(|entry| self.table_under(at, entry));
        if let Some(table) = was.filter(|_| was != is) {
            self.follow_table(cx, root, table, false, beneath)?;
        }
        if self.is_page(at, old) || self.is_page(at, entry) {
            self.write(cx, root, at, &[Some(if self.is_page(at, entry) { entry } else { 0 })], beneath)?;
        }
        is.filter(|_| was != is).map_or(Ok(()), |table| self.follow_table(cx, root, table, true, beneath))
    }

    fn is_page(&self, at: TableRef, entry: u64) -> bool {
        entry != 0 && self.format.is_leaf(at.level, entry)
    }

    fn table_under(&self, at: TableRef, entry: u64) -> Option<TableRef> {
        if let Meaning::Table(table) = self.format.meaning(at.level, entry) {
            Some(at.below(table))
        } else {
            None
        }
    }

    /// Enters every page under a table of the record or, if it is no longer `linked`, removes them.
    fn follow_table(
        &mut self,
        cx: &mut Context,
        root: u64,
        table: TableRef,
        linked: bool,
        beneath: &mut dyn Backend,
    ) -> Flow {
        let (format, roots) = (self.format.clone(), Rc::make_mut(&mut self.roots));
        if linked {
            roots.insert(table.address.0, root)
        } else {
            roots.remove(&table.address.0)
        };
        cx.in_one_step(Actor::owner_of(self.layer), self.layer, |cx| {
            for first in (0..format.entries(table.level)).step_by(ENTRIES) {
                cx.spend(1)?;
                let mut pages = [None; ENTRIES];
                for (page, index) in pages.iter_mut().zip(first..) {
                    let at = table.at_index(&format, index);
                    let entry = cx.load(&format, at);
                    *page = self.is_page(at, entry).then_some(if linked { entry } else { 0 });
                    if let Some(lower) = self.table_under(at, entry) {
                        self.follow_table(cx, root, lower, linked, beneath)?;
                    }
                }
                if pages.iter().any(Option::is_some) {
                    self.write(cx, root, table.at_index(&format, first), &pages, beneath)?;
                }
            }
            Ok(())
        })
    }

    fn write(
        &mut self,
        cx: &mut Context,
        root: u64,
        at: TableRef,
        entries: &[Option<u64>],
        beneath: &mut dyn Backend,
    ) -> Flow {
        let LayerTables { layer, format, spaces, cache, blocks, .. } = self;
        let Some(tables) = spaces.get_mut(&root).map(Rc::make_mut) else { return Ok(()) };
        let room = TableMemory { layer: *layer, blocks, beneath };
        Editor { tables, root, format, room, cache, level: at.level }.write(cx, at.input.0, entries)
    }
}

impl Backend for LayerTables {
    fn store_host_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.store(cx, at, entry, &mut Bare)
    }
}
