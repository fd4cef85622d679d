//! Random programs, with the answers that a plain map of bytes gives.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

const PAGE: u64 = 4096;
const REGION_PAGES: u64 = 1024;
/// The last is global.
const REGIONS: [u64; 3] = [0x1000_0000, 0x2040_0000, 0x6000_0000];
/// Few, so that operations meet; on both sides of a leaf table's edge.
const PAGES: [u64; 7] = [0, 1, 2, 511, 512, 513, 1023];

#[derive(Clone, Debug)]
pub enum Step {
    Read {
        address: u64,
        supervisor: bool,
    },
    Write {
        address: u64,
        value: u8,
    },
    Protect {
        address: u64,
        pages: u64,
        permissions: &'static str,
    },
    Unmap {
        address: u64,
        pages: u64,
    },
    Balloon {
        address: u64,
        pages: u64,
    },
    Remap {
        region: usize,
        populate: bool,
    },
    Resize {
        region: usize,
        pages: u64,
    },
    Promote(u64),
    Fork,
    Switch(usize),
    Exit(usize),
    /// An operation that must change no value.
    Harmless(Value),
}

fn address() -> impl Strategy<Value = u64> {
    (select(&REGIONS), select(&PAGES)).prop_map(|(region, page)| region + page * PAGE)
}

pub fn steps() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec(step(), 1..50)
}

pub fn step() -> impl Strategy<Value = Step> {
    let pages = || select(&[1, 2, 40, 512]);
    prop_oneof![
        8 => (address(), prop::bool::weighted(0.1)).prop_map(|(address, supervisor)| Step::Read { address, supervisor }),
        8 => (address(), 1..=255u8).prop_map(|(address, value)| Step::Write { address, value }),
        3 => (address(), pages(), select(&["r", "rw", "rw", "none"])).prop_map(|(address, pages, permissions)| Step::Protect { address, pages, permissions }),
        1 => (address(), pages()).prop_map(|(address, pages)| Step::Unmap { address, pages }),
        1 => (0..REGIONS.len(), any::<bool>()).prop_map(|(region, populate)| Step::Remap { region, populate }),
        1 => (address(), pages()).prop_map(|(address, pages)| Step::Balloon { address, pages }),
        1 => (0..REGIONS.len(), select(&[2, 512, 513, 1024, 2048])).prop_map(|(region, pages)| Step::Resize { region, pages }),
        2 => address().prop_map(Step::Promote),
        1 => Just(Step::Fork),
        3 => (0..4usize).prop_map(Step::Switch),
        1 => (0..4usize).prop_map(Step::Exit),
        7 => harmless().prop_map(Step::Harmless),
    ]
}

/// A read or a write. There are few values, so that pages come to be equal.
pub fn access() -> impl Strategy<Value = Step> {
    (0..REGIONS.len(), select(&PAGES), 0..6u8).prop_map(|(region, page, value)| {
        match REGIONS[region] + page * PAGE {
            address if value < 3 => Step::Write { address, value },
            address => Step::Read { address, supervisor: false },
        }
    })
}

fn harmless() -> impl Strategy<Value = Value> {
    prop_oneof![
        8 => select(&["flush", "clear-caches", "tick", "tick", "tick", "enable", "enable", "disable"]).prop_map(|op| json!({ "op": op })),
        1 => Just(json!({ "op": "migrate" })),
        2 => select(&[100, 10_000_000]).prop_map(|instructions| json!({ "op": "compute", "instructions": instructions })),
        4 => (select(&["invalidate", "demote"]), address()).prop_map(|(op, address)| json!({ "op": op, "address": address })),
        3 => (address(), prop::option::of(1..=2)).prop_map(|(address, level)| json!({ "op": "reclaim", "address": address, "guestLevel": level })),
    ]
}

