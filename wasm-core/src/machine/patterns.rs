//! Where each access of a workload falls. Access n depends on n alone, so a run can stop and go on anywhere.
//! Stored scenarios depend on these exact addresses.

use super::programs::{self, Heap};
use crate::memory::random::{fraction, shuffle, split_mix, zipf};
use crate::paging::{AccessKind, Gva};
use crate::scenario::{Pattern, Touch, Workload};
use crate::system::guest::Extent;

pub const DEFAULT_SKEW: f64 = 0.99;
const WORD: u64 = 8;
const LINE: u64 = 64;
const VALUE_BYTES: u64 = 256;
const NODE_BYTES: u64 = 256;
const FANOUT: u64 = 16;
const DEGREE: u64 = 7;

/// The addresses of one workload, any of which can be had by its number.
pub struct Stream {
    pattern: Pattern,
    seed: u64,
    start: u64,
    bytes: u64,
    stride: u64,
    skew: f64,
    write_share: f64,
    /// A real program says itself which of its accesses write, unless the scenario does.
    own_writes: bool,
}

impl Stream {
    pub fn new(workload: &Workload, extent: Extent, seed: u64) -> Stream {
        Stream {
            pattern: workload.access_pattern(),
            seed,
            start: extent.start,
            bytes: extent.bytes(),
            stride: workload.stride.map_or(4096, |stride| stride.0),
            skew: workload.skew.unwrap_or(DEFAULT_SKEW),
            write_share: workload.write_share(),
            own_writes: workload.writes.is_none(),
        }
    }

    pub fn fill(&self, first: u64, batch: &mut [Touch]) {
        let (start, bytes) = (self.start, self.bytes);
        let mask = bytes.is_power_of_two().then_some(bytes - 1);
        let address =
            |offset| Gva(start + if let Some(mask) = mask { offset & mask } else { offset % bytes });
        let numbered = batch.iter_mut().zip(first..);
        if let Some(access) = programs::generator(self.pattern) {
            for (touch, number) in numbered {
                let (offset, kind) = access(Heap { seed: self.seed, bytes }, number);
                (touch.address, touch.kind) =
                    (address(offset), if self.own_writes { kind } else { AccessKind::Read });
            }
        } else if self.pattern == Pattern::Random {
            numbered.for_each(|(touch, number)| touch.address = address(self.random(number)));
        } else {
            numbered.for_each(|(touch, number)| touch.address = address(self.offset(number)));
        }
        if self.write_share > 0.0 {
            for (touch, number) in batch.iter_mut().zip(first..) {
                let writes = fraction(split_mix(!self.seed, number)) < self.write_share;
                touch.kind = if writes { AccessKind::Write } else { AccessKind::Read };
            }
        }
    }

    #[inline(always)]
    fn random(&self, number: u64) -> u64 {
        split_mix(self.seed, number)
    }

    /// How many items of this size the region holds.
    fn count_of(&self, bytes: u64) -> u64 {
        (self.bytes / bytes).max(1)
    }

    /// It may lie past the region's end, and then wraps round.
    #[inline(never)]
    fn offset(&self, number: u64) -> u64 {
        match self.pattern {
            Pattern::Sequential => number * WORD,
            Pattern::Strided => {
                (u128::from(number) * u128::from(self.stride) % u128::from(self.bytes)) as u64
            }
            Pattern::PointerChase => {
                shuffle(number % self.count_of(LINE), self.count_of(LINE), self.seed) * LINE
            }
            Pattern::Zipf => self.key_value(number),
            Pattern::Btree => self.tree_node(number),
            Pattern::Graph => self.graph_step(number),
            _ => self.random(number) / WORD * WORD,
        }
    }

    /// A word for each key's bucket, and then all the values, each in an order of its own.
    fn key_value(&self, number: u64) -> u64 {
        let keys = self.count_of(WORD + VALUE_BYTES);
        let rank = zipf(self.random(number / 2), keys, self.skew);
        if number.is_multiple_of(2) {
            shuffle(rank, keys, self.seed) * WORD
        } else {
            keys * WORD + shuffle(rank, keys, !self.seed) * VALUE_BYTES
        }
    }

    /// The levels lie one after another, root first. The leaves take fifteen sixteenths of the region.
    fn tree_node(&self, number: u64) -> u64 {
        let leaves = (self.count_of(NODE_BYTES) / FANOUT * (FANOUT - 1)).max(1);
        let height = (leaves - 1).checked_ilog(FANOUT).map_or(0, |below| below + 1);
        let (lookup, depth) = (number / u64::from(height + 1), (number % u64::from(height + 1)) as u32);
        let leaves_under = |depth: u32| FANOUT.pow(height - depth);
        let above: u64 = (0..depth).map(|depth| leaves.div_ceil(leaves_under(depth))).sum();
        (above + self.random(lookup) % leaves / leaves_under(depth)) * NODE_BYTES
    }

    /// A word for each vertex, and then their edge lists. A visit reads its vertex, and then each edge and its neighbour.
    fn graph_step(&self, number: u64) -> u64 {
        let (vertices, steps) = (self.count_of((1 + DEGREE) * WORD), 1 + 2 * DEGREE);
        let vertex = shuffle(number / steps % vertices, vertices, self.seed);
        let Some(step) = (number % steps).checked_sub(1) else { return vertex * WORD };
        let edge = vertex * DEGREE + step / 2;
        WORD * if step.is_multiple_of(2) { vertices + edge } else { self.random(edge) % vertices }
    }
}
