//! A fault drops what was cached for its address, so a stale entry faults at most once.

use serde_json::{Value, json};

use crate::support::*;

fn writes_after_an_upper_entry_is_opened(scheme: &str, machine: Value, target: &str) -> Recorded {
    let set = |writable| json!({ "op": "poke", "target": target, "address": "heap", "level": 2, "writable": writable });
    run(scheme, machine, json!([set(false), read("heap"), set(true), write("heap"), write("heap")]))
}

#[test]
fn a_guest_with_a_stale_walk_cache_needs_no_invalidation() {
    for scheme in ["native", "nested"] {
        let recorded =
            writes_after_an_upper_entry_is_opened(scheme, json!({ "walkCache": [2, 4, 32] }), "guest");
        assert_eq!((recorded.endings(), recorded.counters.guest_faults), (vec!["ok".to_owned(); 3], 1));
        assert_eq!(recorded.each("invalidate", "scope"), json!([]));
    }
}

#[test]
fn a_stale_nested_walk_cache_faults_once() {
    let recorded =
        writes_after_an_upper_entry_is_opened("nested", json!({ "nestedWalkCache": [2, 4, 32] }), "host");
    assert_eq!(recorded.endings(), ["ok", "nested-page-fault 0x1aa", "ok"]);
}

#[test]
fn the_retry_starts_from_the_root_under_shadow_paging_and_emulators() {
    let program = json!([read("heap"), op("reset-counters"), read("heap+0x1000")]);
    let machine = json!({ "walkCache": [2, 4, 32] });
    assert_eq!(run("shadow", machine, program.clone()).counters.references, 1 + 4);

    let regions = json!([{ "name": "heap", "start": "0x400000", "size": "1MiB", "populate": true }]);
    let scenario = json!({
        "schemes": ["hspt"], "machine": { "guest": { "format": "sv39" }, "walkCache": [2, 4, 32] },
        "processes": [{ "name": "a", "regions": regions }], "program": program,
    });
    assert_eq!(record(start(&parse(&scenario), 0)).counters.references, 1 + 4);
}
