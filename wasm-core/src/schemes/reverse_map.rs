//! From a frame to the entries that have led to it, so that taking one frame needs no search of every table.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

/// Below this many pairs, copying them into a checkpoint costs less than merging them.
const FEW: usize = 1024;

/// Nothing is ever removed, so whoever finds an entry here reads it again before changing it.
#[derive(Clone, Debug)]
pub struct ReverseMap<Entry> {
    /// In order. Checkpoints share it.
    merged: Rc<Vec<(u64, Entry)>>,
    recent: BTreeSet<(u64, Entry)>,
}

/// The default entry must be the least.
impl<Entry: Copy + Ord + Default> ReverseMap<Entry> {
    pub fn new(mut pairs: Vec<(u64, Entry)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        ReverseMap { merged: Rc::new(pairs), recent: BTreeSet::new() }
    }

    pub fn insert(&mut self, frame: u64, entry: Entry) {
        self.recent.insert((frame, entry));
        if self.recent.len() > FEW.max(self.merged.len() / 4) {
            *self = ReverseMap::new(self.merged.iter().chain(&self.recent).copied().collect());
        }
    }

    /// The entries for frames that start within `frames`.
    pub fn entries(&self, frames: Range<u64>) -> impl Iterator<Item = Entry> {
        let first = self.merged.partition_point(|&(frame, _)| frame < frames.start);
        let within = move |pair: &&(u64, Entry)| pair.0 < frames.end;
        let recent = self.recent.range((frames.start, Entry::default())..).take_while(within);
        self.merged[first..].iter().take_while(within).chain(recent).map(|&(_, entry)| entry)
    }
}
