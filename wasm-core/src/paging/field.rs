use serde::Serialize;

use super::Rights;

/// What the walker does with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Present,
    Read,
    Write,
    ReadOnly,
    Execute,
    NoExecute,
    User,
    NoUser,
    UserWrite,
    NoUserExecute,
    NoKernelExecute,
    Accessed,
    Dirty,
    /// Above the last level, an entry is a pointer if these bits are 0.
    Huge,
    /// ARM's opposite: 1 in a pointer and in a last-level page, and 0 in a block.
    Table,
    Global,
    NotGlobal,
    Frame,
    /// Shadow entries only: the size of the guest page of which this one is a piece.
    GuestSize,
    /// Agile paging: the entry points to a guest table, where the walk goes on in nested mode.
    Switch,
    /// Must be zero in a present entry.
    Reserved,
    /// Defined by the manual, but with no effect on translation in this model.
    Other,
    Ignored,
}

impl Role {
    /// The right that a bit of this role controls, and whether it is a 1 that withholds it.
    pub(super) fn gate(self) -> Option<(Rights, bool)> {
        Some(match self {
            Role::Read => (Rights::READ, false),
            Role::Write => (Rights::WRITE, false),
            Role::ReadOnly => (Rights::WRITE, true),
            Role::Execute => (Rights::EXECUTE, false),
            Role::NoExecute => (Rights::EXECUTE, true),
            Role::User => (Rights::USER, false),
            Role::NoUser => (Rights::USER, true),
            Role::UserWrite => (Rights::USER_WRITE, false),
            Role::NoUserExecute => (Rights::USER_EXECUTE, true),
            Role::NoKernelExecute => (Rights::KERNEL_EXECUTE, true),
            _ => return None,
        })
    }
}

/// A run of bits in an entry. The walker's masks and the inspector's diagram both come from these.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Field {
    pub name: &'static str,
    pub low: u8,
    pub width: u8,
    pub role: Role,
    pub meaning: &'static str,
}

impl Field {
    pub const fn bit(name: &'static str, bit: u8, role: Role, meaning: &'static str) -> Field {
        Field { name, low: bit, width: 1, role, meaning }
    }

    /// Bits `low` up to but excluding `end`; empty if `end` is not above `low`.
    pub const fn span(name: &'static str, low: u8, end: u8, role: Role, meaning: &'static str) -> Field {
        Field { name, low, width: end.saturating_sub(low), role, meaning }
    }

    pub const fn reserved(low: u8, end: u8) -> Field {
        Field::span("reserved", low, end, Role::Reserved, "Must be zero; a walk that finds a 1 here fails.")
    }

    pub const fn frame(low: u8, end: u8, leaf: bool) -> Field {
        let meaning = if leaf { "The number of the page's frame." } else { "The frame of the next table." };
        Field::span("frame", low, end, Role::Frame, meaning)
    }

    pub fn mask(&self) -> u64 {
        low_bits(self.width).unbounded_shl(self.low.into())
    }

    pub fn value_in(&self, entry: u64) -> u64 {
        (entry & self.mask()) >> self.low
    }
}

pub(super) fn mask_of(fields: &[Field], role: Role) -> u64 {
    fields.iter().filter(|field| field.role == role).fold(0, |mask, field| mask | field.mask())
}

pub(super) fn low_bits(count: u8) -> u64 {
    !u64::MAX.unbounded_shl(count.into())
}

/// Sorts `fields` from bit 0 up, and names the gaps between them as ignored.
pub(super) fn cover_entry(mut fields: Vec<Field>, entry_bits: u8) -> Vec<Field> {
    let ignored = |low, end| Field::span("ignored", low, end, Role::Ignored, "Hardware does not look here.");
    fields.retain(|field| field.width > 0);
    fields.sort_by_key(|field| field.low);
    let mut covered = Vec::new();
    let mut next = 0;
    for field in fields {
        covered.extend([ignored(next, field.low), field]);
        next = field.low + field.width;
    }
    covered.push(ignored(next, entry_bits));
    covered.retain(|field| field.width > 0);
    covered
}
