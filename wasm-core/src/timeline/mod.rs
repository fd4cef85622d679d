//! Running a program, going to any step of it, and looking at the machine there.

mod checkpoints;
mod listings;
mod overview;
mod run;
mod seek;
mod snapshot;
mod tables;

pub use listings::Structure;
pub use overview::Overview;
pub use run::{Mismatch, Progress, Report, Run};
pub use seek::{Move, Sought, Timeline};
pub use snapshot::Snapshot;
pub use tables::{EntryDetail, TableView};
