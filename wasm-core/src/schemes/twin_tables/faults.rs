//! A fault in a twin is the guest's own, or a sign that the twin is out of date.

use super::Twins;
use crate::events::{Cause, Event, Failure, Flow, Handling, Verdict};
use crate::paging::{Gpa, Request};
use crate::schemes::Resolution;
use crate::schemes::software_walk::SoftwareWalk;
use crate::system::{Context, Path};

impl Twins {
    /// The twin refused the access. If the guest's own table allows it, the guest mends the twin.
    pub fn handle_fault(
        &mut self,
        cx: &mut Context,
        loaded: u64,
        request: Request,
        failure: Failure,
        before_writing: &mut dyn FnMut(&mut Context) -> Flow,
    ) -> Flow<Resolution> {
        if cx.host.is_none() {
            // A dump has no OS. Its twin leaves out what the host refuses, so the fault may be the host's.
            return Ok(Resolution::Pass(SoftwareWalk::run(cx, request)?.failure.unwrap_or(failure)));
        }
        let allowed = |path: &Path| path.output().filter(|_| path.rights.allow(request.needs()));
        let own = cx.guest_path(request.address);
        let twin = self
            .tree(cx, cx.hardware.cpu.registers.guest_root, loaded)
            .map(|tree| cx.path(&tree.format, tree.root_for(request.address.0)));
        match (allowed(&own), twin.as_ref().and_then(allowed)) {
            (Some(address), None) => {
                cx.record(Event::Handler { address: request.address, handling: Handling::RepairTwin })?;
                self.touch_frame(cx, Gpa(address))?;
                before_writing(cx)?;
                own.visits
                    .iter()
                    .try_for_each(|visit| self.refresh(cx, visit.table))
                    .map(|()| Resolution::Retry)
            }
            _ => {
                // The fault is told in the terms of the guest's own table, where an illegal entry has no twin.
                let Failure::Page { layer, cause, .. } = failure else {
                    return Ok(Resolution::Pass(failure));
                };
                let cause = if own.last().verdict == Verdict::Malformed { Cause::Malformed } else { cause };
                Ok(Resolution::Pass(Failure::Page { layer, level: own.last().table.level, cause }))
            }
        }
    }
}
