//! `reclaim` and `balloon`: the host takes the guest's frames.

use std::ops::Range;

use super::Machine;
use crate::events::{Call, Event, ExitReason, Flow, HostChangeKind, Recorder};
use crate::input_error::InputError;
use crate::paging::Gva;
use crate::scenario::{Reclaim, Size};
use crate::schemes::Scheme;
use crate::system::Context;
use crate::system::guest::Extent;

impl Machine {
    pub(super) fn reclaim(&mut self, reclaim: &Reclaim, recorder: &mut dyn Recorder) -> Flow {
        let extent = self.extent(&reclaim.address, reclaim.size.unwrap_or(Size(1)))?;
        let format = self.platform.formats.guest.clone();
        if let Some(level) = reclaim.guest_level {
            InputError::unless_within("The level", level.0, 1..=format.root_level().0)
                .map_err(|error| error.at("guestLevel"))?;
        }
        recorder.record(Event::Call(Call::Reclaim))?;

        let (mut ranges, mut next) = (Vec::new(), Some(extent.start));
        while let Some(address) = next.filter(|&address| address <= extent.last) {
            let level = self.platform.guest_path(Gva(address)).last().table.level;
            let last = format.span(level).last(address).min(extent.last);
            let bytes = if reclaim.guest_level.is_some() { 1 } else { last - address + 1 };
            ranges.extend(
                self.guest_physical(Gva(address), reclaim.guest_level).map(|start| start..start + bytes),
            );
            Context::new(&mut self.platform, recorder).foresee(ranges.len() as u64)?;
            next = last.checked_add(1);
        }
        self.change_host(HostChangeKind::Reclaim, &ranges, recorder)
    }

    pub(super) fn balloon(&mut self, extent: Extent, recorder: &mut dyn Recorder) -> Flow {
        let call = Call::Balloon { address: Gva(extent.start), bytes: extent.bytes() };
        let mut frames = self.in_kernel(call, recorder, |kernel| kernel.inflate_balloon(extent))?;
        // A host page that the guest still uses in part has to stay.
        let page = self.platform.host.as_ref().map_or(1, |host| host.placement.page.bytes());
        frames.retain(|frame| frame.end - frame.start >= page);
        self.change_host(HostChangeKind::Balloon, &frames, recorder)
    }

    fn change_host(
        &mut self,
        kind: HostChangeKind,
        ranges: &[Range<u64>],
        recorder: &mut dyn Recorder,
    ) -> Flow {
        if self.platform.host.is_none() {
            return recorder
                .record(Event::NoEffect { why: "This machine has no hypervisor to take or move frames." });
        }
        let reason =
            if kind == HostChangeKind::Balloon { ExitReason::Hypercall } else { ExitReason::HostAction };
        self.in_host(reason, recorder, |cx, scheme| {
            scheme.before_host_change(cx, kind)?;
            let change = cx.take_frames(scheme, kind, ranges)?;
            scheme.host_changed(cx, &change)
        })
    }

    pub(super) fn in_host(
        &mut self,
        reason: ExitReason,
        recorder: &mut dyn Recorder,
        task: impl FnOnce(&mut Context, &mut dyn Scheme) -> Flow,
    ) -> Flow {
        Context::new(&mut self.platform, recorder).in_host(reason, |cx| task(cx, self.vm.scheme.get_mut()))
    }
}
