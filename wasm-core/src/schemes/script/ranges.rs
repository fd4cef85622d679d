//! Ranges of addresses that are mapped contiguously, which is how a script sees pages and tables.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::protocol::Words;
use crate::events::{Flow, TableRef};
use crate::hardware::Translation;
use crate::input_error::InputError;
use crate::paging::{Format, Gpa, Hex, Hpa, Meaning, PageSize, Rights};
use crate::system::Context;

const MAX_RANGES: usize = 1 << 19;
/// Reading this many entries takes as long as writing one.
const READS_PER_WRITE: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScriptRange"))]
pub struct Mapped {
    pub start: Hex,
    pub bytes: u64,
    /// Where `start` leads.
    pub target: Hex,
    pub rights: Rights,
}

impl Mapped {
    /// What a machine without a host does to physical addresses.
    pub const IDENTITY: Mapped =
        Mapped { start: Hex(0), bytes: 1 << 62, target: Hex(0), rights: Rights::ALL };

    /// The page that a walk for `address` has found.
    pub fn of_page(address: u64, page: Translation) -> Mapped {
        let (start, target) = (Hex(page.size.base(address)), Hex(page.frame.0));
        Mapped { start, bytes: page.size.bytes(), target, rights: page.rights & page.host_rights }
    }

    pub fn from_words(words: &[u64]) -> Option<Mapped> {
        let &[start, end, offset, rights] = words else { return None };
        let (bytes, target) = (end.wrapping_sub(start), Hex(start.wrapping_add(offset)));
        Some(Mapped { start: Hex(start), bytes, target, rights: Rights::from_bits(rights) })
    }

    pub fn words(self) -> Words {
        let Mapped { start: Hex(start), bytes, target: Hex(target), rights } = self;
        vec![start, start.wrapping_add(bytes), target.wrapping_sub(start), rights.bits()]
    }

    /// The page of `size` that holds `address`, if all of it lies within and leads to a frame.
    pub fn page(self, address: u64, size: PageSize) -> Option<Translation> {
        let within = size.base(address).wrapping_sub(self.start.0);
        let frame = self.target.0.wrapping_add(within);
        let fits = within < self.bytes && self.bytes - within >= size.bytes() && size.offset(frame) == 0;
        fits.then(|| Translation {
            frame: Hpa(frame),
            guest_frame: Gpa(frame),
            size,
            guest_size: size,
            rights: self.rights,
            host_rights: Rights::ALL,
            ..Translation::default()
        })
    }

    fn leads_on_to(self, next: Mapped) -> bool {
        let follows = |first: Hex, second: Hex| first.0.wrapping_add(self.bytes) == second.0;
        follows(self.start, next.start) && follows(self.target, next.target) && self.rights == next.rights
    }
}

/// Adds to `ranges` all that `table` maps of `addresses`, under entries that allow `rights`.
pub fn collect(
    cx: &mut Context,
    format: &Format,
    table: TableRef,
    addresses: RangeInclusive<u64>,
    rights: Rights,
    ranges: &mut Vec<Mapped>,
) -> Flow {
    let indices = format.index(table.level, *addresses.start())..=format.index(table.level, *addresses.end());
    cx.spend((indices.end() - indices.start()) / READS_PER_WRITE)?;
    for index in indices {
        let at = table.for_input(*addresses.start()).at_index(format, index);
        let (entry, span) = (cx.load(format, at), format.span(at.level));
        let rights = format.rights_under(rights, at.level, entry);
        match format.meaning(at.level, entry) {
            Meaning::Table(next) => {
                let part = at.input.0.max(*addresses.start())..=span.last(at.input.0).min(*addresses.end());
                collect(cx, format, at.below(next), part, rights, ranges)?;
            }
            Meaning::Page(frame) => {
                let target = Hex(frame | format.page_size(at.level, entry).offset(at.input.0));
                add(ranges, Mapped { start: at.input, bytes: span.bytes(), target, rights })?;
            }
            Meaning::Absent | Meaning::Malformed => {}
        }
    }
    Ok(())
}

fn add(ranges: &mut Vec<Mapped>, next: Mapped) -> Result<(), InputError> {
    match ranges.last_mut().filter(|last| last.leads_on_to(next)) {
        Some(last) => last.bytes += next.bytes,
        None => ranges.push(next),
    }
    if ranges.len() <= MAX_RANGES {
        return Ok(());
    }
    let message = format!(
        "The script would hear of more than {MAX_RANGES} separate ranges at once, which is the limit."
    );
    Err(InputError::new(message, "Populate less, or give the guest and the host more \"contiguity\"."))
}
