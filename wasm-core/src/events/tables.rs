//! How events name tables and entries.

use serde::{Deserialize, Serialize};

use super::Cause;
use crate::paging::{Format, Formats, Hex, Hpa, Level, PageSize, Rights, Space};

/// A tree of tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    #[default]
    Guest,
    Host,
    Shadow,
    /// TPT's copy of a guest table, which holds host-physical addresses.
    Twin,
    /// Under two hypervisors: the outer one's own table, beneath the host's.
    Outer,
    /// The outer hypervisor's shadow of the host's table, which hardware walks in place of both.
    Folded,
}

impl Layer {
    pub const ALL: [Layer; 6] =
        [Layer::Guest, Layer::Host, Layer::Shadow, Layer::Twin, Layer::Outer, Layer::Folded];

    /// Whether its tables translate physical addresses, in the host's format.
    #[inline(always)]
    pub fn is_physical(self) -> bool {
        matches!(self, Layer::Host | Layer::Outer | Layer::Folded)
    }

    /// The space of the addresses that its entries hold, which is also where its tables are.
    #[inline(always)]
    pub fn space(self, formats: &Formats) -> Space {
        match self {
            Layer::Guest if formats.host.is_some() => Space::GuestPhysical,
            Layer::Host if formats.has_outer => Space::MiddlePhysical,
            _ => Space::HostPhysical,
        }
    }

    /// The layer that translates the addresses of the guest's or the host's entries further.
    pub fn beneath(self) -> Layer {
        if self == Layer::Guest { Layer::Host } else { Layer::Outer }
    }
}

/// Who reads or writes an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Hardware,
    Guest,
    Hypervisor,
    /// The hypervisor beneath the guest's own, if there are two.
    Outer,
    Emulator,
    /// Whoever runs the experiment, outside the simulated machine.
    Experimenter,
}

impl Actor {
    pub fn owner_of(layer: Layer) -> Actor {
        match layer {
            Layer::Guest | Layer::Twin => Actor::Guest,
            Layer::Host | Layer::Shadow => Actor::Hypervisor,
            Layer::Outer | Layer::Folded => Actor::Outer,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CacheId {
    Tlb,
    WalkCache,
    NestedWalkCache,
    NestedTlb,
}

/// Enough to find one table and to say what it translates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableRef {
    pub layer: Layer,
    pub level: Level,
    pub address: Hex,
    pub space: Space,
    /// An address that it translates, which selects the entry of interest.
    pub input: Hex,
}

impl TableRef {
    pub fn root(layer: Layer, format: &Format, address: u64, space: Space, input: u64) -> TableRef {
        TableRef { layer, level: format.root_level(), address: Hex(address), space, input: Hex(input) }
    }

    /// The table at `address`, one level further down the same path.
    pub fn below(self, address: u64) -> TableRef {
        TableRef { level: self.level.below(), address: Hex(address), ..self }
    }

    pub fn for_input(self, input: u64) -> TableRef {
        TableRef { input: Hex(input), ..self }
    }

    /// The same table, with entry number `index` as the one of interest.
    pub fn at_index(self, format: &Format, index: u64) -> TableRef {
        let first = format.table_span(self.level).base(self.input.0);
        self.for_input(format.canonical(first | index << format.span(self.level).0))
    }

    pub fn index(&self, format: &Format) -> u64 {
        format.index(self.level, self.input.0)
    }

    /// Where the entry of interest is, in the table's own space.
    pub fn entry_address(&self, format: &Format) -> u64 {
        format.entry_address(self.address.0, self.level, self.input.0)
    }
}

/// What a walk makes of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Verdict {
    Absent,
    Malformed,
    Denied,
    /// A leaf lacks an accessed or a dirty bit that hardware leaves to the OS.
    Unmarked,
    Table {
        address: Hex,
    },
    /// A guest table by its hPA, from which the walk goes on in nested mode.
    Switch {
        address: Hex,
    },
    Page {
        address: Hex,
        size: PageSize,
    },
}

impl Verdict {
    /// Why a walk fails that ends with it, and has reached no page.
    #[inline(always)]
    pub fn cause(self) -> Cause {
        match self {
            Verdict::Denied => Cause::Denied,
            Verdict::Malformed => Cause::Malformed,
            Verdict::Unmarked => Cause::Unmarked,
            _ => Cause::Absent,
        }
    }
}

/// The entry that made an access fail.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Blame {
    pub entry: TableRef,
    pub bits: Hex,
    /// What is wrong with it, to follow "The entry".
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EntryRead {
    pub by: Actor,
    pub table: TableRef,
    pub index: u64,
    /// In a host walk, the level of the guest table being located; none if it is the data.
    pub serves: Option<Level>,
    pub physical: Hpa,
    pub value: Hex,
    /// The value after the walker set its accessed and dirty bits.
    pub marked: Hex,
    /// What all the entries so far allow.
    pub rights: Rights,
    pub verdict: Verdict,
    /// Reads with one group number are made in parallel.
    pub group: u64,
    /// Under DMT: how many TEAs are asked at once, of which this is one. It is 0 in a radix walk.
    pub teas: u8,
    /// It is one of PAE's root entries, which come from registers and are no references.
    pub in_register: bool,
}
