use serde_json::{Value, json};

use crate::support::*;

fn probes(depth: u8, machine: Value, program: Value) -> Vec<usize> {
    let steps = run(json!({ "scheme": "ecpt", "depth": depth }), machine, program).each("ecpt", "probes");
    steps.as_array().unwrap().iter().filter_map(|probes| Some(probes.as_array()?.len())).collect()
}

#[test]
fn the_walk_cache_cuts_nine_probes_to_three_or_one() {
    let twice = json!([read("heap"), read("heap+0x200000"), op("clear-caches"), read("heap")]);
    assert_eq!(probes(0, json!({}), twice.clone()), [9, 3, 9]);
    assert_eq!(probes(0, json!({ "guest": { "pageSize": "2MiB" } }), twice), [9, 1, 9]);
}

#[test]
fn a_nested_walk_has_three_steps() {
    assert_eq!(probes(1, json!({}), json!([read("heap"), read("heap+0x1000")])), [81, 9, 9, 9, 3, 3]);
}

#[test]
fn no_page_is_lost_while_a_table_evicts_and_grows() {
    let page = |number: u64| format!("fresh+{}", number * 8 * 4096);
    let mut program = Vec::new();
    for number in 0..100 {
        program
            .extend([json!({ "op": "write", "address": page(number), "value": number }), op("clear-caches")]);
        program.extend((0..=number).map(
            |earlier| json!({ "op": "read", "address": page(earlier), "expect": { "value": earlier } }),
        ));
    }
    let mut document =
        document(json!({ "scheme": "ecpt", "depth": 0, "slots": 2 }), json!({}), program.into());
    document["processes"][0]["regions"][0]["populate"] = false.into();
    let recorded = record(start(&parse(&document), 0));
    let told = |key| {
        recorded
            .each("ecpt", key)
            .as_array()
            .unwrap()
            .iter()
            .filter(|value| !value.is_null())
            .cloned()
            .collect::<Value>()
    };
    // 60% of three ways is passed at 4, 15 and 58 slots.
    assert_eq!((told("slots"), recorded.counters.guest_faults), (json!([8, 32, 128]), 100));
    assert!(told("step").as_array().unwrap().contains(&json!("evict")));
    assert!(told("done").as_array().unwrap().contains(&json!(false)));
}

#[test]
fn a_flipped_bit_of_a_slots_tag_hides_its_pages() {
    let scheme = json!({ "scheme": "ecpt", "depth": 0 });
    let probes = run(scheme.clone(), json!({}), json!([read("heap")])).each("ecpt", "probes");
    let slot =
        &probes[0].as_array().unwrap().iter().find(|probe| probe["found"] == true).unwrap()["physical"];
    let poke = json!({ "op": "poke", "target": "memory", "physical": slot, "flip": 53 });
    let endings = run(scheme, json!({}), json!([poke, read("heap+0x7000"), read("heap+0x8000")])).endings();
    assert_eq!(endings, ["page-fault 0x4", "ok"]);
}
