//! Everything that a picture of the current step needs, as plain data.

use std::rc::Rc;

use serde::Serialize;

use super::{EntryDetail, Structure, TableView, Timeline};
use crate::events::{Breakdowns, Counters, Event, Layer, Supplier, TableRef, TlbVerdict};
use crate::machine::Machine;
use crate::paging::{AccessKind, Gpa, Gva, Hex, Hpa, Hva};
use crate::schemes::{Detail, Focus, Listing};
use crate::system::Path;
use crate::views::{StaleCopy, TlbSet};

/// A step, as links store it. `iteration` counts the actions within a top-level operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Position {
    pub operation: usize,
    pub iteration: u64,
    pub event: u64,
}

/// The tables that translate the address in focus, in each tree, root first.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Paths {
    pub guest: Vec<TableView>,
    pub host: Vec<TableView>,
    pub outer: Vec<TableView>,
    /// In the scheme's own tree, if it has one.
    pub direct: Vec<TableView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub position: Position,
    pub action: u64,
    /// The action's events from number `firstEvent` on, later ones included.
    pub events: Vec<Event>,
    pub first_event: u64,
    pub event_count: u64,
    pub say: Option<Rc<str>>,
    pub counters: Counters,
    /// As they were before this action.
    pub counters_before: Counters,
    pub breakdowns: Breakdowns,
    /// With data caches, what served the latest read.
    pub supplier: Option<Supplier>,
    pub structures: Vec<Structure>,
    pub tlb: Option<TlbSet>,
    /// The core at work, and its VM if there are several.
    pub core: u8,
    pub vm: Option<Rc<str>>,
    /// Whose tables `paths` are.
    pub process: Option<Rc<str>>,
    /// The process that runs once this action is over.
    pub running_after: Option<Rc<str>>,
    pub focus: Gva,
    /// Where the guest's tables put it.
    pub guest_physical: Option<Gpa>,
    /// Under an emulator, the address that hardware sees for it.
    pub host_virtual: Option<Hva>,
    pub stale_copy: Option<StaleCopy>,
    pub paths: Paths,
    /// Each TEA, and each table that a virtual address has indexed, since the TLB was last asked.
    pub walked: Vec<TableView>,
    /// The table and the entry that this step reads or writes.
    pub table: Option<TableView>,
    pub entry: Option<EntryDetail>,
    pub detail: Option<Detail>,
    /// The scheme's registers by their keys.
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub registers: serde_json::Map<String, serde_json::Value>,
}

impl Timeline {
    pub fn snapshot(&mut self) -> Snapshot {
        let registers = self.present.registers().into_iter().filter_map(|register| {
            Some((
                serde_json::json!(register.key).as_str()?.to_owned(),
                Hex(*register.value).to_string().into(),
            ))
        });
        let registers = registers.fold(serde_json::Map::new(), |mut all, (key, value)| {
            all.insert(key, value);
            all
        });
        let (machine, program, action) = (&self.present, &self.cursor.scenario.program, self.window.action);
        let operation = program.operation_of(action);
        let (focus, table) = (self.focus(), self.past().next().and_then(table_of));
        let (process, root) = self.owner(focus);
        let owner = machine
            .vm
            .os
            .iter()
            .flat_map(|os| &os.processes)
            .map(Rc::as_ref)
            .find(|process| process.space.root == root);
        let walked =
            self.past().take_while(|event| !matches!(event, Event::TlbLookup { .. })).filter_map(|event| {
                match event {
                    Event::EntryRead(read) if !read.table.layer.is_physical() || read.teas > 0 => {
                        machine.view_around(read.table)
                    }
                    _ => None,
                }
            });
        Snapshot {
            position: Position {
                operation,
                iteration: action - program.starts.get(operation).unwrap_or(&0),
                event: self.event,
            },
            action,
            events: self.window.events.clone(),
            first_event: self.window.first,
            event_count: self.window.total,
            say: program.caption(action),
            counters: machine.counters(),
            counters_before: self.window.counters_before,
            breakdowns: machine.breakdowns(),
            supplier: machine.platform.hardware.cpu.data_caches.latest.map(|(_, supplier)| supplier),
            structures: machine.structures(),
            tlb: self.tlb_set(focus),
            core: machine.platform.hardware.cpu.number,
            vm: (machine.vpids().len() > 1).then(|| machine.vm.name.clone()),
            process,
            running_after: self.window.running_after.clone(),
            focus,
            guest_physical: machine.platform.guest_path(focus).output().map(Gpa),
            host_virtual: self.host_virtual(focus),
            stale_copy: machine.stale_copy_of(focus),
            paths: self.paths(root, focus),
            walked: walked.collect(),
            table: table.and_then(|table| machine.view_around(table)),
            entry: table.and_then(|table| machine.view_entry(table)),
            detail: machine.vm.scheme.get().detail(&machine.platform, self.addresses(), owner),
            registers,
        }
    }

    /// The machine just after the current step.
    pub fn machine(&self) -> &Machine {
        &self.present
    }

    pub fn list(&mut self, id: &str) -> Vec<Listing> {
        self.present.list(id, self.addresses())
    }

    fn addresses(&self) -> Focus {
        let (platform, address) = (&self.present.platform, self.focus());
        let guest_physical = self.host_focus(&platform.guest_path(address));
        let checked = self.past().find_map(|event| event.subject().physical);
        let tree = self.present.vm.scheme.get().tree(platform, platform.hardware.cpu.registers.guest_root);
        let direct = tree
            .filter(|tree| !tree.layer.is_physical())
            .and_then(|tree| platform.path(&tree.format, tree.root_for(address.0)).output().map(Hpa));
        Focus {
            address,
            guest_physical,
            host_virtual: self.host_virtual(address),
            physical: checked.or(direct).or_else(|| platform.locate(guest_physical?)),
        }
    }

