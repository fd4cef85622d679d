//! Registers, TEAs and the gTEA table, for the picture.

use std::rc::Rc;

use serde::Serialize;

use super::plan::Tea;
use super::teas::rank;
use super::{Dmt, LAYERS};
use crate::events::Layer;
use crate::paging::{Format, Gpa, Gva, Hex, Hpa, Level};
use crate::schemes::{Area, AreaKind};
use crate::system::Platform;
use crate::system::guest::Process;

const TEAS_DRAWN: usize = 6;
const REGIONS_DRAWN: usize = 48;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename = "DmtPicture")]
pub struct Picture {
    /// Those that hold anything.
    pub registers: Vec<RegisterView>,
    /// The one in focus and the largest others, in order of level and address; and how many there are in all.
    pub teas: Vec<TeaView>,
    pub total: usize,
    /// Where the radix tree's path for the address in focus has each entry, root first.
    pub radix: Vec<Option<Hpa>>,
    /// The start and the end of each block that a migration is emptying.
    pub retired: Vec<(Hex, Hex)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RegisterView {
    pub layer: Layer,
    pub number: u8,
    pub present: bool,
    pub level: Level,
    pub start: Hex,
    pub bytes: Hex,
    pub id: u16,
    /// Of the first region that it covers.
    pub name: Option<Rc<str>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeaView {
    pub level: Level,
    pub start: Gva,
    pub tables: u64,
    pub bubbles: u64,
    pub base: Hex,
    pub register: Option<u8>,
    pub present: bool,
    pub migrating: bool,
    pub id: Option<u16>,
    /// How many regions it has. Some of them, each with its name, its distance from `start` and its bytes.
    pub count: u64,
    pub regions: Vec<(Rc<str>, u64, u64)>,
}

impl Dmt {
    pub(super) fn areas_in_memory(&self, platform: &Platform, root: Gpa, focus: Gva) -> Vec<Area> {
        let format = &platform.formats.guest;
        let teas = self.teas_of(root).into_iter().flat_map(|space| {
            let in_focus = format.leaf_levels().flat_map(move |level| {
                let table = format.table_span(level).number(focus.0);
                space.teas.overlapping(level.0, &(table..table + 1))
            });
            in_focus.chain([true, false].into_iter().flat_map(|with_id| space.teas.largest_first(with_id)))
        });
        let guest = teas.filter(|tea| tea.base.is_some()).take(TEAS_DRAWN).map(|tea| {
            Area::of_entries(platform, Layer::Guest, "TEA".to_owned(), tea.block(format, &tea.tables))
        });
        let mut areas: Vec<Area> = guest.collect();
        areas.splice(areas.len().min(1)..areas.len().min(1), Area::of_hosts(platform, "TEA"));
        areas.extend(
            self.gteas.iter().map(|gteas| Area::physical("gTEA table", AreaKind::Other, gteas.addresses())),
        );
        areas
    }

    /// The TEAs are those of `process`, and the registers the hardware's.
    pub(super) fn picture(&self, platform: &Platform, focus: Gva, process: Option<&Process>) -> Picture {
        let format = &platform.formats.guest;
        let mut registers = Vec::new();
        for (set, layer) in self.registers.iter().zip(LAYERS) {
            for (register, number) in set.iter().zip(0..).filter(|(register, _)| register.vma_bytes() > 0) {
                let regions = process
                    .filter(|_| layer == Layer::Guest)
                    .into_iter()
                    .flat_map(|process| process.regions.iter());
                let mut covered = regions.filter(|region| {
                    region.has_pages_of(register.level())
                        && (register.covers(region.extent.start)
                            || region.extent.range().contains(&register.vma_base()))
                });
                registers.push(RegisterView {
                    layer,
                    number,
                    present: register.is_present(),
                    level: register.level(),
                    start: Hex(register.vma_base()),
                    bytes: Hex(register.vma_bytes()),
                    id: register.id(),
                    name: covered.next().map(|region| region.name.clone()),
                });
            }
        }
        let radix = platform
            .guest_path(focus)
            .visits
            .iter()
            .map(|visit| platform.locate_entry(format, visit.table))
            .collect();
        let Some((process, areas)) =
            process.and_then(|process| Some((process, self.teas_of(process.space.root)?)))
        else {
            return Picture { registers, radix, teas: Vec::new(), total: 0, retired: Vec::new() };
        };
        let mut drawn: Vec<&Tea> = areas.teas.iter().filter(|tea| tea.base.is_some()).collect();
        let in_focus = |tea: &Tea| tea.extent(format).range().contains(&focus.0);
        drawn.sort_unstable_by_key(|tea| (!in_focus(tea), rank(tea)));
        drawn.truncate(TEAS_DRAWN);
        drawn.sort_unstable_by_key(|tea| tea.key());
        Picture {
            registers,
            radix,
            teas: drawn.into_iter().map(|tea| view_of(format, tea, process)).collect(),
            total: areas.teas.placed(),
            retired: areas
                .retired
                .iter()
                .take(TEAS_DRAWN)
                .map(|block| (Hex(block.start), Hex(block.end)))
                .collect(),
        }
    }
}

fn view_of(format: &Format, tea: &Tea, process: &Process) -> TeaView {
    let extent = tea.extent(format);
    let regions = tea.members(format, &process.regions).take(REGIONS_DRAWN).map(|region| {
        let part = region.extent.within(extent);
        (region.name.clone(), part.start - extent.start, part.bytes())
    });
    TeaView {
        level: tea.level(),
        start: Gva(extent.start),
        tables: tea.len(),
        bubbles: tea.bubbles,
        base: Hex(tea.base.unwrap_or(0)),
        register: tea.register,
        present: tea.present,
        migrating: tea.migrating,
        id: tea.id,
        count: tea.regions,
        regions: regions.collect(),
    }
}
