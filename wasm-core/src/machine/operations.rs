//! What each operation of a program does.

use std::rc::Rc;

use super::Machine;
use crate::events::{Call, Event, Flow, Invalidation, Outcome, Recorder};
use crate::input_error::InputError;
use crate::paging::{AccessKind, Gva, Request};
use crate::scenario::{Access, Action, Address, Op, Size};
use crate::system::Context;
use crate::system::guest::{Extent, GuestOs, Kernel, name_taken};

impl Machine {
    /// Performs `action` and, if it is a workload's or a trace's, the `count - 1` after it. Returns a lone access's outcome.
    pub fn perform<R: Recorder>(
        &mut self,
        action: &Action,
        count: u64,
        recorder: &mut R,
    ) -> Flow<Option<Outcome>> {
        self.enter_core(action.core)?;
        self.check_busy(action.op)?;
        match action.op {
            Op::Read(access) => self.scripted_access(access, AccessKind::Read, recorder).map(Some),
            Op::Write(access) => self.scripted_access(access, AccessKind::Write, recorder).map(Some),
            Op::Execute(access) => self.scripted_access(access, AccessKind::Execute, recorder).map(Some),
            Op::Workload(workload) => self.work(workload, action, count, recorder).map(|()| None),
            Op::Trace(_) => {
                let trace = action.trace.expect("a trace is loaded before anything runs");
                self.stream(
                    action.index..action.index + count,
                    0,
                    &|first, batch| trace.fill(first, batch),
                    recorder,
                )
                .map(|()| None)
            }
            op => self.software(op, recorder).map(|()| None),
        }
    }

    fn scripted_access<R: Recorder>(
        &mut self,
        access: &Access,
        kind: AccessKind,
        recorder: &mut R,
    ) -> Flow<Outcome> {
        let request =
            Request { address: self.resolve(&access.address)?, kind, mode: access.mode.unwrap_or_default() };
        let (bytes, value) = (access.size.map_or(1, |size| size.0), access.value.map(|value| value.0));
        InputError::unless_within("An access's size", bytes, 1..=self.platform.smallest_page().bytes())
            .map_err(|error| error.at("size"))?;
        InputError::unless_fits(value.unwrap_or(0), bytes).map_err(|error| error.at("value"))?;
        let outcome = self.access(request, bytes, value, recorder)?;
        self.pass_time(1, recorder).map(|()| outcome)
    }

    pub(super) fn software(&mut self, op: &Op, recorder: &mut dyn Recorder) -> Flow {
        self.select_half(Gva(0))?;
        self.dispatch(op, recorder)?;
        self.settle(recorder)
    }

    fn dispatch(&mut self, op: &Op, recorder: &mut dyn Recorder) -> Flow {
        match op {
            Op::Map(region) => {
                let request = region.request(&self.platform.formats.guest)?;
                self.last_address = Gva(request.extent.start);
                self.select_half(self.last_address)?;
                let (name, bytes, populate) =
                    (request.name.clone(), request.extent.bytes(), request.populate);
                let process = self.os().find(None)?;
                self.in_kernel(
                    Call::Map { name, address: self.last_address, bytes, populate },
                    recorder,
                    |kernel| kernel.map(process, &request),
                )
            }
            Op::Resize { region, size } => {
                let old = self.os().extent(region).map_err(|error| error.at("region"))?;
                let extent = self.extent(&Address { region: None, offset: old.start }, *size)?;
                let call = Call::Resize { name: region.clone(), from: old.bytes(), to: extent.bytes() };
                self.in_kernel(call, recorder, |kernel| kernel.resize(region, extent))
            }
            Op::Promote { address } => {
                let address = self.resolve(address)?;
                self.in_kernel(Call::Promote { address }, recorder, |kernel| kernel.promote(address.0))
            }
            Op::Demote { address } => {
                let address = self.resolve(address)?;
                self.in_kernel(Call::Demote { address }, recorder, |kernel| kernel.demote(address.0))
            }
            Op::Unmap { address, size } => {
                let extent = self.extent(address, *size)?;
                self.in_kernel(
                    Call::Unmap { address: Gva(extent.start), bytes: extent.bytes() },
                    recorder,
                    |kernel| kernel.unmap(extent),
                )
            }
            Op::Protect { address, size, permissions } => {
                let (extent, rights) = (self.extent(address, *size)?, permissions.0);
                let call = Call::Protect { address: Gva(extent.start), bytes: extent.bytes(), rights };
                self.in_kernel(call, recorder, |kernel| kernel.protect(extent, rights))
            }
            Op::Switch { process } => self.switch(process, recorder),
            Op::Idle => self.idle(recorder),
            Op::Fork { process } => {
                if self.find_process(process).is_ok() {
                    return Err(name_taken(process).into());
                }
                self.in_kernel(Call::Fork { process: process.clone() }, recorder, |kernel| {
                    kernel.fork(process.clone())
                })
            }
            Op::Exit { process } => {
                self.with_process(process.as_deref(), recorder, |machine, number, recorder| {
                    let call = Call::Exit { process: machine.os().processes[number].name.clone() };
                    machine.in_kernel(call, recorder, |kernel| kernel.exit(number))
                })
            }
            Op::Invalidate { address } => {
                let address = self.resolve(address)?;
                self.invalidate(
                    Call::Invalidate { address },
                    Invalidation::Page { address, everywhere: false },
                    recorder,
                )
            }
            Op::Flush => self.invalidate(Call::Flush, self.platform.running_space().flush(), recorder),
            Op::SetEntry(edit) => self.set_entry(edit, recorder),
            Op::Poke(edit) => self.poke(edit, recorder),
            &Op::Compute { instructions } => self.compute(instructions, recorder),
            Op::Tick => self.tick(false, recorder),
            Op::Enable { process } => self.enable(process, true, recorder),
            Op::Disable { process } => self.enable(process, false, recorder),
            Op::Reclaim(reclaim) => self.reclaim(reclaim, recorder),
            Op::Balloon { address, size } => {
                let extent = self.extent(address, *size)?;
                self.balloon(extent, recorder)
            }
            &Op::Migrate { phase } => self.migrate(phase, recorder),
            Op::Merge => self.merge(recorder),
            Op::ClearCaches => {
                for vpid in self.vpids() {
                    self.platform.hardware.cores().for_each(|cpu| _ = cpu.flush_vm(vpid));
                }
                self.platform.hardware.cores().for_each(|cpu| cpu.data_caches.clear());
                let parked = self.parked.iter_mut().map(|parked| &mut parked.vm);
                parked.chain([&mut self.vm]).for_each(|vm| vm.scheme.get_mut().clear_caches());
                recorder.record(Event::Call(Call::ClearCaches))
            }
            Op::ResetCounters => {
                self.platform.hardware.tally.reset();
                recorder.record(Event::Call(Call::ResetCounters))
            }
            Op::Read(_)
            | Op::Write(_)
            | Op::Execute(_)
            | Op::Workload(_)
            | Op::Trace(_)
            | Op::Repeat { .. } => {
                unreachable!("accesses are the hardware's, and a loop is no action")
            }
        }
    }

