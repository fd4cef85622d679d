//! Going to any step, by replaying from the nearest checkpoint.

use std::rc::Rc;

use super::checkpoints::Checkpoints;
use super::run::SLICE;
use super::{Progress, Run, StepQuery};
use crate::events::{Counters, Event, Halt};
use crate::machine::Machine;
use crate::scenario::{Diagnostic, Lane, Scenario};

/// How many of one action's events are kept at a time. Only bulk operations have more.
const WINDOW: u64 = 1024;

/// Where a timeline is to go.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Numbers past the end mean the last.
    To { action: u64, event: u64 },
    /// The next such step. If there is none, the timeline stays where it is.
    Until(StepQuery),
}

#[derive(Clone, Copy)]
enum Goal {
    Reach {
        action: u64,
        event: u64,
    },
    /// Search from this step on.
    Find {
        query: StepQuery,
        action: u64,
        event: u64,
    },
}

/// Some of the events of one action.
#[derive(Clone, Default)]
pub(super) struct EventWindow {
    pub action: u64,
    pub first: u64,
    pub events: Vec<Event>,
    pub total: u64,
    pub counters_before: Counters,
    pub running_after: Option<Rc<str>>,
}

/// One lane of a scenario, stopped at one step.
pub struct Timeline {
    pub(super) checkpoints: Checkpoints,
    /// The run that moves go on from.
    pub(super) cursor: Run,
    pub(super) window: EventWindow,
    pub(super) event: u64,
    /// The machine just after the current step.
    pub(super) present: Machine,
    goal: Option<Goal>,
}

impl Timeline {
    pub fn open(scenario: Rc<Scenario>, lane: Lane) -> Result<Timeline, Diagnostic> {
        let cursor = Run::new(scenario, lane)?;
        let (checkpoints, present) = (Checkpoints::new(cursor.clone()), cursor.machine.clone());
        let mut timeline =
            Timeline { checkpoints, cursor, window: EventWindow::default(), event: 0, present, goal: None };
        timeline.settle(0)?;
        Ok(timeline)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.cursor.scenario
    }

    /// Starts a move, in place of any unfinished one. `work` carries it out.
    pub fn begin(&mut self, goal: Move) {
        let last = self.cursor.scenario.program.actions.saturating_sub(1);
        self.goal = Some(match goal {
            Move::To { action, .. } if action > last => Goal::Reach { action: last, event: u64::MAX },
            Move::To { action, event } => Goal::Reach { action, event },
            Move::Until(query) => Goal::Find { query, action: self.window.action, event: self.event + 1 },
        });
    }

    /// Does one slice of the move. After a diagnostic the timeline is still at its last step.
    pub fn work(&mut self) -> Result<Progress, Diagnostic> {
        if let Some(goal) = self.goal.take() {
            self.goal =
                self.pursue(goal).inspect_err(|_| self.cursor = self.checkpoints.before(0).clone())?;
        }
        Ok(Progress {
            done: self.goal.is_none(),
            action: self.cursor.action,
            actions: self.cursor.scenario.program.actions,
        })
    }

    /// Returns what is left to do.
    fn pursue(&mut self, goal: Goal) -> Result<Option<Goal>, Diagnostic> {
        let (Goal::Reach { action, event } | Goal::Find { action, event, .. }) = goal;
        let checkpoint = self.checkpoints.before(action);
        if !(checkpoint.action..=action).contains(&self.cursor.action) {
            self.cursor = checkpoint.clone();
        }
        self.cursor.count_towards(action)?;
        self.checkpoints.offer(&self.cursor);
        match goal {
            _ if self.cursor.action < action => Ok(Some(goal)),
            Goal::Reach { .. } => self.settle(event).map(|()| None),
            Goal::Find { query, .. } => self.search(query, event),
        }
    }

    fn search(&mut self, query: StepQuery, mut from: u64) -> Result<Option<Goal>, Diagnostic> {
        let limit = self.cursor.effort + SLICE;
        while self.cursor.effort < limit {
            let (action, mut number, mut found) = (self.cursor.action, 0, None);
            let mut is_sought = query.matcher();
            let progress = self.cursor.record_action(&mut |event| {
                found = found.or((is_sought(&event) && number >= from).then_some(number));
                number += 1;
            })?;
            if found.is_some() || progress.done {
                return Ok(found.map(|event| Goal::Reach { action, event }));
            }
            from = 0;
        }
        Ok(Some(Goal::Find { query, action: self.cursor.action, event: 0 }))
    }

    /// Stops at a step of the action that the cursor is about to perform.
    fn settle(&mut self, event: u64) -> Result<(), Diagnostic> {
        let known = self.window.action == self.cursor.action && self.window.total > 0;
        let mut window = if known { self.window.clone() } else { self.record(0)? };
        let event = event.min(window.total - 1);
        if window.first != event / WINDOW * WINDOW {
            window = self.record(event / WINDOW * WINDOW)?;
        }
        let (mut paused, mut steps) = (self.cursor.clone(), 0..event);
        paused.record_until_paused(&mut |_| steps.next().map(drop).ok_or(Halt::Paused))?;
        (self.window, self.event, self.present) = (window, event, paused.machine);
        Ok(())
    }

    fn record(&self, first: u64) -> Result<EventWindow, Diagnostic> {
        let counters_before = self.cursor.machine.counters();
        let mut window =
            EventWindow { action: self.cursor.action, first, counters_before, ..EventWindow::default() };
        let mut run = self.cursor.clone();
        run.record_action(&mut |event| {
            window.events.extend((first..first + WINDOW).contains(&window.total).then_some(event));
            window.total += 1;
        })?;
        window.running_after = run.machine.vm.os.as_ref().and_then(|os| Some(os.running()?.name.clone()));
        if window.total == 0 {
            (window.events, window.total) =
                (vec![Event::NoEffect { why: "The program is empty. Type an address to access it." }], 1);
        }
        Ok(window)
    }
}
