use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::Deferred;
use crate::paging::{Hpa, PageSize};

/// The unit in which bytes are stored and shared. It is unrelated to the simulated page size.
pub const FRAME: PageSize = PageSize(12);
const FRAME_BYTES: usize = 1 << FRAME.0;
const FANOUT: usize = 1024;
const GROWTH_BYTES: u64 = 8 << 20;

pub type Frame = [u8; FRAME_BYTES];
type Node<T> = [Option<Rc<T>>; FANOUT];

/// What memory holds until it is written.
pub trait Underlay {
    /// The frame around `address`, if it has that one.
    fn frame(&self, address: Hpa) -> Option<Rc<Frame>>;
}

/// Host-physical memory. Bytes that nobody wrote take no space, and read as zero or as the underlay has them.
///
/// It is a three-level trie of shared nodes, so a clone is cheap and copies a frame only on writing it.
#[derive(Clone, Default)]
pub struct Memory {
    root: Vec<Option<Rc<Node<Node<Frame>>>>>,
    deferred: Rc<BTreeMap<u64, Deferred>>,
    pub underlay: Option<Rc<dyn Underlay>>,
    /// While someone watches: addresses that were stored to. Moving whole pages with `put` leaves none.
    pub written: Option<Vec<Hpa>>,
    usage: Usage,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    resident: u64,
    copied: u64,
}

impl Usage {
    /// Makes the node in `slot` exist and belong to this memory alone.
    fn own<'a, T: Clone>(&mut self, slot: &'a mut Option<Rc<T>>, create: impl FnOnce() -> T) -> &'a mut T {
        // Every node takes this much in WebAssembly; one figure keeps native runs identical.
        const NODE_BYTES: u64 = FRAME_BYTES as u64;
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
fn make_room() {
    std::hint::black_box(Vec::<u8>::with_capacity(GROWTH_BYTES as usize * 17 / 16));
}

#[inline(always)]
fn trie_path(address: Hpa) -> (usize, usize, usize, usize) {
    let low = address.0 as u32 as usize;
    ((address.0 >> 32) as usize, low >> 22, (low >> 12) % FANOUT, low % FRAME_BYTES)
}

#[inline(always)]
fn byte_mask(bytes: u64) -> u64 {
    u64::MAX >> (64 - 8 * bytes)
}

/// One frame, for whoever reads many of its words.
pub enum FrameContents<'a> {
    Zeros,
    Bytes(Rc<Frame>),
    Deferred(&'a Deferred),
}

