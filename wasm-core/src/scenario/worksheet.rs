//! What a textbook exercise gives beside a dump: resident pages, free frames, and what the TLB holds.

use serde::Deserialize;

use super::reader::Either;
use super::spelling::Number;
use crate::events::Policy;

/// Brings an absent page into the next free frame, after which the access is tried again.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PagerSpec {
    /// The numbers of free frames, in the order in which they are taken.
    #[serde(default)]
    pub frames: Vec<Number>,
    /// After those, every frame from this number up is free.
    pub from: Option<Number>,
    /// Which page to evict once no frame is free. The default is the machine's, and without either none is.
    pub replacement: Option<Policy>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PreloadedEntry {
    /// A virtual page's number.
    pub page: Number,
    /// A frame's number, host-physical if there is a host. The default is what the tables say.
    pub frame: Option<Number>,
    /// If false, its way stays empty.
    pub valid: Option<bool>,
}

impl From<Either<Number, PreloadedEntry>> for PreloadedEntry {
    fn from(item: Either<Number, PreloadedEntry>) -> PreloadedEntry {
        match item {
            Either::Short(page) => PreloadedEntry { page, frame: None, valid: None },
            Either::Long(entry) => entry,
        }
    }
}
