//! Nested paging under two hypervisors.

use serde_json::{Value, json};

use crate::support::*;

fn folded() -> Value {
    json!({ "scheme": "nested", "depth": 2 })
}

fn after_warming(machine: Value, operations: Value) -> Recorded {
    let mut program = vec![read("heap"), op("clear-caches"), op("reset-counters")];
    program.extend(operations.as_array().unwrap().iter().cloned());
    run(folded(), machine, program.into())
}

#[test]
fn a_cold_walk_exits_once_for_each_guest_page_and_a_warm_one_never() {
    let cold = run(folded(), json!({}), json!([read("heap")]));
    assert_eq!((cold.exits(), cold.walk_lengths()), (json!({ "fill": 5 }), json!({ "24": 1 })));
    let warm = after_warming(json!({}), json!([read("heap")]));
    assert_eq!(
        (warm.exits(), json!(warm.breakdowns.references)),
        (json!({}), json!({ "guest": 4, "folded": 20 }))
    );
}

#[test]
fn the_guests_own_table_writes_do_not_exit() {
    assert_eq!(after_warming(json!({}), json!([protect("heap", "4KiB"), read("heap")])).exits(), json!({}));
}

#[test]
fn a_page_that_the_inner_hypervisor_lacks_costs_three_exits_and_its_trapped_write() {
    let host = json!({ "host": { "backing": "lazy" } });
    let taken = after_warming(
        host,
        json!([{ "op": "reclaim", "address": "heap" }, op("reset-counters"), read("heap")]),
    );
    assert_eq!(taken.exits(), json!({ "forward": 1, "tableWrite": 1, "resume": 1, "backing": 1 }));
}

#[test]
fn a_reclaim_traps_the_inner_hypervisors_write_and_its_flush_and_keeps_the_bytes() {
    let program = json!([
        { "op": "write", "address": "heap", "value": 7 },
        op("reset-counters"),
        { "op": "reclaim", "address": "heap" },
    ]);
    assert_eq!(
        run(folded(), json!({}), program.clone()).exits(),
        json!({ "forward": 1, "tableWrite": 1, "flush": 1, "resume": 1 })
    );
    let mut program = program.as_array().unwrap().clone();
    program.push(json!({ "op": "read", "address": "heap", "expect": { "value": 7 } }));
    let outcomes = json!(run(folded(), json!({}), program.into()).outcomes);
    assert_ne!(outcomes[0]["physical"], outcomes[1]["physical"]);
}

#[test]
fn hardware_reads_only_the_folded_table() {
    let poke = |target| json!({ "op": "poke", "target": target, "address": "heap", "flip": 12 });
    let physical = |operations| json!(after_warming(json!({}), operations).outcomes[1])["physical"].clone();
    let usual = physical(json!([read("heap")]));
    assert_eq!(physical(json!([poke("outer"), read("heap")])), usual);
    assert_ne!(physical(json!([poke("folded"), read("heap")])), usual);
    // A refill finds what the outer table says now.
    let dropped = json!({ "op": "poke", "target": "folded", "address": "heap", "value": 0 });
    assert_ne!(physical(json!([poke("outer"), dropped, read("heap")])), usual);
}
