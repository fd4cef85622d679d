use pagewalk_core::events::{Event, Layer, Listener};
use pagewalk_core::machine::Machine;
use pagewalk_core::paging::{AccessKind, Gva, Mode, Request};
use pagewalk_core::scenario::Scenario;
use pagewalk_core::timeline::Run;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::properties::seeded;
use crate::support::*;

const MIB: u64 = 1 << 20;

fn at_depth(scheme: &str, depth: u8) -> Value {
    json!({ "scheme": scheme, "depth": depth })
}

fn resize(region: &str, size: &str) -> Value {
    json!({ "op": "resize", "region": region, "size": size })
}

fn map(start: u64, size: &str) -> Value {
    json!({ "op": "map", "name": "more", "start": start, "size": size, "populate": true })
}

fn lengths(recorded: &Recorded) -> Vec<usize> {
    let accesses = recorded.events.split(|event| matches!(event, Event::Access { .. })).skip(1);
    accesses
        .map(|events| events.iter().filter(|event| matches!(event, Event::EntryRead(_))).count())
        .collect()
}

fn tea_bytes(recorded: &Recorded) -> Value {
    json!(recorded.breakdowns.table_bytes)["teas"].clone()
}

#[test]
fn a_fetch_is_a_match_some_arithmetic_and_a_read_in_each_layer() {
    let recorded = run("pvdmt", json!({}), json!([read("heap+0x215a3c")]));
    let kinds: Vec<Value> = recorded.events[2..8]
        .iter()
        .map(|event| json!(event))
        .map(|event| event.get("step").unwrap_or(&event["kind"]).clone())
        .collect();
    assert_eq!(kinds, ["tea-match", "tea-index", "entry-read"].repeat(2));
    assert_eq!(recorded.each("tea-index", "index")[0], "0x215");
    let tables = run(at_depth("dmt", 2), json!({}), json!([read("heap")])).each("entry-read", "table");
    let layers: Vec<&Value> = tables.as_array().unwrap().iter().map(|table| &table["layer"]).collect();
    assert_eq!(layers, ["outer", "host", "outer", "guest", "outer", "host", "outer"]);
}

#[test]
fn an_absent_entry_faults_with_no_walk_and_only_the_leaf_has_a_say() {
    let demand = run(at_depth("dmt", 0), json!({}), json!([read("fresh")]));
    assert_eq!(
        (demand.counters.references, demand.counters.guest_faults, demand.breakdowns.covered_misses),
        (2, 1, 1)
    );
    let program = json!([{ "op": "poke", "address": "heap", "level": 2, "writable": false }, write("heap")]);
    assert_eq!(run("dmt", json!({}), program.clone()).endings(), ["ok"]);
    assert_eq!(run("nested", json!({}), program).endings(), ["page-fault 0x7"]);
}

#[test]
fn registers_are_reloaded_on_a_switch_without_an_exit() {
    let clear = json!({ "op": "poke", "target": "dmt-register", "index": 1, "flip": 0 });
    let switch = |process| json!({ "op": "switch", "process": process });
    let recorded = run(
        "pvdmt",
        json!({}),
        json!([clear, read("heap"), switch("b"), read("heap"), switch("a"), read("heap+0x1000")]),
    );
    assert_eq!(
        (lengths(&recorded), recorded.exits(), recorded.breakdowns.covered_misses),
        (vec![24, 2, 2], json!({}), 2)
    );
}

#[test]
fn a_tea_grows_in_place_if_the_memory_behind_it_is_free_and_otherwise_migrates_until_a_tick() {
    // Of the four TEAs, the second process's heap has the last block.
    let program = |process| json!([{ "op": "switch", "process": process }, resize("heap", "12MiB"), read("heap"), op("tick"), read("heap+0xbff000")]);
    let (in_place, moved) = (run("pvdmt", json!({}), program("b")), run("pvdmt", json!({}), program("a")));
    assert_eq!((lengths(&in_place), in_place.each("tea-change", "migrating")), (vec![2, 2], json!([false])));
    assert_eq!(
        (lengths(&moved), moved.each("tea-change", "change")),
        (vec![24, 2], json!(["grow", "arrive"]))
    );
    assert_eq!([tea_bytes(&in_place), tea_bytes(&moved)], [18 * 4096, 18 * 4096]);
}

#[test]
fn shrinking_unmapping_and_exiting_free_the_tea() {
    let bytes = |operation| tea_bytes(&run("dmt", json!({}), json!([operation])));
    assert_eq!(bytes(resize("heap", "3MiB")), 14 * 4096);
    assert_eq!(bytes(json!({ "op": "unmap", "address": "heap", "size": "8MiB" })), 12 * 4096);
    assert_eq!(bytes(op("exit")), 8 * 4096);
}

