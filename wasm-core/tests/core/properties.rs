use pagewalk_core::events::{Actor, Breakdowns, Event, Outcome};
use pagewalk_core::scenario::{Diagnostic, Lane, Scenario};
use pagewalk_core::timeline::{Move, StepKind, StepQuery, Timeline};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::model::{machines, scenario, steps};
use crate::support::*;

/// The first of each depth, and the first emulator, is the one that the others are compared with.
pub fn schemes() -> Vec<Value> {
    vec![
        json!("native"),
        json!("nested"),
        json!("shadow"),
        json!({ "scheme": "shadow", "label": "unsync", "sync": "unsync" }),
        json!({ "scheme": "shadow", "label": "kvm", "sync": "kvm" }),
        json!("agile"),
        json!({ "scheme": "agile", "label": "eager", "threshold": 1 }),
        json!({ "scheme": "agile", "label": "pinned", "nestedLevels": 2 }),
        // Thresholds that a program of fifty steps crosses in both directions.
        json!({ "scheme": "dsp", "missesUpper": 0.2, "faultsUpper": 100, "faultsLower": 0, "ratioUpper": 0.4, "ratioLower": 0.3, "sync": "unsync" }),
        json!("tpt"),
        json!({ "scheme": "tpt", "label": "slow", "checks": "serial", "repair": "at-tick" }),
        json!({ "scheme": "nested", "label": "folded", "depth": 2 }),
        json!({ "scheme": "dmt", "label": "dmt0", "depth": 0 }),
        json!({ "scheme": "dmt", "registers": 2 }),
        json!("pvdmt"),
        json!({ "scheme": "dmt", "label": "dmt2", "depth": 2, "bubble": 0.99 }),
        json!({ "scheme": "pvdmt", "label": "pvdmt2", "depth": 2, "registers": 3 }),
        json!("xen-pv"),
        json!({ "scheme": "asap", "label": "asap0", "depth": 0 }),
        json!({ "scheme": "asap", "registers": 2 }),
        // So small that every program evicts and grows.
        json!({ "scheme": "ecpt", "label": "ecpt0", "depth": 0, "slots": 1 }),
        json!({ "scheme": "ecpt", "slots": 4 }),
        json!({ "scheme": "fpt", "label": "fpt0", "depth": 0 }),
        json!("fpt"),
        json!("soft-mmu"),
        json!({ "scheme": "soft-mmu", "label": "tiny", "entries": 2 }),
        json!("espt"),
        json!("hspt"),
        json!({ "scheme": "hspt", "label": "shared", "organization": "shared", "prefill": 3 }),
        json!({ "scheme": "hspt", "label": "group", "organization": "group", "windows": 2 }),
    ]
}

/// Those of `schemes` that can take the machine's guest.
pub fn schemes_for(machine: &Value) -> Vec<Value> {
    let mut schemes = schemes();
    let name = |scheme: &Value| scheme.get("scheme").unwrap_or(scheme).as_str().unwrap().to_owned();
    let (format, levels) =
        (machine["guest"]["format"].as_str().unwrap(), machine["guest"]["levels"].as_u64().unwrap());
    let (host, is_small) = (&machine["host"]["format"], |side: &str| machine[side]["pageSize"] == 4096);
    schemes.retain(|scheme| match name(scheme).as_str() {
        _ if host == "flat" && scheme["depth"] == 2 => false,
        "dmt" | "pvdmt" | "asap" => format != "armv7" && host != "flat",
        "ecpt" => format == "x86-64" && host == "ept",
        "fpt" => format == "x86-64" && host == "ept" && is_small("guest") && is_small("host"),
        "soft-mmu" | "espt" | "hspt" => levels < 4,
        _ => true,
    });
    // An emulator's walk cache is for its host's table.
    for scheme in
        schemes.iter_mut().filter(|scheme| ["soft-mmu", "espt", "hspt"].contains(&name(scheme).as_str()))
    {
        let mut lane = if scheme.is_string() { json!({ "scheme": scheme }) } else { scheme.clone() };
        lane["machine"] = json!({ "walkCache": if machine["walkCache"].is_null() { json!("off") } else { json!([2, 2, 2]) } });
        *scheme = lane;
    }
    schemes
}

