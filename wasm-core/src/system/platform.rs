use std::mem::swap;
use std::rc::Rc;

use arrayvec::ArrayVec;

use super::host::Backing;
use super::placement::Placement;
use super::{AddressSpace, GuestPaging, Host, HostFrames, MergedFrames, Shootdown};
use crate::events::{Cause, ExitReason, Failure, Fault, Invalidation, Layer, TableRef, Verdict};
use crate::hardware::{Hardware, Mmu, report, verdict_on};
use crate::input_error::InputError;
use crate::memory::{GuestZones, HostZones};
use crate::paging::{Format, Formats, Gpa, Gva, Hpa, MAX_LEVELS, PageSize, Request, Rights, Space};

const MAX_RESIDENT_BYTES: u64 = 3 << 29;

/// Everything beneath the guest OS that all schemes share. Its methods count and record nothing.
#[derive(Clone)]
pub struct Platform {
    pub formats: Formats,
    pub hardware: Hardware,
    /// None on a native machine, and for a raw dump, whose host tables nobody manages.
    pub host: Option<Host>,
    /// The hypervisor beneath the host, if there are two.
    pub outer: Option<Host>,
    pub guest_zones: GuestZones,
    /// Of real memory, which belongs to the outermost hypervisor.
    pub host_zones: HostZones,
    /// The most contiguous memory that the guest can get.
    pub largest_block: u64,
    pub seed: u64,
    /// See `Hosting::replaces_tables`.
    pub tables_replaced: bool,
    /// It differs from one operation of software to the next.
    pub operations: u64,
    /// None unless the guest, or the host, has only so many frames.
    pub paging: Option<GuestPaging>,
    pub host_frames: Option<HostFrames>,
    pub merged: Rc<MergedFrames>,
    pub shootdown: Shootdown,
    /// It is being set up for processes, so nothing has been tampered with or moved yet.
    pub is_booting: bool,
    /// Entries are written with their accessed and dirty bits, as for a steady state.
    pub premarks: bool,
}

/// The parts of a `Platform` that are one VM's, while another VM is at work.
#[derive(Clone)]
pub struct VmMemory {
    pub host: Option<Host>,
    pub outer: Option<Host>,
    pub guest_zones: GuestZones,
    pub host_zones: HostZones,
    pub paging: Option<GuestPaging>,
    pub written: Option<Vec<Hpa>>,
    pub page_log: Option<Vec<Gpa>>,
}

/// How a hypervisor can mend a fault in its table.
#[derive(Clone, Copy, Debug)]
pub enum Remedy {
    Back(Layer, Gpa),
    AllowWrite(Gpa),
}

impl Remedy {
    pub fn exit_reason(remedy: Option<Remedy>) -> ExitReason {
        match remedy {
            Some(Remedy::Back(..)) => ExitReason::Backing,
            Some(Remedy::AllowWrite(_)) => ExitReason::WriteProtected,
            None => ExitReason::HostFault,
        }
    }
}

