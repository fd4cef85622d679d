//! The ways of virtualizing translation. Each supplies the hardware's walk and the software around it.

mod agile;
mod asap;
mod direct;
mod dmt;
mod dsp;
mod ecpt;
mod emulation;
mod folded;
mod fpt;
mod hspt;
mod listing;
mod moving;
mod native;
mod nested;
mod probe;
mod reverse_map;
mod scheme;
mod settings;
mod shadow;
mod shadowing;
mod soft_mmu;
mod tpt;
mod twinning;
mod xen;

pub use emulation::check_emulated_guest;
pub use listing::{Array, Cell, Focus, Listing, Row, Word, WordKey};
pub use scheme::{Protection, Register, RegisterKey, Resolution, Scheme, SchemeInfo, TableNote, Tree};
pub use settings::{Choice, Options, Setting};

use crate::FULL_BUILD;
use crate::events::{Recorder, Trap};
use crate::hardware::{Mmu, Translation};
use crate::paging::Request;

/// What a scheme's picture needs beyond tables and registers.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "scheme", rename_all = "kebab-case")]
pub enum Detail {
    Agile { tree: Vec<agile::TreeLevel> },
    Asap(asap::Picture),
    Dmt(dmt::Picture),
    Ecpt(ecpt::Picture),
    Dsp { shadow: bool, samples: Vec<dsp::Sample> },
    Hspt(hspt::Picture),
    SoftMmu(soft_mmu::Picture),
    Tpt { tags: Vec<twinning::TagRow>, map: Option<twinning::MapRow> },
    Xen(xen::Picture),
}

/// Each type, with the descriptions under which a scenario can ask for it, and whether this build has it.
macro_rules! registry {
    ($($module:ident::$scheme:ident [$($info:ident),*] if $built:tt),* $(,)?) => {
        pub const SCHEMES: &[&SchemeInfo] = &[$($(&SchemeInfo {
            start: if $built { $module::$info.start } else { |_, _| unreachable!() },
            ..$module::$info
        },)*)*];

        /// An enum, so that a machine can be cloned and its walk inlined.
        #[derive(Clone)]
        pub enum AnyScheme {
            $($scheme($module::$scheme)),*
        }

        impl SchemeInfo {
            /// Whether this build can run it.
            pub fn is_built(&self) -> bool {
                $([$($module::$info.name),*].contains(&self.name) && $built)||*
            }
        }

        impl AnyScheme {
            #[inline(always)]
            pub fn walk<R: Recorder>(&mut self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
                match self {
                    $(AnyScheme::$scheme(scheme) if $built => scheme.walk(mmu, request),)*
                    _ => unreachable!("a scheme that is not built never starts"),
                }
            }

            pub fn get(&self) -> &dyn Scheme {
                match self {
                    $(AnyScheme::$scheme(scheme) if $built => scheme,)*
                    _ => unreachable!("a scheme that is not built never starts"),
                }
            }

            pub fn get_mut(&mut self) -> &mut dyn Scheme {
                match self {
                    $(AnyScheme::$scheme(scheme) if $built => scheme,)*
                    _ => unreachable!("a scheme that is not built never starts"),
                }
            }
        }
    };
}

registry! {
    native::Native [INFO] if true,
    nested::Nested [INFO] if true,
    folded::Folded [] if FULL_BUILD,
    shadow::Shadow [INFO] if FULL_BUILD,
    agile::Agile [INFO] if FULL_BUILD,
    dsp::Dsp [INFO] if FULL_BUILD,
    tpt::Tpt [INFO] if FULL_BUILD,
    dmt::Dmt [DMT, PVDMT] if FULL_BUILD,
    soft_mmu::SoftMmu [INFO] if FULL_BUILD,
    hspt::Hspt [ESPT, HSPT] if FULL_BUILD,
    xen::Xen [INFO] if FULL_BUILD,
    fpt::Fpt [INFO] if FULL_BUILD,
    ecpt::Ecpt [INFO] if FULL_BUILD,
    asap::Asap [INFO] if FULL_BUILD,
}
