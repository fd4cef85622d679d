//! A slot is one cache line: the entries of eight neighbouring pages, with their tag spread over spare bits.

use crate::memory::Memory;
use crate::paging::{Field, Format, Hpa, Level, Role};

pub const ENTRIES: usize = 8;
pub const SLOT_BYTES: u64 = 64;
pub const TAG_PART: Field = Field::span(
    "tag",
    52,
    57,
    Role::Other,
    "Five bits of the slot's tag plus one, lowest first. An empty slot has 0.",
);

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub tag: u64,
    pub entries: [u64; ENTRIES],
}

/// The tag of the slot for `address` among pages of `level`, and its entry's place in that slot.
#[inline(always)]
pub fn split(format: &Format, level: Level, address: u64) -> (u64, usize) {
    let page = format.span(level).number(address & ((1 << format.input_bits()) - 1));
    (page / ENTRIES as u64, page as usize % ENTRIES)
}

/// The first address that a slot with `tag` maps.
pub fn start_of(format: &Format, level: Level, tag: u64) -> u64 {
    format.canonical((tag * ENTRIES as u64) << format.span(level).0)
}

impl Slot {
    pub fn read(memory: &Memory, at: Hpa) -> Option<Slot> {
        let words: [u64; ENTRIES] = memory.peek_line(at);
        let tag = words.iter().rev().fold(0, |tag, &word| tag << TAG_PART.width | TAG_PART.value_in(word));
        Some(Slot { tag: tag.checked_sub(1)?, entries: words.map(|word| word & !TAG_PART.mask()) })
    }

    pub fn write(slot: Option<Slot>, memory: &mut Memory, at: Hpa) {
        let (mut tag, entries) = slot.map_or((0, [0; ENTRIES]), |slot| (slot.tag + 1, slot.entries));
        for (entry, word) in entries.into_iter().zip(0..) {
            memory.write(
                at.wrapping_add(8 * word),
                8,
                entry & !TAG_PART.mask() | tag << TAG_PART.low & TAG_PART.mask(),
            );
            tag >>= TAG_PART.width;
        }
    }

    pub fn used(&self) -> u64 {
        self.entries.iter().filter(|&&entry| entry != 0).count() as u64
    }
}
