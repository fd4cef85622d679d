use expect_test::expect;
use pagewalk_core::events::Event;
use serde_json::{Value, json};

use crate::support::*;

fn unsync() -> Value {
    json!({ "scheme": "shadow", "sync": "unsync" })
}

/// One line per step, with runs of the same kind of step folded.
fn trace(events: &[Event]) -> String {
    let line = |event| {
        let json = json!(event);
        let words = [&json["kind"], &json["by"], &json["table"]["layer"], &json["reason"], &json["handling"]];
        words.iter().filter_map(|word| word.as_str()).collect::<Vec<_>>().join(" ")
    };
    let lines: Vec<String> = events.iter().map(line).collect();
    lines
        .chunk_by(|a, b| a == b)
        .map(|run| format!("{} x{}\n", run[0], run.len()).replace(" x1\n", "\n"))
        .collect()
}

#[test]
fn a_demand_fault_is_inject_write_fill() {
    let recorded = run("shadow", json!({}), json!([write("fresh"), write("fresh+0x1000")]));
    let second = recorded.events.iter().rposition(|event| matches!(event, Event::Access { .. })).unwrap();
    expect![[r#"
        access
        tlb-lookup
        entry-read hardware shadow x4
        fault
        exit inject
        entry-read hypervisor guest x4
        inject
        handler allocate
        exit tableWrite
        table-write guest guest
        tlb-lookup
        entry-read hardware shadow x4
        fault
        exit fill
        entry-read hypervisor guest x4
        entry-read hypervisor host x4
        table-write hypervisor shadow
        tlb-lookup
        entry-read hardware shadow x4
        tlb-fill
        done
    "#]]
    .assert_eq(&trace(&recorded.events[second..]));
}

#[test]
fn an_unsynced_entry_is_stale_until_the_guest_invalidates_it() {
    let deny = json!({ "op": "set-entry", "address": "heap", "writable": false });
    let program = json!([write("heap"), deny, op("clear-caches"), write("heap"), { "op": "invalidate", "address": "heap" }, write("heap")]);
    assert_eq!(run(unsync(), json!({}), program.clone()).endings(), ["ok", "ok", "page-fault 0x7"]);
    assert_eq!(run("shadow", json!({}), program).endings(), ["ok", "page-fault 0x7", "page-fault 0x7"]);
}

#[test]
fn a_flush_drops_only_what_changed_and_protects_the_table_again() {
    let deny = |address: &str| json!({ "op": "set-entry", "address": address, "writable": false });
    let setup = [write("heap"), write("heap+0x1000"), deny("heap"), op("flush"), op("reset-counters")];
    let exits = |rest: Value| run(unsync(), json!({}), json!([setup.as_slice(), &[rest]].concat())).exits();
    assert_eq!(exits(read("heap+0x1000")), json!({}));
    assert_eq!(exits(read("heap")), json!({ "fill": 1 }));
    assert_eq!(exits(deny("heap+0x1000")), json!({ "unsync": 1 }));
}

#[test]
fn a_program_that_writes_its_own_table_as_data_is_trapped() {
    let toy = json!({ "indexBits": [2], "offsetBits": 4, "entryBytes": 1, "validBit": 7, "frameShift": 0, "frameBits": 7 });
    // Page 0 maps the guest's table itself, and the host puts guest frame n at frame n + 8.
    let document = json!({
        "schemes": ["shadow"],
        "machine": { "guest": { "format": toy }, "host": { "format": toy } },
        "registers": { "guestRoot": 0, "hostRoot": "0x10" },
        "memory": { "0x10": { "bytes": "88 89 8a 8b" }, "0x80": { "bytes": "80 81" } },
        "program": [
            { "op": "read", "address": "0x10", "expect": { "physical": "0x90" } },
            { "op": "write", "address": 1, "value": "0x82" },
            { "op": "flush" },
            { "op": "read", "address": "0x10", "expect": { "physical": "0xa0" } },
        ],
    });
    assert_eq!(
        record(start(&parse(&document), 0)).exits(),
        json!({ "fill": 3, "tableWrite": 1, "flush": 1 })
    );
}

#[test]
fn kvm_prefetches_the_pieces_of_a_huge_guest_page() {
    let machine = json!({ "guest": { "pageSize": "2MiB" } });
    let program = json!([read("heap+0x3000"), read("heap"), read("heap+0x7000"), read("heap+0x8000")]);
    assert_eq!(
        run(json!({ "scheme": "shadow", "sync": "kvm" }), machine, program).exits(),
        json!({ "fill": 2 })
    );
}
