//! The guest OS's side: keeping each process's TEAs in step with its regions.

use std::ops::Range;
use std::rc::Rc;

use super::Dmt;
use super::placing::{describe, place, release};
use super::plan::{Tea, overlapping, plan};
use super::registers::{DmtRegister, by_size, choose};
use crate::events::{Actor, Event, ExitReason, Flow, Layer, TeaChange, TeaChangeKind};
use crate::paging::{Format, Gpa, Level, Space};
use crate::schemes::moving::{is_empty, linked_tables, move_table, table_size};
use crate::system::guest::Layout;
use crate::system::{AddressSpace, Backend, Backing, Bare, Context};

/// The TEAs of one process.
#[derive(Clone, Debug)]
pub struct Areas {
    pub space: AddressSpace,
    /// In order of level, and then of address.
    pub teas: Vec<Tea>,
    /// Blocks that are held until the tables in them have migrated.
    pub retired: Vec<Range<u64>>,
}

impl Areas {
    /// The place in a TEA of the table of `level` for `address`.
    pub fn home(&self, format: &Format, level: Level, address: u64) -> Option<u64> {
        let number = format.table_span(level).number(address);
        overlapping(&self.teas, level.0, &(number..number + 1)).first()?.place(format, number)
    }
}

impl Dmt {
    pub(super) fn areas(&self, root: Gpa) -> Option<&Areas> {
        self.spaces.iter().find(|areas| areas.space.root == root).map(Rc::as_ref)
    }

    pub(super) fn follow_regions(&mut self, cx: &mut Context, mut layout: Layout) -> Flow {
        let (format, space) = (cx.formats.guest.clone(), layout.space);
        let Areas { teas: old, mut retired, .. } =
            self.areas(space.root).cloned().unwrap_or(Areas { space, teas: Vec::new(), retired: Vec::new() });
        let mut teas = plan(&format, layout.regions, self.policy)?;
        let changes = place(&format, &mut self.blocks, &old, &mut teas)?;
        cx.add_memory(&mut Bare, self.blocks.in_use())?;
        retired.extend(release(&format, &mut self.blocks, &old, &teas));
        if !changes.is_empty() {
            self.ask_host(cx, &old, &mut teas)?;
        }

        let areas = self.keep(&format, Areas { space, teas, retired });
        changes.iter().try_for_each(|&change| cx.record(Event::Tea(change)))?;
        let changed = differing(&old, &areas.teas).chain(differing(&areas.teas, &old));
        cx.in_one_step(Actor::Guest, Layer::Guest, |cx| {
            changed.into_iter().try_for_each(|tea| settle(cx, &mut layout, &areas, tea))
        })?;
        self.reload_if_changed(cx)
    }

    /// The background thread of §4.3, which here takes exactly until the next tick.
    pub(super) fn finish_migrations(&mut self, cx: &mut Context) -> Flow {
        let format = cx.formats.guest.clone();
        for areas in self.spaces.clone().into_iter().filter(|areas| !areas.retired.is_empty()) {
            let moving = || areas.teas.iter().filter(|tea| tea.migrating);
            cx.in_one_step(Actor::Guest, Layer::Guest, |cx| {
                moving().try_for_each(|tea| migrate(cx, &areas, tea))
            })?;
            areas.retired.iter().for_each(|block| self.blocks.free(block.clone()));
            let teas = areas.teas.iter().map(|tea| Tea { migrating: false, ..tea.clone() }).collect();
            self.keep(&format, Areas { space: areas.space, teas, retired: Vec::new() });
            for tea in moving() {
                cx.record(Event::Tea(TeaChange {
                    migrating: false,
                    ..describe(&format, tea, TeaChangeKind::Arrive)
                }))?;
            }
        }
        self.reload_if_changed(cx)
    }

