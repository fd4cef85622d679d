//! What happened, as steps for people and as counts for comparisons.

mod costs;
mod counters;
mod cuckoo;
mod details;
mod emulation;
mod event;
mod outcome;
mod paravirtual;
mod profile;
mod recorder;
mod tables;
mod tally;
mod teas;

pub use costs::{Costs, Price};
pub use counters::{Breakdowns, Counters, Holdings};
pub use cuckoo::{Cuckoo, CuckooProbe, CuckooStep};
pub use details::{
    Call, Handling, HostChangeKind, Invalidation, Prefetch, Route, TagCheck, TagVerdict, TlbVerdict,
};
pub use emulation::{Emulation, EmulationTally, Handover, SignalCause};
pub use event::Event;
pub use outcome::{Cause, ExitReason, Failure, Fault, Outcome};
pub use paravirtual::{Paravirtual, Validity};
pub use profile::{Profile, Site, SiteCount, Supplier};
pub use recorder::{Flow, Halt, Listener, Recorder, Silent, Trap};
pub use tables::{Actor, CacheId, EntryRead, Layer, TableRef, Verdict};
pub use tally::{Activity, Tally};
pub use teas::{GteaCheck, TeaChange, TeaChangeKind, TeaIndex, TeaMatch};
