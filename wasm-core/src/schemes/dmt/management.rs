//! The guest OS's side: keeping each process's TEAs in step with its regions.

use std::ops::Range;
use std::rc::Rc;

use super::Dmt;
use super::gtea::GteaTable;
use super::placing::{describe, place, release};
use super::plan::{Tea, overlapping, replan};
use super::registers::DmtRegister;
use super::steps::{DmtStep, TeaChangeKind};
use super::teas::Teas;
use super::usage::UsageCache;
use crate::events::{Actor, ExitReason, Flow, Layer, SchemeStep};
use crate::paging::{Format, Gpa, Level, Space};
use crate::schemes::moving::{is_empty, linked_tables, move_table, table_size};
use crate::system::guest::{Extent, Layout};
use crate::system::{AddressSpace, Backend, Backing, Bare, Context};

/// The TEAs of one process.
#[derive(Clone, Debug)]
pub struct ProcessTeas {
    pub space: AddressSpace,
    pub teas: Teas,
    /// Blocks that are held until the tables in them have migrated.
    pub retired: Vec<Range<u64>>,
    usage: UsageCache,
}

impl ProcessTeas {
    /// The place in a TEA of the table of `level` for `address`.
    pub fn home(&self, format: &Format, level: Level, address: u64) -> Option<u64> {
        let number = format.table_span(level).number(address);
        self.teas.overlapping(level.0, &(number..number + 1)).next()?.place(format, number)
    }
}

impl Dmt {
    pub(super) fn teas_of(&self, root: Gpa) -> Option<&ProcessTeas> {
        self.spaces.iter().find(|areas| areas.space.root == root).map(Rc::as_ref)
    }

    /// Takes a process's TEAs out, to change them.
    fn take_areas(&mut self, root: Gpa) -> Option<ProcessTeas> {
        let position = self.spaces.iter().position(|areas| areas.space.root == root)?;
        Some(Rc::unwrap_or_clone(self.spaces.remove(position)))
    }

    pub(super) fn follow_regions(&mut self, cx: &mut Context, mut layout: Layout) -> Flow {
        let (format, space) = (cx.formats.guest.clone(), layout.space);
        let changed = match (self.teas_of(space.root), layout.changed) {
            (None, _) => Extent { start: 0, last: u64::MAX },
            (Some(_), Some(changed)) => changed,
            (Some(_), None) => return self.reload_if_changed(cx),
        };
        let own = self.spaces.iter_mut().find(|areas| areas.space.root == space.root);
        let mut usage = own.map(|areas| std::mem::take(&mut Rc::make_mut(areas).usage)).unwrap_or_default();
        let none = Teas::default();
        let teas = self.teas_of(space.root).map_or(&none, |areas| &areas.teas);
        let (old, mut new) = replan(&format, layout.regions, self.policy, teas, &mut usage, changed)?;
        let changes = place(&format, &mut self.blocks, &old, &mut new)?;
        cx.add_memory(&mut Bare, self.blocks.in_use())?;
        let retired = release(&format, &mut self.blocks, &old, &new);
        if !changes.is_empty() {
            cx.request_reload(space.root);
            self.ask_host(cx, differing(&old, &new))?;
            self.back_new(cx, &new)?;
        }

        let mut areas = self.take_areas(space.root).unwrap_or(ProcessTeas {
            space,
            teas: none,
            retired: Vec::new(),
            usage: UsageCache::new(),
        });
        areas.usage = usage;
        areas.retired.extend(retired);
        old.iter().for_each(|tea| areas.teas.remove(tea.key()));
        new.iter().for_each(|tea| areas.teas.insert(tea.clone()));
        if let Some(gteas) = self.gteas.as_mut().filter(|_| !changes.is_empty()) {
            give_ids(cx, gteas, &mut areas.teas);
        }
        let areas = self.keep(&format, areas);
        changes.iter().try_for_each(|&change| DmtStep::TeaChange(change).record(cx))?;
        cx.in_one_step(Actor::Guest, Layer::Guest, |cx| {
            let mut changed = beyond(&old, &new).chain(beyond(&new, &old));
            changed.try_for_each(|part| settle(cx, &mut layout, &areas, &part))
        })?;
        self.reload_if_changed(cx)
    }

