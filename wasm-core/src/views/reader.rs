//! Reading much of a tree of tables quickly, with no effect on the machine.
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::rc::Rc;

use crate::events::{Layer, TableRef, Verdict};
use crate::hardware::verdict_on;
use crate::machine::Machine;
use crate::memory::{Deferred, EntryRun, FRAME, FrameContents};
use crate::paging::{Format, Gpa, Gva, Hpa, Level, Rights, Space};
use crate::system::{Path, Platform};

/// One tree of tables.
#[derive(Clone)]
pub struct TreeReader<'a> {
    pub platform: &'a Platform,
    pub format: Rc<Format>,
    pub root: TableRef,
}

/// Part of a table that is not all zeros.
pub enum Entries<'a> {
    One {
        index: u64,
        entry: u64,
    },
    /// Leaves that differ only in their frames. `position` is the first one's within the run.
    Run {
        indices: Range<u64>,
        run: &'a EntryRun,
        position: u64,
    },
}

impl Entries<'_> {
    pub fn indices(&self) -> Range<u64> {
        match self {
            Entries::One { index, .. } => *index..index + 1,
            Entries::Run { indices, .. } => indices.clone(),
        }
    }

    pub fn first(&self) -> u64 {
        match self {
            Entries::One { entry, .. } => *entry,
            Entries::Run { run, position, .. } => run.entry(*position),
        }
    }
}

/// What `search` is told of each part of a table.
pub struct Found<'a> {
    /// The table, at the first of `entries`.
    pub at: TableRef,
    pub entries: Entries<'a>,
    pub verdict: Verdict,
    /// What the path down to it allows.
    pub rights: Rights,
}

impl Machine {
    /// The tree of `layer`; for a layer that processes have, the one of the process at `root`.
    pub fn reader(&self, layer: Layer, root: Gpa) -> Option<TreeReader<'_>> {
        let platform = &self.platform;
        let upper =
            platform.upper_half().filter(|&(upper, _)| upper == root && root != platform.root_for(Gva(0)));
        let start = upper.filter(|_| !layer.is_physical()).map_or(Gva(0), |(_, start)| start);
        let (format, root) = match layer {
            Layer::Guest => (platform.formats.guest.clone(), platform.guest_root(root, start)),
            Layer::Host | Layer::Outer => {
                platform.formats.host.clone().zip(platform.physical_root(layer, 0))?
            }
            _ => {
                let tree = self.vm.scheme.get().tree(platform, root).filter(|tree| tree.layer == layer)?;
                (tree.format.clone(), tree.root_for(start.0))
            }
        };
        Some(TreeReader { platform, format, root })
    }
}

impl<'a> TreeReader<'a> {
    pub fn path(&self, address: u64) -> Path {
        self.platform.path(&self.format, self.root.for_input(address))
    }

    /// Whether `address` is among those that the tree translates.
    pub fn covers(&self, address: u64) -> bool {
        let format = &self.format;
        format.is_canonical(address)
            && format.is_in_upper_half(address) == format.is_in_upper_half(self.root.input.0)
    }

    pub fn verdict(&self, level: Level, entry: u64) -> Verdict {
        verdict_on(&self.format, level, entry, || true)
    }

    /// The indices in `table` of the entries that translate any of `addresses`.
    pub fn indices_for(&self, table: TableRef, addresses: &RangeInclusive<u64>) -> Range<u64> {
        let (entries, span) = (self.format.entries(table.level), self.format.span(table.level));
        let first_not = |is_before: &dyn Fn(u64) -> bool| {
            let (mut low, mut high) = (0, entries);
            while low < high {
                let middle = low.midpoint(high);
                (low, high) = if is_before(table.at_index(&self.format, middle).input.0) {
                    (middle + 1, high)
                } else {
                    (low, middle)
                };
            }
            low
        };
        first_not(&|start| span.last(start) < *addresses.start())..first_not(&|start| {
            start <= *addresses.end()
        })
    }

