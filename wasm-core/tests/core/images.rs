use pagewalk_core::scenario::{ImageFile, ImageSpec, RootSearch, Scenario, TraceStore};
use pagewalk_core::timeline::Run;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::properties::seeded;

const TINY_KERNEL: &[u8] = include_bytes!("../../../tests/vectors/tiny-kernel/memory.elf");
/// The ELF header, the segments and the notes.
const HEADER_BYTES: usize = 1131;

fn search(file: &ImageFile, machines: &[Value]) -> usize {
    let mut search = RootSearch::new(file.image.clone(), machines).unwrap();
    while search.work().unwrap() {}
    search.roots().len()
}

/// Every lane either runs or says why not.
fn walk(file: ImageFile, registers: Value) -> Option<usize> {
    let mut store = TraceStore::default();
    store.set_image(ImageSpec { file: "image".into(), base: None }, file);
    let program = json!([{ "op": "write", "address": "0x402010", "value": 1 }, { "op": "read", "address": "0x7fffffffeff8" }]);
    let text = json!({ "schemes": ["native", "shadow", "tpt"], "memory": { "file": "image" }, "registers": registers, "program": program });
    let scenario = Scenario::parse_with(&text.to_string(), &store).ok()?;
    let runs = scenario.lanes.iter().filter_map(|lane| {
        let mut run = Run::new(scenario.clone(), lane.clone()).ok()?;
        while !run.count_slice().ok()?.done {}
        Some(run.machine.first_mappings(100, 1 << 16))
    });
    Some(runs.count())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_image_is_refused_or_walked(
        edits in prop::collection::vec((any::<Index>(), select(&[0, 1, 2, 0x10, 0x7f, 0x80, 0xff]), 1..=8usize, any::<bool>()), 1..4),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let mut bytes = TINY_KERNEL.to_vec();
        for (place, byte, length, in_notes) in edits {
            let start = place.index(if in_notes { HEADER_BYTES } else { 310 });
            bytes[start..start + length].fill(byte);
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        match ImageFile::open(Box::new(bytes), None) {
            Ok(file) => {
                search(&file, &[json!({})]);
                walk(file, Value::Null);
            }
            Err(error) => prop_assert!(!error.message.is_empty() && !error.hint.is_empty()),
        }
    }
}

#[test]
fn the_whole_image_runs_under_every_lane_and_has_two_roots() {
    let file = ImageFile::open(Box::new(TINY_KERNEL.to_vec()), None).unwrap();
    assert_eq!(search(&file, &[json!({})]), 2);
    assert_eq!(walk(file, Value::Null), Some(3));
}

#[test]
fn tables_whose_every_entry_loops_are_searched_and_walked_in_bounded_time() {
    let table = |next: u64| (next | 7).to_le_bytes().repeat(512);
    let file =
        ImageFile::open(Box::new([table(0x1000), table(0x2000), table(0x1000), table(0)].concat()), None)
            .unwrap();
    search(&file, &[json!({})]);
    assert_eq!(walk(file, json!({ "guestRoot": 0x1000 })), Some(3));
}