    /// The background thread of §4.3, which here takes exactly until the next tick.
    pub(super) fn finish_migrations(&mut self, cx: &mut Context) -> Flow {
        let format = cx.formats.guest.clone();
        let busy = self.spaces.iter().filter(|areas| !areas.retired.is_empty());
        for root in busy.map(|areas| areas.space.root).collect::<Vec<_>>() {
            let Some(areas) = self.teas_of(root) else { continue };
            let moving: Vec<Tea> = areas.teas.migrating().cloned().collect();
            cx.in_one_step(Actor::Guest, Layer::Guest, |cx| {
                moving.iter().try_for_each(|tea| migrate(cx, areas, tea))
            })?;

            let Some(mut areas) = self.take_areas(root) else { continue };
            areas.retired.drain(..).for_each(|block| self.blocks.free(block));
            let arrived = || moving.iter().map(|tea| Tea { migrating: false, ..tea.clone() });
            arrived().for_each(|tea| areas.teas.insert(tea));
            self.keep(&format, areas);
            arrived().try_for_each(|tea| {
                DmtStep::TeaChange(describe(&format, &tea, TeaChangeKind::Arrive)).record(cx)
            })?;
        }
        self.reload_if_changed(cx)
    }

    pub(super) fn free_all(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        let (Some(areas), format) = (self.take_areas(root), cx.formats.guest.clone()) else { return Ok(()) };
        if areas.teas.placed() > 0 {
            self.ask_host(cx, areas.teas.iter())?;
        }
        // Leaves come first, while the tables above them still lead there.
        for tea in areas.teas.iter().filter(|tea| tea.base.is_some()) {
            for (_, table) in linked_tables(cx, root, tea.level(), tea.extent(&format))? {
                cx.zero(table, table_size(cx, tea.level()));
            }
            self.blocks.free(tea.block(&format, &tea.tables));
            DmtStep::TeaChange(describe(&format, tea, TeaChangeKind::Free)).record(cx)?;
        }
        areas.retired.iter().for_each(|block| self.blocks.free(block.clone()));
        Ok(())
    }

    /// Loads the guest's registers for the process that is running.
    pub(super) fn reload(&mut self, cx: &mut Context) -> Flow {
        let (registers, teas) = self.wanted_registers(cx);
        let count = |counts: fn(&DmtRegister) -> bool| {
            registers.iter().filter(|register| counts(register)).count() as u64
        };
        let (loaded, present) = (count(|register| register.vma_bytes() > 0), count(DmtRegister::is_present));
        self.loaded.clone_from(&registers);
        self.registers[0] = registers;
        DmtStep::TeaRegisters { loaded, present, teas }.record(cx)
    }

    fn reload_if_changed(&mut self, cx: &mut Context) -> Flow {
        if self.wanted_registers(cx).0 == self.loaded { Ok(()) } else { self.reload(cx) }
    }

    /// And the number of TEAs that they were chosen from.
    fn wanted_registers(&self, cx: &Context) -> (Vec<DmtRegister>, u64) {
        let mut registers = vec![DmtRegister::default(); self.registers[0].len()];
        let Some(ProcessTeas { teas, .. }) = self.teas_of(cx.hardware.cpu.registers.guest_root) else {
            return (registers, 0);
        };
        let gtea_table = self.gteas.as_ref().map_or(0, |gteas| gteas.address);
        for (register, tea) in registers.iter_mut().zip(teas.loaded()) {
            *register = DmtRegister::new(&cx.formats.guest, tea, gtea_table);
        }
        (registers, teas.placed() as u64)
    }

    /// Chooses a process's registers, and puts its TEAs back.
    fn keep(&mut self, format: &Format, mut areas: ProcessTeas) -> Rc<ProcessTeas> {
        areas.teas.choose(format, self.registers[0].len(), self.gteas.is_some());
        let areas = Rc::new(areas);
        self.spaces.push(areas.clone());
        areas
    }

    /// pvDMT's one hypercall for a change. The host first takes the TEAs that are `gone` out of the gTEA table.
    fn ask_host<'a>(&mut self, cx: &mut Context, gone: impl Iterator<Item = &'a Tea>) -> Flow {
        let Some(gteas) = &mut self.gteas else { return Ok(()) };
        if self.folded.is_some() {
            cx.forward_exit()?;
        }
        cx.exit(if self.folded.is_some() { ExitReason::Cascade } else { ExitReason::Hypercall })?;
        gone.filter_map(|tea| tea.id).for_each(|id| gteas.remove(cx, id));
        Ok(())
    }

    /// The rest of that hypercall: the host gives memory to the `new` TEAs that lack it.
    fn back_new(&mut self, cx: &mut Context, new: &[Tea]) -> Flow {
        let backend: &mut dyn Backend = if let Some(folded) = &mut self.folded { folded } else { &mut Bare };
        let format = cx.formats.guest.clone();
        let mut unpinned =
            new.iter().filter(|tea| self.gteas.is_some() && tea.base.is_some() && tea.id.is_none());
        unpinned.try_for_each(|tea| back_at_once(cx, backend, tea.block(&format, &tea.tables)))
    }
}

