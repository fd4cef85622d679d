//! The machine's TLBs and walk caches, as the file gives them.

use serde::Deserialize;
use serde_json::Value;

use super::reader::{Either, describe};
use crate::hardware::{Replacement, Serves, Shape};
use crate::paging::Format;
use crate::refusal::Refusal;

const MAX_CACHE_ENTRIES: u32 = 1 << 16;
const MAX_TLBS: usize = 8;

pub type WalkCacheSpec = Either<Off, Vec<Either<u32, CacheSpec>>>;

/// `false`, "off" or "none".
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Off;

impl TryFrom<Value> for Off {
    type Error = Refusal;

    fn try_from(value: Value) -> Result<Off, Refusal> {
        if value == false
            || value
                .as_str()
                .is_some_and(|word| ["off", "none"].contains(&word.to_ascii_lowercase().as_str()))
        {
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
pub struct CacheSpec {
    entries: u32,
    /// The default is all of them: fully associative.
    ways: Option<u32>,
    replacement: Option<Replacement>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TlbSpec {
    entries: u32,
    /// The default is all of them: fully associative.
    ways: Option<u32>,
    replacement: Option<Replacement>,
    /// Two neighbouring items, one for data and one for fetches, make a split level.
    serves: Option<Serves>,
}

impl CacheSpec {
    pub fn shape(self) -> Result<Shape, Refusal> {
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

pub fn when_on<T>(setting: Either<Off, T>) -> Option<T> {
    match setting {
        Either::Short(Off) => None,
        Either::Long(on) => Some(on),
    }
}

pub fn tlb(spec: Option<Either<Off, Vec<TlbSpec>>>) -> Result<Vec<(Shape, Serves)>, Refusal> {
    let default = TlbSpec { entries: 16, ways: None, replacement: None, serves: None };
    let parts = spec.map_or(Some(vec![default]), when_on).unwrap_or_default();
    Refusal::unless_within("The number of TLBs", parts.len(), 0..=MAX_TLBS)?;
    let part = |(index, TlbSpec { entries, ways, replacement, serves }): (usize, TlbSpec)| {
        let shape = CacheSpec { entries, ways, replacement }.shape().map_err(|refusal| refusal.at(index))?;
        Ok((shape, serves.unwrap_or_default()))
    };
    parts.into_iter().enumerate().map(part).collect()
}

pub fn walk_cache(spec: Option<WalkCacheSpec>, format: &Format) -> Result<Vec<Option<Shape>>, Refusal> {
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
