//! From a draft to columns of described blocks, with folds between them.
use std::rc::Rc;

use serde::Serialize;

use super::Builder;
use super::draft::{Change, Draft, GAP, Marks, RibbonKind, Span};
use crate::events::{Layer, TableRef, Verdict};
use crate::paging::{Hex, Hpa, PageSize, Rights, Space};
use crate::system::SwapOwner;
use crate::system::guest::Extent;
use crate::views::hops::{Hop, descent, spaces_of};
use crate::views::uses::Use;
use crate::views::{GuestSpace, PageName};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MemoryColumn {
    pub space: Space,
    pub groups: Vec<BlockGroup>,
}

/// A process, one of an emulator's mappings, or all of a physical space.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BlockGroup {
    pub name: Option<Rc<str>>,
    pub running: bool,
    /// From the highest address down.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Block {
    /// The same at every step that has it.
    pub key: String,
    pub start: Hex,
    pub last: Hex,
    pub rows: f64,
    pub content: Content,
    /// The present access passes through it.
    pub lit: bool,
    pub opened: bool,
    /// The entry that this step reads or writes, if it lies here.
    pub current: Option<TableRef>,
    pub change: Option<Change>,
    /// The key of what it comes out of, when it appears.
    pub origin: Option<String>,
    /// The entry that maps it further, or would.
    pub entry: Option<TableRef>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Content {
    /// Virtual addresses: one page, or a part of a region. `rights` is none while nothing in it is mapped.
    Pages {
        name: Option<PageName>,
        rights: Option<Rights>,
        shared: bool,
        single: bool,
        /// The OS has evicted it.
        swapped: bool,
    },
    /// `tag` is the VM that its tag names, and whether that is this one.
    Frame {
        holds: Use,
        backed: bool,
        tag: Option<(u64, bool)>,
    },
    Zone {
        holds: Use,
        frames: Option<(u64, PageSize)>,
    },
    /// `next` is the lowest address in it that there is anything to see at.
    Fold {
        region: Option<Rc<str>>,
        next: Option<Hex>,
    },
}

/// Where a ribbon meets a block: from and to which share of its height, counted from its top.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RibbonEnd {
    pub key: String,
    pub top: f64,
    pub bottom: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ribbon {
    pub layer: Layer,
    pub kind: RibbonKind,
    pub from: RibbonEnd,
    pub to: RibbonEnd,
    /// It stands for more than one small page.
    pub wide: bool,
}

