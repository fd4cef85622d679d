//! The DMT fetcher (§4.1, §4.5): a register match, some arithmetic and one read, in each layer.

use arrayvec::ArrayVec;

use super::registers::{DmtRegister, has_tea};
use super::steps::{DmtStep, GteaCheck, TeaIndex, TeaMatch};
use super::{Dmt, gtea};
use crate::events::{
    Actor, EntryRead, Event, Failure, Halt, Layer, Recorder, SchemeStep, Site, TableRef, Trap, Verdict,
};
use crate::hardware::{End, Location, Mmu, Translation, judge};
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Format, Gpa, Hex, Level, Request, Rights, Space};

/// Places in `Tally::own`: TLB misses that a register covered, and those that none did.
pub(super) const COVERED: usize = 0;
pub(super) const UNCOVERED: usize = 1;

/// A poked register can hold more bits than the address bus has.
const PHYSICAL: u64 = (1 << MAX_PHYSICAL_BITS) - 1;

/// Why the fetcher gave no translation.
enum Stop {
    /// It is the ordinary walker's turn.
    Uncovered,
    Trap(Trap),
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Stop {
        Stop::Trap(trap)
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Stop {
        Stop::Trap(halt.into())
    }
}

/// An address for one layer to translate.
#[derive(Clone, Copy)]
struct Query {
    layer: Layer,
    input: u64,
    needs: Rights,
    /// The layer of the entry that lies there; none if the data does.
    seeks: Option<Layer>,
    /// The level of the guest entry that all this is for; none if it is for the data.
    serves: Option<Level>,
}

struct Fetcher<'a, 'b, R> {
    dmt: &'a Dmt,
    mmu: &'a mut Mmu<'b, R>,
    /// The group of the latest read, and whether it overlaps one that is counted already.
    group: u64,
    overlapping: bool,
}

impl Dmt {
    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let group = mmu.hardware.tally.sequential_references();
        let query = Query {
            layer: Layer::Guest,
            input: request.address.0,
            needs: request.needs(),
            seeks: None,
            serves: None,
        };
        let fetched = Fetcher { dmt: self, mmu, group, overlapping: false }.translate(query);

        // A retry is no new miss.
        let tally = &mut mmu.hardware.tally;
        let uncounted = tally.tlb_misses - tally.own[COVERED] - tally.own[UNCOVERED];
        match fetched {
            Err(Stop::Uncovered) => tally.own[UNCOVERED] += uncounted,
            Err(Stop::Trap(Trap::Halt(_))) => {}
            _ => tally.own[COVERED] += uncounted,
        }
        match fetched {
            Ok(page) => Ok(page),
            Err(Stop::Trap(trap)) => Err(trap),
            Err(Stop::Uncovered) => {
                DmtStep::Uncovered.record(mmu.recorder)?;
                match &self.folded {
                    Some(folded) => folded.walk(mmu, request),
                    None if mmu.formats.host.is_some() => mmu.nested(request),
                    None => mmu.native(request),
                }
            }
        }
    }
}

impl<R: Recorder> Fetcher<'_, '_, R> {
    /// Through this layer and all beneath it.
    fn translate(&mut self, query: Query) -> Result<Translation, Stop> {
        let page = self.fetch(query)?;
        if query.layer.space(self.mmu.formats) == Space::HostPhysical {
            return Ok(page);
        }
        // A hypervisor's table sees every access as a user's.
        let (input, needs) = (page.physical(query.input).0, query.needs | Rights::USER);
        Ok(page.over(self.translate(Query { layer: query.layer.beneath(), input, needs, ..query })?, input))
    }

    /// Asks the TEA of each page size at once, and takes the one entry that is a leaf.
    fn fetch(&mut self, query: Query) -> Result<Translation, Stop> {
        let Query { layer, input, needs, seeks, .. } = query;
        let (format, registers) = (&**self.mmu.formats.of(layer.is_physical()), self.dmt.registers_of(layer));
        let covering = || registers.iter().zip(0..).filter(|(register, _)| register.covers(input));
        let mut matches = ArrayVec::<(&DmtRegister, u8), 4>::new();
        for level in format.leaf_levels().filter(|&level| has_tea(format, level)) {
            matches
                .extend(covering().find(|(register, _)| register.is_present() && register.level() == level));
        }
        let (count, absent) = (matches.len() as u8, covering().any(|(register, _)| !register.is_present()));
        DmtStep::TeaMatch(TeaMatch { layer, input: Hex(input), seeks, registers: count, absent })
            .record(self.mmu.recorder)?;

        let (first_group, was_overlapping, mut chosen) = (self.group, self.overlapping, None);
        for (register, number) in matches {
            (self.group, self.overlapping) = (first_group, was_overlapping || chosen.is_some());
            let end = self.read(format, query, register, number, count)?;
            if chosen.is_none() || end.entry != 0 && format.is_leaf(end.level, end.entry) {
                chosen = Some(end);
            }
        }
        self.overlapping = was_overlapping;

        // A huge TEA also holds pointers, to tables that may have no register.
        let end =
            chosen.filter(|end| !matches!(end.verdict, Verdict::Table { .. })).ok_or(Stop::Uncovered)?;
        end.page(format, layer).map_err(|cause| {
            let (address, for_table, rights) = (Gpa(input), seeks.is_some(), end.rights);
            Stop::Trap(Trap::Failed(match layer {
                Layer::Guest => Failure::Page { layer, level: end.level, cause },
                _ => Failure::Host { layer, level: end.level, cause, address, for_table, needs, rights },
            }))
        })
    }

