//! The scenario format: from text that a person typed to checked, typed values.

mod blueprint;
mod caches;
mod document;
mod edit;
mod expectation;
mod lanes;
mod operation;
mod paging;
mod presets;
mod program;
mod reader;
mod setup;
mod source;
mod spelling;
mod stop;
mod traces;
mod workload;
mod worksheet;

use std::rc::Rc;

pub use blueprint::Blueprint;
pub use document::VERSION;
pub use edit::{Edit, Target};
pub use expectation::AccessExpectation;
pub use lanes::{Lane, LaneOutline};
pub use operation::{Access, Op, Reclaim};
pub use program::{Action, Program};
use serde_json::Value;
pub use setup::{Dump, DumpRegisters, ProcessSpec, RegionSpec, Setup};
pub use source::Problem;
pub use spelling::{Address, Number, Permissions, Size};
pub use stop::Stop;
pub use traces::{Shelf, Touch, Trace, TraceReader, TraceSpec, TraceSummary, inferred_regions};
pub use workload::{Chore, Pattern, Turn, Workload};
pub use worksheet::{PagerSpec, PreloadedEntry};

#[cfg(test)]
pub(crate) use self::{
    blueprint::{Fragmentation, Interval, MachineSpec},
    caches::Off,
    document::Document,
    expectation::ExpectedFault,
};
use crate::refusal::Refusal;

/// Reads any small request with the parser that scenarios need anyway.
pub fn read_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Problem> {
    Ok(reader::read(&source::parse(text)?)?)
}

pub struct Scenario {
    pub title: Option<String>,
    pub description: Option<String>,
    pub seed: u64,
    pub lanes: Vec<Lane>,
    pub setup: Setup,
    /// Oldest first.
    pub preloaded_tlb: Vec<PreloadedEntry>,
    pub program: Program,
    pub stops: Vec<Stop>,
    /// The file as plain JSON, for a front end to change and open again.
    pub document: Value,
    text: String,
}

impl Scenario {
    /// For a scenario that names no trace.
    pub fn parse(text: &str) -> Result<Rc<Scenario>, Problem> {
        Scenario::parse_with(text, &Shelf::default())
    }

    pub fn parse_with(text: &str, shelf: &Shelf) -> Result<Rc<Scenario>, Problem> {
        let document = source::parse(text)?;
        document::compile(document, text, shelf).map(Rc::new).map_err(|refusal| source::locate(text, refusal))
    }

    /// What each file that it replays was taken to be.
    pub fn traces(&self) -> Vec<TraceSummary> {
        let all = &self.program.traces;
        let is_first =
            |index: usize| !all[..index].iter().any(|(earlier, _)| Rc::ptr_eq(earlier, &all[index].0));
        (0..all.len()).filter(|&index| is_first(index)).map(|index| all[index].0.summary.clone()).collect()
    }

    /// Whether this build has all that a lane needs. It must not be started otherwise.
    pub fn is_built_for(&self, lane: &Lane) -> bool {
        lane.scheme.is_built()
            && (crate::FULL_BUILD
                || lane.hosting().depth < 2
                    && lane.machine.data_caches.is_empty()
                    && !self.program.has_patterns
                    && self.preloaded_tlb.is_empty()
                    && !matches!(&self.setup, Setup::Dump(dump) if dump.pager.is_some() || !dump.pages.is_empty()))
    }

    /// Finds the place in the file that a refusal's path names.
    pub fn locate(&self, refusal: Refusal) -> Problem {
        source::locate(&self.text, refusal)
    }

    /// The lane with this label; or else those of this scheme; or else a new one for the scheme.
    pub fn lanes_called(&self, name: &str) -> Result<Vec<Lane>, Problem> {
        lanes::select(self, name).map_err(Problem::from)
    }
}
