//! ASAP, prefetched address translation (Margaritov et al., MICRO 2019): the lowest two levels of tables lie
//! side by side, so their entries can be asked for while the ordinary walk is still on its way down.

mod runs;
mod steps;
mod view;

pub use steps::AsapStep;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::runs::{LEVELS, RangeRegister, Runs};
use super::nested::DEPTH_TO_ONE;
use super::{AnyScheme, Area, Array, Detail, Focus, Listing, Options, Scheme, SchemeInfo, Setting};
use crate::events::{Flow, Layer, MemoryUse, Recorder, SchemeStep, Site, Trap};
use crate::hardware::{Lookup, Mmu, Translation};
use crate::input_error::InputError;
use crate::memory::{BlockAllocator, FRAME};
use crate::paging::{Gpa, Gva, Hpa, Level, Request};
use crate::system::guest::{Layout, Process};
use crate::system::{AddressSpace, Backend, Context, Hosting, Platform};

pub use view::Picture;

const REGISTERS: Setting = Setting::integer(
    "registers",
    "Range registers",
    (1.0, 64.0),
    16.0,
    "They hold the largest regions. Misses elsewhere get no prefetch.",
);

pub const INFO: SchemeInfo = SchemeInfo {
    name: "asap",
    title: "ASAP prefetching",
    summary: "The walk is the usual one, but its L2 and L1 entries are already on their way to the cache.",
    asks: [
        "Range registers and prefetches",
        "Two levels of tables side by side",
        "The same, and contiguous guest tables",
    ],
    settings: &[DEPTH_TO_ONE, REGISTERS],
    hosting: |options| Hosting {
        linear_levels: LEVELS,
        pinned_blocks: true,
        ..Hosting::at_depth(options.number(&DEPTH_TO_ONE) as u8)
    },
    start: |options, cx| Ok(AnyScheme::Asap(Asap::new(options, cx)?)),
};

#[derive(Clone)]
pub struct Asap {
    /// By root.
    spaces: BTreeMap<Gpa, Rc<Runs>>,
    /// The running process's, whose registers hardware holds.
    running: Rc<Runs>,
    /// One for all of the guest's memory.
    host: Option<RangeRegister>,
    blocks: BlockAllocator,
    registers: usize,
}

impl Asap {
    fn new(options: &Options, platform: &Platform) -> Result<Asap, InputError> {
        for format in [false, true].map(|physical| platform.formats.of(physical)) {
            if format.base_page() != FRAME || format.table_bytes(Level::LEAF) != FRAME.bytes() {
                let message =
                    format!("ASAP lays out leaf tables of {FRAME}, and the {} format has none.", format.name);
                return Err(InputError::new(
                    message,
                    "Use a format such as x86-64 on ept, or the scheme \"nested\".",
                ));
            }
        }
        Ok(Asap {
            spaces: BTreeMap::new(),
            running: Rc::default(),
            host: platform.host.as_ref().map(RangeRegister::of_host),
            blocks: BlockAllocator::new(platform.guest_zones.blocks.clone()),
            registers: options.number(&REGISTERS) as usize,
        })
    }

    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let address = request.address.0;
        mmu.hardware.cpu.data_caches.timing.begin_walk();
        prefetch(mmu, Layer::Guest, &self.running.registers, address, None)?;
        if self.host.is_none() {
            return mmu.native(request);
        }
        let start = mmu.shortcut(address, mmu.guest_root(), None)?;
        mmu.stacked_with(
            Lookup::of(request, &mmu.formats.guest),
            start,
            mmu.host_root(),
            &|mmu, address, serves| prefetch(mmu, Layer::Host, self.host.as_slice(), address.0, serves),
        )
    }

    fn load_registers(&mut self, platform: &Platform) {
        self.running =
            self.spaces.get(&platform.hardware.cpu.registers.guest_root).cloned().unwrap_or_default();
    }
}

fn prefetch<R: Recorder>(
    mmu: &mut Mmu<R>,
    layer: Layer,
    registers: &[RangeRegister],
    address: u64,
    serves: Option<Level>,
) -> Flow {
    let Some((range, register)) = registers.iter().zip(0..).find(|(range, _)| range.covers(address)) else {
        return Ok(());
    };
    let format = mmu.formats.of(layer.is_physical());
    for &(level, base) in range.bases.iter().rev() {
        let index = format.span(level).number(address) - format.span(level).number(range.extent.start);
        let physical = Hpa(base.0 + index * format.entry_bytes());
        mmu.hardware.prefetch(Site::entry(layer, level, serves), physical);
        AsapStep::Prefetch { layer, level, serves, register, base, index, physical }.record(mmu.recorder)?;
    }
    Ok(())
}

impl Backend for Asap {
    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        cx.switch_root(space, flush).map(|()| self.load_registers(cx))
    }

    fn regions_changed(&mut self, cx: &mut Context, layout: Layout) -> Flow {
        let runs = Rc::make_mut(self.spaces.entry(layout.space.root).or_default());
        runs.follow(cx, layout, &mut self.blocks, self.registers).map(|()| self.load_registers(cx))
    }

    fn place_table(&self, platform: &Platform, root: Gpa, level: Level, address: Gva) -> Option<Gpa> {
        self.spaces.get(&root)?.home(&platform.formats.guest, level, address.0).map(Gpa)
    }

    fn space_destroyed(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        self.spaces.remove(&root).map_or(Ok(()), |runs| runs.free(cx, &mut self.blocks))
    }
}

impl Scheme for Asap {
    fn areas(&self, platform: &Platform, root: Gpa, focus: Gva) -> Vec<Area> {
        let guest = self.spaces.get(&root).into_iter().flat_map(|runs| runs.areas(platform, focus.0));
        guest.chain(Area::of_hosts(platform, "run")).collect()
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("contiguousTables", self.blocks.bytes_held()));
    }

    fn arrays(&self) -> &'static [Array] {
        &[Array::Listed("ranges", "Ranges")]
    }

    fn list(&self, _: &Platform, _: Array, focus: Focus) -> Vec<Listing> {
        vec![self.list_registers(focus)]
    }

    fn detail(&self, platform: &Platform, focus: Focus, _: Option<&Process>) -> Option<Detail> {
        Some(Detail::Asap(self.picture(platform, focus.address)))
    }
}