/// A format's name, its number of levels, and its first huge size.
pub type Paging = (&'static str, usize, u64);

pub const GUESTS: [Paging; 11] = [
    ("x86-64", 4, 2 << 20),
    ("x86-64-la57", 5, 2 << 20),
    ("x86-32", 2, 4 << 20),
    ("x86-pae", 3, 2 << 20),
    ("armv7", 2, 1 << 20),
    ("aarch64", 3, 2 << 20),
    ("aarch64", 4, 2 << 20),
    ("sv32", 2, 4 << 20),
    ("sv39", 3, 2 << 20),
    ("sv48", 4, 2 << 20),
    ("sv57", 5, 2 << 20),
];

pub const HOSTS: [Paging; 9] = [
    ("ept", 4, 2 << 20),
    ("ept-5", 5, 2 << 20),
    ("npt", 4, 2 << 20),
    ("aarch64-s2", 3, 2 << 20),
    ("aarch64-s2", 4, 2 << 20),
    ("sv39x4", 3, 2 << 20),
    ("sv48x4", 4, 2 << 20),
    ("flat", 1, PAGE),
    ("sv57x4", 5, 2 << 20),
];

pub fn machines() -> impl Strategy<Value = Value> {
    // Some schemes run on the usual pair only.
    let formats = prop_oneof![2 => (select(&GUESTS), select(&HOSTS)), 1 => Just((GUESTS[0], HOSTS[0]))];
    let choices = (formats, select(&["eager", "lazy"]), any::<[bool; 5]>(), 0..100u64);
    choices.prop_map(|((guest, host), backing, [huge_guest, huge_host, asids, caches, accessed_dirty], seed)| {
        let page = |(_, _, size): Paging, huge| if huge { size } else { PAGE };
        let mut machine = json!({
            "guest": { "format": guest.0, "levels": guest.1, "pageSize": page(guest, huge_guest) },
            "host": { "format": host.0, "levels": host.1, "pageSize": page(host, huge_host), "backing": backing, "accessedDirty": accessed_dirty },
            "asids": asids,
            "fragmentation": (["none", "4KiB", "8KiB"][seed as usize % 3]),
        });
        if !guest.0.starts_with("x86") {
            machine["guest"]["accessedDirty"] = (seed % 2 == 0).into();
        }
        if caches {
            let levels = |(_, levels, _): Paging| vec![2; levels - 1];
            let replacement = ["lru", "fifo", "plru", "random"][seed as usize % 4];
            machine["tlb"] = json!([{ "entries": 2 }, { "entries": 8, "ways": 4, "replacement": replacement }]);
            (machine["walkCache"], machine["nestedWalkCache"]) = (levels(guest).into(), levels(host).into());
            machine["nestedTlb"] = json!({ "entries": 4 });
        }
        machine
    })
}

#[derive(Clone, Copy)]
struct Page {
    permissions: &'static str,
    byte: u8,
}

type Pages = BTreeMap<u64, Page>;

pub struct Process {
    pub name: String,
    parent: Option<String>,
    pages: Pages,
    /// The pages that each region's name stands for.
    lengths: [u64; 3],
}

/// The simplest OS that could give the same answers: no tables, frames, caches or sharing.
pub struct Model {
    pub processes: Vec<Process>,
    global: Pages,
    pub running: usize,
    huge_page: u64,
    pub program: Vec<Value>,
    pub answers: Vec<Option<u8>>,
    children: usize,
    /// It begins the name of each process.
    family: String,
}

fn region(number: usize, populate: bool) -> Value {
    json!({ "name": format!("r{number}"), "start": REGIONS[number], "size": REGION_PAGES * PAGE, "populate": populate, "global": number == 2 })
}

fn blank(number: usize) -> impl Iterator<Item = (u64, Page)> {
    (0..REGION_PAGES).map(move |page| (REGIONS[number] + page * PAGE, Page { permissions: "rw", byte: 0 }))
}

/// A scenario, and for each access the byte that it finds or none if it faults. `flattened` tables have no pages to promote to.
pub fn scenario(steps: &[Step], schemes: Value, machine: Value, flattened: bool) -> (Value, Vec<Option<u8>>) {
    let mut model = Model::new("first", &machine);
    steps
        .iter()
        .filter(|step| !(flattened && matches!(step, Step::Promote(_))))
        .for_each(|step| model.apply(step));
    (document(schemes, machine, json!([process("first", true)]), model.program), model.answers)
}

pub fn process(name: &str, populate: bool) -> Value {
    json!({ "name": name, "regions": [region(0, populate), region(1, false), region(2, false)] })
}

pub fn document(schemes: Value, machine: Value, processes: Value, program: Vec<Value>) -> Value {
    let mut document =
        json!({ "schemes": schemes, "machine": machine, "processes": processes, "program": program });
    if machine["guest"]["format"] == "aarch64" && machine["guest"]["levels"] == 4 {
        move_to_upper_half(&mut document);
    }
    document
}

/// Puts the global region, and every address in it, under TTBR1.
fn move_to_upper_half(value: &mut Value) {
    for key in ["start", "address"] {
        if let Some(address) = value[key].as_u64().filter(|&address| address >= REGIONS[2]) {
            value[key] = format!("{:#x}", address | 0xffff << 48).into();
        }
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(move_to_upper_half),
        Value::Array(items) => items.iter_mut().for_each(move_to_upper_half),
        _ => {}
    }
}

impl Model {
    pub fn new(name: &str, machine: &Value) -> Model {
        let first = Process {
            name: name.into(),
            parent: None,
            pages: blank(0).chain(blank(1)).collect(),
            lengths: [REGION_PAGES; 3],
        };
        Model {
            processes: vec![first],
            global: blank(2).collect(),
            running: 0,
            huge_page: GUESTS
                .iter()
                .find(|guest| machine["guest"]["format"] == guest.0)
                .map_or(2 << 20, |guest| guest.2),
            program: Vec::new(),
            answers: Vec::new(),
            children: 0,
            family: name.into(),
        }
    }

    fn pages(&mut self, address: u64) -> &mut Pages {
        if address >= REGIONS[2] { &mut self.global } else { &mut self.processes[self.running].pages }
    }

    fn set_length(&mut self, region: usize, pages: u64) {
        for (number, process) in self.processes.iter_mut().enumerate() {
            if region == 2 || number == self.running {
                process.lengths[region] = pages;
            }
        }
    }

    pub fn apply(&mut self, step: &Step) {
        let op = match *step {
            Step::Read { address, supervisor } => {
                let page =
                    self.pages(address).get(&address).filter(|page| page.permissions != "none").copied();
                self.answers.push(page.map(|page| page.byte));
                json!({ "op": "read", "address": address + 5, "mode": if supervisor { "supervisor" } else { "user" } })
            }
            Step::Write { address, value } => {
                let page = self.pages(address).get_mut(&address).filter(|page| page.permissions == "rw");
                let answer = page.map(|page| page.byte = value).map(|()| value);
                self.answers.push(answer);
                json!({ "op": "write", "address": address + 5, "value": value })
            }
            Step::Protect { address, pages, permissions } => {
                self.pages(address)
                    .range_mut(address..address + pages * PAGE)
                    .for_each(|(_, page)| page.permissions = permissions);
                json!({ "op": "protect", "address": address, "size": pages * PAGE, "permissions": permissions })
            }
            Step::Unmap { address, pages } => {
                self.pages(address).retain(|page, _| !(address..address + pages * PAGE).contains(page));
                json!({ "op": "unmap", "address": address, "size": pages * PAGE })
            }
            Step::Balloon { address, pages } => {
                self.processes[self.running]
                    .pages
                    .range_mut(address..address + pages * PAGE)
                    .for_each(|(_, page)| page.byte = 0);
                json!({ "op": "balloon", "address": address, "size": pages * PAGE })
            }
            Step::Remap { region: number, populate } => {
                self.apply(&Step::Unmap { address: REGIONS[number], pages: 2 * REGION_PAGES });
                self.set_length(number, REGION_PAGES);
                self.pages(REGIONS[number]).extend(blank(number));
                let mut map = region(number, populate);
                map["op"] = "map".into();
                map
            }
            Step::Resize { region, pages } => {
                let page = |number: u64| REGIONS[region] + number * PAGE;
                let old = self.processes[self.running].lengths[region];
                let mapped = self.pages(page(0));
                let Some((_, &last)) = mapped.range(page(0)..page(old)).next_back() else { return };
                mapped.retain(|&address, _| !(page(pages)..page(old)).contains(&address));
                mapped.extend((old..pages).map(|number| (page(number), Page { byte: 0, ..last })));
                self.set_length(region, pages);
                json!({ "op": "resize", "region": format!("r{region}"), "size": pages * PAGE })
            }
            Step::Promote(address) => {
                let (start, bytes) = (address - address % self.huge_page, self.huge_page);
                let permissions: Vec<_> = self
                    .pages(address)
                    .range(start..start + bytes)
                    .map(|(_, page)| page.permissions)
                    .collect();
                if address >= REGIONS[2]
                    || permissions.len() as u64 * PAGE < bytes
                    || permissions.iter().any(|other| *other != permissions[0])
                {
                    return;
                }
                json!({ "op": "promote", "address": address })
            }
            Step::Fork => {
                let Process { name: parent, pages, lengths, .. } = &self.processes[self.running];
                self.children += 1;
                let name = format!("{} {}", self.family, self.children);
                self.processes.push(Process {
                    name: name.clone(),
                    parent: Some(parent.clone()),
                    pages: pages.clone(),
                    lengths: *lengths,
                });
                json!({ "op": "fork", "process": name })
            }
            Step::Switch(number) => {
                self.running = number % self.processes.len();
                json!({ "op": "switch", "process": self.processes[self.running].name })
            }
            Step::Exit(_) if self.processes.len() == 1 => return,
            Step::Exit(number) => {
                let running = self.processes[self.running].name.clone();
                let Process { name, parent, .. } = self.processes.remove(number % self.processes.len());
                let next = if name == running { parent } else { Some(running) };
                self.running = self
                    .processes
                    .iter()
                    .position(|process| Some(&process.name) == next.as_ref())
                    .unwrap_or(0);
                json!({ "op": "exit", "process": name })
            }
            Step::Harmless(ref op) => op.clone(),
        };
        self.program.push(op);
    }
}
