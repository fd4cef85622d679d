//! A host with fewer frames than its guests use. This part notes what happens. Evicting may take another VM's
//! frame, so the machine does that.

use std::collections::{BTreeMap, VecDeque};

use super::{Backend, Context, Label, Platform, Residents};
use crate::events::{Event, ExitReason, Flow, Layer, Paging, PagingStep};
use crate::paging::{AccessKind, Gpa, Hex};

/// A guest's page, as the host knows it: the VM's VPID, and the gPA at which the page starts.
pub type VmPage = (u16, u64);

/// What the host's books do not show yet.
#[derive(Clone, Copy, Debug)]
pub enum HostNote {
    Arrived { page: VmPage, frame: u64 },
    Used { page: VmPage, frame: u64, is_write: bool, label: Option<Label> },
}

/// The host's frames of data, for all its VMs.
#[derive(Clone, Debug)]
pub struct HostFrames {
    pub residents: Residents,
    pub notes: VecDeque<HostNote>,
    pub on_disk: BTreeMap<VmPage, Option<Label>>,
}

impl Platform {
    /// The host's page around `address`, and its frame, if that counts against `host.frames`.
    fn counted_page(&self, address: Gpa) -> Option<(VmPage, u64)> {
        let size = self.host_frames.as_ref()?.residents.unit;
        let start = Some(size.base(address.0)).filter(|&start| self.guest_zones.is_data(start..start + 1))?;
        Some(((self.vpid(), start), self.locate(Gpa(start))?.0))
    }

    pub(super) fn is_evicted_by_host(&self, address: u64) -> bool {
        let page = self.counted_page(Gpa(address)).zip(self.host_frames.as_ref());
        page.is_some_and(|((page, _), frames)| frames.on_disk.contains_key(&page))
    }

    pub fn note_host_use(&mut self, address: Gpa, kind: AccessKind, label: Option<Label>) {
        if let Some(((page, frame), frames)) = self.counted_page(address).zip(self.host_frames.as_mut()) {
            frames.notes.push_back(HostNote::Used {
                page,
                frame,
                is_write: kind == AccessKind::Write,
                label,
            });
        }
    }

    /// The page has a new frame, which is mapped.
    pub(super) fn note_arrival(&mut self, address: Gpa) {
        if let Some(((page, frame), frames)) = self.counted_page(address).zip(self.host_frames.as_mut()) {
            frames.notes.push_back(HostNote::Arrived { page, frame });
        }
    }

    /// The frame holds nobody's page any more.
    pub(super) fn note_departure(&mut self, frame: u64) {
        if let Some(HostFrames { residents, notes, .. }) = &mut self.host_frames {
            residents.remove(frame);
            notes.retain(|note| !matches!(note, HostNote::Arrived { frame: noted, .. } if *noted == frame));
        }
    }
}

impl Context<'_> {
    /// The host is about to map the page again. Its bytes have been waiting in the frame.
    pub(super) fn read_from_host_disk(&mut self, address: Gpa) -> Flow {
        let Some(((page, frame), frames)) = self.counted_page(address).zip(self.host_frames.as_mut()) else {
            return Ok(());
        };
        if frames.on_disk.remove(&page).is_none() {
            return Ok(());
        }
        self.hardware.tally.swap_ins += 1;
        self.record(Event::Paging(PagingStep {
            by_host: true,
            address: None,
            frame: Hex(frame),
            what: Paging::SwapIn,
        }))
    }

    /// The guest's OS touches a page of data, which may have no frame.
    pub(super) fn bring_in(&mut self, backend: &mut dyn Backend, address: Gpa) -> Flow {
        if self.counted_page(address).is_none() || self.is_backed(address) {
            return Ok(());
        }
        self.in_host(ExitReason::Backing, |cx| cx.back_page(backend, Layer::Host, address))
    }
}
