//! Root registers as debuggers print them.

use pagewalk_core::scenario::Scenario;
use pagewalk_core::timeline::Run;
use serde_json::{Value, json};

use crate::support::*;

fn scenario(layer: &str, format: &str, value: &str) -> Value {
    let mut registers = json!({ "guestRoot": "0x1000" });
    registers[format!("{layer}Root")] = json!(value);
    json!({ "machine": { layer: { "format": format } }, "registers": registers, "memory": {}, "program": [read("0")] })
}

/// The first table of `layer` that a walk reads.
fn first_table(layer: &str, scenario: &Value) -> Value {
    let tables = record(start(&parse(scenario), 0)).each("entry-read", "table");
    tables.as_array().unwrap().iter().find(|table| table["layer"] == layer).unwrap()["address"].clone()
}

fn error(scenario: &Value) -> String {
    let scenario = Scenario::parse(&scenario.to_string()).unwrap();
    json!(Run::new(scenario.clone(), scenario.lanes[0].clone()).err().expect("it is refused")).to_string()
}

#[test]
fn each_register_gives_its_table() {
    for (layer, format, value, table) in [
        ("guest", "x86-64", "0x800000011c4e6805", "0x11c4e6000"),
        ("guest", "x86-64-la57", "0x5018", "0x5000"),
        ("guest", "x86-32", "0x185018", "0x185000"),
        ("guest", "x86-pae", "0x3ed1d2b8", "0x3ed1d2a0"),
        ("guest", "armv7", "0x8020406a", "0x80204000"),
        ("guest", "aarch64", "0x01f2000043a6b001", "0x43a6b000"),
        ("guest", "sv32", "0x80c80412", "0x80412000"),
        ("guest", "sv32", "0x80412000", "0x80412000"),
        ("guest", "sv39", "0x8001200000087e41", "0x87e41000"),
        ("guest", "sv48", "0x9000000000080000", "0x80000000"),
        ("host", "ept", "0x10a3f505e", "0x10a3f5000"),
        ("host", "ept-5", "0x5026", "0x5000"),
        ("host", "npt", "0x5018", "0x5000"),
        ("host", "aarch64-s2", "0x0003000048210001", "0x48210000"),
        ("host", "sv39x4", "0x8000500000080204", "0x80204000"),
        ("host", "sv48x4", "0x9000000000080207", "0x80204000"),
    ] {
        assert_eq!(first_table(layer, &scenario(layer, format, value)), table, "{format} {value}");
    }
}

#[test]
fn an_sv32_value_with_two_readings_is_the_one_that_leads_to_entries() {
    let mut document = scenario("guest", "sv32", "0x80080000");
    document["memory"] = json!({ "0x80000000": 0xdf });
    assert_eq!(first_table("guest", &document), "0x80000000");
    document["memory"]["0x80080000"] = json!(0xdf);
    assert_eq!(first_table("guest", &document), "0x80080000");
}

#[test]
fn bits_that_contradict_the_format_are_refused_by_name() {
    for (layer, format, value, cause) in [
        ("guest", "sv39", "0x9000000000087e41", "which is sv48, but the format is sv39"),
        ("guest", "sv48", "0x8000000000087e41", "which is sv39"),
        ("guest", "sv39", "0x87e41", "no translation"),
        ("guest", "sv32", "0x8000000000087e41", "bit 63"),
        ("host", "sv39x4", "0x9000000000080204", "which is sv48x4"),
        ("host", "ept", "0x5026", "walk length of 5"),
        ("host", "ept-5", "0x501e", "walk length of 4"),
        ("host", "ept", "0x501b", "memory type 3"),
        ("host", "ept", "0x511e", "bit 8"),
        ("guest", "x86-64", "0xffff888100006000", "bit 60"),
        ("guest", "x86-32", "0x11c4e6000", "bit 32"),
        ("guest", "armv7", "0x0001000080204000", "bit 48"),
    ] {
        let message = error(&scenario(layer, format, value));
        assert!(message.contains(cause) && message.contains(&format!("{layer}Root")), "{message}");
    }
}

#[test]
fn an_ept_pointer_turns_accessed_and_dirty_bits_on() {
    let with = |pointer| scenario("host", "ept", pointer);
    // With them, reading a guest's table counts as a write.
    assert_eq!(record(start(&parse(&with("0x501e")), 0)).endings(), ["nested-page-fault 0x81"]);
    assert_eq!(record(start(&parse(&with("0x505e")), 0)).endings(), ["nested-page-fault 0x83"]);
    let mut contradictory = with("0x505e");
    contradictory["machine"]["host"]["accessedDirty"] = json!(false);
    assert!(error(&contradictory).contains("accessedDirty"));
}

#[test]
fn a_poke_loads_a_whole_register_and_its_asid() {
    let load = |value| json!({ "op": "poke", "target": "register", "register": "guestRoot", "value": value });
    let at = |physical| json!({ "op": "read", "address": 0, "expect": { "physical": physical } });
    let mut document = scenario("guest", "sv39", "0x8000100000000001");
    document["memory"] = json!({ "0x1000": 0x1000_00df, "0x2000": 0x2000_00df });
    let (first, second) = ("0x40000000", "0x80000000");
    // The last keeps the ASID, so the TLB's entry still answers.
    document["program"] =
        json!([at(first), load("0x8000200000000002"), at(second), load("0x8000200000000001"), at(second)]);
    assert_eq!(record(start(&parse(&document), 0)).counters.tlb_misses, 2);
}
