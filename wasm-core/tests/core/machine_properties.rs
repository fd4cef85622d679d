//! Random programs on several cores and VMs with few frames, against one plain map for each VM.

use pagewalk_core::events::{Event, Outcome};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::model::{Model, Step, access, document, machines, process, step};
use crate::properties::{schemes_for, seeded};
use crate::support::{parse, record, start};

const CORES: usize = 3;
const VMS: [&str; 3] = ["red", "green", "blue"];
const POLICIES: [&str; 5] = ["clock", "FIFO", "LRU", "OPT", "random"];

#[derive(Clone, Debug)]
enum Turn {
    Guest(Step),
    Enter { vm: usize, process: usize },
    Idle,
    Merge,
    Migrate { finishes: bool },
}

fn turns() -> impl Strategy<Value = Vec<(usize, Turn)>> {
    let turn = prop_oneof![
        20 => access().prop_map(Turn::Guest),
        14 => step().prop_map(Turn::Guest),
        4 => (0..VMS.len(), 0..3usize).prop_map(|(vm, process)| Turn::Enter { vm, process }),
        1 => Just(Turn::Idle),
        3 => Just(Turn::Merge),
        2 => any::<bool>().prop_map(|finishes| Turn::Migrate { finishes }),
    ];
    prop::collection::vec((0..CORES, turn), 30..120)
}

fn short_machines() -> impl Strategy<Value = Value> {
    let frames = || (prop::option::weighted(0.7, 1..6u64), select(&POLICIES));
    (machines(), frames(), frames(), any::<[bool; 2]>()).prop_map(
        |(mut machine, guest, host, [pml, roomy])| {
            // Room for the global region's huge pages, which stay, and for one more.
            let spare =
                if roomy && guest.1 == "FIFO" || machine["guest"]["pageSize"] != 4096 { 2048 } else { 0 };
            (machine["frames"], machine["replacement"]) =
                (guest.0.map(|frames| frames + spare).into(), guest.1.into());
            (machine["host"]["frames"], machine["host"]["replacement"]) = (host.0.into(), host.1.into());
            if pml && machine["host"]["format"] == "ept" {
                (machine["host"]["dirtyLog"], machine["host"]["accessedDirty"]) = ("pml".into(), true.into());
            }
            // Otherwise each migration rewrites 32,768 entries under every scheme.
            if machine["host"]["pageSize"] == 4096 {
                machine["host"]["backing"] = "lazy".into();
            }
            machine["cores"] = CORES.into();
            machine
        },
    )
}

struct World {
    vms: Vec<Model>,
    is_migrating: Vec<bool>,
    cores: [Option<(usize, String)>; CORES],
    program: Vec<Value>,
    answers: Vec<Option<u8>>,
}

impl World {
    fn push(&mut self, core: usize, mut op: Value) {
        op["core"] = core.into();
        self.program.push(op);
    }

    fn apply(&mut self, core: usize, turn: &Turn) {
        let Some((vm, name)) = self.cores[core].clone().filter(|_| !matches!(turn, Turn::Enter { .. }))
        else {
            let &Turn::Enter { vm, process } = turn else {
                self.apply(core, &Turn::Enter { vm: 0, process: 0 });
                return self.apply(core, turn);
            };
            return self.in_guest(core, vm % self.vms.len(), &Step::Switch(process));
        };
        match *turn {
            Turn::Guest(ref step) => {
                self.vms[vm].running =
                    self.vms[vm].processes.iter().position(|process| process.name == name).unwrap();
                self.in_guest(core, vm, step);
            }
            Turn::Migrate { finishes } => {
                let phase = if !self.is_migrating[vm] {
                    "start"
                } else if finishes {
                    "finish"
                } else {
                    "round"
                };
                self.is_migrating[vm] = phase != "finish";
                self.push(core, json!({ "op": "migrate", "phase": phase }));
            }
            Turn::Merge => self.push(core, json!({ "op": "merge" })),
            _ => {
                self.cores[core] = None;
                self.push(core, json!({ "op": "idle" }));
            }
        }
    }

    fn in_guest(&mut self, core: usize, vm: usize, step: &Step) {
        let model = &mut self.vms[vm];
        model.apply(step);
        self.answers.append(&mut model.answers);
        self.cores[core] = Some((vm, model.processes[model.running].name.clone()));
        for running in &mut self.cores {
            running.take_if(|(own, name)| {
                *own == vm && model.processes.iter().all(|process| process.name != *name)
            });
        }
        for op in std::mem::take(&mut model.program) {
            self.is_migrating[vm] &= op["op"] != "migrate";
            self.push(core, op);
        }
    }
}

fn scenario(turns: &[(usize, Turn)], vms: usize, machine: Value) -> (Value, Vec<Option<u8>>) {
    let mut schemes = schemes_for(&machine);
    schemes
        .retain(|scheme| !["soft-mmu", "espt", "hspt"].iter().any(|emulator| scheme["scheme"] == *emulator));
    let is_tight = machine["frames"].as_u64().is_some_and(|frames| frames < 2048);
    let promotes = !is_tight && !schemes.contains(&json!("fpt"));
    let mut world = World {
        vms: VMS[..vms].iter().map(|name| Model::new(name, &machine)).collect(),
        is_migrating: vec![false; vms],
        cores: [Some((0, VMS[0].into())), None, None],
        program: Vec::new(),
        answers: Vec::new(),
    };
    for (core, turn) in turns {
        match *turn {
            Turn::Guest(Step::Promote(_)) if !promotes => {}
            Turn::Guest(Step::Remap { region, .. }) if is_tight || region == 2 => {
                world.apply(*core, &Turn::Guest(Step::Remap { region, populate: false }));
            }
            _ => world.apply(*core, turn),
        }
    }
    let in_own_vm = |name: &&str| {
        let mut process = process(name, false);
        process["vm"] = (*name).into();
        process
    };
    (
        document(schemes.into(), machine, VMS[..vms].iter().map(in_own_vm).collect(), world.program),
        world.answers,
    )
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(24) })]

    #[test]
    fn every_read_finds_its_own_vms_last_write(turns in turns(), vms in 1..=VMS.len(), machine in short_machines()) {
        let only_guests_evict = machine["host"]["frames"].is_null();
        let (document, answers) = scenario(&turns, vms, machine);
        let (scenario, mut paging) = (parse(&document), None);
        for (number, lane) in scenario.lanes.iter().enumerate() {
            let mut counted = start(&scenario, number);
            let recorded = record(counted.clone());
            let byte = |outcome: &Outcome| if let Outcome::Completed { value, .. } = outcome { Some(value.0 as u8) } else { None };
            prop_assert_eq!(&recorded.outcomes.iter().map(byte).collect::<Vec<_>>(), &answers, "{}: {}", lane.label, document);

            // The A and D bits that the OS reads are the same under every scheme, and so are its choices.
            let counters = recorded.counters;
            let own = (counters.evictions, counters.swap_ins, counters.swap_outs);
            prop_assert!(!only_guests_evict || *paging.get_or_insert(own) == own, "{}: {own:?} against {paging:?}: {document}", lane.label);
            prop_assert_eq!(recorded.events.iter().filter(|event| matches!(event, Event::Exit { .. })).count() as u64, counters.vm_exits);
            if number % 4 == turns.len() % 4 {
                while !counted.count_slice().unwrap().done {}
                prop_assert_eq!(counted.machine.counters(), counters);
            }
        }
    }
}
