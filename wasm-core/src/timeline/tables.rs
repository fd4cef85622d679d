//! Tables and entries as inspectors show them.

use serde::Serialize;
use serde_json::{Value, json};

use crate::events::{Layer, TableRef, Verdict};
use crate::hardware::verdict_on;
use crate::machine::Machine;
use crate::paging::{Format, Hex, Hpa, Rights};
use crate::schemes::{TableNote, Word};

const MAX_ROWS: u64 = 4096;
const NEIGHBOURHOOD: u64 = 5;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EntryRow {
    pub index: u64,
    /// The first address that it translates.
    pub input: Hex,
    pub value: Hex,
    pub verdict: Verdict,
    pub rights: Rights,
}

/// Some consecutive entries of a table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableView {
    pub table: TableRef,
    pub entries: u64,
    /// Of the entry that `table.input` selects.
    pub index: u64,
    pub note: Option<TableNote>,
    pub rows: Vec<EntryRow>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EntryDetail {
    pub table: TableRef,
    pub index: u64,
    pub entry_bytes: u64,
    /// `table.address + index × entryBytes`, in the table's space.
    pub address: Hex,
    pub physical: Hpa,
    pub verdict: Verdict,
    pub word: Word,
}

impl Machine {
    pub fn view_table(&self, table: TableRef, first: u64, count: u64) -> Option<TableView> {
        let format = self.format_for(table)?;
        let entries = format.entries(table.level);
        let watched = if self.platform.formats.has_outer { Layer::Host } else { Layer::Guest };
        let row = |index| {
            let at = table.at_index(&format, index);
            let entry = self.platform.load(&format, at);
            let verdict = verdict_on(&format, at.level, entry, || true);
            EntryRow {
                index,
                input: at.input,
                value: Hex(entry),
                verdict,
                rights: format.rights_in(table.level, entry),
            }
        };
        Some(TableView {
            table,
            entries,
            index: table.index(&format),
            note: self.vm.scheme.get().note_on(table).filter(|_| table.layer == watched),
            rows: (first..entries.min(first.saturating_add(count.min(MAX_ROWS)))).map(row).collect(),
        })
    }

    /// The selected entry with its neighbours.
    pub fn view_around(&self, table: TableRef) -> Option<TableView> {
        let format = self.format_for(table)?;
        let latest_start = format.entries(table.level).saturating_sub(NEIGHBOURHOOD);
        self.view_table(
            table,
            table.index(&format).saturating_sub(NEIGHBOURHOOD / 2).min(latest_start),
            NEIGHBOURHOOD,
        )
    }

    pub fn view_entry(&self, table: TableRef) -> Option<EntryDetail> {
        let format = self.format_for(table)?;
        let (physical, entry) =
            (self.platform.locate_entry(&format, table)?, self.platform.load(&format, table));
        let word = Word {
            value: Hex(entry),
            fields: format.layout(table.level, entry).fields.clone(),
            poke: self.poke_for(&format, table, physical),
        };
        Some(EntryDetail {
            table,
            index: table.index(&format),
            entry_bytes: format.entry_bytes(),
            address: Hex(table.entry_address(&format)),
            physical,
            verdict: verdict_on(&format, table.level, entry, || true),
            word,
        })
    }

    /// A reference may come from an earlier step, or from a machine with other formats.
    fn format_for(&self, table: TableRef) -> Option<std::rc::Rc<Format>> {
        self.format_of(table.layer)
            .filter(|format| format.levels().any(|level| level == table.level) && table.address.0 >> 56 == 0)
    }

    /// By the address that it translates if that leads here, because such a poke suits other schemes too.
    fn poke_for(&self, format: &Format, at: TableRef, physical: Hpa) -> Value {
        let found = self.table_on_path(at.layer, at.input.0, Some(at.level));
        let by_hva = self.platform.formats.emulated && at.layer == Layer::Host;
        if by_hva
            || found.and_then(|(format, found)| self.platform.locate_entry(&format, found)) != Some(physical)
        {
            return json!({ "target": "memory", "physical": physical, "size": format.entry_bytes() });
        }
        let key = if at.layer.is_physical() { "guestPhysical" } else { "address" };
        json!({ "target": at.layer, key: at.input, "level": at.level })
    }
}
