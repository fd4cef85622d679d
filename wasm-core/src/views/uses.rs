//! What a frame is used for, by the books of whoever allocates it.
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;

use super::hops::{Hop, descent};
use super::{Spot, Step};
use crate::events::Layer;
use crate::machine::Machine;
use crate::memory::FrameAllocator;
use crate::paging::{Level, PageSize, Space};
use crate::schemes::{Area, AreaKind};
use crate::system::Host;
use crate::system::guest::GuestOs;

/// Only so many processes' areas are looked through.
const MOST_PROCESSES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Use {
    /// `sharers` is how many processes have it since a fork, or how many pages since a merge.
    Data {
        sharers: u64,
    },
    Table {
        layer: Layer,
        level: Option<Level>,
        process: Option<Rc<str>>,
    },
    Area {
        name: String,
        kind: AreaKind,
    },
    Device,
    Balloon,
    OtherVm,
    Free,
    /// A dump has no books.
    Unknown,
}

/// A stretch of memory over which frames of one use lie scattered.
#[derive(Clone, Debug)]
pub struct Zone {
    pub space: Space,
    pub addresses: Range<u64>,
    pub holds: Use,
    /// How many frames it holds and their size, where the books say.
    pub frames: Option<(u64, PageSize)>,
}

pub struct Uses<'a> {
    machine: &'a Machine,
    /// What the step needs comes first.
    pub areas: Vec<Area>,
    /// A dump's tables, found by reading them.
    dumped: OnceCell<BTreeMap<Spot, (Layer, Level)>>,
    step: &'a Step<'a>,
}