#[test]
fn each_change_is_one_hypercall_which_cascades_under_two_hypervisors() {
    let program = json!([
        map(1 << 40, "64MiB"),
        resize("more", "65MiB"),
        resize("more", "66MiB"),
        protect("more", "4MiB")
    ]);
    let exits = |scheme, depth| {
        run(at_depth(scheme, depth), json!({ "fragmentation": "16KiB" }), program.clone()).exits()
    };
    assert_eq!([exits("dmt", 1), exits("pvdmt", 0)], [json!({}), json!({})]);
    assert_eq!(
        [exits("pvdmt", 1), exits("pvdmt", 2)],
        [json!({ "hypercall": 2 }), json!({ "forward": 2, "cascade": 2 })]
    );
}

#[test]
fn fragmentation_splits_in_halves_until_the_parts_fit() {
    let recorded = run("dmt", json!({ "fragmentation": "12KiB" }), json!([map(1 << 40, "20MiB")]));
    assert_eq!(recorded.each("tea-change", "tables"), json!([2, 3, 2, 3]));
}

#[test]
fn sizes_are_fetched_in_parallel_and_the_huge_fetch_tests_ps() {
    let program = json!([
        { "op": "write", "address": "heap+0x5000", "value": 9 },
        { "op": "promote", "address": "heap" },
        op("reset-counters"),
        { "op": "read", "address": "heap+0x5000", "expect": { "value": 9 } },
        read("heap+2MiB"),
    ]);
    for (scheme, references, sequential) in [("pvdmt", 6, 4), ("dmt", 10, 6)] {
        let recorded = run(scheme, json!({}), program.clone());
        assert_eq!(
            (recorded.counters.references, recorded.counters.sequential_references),
            (references, sequential)
        );
        assert_eq!(recorded.each("tlb-fill", "guestSize"), json!([12, 21, 12]));
    }
}

#[test]
fn a_forged_id_or_a_range_beyond_the_gtea_faults_in_the_host() {
    let forge =
        |word, bit| json!({ "op": "poke", "target": "dmt-register", "index": 1, "word": word, "flip": bit });
    for program in [json!([forge(1, 7), read("heap")]), json!([forge(2, 24), read("heap+8MiB")])] {
        let recorded = run("pvdmt", json!({}), program);
        assert_eq!(
            (recorded.endings(), recorded.exits()),
            (vec!["tea-fault".to_owned()], json!({ "teaFault": 1 }))
        );
        assert_eq!((recorded.counters.references, recorded.counters.guest_faults), (0, 0));
    }
    // The frame number in the register is the guest's own, so pvDMT never uses it.
    assert_eq!(run("pvdmt", json!({}), json!([forge(1, 30), read("heap")])).endings(), ["ok"]);
}

#[test]
fn a_hundred_gibibytes_need_two_hundred_mebibytes_of_tea() {
    let region = json!({ "name": "big", "start": 1u64 << 40, "size": "100GiB" });
    let scenario =
        parse(&json!({ "schemes": ["pvdmt"], "processes": [{ "name": "a", "regions": [region] }] }));
    assert_eq!(tea_bytes(&record(start(&scenario, 0))), 200 * MIB);
}

#[test]
fn impossible_layouts_are_refused_with_their_cause() {
    let error = |machine: Value, program: Value| {
        let scenario = Scenario::parse(&document("dmt".into(), machine, program).to_string()).unwrap();
        Run::new(scenario.clone(), scenario.lanes[0].clone())
            .and_then(|mut run| run.count_slice())
            .err()
            .unwrap()
            .message
    };
    assert!(error(json!({ "fragmentation": "2KiB" }), json!([])).contains("at least one table of 4KiB"));
    assert!(
        error(
            json!({ "fragmentation": "4KiB" }),
            json!([{ "op": "map", "name": "m", "start": 1u64 << 40, "size": "1TiB" }])
        )
        .contains("65536 TEAs")
    );
    assert!(
        error(json!({}), json!([map(0x1080_0000, "4KiB"), resize("fresh", "9MiB")]))
            .contains("overlaps \"more\"")
    );
    assert!(
        error(json!({}), json!([map(1 << 40, "1MiB"), { "op": "promote", "address": "more" }]))
            .contains("not all in \"more\"")
    );
}

/// Eight regions can be mapped, each in a slot of its own. Some slots are neighbours, and some a gibibyte apart.
const SLOTS: [u64; 8] = [0, 9, 18, 28, 1015, 1024, 1034, 3072];

