//! The machine's `guest` and `host` keys: a format and a page size each.

use std::rc::Rc;

use serde::Deserialize;

use super::frames::FrameCount;
use super::reader::Either;
use super::spelling::Size;
use crate::events::Policy;
use crate::input_error::InputError;
use crate::memory::HostZones;
use crate::paging::formats::{self, CustomFormat, Regime};
use crate::paging::{Architecture, Format, Level, PageSize, bytes_text};
use crate::system::{Backing, DirtyLog};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GuestSpec {
    /// The layout of the guest's tables. The default is "x86-64".
    format: Option<Either<guest::Format, CustomFormat>>,
    /// For "aarch64": fewer levels make shorter addresses. With 4 KiB pages, 3 gives 39 bits.
    levels: Option<u8>,
    /// For "aarch64": the size of a small page and of a table. It is "4KiB", "16KiB" or "64KiB".
    granule: Option<Size>,
    /// For "aarch64", in place of levels: the width of addresses, which is 64 less TCR's TxSZ. The default is 48.
    address_bits: Option<u8>,
    /// The format's smallest, or one of its huge sizes.
    page_size: Option<Size>,
    /// The OS hands out frames in contiguous runs of this size. By default, no two need be neighbours.
    pub contiguity: Option<Size>,
    /// If false, ARM and RISC-V fault where they would set an accessed or a dirty bit. The default is true.
    accessed_dirty: Option<bool>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HostSpec {
    /// The layout of the host's tables. The default is "ept".
    format: Option<Either<host::Format, CustomFormat>>,
    /// For "aarch64-s2": fewer levels make shorter addresses. With 4 KiB pages, 3 gives 40 bits.
    levels: Option<u8>,
    /// For "aarch64-s2": the size of a small page and of a table. It is "4KiB", "16KiB" or "64KiB".
    granule: Option<Size>,
    /// For "aarch64-s2", in place of levels: the width of guest-physical addresses. The default is 48.
    address_bits: Option<u8>,
    /// The format's smallest, or one of its huge sizes.
    page_size: Option<Size>,
    /// The host backs the guest with contiguous runs of this size. By default, no two frames need be neighbours.
    pub contiguity: Option<Size>,
    /// When guest frames get host frames. The default is "eager".
    pub backing: Option<Backing>,
    /// How many of its pages the host has for the data of all its VMs. The default is unlimited.
    pub frames: Option<FrameCount>,
    /// Which it evicts when none is free. The default is "clock".
    pub replacement: Option<Policy>,
    /// How it learns of writes during a live migration. The default is "write-protect".
    pub dirty_log: Option<DirtyLog>,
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
        Sv57,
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
        Sv57x4,
        Flat,
    }
}

/// The size that a `contiguity` key gives.
pub fn contiguity(size: Option<Size>) -> Result<PageSize, InputError> {
    let bytes = size.map_or(1, |size| size.0);
    if bytes.is_power_of_two() && bytes <= 1 << 40 {
        return Ok(PageSize::holding(bytes));
    }
    let message = format!("Frames cannot come in runs of {}.", bytes_text(bytes));
    Err(InputError::new(message, "Use a power of two, up to 1TiB.").at("contiguity"))
}

/// The built-in formats need room for their tables and largest pages; a toy machine may be narrower.
fn real_width(physical_bits: u8) -> u8 {
    physical_bits.max(32)
}

/// The keys that only AArch64 has a choice of.
#[derive(Clone, Copy)]
struct ArmKeys {
    levels: Option<u8>,
    granule: Option<Size>,
    address_bits: Option<u8>,
}

impl ArmKeys {
    /// At stage 2 a root may have `extra_bits` more than a table.
    fn regime(self, physical_bits: u8, extra_bits: u8) -> Result<Regime, InputError> {
        let bytes = self.granule.map_or(4096, |granule| granule.0);
        if ![1 << 12, 1 << 14, 1 << 16].contains(&bytes) {
            let message = format!("AArch64 has no granule of {}.", bytes_text(bytes));
            return Err(InputError::new(message, "Use 4KiB, 16KiB or 64KiB.").at("granule"));
        }
        let granule = PageSize::holding(bytes);
        let by_levels =
            self.levels.map_or(48, |levels| granule.0 + levels.clamp(2, 4) * (granule.0 - 3) + extra_bits);
        let address_bits = self.address_bits.unwrap_or(by_levels.min(48));
        InputError::unless_within("addressBits", address_bits, 30..=48)
            .map_err(|error| error.at("addressBits"))?;
        Ok(Regime { granule, address_bits, physical_bits })
    }

