use pagewalk_core::scenario::Scenario;
use pagewalk_core::timeline::Run;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::properties::seeded;
use crate::support::*;

fn page(number: u64) -> String {
    format!("fresh+{}", number * 4096)
}

fn store(number: u64, value: u64) -> Value {
    json!({ "op": "write", "address": page(number), "value": value })
}

fn load(number: u64, value: u64) -> Value {
    json!({ "op": "read", "address": page(number), "expect": { "value": value } })
}

fn short(scheme: &str, machine: Value, program: Vec<Value>) -> Value {
    let regions = json!([{ "name": "fresh", "start": "0x10000000", "size": "8MiB" }]);
    json!({ "schemes": [scheme], "machine": machine, "processes": [{ "name": "a", "regions": regions }], "program": program })
}

fn run_short(scheme: &str, machine: Value, program: Vec<Value>) -> Recorded {
    record(start(&parse(&short(scheme, machine, program)), 0))
}

fn refusal(document: Value) -> String {
    let scenario = Scenario::parse(&document.to_string());
    let result =
        scenario.and_then(|scenario| Run::new(scenario.clone(), scenario.lanes[0].clone())?.count_slice());
    result.unwrap_err().message
}

/// The misses of the textbook's algorithm, on a list of page numbers.
fn textbook(policy: &str, frames: usize, string: &[u64]) -> u64 {
    // Each frame has its page, its arrival, its last use and its reference bit.
    let (mut held, mut hand, mut misses) = (Vec::<(u64, usize, usize, bool)>::new(), 0, 0);
    for (now, &page) in string.iter().enumerate() {
        if let Some(hit) = held.iter_mut().find(|frame| frame.0 == page) {
            (hit.2, hit.3) = (now, true);
            continue;
        }
        misses += 1;
        if held.len() < frames {
            held.push((page, now, now, true));
            continue;
        }
        while policy == "clock" && std::mem::take(&mut held[hand].3) {
            hand = (hand + 1) % frames;
        }
        let next_use = |page| string[now..].iter().position(|&later| later == page).unwrap_or(usize::MAX);
        let victim = (0..frames).min_by_key(|&frame| match policy {
            "clock" => usize::from(frame != hand),
            "FIFO" => held[frame].1,
            "LRU" => held[frame].2,
            _ => usize::MAX - next_use(held[frame].0),
        });
        (held[victim.unwrap()], hand) = ((page, now, now, true), (hand + 1) % frames);
    }
    misses
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_guest_and_the_host_miss_as_the_textbook_does(string in prop::collection::vec(0..7u64, 1..40), frames in 1..6usize) {
        let program: Vec<Value> = string.iter().map(|&number| read(&page(number))).collect();
        for policy in ["clock", "FIFO", "LRU", "OPT"] {
            let (limit, misses) = (json!({ "frames": frames, "replacement": policy }), textbook(policy, frames, &string));
            prop_assert_eq!(run_short("native", limit.clone(), program.clone()).counters.guest_faults, misses, "{}", policy);
            prop_assert_eq!(run_short("nested", json!({ "host": limit }), program.clone()).counters.vm_exits, misses, "{}", policy);
        }
    }
}

#[test]
fn a_clean_page_is_not_written_out_again() {
    let program = vec![store(0, 7), load(1, 0), load(0, 7), load(1, 0), load(0, 7)];
    let counters = run_short("native", json!({ "frames": 1 }), program).counters;
    assert_eq!((counters.evictions, counters.swap_outs, counters.swap_ins), (4, 1, 3));
}

#[test]
fn an_evicted_entry_is_absent_and_holds_its_slot() {
    let recorded = run_short(
        "native",
        json!({ "frames": 1, "replacement": "FIFO" }),
        vec![store(0, 7), store(1, 8), store(2, 9)],
    );
    let written = recorded.each("table-write", "new");
    let absent = written.as_array().unwrap().iter().filter(|entry| entry.as_str().unwrap().ends_with('6'));
    assert_eq!(absent.collect::<Vec<_>>(), ["0x8000000000001006", "0x8000000000002006"]);
}