fn slot(number: usize) -> u64 {
    (1 << 32) + SLOTS[number] * MIB
}

fn changes() -> impl Strategy<Value = Vec<(usize, u8, u64, bool)>> {
    prop::collection::vec((0..SLOTS.len(), 0..12u8, 1..=9u64, any::<bool>()), 1..40)
}

/// Turns random numbers into operations that are legal at their point.
fn program_of(changes: &[(usize, u8, u64, bool)]) -> Vec<Value> {
    let mut sizes = [0; SLOTS.len()];
    let mut operation = |&(number, kind, mebibytes, flag): &(usize, u8, u64, bool)| {
        let (name, start, size) = (format!("r{number}"), slot(number), &mut sizes[number]);
        let (address, huge) = (
            start + mebibytes % (*size).max(1) * MIB,
            (start + mebibytes % 4 * MIB).next_multiple_of(2 * MIB),
        );
        match kind {
            _ if *size == 0 => {
                *size = mebibytes;
                json!({ "op": "map", "name": name, "start": start, "size": mebibytes * MIB, "populate": flag })
            }
            0 | 1 => json!({ "op": "unmap", "address": start, "size": std::mem::take(size) * MIB }),
            2..=4 => {
                *size = mebibytes;
                json!({ "op": "resize", "region": name, "size": mebibytes * MIB })
            }
            5..=7 if huge + 2 * MIB <= start + *size * MIB => {
                json!({ "op": if flag { "promote" } else { "demote" }, "address": huge })
            }
            8 | 9 => op("tick"),
            _ => json!({ "op": "write", "address": address, "value": kind }),
        }
    };
    changes.iter().map(&mut operation).collect()
}

/// Whether a register covered `address`. If one did, the entries fetched must be those that the radix walk reaches.
fn check_fetch(machine: &Machine, address: u64) -> Result<bool, TestCaseError> {
    let (platform, mut reads) = (&machine.platform, Vec::new());
    let (format, path) = (&platform.formats.guest, platform.guest_path(Gva(address)));
    let mut listener: Listener = &mut |event| {
        reads.extend(if let Event::EntryRead(read) = event { Some(read) } else { None });
        Ok(())
    };
    let request = Request { address: Gva(address), kind: AccessKind::Read, mode: Mode::User };
    let walked = machine.vm.scheme.clone().walk(&mut platform.clone().mmu(&mut listener), request).ok();
    if reads.iter().any(|read| read.teas == 0) {
        return Ok(false);
    }
    for read in reads.iter().filter(|read| read.table.layer == Layer::Guest) {
        let visit = path.visits.iter().find(|visit| visit.table.level == read.table.level);
        prop_assert_eq!(read.value.0, visit.map_or(0, |visit| visit.entry));
        prop_assert!(
            visit.is_none_or(|visit| platform.locate_entry(format, visit.table) == Some(read.physical))
        );
    }
    let expected =
        path.output().and_then(|output| platform.locate_in(Layer::Guest.space(&platform.formats), output));
    prop_assert_eq!(walked.map(|page| page.physical(address)), expected);
    Ok(true)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_tea_fetch_equals_the_radix_walk(
        changes in changes(),
        (scheme, depth) in (select(&["dmt", "pvdmt"]), 0..=2u8),
        (registers, bubble) in (select(&[1, 2, 3, 64]), select(&[0.0, 0.02, 0.4, 0.999])),
        (fragmentation, page) in (select(&["none", "none", "4KiB", "12KiB"]), select(&["4KiB", "4KiB", "2MiB"])),
    ) {
        let mut program = program_of(&changes);
        program.push(op("tick"));
        let lane = json!({ "scheme": scheme, "depth": depth, "registers": registers, "bubble": bubble });
        let machine = json!({ "fragmentation": fragmentation, "guest": { "pageSize": page } });
        let mut run = start(&parse(&json!({ "schemes": [lane], "machine": machine, "processes": [{ "name": "a" }], "program": program })), 0);
        loop {
            let done = run.record_action(&mut |_| {}).unwrap().done;
            for address in (0..SLOTS.len()).flat_map(|number| (0..5).map(move |step| slot(number) + step * 2 * MIB - 4096)) {
                let covered = check_fetch(&run.machine, address)?;
                let mapped = run.machine.platform.guest_path(Gva(address)).output().is_some();
                prop_assert!(covered || !(done && mapped && registers == 64), "{address:#x} has no register");
            }
            if done {
                break;
            }
        }
    }
}
