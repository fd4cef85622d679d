//! Running a program, going to any step of it, and looking at the machine there.

mod checkpoints;
mod excerpt;
mod listings;
mod overview;
mod run;
mod search;
mod seek;
mod snapshot;
mod staleness;
mod tables;
mod tlb_set;
mod views;

pub use listings::Structure;
pub use overview::Overview;
pub use run::{Mismatch, Progress, Reading, Report, Run};
pub use search::{StepKind, StepQuery};
pub use seek::{Move, Timeline};
pub use snapshot::Snapshot;
pub use staleness::StaleCopy;
pub use tables::{EntryDetail, TableView};
pub use tlb_set::TlbSet;
