//! A scheme that is a script in the scenario. The interpreter keeps nothing: a design's registers, tables and caches
//! are all in the machine, so they rewind with it.

mod design;
mod invocation;
mod protocol;
mod ranges;
mod software;
mod state;
mod steps;
mod structures;
mod view;
mod walking;

pub use design::{Answerer, CompiledScript, Design, Kind, Place, Structure};
pub use protocol::{Hook, ScriptError, Words};
pub use steps::ScriptStep;
pub use view::{FieldKey, StructureView};

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use self::invocation::{Invocation, Miss, Watcher};
use self::state::{State, extent};
use super::nested::DEPTH_TO_ONE;
use super::{AnyScheme, Area, AreaKind, Array, Detail, Focus, Listing, Options, Scheme, SchemeInfo};
use crate::events::{Flow, MemoryUse, Recorder, Trap};
use crate::hardware::{Mmu, RangeCache, Translation};
use crate::paging::{Gpa, Gva, Request, Space};
use crate::system::guest::Process;
use crate::system::{Context, EntryEdit, Host, Hosting, Platform};

/// For a lane that gives none.
pub const BLANK_SCRIPT: &str = include_str!("blank.rhai");

pub const INFO: SchemeInfo = SchemeInfo {
    name: "script",
    title: "Your own design",
    summary: "A script says what hardware does on a TLB miss, and what software keeps for it.",
    asks: [
        "Its structures, and its miss handler",
        "Its hooks for the OS, if any",
        "Its hooks for the host, if any",
    ],
    settings: &[DEPTH_TO_ONE],
    hosting: |options| Hosting {
        pinned_blocks: options.design.as_ref().is_some_and(|design| design.needs_os()),
        ..Hosting::at_depth(options.number(&DEPTH_TO_ONE) as u8)
    },
    start: |options, cx| Scripted::new(options, cx).map(AnyScheme::Scripted),
};

#[derive(Clone)]
pub struct Scripted {
    design: Rc<Design>,
    /// A walk may call the script while the script is calling the walk.
    state: RefCell<State>,
    /// The operation for which the interpreter was last given its steps.
    fuelled_for: Option<u64>,
}

impl Scripted {
    fn new(options: &Options, cx: &mut Context) -> Flow<Scripted> {
        let (design, seed) = (options.design.clone().expect("a script's lane has its design"), cx.seed);
        let caches = design.structures.iter().filter_map(|structure| match structure.kind {
            Kind::Cache { shape, block, is_virtual } => Some(RangeCache::new(shape, block, is_virtual, seed)),
            _ => None,
        });
        cx.hardware.cpu.range_caches = caches.collect();
        let mut scripted =
            Scripted { state: RefCell::new(State::new(cx, &design)?), design, fuelled_for: None };
        for addresses in cx.host.as_ref().map_or(Vec::new(), Host::owed) {
            scripted.tell_backed(cx, addresses)?;
        }
        Ok(scripted)
    }

    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let miss = Miss { request, references: mmu.hardware.tally.references(), beneath: None };
        let invocation = Invocation {
            design: &self.design,
            state: &self.state,
            hook: Hook::Miss,
            space: mmu.hardware.cpu.registers.guest_root,
            miss: Some(miss),
            has_exited: &Cell::new(false),
        };
        let recorder = &mut Watcher::new(mmu.recorder);
        invocation.translate(&mut Mmu { hardware: mmu.hardware, formats: mmu.formats, recorder }, miss)
    }
}

impl Scheme for Scripted {
    fn areas(&self, _: &Platform, root: Gpa, _: Gva) -> Vec<Area> {
        let state = self.state.borrow();
        let areas = self.design.structures.iter().enumerate().filter_map(|(number, structure)| {
            let instance = state.instance(&self.design, root, number)?;
            let (space, start) = instance
                .guest_physical
                .map_or((Space::HostPhysical, instance.physical.0), |start| (Space::GuestPhysical, start.0));
            Some(Area {
                name: structure.name.to_string(),
                kind: AreaKind::Entries,
                space,
                addresses: extent(structure, start),
            })
        });
        areas.filter(|area| !area.addresses.is_empty()).collect()
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        let state = self.state.borrow();
        memory_use.push(("design", state.guest_blocks.bytes_held() + state.host_blocks.bytes_held()));
    }

    fn arrays(&self) -> &'static [Array] {
        if self.design.structures.is_empty() { &[] } else { &[Array::Script] }
    }

    fn declares_tables(&self) -> bool {
        self.design.has_tables()
    }

    fn list(&self, platform: &Platform, _: Array, _: Focus) -> Vec<Listing> {
        self.listings(platform)
    }

    fn poke(
        &mut self,
        platform: &mut Platform,
        array: Array,
        key: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        if array != Array::Script {
            return Ok(None);
        }
        Ok(self.edit(platform, key, |word| edit.apply_to_word(word, 8))?)
    }

    fn detail(&self, platform: &Platform, _: Focus, _: Option<&Process>) -> Option<Detail> {
        Some(Detail::Script { structures: self.picture(platform) })
    }
}
