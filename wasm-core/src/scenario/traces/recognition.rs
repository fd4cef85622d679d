//! Telling from the head of a file how its lines are to be read.

use std::collections::BTreeMap;

use super::TraceSpec;
use super::columns::Layout;
use super::dialects::{Dialect, Line, reference_string};
use super::headings::{given, headed, labelled};
use super::inference::{Row, inferred};
use super::words::{
    cells, has_letters, is_number, is_remark, kind_of, looks_hex, unquoted, value, without_prefix, words,
};
use crate::input_error::{InputError, excerpt};

const HEAD_LINES: usize = 10_000;
/// No table has more columns than this.
const MAX_COLUMNS: usize = 32;

/// How a trace will be read, as told from its first part.
pub struct Reading {
    pub dialect: Dialect,
    /// For the dialects that are tables.
    pub layout: Option<Layout>,
    /// No line of the head is a record of any dialect.
    pub is_unknown: bool,
    pub counts_pages: bool,
}

impl Reading {
    fn of(dialect: Dialect) -> Reading {
        Reading { dialect, layout: None, is_unknown: false, counts_pages: false }
    }

    fn table(layout: Layout) -> Reading {
        let (dialect, counts_pages) = (layout.dialect(), layout.counts_pages);
        Reading { counts_pages, layout: Some(layout), ..Reading::of(dialect) }
    }

    /// Small numbers in a row are a textbook's pages.
    fn reference_string(lines: &[&str]) -> Reading {
        let is_page = |word| !has_letters(word) && value(word) < Some(256) || word.len() == 1;
        let counts_pages = lines.iter().filter_map(|line| reference_string(line)).flatten().all(is_page);
        Reading { counts_pages, ..Reading::of(Dialect::ReferenceString) }
    }

    pub fn addresses_in<'a>(&self, head: &'a str) -> Vec<&'a str> {
        let mut addresses = Vec::new();
        for line in lines_of(head) {
            match self.read(line) {
                Line::Record(record) => addresses.push(record.address),
                Line::References => addresses.extend(reference_string(unquoted(line)).into_iter().flatten()),
                _ => {}
            }
        }
        addresses
    }

    #[inline]
    pub fn read<'a>(&self, line: &'a str) -> Line<'a> {
        let Some(layout) = &self.layout else { return self.dialect.read(line) };
        let text = unquoted(line);
        match text {
            _ if layout.heading.as_deref() == Some(text) => Line::Heading,
            _ if is_remark(text) => Line::Remark,
            _ => layout.read(text),
        }
    }
}

fn lines_of(head: &str) -> impl Iterator<Item = &str> {
    head.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')).take(HEAD_LINES)
}

/// An error comes with the number of a line that shows its cause.
pub fn recognize(spec: &TraceSpec, head: &str) -> Result<Reading, (Option<u64>, InputError)> {
    let lines: Vec<&str> = lines_of(head).map(unquoted).collect();
    if let Some(names) = &spec.columns {
        return given(names, &lines).map(Reading::table).map_err(|error| (None, error));
    }
    let table = Table::of(&lines);
    let fixed = |kind: Option<usize>, address| {
        let rows = if table.kind == kind && kind.is_some() { &table.rows[..] } else { &[] };
        Reading::table(inferred(rows, kind, Some(address)).unwrap_or_default())
    };
    match spec.dialect {
        Some(Dialect::AddressKind) => return Ok(fixed(Some(1), 0)),
        Some(Dialect::KindAddress) => return Ok(fixed(Some(0), 1)),
        Some(Dialect::List) => return Ok(fixed(None, 0)),
        Some(Dialect::ReferenceString) => return Ok(Reading::reference_string(&lines)),
        None | Some(Dialect::Columns) => {}
        Some(dialect) => return Ok(Reading::of(dialect)),
    }
    let tool = tool_of(&lines, &table).filter(|_| spec.dialect.is_none());
    match (tool, headed(&lines)) {
        (Some(tool), Some(layout)) if agrees(tool, &layout) => Ok(Reading::of(tool)),
        (_, Some(layout)) => Ok(Reading::table(layout)),
        (Some(tool), _) => Ok(Reading::of(tool)),
        // Lackey's records may follow any amount of the program's own output.
        _ if table.rows.is_empty() && !is_reference_string(&lines) => {
            Ok(Reading { is_unknown: true, ..Reading::of(Dialect::Lackey) })
        }
        _ => table.reading(&lines),
    }
}

