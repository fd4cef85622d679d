//! Whole translations, made of radix walks: one-dimensional, and nested.

use super::tlb::NestedMiss;
use super::{Cursor, End, Location, Lookup, Tag, Translation, Walker};
use crate::events::{CacheId, Cause, Event, Failure, Flow, Layer, Recorder, Trap, Verdict};
use crate::paging::{Format, Gpa, Hex, Hpa, Level, Request, Rights, Space};

impl End {
    /// The page that the walk reached, as if its frame were host-physical.
    #[inline(always)]
    pub fn page(&self, format: &Format, layer: Layer) -> Result<Translation, Cause> {
        match self.verdict {
            Verdict::Page { address, size } => Ok(Translation {
                frame: Hpa(address.0),
                guest_frame: Gpa(address.0),
                size,
                guest_size: size,
                rights: self.rights,
                host_rights: Rights::ALL,
                dirty: format.is_dirty(self.entry),
                global: format.leaf(self.level).is_global(self.entry),
                tag: Tag::default(),
                layer,
            }),
            verdict => Err(verdict.cause()),
        }
    }

    #[inline(always)]
    pub fn page_or_fault(&self, format: &Format, layer: Layer) -> Result<Translation, Trap> {
        self.page(format, layer).map_err(|cause| Failure::Page { layer, level: self.level, cause }.into())
    }
}

impl<'a> Lookup<'a> {
    #[inline(always)]
    pub fn of(request: Request, format: &'a Format) -> Lookup<'a> {
        Lookup { format, address: request.address.0, needs: request.needs(), serves: None }
    }
}

impl<R: Recorder, const HARDWARE: bool> Walker<'_, R, HARDWARE> {
    /// Walks tables whose entries hold host-physical addresses.
    #[inline(always)]
    pub fn direct(&mut self, lookup: Lookup, start: Cursor) -> Result<End, Trap> {
        self.radix(lookup, start, |_, _, address| Ok(Location::direct(address)))
    }

    /// The walk of a machine without a hypervisor.
    #[inline(always)]
    pub fn native(&mut self, request: Request) -> Result<Translation, Trap> {
        let format = &*self.formats.guest;
        self.one_dimension(
            Lookup::of(request, format),
            Cursor::root(Layer::Guest, format, self.hardware.cpu.registers.guest_root.0, Space::HostPhysical),
        )
    }

    /// The same walk for an emulator, whose `request` holds an hVA.
    #[inline(never)]
    pub fn host_process(&mut self, request: Request) -> Result<Translation, Trap> {
        self.one_dimension(Lookup::of(request, self.formats.of(true)), self.host_root())
    }

    #[inline(always)]
    fn one_dimension(&mut self, lookup: Lookup, root: Cursor) -> Result<Translation, Trap> {
        let start = self.shortcut(lookup.address, root, None)?;
        self.direct(lookup, start)?.page_or_fault(lookup.format, root.layer)
    }

    /// The two-dimensional walk, after the SDM's "EPT Translation Mechanism".
    #[inline(always)]
    pub fn nested(&mut self, request: Request) -> Result<Translation, Trap> {
        self.nested_over(request, self.host_root())
    }

    /// As `nested`, with the table at `host` in the host's place.
    #[inline(always)]
    pub fn nested_over(&mut self, request: Request, host: Cursor) -> Result<Translation, Trap> {
        let start = self.shortcut(request.address.0, self.guest_root(), None)?;
        self.stacked(Lookup::of(request, &self.formats.guest), start, host)
    }

    #[inline(always)]
    pub fn guest_root(&self) -> Cursor {
        Cursor::root(
            Layer::Guest,
            &self.formats.guest,
            self.hardware.cpu.registers.guest_root.0,
            Space::GuestPhysical,
        )
    }

    #[inline(always)]
    pub fn host_root(&self) -> Cursor {
        Cursor::root(
            Layer::Host,
            self.formats.of(true),
            self.hardware.cpu.registers.host_root.0,
            Layer::Host.space(self.formats),
        )
    }

