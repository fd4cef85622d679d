//! What particular kinds of event say.

use std::rc::Rc;

use serde::Serialize;

use super::ExitReason;
use crate::paging::{Gpa, Gva, Hpa, PageSize, Rights};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum TlbVerdict {
    Miss,
    /// `part` counts the machine's TLBs from 0.
    Hit {
        part: u8,
        level: u8,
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
    /// Hardware leaves the accessed and dirty bits to the OS.
    SetFlags,
    /// The tables allow the access, so a cached copy of them was stale.
    Spurious,
    NoRegion,
    Forbidden,
    /// The architecture keeps the kernel from executing this page of a user's.
    KernelFetch,
    /// The region allows the access, but someone changed an entry so that it does not.
    Tampered,
    /// The guest's own entry is fine, but its twin is not.
    RepairTwin,
    /// A raw dump's pager takes its next free frame.
    BringIn,
    /// The page was evicted, and its entry holds a swap slot.
    SwapIn,
    NoFreeFrame,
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
    /// One page of an address space that need not be running, as INVPCID names it.
    PageOf {
        address: Gva,
        root: Gpa,
        asid: u16,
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
        if self.page().is_some() { ExitReason::Invalidate } else { ExitReason::Flush }
    }

    /// None for a flush.
    pub fn page(self) -> Option<Gva> {
        match self {
            Invalidation::Page { address, .. } | Invalidation::PageOf { address, .. } => Some(address),
            Invalidation::Space { .. } | Invalidation::Everything => None,
        }
    }

    /// Whether it reaches every address space of its VM.
    pub fn is_global(self) -> bool {
        matches!(self, Invalidation::Page { everywhere: true, .. } | Invalidation::Everything)
    }
}

/// An operation other than an access, as it begins.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Call {
    Map {
        name: Rc<str>,
        address: Gva,
        bytes: u64,
        populate: bool,
    },
    Resize {
        name: Rc<str>,
        from: u64,
        to: u64,
    },
    Promote {
        address: Gva,
    },
    Demote {
        address: Gva,
    },
    Unmap {
        address: Gva,
        bytes: u64,
    },
    Protect {
        address: Gva,
        bytes: u64,
        rights: Rights,
    },
    Switch {
        process: Rc<str>,
    },
    Fork {
        process: Rc<str>,
    },
    Exit {
        process: Rc<str>,
    },
    Invalidate {
        address: Gva,
    },
    Flush,
    SetEntry {
        address: Gva,
    },
    Compute {
        instructions: u64,
    },
    ClearCaches,
    ResetCounters,
    /// `automatic` if the machine's interval has passed.
    Tick {
        automatic: bool,
    },
    Enable {
        process: Option<Rc<str>>,
        on: bool,
    },
    Reclaim,
    Balloon {
        address: Gva,
        bytes: u64,
    },
    Migrate {
        phase: Option<Phase>,
    },
    Merge,
    Idle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum HostChangeKind {
    Reclaim,
    Balloon,
    Migrate,
    /// Pages move to a frame that they share.
    Merge,
    /// A merged page gets a frame to itself.
    Unshare,
    /// Pages keep their frames, but their next writes are to be logged.
    Protect,
}

/// A part of a live migration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Copies every page, and starts to log writes.
    Start,
    /// Copies the pages that were written since.
    Round,
    /// Stops the guest, copies the rest, and moves it.
    Finish,
}
