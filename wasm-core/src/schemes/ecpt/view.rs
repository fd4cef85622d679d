//! Cuckoo tables for the picture and the inspectors.

use serde::Serialize;

use super::Ecpt;
use super::editor::Tables;
use super::layer::LayerTables;
use super::slot::{SLOT_BYTES, TAG_PART, split};
use super::table::{Table, WAYS, Ways};
use super::walk_tables::{HEADER_FIELDS, LEVELS, WAY, WalkTableCache, header_of, size_bit};
use crate::events::Layer;
use crate::hardware::Associative;
use crate::paging::{Field, Hex, PageSize, Role};
use crate::schemes::{Cell, Focus, Listing, Row, Word};
use crate::system::Platform;
use crate::system::guest::Process;

const SLOTS_DRAWN: u64 = 8;

/// One layer's tables, and the address in focus there.
#[derive(Clone, Copy)]
pub struct FocusedTables<'a> {
    side: &'a LayerTables,
    root: u64,
    tables: &'a Tables,
    address: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(rename = "EcptPicture"))]
pub struct Picture {
    /// For each layer, the table that maps the address in focus, or else the one last written.
    tables: Vec<CuckooTable>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CuckooTable {
    layer: Layer,
    size: PageSize,
    tag: Hex,
    used: u64,
    pointer: u64,
    /// Its ways and, while it grows, the larger ones.
    generations: Vec<CuckooWays>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CuckooWays {
    slots: u64,
    ways: Vec<Vec<CuckooSlot>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CuckooSlot {
    index: u64,
    tag: Option<Hex>,
    entries: u64,
    /// It is where this way could hold the address in focus.
    candidate: bool,
}

impl Ecpt {
    pub(super) fn sides(
        &self,
        platform: &Platform,
        focus: Focus,
        process: Option<&Process>,
    ) -> impl Iterator<Item = FocusedTables<'_>> {
        let root = process.map_or(platform.hardware.cpu.registers.guest_root, |process| process.space.root).0;
        let guest = self.guest.spaces.get(&root).map(|tables| FocusedTables {
            side: &self.guest,
            root,
            tables,
            address: focus.address.0,
        });
        let host = self.host.as_ref().and_then(|side| {
            let (&root, tables) = side.spaces.first_key_value()?;
            Some(FocusedTables { side, root, tables, address: focus.guest_physical?.0 })
        });
        guest.into_iter().chain(host)
    }
}

impl<'a> FocusedTables<'a> {
    fn split(self, table: &Table) -> (u64, usize) {
        split(&self.side.format, table.level, self.address)
    }

    fn table(self, platform: &Platform) -> &'a Table {
        let maps = |table: &&Table| {
            let (tag, place) = self.split(table);
            table.find(platform, tag).is_some_and(|(_, slot)| slot.entries[place] != 0)
        };
        self.tables
            .sizes
            .iter()
            .find(maps)
            .unwrap_or(&self.tables.sizes[usize::from(self.tables.latest.0 - 1)])
    }

    fn title(self) -> String {
        if self.side.layer == Layer::Host { "Host" } else { "Guest" }.to_owned()
    }
}

pub fn picture<'a>(platform: &Platform, sides: impl Iterator<Item = FocusedTables<'a>>) -> Picture {
    let drawn = |viewed: FocusedTables| {
        let table = viewed.table(platform);
        let (tag, _) = viewed.split(table);
        let around = |ways: Ways, way| {
            let first = ways.place(way, table.hash(way, tag)).index / SLOTS_DRAWN * SLOTS_DRAWN;
            let drawn = |index| {
                let place = ways.place(way, index);
                let (slot, candidate) =
                    (table.load(platform, place), place.address == table.place(way, tag).address);
                CuckooSlot {
                    index,
                    tag: slot.map(|slot| Hex(slot.tag)),
                    entries: slot.map_or(0, |slot| slot.used()),
                    candidate,
                }
            };
            (first..ways.slots.min(first + SLOTS_DRAWN)).map(drawn).collect()
        };
        let generation = |ways: Ways| CuckooWays {
            slots: ways.slots,
            ways: (0..WAYS).map(|way| around(ways, way)).collect(),
        };
        CuckooTable {
            layer: table.layer,
            size: viewed.side.format.span(table.level),
            tag: Hex(tag),
            used: table.used,
            pointer: table.pointer,
            generations: [table.ways].into_iter().chain(table.larger).map(generation).collect(),
        }
    };
    Picture { tables: sides.map(drawn).collect() }
}

