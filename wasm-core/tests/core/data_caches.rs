use std::collections::BTreeSet;

use pagewalk_core::events::Event;
use pagewalk_core::paging::Level;
use serde_json::{Value, json};

use crate::support::*;
use crate::support::{parse, record, start};

/// The cycles of references, and of data, with no TLB.
fn waits(scheme: Value, caches: Value, program: Value) -> [u64; 2] {
    let causes = json!(run(scheme, json!({ "tlb": "off", "caches": caches }), program).breakdowns.causes);
    ["references", "data"].map(|cause| causes[cause].as_u64().unwrap_or(0))
}

#[test]
fn each_read_costs_the_level_that_serves_it() {
    let roomy = json!([{ "size": "32KiB" }]);
    // The neighbouring page's entry lies in the same line, and its data does not.
    let program = json!([read("heap"), read("heap+63"), read("heap+0x1000")]);
    assert_eq!(waits("native".into(), roomy, program), [4 * 200 + 8 * 4, 200 + 4 + 200]);
    // One line is too few for a walk, so the second level serves the repeat.
    let tiny = json!([{ "size": 64, "ways": 1 }, { "size": "32KiB" }]);
    assert_eq!(
        waits("native".into(), tiny, json!([read("heap"), read("heap")])),
        [4 * 200 + 4 * 14, 200 + 14]
    );
}

#[test]
fn data_evicts_entries_and_a_split_level_keeps_fetches_apart() {
    let five_lines = json!([{ "size": 5 * 64, "ways": 5 }]);
    let wide = json!({ "op": "read", "address": "heap", "size": 5 * 64 });
    assert_eq!(waits("native".into(), five_lines, json!([wide, read("heap")]))[0], 8 * 200);

    let split = json!([{ "size": "4KiB", "serves": "data" }, { "size": "4KiB", "serves": "fetch" }, { "size": "32KiB" }]);
    let allow = json!({ "op": "protect", "address": "heap", "size": 1, "permissions": "rx" });
    let program = json!([allow, read("heap"), { "op": "execute", "address": "heap" }, op("clear-caches"), read("heap")]);
    assert_eq!(waits("native".into(), split, program)[1], 200 + 14 + 200);
}

#[test]
fn reads_in_parallel_cost_their_slowest() {
    let total = |checks: &str, program: Value| -> u64 {
        waits(json!({ "scheme": "tpt", "checks": checks }), json!([{ "size": "1MiB" }]), program).iter().sum()
    };
    assert_eq!(total("overlapped", json!([read("heap")])), 5 * 200);
    assert_eq!(total("overlapped", json!([read("heap"), read("heap")])), 5 * 200 + 5 * 4);
    let warm = json!([read("heap"), op("reset-counters"), read("heap")]);
    assert_eq!(total("serial", warm), 10 * 4);
}

#[test]
fn the_xeon_preset_fits_its_walk_caches_to_the_format() {
    let machine = json!({ "preset": "xeon-6138", "guest": { "format": "x86-64-la57" } });
    let recorded = run("native", machine, json!([read("heap"), read("heap+0x1000")]));
    // The second walk starts at the leaf table, whose line is in the first level.
    assert_eq!((recorded.counters.references, recorded.counters.cycles), (5 + 1, 2 + 7 * 200 + 1 + 4));
}

#[test]
fn scattered_tables_have_their_host_entries_in_different_lines() {
    let lines = |scatters| {
        let heap = json!({ "name": "heap", "start": "0x4000_0000", "size": "1GiB", "populate": true });
        let recorded = record(start(
            &parse(&json!({
                "schemes": ["nested"],
                "machine": { "scatterTables": scatters },
                "processes": [{ "name": "app", "regions": [heap] }],
                "program": [{ "op": "workload", "pattern": "strided", "stride": "2MiB", "region": "heap", "count": 512 }],
            })),
            0,
        ));
        let for_leaf_tables = recorded.events.iter().filter_map(|event| match event {
            Event::EntryRead(read) if read.serves == Some(Level::LEAF) && read.table.level == Level::LEAF => {
                Some(read.physical.0 / 64)
            }
            _ => None,
        });
        for_leaf_tables.collect::<BTreeSet<_>>().len()
    };
    assert!(lines(false) < 480);
    assert_eq!(lines(true), 512);
}
