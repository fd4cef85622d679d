//! Entries written by hand from the manuals, and the codes that their faults must have.

use serde_json::{Value, json};

use crate::model::{GUESTS, HOSTS};
use crate::support::*;

#[test]
fn aarch64_with_three_levels() {
    let with_leaf = |leaf: &str, accesses: &[(&str, u64)]| {
        let memory = json!({ "0x80031010": "0x80032003", "0x80032000": "0x80033003", "0x80033598": leaf, "0x80032008": "0x40000441", "0x80032010": "0x4000000080033003" });
        native(json!({ "format": "aarch64", "levels": 3 }), 0x8003_1000, memory, accesses)
    };
    const PAGE: u64 = 0x800b_3f7c;
    let accesses = [
        ("write", PAGE),
        ("execute", PAGE),
        ("read", PAGE + 4096),
        ("s write", 0x4000_0000),
        ("read", 1 << 39),
    ];
    assert_eq!(
        with_leaf("0x00600000800b3f53", &accesses),
        ["at 0x800b3f7c", "0x8200000f", "0x92000007", "0x96000045", "0x92000004"]
    );
    // A block; then the same page under APTable[1]; then a page that a user can write, which the kernel may not run.
    let accesses = [
        ("read", 0x8023_4567),
        ("write", 0x804b_3f7c),
        ("read", 0x804b_3f7c),
        ("execute", PAGE),
        ("s execute", PAGE),
    ];
    assert_eq!(
        with_leaf("0x800b3f53", &accesses),
        ["at 0x40034567", "0x9200004f", "at 0x800b3f7c", "at 0x800b3f7c", "0x8600000f"]
    );
    // At the last level, a block's type is no entry at all.
    assert_eq!(with_leaf("0x800b3f51", &[("read", PAGE)]), ["0x92000007"]);
}

#[test]
fn armv7_sections_pages_and_every_ap() {
    let with_ap = |ap: u64| {
        // The table is at a multiple of 1 KiB only.
        let memory = json!({ "0x4004": 0x8401, "0x840c": 0x0009_9002 | (ap & 3) << 4 | ap >> 2 << 9 });
        let ends = native(
            json!({ "format": "armv7" }),
            0x4000,
            memory,
            &["s read", "s write", "read", "write"].map(|op| (op, 0x10_3abc)),
        );
        ends.iter().map(|end| if end == "at 0x99abc" { 'y' } else { 'n' }).collect::<String>()
    };
    assert_eq!(
        [0, 1, 2, 3, 4, 5, 6, 7].map(with_ap),
        ["nnnn", "yynn", "yyyn", "yyyy", "nnnn", "ynnn", "ynyn", "ynyn"]
    );

    let memory = json!({ "0x4000": "0x1230_8c12", "0x4004": 0x8401, "0x8400": 0x0009_9222 });
    let accesses = [
        ("read", 0x4_5678),
        ("write", 0),
        ("execute", 0),
        ("read", 0x20_0000),
        ("write", 0x10_1000),
        ("write", 0x10_0000),
    ];
    assert_eq!(
        native(json!({ "format": "armv7" }), 0x4000, memory, &accesses),
        ["at 0x12345678", "0x80d", "0xd", "0x5", "0x807", "0x80f"]
    );
}

