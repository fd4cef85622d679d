//! TLB shootdowns: the OS has the other cores drop what it has changed, as Linux's `flush_tlb_mm_range` does.

use super::Kernel;
use crate::events::{Event, ExitReason, Flow, Invalidation, Ipi, IpiCause, IpiStage};
use crate::paging::Gpa;
use crate::system::{AddressSpace, Shootdown};

/// What the OS knows of one core.
#[derive(Clone, Debug, Default)]
pub struct CoreState {
    /// None while it is idle, or another VM has it.
    pub running: Option<usize>,
    /// For each ASID that has run here, the space whose translations the TLB may hold under it, and whether they are stale.
    pub(super) asid_holders: Vec<(AddressSpace, bool)>,
    pub(super) has_run: bool,
    /// A global page has changed since it last ran.
    pub(super) owes_full_flush: bool,
}

impl CoreState {
    /// Whether it will flush anything when it next runs the address space at `root`.
    pub fn owes_flush(&self, root: Gpa) -> bool {
        self.owes_full_flush
            || self.asid_holders.iter().any(|&(space, is_stale)| space.root == root && is_stale)
    }
}

/// What one core is asked to do.
struct Request {
    core: u8,
    invalidations: Vec<Invalidation>,
    reloads: bool,
}

impl Kernel<'_, '_> {
    /// Sends at most one IPI to each core for all that has changed, and waits for their answers.
    pub fn shoot_down(&mut self) -> Flow {
        let Shootdown { changed, mut invalidations, reloads } = std::mem::take(&mut self.cx.shootdown);
        // A global entry may be cached on behalf of a process that is gone.
        invalidations.retain(|(root, invalidation)| invalidation.is_global() || changed.contains(root));
        if invalidations.is_empty() && reloads.is_empty() {
            return Ok(());
        }
        let (from, upper_root) = (self.os.core, self.cx.upper_half().map(|(root, _)| root));
        let mut requests = Vec::new();
        for core in (0..self.os.cores.len() as u8).filter(|&core| core != from) {
            let running = self.os.running_on(core).map(|process| process.space.root);
            if self.defer(core, running, &invalidations) {
                self.cx.record(Event::Ipi(Ipi {
                    from,
                    to: core,
                    cause: IpiCause::Shootdown,
                    stage: IpiStage::Deferred,
                }))?;
            }
            let Some(running) = running else { continue };
            let own = invalidations
                .iter()
                .filter(|(root, invalidation)| *root == running || invalidation.is_global());
            let reloads = [Some(running), upper_root].iter().flatten().any(|root| reloads.contains(root));
            requests.push(Request {
                core,
                invalidations: own.map(|&(_, invalidation)| invalidation).collect(),
                reloads,
            });
        }
        requests.retain(|request| request.reloads || !request.invalidations.is_empty());
        self.send(&requests)
    }

    /// Marks what `core` holds of address spaces that it does not run now. Returns whether any mark is new.
    fn defer(&mut self, core: u8, running: Option<Gpa>, invalidations: &[(Gpa, Invalidation)]) -> bool {
        let (state, mut is_new) = (&mut self.os.cores[usize::from(core)], false);
        for &(root, invalidation) in invalidations {
            if invalidation.is_global() {
                is_new |= running.is_none()
                    && state.has_run
                    && !std::mem::replace(&mut state.owes_full_flush, true);
            } else if running != Some(root) {
                let holders = state.asid_holders.iter_mut().filter(|(space, _)| space.root == root);
                holders.for_each(|(_, is_stale)| is_new |= !std::mem::replace(is_stale, true));
            }
        }
        is_new
    }

    fn send(&mut self, requests: &[Request]) -> Flow {
        let from = self.os.core;
        let step = |request: &Request, stage| {
            let cause =
                if request.invalidations.is_empty() { IpiCause::Registers } else { IpiCause::Shootdown };
            Event::Ipi(Ipi { from, to: request.core, cause, stage })
        };
        let is_paravirtual = self.cx.host.as_ref().is_some_and(|host| host.setup.hosting.paravirtual);
        let exits = self.cx.host.is_some() && !is_paravirtual;
        if is_paravirtual && !requests.is_empty() {
            self.cx.exit(ExitReason::Hypercall)?;
        }
        for request in requests {
            if exits {
                self.cx.in_host(ExitReason::SendIpi, |_| Ok(()))?;
            }
            self.cx.hardware.tally.ipis += 1;
            self.cx.record(step(request, IpiStage::Sent))?;
        }
        for (request, waiting) in requests.iter().zip((0..requests.len() as u8).rev()) {
            self.enter_core(request.core)?;
            self.cx.record(step(request, IpiStage::Received))?;
            if exits {
                self.cx.in_host(ExitReason::ReceiveIpi, |_| Ok(()))?;
            }
            self.serve(request)?;
            self.enter_core(from)?;
            self.cx.record(step(request, IpiStage::Acknowledged { waiting }))?;
        }
        Ok(())
    }

    fn serve(&mut self, request: &Request) -> Flow {
        self.cx.load_root_entries();
        if request.reloads {
            self.backend.reload_registers(self.cx)?;
        }
        let Some(space) = self.os.running().map(|process| process.space) else { return Ok(()) };
        request.invalidations.iter().try_for_each(|&invalidation| {
            let own = invalidation.page().filter(|_| !invalidation.is_global());
            self.backend
                .invalidate(self.cx, own.map_or(invalidation, |address| self.cx.one_page(space, address)))
        })
    }

    fn enter_core(&mut self, core: u8) -> Flow {
        self.cx.hardware.enter(core);
        self.os.core = core;
        self.cx.restore_registers(self.backend)
    }
}
