use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::deferring::Filter;
use super::{AnyScheme, Area, Array, Detail, Focus, HashedTable, Listing, Options, Setting};
use crate::events::{
    Activity, Actor, Breakdowns, Event, Failure, Flow, HostChangeKind, Layer, MemoryUse, TableRef, Tally,
    Trap,
};
use crate::memory::FrameAllocator;
use crate::paging::{Format, Gpa, Gva, Hpa, Hva, Request, Space};
use crate::system::guest::Process;
use crate::system::{AddressSpace, Backend, Context, EntryEdit, Hosting, Platform};

/// What forms, messages and the schema need to know about a scheme.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SchemeInfo {
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// What it asks of the hardware, of the guest OS and of the hypervisor or emulator.
    pub asks: [&'static str; 3],
    #[cfg_attr(test, ts(as = "Vec<Setting>"))]
    pub settings: &'static [Setting],
    #[serde(skip)]
    pub hosting: fn(&Options) -> Hosting,
    /// Called once the guest's tables are set up. Nothing that it does is counted.
    #[serde(skip)]
    pub start: fn(&Options, &mut Context) -> Flow<AnyScheme>,
}

impl SchemeInfo {
    pub fn is_scripted(&self) -> bool {
        self.name == super::script::INFO.name
    }
}

/// What becomes of a failed translation.
#[derive(Clone, Copy, Debug)]
pub enum Resolution {
    Retry,
    /// It goes to its usual owner: the guest OS, or for a host fault the hypervisor.
    Pass(Failure),
    Abandon(Failure),
}

/// Tables that a scheme keeps beside the guest's or, if its layer is physical, beside the host's.
pub struct Tree<'a> {
    pub layer: Layer,
    pub format: Rc<Format>,
    pub root: Hpa,
    /// Of all its tables, for every address space.
    pub frames: &'a FrameAllocator,
}

impl Tree<'_> {
    pub fn root_for(&self, address: u64) -> TableRef {
        TableRef::root(self.layer, &self.format, self.root.0, Space::HostPhysical, address)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Protection {
    #[default]
    Writable,
    ReadOnly,
    /// Writable, although it is shadowed.
    Unsynced,
}

/// How a hypervisor treats one table of its guest's.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableNote {
    pub protection: Protection,
    /// Under agile paging: it is a switch point, and how often it has trapped in this interval.
    pub switches: bool,
    pub writes: u64,
}

/// How a `poke` names a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename = "Register", rename_all = "camelCase")]
pub enum RegisterKey {
    GuestRoot,
    KernelRoot,
    Pdpte0,
    Pdpte1,
    Pdpte2,
    Pdpte3,
    HostRoot,
    OuterRoot,
    FoldedRoot,
    ShadowRoot,
    AgileMode,
    Instructions,
    TlbMisses,
    GuestFaults,
    MachineRoot,
    TptRoot,
    TptTag,
    TagBase,
    TagEnd,
    IoStart,
    IoEnd,
}

/// A register that a person can see and poke.
pub struct Register<'a> {
    pub key: RegisterKey,
    pub label: &'static str,
    pub meaning: &'static str,
    /// None if it holds a plain number.
    pub space: Option<Space>,
    pub value: &'a mut u64,
}

impl<'a> Register<'a> {
    pub fn address(
        key: RegisterKey,
        label: &'static str,
        value: &'a mut u64,
        meaning: &'static str,
    ) -> Register<'a> {
        Register { key, label, meaning, space: Some(Space::HostPhysical), value }
    }

    pub fn number(
        key: RegisterKey,
        label: &'static str,
        value: &'a mut u64,
        meaning: &'static str,
    ) -> Register<'a> {
        Register { key, label, meaning, space: None, value }
    }
}

/// The software half of a scheme. Its walk is an inherent method, generic over the recorder.
pub trait Scheme: Backend {
    /// Sees every failed translation first.
    fn intercept(&mut self, _cx: &mut Context, _request: Request, failure: Failure) -> Flow<Resolution> {
        Ok(Resolution::Pass(failure))
    }

    /// An emulator's translated code turns the guest's address into the one that hardware sees.
    fn emulate(&mut self, _cx: &mut Context, request: Request) -> Result<Hva, Trap> {
        Ok(Hva(request.address.0))
    }

    /// The address that `emulate` would give now for a user's access, with no step taken.
    fn host_address(&self, _platform: &Platform, _address: Gva) -> Option<Hva> {
        None
    }

