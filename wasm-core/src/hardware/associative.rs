//! The set-associative array of which every TLB and walk cache is made.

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

/// The neighbours of a slot in its set's ring, which is in order of use (under FIFO, of filling).
#[derive(Clone, Copy, Debug)]
struct Links {
    older: u32,
    /// From the newest slot this leads round to the oldest. Empty slots count as the oldest.
    newer: u32,
}

/// Keys are never zero. They lie apart from the values, so that searching a set touches little memory.
#[derive(Clone, Debug)]
pub struct Associative<V> {
    pub shape: Shape,
    keys: Vec<u64>,
    values: Vec<V>,
    rings: Vec<Links>,
    /// For each set, its oldest slot.
    oldest: Vec<u32>,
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
        let beside = |slot: usize, distance| (slot / ways * ways + (slot + distance) % ways) as u32;
        Associative {
            shape,
            keys: vec![EMPTY; entries],
            values: vec![V::default(); entries],
            rings: (0..entries)
                .map(|slot| Links { older: beside(slot, ways - 1), newer: beside(slot, 1) })
                .collect(),
            oldest: (0..entries as u32).step_by(ways).collect(),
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
            None => (number % self.oldest.len() as u64) as usize,
        }
    }

    /// The slot of `set` that holds `key`, with a value that `accepts`.
    #[inline(always)]
    pub fn find(&self, set: usize, key: u64, accepts: impl Fn(&V) -> bool) -> Option<usize> {
        let first = set * self.shape.ways;
        let mut keys = &self.keys[first..first + self.shape.ways];
        loop {
            let way = last_position(keys, key)?;
            if accepts(&self.values[first + way]) {
                return Some(first + way);
            }
            keys = &keys[..way];
        }
    }

    /// The first slot that `find` would try, for a caller that knows the number of ways.
    #[inline(always)]
    pub fn last_match<const WAYS: usize>(&self, set: usize, key: u64) -> Option<(usize, &V)> {
        let slot = set * WAYS + last_position(self.keys.as_chunks::<WAYS>().0.get(set)?, key)?;
        Some((slot, self.values.get(slot)?))
    }

    /// A hit on `slot`, which is in `set`.
    #[inline(always)]
    pub fn use_slot(&mut self, set: usize, slot: usize) -> &mut V {
        if self.shape.replacement != Replacement::Fifo {
            self.make_newest(set, slot);
        }
        &mut self.values[slot]
    }

    pub fn value_mut(&mut self, slot: usize) -> &mut V {
        &mut self.values[slot]
    }

    /// Returns the key and value that made room, if any did.
    #[inline(always)]
    pub fn insert(&mut self, set: usize, key: u64, value: V) -> Option<(u64, V)> {
        let slot = self.victim(set);
        let evicted = self.held(slot);
        (self.keys[slot], self.values[slot]) = (key, value);
        if matches!(self.shape.replacement, Replacement::Lru | Replacement::Fifo) {
            self.oldest[set] = self.rings[slot].newer;
        } else {
            self.random_fills += 1;
            self.make_newest(set, slot);
        }
        evicted
    }

    #[inline(always)]
    pub fn held(&self, slot: usize) -> Option<(u64, V)> {
        if self.keys[slot] == EMPTY { None } else { Some((self.keys[slot], self.values[slot])) }
    }

    /// The slot that the next fill of `set` takes: an empty one if there is any.
    #[inline(always)]
    pub fn victim(&self, set: usize) -> usize {
        let (oldest, ways) = (self.oldest[set] as usize, self.shape.ways);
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
        for &oldest in &self.oldest {
            (0..self.shape.ways).rev().fold(oldest as usize, |slot, age| {
                ages[slot] = age;
                self.rings[slot].newer as usize
            });
        }
        ages
    }

    pub fn used(&self) -> usize {
        self.keys.iter().filter(|&&key| key != EMPTY).count()
    }

    /// Returns how many entries were dropped.
    pub fn drop_where(&mut self, doomed: impl Fn(u64, &V) -> bool) -> u64 {
        let mut dropped = 0;
        // Backwards, so that the lowest of them is filled first.
        for slot in (0..self.keys.len()).rev() {
            if self.keys[slot] != EMPTY && doomed(self.keys[slot], &self.values[slot]) {
                self.keys[slot] = EMPTY;
                self.move_to_seam(slot / self.shape.ways, slot);
                self.oldest[slot / self.shape.ways] = slot as u32;
                dropped += 1;
            }
        }
        dropped
    }

    #[inline(always)]
    fn make_newest(&mut self, set: usize, slot: usize) {
        self.move_to_seam(set, slot);
        if self.shape.replacement == Replacement::Plru {
            self.point_tree_away_from(slot);
        }
    }

    /// Puts `slot` between the newest and the oldest of the others, which makes it the newest.
    #[inline(always)]
    fn move_to_seam(&mut self, set: usize, slot: usize) {
        let (rings, oldest) = (&mut self.rings[..], &mut self.oldest[set]);
        let Links { older, newer } = rings[slot];
        (rings[older as usize].newer, rings[newer as usize].older) = (newer, older);
        *oldest = if *oldest == slot as u32 { newer } else { *oldest };
        let newest = rings[*oldest as usize].older;
        rings[slot] = Links { older: newest, newer: *oldest };
        (rings[newest as usize].newer, rings[*oldest as usize].older) = (slot as u32, slot as u32);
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

/// Compares every key, four at a time: which way hits is random, so an early exit would be mispredicted.
#[inline(always)]
fn last_position(mut keys: &[u64], key: u64) -> Option<usize> {
    let (mut found, mut way) = (0, 0);
    while let [a, b, c, d, rest @ ..] = keys {
        found = if *a == key { way + 1 } else { found };
        found = if *b == key { way + 2 } else { found };
        found = if *c == key { way + 3 } else { found };
        found = if *d == key { way + 4 } else { found };
        (keys, way) = (rest, way + 4);
    }
    while let [a, rest @ ..] = keys {
        found = if *a == key { way + 1 } else { found };
        (keys, way) = (rest, way + 1);
    }
    usize::checked_sub(found, 1)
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
