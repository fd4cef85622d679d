//! The only code that knows about JavaScript. Values cross as JSON; a thrown string is a `Diagnostic`.

mod files;
mod scripts;

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;

use self::files::TraceStoreHandle;
use crate::events::{Event, Site};
use crate::input_error::InputError;
use crate::scenario::{self, Diagnostic, Lane, Scenario};
use crate::schemes::SCHEMES;
use crate::timeline::{Move, Run, StepQuery, Timeline};

type Json = String;
type Thrown<T> = Result<T, Json>;

/// A recorded slice ends once it has this many events, to keep each message small.
const EVENTS_PER_SLICE: usize = 4096;

fn encode(value: impl Serialize) -> Json {
    serde_json::to_string(&value).expect("transfer types are plain data")
}

fn thrown(error: InputError) -> Json {
    encode(Diagnostic::from(error))
}

fn decode<T: DeserializeOwned>(json: &str) -> Thrown<T> {
    scenario::read_json(json).map_err(encode)
}

#[wasm_bindgen]
pub fn schemes() -> Json {
    encode(SCHEMES)
}

/// The syntax tree of lenient JSON, for the editor and for files other than scenarios.
#[wasm_bindgen(js_name = syntaxTree)]
pub fn syntax_tree(text: &str) -> Thrown<Json> {
    scenario::syntax_tree(text).map(encode).map_err(encode)
}

/// All that this copy of the core has taken from the system. It never shrinks.
#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    core::arch::wasm32::memory_size(0) as f64 * 65536.0
}

/// A parsed scenario, and the lanes of it that were asked for.
#[wasm_bindgen]
pub struct ScenarioHandle {
    scenario: Rc<Scenario>,
    lanes: Vec<Lane>,
}

#[wasm_bindgen]
impl ScenarioHandle {
    /// Each of `names` is a lane's label or a scheme's name. With none, it has the scenario's own lanes.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, names: &str, store: &TraceStoreHandle) -> Thrown<ScenarioHandle> {
        let (scenario, names) =
            (Scenario::parse_with(text, &store.store).map_err(encode)?, decode::<Vec<String>>(names)?);
        let mut lanes = if names.is_empty() { scenario.lanes.clone() } else { Vec::new() };
        for name in names {
            lanes.extend(scenario.lanes_called(&name, &store.store).map_err(encode)?);
        }
        Ok(ScenarioHandle { scenario, lanes })
    }

    #[wasm_bindgen(getter, js_name = laneCount)]
    pub fn lane_count(&self) -> usize {
        self.lanes.len()
    }

    pub fn traces(&self) -> Json {
        encode(self.scenario.traces())
    }

    #[wasm_bindgen(getter)]
    pub fn actions(&self) -> f64 {
        self.scenario.program.actions as f64
    }

    /// The file as plain JSON, and the lanes.
    pub fn outline(&self) -> Json {
        encode((&self.scenario.document, self.lanes.iter().map(Lane::outline).collect::<Vec<_>>()))
    }

    pub fn run(&self, lane: usize) -> Thrown<RunHandle> {
        Run::new(self.scenario.clone(), self.lane(lane)?).map(RunHandle).map_err(encode)
    }

    pub fn timeline(&self, lane: usize) -> Thrown<TimelineHandle> {
        Timeline::open(self.scenario.clone(), self.lane(lane)?).map(TimelineHandle).map_err(encode)
    }

    fn lane(&self, number: usize) -> Thrown<Lane> {
        InputError::unless_within("The lane", number, 0..=self.lanes.len() - 1).map_err(thrown)?;
        Ok(self.lanes[number].clone())
    }
}

/// One lane, run forwards in slices.
#[wasm_bindgen]
pub struct RunHandle(Run);

#[wasm_bindgen]
impl RunHandle {
    pub fn lane(&self) -> Json {
        encode(self.0.lane_info())
    }

    /// One slice, which stops early before action `end`.
    pub fn count(&mut self, end: f64) -> Thrown<Json> {
        self.0.count_towards(end as u64).map(encode).map_err(encode)
    }

    pub fn reading(&self) -> Json {
        encode(self.0.reading())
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

    pub fn mappings(&self) -> Thrown<Json> {
        self.0.machine.mappings().map(encode).map_err(thrown)
    }

    /// The first few, of tables that may be anything.
    #[wasm_bindgen(js_name = firstMappings)]
    pub fn first_mappings(&self, most: usize) -> Json {
        encode(self.0.machine.first_mappings(most, 1 << 19).0)
    }

    pub fn excerpt(&self) -> Thrown<Json> {
        self.0.clone().excerpt().map(encode).map_err(encode)
    }

    pub fn report(&self) -> Json {
        encode(self.0.report())
    }
}

/// One lane, which can be moved to any step.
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

    pub fn find(&mut self, kind: &str) -> Thrown<()> {
        decode(kind).map(|kind| self.0.begin(Move::Until(StepQuery::Step(kind))))
    }

    #[wasm_bindgen(js_name = findWalk)]
    pub fn find_walk(&mut self, references: u32) {
        self.0.begin(Move::Until(StepQuery::Walk(references)));
    }

    #[wasm_bindgen(js_name = findReference)]
    pub fn find_reference(&mut self, site: u16) {
        self.0.begin(Move::Until(StepQuery::Reference(Site(site))));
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

    pub fn view(&self, request: &str) -> Thrown<Json> {
        let view = self.0.view(&decode(request)?);
        self.0.scenario().check_image().map(|()| encode(view)).map_err(thrown)
    }

    pub fn frame(&self, location: &str) -> Thrown<Json> {
        Ok(encode(self.0.frame(&decode(location)?)))
    }

    pub fn list(&mut self, structure: &str) -> Json {
        encode(self.0.list(structure))
    }
}
