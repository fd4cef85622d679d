use serde_json::{Value, json};

use crate::support::*;

fn set(target: &str, change: Value) -> Value {
    let mut edit = json!({ "op": "set-entry", "target": target, "address": "heap" });
    edit.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    edit
}

#[test]
fn one_operation_takes_a_hypercall_for_each_32_entries() {
    let hypercalls = |scheme: Value, size| run(scheme, json!({}), json!([protect("heap", size)])).exits();
    assert_eq!(
        ["4KiB", "128KiB", "132KiB"].map(|size| hypercalls("xen-pv".into(), size)),
        [1, 1, 2].map(|count| json!({ "hypercall": count }))
    );
    assert_eq!(hypercalls(json!({ "scheme": "xen-pv", "batch": 1 }), "40KiB"), json!({ "hypercall": 10 }));
}

#[test]
fn a_fault_a_switch_and_an_invalidation_are_one_hypercall_each() {
    let program = json!([write("fresh"), { "op": "switch", "process": "b" }, { "op": "invalidate", "address": "heap" }, read("heap")]);
    let recorded = run("xen-pv", json!({}), program);
    // The fault writes an entry at each of the four levels.
    assert_eq!(
        (recorded.counters.vm_exits, recorded.counters.table_writes, recorded.walk_lengths()),
        (3, 4, json!({ "4": 2 }))
    );
}

#[test]
fn validation_refuses_what_would_break_isolation_and_changes_nothing() {
    let first = run("xen-pv", json!({}), json!([read("heap")]));
    let root =
        u64::from_str_radix(&first.each("entry-read", "table")[0]["address"].as_str().unwrap()[2..], 16)
            .unwrap();
    for (edit, verdict) in [
        (set("twin", json!({ "flip": 12 })), "foreign"),
        (set("guest", json!({ "frame": 1 })), "foreign"),
        (set("twin", json!({ "frame": root >> 12 })), "writable-table"),
        (set("twin", json!({ "frame": root >> 12, "level": 2 })), "no-table"),
    ] {
        let recorded = run("xen-pv", json!({}), json!([edit, read("heap")]));
        assert_eq!(
            (recorded.each("xen", "verdict"), &recorded.outcomes),
            (json!([verdict]), &first.outcomes)
        );
    }
    let read_only = set("twin", json!({ "frame": root >> 12, "writable": false }));
    let recorded = run("xen-pv", json!({}), json!([read_only, read("heap")]));
    assert_eq!(json!(recorded.outcomes[0])["physical"], format!("{root:#x}"));
}

#[test]
fn a_machine_frame_of_its_own_is_read_back_through_the_m2p() {
    let other = json!(run("xen-pv", json!({}), json!([read("heap+0x1000")])).outcomes[0])["physical"].clone();
    let frame = u64::from_str_radix(&other.as_str().unwrap()[2..], 16).unwrap() >> 12;
    let recorded = run(
        "xen-pv",
        json!({}),
        json!([set("twin", json!({ "frame": frame })), protect("heap", "4KiB"), read("heap")]),
    );
    assert_eq!(json!(recorded.outcomes[0])["physical"], other);
}
