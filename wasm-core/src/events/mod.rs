//! What happened, as steps for people and as counts for comparisons.

mod costs;
mod counters;
mod details;
mod event;
mod machine_steps;
mod outcome;
mod profile;
mod recorder;
mod scheme_step;
mod tables;
mod tally;

pub use costs::{Costs, Price};
pub use counters::{Breakdowns, Counters, MemoryUse, Parts};
pub use details::{Call, Handling, HostChangeKind, Invalidation, Phase, TlbVerdict};
pub use event::Event;
pub use machine_steps::{HostStep, Ipi, IpiCause, IpiStage, Paging, PagingStep, Policy};
pub use outcome::{Cause, ExitReason, Failure, Fault, Outcome};
pub use profile::{Profile, Site, SiteCount, Supplier};
pub use recorder::{Flow, Halt, Listener, Recorder, Silent, Trap};
pub use scheme_step::{SchemeEvent, SchemeStep, StepFacts, Subject, ToJson};
pub use tables::{Actor, Blame, CacheId, EntryRead, Layer, TableRef, Verdict};
pub use tally::{Activity, Tally, WALK_LENGTHS};
