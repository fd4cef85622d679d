use std::collections::BTreeSet;
use std::ops::Range;

use super::{Pool, Share};
use crate::input_error::InputError;
use crate::paging::{Format, Level};

/// Hands out a pool's frames in order, reusing freed ones first.
#[derive(Clone, Debug)]
pub struct FrameAllocator {
    pub pool: Pool,
    /// What the frames are for, to say so when they run out.
    purpose: &'static str,
    issued: u64,
    freed: BTreeSet<u64>,
}

impl FrameAllocator {
    pub fn new(pool: Pool, purpose: &'static str) -> FrameAllocator {
        FrameAllocator { pool, purpose, issued: 0, freed: BTreeSet::new() }
    }

    pub fn has_freed_frames(&self) -> bool {
        !self.freed.is_empty()
    }

    /// Whoever frees a frame zeroes it, so every frame comes out empty.
    pub fn allocate(&mut self) -> Result<u64, InputError> {
        match self.freed.pop_first() {
            Some(frame) => Ok(frame),
            None => self.issue(1).map(|index| self.pool.frame(index)),
        }
    }

    /// While none is freed, takes `count` frames that were never used, and returns the pool index of the first.
    pub fn issue(&mut self, count: u64) -> Result<u64, InputError> {
        self.check_room(count)?;
        self.issued += count;
        Ok(self.issued - count)
    }

    pub fn check_room(&self, count: u64) -> Result<(), InputError> {
        if count <= self.pool.capacity() - self.issued + self.freed.len() as u64 {
            return Ok(());
        }
        let (purpose, size, capacity) = (self.purpose, self.pool.frame_size(), self.pool.capacity());
        Err(InputError::new(
            format!("Out of memory for {purpose}: this machine has room for {capacity} frames of {size}."),
            "Use or populate less memory, or give the formats wider addresses.",
        ))
    }

    /// Returns false for an address that is not one of this pool's frames: an edited entry can hold anything.
    pub fn free(&mut self, frame: u64) -> bool {
        self.in_use().contains(&frame) && self.freed.insert(frame)
    }

    /// Whether the frame around `address` is handed out.
    pub fn holds(&self, address: u64) -> bool {
        let is_issued = self.pool.index_of(address).is_some_and(|index| index < self.issued);
        is_issued && !self.freed.contains(&self.pool.frame_size().base(address))
    }

    pub fn frames_held(&self) -> u64 {
        self.issued.saturating_sub(self.freed.len() as u64)
    }

    pub fn in_use(&self) -> Range<u64> {
        self.pool.extents(self.issued)
    }
}

/// Allocates the tables of one format, and knows how much memory they hold.
#[derive(Clone, Debug)]
pub struct TableAllocator {
    pub frames: FrameAllocator,
    bytes_held: u64,
}

impl TableAllocator {
    pub fn new(zone: Range<u64>, format: &Format, seed: u64, purpose: &'static str) -> TableAllocator {
        TableAllocator {
            frames: FrameAllocator::new(Pool::new(zone, format.table_block(), seed), purpose),
            bytes_held: 0,
        }
    }

    /// Takes one frame in eight, which is how many entries a cache line holds.
    pub fn scattered(zone: Range<u64>, format: &Format, seed: u64, purpose: &'static str) -> TableAllocator {
        let pool = Pool::interleaved(zone, format.table_block(), seed, Share::new(0, 8));
        TableAllocator { frames: FrameAllocator::new(pool, purpose), bytes_held: 0 }
    }

    pub fn allocate(&mut self, format: &Format, level: Level) -> Result<u64, InputError> {
        let table = self.frames.allocate()?;
        self.count(format, level);
        Ok(table)
    }

    /// Accounts for a table that has its place outside the pool.
    pub fn count(&mut self, format: &Format, level: Level) {
        self.bytes_held += format.table_bytes(level);
    }

    pub fn free(&mut self, format: &Format, level: Level, table: u64) {
        self.bytes_held = self.bytes_held.saturating_sub(format.table_bytes(level));
        self.frames.free(table);
    }

    pub fn bytes_held(&self) -> u64 {
        self.bytes_held
    }
}
