//! Regular contents, described so that they need not be written until something touches them.

use std::rc::Rc;

use super::Pool;
use crate::paging::{Format, Level};

/// A table that maps consecutive frames of a pool.
#[derive(Clone, Debug)]
pub struct EntryRun {
    pub format: Rc<Format>,
    pub level: Level,
    /// Each entry, less its frame number.
    pub template: u64,
    pub pool: Pool,
    pub first_index: u64,
}

impl EntryRun {
    pub fn entry(&self, position: u64) -> u64 {
        self.format.with_frame(self.level, self.template, self.pool.frame(self.first_index + position))
    }

    /// Which of its entries would map `address`, were the run long enough.
    pub fn position_of(&self, address: u64) -> Option<u64> {
        self.pool.index_of(address)?.checked_sub(self.first_index)
    }
}

/// What a frame will hold once something touches it.
#[derive(Clone)]
pub enum Deferred {
    Entries(EntryRun),
    /// Words of `width` bytes that rise by `step`.
    Words {
        width: u64,
        first: u64,
        step: u64,
    },
    /// The words of an array from number `first` on.
    Computed {
        width: u64,
        first: u64,
        word: WordAt,
    },
}

/// The word of an array that has this number. It depends on nothing that can change.
pub type WordAt = Rc<dyn Fn(u64) -> u64>;

impl Deferred {
    pub fn width(&self) -> u64 {
        match self {
            Deferred::Entries(run) => run.format.entry_bytes(),
            Deferred::Words { width, .. } | Deferred::Computed { width, .. } => *width,
        }
    }

    pub fn word(&self, position: u64) -> u64 {
        match self {
            Deferred::Entries(run) => run.entry(position),
            Deferred::Words { first, step, .. } => first + position * step,
            Deferred::Computed { first, word, .. } => word(first + position),
        }
    }

    pub(super) fn byte(&self, offset: u64) -> u8 {
        self.word(offset / self.width()).to_le_bytes()[(offset % self.width()) as usize]
    }

    pub(super) fn write_out(&self, frame: &mut [u8]) {
        let width = self.width() as usize;
        for (slot, position) in frame.chunks_exact_mut(width).zip(0..) {
            let bytes = self.word(position).to_le_bytes();
            // A copy of variable length is a slow call in WebAssembly.
            match slot.first_chunk_mut() {
                Some(word) => *word = bytes,
                None => slot.copy_from_slice(&bytes[..width]),
            }
        }
    }
}