impl Builder<'_> {
    pub(super) fn finish(&self, draft: &Draft) -> (Vec<MemoryColumn>, Vec<Ribbon>) {
        let platform = &self.step.machine.platform;
        let spans: Vec<_> =
            spaces_of(&platform.formats).into_iter().map(|space| (space, draft.outermost(space))).collect();
        let end = |piece: Span| {
            let (block, _) =
                spans.iter().flat_map(|(_, spans)| spans).find(|(span, _)| span.overlaps(piece))?;
            let share = |address: u64| block.last.saturating_sub(address) as f64 / block.bytes() as f64;
            let bottom = share(piece.start.max(block.start)) + 1.0 / block.bytes() as f64;
            Some(RibbonEnd { key: self.key(*block), top: share(piece.last), bottom })
        };
        let ribbons = draft.ribbons.iter().filter_map(|(&(from, to, layer), &kind)| {
            let wide = from.bytes().min(to.bytes()) > platform.formats.guest.base_page().bytes();
            Some(Ribbon { layer, kind, from: end(from)?, to: end(to)?, wide })
        });
        let columns = spans.iter().map(|(space, spans)| {
            let groups = spans
                .chunk_by(|one, next| one.0.group == next.0.group)
                .map(|spans| self.group(spans, draft.is_distant));
            let groups = if *space == Space::HostVirtual { groups.rev().collect() } else { groups.collect() };
            MemoryColumn { space: *space, groups }
        });
        (columns.collect(), ribbons.collect())
    }

    fn process_of(&self, span: Span) -> Option<&GuestSpace<'_>> {
        self.spaces.get(span.group).filter(|_| span.space == Space::GuestVirtual)
    }

    fn group_name(&self, span: Span) -> Option<Rc<str>> {
        match (span.space, span.group) {
            (Space::HostVirtual, 0) => Some("guest RAM".into()),
            (Space::HostVirtual, group) => Some(format!("window {}", group - 1).into()),
            _ => self.process_of(span)?.name(),
        }
    }

    fn key(&self, span: Span) -> String {
        format!("{} {:#x} {}", span.space as u8, span.start, self.group_name(span).unwrap_or_default())
    }

    fn group(&self, spans: &[(Span, Marks)], is_distant: bool) -> BlockGroup {
        let ((lowest, _), (highest, _)) = (&spans[0], &spans[spans.len() - 1]);
        let process = self.process_of(*lowest);
        // A physical space is shown whole, so that every reference lands somewhere in it.
        let format = &self.step.machine.platform.formats.guest;
        let whole = match lowest.space {
            Space::GuestVirtual if is_distant => {
                let lower_half = (1 << (format.input_bits() - u8::from(format.geometry.sign_extended))) - 1;
                let start = format.upper_half().filter(|&upper| upper <= lowest.start).unwrap_or(0);
                Some(Extent { start, last: if highest.last > lower_half { u64::MAX } else { lower_half } })
            }
            Space::GuestVirtual | Space::HostVirtual => None,
            _ => Some(Extent { start: 0, last: u64::MAX }),
        };
        let region_at = |address| whole.or_else(|| Some(process?.region_at(address)?.extent));
        let mut next = region_at(lowest.start).map_or(lowest.start, |region| region.start);
        let mut blocks = Vec::new();
        for (span, marks) in spans {
            blocks.extend(
                (next < span.start).then(|| self.fold(Span { start: next, last: span.start - 1, ..*span })),
            );
            blocks.push(self.block(*span, marks));
            next = span.last.saturating_add(1);
        }
        let rest = region_at(highest.last).filter(|region| region.last > highest.last);
        blocks.extend(rest.map(|region| self.fold(Span { start: next, last: region.last, ..*highest })));
        blocks.reverse();
        let running = process.is_some_and(|space| {
            space.process.is_some_and(|process| !process.is_kernel)
                && space.root == self.step.machine.platform.hardware.cpu.registers.guest_root
        });
        BlockGroup { name: self.group_name(*lowest), running, blocks }
    }

    fn block(&self, span: Span, marks: &Marks) -> Block {
        let is_open =
            |&(space, address): &_| Span { space, start: address, last: address, ..span }.overlaps(span);
        Block {
            key: self.key(span),
            start: Hex(span.start),
            last: Hex(span.last),
            rows: marks.rows.unwrap_or(1.0),
            content: self
                .process_of(span)
                .map_or_else(|| self.physical(span, marks), |space| self.virtual_pages(space, span)),
            lit: marks.lit,
            opened: self.open.first().is_some_and(is_open),
            current: self.current_in(span),
            change: marks.change,
            origin: marks.origin.map(|origin| self.key(origin)),
            entry: marks.entry,
        }
    }

    fn virtual_pages(&self, space: &GuestSpace, span: Span) -> Content {
        let platform = &self.step.machine.platform;
        let path = space
            .reader
            .first_mapped(span.start..=span.last)
            .ok()
            .flatten()
            .map(|address| space.reader.path(address));
        let size = match path.as_ref().map(|path| path.last().verdict) {
            Some(Verdict::Page { size, .. }) => size,
            _ => platform.formats.guest.base_page(),
        };
        let single = span.bytes() == size.bytes();
        let frame = path.as_ref().and_then(|path| Hop::along(platform, path));
        Content::Pages {
            name: space.name_of(span.start),
            rights: path.map(|path| {
                if single {
                    path.rights
                } else {
                    space.region_at(span.start).map_or(path.rights, |region| region.rights)
                }
            }),
            shared: single
                && frame.is_some_and(|hop| matches!(self.uses.of(hop.to), Use::Data { sharers: 2.. })),
            single,
            swapped: single
                && platform.paging.as_ref().is_some_and(|paging| {
                    let region = space
                        .process
                        .and_then(|process| process.regions.at(span.start))
                        .filter(|region| region.is_shared());
                    let owner = region.map_or(
                        SwapOwner::Process(space.process.map_or(0, |process| process.id)),
                        |region| SwapOwner::Region(region.id),
                    );
                    paging.swap.find(owner, span.start).is_some()
                }),
        }
    }

    fn physical(&self, span: Span, marks: &Marks) -> Content {
        let (platform, scheme) = (&self.step.machine.platform, self.step.machine.vm.scheme.get());
        let hop = Hop::from(platform, span.spot());
        let holds = marks.holds.clone().unwrap_or_else(|| match hop {
            // A window's page is whatever its frame is.
            Some(hop) if span.space == Space::HostVirtual => self.uses.of(hop.to),
            _ if span.group > 0 => Use::Free,
            _ => self.uses.of(span.spot()),
        });
        if marks.is_zone {
            return Content::Zone { holds, frames: marks.frames };
        }
        let is_real = span.space == Space::HostPhysical;
        let tag = scheme.tag_of(platform, Hpa(span.start)).filter(|_| is_real);
        let holds =
            if holds == Use::Free && tag.is_some_and(|(_, is_own)| !is_own) { Use::OtherVm } else { holds };
        Content::Frame { holds, backed: is_real || hop.is_some(), tag }
    }

    fn fold(&self, span: Span) -> Block {
        let extent = Extent { start: span.start, last: span.last };
        let content = match self.process_of(span) {
            Some(space) => {
                let (highest, own) = (space.region_in(extent), space.region_at(span.start));
                let mapped = space.reader.first_mapped(extent.range()).unwrap_or(Some(span.start));
                let next =
                    own.as_ref().map(|_| span.start).or(mapped).or(highest.map(|region| region.extent.start));
                let region =
                    own.filter(|region| region.extent.last >= span.last).and_then(|region| region.name);
                Content::Fold { region, next: next.map(Hex) }
            }
            None => Content::Fold { region: None, next: Some(Hex(span.start)) },
        };
        Block {
            key: format!("{} …", self.key(span)),
            start: Hex(span.start),
            last: Hex(span.last),
            rows: GAP,
            content,
            lit: false,
            opened: false,
            current: self.current_in(span),
            change: None,
            origin: None,
            entry: None,
        }
    }

    fn current_in(&self, span: Span) -> Option<TableRef> {
        let (table, platform) = (self.step.table()?, &self.step.machine.platform);
        let entry = table.entry_address(platform.formats.of(table.layer.is_physical()));
        let mut places = descent(platform, (table.space, entry));
        places
            .any(|(space, start)| Span { space, group: 0, start, last: start }.overlaps(span))
            .then_some(table)
    }
}