fn lanes() -> impl Strategy<Value = (Value, Value)> {
    machines().prop_flat_map(|machine| (select(schemes_for(&machine)), Just(machine)))
}

/// `PROPTEST_FACTOR` multiplies the number of cases, for a longer search.
pub fn seeded(cases: u32) -> ProptestConfig {
    let factor = std::env::var("PROPTEST_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    ProptestConfig {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn go(timeline: &mut Timeline, goal: Move) {
    timeline.begin(goal);
    while !timeline.work().unwrap().done {}
}

/// Stops at the end of every action, and takes a snapshot there.
fn inspect_each_action(document: &Value) -> Result<(), Diagnostic> {
    let scenario = Scenario::parse(&document.to_string())?;
    let mut timeline = Timeline::open(scenario.clone(), scenario.lanes[0].clone())?;
    for action in 0..scenario.program.actions {
        timeline.begin(Move::To { action, event: u64::MAX });
        while !timeline.work()?.done {}
        assert_eq!(timeline.snapshot().action, action);
    }
    Ok(())
}

fn tampering() -> impl Strategy<Value = Value> {
    let address = || select(&["r0", "r0+2MiB", "r1", "r2"]);
    prop_oneof![
        (select(&["guest", "host", "shadow", "twin", "outer", "folded"]), address(), 1..=4u8, 0..64u8)
            .prop_map(|(target, address, level, bit)| json!({ "op": "poke", "target": target, "address": address, "level": level, "flip": bit })),
        (address(), 1..=4u8, 1..=4u8, 0..40u8).prop_map(|(address, table, level, bit)| {
            json!({ "op": "poke", "target": "host", "address": address, "guestLevel": table, "level": level, "flip": bit })
        }),
        (select(&["tag", "address-map", "write-count", "tlb", "walk-cache"]), address(), 0..64u8).prop_map(|(target, address, bit)| json!({ "op": "poke", "target": target, "address": address, "flip": bit })),
        (select(&["guest", "host", "outer"]), 0..2u8, 0..4u8, 0..64u8)
            .prop_map(|(layer, index, word, bit)| json!({ "op": "poke", "target": "dmt-register", "layer": layer, "index": index, "word": word, "flip": bit })),
        (select(&["gtea", "soft-tlb", "mmt"]), 0..2u8, 0..2u8, 0..64u8).prop_map(|(target, index, word, bit)| json!({ "op": "poke", "target": target, "index": index, "word": word, "flip": bit })),
        (select(&["guest", "twin"]), address(), 0..64u8).prop_map(|(target, address, bit)| json!({ "op": "set-entry", "target": target, "address": address, "flip": bit })),
        (select(&["guestRoot", "hostRoot", "outerRoot", "foldedRoot", "shadowRoot", "agileMode", "tptRoot", "machineRoot", "tptTag", "tagBase", "ioEnd", "instructions"]), 0..52u8)
            .prop_map(|(register, bit)| json!({ "op": "poke", "target": "register", "register": register, "flip": bit })),
    ]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_scheme_agrees_with_a_plain_map(steps in steps(), machine in machines()) {
        let schemes = schemes_for(&machine);
        let flattens = schemes.iter().any(|scheme| scheme == "fpt");
        let (document, answers) = scenario(&steps, schemes.into(), machine, flattens);
        let scenario = parse(&document);
        let lanes: Vec<Vec<Outcome>> = (0..scenario.lanes.len()).map(|lane| record(start(&scenario, lane)).outcomes).collect();
        for (outcomes, lane) in lanes.iter().zip(&scenario.lanes) {
            let byte = |outcome: &Outcome| if let Outcome::Completed { value, .. } = outcome { Some(value.0 as u8) } else { None };
            prop_assert_eq!(&outcomes.iter().map(byte).collect::<Vec<_>>(), &answers, "{}: {}", lane.label, document);
            let physical = |outcomes: &[Outcome]| outcomes.iter().map(|outcome| json!(outcome)["physical"].clone()).collect::<Vec<_>>();
            let kind = |lane: &Lane| (lane.hosting().depth, lane.hosting().emulated);
            let peer = scenario.lanes.iter().position(|other| kind(other) == kind(lane)).unwrap();
            prop_assert_eq!(physical(outcomes), physical(&lanes[peer]), "{}: {}", lane.label, document);
        }
    }

    #[test]
    fn counting_equals_recording(steps in steps(), (scheme, mut machine) in lanes(), pattern in select(&["random", "zipf", "graph", "switching"]), cached: bool) {
        machine["caches"] = if cached { json!([{ "size": 512, "ways": 2 }, { "size": 4096 }]) } else { json!("off") };
        let (mut document, _) = scenario(&steps, json!([scheme]), machine, scheme.to_string().contains("fpt"));
        let workload = json!({ "op": "workload", "pattern": pattern, "region": "r1", "count": 40, "writes": 0.3 });
        document["program"].as_array_mut().unwrap().push(json!({ "op": "repeat", "times": 2, "program": [workload] }));
        let mut counted = start(&parse(&document), 0);
        let recorded = record(counted.clone());
        while !counted.count_slice().unwrap().done {}
        prop_assert_eq!((counted.machine.counters(), &counted.machine.breakdowns()), (recorded.counters, &recorded.breakdowns));
        let Breakdowns { causes, sites, .. } = &recorded.breakdowns;
        let spent_on = |wanted: fn(&str) -> bool| causes.0.iter().filter(|(cause, _)| wanted(cause)).map(|(_, cycles)| cycles).sum::<u64>();
        prop_assert_eq!(spent_on(|_| true), recorded.counters.cycles);
        let by_site = sites.iter().fold((0, 0), |(references, cycles), site| (references + site.references, cycles + site.cycles));
        prop_assert_eq!(by_site, (recorded.counters.references, spent_on(|cause| cause == "references")));

        let count = |matches: fn(&Event) -> bool| recorded.events.iter().filter(|event| matches(event)).count() as u64;
        let probes = recorded.each("ecpt", "probes").as_array().unwrap().iter().map(|probes| probes.as_array().map_or(0, Vec::len)).sum::<usize>() as u64;
        let references = probes + count(|event| matches!(event, Event::EntryRead(read) if read.by == Actor::Hardware && !read.in_register)) + recorded.each("tag-check", "frame").as_array().unwrap().len() as u64;
        prop_assert_eq!((references, count(|event| matches!(event, Event::Exit { .. }))), (recorded.counters.references, recorded.counters.vm_exits));
    }

    #[test]
    fn tampering_never_panics(steps in steps(), (scheme, machine) in lanes(), edits in prop::collection::vec((any::<Index>(), tampering()), 1..12)) {
        let (mut document, _) = scenario(&steps, json!([scheme]), machine, scheme.to_string().contains("fpt"));
        let program = document["program"].as_array_mut().unwrap();
        let (length, tampered, mut removed) = (program.len(), edits.len(), 0);
        edits.into_iter().for_each(|(place, edit)| program.insert(place.index(program.len() + 1), edit));
        // An edit may be refused, as one of bit 40 is in a four-byte entry. The rest must then run without it.
        while let Err(refused) = inspect_each_action(&document) {
            let number = refused.path.strip_prefix("program[").and_then(|rest| rest.split(']').next()?.parse().ok());
            prop_assert!(number.is_some() && !refused.hint.is_empty(), "{refused:?}");
            document["program"].as_array_mut().unwrap().remove(number.unwrap());
            removed += 1;
        }
        prop_assert!(removed <= tampered + length / 2, "{removed} operations were refused, which leaves too little: {document}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn seeking_equals_running(steps in steps(), (scheme, machine) in lanes(), stops in any::<[(Index, Index); 5]>()) {
        let (mut document, _) = scenario(&steps, json!([scheme]), machine, scheme.to_string().contains("fpt"));
        // Long enough for several checkpoints.
        let workload = json!({ "op": "workload", "pattern": "random", "region": "r0", "count": 20_000 });
        let program = document["program"].as_array_mut().unwrap();
        program.insert(program.len() / 2, workload);
        let scenario = parse(&document);
        let open = || Timeline::open(scenario.clone(), scenario.lanes[0].clone()).unwrap();
        let mut wanderer = open();
        go(&mut wanderer, Move::To { action: u64::MAX, event: 0 });

        for (operation, event) in stops {
            let action = *operation.get(&scenario.program.starts);
            let mut run = start(&scenario, 0);
            let mut events = Vec::new();
            while run.action <= action {
                events.clear();
                run.record_action(&mut |event| events.push(event)).unwrap();
            }
            let event = event.index(events.len()) as u64;
            let mut direct = open();
            [&mut wanderer, &mut direct].into_iter().for_each(|timeline| go(timeline, Move::To { action, event }));
            let snapshot = wanderer.snapshot();
            prop_assert_eq!(json!(snapshot.events[(event - snapshot.first_event) as usize]), json!(events[event as usize]));
            prop_assert_eq!(json!((snapshot, wanderer.list("tlb"))), json!((direct.snapshot(), direct.list("tlb"))));

            go(&mut wanderer, Move::To { action, event: u64::MAX });
            prop_assert_eq!(wanderer.snapshot().counters, run.machine.counters());
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn mangled_text_is_refused_or_runs(cuts in prop::collection::vec((any::<Index>(), select(&["", "0", "99", "-", "\"", "_", "é", "[", "}", "ffffffffff", ","])), 1..3)) {
        let toy = json!({ "indexBits": [5, 5], "offsetBits": 5, "entryBytes": 4, "validBit": 0, "frameShift": 8, "frameBits": 12, "writableBit": 1, "hugeBit": 2 });
        let mut text = json!({
            "machine": { "guest": { "format": toy }, "host": { "format": toy }, "tlb": [{ "entries": 4, "ways": 2 }], "walkCache": [1], "physicalBits": 20 },
            "processes": [{ "name": "a", "regions": [{ "name": "r", "start": 64, "size": 256, "populate": true }] }],
            "program": [{ "op": "write", "address": "r+31", "size": 2, "value": 9 }, { "op": "fork", "process": "b" }, { "op": "unmap", "address": 64, "size": 32 }],
        }).to_string();
        for (place, insert) in cuts {
            let digits: Vec<usize> = text.char_indices().filter(|(_, letter)| !letter.is_alphabetic()).map(|(at, _)| at).collect();
            let at = *place.get(&digits);
            text.replace_range(at..=at, insert);
        }
        let result = Scenario::parse(&text).and_then(|scenario| scenario.lanes.iter().try_for_each(|lane| {
            Timeline::open(scenario.clone(), lane.clone())?.overview().map(drop)
        }));
        prop_assert!(result.err().is_none_or(|diagnostic| diagnostic.line.is_some() && !diagnostic.hint.is_empty()));
    }
}

#[test]
fn running_to_the_next_miss_skips_hits_and_stays_put_at_the_end() {
    let hits = json!({ "op": "repeat", "times": 40_000, "program": [read("heap")] });
    let scenario = parse(&document("native".into(), json!({}), json!([hits, read("heap+0x1000")])));
    let mut timeline = Timeline::open(scenario.clone(), scenario.lanes[0].clone()).unwrap();
    let stops = [StepKind::Miss; 3].map(|sought| {
        go(&mut timeline, Move::Until(StepQuery::Step(sought)));
        let position = timeline.snapshot().position;
        (position.operation, position.iteration, position.event)
    });
    assert_eq!(stops, [(0, 0, 1), (1, 0, 1), (1, 0, 1)]);
}
