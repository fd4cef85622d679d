//! Tables that map the guest's addresses straight to host frames: the guest's indices, x86-64's bits.

use super::MAX_PHYSICAL_BITS;
use super::x86::{GLOBAL, HUGE, NO_EXECUTE, PRESENT, USER, WRITABLE};
use crate::paging::{Architecture, Field, Format, Geometry, Level, PageSize, Role};

const GUEST_SIZE: Field = Field::span(
    "size",
    57,
    63,
    Role::GuestSize,
    "Offset bits of the larger guest page that this is a piece of, so that one invalidation finds every piece.",
);

/// It has no A or D bit: the hypervisor keeps the guest's, by making a clean page read-only.
pub fn shadow(guest: &Format) -> Format {
    let offset_bits = guest.geometry.offset_bits;
    // Pages under 4 KiB have longer frame numbers, which must end below the size field.
    let output_bits = MAX_PHYSICAL_BITS.min(GUEST_SIZE.low - 12 + offset_bits);
    let geometry = Geometry { entry_bytes: 8, frame_shift: 12, output_bits, ..guest.geometry.clone() };
    Format::new("shadow", Architecture::X86, geometry, |level, leaf| {
        let frame = Field::frame(12, 12 + output_bits - offset_bits, leaf);
        let mut fields = vec![PRESENT, WRITABLE, USER, NO_EXECUTE, frame];
        fields.extend((level > Level::LEAF && level <= guest.geometry.highest_leaf).then_some(HUGE));
        fields.extend(leaf.then_some([GLOBAL, GUEST_SIZE]).into_iter().flatten());
        fields
    })
}

pub fn with_guest_size(entry: u64, size: PageSize) -> u64 {
    entry | u64::from(size.0) << GUEST_SIZE.low
}

pub fn guest_size_in(entry: u64) -> PageSize {
    PageSize(GUEST_SIZE.value_in(entry) as u8)
}
