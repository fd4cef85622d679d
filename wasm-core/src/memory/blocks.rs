//! Contiguous memory, in blocks of any number of frames.

use std::ops::Range;

/// First fit. Any part of a block may be freed by itself.
#[derive(Clone, Debug)]
pub struct BlockAllocator {
    zone: Range<u64>,
    /// In order of address, and never touching each other.
    holes: Vec<Range<u64>>,
}

impl BlockAllocator {
    pub fn new(zone: Range<u64>) -> BlockAllocator {
        BlockAllocator { holes: vec![zone.clone()], zone }
    }

    pub fn allocate(&mut self, bytes: u64) -> Option<u64> {
        let start = self.holes.iter().find(|hole| hole.end - hole.start >= bytes)?.start;
        self.claim(start..start + bytes);
        Some(start)
    }

    pub fn is_free(&self, block: &Range<u64>) -> bool {
        block.is_empty() || self.hole_around(block).is_some()
    }

    /// Takes this very block, if it is free.
    pub fn claim(&mut self, block: Range<u64>) {
        let Some(position) = self.hole_around(&block).filter(|_| !block.is_empty()) else { return };
        let hole = self.holes.remove(position);
        self.free(hole.start..block.start);
        self.free(block.end..hole.end);
    }

    pub fn free(&mut self, mut block: Range<u64>) {
        if block.is_empty() {
            return;
        }
        let position = self.holes.partition_point(|hole| hole.end < block.start);
        while self.holes.get(position).is_some_and(|hole| hole.start <= block.end) {
            let hole = self.holes.remove(position);
            block = hole.start.min(block.start)..hole.end.max(block.end);
        }
        self.holes.insert(position, block);
    }

    /// From the start of the zone to the end of the last block.
    pub fn in_use(&self) -> Range<u64> {
        let tail = self.holes.last().filter(|hole| hole.end == self.zone.end);
        self.zone.start..tail.map_or(self.zone.end, |hole| hole.start)
    }

    pub fn bytes_held(&self) -> u64 {
        self.holes.iter().fold(self.zone.end - self.zone.start, |held, hole| held - (hole.end - hole.start))
    }

    fn hole_around(&self, block: &Range<u64>) -> Option<usize> {
        let position = self.holes.partition_point(|hole| hole.end < block.end);
        self.holes.get(position).filter(|hole| hole.start <= block.start).map(|_| position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_neighbours_join_and_are_used_first() {
        let mut blocks = BlockAllocator::new(100..200);
        assert_eq!(
            [10, 10, 10, 80].map(|bytes| blocks.allocate(bytes)),
            [Some(100), Some(110), Some(120), None]
        );
        blocks.free(100..110);
        blocks.free(110..115);
        assert_eq!((blocks.is_free(&(105..115)), blocks.is_free(&(105..116))), (true, false));
        assert_eq!((blocks.allocate(15), blocks.in_use(), blocks.bytes_held()), (Some(100), 100..130, 30));
    }
}
