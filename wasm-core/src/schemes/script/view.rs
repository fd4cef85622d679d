//! A design's structures, for its picture and for the inspector.

use std::rc::Rc;

use serde::Serialize;
use serde_json::json;

use super::Scripted;
use super::design::{Kind, Structure};
use crate::hardware::RangeCache;
use crate::paging::{Field, Hex, Hpa, Role};
use crate::schemes::{Cell, Listing, Row, Word};
use crate::system::Platform;

const ROWS_IN_PICTURE: u64 = 4;
const ROWS_IN_INSPECTOR: u64 = 64;
const WHOLE_WORD: [Field; 1] = [Field::span("value", 0, 64, Role::Other, "The script says what it means.")];

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScriptStructure"))]
pub struct StructureView {
    name: Rc<str>,
    #[cfg_attr(test, ts(type = r#""registers" | "table" | "cache""#))]
    kind: &'static str,
    capacity: u64,
    /// A cache's begin with "start" and "end".
    fields: Vec<String>,
    /// Those around the one last used.
    rows: Vec<RowView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScriptStructureRow"))]
struct RowView {
    index: u64,
    /// A cache's empty slot has none.
    values: Vec<Hex>,
    #[serde(skip)]
    physical: Option<Hpa>,
}

/// One word of a design's registers or caches, as a poke names it.
#[derive(Clone, Copy)]
pub struct FieldKey {
    pub structure: u8,
    pub index: u16,
    pub word: u8,
}

impl FieldKey {
    pub fn packed(self) -> u64 {
        u64::from(self.structure) << 24 | u64::from(self.index) << 8 | u64::from(self.word)
    }

    fn unpacked(key: u64) -> FieldKey {
        FieldKey { structure: (key >> 24) as u8, index: (key >> 8) as u16, word: key as u8 }
    }
}

impl Scripted {
    pub(super) fn picture(&self, platform: &Platform) -> Vec<StructureView> {
        self.views(platform, ROWS_IN_PICTURE)
    }

    fn views(&self, platform: &Platform, most_rows: u64) -> Vec<StructureView> {
        let (state, hardware) = (self.state.borrow(), &platform.hardware);
        let view = |(number, structure): (usize, &Structure)| {
            let instance = state.instance(&self.design, hardware.cpu.registers.guest_root, number).copied();
            let (count, mut fields) = (structure.fields.len(), structure.fields.clone());
            let (kind, capacity) = match structure.kind {
                Kind::Registers => ("registers", 1),
                Kind::Table { rows, .. } => ("table", rows),
                Kind::Cache { shape, .. } => {
                    fields.splice(..0, ["start".to_owned(), "end".to_owned()]);
                    ("cache", shape.entries as u64)
                }
            };
            let rows = instance.iter().flat_map(|instance| {
                let first = instance.latest - instance.latest % most_rows;
                (first..capacity.min(first + most_rows)).map(move |index| {
                    let place = instance.physical.wrapping_add(index * structure.row_bytes());
                    let values = match structure.kind {
                        Kind::Registers => instance.registers[..count].to_vec(),
                        Kind::Table { .. } => (0..count as u64)
                            .map(|word| hardware.memory.peek(place.wrapping_add(8 * word), 8))
                            .collect(),
                        Kind::Cache { .. } => slot_of(
                            &hardware.cpu.range_caches[self.design.cache_number(number)],
                            index,
                            count,
                        ),
                    };
                    RowView {
                        index,
                        values: values.into_iter().map(Hex).collect(),
                        physical: (kind == "table").then_some(place),
                    }
                })
            });
            StructureView { name: structure.name.clone(), kind, capacity, fields, rows: rows.collect() }
        };
        self.design.structures.iter().enumerate().map(view).collect()
    }

    /// A row for each word, so that its bits can be flipped.
    pub(super) fn listings(&self, platform: &Platform) -> Vec<Listing> {
        let listing = |(structure, view): (usize, StructureView)| {
            let mut rows = Vec::new();
            for RowView { index, values, physical } in view.rows {
                for (word, (name, value)) in view.fields.iter().zip(values).enumerate() {
                    let poke = match physical {
                        Some(row) => {
                            json!({ "target": "memory", "physical": row.wrapping_add(8 * word as u64), "size": 8 })
                        }
                        None => {
                            json!({ "target": "script", "structure": structure, "index": index, "word": word })
                        }
                    };
                    let cells = vec![Cell::text(index), Cell::text(name), Cell::Value { value, space: None }];
                    rows.push(Row {
                        cells,
                        word: Some(Word { value, fields: WHOLE_WORD.to_vec(), poke }),
                        ..Row::default()
                    });
                }
            }
            Listing {
                title: view.name.to_string(),
                columns: vec!["row", "field", "value"],
                rows,
                ..Listing::default()
            }
        };
        self.views(platform, ROWS_IN_INSPECTOR).into_iter().enumerate().map(listing).collect()
    }

    /// Has `change` edit the word with this key, if there is one, and returns its old and new value.
    pub(super) fn edit<E>(
        &mut self,
        platform: &mut Platform,
        key: u64,
        change: impl Fn(u64) -> Result<u64, E>,
    ) -> Result<Option<(u64, u64)>, E> {
        let FieldKey { structure, index, word } = FieldKey::unpacked(key);
        let (number, index, word, cpu) =
            (usize::from(structure), usize::from(index), usize::from(word), &mut platform.hardware.cpu);
        let Some(Structure { kind, fields, .. }) = self.design.structures.get(number) else {
            return Ok(None);
        };
        // A cache keeps an entry's last address, and shows its end.
        let (held, shown_above) = match kind {
            Kind::Registers if index == 0 => {
                let instance =
                    self.state.get_mut().instance_mut(&self.design, cpu.registers.guest_root, number);
                (instance.and_then(|instance| instance.registers[..fields.len()].get_mut(word)), 0)
            }
            Kind::Cache { shape, .. } if index < shape.entries => {
                let entries = &mut cpu.range_caches[self.design.cache_number(number)].entries;
                let entry = entries.held(index).map(|_| entries.value_mut(index));
                let mut words = entry.into_iter().flat_map(|entry| {
                    [&mut entry.start, &mut entry.last].into_iter().chain(&mut entry.fields[..fields.len()])
                });
                (words.nth(word), u64::from(word == 1))
            }
            _ => (None, 0),
        };
        let Some(held) = held else { return Ok(None) };
        let old = held.wrapping_add(shown_above);
        let new = change(old)?;
        *held = new.wrapping_sub(shown_above);
        Ok(Some((old, new)))
    }
}

fn slot_of(cache: &RangeCache, slot: u64, count: usize) -> Vec<u64> {
    cache.entries.held(slot as usize).map_or(Vec::new(), |(_, entry)| entry.words(count))
}
