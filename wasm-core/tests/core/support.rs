use std::rc::Rc;

use pagewalk_core::events::{Breakdowns, Counters, Event, Outcome};
use pagewalk_core::scenario::Scenario;
use pagewalk_core::timeline::{Report, Run};
use serde_json::{Value, json};

pub struct Recorded {
    pub events: Vec<Event>,
    pub outcomes: Vec<Outcome>,
    pub counters: Counters,
    pub breakdowns: Breakdowns,
}

pub fn parse(document: &Value) -> Rc<Scenario> {
    Scenario::parse(&document.to_string()).unwrap()
}

pub fn start(scenario: &Rc<Scenario>, lane: usize) -> Run {
    Run::new(scenario.clone(), scenario.lanes[lane].clone()).unwrap()
}

pub fn record(mut run: Run) -> Recorded {
    let mut events = Vec::new();
    let label = run.lane().label.clone();
    while !run.record_action(&mut |event| events.push(event)).expect(&label).done {}
    let outcomes = events
        .iter()
        .filter_map(|event| if let Event::Done { outcome, .. } = event { Some(*outcome) } else { None });
    let report = run.report();
    assert_eq!(report.mismatches, []);
    Recorded {
        outcomes: outcomes.collect(),
        events,
        counters: report.counters,
        breakdowns: report.breakdowns,
    }
}

pub fn count(mut run: Run) -> Report {
    while !run.count_slice().unwrap().done {}
    run.report()
}

/// Two processes, each with a populated "heap" and an empty "fresh" region.
pub fn document(scheme: Value, machine: Value, program: Value) -> Value {
    let regions = json!([
        { "name": "heap", "start": "0x7f3a2c400000", "size": "8MiB", "populate": true },
        { "name": "fresh", "start": "0x10000000", "size": "8MiB" },
    ]);
    let processes = json!([{ "name": "a", "regions": regions }, { "name": "b", "regions": regions }]);
    json!({ "schemes": [scheme], "machine": machine, "processes": processes, "program": program })
}

pub fn run(scheme: impl Into<Value>, machine: Value, program: Value) -> Recorded {
    record(start(&parse(&document(scheme.into(), machine, program)), 0))
}

pub fn read(address: &str) -> Value {
    json!({ "op": "read", "address": address })
}

pub fn write(address: &str) -> Value {
    json!({ "op": "write", "address": address })
}

pub fn op(name: &str) -> Value {
    json!({ "op": name })
}

pub fn protect(address: &str, size: &str) -> Value {
    json!({ "op": "protect", "address": address, "size": size, "permissions": "r" })
}

impl Recorded {
    /// One key of each step of a kind.
    pub fn each(&self, kind: &str, key: &str) -> Value {
        self.events
            .iter()
            .map(|event| json!(event))
            .filter(|event| event["kind"] == kind || event["step"] == kind)
            .map(|event| event[key].clone())
            .collect()
    }

    pub fn walk_lengths(&self) -> Value {
        json!(self.breakdowns.walk_lengths)
    }

    /// Each access as "ok", or as its fault's name and code.
    pub fn endings(&self) -> Vec<String> {
        let ending = |outcome| {
            let json = serde_json::to_value(outcome).unwrap();
            let words: Vec<&str> =
                ["fault", "errorCode", "exitInfo"].iter().filter_map(|key| json[key].as_str()).collect();
            if words.is_empty() { "ok".to_owned() } else { words.join(" ") }
        };
        self.outcomes.iter().map(ending).collect()
    }

    pub fn exits(&self) -> Value {
        json!(self.breakdowns.vm_exits)
    }
}

/// Each access is an operation and an address, with "s" before the operation for the supervisor.
pub fn program_of(accesses: &[(&str, u64)]) -> Vec<Value> {
    let access = |&(op, address): &(&str, u64)| match op.strip_prefix("s ") {
        Some(op) => json!({ "op": op, "address": format!("{address:#x}"), "mode": "supervisor" }),
        None => json!({ "op": op, "address": format!("{address:#x}") }),
    };
    accesses.iter().map(access).collect()
}

pub fn dump(machine: Value, registers: Value, memory: Value, accesses: &[(&str, u64)]) -> Recorded {
    let program = program_of(accesses);
    record(start(
        &parse(&json!({ "machine": machine, "registers": registers, "memory": memory, "program": program })),
        0,
    ))
}

/// Each access as its physical address, or as its fault's code.
pub fn results(recorded: &Recorded) -> Vec<String> {
    let result = |(outcome, ending): (_, String)| {
        json!(outcome)["physical"].as_str().map_or(ending, |physical| format!("at {physical}"))
    };
    recorded
        .outcomes
        .iter()
        .zip(recorded.endings())
        .map(result)
        .map(|text| text.replace("page-fault ", ""))
        .collect()
}

pub fn native(guest: Value, root: u64, memory: Value, accesses: &[(&str, u64)]) -> Vec<String> {
    results(&dump(json!({ "guest": guest }), json!({ "guestRoot": root }), memory, accesses))
}