impl Memory {
    pub fn frame_contents(&self, address: Hpa) -> FrameContents<'_> {
        let deferred = || self.deferred.get(&FRAME.number(address.0)).map(FrameContents::Deferred);
        self.frame(address)
            .cloned()
            .or_else(|| self.beneath(address))
            .map(FrameContents::Bytes)
            .or_else(deferred)
            .unwrap_or(FrameContents::Zeros)
    }

    /// The start of the first frame among `addresses` that may hold anything but zeros.
    pub fn next_written(&self, addresses: Range<u64>) -> Option<u64> {
        let deferred =
            self.deferred.range(FRAME.number(addresses.start)..).next().map(|(number, _)| number << FRAME.0);
        let (mut address, end) =
            (FRAME.base(addresses.start), deferred.unwrap_or(u64::MAX).min(addresses.end));
        while address < end {
            let (top, middle, bottom, _) = trie_path(Hpa(address));
            let empty = match self.root.get(top).and_then(Option::as_ref).map(|upper| &upper[middle]) {
                None => PageSize(32),
                Some(None) => PageSize(22),
                Some(Some(lower)) if lower[bottom].is_none() => FRAME,
                Some(Some(_)) => return Some(address),
            };
            address = empty.last(address) + 1;
        }
        deferred.filter(|&frame| frame < addresses.end)
    }

    /// Reads a little-endian word of 1 to 8 bytes.
    #[inline(always)]
    pub fn read(&mut self, address: Hpa, bytes: u64) -> u64 {
        match self.resident_word(address) {
            Some(word) => word & byte_mask(bytes),
            None => self.read_slowly(address, bytes),
        }
    }

    #[cold]
    fn read_slowly(&mut self, address: Hpa, bytes: u64) -> u64 {
        if self.frame(address).is_none() && self.was_written(address) {
            self.frame_mut(address);
        }
        self.peek(address, bytes)
    }

    /// As `read`, but leaves a deferred table unwritten.
    pub fn peek(&self, address: Hpa, bytes: u64) -> u64 {
        if let Some(word) = self.resident_word(address) {
            return word & byte_mask(bytes);
        }
        let within_frame = FRAME.offset(address.0) + bytes <= FRAME.bytes();
        if within_frame && self.frame(address).is_none() && self.beneath(address).is_none() {
            let Some(run) = self.deferred.get(&FRAME.number(address.0)) else { return 0 };
            if bytes == run.width() && address.0.is_multiple_of(bytes) {
                return run.word(FRAME.offset(address.0) / bytes);
            }
        }
        (0..bytes).rev().fold(0, |word, byte| word << 8 | u64::from(self.byte(address.wrapping_add(byte))))
    }

    pub fn write(&mut self, address: Hpa, bytes: u64, value: u64) {
        self.note_written(address);
        let offset = trie_path(address).3;
        if let Some(word) = self.frame_mut(address)[offset..].first_chunk_mut() {
            let mask = byte_mask(bytes);
            *word = (u64::from_le_bytes(*word) & !mask | value & mask).to_le_bytes();
        } else {
            for (byte, distance) in value.to_le_bytes().into_iter().zip(0..bytes) {
                let address = address.wrapping_add(distance);
                self.frame_mut(address)[trie_path(address).3] = byte;
            }
        }
    }

    #[inline(always)]
    pub fn note_written(&mut self, address: Hpa) {
        if let Some(written) = self.written.as_mut().filter(|written| written.last() != Some(&address)) {
            written.push(address);
        }
    }

    /// Promises that the frame at `start` holds `contents`. Refused if that frame is written out already.
    pub fn defer(&mut self, start: Hpa, contents: Deferred) -> bool {
        let unwritten = self.frame(start).is_none();
        if unwritten {
            self.note_written(start);
            Rc::make_mut(&mut self.deferred).insert(FRAME.number(start.0), contents);
        }
        unwritten
    }

    /// Writes `count` words of 4 or 8 bytes that rise by `step`, deferring the whole frames among them.
    pub fn write_words(&mut self, start: Hpa, count: u64, width: u64, first: u64, step: u64) {
        let (mut done, per_frame) = (0, FRAME.bytes() / width);
        while done < count {
            let (address, first) = (start.wrapping_add(done * width), first + done * step);
            if FRAME.offset(address.0) == 0
                && count - done >= per_frame
                && self.defer(address, Deferred::Words { width, first, step })
            {
                done += per_frame;
            } else {
                self.write(address, width, first);
                done += 1;
            }
        }
    }

    /// Zeroes a block that is aligned to its size.
    pub fn clear(&mut self, block: Hpa, size: PageSize) {
        let piece = size.min(FRAME);
        for address in (0..piece.number(size.bytes())).map(|index| block.wrapping_add(index << piece.0)) {
            if self.was_written(address) {
                self.frame_mut(address)[trie_path(address).3..][..piece.bytes() as usize].fill(0);
            }
        }
    }

    /// Removes and returns an aligned block of at most one frame, unless it holds only zeros.
    pub fn take(&mut self, block: Hpa, size: PageSize) -> Option<Vec<u8>> {
        let bytes = self.nonzero_contents(block, size)?;
        self.clear(block, size);
        Some(bytes)
    }

    /// Moves a whole frame onto one that holds only zeros. A deferred table stays unwritten.
    pub fn move_frame(&mut self, from: Hpa, to: Hpa) {
        self.note_written(from);
        self.note_written(to);
        if self.frame(from).is_none() && self.frame(to).is_none() {
            if let Some(contents) = Rc::make_mut(&mut self.deferred).remove(&FRAME.number(from.0)) {
                self.defer(to, contents);
            }
        } else if let Some(bytes) = self.take(from, FRAME) {
            self.put(to, &bytes);
        }
    }

    /// An aligned block of at most one frame, if anything was written there.
    pub fn contents(&mut self, block: Hpa, size: PageSize) -> Option<Vec<u8>> {
        self.was_written(block)
            .then(|| self.frame_mut(block)[trie_path(block).3..][..size.bytes() as usize].to_vec())
    }

    /// The bytes of an aligned block of at most one frame, unless they are all zeros.
    pub fn nonzero_contents(&mut self, block: Hpa, size: PageSize) -> Option<Vec<u8>> {
        self.contents(block, size).filter(|bytes| bytes.iter().any(|&byte| byte != 0))
    }

    /// Stores what `take` or `contents` returned.
    pub fn put(&mut self, block: Hpa, bytes: &[u8]) {
        self.frame_mut(block)[trie_path(block).3..][..bytes.len()].copy_from_slice(bytes);
    }

    /// The real memory that this simulated one takes.
    pub fn resident_bytes(&self) -> u64 {
        self.usage.resident
    }

    /// A running total of bytes copied because a clone still held the original.
    pub fn copied_bytes(&self) -> u64 {
        self.usage.copied
    }

    fn was_written(&self, address: Hpa) -> bool {
        self.frame(address).is_some()
            || self.deferred.contains_key(&FRAME.number(address.0))
            || self.beneath(address).is_some()
    }

    fn beneath(&self, address: Hpa) -> Option<Rc<Frame>> {
        self.underlay.as_ref()?.frame(address)
    }

    fn byte(&self, address: Hpa) -> u8 {
        match self.frame_contents(address) {
            FrameContents::Zeros => 0,
            FrameContents::Bytes(frame) => frame[trie_path(address).3],
            FrameContents::Deferred(run) => run.byte(FRAME.offset(address.0)),
        }
    }

    /// The eight bytes at `address`, if they are stored and in one frame.
    #[inline(always)]
    pub fn resident_bytes_at(&self, address: Hpa) -> Option<&[u8; 8]> {
        self.frame(address)?[trie_path(address).3..].first_chunk()
    }

    #[inline(always)]
    fn resident_word(&self, address: Hpa) -> Option<u64> {
        self.resident_bytes_at(address).map(|word| u64::from_le_bytes(*word))
    }

    #[inline(always)]
    fn frame(&self, address: Hpa) -> Option<&Rc<Frame>> {
        let (top, middle, bottom, _) = trie_path(address);
        self.root.get(top)?.as_ref()?[middle].as_ref()?[bottom].as_ref()
    }

    fn frame_mut(&mut self, address: Hpa) -> &mut Frame {
        let (top, middle, bottom, _) = trie_path(address);
        if top >= self.root.len() {
            self.root.resize(top + 1, None);
        }
        let upper = self.usage.own(&mut self.root[top], || [const { None }; FANOUT]);
        let lower = self.usage.own(&mut upper[middle], || [const { None }; FANOUT]);
        self.usage.own(&mut lower[bottom], || {
            let beneath = self.underlay.as_ref().and_then(|underlay| underlay.frame(address));
            let mut frame = beneath.map_or([0; FRAME_BYTES], |frame| *frame);
            if let Some(run) = self.deferred.get(&FRAME.number(address.0)) {
                run.write_out(&mut frame);
            }
            frame
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::{EntryRun, Pool};
    use crate::paging::Level;
    use crate::paging::formats::long_mode;

    #[test]
    fn a_word_may_straddle_two_frames() {
        let mut memory = Memory::default();
        memory.write(Hpa(0xffff_ffff_fffd), 8, 0x1122_3344_5566_7788);
        assert_eq!(memory.read(Hpa(0xffff_ffff_fffd), 8), 0x1122_3344_5566_7788);
        assert_eq!(memory.read(Hpa(0x1_0000_0000_0000), 2), 0x4455);
    }

    #[test]
    fn a_clone_shares_frames_until_one_is_written() {
        let mut memory = Memory::default();
        memory.write(Hpa(0x1000), 1, 1);
        let before = memory.clone();
        assert_eq!(memory.copied_bytes(), 0);
        memory.write(Hpa(0x1000), 1, 2);
        assert_eq!((before.peek(Hpa(0x1000), 1), memory.peek(Hpa(0x1000), 1)), (1, 2));
        assert!(memory.copied_bytes() > 0);
    }

    #[test]
    fn a_deferred_table_reads_the_same_before_and_after_it_is_written_out() {
        let pool = Pool::new(1 << 30..1 << 31, FRAME, 1);
        let run = EntryRun {
            format: Rc::new(long_mode(4, 48)),
            level: Level::LEAF,
            template: 7,
            pool,
            first_index: 100,
        };
        let mut memory = Memory::default();
        assert!(memory.defer(Hpa(0x3000), Deferred::Entries(run)));
        assert_eq!((memory.peek(Hpa(0x3028), 8), memory.resident_bytes()), (pool.frame(105) | 7, 0));
        assert_eq!(memory.read(Hpa(0x3028), 8), pool.frame(105) | 7);
        assert!(memory.resident_bytes() > 0);
    }
}
