use pagewalk_core::events::{Event, Outcome};
use pagewalk_core::paging::Gpa;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use serde_json::{Value, json};

use crate::model::{machines, scenario, steps};
use crate::properties::seeded;
use crate::support::*;

/// Points the twin entry of `level` at the frame beside its own, which is another VM's.
fn stray(level: u8) -> Value {
    json!({ "op": "set-entry", "target": "twin", "address": "heap", "level": level, "flip": 12 })
}

#[test]
fn a_twin_entry_that_names_another_vms_frame_faults_in_the_host() {
    let recorded = run("tpt", json!({}), json!([stray(1), write("heap")]));
    assert_eq!(
        (recorded.endings(), recorded.exits()),
        (vec!["tpt-fault".to_owned()], json!({ "tptFault": 1 }))
    );
    assert_eq!(recorded.each("tag-check", "owner"), json!([7, 7, 7, 7, 3]));
    assert_eq!(recorded.counters.guest_faults, 0);
}

#[test]
fn a_failed_walk_checks_one_tag_per_table() {
    // The root's entry is absent: 1 and 1. The retry makes 4 and 5.
    let counters = run("tpt", json!({}), json!([write("fresh")])).counters;
    assert_eq!((counters.references, counters.tag_checks, counters.sequential_references), (11, 6, 5));
}

#[test]
fn a_walk_cache_hit_skips_tags_but_never_serves_the_other_table() {
    let kernel = json!({ "op": "read", "address": "heap+0x2000", "mode": "supervisor" });
    let recorded =
        run("tpt", json!({ "walkCache": [2, 4, 32] }), json!([read("heap"), read("heap+0x1000"), kernel]));
    assert_eq!(recorded.walk_lengths(), json!({ "3": 1, "9": 1, "24": 1 }));
}

#[test]
fn a_device_needs_no_tag() {
    let map = json!({ "op": "map", "name": "nic", "start": "0x3000_0000", "size": "8KiB", "device": true, "populate": true });
    let recorded = run("tpt", json!({}), json!([map, write("nic")]));
    assert_eq!((recorded.endings(), recorded.counters.tag_checks), (vec!["ok".to_owned()], 4));
    let close = json!({ "op": "poke", "target": "register", "register": "ioEnd", "value": 0 });
    assert_eq!(run("tpt", json!({}), json!([map, close, write("nic")])).endings(), ["tpt-fault"]);
}

#[test]
fn a_huge_leaf_passes_only_if_the_vm_owns_all_of_it() {
    let huge = json!({ "guest": { "pageSize": "2MiB" }, "host": { "pageSize": "2MiB" } });
    let give_away = json!({ "op": "poke", "target": "tag", "address": "heap+0x5000", "value": 3 });
    let recorded = run("tpt", huge, json!([give_away, read("heap"), read("heap+2MiB")]));
    assert_eq!(recorded.endings(), ["tpt-fault", "ok"]);
    assert_eq!(recorded.each("tag-check", "verdict")[3], "partial");
}

#[test]
fn each_update_is_written_twice_and_priced() {
    let counters = |scheme| run(scheme, json!({}), json!([protect("heap", "40KiB")])).counters;
    let (tpt, nested) = (counters("tpt"), counters("nested"));
    assert_eq!((tpt.table_writes, tpt.vm_exits, tpt.cycles - nested.cycles), (20, 0, 10 * (10 + 60)));
}

#[test]
fn the_guest_keeps_the_marks_that_hardware_set_in_the_twin() {
    for change in [protect("heap", "4KiB"), op("disable")] {
        let mut run = start(&parse(&document("tpt".into(), json!({}), json!([write("heap"), change]))), 0);
        while !run.count_slice().unwrap().done {}
        let leaf = run.machine.platform.guest_path(run.machine.last_address).last().entry;
        assert_eq!(leaf & 0x60, 0x60);
    }
}

#[test]
fn a_gigabyte_takes_515_twin_tables() {
    let mut document = document("tpt".into(), json!({}), json!([op("tick")]));
    document["processes"] = json!([{ "name": "a", "regions": [{ "name": "r", "start": "0x4000_0000", "size": "1GiB", "populate": true }] }]);
    assert_eq!(json!(record(start(&parse(&document), 0)).breakdowns.table_bytes)["twin"], 515 * 4096);
}

#[test]
fn reclaim_and_migration_take_five_steps_and_a_balloon_none() {
    let steps = |change| run("tpt", json!({}), json!([change])).each("protocol", "number");
    assert_eq!(steps(json!({ "op": "reclaim", "address": "heap" })), json!([1, 2, 3, 4, 5]));
    assert_eq!(steps(op("migrate")), json!([1, 2, 3, 4, 5]));
    assert_eq!(steps(json!({ "op": "balloon", "address": "heap", "size": "8KiB" })), json!([]));
}