fn agrees(tool: Dialect, layout: &Layout) -> bool {
    let own = if tool == Dialect::Pin { (2, Some(1)) } else { (1, Some(0)) };
    (layout.address, layout.kind) == own && !layout.counts_pages && layout.base.is_none()
}

/// The tool that wrote most of the lines. Where a table of some other meaning would look alike, nearly all.
fn tool_of(lines: &[&str], table: &Table) -> Option<Dialect> {
    if lines.iter().any(|line| line.starts_with("==") && line.contains("Lackey")) {
        return Some(Dialect::Lackey);
    }
    let votes = |dialect: Dialect| lines.iter().filter(|line| dialect.is_typical(line)).count();
    let rows = table.rows.len();
    [Dialect::Dynamorio, Dialect::Lackey, Dialect::Pin, Dialect::Gem5, Dialect::Dinero].into_iter().find(
        |&tool| match (tool, votes(tool)) {
            (_, 0) => false,
            (Dialect::Dynamorio, _) => true,
            (Dialect::Lackey, votes) => votes * 2 >= rows || table.kind.is_none(),
            (Dialect::Pin, votes) => votes * 2 >= rows,
            (_, votes) => votes * 20 >= rows * 19 && (tool == Dialect::Gem5 || is_dinero(lines)),
        },
    )
}

/// "1 21" could as well be a process and a page, and "r 4096 8" be decimal.
fn is_dinero(lines: &[&str]) -> bool {
    let typical = lines.iter().filter(|line| Dialect::Dinero.is_typical(line));
    let rows: Vec<Row> = typical.map(|line| words(line).take(2).collect()).collect();
    let count = |test: &dyn Fn(&str, &str) -> bool| rows.iter().filter(|row| test(row[0], row[1])).count();
    let is_hex = count(&|_, address| looks_hex(address)) > 0;
    let is_aligned =
        count(&|_, address| address.len() > 1 && address.ends_with(['0', '4', '8'])) == rows.len();
    if count(&|label, _| has_letters(label)) > 0 {
        return is_hex || is_aligned;
    }
    let has_reads = count(&|label, _| label == "0") > 0;
    let is_mixed = count(&|label, _| label != rows[0][0]) > 0;
    let is_long =
        |digits| count(&|_, address| without_prefix(address).unwrap_or(address).len() >= digits) > 0;
    let has_odd_labels = !has_reads && is_mixed && (rows.len() > 3 || !is_long(5))
        || rows.len() > 3 && count(&|label, _| label > "2") * 5 > rows.len();
    let is_plausible = is_aligned && has_reads && (!is_mixed || is_long(4)) || rows.len() == 1 && is_long(4);
    !has_odd_labels && (is_hex || is_plausible)
}

/// One row of numbers, or one that was wrapped.
fn is_reference_string(lines: &[&str]) -> bool {
    let rows: Vec<(&str, Row)> =
        lines.iter().filter_map(|&line| Some((line, reference_string(line)?.collect()))).collect();
    let is_small = |word: &&str| word.len() <= 2;
    match &rows[..] {
        [] => false,
        [(line, row)] => row.len() > 3 || row.len() == 3 && (line.contains(", ") || row.iter().all(is_small)),
        [(line, row), ..] => {
            let is_ragged = rows.last().is_some_and(|(_, last)| last.len() != row.len());
            line.ends_with(',') && row.len() > 2 && (is_ragged || line.contains(", "))
                || row.len() > (if line.contains(", ") { 3 } else { 5 })
                    && rows.iter().all(|(_, row)| row.iter().all(is_small))
        }
    }
}

