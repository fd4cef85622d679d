//! Which core performs an operation, and what each runs.

use std::rc::Rc;

use super::Machine;
use super::boot::set_up;
use crate::events::{Call, Event, ExitReason, Flow, Recorder};
use crate::input_error::InputError;
use crate::paging::Gva;
use crate::scenario::Op;
use crate::system::Context;

impl Machine {
    pub fn core_count(&self) -> u8 {
        self.platform.hardware.others.len() as u8 + 1
    }

    /// Makes core `number` the one at work, with its VM.
    pub fn enter_core(&mut self, number: u8) -> Result<(), InputError> {
        if number == self.platform.hardware.cpu.number {
            return Ok(());
        }
        if number >= self.core_count() {
            let message =
                format!("There is no core {number}: the machine has {}, numbered from 0.", self.core_count());
            return Err(InputError::new(
                message,
                format!("Set the machine's \"cores\" to {} or more.", u32::from(number) + 1),
            )
            .at("core"));
        }
        let left = self.platform.hardware.cpu.registers;
        self.platform.hardware.enter(number);
        self.exchange_vm(self.platform.vpid(), left);
        self.vm.os.iter_mut().for_each(|os| os.core = number);
        set_up(&mut self.platform, &[], |cx| cx.restore_registers(self.vm.scheme.get_mut()))
    }

    /// Refuses what only a running process can do, if the core has none.
    pub(super) fn check_busy(&self, op: &Op) -> Result<(), InputError> {
        let cpu = &self.platform.hardware.cpu;
        if cpu.is_busy {
            return Ok(());
        }
        if self.vpids().all(|vpid| self.vm_with(vpid).os.iter().all(|os| os.runnable().next().is_none())) {
            return self.os().find(None).map(drop);
        }
        match op {
            Op::Switch { .. }
            | Op::Idle
            | Op::Exit { process: Some(_) }
            | Op::Merge
            | Op::Migrate { .. }
            | Op::Tick
            | Op::Compute { .. }
            | Op::ClearCaches
            | Op::ResetCounters => Ok(()),
            _ => Err(InputError::new(
                format!("Core {} is idle, so no process is there to do this.", cpu.number),
                format!(
                    "Start one first: {{ \"op\": \"switch\", \"core\": {}, \"process\": … }}.",
                    cpu.number
                ),
            )),
        }
    }

    pub(super) fn switch(&mut self, process: &Rc<str>, recorder: &mut dyn Recorder) -> Flow {
        let (vpid, number) = self.find_process(process)?;
        recorder.record(Event::Call(Call::Switch { process: process.clone() }))?;
        let changes_vm = vpid != self.platform.vpid();
        if changes_vm {
            let is_virtualized = self.platform.host.is_some();
            if is_virtualized && self.platform.hardware.cpu.is_busy {
                Context::new(&mut self.platform, recorder).exit(ExitReason::VmSwitch)?;
            }
            self.vm.os.iter_mut().for_each(|os| os.leave_core());
            self.visit_vm(vpid);
            self.select_half(Gva(0))?;
            recorder.record(Event::VmSwitch { vm: self.vm.name.clone(), vpid })?;
        }
        self.with_kernel(recorder, |kernel| kernel.switch_to(number, changes_vm))
    }

    /// The core keeps what its caches hold.
    pub(super) fn idle(&mut self, recorder: &mut dyn Recorder) -> Flow {
        self.vm.os.iter_mut().for_each(|os| os.leave_core());
        self.platform.hardware.cpu.is_busy = false;
        recorder.record(Event::Call(Call::Idle))
    }
}
