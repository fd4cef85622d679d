//! pvDMT's gTEA table (§4.5.2): where each of a guest's TEAs really is. Only its host writes it.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::memory::Memory;
use crate::paging::{Field, Hpa, Role, Space};
use crate::system::Platform;

/// As many as the 12 bits of an ID can name.
pub const IDS: u16 = 4096;
const ROW_BYTES: u64 = 16;

/// The name and the field of each word in a row.
pub const WORDS: [(&str, &[Field]); 2] = [
    ("base", &[Field::span("base", 0, 64, Role::Frame, "The hPA of the TEA's first entry.")]),
    ("size", &[Field::span("size", 0, 64, Role::Frame, "The TEA's bytes. With 0, the ID is not valid.")]),
];

pub fn word_address(table: u64, id: u16, word: u8) -> Hpa {
    Hpa(table).wrapping_add(u64::from(id) * ROW_BYTES + u64::from(word) * 8)
}

/// The base and the size for `id`.
pub fn row(memory: &Memory, table: u64, id: u16) -> [u64; 2] {
    [0, 1].map(|word| memory.peek(word_address(table, id, word), 8))
}

#[derive(Clone, Debug)]
pub struct GteaTable {
    pub address: u64,
    rows: u16,
    /// The IDs below `rows` that are not in use.
    free: BTreeSet<u16>,
}

impl GteaTable {
    /// Each guest has its own: number 0 is the guest OS's, and 1 an inner hypervisor's.
    pub fn new(platform: &Platform, number: u64) -> GteaTable {
        GteaTable {
            address: platform.host_zones.private.end + number * u64::from(IDS) * ROW_BYTES,
            rows: 0,
            free: BTreeSet::new(),
        }
    }

    /// Gives an ID to the pinned `block` in `space`, while there are any left.
    pub fn enter(&mut self, platform: &mut Platform, space: Space, block: Range<u64>) -> Option<u16> {
        let base = platform.locate_in(space, block.start)?;
        let id = self.free.pop_first().or((self.rows < IDS).then_some(self.rows))?;
        self.rows = self.rows.max(id + 1);
        self.write(platform, id, [base.0, block.end - block.start]);
        Some(id)
    }

    pub fn remove(&mut self, platform: &mut Platform, id: u16) {
        self.free.insert(id);
        self.write(platform, id, [0, 0]);
    }

    /// One more than the highest ID that was ever used.
    pub fn rows(&self) -> u16 {
        self.rows
    }

    pub fn addresses(&self) -> Range<u64> {
        self.address..word_address(self.address, IDS, 0).0
    }

    pub fn bytes_held(&self) -> u64 {
        (u64::from(self.rows) - self.free.len() as u64) * ROW_BYTES
    }

    fn write(&self, platform: &mut Platform, id: u16, words: [u64; 2]) {
        for (value, word) in words.into_iter().zip(0..) {
            platform.hardware.memory.write(word_address(self.address, id, word), 8, value);
        }
    }
}