#[test]
fn risc_v_leaves_at_any_level_and_its_illegal_entries() {
    let entry = |frame: u64, flags: u64| format!("{:#x}", frame >> 2 | flags);
    let memory = json!({
        "0x1000": entry(0x2000, 0x01), "0x1008": entry(0x8000_0000, 0x1b), "0x1010": entry(0x8020_0000, 0x1f),
        "0x1018": entry(0x2000, 0x41), "0x1ff8": entry(0xc000_0000, 0x07),
        "0x2000": entry(0x3000, 0x01),
        "0x3000": entry(0x9000, 0x19), "0x3008": entry(0x9000, 0x15), "0x3010": entry(0x9000, 0x01), "0x3018": entry(0x9000, 1 << 54 | 0x17),
    });
    let sv39 =
        |accesses: &[(&str, u64)]| native(json!({ "format": "sv39" }), 0x1000, memory.clone(), accesses);
    let gigapage =
        [("read", 0x4123_4567), ("write", 0x4000_0000), ("s read", 0x4000_0000), ("s execute", 0x4000_0000)];
    assert_eq!(sv39(&gigapage), ["at 0x81234567", "0xf", "at 0x80000000", "0xc"]);
    assert_eq!(
        sv39(&[("s write", u64::MAX), ("read", u64::MAX), ("read", 1 << 39), ("execute", 8), ("read", 8)]),
        ["at 0xffffffff", "0xd", "0xd", "at 0x9008", "0xd"]
    );
    // Misaligned, a pointer with A, W without R, a pointer at the last level, and a reserved bit.
    assert_eq!(
        sv39(&[0x8000_0000, 0xc000_0000, 0x1000, 0x2000, 0x3000].map(|address| ("write", address))),
        ["0xf"; 5]
    );

    let megapage = json!({ "0x1004": entry(0x3_0040_0000, 0x17) });
    assert_eq!(
        native(json!({ "format": "sv32" }), 0x1000, megapage, &[("write", 0x76_5432)]),
        ["at 0x300765432"]
    );
}

#[test]
fn second_stages_report_in_their_own_terms() {
    // The host maps the first gibibyte read-only, onto the second. The guest's root maps its own in one entry.
    let nested = |guest: Value, host: Value, host_leaf: u64, guest_leaves: [u64; 2], root: u64| {
        let memory =
            json!({ "0x4000": host_leaf, "0x40001000": guest_leaves[0], "0x40001008": guest_leaves[1] });
        let registers = json!({ "guestRoot": root, "hostRoot": 0x4000 });
        results(&dump(
            json!({ "guest": guest, "host": host }),
            registers,
            memory,
            &[("read", 0x123), ("write", 0x123), ("execute", 1 << 30)],
        ))
    };
    let risc_v = |root| {
        nested(
            json!({ "format": "sv39" }),
            json!({ "format": "sv39x4" }),
            1 << 28 | 0x53,
            [0xdf, 1 << 28 | 0xdf],
            root,
        )
    };
    assert_eq!(risc_v(0x1000), ["at 0x40000123", "nested-0x17", "nested-0x14"]);
    assert_eq!(risc_v(1 << 40), ["nested-0x15", "nested-0x17", "nested-0x14"]);
    let three = |format| json!({ "format": format, "levels": 3 });
    let arm =
        |root| nested(three("aarch64"), three("aarch64-s2"), 1 << 30 | 0x441, [0x441, 1 << 30 | 0x441], root);
    assert_eq!(arm(0x1000), ["at 0x40000123", "nested-0x9200004d", "nested-0x82000005"]);
    assert_eq!(arm(1 << 39)[0], "nested-0x92000085");
}

#[test]
fn pae_reads_two_entries_and_keeps_its_root_entries_until_a_flush() {
    let memory = json!({ "0x1028": 0x2001, "0x2000": 0x3007, "0x3008": "0x8000000900000007", "0x2008": "0x800200087" });
    let change = json!({ "op": "set-entry", "address": "0x40000000", "level": 3, "present": false });
    let program = json!([read("0x40001abc"), change, read("0x40212345"), { "op": "execute", "address": "0x40001000" }, op("flush"), read("0x40001abc")]);
    let scenario = json!({ "machine": { "guest": { "format": "x86-pae" } }, "registers": { "guestRoot": 0x1020 }, "memory": memory, "program": program });
    let recorded = record(start(&parse(&scenario), 0));
    assert_eq!(
        (results(&recorded), recorded.counters.references),
        (["at 0x900000abc", "at 0x800212345", "0x15", "0x4"].map(String::from).into(), 3)
    );
}

