//! A machine's memory in a file, which is read a frame at a time and never written.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::physical::{FRAME, Frame, Underlay};
use crate::input_error::InputError;
use crate::paging::Hpa;

/// 16 MiB.
const MOST_CACHED: usize = 4096;

/// The core opens no file, so its caller supplies one of these.
pub trait ReadAt {
    fn size(&self) -> u64;

    /// Fills all of `buffer`, or returns false.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> bool;
}

impl ReadAt for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> bool {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..)?.get(..buffer.len()));
        rest.map(|bytes| buffer.copy_from_slice(bytes)).is_some()
    }
}

/// Physical addresses whose bytes lie in the file from `offset` on.
#[derive(Clone, Debug)]
pub struct ImagePart {
    pub addresses: Range<u64>,
    pub offset: u64,
}

pub struct Image {
    file: Box<dyn ReadAt>,
    /// In order of address, and never overlapping.
    parts: Vec<ImagePart>,
    cache: RefCell<BTreeMap<u64, Rc<Frame>>>,
    has_failed: Cell<bool>,
}

impl Image {
    /// Where parts overlap, as in a kernel's vmcore, they hold the same bytes.
    pub fn new(file: Box<dyn ReadAt>, mut parts: Vec<ImagePart>) -> Image {
        parts.sort_by_key(|part| part.addresses.start);
        let mut end = 0;
        parts.retain_mut(|ImagePart { addresses, offset }| {
            let known = end.clamp(addresses.start, addresses.end) - addresses.start;
            (addresses.start, *offset, end) =
                (addresses.start + known, *offset + known, end.max(addresses.end));
            !addresses.is_empty()
        });
        Image { file, parts, cache: RefCell::default(), has_failed: Cell::new(false) }
    }

    /// The memory that it has, in whole frames and in order.
    pub fn ram(&self) -> Vec<Range<u64>> {
        let mut ram: Vec<Range<u64>> = Vec::new();
        for ImagePart { addresses, .. } in &self.parts {
            let frames = FRAME.base(addresses.start)..addresses.end.next_multiple_of(FRAME.bytes());
            match ram.last_mut() {
                Some(last) if last.end >= frames.start => last.end = frames.end,
                _ => ram.push(frames),
            }
        }
        ram
    }

    pub fn holds(&self, address: u64) -> bool {
        self.parts_in(address..address.saturating_add(1)).next().is_some()
    }

    /// What the file lacks reads as zeros.
    pub fn read(&self, start: u64, buffer: &mut [u8]) {
        let (end, mut filled) = (start + buffer.len() as u64, 0);
        for ImagePart { addresses, offset } in self.parts_in(start..end) {
            let (first, last) = (addresses.start.max(start), addresses.end.min(end));
            buffer[filled..(first - start) as usize].fill(0);
            filled = (last - start) as usize;
            if !self
                .file
                .read_at(offset + (first - addresses.start), &mut buffer[(first - start) as usize..filled])
            {
                self.has_failed.set(true);
            }
        }
        buffer[filled..].fill(0);
    }

    /// Whether every read so far has worked.
    pub fn check(&self) -> Result<(), InputError> {
        if !self.has_failed.get() {
            return Ok(());
        }
        Err(InputError::new(
            "The memory image can no longer be read.",
            "Open it again. It may have been moved or changed.",
        ))
    }

    fn parts_in(&self, addresses: Range<u64>) -> impl Iterator<Item = &ImagePart> {
        let first = self.parts.partition_point(|part| part.addresses.end <= addresses.start);
        self.parts[first..].iter().take_while(move |part| part.addresses.start < addresses.end)
    }
}

impl Underlay for Image {
    fn frame(&self, address: Hpa) -> Option<Rc<Frame>> {
        let start = FRAME.base(address.0);
        self.parts_in(start..start.checked_add(FRAME.bytes())?).next()?;
        let mut cache = self.cache.borrow_mut();
        if cache.len() >= MOST_CACHED {
            cache.clear();
        }
        let read = || {
            let mut frame = [0; size_of::<Frame>()];
            self.read(start, &mut frame);
            Rc::new(frame)
        };
        Some(cache.entry(start).or_insert_with(read).clone())
    }
}