/// The nine slots that could map the address, each with the word that would be its entry.
pub fn list_slots(platform: &Platform, viewed: FocusedTables) -> Listing {
    let (format, mut rows) = (&viewed.side.format, Vec::new());
    for table in &viewed.tables.sizes {
        let (tag, entry) = viewed.split(table);
        let fields = with_tag(&format.leaf(table.level).fields);
        for place in (0..WAYS).map(|way| table.place(way, tag)) {
            let (slot, at) =
                (table.load(platform, place), table.locate(platform, place.address + 8 * entry as u64));
            let word = at.map(|at| Word::in_memory(&platform.hardware.memory, at, 8, &fields));
            let mut cells = vec![
                Cell::text(format.span(table.level)),
                Cell::text(place.way),
                Cell::text(place.index),
                Cell::address(table.layer.space(&platform.formats), place.address),
            ];
            cells.extend(
                slot.iter()
                    .flat_map(|slot| [slot.tag, slot.entries[entry]])
                    .map(|value| Cell::Value { value: Hex(value), space: None }),
            );
            rows.push(Row {
                cells,
                current: slot.is_some_and(|slot| slot.tag == tag),
                word,
                ..Row::default()
            });
        }
    }
    Listing {
        title: viewed.title(),
        columns: vec!["pages", "way", "slot", "at", "tag", "entry"],
        rows,
        ..Listing::default()
    }
}

/// The tag's bits lie in a run that the format ignores.
fn with_tag(fields: &[Field]) -> Vec<Field> {
    let (low, end) = (TAG_PART.low, TAG_PART.low + TAG_PART.width);
    let parts = |&field: &Field| {
        let field_end = field.low + field.width;
        if field.role != Role::Ignored || field.low > low || field_end < end {
            return vec![field];
        }
        vec![
            Field { width: low - field.low, ..field },
            TAG_PART,
            Field { low: end, width: field_end - end, ..field },
        ]
    };
    fields.iter().flat_map(parts).filter(|field| field.width > 0).collect()
}

/// The two headers for the address, and whether the walk cache holds their lines.
pub fn list_headers(platform: &Platform, viewed: FocusedTables) -> Listing {
    let FocusedTables { side, root, tables, address } = viewed;
    let row = |(level, cache): (_, &Associative<_>)| {
        let (line, byte) = header_of(&side.format, level, address);
        let at = tables
            .walk_tables
            .lines
            .get(&(level, line))
            .and_then(|&start| tables.sizes[0].locate(platform, start + byte));
        let word = at.map(|at| Word::in_memory(&platform.hardware.memory, at, 1, &HEADER_FIELDS));
        let header = word.as_ref().map_or(0, |word| word.value.0);
        let held = side.format.leaf_levels().filter(|&size| header & size_bit(size) != 0);
        let sizes: Vec<String> = held.map(|size| side.format.span(size).to_string()).collect();
        let section = PageSize(side.format.span(level).0 + 3);
        let cells = vec![
            Cell::text(section),
            Cell::text(line * SLOT_BYTES + byte),
            Cell::text(if sizes.is_empty() { "none".to_owned() } else { sizes.join(", ") }),
            Cell::text(if header & size_bit(level) == 0 {
                String::new()
            } else {
                WAY.value_in(header).to_string()
            }),
            Cell::text(if cache.find(0, WalkTableCache::key(root, line), |_| true).is_some() {
                "yes"
            } else {
                "no"
            }),
        ];
        Row { cells, word, ..Row::default() }
    };
    let (columns, rows) = (
        vec!["section of", "number", "has pages of", "way", "cached"],
        LEVELS.into_iter().zip(side.cache.parts()).map(row),
    );
    Listing { title: viewed.title(), columns, rows: rows.collect(), ..Listing::default() }
}
