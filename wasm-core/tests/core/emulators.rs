use pagewalk_core::scenario::Scenario;
use pagewalk_core::timeline::Run;
use serde_json::{Value, json};

use crate::support::*;

/// Processes p1, p2 and so on, each with a populated "heap" and an empty "fresh", beside a global "kernel".
fn scenario(scheme: Value, processes: u64, program: Vec<Value>) -> Value {
    let process = |number| {
        let mut regions = vec![
            json!({ "name": "heap", "start": "0x4a600000", "size": if processes > 9 { "4KiB" } else { "2MiB" }, "populate": true }),
            json!({ "name": "fresh", "start": "0x10000000", "size": "2MiB" }),
        ];
        regions.extend((number == 1).then(|| json!({ "name": "kernel", "start": "0xc0000000", "size": "8KiB", "global": true, "populate": true })));
        json!({ "name": format!("p{number}"), "regions": regions })
    };
    let processes: Vec<Value> = (1..=processes).map(process).collect();
    json!({ "schemes": [scheme], "machine": { "guest": { "format": "armv7" } }, "processes": processes, "program": program })
}

fn emulate(scheme: impl Into<Value>, program: Vec<Value>) -> Recorded {
    record(start(&parse(&scenario(scheme.into(), 3, program)), 0))
}

fn switch(number: u64) -> Value {
    json!({ "op": "switch", "process": format!("p{number}") })
}

fn page(number: u64) -> Value {
    read(&format!("heap+{}", number * 4096))
}

fn count(recorded: &Recorded, name: &str) -> u64 {
    json!(recorded.breakdowns.emulation)[name].as_u64().unwrap_or(0)
}

#[test]
fn the_software_tlb_is_direct_mapped_and_flushed_on_every_switch() {
    let recorded =
        emulate("soft-mmu", vec![page(0), page(0), page(256), page(0), page(1), switch(1), page(1)]);
    assert_eq!(
        ["softTlbHits", "softTlbMisses", "hostInstructions"].map(|name| count(&recorded, name)),
        [1, 5, 15 + 5 * 200]
    );
    // The hardware's TLB holds the emulator's addresses, which a guest's switch leaves alone.
    assert_eq!((recorded.counters.tlb_misses, recorded.counters.references), (3, 12));
}

#[test]
fn a_window_and_guest_ram_are_two_mappings_of_one_file_page() {
    let program = || vec![json!({ "op": "write", "address": "heap+0x15a3c", "value": 7 })];
    let [soft, hosted] = ["soft-mmu", "hspt"].map(|scheme| emulate(scheme, program()));
    assert_eq!(soft.outcomes, hosted.outcomes);
    assert_eq!(hosted.each("emulator", "step"), json!(["rebase", "signal", "mmt", "mmap", "rebase"]));
    assert_eq!(hosted.each("emulator", "sum")[0], "0x10004a615a3c");
    assert_eq!(emulate("espt", program()).each("emulator", "sum")[0], "0x4a615a3c");
}

#[test]
fn a_demand_fault_signals_twice_and_a_copy_on_write_page_for_its_permissions() {
    let demand = emulate("hspt", vec![write("fresh")]);
    assert_eq!(
        (json!(demand.breakdowns.signals), demand.counters.guest_faults),
        (json!({ "guestFault": 1, "firstTouch": 1 }), 1)
    );
    let program = vec![
        json!({ "op": "fork", "process": "child" }),
        json!({ "op": "exit", "process": "child" }),
        page(0),
        write("heap"),
    ];
    assert_eq!(
        json!(emulate("hspt", program).breakdowns.signals),
        json!({ "firstTouch": 1, "guestFault": 1, "permissions": 1 })
    );
}

#[test]
fn a_page_that_the_kernel_has_touched_stays_closed_to_the_user() {
    let close = json!({ "op": "set-entry", "address": "heap", "user": false });
    let supervisor = json!({ "op": "read", "address": "heap", "mode": "supervisor" });
    for scheme in ["soft-mmu", "espt", "hspt"] {
        assert_eq!(
            emulate(scheme, vec![close.clone(), supervisor.clone(), page(0)]).endings(),
            ["ok", "page-fault 0xf"]
        );
    }
}

#[test]
fn a_mirror_is_stale_until_the_guest_invalidates() {
    let (change, invalidate) = (
        json!({ "op": "set-entry", "address": "heap", "writable": false }),
        json!({ "op": "invalidate", "address": "heap" }),
    );
    for scheme in ["soft-mmu", "espt", "hspt"] {
        let recorded = emulate(
            scheme,
            vec![write("heap"), change.clone(), write("heap"), invalidate.clone(), write("heap")],
        );
        assert_eq!(recorded.endings(), ["ok", "ok", "page-fault 0x80f"]);
    }
}

