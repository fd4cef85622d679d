//! The ways of virtualizing translation. Each supplies the hardware's walk and the software around it.

mod agile;
mod areas;
mod asap;
mod deferring;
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
mod reverse_map;
mod scheme;
pub mod script;
mod settings;
mod shadow;
mod shadowing;
mod soft_mmu;
mod software_walk;
mod tpt;
mod twin_tables;
mod xen;

pub use areas::{Area, AreaKind, HashedSlot, HashedTable, HashedWay};
pub use deferring::Filter;
pub use dsp::derive_thresholds;
pub use emulation::check_emulated_guest;
pub use listing::{Array, Cell, Focus, Listing, Row, Word, WordKey};
pub use scheme::{Protection, Register, RegisterKey, Resolution, Scheme, SchemeInfo, TableNote, Tree};
pub use settings::{Choice, Options, Setting};
pub use twin_tables::VM_TAGS;

use crate::events::{Recorder, ToJson, Trap};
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
    Script { structures: Vec<script::StructureView> },
    SoftMmu(soft_mmu::Picture),
    Tpt { tags: Vec<twin_tables::TagRow>, map: Option<twin_tables::MapRow> },
    Xen(xen::Picture),
}

/// Each scheme's type, with the descriptions under which a scenario can ask for it.
macro_rules! schemes {
    ($($module:ident::$scheme:ident [$($info:ident),*]),* $(,)?) => {
        pub const SCHEMES: &[&SchemeInfo] = &[$($(&$module::$info,)*)*];

        /// An enum, so that a machine can be cloned and its walk inlined.
        #[derive(Clone)]
        pub enum AnyScheme {
            $($scheme($module::$scheme)),*
        }

        impl AnyScheme {
            #[inline(always)]
            pub fn walk<R: Recorder>(&mut self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
                match self {
                    $(AnyScheme::$scheme(scheme) => scheme.walk(mmu, request),)*
                }
            }

            pub fn get(&self) -> &dyn Scheme {
                match self {
                    $(AnyScheme::$scheme(scheme) => scheme,)*
                }
            }

            pub fn get_mut(&mut self) -> &mut dyn Scheme {
                match self {
                    $(AnyScheme::$scheme(scheme) => scheme,)*
                }
            }
        }
    };
}

/// Each type of step that a scheme has to itself, under the `kind` by which the front end knows it.
macro_rules! scheme_steps {
    ($($kind:ident($step:ty)),* $(,)?) => {
        #[derive(serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(tag = "kind", rename_all = "kebab-case")]
        pub enum AnyStep {
            $($kind($step)),*
        }

        $(impl ToJson for $step {
            fn to_json(&self) -> serde_json::Value {
                serde_json::json!(AnyStep::$kind(self.clone()))
            }
        })*
    };
}

schemes! {
    native::Native [INFO],
    nested::Nested [INFO],
    folded::Folded [],
    shadow::Shadow [INFO],
    agile::Agile [INFO],
    dsp::Dsp [INFO],
    tpt::Tpt [INFO],
    dmt::Dmt [DMT, PVDMT],
    soft_mmu::SoftMmu [INFO],
    hspt::Hspt [ESPT, HSPT],
    xen::Xen [INFO],
    fpt::Fpt [INFO],
    ecpt::Ecpt [INFO],
    asap::Asap [INFO],
    script::Scripted [INFO],
}

scheme_steps! {
    Agile(agile::AgileStep),
    Asap(asap::AsapStep),
    Dmt(dmt::DmtStep),
    Dsp(dsp::DspStep),
    Ecpt(ecpt::EcptStep),
    Emulator(emulation::EmulatorStep),
    Script(script::ScriptStep),
    Tpt(tpt::TptStep),
    Xen(xen::XenStep),
}
