//! Translation pass-through (Bergman et al., USENIX ATC 2023): the guest keeps twin tables that hold
//! host addresses, and hardware keeps it honest by checking a tag on every frame.

mod steps;
mod walk;

pub use steps::TptStep;

use std::ops::Range;

use super::twin_tables::{FrameArrays, Twins};
use super::{
    AnyScheme, Area, AreaKind, Array, Detail, Focus, Listing, Options, Register, RegisterKey, Resolution,
    Scheme, SchemeInfo, Setting, Tree,
};
use crate::events::{
    Activity, Actor, Event, ExitReason, Failure, Flow, HostChangeKind, Layer, MemoryUse, SchemeStep, TableRef,
};
use crate::paging::{Gpa, Gva, Hpa, Request};
use crate::system::guest::Process;
use crate::system::{AddressSpace, Backend, Context, EntryEdit, HostChange, Hosting, Platform};

const CHECKS: Setting = Setting::one_of(
    "checks",
    "Tag checks",
    &["overlapped", "serial"],
    "Beside the reads that they guard (TPT-opt), or one after another (TPT-naive).",
);

const REPAIR: Setting = Setting::one_of(
    "repair",
    "Repair",
    &["at-once", "at-tick"],
    "When the guest mends its twins after a reclaim or a migration. Until then it walks nested.",
);

pub const INFO: SchemeInfo = SchemeInfo {
    name: "tpt",
    title: "Translation pass-through",
    summary: "The guest’s twin table holds host addresses, and every frame’s tag must match the VM’s.",
    asks: ["Tag checks and a second root", "A twin of each user table", "Frame tags and an address map"],
    settings: &[CHECKS, REPAIR],
    hosting: |_| Hosting::at_depth(1),
    start: |options, cx| Tpt::new(options, cx).map(AnyScheme::Tpt),
};

const TAGS_DRAWN: u64 = 5;

#[derive(Clone)]
pub struct Tpt {
    twins: Twins,
    /// TPT-cr3 and the VMCS's TPT-tag. Zero in either turns TPT off.
    root: u64,
    vm_tag: u64,
    overlapped: bool,
    repairs_at_once: bool,
    /// The change that the guest has been told of, and has not repaired yet.
    unrepaired: Option<HostChange>,
}

impl Tpt {
    fn new(options: &Options, cx: &mut Context) -> Flow<Tpt> {
        let twins = Twins::new(cx, Actor::Guest, FrameArrays::new(cx, false))?;
        let (overlapped, repairs_at_once) =
            (options.is(&CHECKS, "overlapped"), options.is(&REPAIR, "at-once"));
        Ok(Tpt {
            vm_tag: twins.arrays.own_tag,
            twins,
            root: 0,
            overlapped,
            repairs_at_once,
            unrepaired: None,
        })
    }

    fn load_root(&mut self, root: Gpa) {
        self.root = self.twins.root_of(root).map_or(0, |twin| twin.0);
    }

    /// Steps 4 and 5 of §3.4.
    fn repair(&mut self, cx: &mut Context) -> Flow {
        let Some(change) = self.unrepaired.take() else { return Ok(()) };
        TptStep::Protocol { number: 4, change: change.kind }.record(cx)?;
        change.update(cx, Actor::Guest, Layer::Twin, &mut |cx| self.twins.follow_address_map(cx))?;
        cx.exit(ExitReason::Hypercall)?;
        // A twin walk passes the host's table by, so it could log no write.
        self.vm_tag = if cx.is_logging() { 0 } else { self.twins.arrays.own_tag };
        TptStep::Protocol { number: 5, change: change.kind }.record(cx)
    }
}

impl Backend for Tpt {
    fn load_entry(&self, platform: &Platform, at: TableRef) -> u64 {
        self.twins.merged_entry(platform, at)
    }

    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        cx.store_own_entry(at, entry)?;
        self.twins.follow_store(cx, at)
    }

    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        self.load_root(space.root);
        cx.switch_root(space, flush)
    }

    fn space_created(&mut self, cx: &mut Context, space: AddressSpace, parent: Option<Gpa>) -> Flow {
        if parent.is_none_or(|parent| self.twins.root_of(parent).is_some()) {
            self.twins.build(cx, space.root)?;
        }
        self.load_root(cx.hardware.cpu.registers.guest_root);
        Ok(())
    }

    fn space_destroyed(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        self.twins.release(cx, root)
    }

    fn tables_freed(&mut self, cx: &mut Context, tables: &[Gpa]) -> Flow {
        tables.iter().try_for_each(|&table| self.twins.forget(cx, table))
    }

    fn backed(&mut self, cx: &mut Context, addresses: Range<u64>) -> Flow {
        self.twins.arrays.backed(cx, addresses)
    }

    fn host_changed(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        if change.kind == HostChangeKind::Protect {
            return Ok(());
        }
        self.twins.arrays.apply(cx, change)?;
        match change.kind {
            HostChangeKind::Balloon => {
                return TptStep::Retagged { pages: change.frames.len() as u64 }.record(cx);
            }
            HostChangeKind::Merge | HostChangeKind::Unshare => return Ok(()),
            _ => {}
        }
        self.unrepaired = Some(change.clone());
        TptStep::Protocol { number: 2, change: change.kind }.record(cx)?;
        TptStep::Protocol { number: 3, change: change.kind }.record(cx)?;
        if self.repairs_at_once { self.repair(cx) } else { Ok(()) }
    }
}

