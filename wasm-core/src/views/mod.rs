//! Bounded questions about the whole of a machine's memory, for the Tables, Memory and Cores views and for `map`.
mod census;
mod cores;
mod hops;
mod mappers;
mod mappings;
mod memory;
mod reader;
mod rows;
mod spaces;
mod staleness;
mod tables;
mod tlb_set;
mod uses;
mod xv6;

pub use cores::CoresView;
pub use mappers::FrameReport;
pub use mappings::Mapping;
pub use memory::MemoryView;
use serde::Serialize;

use crate::events::{Event, TableRef};
use crate::machine::Machine;
use crate::paging::{Gpa, Gva, Space};
use crate::scenario::{Location, ViewName, ViewRequest};

pub use staleness::StaleCopy;
pub use tlb_set::TlbSet;

pub use spaces::{GuestSpace, PageName};
pub use tables::TablesView;

/// One step, as the views need to know it.
pub struct Step<'a> {
    pub machine: &'a Machine,
    /// As it was before this step's action.
    pub before: &'a Machine,
    /// The action's events, and the place of the step among them.
    pub events: &'a [Event],
    pub current: usize,
    /// The one that the action names.
    pub core: u8,
    pub focus: Gva,
    /// Of the address space that the step is about.
    pub root: Gpa,
    /// For each layer, the entry in its root table on the way to what the step is about.
    pub roots: Vec<TableRef>,
    /// What the operations around this one name, the nearest first.
    pub nearby: Vec<Gva>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "view", rename_all = "kebab-case")]
#[cfg_attr(test, ts(rename = "ViewData"))]
pub enum View {
    Tables(TablesView),
    Memory(Box<MemoryView>),
    Cores(CoresView),
}

/// An address, and the space that it is in.
pub type Spot = (Space, u64);

impl Step<'_> {
    /// None for Path, which a snapshot is enough for.
    pub fn view(&self, request: &ViewRequest) -> Option<View> {
        let rows = f64::from(request.rows.clamp(10, 60));
        let open: Vec<Spot> =
            request.open.iter().rev().take(4).filter_map(|place| self.resolve(place)).collect();
        match request.view {
            ViewName::Path => None,
            ViewName::Cores => Some(View::Cores(self.cores())),
            ViewName::Tables => Some(View::Tables(self.tables(&request.trees, &open, rows))),
            ViewName::Memory => Some(View::Memory(Box::new(self.memory(request.zoom, &open, rows)))),
        }
    }

    /// None if it names a region, or a space, that this machine lacks.
    pub fn resolve(&self, Location { space, address }: &Location) -> Option<Spot> {
        let start = match &address.region {
            Some(name) => self.machine.vm.os.as_ref()?.extent(name).ok()?.start,
            None => 0,
        };
        let formats = &self.machine.platform.formats;
        let space = if *space == Space::GuestPhysical && formats.host.is_none() {
            Space::HostPhysical
        } else {
            *space
        };
        let address = start.checked_add(address.offset)?;
        let fits = if space == Space::GuestVirtual {
            formats.guest.is_canonical(address)
        } else {
            address >> 52 == 0
        };
        (fits && hops::spaces_of(formats).contains(&space)).then_some((space, address))
    }

    /// The table that the step reads or writes.
    fn table(&self) -> Option<TableRef> {
        self.events[self.current].subject().table
    }
}
