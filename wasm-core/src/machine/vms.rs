//! Several VMs on one host. One is at work, and the others are parked.

use std::rc::Rc;

use super::Machine;
use crate::events::{Activity, Flow};
use crate::hardware::Registers;
use crate::input_error::InputError;
use crate::schemes::AnyScheme;
use crate::system::guest::GuestOs;
use crate::system::{FreeFrames, VmMemory};

/// A guest's software, and its scheme's tables.
#[derive(Clone)]
pub struct Vm {
    pub name: Rc<str>,
    pub scheme: AnyScheme,
    /// None for a raw dump.
    pub os: Option<GuestOs>,
    /// What is left of them, if a raw dump has a pager.
    pub pager: Option<FreeFrames>,
}

#[derive(Clone)]
pub(super) struct ParkedVm {
    pub vm: Vm,
    pub memory: VmMemory,
    /// As they were when it was last at work, which is what a VMCS keeps.
    pub registers: Registers,
    pub activity: Activity,
}

impl Machine {
    /// The VPIDs of all VMs.
    pub fn vpids(&self) -> std::ops::Range<u16> {
        0..self.parked.len() as u16 + 1
    }

    pub fn vm_with(&self, vpid: u16) -> &Vm {
        self.parked.iter().find(|parked| parked.registers.vpid == vpid).map_or(&self.vm, |parked| &parked.vm)
    }

    /// The VM of the process called `name`, and its number there.
    pub(super) fn find_process(&self, name: &str) -> Result<(u16, usize), InputError> {
        let found = self
            .vpids()
            .find_map(|vpid| Some((vpid, self.vm_with(vpid).os.as_ref()?.find(Some(name)).ok()?)));
        found.map_or_else(|| self.os().find(Some(name)).map(|number| (self.platform.vpid(), number)), Ok)
    }

    /// Parks the VM at work with `registers`, and takes up another. Returns the registers that this one had.
    pub(super) fn exchange_vm(&mut self, vpid: u16, registers: Registers) -> Registers {
        let Some(parked) = self.parked.iter_mut().find(|parked| parked.registers.vpid == vpid) else {
            return registers;
        };
        std::mem::swap(&mut self.vm, &mut parked.vm);
        self.platform.exchange(&mut parked.memory);
        let hardware = &mut self.platform.hardware;
        let activity = std::mem::replace(&mut parked.activity, hardware.tally.activity());
        hardware.tally.resume(activity);
        self.vm.os.iter_mut().for_each(|os| os.core = hardware.cpu.number);
        std::mem::replace(&mut parked.registers, registers)
    }

    /// The core leaves its VM for a while, so that the host can do `task` to another.
    pub(super) fn with_vm<T>(&mut self, vpid: u16, task: impl FnOnce(&mut Machine) -> Flow<T>) -> Flow<T> {
        let (own, was_busy) = (self.platform.hardware.cpu.registers, self.platform.hardware.cpu.is_busy);
        if vpid == own.vpid {
            return task(self);
        }
        self.visit_vm(vpid);
        let result = task(self)?;
        self.exchange_vm(own.vpid, self.platform.hardware.cpu.registers);
        let cpu = &mut self.platform.hardware.cpu;
        (cpu.registers, cpu.is_busy) = (own, was_busy);
        Ok(result)
    }

    /// Loads another VM, of which the core runs no process yet.
    pub fn visit_vm(&mut self, vpid: u16) {
        if vpid != self.platform.vpid() {
            let registers = self.exchange_vm(vpid, self.platform.hardware.cpu.registers);
            let cpu = &mut self.platform.hardware.cpu;
            (cpu.registers, cpu.is_busy) = (registers, false);
        }
    }
}