#[test]
fn invalidating_a_global_page_reaches_every_window_and_a_private_one_only_its_own() {
    for scheme in ["espt", "hspt"] {
        let signals = |region: &str| {
            let invalidate = json!({ "op": "invalidate", "address": region });
            emulate(
                scheme,
                vec![read(region), switch(2), invalidate, switch(1), op("reset-counters"), read(region)],
            )
            .counters
            .signals
        };
        assert_eq!([signals("kernel"), signals("heap")], [1, 0]);
    }
}

#[test]
fn a_reused_asid_finds_its_window_cleared() {
    let mut document = scenario(
        "hspt".into(),
        2,
        vec![
            json!({ "op": "write", "address": "heap", "value": 7 }),
            switch(2),
            json!({ "op": "read", "address": "heap", "expect": { "value": 0 } }),
        ],
    );
    (0..2).for_each(|process| document["processes"][process]["asid"] = 5.into());
    let recorded = record(start(&parse(&document), 0));
    assert_eq!((recorded.counters.signals, count(&recorded, "reservedBytes")), (2, 4 << 30));
}

#[test]
fn a_full_record_is_emptied_and_prefill_walks_again() {
    let shared = json!({ "scheme": "hspt", "organization": "shared", "prefill": 3 });
    let prefilled = |before: Vec<Value>| {
        count(
            &emulate(shared.clone(), [before, vec![switch(2), switch(1), switch(2), switch(1)]].concat()),
            "entriesPrefilled",
        )
    };
    assert_eq!(prefilled(vec![page(0), page(1), page(0), page(2)]), 2 * 3);
    assert_eq!(prefilled(vec![page(0), page(1), page(2), page(3)]), 2);
    assert_eq!(prefilled(vec![page(0), page(1), json!({ "op": "unmap", "address": "heap", "size": 1 })]), 2);
}

#[test]
fn private_windows_for_256_asids_reserve_a_tebibyte_and_a_group_only_its_pool() {
    let reserved = |scheme: Value| {
        count(
            &record(start(&parse(&scenario(scheme, 256, (1..=256).map(switch).collect())), 0)),
            "reservedBytes",
        )
    };
    assert_eq!(reserved("hspt".into()), 1 << 40);
    assert_eq!(reserved(json!({ "scheme": "hspt", "organization": "group" })), 8 << 32);
    assert_eq!(reserved("espt".into()), 1 << 32);
}

#[test]
fn a_guest_that_is_too_wide_is_told_what_would_fit() {
    let error = |scheme: Value, guest: Value| {
        let mut document = scenario(scheme, 1, Vec::new());
        document["machine"]["guest"] = guest;
        let scenario = Scenario::parse(&document.to_string()).unwrap();
        Run::new(scenario.clone(), scenario.lanes[0].clone())
            .err()
            .map(|diagnostic| format!("{} {}", diagnostic.message, diagnostic.hint))
    };
    assert!(
        error("soft-mmu".into(), json!({ "format": "aarch64" }))
            .unwrap()
            .contains("aarch64 has 48. Set machine.guest.format to armv7")
    );
    assert_eq!(error("hspt".into(), json!({ "format": "aarch64", "levels": 3 })), None);
    let many = json!({ "scheme": "hspt", "organization": "group", "windows": 256 });
    assert!(error(many, json!({ "format": "sv39" })).unwrap().contains("room for 96 windows"));
}

#[test]
fn espt_walks_the_guests_table_in_software_before_it_delivers_a_fault() {
    let [demand, populated] = ["fresh", "heap"].map(|region| emulate("espt", vec![write(region)]));
    assert_eq!([&demand, &populated].map(|recorded| count(recorded, "softTlbMisses")), [1, 0]);
    assert!(count(&demand, "hostInstructions") >= count(&populated, "hostInstructions") + 200);
}

#[test]
fn a_page_that_may_only_be_run_cannot_be_read_through_its_mirror() {
    let access = |op: &str, fault: bool| json!({ "op": op, "address": "code", "expect": { "fault": fault } });
    let program = [
        json!({ "op": "poke", "address": "code", "flip": 6 }),
        access("execute", false),
        access("read", true),
    ];
    let regions =
        json!([{ "name": "code", "start": 4096, "size": 4096, "permissions": "rx", "populate": true }]);
    for scheme in ["native", "soft-mmu", "espt", "hspt"] {
        let machine = json!({ "guest": { "format": "aarch64", "levels": 3 } });
        let processes = json!([{ "name": "a", "regions": regions }]);
        let document =
            json!({ "schemes": [scheme], "machine": machine, "processes": processes, "program": program });
        assert_eq!(record(start(&parse(&document), 0)).counters.guest_faults, 1, "{scheme}");
    }
}
