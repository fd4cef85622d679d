//! The top level of a scenario file.

use serde::Deserialize;
use serde_json::Value;

use super::dump::{DumpRegisters, RamSpec};
use super::machine_config::Implied;
use super::reader::{Either, Pairs, read, read_key};
use super::setup::ProcessSpec;
use super::spelling::Number;
use super::{PagerSpec, PreloadedEntry, Program, Scenario, Setup, Stop, TraceStore, ViewName, lanes};
use crate::input_error::InputError;

pub const VERSION: u64 = 1;
const MAX_WORKLOADS: usize = 32;

/// A Pagewalk scenario: a machine, the schemes to run on it, and a program.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "Pagewalk scenario"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Document {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The version of the format: 1.
    #[serde(rename = "version")]
    _version: Option<u64>,
    /// Names it in the page's lists.
    title: Option<String>,
    /// A few sentences, shown beside the first step.
    description: Option<String>,
    /// The view of Walk in which it opens. The default is "path".
    view: Option<ViewName>,
    /// Scatters frames and drives workloads. The default is 1.
    seed: Option<Number>,
    /// What to run: each item is a scheme's name, or an object with its options.
    #[cfg_attr(test, schemars(schema_with = "crate::generated::lanes_schema"))]
    #[serde(default)]
    pub(super) schemes: Option<Vec<Value>>,
    #[cfg_attr(test, schemars(with = "Option<super::machine_config::MachineSpec>"))]
    #[serde(default)]
    pub(super) machine: Value,
    /// The first one is running at the start.
    pub(super) processes: Option<Vec<ProcessSpec>>,
    /// A raw dump, in place of processes: physical addresses, each with one entry or a run of bytes. Or a memory image.
    #[cfg_attr(
        test,
        schemars(
            with = "Option<Either<std::collections::BTreeMap<String, Either<Number, super::dump::Bytes>>, super::ImageSpec>>"
        )
    )]
    pub(super) memory: Option<Value>,
    /// For a raw dump: the physical memory that it has, which a host can then back. An image says this itself.
    pub(super) ram: Option<Vec<RamSpec>>,
    /// For a raw dump: the addresses of its root tables.
    pub(super) registers: Option<DumpRegisters>,
    /// For a raw dump: page numbers, each with its frame's number. Their entries are written into the guest's table.
    #[cfg_attr(test, schemars(with = "Option<std::collections::BTreeMap<String, Number>>"))]
    pub(super) pages: Option<Pairs<Number>>,
    pub(super) pager: Option<PagerSpec>,
    /// The numbers of the pages that the TLB holds at the start, oldest first.
    preload_tlb: Option<Vec<Either<Number, PreloadedEntry>>>,
    /// Operations, in order.
    #[cfg_attr(test, schemars(with = "Vec<super::Op>"))]
    #[serde(default)]
    pub(super) program: Vec<Value>,
    /// Programs that Lab and `pagewalk chart` run under every scheme, and set side by side.
    workloads: Option<Vec<NamedWorkload>>,
    /// The steps that a walkthrough shows. Without them it shows every step.
    stops: Option<Vec<Stop>>,
    /// For each label, the counters that `pagewalk check` compares.
    #[cfg_attr(test, schemars(schema_with = "crate::generated::expect_schema"))]
    #[serde(default)]
    pub(super) expect: Pairs<Pairs<u64>>,
}

/// It takes from the scenario whatever it does not give.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct NamedWorkload {
    name: String,
    #[cfg_attr(test, schemars(with = "Option<Vec<ProcessSpec>>"))]
    processes: Option<Value>,
    #[cfg_attr(test, schemars(with = "Option<Vec<super::Op>>"))]
    program: Option<Value>,
}

/// Each must make a scenario when it is laid over `value`.
fn check_workloads(value: &Value, workloads: &[NamedWorkload], store: &TraceStore) -> Result<(), InputError> {
    InputError::unless_within("The number of workloads", workloads.len(), 0..=MAX_WORKLOADS)?;
    for (index, NamedWorkload { name, processes, program }) in workloads.iter().enumerate() {
        if workloads[..index].iter().any(|other| other.name == *name) {
            let message = format!("Two workloads are called \"{name}\".");
            return Err(InputError::new(message, "Choose another name.").at("name").at(index));
        }
        let mut own = value.clone();
        for (key, given) in [("processes", processes), ("program", program)] {
            given.iter().for_each(|given| own[key] = given.clone());
        }
        let check = || {
            let document: Document = read(&own)?;
            Program::compile(&document.program, &Setup::new(&document, store)?, store)
        };
        check().map_err(|error| error.at(index))?;
    }
    Ok(())
}

pub fn compile(value: Value, text: &str, store: &TraceStore) -> Result<Scenario, InputError> {
    // First, because a newer file may well have keys that this release does not know.
    check_version(&value)?;
    let document: Document = read(&value)?;
    let setup = Setup::new(&document, store)?;
    let implied = Implied::by(&setup, &document.program);
    let lanes = lanes::compile(&document, &setup, &implied, store)?;
    let program = Program::compile(&document.program, &setup, store)?;
    check_workloads(&value, document.workloads.as_deref().unwrap_or_default(), store)
        .map_err(|error| error.at("workloads"))?;
    let Document { title, description, view, seed, preload_tlb, stops, .. } = document;
    let preloaded_tlb = preload_tlb.into_iter().flatten().map(PreloadedEntry::from).collect();
    let seed = seed.map_or(1, |seed| seed.0);
    Ok(Scenario {
        title,
        description,
        view: view.unwrap_or_default(),
        seed,
        lanes,
        implied,
        setup,
        preloaded_tlb,
        program,
        stops: stops.unwrap_or_default(),
        document: value,
        text: text.to_owned(),
    })
}

fn check_version(document: &Value) -> Result<(), InputError> {
    let (message, hint) = match read_key(document, "version")? {
        None | Some(VERSION) => return Ok(()),
        Some(0) => ("There is no version 0.".to_owned(), "Write \"version\": 1."),
        Some(version) => (
            format!("This scenario is version {version}, and this release reads version {VERSION}."),
            "Open it with a newer release of Pagewalk.",
        ),
    };
    Err(InputError::new(message, hint).at("version"))
}
