//! Taking frames from the guest, and moving all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Backend, Context, Host};
use crate::events::{Actor, Event, ExitReason, Flow, HostChangeKind, Layer, Verdict};
use crate::memory::FRAME;
use crate::paging::{Gpa, Hpa, PageSize};

/// A step for each entry is a lesson up to here, and beyond it a chore.
const MOST_PAGES_SHOWN: usize = 16;

/// The frames that the host has taken, moved or protected at one time.
#[derive(Clone, Debug)]
pub struct HostChange {
    pub kind: HostChangeKind,
    pub page: PageSize,
    /// Each frame that the guest has lost, and the guest-physical page that it held.
    pub frames: BTreeMap<u64, u64>,
}

impl HostChange {
    pub fn lost(&self, address: Hpa) -> bool {
        self.frames.contains_key(&self.page.base(address.0))
    }

    /// Has `task` bring tables up to date: entry by entry if few pages changed, else in one step.
    pub fn update(
        &self,
        cx: &mut Context,
        by: Actor,
        layer: Layer,
        task: &mut dyn FnMut(&mut Context) -> Flow,
    ) -> Flow {
        let few = self.frames.len() <= MOST_PAGES_SHOWN && self.page <= cx.formats.guest.base_page();
        if few { task(cx) } else { cx.in_one_step(by, layer, task) }
    }
}