/// The lines that have the commonest shape: a kind in the same column, or else as many numbers.
struct Table<'a> {
    kind: Option<usize>,
    rows: Vec<Row<'a>>,
    /// The index of the first among the lines.
    first: usize,
}

impl<'a> Table<'a> {
    fn of(lines: &[&'a str]) -> Table<'a> {
        let mut shapes: BTreeMap<(Option<usize>, usize), Table> = BTreeMap::new();
        for (first, line) in lines.iter().enumerate().filter(|(_, line)| !is_remark(line)) {
            let mut row: Row = cells(line).take(MAX_COLUMNS).collect();
            row.truncate(row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
            let kind = row.iter().position(|cell| kind_of(cell).is_some());
            let is_figure =
                |cell: &&str| is_number(cell) || cell.bytes().all(|byte| b"0123456789.".contains(&byte));
            if row.iter().any(|cell| is_number(cell)) && (kind.is_some() || row.iter().all(is_figure)) {
                let shape = (kind, if kind.is_some() { 0 } else { row.len() });
                shapes.entry(shape).or_insert(Table { kind, rows: Vec::new(), first }).rows.push(row);
            }
        }
        let commonest =
            shapes.into_values().max_by_key(|table| (table.rows.len(), table.kind.is_some(), !table.first));
        commonest.unwrap_or(Table { kind: None, rows: Vec::new(), first: 0 })
    }

    fn reading(&self, lines: &[&str]) -> Result<Reading, (Option<u64>, InputError)> {
        let refuse = |index: usize, fault: &str, hint: &str| {
            Err((
                Some(index as u64 + 1),
                InputError::new(format!("\"{}\" {fault}.", excerpt(lines[index])), hint),
            ))
        };
        if let Some(index) = thousands(lines) {
            return refuse(
                index,
                "could be several numbers, or one with commas between its thousands",
                "Remove the commas, or put a space after each.",
            );
        }
        if self.kind.is_none() && is_reference_string(lines) {
            return Ok(Reading::reference_string(lines));
        }
        if self.rows.iter().all(|row| row.iter().filter(|cell| kind_of(cell).is_some()).count() > 1) {
            return refuse(
                self.first,
                "has more than one kind of access",
                "Put each access on a line of its own, or name the trace's \"columns\".",
            );
        }
        if let Some(layout) = labelled(&self.rows[0]).or_else(|| inferred(&self.rows, self.kind, None)) {
            return Ok(Reading::table(layout));
        }
        if self.kind.is_none()
            && self.rows[0].len() == 2
            && self.rows.iter().all(|row| row[0].len() <= 5 && !has_letters(row[0]))
        {
            let is_odd = |line: &&str| matches!(Dialect::Dinero.read(line), Line::Wrong);
            return refuse(
                lines[self.first..].iter().position(is_odd).map_or(self.first, |index| self.first + index),
                "is ambiguous: its first number could be a process, a time or a kind of access, and its second a page or an address",
                "Name the columns in a first line, such as \"time page\" or \"kind address\", or set the \"dialect\" to \"dinero\". A trace is of one process.",
            );
        }
        refuse(
            self.first,
            "is ambiguous: more than one of its columns could be the address",
            "Name the columns in a first line, such as \"pc kind address size\", or in the trace's \"columns\".",
        )
    }
}

/// The first line with a comma, if every comma stands as in 16,916.
fn thousands(lines: &[&str]) -> Option<usize> {
    let is_grouped = |word: &str| {
        word.split(',').enumerate().all(|(index, group)| {
            !has_letters(group) && if index == 0 { (1..=3).contains(&group.len()) } else { group.len() == 3 }
        })
    };
    let mut commas = lines.iter().enumerate().filter(|(_, line)| !is_remark(line) && line.contains(','));
    let first = commas.clone().next()?.0;
    commas
        .all(|(_, line)| line.split([' ', '\t', '"', ';']).filter(|word| word.contains(',')).all(is_grouped))
        .then_some(first)
}