#[test]
fn the_guest_walks_nested_until_it_has_repaired_and_a_stale_twin_reaches_nothing() {
    let slow = json!({ "scheme": "tpt", "repair": "at-tick" });
    let recorded =
        run(slow.clone(), json!({}), json!([op("migrate"), read("heap"), op("tick"), read("heap+0x1000")]));
    assert_eq!(
        (recorded.each("route", "route"), recorded.walk_lengths()),
        (json!(["tag-zero", "twin"]), json!({ "9": 1, "24": 1 }))
    );
    let force_on = json!({ "op": "poke", "target": "register", "register": "tptTag", "value": 7 });
    assert_eq!(
        run(slow, json!({}), json!([{ "op": "reclaim", "address": "heap" }, force_on, read("heap")]))
            .endings(),
        ["tpt-fault"]
    );
}

#[test]
fn a_process_without_tpt_walks_nested() {
    let recorded = run("tpt", json!({}), json!([op("disable"), read("heap"), op("enable"), read("heap")]));
    assert_eq!((recorded.walk_lengths(), recorded.counters.vm_exits), (json!({ "9": 1, "24": 1 }), 0));
}

/// A store by a hostile guest to a twin entry, followed by an attempt to use it.
fn attack() -> impl Strategy<Value = Vec<Value>> {
    let change = prop_oneof![
        4 => (12..36u8).prop_map(|bit| ("flip", json!(bit))),
        1 => (0..64u8).prop_map(|bit| ("flip", json!(bit))),
        1 => Just(("huge", json!(true))),
        // The host's tables, the twins themselves, and the tag array.
        1 => (select(&[0x8c000u64, 0x2c0000, 0x2_8000_0000]), 0..0x4000u64).prop_map(|(zone, frame)| ("frame", json!(zone + frame))),
    ];
    (select(&["r0", "r0+0x1000", "r0+2MiB", "r1"]), 1..=2u8, change).prop_map(|(address, level, (key, value))| {
        let store = json!({ "op": "set-entry", "target": "twin", "address": address, "level": level, key: value });
        vec![store, op("flush"), json!({ "op": "write", "address": address, "value": 7 }), read(&format!("{}+0x5000", &address[..2]))]
    })
}

/// Ownership is judged by the host's table, never by the tags under test. The VM also has its twins,
/// which are all that the private zone holds, and its I/O range.
#[test]
fn no_guest_writes_reach_another_vms_frame() {
    let cases = (steps(), machines(), prop::collection::vec((any::<Index>(), attack()), 1..8));
    let (config, mut stopped) = (seeded(48), 0);
    let mut runner = proptest::test_runner::TestRunner::new(config.clone());
    for _ in 0..config.cases {
        let (steps, machine, attacks) = cases.new_tree(&mut runner).unwrap().current();
        let (mut document, _) = scenario(&steps, json!(["tpt"]), machine, false);
        let program = document["program"].as_array_mut().unwrap();
        for (place, attack) in attacks {
            let at = place.index(program.len() + 1);
            program.splice(at..at, attack);
        }
        let mut run = start(&parse(&document), 0);
        loop {
            let mut reached = None;
            let progress = run.record_action(&mut |event| match event {
                Event::Done { outcome: Outcome::Completed { physical, .. }, .. } => {
                    reached = Some(physical.0)
                }
                Event::Done { outcome, .. } => stopped += usize::from(json!(outcome)["fault"] == "tpt-fault"),
                _ => {}
            });
            let platform = &run.machine.platform;
            let host = platform.host.as_ref().unwrap();
            let granted = [
                platform.host_zones.private.clone(),
                host.placement.frames_of(&platform.guest_zones.devices),
            ];
            if let Some(physical) =
                reached.filter(|physical| !granted.iter().any(|range| range.contains(physical)))
            {
                let page = host.placement.page;
                let mut pages = host
                    .ram
                    .iter()
                    .flat_map(|ram| (page.base(ram.start)..ram.end).step_by(page.bytes() as usize));
                let holds = |address: &u64| {
                    platform.locate(Gpa(*address)).is_some_and(|frame| frame.0 == page.base(physical))
                };
                let backed = pages.find(holds).and_then(|address| platform.backing_of(Gpa(address)));
                assert!(backed.is_some(), "{physical:#x} is not the VM's: {document}");
            }
            if progress.unwrap().done {
                break;
            }
        }
    }
    assert!(stopped > config.cases as usize, "only {stopped} attacks got as far as a tag check");
}
