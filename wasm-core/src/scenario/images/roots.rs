//! Finding the pages of an image that look like root tables: all below them is well formed, and leads to pages.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;
use serde_json::Value;

use crate::input_error::InputError;
use crate::memory::{FRAME, Image};
use crate::paging::{Format, Hex, Level, Meaning, Rights};
use crate::scenario::paging::{GuestSpec, HostSpec};
use crate::scenario::reader::read_key;

/// A browser reads smaller pieces of a file at a third of the speed.
const SLICE_BYTES: u64 = 1 << 24;
const MOST_ROOTS: usize = 256;
/// However many false leads an image holds, the search remembers no more tables than this.
const MOST_TABLES: usize = 1 << 18;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FoundRoot {
    pub table: Hex,
    /// Which of the machines that were tried has its format.
    pub machine: usize,
    pub pages: u64,
    pub user_pages: u64,
}

/// What lies under a well-formed table.
#[derive(Clone, Copy, Default)]
struct Subtree {
    pages: u64,
    user_pages: u64,
    reaches_ram: bool,
}

pub struct RootSearch {
    image: Rc<Image>,
    formats: Vec<Rc<Format>>,
    /// What is left to search, the lowest last.
    pending: Vec<Range<u64>>,
    pub searched_bytes: u64,
    /// By format, address and level. None if it is no table.
    tables: BTreeMap<(usize, u64, Level), Option<Subtree>>,
    found: Vec<FoundRoot>,
    slice: Vec<u8>,
}

impl RootSearch {
    /// Each of `machines` has a `guest` or a `host`, whose format is tried.
    pub fn new(image: Rc<Image>, machines: &[Value]) -> Result<RootSearch, InputError> {
        let paging = |machine: &Value| match read_key::<HostSpec>(machine, "host")? {
            Some(host) => host.paging(48, false),
            None => read_key::<GuestSpec>(machine, "guest")?.unwrap_or_default().paging(48, false),
        };
        let formats =
            machines.iter().map(|machine| Ok(paging(machine)?.0)).collect::<Result<_, InputError>>()?;
        let pending = image.ram().into_iter().rev().collect();
        Ok(RootSearch {
            image,
            formats,
            pending,
            searched_bytes: 0,
            tables: BTreeMap::new(),
            found: Vec::new(),
            slice: Vec::new(),
        })
    }

    /// Searches one slice. Returns whether any is left.
    pub fn work(&mut self) -> Result<bool, InputError> {
        let Some(ram) = self.pending.pop() else { return Ok(false) };
        let end = (ram.start + 1).next_multiple_of(SLICE_BYTES).min(ram.end);
        self.pending.extend((end < ram.end).then_some(end..ram.end));
        self.searched_bytes += end - ram.start;
        let mut slice = std::mem::take(&mut self.slice);
        slice.resize((end - ram.start) as usize, 0);
        self.image.read(ram.start, &mut slice);
        for (frame, table) in
            slice.chunks(FRAME.bytes() as usize).zip((ram.start..).step_by(FRAME.bytes() as usize))
        {
            let Some(first) = frame.as_chunks().0.iter().find(|&&word| u64::from_le_bytes(word) != 0) else {
                continue;
            };
            for number in 0..self.formats.len() {
                let format = self.formats[number].clone();
                // Nearly all data fails on its first word.
                if format.table_block().offset(table) == 0 && self.may_be_root_entry(&format, first) {
                    self.try_root(number, table);
                }
            }
        }
        self.slice = slice;
        self.image.check().map(|()| !self.pending.is_empty())
    }

    /// Those so far that no other leads to, the largest first.
    pub fn roots(&self) -> Vec<FoundRoot> {
        let mut below = BTreeSet::new();
        for root in &self.found {
            self.list_tables_under(
                root.machine,
                root.table.0,
                self.formats[root.machine].root_level(),
                &mut below,
            );
        }
        let is_inner = |root: &FoundRoot| {
            below
                .range((root.table.0, 0, Level(0))..)
                .take_while(|key| key.0 == root.table.0)
                .next()
                .is_some()
        };
        let mut roots: Vec<FoundRoot> = self.found.iter().filter(|root| !is_inner(root)).copied().collect();
        roots.sort_by_key(|root| std::cmp::Reverse(root.pages));
        roots.truncate(MOST_ROOTS);
        roots
    }

    fn may_be_root_entry(&self, format: &Format, word: &[u8; 8]) -> bool {
        entries_in(format, word).all(|entry| match format.meaning(format.root_level(), entry) {
            Meaning::Table(table) => self.image.holds(table),
            meaning => entry == 0 || matches!(meaning, Meaning::Page(_)),
        })
    }

    fn try_root(&mut self, machine: usize, table: u64) {
        let level = self.formats[machine].root_level();
        if let Some(Subtree { pages, user_pages, reaches_ram: true }) =
            self.subtree(machine, table, level, table)
        {
            self.found.push(FoundRoot { table: Hex(table), machine, pages, user_pages });
        }
    }

    fn entries(&self, format: &Format, table: u64, level: Level) -> Vec<u64> {
        let mut bytes = vec![0; format.table_bytes(level) as usize];
        self.image.read(table, &mut bytes);
        entries_in(format, &bytes).filter(|&entry| entry != 0).collect()
    }

    fn subtree(&mut self, machine: usize, table: u64, level: Level, root: u64) -> Option<Subtree> {
        if let Some(&known) = self.tables.get(&(machine, table, level)) {
            return known;
        }
        if !self.image.holds(table) || self.tables.len() >= MOST_TABLES {
            return None;
        }
        let (format, mut has_pointer) = (self.formats[machine].clone(), false);
        let sum =
            self.entries(&format, table, level).into_iter().try_fold(Subtree::default(), |sum, entry| {
                let below = match format.meaning(level, entry) {
                    // An OS keeps swap slots and the like in absent leaves.
                    Meaning::Absent if level < format.root_level() => Subtree::default(),
                    Meaning::Table(next) if next == root => Subtree::default(),
                    Meaning::Table(next) if format.is_typical(level, entry) => {
                        has_pointer = true;
                        self.subtree(machine, next, level.below(), root)?
                    }
                    Meaning::Page(frame) if format.is_typical(level, entry) => {
                        Subtree { pages: 1, user_pages: 1, reaches_ram: self.image.holds(frame) }
                    }
                    _ => return None,
                };
                let user_pages =
                    if format.rights_in(level, entry).allow(Rights::USER) { below.user_pages } else { 0 };
                Some(Subtree {
                    pages: sum.pages + below.pages,
                    user_pages: sum.user_pages + user_pages,
                    reaches_ram: sum.reaches_ram || below.reaches_ram,
                })
            });
        // One stray word can pass for a root that maps a huge page.
        let sum = sum.filter(|_| has_pointer || level < format.root_level());
        self.tables.insert((machine, table, level), sum);
        sum
    }

    fn list_tables_under(
        &self,
        machine: usize,
        table: u64,
        level: Level,
        tables: &mut BTreeSet<(u64, usize, Level)>,
    ) {
        let format = &self.formats[machine];
        for entry in if level > Level::LEAF { self.entries(format, table, level) } else { Vec::new() } {
            if let Meaning::Table(next) = format.meaning(level, entry)
                && next != table
                && tables.insert((next, machine, level.below()))
            {
                self.list_tables_under(machine, next, level.below(), tables);
            }
        }
    }
}

fn entries_in(format: &Format, bytes: &[u8]) -> impl Iterator<Item = u64> {
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.chunks_exact(format.entry_bytes() as usize).map(word)
}
