use std::ops::Range;

use super::{Context, Platform};
use crate::events::{Actor, Flow, Invalidation, TableRef};
use crate::paging::Gpa;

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
        cx.store_guest_entry(at, entry)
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

    /// The guest is about to free `tables`, which were all of an address space's.
    fn space_destroyed(&mut self, _cx: &mut Context, _root: Gpa, _tables: &[Gpa]) -> Flow {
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
    pub fn store_guest_entry(&mut self, at: TableRef, entry: u64) -> Flow {
        let format = self.formats.guest.clone();
        self.store(Actor::Guest, &format, at, entry)
    }
}
