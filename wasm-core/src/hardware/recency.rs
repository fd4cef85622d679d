//! The order in which the ways of each set were last used.

const PACKED_WAYS: usize = 16;
const EACH_NIBBLE: u64 = 0x1111_1111_1111_1111;

/// The neighbours of a way in its set's ring.
#[derive(Clone, Copy, Debug)]
pub struct Links {
    older: u16,
    /// From the newest way this leads round to the oldest.
    newer: u16,
}

/// Both forms keep the same order. The first is faster and smaller, and the second has room for any number of ways.
#[derive(Clone, Debug)]
pub enum Recency {
    /// A word for each set, with its ways in four bits each, the oldest lowest. `newest` is the last one's shift.
    Packed {
        orders: Vec<u64>,
        newest: u32,
    },
    Rings {
        links: Vec<Links>,
        oldest: Vec<u16>,
        ways: usize,
    },
}

impl Recency {
    /// Way 0 starts as the oldest.
    pub fn new(sets: usize, ways: usize) -> Recency {
        if ways <= PACKED_WAYS {
            let order = (0..ways as u64).map(|way| way << (4 * way)).sum();
            return Recency::Packed { orders: vec![order; sets], newest: 4 * (ways as u32 - 1) };
        }
        let links = (0..sets * ways).map(|slot| Links {
            older: ((slot + ways - 1) % ways) as u16,
            newer: ((slot + 1) % ways) as u16,
        });
        Recency::Rings { links: links.collect(), oldest: vec![0; sets], ways }
    }

    #[inline(always)]
    pub fn oldest(&self, set: usize) -> usize {
        match self {
            Recency::Packed { orders, .. } => (orders[set] & 15) as usize,
            Recency::Rings { oldest, .. } => oldest[set].into(),
        }
    }

    #[inline(always)]
    pub fn make_newest(&mut self, set: usize, way: usize) {
        match self {
            Recency::Packed { orders, newest } => {
                orders[set] = without::<PACKED_WAYS>(orders[set], way) | (way as u64) << *newest
            }
            Recency::Rings { links, oldest, ways } => {
                move_to_seam(&mut links[set * *ways..], &mut oldest[set], way)
            }
        }
    }

    pub fn make_oldest(&mut self, set: usize, way: usize) {
        match self {
            Recency::Packed { orders, .. } => {
                orders[set] = without::<PACKED_WAYS>(orders[set], way) << 4 | way as u64
            }
            Recency::Rings { links, oldest, ways } => {
                move_to_seam(&mut links[set * *ways..], &mut oldest[set], way);
                oldest[set] = way as u16;
            }
        }
    }

    /// The ways of `set`, oldest first.
    pub fn order(&self, set: usize) -> Vec<usize> {
        match self {
            Recency::Packed { orders, newest } => {
                (0..=*newest).step_by(4).map(|shift| (orders[set] >> shift & 15) as usize).collect()
            }
            Recency::Rings { links, ways, .. } => {
                let next = |way: &usize| Some(links[set * ways + way].newer.into());
                std::iter::successors(Some(self.oldest(set)), next).take(*ways).collect()
            }
        }
    }
}

/// Makes the oldest way of a packed `order` the newest, and returns it.
#[inline(always)]
pub fn rotate(order: &mut u64, newest: u32) -> usize {
    let way = *order & 15;
    *order = *order >> 4 | way << newest;
    way as usize
}

/// A packed `order` of at most `WAYS`, with the nibble that holds `way` taken out and those above it moved down.
#[inline(always)]
pub fn without<const WAYS: usize>(order: u64, way: usize) -> u64 {
    let ones = EACH_NIBBLE >> (4 * (PACKED_WAYS - WAYS));
    let differences = order ^ (way as u64 * ones);
    // The lowest nibble that is zero is the first to borrow.
    let borrows = differences.wrapping_sub(ones) & !differences & ones << 3;
    let below = (borrows ^ borrows.wrapping_sub(1)) >> 4;
    order & below | order >> 4 & !below
}

/// Puts `way` between the newest and the oldest of the others, which makes it the newest.
#[inline(always)]
fn move_to_seam(ring: &mut [Links], oldest: &mut u16, way: usize) {
    let Links { older, newer } = ring[way];
    (ring[usize::from(older)].newer, ring[usize::from(newer)].older) = (newer, older);
    *oldest = if usize::from(*oldest) == way { newer } else { *oldest };
    let newest = ring[usize::from(*oldest)].older;
    ring[way] = Links { older: newest, newer: *oldest };
    (ring[usize::from(newest)].newer, ring[usize::from(*oldest)].older) = (way as u16, way as u16);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::random::split_mix;

    #[test]
    fn both_forms_keep_the_order_of_a_plain_list() {
        for ways in [1, 2, 11, 16, 17, 40] {
            let (mut recency, mut list) = (Recency::new(2, ways), (0..ways).collect::<Vec<_>>());
            for luck in (0..500).map(|step| split_mix(1, step) as usize) {
                let way = list.remove(if luck % 3 == 0 { 0 } else { luck / 3 % ways });
                match luck % 3 {
                    0 => match &mut recency {
                        Recency::Packed { orders, newest } => {
                            assert_eq!(rotate(&mut orders[1], *newest), way)
                        }
                        rings => rings.make_newest(1, rings.oldest(1)),
                    },
                    1 => recency.make_newest(1, way),
                    _ => recency.make_oldest(1, way),
                }
                list.insert(if luck % 3 == 2 { 0 } else { ways - 1 }, way);
                assert_eq!(recency.order(1), list);
            }
        }
    }
}
