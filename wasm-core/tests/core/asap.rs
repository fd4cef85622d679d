use serde_json::{Value, json};

use crate::support::*;

/// One cache that holds everything: 4 cycles for a hit, and 200 for a miss.
fn cached() -> Value {
    json!({ "caches": [{ "size": "1MiB", "ways": 16 }] })
}

fn walk_cycles(scheme: &str, depth: u8, machine: Value, program: Value) -> Value {
    json!(run(json!({ "scheme": scheme, "depth": depth }), machine, program).breakdowns.causes)["references"]
        .clone()
}

#[test]
fn a_cold_walk_waits_for_its_upper_levels_only() {
    let cycles = |scheme| walk_cycles(scheme, 0, cached(), json!([read("heap")]));
    assert_eq!([cycles("nested"), cycles("asap")], [4 * 200, 2 * 200 + 2 * 4]);
}

#[test]
fn a_prefetch_that_is_still_on_its_way_is_waited_for() {
    let program = json!([read("heap"), op("reset-counters"), read("heap+0x8000")]);
    // Three hits, and the leaf's line arrives 200 cycles after the miss.
    assert_eq!(
        ["nested", "asap"].map(|scheme| walk_cycles(scheme, 0, cached(), program.clone())),
        [3 * 4 + 200, 200]
    );
}

#[test]
fn every_prefetch_is_of_an_entry_that_the_walk_reads() {
    let recorded = run(
        "asap",
        cached(),
        json!([write("fresh"), op("clear-caches"), read("heap+0x615000"), read("fresh")]),
    );
    let (asked, read) = (recorded.each("prefetch", "physical"), recorded.each("entry-read", "physical"));
    let latest = asked.as_array().unwrap().iter().rev().take(2 * (2 + 5 * 2));
    assert_eq!(latest.filter(|entry| read.as_array().unwrap().contains(entry)).count(), 24);
}

#[test]
fn without_data_caches_or_a_register_nothing_is_gained() {
    let plain = |machine: Value, address| walk_cycles("nested", 0, machine, json!([read(address)]));
    assert_eq!(walk_cycles("asap", 0, json!({}), json!([read("heap")])), plain(json!({}), "heap"));
    // Of two regions of one size, the lower has the register.
    let recorded =
        run(json!({ "scheme": "asap", "depth": 0, "registers": 1 }), cached(), json!([read("heap")]));
    assert_eq!(json!(recorded.breakdowns.causes)["references"], plain(cached(), "heap"));
}
