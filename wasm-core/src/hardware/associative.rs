//! The set-associative array of which every TLB and walk cache is made.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wide::{CmpEq, i8x16};

use super::recency::{self, Recency};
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

const GROUP: usize = 16;

/// Keys are never zero. They lie apart from the values, so that searching a set touches little memory.
#[derive(Clone, Debug)]
pub struct Associative<V> {
    pub shape: Shape,
    keys: Vec<u64>,
    values: Vec<V>,
    /// A byte of each key's hash, in groups that one vector instruction compares. An empty way has 0.
    hashes: Vec<[i8; GROUP]>,
    groups_per_set: usize,
    /// In order of use or, under FIFO, of filling. Empty ways count as the oldest.
    recency: Recency,
    /// PLRU's tree for each set: bit n is node n, and is 1 if the victim is to its right.
    trees: Vec<u64>,
    /// Division is many times slower than a mask, which serves if the number of sets is a power of two.
    set_mask: Option<u64>,
    random_fills: u64,
    seed: u64,
}

impl<V: Copy + Default> Associative<V> {
    pub fn new(shape: Shape, seed: u64) -> Associative<V> {
        let Shape { entries, ways, replacement } = shape;
        let groups_per_set = ways.div_ceil(GROUP);
        Associative {
            shape,
            keys: vec![EMPTY; entries],
            values: vec![V::default(); entries],
            hashes: vec![[0; GROUP]; shape.sets() * groups_per_set],
            groups_per_set,
            recency: Recency::new(shape.sets(), ways),
            trees: vec![0; if replacement == Replacement::Plru { shape.sets() } else { 0 }],
            set_mask: shape.sets().is_power_of_two().then_some(shape.sets() as u64 - 1),
            random_fills: 0,
            seed,
        }
    }

    #[inline(always)]
    pub fn set_of(&self, number: u64) -> usize {
        match self.set_mask {
            Some(mask) => (number & mask) as usize,
            None => (number % self.shape.sets() as u64) as usize,
        }
    }

    /// The slot of `set` that holds `key`, with a value that `accepts`.
    #[inline(always)]
    pub fn find(&self, set: usize, key: u64, accepts: impl Fn(&V) -> bool) -> Option<usize> {
        let search = |group: usize, first_slot: usize| {
            let matches = i8x16::new(self.hashes[group]).cmp_eq(i8x16::splat(hash_of(key)));
            let mut candidates = matches.move_mask() as u32;
            while let Some(way) = candidates.checked_ilog2() {
                let slot = first_slot + way as usize;
                if self.keys[slot] == key && accepts(&self.values[slot]) {
                    return Some(slot);
                }
                candidates ^= 1 << way;
            }
            None
        };
        match self.groups_per_set {
            1 => search(set, set * self.shape.ways),
            groups => (0..groups)
                .rev()
                .find_map(|group| search(set * groups + group, set * self.shape.ways + group * GROUP)),
        }
    }

    /// A hit on `slot`, which is in `set`.
    #[inline(always)]
    pub fn use_slot(&mut self, set: usize, slot: usize) -> &mut V {
        if self.shape.replacement != Replacement::Fifo {
            self.make_newest(set, slot);
        }
        &mut self.values[slot]
    }

    /// Makes hits of `items` in turn, until one is not held or its value does not serve it. Returns how many were.
    /// `place` gives an item's number and key. Knowing the ways and the policy makes this twice as fast as `find`.
    #[inline(always)]
    pub fn use_run<const WAYS: usize, T>(
        &mut self,
        items: &[T],
        place: impl Fn(&T) -> (u64, u64),
        serves: impl Fn(&T, &V) -> bool,
    ) -> usize {
        let (Recency::Packed { orders, .. }, Some(mask), Replacement::Lru) =
            (&mut self.recency, self.set_mask, self.shape.replacement)
        else {
            return 0;
        };
        let sets = mask as usize + 1;
        let (keys, values) =
            (&self.keys.as_chunks::<WAYS>().0[..sets], &self.values.as_chunks::<WAYS>().0[..sets]);
        let orders = &mut orders[..sets];
        let mut is_hit = |item: &T| {
            let (number, key) = place(item);
            let set = number as usize & (sets - 1);
            // Which way hits is random, so an early exit would be mispredicted.
            let way = (0..WAYS).fold(WAYS, |found, way| if keys[set][way] == key { way } else { found });
            let is_hit = values[set].get(way).is_some_and(|value| serves(item, value));
            if is_hit {
                orders[set] = recency::without::<WAYS>(orders[set], way) | (way as u64) << (4 * (WAYS - 1));
            }
            is_hit
        };
        items.iter().position(|item| !is_hit(item)).unwrap_or(items.len())
    }

