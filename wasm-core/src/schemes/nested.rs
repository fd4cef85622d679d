//! Nested paging: hardware walks both tables, and the guest runs untrapped.

use super::folded::Folded;
use super::native::Native;
use super::{AnyScheme, Scheme, SchemeInfo, Setting};
use crate::events::{Recorder, Trap};
use crate::hardware::{Mmu, Translation};
use crate::paging::Request;
use crate::system::{Backend, Hosting};

pub(super) const DEPTH: Setting = Setting::integer(
    "depth",
    "Hypervisors",
    (0.0, 2.0),
    1.0,
    "How many lie below the guest. 0 is a native machine, and 2 is nested virtualization.",
);

pub(super) const DEPTH_TO_ONE: Setting = Setting {
    range: Some((0.0, 1.0)),
    help: "How many lie below the guest. 0 is a native machine.",
    ..DEPTH
};

pub const INFO: SchemeInfo = SchemeInfo {
    name: "nested",
    title: "Nested paging",
    summary: "Each guest table lives at a guest-physical address, so each needs a host walk of its own.",
    asks: ["A two-dimensional walker", "Nothing new", "A host table"],
    settings: &[DEPTH],
    hosting: |options| Hosting::at_depth(options.number(&DEPTH) as u8),
    start: |options, cx| match options.number(&DEPTH) as u8 {
        0 => Ok(AnyScheme::Native(Native)),
        1 => Ok(AnyScheme::Nested(Nested)),
        _ => Folded::new(cx).map(AnyScheme::Folded),
    },
};

#[derive(Clone)]
pub struct Nested;

impl Nested {
    #[inline(always)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        mmu.nested(request)
    }
}

impl Backend for Nested {}

impl Scheme for Nested {
    fn has_plain_walk(&self) -> bool {
        true
    }
}
