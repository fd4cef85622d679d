//! No hypervisor: the OS's tables hold physical addresses.

use super::{AnyScheme, Scheme, SchemeInfo};
use crate::events::{Recorder, Trap};
use crate::hardware::{Mmu, Translation};
use crate::paging::Request;
use crate::system::{Backend, Hosting};

pub const INFO: SchemeInfo = SchemeInfo {
    name: "native",
    title: "Native paging",
    summary: "No virtual machine: one table per level, and one read in each.",
    asks: ["A radix walker", "Nothing new", "There is none"],
    settings: &[],
    hosting: |_| Hosting::at_depth(0),
    start: |_, _| Ok(AnyScheme::Native(Native)),
};

#[derive(Clone)]
pub struct Native;

impl Native {
    #[inline(always)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        mmu.native(request)
    }
}

impl Backend for Native {}

impl Scheme for Native {
    fn has_plain_walk(&self) -> bool {
        true
    }
}
