//! The Cores view: what each core runs, its root registers, and its TLB.

use std::rc::Rc;

use serde::Serialize;

use super::{PageName, Step, TlbSet};
use crate::events::Event;
use crate::machine::Machine;
use crate::paging::{AccessKind, Gva, Hex, Rights};
use crate::schemes::RegisterKey;

const MOST_CORES: usize = 4;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CoresView {
    /// Those that the step is about come first when not all fit, but they are in order.
    pub cores: Vec<CoreView>,
    /// The one on which the operation began.
    pub origin: u8,
    /// The page in focus, and what its entry in memory allows, if it is mapped.
    pub page: Gva,
    pub name: Option<PageName>,
    pub rights: Option<Rights>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CoreView {
    pub number: u8,
    /// None while it is idle.
    pub process: Option<Rc<str>>,
    pub vm: Rc<str>,
    pub asid: u16,
    pub roots: Vec<(&'static str, Hex)>,
    pub tlb: Option<TlbSet>,
    /// It will flush the address space in focus when it next runs it.
    pub owes_flush: bool,
}

impl Step<'_> {
    pub(super) fn cores(&self) -> CoresView {
        let machine = self.machine;
        let receiver = |event: &Event| if let Event::Ipi(ipi) = event { Some(ipi.to) } else { None };
        let latest = self.events[..=self.current].iter().rev().find_map(receiver);
        let is_busy =
            |number| machine.platform.hardware.others.iter().any(|cpu| cpu.number == number && cpu.is_busy);
        let mut numbers: Vec<u8> = (0..machine.core_count()).collect();
        numbers.sort_by_key(|&number| {
            let receives = self.events.iter().any(|event| receiver(event) == Some(number));
            [number == self.core, Some(number) == latest, receives, is_busy(number)].map(|is| !is)
        });
        numbers.truncate(MOST_CORES);
        numbers.sort_unstable();
        let page = Gva(machine.platform.formats.guest.base_page().base(self.focus.0));
        let space = machine.space_at(self.root);
        let path = space.as_ref().map(|space| space.reader.path(page.0));
        CoresView {
            cores: numbers.into_iter().filter_map(|number| self.core_view(machine.clone(), number)).collect(),
            origin: self.core,
            page,
            name: space.and_then(|space| space.name_of(page.0)),
            rights: path.and_then(|path| path.output().map(|_| path.rights)),
        }
    }

    fn core_view(&self, mut machine: Machine, number: u8) -> Option<CoreView> {
        let owes_flush =
            machine.vm.os.as_ref().is_some_and(|os| os.cores[usize::from(number)].owes_flush(self.root));
        machine.enter_core(number).ok()?;
        let is_root = |key| {
            use RegisterKey::*;
            matches!(key, GuestRoot | HostRoot | ShadowRoot | TptRoot | MachineRoot | FoldedRoot)
        };
        let mut roots: Vec<_> = machine
            .registers()
            .into_iter()
            .filter(|register| is_root(register.key))
            .map(|register| (register.label, Hex(*register.value)))
            .collect();
        // The guest's own, and the one that matters most beside it.
        roots.drain(1..roots.len().max(2) - 1);
        let process = machine.vm.os.as_ref().and_then(|os| os.running()).map(|process| process.name.clone());
        Some(CoreView {
            number,
            process,
            vm: machine.vm.name.clone(),
            asid: machine.platform.hardware.cpu.registers.asid,
            roots,
            tlb: machine.tlb_set(self.focus.0, AccessKind::Read, None),
            owes_flush,
        })
    }
}