impl<'a> Uses<'a> {
    pub fn new(step: &'a Step<'a>) -> Uses<'a> {
        let machine = step.machine;
        let roots =
            std::iter::once(step.root).chain(machine.spaces().take(MOST_PROCESSES).map(|space| space.root));
        let mut areas: Vec<Area> = Vec::new();
        for area in roots.flat_map(|root| machine.vm.scheme.get().areas(&machine.platform, root, step.focus))
        {
            let is_known =
                areas.iter().any(|known| (known.space, &known.addresses) == (area.space, &area.addresses));
            areas.extend((!is_known && !area.addresses.is_empty()).then_some(area));
        }
        Uses { machine, areas, dumped: OnceCell::new(), step }
    }

    pub fn area_at(&self, (space, address): Spot) -> Option<&Area> {
        self.areas.iter().find(|area| area.space == space && area.addresses.contains(&address))
    }

    pub fn of(&self, spot @ (space, address): Spot) -> Use {
        let platform = &self.machine.platform;
        if let Some(Area { name, kind, .. }) = self.area_at(spot) {
            return Use::Area { name: name.clone(), kind: *kind };
        }
        let own = self.machine.vm.scheme.get().tree(platform, self.step.root);
        if let Some(tree) =
            own.filter(|tree| space == Space::HostPhysical && tree.frames.in_use().contains(&address))
        {
            return table_or_free(tree.layer, tree.frames, address);
        }
        if self.machine.vm.os.is_none() && (platform.host.is_none() || space != Space::HostPhysical) {
            return self.in_dump(spot);
        }
        let layer = [Layer::Guest, Layer::Host, Layer::Outer]
            .into_iter()
            .find(|layer| layer.space(&platform.formats) == space);
        match layer.map(|layer| (layer, platform.hypervisor(layer))) {
            Some((Layer::Guest, _)) => {
                self.machine.vm.os.as_ref().map_or(Use::Unknown, |os| self.in_guest(os, address))
            }
            Some((layer, Some(host))) => self.in_host(layer, host, spot),
            _ => address
                .checked_sub(platform.ram_base())
                .map_or(Use::Unknown, |address| self.of((Space::GuestPhysical, address))),
        }
    }

    fn in_guest(&self, os: &GuestOs, address: u64) -> Use {
        let frames = &os.frames;
        if frames.tables.frames.holds(address) {
            let table = frames.tables.frames.pool.frame_size().base(address);
            let owner = os.processes.iter().find_map(|process| Some((process, *process.tables.get(&table)?)));
            let (process, level) =
                owner.map(|(process, level)| (process.name.clone(), Level(level as u8))).unzip();
            return Use::Table { layer: Layer::Guest, level, process };
        }
        let data = frames.data.iter().find(|pages| pages.holds(address));
        match data.map(|pages| pages.pool.frame_size().base(address)) {
            Some(frame) if frames.ballooned.contains(&frame) => Use::Balloon,
            Some(frame) => Use::Data { sharers: frames.sharers.get(&frame).copied().unwrap_or(1) },
            None if frames.devices.holds(address) => Use::Device,
            None if self.machine.platform.guest_zones.blocks.contains(&address) => Use::Unknown,
            None => Use::Free,
        }
    }

    fn in_host(&self, layer: Layer, host: &Host, spot @ (_, address): Spot) -> Use {
        let platform = &self.machine.platform;
        if host.tables.frames.in_use().contains(&address) {
            return table_or_free(layer, &host.tables.frames, address);
        }
        if flat_table(host, platform.hardware.cpu.registers.host_root.0).contains(&address) {
            return Use::Table { layer, level: None, process: None };
        }
        if let Some(owners) = platform.merged.get(&host.placement.page.base(address)) {
            return Use::Data { sharers: owners.len() as u64 };
        }
        let above = if layer == Layer::Outer { Space::MiddlePhysical } else { Space::GuestPhysical };
        match host.placement.page_at(address).map(|page| (above, page)) {
            Some(page) if descent(platform, page).any(|found| found == spot) => self.of(page),
            None if host.placement.is_neighbour(address) => Use::OtherVm,
            _ => Use::Free,
        }
    }

    fn in_dump(&self, (space, address): Spot) -> Use {
        let platform = &self.machine.platform;
        let tables = self.dumped.get_or_init(|| {
            let readers = [Layer::Host, Layer::Guest]
                .into_iter()
                .filter_map(|layer| self.machine.reader(layer, self.step.root));
            let tables = readers.flat_map(|reader| {
                let root = reader.root;
                reader
                    .census()
                    .1
                    .into_iter()
                    .map(move |(address, level)| ((root.space, address), (root.layer, level)))
            });
            tables.flat_map(|(spot, table)| descent(platform, spot).map(move |spot| (spot, table))).collect()
        });
        let page = platform.smallest_page();
        let table = tables.range((space, page.base(address))..=(space, page.last(address))).next();
        table.map_or(Use::Unknown, |(_, &(layer, level))| Use::Table {
            layer,
            level: Some(level),
            process: None,
        })
    }

    /// All the memory in use, in every space.
    pub fn zones(&self) -> Vec<Zone> {
        let (platform, formats) = (&self.machine.platform, &self.machine.platform.formats);
        let zone = |space, frames: &FrameAllocator, holds| Zone {
            space,
            addresses: frames.in_use(),
            holds,
            frames: Some((frames.frames_held(), frames.pool.frame_size())),
        };
        let tables = |layer: Layer, frames| {
            zone(layer.space(formats), frames, Use::Table { layer, level: None, process: None })
        };
        let mut zones: Vec<Zone> = Vec::new();
        if let Some(os) = &self.machine.vm.os {
            let space = Layer::Guest.space(formats);
            zones.extend(os.frames.data.iter().map(|pages| zone(space, pages, Use::Data { sharers: 1 })));
            zones.push(zone(space, &os.frames.devices, Use::Device));
            zones.extend((!platform.tables_replaced).then(|| tables(Layer::Guest, &os.frames.tables.frames)));
        }
        let space = if platform.host.is_some() { Space::GuestPhysical } else { Space::HostPhysical };
        let holds = Use::Area { name: "RAM".to_owned(), kind: AreaKind::Other };
        zones.extend(self.machine.ram.iter().map(|ram| Zone {
            space,
            addresses: ram.clone(),
            holds: holds.clone(),
            frames: None,
        }));
        zones.extend(self.areas.iter().map(|area| Zone {
            space: area.space,
            addresses: area.addresses.clone(),
            holds: Use::Area { name: area.name.clone(), kind: area.kind },
            frames: None,
        }));
        for (layer, above) in [(Layer::Host, Space::GuestPhysical), (Layer::Outer, Space::MiddlePhysical)] {
            let Some(host) = platform.hypervisor(layer) else { continue };
            let space = layer.space(formats);
            for guests in
                zones.clone().into_iter().filter(|zone| zone.space == above && !zone.addresses.is_empty())
            {
                let pools = host.placement.frames_around(&guests.addresses);
                zones.extend(pools.map(|addresses| Zone { space, addresses, ..guests.clone() }));
                if let Some(Hop { to: (space, start), size: None, .. }) =
                    Hop::from(platform, (above, guests.addresses.start))
                {
                    zones.push(Zone {
                        space,
                        addresses: start..start + (guests.addresses.end - guests.addresses.start),
                        ..guests
                    });
                }
            }
            zones.push(zone(space, &host.spare[0], Use::Data { sharers: 1 }));
            zones.extend((!platform.tables_replaced).then(|| tables(layer, &host.tables.frames)));
            let addresses = flat_table(host, platform.hardware.cpu.registers.host_root.0);
            zones.push(Zone { addresses, frames: None, ..tables(layer, &host.tables.frames) });
        }
        let own = self.machine.vm.scheme.get().tree(platform, self.step.root);
        zones.extend(own.map(|tree| tables(tree.layer, tree.frames)));
        zones.retain(|zone| !zone.addresses.is_empty());
        zones
    }
}

fn table_or_free(layer: Layer, frames: &FrameAllocator, address: u64) -> Use {
    if frames.holds(address) { Use::Table { layer, level: None, process: None } } else { Use::Free }
}

/// Empty unless the host's table is one array.
fn flat_table(host: &Host, root: u64) -> Range<u64> {
    let format = &host.setup.format;
    root..root
        + if format.is_flat() {
            host.placement.page.number(host.guest_space()) * format.entry_bytes()
        } else {
            0
        }
}
