//! One line of a trace, in each of the ways that tools write it.

use serde::{Deserialize, Serialize};

use super::Base;
use super::words::{has_letters, hex_value, is_number, is_remark, kind_of, unquoted, words};
use crate::paging::AccessKind::{self, Execute, Read, Write};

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
    /// gem5's decoded packets, in decimal: "r,4096,64,100".
    Gem5,
    /// "0041f7a0 R".
    AddressKind,
    /// "W 3212859348".
    KindAddress,
    /// One number on each line.
    List,
    /// Any other table, such as DynamoRIO's memtrace: "0x400810,w,8,0x602040".
    Columns,
    /// Numbers in a row: "7, 0, 1, 2".
    ReferenceString,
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
    /// Several reads, for `reference_string` to give.
    References,
    /// A record of a prefetch, a flush or the like, which translates nothing that must succeed.
    PassedOver,
    OtherProcess,
    /// The names of the columns.
    Heading,
    /// Something that the tool itself writes between records.
    Remark,
    /// What the traced program printed.
    Foreign,
    Wrong,
}

impl Dialect {
    /// Its name in a scenario, and a record of it.
    pub fn described(self) -> (&'static str, &'static str) {
        match self {
            Dialect::Lackey => ("lackey", " L 7ff000398,8"),
            Dialect::Dynamorio => ("dynamorio", "read 8 byte(s) @ 0x7ff000398"),
            Dialect::Pin => ("pin", "0x400810: R 0x602040"),
            Dialect::Dinero => ("dinero", "0 408ed4"),
            Dialect::Gem5 => ("gem5", "r,4096,64,100"),
            Dialect::Columns => ("columns", "0x400810 R 0x602040"),
            Dialect::ReferenceString => ("reference-string", "7, 0, 1, 2"),
            Dialect::AddressKind => ("address-kind", "0041f7a0 R"),
            Dialect::KindAddress => ("kind-address", "W 3212859348"),
            Dialect::List => ("list", "16916"),
        }
    }

    /// None where tools differ, so that each file must tell.
    pub fn base(self) -> Option<Base> {
        match self {
            Dialect::Lackey | Dialect::Dynamorio | Dialect::Pin | Dialect::Dinero => Some(Base::Hex),
            Dialect::Gem5 => Some(Base::Decimal),
            _ => None,
        }
    }

    /// For those that are not tables, which a `Layout` reads.
    pub fn read(self, line: &str) -> Line<'_> {
        // First, as nearly every line of the longest traces is one of these.
        if let Some(record) = (self == Dialect::Lackey).then(|| lackey_record(line.trim_ascii())).flatten() {
            return Line::Record(record);
        }
        let text = unquoted(line);
        let line = match self {
            Dialect::Lackey => Some(between_lackeys_records(text)),
            _ if is_remark(text) => Some(Line::Remark),
            Dialect::Dynamorio => dynamorio(text),
            Dialect::Dinero => dinero(text),
            Dialect::Gem5 => gem5(text),
            Dialect::Pin => pin(text).map(Line::Record),
            _ => reference_string(text).map(|_| Line::References),
        };
        line.unwrap_or(Line::Wrong)
    }

    /// Whether the tool would write this line. It reads more, but that may have its columns in another order.
    pub fn is_typical(self, text: &str) -> bool {
        let record = match self.read(text) {
            Line::Record(record) if record.bytes <= 512 => Some(record),
            Line::PassedOver => None,
            _ => return false,
        };
        match self {
            Dialect::Lackey => {
                lackey_record(text).is_some_and(|record| record.bytes <= 32 || record.bytes.is_power_of_two())
            }
            Dialect::Pin => {
                record.is_some_and(|record| has_letters(record.address) && record.address.len() > 4)
            }
            Dialect::Gem5 => record.is_none_or(|record| {
                record.bytes.is_power_of_two() && (record.address.len() > 1 || record.address == "0")
            }),
            Dialect::Dinero => {
                // As hexadecimal sizes, 16, 32 and 64 would be odd ones.
                let is_further = |word: &str| {
                    kind_of(word).is_some()
                        || is_number(word) && (word.len() > 2 || ["16", "32", "64"].contains(&word))
                };
                let rest = words(text).skip(2);
                !rest.clone().any(is_further) && rest.filter(|word| is_number(word)).count() < 2
            }
            _ => true,
        }
    }
}

pub fn record(kind: AccessKind, address: &str, bytes: u64) -> Option<Record<'_>> {
    is_number(address).then_some(Record { kind, address, bytes })
}