    /// Calls `each` for what `table` holds among `indices`, in order.
    #[inline]
    pub fn scan(
        &self,
        table: TableRef,
        indices: Range<u64>,
        mut each: impl FnMut(Entries<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (memory, width) = (&self.platform.hardware.memory, self.format.entry_bytes());
        let piece = if table.space == Space::HostPhysical {
            FRAME
        } else {
            self.platform.formats.of(true).base_page().min(FRAME)
        };
        let mut index = indices.start;
        while index < indices.end {
            let address = table.address.0 + index * width;
            let mut end = indices.end.min(index + ((piece.bytes() - piece.offset(address)) / width).max(1));
            let location = self.platform.locate_in(table.space, address);
            let offset = location.map_or(0, |location| FRAME.offset(location.0));
            let is_aligned = offset.is_multiple_of(width);
            match location.map_or(FrameContents::Zeros, |location| memory.frame_contents(location)) {
                // A flat table is far too long to pass a frame at a time.
                FrameContents::Zeros if table.space == Space::HostPhysical && is_aligned => {
                    let next = memory.next_written(address..table.address.0 + indices.end * width);
                    end = next.map_or(indices.end, |frame| (frame - table.address.0) / width);
                }
                FrameContents::Zeros if is_aligned => {}
                FrameContents::Deferred(Deferred::Entries(run))
                    if is_aligned && run.level == table.level && run.format.name == self.format.name =>
                {
                    each(Entries::Run { indices: index..end, run, position: offset / width })?;
                }
                FrameContents::Deferred(words) if is_aligned && words.width() == width => {
                    let entries = (offset / width..).map(|position| words.word(position));
                    for (index, entry) in (index..end).zip(entries).filter(|&(_, entry)| entry != 0) {
                        each(Entries::One { index, entry })?;
                    }
                }
                FrameContents::Bytes(bytes) if is_aligned && width == 8 => {
                    for (index, word) in (index..end).zip(bytes[offset as usize..].as_chunks().0) {
                        let entry = u64::from_le_bytes(*word);
                        if entry != 0 {
                            each(Entries::One { index, entry })?;
                        }
                    }
                }
                _ => {
                    let words = (0..).map(|word| {
                        location.map_or(0, |start| memory.peek(Hpa(start.0 + word * width), width))
                    });
                    for (index, entry) in (index..end).zip(words).filter(|&(_, entry)| entry != 0) {
                        each(Entries::One { index, entry })?;
                    }
                }
            }
            index = end;
        }
        ControlFlow::Continue(())
    }

    /// Goes through the entries for `addresses`, depth first. Leaf tables yield only what is `wanted`. `visit` says
    /// whether to go below a pointer, or stops the search.
    pub fn search(
        &self,
        addresses: &RangeInclusive<u64>,
        wanted: &impl Fn(u64) -> bool,
        visit: &mut dyn FnMut(Found<'a>) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        self.search_in(self.root, Rights::ALL, addresses, wanted, visit)
    }

    fn search_in(
        &self,
        table: TableRef,
        above: Rights,
        addresses: &RangeInclusive<u64>,
        wanted: &impl Fn(u64) -> bool,
        visit: &mut dyn FnMut(Found<'a>) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        let indices = if *addresses == (0..=u64::MAX) {
            0..self.format.entries(table.level)
        } else {
            self.indices_for(table, addresses)
        };
        self.scan(table, indices, |entries| {
            if matches!(entries, Entries::One { entry, .. } if table.level == Level::LEAF && !wanted(entry)) {
                return ControlFlow::Continue(());
            }
            let (at, entry) = (table.at_index(&self.format, entries.indices().start), entries.first());
            let (verdict, rights) =
                (self.verdict(at.level, entry), self.format.rights_under(above, at.level, entry));
            match (visit(Found { at, entries, verdict, rights })?, verdict) {
                (true, Verdict::Table { address }) => {
                    self.search_in(at.below(address.0), rights, addresses, wanted, visit)
                }
                _ => ControlFlow::Continue(()),
            }
        })
    }

    /// The lowest mapped address among `addresses`. Err means that it gave up.
    pub fn first_mapped(&self, addresses: RangeInclusive<u64>) -> Result<Option<u64>, GaveUp> {
        let (mut first, mut tables) = (None, 0..4096);
        let search = self.search(&addresses, &|_| true, &mut |Found { at, verdict, .. }| {
            first = matches!(verdict, Verdict::Page { .. }).then(|| at.input.0.max(*addresses.start()));
            let is_over =
                first.is_some() || matches!(verdict, Verdict::Table { .. }) && tables.next().is_none();
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(true) }
        });
        if search.is_break() && first.is_none() { Err(GaveUp) } else { Ok(first) }
    }
}

/// A search has reached its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GaveUp;
