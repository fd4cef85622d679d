//! Windows and the prefill record, for the picture and the inspector.

use serde::Serialize;

use super::Hspt;
use crate::paging::{Gva, Hpa, Hva, Mode, Space};
use crate::schemes::emulation::{PAGE, RamPage, frame_of};
use crate::schemes::{Cell, Focus, Listing, Row};
use crate::system::Platform;

const WINDOWS_DRAWN: usize = 8;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename = "HsptPicture")]
pub struct Picture {
    /// The most recently scheduled, from the running one back; and how many there are in all.
    pub windows: Vec<WindowView>,
    pub total: usize,
    /// The pages in the running process's prefill record, and the most that it holds.
    pub record: (usize, usize),
    /// The address in focus within the running process's window, and what the host's table maps it to.
    pub mirror: Option<Hva>,
    pub mirrored: Option<Hpa>,
    pub ram: Option<RamPage>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WindowView {
    pub number: usize,
    pub base: Hva,
    pub asid: Option<u16>,
    pub pages: u64,
}

impl Hspt {
    fn views(&self) -> impl Iterator<Item = WindowView> {
        self.queue.iter().rev().map(|&number| {
            let window = &self.windows[number];
            WindowView {
                number,
                base: window.base(Mode::User),
                asid: window.owner.map(|owner| owner.asid),
                pages: window.pages,
            }
        })
    }

    pub(super) fn picture(&self, platform: &Platform, focus: Focus) -> Picture {
        Picture {
            windows: self.views().take(WINDOWS_DRAWN).collect(),
            total: self.windows.len(),
            record: (self.record(platform).len(), self.record_length),
            mirror: focus.host_virtual,
            mirrored: focus.host_virtual.and_then(|address| frame_of(platform, address)),
            ram: self.mmt.ram_page(platform, focus),
        }
    }

    pub(super) fn list_windows(&self) -> Listing {
        let rows = self.views().enumerate().map(|(age, WindowView { number, base, asid, pages })| {
            let owner = asid.map_or(Cell::text("none"), Cell::text);
            let cells = vec![
                Cell::text(number),
                Cell::address(Space::HostVirtual, base.0),
                owner,
                Cell::text(pages),
                Cell::text(age),
            ];
            Row { cells, current: age == 0, ..Row::default() }
        });
        Listing {
            columns: vec!["window", "base", "ASID", "pages mirrored", "place in the queue"],
            rows: rows.collect(),
            ..Listing::default()
        }
    }

    pub(super) fn list_record(&self, platform: &Platform, focus: Gva) -> Listing {
        let rows = self.record(platform).iter().map(|&(page, mode)| {
            let cells = vec![
                Cell::address(Space::GuestVirtual, page.0),
                Cell::text(if mode == Mode::User { "user" } else { "supervisor" }),
            ];
            Row { cells, current: page.0 == PAGE.base(focus.0), ..Row::default() }
        });
        Listing { columns: vec!["page", "mode"], rows: rows.collect(), ..Listing::default() }
    }
}
