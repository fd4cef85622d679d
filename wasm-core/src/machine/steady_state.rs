//! `steadyState`: a machine starts as if its program had already used every populated page.

use std::rc::Rc;

use super::Machine;
use crate::events::{Flow, Layer, Silent};
use crate::input_error::InputError;
use crate::paging::{AccessKind, Gva, Mode, Request};
use crate::scenario::Op;
use crate::schemes::{Filter, Scheme};
use crate::system::Context;
use crate::system::guest::{GuestOs, Process};

const MAX_TOUCHED_PAGES: u64 = 1 << 21;

/// It does nothing unless the host has backed every page already.
pub(super) fn complete_tables(cx: &mut Context, os: &GuestOs, scheme: &mut dyn Scheme) -> Flow {
    let Some(page) = cx.certain_placement(Layer::Host).map(|placement| placement.page) else { return Ok(()) };
    let frames = &os.frames;
    let pools: Vec<_> = frames.data.iter().chain([&frames.tables.frames, &frames.devices]).cloned().collect();
    let is_used: Filter = Rc::new(move |address| {
        pools.iter().any(|frames| {
            let (in_use, frame) = (frames.in_use(), frames.pool.frame_size());
            let overlap = address.max(in_use.start)..in_use.end.min(page.last(address) + 1);
            overlap.step_by(frame.bytes() as usize).any(|address| frames.holds(address))
        })
    });
    scheme.complete_tables(
        cx,
        &os.processes.iter().map(|process| process.space).collect::<Vec<_>>(),
        &is_used,
    )
}

impl Machine {
    /// For a host that backs pages lazily, and for an emulator.
    pub(super) fn touch_every_page(&mut self) -> Flow {
        let vms = [&self.vm].into_iter().chain(self.parked.iter().map(|parked| &parked.vm));
        let processes: Vec<Rc<Process>> =
            vms.flat_map(|vm| &vm.os).flat_map(|os| os.processes.clone()).collect();
        let page = self.platform.smallest_page();
        let populated =
            || processes.iter().flat_map(|process| process.regions.iter()).filter(|region| region.populated);
        if populated().map(|region| page.number(region.extent.bytes())).sum::<u64>() > MAX_TOUCHED_PAGES {
            let message = format!(
                "With lazy backing or an emulator, a steady state touches each page, for at most {MAX_TOUCHED_PAGES} pages."
            );
            return Err(InputError::new(message, "Populate less, or use eager backing.").into());
        }
        for process in &processes {
            if !process.is_kernel {
                self.software(&Op::Switch { process: process.name.clone() }, &mut Silent)?;
            }
            for region in process.regions.iter().filter(|region| region.populated) {
                let kinds = [AccessKind::Write, AccessKind::Read, AccessKind::Execute];
                let Some(kind) = kinds.into_iter().find(|kind| region.rights.allow(kind.right())) else {
                    continue;
                };
                let mode = if region.user { Mode::User } else { Mode::Supervisor };
                for address in region.extent.range().step_by(page.bytes() as usize).map(Gva) {
                    self.access(Request { address, kind, mode }, 1, None, &mut Silent)?;
                }
            }
        }
        self.software(&Op::Switch { process: processes[0].name.clone() }, &mut Silent)?;
        self.software(&Op::ClearCaches, &mut Silent)
    }
}
