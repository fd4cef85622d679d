//! Several VMs on one host: a few pages of each, and the frames that they have or share.

use std::rc::Rc;

use serde::Serialize;

use crate::events::{Event, Layer};
use crate::machine::Machine;
use crate::paging::{Gpa, Gva, Hex, Hpa, Rights};
use crate::views::{PageName, Step};

/// Of one VM.
const MOST_PROCESSES: usize = 2;
const MOST_VMS: usize = 4;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct VmPages {
    pub name: Rc<str>,
    /// It is the one at work.
    pub current: bool,
    pub pages: Vec<VmPage>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct VmPage {
    pub address: Gva,
    pub name: Option<PageName>,
    pub process: Option<Rc<str>>,
    pub rights: Rights,
    pub guest_physical: Gpa,
    /// None while the host has no frame for it.
    pub frame: Option<HostFrame>,
    /// Where its twin entry leads, if that is another frame.
    pub forged: Option<Hpa>,
    /// The step is about it.
    pub lit: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HostFrame {
    pub address: Hpa,
    pub writable: bool,
    /// How many pages have it, if it is merged.
    pub sharers: Option<usize>,
    /// Its first word that is not zero.
    pub word: Option<Hex>,
    /// Under TPT, the VM that its tag names.
    pub tag: Option<u64>,
}

impl Step<'_> {
    pub(super) fn vm_pages(&self, rows: f64) -> Vec<VmPages> {
        let current = self.machine.platform.vpid();
        let mut vpids: Vec<u16> = self.machine.vpids().collect();
        vpids.sort_by_key(|&vpid| vpid != current);
        vpids.truncate(MOST_VMS);
        vpids.sort_unstable();
        // Two stand on each side, and a page takes two rows.
        let most = (rows as usize / vpids.len().div_ceil(2) / 2).saturating_sub(1).clamp(1, 6);
        let of_vm = |vpid| {
            let mut machine = self.machine.clone();
            machine.visit_vm(vpid);
            VmPages {
                name: machine.vm.name.clone(),
                current: vpid == current,
                pages: self.pages_of(&machine, most, vpid == current),
            }
        };
        vpids.into_iter().map(of_vm).collect()
    }

    fn pages_of(&self, machine: &Machine, most: usize, is_current: bool) -> Vec<VmPage> {
        let (platform, mut pages) = (&machine.platform, Vec::<VmPage>::new());
        let size = platform.formats.guest.base_page();
        let mut spaces: Vec<_> = machine.spaces().collect();
        spaces.sort_by_key(|space| !(is_current && space.root == self.root));
        spaces.truncate(MOST_PROCESSES);
        let regions: Vec<_> =
            spaces.iter().flat_map(|space| space.regions()).map(|region| region.extent).collect();
        let firsts = (0..most as u64).flat_map(|page| {
            regions.iter().filter_map(move |region| region.start.checked_add(page << size.0))
        });
        let is_access = matches!(self.events[0], Event::Access { .. });
        for address in [self.focus.0]
            .into_iter()
            .chain(self.nearby.iter().map(|near| near.0))
            .chain(firsts)
            .map(|address| size.base(address))
        {
            for space in spaces.iter().filter(|space| space.reader.covers(address)) {
                let path = space.reader.path(address);
                let is_new =
                    pages.iter().all(|page| (page.address.0, &page.process) != (address, &space.name()));
                let Some(frame) = path.output().filter(|_| is_new && pages.len() < most) else { continue };
                pages.push(VmPage {
                    address: Gva(address),
                    name: space.name_of(address),
                    process: space.name(),
                    rights: path.rights,
                    guest_physical: Gpa(frame),
                    frame: host_frame(machine, Gpa(frame)),
                    forged: machine
                        .reader(Layer::Twin, space.root)
                        .and_then(|twin| twin.path(address).output())
                        .map(Hpa)
                        .filter(|&twin| Some(twin) != platform.locate(Gpa(frame))),
                    lit: is_access
                        && is_current
                        && space.root == self.root
                        && address == size.base(self.focus.0),
                });
            }
        }
        pages.sort_by_key(|page| (page.process.clone(), page.address));
        pages
    }
}

fn host_frame(machine: &Machine, page: Gpa) -> Option<HostFrame> {
    let platform = &machine.platform;
    let (address, writable) = match &platform.host {
        // A page that has just been merged or copied is shown where it now is.
        Some(_) => {
            (platform.locate(page)?, platform.backing_in(Layer::Host, page.0)?.rights.allow(Rights::WRITE))
        }
        None => (Hpa(page.0), true),
    };
    let frame = platform.host.as_ref().map_or(address.0, |host| host.placement.page.base(address.0));
    let words = (0..platform.smallest_page().bytes())
        .step_by(8)
        .map(|offset| platform.hardware.memory.peek(address.wrapping_add(offset), 8));
    Some(HostFrame {
        address,
        writable,
        sharers: platform.merged.get(&frame).map(|owners| owners.len()),
        word: words.into_iter().find(|&word| word != 0).map(Hex),
        tag: machine.vm.scheme.get().tag_of(platform, address).map(|(owner, _)| owner),
    })
}
