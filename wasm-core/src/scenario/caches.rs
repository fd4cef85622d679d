//! The machine's TLBs, walk caches and data caches, as the file gives them.

use serde::Deserialize;
use serde_json::Value;

use super::reader::{Either, describe};
use super::spelling::{Size, truth};
use crate::events::Supplier;
use crate::hardware::{CachePlan, LINE, Replacement, Serves, Shape, TlbPlan};
use crate::input_error::InputError;
use crate::paging::{Format, bytes_text};

const MAX_CACHE_ENTRIES: u32 = 1 << 16;
const MAX_TLBS: usize = 8;
const MAX_DATA_CACHE_BYTES: u64 = 128 << 20;
const MAX_DATA_CACHE_WAYS: u32 = 1024;

pub const DEFAULT_TLB_ENTRIES: u32 = 16;
const DEFAULT_TLB: TlbSpec =
    TlbSpec { entries: DEFAULT_TLB_ENTRIES, ways: None, replacement: None, serves: None, page_sizes: None };

pub type WalkCacheSpec = Either<Off, Vec<Either<u32, CacheSpec>>>;

/// `false`, "off" or "none".
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Off;

impl TryFrom<Value> for Off {
    type Error = InputError;

    fn try_from(value: Value) -> Result<Off, InputError> {
        if truth(&value) == Some(false)
            || value.as_str().is_some_and(|word| word.eq_ignore_ascii_case("none"))
        {
            return Ok(Off);
        }
        let hint =
            "A TLB is [{ \"entries\": 16 }], a walk cache [2, 4, 32], and a nested TLB { \"entries\": 16 }.";
        Err(InputError::new(
            format!("Expected \"off\" or the cache's sizes, but found {}.", describe(&value)),
            hint,
        ))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CacheSpec {
    pub(super) entries: u32,
    /// The default is all of them: fully associative.
    pub(super) ways: Option<u32>,
    pub(super) replacement: Option<Replacement>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TlbSpec {
    entries: u32,
    /// The default is all of them: fully associative.
    ways: Option<u32>,
    replacement: Option<Replacement>,
    /// Two neighbouring items, one for data and one for fetches, make a split level.
    serves: Option<Serves>,
    /// The sizes of page that it holds. The default is all. Items with no size in common are one level.
    page_sizes: Option<Vec<Size>>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct DataCacheSpec {
    /// In lines of 64 bytes.
    size: Size,
    /// The default is 8.
    ways: Option<u32>,
    replacement: Option<Replacement>,
    /// Two neighbouring items, one for data and one for fetches, make a split level.
    serves: Option<Serves>,
}

impl DataCacheSpec {
    fn shape(self) -> Result<Shape, InputError> {
        let (Size(bytes), ways) = (self.size, self.ways.unwrap_or(8));
        InputError::unless_within("The number of ways", ways, 1..=MAX_DATA_CACHE_WAYS)
            .map_err(|error| error.at("ways"))?;
        let set_bytes = u64::from(ways) << LINE.0;
        if bytes > MAX_DATA_CACHE_BYTES || !bytes.is_multiple_of(set_bytes) {
            let hint = format!("Use a multiple of {set_bytes} bytes, which is one set, up to 128 MiB.");
            return Err(InputError::new(format!("A cache of {ways} ways cannot hold {bytes} bytes."), hint)
                .at("size"));
        }
        CacheSpec { entries: LINE.number(bytes) as u32, ways: Some(ways), replacement: self.replacement }
            .divided()
    }
}

impl CacheSpec {
    pub fn shape(self) -> Result<Shape, InputError> {
        InputError::unless_within("The number of entries", self.entries, 1..=MAX_CACHE_ENTRIES)
            .map_err(|error| error.at("entries"))?;
        self.divided()
    }

    fn divided(self) -> Result<Shape, InputError> {
        let CacheSpec { entries, ways, replacement } = self;
        let (ways, replacement) = (ways.unwrap_or(entries), replacement.unwrap_or_default());
        if !entries.is_multiple_of(ways) {
            let message = format!("{entries} entries do not divide into sets of {ways} ways.");
            return Err(InputError::new(message, "Make entries a multiple of ways.").at("ways"));
        }
        if replacement == Replacement::Plru && !(ways.is_power_of_two() && ways <= 64) {
            let message = format!("PLRU's tree cannot have {ways} ways.");
            return Err(InputError::new(message, "Use a power of two up to 64, or LRU.").at("replacement"));
        }
        Ok(Shape { entries: entries as usize, ways: ways as usize, replacement })
    }
}

pub fn when_on<T>(setting: Either<Off, T>) -> Option<T> {
    match setting {
        Either::Short(Off) => None,
        Either::Long(on) => Some(on),
    }
}

pub fn tlb(spec: Option<Either<Off, Vec<TlbSpec>>>) -> Result<Vec<TlbPlan>, InputError> {
    let parts = spec.map_or(Some(vec![DEFAULT_TLB]), when_on).unwrap_or_default();
    InputError::unless_within("The number of TLBs", parts.len(), 0..=MAX_TLBS)?;
    let part = |(index, TlbSpec { entries, ways, replacement, serves, page_sizes }): (usize, TlbSpec)| {
        let shape = CacheSpec { entries, ways, replacement }.shape().map_err(|error| error.at(index))?;
        let page_sizes = page_sizes.map_or(Ok(TlbPlan::ANY_SIZE), |sizes| size_mask(&sizes));
        let page_sizes = page_sizes.map_err(|error| error.at("pageSizes").at(index))?;
        Ok(TlbPlan { shape, serves: serves.unwrap_or_default(), page_sizes })
    };
    parts.into_iter().enumerate().map(part).collect()
}

fn size_mask(sizes: &[Size]) -> Result<u64, InputError> {
    let hint = "List sizes such as [\"4KiB\", \"2MiB\"], or leave the key out for all.";
    if let Some(index) = sizes.iter().position(|size| !size.0.is_power_of_two()) {
        return Err(InputError::new(format!("No page has {}.", bytes_text(sizes[index].0)), hint).at(index));
    }
    sizes
        .iter()
        .map(|size| size.0)
        .reduce(|all, size| all | size)
        .ok_or_else(|| InputError::new("This TLB holds no page.", hint))
}

/// A preset's cache is `fitted` to a format of another height, at its root's end.
pub fn walk_cache(
    spec: Option<WalkCacheSpec>,
    format: &Format,
    fitted: bool,
) -> Result<Vec<Option<Shape>>, InputError> {
    let mut levels = spec.and_then(when_on).unwrap_or_default();
    let wanted = usize::from(format.root_level().0 - 1);
    if let Some(top) = levels.first().cloned().filter(|_| fitted) {
        levels.reverse();
        levels.resize(wanted, top);
        levels.reverse();
    }
    if !levels.is_empty() && levels.len() != wanted {
        let message = format!(
            "This lists {} levels, but the {} format has {wanted} above its leaf.",
            levels.len(),
            format.name
        );
        return Err(InputError::new(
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
        spec.shape().map(Some).map_err(|error| error.at(index))
    };
    levels.into_iter().enumerate().map(shape).collect()
}

pub fn data_caches(spec: Option<Either<Off, Vec<DataCacheSpec>>>) -> Result<Vec<CachePlan>, InputError> {
    let (mut plans, mut levels) = (Vec::<CachePlan>::new(), Supplier::ALL[..3].iter().copied());
    for (index, part) in spec.and_then(when_on).unwrap_or_default().into_iter().enumerate() {
        let serves = part.serves.unwrap_or_default();
        let is_alone =
            |plan: &&CachePlan| plans.iter().filter(|other| other.level == plan.level).count() == 1;
        let other_side = plans
            .last()
            .filter(is_alone)
            .filter(|last| last.serves != serves && ![last.serves, serves].contains(&Serves::Both));
        let too_many =
            || InputError::new("There are at most three levels of data caches.", "Remove one.").at(index);
        let level = other_side.map(|plan| plan.level).or_else(|| levels.next()).ok_or_else(too_many)?;
        plans.push(CachePlan { shape: part.shape().map_err(|error| error.at(index))?, serves, level });
    }
    Ok(plans)
}
