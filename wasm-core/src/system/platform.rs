use arrayvec::ArrayVec;

use super::{AddressSpace, Host};
use crate::events::{Cause, Failure, Layer, TableRef, Verdict};
use crate::hardware::{Hardware, Mmu, verdict_on};
use crate::memory::{GuestZones, HostZones};
use crate::paging::{Format, Formats, Gpa, Gva, Hpa, MAX_LEVELS, PageSize, Rights, Space};

/// Everything beneath the guest OS that all schemes share. Its methods look and change nothing.
#[derive(Clone)]
pub struct Platform {
    pub formats: Formats,
    pub hardware: Hardware,
    /// None on a native machine, and for a raw dump, whose host tables nobody manages.
    pub host: Option<Host>,
    pub guest_zones: GuestZones,
    pub host_zones: HostZones,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub table: TableRef,
    pub entry: u64,
    pub verdict: Verdict,
}

/// The entries that translate one address, from the root to the first that is not a pointer.
#[derive(Clone, Debug)]
pub struct Path {
    pub visits: ArrayVec<Visit, MAX_LEVELS>,
    pub rights: Rights,
}

impl Path {
    pub fn last(&self) -> Visit {
        *self.visits.last().expect("a path holds at least the root's entry")
    }

    /// The address that the path translates to, if it ends on a page.
    pub fn output(&self) -> Option<u64> {
        let Visit { table, verdict: Verdict::Page { address, size }, .. } = self.last() else { return None };
        Some(address.0 | size.offset(table.input.0))
    }
}

impl Platform {
    #[inline(always)]
    pub fn mmu<'a, R>(&'a mut self, recorder: &'a mut R) -> Mmu<'a, R> {
        Mmu { hardware: &mut self.hardware, formats: &self.formats, recorder }
    }

    /// An access that stays within one of these needs only one translation.
    pub fn smallest_page(&self) -> PageSize {
        let Formats { guest, host } = &self.formats;
        guest.base_page().min(host.as_ref().unwrap_or(guest).base_page())
    }

    /// Where the guest's own loads and stores land. They use no TLB and make no references.
    pub fn locate(&self, address: Gpa) -> Option<Hpa> {
        match (&self.host, &self.formats.host) {
            (Some(host), _) => host.placement.locate(address),
            (None, Some(_)) => self.host_path(address)?.output().map(Hpa),
            (None, None) => Some(Hpa(address.0)),
        }
    }

    pub fn locate_entry(&self, format: &Format, at: TableRef) -> Option<Hpa> {
        let address = at.entry_address(format);
        if at.space == Space::GuestPhysical { self.locate(Gpa(address)) } else { Some(Hpa(address)) }
    }

    /// An entry that lies outside the guest's memory reads as zero.
    pub fn load(&self, format: &Format, at: TableRef) -> u64 {
        self.locate_entry(format, at)
            .map_or(0, |entry| self.hardware.memory.peek(entry, format.entry_bytes()))
    }

    pub fn path(&self, format: &Format, root: TableRef) -> Path {
        let mut path = Path { visits: ArrayVec::new(), rights: Rights::ALL };
        let mut table = root;
        loop {
            let entry = self.load(format, table);
            let verdict = verdict_on(format, table.level, entry, || true);
            path.visits.push(Visit { table, entry, verdict });
            path.rights = path.rights & format.rights_in(entry);
            let Verdict::Table { address } = verdict else { return path };
            table = table.below(address.0);
        }
    }

    pub fn running_space(&self) -> AddressSpace {
        AddressSpace { root: self.hardware.registers.guest_root, asid: self.hardware.registers.asid }
    }

    pub fn guest_root(&self, root: Gpa, address: Gva) -> TableRef {
        let space = if self.formats.host.is_some() { Space::GuestPhysical } else { Space::HostPhysical };
        TableRef::root(Layer::Guest, &self.formats.guest, root.0, space, address.0)
    }

    /// In the address space that is running.
    pub fn guest_path(&self, address: Gva) -> Path {
        self.path(&self.formats.guest, self.guest_root(self.hardware.registers.guest_root, address))
    }

    /// The address whose host frame would mend this failure, if the guest is entitled to one.
    pub fn unbacked(&self, failure: Failure) -> Option<Gpa> {
        let Failure::Host { cause: Cause::Absent, address, .. } = failure else { return None };
        self.host.as_ref()?.owes(address).then_some(address)
    }

    pub fn host_root(&self, address: Gpa) -> Option<TableRef> {
        let format = self.formats.host.as_ref().filter(|format| format.is_canonical(address.0))?;
        Some(TableRef::root(
            Layer::Host,
            format,
            self.hardware.registers.host_root.0,
            Space::HostPhysical,
            address.0,
        ))
    }

    pub fn host_path(&self, address: Gpa) -> Option<Path> {
        Some(self.path(self.formats.host.as_ref()?, self.host_root(address)?))
    }
}