    /// Walks down from `start`, through tables whose addresses the tree at `below` translates.
    #[inline(never)]
    pub fn stacked(&mut self, lookup: Lookup, start: Cursor, below: Cursor) -> Result<Translation, Trap> {
        self.stacked_with(lookup, start, below, &|_, _, _| Ok(()))
    }

    /// As `stacked`. Each host walk first calls `announce` with its address, and the guest level that it serves.
    #[inline(always)]
    pub fn stacked_with(
        &mut self,
        lookup: Lookup,
        start: Cursor,
        below: Cursor,
        announce: &impl Fn(&mut Self, Gpa, Option<Level>) -> Flow,
    ) -> Result<Translation, Trap> {
        let host = self.formats.of(true);
        let page = self.over(lookup, start, |walker, address, needs, level| {
            walker.host(host, below, address, needs, Some(level), announce)
        })?;
        let data = page.physical(lookup.address).0;
        Ok(page.over(self.host(host, below, Gpa(data), lookup.needs, None, announce)?, data))
    }

    /// The upper half of a two-dimensional walk. `backing` finds the page that holds an entry of some level.
    #[inline(always)]
    pub fn over(
        &mut self,
        lookup: Lookup,
        start: Cursor,
        backing: impl Fn(&mut Self, Gpa, Rights, Level) -> Result<Translation, Trap>,
    ) -> Result<Translation, Trap> {
        let (upper, host) = (lookup.format, self.formats.of(true));
        let table_needs = host.needs_for_tables();
        let end = self.radix(lookup, start, |walker, at, address| {
            if at.space == Space::HostPhysical {
                return Ok(Location::direct(address));
            }
            let page = backing(walker, Gpa(address), table_needs, at.level)?;
            let whole_table = page.size.number(at.table ^ (at.table + upper.table_bytes(at.level) - 1)) == 0;
            Ok(Location {
                physical: page.physical(address),
                rights: page.rights,
                level: host.level_with(page.size),
                whole_table,
            })
        })?;
        end.page_or_fault(upper, start.layer)
    }

    /// The lower half, for one address.
    pub fn host_page(
        &mut self,
        address: Gpa,
        needs: Rights,
        serves: Option<Level>,
    ) -> Result<Translation, Trap> {
        self.host(self.formats.of(true), self.host_root(), address, needs, serves, &|_, _, _| Ok(()))
    }

    /// Translates a guest-physical address: a guest entry's if `serves` names its level, else the data's.
    #[inline(always)]
    fn host(
        &mut self,
        format: &Format,
        root: Cursor,
        address: Gpa,
        needs: Rights,
        serves: Option<Level>,
        announce: &impl Fn(&mut Self, Gpa, Option<Level>) -> Flow,
    ) -> Result<Translation, Trap> {
        // The host table sees every guest access as a user's.
        let needs = needs | Rights::USER;
        let failure = |cause, level, rights| Failure::Host {
            layer: root.layer,
            level,
            cause,
            address,
            for_table: serves.is_some(),
            needs,
            rights,
        };
        if !format.is_canonical(address.0) {
            return Err(failure(Cause::Absent, root.level, Rights::NONE).into());
        }
        let tag = self.hardware.cpu.registers.vm_tag();
        let held = match if HARDWARE {
            self.hardware.cpu.nested_tlb.look_up(address, tag, needs)
        } else {
            Err(NestedMiss::Absent)
        } {
            Ok(page) => {
                self.hardware.tally.nested_tlb_hits += 1;
                let level = format.level_with(page.size);
                let (cache, input, output) = (CacheId::NestedTlb, Hex(address.0), page.physical(address.0));
                self.recorder.record(Event::CacheHit {
                    cache,
                    layer: root.layer,
                    level,
                    serves,
                    input,
                    output,
                })?;
                return Ok(page);
            }
            Err(held) => held,
        };

        announce(self, address, serves)?;
        let start = self.shortcut(address.0, root, serves)?;
        let end = self.direct(Lookup { format, address: address.0, needs, serves }, start)?;
        let page = end.page(format, root.layer).map_err(|cause| failure(cause, end.level, end.rights))?;
        if HARDWARE {
            self.hardware.cpu.nested_tlb.fill(address, Translation { tag, ..page }, held);
        }
        Ok(page)
    }
}
