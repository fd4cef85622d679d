//! The layout of a table whose columns have no names, from what they hold. In doubt there is none.

use super::Base;
use super::columns::Layout;
use super::words::{has_letters, is_number, kind_of, value, without_prefix};
use crate::paging::AccessKind;

pub type Row<'a> = Vec<&'a str>;

/// A column of numbers.
struct Numbers {
    column: usize,
    values: Vec<u64>,
    is_hex: bool,
    /// Nearly all are 1, 2, 4 … 512. Instructions have any length, so they do not count.
    is_sizes: bool,
}

impl Numbers {
    fn of(rows: &[Row], column: usize, kind: Option<usize>) -> Option<Numbers> {
        let filled: Vec<&Row> =
            rows.iter().filter(|row| row.get(column).is_some_and(|cell| is_number(cell))).collect();
        let is_hex = filled.iter().any(|row| has_letters(row[column]));
        let value_in = |row: &&Row| value(row[column]).unwrap_or(u64::MAX);
        let is_data = |row: &&&Row| kind.and_then(|kind| kind_of(row[kind])) != Some(AccessKind::Execute);
        let sizes: Vec<u64> = filled.iter().filter(is_data).map(value_in).collect();
        let values: Vec<u64> = filled.iter().map(value_in).collect();
        let is_sizes = values.iter().all(|size| (1..=512).contains(size))
            && sizes.iter().filter(|size| !size.is_power_of_two()).count() * 10 <= sizes.len();
        (!values.is_empty()).then_some(Numbers { column, values, is_hex, is_sizes })
    }

    fn highest(&self) -> u64 {
        self.values.iter().copied().max().unwrap_or(0)
    }

    fn is_aligned(&self, bytes: u64) -> bool {
        self.values.iter().all(|value| value.is_multiple_of(bytes))
    }

    /// As a time or a count does; or a thread's number, which stays.
    fn never_falls(&self) -> bool {
        !self.is_hex && self.values.is_sorted()
    }

    /// The percentage of values that are within `bytes` of the one before.
    fn nearness(&self, bytes: u64) -> usize {
        let near = self.values.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) < bytes);
        100 * near.count() / (self.values.len() - 1).max(1)
    }

    /// The percentage of values that are multiples of 8.
    fn alignment(&self) -> usize {
        100 * self.values.iter().filter(|value| value.is_multiple_of(8)).count() / self.values.len()
    }

    /// Whether `other` is plainly a size, a core or a time beside these addresses.
    fn outweighs(&self, other: &Numbers, kind: Option<usize>) -> bool {
        let is_wide = self.highest() >= 1000;
        let could_be_time = self.never_falls() && self.values.len() > 1 && !self.is_aligned(64);
        let could_be_pc = kind.is_some_and(|kind| self.column < kind && kind < other.column)
            && self.nearness(16) > 50
            && !self.is_aligned(8);
        if other.is_sizes && !self.is_sizes {
            // They may as well be codes for the kind, processes before pages, or the small addresses of an exercise.
            let could_be_codes = kind.is_none() && (other.highest() < 4 || !is_wide);
            let could_be_processes = other.column < self.column && !self.is_hex && !is_wide;
            let could_be_addresses = other.is_hex && (!self.is_hex || could_be_pc && other.highest() > 8);
            return !(could_be_codes || could_be_processes || could_be_addresses);
        }
        match (other.is_hex, kind) {
            (true, _) => false,
            (_, None) => self.is_hex && is_wide && other.never_falls() && other.highest() > 5,
            _ if other.highest() < 256 && self.is_hex => true,
            _ if other.highest() <= 64 => is_wide && !could_be_time,
            _ if self.is_hex => is_wide && !could_be_pc && (other.never_falls() || other.highest() < 1000),
            _ => is_wide && !could_be_time && other.never_falls() && !other.is_aligned(64),
        }
    }

    /// Instructions keep closer together than their data, and are less aligned.
    fn could_be_pc_of(&self, data: &Numbers) -> bool {
        let could_be_stack = self.is_aligned(8) && self.nearness(1) < 50 && self.highest() > data.highest();
        let could_be_time =
            data.never_falls() && (self.is_hex || !self.never_falls() || self.nearness(16) < 50);
        self.highest() >= 1000
            && data.highest() >= 1000
            && !could_be_time
            && !could_be_stack
            && self.nearness(4096) + 10 >= data.nearness(4096)
            && self.alignment() <= data.alignment() + 10
    }
}

/// `address` is its column, if the dialect says so.
pub fn inferred(rows: &[Row], kind: Option<usize>, address: Option<usize>) -> Option<Layout> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let others = (0..width).filter(|&column| Some(column) != kind);
    let columns: Vec<Numbers> = others.filter_map(|column| Numbers::of(rows, column, kind)).collect();
    // Every record has an address, though one line may be damaged.
    let is_full = |numbers: &&Numbers| rows.len() - numbers.values.len() <= (rows.len() / 10).max(1);
    let full: Vec<&Numbers> = columns.iter().filter(is_full).collect();
    let is_outweighed = |other: &Numbers| {
        full.iter().any(|one| {
            one.column != other.column && one.outweighs(other, kind) && !other.outweighs(one, kind)
        })
    };
    let rivals: Vec<&Numbers> = full.iter().copied().filter(|numbers| !is_outweighed(numbers)).collect();
    let (address, is_guess) = match (address, &rivals[..]) {
        (Some(address), _) => (address, false),
        (_, [only]) => (
            only.column,
            full.iter().any(|other| other.column != only.column && !other.is_sizes) && !only.is_hex,
        ),
        // Pin's order, which most tools that print an instruction pointer follow.
        (_, [pc, data]) if (pc.column..data.column).contains(&kind?) && pc.could_be_pc_of(data) => {
            (data.column, true)
        }
        _ => return None,
    };
    // What leads the line is a core or a count.
    let first = address.min(kind.unwrap_or(address));
    let mut sizes =
        columns.iter().filter(|other| other.is_sizes && other.column > first && other.column != address);
    let size = sizes.next().filter(|_| sizes.next().is_none()).map(|sizes| sizes.column);
    let width = width.max(address + 1).max(kind.map_or(0, |kind| kind + 1));
    // A tool that writes its instruction pointers in bare hexadecimal writes its addresses so.
    let is_bare_hex = |pc: &&Numbers| {
        pc.is_hex && rows[0].get(pc.column).is_some_and(|cell| without_prefix(cell).is_none())
    };
    let base = (is_guess && rivals.first().is_some_and(is_bare_hex)).then_some(Base::Hex);
    Some(Layout { address, kind, size, width, base, is_guess, ..Layout::default() })
}
