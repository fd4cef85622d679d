//! The ranges that a picture of memory has so far, and the ribbons between them.
use std::collections::BTreeMap;

use serde::Serialize;

use crate::events::{Layer, TableRef};
use crate::paging::{PageSize, Space};
use crate::views::Spot;
use crate::views::uses::Use;

/// In rows.
pub const GAP: f64 = 0.6;
const GROUP_TITLE: f64 = 1.1;

/// A range of addresses. `group` tells apart the processes, or an emulator's mappings, within one space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub space: Space,
    pub group: usize,
    pub start: u64,
    pub last: u64,
}

impl Span {
    pub fn page((space, address): Spot, size: PageSize) -> Span {
        Span { space, group: 0, start: size.base(address), last: size.last(address) }
    }

    pub fn spot(self) -> Spot {
        (self.space, self.start)
    }

    pub fn bytes(self) -> u64 {
        (self.last - self.start).saturating_add(1)
    }

    /// As many bytes from `spot`.
    pub fn moved_to(self, (space, start): Spot) -> Span {
        Span { space, group: 0, start, last: start + (self.last - self.start) }
    }

    pub fn overlaps(self, other: Span) -> bool {
        (self.space, self.group) == (other.space, other.group)
            && self.start <= other.last
            && other.start <= self.last
    }
}

/// What the present action has done to a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    New,
    /// It has the bytes of another frame, which its page had before.
    Copy,
    /// A page had it, and has it no more.
    Left,
}

/// What is known of a span as it is added.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// The present access passes through it.
    pub lit: bool,
    pub change: Option<Change>,
    /// What it comes out of, when it appears.
    pub origin: Option<Span>,
    /// Where the books do not say, or say less.
    pub holds: Option<Use>,
    /// For a zone: how many frames of which size.
    pub frames: Option<(u64, PageSize)>,
    pub is_zone: bool,
    pub entry: Option<TableRef>,
    /// Its height, if that is more than one row.
    pub rows: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum RibbonKind {
    /// Before the present action.
    Former,
    /// The pages at one end lie somewhere among the frames at the other.
    Scattered,
    Plain,
    Lit,
}

#[derive(Clone, Default)]
pub struct Draft {
    spans: BTreeMap<Span, Marks>,
    pub ribbons: BTreeMap<(Span, Span, Layer), RibbonKind>,
    /// Virtual spaces are shown from end to end.
    pub is_distant: bool,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn add(&mut self, span: Span) -> &mut Marks {
        self.spans.entry(span).or_default()
    }

    pub fn holds_data(&self, piece: Span) -> bool {
        self.spans
            .iter()
            .any(|(span, marks)| span.overlaps(piece) && matches!(marks.holds, Some(Use::Data { .. })))
    }

    pub fn join(&mut self, from: Span, to: Span, layer: Layer, kind: RibbonKind) {
        let known = self.ribbons.entry((from, to, layer)).or_insert(kind);
        *known = kind.max(*known);
    }

    /// Those of one space, in order. Of two that overlap, the larger takes the other in.
    pub fn outermost(&self, space: Space) -> Vec<(Span, Marks)> {
        let mut kept: Vec<(Span, Marks)> = Vec::new();
        for (&span, marks) in self.spans.iter().filter(|(span, _)| span.space == space) {
            let mut next = (span, marks.clone());
            while let Some(mut other) = kept.pop_if(|(last, _)| last.overlaps(next.0)) {
                if other.0.bytes() >= next.0.bytes() {
                    std::mem::swap(&mut other, &mut next);
                }
                next.1.lit |= other.1.lit;
            }
            kept.push(next);
        }
        kept
    }

    /// Of one column, in rows.
    pub fn height(&self, space: Space) -> f64 {
        let spans = self.outermost(space);
        let has_groups = matches!(space, Space::GuestVirtual | Space::HostVirtual);
        // There may be a fold at either end too.
        let opening = if has_groups { GROUP_TITLE + GAP } else { 2.0 * GAP };
        let between = spans.windows(2).map(|pair| match (pair[0].0, pair[1].0) {
            (below, above) if below.group != above.group => opening,
            (below, above) if below.last + 1 < above.start => GAP,
            _ => 0.0,
        });
        opening + between.sum::<f64>() + spans.iter().map(|(_, marks)| marks.rows.unwrap_or(1.0)).sum::<f64>()
    }
}