/// One entry on a `Path`.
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

    pub fn vpid(&self) -> u16 {
        self.hardware.cpu.registers.vpid
    }

    /// Trades the present VM's parts for another's.
    pub fn exchange(&mut self, other: &mut VmMemory) {
        swap(&mut self.host, &mut other.host);
        swap(&mut self.outer, &mut other.outer);
        swap(&mut self.guest_zones, &mut other.guest_zones);
        swap(&mut self.host_zones, &mut other.host_zones);
        swap(&mut self.paging, &mut other.paging);
        swap(&mut self.hardware.memory.written, &mut other.written);
        swap(&mut self.hardware.page_log, &mut other.page_log);
    }

    /// Whether software must hear of every access, even one that hits in the TLB.
    #[inline(always)]
    pub fn watches_accesses(&self) -> bool {
        self.paging.is_some() || self.host_frames.is_some() || self.is_logging()
    }

    /// The instruction that invalidates one page of `space`, which need not be the one that is loaded.
    pub(super) fn one_page(&self, AddressSpace { root, asid }: AddressSpace, address: Gva) -> Invalidation {
        if root == self.hardware.cpu.registers.guest_root {
            Invalidation::Page { address, everywhere: false }
        } else {
            Invalidation::PageOf { address, root, asid }
        }
    }

    /// Where the table of `layer` puts each page, if it is sure to hold just that for all of the guest's memory.
    pub fn certain_placement(&self, layer: Layer) -> Option<&Placement> {
        let is_certain = self.is_booting && self.host_frames.is_none() && !self.formats.emulated;
        let host = self.hypervisor(layer).filter(|host| is_certain && host.setup.backing == Backing::Eager);
        host.map(|host| &host.placement)
    }

    pub fn check_resident(&self) -> Result<(), InputError> {
        if self.hardware.memory.resident_bytes() <= MAX_RESIDENT_BYTES {
            return Ok(());
        }
        let message = "The tables and written data take more than 1.5 GiB, which is the limit.";
        Err(InputError::new(message, "Touch less memory, or use larger pages."))
    }

    /// Whether the tables of `layer` are only a record, which costs nothing and takes no steps.
    pub fn is_record(&self, layer: Layer) -> bool {
        self.tables_replaced && matches!(layer, Layer::Guest | Layer::Host)
    }

    /// An access that stays within one of these needs only one translation.
    pub fn smallest_page(&self) -> PageSize {
        self.formats.guest.base_page().min(self.formats.of(true).base_page())
    }

    /// Where the guest's own loads and stores land. They use no TLB and make no references.
    pub fn locate(&self, address: Gpa) -> Option<Hpa> {
        match (&self.host, &self.formats.host) {
            (Some(host), _) => {
                self.locate_in(Layer::Host.space(&self.formats), host.placement.locate(address.0)?)
            }
            (None, Some(_)) => self.host_path(address)?.output().map(Hpa),
            (None, None) => Some(Hpa(address.0)),
        }
    }

    pub fn locate_entry(&self, format: &Format, at: TableRef) -> Option<Hpa> {
        self.locate_in(at.space, at.entry_address(format))
    }

    pub fn locate_in(&self, space: Space, address: u64) -> Option<Hpa> {
        match space {
            Space::GuestPhysical => self.locate(Gpa(address)),
            Space::MiddlePhysical => self.outer.as_ref()?.placement.locate(address).map(Hpa),
            _ => Some(Hpa(address)),
        }
    }

    /// The hypervisor that owns the table of `layer`.
    pub fn hypervisor(&self, layer: Layer) -> Option<&Host> {
        if layer == Layer::Outer { self.outer.as_ref() } else { self.host.as_ref() }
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
            path.rights = format.rights_under(path.rights, table.level, entry);
            let Verdict::Table { address } = verdict else { return path };
            table = table.below(address.0);
        }
    }

    /// What loading CR3 does under PAE.
    pub fn load_root_entries(&mut self) {
        let (format, root) =
            (&self.formats.guest, self.guest_root(self.hardware.cpu.registers.guest_root, Gva(0)));
        if format.geometry.root_in_registers {
            self.hardware.cpu.registers.root_entries =
                [0, 1, 2, 3].map(|index| self.load(format, root.at_index(format, index)));
        }
    }

    pub fn running_space(&self) -> AddressSpace {
        AddressSpace { root: self.hardware.cpu.registers.guest_root, asid: self.hardware.cpu.registers.asid }
    }

    pub fn guest_root(&self, root: Gpa, address: Gva) -> TableRef {
        TableRef::root(
            Layer::Guest,
            &self.formats.guest,
            root.0,
            Layer::Guest.space(&self.formats),
            address.0,
        )
    }

    /// The root register's table for `address`.
    pub fn root_for(&self, address: Gva) -> Gpa {
        let registers = &self.hardware.cpu.registers;
        let is_selected = self.formats.guest.is_in_upper_half(address.0) == registers.in_upper_half;
        if is_selected { registers.guest_root } else { registers.other_root }
    }

    /// The root of the upper half, and its first address.
    pub fn upper_half(&self) -> Option<(Gpa, Gva)> {
        self.formats.guest.upper_half().map(|start| (self.root_for(Gva(start)), Gva(start)))
    }

    /// In the address space that is running.
    pub fn guest_path(&self, address: Gva) -> Path {
        self.path(&self.formats.guest, self.guest_root(self.root_for(address), address))
    }

    /// The failure of `request`, as the architecture reports it.
    pub fn report(&self, failure: Failure, request: Request) -> Fault {
        report(failure, request, &self.formats, || self.guest_path(request.address).visits[0].entry)
    }

    /// None if the guest is not entitled to what it tried.
    pub fn remedy(&self, failure: Failure) -> Option<Remedy> {
        match failure {
            Failure::Host { layer, cause: Cause::Absent, address, .. } => {
                self.hypervisor(layer)?.owes(address).then_some(Remedy::Back(layer, address))
            }
            Failure::Host { layer: Layer::Host, cause: Cause::Denied, address, needs, .. } => {
                (needs.allow(Rights::WRITE) && self.withholds_writing(address))
                    .then_some(Remedy::AllowWrite(address))
            }
            _ => None,
        }
    }

    pub fn is_backed(&self, address: Gpa) -> bool {
        self.host_path(address).is_some_and(|path| path.output().is_some())
    }

    /// The start of the path of `address` in the host's table, or in the outer one.
    pub fn physical_root(&self, layer: Layer, address: u64) -> Option<TableRef> {
        let format = self.formats.host.as_ref().filter(|format| format.is_canonical(address))?;
        let registers = self.hardware.cpu.registers;
        let root = if layer == Layer::Outer {
            self.outer.as_ref().map(|_| registers.outer_root)?
        } else {
            registers.host_root
        };
        Some(TableRef::root(layer, format, root.0, layer.space(&self.formats), address))
    }

    pub fn physical_path(&self, layer: Layer, address: u64) -> Option<Path> {
        Some(self.path(self.formats.host.as_ref()?, self.physical_root(layer, address)?))
    }

    pub fn host_path(&self, address: Gpa) -> Option<Path> {
        self.physical_path(Layer::Host, self.ram_base().wrapping_add(address.0))
    }

    /// Where guest-physical address 0 is among the addresses that the host's table translates. For an
    /// emulator that is the start of its mapping of the guest's RAM, which the HSPT paper calls the SGPS.
    pub fn ram_base(&self) -> u64 {
        if self.formats.emulated { 0x7000_0000_0000 } else { 0 }
    }
}
