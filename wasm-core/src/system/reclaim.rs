//! Taking frames from the guest, and moving all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::host::HostEditor;
use super::placement::Placement;
use super::{Context, Host, TableEditor};
use crate::events::{Actor, Event, Flow, HostChangeKind, Layer, Verdict};
use crate::memory::FRAME;
use crate::memory::random::split_mix;
use crate::paging::{Gpa, Hpa, PageSize};

/// A step for each entry is a lesson up to here, and beyond it a chore.
const MOST_PAGES_SHOWN: usize = 16;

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
    /// Takes every host page that these guest-physical ranges touch. A device's stay.
    ///
    /// A real host would keep the bytes on disk. Here they wait in the frame that the page will get next,
    /// which is chosen whether or not the page is backed, so that it is the same under every scheme.
    pub fn take_frames(&mut self, kind: HostChangeKind, ranges: &[Range<u64>]) -> Flow<HostChange> {
        let devices = self.guest_zones.devices.clone();
        let mut editor = HostEditor(self);
        let page = editor.host().placement.page;
        let mut numbers = BTreeSet::new();
        for range in ranges
            .iter()
            .filter(|range| editor.host().owes(Gpa(range.start)) && !devices.contains(&range.start))
        {
            numbers.extend(page.number(range.start)..=page.number(range.end - 1));
        }

        let (mut change, mut entries) = (HostChange { kind, page, frames: BTreeMap::new() }, Vec::new());
        for number in numbers {
            let address = number << page.0;
            let Some(old) = editor.0.locate(Gpa(address)) else { continue };
            let contents = editor.0.take_contents(address..address + page.bytes())?;
            let host = editor.host_mut();
            Rc::make_mut(&mut host.placement.moved).insert(number, host.spare.allocate()?);
            editor.0.put_contents(contents);
            if let Some(leaf) = editor
                .0
                .host_path(Gpa(address))
                .map(|path| path.last())
                .filter(|leaf| matches!(leaf.verdict, Verdict::Page { .. }))
            {
                change.frames.insert(old.0, address);
                entries.push(leaf.table);
            }
        }
        change.update(self, Actor::Hypervisor, Layer::Host, &mut |cx| {
            entries.iter().try_for_each(|&at| HostEditor(cx).store(at, 0))
        })?;
        self.flush_after(change)
    }

    /// Gives every page a new frame, as on another host.
    pub fn migrate(&mut self) -> Flow<HostChange> {
        self.foresee(self.host.as_ref().map_or(0, Host::eager_pages))?;
        let mut contents = Vec::new();
        for range in HostEditor(self).host().ram.clone() {
            contents.extend(self.take_contents(range)?);
        }
        let (guest_zones, host_zones, seed) = (self.guest_zones.clone(), self.host_zones.clone(), self.seed);
        let mut editor = HostEditor(self);
        let host = editor.host_mut();
        host.migrations += 1;
        let placement =
            Placement::new(&guest_zones, &host_zones, host.placement.page, split_mix(seed, host.migrations))?;
        let old = std::mem::replace(&mut host.placement, placement);
        self.put_contents(contents);

        let mut change =
            HostChange { kind: HostChangeKind::Migrate, page: old.page, frames: BTreeMap::new() };
        let root = self.host_root(Gpa(0)).expect("a managed host has a table");
        self.in_one_step(Actor::Hypervisor, Layer::Host, |cx| {
            let mut editor = HostEditor(cx);
            let format = editor.format();
            editor.for_each_leaf(root, 0..=(1 << format.input_bits()) - 1, &mut |editor, at, entry| {
                let address = Gpa(at.input.0);
                let (Some(from), Some(to)) = (old.locate(address), editor.0.locate(address)) else {
                    return Ok(());
                };
                change.frames.insert(from.0, address.0);
                editor.store(at, format.with_frame(entry, to.0))
            })
        })?;
        self.flush_after(change)
    }

    /// INVEPT has no form for one address, so a change to any present entry flushes everything.
    fn flush_after(&mut self, change: HostChange) -> Flow<HostChange> {
        let pages = change.frames.len() as u64;
        self.hardware.tally.invalidations += u64::from(pages > 0);
        let dropped = if pages > 0 { self.hardware.clear_caches() } else { 0 };
        self.record(Event::FramesMoved { change: change.kind, pages, dropped }).map(|()| change)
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