    pub fn value_mut(&mut self, slot: usize) -> &mut V {
        &mut self.values[slot]
    }

    /// Returns the key and value that made room, if any did.
    #[inline(always)]
    pub fn insert(&mut self, set: usize, key: u64, value: V) -> Option<(u64, V)> {
        let slot = match (&mut self.recency, self.shape.replacement) {
            (Recency::Packed { orders, newest }, Replacement::Lru | Replacement::Fifo) => {
                let way = recency::rotate(&mut orders[set], *newest);
                self.hashes[set][way] = hash_of(key);
                set * self.shape.ways + way
            }
            _ => self.take_victim(set, key),
        };
        let evicted = self.held(slot);
        (self.keys[slot], self.values[slot]) = (key, value);
        evicted
    }

    #[inline(never)]
    fn take_victim(&mut self, set: usize, key: u64) -> usize {
        let slot = self.victim(set);
        self.random_fills += 1;
        self.make_newest(set, slot);
        self.set_hash(set, slot, hash_of(key));
        slot
    }

    #[inline(always)]
    fn set_hash(&mut self, set: usize, slot: usize, hash: i8) {
        let way = slot - set * self.shape.ways;
        self.hashes[set * self.groups_per_set + way / GROUP][way % GROUP] = hash;
    }

    #[inline(always)]
    pub fn held(&self, slot: usize) -> Option<(u64, V)> {
        if self.keys[slot] == EMPTY { None } else { Some((self.keys[slot], self.values[slot])) }
    }

    /// The slot that the next fill of `set` takes: an empty one if there is any.
    #[inline(always)]
    pub fn victim(&self, set: usize) -> usize {
        let (oldest, ways) = (set * self.shape.ways + self.recency.oldest(set), self.shape.ways);
        match self.shape.replacement {
            Replacement::Plru if self.keys[oldest] != EMPTY => set * ways + self.tree_victim(set),
            Replacement::Random if self.keys[oldest] != EMPTY => {
                set * ways + (split_mix(self.seed, self.random_fills) % ways as u64) as usize
            }
            _ => oldest,
        }
    }

    /// For each slot, how many of its set are newer.
    pub fn ages(&self) -> Vec<usize> {
        let mut ages = vec![0; self.shape.entries];
        for (set, ages) in ages.chunks_mut(self.shape.ways).enumerate() {
            self.recency.order(set).into_iter().rev().enumerate().for_each(|(age, way)| ages[way] = age);
        }
        ages
    }

    pub fn used(&self) -> usize {
        self.keys.iter().filter(|&&key| key != EMPTY).count()
    }

    /// Returns how many entries were dropped.
    pub fn drop_where(&mut self, doomed: impl Fn(u64, &V) -> bool) -> u64 {
        self.drop_among(0..self.keys.len(), doomed)
    }

    pub fn drop_in_set(&mut self, set: usize, doomed: impl Fn(u64, &V) -> bool) -> u64 {
        self.drop_among(set * self.shape.ways..(set + 1) * self.shape.ways, doomed)
    }

    fn drop_among(&mut self, slots: Range<usize>, doomed: impl Fn(u64, &V) -> bool) -> u64 {
        let mut dropped = 0;
        // Backwards, so that the lowest of them is filled first.
        for slot in slots.rev() {
            if self.keys[slot] != EMPTY && doomed(self.keys[slot], &self.values[slot]) {
                self.keys[slot] = EMPTY;
                self.set_hash(slot / self.shape.ways, slot, 0);
                self.recency.make_oldest(slot / self.shape.ways, slot % self.shape.ways);
                dropped += 1;
            }
        }
        dropped
    }

    #[inline(always)]
    fn make_newest(&mut self, set: usize, slot: usize) {
        self.recency.make_newest(set, slot - set * self.shape.ways);
        if self.shape.replacement == Replacement::Plru {
            self.point_tree_away_from(slot);
        }
    }

    #[inline(never)]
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

/// Never 0.
#[inline(always)]
fn hash_of(key: u64) -> i8 {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as i8 | 1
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
                Some(slot) => *cache.use_slot(0, slot),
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