fn between_lackeys_records(text: &str) -> Line<'_> {
    let is_valgrinds = |fence| {
        let process = text.strip_prefix(fence).and_then(|rest: &str| rest.split_once(fence));
        process.is_some_and(|(process, _)| process.trim_end().ends_with(|digit: char| digit.is_ascii_digit()))
    };
    if ["==", "--", "**"].into_iter().any(is_valgrinds) || text.starts_with("SB ") {
        return Line::Remark;
    }
    // Output that ends without a newline has the next record glued to it. Valgrind pads addresses to eight digits.
    let mut glued = ["I  ", " L ", " S ", " M "]
        .into_iter()
        .filter_map(|mark| lackey_record(text[text.rfind(mark)?..].trim_ascii()));
    match (lackey_record(text).or(glued.find(|record| record.address.len() >= 8)), is_remark(text)) {
        (Some(record), false) => return Line::Record(record),
        // A person may have struck it out, or the program have printed the #.
        (Some(_), true) => return Line::Foreign,
        (None, true) => return Line::Remark,
        (None, false) => {}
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
fn dynamorio(text: &str) -> Option<Line<'_>> {
    let Some((before, after)) = text.split_once(" byte(s) @") else {
        let is_marker = ["<", "Output format", "View tool", ": total ", "Trace invariant"]
            .iter()
            .any(|mark| text.contains(mark));
        let is_cut = words(text).any(|word| ["read", "write", "ifetch"].contains(&word));
        // The rest of a long instruction's bytes.
        let continues = text.rsplit_once("    ").is_some_and(|(_, bytes)| words(bytes).all(is_number));
        return (is_marker || !is_cut).then_some(if is_marker || continues {
            Line::Remark
        } else {
            Line::Foreign
        });
    };
    let mut before = before.split_ascii_whitespace().rev();
    let (bytes, kind) = (before.next()?.parse().ok()?, kind_of(before.next()?));
    let Some(kind) = kind else { return Some(Line::PassedOver) };
    record(kind, after.split_ascii_whitespace().next()?, bytes).map(Line::Record)
}

/// [id,] command, address, size, [flags,] tick [, pc]. Any command but a read or a write is "u".
fn gem5(text: &str) -> Option<Line<'_>> {
    let mut words = words(text);
    let command = words.by_ref().take(2).find(|word| has_letters(word))?;
    let (address, bytes, _tick) =
        (words.next()?, words.next()?.parse().ok()?, words.next()?.parse::<u64>().ok()?);
    let kind = match command {
        _ if has_letters(address) || words.any(has_letters) => return None,
        "r" => Read,
        "w" => Write,
        "u" => return Some(Line::PassedOver),
        _ => return None,
    };
    record(kind, address, bytes).map(Line::Record)
}

/// The numbers of a line that has only those, perhaps after words such as "Reference string:".
pub fn reference_string(text: &str) -> Option<impl Iterator<Item = &str>> {
    let is_title = |title: &str| !title.contains(|digit: char| digit.is_ascii_digit());
    let numbers =
        text.split_once([':', '=']).filter(|(title, _)| is_title(title)).map_or(text, |(_, rest)| rest);
    // Such as "(1, 21), (2, 22)", "1:21 2:22" or "1 21, 2 22".
    let has_pairs = numbers.matches(['(', '[']).count() > 1
        || numbers.contains(':')
        || numbers.contains([',', ';']) && numbers.split([',', ';']).all(|item| words(item).count() > 1);
    let numbers = words(numbers.trim_end_matches('.'));
    (!is_remark(text) && !has_pairs && numbers.clone().next().is_some() && numbers.clone().all(is_number))
        .then_some(numbers)
}

fn pin(text: &str) -> Option<Record<'_>> {
    let (pointer, rest) = text.split_once(':')?;
    let mut words = words(rest.split(';').next()?);
    let (kind, address) = (kind_of(words.next()?).filter(|_| is_number(pointer))?, words.next()?);
    record(kind, address, words.next().and_then(|size| size.parse().ok()).unwrap_or(1))
}

/// Only the extended form has a size, which is hexadecimal. Its other labels are for caches alone.
fn dinero(text: &str) -> Option<Line<'_>> {
    let mut words = words(text);
    let (label, address) = (words.next()?, words.next()?);
    let mut size = || words.next().and_then(hex_value);
    let (kind, bytes) = match label {
        "0" => (Read, 1),
        "1" => (Write, 1),
        "2" => (Execute, 1),
        "r" => (Read, size()?),
        "w" => (Write, size()?),
        "i" => (Execute, size()?),
        "3" | "4" | "5" | "m" | "c" | "v" if is_number(address) => return Some(Line::PassedOver),
        _ => return None,
    };
    record(kind, address, bytes).map(Line::Record)
}
