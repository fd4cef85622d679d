use std::ops::Range;

use super::guest::Layout;
use super::{Context, HostChange, Platform};
use crate::events::{Actor, Flow, Invalidation, TableRef};
use crate::paging::{Gpa, Gva, Level};

#[derive(Clone, Copy, Debug)]
pub struct AddressSpace {
    pub root: Gpa,
    pub asid: u16,
}

impl AddressSpace {
    pub fn flush(self) -> Invalidation {
        Invalidation::Space { root: self.root, asid: self.asid }
    }
}

/// All that the guest OS does to its tables and its MMU goes through here, like Linux's `pv_ops`.
///
/// The defaults are the bare instructions. A scheme overrides those that it traps or adds to.
pub trait Backend {
    fn load_entry(&self, platform: &Platform, at: TableRef) -> u64 {
        platform.load(&platform.formats.guest, at)
    }

    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        cx.store_own_entry(at, entry)
    }

    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        cx.switch_root(space, flush)
    }

    fn invalidate(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        cx.invalidate(invalidation)
    }

    /// An address space is complete: set up at the start, or forked from `parent`.
    fn space_created(&mut self, _cx: &mut Context, _space: AddressSpace, _parent: Option<Gpa>) -> Flow {
        Ok(())
    }

    fn space_destroyed(&mut self, _cx: &mut Context, _root: Gpa) -> Flow {
        Ok(())
    }

    /// The guest is about to free `tables`, which no entry in use leads to any more.
    fn tables_freed(&mut self, _cx: &mut Context, _tables: &[Gpa]) -> Flow {
        Ok(())
    }

    /// A process has other regions than before, or pages of a new size in one. It has not mapped them yet.
    fn regions_changed(&mut self, _cx: &mut Context, _layout: Layout) -> Flow {
        Ok(())
    }

    /// Where the table of `level` for `address` must go, if the scheme has a place for it.
    fn place_table(&self, _platform: &Platform, _root: Gpa, _level: Level, _address: Gva) -> Option<Gpa> {
        None
    }

    /// The guest's hypervisor writes its own table, which an outer one may be watching.
    fn store_host_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        cx.store_own_entry(at, entry)
    }

    /// Another core has changed what the scheme's registers describe.
    fn reload_registers(&mut self, _cx: &mut Context) -> Flow {
        Ok(())
    }

    /// The host's table and caches are up to date; the scheme's own structures are not yet.
    fn host_changed(&mut self, _cx: &mut Context, _change: &HostChange) -> Flow {
        Ok(())
    }

    /// The host gave frames to these guest-physical addresses.
    fn backed(&mut self, _cx: &mut Context, _addresses: Range<u64>) -> Flow {
        Ok(())
    }
}

/// The backend of set-up, which no scheme watches.
pub struct Bare;

impl Backend for Bare {}

impl Context<'_> {
    /// A store to the guest's table or a hypervisor's, by whoever owns it.
    pub fn store_own_entry(&mut self, at: TableRef, entry: u64) -> Flow {
        let format = self.formats.of(at.layer.is_physical()).clone();
        self.store(Actor::owner_of(at.layer), &format, at, entry)
    }
}
