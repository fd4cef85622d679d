//! A program as a numbered sequence of actions, any of which can be found without running the rest.
//!
//! An action is one access of a workload or a trace, one call to the OS of a workload, or any other operation once.

use std::collections::BTreeSet;
use std::rc::Rc;

use arrayvec::ArrayVec;
use serde_json::Value;

use super::reader::{read, read_key};
use super::{Op, Setup, Trace, TraceStore, WorkloadStep};
use crate::input_error::{InputError, Segment, excerpt};

const MAX_ACTIONS: u64 = 1_000_000_000;
const MAX_NESTING: usize = 16;
/// Keeps every count exact in JavaScript.
const MAX_INSTRUCTIONS: u128 = 1 << 52;

#[derive(Debug, Default)]
pub struct Program {
    steps: Vec<Step>,
    /// The number of each step's first action.
    pub starts: Vec<u64>,
    pub actions: u64,
    instructions: u128,
    /// Those of its `trace` operations, inside loops too, each with whether its regions are populated.
    pub traces: Vec<(Rc<Trace>, Option<bool>)>,
}

#[derive(Debug)]
struct Step {
    op: Op,
    say: Option<Rc<str>>,
    core: Option<u8>,
    /// Of a `repeat`.
    body: Program,
    /// Of a workload: how many come before it, so that other edits leave its addresses alone.
    stream: u64,
    trace: Option<Rc<Trace>>,
}

/// The unit of a timeline: one operation, or one access of a workload or a trace.
pub struct Action<'a> {
    pub op: &'a Op,
    /// Its own caption, or the innermost `repeat`'s.
    pub say: Option<&'a Rc<str>>,
    /// Its own, or the innermost `repeat`'s.
    pub core: u8,
    /// How often the loops around it have run it before.
    pub pass: u64,
    /// Which action of a workload or a trace this is.
    pub index: u64,
    pub stream: u64,
    pub trace: Option<&'a Trace>,
    indices: ArrayVec<usize, { MAX_NESTING + 1 }>,
}

impl Action<'_> {
    /// How many actions from this one on can be performed together.
    pub fn run_length(&self) -> u64 {
        match (self.op, self.trace) {
            (Op::Workload(workload), _) => match workload.turn(self.index) {
                WorkloadStep::Accesses(numbers) => numbers.end - numbers.start,
                WorkloadStep::OsCall(..) | WorkloadStep::EndOfWarmUp => 1,
            },
            (_, Some(trace)) => trace.summary.accesses - self.index,
            _ => 1,
        }
    }

    pub fn path(&self) -> Vec<Segment> {
        self.indices.iter().flat_map(|&index| ["program".into(), index.into()]).collect()
    }
}

impl Program {
    pub(super) fn compile(items: &[Value], setup: &Setup, store: &TraceStore) -> Result<Program, InputError> {
        let mut compiler = Compiler {
            has_os: false,
            regions: BTreeSet::new(),
            processes: BTreeSet::new(),
            workloads: 0,
            store,
            traces: Vec::new(),
        };
        if let Setup::Processes(processes) = setup {
            compiler.has_os = true;
            for process in processes {
                compiler.processes.insert(process.name.clone());
                for (index, region) in process.regions.iter().enumerate() {
                    let path = ["processes".into(), process.origin.into(), "regions".into(), index.into()];
                    compiler.declare_region(&region.name).map_err(|error| error.under(&path))?;
                }
            }
        }
        let program = compiler.block(items, 0)?;
        Ok(Program { traces: compiler.traces, ..program })
    }

    /// Which top-level operation action `number` belongs to.
    pub fn operation_of(&self, number: u64) -> usize {
        self.starts.partition_point(|&start| start <= number).saturating_sub(1)
    }

    pub fn caption(&self, number: u64) -> Option<Rc<str>> {
        (number < self.actions).then(|| self.action(number).say.cloned())?
    }

    /// `number` is below `actions`.
    pub fn action(&self, mut number: u64) -> Action<'_> {
        let (mut block, mut pass, mut say, mut core, mut indices) = (self, 0, None, 0, ArrayVec::new());
        loop {
            let position = block.operation_of(number);
            let step = &block.steps[position];
            number -= block.starts[position];
            (say, core) = (step.say.as_ref().or(say), step.core.unwrap_or(core));
            indices.push(position);
            let Op::Repeat { times, .. } = step.op else {
                return Action {
                    op: &step.op,
                    say,
                    core,
                    pass,
                    index: number,
                    stream: step.stream,
                    trace: step.trace.as_deref(),
                    indices,
                };
            };
            block = &step.body;
            (pass, number) = (pass * times + number / block.actions, number % block.actions);
        }
    }
}

/// Knows the names declared so far, so that a misspelt one is caught before anything runs.
struct Compiler<'a> {
    has_os: bool,
    regions: BTreeSet<Rc<str>>,
    processes: BTreeSet<Rc<str>>,
    workloads: u64,
    store: &'a TraceStore,
    traces: Vec<(Rc<Trace>, Option<bool>)>,
}

