//! Cases worked by hand from the Intel SDM and the rules in docs/model.md.

use serde_json::{Value, json};

use crate::support::*;

fn poke(target: &str, fields: Value) -> Value {
    let mut poke = json!({ "op": "poke", "target": target, "address": "heap" });
    poke.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    poke
}

#[test]
fn page_faults_carry_the_manuals_error_codes() {
    let supervisor = json!({ "op": "read", "address": "heap", "mode": "supervisor" });
    let execute = json!({ "op": "execute", "address": "heap" });
    let store = |fields| {
        let mut edit = poke("guest", fields);
        edit["op"] = "set-entry".into();
        edit
    };
    let cases = [
        (json!([read("0x5000"), write("0x5000")]), ["page-fault 0x4", "page-fault 0x6"]),
        (
            json!([store(json!({ "level": 3, "writable": false })), write("heap"), read("heap")]),
            ["page-fault 0x7", "ok"],
        ),
        (json!([execute, read("0x8000_0000_0000")]), ["page-fault 0x15", "general-protection"]),
        (
            json!([store(json!({ "flip": 50 })), read("heap"), supervisor]),
            ["page-fault 0xd", "page-fault 0x9"],
        ),
        (json!([store(json!({ "user": false })), read("heap"), supervisor]), ["page-fault 0x5", "ok"]),
    ];
    for (program, endings) in cases {
        for scheme in ["native", "nested", "shadow", "agile", "dsp", "tpt"] {
            assert_eq!(run(scheme, json!({}), program.clone()).endings(), endings, "{scheme}: {program}");
        }
    }
}

#[test]
fn ept_faults_carry_the_manuals_qualifications() {
    let ending =
        |machine, fields, access| run("nested", machine, json!([poke("host", fields), access])).endings();
    // A write (2) to a readable, executable (0x28) data page (0x100), with the linear address known (0x80).
    assert_eq!(ending(json!({}), json!({ "writable": false }), write("heap")), ["nested-page-fault 0x1aa"]);
    // Setting a guest entry's A bit is a write to its table.
    assert_eq!(
        ending(json!({}), json!({ "guestLevel": 2, "writable": false }), read("heap")),
        ["nested-page-fault 0xaa"]
    );
    // With EPT's own A and D bits, even reading a guest entry needs write permission.
    let tracked = json!({ "host": { "accessedDirty": true } });
    assert_eq!(
        ending(tracked, json!({ "guestLevel": 2, "writable": false }), read("heap")),
        ["nested-page-fault 0xab"]
    );
    for fields in [
        json!({ "readable": false }),
        json!({ "flip": 5 }),
        json!({ "level": 4, "flip": 7 }),
        json!({ "flip": 49 }),
    ] {
        assert_eq!(ending(json!({}), fields.clone(), read("heap")), ["ept-misconfiguration"], "{fields}");
    }
}

#[test]
fn a_stale_tlb_entry_serves_until_it_is_invalidated() {
    let invalidate = json!({ "op": "invalidate", "address": "heap" });
    let program = json!([
        write("heap"),
        poke("guest", json!({ "writable": false })),
        write("heap"),
        invalidate,
        write("heap")
    ]);
    assert_eq!(run("nested", json!({}), program).endings(), ["ok", "ok", "page-fault 0x7"]);
}

#[test]
fn a_second_level_hit_refills_the_first_and_is_no_miss() {
    let machine = json!({ "tlb": [{ "entries": 1 }, { "entries": 4, "ways": 2 }] });
    // Pages 0, 2 and 4 share a set of two ways. The first-level hit on 2 leaves it older than 0 there.
    let pages = [0, 2, 0, 0, 4, 0, 2].map(|page| read(&format!("heap+{}", page * 4096)));
    assert_eq!(run("native", machine, json!(pages)).counters.tlb_misses, 4);
}

#[test]
fn a_split_level_keeps_fetches_from_data() {
    let allow = json!({ "op": "protect", "address": "heap", "size": "4KiB", "permissions": "rx" });
    let program = json!([allow, read("heap"), { "op": "execute", "address": "heap" }, read("heap")]);
    let split = [json!({ "entries": 4, "serves": "data" }), json!({ "entries": 4, "serves": "fetch" })];
    assert_eq!(run("native", json!({ "tlb": split }), program.clone()).counters.tlb_misses, 2);
    let backed = json!({ "tlb": [split[0], split[1], { "entries": 8 }] });
    assert_eq!(run("native", backed, program).counters.tlb_misses, 1);
}

#[test]
fn a_global_page_survives_a_flushing_switch() {
    let map = json!({ "op": "map", "name": "shared", "start": "0x2000_0000", "size": "4KiB", "populate": true, "global": true });
    let program = json!([map, read("shared"), read("heap"), { "op": "switch", "process": "b" }, read("shared"), read("heap")]);
    for scheme in ["native", "nested", "shadow", "agile", "dsp", "tpt"] {
        assert_eq!(
            run(scheme, json!({ "asids": false }), program.clone()).counters.tlb_misses,
            3,
            "{scheme}"
        );
    }
}

#[test]
fn invalidating_a_huge_page_drops_every_piece() {
    let machine = json!({ "guest": { "pageSize": "2MiB" } });
    let program = json!([read("heap"), read("heap+0x5000"), { "op": "invalidate", "address": "heap" }, read("heap+0x5000")]);
    for scheme in ["nested", "shadow", "agile", "tpt"] {
        assert_eq!(run(scheme, machine.clone(), program.clone()).counters.tlb_misses, 3, "{scheme}");
    }
}

