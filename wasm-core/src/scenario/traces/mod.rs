//! Traces: accesses that some other tool recorded. The core reads no file, so its caller streams each into a reader.

mod bases;
mod columns;
mod dialects;
mod errors;
mod headings;
mod inference;
mod reader;
mod recognition;
mod regions;
mod words;

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::spelling::Size;
use crate::paging::{AccessKind, Gva, Mode, PageSize, Request};

pub use self::dialects::Dialect;
pub use self::reader::TraceReader;
pub use self::regions::inferred_regions;

/// Records are kept in blocks of this many, so that a growing trace is never copied.
const BLOCK: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Base {
    Hex,
    Decimal,
    Binary,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TraceSpec {
    /// Relative to the scenario. It may be gzipped.
    pub file: Rc<str>,
    /// Whether to replay instruction fetches too.
    #[serde(default)]
    pub fetches: bool,
    /// The default is to tell from the file's first lines.
    pub dialect: Option<Dialect>,
    /// What each column holds, in place of a dialect: "address" or "page", "kind", "size" or "other".
    pub columns: Option<Vec<String>>,
    /// Of addresses without 0x, where the dialect leaves it open. The default is to tell from the whole file.
    pub base: Option<Base>,
    /// What a number counts: "4KiB" for page numbers. The default is bytes, unless the file shows that they are pages.
    pub unit: Option<Size>,
    /// Whether inferred regions are mapped before the run, or by demand faults. The default is before, unless frames are limited.
    pub populate: Option<bool>,
}

/// An access that stores no value.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub address: Gva,
    pub kind: AccessKind,
    pub bytes: u16,
}

impl Touch {
    #[inline(always)]
    pub fn is_on_one(&self, page: PageSize) -> bool {
        self.bytes == 1 || page.offset(self.address.0) + u64::from(self.bytes) <= page.bytes()
    }

    #[inline(always)]
    pub fn request(&self) -> Request {
        Request { address: self.address, kind: self.kind, mode: Mode::User }
    }
}

/// What a file was taken to be.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TraceSummary {
    pub file: Rc<str>,
    pub dialect: Dialect,
    /// What each column of a table was taken to hold.
    pub columns: Vec<&'static str>,
    /// Another column could have been the address.
    pub columns_are_guess: bool,
    /// None if the dialect or the file's own prefixes settle it.
    pub base: Option<Base>,
    /// The file does not prove that base.
    pub base_is_guess: bool,
    pub unit: u64,
    pub accesses: u64,
    pub fetches_left_out: u64,
    /// Records of prefetches, flushes and the like.
    pub passed_over: u64,
    /// Lines that are neither records nor the tool's own remarks, and the number of the first.
    pub skipped_lines: u64,
    pub first_skipped: Option<u64>,
}

/// Ten bytes for each access.
#[derive(Debug)]
struct Block {
    addresses: Vec<u64>,
    /// The size, above two bits for the kind.
    details: Vec<u16>,
}

const KINDS: [AccessKind; 3] = [AccessKind::Read, AccessKind::Write, AccessKind::Execute];

#[derive(Debug)]
pub struct Trace {
    pub summary: TraceSummary,
    blocks: Vec<Block>,
    /// The numbers of the chunks that it touches, and its highest address.
    chunks: BTreeSet<u64>,
    highest: u64,
}

impl Trace {
    pub fn fill(&self, first: u64, batch: &mut [Touch]) {
        for (touch, number) in batch.iter_mut().zip(first as usize..) {
            let (block, index) = (&self.blocks[number / BLOCK], number % BLOCK);
            let details = block.details[index];
            *touch = Touch {
                address: Gva(block.addresses[index]),
                kind: KINDS[usize::from(details & 3)],
                bytes: details >> 2,
            };
        }
    }
}