/// Processors have cached a whole guest page although the host's was smaller, and the reverse.
#[test]
fn every_pair_of_formats_and_page_sizes_caches_the_smaller_page() {
    const START: u64 = 0x4000_0000;
    for (guest, host) in GUESTS.into_iter().flat_map(|guest| HOSTS.map(|host| (guest, host))) {
        let sizes = |huge: u64| [4096, huge, 1 << 30].into_iter().zip(0..);
        let guest_sizes = sizes(guest.2).take(if guest.1 > 2 && guest.0 != "x86-pae" { 3 } else { 2 });
        for ((guest_page, guest_saves), (host_page, host_saves)) in guest_sizes.flat_map(|size| {
            sizes(host.2).take(if host.1 > 1 { 3 } else { 1 }).map(move |other| (size, other))
        }) {
            let machine = json!({
                "guest": { "format": guest.0, "levels": guest.1, "pageSize": guest_page },
                "host": { "format": host.0, "levels": host.1, "pageSize": host_page, "backing": "lazy" },
            });
            let (smaller, larger) = (guest_page.min(host_page), guest_page.max(host_page).min(1 << 29));
            let addresses = [START + 8, START + smaller - 8, START + smaller + 8, START + larger + 24];
            let mut program: Vec<Value> = addresses
                .iter()
                .zip(1..)
                .map(|(address, value)| json!({ "op": "write", "address": address, "value": value }))
                .collect();
            program.extend([op("clear-caches"), op("reset-counters")]);
            program.extend(addresses.iter().zip(1..).take(3).map(
                |(address, value)| json!({ "op": "read", "address": address, "expect": { "value": value } }),
            ));
            let region = json!({ "name": "r", "start": START, "size": 2u64 << 30 });
            let scenario = parse(
                &json!({ "schemes": ["nested", "shadow"], "machine": machine, "processes": [{ "name": "a", "regions": [region] }], "program": program }),
            );

            let [nested, shadow] = [0, 1].map(|lane| record(start(&scenario, lane)));
            let (g, h) =
                (guest.1 as u64 - guest_saves - u64::from(guest.0 == "x86-pae"), host.1 as u64 - host_saves);
            assert_eq!(
                (nested.counters.tlb_misses, nested.counters.references),
                (2, 2 * ((g + 1) * (h + 1) - 1)),
                "{machine}"
            );
            assert_eq!(
                nested.each("tlb-fill", "size").as_array().unwrap().last(),
                Some(&json!(smaller.ilog2())),
                "{machine}"
            );
            assert_eq!(nested.outcomes, shadow.outcomes, "{machine}");
        }
    }
}

/// The same dump under native paging, and under each scheme that runs it over a host which changes no address.
fn under_every_scheme(guest: Value, root: u64, mut memory: Value, accesses: &[(&str, u64)]) -> Vec<String> {
    let expected = native(guest.clone(), root, memory.clone(), accesses);
    (memory["0x100000"], memory["0x101000"]) = (json!(0x101007), json!(0xb7));
    let schemes =
        json!(["nested", "shadow", { "scheme": "shadow", "label": "kvm", "sync": "kvm" }, "agile", "tpt"]);
    let registers = json!({ "guestRoot": root, "hostRoot": 0x100000 });
    let scenario = parse(&json!({
        "schemes": schemes, "machine": { "guest": guest }, "registers": registers, "memory": memory, "program": program_of(accesses),
    }));
    for lane in 0..scenario.lanes.len() {
        assert_eq!(results(&record(start(&scenario, lane))), expected, "{}", schemes[lane]);
    }
    expected
}

#[test]
fn aarch64_judges_fetches_by_the_whole_path() {
    let with = |table: u64, leaf: u64| {
        let memory = json!({ "0x1000": format!("{:#x}", table | 0x2003), "0x2000": 0x3003, "0x3000": format!("{:#x}", leaf | 0x5703) });
        let accesses = ["execute", "read", "write", "s execute"].map(|op| (op, 0));
        let ends = under_every_scheme(json!({ "format": "aarch64", "levels": 3 }), 0x1000, memory, &accesses);
        ends.iter().map(|end| if end == "at 0x5000" { 'y' } else { 'n' }).collect::<String>()
    };
    const USER: u64 = 1 << 6;
    assert_eq!(with(0, USER), "yyyn");
    // Either bit of APTable keeps a user from writing, so the kernel may run the page.
    assert_eq!(with(1 << 62, USER), "yyny");
    assert_eq!(with(1 << 61, USER), "ynny");
    // Execute-only, until UXN or UXNTable forbids it.
    assert_eq!(with(0, 0), "ynny");
    assert_eq!(with(0, 1 << 54), "nnny");
    assert_eq!(with(1 << 60, 0), "nnny");
}

