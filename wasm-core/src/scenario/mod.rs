//! The scenario format: from text that a person typed to checked, typed values.

mod caches;
mod document;
mod dump;
mod edit;
mod expectation;
mod frames;
mod images;
mod lanes;
mod machine_config;
mod operation;
mod paging;
mod presets;
mod program;
mod reader;
mod scripts;
mod setup;
mod source;
mod spelling;
mod stop;
mod store;
mod syntax;
mod traces;
mod view;
mod workload;
mod worksheet;

use std::rc::Rc;

use serde_json::Value;

use crate::input_error::InputError;

pub use document::VERSION;
pub use dump::{Dump, DumpRegisters};
pub use edit::{Edit, Target};
pub use expectation::AccessExpectation;
pub use frames::FrameLimit;
pub use images::{FoundRoot, ImageFacts, ImageFile, ImageSpec, RootSearch};
pub use lanes::{Lane, LaneOutline};
pub use machine_config::{MAX_CORES, MachineConfig, merge};
pub use operation::{Access, Op, Reclaim};
pub use program::{Action, Program};
pub use scripts::ScriptSpec;
pub use setup::{ProcessSpec, RegionSpec, Setup, vms_of};
pub use source::Diagnostic;
pub use spelling::{Address, Number, Permissions, Size};
pub use stop::Stop;
pub use store::{MissingFile, TraceStore};
pub use syntax::{SyntaxNode, syntax_tree};
pub use traces::{Touch, Trace, TraceReader, TraceSpec, TraceSummary, inferred_regions};
pub use view::{Location, Topic, TreeName, ViewName, ViewRequest, Zoom};
pub use workload::{OsCall, Pattern, Workload, WorkloadStep};
pub use worksheet::{PagerSpec, PreloadedEntry};

#[cfg(test)]
pub(crate) use self::{
    caches::Off,
    document::Document,
    expectation::ExpectedFault,
    frames::FrameCount,
    machine_config::{Fragmentation, Interval, MachineSpec},
};

/// Reads any small request with the parser that scenarios need anyway.
pub fn read_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Diagnostic> {
    Ok(reader::read(&source::parse(text)?)?)
}

pub struct Scenario {
    pub title: Option<String>,
    pub description: Option<String>,
    pub view: ViewName,
    pub seed: u64,
    pub lanes: Vec<Lane>,
    pub setup: Setup,
    /// Oldest first.
    pub preloaded_tlb: Vec<PreloadedEntry>,
    pub program: Program,
    pub stops: Vec<Stop>,
    /// The file as plain JSON, for a front end to change and open again.
    pub document: Value,
    implied: machine_config::Implied,
    text: String,
}

impl Scenario {
    /// For a scenario that names no trace.
    pub fn parse(text: &str) -> Result<Rc<Scenario>, Diagnostic> {
        Scenario::parse_with(text, &TraceStore::default())
    }

    pub fn parse_with(text: &str, store: &TraceStore) -> Result<Rc<Scenario>, Diagnostic> {
        let document = source::parse(text)?;
        document::compile(document, text, store).map(Rc::new).map_err(|error| source::locate(text, error))
    }

    /// What each file that it replays was taken to be.
    pub fn traces(&self) -> Vec<TraceSummary> {
        let all = &self.program.traces;
        let is_first =
            |index: usize| !all[..index].iter().any(|(earlier, _)| Rc::ptr_eq(earlier, &all[index].0));
        (0..all.len()).filter(|&index| is_first(index)).map(|index| all[index].0.summary.clone()).collect()
    }

    pub fn dump(&self) -> Option<&Dump> {
        if let Setup::Dump(dump) = &self.setup { Some(dump) } else { None }
    }

    /// Whether all that was asked of its image could be read.
    pub fn check_image(&self) -> Result<(), InputError> {
        self.dump().and_then(|dump| dump.image.as_ref()).map_or(Ok(()), |file| file.image.check())
    }

    /// Finds the place in the file that an error's path names.
    pub fn locate(&self, error: InputError) -> Diagnostic {
        source::locate(&self.text, error)
    }

    /// The lane with this label; or else those of this scheme; or else a new one for the scheme.
    pub fn lanes_called(&self, name: &str, store: &TraceStore) -> Result<Vec<Lane>, Diagnostic> {
        lanes::select(self, name, store).map_err(Diagnostic::from)
    }
}
