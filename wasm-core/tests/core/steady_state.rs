//! `steadyState`, warm-ups, and machines that are too large to write out.

use pagewalk_core::events::Counters;
use serde_json::{Value, json};

use crate::support::{count, document, op, parse, read, run, start};

fn workload(pattern: &str, count: u64) -> Value {
    json!({ "op": "workload", "pattern": pattern, "region": "heap", "count": count, "writes": 0.5 })
}

fn counters(scheme: &Value, machine: &Value, program: Value) -> Counters {
    let mut document = document(scheme.clone(), machine.clone(), program);
    for process in 0..2 {
        // A part of a table at each end, and whole ones between.
        document["processes"][process]["regions"][0] =
            json!({ "name": "heap", "start": "0x403f_0000", "size": 0x42_0000, "populate": true });
    }
    Counters { table_bytes: 0, ..count(start(&parse(&document), 0)).counters }
}

#[test]
fn a_steady_state_is_as_if_every_page_had_been_written() {
    let schemes = json!([
        "nested", "shadow", "agile", "tpt", "xen-pv", "pvdmt",
        { "scheme": "agile", "nestedLevels": 1 },
        { "scheme": "dsp", "start": "shadow" },
        { "scheme": "nested", "depth": 2 },
    ]);
    let machines = [
        json!({}),
        json!({ "guest": { "pageSize": "2MiB" } }),
        json!({ "host": { "pageSize": "2MiB", "format": "npt" } }),
        json!({ "guest": { "format": "x86-32" } }),
        json!({ "host": { "backing": "lazy" } }),
    ];
    let switch = |process| json!({ "op": "switch", "process": process });
    let touch_all =
        json!({ "op": "workload", "pattern": "strided", "region": "heap", "count": 0x420, "writes": 1 });
    let use_both = json!({ "op": "repeat", "times": 1, "program": [
        workload("strided", 0x420), switch("b"), workload("strided", 0x420), read("fresh"),
        { "op": "protect", "address": "heap+0x20000", "size": "8KiB", "permissions": "r" },
    ] });
    // Which accesses write follows from a workload's place in the program, so both programs have two before.
    let idle = workload("strided", 0);
    for (scheme, machine) in schemes
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|scheme| machines.iter().map(move |machine| (scheme, machine)))
    {
        let by_hand = json!([
            touch_all,
            switch("b"),
            touch_all,
            switch("a"),
            op("clear-caches"),
            op("reset-counters"),
            use_both
        ]);
        let mut steady = machine.clone();
        steady["steadyState"] = true.into();
        assert_eq!(
            counters(scheme, &steady, json!([idle, idle, use_both])),
            counters(scheme, machine, by_hand),
            "{scheme} on {machine}"
        );
    }
}

#[test]
fn an_emulator_in_a_steady_state_takes_no_signal() {
    let machine = |is_steady| json!({ "guest": { "format": "armv7" }, "steadyState": is_steady });
    let signals =
        |is_steady| counters(&"hspt".into(), &machine(is_steady), json!([workload("strided", 50)])).signals;
    assert_eq!([signals(false), signals(true)], [50, 0]);
}

#[test]
fn tables_for_128_gib_are_made_as_they_are_touched() {
    let mut ends = Vec::new();
    for scheme in [
        json!("nested"),
        json!("tpt"),
        json!("xen-pv"),
        json!("shadow"),
        json!({ "scheme": "nested", "depth": 2 }),
    ] {
        let heap = json!({ "name": "heap", "start": "0x7e00_0000_0000", "size": "128GiB", "populate": true });
        let mut run = start(
            &parse(&json!({
                "schemes": [scheme],
                "machine": { "steadyState": true },
                "processes": [{ "name": "app", "regions": [heap] }],
                "program": [workload("gups", 3000), read("heap+0x1_2345_6789")],
            })),
            0,
        );
        while run.count_towards(3000).unwrap().action < 3000 {}
        assert!(run.machine.platform.hardware.memory.resident_bytes() < 64 << 20, "{scheme}");
        let recorded = crate::support::record(run);
        assert_eq!([recorded.counters.vm_exits, recorded.counters.guest_faults], [0, 0], "{scheme}");
        ends.extend(recorded.outcomes);
    }
    // Under two hypervisors the frames are others.
    assert_eq!(ends[..4], [ends[0]; 4]);
}

#[test]
fn a_warm_up_is_the_start_of_the_same_accesses() {
    for pattern in ["zipf", "redis", "fork"] {
        let mut warmed = workload(pattern, 200);
        warmed["warmUp"] = 300.into();
        let [first, all, last] = [workload(pattern, 300), workload(pattern, 500), warmed]
            .map(|workload| counters(&"shadow".into(), &json!({}), json!([workload])));
        assert_eq!([last.accesses, last.cycles], [200, all.cycles - first.cycles], "{pattern}");
    }
}

#[test]
fn instructions_between_accesses_take_time() {
    let mut slow = workload("random", 100);
    slow["instructions"] = 24.into();
    let [plain, slow] = [workload("random", 100), slow]
        .map(|workload| run("native", json!({ "interval": 60 }), json!([workload])));
    assert_eq!(slow.counters.cycles - plain.counters.cycles, 2400);
    assert_eq!(
        slow.each("call", "automatic").as_array().unwrap().iter().filter(|tick| **tick == true).count(),
        2500 / 60
    );
}
