//! What real AArch64 and RISC-V machines have: TTBR1, granules, flags that software keeps, Sv57 and Svnapot.

use pagewalk_core::scenario::Scenario;
use serde_json::{Value, json};

use crate::support::*;

fn refusal(machine: Value) -> String {
    let document = document("native".into(), machine, json!([]));
    Scenario::parse(&document.to_string()).err().unwrap().message
}

#[test]
fn a_granule_and_an_address_size_give_the_levels_of_the_manual() {
    let shapes = [
        ("4KiB", 48),
        ("4KiB", 39),
        ("16KiB", 48),
        ("16KiB", 47),
        ("16KiB", 36),
        ("64KiB", 48),
        ("64KiB", 42),
    ];
    let indices = shapes.map(|(granule, bits)| {
        let machine = json!({ "guest": { "format": "aarch64", "granule": granule, "addressBits": bits } });
        let scenario = parse(&json!({ "machine": machine, "registers": { "guestRoot": 0 } }));
        scenario.lanes[0].machine.guest.geometry.index_bits.clone()
    });
    let expected: [&[u8]; 7] =
        [&[9, 9, 9, 9], &[9, 9, 9], &[1, 11, 11, 11], &[11, 11, 11], &[11, 11], &[6, 13, 13], &[13, 13]];
    assert_eq!(indices, expected);
    assert!(
        refusal(json!({ "guest": { "granule": "16KiB" } })).contains("x86-64 format cannot have a granule")
    );
    assert!(
        refusal(json!({ "guest": { "format": "aarch64", "granule": "8KiB" } }))
            .contains("no granule of 8KiB")
    );
}

#[test]
fn large_granules_work_under_nested_shadow_and_twin_tables() {
    for (granule, huge, levels) in [("16KiB", "32MiB", 4), ("64KiB", "512MiB", 3)] {
        let paging = |format| json!({ "format": format, "granule": granule });
        let machine = json!({ "guest": paging("aarch64"), "host": paging("aarch64-s2") });
        let stored = json!({ "op": "write", "address": "fresh+0x13004", "value": 9 });
        let loaded = json!({ "op": "read", "address": "fresh+0x13004", "expect": { "value": 9 } });
        let program = json!([stored, { "op": "fork", "process": "c" }, op("clear-caches"), loaded]);
        for scheme in ["nested", "shadow", "agile", "tpt", "xen-pv", "dsp"] {
            assert_eq!(
                run(scheme, machine.clone(), program.clone()).endings(),
                ["ok", "ok"],
                "{scheme} {granule}"
            );
        }
        assert_eq!(run("native", machine.clone(), json!([read("heap")])).counters.references, levels);
        let block = json!({ "op": "map", "name": "big", "start": 1 << 30, "size": huge, "pageSize": huge, "populate": true });
        assert_eq!(run("native", machine, json!([block, read("big")])).counters.references, levels - 1);
    }
}

#[test]
fn the_upper_half_has_one_table_for_all_processes() {
    let kernel = json!({ "op": "map", "name": "kernel", "start": "0xffff800000000000", "size": "1MiB", "user": false });
    let as_kernel = |op, more: (&str, Value)| json!({ "op": op, "address": "kernel", "mode": "supervisor", more.0: more.1 });
    let program = json!([
        kernel,
        as_kernel("write", ("value", json!(7))),
        { "op": "switch", "process": "b" },
        op("clear-caches"),
        as_kernel("read", ("expect", json!({ "value": 7 }))),
        read("kernel"),
        read("0x800000000000"),
    ]);
    for scheme in ["native", "nested", "shadow", "agile", "tpt", "xen-pv", "pvdmt"] {
        let recorded = run(scheme, json!({ "guest": { "format": "aarch64" } }), program.clone());
        // The same indices in the lower half find nothing.
        assert_eq!(
            recorded.endings(),
            ["ok", "ok", "page-fault 0x9200000f", "page-fault 0x92000004"],
            "{scheme}"
        );
        assert_eq!(recorded.counters.guest_faults, 3, "{scheme}");
    }
}

#[test]
fn without_hardware_flags_the_os_sets_them_after_a_fault() {
    let faults = |format: &str, scheme: &str| {
        let machine = json!({ "guest": { "format": format, "accessedDirty": false } });
        let recorded =
            run(scheme, machine, json!([read("heap"), read("heap"), write("heap"), write("fresh")]));
        assert_eq!(recorded.endings(), ["ok"; 4]);
        recorded.each("handler", "handling")
    };
    for scheme in ["native", "nested", "shadow", "tpt", "dmt"] {
        assert_eq!(faults("sv48", scheme), json!(["set-flags", "set-flags", "allocate"]), "{scheme}");
        assert_eq!(faults("aarch64", scheme), json!(["set-flags", "allocate"]), "{scheme}");
    }
    assert!(refusal(json!({ "guest": { "accessedDirty": false } })).starts_with("x86 always sets"));
}

#[test]
fn an_access_flag_fault_comes_before_a_permission_fault() {
    let guest = json!({ "format": "aarch64", "levels": 3, "accessedDirty": false });
    let memory = json!({ "0x1000": "0x2003", "0x2000": "0x3003", "0x3000": "0x4083", "0x3008": "0x5483" });
    assert_eq!(
        native(guest, 0x1000, memory, &[("s write", 0), ("s write", 0x1000)]),
        ["0x9600004b", "0x9600004f"]
    );
}

#[test]
fn sv57_has_five_levels_and_other_napot_sizes_are_reserved() {
    let satp: u64 = 10 << 60 | 1;
    let mut memory = json!({ "0x1008": "0x801", "0x2000": "0xc01", "0x3000": "0x1001", "0x4000": "0x1401" });
    (memory["0x5008"], memory["0x5010"]) = ("0x80000000000060d7".into(), "0x80000000000050d7".into());
    let accesses = [("read", 1 << 48 | 0x2234), ("read", 1 << 48 | 0x1234), ("read", 1 << 56)];
    let registers = json!({ "guestRoot": format!("{:#x}", satp) });
    let recorded = dump(json!({ "guest": { "format": "sv57" } }), registers, memory, &accesses);
    assert_eq!(results(&recorded), ["0xd", "at 0x11234", "0xd"]);
    assert_eq!(recorded.walk_lengths(), json!({ "5": 1 }));
}

#[test]
fn a_fault_names_the_first_entry_that_forbids_the_access() {
    let memory = json!({ "0x1000": "0x2007", "0x2000": "0x3005", "0x3000": "0x4007", "0x4000": "0x5005", "0x4008": "0x6006" });
    let recorded = dump(json!({}), json!({ "guestRoot": 0x1000 }), memory, &[("write", 0), ("read", 0x1000)]);
    let blames = recorded.each("fault", "blame");
    let told = |blame: &Value| json!([blame["entry"]["level"], blame["bits"], blame["reason"]]);
    assert_eq!(told(&blames[0]), json!([3, "0x2", "has W = 0, which forbids writing"]));
    assert_eq!(told(&blames[1]), json!([1, "0x1", "has P = 0, so it is not present"]));
}
