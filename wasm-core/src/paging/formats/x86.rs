//! Intel SDM vol. 3, "4-Level Paging and 5-Level Paging", with NXE on.

use super::MAX_PHYSICAL_BITS;
use crate::paging::{Architecture, Field, Format, Geometry, Level, Role};

pub const PRESENT: Field = Field::bit("P", 0, Role::Present, "Present. If 0, the walk stops with a fault.");
pub const WRITABLE: Field = Field::bit("W", 1, Role::Write, "Writable. A write needs it at every level.");
pub const USER: Field = Field::bit("U", 2, Role::User, "User. A user access needs it at every level.");
pub const ACCESSED: Field = Field::bit("A", 5, Role::Accessed, "Accessed. Set when a walk uses the entry.");
pub const DIRTY: Field = Field::bit("D", 6, Role::Dirty, "Dirty. Set by the first write to the page.");
pub const HUGE: Field = Field::bit("PS", 7, Role::Huge, "Page size. If 1, the entry maps a huge page.");
pub const GLOBAL: Field = Field::bit("G", 8, Role::Global, "Global. The TLB entry serves every process.");
pub const NO_EXECUTE: Field =
    Field::bit("XD", 63, Role::NoExecute, "Execute disable. A 1 at any level stops fetches.");

const WRITE_THROUGH: Field = Field::bit("PWT", 3, Role::Other, "Write-through caching. No effect here.");
const CACHE_DISABLE: Field = Field::bit("PCD", 4, Role::Other, "Cache disable. No effect here.");

pub fn long_mode(levels: usize, physical_bits: u8) -> Format {
    let name = if levels == 5 { "x86-64-la57" } else { "x86-64" };
    let geometry = Geometry { sign_extended: true, ..nine_bit_levels(levels, physical_bits) };
    Format::new(name, Architecture::X86, geometry, |level, leaf| fields(level, leaf, physical_bits))
}

/// Long mode with its levels merged in pairs, after Park et al., ASPLOS 2022.
pub fn flattened(physical_bits: u8) -> Format {
    let geometry = Geometry { sign_extended: true, ..merged_levels(physical_bits) };
    Format::new("flattened x86-64", Architecture::X86, geometry, |level, leaf| {
        fields(unmerged(level), leaf, physical_bits)
    })
}

pub(super) fn merged_levels(physical_bits: u8) -> Geometry {
    Geometry { index_bits: vec![18, 18], highest_leaf: Level(2), ..nine_bit_levels(2, physical_bits) }
}

/// The level whose entries a merged level's are.
pub(super) fn unmerged(level: Level) -> Level {
    Level(2 * level.0 - 1)
}

/// The SDM's "32-Bit Paging", with PSE on and 32 physical address bits.
pub fn two_level() -> Format {
    let geometry = Geometry {
        index_bits: vec![10, 10],
        entry_bytes: 4,
        highest_leaf: Level(2),
        ..nine_bit_levels(2, 32)
    };
    Format::new("x86-32", Architecture::X86, geometry, |level, leaf| {
        let frame_low = if leaf && level > Level::LEAF { 22 } else { 12 };
        let mut fields = common_fields(level, leaf, frame_low);
        fields.push(Field::frame(frame_low, 32, leaf));
        fields
    })
}

/// The SDM's "PAE Paging". The four root entries have no rights and no accessed bit.
pub fn pae(physical_bits: u8) -> Format {
    let geometry = Geometry {
        index_bits: vec![2, 9, 9],
        highest_leaf: Level(2),
        root_in_registers: true,
        ..nine_bit_levels(3, physical_bits)
    };
    Format::new("x86-pae", Architecture::X86, geometry, |level, leaf| {
        if level < Level(3) {
            return [fields(level, leaf, physical_bits), vec![Field::reserved(MAX_PHYSICAL_BITS, 63)]]
                .concat();
        }
        let reserved = [(1, 3), (5, 9), (physical_bits, 64)].map(|(low, end)| Field::reserved(low, end));
        [&[PRESENT, WRITE_THROUGH, CACHE_DISABLE, Field::frame(12, physical_bits, false)][..], &reserved]
            .concat()
    })
}

/// AMD's nested tables have the ordinary entry format.
pub fn npt(physical_bits: u8) -> Format {
    let geometry = nine_bit_levels(4, physical_bits);
    Format::new("npt", Architecture::Npt, geometry, |level, leaf| fields(level, leaf, physical_bits))
}

pub(super) fn nine_bit_levels(levels: usize, physical_bits: u8) -> Geometry {
    Geometry {
        index_bits: vec![9; levels],
        offset_bits: 12,
        entry_bytes: 8,
        frame_shift: 12,
        output_bits: physical_bits,
        highest_leaf: Level(3),
        sign_extended: false,
        root_in_registers: false,
        has_upper_half: false,
    }
}

pub(super) fn page_bits(level: Level) -> u8 {
    12 + 9 * (level.0 - 1)
}

fn fields(level: Level, leaf: bool, physical_bits: u8) -> Vec<Field> {
    let frame_low = if leaf { page_bits(level) } else { 12 };
    let mut fields = common_fields(level, leaf, frame_low);
    fields.extend([NO_EXECUTE, Field::frame(frame_low, physical_bits, leaf)]);
    fields.push(Field::reserved(physical_bits.max(frame_low), MAX_PHYSICAL_BITS));
    fields
}

/// The bits below the frame number, which every x86 format shares.
fn common_fields(level: Level, leaf: bool, frame_low: u8) -> Vec<Field> {
    let attribute = |bit| Field::bit("PAT", bit, Role::Other, "Selects a memory type. No effect here.");
    let mut fields = vec![PRESENT, WRITABLE, USER, WRITE_THROUGH, CACHE_DISABLE, ACCESSED];
    match (level.0, leaf) {
        (1, _) => fields.extend([DIRTY, attribute(7), GLOBAL]),
        (_, true) => fields.extend([DIRTY, HUGE, GLOBAL, attribute(12), Field::reserved(13, frame_low)]),
        (2 | 3, false) => fields.push(HUGE),
        (_, false) => fields.push(Field::reserved(7, 8)),
    }
    fields
}
