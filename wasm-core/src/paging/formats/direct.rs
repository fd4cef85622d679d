//! Tables that map the guest's addresses straight to host frames: the guest's indices, x86-64's bits.

use super::MAX_PHYSICAL_BITS;
use super::x86::{ACCESSED, DIRTY, GLOBAL, HUGE, NO_EXECUTE, PRESENT, USER, WRITABLE};
use crate::paging::{Architecture, Field, Format, Geometry, Level, PageSize, Rights, Role};

const GUEST_SIZE: Field = Field::span(
    "size",
    57,
    63,
    Role::GuestSize,
    "Offset bits of the larger guest page that this is a piece of, so that one invalidation finds every piece.",
);

/// What some guests can withhold, and x86 has no bits for.
const FINER_RIGHTS: [(Rights, Field); 4] = [
    (Rights::READ, Field::bit("R", 11, Role::Read, "Readable.")),
    (Rights::USER_WRITE, Field::bit("UW", 10, Role::UserWrite, "A user's write needs this too.")),
    (Rights::USER_EXECUTE, Field::bit("UXN", 4, Role::NoUserExecute, "A 1 stops a user's fetches.")),
    (Rights::KERNEL_EXECUTE, Field::bit("PXN", 3, Role::NoKernelExecute, "A 1 stops the kernel's fetches.")),
];

/// It has no A or D bit: the hypervisor keeps the guest's, by making a clean page read-only.
pub fn shadow(guest: &Format) -> Format {
    direct("shadow", guest, |_| Vec::new())
}

/// A shadow format whose pointers can hand the walk over to nested mode.
pub fn agile(guest: &Format) -> Format {
    let meaning =
        "Switch. If 1, the frame is the hPA of the guest's own next table, and the walk goes on nested.";
    direct(
        "shadow",
        guest,
        |leaf| if leaf { Vec::new() } else { vec![Field::bit("S", 9, Role::Switch, meaning)] },
    )
}

/// The guest keeps it, so hardware marks it as it would the guest's own table.
pub fn twin(guest: &Format) -> Format {
    let mut format = direct("twin", guest, |leaf| {
        let marks = [(guest.masks.accessed != 0, ACCESSED), (leaf && guest.masks.dirty != 0, DIRTY)];
        marks.into_iter().filter_map(|(wanted, field)| wanted.then_some(field)).collect()
    });
    format.faults_for_flags = guest.faults_for_flags;
    format
}

fn direct(name: &'static str, guest: &Format, extra_fields: impl Fn(bool) -> Vec<Field>) -> Format {
    let offset_bits = guest.geometry.offset_bits;
    // Pages under 4 KiB have longer frame numbers, which must end below the size field.
    let output_bits = MAX_PHYSICAL_BITS.min(GUEST_SIZE.low - 12 + offset_bits);
    let geometry = Geometry { entry_bytes: 8, frame_shift: 12, output_bits, ..guest.geometry.clone() };
    let mut format = Format::new(name, Architecture::X86, geometry, |level, leaf| {
        let frame = Field::frame(12, 12 + output_bits - offset_bits, leaf);
        let mut fields = extra_fields(leaf);
        fields.extend([PRESENT, WRITABLE, USER, NO_EXECUTE, frame]);
        fields.extend(
            FINER_RIGHTS
                .iter()
                .filter(|(right, _)| guest.leaf(Level::LEAF).controls(*right))
                .map(|(_, field)| field),
        );
        fields.extend((level > Level::LEAF && level <= guest.geometry.highest_leaf).then_some(HUGE));
        fields.extend(leaf.then_some([GLOBAL, GUEST_SIZE]).into_iter().flatten());
        fields
    });
    format.deny_if_user_writable(guest.leaf(Level::LEAF).denied_if_user_writable);
    format
}

pub fn with_guest_size(entry: u64, size: PageSize) -> u64 {
    entry | u64::from(size.0) << GUEST_SIZE.low
}

pub fn guest_size_in(entry: u64) -> PageSize {
    PageSize(GUEST_SIZE.value_in(entry) as u8)
}
