//! The layout of a table whose columns have names: in a heading, before each value, or in the scenario.

use super::Base;
use super::columns::{Layout, delimited};
use super::words::{DELIMITERS, cells, is_number, is_remark, kind_of};
use crate::input_error::InputError;
use crate::paging::AccessKind::{Execute, Read, Write};

/// A heading is looked for in this many lines.
const HEADING_LINES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Address,
    Page,
    Kind,
    Size,
    Process,
    Other,
}

/// The first role that one of a name's words has, so that "instr address" and "page size" are no addresses.
fn role_of(name: &str) -> Option<Role> {
    const WORDS: [(Role, &str); 8] = [
        (Role::Size, "size sz bytes len length width"),
        (Role::Other, "pc ip rip eip instr instruction inst insn pa paddr phys physical frame pfn fault hit"),
        (Role::Kind, "kind type op operation rw cmd command label read write store isread iswrite"),
        (Role::Page, "page pages vpn"),
        (Role::Address, "address addresses addr adr va vaddr gva ea virtual virt"),
        (Role::Kind, "access"),
        (Role::Process, "pid process proc asid"),
        (Role::Other, "other time timestamp tick cycle cycles core cpu thread tid value data id index seq"),
    ];
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_ascii_uppercase() && before.is_ascii_lowercase()).then_some(' '));
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let spaced = spaced.replace("w rite", "write").replace("r w", "rw").replace("in bytes", "");
    let has = |known: &str| spaced.split(' ').any(|word| known.split(' ').any(|known| known == word));
    WORDS.into_iter().find_map(|(role, known)| has(known).then_some(role))
}

fn split(text: &str, delimiter: Option<char>) -> Vec<&str> {
    delimiter.map_or_else(|| cells(text).collect(), |delimiter| delimited(text, delimiter).collect())
}

/// Nothing, unless just one name is an address's. `row` is the first record.
fn named(names: &[&str], row: &[&str]) -> Option<Layout> {
    let roles: Vec<_> = names.iter().map(|name| role_of(name)).collect();
    let all = |role| (0..roles.len()).filter(|&column| roles[column] == Some(role)).collect::<Vec<_>>();
    let (addresses, kinds) = (all(Role::Address), all(Role::Kind));
    let counts_pages = addresses.is_empty();
    let [address] = (if counts_pages { all(Role::Page) } else { addresses })[..] else { return None };
    let is_spelled = |column: &usize| row.get(*column).is_some_and(|cell| kind_of(cell).is_some());
    let unnamed = (0..roles.len()).filter(|&column| roles[column].is_none());
    let kind = kinds.iter().copied().chain(unnamed).find(is_spelled).or(kinds.first().copied());
    let says = |column: usize, word| names[column].to_ascii_lowercase().contains(word);
    Some(Layout {
        address,
        kind,
        size: all(Role::Size).into_iter().find(|&column| !says(column, "page")),
        process: all(Role::Process)
            .first()
            .and_then(|&column| Some((column, (*row.get(column)?).to_owned()))),
        width: names.len(),
        codes: match kind.filter(|column| !is_spelled(column)) {
            None => &[],
            Some(column) if says(column, "read") && !says(column, "write") => &[Write, Read],
            Some(_) => &[Read, Write, Execute],
        },
        has_opcodes: kind.is_some_and(|column| says(column, "/opcode")),
        counts_pages,
        base: [("hex", Base::Hex), ("dec", Base::Decimal)]
            .into_iter()
            .find_map(|(word, base)| says(address, word).then_some(base)),
        ..Layout::default()
    })
}

/// From a scenario's `columns`.
pub fn given(names: &[String], lines: &[&str]) -> Result<Layout, InputError> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut rows = lines.iter().filter(|line| !is_remark(line)).map(|line| split(line, None));
    let row = rows.find(|row| row.iter().any(|cell| is_number(cell))).unwrap_or_default();
    let layout = named(&names, &row).ok_or_else(|| {
        InputError::new(
            "Just one of the trace's \"columns\" must be the address.",
            "Name each in order: address or page, kind, size, or other.",
        )
    })?;
    // Further columns need no names.
    Ok(Layout { width: layout.width.max(row.len()), ..layout })
}

/// From the last line before the records that names their columns, even in a comment.
pub fn headed(lines: &[&str]) -> Option<Layout> {
    (0..lines.len().min(HEADING_LINES)).rev().find_map(|index| {
        let first = lines[index + 1..].iter().find(|line| !is_remark(line))?;
        let layout = under_heading(lines[index].trim_start_matches(['#', '%', '/', ' ']), first)?;
        Some(Layout { heading: Some(lines[index].to_owned()), ..layout })
    })
}

fn under_heading(heading: &str, first: &str) -> Option<Layout> {
    let heading = heading.strip_prefix("Format:").unwrap_or(heading);
    let own = DELIMITERS.into_iter().chain(['\t']).find(|&delimiter| heading.contains(delimiter));
    let bracketed = heading.split('<').skip(1).filter_map(|rest| rest.split('>').next()).collect();
    let aligned = heading.split("  ").filter(|name| !name.trim().is_empty()).collect();
    let readings = [
        (bracketed, None),
        (split(heading, own), own),
        (split(heading, own), None),
        (split(heading, None), None),
        (aligned, None),
    ];
    readings.into_iter().find_map(|(names, delimiter): (Vec<&str>, _)| {
        let row = split(first, delimiter);
        let known = names.iter().filter(|name| role_of(name).is_some()).count();
        // A title such as "Address trace" names no columns.
        let is_heading = (own.is_some() || known >= names.len().min(2))
            && !names.iter().any(|name| name.starts_with(|letter: char| letter.is_ascii_digit()));
        let layout = named(&names, &row).filter(|_| is_heading && names.len() == row.len())?;
        is_number(row[layout.address]).then_some(Layout { delimiter, ..layout })
    })
}

/// From a row such as "pc=0x400810 op=R addr=0x602040".
pub fn labelled(row: &[&str]) -> Option<Layout> {
    let is_label = |cell: &str| kind_of(cell).is_none() && !is_number(cell);
    let labels = [""].iter().chain(row).map(|&cell| if is_label(cell) { cell } else { "" });
    let layout = named(&labels.take(row.len()).collect::<Vec<_>>(), row)?;
    (is_number(row[layout.address]) && layout.kind.is_some()).then_some(layout)
}
