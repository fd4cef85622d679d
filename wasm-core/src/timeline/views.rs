//! Asks the Tables and Memory views about the current step.
use std::borrow::Cow;

use super::Timeline;
use crate::machine::Machine;
use crate::paging::Gva;
use crate::scenario::{Address, Location, Op, ViewRequest};
use crate::views::{FrameReport, Step, View};

/// On each side of the current action.
const NEARBY_ACTIONS: u64 = 8;

impl Timeline {
    pub fn view(&self, request: &ViewRequest) -> Option<View> {
        self.step(&self.before()).view(request)
    }

    pub fn frame(&self, location: &Location) -> Option<FrameReport> {
        let before = self.before();
        let step = self.step(&before);
        Some(step.frame(step.resolve(location)?))
    }

    /// The machine before this action, with the VM that is at work now.
    fn before(&self) -> Cow<'_, Machine> {
        let (mut machine, vpid) = (Cow::Borrowed(&self.cursor.machine), self.present.platform.vpid());
        if machine.platform.vpid() != vpid {
            machine.to_mut().visit_vm(vpid);
        }
        machine
    }

    fn step<'a>(&'a self, before: &'a Machine) -> Step<'a> {
        let program = &self.cursor.scenario.program;
        let focus = self.focus();
        let (_, root) = self.owner(focus);
        let paths = self.paths(root, focus);
        let roots =
            [paths.host, paths.outer, paths.direct].into_iter().filter_map(|path| Some(path.first()?.table));
        Step {
            machine: &self.present,
            before,
            core: if self.window.action < program.actions {
                program.action(self.window.action).core
            } else {
                0
            },
            events: &self.window.events,
            current: (self.event - self.window.first) as usize,
            focus,
            root,
            roots: roots.collect(),
            nearby: self.nearby_addresses(),
        }
    }

    fn nearby_addresses(&self) -> Vec<Gva> {
        let (program, now) = (&self.cursor.scenario.program, self.window.action);
        let around =
            (0..=NEARBY_ACTIONS).flat_map(|distance| [now.checked_add(distance), now.checked_sub(distance)]);
        let (page, mut pages) = (self.present.platform.formats.guest.base_page(), Vec::new());
        for action in around.flatten().filter(|&action| action < program.actions) {
            let Some(Address { region, offset }) = address_in(program.action(action).op) else { continue };
            let start = region
                .as_ref()
                .map_or(Some(0), |name| Some(self.present.vm.os.as_ref()?.extent(name).ok()?.start));
            let address =
                start.and_then(|start| start.checked_add(*offset)).map(|address| Gva(page.base(address)));
            pages.extend(address.filter(|address| !pages.contains(address)));
        }
        pages
    }
}

fn address_in(op: &Op) -> Option<&Address> {
    match op {
        Op::Read(access) | Op::Write(access) | Op::Execute(access) => Some(&access.address),
        Op::Reclaim(reclaim) => Some(&reclaim.address),
        Op::Unmap { address, .. } | Op::Protect { address, .. } | Op::Balloon { address, .. } => {
            Some(address)
        }
        Op::Promote { address } | Op::Demote { address } => Some(address),
        _ => None,
    }
}
