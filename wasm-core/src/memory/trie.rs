//! A sparse map from frames to values. Its nodes are shared, so a clone is cheap, and copies only what it changes.

use std::ops::Range;
use std::rc::Rc;

use super::FRAME;
use crate::paging::{Hpa, PageSize};

const FANOUT: usize = 1024;
const GROWTH_BYTES: u64 = 8 << 20;

type Node<T> = [Option<Rc<T>>; FANOUT];

#[derive(Clone)]
pub struct FrameTrie<T> {
    root: Vec<Option<Rc<Node<Node<T>>>>>,
    pub usage: Usage,
}

/// Bytes of nodes that were made, and of those that were copied because a clone still held the original.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub resident: u64,
    pub copied: u64,
}

impl Usage {
    /// Makes the node in `slot` exist and belong to this trie alone.
    fn own<'a, T: Clone>(&mut self, slot: &'a mut Option<Rc<T>>, create: impl FnOnce() -> T) -> &'a mut T {
        // Every node takes this much in WebAssembly; one figure keeps native runs identical.
        const NODE_BYTES: u64 = 1 << FRAME.0;
        if slot.as_ref().is_none_or(|node| Rc::strong_count(node) > 1) {
            *if slot.is_none() { &mut self.resident } else { &mut self.copied } += NODE_BYTES;
            if (self.resident + self.copied).is_multiple_of(GROWTH_BYTES) {
                make_room();
            }
        }
        Rc::make_mut(slot.get_or_insert_with(|| Rc::new(create())))
    }
}

/// JavaScript collects garbage whenever a large WebAssembly memory grows, and the allocator grows it by only
/// 64 KiB. A block that is taken and given back leaves room for many frames.
#[cold]
pub fn make_room() {
    std::hint::black_box(Vec::<u8>::with_capacity(GROWTH_BYTES as usize * 17 / 16));
}

#[inline(always)]
fn path_of(address: Hpa) -> (usize, usize, usize) {
    let low = address.0 as u32 as usize;
    ((address.0 >> 32) as usize, low >> 22, (low >> FRAME.0) % FANOUT)
}

impl<T> Default for FrameTrie<T> {
    fn default() -> Self {
        FrameTrie { root: Vec::new(), usage: Usage::default() }
    }
}

impl<T: Clone> FrameTrie<T> {
    #[inline(always)]
    pub fn get(&self, address: Hpa) -> Option<&Rc<T>> {
        let (top, middle, bottom) = path_of(address);
        self.root.get(top)?.as_ref()?[middle].as_ref()?[bottom].as_ref()
    }

    /// The value for the frame around `address`, which is created if there is none.
    pub fn get_mut(&mut self, address: Hpa, create: impl FnOnce() -> T) -> &mut T {
        let slot = slot_in(&mut self.root, &mut self.usage, address);
        self.usage.own(slot, create)
    }

    pub fn replace(&mut self, address: Hpa, value: Option<Rc<T>>) -> Option<Rc<T>> {
        std::mem::replace(slot_in(&mut self.root, &mut self.usage, address), value)
    }

    /// The start of the first frame among `addresses` that has a value.
    pub fn next(&self, addresses: Range<u64>) -> Option<u64> {
        let mut address = FRAME.base(addresses.start);
        while address < addresses.end {
            let (top, middle, bottom) = path_of(Hpa(address));
            let empty = match self.root.get(top)?.as_ref().map(|upper| &upper[middle]) {
                None => PageSize(32),
                Some(None) => PageSize(22),
                Some(Some(lower)) if lower[bottom].is_none() => FRAME,
                Some(Some(_)) => return Some(address),
            };
            address = empty.last(address) + 1;
        }
        None
    }
}

fn slot_in<'a, T>(
    root: &'a mut Vec<Option<Rc<Node<Node<T>>>>>,
    usage: &mut Usage,
    address: Hpa,
) -> &'a mut Option<Rc<T>> {
    let (top, middle, bottom) = path_of(address);
    if top >= root.len() {
        root.resize(top + 1, None);
    }
    let upper = usage.own(&mut root[top], || [const { None }; FANOUT]);
    &mut usage.own(&mut upper[middle], || [const { None }; FANOUT])[bottom]
}
