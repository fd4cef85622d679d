//! A hypervisor's memory: which frames it has, and which of its guest's addresses it owes one.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::placement::{Demand, Placement};
use super::{DirtyLog, Migration, Platform};
use crate::events::Layer;
use crate::input_error::InputError;
use crate::memory::random::split_mix;
use crate::memory::{FrameAllocator, HostZones, Pool, TableAllocator};
use crate::paging::{Format, Gpa, Hpa, Level, PageSize};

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

/// What a scheme needs beneath the guest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hosting {
    /// The number of hypervisors.
    pub depth: u8,
    /// Each keeps the tables of this many levels, from its leaves up, side by side in order of address.
    pub linear_levels: u8,
    /// Each pair of levels is merged into one, in the guest's format and the host's.
    pub flattened: bool,
    /// Hardware reads neither the guest's radix tree nor the host's. They are only software's own records.
    pub replaces_tables: bool,
    /// What is contiguous for a guest is so in real memory too, and is never taken away.
    pub pinned_blocks: bool,
    /// The host is an ordinary OS, on which the guest runs in an emulator.
    pub emulated: bool,
    /// The guest has one table, which holds host addresses. Its `Layer` is that of a twin.
    pub paravirtual: bool,
    /// Hardware may translate without reading the host's radix table, and so cannot log writes in it.
    pub bypasses_host_table: bool,
}

impl Hosting {
    pub fn at_depth(depth: u8) -> Hosting {
        Hosting { depth, ..Hosting::default() }
    }
}

/// What the hypervisors of one machine have in common.
#[derive(Clone, Debug)]
pub struct HostSetup {
    pub format: Rc<Format>,
    pub leaf_level: Level,
    pub contiguity: PageSize,
    pub backing: Backing,
    pub dirty_log: DirtyLog,
    pub hosting: Hosting,
}

#[derive(Clone, Debug)]
pub struct Host {
    pub setup: HostSetup,
    pub placement: Placement,
    pub tables: TableAllocator,
    /// The guest's memory so far. It grows as the guest's allocators need more.
    pub ram: Vec<Range<u64>>,
    /// Frames for reclaimed pages: the guest's data, and apart from it the tables, which differ by scheme.
    pub spare: [FrameAllocator; 2],
    pub migration: Migration,
    zones: HostZones,
    demands: Vec<Demand>,
    migrations: u64,
}

impl Platform {
    /// Gives the machine its hypervisors, with empty tables. `zones` are those of the guest's own, which is to back
    /// `guest_memory`.
    pub fn install_hosts(
        &mut self,
        setup: HostSetup,
        zones: HostZones,
        guest_memory: &[Range<u64>],
    ) -> Result<(), InputError> {
        let pinned = |zone: &Range<u64>| setup.hosting.pinned_blocks && *zone == self.guest_zones.blocks;
        let demands =
            guest_memory.iter().map(|zone| Demand { addresses: zone.clone(), pinned: pinned(zone) });
        let mut host = Host::new(setup.clone(), demands.collect(), zones, self.seed)?;
        self.hardware.cpu.registers.host_root = host.allocate_root()?;
        if self.formats.has_outer {
            let mut outer = Host::new(setup, host.own_demands(), self.host_zones.clone(), !self.seed)?;
            self.hardware.cpu.registers.outer_root = outer.allocate_root()?;
            self.outer = Some(outer);
        }
        self.host = Some(host);
        Ok(())
    }

    pub(super) fn hypervisor_mut(&mut self, layer: Layer) -> &mut Host {
        let host = if layer == Layer::Outer { &mut self.outer } else { &mut self.host };
        host.as_mut().expect("only a managed host changes its memory")
    }
}

impl Host {
    fn new(setup: HostSetup, demands: Vec<Demand>, zones: HostZones, seed: u64) -> Result<Host, InputError> {
        let placement =
            Placement::new(&demands, &zones, setup.format.span(setup.leaf_level), setup.contiguity, seed)?;
        let tables = TableAllocator::new(zones.tables.clone(), &setup.format, seed, "host tables");
        let middle = zones.spare.start.midpoint(zones.spare.end);
        let spare = [zones.spare.start..middle, middle..zones.spare.end]
            .map(|zone| FrameAllocator::new(Pool::new(zone, placement.page, seed), "reclaimed pages"));
        let host = Host {
            setup,
            placement,
            tables,
            ram: Vec::new(),
            spare,
            migration: Migration::default(),
            zones,
            demands,
            migrations: 0,
        };
        if host.linear_end() > host.zones.blocks.end {
            let message = "The host has no room to keep all its leaf tables side by side.";
            return Err(InputError::new(message, "Give the host wider addresses, or larger pages."));
        }
        Ok(host)
    }