    /// The guest stores straight to an entry that holds a host address.
    fn store_twin_entry(&mut self, cx: &mut Context, format: &Format, at: TableRef, entry: u64) -> Flow {
        cx.store(Actor::Guest, format, at, entry)
    }

    /// Whether its walk is the native or the nested one, and nothing else.
    fn has_plain_walk(&self) -> bool {
        false
    }

    /// For a steady state: fills the tables that it would otherwise fill lazily, for all that `spaces` map.
    /// `is_used` says that of a guest-physical page.
    fn complete_tables(&mut self, _cx: &mut Context, _spaces: &[AddressSpace], _is_used: &Filter) -> Flow {
        Ok(())
    }

    fn has_radix_walker(&self) -> bool {
        true
    }

    /// Empties any cache that is the scheme's own.
    fn clear_caches(&mut self) {}

    /// Reports the counts that it keeps in `Tally::own`.
    fn add_breakdowns(&self, _tally: &Tally, _breakdowns: &mut Breakdowns) {}

    /// The program is about to change `bytes` at `address`, which might lie in one of its own tables.
    fn before_data_write(&mut self, _cx: &mut Context, _address: Gpa, _bytes: u64) -> Flow {
        Ok(())
    }

    fn add_memory_use(&self, _memory_use: &mut MemoryUse) {}

    /// The scheme's own tables for the address space at `root`.
    fn tree(&self, _platform: &Platform, _root: Gpa) -> Option<Tree<'_>> {
        None
    }

    fn note_on(&self, _guest_table: TableRef) -> Option<TableNote> {
        None
    }

    /// If it gives each of the guest's tables a mode: whether the root's is nested.
    fn starts_nested(&self, _root: Gpa) -> Option<bool> {
        None
    }

    /// The tables that hardware reads in place of the radix tree at `root`, as far as `rows` of each show.
    fn hashed_tables(&self, _platform: &Platform, _root: TableRef, _rows: usize) -> Vec<HashedTable> {
        Vec::new()
    }

    /// The memory that it keeps beside radix tables, for the address space at `root`. What `focus` needs comes first.
    fn areas(&self, _platform: &Platform, _root: Gpa, _focus: Gva) -> Vec<Area> {
        Vec::new()
    }

    /// The VM that hardware takes to own a frame, and whether that is this one.
    fn tag_of(&self, _platform: &Platform, _frame: Hpa) -> Option<(u64, bool)> {
        None
    }

    /// An emulator's second mapping of a guest's page: its window's number, and its address there.
    fn mirror_of(&self, _platform: &Platform, _root: Gpa, _address: Gva) -> Option<(usize, Hva)> {
        None
    }

    /// `activity` is for registers that count.
    fn registers(&mut self, _activity: Activity) -> Vec<Register<'_>> {
        Vec::new()
    }

    /// A policy interval has ended.
    fn tick(&mut self, _cx: &mut Context) -> Flow {
        Ok(())
    }

    /// Turns the scheme on or off for one process.
    fn enable(&mut self, cx: &mut Context, _space: AddressSpace, _on: bool) -> Flow {
        cx.record(Event::NoEffect { why: "Only agile paging and TPT can be turned on or off for a process." })
    }

    /// The hypervisor has stopped the VM, and is about to take or move its frames.
    fn before_host_change(&mut self, _cx: &mut Context, _kind: HostChangeKind) -> Flow {
        Ok(())
    }

    /// Why the host cannot merge the pages of the address space at `root`, if it cannot.
    fn refuses_sharing(&self, _root: Gpa) -> Option<&'static str> {
        None
    }

    fn arrays(&self) -> &'static [Array] {
        &[]
    }

    /// Whether it has tables that are no tree, which the Tables view then leaves room for.
    fn declares_tables(&self) -> bool {
        false
    }

    /// The rows of one of its arrays around the address in focus.
    fn list(&self, _platform: &Platform, _array: Array, _focus: Focus) -> Vec<Listing> {
        Vec::new()
    }

    /// Edits the word for `key` in one of its arrays, and returns the old and the new value.
    fn poke(
        &mut self,
        _platform: &mut Platform,
        _array: Array,
        _key: u64,
        _edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        Ok(None)
    }

    /// What its picture needs beyond tables and registers.
    fn detail(&self, _platform: &Platform, _focus: Focus, _process: Option<&Process>) -> Option<Detail> {
        None
    }
}
