use pagewalk_core::timeline::Run;
use serde_json::{Value, json};

use crate::support::*;

fn on(core: u8, mut op: Value) -> Value {
    op["core"] = core.into();
    op
}

fn switch(core: u8, process: &str) -> Value {
    json!({ "op": "switch", "core": core, "process": process })
}

/// Core 1 runs what core 0 does, core 2 is idle, and core 3 runs another process.
fn four_cores(scheme: impl Into<Value>, program: &[Value]) -> Recorded {
    let before = [switch(1, "a"), switch(3, "b"), on(1, write("heap")), op("reset-counters")];
    run(scheme, json!({ "cores": 4 }), [&before, program].concat().into())
}

#[test]
fn the_counts_are_linuxs() {
    let unmap = |address: &str, size: &str| json!({ "op": "unmap", "address": address, "size": size });
    let rows = [
        (vec![write("fresh")], 0),
        (vec![protect("heap", "4KiB")], 1),
        (vec![protect("heap", "160KiB")], 1),
        (vec![unmap("heap", "4KiB")], 1),
        (vec![unmap("heap", "160KiB")], 1),
        (vec![unmap("fresh+0x10000", "16KiB")], 0),
        (["heap", "heap+0x1000", "heap+0x2000"].map(|page| protect(page, "4KiB")).to_vec(), 3),
    ];
    for scheme in
        ["native", "nested", "shadow", "agile", "dsp", "tpt", "dmt", "pvdmt", "xen-pv", "fpt", "ecpt", "asap"]
    {
        for (program, ipis) in &rows {
            let recorded = four_cores(scheme, program);
            assert_eq!(recorded.counters.ipis, *ipis, "{scheme}: {program:?}");
            assert!(recorded.each("ipi", "to").as_array().unwrap().iter().all(|core| core == 1));
        }
    }
}

#[test]
fn an_ipi_costs_each_end_an_exit_and_xen_one_hypercall() {
    let program = [switch(2, "a"), op("reset-counters"), protect("heap", "4KiB")];
    assert_eq!(four_cores("nested", &program).exits(), json!({ "sendIpi": 2, "receiveIpi": 2 }));
    assert_eq!(
        four_cores("shadow", &program).exits(),
        json!({ "tableWrite": 1, "invalidate": 3, "sendIpi": 2, "receiveIpi": 2 })
    );
    assert_eq!(four_cores("xen-pv", &program).exits(), json!({ "hypercall": 2 }));
}

#[test]
fn a_core_that_ran_the_process_earlier_flushes_when_it_comes_back() {
    for away in [switch(1, "b"), on(1, op("idle"))] {
        let recorded =
            four_cores("native", &[away, protect("heap", "4KiB"), switch(1, "a"), on(1, write("heap"))]);
        assert_eq!(
            (recorded.counters.ipis, recorded.endings().last().unwrap().as_str()),
            (0, "page-fault 0x7")
        );
    }
    let kept = four_cores("native", &[switch(1, "b"), switch(1, "a"), on(1, write("heap"))]);
    assert_eq!(kept.counters.tlb_misses, 0);
}

#[test]
fn the_host_interrupts_every_other_busy_core_and_a_tea_those_of_its_process() {
    let reclaimed = four_cores("nested", &[json!({ "op": "reclaim", "address": "heap" })]);
    assert_eq!(reclaimed.exits(), json!({ "hostAction": 1, "receiveIpi": 2 }));
    let map = [json!({ "op": "map", "name": "more", "start": "0x500000000", "size": "8MiB" })];
    assert_eq!(["nested", "dmt", "pvdmt"].map(|scheme| four_cores(scheme, &map).counters.ipis), [0, 1, 1]);
}

#[test]
fn only_a_third_level_of_data_cache_is_shared() {
    let supplier = |levels: usize| {
        let program = json!([switch(1, "a"), read("heap"), op("reset-counters"), on(1, read("heap"))]);
        let recorded =
            run("native", json!({ "cores": 2, "caches": vec![json!({ "size": "32KiB" }); levels] }), program);
        json!(recorded.breakdowns.cycles)
    };
    assert_eq!(supplier(2), json!({ "instruction": 1, "memory": 5 * 200 }));
    assert_eq!(supplier(3), json!({ "instruction": 1, "level3": 5 * 54 }));
}

#[test]
fn an_idle_core_and_one_that_is_not_there_refuse_an_access() {
    let message = |program: Value| {
        let scenario = parse(&document("native".into(), json!({ "cores": 2 }), program));
        Run::new(scenario.clone(), scenario.lanes[0].clone()).unwrap().count_slice().unwrap_err().message
    };
    assert_eq!(message(json!([on(1, read("heap"))])), "Core 1 is idle, so no process is there to do this.");
    assert_eq!(
        message(json!([switch(1, "a"), op("exit"), on(1, read("heap"))])),
        "Core 1 is idle, so no process is there to do this."
    );
    assert_eq!(
        message(json!([on(2, read("heap"))])),
        "There is no core 2: the machine has 2, numbered from 0."
    );
}
