use std::collections::{BTreeMap, BTreeSet};

use pagewalk_core::events::Event;
use pagewalk_core::memory::random::zipf;
use pagewalk_core::scenario::Scenario;
use serde_json::{Value, json};

use crate::support::*;

const START: u64 = 0x1000_0000;

fn scenario(bytes: u64, mut workload: Value) -> Value {
    (workload["op"], workload["region"]) = ("workload".into(), "r".into());
    let regions = json!([{ "name": "r", "start": START, "size": bytes, "populate": true }]);
    json!({ "schemes": ["native"], "processes": [{ "name": "p", "copies": 3, "regions": regions }], "program": [workload] })
}

fn perform(bytes: u64, workload: Value) -> Recorded {
    record(start(&parse(&scenario(bytes, workload)), 0))
}

fn offsets(bytes: u64, workload: Value) -> Vec<u64> {
    let offset = |event: &Event| {
        if let Event::Access { address, .. } = event { Some(address.0 - START) } else { None }
    };
    perform(bytes, workload).events.iter().filter_map(offset).collect()
}

#[test]
fn ordered_patterns_wrap_round() {
    assert_eq!(offsets(4096, json!({ "pattern": "sequential", "count": 514 }))[511..], [4088, 0, 8]);
    assert_eq!(
        offsets(12288, json!({ "pattern": "strided", "stride": 5000, "count": 4 })),
        [0, 5000, 10000, 2712]
    );
}

#[test]
fn a_pointer_chase_visits_every_line_once_a_round() {
    let chase = offsets(12288, json!({ "pattern": "pointer-chase", "count": 384 }));
    assert!(chase[..192].iter().copied().collect::<BTreeSet<_>>().into_iter().eq((0..12288).step_by(64)));
    assert_eq!(chase[..192], chase[192..]);
    assert!(!chase[..192].is_sorted());
}

#[test]
fn a_tree_lookup_goes_from_the_root_through_each_node_s_own_child() {
    // 256 nodes: a root, 15 inner ones and 240 leaves.
    for path in offsets(65536, json!({ "pattern": "btree", "count": 300 })).chunks(3) {
        let [root, inner, leaf] = [0, 1, 2].map(|depth| path[depth] / 256);
        assert_eq!((root, inner), (0, 1 + (leaf - 16) / 16));
    }
}

#[test]
fn a_graph_s_edges_are_read_in_order_and_name_the_same_neighbours_each_time() {
    let steps = offsets(4096, json!({ "pattern": "graph", "count": 2 * 64 * 15 }));
    for visit in steps.chunks(15) {
        assert!(visit[1..].iter().step_by(2).copied().eq((0..7).map(|edge| 512 + visit[0] * 7 + edge * 8)));
        assert!(visit.iter().step_by(2).all(|&vertex| vertex < 512));
    }
    assert_eq!(steps[..64 * 15], steps[64 * 15..]);
}

#[test]
fn zipf_ranks_have_the_frequencies_of_the_law() {
    for skew in [0.0, 0.99, 1.0, 2.0] {
        let weight = |rank: u64| (rank as f64 + 1.0).powf(-skew);
        let mut counts = BTreeMap::new();
        (0..100_000).for_each(|seed| *counts.entry(zipf(seed, 10, skew)).or_insert(0.0) += 1e-5);
        assert_eq!(counts.len(), 10);
        for (rank, share) in counts {
            assert!(
                (share - weight(rank) / (0..10).map(weight).sum::<f64>()).abs() < 0.005,
                "{skew}: {rank} has {share}"
            );
        }
    }
}

#[test]
fn bursts_come_between_the_os_s_work() {
    let calls = |pattern: &str| {
        let recorded =
            perform(16384, json!({ "pattern": pattern, "count": 6, "burst": 4, "within": "strided" }));
        (recorded.each("call", "op"), recorded.counters.accesses, recorded.counters.guest_faults)
    };
    assert_eq!(calls("fork"), (json!(["fork", "switch", "exit"].repeat(2)), 6, 6));
    assert_eq!(calls("churn"), (json!(["unmap", "map", "protect", "protect"].repeat(2)), 6, 6));
    assert_eq!(calls("switching"), (json!(["switch", "switch"]), 6, 0));

    let turns =
        perform(4096, json!({ "pattern": "switching", "count": 50, "burst": 1 })).each("call", "process");
    let turns: Vec<&str> = turns.as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    assert!(turns.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(turns.into_iter().collect::<BTreeSet<_>>().into_iter().eq(["p", "p 2", "p 3"]));
}

#[test]
fn a_key_that_the_pattern_cannot_use_is_refused() {
    let path = |workload| Scenario::parse(&scenario(4096, workload).to_string()).err().unwrap().path;
    assert_eq!(path(json!({ "pattern": "random", "count": 1, "stride": 8 })), "program[0].stride");
    assert_eq!(path(json!({ "pattern": "fork", "count": 1, "within": "churn" })), "program[0].within");
    assert_eq!(path(json!({ "pattern": "gups", "count": 1, "writes": 50 })), "program[0].writes");
}

#[test]
fn runs_of_first_level_hits_count_as_single_accesses_do() {
    let policies = ["lru", "fifo", "plru", "random"];
    for (ways, replacement) in [4, 8].into_iter().flat_map(|ways| policies.map(|policy| (ways, policy))) {
        let region = |name, start, size, page| json!({ "name": name, "start": start, "size": size, "pageSize": page, "populate": true });
        let regions =
            [region("heap", "0x40000000", "72KiB", "4KiB"), region("huge", "0x80000000", "4MiB", "2MiB")];
        let work = |region| json!({ "op": "workload", "pattern": "random", "region": region, "count": 400, "writes": 0.05 });
        let switch = |process| json!({ "op": "switch", "process": process });
        let document = json!({
            "schemes": ["native"],
            "machine": { "tlb": [{ "entries": 16, "ways": ways, "replacement": replacement }, { "entries": 32 }] },
            "processes": [{ "name": "a", "regions": regions }, { "name": "b", "regions": regions }],
            "program": [work("huge"), work("heap"), work("huge"), switch("b"), work("heap"), switch("a"), work("heap")],
        });
        let mut counted = start(&parse(&document), 0);
        let mut recorded = counted.clone();
        while !counted.count_slice().unwrap().done {}
        while !recorded.record_action(&mut |_| {}).unwrap().done {}
        let [counted, recorded] = [counted, recorded]
            .map(|run| (run.machine.counters(), format!("{:?}", run.machine.platform.hardware.cpu.tlb)));
        assert!(recorded.0.accesses - recorded.0.tlb_misses > 1800);
        assert_eq!(counted, recorded, "{ways} ways, {replacement}");
    }
}
