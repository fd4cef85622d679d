//! The Arm Architecture Reference Manual's short descriptors.

use super::x86::nine_bit_levels;
use crate::paging::{Architecture, Field, Format, Geometry, Level, PageSize, Rights, Role};

const NO_EFFECT: &str = "Cacheability or security. No effect here.";
pub(super) const NOT_GLOBAL: Field =
    Field::bit("nG", 11, Role::NotGlobal, "Not global. If 0, the TLB entry serves every process.");
pub(super) const READ_ONLY: Field = Field::bit("AP2", 7, Role::ReadOnly, "If 1, nobody may write.");
pub(super) const USER: Field = Field::bit("AP1", 6, Role::User, "If 1, a user may access it.");
pub(super) const KERNEL_NEVER: Field =
    Field::bit("PXN", 53, Role::NoKernelExecute, "Privileged execute never. A 1 stops the kernel's fetches.");
pub(super) const NEVER: Field = Field::bit("XN", 54, Role::NoExecute, "Execute never. A 1 stops fetches.");

const SUPERSECTION: Field =
    Field::bit("super", 18, Role::Other, "If 1, a 16 MiB supersection, whose entry is repeated 16 times.");

pub(super) const fn other(name: &'static str, low: u8, end: u8) -> Field {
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
