//! What software learns of each access while memory is short or writes are logged.

use super::Machine;
use crate::events::{Flow, Recorder};
use crate::paging::{Gpa, Gva, Hpa, Request};
use crate::system::{Context, Label};

impl Machine {
    /// `request` has been translated. With `is_pinned`, its frame stays until the access has its second page too.
    pub(super) fn note_use(&mut self, request: Request, physical: Hpa, is_pinned: bool) {
        let platform = &mut self.platform;
        let Some(frame) = platform.guest_path(request.address).output() else { return };
        let page = platform.formats.guest.base_page().base(request.address.0);
        let is_upper = platform.formats.guest.is_in_upper_half(page);
        let process = self.vm.os.as_ref().and_then(|os| {
            if is_upper {
                os.processes.iter().find(|process| process.is_kernel).map(|kernel| &**kernel)
            } else {
                os.running()
            }
        });
        let label = Some(Label {
            vpid: platform.vpid(),
            process: process.map_or(0, |process| process.id),
            address: Gva(page),
        });
        if let Some(paging) = &mut platform.paging {
            let user = process.and_then(|process| Some(process.regions.at(page)?.user_in(process.id)));
            paging.residents.record_use(user.unwrap_or_default(), page);
            paging.residents.pinned =
                paging.residents.note_use(frame, label).filter(|_| is_pinned).map(|page| page.frame);
        }
        platform.note_host_use(Gpa(frame), request.kind, label);
        if let Some(frames) = &mut platform.host_frames {
            frames.residents.pinned = is_pinned.then(|| frames.residents.unit.base(physical.0));
        }
    }

    /// Ends an access or an operation: the host catches up with what has happened.
    pub(super) fn settle(&mut self, recorder: &mut dyn Recorder) -> Flow {
        if !self.platform.watches_accesses() {
            return Ok(());
        }
        let platform = &mut self.platform;
        let guest = platform.paging.iter_mut().map(|paging| &mut paging.residents);
        for residents in guest.chain(platform.host_frames.iter_mut().map(|frames| &mut frames.residents)) {
            residents.pinned = None;
        }
        self.settle_log(recorder)?;
        self.settle_host_frames(recorder)?;
        let platform = &mut self.platform;
        platform.paging.iter_mut().for_each(|paging| paging.residents.latest_arrival = None);
        platform.host_frames.iter_mut().for_each(|frames| frames.residents.latest_arrival = None);
        Ok(())
    }

    pub(super) fn settle_log(&mut self, recorder: &mut dyn Recorder) -> Flow {
        if !self.platform.is_logging() {
            return Ok(());
        }
        Context::new(&mut self.platform, recorder).settle_log(self.vm.scheme.get_mut())
    }
}
