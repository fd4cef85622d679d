//! Intel SDM vol. 3, "The Extended Page Table Mechanism", with execute-only pages supported.

use super::MAX_PHYSICAL_BITS;
use super::x86::{ACCESSED, DIRTY, HUGE, merged_levels, nine_bit_levels, page_bits, unmerged};
use crate::paging::{Architecture, Field, Format, Geometry, Level, Role};

const READ: Field = Field::bit("R", 0, Role::Read, "Readable. With R, W and X all 0 the entry is absent.");
const WRITE: Field = Field::bit("W", 1, Role::Write, "Writable. W without R is a misconfiguration.");
const EXECUTE: Field = Field::bit("X", 2, Role::Execute, "Executable. A fetch needs it at every level.");
const MEMORY_TYPE: Field =
    Field::span("type", 3, 6, Role::Other, "Memory type; 6 is write-back. 2, 3 and 7 are misconfigurations.");
const IGNORE_PAT: Field =
    Field::bit("IPAT", 6, Role::Other, "Ignore the guest's memory type. No effect here.");

const WRITE_BACK: u64 = 6;

pub fn ept(levels: usize, physical_bits: u8, accessed_dirty: bool) -> Format {
    let name = if levels == 5 { "ept-5" } else { "ept" };
    with_ept_entries(name, nine_bit_levels(levels, physical_bits), accessed_dirty, |level| level)
}

pub fn flattened_ept(physical_bits: u8, accessed_dirty: bool) -> Format {
    with_ept_entries("flattened ept", merged_levels(physical_bits), accessed_dirty, unmerged)
}

/// One array for `guest_bits` of guest-physical addresses, after Ahn, Jin and Huh, ISCA 2012.
pub fn flat(guest_bits: u8, physical_bits: u8, accessed_dirty: bool) -> Format {
    let geometry = Geometry {
        index_bits: vec![guest_bits - 12],
        highest_leaf: Level::LEAF,
        ..nine_bit_levels(1, physical_bits)
    };
    with_ept_entries("flat", geometry, accessed_dirty, |level| level)
}

fn with_ept_entries(
    name: &'static str,
    geometry: Geometry,
    accessed_dirty: bool,
    like: fn(Level) -> Level,
) -> Format {
    let physical_bits = geometry.output_bits;
    let mut format = Format::new(name, Architecture::Ept, geometry, |level, leaf| {
        fields(like(level), leaf, physical_bits, accessed_dirty)
    });
    format.set_in_leaves(WRITE_BACK << MEMORY_TYPE.low);
    format.forbid(&|bits, leaf| {
        let write_only = WRITE.value_in(bits) > READ.value_in(bits);
        write_only || leaf && matches!(MEMORY_TYPE.value_in(bits), 2 | 3 | 7)
    });
    format
}

fn fields(level: Level, leaf: bool, physical_bits: u8, accessed_dirty: bool) -> Vec<Field> {
    let frame_low = if leaf { page_bits(level) } else { 12 };
    let mut fields = vec![READ, WRITE, EXECUTE, Field::frame(frame_low, physical_bits, leaf)];
    fields.push(Field::reserved(physical_bits.max(frame_low), MAX_PHYSICAL_BITS));
    match (level.0, leaf) {
        (1, _) => fields.extend([MEMORY_TYPE, IGNORE_PAT]),
        (_, true) => fields.extend([MEMORY_TYPE, IGNORE_PAT, HUGE, Field::reserved(12, frame_low)]),
        (2 | 3, false) => fields.extend([Field::reserved(3, 7), HUGE]),
        (_, false) => fields.push(Field::reserved(3, 8)),
    }
    if accessed_dirty {
        fields.push(Field { low: 8, ..ACCESSED });
        fields.extend(leaf.then_some(Field { low: 9, ..DIRTY }));
    }
    fields
}
