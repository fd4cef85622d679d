//! The accesses of five programs in Table 4 of the DMT paper, derived from their data structures.
//!
//! Each lays its arrays out in a region of any size, and repeats one operation. Stored scenarios depend on these
//! exact addresses.

use crate::memory::random::{shuffle, split_mix};
use crate::paging::AccessKind::{self, Read, Write};
use crate::scenario::Pattern;

const LINE: u64 = 64;

/// An offset in the region, and what is done there.
type Access = (u64, AccessKind);

#[derive(Clone, Copy)]
pub struct Heap {
    pub seed: u64,
    pub bytes: u64,
}

/// The function that gives a program's access by its number.
pub fn generator(pattern: Pattern) -> Option<fn(Heap, u64) -> Access> {
    Some(match pattern {
        Pattern::Redis => redis,
        Pattern::Memcached => memcached,
        Pattern::Canneal => canneal,
        Pattern::Xsbench => xsbench,
        Pattern::Graph500 => graph500,
        _ => return None,
    })
}

/// Items of one size, side by side.
#[derive(Clone, Copy)]
struct Array {
    start: u64,
    item_bytes: u64,
}

impl Array {
    fn at(self, index: u64) -> u64 {
        self.start + index * self.item_bytes
    }
}

impl Heap {
    /// Fills the region with arrays of equal length, whose items have these sizes. Returns that length too.
    fn arrays<const N: usize>(self, sizes: [u64; N]) -> (u64, [Array; N]) {
        let (length, mut end) = ((self.bytes / sizes.iter().sum::<u64>()).max(1), 0u64);
        let array = |item_bytes| {
            let start = end.next_multiple_of(LINE);
            end = start + length * item_bytes;
            Array { start, item_bytes }
        };
        (length, sizes.map(array))
    }

    /// Value `number` of one of several independent sequences, below `count`.
    fn draw(self, sequence: u64, number: u64, count: u64) -> u64 {
        split_mix(self.seed ^ sequence, number) % count
    }
}

/// In a chained hash table that is full, every other lookup first meets another key. A lookup has `steps` accesses,
/// and that detour `extra` more. Returns the lookup's number, and its step as if it had made the detour.
fn chained_lookup(number: u64, steps: u64, extra: u64) -> (u64, u64) {
    let (pair, step) = (number / (2 * steps + extra), number % (2 * steps + extra));
    match step.checked_sub(steps) {
        Some(step) => (2 * pair + 1, step),
        None => (2 * pair, if step == 0 { 0 } else { step + extra }),
    }
}

/// The allocator keeps each size of object in slabs of its own, so the parts of a record lie far apart.
fn redis(heap: Heap, number: u64) -> Access {
    let (records, [buckets, entries, keys, objects, values]) = heap.arrays([8, 24, 16, 16, 256]);
    let (get, step) = chained_lookup(number, 8, 2);
    let record = heap.draw(0, get, records);
    let other = heap.draw(1, record, records);
    let offset = match step {
        0 => buckets.at(heap.draw(2, record, records)),
        1 => entries.at(other),
        2 => keys.at(other),
        3 => entries.at(record),
        4 => keys.at(record),
        5 => return (objects.at(record), Write),
        _ => values.at(record) + (step - 6) * LINE,
    };
    (offset, Read)
}

/// An item holds its header, its key and its value. A GET counts a reference in the header.
fn memcached(heap: Heap, number: u64) -> Access {
    let (records, [buckets, items]) = heap.arrays([8, 1024]);
    let (get, step) = chained_lookup(number, 17, 1);
    let record = heap.draw(0, get, records);
    match step {
        0 => (buckets.at(heap.draw(2, record, records)), Read),
        1 => (items.at(heap.draw(1, record, records)), Read),
        _ => (items.at(record) + (step - 2) * LINE, if step == 2 { Write } else { Read }),
    }
}

/// A move weighs a new element against the one before it, and then swaps their locations. The last array stands
/// for names, which only loading reads.
fn canneal(heap: Heap, number: u64) -> Access {
    const FAN: u64 = 5;
    const LIST_STEPS: u64 = 1 + 2 * FAN;
    const ELEMENT_STEPS: u64 = 2 + 2 * LIST_STEPS;
    let (count, [elements, locations, lists, _]) = heap.arrays([96, 8, 2 * LINE, 388]);
    let (swap, step) = (number / (2 * ELEMENT_STEPS + 2), number % (2 * ELEMENT_STEPS + 2));
    if let Some(which) = step.checked_sub(2 * ELEMENT_STEPS) {
        return (elements.at(heap.draw(0, swap + which, count)), Write);
    }
    let (element, step) = (heap.draw(0, swap + step / ELEMENT_STEPS, count), step % ELEMENT_STEPS);
    let visit = |element, step: u64| {
        if step.is_multiple_of(2) { elements.at(element) } else { locations.at(heap.draw(1, element, count)) }
    };
    let Some(step) = step.checked_sub(2) else { return (visit(element, step), Read) };
    let list = step / LIST_STEPS;
    let offset = match (step % LIST_STEPS).checked_sub(1) {
        None => lists.at(element) + list * LINE,
        Some(step) => visit(heap.draw(2, (2 * element + list) * FAN + step / 2, count), step),
    };
    (offset, Read)
}