impl Scheme for Tpt {
    fn areas(&self, _: &Platform, _: Gpa, _: Gva) -> Vec<Area> {
        let FrameArrays { tags, map, .. } = self.twins.arrays.clone();
        vec![
            Area::physical("tag array", AreaKind::Tags, tags),
            Area::physical("address map", AreaKind::Other, map),
        ]
    }

    fn tag_of(&self, platform: &Platform, frame: Hpa) -> Option<(u64, bool)> {
        let owner = self.twins.arrays.tag_rows(platform, frame, 1).first()?.owner;
        (owner != 0).then_some((owner, owner == self.vm_tag))
    }

    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        match failure {
            Failure::Tag { .. } => cx.exit(ExitReason::TptFault).map(|()| Resolution::Abandon(failure)),
            Failure::Page { layer: Layer::Twin, .. } => {
                self.twins.handle_fault(cx, self.root, request, failure, &mut |_| Ok(()))
            }
            _ => Ok(Resolution::Pass(failure)),
        }
    }

    fn enable(&mut self, cx: &mut Context, space: AddressSpace, on: bool) -> Flow {
        if on == self.twins.root_of(space.root).is_some() {
            return cx.record(Event::NoEffect { why: "The process keeps the mode that it has." });
        }
        if on {
            self.twins.build(cx, space.root)?;
        } else {
            cx.in_one_step(Actor::Guest, Layer::Guest, |cx| self.twins.merge_marks(cx, space.root))?;
            self.twins.release(cx, space.root)?;
        }
        self.load_root(cx.hardware.cpu.registers.guest_root);
        cx.invalidate_on_all_cores(space.flush())
    }

    fn before_host_change(&mut self, cx: &mut Context, kind: HostChangeKind) -> Flow {
        // No twin maps these pages, or TPT is off already.
        if matches!(kind, HostChangeKind::Balloon | HostChangeKind::Merge)
            || kind == HostChangeKind::Protect && self.vm_tag == 0
        {
            return Ok(());
        }
        self.vm_tag = 0;
        TptStep::Protocol { number: 1, change: kind }.record(cx)
    }

    fn refuses_sharing(&self, root: Gpa) -> Option<&'static str> {
        self.twins
            .root_of(root)
            .map(|_| "A frame has one tag, so the pages of a process under TPT cannot merge.")
    }

    fn tick(&mut self, cx: &mut Context) -> Flow {
        self.repair(cx)
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("twin", self.twins.tables.bytes_held()));
        self.twins.arrays.add_memory_use(memory_use);
    }

    fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree<'_>> {
        self.twins.tree(platform, root, self.root)
    }

    fn registers(&mut self, _: Activity) -> Vec<Register<'_>> {
        let arrays = &mut self.twins.arrays;
        vec![
            Register::address(
                RegisterKey::TptRoot,
                "TPT-cr3",
                &mut self.root,
                "The root of the twin table; 0 turns TPT off.",
            ),
            Register::number(
                RegisterKey::TptTag,
                "TPT-tag",
                &mut self.vm_tag,
                "The VM's tag, set by the hypervisor; 0 turns TPT off.",
            ),
            Register::address(
                RegisterKey::TagBase,
                "tag_base",
                &mut arrays.tags.start,
                "The start of the tag array.",
            ),
            Register::address(RegisterKey::TagEnd, "tag_end", &mut arrays.tags.end, "Its end."),
            Register::address(
                RegisterKey::IoStart,
                "IORR start",
                &mut arrays.devices.start,
                "The start of the I/O range, which needs no tags.",
            ),
            Register::address(RegisterKey::IoEnd, "IORR end", &mut arrays.devices.end, "Its end."),
        ]
    }

    fn arrays(&self) -> &'static [Array] {
        &[Array::Tags, Array::AddressMap]
    }

    fn list(&self, platform: &Platform, array: Array, focus: Focus) -> Vec<Listing> {
        let arrays = &self.twins.arrays;
        vec![match array {
            Array::Tags => arrays.list_tags(platform, focus.physical.unwrap_or(Hpa(self.root))),
            _ => arrays.list_map(
                platform,
                focus.guest_physical.unwrap_or(platform.hardware.cpu.registers.guest_root),
            ),
        }]
    }

    fn poke(
        &mut self,
        platform: &mut Platform,
        array: Array,
        key: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        self.twins.arrays.poke(platform, array, key, edit)
    }

    fn detail(&self, platform: &Platform, focus: Focus, _: Option<&Process>) -> Option<Detail> {
        let arrays = &self.twins.arrays;
        let tags = arrays.tag_rows(platform, focus.physical.unwrap_or(Hpa(self.root)), TAGS_DRAWN);
        Some(Detail::Tpt { tags, map: focus.guest_physical.map(|address| arrays.map_row(platform, address)) })
    }
}
