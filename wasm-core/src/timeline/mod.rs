//! Running a program, going to any step of it, and looking at the machine there.

mod checkpoints;
mod excerpt;
mod listings;
mod overview;
mod run;
mod search;
mod seek;
mod snapshot;
mod tables;
mod views;

pub use listings::Structure;
pub use overview::Overview;
pub use run::{Mismatch, Progress, Reading, Report, Run};
pub use search::{StepKind, StepQuery};
pub use seek::{Move, Timeline};
pub use snapshot::Snapshot;
pub use tables::{EntryDetail, TableView};