    pub(super) fn free_all(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        let Some(position) = self.spaces.iter().position(|areas| areas.space.root == root) else {
            return Ok(());
        };
        let (areas, format) = (self.spaces.remove(position), cx.formats.guest.clone());
        if areas.teas.iter().any(|tea| tea.base.is_some()) {
            self.ask_host(cx, &areas.teas, &mut [])?;
        }
        // Leaves come first, while the tables above them still lead there.
        for tea in areas.teas.iter().filter(|tea| tea.base.is_some()) {
            for (_, table) in linked_tables(cx, root, tea.level(), tea.extent(&format))? {
                cx.zero(table, table_size(cx, tea.level()));
            }
            self.blocks.free(tea.block(&format, &tea.tables));
            cx.record(Event::Tea(describe(&format, tea, TeaChangeKind::Free)))?;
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
        cx.record(Event::TeaRegisters { loaded, present, teas })
    }

    fn reload_if_changed(&mut self, cx: &mut Context) -> Flow {
        if self.wanted_registers(cx).0 == self.loaded { Ok(()) } else { self.reload(cx) }
    }

    /// And the number of TEAs that they were chosen from.
    fn wanted_registers(&self, cx: &Context) -> (Vec<DmtRegister>, u64) {
        let mut registers = vec![DmtRegister::default(); self.registers[0].len()];
        let teas = self.areas(cx.hardware.registers.guest_root).map_or(&[][..], |areas| &areas.teas);
        let gtea_table = self.gteas.as_ref().map_or(0, |gteas| gteas.address);
        for (tea, number) in teas.iter().filter_map(|tea| Some((tea, tea.register?))) {
            registers[usize::from(number)] = DmtRegister::new(&cx.formats.guest, tea, gtea_table);
        }
        (registers, teas.iter().filter(|tea| tea.base.is_some()).count() as u64)
    }

    /// Chooses a process's registers, and stores its TEAs in place of those that it had.
    fn keep(&mut self, format: &Format, mut areas: Areas) -> Rc<Areas> {
        let needs_id = self.gteas.is_some();
        choose(format, &mut areas.teas, self.registers[0].len(), &|tea| {
            tea.base.is_some() && (tea.id.is_some() || !needs_id)
        });
        let areas = Rc::new(areas);
        self.spaces.retain(|other| other.space.root != areas.space.root);
        self.spaces.push(areas.clone());
        areas
    }

    /// pvDMT's one hypercall for a change: the host pins the new TEAs, and enters them in the gTEA table.
    fn ask_host(&mut self, cx: &mut Context, old: &[Tea], new: &mut [Tea]) -> Flow {
        let Some(gteas) = &mut self.gteas else { return Ok(()) };
        if self.folded.is_some() {
            cx.forward_exit()?;
        }
        cx.exit(if self.folded.is_some() { ExitReason::Cascade } else { ExitReason::Hypercall })?;
        let backend: &mut dyn Backend = if let Some(folded) = &mut self.folded { folded } else { &mut Bare };
        differing(old, new).filter_map(|tea| tea.id).for_each(|id| gteas.remove(cx, id));
        let format = cx.formats.guest.clone();
        for position in by_size(new) {
            let (tea, block) = (&new[position], new[position].block(&format, &new[position].tables));
            if tea.id.is_none() && !block.is_empty() {
                back_at_once(cx, backend, block.clone())?;
                new[position].id = gteas.enter(cx, Space::GuestPhysical, block);
            }
        }
        Ok(())
    }
}

/// Those of `teas` that have memory, and no exact counterpart among `others`.
fn differing<'a>(teas: &'a [Tea], others: &'a [Tea]) -> impl Iterator<Item = &'a Tea> {
    teas.iter().filter(|tea| {
        tea.base.is_some()
            && overlapping(others, tea.level, &tea.tables).iter().all(|other| other.tables != tea.tables)
    })
}

/// Moves the tables in the range of `tea` from the scattered pool into their TEA, or out if they have none any more.
fn settle(cx: &mut Context, layout: &mut Layout, areas: &Areas, tea: &Tea) -> Flow {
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

fn migrate(cx: &mut Context, areas: &Areas, tea: &Tea) -> Flow {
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
    cx.hardware.walk_cache.drop_where(|pointer| pointer.asid == space.asid);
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
