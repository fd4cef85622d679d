//! Nested paging: hardware walks both tables, and the guest runs untrapped.

use super::native::Native;
use super::{AnyScheme, Options, Scheme, SchemeInfo, Setting};
use crate::events::{Recorder, Trap};
use crate::hardware::{Mmu, Translation};
use crate::paging::Request;
use crate::system::Backend;

const DEPTH: Setting = Setting::integer(
    "depth",
    "Hypervisors",
    (0.0, 1.0),
    1.0,
    "How many lie below the guest. 0 is native paging.",
);

pub const INFO: SchemeInfo = SchemeInfo {
    name: "nested",
    title: "Nested paging",
    summary: "Each guest table lives at a guest-physical address, so each needs a host walk of its own.",
    settings: &[DEPTH],
    virtualized,
    start: |options, _| {
        Ok(if virtualized(options) { AnyScheme::Nested(Nested) } else { AnyScheme::Native(Native) })
    },
};

fn virtualized(options: &Options) -> bool {
    options.number(&DEPTH) > 0.0
}

#[derive(Clone)]
pub struct Nested;

impl Nested {
    #[inline(always)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        mmu.nested(request)
    }
}

impl Backend for Nested {}

impl Scheme for Nested {}
