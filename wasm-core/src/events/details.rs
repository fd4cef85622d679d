//! What particular kinds of event say.

use std::rc::Rc;

use serde::Serialize;

use super::{ExitReason, Layer};
use crate::paging::{Gpa, Gva, Hex, Hpa, Level, PageSize, Rights};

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
    /// The architecture keeps the kernel from executing this page of a user's.
    KernelFetch,
    /// The region allows the access, but someone changed an entry so that it does not.
    Tampered,
    /// The guest's own entry is fine, but its twin is not.
    RepairTwin,
    /// A raw dump's pager takes its next free frame.
    BringIn,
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
    Migrate,
}

/// Where a walk starts, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    Shadow,
    /// Agile paging, with the switch before the root.
    GuestRoot,
    NotAgile,
    Twin,
    Supervisor,
    NoTwin,
    TagZero,
    /// DMT has no register for the address.
    Uncovered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum TagVerdict {
    Match,
    Mismatch,
    /// The VM owns this frame, but not all of the huge page around it.
    Partial,
    /// It lies in the I/O range, and no tag is read.
    Device,
    /// It lies beyond the tag array, so there is no tag to read.
    Beyond,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TagCheck {
    /// The level of the twin table in the frame; none if it is the data's.
    pub serves: Option<Level>,
    pub physical: Hpa,
    pub frame: Hex,
    pub tag_address: Hpa,
    /// The VM that the tag names, and the one that is running.
    pub owner: u64,
    pub vm: u64,
    pub verdict: TagVerdict,
    /// Reads with one group number are made in parallel.
    pub group: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum HostChangeKind {
    Reclaim,
    Balloon,
    Migrate,
}

/// ASAP asks for the line of an entry that the walk should come to, by the range register with this number.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Prefetch {
    pub layer: Layer,
    pub level: Level,
    pub serves: Option<Level>,
    pub register: u8,
    pub base: Hpa,
    pub index: u64,
    pub physical: Hpa,
}
