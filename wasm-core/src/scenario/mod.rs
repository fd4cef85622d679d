//! The scenario format: from text that a person typed to checked, typed values.

mod blueprint;
mod caches;
mod document;
mod edit;
mod expectation;
mod lanes;
mod operation;
mod paging;
mod program;
mod reader;
mod setup;
mod source;
mod spelling;

use std::rc::Rc;

pub use blueprint::Blueprint;
pub use document::VERSION;
pub use edit::{Edit, Target};
pub use expectation::AccessExpectation;
pub use lanes::Lane;
pub use operation::{Access, Op, Reclaim};
pub use program::{Action, Program};
use serde_json::Value;
pub use setup::{Dump, ProcessSpec, RegionSpec, Setup};
pub use source::Problem;
pub use spelling::{Address, Size};

#[cfg(test)]
pub(crate) use self::{
    blueprint::{Fragmentation, Interval, MachineSpec},
    caches::Off,
    document::Document,
    expectation::ExpectedFault,
    spelling::{Number, Permissions},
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
    pub program: Program,
    /// The file as plain JSON, for a front end to change and open again.
    pub document: Value,
    text: String,
}

impl Scenario {
    pub fn parse(text: &str) -> Result<Rc<Scenario>, Problem> {
        let document = source::parse(text)?;
        document::compile(document, text).map(Rc::new).map_err(|refusal| source::locate(text, refusal))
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
