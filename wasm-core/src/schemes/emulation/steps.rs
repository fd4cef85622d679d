//! The steps of an emulator.

use serde::Serialize;

use crate::events::{SchemeStep, StepFacts, Subject};
use crate::paging::{Gpa, Gva, Hpa, Hva, Rights};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum SignalCause {
    /// The guest maps the page, and the window does not yet.
    FirstTouch,
    /// The window maps it with fewer rights than the guest now gives.
    Permissions,
    /// The guest's own table refuses the access.
    GuestFault,
}

/// How a process that is switched to comes by its window.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "how", rename_all = "kebab-case")]
pub enum Handover {
    Kept,
    Unused,
    Taken { from: u16 },
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum EmulatorStep {
    /// The software TLB is asked; `found` is its answer.
    SoftLookup {
        address: Gva,
        index: u64,
        found: Option<Hva>,
    },
    SoftFill {
        address: Gva,
        index: u64,
        page: Hva,
        evicted: Option<Gva>,
    },
    /// Without a page, all of it is flushed.
    SoftFlush {
        page: Option<Gva>,
        dropped: u64,
    },
    /// The memory mapping table says where the emulator keeps a byte of guest RAM, if it has one there.
    Mmt {
        address: Gpa,
        found: Option<Hva>,
    },
    /// The one addition of translated code.
    Rebase {
        address: Gva,
        base: Hva,
        sum: Hva,
    },
    Signal {
        address: Hva,
        cause: SignalCause,
    },
    /// Under ESPT, a guest fault is left to the software MMU's code.
    SlowPath {
        instructions: u64,
    },
    Mmap {
        page: Hva,
        file_page: u64,
        frame: Hpa,
        rights: Rights,
    },
    /// Without a page, the whole window becomes PROT_NONE.
    Unmap {
        window: usize,
        page: Option<Gva>,
        entries: u64,
    },
    Window {
        window: usize,
        asid: u16,
        handover: Handover,
    },
    /// A page joins the process's prefill record, which was `emptied` first if it was full.
    Record {
        pages: usize,
        emptied: bool,
    },
    Prefill {
        recorded: usize,
        mapped: u64,
    },
    /// The host's kernel brings back a page of guest RAM that it had reclaimed.
    PageIn {
        address: Hva,
    },
}

impl SchemeStep for EmulatorStep {
    fn facts(&self) -> StepFacts {
        let (address, host_virtual) = match *self {
            EmulatorStep::Rebase { address, sum, .. } => (Some(address), Some(sum)),
            EmulatorStep::SoftLookup { address, .. } => (Some(address), None),
            EmulatorStep::SoftFlush { page, .. } | EmulatorStep::Unmap { page, .. } => (page, None),
            _ => (None, None),
        };
        StepFacts {
            traps: matches!(self, EmulatorStep::Signal { .. }),
            begins_try: matches!(self, EmulatorStep::Rebase { .. } | EmulatorStep::SoftLookup { .. }),
            ..Subject { address, host_virtual, ..Subject::default() }.into()
        }
    }
}
