//! What a walk is given, where it stands, and where it ends.

use crate::events::{Cause, Failure, Layer, TableRef, Trap, Verdict};
use crate::paging::{Format, Gpa, Hex, Hpa, Level, Rights, Space};

/// One address to look up in one tree.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub format: &'a Format,
    pub address: u64,
    pub needs: Rights,
    /// For a host walk, the level of the guest table that it locates.
    pub serves: Option<Level>,
}

/// A table from which a walk goes on.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub layer: Layer,
    pub level: Level,
    pub table: u64,
    pub space: Space,
    /// For a table that a walk cache has found: the address that the entry above it holds.
    pub own_address: Option<u64>,
    /// What the levels above allow.
    pub rights: Rights,
}

impl Cursor {
    #[inline(always)]
    pub fn root(layer: Layer, format: &Format, table: u64, space: Space) -> Cursor {
        Cursor { layer, level: format.root_level(), table, space, own_address: None, rights: Rights::ALL }
    }

    /// The next table down, at `table` in `space`.
    #[inline(always)]
    pub fn below(self, table: u64, space: Space, rights: Rights) -> Cursor {
        Cursor { level: self.level.below(), table, space, own_address: None, rights, ..self }
    }

    /// The table, with the entry for `input` selected.
    #[inline(always)]
    pub(super) fn table_for(&self, input: u64) -> TableRef {
        TableRef {
            layer: self.layer,
            level: self.level,
            address: Hex(self.table),
            space: self.space,
            input: Hex(input),
        }
    }

    /// Where the table is for the layer beneath, unless only its hPA is known.
    #[inline(always)]
    pub(super) fn address_beneath(&self) -> Option<u64> {
        if self.space == Space::HostPhysical { self.own_address } else { Some(self.table) }
    }
}

/// Where an entry really is.
#[derive(Clone, Copy)]
pub struct Location {
    pub physical: Hpa,
    /// What the host allows there.
    pub rights: Rights,
    /// Of the host's leaf for it.
    pub level: Level,
    /// Whether the rest of the table lies beside it, so that one cached address finds it all.
    pub whole_table: bool,
}

impl Location {
    #[inline(always)]
    pub fn direct(address: u64) -> Location {
        Location { physical: Hpa(address), rights: Rights::ALL, level: Level::LEAF, whole_table: true }
    }

    /// The failure to set a bit in the entry of `layer` at `address`, which is here.
    #[cold]
    pub fn unwritable(self, layer: Layer, address: u64) -> Trap {
        let (cause, needs) = (Cause::Denied, Rights::WRITE);
        Failure::Host {
            layer: layer.beneath(),
            level: self.level,
            cause,
            address: Gpa(address),
            for_table: true,
            needs,
            rights: self.rights,
        }
        .into()
    }
}

/// The place of the entry that a walk has come to.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub table: Cursor,
    /// In the table's own space.
    pub address: u64,
    pub location: Location,
}

impl Slot {
    /// From the start of its table.
    #[inline(always)]
    pub fn offset(&self) -> u64 {
        self.address - self.table.table
    }
}

/// An entry as a walk has judged it. The last is where the walk stopped.
#[derive(Clone, Copy)]
pub struct End {
    pub verdict: Verdict,
    pub level: Level,
    pub entry: u64,
    pub rights: Rights,
}
