//! The operations of a program, as the file gives them.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::spelling::{Address, Number, Permissions, Size};
use super::{AccessExpectation, Edit, RegionSpec, TraceSpec, Workload};
use crate::events::Phase;
use crate::paging::{Level, Mode};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(tag = "op"))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Op {
    /// A load.
    Read(Access),
    /// A store.
    Write(Access),
    /// An instruction fetch.
    Execute(Access),
    /// Adds a region to the running process.
    Map(RegionSpec),
    /// Moves the end of a region of the running process.
    Resize { region: Rc<str>, size: Size },
    /// The pages around an address become one of the next larger size.
    Promote { address: Address },
    /// A huge page becomes pages of the next smaller size.
    Demote { address: Address },
    /// The guest OS clears the range's entries, then invalidates it.
    Unmap { address: Address, size: Size },
    /// The guest OS rewrites the range's entries, then invalidates it.
    Protect { address: Address, size: Size, permissions: Permissions },
    /// Another process runs from here on.
    Switch { process: Rc<str> },
    /// Makes a copy-on-write child with this name. The parent runs on.
    Fork { process: Rc<str> },
    /// Tears down a process; by default the running one.
    Exit { process: Option<Rc<str>> },
    /// The guest's INVLPG.
    Invalidate { address: Address },
    /// The guest flushes its current address space from the TLB.
    Flush,
    /// One store by the guest to its table, with no invalidation.
    SetEntry(Box<Edit>),
    /// Changes an entry, a word of memory or a register behind everyone's back.
    Poke(Box<Edit>),
    /// Time passes without an access.
    Compute { instructions: u64 },
    /// Ends a policy interval.
    Tick,
    /// Turns TPT or agile paging on for a process; by default the running one.
    Enable { process: Option<Rc<str>> },
    /// Turns it off.
    Disable { process: Option<Rc<str>> },
    /// The host takes frames without asking. A page comes back, in another frame, at its next touch.
    Reclaim(Reclaim),
    /// The guest gives up the pages in a range, and hands their frames to the host.
    Balloon { address: Address, size: Size },
    /// The VM moves to another host, where every frame is different: all at once, or live, in phases.
    Migrate { phase: Option<Phase> },
    /// The host gives pages with equal bytes, in any VMs, one frame.
    Merge,
    /// The core runs nothing from here on.
    Idle,
    /// Seeded accesses over a region.
    Workload(Workload),
    /// Replays the accesses of a file.
    Trace(TraceSpec),
    Repeat {
        times: u64,
        #[cfg_attr(test, schemars(with = "Vec<Op>"))]
        program: Vec<Value>,
    },
    /// Empties every hardware cache and TLB, free of charge.
    ClearCaches,
    /// Zeroes the counters, and nothing else.
    ResetCounters,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Access {
    pub address: Address,
    /// In bytes, at most one small page. The default is 1.
    pub size: Option<Size>,
    pub mode: Option<Mode>,
    /// What a write stores, little-endian. Without it, memory keeps its bytes.
    pub value: Option<Number>,
    pub expect: Option<Box<AccessExpectation>>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Reclaim {
    pub address: Address,
    /// The default is one page.
    pub size: Option<Size>,
    /// Takes the frames of that level's guest tables, rather than the data's.
    pub guest_level: Option<Level>,
}
