//! Structures as rows and columns, so that one inspector shows them all.

use serde::Serialize;
use serde_json::{Value, json};

use crate::events::Layer;
use crate::hardware::Shape;
use crate::memory::Memory;
use crate::paging::{Field, Gpa, Gva, Hex, Hpa, Hva, Space};

/// What a scheme keeps beside its tables and registers. Those that are words in memory or in hardware are targets of a poke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Array {
    WriteCounts,
    Samples,
    Tags,
    AddressMap,
    DmtRegisters,
    Gteas,
    SoftTlb,
    Mmt,
    Script,
    /// One with no target of its own, by its name and its title. A word of it can still be poked as memory.
    Listed(&'static str, &'static str),
}

impl Array {
    /// Its name in a poke, and its title.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Array::WriteCounts => ("write-count", "Write counts"),
            Array::Samples => ("sample", "Samples"),
            Array::Tags => ("tag", "Frame tags"),
            Array::AddressMap => ("address-map", "Address map"),
            Array::DmtRegisters => ("dmt-register", "DMT registers"),
            Array::Gteas => ("gtea", "gTEAs"),

            Array::SoftTlb => ("soft-tlb", "Software TLB"),
            Array::Mmt => ("mmt", "MMT"),
            Array::Script => ("script", "The design"),
            Array::Listed(name, title) => (name, title),
        }
    }
}

/// One word of an array whose items have several, in one of the layers that have such an array.
#[derive(Clone, Copy, Debug)]
pub struct WordKey {
    pub layer: Layer,
    pub index: u16,
    pub word: u8,
}

impl WordKey {
    pub fn packed(self) -> u64 {
        (self.layer as u64) << 24 | u64::from(self.index) << 8 | u64::from(self.word)
    }

    pub fn unpacked(key: u64) -> WordKey {
        WordKey { layer: Layer::ALL[(key >> 24) as usize], index: (key >> 8) as u16, word: key as u8 }
    }
}

/// The addresses that a step is about, as far as they are known.
#[derive(Clone, Copy, Debug)]
pub struct Focus {
    pub address: Gva,
    pub guest_physical: Option<Gpa>,
    /// Under an emulator, the address that hardware sees.
    pub host_virtual: Option<Hva>,
    pub physical: Option<Hpa>,
}

/// Bits with names, which a person can flip.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Word {
    pub value: Hex,
    /// From bit 0 up, with no gaps.
    pub fields: Vec<Field>,
    /// The keys of a `poke` that aims at it.
    #[cfg_attr(test, ts(type = "Record<string, string | number>"))]
    pub poke: Value,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    Value { value: Hex, space: Option<Space> },
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    /// An empty slot has fewer cells than there are columns.
    pub cells: Vec<Cell>,
    /// It covers the address in focus.
    pub current: bool,
    /// The next fill of its set takes it.
    pub victim: bool,
    /// The tables no longer say what it says.
    pub stale: bool,
    pub word: Option<Word>,
}

/// A structure as rows and columns, for the inspector.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    pub title: String,
    pub shape: Option<Shape>,
    /// How many bits of a small page's address are its tag, its set and its offset.
    pub split: Option<[u8; 3]>,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

impl Word {
    /// The word at `address` in simulated memory.
    pub fn in_memory(memory: &Memory, address: Hpa, bytes: u64, fields: &[Field]) -> Word {
        let poke = json!({ "target": "memory", "physical": address, "size": bytes });
        Word { value: Hex(memory.peek(address, bytes)), fields: fields.to_vec(), poke }
    }
}

impl Cell {
    pub fn text(value: impl ToString) -> Cell {
        Cell::Text(value.to_string())
    }

    pub fn address(space: Space, value: u64) -> Cell {
        Cell::Value { value: Hex(value), space: Some(space) }
    }
}

/// A row for each word of an item, such as a register.
pub fn add_word_rows(
    rows: &mut Vec<Row>,
    target: &str,
    key: WordKey,
    layout: &[(&str, &[Field])],
    values: &[u64],
    current: bool,
) {
    for ((&(name, fields), &value), word) in layout.iter().zip(values).zip(0..) {
        let mut poke = json!({ "target": target, "index": key.index, "word": word });
        if key.layer != Layer::Guest {
            poke["layer"] = json!(key.layer);
        }
        let parts = fields.iter().rev().filter(|_| fields.len() > 1).filter(|field| field.name != "reserved");
        let parts: Vec<String> =
            parts.map(|field| format!("{} = {:#x}", field.name, field.value_in(value))).collect();
        let cells = vec![
            Cell::Text(format!("{}: {name}", key.index)),
            Cell::Value { value: Hex(value), space: None },
            Cell::Text(parts.join(", ")),
        ];
        rows.push(Row {
            cells,
            current,
            word: Some(Word { value: Hex(value), fields: fields.to_vec(), poke }),
            ..Row::default()
        });
    }
}
