//! The running process's tables by mode, for the picture and the inspector.

use serde::Serialize;
use serde_json::json;

use super::Agile;
use super::policy::children;
use crate::events::TableRef;
use crate::paging::{Field, Gva, Hex, Role, Space};
use crate::schemes::{Cell, Listing, Row, TableNote, Word};
use crate::system::Platform;

pub const DRAWN_PER_LEVEL: usize = 5;
const LISTED_PER_LEVEL: usize = 256;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TreeNode {
    pub table: TableRef,
    /// Its position in the level above.
    pub parent: usize,
    pub nested: bool,
    pub note: TableNote,
    /// The guest has stored to it in this interval.
    pub stored: bool,
    pub on_path: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TreeLevel {
    pub nodes: Vec<TreeNode>,
    /// Children of the level above for which there was no room.
    pub hidden: usize,
}

impl Agile {
    pub(super) fn note(&self, table: TableRef) -> TableNote {
        let writes = self.trapped.get(&table.address.0).copied().unwrap_or(0);
        TableNote {
            protection: self.shadowing.protection_of(table),
            switches: self.switches_at(table),
            writes,
        }
    }

    /// Root first, with up to `room` tables of each level: the one on the path of `focus`, then the busy ones.
    pub(super) fn tree_levels(&self, platform: &Platform, focus: Gva, room: usize) -> Vec<TreeLevel> {
        let (root, path) = (platform.hardware.cpu.registers.guest_root, platform.guest_path(focus).visits);
        let node = |table: TableRef, parent, above_is_nested: bool| {
            let on_path = path
                .iter()
                .map(|visit| visit.table)
                .find(|step| (step.address, step.level) == (table.address, table.level));
            let (note, stored) = (self.note(table), self.stored.contains(&table.address.0));
            TreeNode {
                table: on_path.unwrap_or(table),
                parent,
                nested: above_is_nested || note.switches,
                note,
                stored,
                on_path: on_path.is_some(),
            }
        };
        let mut nodes = vec![node(path[0].table, 0, self.space_at(root).is_none())];
        let mut levels = Vec::new();
        while !nodes.is_empty() {
            let rank = |node: &TreeNode| {
                if node.on_path { 0 } else { 2 - usize::from(node.stored || node.note.switches) }
            };
            let count = |wanted| nodes.iter().filter(|node| rank(node) == wanted).count();
            let (total, busy) = (nodes.len(), count(1).min(room - count(0).min(room)));
            let mut quota = [room, busy, room.saturating_sub(count(0) + busy)];
            nodes.retain(|node| {
                quota[rank(node)].checked_sub(1).map(|left| quota[rank(node)] = left).is_some()
            });

            let mut below = Vec::new();
            for (position, parent) in nodes.iter().enumerate() {
                below.extend(
                    children(platform, parent.table)
                        .into_iter()
                        .map(|child| node(child, position, parent.nested)),
                );
            }
            levels
                .push(TreeLevel { hidden: total - nodes.len(), nodes: std::mem::replace(&mut nodes, below) });
        }
        levels
    }

    pub(super) fn list_write_counts(&self, platform: &Platform, focus: Gva) -> Listing {
        let nodes =
            self.tree_levels(platform, focus, LISTED_PER_LEVEL).into_iter().flat_map(|level| level.nodes);
        let rows = nodes.map(|TreeNode { table, nested, note, stored, on_path, .. }| {
            let cells = vec![
                Cell::address(Space::GuestPhysical, table.address.0),
                Cell::text(platform.formats.guest.level_name(table.level)),
                Cell::address(
                    Space::GuestVirtual,
                    platform.formats.guest.table_span(table.level).base(table.input.0),
                ),
                Cell::text(if nested { "nested" } else { "shadow" }),
                Cell::text(note.writes),
                Cell::text(if stored { "yes" } else { "no" }),
            ];
            let fields =
                vec![Field::span("count", 0, 32, Role::Frame, "Writes that have trapped in this interval.")];
            let poke = json!({ "target": "write-count", "address": table.input, "level": table.level });
            Row {
                cells,
                current: on_path,
                word: Some(Word { value: Hex(note.writes), fields, poke }),
                ..Row::default()
            }
        });
        Listing {
            columns: vec!["guest table", "level", "maps from", "mode", "trapped writes", "stored to"],
            rows: rows.collect(),
            ..Listing::default()
        }
    }
}
