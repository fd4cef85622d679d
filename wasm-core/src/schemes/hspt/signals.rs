//! Filling a window: by the SIGSEGV handler at a first touch (Algorithm 1), or ahead of time by prefill.

use super::{Hspt, Organization};
use crate::events::{Cause, Failure, Flow, SchemeStep, Trap};
use crate::paging::{AccessKind, Gva, Hpa, Hva, Mode, Request};
use crate::schemes::Resolution;
use crate::schemes::emulation::{
    Count, EmulatorStep, PAGE, SLOW_PATH_INSTRUCTIONS, SignalCause, count_signal, drop_faulted, file_offset,
    file_page, frame_of, no_ram, page_in,
};
use crate::system::Context;

impl Hspt {
    /// The paper tests for a guest fault before it walks the guest's table. Only the walk can tell.
    pub(super) fn handle_signal(
        &mut self,
        cx: &mut Context,
        request: Request,
        error: Cause,
    ) -> Flow<Resolution> {
        let address = self.window().address(cx, request.address, request.mode);
        drop_faulted(cx, address);
        let path = cx.guest_path(request.address);
        let cause = match path.output().filter(|_| path.rights.allow(request.needs())) {
            None => SignalCause::GuestFault,
            Some(_) if error == Cause::Denied => SignalCause::Permissions,
            Some(_) => SignalCause::FirstTouch,
        };
        count_signal(&mut cx.hardware.tally, cause);
        EmulatorStep::Signal { address, cause }.record(cx)?;
        match self.mirror(cx, request) {
            Ok(step) => {
                Count::Synchronized.add(&mut cx.hardware.tally, 1);
                step.record(cx)?;
                self.remember(cx, request).map(|()| Resolution::Retry)
            }
            Err(Trap::Halt(halt)) => Err(halt),
            Err(Trap::Failed(failure @ Failure::Host { .. })) => Ok(Resolution::Abandon(failure)),
            Err(Trap::Failed(failure)) => {
                // ESPT's module delivers no guest fault: it lets the software MMU's code run (§2).
                if self.organization == Organization::Embedded {
                    let tally = &mut cx.hardware.tally;
                    Count::SoftTlbMisses.add(tally, 1);
                    tally.host_instructions += SLOW_PATH_INSTRUCTIONS;
                    EmulatorStep::SlowPath { instructions: SLOW_PATH_INSTRUCTIONS }.record(cx)?;
                }
                cx.inject(failure, request)?;
                Ok(Resolution::Pass(failure))
            }
        }
    }

    /// Walks for the recorded pages again, as the guest may have changed them meanwhile.
    pub(super) fn prefill(&mut self, cx: &mut Context) -> Flow {
        let (pages, mut mapped) = (self.record(cx).to_vec(), 0);
        for &(address, mode) in &pages {
            mapped +=
                cx.unseen(|cx| match self.mirror(cx, Request { address, kind: AccessKind::Read, mode }) {
                    Err(Trap::Halt(halt)) => Err(halt),
                    mirrored => Ok(u64::from(mirrored.is_ok())),
                })?;
        }
        Count::Prefilled.add(&mut cx.hardware.tally, mapped);
        if pages.is_empty() {
            Ok(())
        } else {
            EmulatorStep::Prefill { recorded: pages.len(), mapped }.record(cx)
        }
    }

    /// Maps the window's page onto the file page that guest RAM has for it, and returns that step.
    fn mirror(&mut self, cx: &mut Context, request: Request) -> Result<EmulatorStep, Trap> {
        let found = self.mmt.walk(cx, request)?;
        page_in(cx, found.in_ram)?;
        let physical =
            frame_of(cx, found.in_ram).ok_or_else(|| no_ram(file_offset(cx, found.in_ram), request))?;
        let page = Hva(PAGE.base(self.window().address(cx, request.address, request.mode).0));
        let frame = Hpa(PAGE.base(physical.0));
        let rights = self.window_mut().map(cx, page, request.mode, frame, found)?;
        cx.hardware.tally.system_calls += 1;
        Ok(EmulatorStep::Mmap { page, file_page: file_page(cx, found.in_ram), frame, rights })
    }

    /// A full record is emptied, and does not slide.
    fn remember(&mut self, cx: &mut Context, request: Request) -> Flow {
        let page: (Gva, Mode) = (Gva(PAGE.base(request.address.0)), request.mode);
        if self.record_length == 0 || self.record(cx).contains(&page) {
            return Ok(());
        }
        let root = cx.hardware.cpu.registers.guest_root;
        let position = self.records.iter().position(|(owner, _)| *owner == root).unwrap_or_else(|| {
            self.records.push((root, Vec::new()));
            self.records.len() - 1
        });
        let pages = &mut self.records[position].1;
        let emptied = pages.len() == self.record_length;
        pages.truncate(if emptied { 0 } else { usize::MAX });
        pages.push(page);
        EmulatorStep::Record { pages: pages.len(), emptied }.record(cx)
    }
}
