use serde_json::{Value, json};

use crate::support::*;

fn frames(recorded: &Recorded) -> Vec<Value> {
    recorded.outcomes.iter().map(|outcome| json!(outcome)["physical"].clone()).collect()
}

fn around(change: Value, value: u8) -> Value {
    let store = json!({ "op": "write", "address": "heap", "value": 9 });
    json!([store, op("reset-counters"), change, { "op": "read", "address": "heap", "expect": { "value": value } }])
}

#[test]
fn a_reclaimed_page_comes_back_whole_in_another_frame_for_one_exit() {
    for scheme in ["nested", "shadow", "agile", "dsp"] {
        let recorded = run(scheme, json!({}), around(json!({ "op": "reclaim", "address": "heap" }), 9));
        assert_ne!(frames(&recorded)[0], frames(&recorded)[1]);
        assert_eq!(
            (recorded.exits(), recorded.counters.guest_faults),
            (json!({ "backing": 1, "hostAction": 1 }), 0),
            "{scheme}"
        );
    }
}

#[test]
fn migration_moves_every_frame_and_leaves_them_backed() {
    let recorded = run("nested", json!({}), around(op("migrate"), 9));
    assert_ne!(frames(&recorded)[0], frames(&recorded)[1]);
    assert_eq!((recorded.exits(), recorded.counters.references), (json!({ "hostAction": 1 }), 24));
}

#[test]
fn a_balloon_costs_one_hypercall_and_the_pages_contents() {
    let balloon = json!({ "op": "balloon", "address": "heap", "size": "16KiB" });
    let recorded = run("nested", json!({}), around(balloon.clone(), 0));
    assert_eq!((recorded.exits(), recorded.counters.guest_faults), (json!({ "hypercall": 1 }), 1));
    assert_eq!(recorded.each("frames-moved", "pages"), json!([4]));
    let huge_host = run("nested", json!({ "host": { "pageSize": "2MiB" } }), around(balloon, 0));
    assert_eq!(huge_host.each("frames-moved", "pages"), json!([0]));
}

#[test]
fn a_host_change_flushes_the_nested_caches() {
    let machine = json!({ "nestedTlb": { "entries": 16 } });
    let program = json!([read("heap"), { "op": "reclaim", "address": "heap+1MiB" }, op("reset-counters"), read("heap")]);
    assert_eq!(run("nested", machine, program).counters.references, 24);
}

#[test]
fn a_tiny_guest_inside_one_host_page_survives_migration() {
    let toy = json!({ "indexBits": [5, 5], "offsetBits": 5, "entryBytes": 1, "validBit": 7, "frameShift": 0, "frameBits": 7 });
    let mut document =
        document("nested".into(), json!({ "guest": { "format": toy } }), around(op("migrate"), 9));
    document["processes"] =
        json!([{ "name": "a", "regions": [{ "name": "heap", "start": 64, "size": 128 }] }]);
    assert_eq!(record(start(&parse(&document), 0)).endings(), ["ok", "ok"]);
}

#[test]
fn a_page_that_is_reclaimed_again_and_again_is_never_read_from_a_lost_frame() {
    let round = |value: u8| {
        let store = json!({ "op": "write", "address": "heap", "value": value });
        let load = json!({ "op": "read", "address": "heap", "expect": { "value": value } });
        [store, json!({ "op": "reclaim", "address": "heap" }), load]
    };
    for scheme in ["shadow", "agile", "tpt", "xen-pv", "espt", "hspt"] {
        let machine = json!({ "guest": { "format": "sv39" } });
        let mut document = document(scheme.into(), machine, (1..=3).flat_map(round).collect());
        document["processes"] =
            json!([{ "name": "a", "regions": [{ "name": "heap", "start": 4096, "size": 8192 }] }]);
        let frames = frames(&record(start(&parse(&document), 0)));
        assert!(frames.chunks(2).all(|round| round[0] != round[1]), "{scheme}: {frames:?}");
    }
}
