//! The machine's `guest` and `host` keys: a format and a page size each.

use std::rc::Rc;

use serde::Deserialize;

use super::reader::Either;
use super::spelling::Size;
use crate::input_error::InputError;
use crate::memory::HostZones;
use crate::paging::formats::{self, CustomFormat};
use crate::paging::{Architecture, Format, Level};
use crate::system::Backing;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GuestSpec {
    /// The layout of the guest's tables. The default is "x86-64".
    format: Option<Either<guest::Format, CustomFormat>>,
    /// For "aarch64": 4, or 3 for addresses of 39 bits.
    levels: Option<u8>,
    /// The format's smallest, or one of its huge sizes.
    page_size: Option<Size>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HostSpec {
    /// The layout of the host's tables. The default is "ept".
    format: Option<Either<host::Format, CustomFormat>>,
    /// For "aarch64-s2": 4, or 3 for addresses of 40 bits.
    levels: Option<u8>,
    /// The format's smallest, or one of its huge sizes.
    page_size: Option<Size>,
    /// When guest frames get host frames. The default is "eager".
    pub backing: Option<Backing>,
    /// Turns on EPT's own accessed and dirty bits. They are off, unless a dump's EPT pointer turns them on.
    pub accessed_dirty: Option<bool>,
}

// The reader's messages call a name after its enum, so both of these are `Format`.
mod guest {
    #[derive(Clone, Copy, serde::Deserialize)]
    #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
    #[serde(rename_all = "lowercase")]
    pub enum Format {
        #[serde(rename = "x86-64")]
        LongMode,
        #[serde(rename = "x86-64-la57")]
        FiveLevels,
        #[serde(rename = "x86-32")]
        TwoLevels,
        #[serde(rename = "x86-pae")]
        Pae,
        Armv7,
        Aarch64,
        Sv32,
        Sv39,
        Sv48,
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
        #[serde(rename = "aarch64-s2")]
        Stage2,
        Sv39x4,
        Sv48x4,
        Flat,
    }
}

/// The built-in formats need room for their tables and largest pages; a toy machine may be narrower.
fn real_width(physical_bits: u8) -> u8 {
    physical_bits.max(32)
}

fn arm_levels(levels: Option<u8>) -> usize {
    if levels == Some(3) { 3 } else { 4 }
}

impl GuestSpec {
    /// The format, and the level of the usual page.
    pub fn paging(&self, physical_bits: u8) -> Result<(Rc<Format>, Level), InputError> {
        use guest::Format::*;
        let width = real_width(physical_bits);
        let format = match self.format.as_ref().unwrap_or(&Either::Short(LongMode)) {
            Either::Short(LongMode) => formats::long_mode(4, width),
            Either::Short(FiveLevels) => formats::long_mode(5, width),
            Either::Short(TwoLevels) => formats::two_level(),
            Either::Short(Pae) => formats::pae(width),
            Either::Short(Armv7) => formats::armv7(),
            Either::Short(Aarch64) => formats::aarch64(arm_levels(self.levels), width),
            Either::Short(Sv32) => formats::sv32(),
            Either::Short(Sv39) => formats::sv(3, width),
            Either::Short(Sv48) => formats::sv(4, width),
            Either::Long(custom) => custom.build(physical_bits).map_err(|error| error.at("format"))?,
        };
        checked(format, self.levels, self.page_size)
    }
}

impl HostSpec {
    pub fn paging(&self, physical_bits: u8, emulated: bool) -> Result<(Rc<Format>, Level), InputError> {
        use host::Format::*;
        let (width, accessed_dirty) = (real_width(physical_bits), self.accessed_dirty.unwrap_or(false));
        if emulated {
            return checked(formats::long_mode(4, width), None, self.page_size);
        }
        let format = match self.format.as_ref().unwrap_or(&Either::Short(Ept)) {
            Either::Short(Ept) => formats::ept(4, width, accessed_dirty),
            Either::Short(FiveLevels) => formats::ept(5, width, accessed_dirty),
            Either::Short(Flat) => {
                formats::flat(HostZones::new(1 << width).guest_space().ilog2() as u8, width, accessed_dirty)
            }
            Either::Short(Npt) => formats::npt(width),
            Either::Short(Stage2) => formats::aarch64_stage_2(arm_levels(self.levels), width),
            Either::Short(Sv39x4) => formats::g_stage(3, width),
            Either::Short(Sv48x4) => formats::g_stage(4, width),
            Either::Long(custom) => custom.build(physical_bits).map_err(|error| error.at("format"))?,
        };
        checked(format, self.levels, self.page_size)
    }
}

/// The same paging with its levels merged, if it has such a form. The scheme refuses one that has not.
pub fn flattened((format, leaf): (Rc<Format>, Level)) -> (Rc<Format>, Level) {
    let width = format.geometry.output_bits;
    let merged = match format.name {
        "x86-64" => formats::flattened(width),
        "ept" => formats::flattened_ept(width, format.masks.dirty != 0),
        _ => return (format, leaf),
    };
    merged.level_of(format.span(leaf).bytes()).map_or((format, leaf), |leaf| (Rc::new(merged), leaf))
}

fn checked(
    format: Format,
    levels: Option<u8>,
    page_size: Option<Size>,
) -> Result<(Rc<Format>, Level), InputError> {
    if let Some(levels) = levels.filter(|&levels| levels != format.root_level().0) {
        let message = format!("The {} format cannot have {levels} levels.", format.name);
        let hint = if format.architecture == Architecture::Aarch64 {
            "Use 3 or 4."
        } else {
            "Remove \"levels\"; only AArch64 has a choice."
        };
        return Err(InputError::new(message, hint).at("levels"));
    }
    let level = page_size
        .map_or(Ok(Level::LEAF), |size| format.level_of(size.0))
        .map_err(|error| error.at("pageSize"))?;
    Ok((Rc::new(format), level))
}
