//! Xen's paravirtual paging (Barham et al., SOSP 2003): the guest's tables hold machine frames, hardware walks them as
//! it would natively, and Xen checks every change. They are kept as twins of the guest OS's own record.

mod steps;
mod validation;

pub use steps::XenStep;

use std::ops::Range;

use serde::Serialize;

use super::twin_tables::{FrameArrays, MapRow, TagRow, Twins};
use super::{
    AnyScheme, Area, AreaKind, Array, Detail, Focus, Listing, Options, Register, RegisterKey, Resolution,
    Scheme, SchemeInfo, Setting, Tree,
};
use crate::events::{
    Activity, Actor, ExitReason, Failure, Flow, HostChangeKind, Invalidation, Layer, MemoryUse, Recorder,
    SchemeStep, TableRef, Trap,
};
use crate::hardware::{Cursor, Lookup, Mmu, Translation};
use crate::paging::{Format, Gpa, Gva, Hex, Hpa, Request, Space};
use crate::system::guest::Process;
use crate::system::{AddressSpace, Backend, Context, EntryEdit, HostChange, Hosting, Platform};

const BATCH: Setting =
    Setting::integer("batch", "Batch", (1.0, 1024.0), 32.0, "The most entries that one hypercall updates.");

pub const INFO: SchemeInfo = SchemeInfo {
    name: "xen-pv",
    title: "Xen paravirtual paging",
    summary: "The guest’s tables hold machine frames, and Xen validates every change to them.",
    asks: ["Nothing new", "Machine frames, and hypercalls to update", "Validation, and the m2p map"],
    settings: &[BATCH],
    hosting: |_| Hosting {
        replaces_tables: true,
        paravirtual: true,
        bypasses_host_table: true,
        ..Hosting::at_depth(1)
    },
    start: |options, cx| Xen::new(options, cx).map(AnyScheme::Xen),
};

const M2P: Array = Array::Listed("m2p", "m2p");
const FRAMES_DRAWN: u64 = 5;

#[derive(Clone)]
pub struct Xen {
    twins: Twins,
    /// The real CR3.
    root: u64,
    batch: Batch,
}

/// The hypercall that the present operation has open.
#[derive(Clone, Copy)]
struct Batch {
    operation: u64,
    entries: u64,
    limit: u64,
}

impl Batch {
    /// Adds a request with that many entries, in a new hypercall if this one has no room.
    fn add(&mut self, cx: &mut Context, entries: u64) -> Flow {
        if self.operation != cx.operations || self.entries + entries > self.limit {
            (self.operation, self.entries) = (cx.operations, 0);
            cx.exit(ExitReason::Hypercall)?;
        }
        self.entries += entries;
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(rename = "XenPicture"))]
pub struct Picture {
    /// How many entries the latest hypercall has had.
    batched: u64,
    p2m: Option<MapRow>,
    /// Frames around the one in focus, each with the number that the m2p gives it.
    m2p: Vec<(TagRow, Option<Hex>)>,
}

impl Xen {
    fn new(options: &Options, cx: &mut Context) -> Flow<Xen> {
        let twins = Twins::new(cx, Actor::Hypervisor, FrameArrays::new(cx, true))?;
        Ok(Xen {
            twins,
            root: 0,
            batch: Batch { operation: 0, entries: 0, limit: options.number(&BATCH) as u64 },
        })
    }

    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let tables = &self.twins.tables;
        let root = Cursor::root(Layer::Twin, &tables.format, self.root, Space::HostPhysical);
        let start = mmu.shortcut(request.address.0, root, None)?;
        tables.translation(mmu.direct(Lookup::of(request, &tables.format), start)?)
    }

    fn load_root(&mut self, root: Gpa) {
        self.root = self.twins.root_of(root).map_or(0, |twin| twin.0);
    }
}

impl Backend for Xen {
    fn load_entry(&self, platform: &Platform, at: TableRef) -> u64 {
        self.twins.merged_entry(platform, at)
    }

