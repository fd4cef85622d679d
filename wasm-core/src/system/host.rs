//! The hypervisor's own table, which backs guest-physical memory with host frames.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::placement::Placement;
use super::{Backend, Context, Platform, TableEditor};
use crate::events::{Actor, Flow, TableRef};
use crate::memory::{EntryRun, FrameAllocator, Pool, TableAllocator};
use crate::paging::{Format, Gpa, Hpa, Level, Rights};
use crate::refusal::Refusal;

const MAX_EAGER_PAGES: u64 = 1 << 28;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Backing {
    /// Guest frames are backed for free.
    #[default]
    Eager,
    /// Each host page is mapped by an exit, at its first touch.
    Lazy,
}

#[derive(Clone, Debug)]
pub struct Host {
    pub placement: Placement,
    pub tables: TableAllocator,
    /// The guest's memory so far. It grows as the guest's allocators need more.
    pub ram: Vec<Range<u64>>,
    pub(super) spare: FrameAllocator,
    pub(super) migrations: u64,
    format: Rc<Format>,
    leaf_level: Level,
    backing: Backing,
}

impl Host {
    /// Gives `platform` a host with an empty table.
    pub fn install(
        platform: &mut Platform,
        format: Rc<Format>,
        leaf_level: Level,
        backing: Backing,
    ) -> Result<(), Refusal> {
        let Platform { guest_zones, host_zones, seed, .. } = &*platform;
        let placement = Placement::new(guest_zones, host_zones, format.span(leaf_level), *seed)?;
        let mut tables = TableAllocator::new(host_zones.tables.clone(), &format, *seed, "host tables");
        let spare = FrameAllocator::new(
            Pool::new(host_zones.spare.clone(), placement.page, *seed),
            "reclaimed pages",
        );
        platform.hardware.registers.host_root = Hpa(tables.allocate(&format, format.root_level())?);
        platform.host = Some(Host {
            placement,
            tables,
            ram: Vec::new(),
            spare,
            migrations: 0,
            format,
            leaf_level,
            backing,
        });
        Ok(())
    }

    /// Whether `address` is the guest's to use, so that the host owes it a frame.
    pub fn owes(&self, address: Gpa) -> bool {
        let page = self.placement.page;
        self.ram.iter().any(|ram| (page.base(ram.start)..=page.last(ram.end - 1)).contains(&address.0))
    }

    /// How many pages it has backed without being asked.
    pub fn eager_pages(&self) -> u64 {
        let bytes = self.ram.iter().map(|ram| ram.end - ram.start).sum();
        if self.backing == Backing::Eager { self.placement.page.number(bytes) } else { 0 }
    }

    /// Records that a pool's memory now spans `range`, and returns the part that is new.
    fn grow(&mut self, range: Range<u64>) -> Range<u64> {
        match self.ram.iter_mut().find(|known| known.start == range.start) {
            Some(known) => std::mem::replace(&mut known.end, range.end)..range.end,
            None => {
                self.ram.push(range.clone());
                range
            }
        }
    }
}

impl Context<'_> {
    /// The guest uses memory in `range`, one of its pools. An eager host backs the new part at once.
    pub fn add_memory(&mut self, backend: &mut dyn Backend, range: Range<u64>) -> Flow {
        let Some(host) = &mut self.host else { return Ok(()) };
        let added = host.grow(range);
        if added.is_empty() || host.backing == Backing::Lazy {
            return Ok(());
        }
        if host.eager_pages() > MAX_EAGER_PAGES {
            let message =
                format!("The host would back more than {MAX_EAGER_PAGES} pages, which is the limit.");
            return Err(Refusal::new(message, "Use less memory, larger host pages or lazy backing.").into());
        }
        self.for_free(|cx| cx.back(backend, added))
    }

    pub fn back_page(&mut self, backend: &mut dyn Backend, address: Gpa) -> Flow {
        self.back(backend, address.0..address.0 + 1)
    }

    /// Maps every host page that overlaps `range`.
    pub fn back(&mut self, backend: &mut dyn Backend, range: Range<u64>) -> Flow {
        let mut editor = HostEditor(self);
        let page = editor.host().placement.page;
        let pages = page.base(range.start)..range.end.next_multiple_of(page.bytes());
        let mut address = pages.start;
        while address < pages.end {
            address += editor.map_from(Gpa(address), pages.end - 1)?;
        }
        backend.backed(self, pages)
    }
}

pub(super) struct HostEditor<'a, 'b>(pub &'a mut Context<'b>);

impl HostEditor<'_, '_> {
    pub fn host(&self) -> &Host {
        self.0.host.as_ref().expect("only a managed host edits its table")
    }

    pub fn host_mut(&mut self) -> &mut Host {
        self.0.host.as_mut().expect("only a managed host edits its table")
    }

    /// Maps the page at `address`, or a whole table of pages if one fits up to `last`. Returns the bytes mapped.
    fn map_from(&mut self, address: Gpa, last: u64) -> Flow<u64> {
        let (format, level) = (self.format(), self.host().leaf_level);
        let (Some(root), Some(frame)) = (self.0.host_root(address), self.0.locate(address)) else {
            return Ok(format.span(level).bytes());
        };
        if let Some((pool, first_index)) = self.host().placement.run(address, format.entries(level))
            && let Some(parent) = self.room_for_table(root, level, last)?
        {
            let template = format.leaf_entry(level, 0, Rights::ALL);
            self.link_filled_table(parent, EntryRun { format: format.clone(), template, pool, first_index })?;
            return Ok(format.table_span(level).bytes());
        }
        let at = self.reach(root, level)?;
        if !format.is_present(self.load(at)) {
            self.store(at, format.leaf_entry(level, frame.0, Rights::ALL))?;
        }
        Ok(format.span(level).bytes())
    }
}

impl TableEditor for HostEditor<'_, '_> {
    fn format(&self) -> Rc<Format> {
        self.host().format.clone()
    }

    fn load(&self, at: TableRef) -> u64 {
        self.0.load(&self.host().format, at)
    }

    fn store(&mut self, at: TableRef, entry: u64) -> Flow {
        self.0.store(Actor::Hypervisor, &self.format(), at, entry)
    }

    fn fill(&mut self, at: TableRef, run: EntryRun) -> Flow {
        self.0.fill(Actor::Hypervisor, at, run)
    }

    fn new_table(&mut self, level: Level) -> Flow<u64> {
        let Host { tables, format, .. } = self.host_mut();
        Ok(tables.allocate(format, level)?)
    }

    fn spend(&mut self, work: u64) -> Flow {
        self.0.spend(work)
    }
}
