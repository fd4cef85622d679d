//! The closest zoom: the bytes of one page.
use serde::Serialize;

use super::Builder;
use crate::paging::{Hex, Hpa, PageSize, Space};
use crate::views::PageName;
use crate::views::hops::descent;
use crate::views::uses::Use;

const SHOWN: PageSize = PageSize(8);
/// A larger page is shown this much at a time.
const LARGEST: PageSize = PageSize(12);

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageBytes {
    /// The chosen byte, in each space from its own down.
    pub addresses: Vec<(Space, Hex)>,
    pub name: Option<PageName>,
    pub holds: Use,
    pub page: PageSize,
    /// For each part of the page that is as long as `bytes`, whether it holds anything but zeros.
    pub parts: Vec<bool>,
    /// The part that has the chosen byte.
    pub bytes: Vec<u8>,
}

impl Builder<'_> {
    /// None if the centre leads to no real memory.
    pub(super) fn bytes(&self) -> Option<PageBytes> {
        let (platform, centre) = (&self.step.machine.platform, self.centre());
        let group = self.own_group().filter(|_| centre.0 == Space::GuestVirtual);
        let frame = match group {
            Some(group) => self.hop(self.step.machine, group, centre.1)?.to,
            None => centre,
        };
        let spots: Vec<_> = group.map(|_| centre).into_iter().chain(descent(platform, frame)).collect();
        let &(Space::HostPhysical, physical) = spots.last()? else { return None };
        let page = platform.smallest_page().min(LARGEST);
        let part = page.min(SHOWN);
        let read = |start: u64| {
            (start..=part.last(start)).map(|address| platform.hardware.memory.peek(Hpa(address), 1) as u8)
        };
        let starts = (page.base(physical)..=page.last(physical)).step_by(part.bytes() as usize);
        Some(PageBytes {
            addresses: spots.into_iter().map(|(space, address)| (space, Hex(address))).collect(),
            name: group.and_then(|group| self.spaces[group].name_of(centre.1)),
            holds: self.uses.of(frame),
            page,
            parts: starts.map(|start| read(start).any(|byte| byte != 0)).collect(),
            bytes: read(part.base(physical)).collect(),
        })
    }
}
