//! Cuckoo walk tables, which say for each section of addresses which tables and ways are worth a probe, and their cache.
//!
//! A section is what one slot of huge pages maps: 16 MiB at level 2, and 8 GiB at level 3. Its header is one byte.

use std::collections::BTreeMap;

use super::slot::{SLOT_BYTES, split};
use crate::hardware::{Associative, Replacement, Shape};
use crate::paging::{Field, Format, Level, Role};

pub const LEVELS: [Level; 2] = [Level(3), Level(2)];
const CACHED_LINES: [usize; 2] = [2, 16];

pub const WAY: Field = Field::span("way", 3, 5, Role::Other, "The way that holds the section's own slot.");
pub const HEADER_FIELDS: [Field; 5] = [
    Field::bit("4K", 0, Role::Other, "The section has 4 KiB pages."),
    Field::bit("2M", 1, Role::Other, "It has 2 MiB pages."),
    Field::bit("1G", 2, Role::Other, "It has 1 GiB pages."),
    WAY,
    Field::span("unused", 5, 8, Role::Ignored, "No effect."),
];

pub fn size_bit(level: Level) -> u64 {
    1 << (level.0 - 1)
}

/// The number of the line that has the header for `address`, and the header's place in it.
#[inline(always)]
pub fn header_of(format: &Format, level: Level, address: u64) -> (u64, u64) {
    let (section, _) = split(format, level, address);
    (section / SLOT_BYTES, section % SLOT_BYTES)
}

/// They say which page sizes, and which way, each section of addresses uses.
#[derive(Clone, Debug, Default)]
pub struct WalkTables {
    /// Where each line is, by level and number. One that is not here is all zeros.
    pub lines: BTreeMap<(Level, u64), u64>,
    /// The OS's count of slots, by the section's level and number and their own level, so that it can clear a bit.
    pub slots: BTreeMap<(Level, u64, Level), u64>,
}

pub type Line = [u64; 8];

#[derive(Clone, Debug)]
pub struct WalkTableCache {
    /// By core, as far as any has walked.
    cores: Vec<[Associative<Line>; 2]>,
    core: usize,
}

impl WalkTableCache {
    pub fn new() -> WalkTableCache {
        let mut cache = WalkTableCache { cores: Vec::new(), core: 0 };
        cache.select(0);
        cache
    }

    /// Lookups and fills are in this core's from now on.
    pub fn select(&mut self, core: u8) {
        let shape = |entries| Shape { entries, ways: entries, replacement: Replacement::Lru };
        self.core = core.into();
        while self.cores.len() <= self.core {
            self.cores.push(CACHED_LINES.map(|entries| Associative::new(shape(entries), 0)));
        }
    }

    pub fn parts(&self) -> &[Associative<Line>; 2] {
        &self.cores[self.core]
    }

    /// The lines of different address spaces differ by their roots.
    pub fn key(root: u64, line: u64) -> u64 {
        root << 8 | line << 1 | 1
    }

    fn part(&mut self, level: Level) -> &mut Associative<Line> {
        &mut self.cores[self.core][usize::from(level != LEVELS[0])]
    }

    pub fn header(&mut self, level: Level, key: u64, byte: u64) -> Option<u64> {
        let part = self.part(level);
        let line = *part.use_slot(0, part.find(0, key, |_| true)?);
        Some(line[byte as usize / 8] >> (byte % 8 * 8) & 0xff)
    }

    pub fn fill(&mut self, level: Level, key: u64, line: Line) {
        self.part(level).insert(0, key, line);
    }

    pub fn drop_line(&mut self, level: Level, key: u64) {
        for parts in &mut self.cores {
            parts[usize::from(level != LEVELS[0])].drop_where(|held, _| held == key);
        }
    }

    pub fn clear(&mut self) {
        for part in self.cores.iter_mut().flatten() {
            part.drop_where(|_, _| true);
        }
    }
}