/// Enters the largest TEAs that have no ID in the gTEA table, while it has room.
fn give_ids(cx: &mut Context, gteas: &mut GteaTable, teas: &mut Teas) {
    let format = cx.formats.guest.clone();
    let entered = teas.largest_first(false).map_while(|tea| {
        let id = gteas.enter(cx, Space::GuestPhysical, tea.block(&format, &tea.tables))?;
        Some(Tea { id: Some(id), ..tea.clone() })
    });
    entered.collect::<Vec<_>>().into_iter().for_each(|tea| teas.insert(tea));
}

/// The parts of `teas` that have memory, and that none of `others` covers.
fn beyond<'a>(teas: &'a [Tea], others: &'a [Tea]) -> impl Iterator<Item = Tea> {
    teas.iter().filter(|tea| tea.base.is_some()).flat_map(|tea| {
        let covered = overlapping(others, tea.level, &tea.tables);
        let starts = [tea.tables.start].into_iter().chain(covered.iter().map(|other| other.tables.end));
        let ends = covered.iter().map(|other| other.tables.start).chain([tea.tables.end]);
        let gaps = starts.zip(ends).filter(|(start, end)| start < end);
        gaps.map(|(start, end)| Tea { level: tea.level, tables: start..end, ..Tea::default() })
    })
}

/// Those of `teas` that have memory, and no exact counterpart among `others`.
fn differing<'a>(teas: &'a [Tea], others: &'a [Tea]) -> impl Iterator<Item = &'a Tea> {
    teas.iter().filter(|tea| {
        tea.base.is_some()
            && overlapping(others, tea.level, &tea.tables).iter().all(|other| other.tables != tea.tables)
    })
}

/// Moves the tables in the range of `tea` from the scattered pool into their TEA, or out if they have none any more.
fn settle(cx: &mut Context, layout: &mut Layout, areas: &ProcessTeas, tea: &Tea) -> Flow {
    let (format, level) = (cx.formats.guest.clone(), tea.level());
    for (parent, table) in linked_tables(cx, areas.space.root, level, tea.extent(&format))? {
        match (cx.guest_zones.blocks.contains(&table), areas.home(&format, level, parent.input.0)) {
            (false, Some(home)) => {
                move_table(cx, parent, table, home)?;
                layout.free_table(cx, table);
            }
            (true, None) if is_empty(cx, parent.below(table)) => cx.store_own_entry(parent, 0)?,
            (true, None) => {
                let scattered = layout.allocate_table(cx, &mut Bare, level)?;
                move_table(cx, parent, table, scattered)?;
            }
            _ => continue,
        }
        forget_pointers(cx, areas.space);
    }
    Ok(())
}

fn migrate(cx: &mut Context, areas: &ProcessTeas, tea: &Tea) -> Flow {
    let format = cx.formats.guest.clone();
    for (parent, table) in linked_tables(cx, areas.space.root, tea.level(), tea.extent(&format))? {
        if let Some(home) = areas.home(&format, tea.level(), parent.input.0).filter(|&home| home != table) {
            move_table(cx, parent, table, home)?;
        }
    }
    forget_pointers(cx, areas.space);
    Ok(())
}

/// A moved table maps what it did, so the TLB may stay. The walk cache and PAE's registers hold its old address.
fn forget_pointers(cx: &mut Context, space: AddressSpace) {
    cx.hardware.drop_pointers_of(space.asid);
    cx.request_reload(space.root);
    cx.load_root_entries();
}

/// Even a lazy host maps a gTEA into its guest when it allocates it.
fn back_at_once(cx: &mut Context, backend: &mut dyn Backend, block: Range<u64>) -> Flow {
    let Some(host) = cx.host.as_ref().filter(|host| host.setup.backing == Backing::Lazy) else {
        return Ok(());
    };
    let middle = host
        .placement
        .locate(block.start)
        .filter(|_| cx.formats.has_outer)
        .map(|start| start..start + (block.end - block.start));
    cx.in_one_step(Actor::Hypervisor, Layer::Host, |cx| cx.back(backend, Layer::Host, block))?;
    middle.map_or(Ok(()), |block| {
        cx.in_one_step(Actor::Outer, Layer::Outer, |cx| cx.back(&mut Bare, Layer::Outer, block))
    })
}
