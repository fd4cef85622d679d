//! The Tables view: as much of a tree as there is room for, and always the walk's path.
use std::collections::BTreeSet;
use std::rc::Rc;

use serde::Serialize;

use super::census::Census;
use super::hops::input_of;
use super::reader::TreeReader;
use super::rows::{Flags, Run, RunKind, folded};
use super::uses::{Use, Uses};
use super::{GuestSpace, PageName, Spot, Step};
use crate::events::{Event, Layer, TableRef, Verdict};
use crate::paging::{Gpa, Gva, Hex};
use crate::scenario::TreeName;
use crate::schemes::{HashedTable, TableNote};

/// A table's title and the space above it, in rows.
const TITLE: f64 = 1.3;
const MOST_PER_LEVEL: usize = 8;
const MOST_PROCESSES: usize = 16;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TablesView {
    pub trees: Vec<TreeView>,
    pub choices: Vec<TreeChoice>,
    /// A script's tables take the place of a second tree.
    pub scripted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TreeChoice {
    pub layer: Layer,
    /// Without one, it follows the process that the step is about.
    pub process: Option<Rc<str>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TreeView {
    pub choice: TreeChoice,
    pub owner: Option<Rc<str>>,
    /// Its root is the one that hardware would use now.
    pub loaded: bool,
    pub census: Census,
    /// Level by level, and within one in order of address.
    pub nodes: Vec<TableNode>,
    /// In place of `nodes`, with the names of their slots' pages.
    pub hashed: Vec<HashedTable>,
    pub names: Vec<(Hex, PageName)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableNode {
    pub table: TableRef,
    /// The node and the row that point to it.
    pub parent: Option<(usize, usize)>,
    /// Under a scheme with modes: whether walks are nested here.
    pub nested: Option<bool>,
    pub note: Option<TableNote>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableRow {
    pub first: u64,
    pub count: u64,
    /// The first address of its first entry that is not zero.
    pub input: Hex,
    pub kind: RunKind,
    /// For a single entry that is not zero.
    pub entry: Option<(Verdict, Flags)>,
    /// What its pages are: in a table of virtual addresses their name, and otherwise their use.
    pub name: Option<PageName>,
    pub holds: Option<Use>,
    pub light: Light,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Light {
    Off,
    /// It is on the path of the address in focus.
    Ahead,
    Passed,
    Current,
}

/// Builds one `TreeView`.
struct TreeBuilder<'a> {
    step: &'a Step<'a>,
    uses: &'a Uses<'a>,
    reader: TreeReader<'a>,
    space: Option<GuestSpace<'a>>,
    /// The address in focus, and then those that are open.
    addresses: Vec<u64>,
    is_lit: bool,
}

impl Step<'_> {
    pub(super) fn tables(&self, wanted: &[TreeName], open: &[Spot], rows: f64) -> TablesView {
        let choices = self.choices();
        let find = |name: &TreeName| {
            choices.iter().find(|choice| {
                choice.layer == name.layer && choice.process.as_deref() == name.process.as_deref()
            })
        };
        let mut chosen: Vec<&TreeChoice> = wanted.iter().filter_map(find).take(2).collect();
        chosen.dedup();
        let scripted = chosen.len() < 2 && self.machine.vm.scheme.get().declares_tables();
        if chosen.is_empty() {
            // The guest's tree, and the one that hardware walks in its place or beneath it.
            let walked = [Layer::Shadow, Layer::Twin, Layer::Folded, Layer::Host];
            let beside = walked.iter().find_map(|&layer| choices.iter().find(|choice| choice.layer == layer));
            chosen.extend(choices.first().into_iter().chain(beside.filter(|_| !scripted)));
        }
        let (uses, rows) = (Uses::new(self), rows / (chosen.len() + usize::from(scripted)).max(1) as f64);
        TablesView {
            trees: chosen.into_iter().filter_map(|choice| self.tree(choice, &uses, open, rows)).collect(),
            choices,
            scripted,
        }
    }

    fn choices(&self) -> Vec<TreeChoice> {
        let exists = |&layer: &Layer| self.machine.reader(layer, self.root).is_some();
        let layers: Vec<Layer> = Layer::ALL.into_iter().filter(exists).collect();
        let mut choices: Vec<TreeChoice> =
            layers.iter().map(|&layer| TreeChoice { layer, process: None }).collect();
        if self.machine.spaces().nth(1).is_some() {
            for space in self.machine.spaces().take(MOST_PROCESSES) {
                let own = layers.iter().filter(|&&layer| {
                    !layer.is_physical() && self.machine.reader(layer, space.root).is_some()
                });
                choices.extend(own.map(|&layer| TreeChoice { layer, process: space.name() }));
            }
        }
        choices
    }

    fn tree(&self, choice: &TreeChoice, uses: &Uses, open: &[Spot], rows: f64) -> Option<TreeView> {
        let (machine, layer) = (self.machine, choice.layer);
        let named = choice
            .process
            .as_ref()
            .and_then(|_| machine.spaces().find(|space| space.name() == choice.process));
        let root = named.map_or(self.root, |space| space.root);
        let (reader, space) =
            (machine.reader(layer, root)?, machine.space_at(root).filter(|_| !layer.is_physical()));
        let focus = self.roots.iter().find(|own| own.layer == layer).map(|own| own.input.0);
        let focus = if layer.is_physical() { focus } else { Some(self.focus.0) };
        let opened = open.iter().filter(|(space, _)| *space == input_of(&machine.platform.formats, layer));
        let addresses = focus.into_iter().chain(opened.map(|&(_, address)| address));
        let addresses = addresses.filter(|&address| reader.covers(address)).collect();
        let is_lit = focus.is_some() && root == self.root;
        let builder = TreeBuilder { step: self, uses, reader, space, addresses, is_lit };

        let from = builder.reader.root.for_input(builder.addresses.first().copied().unwrap_or(0));
        let mut hashed = machine.vm.scheme.get().hashed_tables(&machine.platform, from, rows as usize - 3);
        if hashed.len() > 1 {
            hashed = machine.vm.scheme.get().hashed_tables(
                &machine.platform,
                from,
                (rows as usize / hashed.len()).saturating_sub(3),
            );
        }
        let starts = hashed
            .iter()
            .flat_map(|table| &table.ways)
            .flat_map(|way| &way.slots)
            .filter_map(|slot| slot.start);
        Some(TreeView {
            choice: choice.clone(),
            owner: builder.space.as_ref().and_then(GuestSpace::name),
            loaded: layer.is_physical()
                || root == machine.platform.root_for(Gva(builder.reader.root.input.0)),
            census: builder.reader.census().0,
            nodes: if hashed.is_empty() { builder.nodes(root, rows) } else { Vec::new() },
            names: starts
                .filter_map(|start| Some((start, builder.space.as_ref()?.name_of(start.0)?)))
                .collect(),
            hashed,
        })
    }
}

impl TreeBuilder<'_> {
    fn nodes(&self, root: Gpa, rows: f64) -> Vec<TableNode> {
        let scheme = self.step.machine.vm.scheme.get();
        let nested = scheme.starts_nested(root).filter(|_| self.reader.root.layer == Layer::Guest);
        let mut nodes: Vec<TableNode> = Vec::new();
        // The root stands under its register, and a huge page takes a row in the next column.
        let (mut level, mut room) = (vec![self.node(self.reader.root, None, nested)], rows - 2.0);
        while !level.is_empty() {
            let first = nodes.len();
            nodes.extend(self.fitted(level, room));
            (level, room) = (Vec::new(), rows);
            for (number, node) in nodes.iter().enumerate().skip(first) {
                for (place, row) in node.rows.iter().enumerate() {
                    match row.entry {
                        Some((Verdict::Table { address }, _)) => {
                            let table = node.table.for_input(row.input.0).below(address.0);
                            level.push(self.node(table, Some((number, place)), node.nested));
                        }
                        Some((Verdict::Page { .. } | Verdict::Switch { .. }, _)) => room -= 1.0,
                        _ => room -= f64::from(u8::from(matches!(row.kind, RunKind::Pages { .. }))),
                    }
                }
            }
        }
        nodes
    }

    fn node(
        &self,
        table: TableRef,
        parent: Option<(usize, usize)>,
        above_is_nested: Option<bool>,
    ) -> TableNode {
        let watched = if self.reader.platform.formats.has_outer { Layer::Host } else { Layer::Guest };
        let note = self.step.machine.vm.scheme.get().note_on(table).filter(|_| table.layer == watched);
        let nested = above_is_nested.map(|above| above || note.is_some_and(|note| note.switches));
        TableNode { table, parent, nested, note, rows: Vec::new() }
    }

    /// Those of one level that there is room for, with their rows. The ones that an address leads through come first.
    fn fitted(&self, mut nodes: Vec<TableNode>, room: f64) -> Vec<TableNode> {
        let rank =
            |node: &TableNode| self.addresses.iter().position(|&address| self.covers(node.table, address));
        nodes.sort_by_key(|node| rank(node).unwrap_or(usize::MAX));
        let (total, needed) = (nodes.len(), nodes.iter().filter(|node| rank(node).is_some()).count());
        nodes.truncate(MOST_PER_LEVEL);
        let runs: Vec<Vec<Run>> = nodes.iter().map(|node| folded(self.runs(node.table), 14)).collect();
        let cut = |most: usize| runs.iter().map(move |runs| folded(runs.clone(), most));
        let height = |runs: Vec<Run>| runs.len() as f64 + TITLE;
        let whole =
            (5..=14).rev().find(|&most| total == nodes.len() && cut(most).map(height).sum::<f64>() <= room);
        let shown = if whole.is_some() { total } else { needed.max(1) };
        let most = whole.unwrap_or_else(|| ((room / shown as f64 - TITLE) as usize).clamp(3, 14));
        let mut left = room;
        let mut kept = Vec::new();
        for (node, runs) in nodes.into_iter().zip(cut(most)).take(shown) {
            left -= runs.len() as f64 + TITLE;
            if left >= -1.0 || kept.is_empty() {
                kept.push(TableNode {
                    rows: runs.iter().map(|run| self.row(node.table, run)).collect(),
                    ..node
                });
            }
        }
        kept.sort_by_key(|node| node.parent);
        kept
    }

    fn covers(&self, table: TableRef, address: u64) -> bool {
        let span = self.reader.format.table_span(table.level);
        table.level == self.reader.root.level || span.base(address) == span.base(table.input.0)
    }

    fn runs(&self, table: TableRef) -> Vec<Run> {
        let format = &self.reader.format;
        let covered = self.addresses.iter().enumerate().filter(|&(_, &address)| self.covers(table, address));
        let wanted = covered.filter(|&(rank, &address)| {
            rank == 0 && self.is_lit || self.reader.platform.load(format, table.for_input(address)) != 0
        });
        let pinned: BTreeSet<u64> =
            wanted.take(3).map(|(_, &address)| format.index(table.level, address)).collect();
        self.reader
            .runs(table, &pinned, &|address| Some(self.space.as_ref()?.region_at(address)?.extent.start))
    }

    fn row(&self, table: TableRef, run: &Run) -> TableRow {
        let (format, platform) = (&self.reader.format, self.reader.platform);
        let at = table.at_index(format, run.first_used);
        let entry = platform.load(format, at);
        let is_single = run.len() == 1 && entry != 0;
        let has_pages = matches!(run.kind, RunKind::Pages { .. });
        let is_physical = has_pages && is_single && table.layer.is_physical();
        TableRow {
            first: run.indices.start,
            count: run.len(),
            input: at.input,
            kind: run.kind,
            entry: is_single
                .then(|| (self.reader.verdict(table.level, entry), self.reader.flags(table, entry))),
            name: self.space.as_ref().filter(|_| has_pages).and_then(|space| space.name_of(at.input.0)),
            holds: is_physical.then(|| self.uses.of((input_of(&platform.formats, table.layer), at.input.0))),
            light: if run.len() == 1 { self.light(at) } else { Light::Off },
        }
    }

    fn light(&self, at: TableRef) -> Light {
        let (format, step) = (&self.reader.format, self.step);
        let span = format.span(at.level);
        let is_it = |table: TableRef| {
            (table.layer, table.address, span.base(table.input.0), table.level)
                == (at.layer, at.address, at.input.0, at.level)
        };
        let mut attempt = step.events[..=step.current]
            .iter()
            .rev()
            .take_while(|event| !matches!(event, Event::TlbLookup { .. }));
        if step.table().is_some_and(is_it) {
            Light::Current
        } else if !self.is_lit || self.addresses.first().is_none_or(|&focus| span.base(focus) != at.input.0) {
            Light::Off
        } else if attempt.any(|event| event.subject().table.is_some_and(is_it)) {
            Light::Passed
        } else {
            Light::Ahead
        }
    }
}
