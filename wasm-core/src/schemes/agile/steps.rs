//! The steps of agile paging.

use serde::Serialize;

use crate::events::{SchemeStep, StepFacts, Subject, TableRef};

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum AgileStep {
    /// Hardware picks the table to start from.
    Route { route: AgileRoute },
    /// A guest table, and all below it, moves to nested mode or back.
    ModeChange { table: TableRef, nested: bool, writes: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum AgileRoute {
    Shadow,
    /// The switch comes before the root.
    GuestRoot,
    NotAgile,
}

impl SchemeStep for AgileStep {
    fn facts(&self) -> StepFacts {
        match *self {
            AgileStep::ModeChange { table, .. } => {
                Subject { table: Some(table), ..Subject::default() }.into()
            }
            AgileStep::Route { .. } => StepFacts::default(),
        }
    }
}
