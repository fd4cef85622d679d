//! The range registers and the latest walk's timing, for the picture and the inspector.

use std::rc::Rc;

use serde::Serialize;

use super::Asap;
use super::runs::RangeRegister;
use crate::hardware::Span;
use crate::paging::{Gva, Space};
use crate::schemes::{Cell, Focus, Listing, Row};
use crate::system::Platform;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(rename = "AsapPicture"))]
pub struct Picture {
    /// Of the register that covers the address in focus.
    region: Option<Rc<str>>,
    /// None without data caches.
    spans: Option<Vec<Span>>,
}

impl Asap {
    pub(super) fn picture(&self, platform: &Platform, address: Gva) -> Picture {
        let (caches, registers) = (&platform.hardware.cpu.data_caches, &self.running.registers);
        Picture {
            region: registers.iter().find(|range| range.covers(address.0)).map(|range| range.name.clone()),
            spans: caches.is_on().then(|| caches.timing.spans.clone()),
        }
    }

    pub(super) fn list_registers(&self, focus: Focus) -> Listing {
        let row = |range: &RangeRegister, space, focus: Option<u64>| {
            let mut cells = vec![
                Cell::text(&range.name),
                Cell::address(space, range.extent.start),
                Cell::address(space, range.extent.last),
            ];
            cells.extend(range.bases.iter().map(|(_, base)| Cell::address(Space::HostPhysical, base.0)));
            Row { cells, current: focus.is_some_and(|address| range.covers(address)), ..Row::default() }
        };
        let guest =
            self.running.registers.iter().map(|range| row(range, Space::GuestVirtual, Some(focus.address.0)));
        let host = self.host.iter().map(|range| row(range, Space::GuestPhysical, None));
        let columns = vec!["region", "start", "last", "leaf entries at", "entries above at"];
        Listing { columns, rows: guest.chain(host).collect(), ..Listing::default() }
    }
}
