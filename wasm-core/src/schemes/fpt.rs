//! Flattened page tables (Park et al., ASPLOS 2022): the ordinary walks, over formats whose levels are merged in pairs.

use super::nested::DEPTH_TO_ONE;
use super::{AnyScheme, Scheme, SchemeInfo};
use crate::events::{Recorder, Trap};
use crate::hardware::{Mmu, Translation};
use crate::input_error::InputError;
use crate::paging::{Formats, Request};
use crate::system::{Backend, Hosting};

pub const INFO: SchemeInfo = SchemeInfo {
    name: "fpt",
    title: "Flattened page tables",
    summary: "Two levels merge into one node of 2 MiB, so each walk has two levels in place of four.",
    asks: ["A walker for merged nodes", "2 MiB blocks for its tables", "2 MiB blocks for its tables"],
    settings: &[DEPTH_TO_ONE],
    hosting: |options| Hosting { flattened: true, ..Hosting::at_depth(options.number(&DEPTH_TO_ONE) as u8) },
    start: |_, cx| Ok(AnyScheme::Fpt(Fpt::new(&cx.formats)?)),
};

#[derive(Clone)]
pub struct Fpt;

impl Fpt {
    fn new(formats: &Formats) -> Result<Fpt, InputError> {
        if [false, true].iter().all(|&physical| formats.of(physical).name.starts_with("flattened")) {
            return Ok(Fpt);
        }
        let message =
            "Flattening needs four levels of 9 bits, and a merged node has no entry that maps 2 MiB.";
        Err(InputError::new(message, "Use x86-64 on ept, with pages of 4KiB or 1GiB."))
    }

    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        if mmu.formats.host.is_some() { mmu.nested(request) } else { mmu.native(request) }
    }
}

impl Backend for Fpt {}

impl Scheme for Fpt {}
