//! What stays the same at every step of a lane.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Run, Timeline};
use crate::events::{Policy, Price};
use crate::hardware::Shape;
use crate::input_error::InputError;
use crate::paging::{Architecture, Format, Hex, Level, PageSize};
use crate::scenario::{Diagnostic, Lane, LaneOutline, MachineConfig, Setup, Stop, TraceSummary, ViewName};
use crate::system::{Backing, DirtyLog};

/// Beyond either of these, a timeline is scrubbed by action rather than by step.
const MAX_OUTLINED_ACTIONS: u64 = 500;
const MAX_OUTLINED_EFFORT: u64 = 1 << 21;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FormatInfo {
    pub name: &'static str,
    /// Root first.
    pub index_bits: Vec<u8>,
    /// In the same order, as the manual calls them.
    pub level_names: Vec<String>,
    pub root_name: &'static str,
    pub offset_bits: u8,
    pub entry_bytes: u8,
    pub architecture: Architecture,
    pub root_in_registers: bool,
    /// The first address that TTBR1 translates.
    pub upper_half: Option<Hex>,
    /// Smallest first: that of level 1, then of level 2.
    pub page_sizes: Vec<PageSize>,
    /// The level of the machine's usual page.
    pub leaf_level: Level,
}

impl FormatInfo {
    fn new(format: &Format, leaf_level: Level, host: bool) -> FormatInfo {
        let geometry = &format.geometry;
        FormatInfo {
            name: format.name,
            index_bits: geometry.index_bits.clone(),
            level_names: format.levels().map(|level| format.level_name(level)).collect(),
            root_name: format.root_name(host),
            offset_bits: geometry.offset_bits,
            entry_bytes: geometry.entry_bytes,
            architecture: format.architecture,
            root_in_registers: geometry.root_in_registers,
            upper_half: format.upper_half().map(Hex),
            page_sizes: format.leaf_levels().map(|level| format.span(level)).collect(),
            leaf_level,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CacheSizes {
    /// The entries and ways of each TLB.
    pub tlb: Vec<(usize, usize)>,
    pub walk_cache: Vec<usize>,
    pub nested_walk_cache: Vec<usize>,
    pub nested_tlb: Option<usize>,
}

impl CacheSizes {
    fn new(machine: &MachineConfig) -> CacheSizes {
        let entries = |levels: &[Option<Shape>]| {
            levels.iter().map(|shape| shape.map_or(0, |shape| shape.entries)).collect()
        };
        CacheSizes {
            tlb: machine.tlb.iter().map(|plan| (plan.shape.entries, plan.shape.ways)).collect(),
            walk_cache: entries(&machine.walk_cache),
            nested_walk_cache: entries(&machine.nested_walk_cache),
            nested_tlb: machine.nested_tlb.map(|shape| shape.entries),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LaneInfo {
    pub label: String,
    pub scheme: &'static str,
    /// Every option, defaults included.
    #[cfg_attr(test, ts(type = "Record<string, string | number>"))]
    pub options: Map<String, Value>,
    pub guest: FormatInfo,
    /// None without a hypervisor.
    pub host: Option<FormatInfo>,
    /// The number of hypervisors.
    pub depth: u8,
    /// The guest runs in an emulator, whose process the host's table maps.
    pub emulated: bool,
    /// The table that holds host addresses is the guest's only one, and no twin.
    pub paravirtual: bool,
    pub caches: CacheSizes,
    pub asids: bool,
    pub interval: Option<u64>,
    pub fragmentation: Option<u64>,
    pub backing: Backing,
    pub cores: u8,
    pub vms: usize,
    /// The limit on frames of data, and the policy: the guest's, and the host's.
    pub frames: Option<(u64, Policy)>,
    pub host_frames: Option<(u64, Policy)>,
    pub prices: Vec<Price>,

    /// Things that work, but perhaps not as the author meant.
    pub warnings: Vec<Diagnostic>,
}

/// What stays the same at every step of an open lane.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub title: Option<String>,
    pub description: Option<String>,
    pub view: ViewName,
    pub document: Value,
    pub lanes: Vec<LaneOutline>,
    pub lane: LaneInfo,
    pub traces: Vec<TraceSummary>,
    pub actions: u64,
    /// The first action of each top-level operation.
    pub starts: Vec<u64>,
    /// How many steps each action has, if the program is short.
    pub steps: Option<Vec<u64>>,
    /// The counters that are ever above zero, if the program is short.
    pub moving: Option<Vec<&'static str>>,
    pub stops: Vec<Stop>,
}

impl Run {
    pub fn lane_info(&self) -> LaneInfo {
        let (lane, machine) = (self.lane(), &self.lane().machine);
        let options = lane
            .scheme
            .settings
            .iter()
            .map(|setting| (setting.key.to_owned(), serde_json::json!(lane.options.get(setting))));
        LaneInfo {
            label: lane.label.clone(),
            scheme: lane.scheme.name,
            options: options.fold(Map::new(), |mut all, (key, value)| {
                all.insert(key, value);
                all
            }),
            guest: FormatInfo::new(&machine.guest, machine.guest_leaf, false),
            host: lane
                .is_virtualized()
                .then(|| FormatInfo::new(&machine.host, machine.host_leaf, !lane.hosting().emulated)),
            depth: lane.hosting().depth,
            emulated: lane.hosting().emulated,
            paravirtual: lane.hosting().paravirtual,
            caches: CacheSizes::new(machine),
            asids: machine.asids,
            interval: machine.interval,
            fragmentation: machine.fragmentation,
            backing: machine.backing,
            cores: machine.cores,
            vms: self.machine.vpids().len(),
            frames: self
                .machine
                .platform
                .paging
                .as_ref()
                .map(|paging| (paging.limit, paging.residents.policy)),
            host_frames: machine.host_frames.map(|limit| (limit.frames, limit.policy)),
            prices: machine.costs.0.to_vec(),

            warnings: self
                .unaligned_region()
                .into_iter()
                .chain(self.unused_log())
                .map(|warning| self.scenario.locate(warning))
                .collect(),
        }
    }

    fn unused_log(&self) -> Option<InputError> {
        let lane = self.lane();
        let is_asked = lane.machine.described["host"]["dirtyLog"]
            .as_str()
            .is_some_and(|log| log.trim().eq_ignore_ascii_case("pml"));
        (is_asked && lane.is_virtualized() && lane.machine.dirty_log != DirtyLog::Pml).then(|| {
let message = "PML works in the host's table, which this scheme's walks pass by, so it write-protects instead.";
InputError::new(message, "Use \"nested\" to see PML.").under(&lane.path)
})
    }

    /// The first region that cannot be all huge pages, although the machine asks for them.
    fn unaligned_region(&self) -> Option<InputError> {
        let Setup::Processes(processes) = &self.scenario.setup else { return None };
        let machine = &self.lane().machine;
        let page = machine.guest.span(machine.guest_leaf);
        processes.iter().find_map(|process| {
            let index = process.regions.iter().position(|region| {
                let pages = machine.guest.base_page().last(region.size.0 - 1).wrapping_add(1);
                region.page_size.is_none() && !region.device && page.offset(region.start.0 | pages) != 0
            })?;
            let message = format!(
                "\"{}\" is not made of whole {page} pages, so it gets smaller ones where they do not fit.",
                process.regions[index].name
            );
            Some(
                InputError::new(message, format!("Make its start and size multiples of {page}."))
                    .at(index)
                    .at("regions")
                    .at(process.origin)
                    .at("processes"),
            )
        })
    }
}

impl Timeline {
    /// Runs a short program to its end, and so reports any diagnostic in it.
    pub fn overview(&self) -> Result<Overview, Diagnostic> {
        let scenario = &self.cursor.scenario;
        let (steps, moving) = outline(self.checkpoints.before(0).clone())?.unzip();
        Ok(Overview {
            title: scenario.title.clone(),
            description: scenario.description.clone(),
            view: scenario.view,
            document: scenario.document.clone(),
            lanes: scenario.lanes.iter().map(Lane::outline).collect(),
            lane: self.cursor.lane_info(),
            traces: scenario.traces(),
            actions: scenario.program.actions,
            starts: scenario.program.starts.clone(),
            stops: scenario.stops.clone(),
            steps,
            moving,
        })
    }
}

/// Each action's number of steps, and the counters that move.
type Outline = (Vec<u64>, Vec<&'static str>);

fn outline(mut run: Run) -> Result<Option<Outline>, Diagnostic> {
    let actions = run.scenario.program.actions;
    let (mut counts, mut moving) = (Vec::new(), BTreeSet::new());
    while actions <= MAX_OUTLINED_ACTIONS && run.effort <= MAX_OUTLINED_EFFORT {
        let mut steps = 0;
        let progress = run.record_action(&mut |_| steps += 1)?;
        counts.push(steps.max(1));
        moving.extend(
            run.machine
                .counters()
                .named()
                .into_iter()
                .filter_map(|(name, count)| (count > 0).then_some(name)),
        );
        if progress.done {
            return Ok(Some((counts, moving.into_iter().collect())));
        }
    }
    Ok(None)
}
