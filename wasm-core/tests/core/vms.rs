use serde_json::{Value, json};

use crate::support::*;

const WALKERS: [&str; 11] =
    ["nested", "shadow", "agile", "dsp", "tpt", "dmt", "pvdmt", "xen-pv", "fpt", "ecpt", "asap"];

fn two_vms(scheme: &str, machine: Value, program: Value) -> Recorded {
    let regions = json!([{ "name": "heap", "start": "0x7f3a2c400000", "size": "8KiB", "populate": true }]);
    let processes = json!([{ "name": "a", "vm": "one", "regions": regions }, { "name": "b", "vm": "two", "regions": regions }]);
    record(start(
        &parse(
            &json!({ "schemes": [scheme], "machine": machine, "processes": processes, "program": program }),
        ),
        0,
    ))
}

fn switch(process: &str) -> Value {
    json!({ "op": "switch", "process": process })
}

fn migrate(phase: &str) -> Value {
    json!({ "op": "migrate", "phase": phase })
}

#[test]
fn a_switch_between_vms_is_one_exit_more_and_flushes_nothing() {
    let program = json!([read("heap"), switch("b"), read("heap"), switch("a"), read("heap")]);
    for asids in [true, false] {
        let recorded = two_vms("nested", json!({ "asids": asids }), program.clone());
        assert_eq!((recorded.counters.tlb_misses, recorded.exits()), (2, json!({ "vmSwitch": 2 })));
        assert_ne!(json!(recorded.outcomes[0])["physical"], json!(recorded.outcomes[1])["physical"]);
    }
}

#[test]
fn a_twin_that_names_the_other_vms_frame_fails_its_tag_check() {
    let theirs = json!(two_vms("tpt", json!({}), json!([switch("b"), read("heap")])).outcomes[0]);
    let frame = u64::from_str_radix(&theirs["physical"].as_str().unwrap()[2..], 16).unwrap() >> 12;
    let forge = json!({ "op": "set-entry", "target": "twin", "address": "heap", "frame": frame });
    let recorded = two_vms("tpt", json!({}), json!([forge, read("heap")]));
    assert_eq!(
        (recorded.endings(), recorded.each("tag-check", "owner")),
        (vec!["tpt-fault".into()], json!([7, 7, 7, 7, 3]))
    );
}

#[test]
fn equal_pages_merge_unless_their_frames_must_have_one_owner() {
    for scheme in WALKERS {
        let merged = two_vms(scheme, json!({}), json!([op("merge"), op("merge")])).counters.pages_merged;
        assert_eq!(merged, if ["tpt", "xen-pv"].contains(&scheme) { 0 } else { 3 }, "{scheme}");
    }
    assert_eq!(two_vms("tpt", json!({}), json!([op("disable"), op("merge")])).counters.pages_merged, 1);
}

#[test]
fn each_write_to_a_merged_page_exits_once_and_the_last_needs_no_copy() {
    let both = [write("heap"), write("heap"), write("heap+0x1000")];
    let program = [&[op("merge"), op("reset-counters")], &both[..], &[switch("b")], &both].concat();
    let recorded = two_vms("nested", json!({}), program.into());
    assert_eq!(
        (recorded.counters.pages_copied, recorded.exits()),
        (3, json!({ "vmSwitch": 1, "writeProtected": 4 }))
    );
}

#[test]
fn the_oss_own_stores_exit_too() {
    let recorded = run(
        "nested",
        json!({}),
        json!([migrate("start"), op("reset-counters"), protect("heap", "8KiB"), migrate("round")]),
    );
    assert_eq!(
        (recorded.counters.pages_copied, recorded.exits()),
        (1, json!({ "hostAction": 1, "writeProtected": 1 }))
    );

    // Freeing a frame zeroes it, which must not reach the other VM's page.
    let store = json!({ "op": "write", "address": "heap", "value": 5 });
    let unmap = json!({ "op": "unmap", "address": "heap", "size": 1 });
    let check = json!({ "op": "read", "address": "heap", "expect": { "value": 5 } });
    let program =
        json!([store, switch("b"), store, op("merge"), op("reset-counters"), unmap, switch("a"), check]);
    assert_eq!(two_vms("nested", json!({}), program).exits(), json!({ "vmSwitch": 1, "writeProtected": 1 }));
}

#[test]
fn a_round_copies_the_written_pages_under_every_scheme() {
    let writes = [write("heap"), write("heap+0x1000"), write("heap")];
    let program = [
        &writes[..],
        &[migrate("start"), op("reset-counters")],
        &writes,
        &[migrate("round"), read("heap"), migrate("finish")],
        &writes,
    ]
    .concat();
    for scheme in WALKERS.map(Value::from).into_iter().chain([json!({ "scheme": "nested", "depth": 2 })]) {
        let recorded = run(scheme.clone(), json!({ "host": { "backing": "lazy" } }), program.clone().into());
        let copied = recorded.each("copied", "pages");
        // A twin has had the marks, so the nested walks that take its place set them in the guest's four tables.
        assert_eq!(
            (&copied[1], &copied[2]),
            (&json!(if scheme == "tpt" { 6 } else { 2 }), &json!(0)),
            "{scheme}"
        );
        assert_eq!(recorded.counters.guest_faults, 0, "{scheme}");
    }
}

#[test]
fn pml_exits_at_512_pages_and_a_walk_alone_dirties_the_tables() {
    let logged = |access: Value| {
        run(
            "nested",
            json!({ "host": { "dirtyLog": "pml" } }),
            json!([migrate("start"), op("reset-counters"), access, migrate("round")]),
        )
    };
    assert_eq!(logged(read("heap")).counters.pages_copied, 4);
    let sweep = |pages: u64| {
        logged(
            json!({ "op": "workload", "pattern": "strided", "region": "heap", "count": pages, "writes": 1 }),
        )
    };
    assert_eq!(sweep(507).exits(), json!({ "hostAction": 1 }));
    let full = sweep(508);
    assert_eq!((full.counters.pages_copied, full.exits()), (512, json!({ "hostAction": 1, "logFull": 1 })));
}