    fn read(
        &mut self,
        format: &Format,
        query: Query,
        register: &DmtRegister,
        number: u8,
        teas: u8,
    ) -> Result<End, Stop> {
        let (Query { layer, input, needs, serves, .. }, level) = (query, register.level());
        let (address, space) = self.index(format, query, register, number)?;
        let location =
            self.locate(layer, address, space, if layer == Layer::Guest { Some(level) } else { serves })?;

        let hardware = &mut *self.mmu.hardware;
        let entry = hardware.memory.read(location.physical, format.entry_bytes());
        hardware.tally.reads[layer as usize] += 1;
        hardware.tally.overlapped += u64::from(self.overlapping);
        self.group += 1;
        hardware.meter(
            Site::entry(layer, level, serves),
            location.physical,
            self.overlapping.then_some(self.group),
        );
        // The levels above are never read, so they neither restrict the access nor get their A bits.
        let rights = format.rights_under(Rights::ALL, level, entry);
        let (verdict, flags) = judge(format, level, entry, rights, needs);
        let marks = if format.is_leaf(level, entry) { flags } else { 0 };
        let marked =
            if entry & marks == marks { entry } else { self.mmu.mark(format, location, entry, marks) };
        self.mmu.log_if_dirtied(layer, input, marked & !entry);
        if marked != entry && space != Space::HostPhysical {
            self.mmu.mark_backing_dirty(layer, address);
        }

        let index = format.index(level, input);
        self.mmu.recorder.record(Event::EntryRead(EntryRead {
            by: Actor::Hardware,
            table: TableRef {
                layer,
                level,
                address: Hex(address.wrapping_sub(index * format.entry_bytes())),
                space,
                input: Hex(input),
            },
            index,
            serves,
            physical: location.physical,
            value: Hex(entry),
            marked: Hex(marked),
            rights,
            verdict,
            group: self.group,
            teas,
            in_register: false,
        }))?;
        if marked & marks != marks {
            return Err(location.unwritable(layer, address).into());
        }
        Ok(End { verdict, level, entry: marked, rights })
    }

    /// The entry's address, by arithmetic alone. Under pvDMT it is an hPA, which the gTEA table vouches for.
    fn index(
        &mut self,
        format: &Format,
        query: Query,
        register: &DmtRegister,
        number: u8,
    ) -> Result<(u64, Space), Stop> {
        let (size, space) = (format.span(register.level()), query.layer.space(self.mmu.formats));
        let index = size.number(query.input.wrapping_sub(register.vma_base()));
        let (offset, id) = (index * format.entry_bytes(), register.id());
        let (base, space, gtea) = if self.dmt.gteas.is_some() && space != Space::HostPhysical {
            // The table counts as held on chip, so reading it is no reference.
            let [base, bytes] = gtea::row(&self.mmu.hardware.memory, register.gtea_table(), id);
            let passes = offset + format.entry_bytes() <= bytes;
            (base, Space::HostPhysical, Some(GteaCheck { id, bytes: Hex(bytes), passes }))
        } else {
            (register.tea_base(), space, None)
        };
        let address = base.wrapping_add(offset);
        DmtStep::TeaIndex(TeaIndex {
            layer: query.layer,
            register: number,
            input: Hex(query.input),
            vma_base: Hex(register.vma_base()),
            size,
            index: Hex(index),
            base: Hex(base),
            address: Hex(address),
            gtea,
        })
        .record(self.mmu.recorder)?;
        if gtea.is_some_and(|check| !check.passes) {
            return Err(Stop::Trap(Failure::Tea { id }.into()));
        }
        Ok((address, space))
    }

    /// Where the entry of `layer` at `address` really is.
    fn locate(
        &mut self,
        layer: Layer,
        address: u64,
        space: Space,
        serves: Option<Level>,
    ) -> Result<Location, Stop> {
        if space == Space::HostPhysical {
            return Ok(Location::direct(address & PHYSICAL));
        }
        let needs = self.mmu.formats.of(true).needs_for_tables() | Rights::USER;
        let page = self.translate(Query {
            layer: layer.beneath(),
            input: address,
            needs,
            seeks: Some(layer),
            serves,
        })?;
        Ok(Location {
            physical: page.physical(address),
            rights: page.rights & page.host_rights,
            level: self.mmu.formats.of(true).level_with(page.size),
            whole_table: false,
        })
    }
}
