//! The only code that knows about JavaScript. Values cross as JSON; a thrown string is a `Problem`.

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::events::Event;
use crate::refusal::Refusal;
use crate::scenario::{self, Lane, Problem, Scenario};
use crate::schemes::SCHEMES;
use crate::timeline::{Move, Run, Timeline};

type Json = String;
type Thrown<T> = Result<T, Json>;

/// A recorded slice ends once it has this many events, to keep each message small.
const EVENTS_PER_SLICE: usize = 4096;

fn encode(value: impl Serialize) -> Json {
    serde_json::to_string(&value).expect("transfer types are plain data")
}

fn decode<T: DeserializeOwned>(json: &str) -> Thrown<T> {
    scenario::read_json(json).map_err(encode)
}

#[wasm_bindgen]
pub fn schemes() -> Json {
    encode(SCHEMES)
}

#[wasm_bindgen]
pub struct ScenarioHandle {
    scenario: Rc<Scenario>,
    lanes: Vec<Lane>,
}

#[wasm_bindgen]
impl ScenarioHandle {
    /// Each of `names` is a lane's label or a scheme's name. With none, it has the scenario's own lanes.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, names: &str) -> Thrown<ScenarioHandle> {
        let (scenario, names) = (Scenario::parse(text).map_err(encode)?, decode::<Vec<String>>(names)?);
        let mut lanes = if names.is_empty() { scenario.lanes.clone() } else { Vec::new() };
        for name in names {
            lanes.extend(scenario.lanes_called(&name).map_err(encode)?);
        }
        Ok(ScenarioHandle { scenario, lanes })
    }

    #[wasm_bindgen(getter, js_name = laneCount)]
    pub fn lane_count(&self) -> usize {
        self.lanes.len()
    }

    /// Whether this build has the scheme of a lane. It must not be started otherwise.
    #[wasm_bindgen(js_name = canRun)]
    pub fn can_run(&self, lane: usize) -> Thrown<bool> {
        Ok(self.lane(lane)?.scheme.is_built())
    }

    pub fn run(&self, lane: usize) -> Thrown<RunHandle> {
        Run::new(self.scenario.clone(), self.lane(lane)?).map(RunHandle).map_err(encode)
    }

    pub fn timeline(&self, lane: usize) -> Thrown<TimelineHandle> {
        Timeline::open(self.scenario.clone(), self.lane(lane)?).map(TimelineHandle).map_err(encode)
    }

    fn lane(&self, number: usize) -> Thrown<Lane> {
        Refusal::unless_within("The lane", number, 0..=self.lanes.len() - 1)
            .map_err(|refusal| encode(Problem::from(refusal)))?;
        Ok(self.lanes[number].clone())
    }
}

#[wasm_bindgen]
pub struct RunHandle(Run);

#[wasm_bindgen]
impl RunHandle {
    pub fn lane(&self) -> Json {
        encode(self.0.lane_info())
    }

    pub fn count(&mut self) -> Thrown<Json> {
        self.0.count_slice().map(encode).map_err(encode)
    }

    /// The progress, and each action's caption and events: all of them, or only the ends of accesses.
    pub fn record(&mut self, everything: bool) -> Thrown<Json> {
        let (mut actions, mut seen) = (Vec::new(), 0);
        loop {
            let (say, mut events) = (self.0.next_caption(), Vec::new());
            let progress = self.0.record_action(&mut |event| {
                seen += 1;
                events.extend((everything || matches!(event, Event::Done { .. })).then_some(event));
            });
            let progress = progress.map_err(encode)?;
            actions.push((say, events));
            if progress.done || seen >= EVENTS_PER_SLICE {
                return Ok(encode((progress, actions)));
            }
        }
    }

    pub fn report(&self) -> Json {
        encode(self.0.report())
    }
}

#[wasm_bindgen]
pub struct TimelineHandle(Timeline);

#[wasm_bindgen]
impl TimelineHandle {
    pub fn overview(&self) -> Thrown<Json> {
        self.0.overview().map(encode).map_err(encode)
    }

    pub fn seek(&mut self, action: f64, event: f64) {
        self.0.begin(Move::To { action: action as u64, event: event as u64 });
    }

    pub fn find(&mut self, sought: &str) -> Thrown<()> {
        decode(sought).map(|sought| self.0.begin(Move::Until(sought)))
    }

    pub fn work(&mut self) -> Thrown<Json> {
        self.0.work().map(encode).map_err(encode)
    }

    pub fn snapshot(&mut self) -> Json {
        encode(self.0.snapshot())
    }

    pub fn table(&self, table: &str, first: u32, count: u32) -> Thrown<Json> {
        Ok(encode(self.0.machine().view_table(decode(table)?, first.into(), count.into())))
    }

    pub fn entry(&self, table: &str) -> Thrown<Json> {
        Ok(encode(self.0.machine().view_entry(decode(table)?)))
    }

    pub fn list(&mut self, structure: &str) -> Json {
        encode(self.0.list(structure))
    }
}
