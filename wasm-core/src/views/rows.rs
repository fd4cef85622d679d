//! One table as a few rows: some entries by themselves, and the rest folded.
use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use serde::Serialize;

use super::reader::TreeReader;
use crate::events::{TableRef, Verdict};
use crate::paging::Rights;

/// This many alike entries are listed, and more are folded.
const LONGEST_LISTED: u64 = 4;
/// Between two pinned entries. What lies beyond is one fold that is not counted.
const MOST_READ: u64 = 1 << 17;
const MOST_RUNS: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Flags {
    /// Each is none where the entry has no bits for it.
    pub rights: Option<Rights>,
    pub accessed: Option<bool>,
    pub dirty: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum RunKind {
    Empty,
    /// Alike but for their frames, and of one region.
    Pages {
        flags: Flags,
        #[serde(skip)]
        region: Option<u64>,
    },
    Tables,
    /// Of several kinds. `used` is how many are not zero, if they were counted.
    Mixed {
        used: Option<u64>,
    },
}

/// Consecutive entries that make one row.
#[derive(Clone, Debug)]
pub struct Run {
    pub indices: Range<u64>,
    pub kind: RunKind,
    /// The first that is not zero.
    pub first_used: u64,
    pinned: bool,
}

impl Run {
    fn new(indices: Range<u64>, kind: RunKind) -> Run {
        Run { first_used: indices.start, indices, kind, pinned: false }
    }

    pub fn len(&self) -> u64 {
        self.indices.end - self.indices.start
    }

    fn used(&self) -> Option<u64> {
        match self.kind {
            RunKind::Empty => Some(0),
            RunKind::Mixed { used } => used,
            _ => Some(self.len()),
        }
    }

    fn absorb(&mut self, next: &Run) {
        if self.kind == RunKind::Empty {
            self.first_used = next.first_used;
        }
        if self.kind != next.kind || matches!(self.kind, RunKind::Mixed { .. }) {
            self.kind = RunKind::Mixed { used: self.used().zip(next.used()).map(|(own, more)| own + more) };
        }
        self.indices.end = next.indices.end;
    }
}

impl TreeReader<'_> {
    pub fn flags(&self, table: TableRef, entry: u64) -> Flags {
        let layout = self.format.layout(table.level, entry);
        let has_rights =
            [Rights::WRITE, Rights::USER, Rights::EXECUTE].into_iter().any(|right| layout.controls(right));
        let bit = |mask: u64| (mask != 0).then_some(entry & mask != 0);
        Flags {
            rights: has_rights.then(|| self.format.rights_in(table.level, entry)),
            accessed: bit(layout.accessed),
            dirty: bit(layout.dirty),
        }
    }

    /// All of `table`, with each `pinned` entry by itself. `region_of` tells regions apart, by an address in one.
    pub fn runs(
        &self,
        table: TableRef,
        pinned: &BTreeSet<u64>,
        region_of: &dyn Fn(u64) -> Option<u64>,
    ) -> Vec<Run> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for &index in pinned {
            runs.extend(self.runs_in(table, start..index, region_of));
            runs.extend(
                self.runs_in(table, index..index + 1, region_of).map(|run| Run { pinned: true, ..run }),
            );
            start = index + 1;
        }
        runs.extend(self.runs_in(table, start..self.format.entries(table.level), region_of));
        runs
    }

    fn runs_in(
        &self,
        table: TableRef,
        indices: Range<u64>,
        region_of: &dyn Fn(u64) -> Option<u64>,
    ) -> impl Iterator<Item = Run> + use<> {
        let (mut runs, mut end, mut budget) = (Vec::<Run>::new(), indices.start, 0..MOST_READ);
        let scan = self.scan(table, indices.clone(), |entries| {
            if budget.next().is_none() || runs.len() > MOST_RUNS {
                return ControlFlow::Break(());
            }
            let (own, entry) = (entries.indices(), entries.first());
            let kind = match self.verdict(table.level, entry) {
                Verdict::Page { .. } => RunKind::Pages {
                    flags: self.flags(table, entry),
                    region: region_of(table.at_index(&self.format, own.start).input.0),
                },
                Verdict::Table { .. } => RunKind::Tables,
                _ => RunKind::Mixed { used: Some(1) },
            };
            runs.extend((own.start > end).then(|| Run::new(end..own.start, RunKind::Empty)));
            end = own.end;
            match runs.last_mut() {
                Some(last) if last.kind == kind && !matches!(kind, RunKind::Mixed { .. }) => {
                    last.indices.end = end
                }
                _ => runs.push(Run::new(own, kind)),
            }
            ControlFlow::Continue(())
        });
        let rest = if scan.is_break() { RunKind::Mixed { used: None } } else { RunKind::Empty };
        runs.extend((end < indices.end).then(|| Run::new(end..indices.end, rest)));
        runs.into_iter().flat_map(with_heads_apart)
    }
}

/// A short run as single entries, and a long one as its first and the rest.
fn with_heads_apart(run: Run) -> impl Iterator<Item = Run> {
    let Range { start, end } = run.indices;
    let apart = match run.kind {
        RunKind::Empty | RunKind::Mixed { .. } => 0,
        _ if run.len() <= LONGEST_LISTED => run.len(),
        _ => 1,
    };
    let singles = (start..start + apart).map(|index| index..index + 1);
    singles
        .chain(Some(start + apart..end).filter(|rest| !rest.is_empty()))
        .map(move |indices| Run::new(indices, run.kind))
}

/// Joins the rows furthest from a pinned one, until there are at most `most` or only pinned ones part them.
pub fn folded(mut runs: Vec<Run>, most: usize) -> Vec<Run> {
    while runs.len() > most {
        let pinned: Vec<usize> = (0..runs.len()).filter(|&place| runs[place].pinned).collect();
        // What follows a pinned entry is kept a little longer, so that pressing a fold goes on down the table.
        let distance = |place: usize| {
            let from_pinned =
                pinned.iter().map(|&own| if place > own { 2 * (place - own) - 1 } else { 2 * (own - place) });
            from_pinned.min().unwrap_or(place)
        };
        let joinable = (0..runs.len() - 1).filter(|&place| !runs[place].pinned && !runs[place + 1].pinned);
        let Some(place) =
            joinable.max_by_key(|&place| (runs[place].kind == runs[place + 1].kind, distance(place)))
        else {
            break;
        };
        let next = runs.remove(place + 1);
        runs[place].absorb(&next);
    }
    runs
}
