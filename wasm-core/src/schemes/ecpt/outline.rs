//! Cuckoo tables as the Tables and Memory views show them.
use std::collections::BTreeSet;

use super::slot::{split, start_of};
use super::table::{Table, WAYS, Ways};
use crate::events::TableRef;
use crate::paging::Hex;
use crate::schemes::{Area, HashedSlot, HashedTable, HashedWay};
use crate::system::Platform;

/// Of each way. Slots in use beyond them are not looked for.
const SLOTS_SEARCHED: u64 = 1 << 14;

fn generations(table: &Table) -> impl Iterator<Item = Ways> + use<> {
    [table.ways].into_iter().chain(table.larger)
}

pub fn areas(platform: &Platform, table: &Table) -> impl Iterator<Item = Area> {
    let name = format!("{} hash table", platform.formats.of(table.layer.is_physical()).span(table.level));
    generations(table).map(move |ways| Area::of_entries(platform, table.layer, name.clone(), ways.block()))
}

/// Each way's first slots in use, and the one that `root.input` hashes to. A slot and the gap before it take two `rows`.
pub fn of(platform: &Platform, table: &Table, root: TableRef, rows: usize) -> HashedTable {
    let format = platform.formats.of(table.layer.is_physical());
    let (tag, _) = split(format, table.level, root.input.0);
    let outline = |ways: Ways, way: u8| {
        let load = |index| table.load(platform, ways.place(way, index));
        let probed = Some(ways.place(way, table.hash(way, tag)))
            .filter(|place| place.address == table.place(way, tag).address)
            .map(|place| place.index);
        let room = (rows / 2).saturating_sub(1);
        let mut used = (0..ways.slots.min(SLOTS_SEARCHED)).filter(|&index| load(index).is_some());
        let listed: BTreeSet<u64> = used.by_ref().take(room).chain(probed).collect();
        let unlisted = used.find(|index| !listed.contains(index)).unwrap_or(SLOTS_SEARCHED);
        let slots = listed.into_iter().map(|index| {
            let slot = load(index);
            let start = slot.map(|slot| {
                let first = slot.entries.iter().position(|&entry| entry != 0).unwrap_or(0) as u64;
                start_of(format, table.level, slot.tag) + (first << format.span(table.level).0)
            });
            HashedSlot {
                index,
                start: start.map(Hex),
                entries: slot.map_or(0, |slot| slot.used()),
                entry: start.map(|start| platform.path(format, root.for_input(start)).last().table),
                probed: Some(index) == probed,
                matches: slot.is_some_and(|slot| slot.tag == tag),
                follows_empty: index <= unlisted,
            }
        });
        HashedWay {
            number: way,
            address: Hex(ways.place(way, 0).address),
            length: ways.slots,
            slots: slots.collect(),
        }
    };
    let ways = generations(table).flat_map(|ways| (0..WAYS).map(move |way| (ways, way)));
    HashedTable {
        size: format.span(table.level),
        used: table.used,
        ways: ways.map(|(ways, way)| outline(ways, way)).collect(),
    }
}
