//! Traces that are tables: which column holds what, and the reading of one row.

use super::Base;
use super::dialects::{Dialect, Line, record};
use super::words::{cells, is_number, kind_of, value};
use crate::paging::AccessKind::{self, Execute, Read};

/// Columns count from 0.
#[derive(Clone, Default)]
pub struct Layout {
    pub address: usize,
    pub kind: Option<usize>,
    pub size: Option<usize>,
    /// The column that names a process, and the first that it names.
    pub process: Option<(usize, String)>,
    /// A number beyond these columns shows a row of some other shape.
    pub width: usize,
    /// Where this alone parts the cells, they may have spaces in them.
    pub delimiter: Option<char>,
    /// The line that names the columns. It comes again where files were joined.
    pub heading: Option<String>,
    /// What 0 or false, 1 or true, and 2 stand for, where the kind is not spelled.
    pub codes: &'static [AccessKind],
    /// As in DynamoRIO's memtrace, an instruction has its opcode for a kind.
    pub has_opcodes: bool,
    pub counts_pages: bool,
    pub base: Option<Base>,
    /// Another column could have been the address.
    pub is_guess: bool,
}

pub fn delimited(text: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == delimiter && !is_quoted
    })
    .map(|cell| cell.trim_matches([' ', '\t', '"']))
}

impl Layout {
    pub fn dialect(&self) -> Dialect {
        match (self.address, self.kind) {
            (0, None) if self.width == 1 => Dialect::List,
            (0, Some(1)) => Dialect::AddressKind,
            (1, Some(0)) => Dialect::KindAddress,
            _ => Dialect::Columns,
        }
    }

    /// As a scenario's `columns` would give them.
    pub fn names(&self) -> Vec<&'static str> {
        let name = |column| match Some(column) {
            _ if column == self.address => "address",
            column if column == self.kind => "kind",
            column if column == self.size => "size",
            _ => "other",
        };
        (0..self.width).map(name).collect()
    }

    pub fn read<'a>(&self, text: &'a str) -> Line<'a> {
        let line = match self.delimiter {
            Some(delimiter) => self.read_cells(delimited(text, delimiter)),
            None => self.read_cells(cells(text)),
        };
        line.unwrap_or(Line::Wrong)
    }

    fn read_cells<'a>(&self, cells: impl Iterator<Item = &'a str>) -> Option<Line<'a>> {
        let (mut address, mut kind, mut bytes) = (None, self.kind.is_none().then_some(Read), 1);
        let mut is_of_another_process = false;
        for (column, cell) in cells.enumerate() {
            if column == self.address {
                address = Some(cell);
            } else if Some(column) == self.kind {
                kind = kind_of(cell).or_else(|| self.other_kind(cell));
            } else if Some(column) == self.size && !cell.is_empty() {
                bytes = value(cell)?;
            } else if column >= self.width && !cell.is_empty() && (is_number(cell) || self.kind.is_none()) {
                return None;
            } else if let Some((_, first)) = self.process.as_ref().filter(|(own, _)| *own == column) {
                is_of_another_process = cell != first;
            }
        }
        let record = record(kind?, address?, bytes)?;
        Some(if is_of_another_process { Line::OtherProcess } else { Line::Record(record) })
    }

    fn other_kind(&self, cell: &str) -> Option<AccessKind> {
        match cell.to_ascii_lowercase().as_str() {
            "0" | "false" => self.codes.first().copied(),
            "1" | "true" => self.codes.get(1).copied(),
            "2" => self.codes.get(2).copied(),
            opcode => (self.has_opcodes && opcode.len() > 1).then_some(Execute),
        }
    }
}
