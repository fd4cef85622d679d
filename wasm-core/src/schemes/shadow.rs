//! Shadow paging: hardware walks one table that the hypervisor keeps in step with the guest's.

use super::shadowing::{Shadowing, SyncPolicy};
use super::{AnyScheme, Choice, Options, Register, Resolution, Scheme, SchemeInfo, Setting, TableNote, Tree};
use crate::events::{
    Activity, ExitReason, Failure, Flow, Invalidation, Layer, MemoryUse, Recorder, TableRef, Trap,
};
use crate::hardware::{Lookup, Mmu, Translation};
use crate::paging::{Gpa, Gva, Request, formats};
use crate::schemes::Filter;
use crate::system::{AddressSpace, Backend, Context, HostChange, Hosting, Platform};

pub(super) const SYNC: Setting = Setting::one_of(
    "sync",
    "Keeping in step",
    &["write-protect", "unsync", "kvm"],
    "Trap every write to a guest table; let a leaf table drift until the next flush; or also refill entries early, as KVM does.",
);

pub const INFO: SchemeInfo = SchemeInfo {
    name: "shadow",
    title: "Shadow paging",
    summary: "The hypervisor folds the guest’s and the host’s tables into one, and traps the guest to keep it true.",
    asks: ["Nothing new", "Nothing new", "Shadow tables, kept true by traps"],
    settings: &[SYNC],
    hosting: |_| Hosting { bypasses_host_table: true, ..Hosting::at_depth(1) },
    start: |options, cx| Shadow::new(cx, policy_in(options)).map(AnyScheme::Shadow),
};

pub(super) fn policy_in(options: &Options) -> SyncPolicy {
    match options.get(&SYNC) {
        Choice::Word("unsync") => SyncPolicy::Unsync,
        Choice::Word("kvm") => SyncPolicy::Kvm,
        _ => SyncPolicy::WriteProtect,
    }
}

#[derive(Clone)]
pub struct Shadow(Shadowing);

impl Shadow {
    /// Starts with an empty root for the address space that is running.
    pub(super) fn new(cx: &mut Context, policy: SyncPolicy) -> Flow<Shadow> {
        let mut shadowing = Shadowing::of_guest(cx, formats::shadow(&cx.formats.guest), policy)?;
        shadowing.select_root(cx, cx.hardware.cpu.registers.guest_root)?;
        Ok(Shadow(shadowing))
    }

    /// Zeroes every table, so that their frames can be used again.
    pub(super) fn destroy(&mut self, cx: &mut Context) -> Flow {
        self.0.destroy(cx)
    }

    #[inline(always)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let start = mmu.shortcut(request.address.0, self.0.root_cursor(), None)?;
        let tables = &self.0.tables;
        tables.translation(mmu.direct(Lookup::of(request, &tables.format), start)?)
    }
}

impl Backend for Shadow {
    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.0.store_original(cx, at, entry)
    }

    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        cx.exit(ExitReason::Switch)?;
        self.0.select_root(cx, space.root)?;
        if flush {
            self.0.catch_up(cx, space.flush())?;
        }
        cx.switch_root(space, flush)
    }

    fn invalidate(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        cx.exit(invalidation.exit_reason())?;
        self.0.catch_up(cx, invalidation)?;
        cx.invalidate(invalidation)
    }

    fn tables_freed(&mut self, cx: &mut Context, tables: &[Gpa]) -> Flow {
        tables.iter().try_for_each(|&table| self.0.forget(cx, table))
    }

    fn host_changed(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        self.0.host_changed(cx, change)
    }
}

impl Scheme for Shadow {
    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        match failure {
            Failure::Page { layer: Layer::Shadow, cause, .. } => {
                self.0.resolve(cx, request, cause, &|_| false)
            }
            _ => Ok(Resolution::Pass(failure)),
        }
    }

    fn complete_tables(&mut self, cx: &mut Context, spaces: &[AddressSpace], _: &Filter) -> Flow {
        spaces
            .iter()
            .try_for_each(|space| self.0.complete(cx, cx.guest_root(space.root, Gva(0)), space.root, 0, None))
    }

    fn before_data_write(&mut self, cx: &mut Context, address: Gpa, bytes: u64) -> Flow {
        self.0.trap_data_write(cx, address, bytes)
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("shadow", self.0.tables.bytes_held()));
    }

    fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree<'_>> {
        self.0.tree(platform, root)
    }

    fn note_on(&self, guest_table: TableRef) -> Option<TableNote> {
        Some(TableNote { protection: self.0.protection_of(guest_table), ..TableNote::default() })
    }

    fn registers(&mut self, _: Activity) -> Vec<Register<'_>> {
        vec![self.0.root_register()]
    }
}