#[test]
fn an_access_across_pages_translates_both_and_counts_once() {
    let store = json!({ "op": "write", "address": "heap+0xffe", "size": 4, "value": "0x11223344" });
    let load = json!({ "op": "read", "address": "heap+0x1000", "size": 2, "expect": { "value": "0x1122" } });
    let counters = run("native", json!({}), json!([store, load])).counters;
    assert_eq!((counters.accesses, counters.tlb_misses, counters.references), (2, 1, 8));
}

#[test]
fn the_nested_walk_cache_shortens_later_host_walks() {
    // Guest tables and data lie in different gigabytes under one host L4 entry. With only that level
    // cached, the first host walk reads 4 entries and the other four read 3.
    let counters = run("nested", json!({ "nestedWalkCache": [2, 0, 0] }), json!([read("heap")])).counters;
    assert_eq!(counters.references, 4 + 4 * 3 + 4);
}

#[test]
fn lazy_backing_exits_once_for_each_table_and_for_the_data() {
    let recorded =
        run("nested", json!({ "host": { "backing": "lazy" } }), json!([read("heap"), read("heap+0x1000")]));
    assert_eq!(recorded.exits(), json!({ "backing": 6 }));
    assert_eq!((recorded.counters.tlb_misses, recorded.breakdowns.failed_walks), (2, 6));
}

#[test]
fn cycles_are_counts_times_prices() {
    let program = json!([write("fresh"), { "op": "compute", "instructions": 99 }]);
    let recorded = run("native", json!({ "costs": { "reference": 7 } }), program);
    // A failed walk of 1 and a retry of 4; three tables and a leaf are written.
    assert_eq!(recorded.counters.cycles, 100 + 5 * 7 + 2_500 + 4 * 10);
}

#[test]
fn a_counting_run_allocates_nothing_once_its_tables_exist() {
    let machine = json!({ "tlb": [{ "entries": 4 }, { "entries": 16, "ways": 4 }], "walkCache": [1, 1, 1], "nestedTlb": { "entries": 4 } });
    let program = json!([{ "op": "workload", "pattern": "random", "region": "heap", "count": 1_000_000 }]);
    for scheme in pagewalk_core::schemes::SCHEMES.iter().filter(|scheme| !scheme.is_scripted()) {
        let mut document = document(scheme.name.into(), machine.clone(), program.clone());
        if ["soft-mmu", "espt", "hspt"].contains(&scheme.name) {
            document["machine"]["guest"] = json!({ "format": "sv39" });
            document["processes"] = json!([{ "name": "a", "regions": [{ "name": "heap", "start": "0x840_0000", "size": "4MiB", "populate": true }] }]);
        }
        let mut run = start(&parse(&document), 0);
        (0..4).for_each(|_| drop(run.count_slice()));
        let before = run.machine.counters().tlb_misses;
        assert_eq!(allocation_counter::measure(|| drop(run.count_slice())).count_total, 0, "{}", scheme.name);
        assert!(run.machine.counters().tlb_misses > before + 10_000);
    }
}

#[test]
fn a_32_bit_guest_has_two_levels_and_no_execute_bit() {
    let mut document = document(
        "nested".into(),
        json!({ "preset": "dsp-2011" }),
        json!([{ "op": "execute", "address": "heap" }]),
    );
    document["processes"] = json!([{ "name": "a", "regions": [{ "name": "heap", "start": "0x840_0000", "size": "4MiB", "populate": true }] }]);
    let small = record(start(&parse(&document), 0));
    assert_eq!((small.endings(), small.counters.references), (vec!["ok".to_owned()], 14));
    document["machine"]["guest"] = json!({ "pageSize": "4MiB" });
    assert_eq!(record(start(&parse(&document), 0)).counters.references, 9);
}

#[test]
fn a_poked_cache_answers_with_what_was_poked() {
    let read_only = poke("tlb", json!({ "flip": 53 }));
    let counters = run("native", json!({}), json!([write("heap"), read_only, write("heap")])).counters;
    // The hit faults, the OS finds nothing wrong, and the retry walks.
    assert_eq!((counters.guest_faults, counters.tlb_misses, counters.references), (1, 1, 8));

    let astray = poke("walk-cache", json!({ "level": 2, "flip": 40 }));
    let recorded =
        run("native", json!({ "walkCache": [1, 1, 1] }), json!([read("heap"), astray, read("heap+0x1000")]));
    assert_eq!(
        (recorded.each("handler", "handling"), recorded.counters.references),
        (json!(["spurious"]), 4 + 1 + 4)
    );
}

#[test]
fn each_page_size_has_its_own_tlb_and_one_that_has_none_is_cached_in_pieces() {
    let misses = |tlb: serde_json::Value, program: &[&str]| {
        let program: Vec<_> = program.iter().map(|address| read(address)).collect();
        let mut document = document("native".into(), json!({ "tlb": tlb }), json!(program));
        document["processes"][0]["regions"][1] = json!({ "name": "huge", "start": "0x4000_0000", "size": "8MiB", "pageSize": "2MiB", "populate": true });
        record(start(&parse(&document), 0)).counters.tlb_misses
    };
    let [small, huge] = ["4KiB", "2MiB"].map(|size| json!({ "entries": 1, "pageSizes": [size] }));
    let in_turn = ["heap", "huge", "heap", "huge+0x1000"];
    assert_eq!(misses(json!([{ "entries": 1 }]), &in_turn), 4);
    assert_eq!(misses(json!([small, huge]), &in_turn), 2);
    assert_eq!(misses(json!([small]), &["huge", "huge+8", "huge+0x1000"]), 2);
    assert_eq!(misses(json!([huge]), &["heap", "heap", "huge", "huge+0x1000"]), 3);
}
