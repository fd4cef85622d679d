//! OPT needs the future, which it gets by running the program ahead with frames to spare.

use std::rc::Rc;

use super::Machine;
use super::overcommit::HostPager;
use crate::events::{Policy, Silent};
use crate::input_error::InputError;
use crate::scenario::Program;
use crate::system::guest::Kernel;
use crate::system::{Context, Evictor, Future, Pager, Residents};

const MAX_ACTIONS: u64 = 1 << 21;

impl Machine {
    /// The guests' first, since the frames that they choose are what the host sees used.
    pub(super) fn look_ahead(&mut self, program: &Program) -> Result<(), InputError> {
        for is_host in [false, true] {
            if !self.all_residents(is_host).any(|residents| residents.policy == Policy::Opt) {
                continue;
            }
            if program.actions > MAX_ACTIONS {
                let message = format!(
                    "OPT must first run the whole program, and does so for at most {MAX_ACTIONS} accesses."
                );
                return Err(InputError::new(message, "Shorten the program, or use another \"replacement\".")
                    .at("program"));
            }
            let mut ahead = self.clone();
            ahead.all_residents(true).for_each(|residents| residents.capacity = u64::MAX);
            for residents in ahead.all_residents(is_host) {
                (residents.capacity, residents.policy) = (u64::MAX, Policy::Fifo);
                Rc::make_mut(&mut residents.future).is_recording = true;
            }
            ahead.run_silently(program);
            ahead.enter_first_vm();
            for (own, seen) in self.all_residents(is_host).zip(ahead.all_residents(is_host)) {
                let mut future: Rc<Future> = std::mem::take(&mut seen.future);
                Rc::make_mut(&mut future).is_recording = false;
                own.future = future;
            }
        }
        Ok(())
    }

    /// For a picture of what OPT knows.
    pub fn update_ranks(&mut self) {
        let silent = &mut Silent;
        if self.platform.host_frames.is_some() {
            HostPager { machine: self, recorder: silent }.update_ranks();
        }
        if self.platform.paging.is_some() {
            let (cx, backend) = (&mut Context::new(&mut self.platform, silent), self.vm.scheme.get_mut());
            match (&mut self.vm.os, &mut self.vm.pager) {
                (Some(os), _) => Kernel::new(os, backend, cx).update_ranks(),
                (_, Some(free)) => Pager { free, backend, cx }.update_ranks(),
                _ => {}
            }
        }
    }

    /// It stops at an operation that is refused, which the real run reports when it gets there.
    fn run_silently(&mut self, program: &Program) {
        let mut number = 0;
        while number < program.actions {
            let action = program.action(number);
            if self.perform(&action, action.run_length(), &mut Silent).is_err() {
                return;
            }
            number += action.run_length();
        }
    }

    /// Puts the VMs back in the order that they have after booting.
    fn enter_first_vm(&mut self) {
        self.visit_vm(0);
        self.parked.sort_by_key(|parked| parked.registers.vpid);
    }

    /// The host's, or each guest's.
    fn all_residents(&mut self, is_host: bool) -> impl Iterator<Item = &mut Residents> {
        let platform = &mut self.platform;
        let guests = platform
            .paging
            .iter_mut()
            .chain(self.parked.iter_mut().flat_map(|parked| &mut parked.memory.paging));
        let host = platform.host_frames.iter_mut().map(|frames| &mut frames.residents);
        guests
            .map(|paging| &mut paging.residents)
            .filter(move |_| !is_host)
            .chain(host.filter(move |_| is_host))
    }
}
