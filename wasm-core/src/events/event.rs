use std::rc::Rc;

use serde::Serialize;

use super::{
    Actor, Blame, CacheId, Call, Cause, EntryRead, ExitReason, Fault, Handling, HostChangeKind, HostStep,
    Invalidation, Ipi, Layer, Outcome, PagingStep, SchemeEvent, Subject, TableRef, TlbVerdict, Verdict,
};
use crate::paging::{AccessKind, Gpa, Gva, Hex, Hpa, Level, Mode, PageSize};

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
        blame: Option<Box<Blame>>,
        #[serde(flatten)]
        fault: Fault,
    },
    Exit {
        reason: ExitReason,
    },
    /// Under two hypervisors, the inner one now has the exit that the outer one took.
    Forwarded,
    /// The hypervisor, or an emulator's signal handler, passes a fault on to the guest.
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
    /// The guest OS frees the tables of a process that has ended, or those that a huge page replaces.
    TablesFreed {
        tables: u64,
    },
    /// A hypervisor write-protects this many tables of `layer`, or with `on` false lets one be written.
    Protection {
        layer: Layer,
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
    /// The host has taken or moved the frames of this many pages, and flushed its caches.
    FramesMoved {
        change: HostChangeKind,
        pages: u64,
        dropped: u64,
    },
    /// Many entries of a scheme's own tables are rewritten in one step.
    TablesUpdated {
        by: Actor,
        layer: Layer,
        entries: u64,
    },
    Paging(PagingStep),
    Ipi(Ipi),
    Host(HostStep),
    /// The hypervisor loads another VM's state into the core.
    VmSwitch {
        vm: Rc<str>,
        vpid: u16,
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
    #[serde(untagged)]
    Scheme(#[cfg_attr(test, ts(type = "AnyStep & { facts: StepFacts }"))] SchemeEvent),
}

impl Event {
    #[inline(always)]
    pub(super) fn owns_memory(&self) -> bool {
        matches!(self, Event::Call(_) | Event::Fault { .. } | Event::VmSwitch { .. } | Event::Scheme(_))
    }

    /// The table that it reads or writes, and for a scheme's step whatever else that names.
    pub fn subject(&self) -> Subject {
        match self {
            Event::EntryRead(EntryRead { table, .. })
            | Event::TableWrite { table, .. }
            | Event::TableFill { table, .. } => Subject { table: Some(*table), ..Subject::default() },
            Event::Scheme(step) => step.facts().subject,
            Event::Paging(step) => Subject { address: step.address, ..Subject::default() },
            _ => Subject::default(),
        }
    }
}