    fn allocate_root(&mut self) -> Result<Hpa, InputError> {
        let format = &self.setup.format;
        if format.is_flat() {
            Ok(Hpa(self.zones.blocks.start))
        } else {
            self.tables.allocate(format, format.root_level()).map(Hpa)
        }
    }

    /// A flat table has an entry for each of the guest's frames, backed or not.
    pub fn table_bytes(&self) -> u64 {
        let format = &self.setup.format;
        let frames = self.owed().into_iter().map(|owed| self.placement.page.number(owed.end - owed.start));
        if format.is_flat() { frames.sum::<u64>() * format.entry_bytes() } else { self.tables.bytes_held() }
    }

    /// The guest's memory in whole host pages, in order of address.
    pub fn owed(&self) -> Vec<Range<u64>> {
        let (page, mut owed, mut next) = (self.placement.page, self.ram.clone(), 0);
        // Few enough for this, which is smaller than a sort.
        for sorted in 1..owed.len() {
            let place = owed[..sorted].partition_point(|other| other.start < owed[sorted].start);
            owed[place..=sorted].rotate_right(1);
        }
        for range in &mut owed {
            *range = page.base(range.start).max(next)..range.end.next_multiple_of(page.bytes());
            next = range.end;
        }
        owed.retain(|range| !range.is_empty());
        owed
    }

    /// The end of the addresses that its guest may come to use.
    pub fn guest_space(&self) -> u64 {
        self.demands.iter().fold(0, |end, demand| end.max(demand.addresses.end))
    }

    /// Where the tables of `level` for these guest addresses lie, if they lie side by side; else nowhere.
    pub fn linear_tables(&self, level: Level, addresses: Range<u64>) -> Range<u64> {
        let HostSetup { format, leaf_level, hosting, .. } = &self.setup;
        if !(leaf_level.0..leaf_level.0 + hosting.linear_levels).contains(&level.0)
            || level > format.root_level()
        {
            return 0..0;
        }
        let start = self.linear_tables(level.below(), 0..self.guest_space()).end.max(self.zones.blocks.start);
        let (span, place) =
            (format.table_span(level), |number: u64| start + number * format.table_bytes(level));
        place(span.number(addresses.start))..place(addresses.end.div_ceil(span.bytes()))
    }

    fn linear_end(&self) -> u64 {
        self.setup
            .format
            .levels()
            .fold(0, |end, level| end.max(self.linear_tables(level, 0..self.guest_space()).end))
    }

    /// Whether `address` is the guest's to use, so that the host owes it a frame.
    pub fn owes(&self, address: Gpa) -> bool {
        let page = self.placement.page;
        self.ram.iter().any(|ram| (page.base(ram.start)..=page.last(ram.end - 1)).contains(&address.0))
    }

    /// How many pages it has backed without being asked.
    pub fn eager_pages(&self) -> u64 {
        let bytes = self.ram.iter().map(|ram| ram.end - ram.start).sum();
        if self.setup.backing == Backing::Eager { self.placement.page.number(bytes) } else { 0 }
    }

    /// Records that a pool's memory spans at least `range`, and returns the part that is new.
    pub(super) fn grow(&mut self, range: Range<u64>) -> Range<u64> {
        match self.ram.iter_mut().find(|known| known.start == range.start) {
            Some(known) => {
                let end = known.end.max(range.end);
                std::mem::replace(&mut known.end, end)..end
            }
            None => {
                self.ram.extend((!range.is_empty()).then(|| range.clone()));
                range
            }
        }
    }

    /// Takes new frames for everything, as on another machine.
    pub(super) fn place_anew(&mut self, seed: u64) -> Result<(), InputError> {
        self.migrations += 1;
        self.placement = Placement::new(
            &self.demands,
            &self.zones,
            self.placement.page,
            self.setup.contiguity,
            split_mix(seed, self.migrations),
        )?;
        Ok(())
    }

    /// All that it may ask of a hypervisor beneath it.
    fn own_demands(&self) -> Vec<Demand> {
        let HostZones { tables, blocks, spare, guest_memory, .. } = self.zones.clone();
        let own = |addresses, pinned| Demand { addresses, pinned };
        let mut demands = vec![own(tables, false), own(blocks, self.setup.hosting.pinned_blocks)];
        demands.extend(self.placement.demands());
        demands.insert(if spare.start < guest_memory.start { 1 } else { demands.len() }, own(spare, false));
        demands
    }

    /// The memory that it uses now.
    pub(super) fn own_ram(&self) -> Vec<Range<u64>> {
        let mut used = vec![self.tables.frames.in_use(), self.spare[0].in_use(), self.spare[1].in_use()];
        for ram in &self.ram {
            used.push(self.linear_tables(self.setup.leaf_level, ram.clone()));
            used.extend(self.placement.frames_around(ram));
        }
        used
    }
}
