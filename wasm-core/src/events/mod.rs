//! What happened, as steps for people and as counts for comparisons.

mod costs;
mod counters;
mod event;
mod outcome;
mod recorder;
mod tally;

pub use costs::{Cost, Costs, Price};
pub use counters::{Breakdowns, Counters, Holdings};
pub use event::{
    Actor, CacheId, Call, EntryRead, Event, Handling, Invalidation, Layer, TableRef, TlbVerdict, Verdict,
};
pub use outcome::{Cause, ExitReason, Failure, Fault, Outcome};
pub use recorder::{Flow, Halt, Listener, Recorder, Silent, Trap};
pub use tally::{Activity, Tally};
