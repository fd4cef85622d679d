//! Nested paging under two hypervisors, as KVM does it. Hardware has only two dimensions, so the outer
//! hypervisor lazily folds the inner one's table and its own into one, which hardware takes for the host's.

use super::shadowing::Shadowing;
use super::software_walk::SoftwareWalk;
use super::{Register, RegisterKey, Resolution, Scheme, TableNote, Tree};
use crate::events::{
    Activity, Cause, Event, ExitReason, Failure, Flow, Layer, MemoryUse, Recorder, TableRef, Trap,
};
use crate::hardware::{Mmu, Translation};
use crate::paging::{Gpa, Hpa, Request, Rights};
use crate::schemes::Filter;
use crate::system::{AddressSpace, Backend, Context, Platform};

#[derive(Clone)]
pub struct Folded(Shadowing);

impl Folded {
    pub(super) fn new(platform: &Platform) -> Flow<Folded> {
        Shadowing::of_host(platform).map(Folded)
    }

    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        mmu.nested_over(request, self.0.root_cursor())
    }

    /// Within a forwarded exit: the inner hypervisor sees what it would have on real hardware.
    fn hand_on(&mut self, cx: &mut Context, failure: Failure) -> Flow<Resolution> {
        cx.record(Event::Forwarded)?;
        let remedy = cx.remedy(failure);
        remedy.map_or(Ok(()), |remedy| cx.mend(self, remedy))?;
        cx.exit(ExitReason::Resume)?;
        Ok(if remedy.is_some() { Resolution::Retry } else { Resolution::Abandon(failure) })
    }
}

impl Backend for Folded {
    fn store_host_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.0.store_original(cx, at, entry)
    }
}

impl Scheme for Folded {
    fn intercept(&mut self, cx: &mut Context, _: Request, failure: Failure) -> Flow<Resolution> {
        // An error that names the host's table may have come from the folded one, by way of the TLB.
        let (Failure::Host { layer: Layer::Folded, cause, address, for_table, needs, .. }
        | Failure::Host {
            layer: Layer::Host,
            cause: cause @ Cause::Denied,
            address,
            for_table,
            needs,
            ..
        }) = failure
        else {
            return Ok(Resolution::Pass(failure));
        };
        if cx.host_path(address).is_none() {
            return Ok(Resolution::Pass(failure));
        }
        let (probe, _) = self.0.investigate(cx, cause, &|platform| {
            Ok((SoftwareWalk::beneath_guest(platform, address, needs)?, None))
        })?;
        match probe.failure {
            None => self.0.fill_path(cx, &probe.upper, None).map(|()| Resolution::Retry),
            Some(Failure::Page { layer, level, cause, .. }) => {
                let rights = probe.upper.last().map_or(Rights::NONE, |read| read.rights);
                self.hand_on(cx, Failure::Host { layer, level, cause, address, for_table, needs, rights })
            }
            Some(failure) => Ok(Resolution::Abandon(failure)),
        }
    }

    fn complete_tables(&mut self, cx: &mut Context, _: &[AddressSpace], is_used: &Filter) -> Flow {
        let root = cx.physical_root(Layer::Host, 0).expect("there is a host beneath the guest");
        self.0.complete(cx, root, Gpa(0), 0, Some(is_used))
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("folded", self.0.tables.bytes_held()));
    }

    fn tree(&self, _: &Platform, _: Gpa) -> Option<Tree<'_>> {
        Some(Tree {
            layer: Layer::Folded,
            format: self.0.tables.format.clone(),
            root: Hpa(self.0.root),
            frames: &self.0.tables.allocator.frames,
        })
    }

    fn note_on(&self, table: TableRef) -> Option<TableNote> {
        (table.layer == Layer::Host)
            .then(|| TableNote { protection: self.0.protection_of(table), ..TableNote::default() })
    }

    fn registers(&mut self, _: Activity) -> Vec<Register<'_>> {
        vec![Register::address(
            RegisterKey::FoldedRoot,
            "folded root",
            &mut self.0.root,
            "The EPT pointer that hardware really uses.",
        )]
    }
}