    /// Refuses those that `format` does not fit.
    fn check(self, format: &Format) -> Result<(), InputError> {
        let conflicts = [
            (
                "levels",
                self.levels
                    .filter(|&levels| levels != format.root_level().0)
                    .map(|levels| format!("{levels} levels")),
            ),
            (
                "granule",
                self.granule
                    .filter(|size| size.0 != format.base_page().bytes())
                    .map(|size| format!("a granule of {}", bytes_text(size.0))),
            ),
            (
                "addressBits",
                self.address_bits
                    .filter(|&bits| bits != format.input_bits())
                    .map(|bits| format!("addresses of {bits} bits")),
            ),
        ];
        let Some((key, what)) = conflicts.into_iter().find_map(|(key, what)| Some((key, what?))) else {
            return Ok(());
        };
        let hint = match format.architecture {
            Architecture::Aarch64 => {
                format!("Its granule and its addresses give it {}.", format.root_level().0)
            }
            _ => format!("Remove \"{key}\"; only AArch64 has a choice."),
        };
        Err(InputError::new(format!("The {} format cannot have {what}.", format.name), hint).at(key))
    }
}

impl GuestSpec {
    /// The format, and the level of the usual page.
    pub fn paging(&self, physical_bits: u8, has_upper_half: bool) -> Result<(Rc<Format>, Level), InputError> {
        use guest::Format::*;
        let width = real_width(physical_bits);
        let arm = ArmKeys { levels: self.levels, granule: self.granule, address_bits: self.address_bits };
        let mut format = match self.format.as_ref().unwrap_or(&Either::Short(LongMode)) {
            Either::Short(LongMode) => formats::long_mode(4, width),
            Either::Short(FiveLevels) => formats::long_mode(5, width),
            Either::Short(TwoLevels) => formats::two_level(),
            Either::Short(Pae) => formats::pae(width),
            Either::Short(Armv7) => formats::armv7(),
            Either::Short(Aarch64) => formats::aarch64(arm.regime(width, 0)?, has_upper_half),
            Either::Short(Sv32) => formats::sv32(),
            Either::Short(Sv39) => formats::sv(3, width),
            Either::Short(Sv48) => formats::sv(4, width),
            Either::Short(Sv57) => formats::sv(5, width),
            Either::Long(custom) => custom.build(physical_bits).map_err(|error| error.at("format"))?,
        };
        format.faults_for_flags = self.accessed_dirty == Some(false);
        if format.faults_for_flags && matches!(format.architecture, Architecture::X86) {
            let message = "x86 always sets accessed and dirty bits itself.";
            return Err(InputError::new(message, "Remove this key, or use an ARM or a RISC-V format.")
                .at("accessedDirty"));
        }
        arm.check(&format).and_then(|()| with_page_size(format, self.page_size))
    }
}

impl HostSpec {
    pub fn paging(&self, physical_bits: u8, emulated: bool) -> Result<(Rc<Format>, Level), InputError> {
        use host::Format::*;
        let (width, accessed_dirty) = (real_width(physical_bits), self.accessed_dirty.unwrap_or(false));
        if emulated {
            return with_page_size(formats::long_mode(4, width), self.page_size);
        }
        let arm = ArmKeys { levels: self.levels, granule: self.granule, address_bits: self.address_bits };
        let format = match self.format.as_ref().unwrap_or(&Either::Short(Ept)) {
            Either::Short(Ept) => formats::ept(4, width, accessed_dirty),
            Either::Short(FiveLevels) => formats::ept(5, width, accessed_dirty),
            Either::Short(Flat) => formats::flat(
                HostZones::new(1 << width, Default::default()).guest_space().ilog2() as u8,
                width,
                accessed_dirty,
            ),
            Either::Short(Npt) => formats::npt(width),
            Either::Short(Stage2) => formats::aarch64_stage_2(arm.regime(width, 1)?),
            Either::Short(Sv39x4) => formats::g_stage(3, width),
            Either::Short(Sv48x4) => formats::g_stage(4, width),
            Either::Short(Sv57x4) => formats::g_stage(5, width),
            Either::Long(custom) => custom.build(physical_bits).map_err(|error| error.at("format"))?,
        };
        arm.check(&format).and_then(|()| with_page_size(format, self.page_size))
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

fn with_page_size(format: Format, page_size: Option<Size>) -> Result<(Rc<Format>, Level), InputError> {
    let level = page_size
        .map_or(Ok(Level::LEAF), |size| format.level_of(size.0))
        .map_err(|error| error.at("pageSize"))?;
    Ok((Rc::new(format), level))
}
