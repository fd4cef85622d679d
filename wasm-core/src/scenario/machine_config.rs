//! The `machine` key, and the checked hardware description that it becomes.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Setup;
use super::caches::{
    CacheSpec, DEFAULT_TLB_ENTRIES, DataCacheSpec, Off, TlbSpec, WalkCacheSpec, data_caches, tlb, walk_cache,
    when_on,
};
use super::frames::{FrameCount, FrameLimit};
use super::paging::{GuestSpec, HostSpec, contiguity, flattened};
use super::presets::Preset;
use super::program::any_operation;
use super::reader::{Either, Pairs, read, read_key, recognize};
use super::spelling::{Size, whole_number};
use crate::events::{Costs, Policy};
use crate::hardware::{CachePlan, Shape, TlbPlan};
use crate::input_error::InputError;
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Architecture, Format, Level, PageSize, ept_keeps_flags};
use crate::system::{Backing, DirtyLog, Hosting};

pub const MAX_CORES: u8 = 64;
const MAX_CYCLES: u64 = 1_000_000_000;

/// The simulated hardware.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MachineSpec {
    /// Supplies the keys that are not set.
    #[serde(rename = "preset")]
    _preset: Option<Preset>,
    /// The guest's own paging; without a hypervisor, the only one.
    guest: Option<GuestSpec>,
    /// The hypervisor's paging, from guest-physical to host-physical addresses.
    host: Option<HostSpec>,
    /// How many frames of data the guest's OS may hold. The default is unlimited.
    frames: Option<FrameCount>,
    /// Which page it evicts when none is free. The default is "clock".
    replacement: Option<Policy>,
    /// Each has its own registers and caches. The default is 1.
    cores: Option<u8>,
    /// The width of physical addresses. The default is 48.
    physical_bits: Option<u8>,
    /// First level first. The default is one fully associative level of 16 entries.
    tlb: Option<Either<Off, Vec<TlbSpec>>>,
    /// If false, a process switch flushes the TLB.
    asids: Option<bool>,
    /// Entries for each level above the leaf, root first, such as [2, 4, 32].
    walk_cache: Option<WalkCacheSpec>,
    /// The same for the host's table.
    nested_walk_cache: Option<WalkCacheSpec>,
    /// Caches guest-physical to host-physical translations.
    nested_tlb: Option<Either<Off, CacheSpec>>,
    /// Data caches, nearest first, which references and data share. The default is none.
    caches: Option<Either<Off, Vec<DataCacheSpec>>>,
    /// Instructions between automatic ticks.
    interval: Option<Interval>,
    /// The largest contiguous block that the guest can allocate, which is what splits DMT's TEAs.
    fragmentation: Option<Fragmentation>,
    /// The guest's tables lie apart from each other, as under Linux, whose allocator mixes them with data.
    scatter_tables: Option<bool>,
    /// Starts with shadow and folded tables complete for populated regions, and those pages accessed and dirty.
    steady_state: Option<bool>,
    /// Cycles for each kind of work.
    #[cfg_attr(test, schemars(schema_with = "crate::generated::costs_schema"))]
    #[serde(default)]
    costs: Pairs<u64>,
}

/// A number of instructions, or off.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Interval(Option<u64>);

impl TryFrom<Value> for Interval {
    type Error = InputError;

    fn try_from(value: Value) -> Result<Interval, InputError> {
        if Off::try_from(value.clone()).is_ok() {
            return Ok(Interval(None));
        }
        let instructions = whole_number(&value)?;
        InputError::unless_within("The interval", instructions, 1..=1 << 52)
            .map(|()| Interval(Some(instructions)))
    }
}

/// A size, or none.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Fragmentation(Option<u64>);

impl TryFrom<Value> for Fragmentation {
    type Error = InputError;

    fn try_from(value: Value) -> Result<Fragmentation, InputError> {
        if Off::try_from(value.clone()).is_ok() {
            Ok(Fragmentation(None))
        } else {
            Size::try_from(value).map(|size| Fragmentation(Some(size.0)))
        }
    }
}

