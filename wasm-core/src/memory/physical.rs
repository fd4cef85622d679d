use std::ops::Range;
use std::rc::Rc;

use super::random::split_mix;
use super::trie::{FrameTrie, make_room};
use super::{Deferred, WordAt};
use crate::paging::{Hpa, PageSize};

/// The unit in which bytes are stored and shared. It is unrelated to the simulated page size.
pub const FRAME: PageSize = PageSize(12);
const FRAME_BYTES: usize = 1 << FRAME.0;
/// With more deferred frames than this, most are read too seldom to be worth writing out.
const MANY_DEFERRED: usize = 1 << 14;
const RECENT_FRAMES: usize = 512;

pub type Frame = [u8; FRAME_BYTES];

/// What memory holds until it is written.
pub trait Underlay {
    /// The frame around `address`, if it has that one.
    fn frame(&self, address: Hpa) -> Option<Rc<Frame>>;
}

/// Host-physical memory. Bytes that nobody wrote take no space, and read as zero or as the underlay has them.
/// A clone is cheap, and copies a frame only on writing it.
#[derive(Clone, Default)]
pub struct Memory {
    frames: FrameTrie<Frame>,
    deferred: FrameTrie<Deferred>,
    deferred_count: usize,
    /// The numbers of some deferred frames that were read lately.
    recent: Vec<u64>,
    pub underlay: Option<Rc<dyn Underlay>>,
    /// While someone watches: addresses that were stored to. Moving whole pages with `put` leaves none.
    pub written: Option<Vec<Hpa>>,
}

