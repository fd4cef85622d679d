use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Cause, ExitReason, Fault, Outcome};
use crate::paging::{AccessKind, Format, Gpa, Gva, Hex, Hpa, Level, Mode, PageSize, Rights, Space};

/// A tree of tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    #[default]
    Guest,
    Host,
    Shadow,
}

impl Layer {
    pub const ALL: [Layer; 3] = [Layer::Guest, Layer::Host, Layer::Shadow];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Hardware,
    Guest,
    Hypervisor,
    /// Whoever runs the experiment, outside the simulated machine.
    Experimenter,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum TlbVerdict {
    Miss,
    /// `part` counts the machine's TLBs from 0.
    Hit {
        part: u8,
        physical: Hpa,
        size: PageSize,
    },
    Denied,
    /// A write found an entry that is not dirty yet.
    Clean,
}

/// What the guest OS decides to do about a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Handling {
    Allocate,
    /// The entry still holds its frame, and only lacks the present bit.
    Restore,
    CopyOnWrite,
    /// The last process to share a frame may write it again.
    Reuse,
    /// The tables allow the access, so a cached copy of them was stale.
    Spurious,
    NoRegion,
    Forbidden,
    /// The region allows the access, but someone changed an entry so that it does not.
    Tampered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "scope", rename_all = "kebab-case")]
pub enum Invalidation {
    /// `everywhere` reaches all address spaces, for a page that they share.
    Page {
        address: Gva,
        everywhere: bool,
    },
    Space {
        root: Gpa,
        asid: u16,
    },
    Everything,
}

impl Invalidation {
    /// Why it exits, under a scheme that traps it.
    pub fn exit_reason(self) -> ExitReason {
        if matches!(self, Invalidation::Page { .. }) { ExitReason::Invalidate } else { ExitReason::Flush }
    }
}

/// An operation other than an access, as it begins.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Call {
    Map { name: Rc<str>, address: Gva, bytes: u64, populate: bool },
    Unmap { address: Gva, bytes: u64 },
    Protect { address: Gva, bytes: u64, rights: Rights },
    Switch { process: Rc<str> },
    Fork { process: Rc<str> },
    Exit { process: Rc<str> },
    Invalidate { address: Gva },
    Flush,
    SetEntry { address: Gva },
    Compute { instructions: u64 },
    ClearCaches,
    ResetCounters,
}

/// One step. The front end adds wording, colour and timing.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Event {
    Call(Call),
    Access {
        address: Gva,
        access: AccessKind,
        mode: Mode,
        bytes: u64,
    },
    TlbLookup {
        address: Gva,
        verdict: TlbVerdict,
        retry: bool,
    },
    /// A cache supplies `output`, and so saves the reads of `layer` down to `level`.
    CacheHit {
        cache: CacheId,
        layer: Layer,
        level: Level,
        serves: Option<Level>,
        input: Hex,
        output: Hpa,
    },
    EntryRead(EntryRead),
    TlbFill {
        address: Gva,
        frame: Hpa,
        size: PageSize,
        guest_size: PageSize,
        evicted: Option<Gva>,
    },
    /// Hardware stops. `layer` is the table at fault, unless the address itself is.
    Fault {
        layer: Option<Layer>,
        cause: Option<Cause>,
        #[serde(flatten)]
        fault: Fault,
    },
    Exit {
        reason: ExitReason,
    },
    /// The hypervisor passes a fault on to the guest.
    Inject {
        fault: Fault,
    },
    Handler {
        address: Gva,
        handling: Handling,
    },
    TableWrite {
        by: Actor,
        table: TableRef,
        index: u64,
        old: Hex,
        new: Hex,
        verdict: Verdict,
    },
    /// All the entries of a new leaf table are written at once.
    TableFill {
        by: Actor,
        table: TableRef,
        entries: u64,
    },
    /// A process has ended, and the guest OS frees its tables.
    TablesFreed {
        tables: u64,
    },
    /// The hypervisor write-protects this many guest tables, or with `on` false lets one be written.
    Protection {
        tables: u64,
        on: bool,
    },
    Invalidate {
        #[serde(flatten)]
        invalidation: Invalidation,
        dropped: u64,
    },
    RootSwitch {
        root: Gpa,
        asid: u16,
    },
    /// A poke changed a word that is not reached through a table.
    Poke {
        target: &'static str,
        old: Hex,
        new: Hex,
    },
    /// An operation found nothing to act on.
    NoEffect {
        why: &'static str,
    },
    Done {
        access: AccessKind,
        outcome: Outcome,
    },
}

impl Event {
    #[inline(always)]
    pub(super) fn owns_names(&self) -> bool {
        matches!(self, Event::Call(_))
    }
}