    /// A table that is not pinned yet is plain memory.
    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        if self.twins.level_of(Gpa(at.address.0)).is_some() {
            self.update(cx, at, entry)
        } else {
            cx.store_own_entry(at, entry)
        }
    }

    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        cx.exit(ExitReason::Hypercall)?;
        self.load_root(space.root);
        cx.switch_root(space, flush)
    }

    fn invalidate(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        self.batch.add(cx, 0)?;
        cx.invalidate(invalidation)
    }

    fn space_created(&mut self, cx: &mut Context, space: AddressSpace, _: Option<Gpa>) -> Flow {
        self.twins.build(cx, space.root)?;
        self.load_root(cx.hardware.cpu.registers.guest_root);
        self.batch.add(cx, 0)?;
        XenStep::Pin { on: true }.record(cx)
    }

    fn space_destroyed(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        self.batch.add(cx, 0)?;
        self.twins.release(cx, root)?;
        XenStep::Pin { on: false }.record(cx)
    }

    fn tables_freed(&mut self, cx: &mut Context, tables: &[Gpa]) -> Flow {
        tables.iter().try_for_each(|&table| self.twins.forget(cx, table))
    }

    fn backed(&mut self, cx: &mut Context, addresses: Range<u64>) -> Flow {
        self.twins.arrays.backed(cx, addresses)
    }

    fn host_changed(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        self.twins.arrays.apply(cx, change)?;
        // The guest has unmapped a balloon's pages itself.
        if change.kind == HostChangeKind::Balloon {
            return Ok(());
        }
        change.update(cx, Actor::Hypervisor, Layer::Twin, &mut |cx| self.twins.follow_address_map(cx))
    }
}

impl Scheme for Xen {
    fn areas(&self, _: &Platform, _: Gpa, _: Gva) -> Vec<Area> {
        let FrameArrays { map, reverse, .. } = self.twins.arrays.clone();
        vec![Area::physical("p2m", AreaKind::Other, map), Area::physical("m2p", AreaKind::Other, reverse)]
    }

    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        match (failure, cx.logged_write(request, failure)) {
            (Failure::Page { .. }, Some(address)) => {
                cx.exit(ExitReason::WriteProtected)?;
                cx.allow_write(self, address)?;
                let path = cx.guest_path(request.address);
                path.visits
                    .iter()
                    .try_for_each(|visit| self.twins.refresh(cx, visit.table))
                    .map(|()| Resolution::Retry)
            }
            (Failure::Page { .. }, None) => {
                self.twins.handle_fault(cx, self.root, request, failure, &mut |cx| self.batch.add(cx, 1))
            }
            _ => Ok(Resolution::Pass(failure)),
        }
    }

    fn store_twin_entry(&mut self, cx: &mut Context, format: &Format, at: TableRef, entry: u64) -> Flow {
        self.update_by_machine_frame(cx, format, at, entry)
    }

    fn refuses_sharing(&self, _: Gpa) -> Option<&'static str> {
        Some(
            "A paravirtual guest's tables name machine frames, and the m2p gives each one owner, so its pages cannot merge.",
        )
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("guest", self.twins.tables.bytes_held()));
        self.twins.arrays.add_memory_use(memory_use);
    }

    fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree<'_>> {
        self.twins.tree(platform, root, self.root)
    }

    fn registers(&mut self, _: Activity) -> Vec<Register<'_>> {
        vec![Register::address(
            RegisterKey::MachineRoot,
            "CR3",
            &mut self.root,
            "The machine frame of the root. Only Xen loads it.",
        )]
    }

    fn arrays(&self) -> &'static [Array] {
        &[Array::Listed("p2m", "p2m"), M2P]
    }

    fn list(&self, platform: &Platform, array: Array, focus: Focus) -> Vec<Listing> {
        let arrays = &self.twins.arrays;
        vec![match array {
            M2P => arrays.list_reverse(platform, focus.physical.unwrap_or(Hpa(self.root))),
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
        let frames =
            focus.physical.map_or(Vec::new(), |frame| arrays.tag_rows(platform, frame, FRAMES_DRAWN));
        let guest_number = |row: &TagRow| {
            arrays
                .guest_frame(platform, Hpa(row.frame.0 << arrays.frame.0))
                .map(|frame| Hex(arrays.frame.number(frame.0)))
        };
        Some(Detail::Xen(Picture {
            batched: self.batch.entries,
            p2m: focus.guest_physical.map(|address| arrays.map_row(platform, address)),
            m2p: frames.into_iter().map(|row| (row, guest_number(&row))).collect(),
        }))
    }
}