#[inline(always)]
fn offset_of(address: Hpa) -> usize {
    FRAME.offset(address.0) as usize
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
        let deferred = || self.deferred.get(address).map(|run| FrameContents::Deferred(run));
        self.frame(address)
            .cloned()
            .or_else(|| self.beneath(address))
            .map(FrameContents::Bytes)
            .or_else(deferred)
            .unwrap_or(FrameContents::Zeros)
    }

    /// The start of the first frame among `addresses` that may hold anything but zeros.
    pub fn next_written(&self, addresses: Range<u64>) -> Option<u64> {
        let deferred = self.deferred.next(addresses.clone());
        self.frames.next(addresses.start..deferred.unwrap_or(addresses.end)).or(deferred)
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
        if self.frame(address).is_none() && self.is_read_often(address) && self.was_written(address) {
            self.frame_mut(address);
        }
        self.peek(address, bytes)
    }

    fn is_read_often(&mut self, address: Hpa) -> bool {
        if self.deferred_count <= MANY_DEFERRED {
            return true;
        }
        self.recent.resize(RECENT_FRAMES, u64::MAX);
        let number = FRAME.number(address.0);
        std::mem::replace(&mut self.recent[split_mix(0, number) as usize % RECENT_FRAMES], number) == number
    }

    /// Reads a word at each address. One that is not stored reads as zero.
    #[inline(never)]
    pub fn read_resident<const N: usize>(&self, addresses: &[u64; N], bytes: u64, words: &mut [u64; N]) {
        let read = |frame: Option<&Rc<Frame>>, address| {
            let stored = frame.and_then(|frame| frame[offset_of(Hpa(address))..].first_chunk());
            stored.map_or(0, |word| u64::from_le_bytes(*word) & byte_mask(bytes))
        };
        if FRAME.number(addresses.iter().fold(0, |differences, address| differences | address ^ addresses[0]))
            == 0
        {
            let frame = self.frame(Hpa(addresses[0]));
            words.iter_mut().zip(addresses).for_each(|(word, &address)| *word = read(frame, address));
            return;
        }
        // All frames are found first, so that the next loop is little but loads, and many are in flight at once.
        let frames = addresses.map(|address| self.frame(Hpa(address)));
        for ((word, &address), frame) in words.iter_mut().zip(addresses).zip(frames) {
            *word = read(frame, address);
        }
    }

    /// As `read`, but leaves a deferred table unwritten.
    pub fn peek(&self, address: Hpa, bytes: u64) -> u64 {
        if let Some(word) = self.resident_word(address) {
            return word & byte_mask(bytes);
        }
        let within_frame = FRAME.offset(address.0) + bytes <= FRAME.bytes();
        if within_frame && self.frame(address).is_none() && self.beneath(address).is_none() {
            let Some(run) = self.deferred.get(address) else { return 0 };
            if bytes == run.width() && address.0.is_multiple_of(bytes) {
                return run.word(FRAME.offset(address.0) / bytes);
            }
        }
        (0..bytes).rev().fold(0, |word, byte| word << 8 | u64::from(self.byte(address.wrapping_add(byte))))
    }

    /// As `peek`, for words of 8 bytes that lie side by side.
    pub fn peek_line<const N: usize>(&self, start: Hpa) -> [u64; N] {
        let stored =
            self.frame(start).and_then(|frame| frame[offset_of(start)..].as_chunks().0.first_chunk::<N>());
        match stored {
            Some(words) => words.map(u64::from_le_bytes),
            None if FRAME.offset(start.0) + 8 * N as u64 <= FRAME.bytes() && !self.was_written(start) => {
                [0; N]
            }
            None => std::array::from_fn(|word| self.peek(start.wrapping_add(8 * word as u64), 8)),
        }
    }

    pub fn write(&mut self, address: Hpa, bytes: u64, value: u64) {
        self.note_written(address);
        let offset = offset_of(address);
        if let Some(word) = self.frame_mut(address)[offset..].first_chunk_mut() {
            let mask = byte_mask(bytes);
            *word = (u64::from_le_bytes(*word) & !mask | value & mask).to_le_bytes();
        } else {
            for (byte, distance) in value.to_le_bytes().into_iter().zip(0..bytes) {
                let address = address.wrapping_add(distance);
                self.frame_mut(address)[offset_of(address)] = byte;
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
            self.deferred.replace(start, Some(Rc::new(contents)));
            self.deferred_count += 1;
            if self.deferred_count.is_multiple_of(MANY_DEFERRED) {
                make_room();
            }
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

    /// Promises the whole frames of the array at `start`, which begins one, that hold any of the words `numbers`.
    pub fn defer_array(&mut self, start: Hpa, numbers: Range<u64>, width: u64, word: &WordAt) {
        let per_frame = FRAME.bytes() / width;
        for first in (numbers.start / per_frame * per_frame..numbers.end).step_by(per_frame as usize) {
            self.defer(
                start.wrapping_add(first * width),
                Deferred::Computed { width, first, word: word.clone() },
            );
        }
    }

    /// Zeroes a block that is aligned to its size.
    pub fn clear(&mut self, block: Hpa, size: PageSize) {
        let piece = size.min(FRAME);
        for address in (0..piece.number(size.bytes())).map(|index| block.wrapping_add(index << piece.0)) {
            if self.was_written(address) {
                self.frame_mut(address)[offset_of(address)..][..piece.bytes() as usize].fill(0);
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
            if self.deferred.get(from).is_some() {
                let contents = self.deferred.replace(from, None);
                self.deferred.replace(to, contents);
            }
        } else if let Some(bytes) = self.take(from, FRAME) {
            self.put(to, &bytes);
        }
    }

    /// An aligned block of at most one frame, if anything was written there.
    pub fn contents(&mut self, block: Hpa, size: PageSize) -> Option<Vec<u8>> {
        self.was_written(block)
            .then(|| self.frame_mut(block)[offset_of(block)..][..size.bytes() as usize].to_vec())
    }

    /// The bytes of an aligned block of at most one frame, unless they are all zeros.
    pub fn nonzero_contents(&mut self, block: Hpa, size: PageSize) -> Option<Vec<u8>> {
        self.contents(block, size).filter(|bytes| bytes.iter().any(|&byte| byte != 0))
    }

    /// Stores what `take` or `contents` returned.
    pub fn put(&mut self, block: Hpa, bytes: &[u8]) {
        self.frame_mut(block)[offset_of(block)..][..bytes.len()].copy_from_slice(bytes);
    }

    /// The real memory that this simulated one takes.
    pub fn resident_bytes(&self) -> u64 {
        self.frames.usage.resident
    }

    /// A running total of bytes copied because a clone still held the original.
    pub fn copied_bytes(&self) -> u64 {
        self.frames.usage.copied
    }

    fn was_written(&self, address: Hpa) -> bool {
        self.frame(address).is_some()
            || self.deferred.get(address).is_some()
            || self.beneath(address).is_some()
    }

    fn beneath(&self, address: Hpa) -> Option<Rc<Frame>> {
        self.underlay.as_ref()?.frame(address)
    }

    fn byte(&self, address: Hpa) -> u8 {
        match self.frame_contents(address) {
            FrameContents::Zeros => 0,
            FrameContents::Bytes(frame) => frame[offset_of(address)],
            FrameContents::Deferred(run) => run.byte(FRAME.offset(address.0)),
        }
    }

    /// The eight bytes at `address`, if they are stored and in one frame.
    #[inline(always)]
    fn resident_word(&self, address: Hpa) -> Option<u64> {
        self.frame(address)?[offset_of(address)..].first_chunk().map(|word| u64::from_le_bytes(*word))
    }

    #[inline(always)]
    fn frame(&self, address: Hpa) -> Option<&Rc<Frame>> {
        self.frames.get(address)
    }

    fn frame_mut(&mut self, address: Hpa) -> &mut Frame {
        self.frames.get_mut(address, || {
            let beneath = self.underlay.as_ref().and_then(|underlay| underlay.frame(address));
            let mut frame = beneath.map_or([0; FRAME_BYTES], |frame| *frame);
            if let Some(run) = self.deferred.get(address) {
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