impl Compiler<'_> {
    fn block(&mut self, items: &[Value], depth: usize) -> Result<Program, InputError> {
        InputError::unless_within("The depth of loops", depth, 0..=MAX_NESTING)?;
        let mut program = Program::default();
        for (index, item) in items.iter().enumerate() {
            self.step(item, depth)
                .and_then(|step| program.push(step))
                .map_err(|error| error.at(index).at("program"))?;
        }
        Ok(program)
    }

    fn step(&mut self, item: &Value, depth: usize) -> Result<Step, InputError> {
        let mut op: Op = read(item)?;
        self.check(&op)?;
        let body = match &mut op {
            Op::Repeat { program, .. } => self.block(&std::mem::take(program), depth + 1)?,
            _ => Program::default(),
        };
        let stream = self.workloads;
        self.workloads += u64::from(matches!(op, Op::Workload(_)));
        let mut trace = None;
        if let Op::Trace(spec) = &op {
            let loaded = self.store.find(spec).map_err(|error| error.at("file"))?;
            self.traces.push((trace.insert(loaded).clone(), spec.populate));
        }
        Ok(Step { op, say: read_key(item, "say")?, core: read_key(item, "core")?, body, stream, trace })
    }

    fn check(&mut self, op: &Op) -> Result<(), InputError> {
        use Op::*;
        if !self.has_os
            && matches!(
                op,
                Map(_)
                    | Resize { .. }
                    | Promote { .. }
                    | Demote { .. }
                    | Unmap { .. }
                    | Protect { .. }
                    | Switch { .. }
                    | Fork { .. }
                    | Exit { .. }
                    | Workload(_)
                    | Reclaim(_)
                    | Balloon { .. }
                    | Migrate { .. }
                    | Merge
                    | Idle
            )
        {
            let hint = "Describe \"processes\" in place of the dump, or change entries with \"set-entry\".";
            return Err(InputError::new(
                "This operation needs an OS or a host that manages memory, and a raw dump has neither.",
                hint,
            )
            .at("op"));
        }
        let address = match op {
            Read(access) | Execute(access) if access.value.is_some() => {
                let hint = "To check what it finds, write \"expect\": { \"value\": … }.";
                return Err(InputError::new("Only a write takes a value.", hint).at("value"));
            }
            Read(access) | Write(access) | Execute(access) => Some(&access.address),
            Unmap { address, .. }
            | Protect { address, .. }
            | Invalidate { address }
            | Promote { address }
            | Demote { address }
            | Balloon { address, .. } => Some(address),
            Reclaim(reclaim) => Some(&reclaim.address),
            SetEntry(edit) | Poke(edit) => {
                edit.check(matches!(op, SetEntry(_))).map(|()| edit.address.as_ref())?
            }
            Map(region) => return self.declare_region(&region.name),
            Workload(workload) => {
                workload.check()?;
                return known("region", &workload.region, &self.regions).map_err(|error| error.at("region"));
            }
            Resize { region, .. } => {
                return known("region", region, &self.regions).map_err(|error| error.at("region"));
            }
            Switch { process }
            | Exit { process: Some(process) }
            | Enable { process: Some(process) }
            | Disable { process: Some(process) } => {
                return known("process", process, &self.processes).map_err(|error| error.at("process"));
            }
            Fork { process } => {
                self.processes.insert(process.clone());
                None
            }
            _ => None,
        };
        let region = address.and_then(|address| address.region.as_ref());
        region.map_or(Ok(()), |region| known("region", region, &self.regions)).map_err(|mut error| {
            if region.is_some_and(|name| name.chars().all(|letter| letter.is_ascii_hexdigit()))
                || self.regions.is_empty()
            {
                error.hint = "Write a number; hexadecimal needs its 0x.".to_owned();
            }
            error.at("address")
        })
    }

    fn declare_region(&mut self, name: &Rc<str>) -> Result<(), InputError> {
        if name.trim().is_empty()
            || name.trim() != &**name
            || name.starts_with(|letter: char| letter.is_ascii_digit())
        {
            let message = format!("\"{}\" could not be told from a number in an address.", excerpt(name));
            return Err(InputError::new(
                message,
                "Start the name with a letter, and end it without a space.",
            )
            .at("name"));
        }
        self.regions.insert(name.clone());
        Ok(())
    }
}

fn known(thing: &str, name: &str, names: &BTreeSet<Rc<str>>) -> Result<(), InputError> {
    if names.contains(name) {
        Ok(())
    } else {
        Err(InputError::unknown(thing, name, names.iter().map(|name| &**name)))
    }
}

impl Program {
    fn push(&mut self, step: Step) -> Result<(), InputError> {
        let (actions, instructions) = match step.op {
            Op::Repeat { times, .. } => {
                (times.saturating_mul(step.body.actions), u128::from(times) * step.body.instructions)
            }
            Op::Workload(ref workload) => {
                (workload.actions(), u128::from(workload.accesses()) * u128::from(workload.between()))
            }
            Op::Trace(_) => (step.trace.as_ref().map_or(0, |trace| trace.summary.accesses), 0),
            Op::Compute { instructions } => (1, instructions.into()),
            _ => (1, 0),
        };
        self.starts.push(self.actions);
        self.steps.push(step);
        self.actions = self.actions.saturating_add(actions);
        self.instructions += instructions;
        if self.actions > MAX_ACTIONS {
            return Err(InputError::new(
                "The program makes more than 10^9 accesses and operations, which is the limit.",
                "Lower a count.",
            ));
        }
        if self.instructions > MAX_INSTRUCTIONS {
            return Err(InputError::new(
                "The program computes for more than 2^52 instructions, which is the limit.",
                "Lower a count.",
            ));
        }
        Ok(())
    }
}

/// Whether `test` holds for any of these unchecked operations, or for any in their loops.
pub fn any_operation(items: &[Value], test: &dyn Fn(&Value) -> bool) -> bool {
    items
        .iter()
        .any(|item| test(item) || item["program"].as_array().is_some_and(|body| any_operation(body, test)))
}

pub fn mentions(items: &[Value], op: &str) -> bool {
    any_operation(items, &|item| item["op"].as_str().is_some_and(|name| name.trim().eq_ignore_ascii_case(op)))
}