impl Context<'_> {
    /// Takes every host page that these guest-physical ranges touch. A device's stay, and so do pinned ones.
    ///
    /// A real host would keep the bytes on disk. Here they wait in the frame that the page will get next,
    /// which is chosen whether or not the page is backed, so that it is the same under every scheme.
    pub fn take_frames(
        &mut self,
        backend: &mut dyn Backend,
        kind: HostChangeKind,
        ranges: &[Range<u64>],
    ) -> Flow<HostChange> {
        let zones = self.guest_zones.clone();
        let host = self.hypervisor_mut(Layer::Host);
        let page = host.placement.page;
        let mut numbers = BTreeSet::new();
        for range in ranges.iter().filter(|range| {
            host.owes(Gpa(range.start))
                && !zones.devices.contains(&range.start)
                && !host.placement.is_pinned(range.start)
        }) {
            numbers.extend(page.number(range.start)..=page.number(range.end - 1));
        }

        let (mut change, mut entries) = (HostChange { kind, page, frames: BTreeMap::new() }, Vec::new());
        for number in numbers {
            let address = number << page.0;
            let Some(old) = self.locate(Gpa(address)) else { continue };
            self.unshare(address)?;
            let contents = self.take_contents(address..address + page.bytes())?;
            let holds_tables = address < zones.tables.end || zones.blocks.contains(&address);
            self.relocate(address, holds_tables, kind)?;
            self.put_contents(contents);
            let leaf = self.host_path(Gpa(address)).map(|path| path.last());
            if let Some(leaf) = leaf.filter(|leaf| matches!(leaf.verdict, Verdict::Page { .. })) {
                change.frames.insert(old.0, address);
                entries.push(leaf.table);
            }
        }
        self.grow_outer()?;
        change.update(self, Actor::Hypervisor, Layer::Host, &mut |cx| {
            entries.iter().try_for_each(|&at| backend.store_host_entry(cx, at, 0))
        })?;
        self.flush_after(change)
    }

    fn relocate(&mut self, page: u64, holds_tables: bool, kind: HostChangeKind) -> Flow {
        let (real, vpid, is_short) = (self.locate(Gpa(page)), self.vpid(), self.host_frames.is_some());
        real.into_iter().for_each(|frame| self.note_departure(frame.0));
        if let Some(frames) = self.host_frames.as_mut().filter(|_| kind == HostChangeKind::Balloon) {
            frames.on_disk.remove(&(vpid, page));
        }
        let Host { placement, spare, .. } = self.hypervisor_mut(Layer::Host);
        let (spare, old) = (&mut spare[usize::from(holds_tables)], placement.locate(page));
        placement.relocate(page, spare.allocate()?);
        // Otherwise endless eviction would use up every address.
        old.filter(|_| is_short).into_iter().for_each(|frame| _ = spare.free(frame));
        Ok(())
    }

    /// Gives every page a new frame, as on another host. Returns the change, and how many pages were backed.
    pub fn migrate(&mut self, backend: &mut dyn Backend) -> Flow<(HostChange, u64)> {
        self.foresee(self.host.as_ref().map_or(0, Host::eager_pages))?;
        let (base, seed, was_logging) = (self.ram_base(), self.seed, self.is_logging());
        let (old, owed) =
            (self.hypervisor_mut(Layer::Host).placement.clone(), self.hypervisor_mut(Layer::Host).owed());
        self.stop_logging();
        let merged: BTreeSet<u64> = old
            .relocated()
            .filter(|(_, frame)| self.merged.contains_key(frame))
            .map(|(page, _)| page)
            .collect();
        merged.iter().try_for_each(|&page| self.unshare(page).map(drop))?;
        let leaves = self.host_leaves(&owed)?;
        let counted = || leaves.iter().map(|(at, _)| Gpa(at.input.0 - base));
        for page in counted() {
            self.locate(page).into_iter().for_each(|frame| self.note_departure(frame.0));
        }

        let mut contents = Vec::new();
        for range in self.hypervisor_mut(Layer::Host).ram.clone() {
            contents.extend(self.take_contents(range)?);
        }
        self.hypervisor_mut(Layer::Host).place_anew(seed)?;
        self.put_contents(contents);
        counted().for_each(|page| self.note_arrival(page));

        let mut change =
            HostChange { kind: HostChangeKind::Migrate, page: old.page, frames: BTreeMap::new() };
        let (format, new) =
            (self.formats.of(true).clone(), self.hypervisor_mut(Layer::Host).placement.clone());
        self.in_one_step(Actor::Hypervisor, Layer::Host, |cx| {
            leaves.iter().try_for_each(|&(at, entry)| {
                let address = at.input.0 - base;
                let Some((from, to)) = old.locate(address).zip(new.locate(address)) else { return Ok(()) };
                change.frames.insert(from, address);
                let entry = if was_logging || merged.contains(&address) {
                    format.leaf(at.level).with_writing(entry, true)
                } else {
                    entry
                };
                backend.store_host_entry(cx, at, format.with_frame(at.level, entry, to))
            })
        })?;
        let pages = counted().filter(|page| !self.guest_zones.devices.contains(&page.0)).count() as u64;
        Ok((self.flush_after(change)?, pages))
    }

    /// INVEPT has no form for one address, so a change to any present entry flushes everything of the VM's.
    pub(super) fn flush_after(&mut self, change: HostChange) -> Flow<HostChange> {
        let (pages, vpid) = (change.frames.len() as u64, self.vpid());
        if pages > 0 && self.formats.has_outer {
            self.exit(ExitReason::Flush)?;
        }
        self.hardware.tally.invalidations += u64::from(pages > 0);
        let dropped = if pages > 0 { self.hardware.cpu.flush_vm(vpid) } else { 0 };
        self.record(Event::FramesMoved { change: change.kind, pages, dropped })?;
        if pages > 0 {
            self.interrupt_others(&|cpu| cpu.flush_vm(vpid))?;
        }
        Ok(change)
    }

    fn take_contents(&mut self, range: Range<u64>) -> Flow<Vec<(Gpa, Vec<u8>)>> {
        // The guest's pools are aligned to its own pages, which may be smaller than the host's.
        let piece = self.contiguous_piece(FRAME);
        self.spend(piece.number(range.end - range.start).div_ceil(8))?;
        let pieces = (piece.base(range.start)..range.end).step_by(piece.bytes() as usize).map(Gpa);
        Ok(pieces
            .filter_map(|address| {
                Some((address, self.locate(address).and_then(|from| self.hardware.memory.take(from, piece))?))
            })
            .collect())
    }

    fn put_contents(&mut self, contents: Vec<(Gpa, Vec<u8>)>) {
        for (address, bytes) in contents {
            if let Some(to) = self.locate(address) {
                self.hardware.memory.put(to, &bytes);
            }
        }
    }
}
