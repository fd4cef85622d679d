use std::ops::Range;

use super::Share;
use super::random::{permute, split_mix, unpermute};
use crate::paging::PageSize;

/// A zone of physical memory whose frames are numbered in a scattered order.
///
/// Frame `n` is a pure function of `n` and the seed, so placement never depends on what is touched first.
/// The zone is cut into extents that double in size, each permuted on its own: memory grows to fit and
/// stays at least half used.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    base: u64,
    size: PageSize,
    capacity: u64,
    first_extent: u64,
    key: u64,
    /// Each frame is one of an aligned group, whose other frames are other VMs'.
    share: Share,
    scattered: bool,
    /// Frames lie side by side in aligned runs of 2^`run_bits`, and only the runs are scattered.
    run_bits: u8,
}

const FIRST_EXTENT_BYTES: u64 = 64 << 20;
const FIRST_EXTENT_FRAMES: u64 = 1 << 14;

impl Pool {
    pub fn new(zone: Range<u64>, size: PageSize, seed: u64) -> Pool {
        let base = zone.start.next_multiple_of(size.bytes());
        let frames = size.number(zone.end.saturating_sub(base));
        let capacity = frames.checked_ilog2().map_or(0, |bits| 1 << bits);
        let first_extent = size.number(FIRST_EXTENT_BYTES).clamp(1, FIRST_EXTENT_FRAMES).min(capacity);
        Pool {
            base,
            size,
            capacity,
            first_extent,
            key: split_mix(seed, zone.start),
            share: Share::default(),
            scattered: true,
            run_bits: 0,
        }
    }

    /// Takes one frame of every group in `zone`, as a host does that has other guests too.
    pub fn interleaved(zone: Range<u64>, size: PageSize, seed: u64, share: Share) -> Pool {
        Pool { share, ..Pool::new(Share { number: 0, ..share }.of(&zone), size, seed) }
    }

    /// Frames in order of address, so that any run of them is contiguous.
    pub fn linear(zone: Range<u64>, size: PageSize) -> Pool {
        Pool { scattered: false, ..Pool::new(zone, size, 0) }
    }

    /// The same frames, in contiguous runs of `run` bytes.
    pub fn in_runs_of(self, run: PageSize) -> Pool {
        let run_bits =
            run.0.saturating_sub(self.size.0).min(self.capacity.checked_ilog2().unwrap_or(0) as u8);
        Pool { run_bits, first_extent: self.first_extent.max(1 << run_bits).min(self.capacity), ..self }
    }

    pub fn is_linear(&self) -> bool {
        !self.scattered
    }

    pub fn frame_size(&self) -> PageSize {
        self.size
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// The address of frame number `index`, which must be below the capacity.
    #[inline]
    pub fn frame(&self, index: u64) -> u64 {
        let (run, within) = (self.shuffled(index, permute), index & ((1 << self.run_bits) - 1));
        let side = u64::from(run.count_ones() + u32::from(self.share.number)) & ((1 << self.share.bits) - 1);
        self.base + (((run << self.share.bits | side) << self.run_bits | within) << self.size.0)
    }

    /// The number of the frame that holds `address`, if that is one of the pool's.
    pub fn index_of(&self, address: u64) -> Option<u64> {
        let number = self.size.number(address.checked_sub(self.base)?);
        let slot = number >> self.run_bits >> self.share.bits << self.run_bits;
        if slot >= self.capacity {
            return None;
        }
        let index = self.shuffled(slot, unpermute) << self.run_bits | number & ((1 << self.run_bits) - 1);
        (self.frame(index) == self.size.base(address)).then_some(index)
    }

    /// The number that `shuffle` gives the run of frame `index`, within its extent.
    #[inline(always)]
    fn shuffled(&self, index: u64, shuffle: impl Fn(u64, u64, u64) -> u64) -> u64 {
        let (start, length) = self.extent_of(index);
        let [run, start, length] = [index, start, length].map(|frames| frames >> self.run_bits);
        if self.scattered { start + shuffle(run - start, length, self.key) } else { run }
    }

    /// The first number of the extent that has `index`, and its length.
    #[inline(always)]
    fn extent_of(&self, index: u64) -> (u64, u64) {
        if index < self.first_extent {
            (0, self.first_extent)
        } else {
            (1 << index.ilog2(), 1 << index.ilog2())
        }
    }

    /// The addresses of the extents that hold the first `frames` frames.
    pub fn extents(&self, frames: u64) -> Range<u64> {
        let covered = if frames == 0 { 0 } else { frames.next_power_of_two().max(self.first_extent) };
        self.base..self.base + (covered << self.size.0 << self.share.bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_leads_back_to_its_number_and_its_partner_to_none() {
        let pool = Pool::interleaved(1 << 32..1 << 34, PageSize(12), 7, Share { number: 0, bits: 1 });
        for index in (0..pool.capacity()).step_by(997) {
            assert_eq!(pool.index_of(pool.frame(index) + 5), Some(index));
            assert_eq!(pool.index_of(pool.frame(index) ^ 4096), None);
        }
    }

    #[test]
    fn frames_are_distinct_dense_and_scattered() {
        let pool = Pool::new(0x5000..1 << 30, PageSize(12), 1);
        let frames: Vec<u64> = (0..1 << 16).map(|index| pool.frame(index)).collect();
        let neighbours = frames.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) == 4096).count();
        assert!(neighbours < 100, "{neighbours} frames follow their predecessor");

        let mut sorted = frames;
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(pool.extents(1 << 16).step_by(4096)));
    }

    #[test]
    fn runs_are_contiguous_and_apart() {
        let pool =
            Pool::interleaved(1 << 30..1 << 32, PageSize(12), 1, Share::new(0, 2)).in_runs_of(PageSize(15));
        let follows = |index: u64| pool.frame(index + 1) == pool.frame(index) + 4096;
        assert!((0..4000).all(|index| pool.index_of(pool.frame(index)) == Some(index)));
        assert!((0..4000).filter(|index| index % 8 < 7).all(follows));
        assert!((0..4000).filter(|&index| index % 8 == 7 && follows(index)).count() < 5);
    }
}
