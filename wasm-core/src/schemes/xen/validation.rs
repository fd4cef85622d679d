//! `mmu_update`. Xen keeps two rules: a guest maps only its own frames, and never one of its tables as writable.

use super::Xen;
use super::steps::{Validity, XenStep};
use crate::events::{Actor, Flow, SchemeStep, TableRef};
use crate::paging::{Format, Gpa, Gva, Hpa, Meaning, Rights};
use crate::system::{Context, Platform};

impl Xen {
    /// The guest asks for an entry, whose frame it converts through its p2m.
    pub(super) fn update(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        let format = cx.formats.guest.clone();
        let is_own = |address| cx.host.as_ref().is_some_and(|host| host.owes(Gpa(address)));
        let (tables, writable) =
            (&cx.guest_zones.tables, format.rights_in(at.level, entry).allow(Rights::WRITE));
        let meaning = format.meaning(at.level, entry);
        let verdict = match meaning {
            Meaning::Page(frame) | Meaning::Table(frame) if !is_own(frame) => Validity::Foreign,
            Meaning::Page(frame) if writable && tables.contains(&frame) => Validity::WritableTable,
            Meaning::Table(table)
                if !tables.contains(&table)
                    || self.twins.level_of(Gpa(table)).is_some_and(|level| level != at.level.below()) =>
            {
                Validity::NoTable
            }
            _ => Validity::Valid,
        };
        let frame =
            if let Meaning::Page(frame) = meaning { self.twins.arrays.look_up(cx, Gpa(frame)) } else { None };
        if self.submit(cx, at, frame.map(|backed| backed.physical), verdict)? {
            self.apply(cx, at, entry)
        } else {
            Ok(())
        }
    }

    /// The guest asks for an entry with a machine frame of its own choosing.
    pub(super) fn update_by_machine_frame(
        &mut self,
        cx: &mut Context,
        format: &Format,
        at: TableRef,
        entry: u64,
    ) -> Flow {
        let (meaning, rights) = (format.meaning(at.level, entry), format.rights_in(at.level, entry));
        let frame = if let Meaning::Page(frame) = meaning { Some(Hpa(frame)) } else { None };
        let verdict = match meaning {
            Meaning::Page(frame) => {
                self.judge_page(cx, Hpa(frame), format.span(at.level).last(frame), rights)
            }
            Meaning::Table(table) if table != format.table_in(at.level, cx.load(format, at)) => {
                Validity::NoTable
            }
            _ => Validity::Valid,
        };
        if !self.submit(cx, at, frame, verdict)? {
            return Ok(());
        }
        // The guest reads its entries back through the m2p, so its own record follows.
        let own = cx.guest_path(Gva(at.input.0)).last().table;
        match frame
            .and_then(|frame| self.twins.arrays.guest_frame(cx, frame))
            .filter(|_| own.level == at.level)
        {
            Some(frame) => self.apply(cx, own, cx.formats.guest.leaf_entry(at.level, frame.0, rights)),
            None => cx.store(Actor::Hypervisor, format, at, entry),
        }
    }

    fn judge_page(&self, platform: &Platform, frame: Hpa, last: u64, rights: Rights) -> Validity {
        let arrays = &self.twins.arrays;
        let is_table = platform.host_zones.private.contains(&frame.0)
            || arrays
                .guest_frame(platform, frame)
                .is_some_and(|own| platform.guest_zones.tables.contains(&own.0));
        if !(frame.0..=last)
            .step_by(arrays.frame.bytes() as usize)
            .all(|frame| arrays.is_own(platform, Hpa(frame)))
        {
            Validity::Foreign
        } else if is_table && rights.allow(Rights::WRITE) {
            Validity::WritableTable
        } else {
            Validity::Valid
        }
    }

    /// Returns whether Xen accepts the update.
    fn submit(
        &mut self,
        cx: &mut Context,
        at: TableRef,
        frame: Option<Hpa>,
        verdict: Validity,
    ) -> Flow<bool> {
        self.batch.add(cx, 1)?;
        XenStep::Validate { address: Gva(at.input.0), level: at.level, frame, verdict }.record(cx)?;
        Ok(verdict == Validity::Valid)
    }

    fn apply(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        cx.store_own_entry(at, entry)?;
        self.twins.follow_store(cx, at)
    }
}
