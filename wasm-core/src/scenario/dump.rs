//! A raw dump: root registers, and memory that the scenario lists or an image holds.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::Document;
use super::reader::{Either, Pairs, read};
use super::spelling::{Number, Size, whole_number};
use super::{ImageFile, PagerSpec, TraceStore};
use crate::input_error::{InputError, excerpt};
use crate::memory::FRAME;
use crate::paging::formats::MAX_PHYSICAL_BITS;

const MOST_RAM_RANGES: usize = 64;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RamSpec {
    /// A physical address.
    start: Number,
    size: Size,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Bytes {
    /// Pairs of hex digits, with or without spaces.
    bytes: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DumpRegisters {
    /// The guest's CR3, TTBR0 or satp, or the address of its root table. It is guest-physical, if there is a host.
    pub guest_root: Option<Number>,
    /// AArch64's TTBR1, or the address of its table, for the upper half of the address space.
    pub kernel_root: Option<Number>,
    /// The host's EPTP, nCR3, VTTBR or hgatp, or the address of its root table.
    pub host_root: Option<Number>,
}

#[derive(Clone, Debug)]
pub struct DumpItem {
    /// As the file spells it.
    pub key: String,
    /// Little-endian, and for an entry no more than its value needs.
    pub bytes: Vec<u8>,
    pub is_entry: bool,
}

pub struct Dump {
    pub image: Option<Rc<ImageFile>>,
    /// Its physical memory, in order, if that is known.
    pub ram: Vec<Range<u64>>,
    pub memory: BTreeMap<u64, DumpItem>,
    /// The guest's root is always there.
    pub registers: DumpRegisters,
    /// Each page as the file spells it, its number, and its frame's.
    pub pages: Vec<(String, u64, u64)>,
    pub pager: Option<PagerSpec>,
}

impl Dump {
    pub(super) fn new(document: &Document, store: &TraceStore) -> Result<Dump, InputError> {
        let in_memory = |error: InputError| error.at("memory");
        let (image, memory) = match &document.memory {
            Some(spec) if !spec["file"].is_null() => {
                let image = store
                    .find_image(&read(spec).map_err(in_memory)?)
                    .map_err(|error| in_memory(error.at("file")))?;
                (Some(image), BTreeMap::new())
            }
            Some(items) => {
                (None, read(items).and_then(|Pairs(items)| dump_items(&items)).map_err(in_memory)?)
            }
            None => (None, BTreeMap::new()),
        };
        let mut registers = document.registers.unwrap_or_default();
        let own_root =
            || image.as_ref()?.facts.cpus.iter().find_map(|cpu| cpu.root).map(|root| Number(root.0));
        registers.guest_root = registers.guest_root.or_else(own_root);
        if registers.guest_root.is_none() {
            let (message, hint) = match image {
                Some(_) => (
                    "The image does not say where its root table is.",
                    "Add \"registers\": { \"guestRoot\": … }, or import the image by itself to look for roots.",
                ),
                None => ("A dump needs its root table.", "Add \"registers\": { \"guestRoot\": … }."),
            };
            return Err(InputError::new(message, hint).at(if document.registers.is_some() {
                "registers"
            } else {
                "memory"
            }));
        }
        let pages = document.pages.iter().flat_map(|pages| &pages.0).map(|(key, frame)| {
            let page =
                whole_number(&key.as_str().into()).map_err(|error| error.at(key.as_str()).at("pages"))?;
            Ok((key.clone(), page, frame.0))
        });
        let ram = match &document.ram {
            Some(ram) => checked_ram(ram).map_err(|error| error.at("ram"))?,
            None => image.as_ref().map_or(Vec::new(), |file| with_narrowest_gaps_closed(file.image.ram())),
        };
        Ok(Dump {
            image,
            ram,
            memory,
            registers,
            pages: pages.collect::<Result<_, InputError>>()?,
            pager: document.pager.clone(),
        })
    }

    /// The keys of `machine` that its image supplies.
    pub fn implied_machine(&self) -> Value {
        let by_mode = self.registers.guest_root.map_or(0, |satp| satp.0 >> 60);
        let (guest, host) = match self.image.as_ref().and_then(|file| file.facts.format) {
            None => return json!({}),
            Some("sv39") if by_mode == 9 => ("sv48", "sv48x4"),
            Some("sv39") if by_mode == 10 => ("sv57", "sv57x4"),
            Some(guest @ ("sv32" | "sv39")) => (guest, "sv39x4"),
            Some(guest @ ("armv7" | "aarch64")) => (guest, "aarch64-s2"),
            Some(guest) => (guest, "ept"),
        };
        json!({ "guest": { "format": guest }, "host": { "format": host } })
    }
}

fn checked_ram(ranges: &[RamSpec]) -> Result<Vec<Range<u64>>, InputError> {
    InputError::unless_within("The number of ranges", ranges.len(), 1..=MOST_RAM_RANGES)?;
    let mut ram: Vec<Range<u64>> = Vec::new();
    for (index, &RamSpec { start: Number(start), size: Size(bytes) }) in ranges.iter().enumerate() {
        let end = start.saturating_add(bytes);
        if FRAME.offset(start | end) != 0
            || end > 1 << MAX_PHYSICAL_BITS
            || ram.last().is_some_and(|last| last.end > start)
        {
            let hint = "Give whole frames of 4 KiB, in order of address, with no overlap.";
            return Err(InputError::new("This cannot be a range of physical memory.", hint).at(index));
        }
        ram.push(start..end);
    }
    Ok(ram)
}

/// A dump that leaves out pages has thousands of ranges, and a host keeps a pool for each.
fn with_narrowest_gaps_closed(mut ram: Vec<Range<u64>>) -> Vec<Range<u64>> {
    let mut widest = FRAME.bytes();
    while ram.len() > MOST_RAM_RANGES {
        ram.dedup_by(|next, last| {
            let joins = next.start - last.end <= widest;
            last.end = if joins { next.end } else { last.end };
            joins
        });
        widest *= 2;
    }
    ram
}

fn dump_items(items: &[(String, Either<Number, Bytes>)]) -> Result<BTreeMap<u64, DumpItem>, InputError> {
    let mut memory: BTreeMap<u64, DumpItem> = BTreeMap::new();
    for (key, contents) in items {
        let here = |error: InputError| error.at(key.as_str());
        let address = whole_number(&key.as_str().into()).map_err(here)?;
        let (bytes, is_entry) = match contents {
            Either::Short(Number(entry)) => {
                (entry.to_le_bytes()[..=entry.checked_ilog2().unwrap_or(0) as usize / 8].to_vec(), true)
            }
            Either::Long(Bytes { bytes }) => {
                (hex_bytes(bytes).map_err(|error| here(error.at("bytes")))?, false)
            }
        };
        let before_end = memory.range(..address.saturating_add(bytes.len() as u64)).next_back();
        if let Some((_, other)) =
            before_end.filter(|(start, other)| start.saturating_add(other.bytes.len() as u64) > address)
        {
            let message = format!("This overlaps what \"{}\" sets.", excerpt(&other.key));
            return Err(here(InputError::new(message, "Give each byte one value.")));
        }
        if !bytes.is_empty() {
            memory.insert(address, DumpItem { key: key.clone(), bytes, is_entry });
        }
    }
    Ok(memory)
}

fn hex_bytes(text: &str) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    for word in text.split(|letter: char| letter.is_whitespace() || letter == ',') {
        let digits: Option<Vec<u32>> =
            word.trim_start_matches("0x").replace('_', "").chars().map(|digit| digit.to_digit(16)).collect();
        let digits = digits.filter(|digits| digits.len().is_multiple_of(2)).ok_or_else(|| {
            let message = format!(
                "\"{}\", after {} bytes, is not whole bytes in hexadecimal.",
                excerpt(word),
                bytes.len()
            );
            InputError::new(message, "Write two digits per byte, such as \"7f 0d 88\".")
        })?;
        bytes.extend(digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8));
    }
    Ok(bytes)
}