#[test]
fn a_user_bit_stops_fetches_in_every_other_format() {
    let x86 = json!({ "0x1000": 0x2003, "0x2000": 0x5007 });
    assert_eq!(
        under_every_scheme(json!({ "format": "x86-32" }), 0x1000, x86, &[("s execute", 0), ("execute", 0)]),
        ["at 0x5000", "0x5"]
    );
    let risc_v = json!({ "0x1000": 0xcf });
    assert_eq!(
        under_every_scheme(json!({ "format": "sv39" }), 0x1000, risc_v, &[("s execute", 8), ("execute", 8)]),
        ["at 0x8", "0xc"]
    );
}

#[test]
fn armv7_large_pages_supersections_and_domains() {
    let memory = json!({
        // A table in domain 3, a read-only section in domain 5, an absent entry with a domain's bits, and a supersection.
        "0x4000": 0x8061, "0x4004": 0x0020_8ca2, "0x4008": 0x60, "0x404c": 0x0204_0c02,
        // A 64 KiB page, and one that is read-only and has XN.
        "0x804c": 0x0003_0031, "0x8084": 0x0003_8231,
    });
    let accesses = [
        ("write", 0x1_3abc),
        ("write", 0x134_5678),
        ("read", 0x2_1004),
        ("write", 0x2_1004),
        ("execute", 0x2_1004),
        ("read", 0),
        ("execute", 0),
        ("write", 0x10_0000),
        ("read", 0x20_0000),
    ];
    assert_eq!(
        under_every_scheme(json!({ "format": "armv7" }), 0x4000, memory, &accesses),
        ["at 0x33abc", "at 0x2345678", "at 0x31004", "0x83f", "0xf", "0x37", "0x7", "0x85d", "0x5"]
    );
}

#[test]
fn a_stage_2_fault_from_the_tlb_names_the_level_of_the_hosts_page() {
    let three = |format| json!({ "format": format, "levels": 3 });
    let memory = json!({ "0x8000": 0x441, "0x1000": 0x2003, "0x2000": 0x3003, "0x3000": 0x5743 });
    let machine = json!({ "guest": three("aarch64"), "host": three("aarch64-s2") });
    let recorded = dump(
        machine,
        json!({ "guestRoot": 0x1000, "hostRoot": 0x8000 }),
        memory,
        &[("read", 0), ("write", 0), ("write", 0)],
    );
    assert_eq!(results(&recorded), ["at 0x5000", "nested-0x9200004d", "nested-0x9200004d"]);
}

#[test]
fn setting_a_guest_flag_dirties_its_table_in_the_g_stage_behind_a_walk_cache_too() {
    let entry = |frame: u64, flags: u64| frame >> 2 | flags;
    let mut memory = json!({
        "0x20000": entry(0x24000, 1), "0x24000": entry(0x25000, 1),
        "0x1000": entry(0x2000, 1), "0x2000": entry(0x3000, 1),
        "0x3000": entry(0x4000, 0xd7), "0x3008": entry(0x4000, 0x17), "0x3010": entry(0x25000, 0xd7),
    });
    for frame in [1, 2, 3, 4, 0x25] {
        memory[format!("{:#x}", 0x25000 + 8 * frame)] = json!(entry(frame << 12, 0x5f));
    }
    // Page 2 shows the G-stage's leaves. Only the read of page 1 has a flag to set.
    let leaf_is = |flags| json!({ "op": "read", "address": 0x2018, "expect": { "value": flags } });
    for (scheme, walk_cache) in
        [("nested", json!("off")), ("nested", json!([2, 2])), ("shadow", json!("off"))]
    {
        let machine =
            json!({ "guest": { "format": "sv39" }, "host": { "format": "sv39x4" }, "walkCache": walk_cache });
        let program = json!([read("0"), leaf_is(0x5f), read("0x1000"), leaf_is(0xdf)]);
        let registers = json!({ "guestRoot": 0x1000, "hostRoot": 0x20000 });
        let scenario = json!({ "schemes": [scheme], "machine": machine, "registers": registers, "memory": memory, "program": program });
        assert_eq!(record(start(&parse(&scenario), 0)).endings(), ["ok"; 4]);
    }
}
