//! One scheme on one machine, with its guest: the thing that performs operations.

mod access;
mod batches;
mod boot;
mod clock;
mod cores;
mod dump;
mod edits;
mod halves;
mod host_changes;
mod lookahead;
mod merging;
mod migration;
mod operations;
mod overcommit;
mod patterns;
mod preloaded_tlb;
mod programs;
mod roots;
mod steady_state;
mod vms;
mod watching;
mod workload;

pub use vms::Vm;

use std::ops::Range;
use std::rc::Rc;

use self::clock::Clock;
use crate::events::{Breakdowns, Costs, Counters, Layer, MemoryUse};
use crate::paging::{Architecture, Gva};
use crate::schemes::{Register, RegisterKey};
use crate::system::Platform;

/// All the state of a simulation. A clone shares whatever neither copy changes.
#[derive(Clone)]
pub struct Machine {
    pub platform: Platform,
    /// The VM that is at work, and the others.
    pub vm: Vm,
    parked: Vec<vms::ParkedVm>,
    given_roots: roots::GivenRoots,
    /// A dump's physical memory, if that is known.
    pub ram: Rc<[Range<u64>]>,
    pub costs: Rc<Costs>,
    pub clock: Clock,
    /// The address that an operation last named, which pictures stay on until another does.
    pub last_address: Gva,
}

impl Machine {
    pub fn counters(&self) -> Counters {
        Counters::new(&self.platform.hardware.tally, &self.costs, &self.memory_use())
    }

    pub fn breakdowns(&self) -> Breakdowns {
        let tally = &self.platform.hardware.tally;
        let mut breakdowns = Breakdowns::new(tally, &self.costs, &self.memory_use());
        self.vm.scheme.get().add_breakdowns(tally, &mut breakdowns);
        breakdowns
    }

    pub fn registers(&mut self) -> Vec<Register<'_>> {
        let virtualized = self.platform.formats.host.is_some();
        let formats = &self.platform.formats;
        let activity = self.platform.hardware.tally.activity();
        let held = &mut self.platform.hardware.cpu.registers;
        let (selected, other) = (&mut held.guest_root.0, &mut held.other_root.0);
        let (lower, upper) = if held.in_upper_half { (other, selected) } else { (selected, other) };
        let mut registers = vec![Register {
            key: RegisterKey::GuestRoot,
            label: match (formats.guest.root_name(false), virtualized && !formats.emulated) {
                ("CR3", true) => "gCR3",
                ("satp", true) => "vsatp",
                (name, _) => name,
            },
            meaning: "The root table of the process that is running.",
            space: Some(Layer::Guest.space(formats)),
            value: lower,
        }];
        registers.extend(formats.guest.upper_half().map(|_| Register {
            key: RegisterKey::KernelRoot,
            label: "TTBR1",
            meaning: "The root table of the upper half, which all processes share.",
            space: Some(Layer::Guest.space(formats)),
            value: upper,
        }));
        let names = [
            (RegisterKey::Pdpte0, "PDPTE0"),
            (RegisterKey::Pdpte1, "PDPTE1"),
            (RegisterKey::Pdpte2, "PDPTE2"),
            (RegisterKey::Pdpte3, "PDPTE3"),
        ];
        for ((key, label), entry) in names
            .into_iter()
            .zip(&mut held.root_entries)
            .filter(|_| formats.guest.geometry.root_in_registers && !formats.emulated)
        {
            registers.push(Register::number(
                key,
                label,
                entry,
                "One of PAE's root entries, loaded with the root.",
            ));
        }
        registers.extend(virtualized.then_some(Register {
            key: RegisterKey::HostRoot,
            label: if formats.emulated { "host CR3" } else { formats.of(true).root_name(true) },
            meaning: if formats.emulated {
                "The root of the emulator's own table."
            } else {
                "The root of the host's table."
            },
            space: Some(Layer::Host.space(formats)),
            value: &mut held.host_root.0,
        }));
        let meaning = "The root of the outer hypervisor's own table.";
        registers.extend(formats.has_outer.then(|| {
            Register::address(RegisterKey::OuterRoot, "outer root", &mut held.outer_root.0, meaning)
        }));
        registers.extend(self.vm.scheme.get_mut().registers(activity));
        // The papers name their roots after x86's.
        if formats.guest.architecture != Architecture::X86 {
            for register in &mut registers {
                match register.key {
                    RegisterKey::ShadowRoot => register.label = "shadow root",
                    RegisterKey::MachineRoot => register.label = formats.guest.root_name(false),
                    _ => {}
                }
            }
        }
        registers
    }

    /// Of all VMs.
    fn memory_use(&self) -> MemoryUse {
        let (platform, mut total) = (&self.platform, MemoryUse::new());
        let parked = self.parked.iter().map(|parked| (&parked.vm, &parked.memory.host, &parked.memory.outer));
        for (vm, host, outer) in std::iter::once((&self.vm, &platform.host, &platform.outer)).chain(parked) {
            let mut own = MemoryUse::new();
            // A dump's own tables are not counted: nothing says which of its bytes are tables.
            if !platform.tables_replaced {
                own.extend(vm.os.as_ref().map(|os| ("guest", os.table_bytes())));
                own.extend(host.as_ref().map(|host| ("host", host.table_bytes())));
            }
            own.extend(outer.as_ref().map(|outer| ("outer", outer.tables.bytes_held())));
            vm.scheme.get().add_memory_use(&mut own);
            for (kind, bytes) in own {
                match total.iter_mut().find(|(known, _)| *known == kind) {
                    Some((_, sum)) => *sum += bytes,
                    None => total.push((kind, bytes)),
                }
            }
        }
        total
    }
}
