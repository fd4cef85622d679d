//! Tells a script what the guest's OS and the hypervisor do to their tables.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

use super::Scripted;
use super::invocation::{Invocation, Watcher};
use super::protocol::Hook;
use super::ranges::{Mapped, collect};
use super::steps::{Act, ScriptStep};
use crate::events::{Flow, Layer, SchemeStep, TableRef, Trap};
use crate::paging::{Gpa, Gva, Rights};
use crate::system::guest::Layout;
use crate::system::{AddressSpace, Backend, Context, Platform};

/// The steps that a script may take in all the calls of one operation.
const FUEL: u32 = 30_000_000;
/// The hypervisor's hooks are about no address space.
const NO_SPACE: Gpa = Gpa(u64::MAX);

impl Scripted {
    fn invoke(&mut self, cx: &mut Context, hook: Hook, space: Gpa, arguments: &[u64]) -> Flow {
        let is_first = self.fuelled_for.replace(cx.operations) != Some(cx.operations);
        let (platform, recorder) = cx.parts();
        let has_exited = &Cell::new(false);
        let invocation =
            Invocation { design: &self.design, state: &self.state, hook, space, miss: None, has_exited };
        match invocation.run(
            &mut platform.mmu(&mut Watcher::new(recorder)),
            arguments,
            if is_first { FUEL } else { 0 },
        ) {
            Err(Trap::Halt(halt)) => Err(halt),
            _ => cx.spend(1),
        }
    }

    fn tell(&mut self, cx: &mut Context, hook: Hook, space: Gpa, ranges: Vec<Mapped>) -> Flow {
        if !self.design.has(hook) {
            return Ok(());
        }
        ranges.into_iter().try_for_each(|range| {
            ScriptStep { hook, act: Act::Told { range } }.record(cx)?;
            self.invoke(cx, hook, space, &range.words())
        })
    }

    /// Tells of all that `root` maps of `addresses`.
    fn tell_mapped(
        &mut self,
        cx: &mut Context,
        root: TableRef,
        space: Gpa,
        addresses: RangeInclusive<u64>,
    ) -> Flow {
        let (format, mut ranges) = (cx.formats.of(root.layer.is_physical()).clone(), Vec::new());
        let hook = hooks_of(root.layer)[1];
        if self.design.has(hook) {
            collect(cx, &format, root, addresses, Rights::ALL, &mut ranges)?;
        }
        self.tell(cx, hook, space, ranges)
    }

    pub(super) fn tell_backed(&mut self, cx: &mut Context, addresses: Range<u64>) -> Flow {
        let root = cx.physical_root(Layer::Host, addresses.start).filter(|_| !addresses.is_empty());
        root.map_or(Ok(()), |root| self.tell_mapped(cx, root, NO_SPACE, addresses.start..=addresses.end - 1))
    }

    fn add_space(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        let backed_to = |cx: &Context| {
            let start = cx.guest_zones.blocks.start;
            cx.host
                .iter()
                .flat_map(|host| &host.ram)
                .find(|ram| ram.start == start)
                .map_or(start, |ram| ram.end)
        };
        let before = backed_to(cx);
        self.state.get_mut().add_space(cx, &self.design, root)?;
        let added = before..backed_to(cx);
        if added.is_empty() { Ok(()) } else { cx.for_free(|cx| self.tell_backed(cx, added)) }
    }

    /// Makes the store, and tells what the entry has stopped mapping and what it maps now.
    fn store(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        let hooks = hooks_of(at.layer);
        let is_heard = hooks.iter().any(|&hook| self.design.has(hook));
        let Some((space, rights)) = is_heard.then(|| self.owner_of(cx, at)).flatten() else {
            return cx.store_own_entry(at, entry);
        };
        let format = cx.formats.of(at.layer.is_physical()).clone();
        let (span, mut old, mut new) = (format.span(at.level), Vec::new(), Vec::new());
        let addresses = span.base(at.input.0)..=span.last(at.input.0);
        collect(cx, &format, at, addresses.clone(), rights, &mut old)?;
        cx.store_own_entry(at, entry)?;
        collect(cx, &format, at, addresses, rights, &mut new)?;
        if old == new {
            return Ok(());
        }
        self.tell(cx, hooks[0], space, old)?;
        self.tell(cx, hooks[1], space, new)
    }

    /// The address space whose tree has the table `at`, and what the entries above allow. An unlinked table has none.
    fn owner_of(&self, platform: &Platform, at: TableRef) -> Option<(Gpa, Rights)> {
        let format = platform.formats.of(at.layer.is_physical());
        let rights_above =
            |root: TableRef| {
                let visits = platform.path(format, root).visits;
                let depth = visits
                    .iter()
                    .position(|visit| (visit.table.level, visit.table.address) == (at.level, at.address))?;
                Some(visits[..depth].iter().fold(Rights::ALL, |above, visit| {
                    format.rights_under(above, visit.table.level, visit.entry)
                }))
            };
        if at.layer.is_physical() {
            return Some((NO_SPACE, rights_above(platform.physical_root(at.layer, at.input.0)?)?));
        }
        let (state, address) = (self.state.borrow(), Gva(at.input.0));
        let mut roots = [platform.root_for(address)].into_iter().chain(state.spaces.keys().copied());
        roots.find_map(|root| Some((root, rights_above(platform.guest_root(root, address))?)))
    }

    pub(super) fn tell_switch(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        if self.design.has(Hook::Switch) { self.invoke(cx, Hook::Switch, root, &[]) } else { Ok(()) }
    }
}

/// For unmapping, and for mapping.
fn hooks_of(layer: Layer) -> [Hook; 2] {
    if layer.is_physical() { [Hook::HostUnmap, Hook::HostMap] } else { [Hook::Unmap, Hook::Map] }
}

impl Backend for Scripted {
    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.store(cx, at, entry)
    }

    fn store_host_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.store(cx, at, entry)
    }

    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        cx.switch_root(space, flush)?;
        self.tell_switch(cx, space.root)
    }

    fn regions_changed(&mut self, cx: &mut Context, layout: Layout) -> Flow {
        self.add_space(cx, layout.space.root)
    }

    fn space_created(
        &mut self,
        cx: &mut Context,
        AddressSpace { root, .. }: AddressSpace,
        parent: Option<Gpa>,
    ) -> Flow {
        self.add_space(cx, root)?;
        // A child's entries have been stored one by one.
        if parent.is_some() {
            return Ok(());
        }
        let first = cx.upper_half().filter(|&(upper, _)| upper == root).map_or(Gva(0), |(_, first)| first);
        let last = cx.formats.guest.canonical(first.0 | ((1 << cx.formats.guest.input_bits()) - 1));
        self.tell_mapped(cx, cx.guest_root(root, first), root, first.0..=last)?;
        if root == cx.hardware.cpu.registers.guest_root { self.tell_switch(cx, root) } else { Ok(()) }
    }

    fn space_destroyed(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        self.state.get_mut().remove_space(cx, &self.design, root);
        Ok(())
    }
}
