//! Pages with equal bytes share one read-only frame, and part again at a write.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Backend, Contents, Context, HostChange, Platform, VmPage};
use crate::events::{Actor, Event, Flow, HostChangeKind, HostStep, Layer};
use crate::input_error::InputError;
use crate::paging::{Gpa, Hpa, Rights};

/// Each merged frame, and the pages that have it. With one left it is still read-only, until a write.
pub type MergedFrames = BTreeMap<u64, BTreeSet<VmPage>>;

impl Platform {
    /// The frame of the host's page around `address`, as the guest's own hypervisor names it.
    fn frame_of(&self, address: Gpa) -> Option<u64> {
        let placement = &self.host.as_ref()?.placement;
        placement.locate(placement.page.base(address.0))
    }

    pub fn is_merged(&self, address: Gpa) -> bool {
        !self.merged.is_empty()
            && self.frame_of(address).is_some_and(|frame| self.merged.contains_key(&frame))
    }

    /// Whether the host has a reason of its own to keep the page read-only.
    pub(super) fn withholds_writing(&self, address: Gpa) -> bool {
        self.is_merged(address)
            || self.is_logging() && self.host.as_ref().is_some_and(|host| host.owes(address))
    }

    /// And its entry says so.
    pub(super) fn refuses_write(&self, address: Gpa) -> bool {
        self.withholds_writing(address)
            && self
                .host_path(address)
                .is_some_and(|path| path.output().is_some() && !path.rights.allow(Rights::WRITE))
    }

    pub fn check_host_can_protect(&self) -> Result<(), InputError> {
        if self.formats.of(true).leaf(crate::paging::Level::LEAF).controls(Rights::WRITE) {
            return Ok(());
        }
        let message = "This needs read-only host pages, and the host's format has no writable bit.";
        Err(InputError::new(message, "Give the custom format a \"writableBit\"."))
    }
}

impl Context<'_> {
    /// A new frame for pages that hold `contents`.
    pub fn spare_frame_with(&mut self, contents: &Contents) -> Flow<u64> {
        let frame = self.hypervisor_mut(Layer::Host).spare[0].allocate()?;
        contents.iter().for_each(|(offset, bytes)| self.hardware.memory.put(Hpa(frame + offset), bytes));
        Ok(frame)
    }

    /// Moves each page to the merged frame beside it, and frees the one that it had.
    pub fn merge_pages(&mut self, backend: &mut dyn Backend, moves: &[(u64, u64)]) -> Flow<HostChange> {
        let (size, vpid) = (self.hypervisor_mut(Layer::Host).placement.page, self.vpid());
        let mut change = HostChange { kind: HostChangeKind::Merge, page: size, frames: BTreeMap::new() };
        for &(page, frame) in moves {
            let Some(old) = self.frame_of(Gpa(page)) else { continue };
            if !self.leave_frame(page, old) {
                self.hardware.memory.clear(Hpa(old), size);
                self.note_departure(old);
            }
            self.hypervisor_mut(Layer::Host).placement.relocate(page, frame);
            let owners = Rc::make_mut(&mut self.merged).entry(frame).or_default();
            owners.insert((vpid, page));
            if owners.len() == 1 {
                self.note_arrival(Gpa(page));
            }
            change.frames.insert(old, page);
        }
        change.update(self, Actor::Hypervisor, Layer::Host, &mut |cx| {
            moves.iter().try_for_each(|&(page, _)| cx.remap(backend, Gpa(page), false))
        })?;
        self.flush_after(change)
    }

    /// Within the exit for a write to a page that is merged, or protected for a migration.
    pub fn allow_write(&mut self, backend: &mut dyn Backend, address: Gpa) -> Flow {
        let size = self.hypervisor_mut(Layer::Host).placement.page;
        let page = Gpa(size.base(address.0));
        match self.frame_of(page).filter(|_| self.is_merged(page)) {
            Some(shared) => {
                let copy = self.unshare(page.0)?;
                if copy.is_some() {
                    self.hardware.tally.pages_copied += 1;
                    self.hardware.tally.bytes_copied += size.bytes();
                } else {
                    self.note_departure(shared);
                }
                self.note_arrival(page);
                self.record(Event::Host(HostStep::Unshared { page, copy }))?;
                self.remap(backend, page, true)?;
                let frames = BTreeMap::from([(shared, page.0)]);
                let change =
                    self.flush_after(HostChange { kind: HostChangeKind::Unshare, page: size, frames })?;
                backend.host_changed(self, &change)?;
            }
            // No cache needs to hear of a right that is added: a stale entry only faults once more.
            None => self.remap(backend, page, true)?,
        }
        if self.mark_dirty(page) {
            self.record(Event::Host(HostStep::Logged { page }))?;
        }
        backend.backed(self, page.0..page.0 + size.bytes())
    }

    /// Makes the page's frame its own, by a copy if other pages have it too. Its entry is left as it is.
    pub(super) fn unshare(&mut self, page: u64) -> Flow<Option<Hpa>> {
        let Some(shared) = self.frame_of(Gpa(page)) else { return Ok(None) };
        if !self.leave_frame(page, shared) {
            return Ok(None);
        }
        let size = self.hypervisor_mut(Layer::Host).placement.page;
        let contents = self.read_block(page, size);
        let copy = self.spare_frame_with(&contents)?;
        self.hypervisor_mut(Layer::Host).placement.relocate(page, copy);
        self.host_frames.iter_mut().for_each(|frames| frames.residents.outdate(shared));
        Ok(Some(Hpa(copy)))
    }

    /// Returns whether other pages still have the frame.
    fn leave_frame(&mut self, page: u64, frame: u64) -> bool {
        if !self.merged.contains_key(&frame) {
            return false;
        }
        let page = (self.vpid(), page);
        let merged = Rc::make_mut(&mut self.merged);
        let is_shared =
            merged.get_mut(&frame).is_some_and(|owners| owners.remove(&page) && !owners.is_empty());
        if !is_shared {
            merged.remove(&frame);
        }
        is_shared
    }

    /// Brings the host's entry for `page` up to date, if it is present.
    fn remap(&mut self, backend: &mut dyn Backend, page: Gpa, writable: bool) -> Flow {
        let leaf = self.host_path(page).filter(|path| path.output().is_some()).map(|path| path.last());
        let Some((leaf, frame)) = leaf.zip(self.frame_of(page)) else { return Ok(()) };
        let (format, level) = (self.formats.of(true), leaf.table.level);
        let entry = format.leaf(level).with_writing(format.with_frame(level, leaf.entry, frame), writable);
        if entry == leaf.entry { Ok(()) } else { backend.store_host_entry(self, leaf.table, entry) }
    }
}
