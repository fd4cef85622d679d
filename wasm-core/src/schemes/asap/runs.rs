//! The OS's part: contiguous runs of tables for the largest regions, and the registers that describe them.

use std::ops::RangeInclusive;
use std::rc::Rc;

use arrayvec::ArrayVec;

use crate::events::{Actor, ExitReason, Flow, Layer};
use crate::memory::{BlockAllocator, FRAME};
use crate::paging::{Format, Gpa, Hpa, Level};
use crate::schemes::Area;
use crate::schemes::moving::{linked_tables, move_table};
use crate::system::guest::{Extent, Layout, Region};
use crate::system::{Bare, Context, Host, Platform};

pub const LEVELS: u8 = 2;
/// Of one process. Regions beyond them get no prefetch.
const MOST_RUNS: usize = 1024;

#[derive(Clone, Debug)]
pub struct RangeRegister {
    pub name: Rc<str>,
    pub extent: Extent,
    /// Where the entry for the range's first address is, at each level from the lowest up.
    pub bases: ArrayVec<(Level, Hpa), { LEVELS as usize }>,
}

impl RangeRegister {
    pub fn of_host(host: &Host) -> RangeRegister {
        let (format, end) = (&host.setup.format, host.guest_space());
        let runs = format.levels().skip(1).map(|level| (level, host.linear_tables(level, 0..end)));
        let mut bases: ArrayVec<_, _> =
            runs.filter(|(_, run)| !run.is_empty()).map(|(level, run)| (level, Hpa(run.start))).collect();
        bases.reverse();
        RangeRegister { name: "all memory".into(), extent: Extent { start: 0, last: end - 1 }, bases }
    }

    #[inline(always)]
    pub fn covers(&self, address: u64) -> bool {
        self.extent.range().contains(&address)
    }
}

/// Room for the tables of one level with these numbers.
#[derive(Clone, Debug)]
struct Run {
    level: Level,
    tables: RangeInclusive<u64>,
    base: u64,
}

impl Run {
    fn place(&self, format: &Format, level: Level, address: u64) -> Option<u64> {
        let number = format.table_span(level).number(address);
        (level == self.level && self.tables.contains(&number))
            .then(|| self.base + (number - self.tables.start()) * format.table_bytes(level))
    }

    fn bytes(&self, format: &Format) -> u64 {
        (self.tables.end() - self.tables.start() + 1) * format.table_bytes(self.level)
    }
}

/// One process's. A run stays until it exits, so a table never moves twice.
#[derive(Clone, Debug, Default)]
pub struct Runs {
    runs: Vec<Run>,
    pub registers: Vec<RangeRegister>,
}

impl Runs {
    /// A table that two runs have room for lies in the older. The other's prefetch of it is then wasted.
    pub fn home(&self, format: &Format, level: Level, address: u64) -> Option<u64> {
        self.runs.iter().find_map(|run| run.place(format, level, address))
    }

    /// The runs that hold the tables for `address`.
    pub fn areas(&self, platform: &Platform, address: u64) -> impl Iterator<Item = Area> {
        let format = &platform.formats.guest;
        self.runs.iter().filter(move |run| run.place(format, run.level, address).is_some()).map(move |run| {
            let name = format!("{} run", format.level_name(run.level));
            Area::of_entries(platform, Layer::Guest, name, run.base..run.base + run.bytes(format))
        })
    }

    pub fn follow(
        &mut self,
        cx: &mut Context,
        mut layout: Layout,
        blocks: &mut BlockAllocator,
        registers: usize,
    ) -> Flow {
        let (format, known) = (cx.formats.guest.clone(), self.runs.len());
        self.registers.clear();
        for &Region { ref name, extent, leaf_level, .. } in layout.regions.largest_first().take(registers) {
            let mut bases = ArrayVec::new();
            for level in (leaf_level.0..format.root_level().0).take(LEVELS.into()).map(Level) {
                let Some(table) = self.provide(cx, &mut layout, blocks, level, extent)? else { continue };
                bases.extend(
                    cx.locate(Gpa(format.entry_address(table, level, extent.start)))
                        .map(|base| (level, base)),
                );
            }
            self.registers.push(RangeRegister { name: name.clone(), extent, bases });
        }
        // The host must keep a new run contiguous in real memory too.
        if self.runs.len() > known && cx.host.is_some() { cx.exit(ExitReason::Hypercall) } else { Ok(()) }
    }

    /// Where the first table of `level` for `extent` is, in a run that has room for them all.
    fn provide(
        &mut self,
        cx: &mut Context,
        layout: &mut Layout,
        blocks: &mut BlockAllocator,
        level: Level,
        extent: Extent,
    ) -> Flow<Option<u64>> {
        let format = cx.formats.guest.clone();
        let holds_all =
            |run: &Run| run.place(&format, level, extent.last).and(run.place(&format, level, extent.start));
        if let Some(table) = self.runs.iter().find_map(holds_all) {
            return Ok(Some(table));
        }
        let span = format.table_span(level);
        let mut run = Run { level, tables: span.number(extent.start)..=span.number(extent.last), base: 0 };
        let fits = self.runs.len() < MOST_RUNS
            && run.bytes(&format) <= cx.largest_block
            && format.table_bytes(level) == FRAME.bytes();
        let Some(base) = fits.then(|| blocks.allocate(run.bytes(&format))).flatten() else { return Ok(None) };
        run.base = base;
        cx.add_memory(&mut Bare, blocks.in_use())?;
        self.runs.push(run);
        cx.in_one_step(Actor::Guest, Layer::Guest, |cx| {
            for (parent, table) in linked_tables(cx, layout.space.root, level, extent)? {
                if let Some(home) = self.home(&format, level, parent.input.0)
                    && layout.free_table(cx, table)
                {
                    move_table(cx, parent, table, home)?;
                    cx.hardware.drop_pointers_of(layout.space.asid);
                    cx.request_reload(layout.space.root);
                }
            }
            Ok(())
        })?;
        Ok(Some(base))
    }

    pub fn free(&self, cx: &mut Context, blocks: &mut BlockAllocator) -> Flow {
        for run in &self.runs {
            let block = run.base..run.base + run.bytes(&cx.formats.guest);
            cx.spend(FRAME.number(block.end - block.start).div_ceil(8))?;
            block.clone().step_by(FRAME.bytes() as usize).for_each(|table| cx.zero(table, FRAME));
            blocks.free(block);
        }
        Ok(())
    }
}
