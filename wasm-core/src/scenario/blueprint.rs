//! The `machine` key, and the checked hardware description that it becomes.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::caches::{CacheSpec, Off, TlbSpec, WalkCacheSpec, tlb, walk_cache, when_on};
use super::paging::{GuestSpec, HostSpec};
use super::reader::{Either, Pairs, read, read_key, recognize};
use super::spelling::{Size, whole_number};
use crate::events::Costs;
use crate::hardware::{Serves, Shape};
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Format, Level};
use crate::refusal::Refusal;
use crate::system::Backing;

const MAX_CYCLES: u64 = 1_000_000_000;

/// The simulated hardware.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MachineSpec {
    /// Supplies the keys that are not set.
    #[serde(rename = "preset")]
    _preset: Option<Preset>,
    guest: Option<GuestSpec>,
    host: Option<HostSpec>,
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
    /// Instructions between automatic ticks.
    interval: Option<Interval>,
    /// The largest contiguous block that the guest can allocate, which is what splits DMT's TEAs.
    fragmentation: Option<Fragmentation>,
    /// Cycles for each kind of work.
    #[cfg_attr(test, schemars(schema_with = "crate::generated::costs_schema"))]
    #[serde(default)]
    costs: Pairs<u64>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
enum Preset {
    #[serde(rename = "textbook")]
    Textbook,
    #[serde(rename = "dsp-2011")]
    Dsp2011,
}

impl Preset {
    fn machine(self) -> Value {
        match self {
            Preset::Textbook => json!({}),
            // Its §4.3 finds 12 more cycles per nested miss (here 12 more references), and 30,000 per shadow
            // fault (here three exits). The TLB is a modelling choice.
            Preset::Dsp2011 => json!({
                "guest": { "format": "x86-32" },
                "tlb": [{ "entries": 64, "ways": 4 }, { "entries": 512, "ways": 4 }],
                "costs": { "reference": 1, "exit": 6_000, "emulatingExit": 12_000 },
            }),
        }
    }
}

/// A number of instructions, or off.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Interval(Option<u64>);

impl TryFrom<Value> for Interval {
    type Error = Refusal;

    fn try_from(value: Value) -> Result<Interval, Refusal> {
        if Off::try_from(value.clone()).is_ok() {
            return Ok(Interval(None));
        }
        let instructions = whole_number(&value)?;
        Refusal::unless_within("The interval", instructions, 1..=1 << 52)
            .map(|()| Interval(Some(instructions)))
    }
}

/// A size, or none.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Fragmentation(Option<u64>);

impl TryFrom<Value> for Fragmentation {
    type Error = Refusal;

    fn try_from(value: Value) -> Result<Fragmentation, Refusal> {
        if Off::try_from(value.clone()).is_ok() {
            Ok(Fragmentation(None))
        } else {
            Size::try_from(value).map(|size| Fragmentation(Some(size.0)))
        }
    }
}

#[derive(Clone, Debug)]
pub struct Blueprint {
    pub guest: Rc<Format>,
    pub guest_leaf: Level,
    pub host: Rc<Format>,
    pub host_leaf: Level,
    pub backing: Backing,
    pub physical_bits: u8,
    pub tlb: Vec<(Shape, Serves)>,
    pub asids: bool,
    pub walk_cache: Vec<Option<Shape>>,
    pub nested_walk_cache: Vec<Option<Shape>>,
    pub nested_tlb: Option<Shape>,
    pub interval: Option<u64>,
    pub fragmentation: Option<u64>,
    pub costs: Costs,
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

impl Blueprint {
    /// `machine` is the merged value of the key, or null. An emulator has a host of its own, and no nested caches.
    pub fn new(machine: &Value, emulated: bool) -> Result<Blueprint, Refusal> {
        let mut merged = read_key(machine, "preset")?.unwrap_or(Preset::Textbook).machine();
        if !machine.is_null() {
            merge(&mut merged, machine);
        }
        let spec: MachineSpec = read(&merged)?;
        let under = |key: &'static str| move |refusal: Refusal| refusal.at(key);

        let physical_bits = spec.physical_bits.unwrap_or(48);
        Refusal::unless_within("physicalBits", physical_bits, 4..=MAX_PHYSICAL_BITS)
            .map_err(under("physicalBits"))?;
        let (guest_spec, host_spec) = (spec.guest.unwrap_or_default(), spec.host.unwrap_or_default());
        let (guest, guest_leaf) = guest_spec.paging(physical_bits).map_err(under("guest"))?;

        let (host, host_leaf) = host_spec.paging(physical_bits, emulated).map_err(under("host"))?;
        let (nested_walk_cache, nested_tlb) =
            if emulated { (None, None) } else { (spec.nested_walk_cache, spec.nested_tlb) };
        Ok(Blueprint {
            tlb: tlb(spec.tlb).map_err(under("tlb"))?,
            asids: spec.asids.unwrap_or(true),
            walk_cache: walk_cache(spec.walk_cache, if emulated { &host } else { &guest })
                .map_err(under("walkCache"))?,
            nested_walk_cache: walk_cache(nested_walk_cache, &host).map_err(under("nestedWalkCache"))?,
            nested_tlb: nested_tlb
                .and_then(when_on)
                .map(CacheSpec::shape)
                .transpose()
                .map_err(under("nestedTlb"))?,
            costs: costs(&spec.costs).map_err(under("costs"))?,
            interval: spec.interval.and_then(|interval| interval.0),
            fragmentation: spec.fragmentation.and_then(|largest| largest.0),
            backing: host_spec.backing.filter(|_| !emulated).unwrap_or_default(),
            guest,
            guest_leaf,
            host,
            host_leaf,
            physical_bits,
        })
    }
}

fn costs(given: &Pairs<u64>) -> Result<Costs, Refusal> {
    let mut costs = Costs::default();
    let keys = costs.0.map(|price| price.key);
    for &(ref name, cycles) in &given.0 {
        let checked = Refusal::unless_within("A cost", cycles, 0..=MAX_CYCLES)
            .and_then(|()| recognize("cost", name, keys));
        let key = checked.map_err(|refusal| refusal.at(name.as_str()))?;
        for price in costs.0.iter_mut().filter(|price| price.key == key) {
            (price.cycles, price.source) = (cycles, "Set by this scenario or its preset.");
        }
    }
    Ok(costs)
}
