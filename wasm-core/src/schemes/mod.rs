//! The ways of virtualizing translation. Each supplies the hardware's walk and the software around it.

mod agile;
mod direct;
mod dsp;
mod listing;
mod native;
mod nested;
mod probe;
mod scheme;
mod settings;
mod shadow;
mod shadowing;
mod tpt;

pub use listing::{Array, Cell, Focus, Listing, Row, Word};
pub use scheme::{Protection, Register, RegisterKey, Resolution, Scheme, SchemeInfo, TableNote, Tree};
pub use settings::{Choice, Options, Setting};

use crate::events::{Recorder, Trap};
use crate::hardware::{Mmu, Translation};
use crate::paging::Request;

/// What a scheme's picture needs beyond tables and registers.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "scheme", rename_all = "kebab-case")]
pub enum Detail {
    Agile { tree: Vec<agile::TreeLevel> },
    Dsp { shadow: bool, samples: Vec<dsp::Sample> },
    Tpt { tags: Vec<tpt::TagRow>, map: Option<tpt::MapRow> },
}

macro_rules! registry {
    ($($module:ident::$scheme:ident),* $(,)?) => {
        pub const SCHEMES: &[&SchemeInfo] = &[$(&$module::INFO),*];

        /// An enum, so that a machine can be cloned and its walk inlined.
        #[derive(Clone)]
        pub enum AnyScheme {
            $($scheme($module::$scheme)),*
        }

        impl AnyScheme {
            #[inline(always)]
            pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
                match self {
                    $(AnyScheme::$scheme(scheme) => scheme.walk(mmu, request)),*
                }
            }

            pub fn get(&self) -> &dyn Scheme {
                match self {
                    $(AnyScheme::$scheme(scheme) => scheme),*
                }
            }

            pub fn get_mut(&mut self) -> &mut dyn Scheme {
                match self {
                    $(AnyScheme::$scheme(scheme) => scheme),*
                }
            }
        }
    };
}

registry![native::Native, nested::Nested, shadow::Shadow, agile::Agile, dsp::Dsp, tpt::Tpt];
