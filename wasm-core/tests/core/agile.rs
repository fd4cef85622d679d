use serde_json::{Value, json};

use crate::support::*;

/// The references and exits of one cold read of `address`, after `program` and a read that refills the shadow.
fn miss_after(program: Value, address: &str) -> (u64, u64) {
    let mut program = program.as_array().unwrap().clone();
    program.extend([
        op("clear-caches"),
        read(address),
        op("clear-caches"),
        op("reset-counters"),
        read(address),
    ]);
    let counters = run("agile", json!({}), program.into()).counters;
    (counters.references, counters.vm_exits)
}

fn store_at(level: u8) -> Value {
    json!({ "op": "set-entry", "address": "heap", "level": level, "accessed": true })
}

#[test]
fn two_writes_to_a_table_of_any_level_move_it_and_all_below() {
    for (level, references) in [(1, 8), (2, 12), (3, 16), (4, 20)] {
        let program = json!([read("heap"), store_at(level), store_at(level)]);
        assert_eq!(miss_after(program, "heap"), (references, 0), "L{level}");
    }
    assert_eq!(miss_after(json!([read("heap"), protect("heap", "8KiB")]), "heap+2MiB"), (4, 0));
}

#[test]
fn write_counts_start_again_at_a_tick() {
    assert_eq!(miss_after(json!([read("heap"), store_at(1), op("tick"), store_at(1)]), "heap"), (4, 0));
}

#[test]
fn a_quiet_parent_returns_while_its_written_child_stays() {
    let nested = [read("heap"), store_at(2), store_at(2), op("tick")];
    let after = |rest: &[Value], address| miss_after(json!([&nested, rest].concat()), address).0;
    assert_eq!(after(&[store_at(1), op("tick")], "heap"), 8);
    assert_eq!(after(&[store_at(1), op("tick")], "heap+2MiB"), 4);
    assert_eq!(after(&[op("tick")], "heap"), 4);
    assert_eq!(after(&[store_at(2), op("tick")], "heap+2MiB"), 12);
}

#[test]
fn a_fault_under_a_nested_table_stays_in_the_guest() {
    let faults = (0..3).map(|page| write(&format!("fresh+{}", page * 4096)));
    let program: Vec<Value> = faults.chain([op("reset-counters"), write("fresh+0x8000")]).collect();
    let counters = run("agile", json!({}), program.into()).counters;
    assert_eq!((counters.guest_faults, counters.vm_exits, counters.references), (1, 0, 4 + 8));
}

#[test]
fn a_flush_exits_unless_the_root_is_nested() {
    let exits = |levels: u8| {
        run(
            json!({ "scheme": "agile", "nestedLevels": levels }),
            json!({}),
            json!([op("flush"), { "op": "switch", "process": "b" }]),
        )
        .exits()
    };
    assert_eq!((exits(3), exits(4)), (json!({ "switch": 1, "flush": 1 }), json!({ "switch": 1 })));
}

#[test]
fn the_walk_cache_remembers_the_mode() {
    let lengths = |levels: u8| {
        // Both pages are shadowed beforehand, since the fault that fills one would empty the walk cache.
        let program = json!([read("heap+0x1000"), read("heap"), op("reset-counters"), read("heap+0x1000")]);
        let machine = json!({ "tlb": [{ "entries": 1 }], "walkCache": [2, 4, 32] });
        run(json!({ "scheme": "agile", "nestedLevels": levels }), machine, program).walk_lengths()
    };
    assert_eq!((lengths(0), lengths(1)), (json!({ "1": 1 }), json!({ "5": 1 })));
}

#[test]
fn a_disabled_process_walks_nested_and_so_does_its_child() {
    let fork = json!([read("heap"), op("disable"), { "op": "fork", "process": "c" }, { "op": "switch", "process": "c" }]);
    assert_eq!(miss_after(fork, "heap"), (24, 0));
    assert_eq!(miss_after(json!([op("disable"), op("enable")]), "heap"), (4, 0));
    assert_eq!(miss_after(json!([{ "op": "disable", "process": "b" }]), "heap"), (4, 0));
}

#[test]
fn moving_a_guest_table_drops_the_entry_that_switches_to_it() {
    let reclaim = json!({ "op": "reclaim", "address": "heap", "guestLevel": 1 });
    let program = json!([read("heap"), protect("heap", "8KiB"), op("reset-counters"), reclaim, read("heap")]);
    let recorded = run("agile", json!({}), program);
    assert_eq!(recorded.exits(), json!({ "backing": 1, "hostAction": 1 }));
    assert_eq!((recorded.walk_lengths(), recorded.counters.guest_faults), (json!({ "8": 1 }), 0));
}

#[test]
fn a_poked_count_hastens_the_move() {
    let poke = json!({ "op": "poke", "target": "write-count", "address": "heap", "value": 1 });
    assert_eq!(miss_after(json!([read("heap"), poke, store_at(1)]), "heap"), (8, 0));
}
