//! Running a program forwards, a slice at a time.

use std::rc::Rc;

use serde::Serialize;

use crate::events::{Breakdowns, Counters, Event, Flow, Halt, Listener, Recorder, Silent};
use crate::input_error::{InputError, Segment};
use crate::machine::Machine;
use crate::scenario::{Diagnostic, Lane, Op, Scenario};

/// A slice does about this many accesses or table writes: a few milliseconds.
pub(super) const SLICE: u64 = 1 << 14;
/// A wrong expectation inside a loop need not be reported a million times.
const MAX_MISMATCHES: usize = 20;

/// One lane, part of the way through its program.
#[derive(Clone)]
pub struct Run {
    pub machine: Machine,
    /// The number of the next action.
    pub action: u64,
    /// Accesses, table writes and ticks so far: a measure of time that is the same on every computer.
    pub(super) effort: u64,
    pub(super) scenario: Rc<Scenario>,
    lane: Rc<Lane>,
    mismatches: Vec<InputError>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub done: bool,
    pub action: u64,
    pub actions: u64,
}

/// An `expect` that was not met.
pub type Mismatch = Diagnostic;

/// The results of a whole run.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Report {
    pub label: String,
    pub scheme: &'static str,
    pub counters: Counters,
    pub breakdowns: Breakdowns,
    pub mismatches: Vec<Mismatch>,
}

/// The counts just before one action.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reading {
    pub action: u64,
    /// How often the counters have been reset.
    pub resets: u64,
    pub counters: Counters,
    pub breakdowns: Breakdowns,
}

impl Run {
    pub fn new(scenario: Rc<Scenario>, lane: Lane) -> Result<Run, Diagnostic> {
        let machine = Machine::boot(&scenario, &lane).map_err(|error| scenario.locate(error))?;
        Ok(Run { machine, action: 0, effort: 0, scenario, lane: Rc::new(lane), mismatches: Vec::new() })
    }

    pub fn lane(&self) -> &Lane {
        &self.lane
    }

    pub fn next_caption(&self) -> Option<Rc<str>> {
        self.scenario.program.caption(self.action)
    }

    /// Runs one slice, counting only.
    pub fn count_slice(&mut self) -> Result<Progress, Diagnostic> {
        self.count_towards(u64::MAX)
    }

    pub fn reading(&self) -> Reading {
        let (machine, action) = (&self.machine, self.action);
        Reading {
            action,
            resets: machine.platform.hardware.tally.resets,
            counters: machine.counters(),
            breakdowns: machine.breakdowns(),
        }
    }

    /// Runs the next action, if there is one, and tells `listen` of its steps.
    pub fn record_action(&mut self, listen: &mut dyn FnMut(Event)) -> Result<Progress, Diagnostic> {
        self.record_until_paused(&mut |event| {
            listen(event);
            Ok(())
        })?;
        Ok(self.progress())
    }

    pub fn report(&self) -> Report {
        let (label, counters) = (&self.lane.label, self.machine.counters());
        let unmet = counters.named().into_iter().filter_map(|(name, found)| {
            let (_, expected) =
                self.lane.expect.iter().find(|(key, expected)| key == name && *expected != found)?;
            Some(self.mismatch(
                name,
                &expected.to_string(),
                &found.to_string(),
                &["expect".into(), label.as_str().into()],
            ))
        });
        let mismatches =
            self.mismatches.iter().cloned().chain(unmet).map(|error| self.scenario.locate(error)).collect();
        Report {
            label: label.clone(),
            scheme: self.lane.scheme.name,
            counters,
            breakdowns: self.machine.breakdowns(),
            mismatches,
        }
    }

    /// Runs one slice, stopping early before action `end`.
    pub fn count_towards(&mut self, end: u64) -> Result<Progress, Diagnostic> {
        let (end, limit) = (end.min(self.scenario.program.actions), self.effort + SLICE);
        while self.action < end && self.effort < limit {
            let room = (end - self.action).min(limit - self.effort);
            self.perform(room, &mut Silent).or_else(|halt| self.explain(halt))?;
        }
        Ok(self.progress())
    }

    /// Runs the next action. If `listener` pauses it, the machine stays as it was at that step.
    pub(super) fn record_until_paused(&mut self, mut listener: Listener) -> Result<(), Diagnostic> {
        if self.action >= self.scenario.program.actions {
            return Ok(());
        }
        self.perform(1, &mut listener).or_else(|halt| self.explain(halt))
    }

    /// Performs the next action, or up to `room` if they are accesses of one workload or trace.
    fn perform<R: Recorder>(&mut self, room: u64, recorder: &mut R) -> Flow {
        let scenario = self.scenario.clone();
        let action = scenario.program.action(self.action);
        let count = room.min(action.run_length());
        let writes = |machine: &Machine| {
            machine.platform.hardware.tally.writes.iter().sum::<u64>() + machine.clock.ticks
        };
        let written = writes(&self.machine);
        let outcome = self.machine.perform(&action, count, recorder)?;
        scenario.check_image()?;
        self.action += count;
        self.effort += count + writes(&self.machine).saturating_sub(written);

        if let (Op::Read(access) | Op::Write(access) | Op::Execute(access), Some(outcome)) =
            (action.op, outcome)
            && let Some(expectation) =
                access.expect.as_ref().filter(|_| self.mismatches.len() < MAX_MISMATCHES)
        {
            let path = [action.path(), vec!["expect".into()]].concat();
            for (key, expected, found) in expectation.unmet(outcome) {
                self.mismatches.push(self.mismatch(key, &expected, &found, &path));
            }
        }
        Ok(())
    }

    fn mismatch(&self, key: &str, expected: &str, found: &str, path: &[Segment]) -> InputError {
        let message =
            format!("Under \"{}\", expected {key} to be {expected}, but got {found}.", self.lane.label);
        InputError::new(message, "`pagewalk run --explain` shows every step.").at(key).under(path)
    }

    fn explain(&self, halt: Halt) -> Result<(), Diagnostic> {
        match halt {
            Halt::Paused => Ok(()),
            Halt::Refused(error) => {
                Err(self.scenario.locate(error.under(&self.scenario.program.action(self.action).path())))
            }
        }
    }

    fn progress(&self) -> Progress {
        let actions = self.scenario.program.actions;
        Progress { done: self.action >= actions, action: self.action, actions }
    }
}