/// A lane's `machine`, checked, and with its preset and defaults filled in.
#[derive(Clone, Debug)]
pub struct MachineConfig {
    pub guest: Rc<Format>,
    pub guest_leaf: Level,
    pub host: Rc<Format>,
    pub host_leaf: Level,
    pub guest_contiguity: PageSize,
    pub host_contiguity: PageSize,
    pub backing: Backing,
    pub frames: Option<FrameLimit>,
    /// As given, for a dump's pager.
    pub replacement: Option<Policy>,
    pub host_frames: Option<FrameLimit>,
    pub dirty_log: DirtyLog,
    pub cores: u8,
    pub steady_state: bool,
    pub scatters_tables: bool,
    pub physical_bits: u8,
    pub tlb: Vec<TlbPlan>,
    pub asids: bool,
    pub walk_cache: Vec<Option<Shape>>,
    pub nested_walk_cache: Vec<Option<Shape>>,
    pub nested_tlb: Option<Shape>,
    pub interval: Option<u64>,
    pub fragmentation: Option<u64>,
    pub data_caches: Vec<CachePlan>,
    pub costs: Costs,
    /// The `machine` key in full, with what its preset supplies.
    pub described: Value,
}

/// What the rest of a scenario says of its machine.
pub struct Implied {
    /// Keys that apply where the scenario has none.
    machine: Value,
    /// Whether a dump's EPT pointer turns accessed and dirty bits on, if it says.
    ept_flags: Option<bool>,
    /// It has a second root, or maps something in the upper half.
    has_upper_half: bool,
}

impl Implied {
    pub fn by(setup: &Setup, program: &[Value]) -> Implied {
        let is_upper = |start: u64| start >> 63 == 1;
        match setup {
            Setup::Dump(dump) => Implied {
                machine: dump.implied_machine(),
                ept_flags: dump.registers.host_root.and_then(|pointer| ept_keeps_flags(pointer.0)),
                has_upper_half: dump.registers.kernel_root.is_some(),
            },
            Setup::Processes(processes) => Implied {
                machine: json!({}),
                ept_flags: None,
                has_upper_half: processes
                    .iter()
                    .flat_map(|process| &process.regions)
                    .any(|region| is_upper(region.start.0))
                    || any_operation(program, &|operation| {
                        whole_number(&operation["start"]).is_ok_and(is_upper)
                    }),
            },
        }
    }
}

/// Lays `over` on `base`, key by key.
pub fn merge(base: &mut Value, over: &Value) {
    match (&mut *base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        _ => *base = over.clone(),
    }
}