    fn tlb_set(&self, focus: Gva) -> Option<TlbSet> {
        let kind = self
            .past()
            .find_map(|event| if let Event::Access { access, .. } = event { Some(*access) } else { None });
        let hit = self.past().find_map(|event| match event {
            Event::TlbLookup { verdict: TlbVerdict::Hit { part, .. }, .. } => Some(usize::from(*part)),
            _ => None,
        });
        let address = self.host_virtual(focus).map_or(focus.0, |address| address.0);
        self.present.tlb_set(address, kind.unwrap_or(AccessKind::Read), hit)
    }

    /// Under an emulator, the address that its code has made of `address`, or would.
    fn host_virtual(&self, address: Gva) -> Option<Hva> {
        let made = self.past().find_map(|event| event.subject().host_virtual);
        made.or_else(|| self.present.vm.scheme.get().host_address(&self.present.platform, address))
    }

    /// The current step and those before it, latest first.
    fn past(&self) -> impl Iterator<Item = &Event> {
        self.window.events[..=(self.event - self.window.first) as usize].iter().rev()
    }

    pub(super) fn focus(&self) -> Gva {
        let named = self.past().find_map(|event| match *event {
            Event::TlbLookup { address, .. } => (!self.present.platform.formats.emulated).then_some(address),
            Event::Access { address, .. } => Some(address),
            Event::Invalidate { invalidation, .. } => invalidation.page(),
            _ => event.subject().address.or_else(|| {
                table_of(event).filter(|table| !table.layer.is_physical()).map(|table| Gva(table.input.0))
            }),
        });
        named.unwrap_or(self.present.last_address)
    }

    /// What the host is being asked about, or else where the guest's path leads.
    fn host_focus(&self, guest: &Path) -> Option<Gpa> {
        let asked = |event: &Event| match *event {
            Event::CacheHit { layer: Layer::Host | Layer::Folded, input, .. } => Some(input.0),
            _ => event.subject().guest_physical.map(|address| address.0).or_else(|| {
                let table =
                    table_of(event).filter(|table| matches!(table.layer, Layer::Host | Layer::Folded));
                table.map(|table| table.input.0)
            }),
        };
        // With two hypervisors, the steps of an exit are all about the address that caused it.
        let is_guests = |event: &Event| {
            matches!(event, Event::TlbLookup { .. })
                || table_of(event).is_some_and(|table| !table.layer.is_physical())
        };
        let formats = &self.present.platform.formats;
        let recent = if formats.has_outer { usize::MAX } else { usize::from(!formats.emulated) };
        self.past()
            .take(recent)
            .take_while(|event| !is_guests(event))
            .find_map(asked)
            .or(guest.output())
            .map(Gpa)
    }

    /// The running process, unless the step writes another's table, as `fork` and `exit` do.
    pub(super) fn owner(&self, focus: Gva) -> (Option<Rc<str>>, Gpa) {
        let platform = &self.present.platform;
        let Some(os) = &self.present.vm.os else { return (None, platform.root_for(focus)) };
        let written = self.past().find_map(|event| match event {
            Event::TableWrite { table, .. } if table.layer == Layer::Guest => Some(table.address),
            _ => None,
        });
        let writer = os.processes.iter().filter(|_| written.is_some()).find(|process| {
            let path = platform.path(&platform.formats.guest, platform.guest_root(process.space.root, focus));
            path.visits.iter().any(|visit| Some(visit.table.address) == written)
        });
        match writer {
            Some(process) => (Some(process.name.clone()), process.space.root),
            None => (os.running().map(|process| process.name.clone()), platform.root_for(focus)),
        }
    }

    pub(super) fn paths(&self, root: Gpa, focus: Gva) -> Paths {
        let (machine, platform) = (&self.present, &self.present.platform);
        let views = |path: Option<Path>| {
            path.iter()
                .flat_map(|path| &path.visits)
                .filter_map(|visit| machine.view_around(visit.table))
                .collect()
        };
        let guest = platform.path(&platform.formats.guest, platform.guest_root(root, focus));
        let guest_physical = self.host_focus(&guest);
        let written = self
            .past()
            .next()
            .and_then(table_of)
            .filter(|table| table.layer == Layer::Host)
            .map(|table| table.input.0);
        let host = match written.or(self.host_virtual(focus).map(|address| address.0)) {
            Some(address) => platform.physical_path(Layer::Host, address),
            None => guest_physical.and_then(|address| platform.host_path(address)),
        };
        let edited = self.past().next().and_then(table_of).filter(|table| table.layer == Layer::Outer);
        let middle = edited.map(|table| table.input.0).or_else(|| host.as_ref()?.output());
        let outer = middle.and_then(|address| platform.physical_path(Layer::Outer, address));
        let direct = machine.vm.scheme.get().tree(platform, root).and_then(|tree| {
            let input = if tree.layer.is_physical() { guest_physical?.0 } else { focus.0 };
            Some(platform.path(&tree.format, tree.root_for(input)))
        });
        Paths { guest: views(Some(guest)), host: views(host), outer: views(outer), direct: views(direct) }
    }
}

fn table_of(event: &Event) -> Option<TableRef> {
    event.subject().table
}
