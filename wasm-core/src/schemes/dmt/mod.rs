//! Direct memory translation (Zhang et al., ASPLOS 2024): leaf tables lie side by side in Translation Entry
//! Areas, so a register and some arithmetic find an entry with no walk.

mod fetch;
mod gtea;
mod inspection;
mod management;
mod placing;
mod plan;
mod registers;
mod steps;
mod teas;
mod usage;
mod view;

pub use steps::DmtStep;

use std::rc::Rc;

use self::gtea::GteaTable;
use self::management::ProcessTeas;
use self::plan::{Policy, Tea};
use self::registers::{DmtRegister, PAGE, has_tea};
use super::folded::Folded;
use super::nested::DEPTH;
use super::{
    AnyScheme, Area, Array, Detail, Focus, Listing, Options, Register, Resolution, Scheme, SchemeInfo,
    Setting, TableNote, Tree, WordKey,
};
use crate::events::{Activity, Breakdowns, ExitReason, Failure, Flow, Layer, MemoryUse, TableRef, Tally};
use crate::input_error::InputError;
use crate::memory::BlockAllocator;
use crate::paging::{Format, Gpa, Gva, Level, Request, Space, bytes_text};
use crate::system::guest::{Layout, Process};
use crate::system::{AddressSpace, Backend, Context, EntryEdit, Hosting, Platform};

pub use view::Picture;

const REGISTERS: Setting = Setting::integer(
    "registers",
    "Registers",
    (1.0, 64.0),
    16.0,
    "In each layer. They hold the largest TEAs, and the rest are walked.",
);

const BUBBLE: Setting = Setting {
    range: Some((0.0, 1.0)),
    ..Setting::real(
        "bubble",
        "Bubble threshold",
        0.02,
        "Neighbouring regions share a TEA while the gaps stay under this share of it.",
    )
};

pub const DMT: SchemeInfo = SchemeInfo {
    name: "dmt",
    title: "Direct memory translation",
    summary: "A register maps a region to its TEA, so arithmetic finds the leaf entry in each layer.",
    asks: ["Range registers and a fetcher", "Leaf tables side by side", "Leaf tables side by side"],
    settings: &[DEPTH, REGISTERS, BUBBLE],
    hosting: |options| hosting(options, false),
    start: |options, cx| Dmt::new(options, cx, false).map(AnyScheme::Dmt),
};

pub const PVDMT: SchemeInfo = SchemeInfo {
    name: "pvdmt",
    title: "Paravirtualized DMT",
    summary: "The host keeps each guest TEA contiguous in real memory, so each layer needs just one read.",
    asks: [
        "Range registers and a gTEA table",
        "TEAs, obtained by hypercall",
        "Contiguous memory for guest TEAs",
    ],
    hosting: |options| hosting(options, true),
    start: |options, cx| Dmt::new(options, cx, true).map(AnyScheme::Dmt),
    ..DMT
};

fn hosting(options: &Options, paravirtual: bool) -> Hosting {
    Hosting {
        linear_levels: 1,
        pinned_blocks: paravirtual,
        ..Hosting::at_depth(options.number(&DEPTH) as u8)
    }
}

const LAYERS: [Layer; 3] = [Layer::Guest, Layer::Host, Layer::Outer];

#[derive(Clone)]
pub struct Dmt {
    /// A set for each of `LAYERS` that the machine has.
    registers: Vec<Vec<DmtRegister>>,
    /// What the guest OS last wrote to its set, whatever has been poked there since.
    loaded: Vec<DmtRegister>,
    spaces: Vec<Rc<ProcessTeas>>,
    blocks: BlockAllocator,
    policy: Policy,
    /// Under pvDMT, if there is a host.
    gteas: Option<GteaTable>,
    /// What the ordinary walk needs under two hypervisors.
    folded: Option<Folded>,
}

impl Dmt {
    fn new(options: &Options, cx: &mut Context, paravirtual: bool) -> Flow<Dmt> {
        check_machine(cx)?;
        let empty = vec![DmtRegister::default(); options.number(&REGISTERS) as usize];
        let mut registers = vec![empty.clone(); 1 + options.number(&DEPTH) as usize];
        for (set, layer) in registers.iter_mut().zip(LAYERS).skip(1) {
            set[0] = whole_memory(cx, layer, paravirtual);
        }
        Ok(Dmt {
            registers,
            loaded: empty,
            spaces: Vec::new(),
            blocks: BlockAllocator::new(cx.guest_zones.blocks.clone()),
            policy: Policy { bubble: options.number(&BUBBLE), largest_block: cx.largest_block },
            gteas: (paravirtual && cx.host.is_some()).then(|| GteaTable::new(cx, 0)),
            folded: cx.formats.has_outer.then(|| Folded::new(cx)).transpose()?,
        })
    }

    fn registers_of(&self, layer: Layer) -> &[DmtRegister] {
        self.registers.iter().zip(LAYERS).find(|&(_, own)| own == layer).map_or(&[], |(set, _)| set)
    }
}

fn check_machine(platform: &Platform) -> Result<(), InputError> {
    check_format(&platform.formats.guest, Level::LEAF)?;
    platform.host.as_ref().map_or(Ok(()), |host| check_format(&host.setup.format, host.setup.leaf_level))?;
    let table = platform.formats.guest.table_bytes(Level::LEAF);
    if platform.largest_block < table {
        let (largest, table) = (bytes_text(platform.largest_block), bytes_text(table));
        let message =
            format!("A TEA holds at least one table of {table}, but no block is larger than {largest}.");
        return Err(InputError::new(
            message,
            format!("Set the machine's \"fragmentation\" to {table} or more."),
        ));
    }
    Ok(())
}

