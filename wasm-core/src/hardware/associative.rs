//! The set-associative array of which every TLB and walk cache is made.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::memory::random::split_mix;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Replacement {
    #[default]
    Lru,
    Fifo,
    /// Tree pseudo-LRU.
    Plru,
    Random,
}

/// `ways` divides `entries`. Under PLRU it is a power of two, at most 64.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Shape {
    pub entries: usize,
    pub ways: usize,
    pub replacement: Replacement,
}

impl Shape {
    pub fn sets(&self) -> usize {
        self.entries / self.ways
    }
}

const EMPTY: u64 = 0;

/// Keys are never zero. They lie apart from the values, so that searching a set touches little memory.
#[derive(Clone, Debug)]
pub struct Associative<V> {
    pub shape: Shape,
    keys: Vec<u64>,
    values: Vec<V>,
    /// When each slot was last used (under FIFO, filled); zero while it is empty.
    stamps: Vec<u64>,
    /// PLRU's tree for each set: bit n is node n, and is 1 if the victim is to its right.
    trees: Vec<u64>,
    sets: u64,
    clock: u64,
    fills: u64,
    seed: u64,
}

impl<V: Copy + Default> Associative<V> {
    pub fn new(shape: Shape, seed: u64) -> Associative<V> {
        Associative {
            shape,
            keys: vec![EMPTY; shape.entries],
            values: vec![V::default(); shape.entries],
            stamps: vec![0; shape.entries],
            trees: vec![0; if shape.replacement == Replacement::Plru { shape.sets() } else { 0 }],
            sets: shape.sets() as u64,
            clock: 0,
            fills: 0,
            seed,
        }
    }

    #[inline(always)]
    pub fn set_of(&self, number: u64) -> usize {
        // Division is many times slower than a mask.
        (if self.sets.is_power_of_two() { number & (self.sets - 1) } else { number % self.sets }) as usize
    }

    #[inline(always)]
    fn slots(&self, set: usize) -> Range<usize> {
        set * self.shape.ways..(set + 1) * self.shape.ways
    }

    /// The slot that holds `key`, in the set that `number` selects.
    #[inline(always)]
    pub fn find(&self, number: u64, key: u64, accepts: impl Fn(&V) -> bool) -> Option<usize> {
        let slots = self.slots(self.set_of(number));
        let mut from = slots.start;
        loop {
            let slot = from + self.keys[from..slots.end].iter().position(|&held| held == key)?;
            if accepts(&self.values[slot]) {
                return Some(slot);
            }
            from = slot + 1;
        }
    }

    /// A hit on `slot`.
    #[inline(always)]
    pub fn use_slot(&mut self, slot: usize) -> &mut V {
        if self.shape.replacement != Replacement::Fifo {
            self.make_newest(slot);
        }
        &mut self.values[slot]
    }

    /// Returns the key and value that made room, if any did.
    #[inline(always)]
    pub fn insert(&mut self, number: u64, key: u64, value: V) -> Option<(u64, V)> {
        let slot = self.victim(self.set_of(number));
        let evicted = self.held(slot);
        (self.keys[slot], self.values[slot]) = (key, value);
        self.fills += 1;
        self.make_newest(slot);
        evicted
    }

    #[inline(always)]
    pub fn held(&self, slot: usize) -> Option<(u64, V)> {
        (self.keys[slot] != EMPTY).then_some((self.keys[slot], self.values[slot]))
    }

    /// The slot that the next fill of `set` takes: an empty one if there is any.
    #[inline(always)]
    pub fn victim(&self, set: usize) -> usize {
        let slots = self.slots(set);
        let (mut oldest, mut oldest_stamp) = (0, u64::MAX);
        for (way, &stamp) in self.stamps[slots.clone()].iter().enumerate() {
            oldest = if stamp < oldest_stamp { way } else { oldest };
            oldest_stamp = oldest_stamp.min(stamp);
        }
        slots.start
            + match self.shape.replacement {
                Replacement::Plru if oldest_stamp > 0 => self.tree_victim(set),
                Replacement::Random if oldest_stamp > 0 => {
                    (split_mix(self.seed, self.fills) % slots.len() as u64) as usize
                }
                _ => oldest,
            }
    }

    /// How many entries of its set are newer than the one in `slot`.
    pub fn age(&self, slot: usize) -> usize {
        self.stamps[self.slots(slot / self.shape.ways)]
            .iter()
            .filter(|&&stamp| stamp > self.stamps[slot])
            .count()
    }

    pub fn used(&self) -> usize {
        self.keys.iter().filter(|&&key| key != EMPTY).count()
    }

    /// Returns how many entries were dropped.
    pub fn drop_where(&mut self, doomed: impl Fn(u64, &V) -> bool) -> u64 {
        let mut dropped = 0;
        for ((key, value), stamp) in self.keys.iter_mut().zip(&self.values).zip(&mut self.stamps) {
            if *key != EMPTY && doomed(*key, value) {
                (*key, *stamp) = (EMPTY, 0);
                dropped += 1;
            }
        }
        dropped
    }

    #[inline(always)]
    fn make_newest(&mut self, slot: usize) {
        self.clock += 1;
        self.stamps[slot] = self.clock;
        if self.shape.replacement == Replacement::Plru {
            self.point_tree_away_from(slot);
        }
    }

    fn point_tree_away_from(&mut self, slot: usize) {
        let ways = self.shape.ways;
        let tree = &mut self.trees[slot / ways];
        let mut node = ways + slot % ways;
        while node > 1 {
            let came_from_left = u64::from(node.is_multiple_of(2));
            node /= 2;
            *tree = *tree & !(1 << node) | came_from_left << node;
        }
    }

    fn tree_victim(&self, set: usize) -> usize {
        let mut node = 1;
        while node < self.shape.ways {
            node = 2 * node + (self.trees[set] >> node & 1) as usize;
        }
        node - self.shape.ways
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keys evicted by these uses of one four-way set.
    fn evictions(replacement: Replacement, uses: &[u64]) -> Vec<u64> {
        let mut cache = Associative::new(Shape { entries: 4, ways: 4, replacement }, 1);
        let mut evicted = Vec::new();
        for &key in uses {
            match cache.find(0, key, |()| true) {
                Some(slot) => *cache.use_slot(slot),
                None => evicted.extend(cache.insert(0, key, ()).map(|(key, ())| key)),
            }
        }
        evicted
    }

    #[test]
    fn each_policy_picks_its_own_victims() {
        let uses = [1, 2, 3, 4, 1, 5, 6];
        assert_eq!(evictions(Replacement::Lru, &uses), [2, 3]);
        assert_eq!(evictions(Replacement::Fifo, &uses), [1, 2]);
        // Using 1 turns the root towards {3, 4}, of which 4 was used last.
        assert_eq!(evictions(Replacement::Plru, &uses), [3, 2]);
    }

    #[test]
    fn random_replacement_fills_empty_ways_first_and_is_not_in_order() {
        let uses: Vec<u64> = (1..=40).collect();
        let evicted = evictions(Replacement::Random, &uses);
        assert_eq!(evicted.len(), 36);
        assert!(!evicted.is_sorted());
    }
}