impl MachineConfig {
    /// `machine` is the merged value of the key, or null. An emulator has a host of its own, and no nested caches.
    pub fn new(machine: &Value, hosting: Hosting, implied: &Implied) -> Result<MachineConfig, InputError> {
        let (emulated, flattens) = (hosting.emulated, hosting.flattened);
        let shaped = |paging| if flattens { flattened(paging) } else { paging };
        let preset: Preset = read_key(machine, "preset")?.unwrap_or_default();
        let mut merged = json!({ "tlb": [{ "entries": DEFAULT_TLB_ENTRIES }] });
        merge(&mut merged, &preset.machine());
        merge(&mut merged, &implied.machine);
        if !machine.is_null() {
            merge(&mut merged, machine);
        }
        let spec: MachineSpec = read(&merged)?;
        let under = |key: &'static str| move |error: InputError| error.at(key);

        let physical_bits = spec.physical_bits.unwrap_or(48);
        InputError::unless_within("physicalBits", physical_bits, 4..=MAX_PHYSICAL_BITS)
            .map_err(under("physicalBits"))?;
        let (guest_spec, mut host_spec) = (spec.guest.unwrap_or_default(), spec.host.unwrap_or_default());
        let cores = spec.cores.unwrap_or(1);
        InputError::unless_within("The number of cores", cores, 1..=MAX_CORES).map_err(under("cores"))?;
        // As in KVM, a scheme that cannot use hardware's log falls back on write protection.
        let dirty_log = host_spec
            .dirty_log
            .filter(|_| hosting.depth == 1 && !hosting.bypasses_host_table && !emulated)
            .unwrap_or_default();
        host_spec.accessed_dirty =
            host_spec.accessed_dirty.or(implied.ept_flags).or((dirty_log == DirtyLog::Pml).then_some(true));
        let (guest, guest_leaf) =
            shaped(guest_spec.paging(physical_bits, implied.has_upper_half).map_err(under("guest"))?);

        let (host, host_leaf) = shaped(host_spec.paging(physical_bits, emulated).map_err(under("host"))?);
        if dirty_log == DirtyLog::Pml && (host.architecture != Architecture::Ept || host.masks.dirty == 0) {
            let message = "PML logs a page as it sets the D bit of its EPT entry, and this host's entries have no such bit.";
            return Err(InputError::new(
                message,
                "Use the format \"ept\" with \"accessedDirty\", or \"write-protect\".",
            )
            .at("dirtyLog")
            .at("host"));
        }
        let (nested_walk_cache, nested_tlb) =
            if emulated { (None, None) } else { (spec.nested_walk_cache, spec.nested_tlb) };
        let fitted = |spec, format: &Format, key: &'static str| {
            walk_cache(spec, format, machine[key].is_null() || flattens || format.is_flat())
                .map_err(under(key))
        };
        Ok(MachineConfig {
            guest_contiguity: contiguity(guest_spec.contiguity).map_err(under("guest"))?,
            host_contiguity: contiguity(host_spec.contiguity).map_err(under("host"))?,
            tlb: tlb(spec.tlb).map_err(under("tlb"))?,
            asids: spec.asids.unwrap_or(true),
            walk_cache: fitted(spec.walk_cache, if emulated { &host } else { &guest }, "walkCache")?,
            nested_walk_cache: fitted(nested_walk_cache, &host, "nestedWalkCache")?,
            nested_tlb: nested_tlb
                .and_then(when_on)
                .map(CacheSpec::shape)
                .transpose()
                .map_err(under("nestedTlb"))?,
            data_caches: data_caches(spec.caches).map_err(under("caches"))?,
            costs: costs(&spec.costs, &machine["costs"], preset).map_err(under("costs"))?,
            interval: spec.interval.and_then(|interval| interval.0),
            fragmentation: spec.fragmentation.and_then(|largest| largest.0),
            frames: FrameLimit::new(spec.frames, spec.replacement),
            replacement: spec.replacement,
            host_frames: FrameLimit::new(host_spec.frames, host_spec.replacement)
                .filter(|_| hosting.depth > 0),
            dirty_log,
            cores,
            scatters_tables: spec.scatter_tables.unwrap_or(false),
            steady_state: spec.steady_state.unwrap_or(false),
            backing: host_spec.backing.filter(|_| !emulated).unwrap_or_default(),
            guest,
            guest_leaf,
            host,
            host_leaf,
            physical_bits,
            described: merged,
        })
    }
}

/// Of the `given` prices, those not in `own` are the preset's.
fn costs(given: &Pairs<u64>, own: &Value, preset: Preset) -> Result<Costs, InputError> {
    let mut costs = Costs::default();
    let keys = costs.0.map(|price| price.key);
    for &(ref name, cycles) in &given.0 {
        let checked = InputError::unless_within("A cost", cycles, 0..=MAX_CYCLES)
            .and_then(|()| recognize("cost", name, keys));
        let key = checked.map_err(|error| error.at(name.as_str()))?;
        for price in costs.0.iter_mut().filter(|price| price.key == key) {
            (price.cycles, price.source) =
                (cycles, if own[name].is_null() { preset.source() } else { "Set by this scenario." });
        }
    }
    Ok(costs)
}
