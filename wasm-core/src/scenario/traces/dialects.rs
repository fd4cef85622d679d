//! One line of a trace, in each of the ways that tools write it.

use serde::{Deserialize, Serialize};

use super::Base;
use crate::paging::AccessKind::{self, Execute, Read, Write};

/// Where two read a file equally well, the earlier is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    /// Valgrind's lackey and the CMU cache lab: " L 7ff000398,8".
    Lackey,
    /// DynamoRIO's view: "… write 8 byte(s) @ 0x7fff9a9e3528 …".
    Dynamorio,
    /// Pin's pinatrace: "0x400810: R 0x602040".
    Pin,
    /// "2 408ed4", or "r 408ed4 4".
    Dinero,
    /// "0041f7a0 R".
    AddressKind,
    /// "W 3212859348".
    KindAddress,
    /// One number on each line.
    List,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub kind: AccessKind,
    /// Hexadecimal digits, perhaps after 0x.
    pub address: &'a str,
    pub bytes: u64,
}

#[derive(Clone, Copy)]
pub enum Line<'a> {
    Record(Record<'a>),
    /// Something that the tool itself writes between records.
    Remark,
    /// What the traced program printed.
    Foreign,
    Wrong,
}

impl Dialect {
    pub const ALL: [Dialect; 7] = {
        use Dialect::*;
        [Lackey, Dynamorio, Pin, Dinero, AddressKind, KindAddress, List]
    };

    /// Its name in a scenario, and a record of it.
    pub fn described(self) -> (&'static str, &'static str) {
        match self {
            Dialect::Lackey => ("lackey", " L 7ff000398,8"),
            Dialect::Dynamorio => ("dynamorio", "read 8 byte(s) @ 0x7ff000398"),
            Dialect::Pin => ("pin", "0x400810: R 0x602040"),
            Dialect::Dinero => ("dinero", "0 408ed4"),
            Dialect::AddressKind => ("address-kind", "0041f7a0 R"),
            Dialect::KindAddress => ("kind-address", "W 3212859348"),
            Dialect::List => ("list", "16916"),
        }
    }

    /// None where tools differ, so that each file must tell.
    pub fn base(self) -> Option<Base> {
        (!matches!(self, Dialect::AddressKind | Dialect::KindAddress | Dialect::List)).then_some(Base::Hex)
    }

    pub fn read(self, line: &str) -> Line<'_> {
        let text = line.trim_ascii();
        // First, as nearly every line of the longest traces is one of these.
        if let Some(record) = (self == Dialect::Lackey).then(|| lackey_record(text)).flatten() {
            return Line::Record(record);
        }
        if text.starts_with(['#', '%', '`']) || text.starts_with("//") || words(text).next().is_none() {
            return Line::Remark;
        }
        match self {
            Dialect::Lackey => between_lackeys_records(text),
            Dialect::Dynamorio => dynamorio(text),
            Dialect::Dinero => dinero(text).unwrap_or(Line::Wrong),
            Dialect::Pin => pin(text).map_or(Line::Wrong, Line::Record),
            _ => self.columns(text).map_or(Line::Wrong, Line::Record),
        }
    }

    /// The address and the kind in either order, and then perhaps a size; or the address alone.
    fn columns(self, text: &str) -> Option<Record<'_>> {
        let mut words = words(text).take_while(|word| !word.starts_with('#'));
        let (first, second) = (words.next()?, words.next());
        let (kind, address) = match (self, second) {
            (Dialect::List, None) => (Read, first),
            (Dialect::AddressKind, Some(kind)) => (kind_of(kind)?, first),
            (Dialect::KindAddress, Some(address)) => (kind_of(first)?, address),
            _ => return None,
        };
        record(kind, address, words.next().and_then(|size| size.parse().ok()).unwrap_or(1))
    }
}

/// Columns may be parted by spaces or, as a spreadsheet saves them, by commas or semicolons, and be quoted.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',', ';', '"', '\u{a0}']).filter(|word| !word.is_empty())
}

pub fn without_prefix(address: &str) -> Option<&str> {
    address.strip_prefix("0x").or_else(|| address.strip_prefix("0X"))
}

fn is_address(word: &str) -> bool {
    let digits = without_prefix(word).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn record(kind: AccessKind, address: &str, bytes: u64) -> Option<Record<'_>> {
    is_address(address).then_some(Record { kind, address, bytes })
}

/// A modify is one access, which needs the right to write.
fn kind_of(word: &str) -> Option<AccessKind> {
    const NAMES: [(AccessKind, &[&str]); 3] = [
        (Read, &["r", "l", "read", "load"]),
        (Write, &["w", "s", "m", "write", "store", "modify"]),
        (Execute, &["i", "x", "ifetch", "fetch", "instr", "execute"]),
    ];
    NAMES
        .into_iter()
        .find_map(|(kind, names)| names.iter().any(|name| name.eq_ignore_ascii_case(word)).then_some(kind))
}

