//! The functions and constants that every script has.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, Map, Module};

use crate::link::{Link, Outcome};
use crate::protocol::{Call, Words};
use crate::values::{number, range, range_words, ranges};

/// Bits of the core's `Rights`. Those that only some formats tell apart go with the nearest right.
const RIGHTS: [(&str, i64); 5] =
    [("READ", 1), ("WRITE", 2), ("EXECUTE", 4 | 64), ("USER", 8 | 16 | 32), ("ALL", 127)];

pub fn register(engine: &mut Engine, link: &Rc<Link>) {
    let ask = |call| {
        let link = link.clone();
        move |words: &[u64]| link.ask(call, words)
    };
    for (name, call) in [
        ("walk", Call::Walk),
        ("guest_walk", Call::GuestWalk),
        ("host_walk", Call::HostWalk),
        ("host", Call::Host),
    ] {
        let ask = ask(call);
        engine.register_fn(name, move |address: i64| ask(&[address as u64]).map(|words| range(&words)));
    }
    for (name, call) in
        [("guest_neighbours", Call::GuestNeighbours), ("host_neighbours", Call::HostNeighbours)]
    {
        let ask = ask(call);
        engine.register_fn(name, move || ask(&[]).map(|words| ranges(&words)));
    }
    let queries = [
        ("guest_root", Call::GuestRoot),
        ("host_root", Call::HostRoot),
        ("page_size", Call::PageSize),
        ("space", Call::Space),
        ("fault", Call::Fault),
    ];
    for (name, call) in queries {
        let ask = ask(call);
        engine.register_fn(name, move || ask(&[]).map(first_number));
    }
    for (name, call) in [("read", Call::ReadMemory), ("locate", Call::Locate)] {
        let ask = ask(call);
        engine.register_fn(name, move |address: i64| ask(&[address as u64]).map(first_number));
    }
    let (allows, read_all, say, page_size) =
        (ask(Call::Allows), ask(Call::ReadMemory), ask(Call::Say), ask(Call::PageSize));
    engine
        .register_fn("allows", move |rights: i64| allows(&[rights as u64]).map(|words| words == [1]))
        .register_fn("read", move |addresses: Array| -> Outcome<Array> {
            let words = read_all(&addresses.iter().map(number).collect::<Outcome<Words>>()?)?;
            Ok(words.into_iter().map(|word| Dynamic::from_int(word as i64)).collect())
        })
        .register_fn("say", move |text: Dynamic| {
            say(&text.to_string().chars().map(u64::from).collect::<Words>()).map(drop)
        })
        .register_fn("page", move |address: i64, offset: i64, rights: i64| -> Outcome {
            let bytes = page_size(&[])?[0];
            let start = address as u64 & !(bytes - 1);
            Ok(range(&[start, start.wrapping_add(bytes), offset as u64, rights as u64]))
        })
        .register_fn("join", join)
        .register_fn("hex", |value: i64| format!("{value:#x}"))
        .register_fn("hash", hash);
    let mut constants = Module::new();
    for (name, bits) in RIGHTS {
        constants.set_var(name, bits);
    }
    engine.register_global_module(constants.into());
}

fn first_number(words: Words) -> Dynamic {
    words.first().map_or(Dynamic::UNIT, |&word| Dynamic::from_int(word as i64))
}

/// The addresses that `upper` maps into `lower`, as the two together map them.
fn join(upper: Map, lower: Map) -> Outcome {
    let (upper, lower) = (range_words(&upper)?, range_words(&lower)?);
    let target = |address: u64| address.wrapping_add(upper[2]);
    let (start, end) = (target(upper[0]).max(lower[0]), target(upper[1]).min(lower[1]));
    if start >= end {
        return Err("The first range does not lead into the second".into());
    }
    let [start, end] = [start, end].map(|address| address.wrapping_sub(upper[2]));
    Ok(range(&[start, end, upper[2].wrapping_add(lower[2]), upper[3] & lower[3]]))
}

/// SplitMix64's mixer, without the sign bit, so that a remainder is never negative. Stored `expect` values depend on it.
fn hash(value: i64) -> i64 {
    let mixed = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)]
        .into_iter()
        .fold(value as u64, |word, (shift, factor)| (word ^ word >> shift).wrapping_mul(factor));
    (mixed >> 1) as i64
}
