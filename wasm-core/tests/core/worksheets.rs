use pagewalk_core::scenario::Scenario;
use pagewalk_core::timeline::Run;
use serde_json::{Value, json};

use crate::support::{Recorded, document, parse, read, record, start, write};

fn toy(index_bits: Value) -> Value {
    json!({ "indexBits": index_bits, "offsetBits": 4, "entryBytes": 1, "validBit": 7, "frameShift": 0, "frameBits": 7 })
}

fn with(mut base: Value, keys: Value) -> Value {
    base.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    base
}

fn flat(keys: Value) -> Value {
    let machine = json!({ "guest": { "format": toy(json!([4])) }, "tlb": [{ "entries": 2 }] });
    with(
        json!({ "machine": machine, "registers": { "guestRoot": "0x10" }, "pages": { "2": 7, "3": 8, "4": 9 } }),
        keys,
    )
}

fn physicals(recorded: &Recorded) -> Value {
    recorded.outcomes.iter().map(|outcome| json!(outcome)["physical"].clone()).collect()
}

#[test]
fn the_pager_takes_listed_frames_then_its_run_and_passes_over_those_in_use() {
    let program = json!([read("0x51"), read("0x62"), read("0x73"), read("0x84")]);
    let recorded = record(start(
        &parse(&flat(json!({ "pager": { "frames": [20, 10], "from": 6 }, "program": program }))),
        0,
    ));
    assert_eq!(physicals(&recorded), json!(["0x141", "0xa2", "0x63", "0xb4"]));
}

#[test]
fn without_a_free_frame_the_fault_ends_the_access() {
    let program = json!([read("0x51"), read("0x62"), read("0x53")]);
    let recorded =
        record(start(&parse(&flat(json!({ "pager": { "frames": [20] }, "program": program }))), 0));
    assert_eq!(physicals(&recorded), json!(["0x141", null, "0x143"]));
    assert_eq!(recorded.each("handler", "handling"), json!(["bring-in", "no-free-frame"]));
}

#[test]
fn a_pager_adds_tables_and_ends_on_the_same_byte_under_every_scheme() {
    let scenario = parse(&json!({
        "schemes": ["nested", "shadow", "agile", "dsp", "tpt"],
        "machine": { "guest": { "format": toy(json!([2, 2])) }, "host": { "format": toy(json!([4])) } },
        "registers": { "guestRoot": "0x10", "hostRoot": "0x200" },
        "memory": { "0x200": { "bytes": "00 b1 b2 b3 b4 b5 b6 b7 b8" } },
        "pages": { "0": 8 },
        "pager": { "from": 3 },
        "preloadTlb": [0],
        "program": [read("0x05"), read("0x16"), write("0x97"), read("0xa8"), read("0x97")],
    }));
    for lane in 0..5 {
        let recorded = record(start(&scenario, lane));
        // Frame 2 holds the first leaf table, and frame 4 the one that the pager adds.
        assert_eq!(physicals(&recorded), json!(["0x385", "0x336", "0x357", "0x368", "0x357"]), "lane {lane}");
        assert_eq!((recorded.counters.guest_faults, recorded.counters.tlb_misses), (3, 3), "lane {lane}");
    }
}

#[test]
fn pages_and_the_pager_work_in_every_built_in_format() {
    for format in ["x86-64", "x86-32", "x86-pae", "armv7", "aarch64", "sv32", "sv39"] {
        let scenario = parse(&json!({
            "machine": { "guest": { "format": format } },
            "registers": { "guestRoot": "0x10000" },
            "pages": { "0x40001": "0x77" },
            "pager": { "frames": ["0x99"] },
            "program": [write("0x40001234"), { "op": "execute", "address": "0x40002345" }],
        }));
        assert_eq!(physicals(&record(start(&scenario, 0))), json!(["0x77234", "0x99345"]), "{format}");
    }
}

#[test]
fn a_preloaded_entry_may_be_stale_or_invalid() {
    let preloaded = json!([{ "page": 2, "frame": 33 }, { "page": 3, "frame": 34, "valid": false }]);
    let program = json!([read("0x21"), read("0x32")]);
    let recorded = record(start(&parse(&flat(json!({ "preloadTlb": preloaded, "program": program }))), 0));
    assert_eq!((physicals(&recorded), recorded.counters.tlb_misses), (json!(["0x211", "0x82"]), 1));
}

#[test]
fn a_preloaded_page_of_a_process_hits_on_the_byte_that_a_walk_finds() {
    for scheme in ["native", "nested", "shadow", "tpt", "pvdmt"] {
        let cold = document(scheme.into(), json!({}), json!([read("heap+0x1234")]));
        let warm = record(start(&parse(&with(cold.clone(), json!({ "preloadTlb": ["0x7f3a2c401"] }))), 0));
        assert_eq!(warm.outcomes, record(start(&parse(&cold), 0)).outcomes, "{scheme}");
        assert_eq!(warm.counters.references, 0, "{scheme}");
    }
}

#[test]
fn what_cannot_be_set_up_is_refused_at_its_place() {
    for (keys, path, message) in [
        (json!({ "preloadTlb": [2, 3, 4] }), "preloadTlb[2]", "no room"),
        (json!({ "preloadTlb": [2, 2] }), "preloadTlb[1]", "already"),
        (json!({ "preloadTlb": [5] }), "preloadTlb[0]", "no frame"),
        (json!({ "pages": { "16": 3 } }), "pages.16", "page number"),
        (json!({ "pages": { "1": 128 } }), "pages.1", "frame number"),
        (json!({ "pages": { "1": 3, "0x1": 4 } }), "pages.1", "already"),
        (json!({ "pager": { "frames": [5, 7] } }), "pager.frames[1]", "in use"),
        (json!({ "registers": null }), "pages", "raw dump"),
    ] {
        let diagnostic = Scenario::parse(&flat(keys).to_string())
            .and_then(|scenario| Run::new(scenario.clone(), scenario.lanes[0].clone()).map(drop))
            .unwrap_err();
        assert!(diagnostic.path == path && diagnostic.message.contains(message), "{diagnostic:?}");
    }
}
