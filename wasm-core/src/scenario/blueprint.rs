//! The `machine` key, and the checked hardware description that it becomes.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::reader::{Either, Pairs, describe, read, read_key, recognize};
use super::spelling::Size;
use crate::events::Costs;
use crate::hardware::{Replacement, Serves, Shape};
use crate::paging::formats::{self, CustomFormat, MAX_PHYSICAL_BITS};
use crate::paging::{Format, Level};
use crate::refusal::Refusal;
use crate::system::Backing;

const MAX_CACHE_ENTRIES: u32 = 1 << 16;
const MAX_TLBS: usize = 8;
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
    /// Cycles for each kind of work.
    #[cfg_attr(test, schemars(schema_with = "crate::generated::costs_schema"))]
    #[serde(default)]
    costs: Pairs<u64>,
}

type WalkCacheSpec = Either<Off, Vec<Either<u32, CacheSpec>>>;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
enum Preset {
    #[serde(rename = "textbook")]
    Textbook,
}

impl Preset {
    fn machine(self) -> Value {
        match self {
            Preset::Textbook => json!({}),
        }
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct GuestSpec {
    format: Option<Either<guest::Format, CustomFormat>>,
    /// The format's smallest, or one of its huge sizes.
    page_size: Option<Size>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct HostSpec {
    format: Option<Either<host::Format, CustomFormat>>,
    /// The format's smallest, or one of its huge sizes.
    page_size: Option<Size>,
    backing: Option<Backing>,
    /// Turns on EPT's own accessed and dirty bits.
    #[serde(default)]
    accessed_dirty: bool,
}

// The reader's messages call a name after its enum, so both of these are `Format`.
mod guest {
    #[derive(Clone, Copy, serde::Deserialize)]
    #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
    pub enum Format {
        #[serde(rename = "x86-64")]
        LongMode,
        #[serde(rename = "x86-64-la57")]
        FiveLevels,
    }
}

mod host {
    #[derive(Clone, Copy, serde::Deserialize)]
    #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
    #[serde(rename_all = "lowercase")]
    pub enum Format {
        Ept,
        #[serde(rename = "ept-5")]
        FiveLevels,
        Npt,
    }
}

/// `false` or "off".
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Off;

impl TryFrom<Value> for Off {
    type Error = Refusal;

    fn try_from(value: Value) -> Result<Off, Refusal> {
        if value == false || value.as_str().is_some_and(|word| word.eq_ignore_ascii_case("off")) {
            return Ok(Off);
        }
        let hint =
            "A TLB is [{ \"entries\": 16 }], a walk cache [2, 4, 32], and a nested TLB { \"entries\": 16 }.";
        Err(Refusal::new(
            format!("Expected \"off\" or the cache's sizes, but found {}.", describe(&value)),
            hint,
        ))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct CacheSpec {
    entries: u32,
    /// The default is all of them: fully associative.
    ways: Option<u32>,
    replacement: Option<Replacement>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct TlbSpec {
    entries: u32,
    /// The default is all of them: fully associative.
    ways: Option<u32>,
    replacement: Option<Replacement>,
    /// Two neighbouring items, one for data and one for fetches, make a split level.
    serves: Option<Serves>,
}

impl CacheSpec {
    fn shape(self) -> Result<Shape, Refusal> {
        let CacheSpec { entries, ways, replacement } = self;
        let (ways, replacement) = (ways.unwrap_or(entries), replacement.unwrap_or_default());
        Refusal::unless_within("The number of entries", entries, 1..=MAX_CACHE_ENTRIES)
            .map_err(|refusal| refusal.at("entries"))?;
        if !entries.is_multiple_of(ways) {
            let message = format!("{entries} entries do not divide into sets of {ways} ways.");
            return Err(Refusal::new(message, "Make entries a multiple of ways.").at("ways"));
        }
        if replacement == Replacement::Plru && !(ways.is_power_of_two() && ways <= 64) {
            let message = format!("PLRU's tree cannot have {ways} ways.");
            return Err(Refusal::new(message, "Use a power of two up to 64, or LRU.").at("replacement"));
        }
        Ok(Shape { entries: entries as usize, ways: ways as usize, replacement })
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
    /// `machine` is the merged value of the key, or null.
    pub fn new(machine: &Value) -> Result<Blueprint, Refusal> {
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
        let (guest, guest_leaf) =
            paging(guest_spec.format(physical_bits), guest_spec.page_size).map_err(under("guest"))?;
        let (host, host_leaf) =
            paging(host_spec.format(physical_bits), host_spec.page_size).map_err(under("host"))?;
        Ok(Blueprint {
            tlb: tlb(spec.tlb).map_err(under("tlb"))?,
            asids: spec.asids.unwrap_or(true),
            walk_cache: walk_cache(spec.walk_cache, &guest).map_err(under("walkCache"))?,
            nested_walk_cache: walk_cache(spec.nested_walk_cache, &host).map_err(under("nestedWalkCache"))?,
            nested_tlb: spec
                .nested_tlb
                .and_then(when_on)
                .map(CacheSpec::shape)
                .transpose()
                .map_err(under("nestedTlb"))?,
            costs: costs(&spec.costs).map_err(under("costs"))?,
            backing: host_spec.backing.unwrap_or_default(),
            guest,
            guest_leaf,
            host,
            host_leaf,
            physical_bits,
        })
    }
}

/// The built-in formats need room for their tables and largest pages; a toy machine may be narrower.
fn real_width(physical_bits: u8) -> u8 {
    physical_bits.max(32)
}

impl GuestSpec {
    fn format(&self, physical_bits: u8) -> Result<Format, Refusal> {
        match self.format.as_ref().unwrap_or(&Either::Short(guest::Format::LongMode)) {
            Either::Short(guest::Format::LongMode) => Ok(formats::long_mode(4, real_width(physical_bits))),
            Either::Short(guest::Format::FiveLevels) => Ok(formats::long_mode(5, real_width(physical_bits))),
            Either::Long(custom) => custom.build(physical_bits),
        }
    }
}

impl HostSpec {
    fn format(&self, physical_bits: u8) -> Result<Format, Refusal> {
        match self.format.as_ref().unwrap_or(&Either::Short(host::Format::Ept)) {
            Either::Short(host::Format::Ept) => {
                Ok(formats::ept(4, real_width(physical_bits), self.accessed_dirty))
            }
            Either::Short(host::Format::FiveLevels) => {
                Ok(formats::ept(5, real_width(physical_bits), self.accessed_dirty))
            }
            Either::Short(host::Format::Npt) => Ok(formats::npt(real_width(physical_bits))),
            Either::Long(custom) => custom.build(physical_bits),
        }
    }
}

fn paging(format: Result<Format, Refusal>, page_size: Option<Size>) -> Result<(Rc<Format>, Level), Refusal> {
    let format = format.map_err(|refusal| refusal.at("format"))?;
    let level = page_size
        .map_or(Ok(Level::LEAF), |size| format.level_of(size.0))
        .map_err(|refusal| refusal.at("pageSize"))?;
    Ok((Rc::new(format), level))
}

fn when_on<T>(setting: Either<Off, T>) -> Option<T> {
    match setting {
        Either::Short(Off) => None,
        Either::Long(on) => Some(on),
    }
}

fn tlb(spec: Option<Either<Off, Vec<TlbSpec>>>) -> Result<Vec<(Shape, Serves)>, Refusal> {
    let default = TlbSpec { entries: 16, ways: None, replacement: None, serves: None };
    let parts = spec.map_or(Some(vec![default]), when_on).unwrap_or_default();
    Refusal::unless_within("The number of TLBs", parts.len(), 0..=MAX_TLBS)?;
    let part = |(index, TlbSpec { entries, ways, replacement, serves }): (usize, TlbSpec)| {
        let shape = CacheSpec { entries, ways, replacement }.shape().map_err(|refusal| refusal.at(index))?;
        Ok((shape, serves.unwrap_or_default()))
    };
    parts.into_iter().enumerate().map(part).collect()
}

fn walk_cache(spec: Option<WalkCacheSpec>, format: &Format) -> Result<Vec<Option<Shape>>, Refusal> {
    let levels = spec.and_then(when_on).unwrap_or_default();
    let wanted = usize::from(format.root_level().0 - 1);
    if !levels.is_empty() && levels.len() != wanted {
        let message = format!(
            "This lists {} levels, but the {} format has {wanted} above its leaf.",
            levels.len(),
            format.name
        );
        return Err(Refusal::new(
            message,
            format!("Give {wanted} sizes, root first; 0 leaves a level uncached."),
        ));
    }
    let shape = |(index, level): (usize, Either<u32, CacheSpec>)| {
        let spec = match level {
            Either::Short(0) => return Ok(None),
            Either::Short(entries) => CacheSpec { entries, ways: None, replacement: None },
            Either::Long(spec) => spec,
        };
        spec.shape().map(Some).map_err(|refusal| refusal.at(index))
    };
    levels.into_iter().enumerate().map(shape).collect()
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
