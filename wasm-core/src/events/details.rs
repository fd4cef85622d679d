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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum HostChangeKind {
    Reclaim,
    Balloon,
    Migrate,
}