fn check_format(format: &Format, leaf_level: Level) -> Result<(), InputError> {
    let message = if format.base_page() != PAGE {
        format!(
            "DMT's registers count in pages of {PAGE}, and the {} format's are {}.",
            format.name,
            format.base_page()
        )
    } else if leaf_level == format.root_level() {
        format!(
            "The {} format maps pages of {} in its root, so it has no leaf tables to lay out.",
            format.name,
            format.span(leaf_level)
        )
    } else if !has_tea(format, leaf_level) {
        format!(
            "A TEA is made of whole {PAGE} frames, and the {} format's leaf tables are {}.",
            format.name,
            bytes_text(format.table_bytes(leaf_level))
        )
    } else {
        return Ok(());
    };
    Err(InputError::new(
        message,
        "Use a format such as x86-64 on ept, with its smallest pages, or the scheme \"nested\".",
    ))
}

/// A hypervisor's one register, which maps all of its guest's memory.
fn whole_memory(platform: &mut Platform, layer: Layer, paravirtual: bool) -> DmtRegister {
    let host = platform.hypervisor(layer).expect("the machine has as many hypervisors as its depth");
    let (format, level, block) = (
        host.setup.format.clone(),
        host.setup.leaf_level,
        host.linear_tables(host.setup.leaf_level, 0..host.guest_space()),
    );
    let tables = 0..(block.end - block.start) / format.table_bytes(level);
    let mut tea = Tea { level: level.0, tables, base: Some(block.start), present: true, ..Tea::default() };
    if !paravirtual || layer.space(&platform.formats) == Space::HostPhysical {
        return DmtRegister::new(&format, &tea, 0);
    }
    let mut gteas = GteaTable::new(platform, 1);
    tea.id = gteas.enter(platform, Space::MiddlePhysical, block);
    DmtRegister::new(&format, &tea, gteas.address)
}

impl Backend for Dmt {
    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        cx.switch_root(space, flush)?;
        self.reload(cx)
    }

    fn reload_registers(&mut self, cx: &mut Context) -> Flow {
        self.reload(cx)
    }

    fn regions_changed(&mut self, cx: &mut Context, layout: Layout) -> Flow {
        self.follow_regions(cx, layout)
    }

    fn place_table(&self, platform: &Platform, root: Gpa, level: Level, address: Gva) -> Option<Gpa> {
        self.teas_of(root)?.home(&platform.formats.guest, level, address.0).map(Gpa)
    }

    fn space_destroyed(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        self.free_all(cx, root)
    }

    fn store_host_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        match &mut self.folded {
            Some(folded) => folded.store_host_entry(cx, at, entry),
            None => cx.store_own_entry(at, entry),
        }
    }
}

impl Scheme for Dmt {
    fn areas(&self, platform: &Platform, root: Gpa, focus: Gva) -> Vec<Area> {
        self.areas_in_memory(platform, root, focus)
    }

    fn add_breakdowns(&self, tally: &Tally, breakdowns: &mut Breakdowns) {
        breakdowns.covered_misses = tally.own[fetch::COVERED];
        breakdowns.uncovered_misses = tally.own[fetch::UNCOVERED];
    }

    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        match (failure, &mut self.folded) {
            (Failure::Tea { .. }, _) => cx.exit(ExitReason::TeaFault).map(|()| Resolution::Abandon(failure)),
            (_, Some(folded)) => folded.intercept(cx, request, failure),
            _ => Ok(Resolution::Pass(failure)),
        }
    }

    fn tick(&mut self, cx: &mut Context) -> Flow {
        self.finish_migrations(cx)
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("teas", self.blocks.bytes_held()));
        memory_use.extend(self.gteas.as_ref().map(|gteas| ("gteaTable", gteas.bytes_held())));
        self.folded.iter().for_each(|folded| folded.add_memory_use(memory_use));
    }

    fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree<'_>> {
        self.folded.as_ref()?.tree(platform, root)
    }

    fn note_on(&self, table: TableRef) -> Option<TableNote> {
        self.folded.as_ref()?.note_on(table)
    }

    fn registers(&mut self, activity: Activity) -> Vec<Register<'_>> {
        self.folded.as_mut().map_or(Vec::new(), |folded| folded.registers(activity))
    }

    fn arrays(&self) -> &'static [Array] {
        &[Array::DmtRegisters, Array::Listed("teas", "TEAs"), Array::Gteas]
            [..2 + usize::from(self.gteas.is_some())]
    }

    fn list(&self, platform: &Platform, array: Array, focus: Focus) -> Vec<Listing> {
        match array {
            Array::DmtRegisters => self.list_registers(focus),
            Array::Gteas => self.list_gteas(platform, focus.address),
            _ => vec![self.list_teas(platform, focus.address)],
        }
    }

    fn poke(
        &mut self,
        platform: &mut Platform,
        array: Array,
        key: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        Ok(match array {
            Array::DmtRegisters => self.poke_register(WordKey::unpacked(key), edit)?,
            Array::Gteas => self.poke_gtea(platform, WordKey::unpacked(key), edit)?,
            _ => None,
        })
    }

    fn detail(&self, platform: &Platform, focus: Focus, process: Option<&Process>) -> Option<Detail> {
        Some(Detail::Dmt(self.picture(platform, focus.address, process)))
    }
}
