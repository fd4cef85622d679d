//! Taking frames from the guest, and moving all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::backing::HostEditor;
use super::{Backend, Context, Host, TableEditor};
use crate::events::{Actor, Event, ExitReason, Flow, HostChangeKind, Layer, Verdict};
use crate::memory::FRAME;

use crate::paging::{Gpa, Hpa, PageSize};

/// A step for each entry is a lesson up to here, and beyond it a os_call.
const MOST_PAGES_SHOWN: usize = 16;

/// The frames that one reclaim, balloon or migration has taken or moved.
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
            let contents = self.take_contents(address..address + page.bytes())?;
            let holds_tables = address < zones.tables.end || zones.blocks.contains(&address);
            let host = self.hypervisor_mut(Layer::Host);
            Rc::make_mut(&mut host.placement.moved)
                .insert(number, host.spare[usize::from(holds_tables)].allocate()?);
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

    /// Gives every page a new frame, as on another host.
    pub fn migrate(&mut self, backend: &mut dyn Backend) -> Flow<HostChange> {
        self.foresee(self.host.as_ref().map_or(0, Host::eager_pages))?;
        let mut contents = Vec::new();
        for range in self.hypervisor_mut(Layer::Host).ram.clone() {
            contents.extend(self.take_contents(range)?);
        }
        let seed = self.seed;
        let old = self.hypervisor_mut(Layer::Host).move_house(seed)?;
        self.put_contents(contents);

        let mut change =
            HostChange { kind: HostChangeKind::Migrate, page: old.page, frames: BTreeMap::new() };
        let root = self.physical_root(Layer::Host, 0).expect("a managed host has a table");
        let (base, owed) = (self.ram_base(), self.hypervisor_mut(Layer::Host).owed());
        let new = self.hypervisor_mut(Layer::Host).placement.clone();
        self.in_one_step(Actor::Hypervisor, Layer::Host, |cx| {
            let mut editor = HostEditor { cx, backend, layer: Layer::Host };
            let format = editor.format();
            owed.iter().try_for_each(|owed| {
                editor.for_each_leaf(
                    root,
                    base + owed.start..=base + owed.end - 1,
                    &mut |editor, at, entry| {
                        let address = at.input.0 - base;
                        let Some((from, to)) = old.locate(address).zip(new.locate(address)) else {
                            return Ok(());
                        };
                        change.frames.insert(from, address);
                        editor.store(at, format.with_frame(at.level, entry, to))
                    },
                )
            })
        })?;
        self.flush_after(change)
    }

    /// INVEPT has no form for one address, so a change to any present entry flushes everything.
    fn flush_after(&mut self, change: HostChange) -> Flow<HostChange> {
        let pages = change.frames.len() as u64;
        if pages > 0 && self.formats.has_outer {
            self.exit(ExitReason::Flush)?;
        }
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
