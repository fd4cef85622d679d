use serde_json::json;

use crate::support::*;

#[test]
fn a_demand_fault_writes_one_entry_per_missing_level() {
    let counters =
        run("native", json!({}), json!([write("fresh"), write("fresh+0x1000"), write("fresh+2MiB")]))
            .counters;
    assert_eq!((counters.guest_faults, counters.table_writes), (3, 4 + 1 + 2));
}

#[test]
fn up_to_33_pages_are_invalidated_one_by_one_and_more_by_a_flush() {
    let exits = |size: &str| {
        run("shadow", json!({}), json!([{ "op": "unmap", "address": "fresh", "size": size }])).exits()
    };
    assert_eq!(exits("132KiB"), json!({ "invalidate": 33 }));
    assert_eq!(exits("136KiB"), json!({ "flush": 1 }));
}

#[test]
fn unmap_keeps_tables_and_exit_frees_them() {
    let bytes = |program| run("native", json!({}), program).counters.table_bytes;
    // Each process has a root, an L3, an L2 and four L1 tables.
    assert_eq!(bytes(json!([{ "op": "unmap", "address": "heap", "size": "8MiB" }])), 14 * 4096);
    assert_eq!(bytes(json!([{ "op": "exit", "process": "b" }])), 7 * 4096);
}

#[test]
fn the_first_writer_after_a_fork_copies_and_the_last_keeps_the_frame() {
    let program = json!([read("heap"), { "op": "fork", "process": "child" }, write("heap"), { "op": "switch", "process": "child" }, write("heap")]);
    let recorded = run("native", json!({}), program);
    let frames: Vec<_> = recorded.outcomes.iter().map(|outcome| json!(outcome)["physical"].clone()).collect();
    assert_ne!(frames[0], frames[1]);
    assert_eq!(frames[0], frames[2]);
    assert_eq!(recorded.counters.guest_faults, 2);
}

#[test]
fn a_cleared_present_bit_costs_a_fault_and_loses_no_data() {
    let store = json!({ "op": "write", "address": "heap", "value": 7 });
    let clear = json!({ "op": "set-entry", "address": "heap", "level": 2, "present": false });
    let load = json!({ "op": "read", "address": "heap", "expect": { "value": 7 } });
    assert_eq!(run("nested", json!({}), json!([store, clear, op("flush"), load])).counters.guest_faults, 1);
}

#[test]
fn processes_that_name_one_asid_never_see_each_others_entries() {
    let switch = |process: &str| json!({ "op": "switch", "process": process });
    let mut document = document(
        "native".into(),
        json!({}),
        json!([read("heap"), switch("b"), read("heap"), switch("a"), read("heap")]),
    );
    (0..2).for_each(|process| document["processes"][process]["asid"] = 5.into());
    assert_eq!(record(start(&parse(&document), 0)).counters.tlb_misses, 3);
}

#[test]
fn a_vast_populated_region_costs_no_memory_until_it_is_walked() {
    let map =
        json!({ "op": "map", "name": "vast", "start": "0x100_0000_0000", "size": "16GiB", "populate": true });
    let mut run = start(&parse(&document("nested".into(), json!({}), json!([map, read("vast+9GiB")]))), 0);
    while !run.count_slice().unwrap().done {}
    assert!(run.machine.counters().table_bytes > 64 << 20);
    assert!(run.machine.platform.hardware.memory.resident_bytes() < 2 << 20);
}

#[test]
fn rewriting_a_vast_region_is_refused_before_any_entry_is_written() {
    let map =
        json!({ "op": "map", "name": "vast", "start": "0x100_0000_0000", "size": "64GiB", "populate": true });
    for change in [protect("vast", "64GiB"), json!({ "op": "fork", "process": "c" }), op("exit")] {
        let mut run = start(
            &parse(&document("native".into(), json!({}), json!([map, op("reset-counters"), change]))),
            0,
        );
        let diagnostic = std::iter::repeat_with(|| run.count_slice()).take(3).find_map(Result::err).unwrap();
        assert!(diagnostic.message.contains("which is the limit"), "{diagnostic:?}");
        assert_eq!(run.machine.counters().table_writes, 0);
    }
}

#[test]
fn promote_and_demote_keep_the_bytes_and_change_the_length_of_the_walk() {
    let check = json!({ "op": "read", "address": "heap+0x5008", "expect": { "value": 9 } });
    let program = json!([
        { "op": "write", "address": "heap+0x5008", "value": 9 },
        { "op": "promote", "address": "heap+0x1000" },
        check,
        { "op": "demote", "address": "heap" },
        check,
    ]);
    let recorded = run("nested", json!({}), program);
    assert_eq!(
        (recorded.walk_lengths(), recorded.each("tables-freed", "tables")),
        (json!({ "19": 1, "24": 2 }), json!([1]))
    );
    assert_eq!(recorded.counters.table_writes, 1 + 513);
}

#[test]
fn resize_moves_the_end_and_populates_what_was_populated() {
    let resize = |size| json!({ "op": "resize", "region": "heap", "size": size });
    let recorded = run(
        "native",
        json!({}),
        json!([resize("4MiB"), read("heap+4MiB"), resize("9MiB"), read("heap+8MiB"), read("heap+9MiB")]),
    );
    assert_eq!(
        (recorded.endings(), recorded.counters.guest_faults),
        (["page-fault 0x4", "ok", "page-fault 0x4"].map(String::from).into(), 2)
    );
}
