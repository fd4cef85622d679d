//! Whole translations, made of radix walks: one-dimensional, and nested.

use super::tlb::Held;
use super::{Cursor, End, Location, Lookup, Translation, Walker};
use crate::events::{CacheId, Cause, Event, Failure, Layer, Recorder, Trap, Verdict};
use crate::paging::{Architecture, Format, Gpa, Hex, Hpa, Level, Request, Rights, Space};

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
                global: self.entry & format.masks.global != 0,
                asid: 0,
                layer,
            }),
            Verdict::Denied => Err(Cause::Denied),
            Verdict::Malformed => Err(Cause::Malformed),
            _ => Err(Cause::Absent),
        }
    }

    #[inline(always)]
    pub fn page_or_fault(&self, format: &Format, layer: Layer) -> Result<Translation, Trap> {
        self.page(format, layer).map_err(|cause| Failure::Page { layer, cause, from_tlb: false }.into())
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
        let root =
            Cursor::root(Layer::Guest, format, self.hardware.registers.guest_root.0, Space::HostPhysical);
        let start = self.shortcut(request.address.0, root, None)?;
        self.direct(Lookup::of(request, format), start)?.page_or_fault(format, Layer::Guest)
    }

    /// The two-dimensional walk, after the SDM's "EPT Translation Mechanism".
    #[inline(always)]
    pub fn nested(&mut self, request: Request) -> Result<Translation, Trap> {
        let root = self.hardware.registers.guest_root.0;
        let root = Cursor::root(Layer::Guest, &self.formats.guest, root, Space::GuestPhysical);
        let start = self.shortcut(request.address.0, root, None)?;
        self.nested_from(request, start)
    }

    #[inline(never)]
    pub fn nested_from(&mut self, request: Request, start: Cursor) -> Result<Translation, Trap> {
        let guest = &*self.formats.guest;
        let host = self.formats.host.as_deref().expect("only a virtualized scheme walks in two dimensions");
        // NPT always treats a guest table's read as a write; EPT does if it keeps A and D bits.
        let tables_are_written = match host.architecture {
            Architecture::Ept => host.masks.dirty != 0,
            architecture => architecture == Architecture::Npt,
        };
        let table_needs = Rights::READ | Rights::WRITE.when(tables_are_written);

        let end = self.radix(Lookup::of(request, guest), start, |walker, at, address| {
            if at.space == Space::HostPhysical {
                return Ok(Location::direct(address));
            }
            let page = walker.host(host, Gpa(address), table_needs, Some(at.level))?;
            let whole_table = page.size.number(at.table ^ (at.table + guest.table_bytes(at.level) - 1)) == 0;
            Ok(Location { physical: page.physical(address), rights: page.rights, whole_table })
        })?;
        let page = end.page_or_fault(guest, Layer::Guest)?;

        let data = page.physical(request.address.0).0;
        let backing = self.host(host, Gpa(data), request.kind.right(), None)?;
        let size = page.size.min(backing.size);
        Ok(Translation {
            frame: Hpa(size.base(backing.physical(data).0)),
            guest_frame: Gpa(size.base(data)),
            size,
            host_rights: backing.rights,
            dirty: page.dirty && backing.dirty,
            ..page
        })
    }

    /// Translates a guest-physical address: a guest entry's if `serves` names its level, else the data's.
    #[inline(always)]
    fn host(
        &mut self,
        format: &Format,
        address: Gpa,
        needs: Rights,
        serves: Option<Level>,
    ) -> Result<Translation, Trap> {
        // The host table sees every guest access as a user's.
        let needs = needs | Rights::USER;
        let failure =
            |cause, rights| Failure::Host { cause, address, for_table: serves.is_some(), needs, rights };
        if !format.is_canonical(address.0) {
            return Err(failure(Cause::Absent, Rights::NONE).into());
        }
        let held =
            match if HARDWARE { self.hardware.nested_tlb.look_up(address, needs) } else { Err(Held::No) } {
                Ok(page) => {
                    self.hardware.tally.nested_tlb_hits += 1;
                    let level = format
                        .leaf_levels()
                        .find(|&level| format.span(level) == page.size)
                        .unwrap_or(Level::LEAF);
                    let (cache, input, output) =
                        (CacheId::NestedTlb, Hex(address.0), page.physical(address.0));
                    self.recorder.record(Event::CacheHit {
                        cache,
                        layer: Layer::Host,
                        level,
                        serves,
                        input,
                        output,
                    })?;
                    return Ok(page);
                }
                Err(held) => held,
            };

        let root =
            Cursor::root(Layer::Host, format, self.hardware.registers.host_root.0, Space::HostPhysical);
        let start = self.shortcut(address.0, root, serves)?;
        let end = self.direct(Lookup { format, address: address.0, needs, serves }, start)?;
        let page = end.page(format, Layer::Host).map_err(|cause| failure(cause, end.rights))?;
        if HARDWARE {
            self.hardware.nested_tlb.fill(address, page, held);
        }
        Ok(page)
    }
}