    pub(super) fn in_kernel<T>(
        &mut self,
        call: Call,
        recorder: &mut dyn Recorder,
        task: impl FnOnce(&mut Kernel) -> Flow<T>,
    ) -> Flow<T> {
        recorder.record(Event::Call(call))?;
        self.with_kernel(recorder, task)
    }

    /// One operation of the OS, with the shootdown that ends it.
    pub(super) fn with_kernel<T>(
        &mut self,
        recorder: &mut dyn Recorder,
        task: impl FnOnce(&mut Kernel) -> Flow<T>,
    ) -> Flow<T> {
        let os = self.vm.os.as_mut().expect("a dump's program was checked to need no OS");
        let cx = &mut Context::new(&mut self.platform, recorder);
        let kernel = &mut Kernel::new(os, self.vm.scheme.get_mut(), cx);
        let result = task(kernel)?;
        kernel.shoot_down().map(|()| result)
    }

    /// Does `task` in the VM of the process called `name`, or of the running one, with its number there.
    fn with_process(
        &mut self,
        name: Option<&str>,
        recorder: &mut dyn Recorder,
        task: impl FnOnce(&mut Machine, usize, &mut dyn Recorder) -> Flow,
    ) -> Flow {
        let (vpid, number) = match name {
            Some(name) => self.find_process(name)?,
            None => (self.platform.vpid(), self.os().find(None)?),
        };
        self.with_vm(vpid, |machine| {
            machine.select_half(Gva(0))?;
            task(machine, number, recorder)?;
            machine.settle_log(recorder)
        })
    }

    fn invalidate(&mut self, call: Call, invalidation: Invalidation, recorder: &mut dyn Recorder) -> Flow {
        recorder.record(Event::Call(call))?;
        self.vm.scheme.get_mut().invalidate(&mut Context::new(&mut self.platform, recorder), invalidation)
    }

    fn enable(&mut self, process: &Option<Rc<str>>, on: bool, recorder: &mut dyn Recorder) -> Flow {
        let enable = |machine: &mut Machine, space, recorder: &mut dyn Recorder| {
            recorder.record(Event::Call(Call::Enable { process: process.clone(), on }))?;
            machine.vm.scheme.get_mut().enable(&mut Context::new(&mut machine.platform, recorder), space, on)
        };
        match process {
            Some(name) => self.with_process(Some(name), recorder, |machine, number, recorder| {
                enable(machine, machine.os().processes[number].space, recorder)
            }),
            None => enable(self, self.platform.running_space(), recorder),
        }
    }

    pub(super) fn os(&self) -> &GuestOs {
        self.vm.os.as_ref().expect("a dump's program was checked to need no OS")
    }

    pub(super) fn resolve(&mut self, address: &Address) -> Result<Gva, InputError> {
        let start = address
            .region
            .as_ref()
            .map(|name| self.os().extent(name))
            .transpose()
            .map_err(|error| error.at("address"))?;
        let beyond =
            || InputError::new("This offset goes past the last address.", "Use a smaller one.").at("address");
        self.last_address =
            Gva(start.map_or(0, |extent| extent.start).checked_add(address.offset).ok_or_else(beyond)?);
        self.select_half(self.last_address).map(|()| self.last_address)
    }

    pub(super) fn extent(&mut self, address: &Address, size: Size) -> Result<Extent, InputError> {
        let (start, format) = (self.resolve(address)?, &self.platform.formats.guest);
        Extent::of_pages(format, start.0, size.0, format.base_page()).map_err(|error| error.at("size"))
    }
}
