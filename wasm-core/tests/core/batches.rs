//! Counting makes a batch's walks side by side. It must end just as one recorded access after another does.

use serde_json::json;

use crate::support::{count, parse, record, start};

#[test]
fn batched_walks_count_as_single_ones_do() {
    let machines = [
        json!({}),
        json!({ "host": { "format": "npt" }, "tlb": [{ "entries": 8, "ways": 2 }, { "entries": 96, "ways": 12 }] }),
        json!({ "host": { "pageSize": "2MiB", "backing": "lazy" }, "interval": 1000 }),
        json!({ "guest": { "format": "sv39", "pageSize": "2MiB" }, "host": { "format": "sv39x4" } }),
        json!({ "guest": { "format": "armv7" }, "tlb": "off" }),
        json!({ "guest": { "format": "aarch64", "accessedDirty": false }, "host": { "format": "flat" } }),
    ];
    let random = |region, pattern| json!({ "op": "workload", "pattern": pattern, "region": region, "count": 1500, "writes": 0.3, "instructions": 1 });
    for machine in machines {
        let scenario = parse(&json!({
            "schemes": ["native", "nested"],
            "machine": machine,
            "processes": [{ "name": "app", "regions": [
                { "name": "heap", "start": "0x4000_0000", "size": "4100KiB", "populate": true },
                { "name": "fresh", "start": "0x5000_0000", "size": "1MiB" },
            ] }],
            "program": [
                random("heap", "random"),
                random("fresh", "random"),
                { "op": "protect", "address": "heap+0x100000", "size": "64KiB", "permissions": "r" },
                { "op": "reclaim", "address": "heap", "size": "256KiB" },
                { "op": "fork", "process": "child" },
                random("heap", "canneal"),
                random("heap", "random"),
            ],
        }));
        for lane in 0..2 {
            let (counted, recorded) = (count(start(&scenario, lane)), record(start(&scenario, lane)));
            assert_eq!(
                (counted.counters, counted.breakdowns),
                (recorded.counters, recorded.breakdowns),
                "{machine}"
            );
        }
    }
}
