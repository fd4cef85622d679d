use serde_json::{Value, json};

use crate::support::*;

fn workload(region: &str, count: u64) -> Value {
    json!({ "op": "workload", "pattern": "random", "region": region, "count": count })
}

fn compute(instructions: u64) -> Value {
    json!({ "op": "compute", "instructions": instructions })
}

#[test]
fn ticks_fall_inside_workloads_and_computation() {
    let recorded = run(
        "dsp",
        json!({ "interval": 100 }),
        json!([workload("heap", 250), compute(175), read("heap"), op("tick"), op("tick")]),
    );
    assert_eq!(recorded.each("sample", "instructions"), json!([100, 100, 100, 100, 26]));
}

#[test]
fn resetting_the_counters_leaves_the_interval_alone() {
    let recorded =
        run("dsp", json!({}), json!([read("heap"), op("reset-counters"), read("heap+0x1000"), op("tick")]));
    assert_eq!((recorded.each("sample", "misses"), recorded.counters.mode_switches), (json!([2]), 1));
}

#[test]
fn the_shadow_table_is_destroyed_on_leaving_and_refilled_on_return() {
    let (to_shadow, to_nested) = ([read("heap"), op("tick")], [read("fresh"), compute(10_000), op("tick")]);
    let left = [to_shadow.as_slice(), &[read("heap")], &to_nested].concat();
    let gone = run("dsp", json!({}), json!(left));
    assert_eq!(json!(gone.breakdowns.table_bytes).get("shadow"), None);
    let back = run(
        "dsp",
        json!({}),
        json!([left.as_slice(), &to_shadow, &[op("reset-counters"), read("heap")]].concat()),
    );
    assert_eq!(back.each("paging-mode", "shadow"), json!([true, false, true]));
    assert_eq!((back.exits(), back.counters.references), (json!({ "fill": 1 }), 1 + 4));
}

#[test]
fn thresholds_and_poked_counters_change_the_decision() {
    let program = |extra: &[Value]| json!([&[read("heap"), compute(49)], extra, &[op("tick")]].concat());
    let rules = |scheme: Value, extra: &[Value]| run(scheme, json!({}), program(extra)).each("rule", "rule");
    assert_eq!(rules("dsp".into(), &[]), json!([1]));
    assert_eq!(rules(json!({ "scheme": "dsp", "missesUpper": 30 }), &[]), json!([1, 2, 3, 4, 5, 6]));
    let faults = json!({ "op": "poke", "target": "register", "register": "guestFaults", "value": 1 });
    assert_eq!(rules("dsp".into(), &[faults]), json!([1, 2, 3, 4, 5]));
}

#[test]
fn the_preset_prices_a_miss_and_a_fault_as_the_paper_measured_them() {
    let cycles = |scheme: &str, measured: Value| {
        let mut document = document(
            scheme.into(),
            json!({ "preset": "dsp-2011" }),
            json!([write("r"), op("clear-caches"), op("reset-counters"), measured]),
        );
        document["processes"] =
            json!([{ "name": "a", "regions": [{ "name": "r", "start": "0x840_0000", "size": "4MiB" }] }]);
        record(start(&parse(&document), 0)).counters.cycles as i64
    };
    assert_eq!(cycles("nested", read("r")) - cycles("shadow", read("r")), 12);
    assert!((cycles("shadow", write("r+0x1000")) - cycles("nested", write("r+0x1000")) - 30_000).abs() < 50);
}
