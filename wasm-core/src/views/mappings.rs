//! An address space as a list of ranges, in which neighbours that are alike are joined.
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Serialize;

use super::reader::TreeReader;
use crate::events::{TableRef, Verdict};
use crate::input_error::InputError;
use crate::machine::Machine;
use crate::paging::{Gva, Hex, Level, Rights};

const MOST_MAPPINGS: usize = 1 << 20;
const MOST_ENTRIES: u64 = 1 << 27;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Mapping {
    pub start: Hex,
    pub size: Hex,
    pub page_size: Hex,
    pub permissions: Rights,
}

impl Mapping {
    pub fn last(&self) -> u64 {
        self.start.0 + (self.size.0 - 1)
    }
}

struct Lister<'a> {
    reader: &'a TreeReader<'a>,
    found: Vec<Mapping>,
    most: usize,
    entries_left: u64,
    /// Upper tables that map nothing, or all in one way. However many entries lead to one, it is read once.
    uniform: BTreeMap<(u64, Level, u64), Option<Mapping>>,
    /// How many times anything has been added.
    additions: u64,
}

impl Machine {
    /// Of the running address space.
    pub fn mappings(&self) -> Result<Vec<Mapping>, InputError> {
        match self.first_mappings(MOST_MAPPINGS, MOST_ENTRIES) {
            (mappings, true) => Ok(mappings),
            _ => Err(InputError::new(
                format!(
                    "The tables have more than {MOST_MAPPINGS} mappings, or lead through more than {MOST_ENTRIES} entries, which are the limits."
                ),
                "If tables point to one another in a loop, check the root's address.",
            )),
        }
    }

    /// The lowest `most` of each half, as far as reading that many `entries` finds them; and whether those are all.
    pub fn first_mappings(&self, most: usize, entries: u64) -> (Vec<Mapping>, bool) {
        let (platform, mut found, mut is_complete) = (&self.platform, Vec::new(), true);
        let is_running = self.vm.os.as_ref().is_none_or(|os| os.running().is_some());
        for start in [0].into_iter().chain(platform.formats.guest.upper_half()).filter(|_| is_running) {
            let root = platform.guest_root(platform.root_for(Gva(start)), Gva(start));
            let (mappings, is_all) =
                TreeReader { platform, format: platform.formats.guest.clone(), root }.mappings(most, entries);
            found.extend(mappings);
            is_complete &= is_all;
        }
        (found, is_complete)
    }
}

impl TreeReader<'_> {
    /// The lowest `most`, as far as reading that many `entries` finds them; and whether those are all.
    pub fn mappings(&self, most: usize, entries: u64) -> (Vec<Mapping>, bool) {
        let mut lister = Lister {
            reader: self,
            found: Vec::new(),
            most,
            entries_left: entries,
            uniform: BTreeMap::new(),
            additions: 0,
        };
        let is_complete = lister.list(self.root, Rights::ALL).is_continue();
        (lister.found, is_complete)
    }
}

impl Lister<'_> {
    fn list(&mut self, table: TableRef, above: Rights) -> ControlFlow<()> {
        let (reader, format) = (self.reader, &self.reader.format);
        self.spend(64)?;
        reader.scan(table, 0..format.entries(table.level), |entries| {
            self.spend(1)?;
            let (indices, entry) = (entries.indices(), entries.first());
            let (at, rights) =
                (table.at_index(format, indices.start), format.rights_under(above, table.level, entry));
            match reader.verdict(table.level, entry) {
                Verdict::Table { address } => self.list_below(at.below(address.0), rights),
                Verdict::Page { size, .. } => self.add(Mapping {
                    start: at.input,
                    size: Hex((indices.end - indices.start) << format.span(table.level).0),
                    page_size: Hex(size.bytes()),
                    permissions: rights & (Rights::READ | Rights::WRITE | Rights::EXECUTE | Rights::USER),
                }),
                _ => ControlFlow::Continue(()),
            }
        })
    }

    fn list_below(&mut self, table: TableRef, rights: Rights) -> ControlFlow<()> {
        let (key, span) =
            ((table.address.0, table.level, rights.bits()), self.reader.format.table_span(table.level));
        if let Some(&known) = self.uniform.get(&key) {
            return known.map_or(ControlFlow::Continue(()), |mapping| {
                self.add(Mapping { start: table.input, ..mapping })
            });
        }
        let before = self.additions;
        self.list(table, rights)?;
        let whole = self
            .found
            .last()
            .filter(|last| last.start <= table.input && last.last() == span.last(table.input.0));
        if whole.is_some() || self.additions == before {
            self.uniform.insert(key, whole.map(|&whole| Mapping { size: Hex(span.bytes()), ..whole }));
        }
        ControlFlow::Continue(())
    }

    fn add(&mut self, mapping: Mapping) -> ControlFlow<()> {
        self.additions += 1;
        let is_full = self.found.len() == self.most;
        let continues = |last: &&mut Mapping| {
            (last.last().wrapping_add(1), last.page_size, last.permissions)
                == (mapping.start.0, mapping.page_size, mapping.permissions)
        };
        match self.found.last_mut().filter(continues) {
            Some(last) => last.size.0 += mapping.size.0,
            None if is_full => return ControlFlow::Break(()),
            None => self.found.push(mapping),
        }
        ControlFlow::Continue(())
    }

    fn spend(&mut self, entries: u64) -> ControlFlow<()> {
        self.entries_left = self.entries_left.saturating_sub(entries);
        if self.entries_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