/// The unionized grid has a row for each energy, which says where in each nuclide's own grid that energy falls.
fn xsbench(heap: Heap, number: u64) -> Access {
    const NUCLIDES: u64 = 355;
    /// The nuclides in seven materials, which come about as often as in the program. The first is the fuel.
    const MATERIALS: [u64; 7] = [321, 4, 27, 4, 21, 5, 21];
    let (energies, [grid, rows, points]) = heap.arrays([8, 4 * NUCLIDES, 48]);
    let probes = u64::from(energies.ilog2()) + 1;
    let lengths = MATERIALS.map(|nuclides| probes + 3 * nuclides);
    let (round, mut step) = (number / lengths.iter().sum::<u64>(), number % lengths.iter().sum::<u64>());
    let mut material = 0;
    while step >= lengths[material] {
        (step, material) = (step - lengths[material], material + 1);
    }
    let energy = heap.draw(0, round * MATERIALS.len() as u64 + material as u64, energies);
    let Some(step) = step.checked_sub(probes) else {
        let halve = |(low, high): (u64, u64), _| {
            if energy < low.midpoint(high) { (low, low.midpoint(high)) } else { (low.midpoint(high), high) }
        };
        let (low, high) = (0..step).fold((0, energies), halve);
        return (grid.at(low.midpoint(high)), Read);
    };
    let nuclide = (step / 3 + 7 * material as u64) % NUCLIDES;
    let point = points.at(nuclide * (energies / NUCLIDES) + energy / NUCLIDES);
    ([rows.at(energy) + 4 * nuclide, point, point + 2 * points.item_bytes - 1][step as usize % 3], Read)
}

/// Compressed sparse rows, with 32 edges for each vertex that are kept in both directions. The last array is the list
/// from which they were built. A visit finds one new vertex on average.
fn graph500(heap: Heap, number: u64) -> Access {
    const DEGREE: u64 = 64;
    let (vertices, [queue, rows, neighbours, parents, _]) =
        heap.arrays([8, 16, 8 * DEGREE, 8, 12 * DEGREE / 2]);
    let (visit, step) = (number / (2 * DEGREE + 4) % vertices, number % (2 * DEGREE + 4));
    let vertex = shuffle(visit, vertices, heap.seed);
    let parent = |edge| parents.at(kronecker_vertex(heap.seed, vertex * DEGREE + edge, vertices));
    match step.checked_sub(2) {
        None => (if step == 0 { queue.at(visit) } else { rows.at(vertex) }, Read),
        Some(step) if step == 2 * DEGREE => (parent(DEGREE - 1), Write),
        Some(step) if step > 2 * DEGREE => (queue.at((visit + vertices / 2) % vertices), Write),
        Some(step) if step.is_multiple_of(2) => (neighbours.at(vertex) + 8 * (step / 2), Read),
        Some(step) => (parent(step / 2), Read),
    }
}

/// One end of an edge. Each bit of its number is 1 with the probability C + D = 0.24, and the numbers are scrambled.
fn kronecker_vertex(seed: u64, edge: u64, vertices: u64) -> u64 {
    let bits = vertices.next_power_of_two().ilog2() as usize;
    let bytes = (0..).flat_map(|word| split_mix(!seed, 8 * edge + word).to_le_bytes());
    let number = bytes.take(bits).fold(0, |number, byte| number << 1 | u64::from(byte < 61));
    shuffle(number % vertices, vertices, seed.rotate_left(17))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The distinct pages and the writes among a program's first accesses, over 64 GiB.
    fn footprint(pattern: Pattern, accesses: u64) -> (usize, usize) {
        let heap = Heap { seed: 1, bytes: 64 << 30 };
        let all: Vec<Access> =
            (0..accesses).map(|number| generator(pattern).unwrap()(heap, number)).collect();
        assert!(all.iter().all(|&(offset, _)| offset < heap.bytes));
        let pages: BTreeSet<u64> = all.iter().map(|(offset, _)| offset >> 12).collect();
        (pages.len(), all.iter().filter(|(_, kind)| *kind == Write).count())
    }

    #[test]
    fn an_operation_touches_a_page_for_each_part_of_its_structure() {
        // Two GETs: five parts each, and another key's entry and name.
        assert_eq!(footprint(Pattern::Redis, 18), (12, 2));
        // Two GETs: a bucket and an item each, and another item.
        assert_eq!(footprint(Pattern::Memcached, 35), (5, 2));
        // Two elements: each with its lists, and with ten neighbours, and a location for all eleven.
        assert_eq!(footprint(Pattern::Canneal, 50), (2 * 23, 2));
        // The fuel: 26 probes of which the last nine share pages, a row, and a page or two for each nuclide.
        assert!(matches!(footprint(Pattern::Xsbench, 26 + 3 * 321), (339..360, 0)));
        // A visit: the queue's two ends, a row, its neighbours, and nearly a page for each of those.
        assert!(matches!(footprint(Pattern::Graph500, 132), (64..=69, 2)));
    }

    #[test]
    fn a_few_vertices_of_a_kronecker_graph_have_many_edges() {
        let ends: Vec<u64> = (0..20_000).map(|edge| kronecker_vertex(1, edge, 1024)).collect();
        let most = (0..1024).map(|vertex| ends.iter().filter(|&&end| end == vertex).count()).max();
        // The vertex whose ten bits are all 0 gets 0.76^10 of them, which is 1,286.
        assert!(matches!(most, Some(1150..1450)), "{most:?}");
    }
}