#[test]
fn a_frame_that_a_fork_shares_leaves_both_tables() {
    let (fork, to_child) =
        (json!({ "op": "fork", "process": "b" }), json!({ "op": "switch", "process": "b" }));
    let program = vec![store(0, 7), fork, store(1, 8), store(0, 9), to_child, load(0, 7)];
    let counters = run_short("native", json!({ "frames": 1, "replacement": "FIFO" }), program).counters;
    assert_eq!((counters.evictions, counters.swap_ins, counters.guest_faults), (3, 2, 4));
}

#[test]
fn an_access_on_two_pages_keeps_the_first_while_it_brings_in_the_second() {
    let across = |op: &str, more: Value| {
        let mut access = json!({ "op": op, "address": "fresh+0xfff", "size": 2 });
        access.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        access
    };
    let program = vec![
        load(0, 0),
        load(5, 0),
        across("write", json!({ "value": "0x1234" })),
        load(6, 0),
        load(7, 0),
        across("read", json!({ "expect": { "value": "0x1234" } })),
    ];
    let limit = json!({ "frames": 2, "replacement": "FIFO" });
    assert_eq!(run_short("native", limit.clone(), program.clone()).counters.swap_outs, 2);
    assert_eq!(run_short("nested", json!({ "host": limit }), program.clone()).counters.swap_outs, 2);
    assert!(refusal(short("native", json!({ "frames": 1 }), program)).starts_with("No frame can be freed"));
}

#[test]
fn a_guest_swaps_out_what_the_host_has_evicted_unless_a_balloon_spares_it() {
    let machine =
        json!({ "frames": 3, "replacement": "FIFO", "host": { "frames": 2, "replacement": "FIFO" } });
    let doubles = |recorded: &Recorded| {
        recorded
            .each("paging", "what")
            .as_array()
            .unwrap()
            .iter()
            .filter(|what| what["is"] == "double")
            .count()
    };
    let writes: Vec<Value> = (0..5).map(|number| store(number, number + 1)).collect();
    let plain = run_short("nested", machine.clone(), writes.clone());
    assert_eq!((doubles(&plain), plain.counters.swap_outs, plain.counters.swap_ins), (2, 5, 2));

    let balloon = vec![load(9, 0), json!({ "op": "balloon", "address": page(9), "size": 4096 })];
    let spared = run_short("nested", machine, [balloon, writes].concat());
    assert_eq!((doubles(&spared), spared.counters.swap_outs, spared.counters.swap_ins), (0, 3, 0));
}

#[test]
fn what_cannot_fit_is_refused() {
    let mut populated = short("native", json!({ "frames": 4 }), vec![]);
    populated["processes"][0]["regions"][0]["populate"] = true.into();
    assert_eq!(
        refusal(populated),
        "A populated region of 8MiB needs 2048 frames at once, and the machine has 4."
    );
    let huge = "A page of 2MiB needs 512 frames at once, and the machine has 511.";
    assert_eq!(
        refusal(short("native", json!({ "frames": 511, "guest": { "pageSize": "2MiB" } }), vec![])),
        huge
    );
    assert_eq!(
        refusal(short(
            "native",
            json!({ "frames": 511 }),
            vec![json!({ "op": "promote", "address": "fresh" })]
        )),
        huge
    );
    assert!(
        refusal(short("hspt", json!({ "frames": 4, "guest": { "format": "sv39" } }), vec![]))
            .contains("cannot have a limit on frames")
    );
}

#[test]
fn a_dumps_pager_evicts_once_it_has_a_policy() {
    let program = json!([
        { "op": "write", "address": "0x1000", "value": 7 }, read("0x2000"), read("0x3000"),
        { "op": "read", "address": "0x1000", "expect": { "value": 7, "physical": "0x21000" } },
    ]);
    let document = json!({ "registers": { "guestRoot": "0x1000" }, "pages": { "1": 32 }, "pager": { "frames": [33], "replacement": "FIFO" }, "program": program });
    let counters = record(start(&parse(&document), 0)).counters;
    assert_eq!(
        (counters.guest_faults, counters.evictions, counters.swap_outs, counters.swap_ins),
        (3, 2, 1, 1)
    );
}
