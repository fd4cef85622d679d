//! The Arm Architecture Reference Manual's short descriptors, and its VMSAv8-64 with the 4 KiB granule.

use super::x86::{nine_bit_levels, page_bits};
use crate::paging::{Architecture, Field, Format, Geometry, Level, PageSize, Rights, Role};

const NO_EFFECT: &str = "Cacheability or security. No effect here.";
const NOT_GLOBAL: Field =
    Field::bit("nG", 11, Role::NotGlobal, "Not global. If 0, the TLB entry serves every process.");
const READ_ONLY: Field = Field::bit("AP2", 7, Role::ReadOnly, "If 1, nobody may write.");
const USER: Field = Field::bit("AP1", 6, Role::User, "If 1, a user may access it.");
const KERNEL_NEVER: Field =
    Field::bit("PXN", 53, Role::NoKernelExecute, "Privileged execute never. A 1 stops the kernel's fetches.");
const NEVER: Field = Field::bit("XN", 54, Role::NoExecute, "Execute never. A 1 stops fetches.");

const SUPERSECTION: Field =
    Field::bit("super", 18, Role::Other, "If 1, a 16 MiB supersection, whose entry is repeated 16 times.");

const fn other(name: &'static str, low: u8, end: u8) -> Field {
    Field::span(name, low, end, Role::Other, NO_EFFECT)
}

pub const DOMAIN: Field =
    Field::span("domain", 5, 9, Role::Other, "Every domain is a client here, so the AP bits decide.");

/// Short descriptors, with every domain a client and the access flag off.
pub fn armv7() -> Format {
    let geometry = Geometry {
        index_bits: vec![12, 8],
        entry_bytes: 4,
        highest_leaf: Level(2),
        ..nine_bit_levels(2, 32)
    };
    let mut format = Format::new("armv7", Architecture::Armv7, geometry, short_descriptor);
    format.add_repeated_leaf(Level::LEAF, (0b11, 0b01), PageSize(16), large_page());
    format.add_repeated_leaf(
        Level(2),
        (SUPERSECTION.mask(), SUPERSECTION.mask()),
        PageSize(24),
        supersection(),
    );
    format.deny_in_leaves(
        Rights::READ | Rights::WRITE | Rights::EXECUTE,
        &[(Role::User, false), (Role::UserWrite, false)],
    );
    // Write-back: the C and B bits.
    format.set_in_leaves(0b1100);
    format
}

fn short_descriptor(level: Level, leaf: bool) -> Vec<Field> {
    if !leaf {
        let table = Field::bit(
            "table",
            0,
            Role::Present,
            "A table's type is 01. With 00 the walk stops with a fault.",
        );
        let section = Field::bit("sect", 1, Role::Huge, "If 1, the entry maps a 1 MiB section.");
        return vec![
            table,
            section,
            Field { low: 2, ..KERNEL_NEVER },
            other("NS", 3, 4),
            DOMAIN,
            Field::frame(10, 32, false),
        ];
    }
    // A section has the same attributes as a page, six bits higher.
    let up = if level > Level::LEAF { 6 } else { 0 };
    let mut fields = vec![
        other("C, B", 2, 4),
        Field::bit(
            "AP0",
            4 + up,
            Role::UserWrite,
            "If 0, a user may not write. With AP1 also 0, nobody has any access.",
        ),
        Field { low: 5 + up, ..USER },
        other("TEX", 6 + up, 9 + up),
        Field { low: 9 + up, ..READ_ONLY },
        other("S", 10 + up, 11 + up),
        Field { low: 11 + up, ..NOT_GLOBAL },
    ];
    if level == Level::LEAF {
        let page = Field::bit(
            "page",
            1,
            Role::Present,
            "A small page. If 0, bit 0 makes it a 64 KiB page; with both 0 the walk stops with a fault.",
        );
        fields.extend([Field { low: 0, ..NEVER }, page, Field::frame(12, 32, true)]);
    } else {
        let section =
            Field::bit("sect", 1, Role::Present, "A section. If 0, the entry is a table's or is absent.");
        fields.extend([Field { low: 0, ..KERNEL_NEVER }, section, Field { low: 4, ..NEVER }, DOMAIN]);
        fields.extend([SUPERSECTION, other("NS", 19, 20), Field::frame(20, 32, true)]);
    }
    fields
}

/// The attributes of the leaves of `level`, but for those named, which a larger page has in other places.
fn attributes_without(level: Level, moved: &[&str]) -> Vec<Field> {
    short_descriptor(level, true).into_iter().filter(|field| !moved.contains(&field.name)).collect()
}

fn large_page() -> Vec<Field> {
    let large = Field::bit("large", 0, Role::Present, "A 64 KiB page, whose entry is repeated 16 times.");
    let own = vec![large, other("TEX", 12, 15), Field { low: 15, ..NEVER }, Field::frame(16, 32, true)];
    [attributes_without(Level::LEAF, &["XN", "TEX", "frame"]), own].concat()
}

/// Its domain is 0. The reserved bits would extend its address past 32 bits, which is optional.
fn supersection() -> Vec<Field> {
    let own = vec![Field::reserved(5, 9), Field::reserved(20, 24), Field::frame(24, 32, true)];
    [attributes_without(Level(2), &["domain", "frame"]), own].concat()
}

/// Stage 1 from TTBR0, with the access flag managed by hardware.
pub fn aarch64(levels: usize, physical_bits: u8) -> Format {
    let geometry = nine_bit_levels(levels, physical_bits.min(48));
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
        [long_descriptor(level, leaf, physical_bits), own].concat()
    });
    format.deny_in_leaves(Rights::EXECUTE, &[(Role::NoUserExecute, true), (Role::NoKernelExecute, true)]);
    format.deny_if_user_writable(Rights::KERNEL_EXECUTE);
    format.set_in_leaves(INNER_SHAREABLE);
    format
}

/// Stage 2. With three levels its root is two tables side by side, for 40 bits.
pub fn aarch64_stage_2(levels: usize, physical_bits: u8) -> Format {
    const WRITE_BACK: u64 = 0b1111 << 2;
    let mut geometry = nine_bit_levels(levels, physical_bits.min(48));
    geometry.index_bits[0] += u8::from(levels == 3);
    let mut format = Format::new("aarch64-s2", Architecture::Aarch64, geometry, |level, leaf| {
        let rights = [
            Field::bit("R", 6, Role::Read, "S2AP[0]: readable."),
            Field::bit("W", 7, Role::Write, "S2AP[1]: writable."),
            NEVER,
        ];
        let mut fields = long_descriptor(level, leaf, physical_bits);
        fields.extend(rights.into_iter().chain([other("attr", 2, 6)]).filter(|_| leaf));
        fields
    });
    format.set_in_leaves(INNER_SHAREABLE | WRITE_BACK);
    format
}

const INNER_SHAREABLE: u64 = 0b11 << 8;

/// What both stages share.
fn long_descriptor(level: Level, leaf: bool, physical_bits: u8) -> Vec<Field> {
    let (frame_low, frame_end) = (if leaf { page_bits(level) } else { 12 }, physical_bits.min(48));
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
