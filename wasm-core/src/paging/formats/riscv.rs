//! The RISC-V privileged specification's Sv32 to Sv57 with Svnapot, and the hypervisor extension's G-stage.
//! SUM is on and MXR off.

use super::x86::{ACCESSED, DIRTY, GLOBAL, nine_bit_levels};
use crate::paging::{Architecture, Field, Format, Geometry, Level, PageSize, Rights, Role};

const READ: Field =
    Field::bit("R", 1, Role::Read, "Readable. With R, W and X all 0 the entry points to a table.");
const WRITE: Field = Field::bit("W", 2, Role::Write, "Writable. W without R is illegal.");
const EXECUTE: Field = Field::bit("X", 3, Role::Execute, "Executable.");
const KIND: Field =
    Field::span("XWR", 1, 4, Role::Huge, "All 0 in a pointer. Any right makes the entry a leaf.");
const NAPOT: Field = Field::bit("N", 63, Role::Other, "A 64 KiB page, whose entry is repeated 16 times.");
const NAPOT_SIZE: Field =
    Field::span("size", 10, 14, Role::Other, "With N, 1000 means 64 KiB. Other values are reserved.");
const FRAME_SHIFT: u8 = 10;

pub fn sv32() -> Format {
    let geometry = Geometry { index_bits: vec![10, 10], entry_bytes: 4, ..nine_bit_levels(2, 34) };
    first_stage("sv32", geometry)
}

pub fn sv(levels: usize, physical_bits: u8) -> Format {
    first_stage(
        ["sv39", "sv48", "sv57"][levels - 3],
        Geometry { sign_extended: true, ..nine_bit_levels(levels, physical_bits) },
    )
}

/// The root is four times as large, and addresses are zero-extended.
pub fn g_stage(levels: usize, physical_bits: u8) -> Format {
    let mut geometry = nine_bit_levels(levels, physical_bits);
    geometry.index_bits[0] += 2;
    stage(["sv39x4", "sv48x4", "sv57x4"][levels - 3], geometry)
}

fn first_stage(name: &'static str, geometry: Geometry) -> Format {
    let mut format = stage(name, geometry);
    // Whatever SUM says, the kernel never executes a user's page.
    format.deny_in_leaves(Rights::KERNEL_EXECUTE, &[(Role::User, true)]);
    format
}

fn stage(name: &'static str, geometry: Geometry) -> Format {
    let geometry = Geometry {
        frame_shift: FRAME_SHIFT,
        highest_leaf: Level(geometry.index_bits.len() as u8),
        ..geometry
    };
    let (frame_end, entry_bits, index_bits) =
        (geometry.output_bits - 2, geometry.entry_bytes * 8, geometry.index_bits[1]);
    let mut format = Format::new(name, Architecture::RiscV, geometry, |level, leaf| {
        // A superpage must be aligned to its size.
        let frame_low = (FRAME_SHIFT + if leaf { index_bits * (level.0 - 1) } else { 0 }).min(frame_end);
        let mut fields = vec![
            Field::bit("V", 0, Role::Present, "Valid. If 0, the walk stops with a fault."),
            Field::span("RSW", 8, 10, Role::Ignored, "For software's own use."),
            Field::reserved(FRAME_SHIFT, frame_low),
            Field::frame(frame_low, frame_end, leaf),
            Field::reserved(frame_end, entry_bits),
        ];
        if leaf {
            let user = Field::bit(
                "U",
                4,
                Role::User,
                "User. A user access needs it, and so does any access to a G-stage table.",
            );
            fields.extend([
                READ,
                WRITE,
                EXECUTE,
                user,
                Field { low: 5, ..GLOBAL },
                Field { low: 6, ..ACCESSED },
                Field { low: 7, ..DIRTY },
            ]);
        } else {
            let global = Field::bit("G", 5, Role::Other, "Makes all below it global. No effect here.");
            fields.extend([KIND, Field::reserved(4, 5), global, Field::reserved(6, 8)]);
        }
        fields
    });
    if entry_bits == 64 {
        let flags = format.leaf(Level::LEAF).fields.iter().filter(|field| field.low < FRAME_SHIFT).copied();
        let own = [NAPOT_SIZE, Field::frame(14, frame_end, true), Field::reserved(frame_end, 63), NAPOT];
        let pattern = (NAPOT.mask() | NAPOT_SIZE.mask(), NAPOT.mask() | 0b1000 << NAPOT_SIZE.low);
        format.add_repeated_leaf(Level::LEAF, pattern, PageSize(16), flags.chain(own).collect());
    }
    format.forbid(&|bits, leaf| {
        leaf && (KIND.value_in(bits) == 0 || WRITE.value_in(bits) > READ.value_in(bits))
    });
    format
}