fn between_lackeys_records(text: &str) -> Line<'_> {
    let is_valgrinds = |fence| text.strip_prefix(fence).is_some_and(|rest: &str| rest.contains(fence));
    if ["==", "--", "**"].into_iter().any(is_valgrinds) || text.starts_with("SB ") {
        return Line::Remark;
    }
    // Output that ends without a newline has the next record glued to it. Valgrind pads addresses to eight digits.
    let mut glued = ["I  ", " L ", " S ", " M "]
        .into_iter()
        .filter_map(|mark| lackey_record(text[text.rfind(mark)?..].trim_ascii()));
    if let Some(record) = glued.find(|record| record.address.len() >= 8) {
        return Line::Record(record);
    }
    let mut words = text.split_ascii_whitespace();
    let is_marked = words
        .next()
        .is_some_and(|kind| kind.len() == 1 && kind.starts_with(|kind: char| kind.is_ascii_uppercase()));
    let has_figures = words
        .next()
        .is_none_or(|word| word.contains(',') || word.contains(|digit: char| digit.is_ascii_digit()));
    if is_marked && has_figures && words.next().is_none() { Line::Wrong } else { Line::Foreign }
}

fn lackey_record(text: &str) -> Option<Record<'_>> {
    let kind = match text.as_bytes() {
        [b'I' | b'i', b' ' | b'\t', ..] => Execute,
        [b'L' | b'l', b' ' | b'\t', ..] => Read,
        [b'S' | b'M' | b's' | b'm', b' ' | b'\t', ..] => Write,
        _ => return None,
    };
    let (address, rest) = text[2..].split_at(text[2..].bytes().position(|byte| byte == b',')?);
    record(
        kind,
        address.trim_ascii(),
        rest[1..].parse().ok().or_else(|| rest[1..].split_ascii_whitespace().next()?.parse().ok())?,
    )
}

/// The columns before the kind differ from version to version.
fn dynamorio(text: &str) -> Line<'_> {
    let Some((before, after)) = text.split_once(" byte(s) @") else { return Line::Remark };
    let mut before = before.split_ascii_whitespace().rev();
    let (bytes, kind) = (before.next().and_then(|size| size.parse().ok()), before.next().and_then(kind_of));
    match (kind, bytes, after.split_ascii_whitespace().next()) {
        // Prefetches and flushes translate nothing that must succeed.
        (None, Some(_), _) => Line::Remark,
        (Some(kind), Some(bytes), Some(address)) => {
            record(kind, address, bytes).map_or(Line::Wrong, Line::Record)
        }
        _ => Line::Wrong,
    }
}

fn pin(text: &str) -> Option<Record<'_>> {
    let (pointer, rest) = text.split_once(':')?;
    let mut words = words(rest.split(';').next()?);
    let (kind, address) = (kind_of(words.next()?).filter(|_| is_address(pointer))?, words.next()?);
    record(kind, address, words.next().and_then(|size| size.parse().ok()).unwrap_or(1))
}

/// Only the extended form has a size, which is hexadecimal. Its other labels are for caches alone.
fn dinero(text: &str) -> Option<Line<'_>> {
    let mut words = words(text);
    let (label, address) = (words.next()?, words.next()?);
    let mut size =
        || words.next().and_then(|size| u64::from_str_radix(without_prefix(size).unwrap_or(size), 16).ok());
    let (kind, bytes) = match label {
        "0" => (Read, 1),
        "1" => (Write, 1),
        "2" => (Execute, 1),
        "r" => (Read, size()?),
        "w" => (Write, size()?),
        "i" => (Execute, size()?),
        "3" | "4" | "5" | "m" | "c" | "v" if is_address(address) => return Some(Line::Remark),
        _ => return None,
    };
    record(kind, address, bytes).map(Line::Record)
}

/// The one with most records in the head of a file, where a line counts only for the first that can read it.
pub fn likeliest_dialect(head: &str) -> Dialect {
    let mut votes = [0; Dialect::ALL.len()];
    for line in head.split(['\n', '\r']).take(10_000) {
        if line.starts_with("==") && line.contains("Lackey") {
            return Dialect::Lackey;
        }
        if let Some(dialect) =
            Dialect::ALL.into_iter().find(|dialect| matches!(dialect.read(line), Line::Record(_)))
        {
            votes[dialect as usize] += 1;
        }
    }
    Dialect::ALL.into_iter().rev().max_by_key(|&dialect| votes[dialect as usize]).unwrap_or(Dialect::Lackey)
}
