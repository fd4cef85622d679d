//! Flat host tables, and flattened page tables.

use pagewalk_core::timeline::Run;
use serde_json::{Value, json};

use crate::support::*;

fn error(scheme: Value, machine: Value) -> String {
    let scenario = parse(&document(scheme, machine, json!([])));
    Run::new(scenario.clone(), scenario.lanes[0].clone()).err().unwrap().hint
}

#[test]
fn a_flat_table_takes_eight_bytes_for_each_guest_frame() {
    let flat = |size| {
        let map =
            json!({ "op": "map", "name": "big", "start": "0x100000000", "size": size, "populate": true });
        let recorded = run("nested", json!({ "host": { "format": "flat" } }), json!([map, read("big")]));
        assert_eq!(recorded.walk_lengths(), json!({ "9": 1 }));
        json!(recorded.breakdowns.table_bytes)["host"].as_u64().unwrap()
    };
    // The guest's memory doubles, from 1 GiB.
    assert_eq!(flat("1536MiB") - flat("768MiB"), (1 << 30) / 4096 * 8);
}

#[test]
fn a_flattened_process_has_two_nodes_of_2_mib_for_its_first_page() {
    let recorded = run(
        json!({ "scheme": "fpt", "depth": 0 }),
        json!({ "walkCache": [2, 4, 32] }),
        json!([read("heap"), read("heap+0x400000")]),
    );
    assert_eq!(
        (recorded.counters.table_bytes, recorded.walk_lengths()),
        (2 * (4 << 20), json!({ "1": 1, "2": 1 }))
    );
}

#[test]
fn what_is_not_supported_is_told_what_would_work() {
    assert!(error("fpt".into(), json!({ "guest": { "pageSize": "2MiB" } })).contains("4KiB or 1GiB"));
    assert!(error("ecpt".into(), json!({ "host": { "format": "npt" } })).contains("x86-64 on ept"));
    assert!(error("asap".into(), json!({ "host": { "format": "flat" } })).contains("x86-64 on ept"));
    assert!(
        error(json!({ "scheme": "nested", "depth": 2 }), json!({ "host": { "format": "flat" } }))
            .contains("depth 1")
    );
}
