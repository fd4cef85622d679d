//! The Arm Architecture Reference Manual's VMSAv8-64, with addresses of up to 48 bits.

use super::arm::{KERNEL_NEVER, NEVER, NOT_GLOBAL, READ_ONLY, USER, other};
use super::x86::nine_bit_levels;
use crate::paging::{Architecture, Field, Format, Geometry, Level, PageSize, Rights, Role};

/// What TCR or VTCR says of a tree.
#[derive(Clone, Copy, Debug)]
pub struct Regime {
    pub granule: PageSize,
    pub address_bits: u8,
    pub physical_bits: u8,
}

impl Regime {
    /// A table fills a granule, except for the root, which takes the bits that are left.
    fn geometry(self) -> Geometry {
        let Regime { granule: PageSize(offset_bits), address_bits, physical_bits } = self;
        let (per_level, indexed) = (offset_bits - 3, address_bits - offset_bits);
        let levels = indexed.div_ceil(per_level);
        let mut index_bits = vec![per_level; levels.into()];
        index_bits[0] = indexed - per_level * (levels - 1);
        Geometry {
            index_bits,
            offset_bits,
            frame_shift: offset_bits,
            highest_leaf: Level(levels.min(if offset_bits == 12 { 3 } else { 2 })),
            ..nine_bit_levels(0, physical_bits.min(48))
        }
    }
}

/// Stage 1 from TTBR0 and, if it `has_upper_half`, from TTBR1 too.
pub fn aarch64(regime: Regime, has_upper_half: bool) -> Format {
    let geometry = Geometry { has_upper_half, ..regime.geometry() };
    let mut format = Format::new("aarch64", Architecture::Aarch64, geometry, |level, leaf| {
        let user_never = Field::bit(
            "UXN",
            54,
            Role::NoUserExecute,
            "Unprivileged execute never. A 1 stops a user's fetches.",
        );
        let own = if leaf {
            let user = Field { meaning: "If 1, a user may read it. A user's fetch heeds only UXN.", ..USER };
            let managed =
                Field::bit("DBM", 51, Role::Other, "Lets hardware clear AP2 at a write, which is off here.");
            let contiguous =
                Field::bit("cont", 52, Role::Other, "A hint that 16 entries are contiguous. No effect here.");
            vec![
                other("attr", 2, 6),
                user,
                READ_ONLY,
                NOT_GLOBAL,
                managed,
                contiguous,
                KERNEL_NEVER,
                user_never,
            ]
        } else {
            vec![
                Field { name: "PXNT", low: 59, ..KERNEL_NEVER },
                Field { name: "UXNT", low: 60, ..user_never },
                Field::bit(
                    "APT0",
                    61,
                    Role::NoUser,
                    "APTable[0]. If 1, a user may read and write nothing below.",
                ),
                Field::bit("APT1", 62, Role::ReadOnly, "APTable[1]. If 1, nobody may write anything below."),
            ]
        };
        [long_descriptor(level, leaf, regime), own].concat()
    });
    format.deny_in_leaves(Rights::EXECUTE, &[(Role::NoUserExecute, true), (Role::NoKernelExecute, true)]);
    format.deny_if_user_writable(Rights::KERNEL_EXECUTE);
    format.set_in_leaves(INNER_SHAREABLE);
    format
}

/// Stage 2. A root of two entries is left out, and the two tables under it lie side by side.
pub fn aarch64_stage_2(regime: Regime) -> Format {
    const WRITE_BACK: u64 = 0b1111 << 2;
    let mut geometry = regime.geometry();
    if let [1, _, _, ..] = geometry.index_bits[..] {
        geometry.index_bits.remove(0);
        geometry.index_bits[0] += 1;
        geometry.highest_leaf = geometry.highest_leaf.min(Level(geometry.index_bits.len() as u8));
    }
    let mut format = Format::new("aarch64-s2", Architecture::Aarch64, geometry, |level, leaf| {
        let rights = [
            Field::bit("R", 6, Role::Read, "S2AP[0]: readable."),
            Field::bit("W", 7, Role::Write, "S2AP[1]: writable."),
            NEVER,
        ];
        let mut fields = long_descriptor(level, leaf, regime);
        fields.extend(rights.into_iter().chain([other("attr", 2, 6)]).filter(|_| leaf));
        fields
    });
    format.set_in_leaves(INNER_SHAREABLE | WRITE_BACK);
    format
}

const INNER_SHAREABLE: u64 = 0b11 << 8;

/// What both stages share.
fn long_descriptor(level: Level, leaf: bool, regime: Regime) -> Vec<Field> {
    let (PageSize(granule), frame_end) = (regime.granule, regime.physical_bits.min(48));
    let frame_low = (granule + if leaf { (granule - 3) * (level.0 - 1) } else { 0 }).min(frame_end);
    let mut fields = vec![
        Field::bit("V", 0, Role::Present, "Valid. If 0, the walk stops with a fault."),
        Field::bit("T", 1, Role::Table, "1 in a table's entry and a page's, and 0 in a block's."),
        Field::frame(frame_low, frame_end, leaf),
        Field::span(
            "too high",
            frame_end,
            48,
            Role::Reserved,
            "Beyond the physical address size, so a 1 is a fault.",
        ),
    ];
    fields.extend(
        [
            other("SH", 8, 10),
            Field::bit("AF", 10, Role::Accessed, "Access flag. Set when a walk uses the entry."),
        ]
        .into_iter()
        .filter(|_| leaf),
    );
    fields
}
