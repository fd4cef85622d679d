//! The exit after a miss in the shadow table: walk the guest's table in software, then fill or inject.

use arrayvec::ArrayVec;

use super::{Shadowing, key_of};
use crate::events::{Cause, EntryRead, Event, ExitReason, Failure, Flow, Layer, Listener, TableRef, Trap};
use crate::hardware::{Walker, report};
use crate::paging::{Gpa, Level, MAX_LEVELS, Meaning, Request, Rights};
use crate::schemes::{Protection, Resolution};
use crate::system::{Bare, Context, Platform};

/// What the hypervisor's walk read, and where it failed if it did.
struct Probe {
    guest: ArrayVec<EntryRead, MAX_LEVELS>,
    /// The host entries for the data. Those that locate guest tables are bookkeeping, and not shown.
    host: ArrayVec<EntryRead, MAX_LEVELS>,
    failure: Option<Failure>,
}

impl Probe {
    fn run(platform: &mut Platform, request: Request) -> Flow<Probe> {
        let (mut guest, mut host) = (ArrayVec::new(), ArrayVec::new());
        let mut recorder: Listener = &mut |event| {
            match event {
                Event::EntryRead(read) if read.table.layer == Layer::Guest => guest.push(read),
                Event::EntryRead(read) if read.serves.is_none() => host.push(read),
                _ => {}
            }
            Ok(())
        };
        let Platform { hardware, formats, .. } = platform;
        let failure =
            match (Walker::<_, false> { hardware, formats, recorder: &mut recorder }).nested(request) {
                Ok(_) => None,
                Err(Trap::Failed(failure)) => Some(failure),
                Err(Trap::Halt(halt)) => return Err(halt),
            };
        Ok(Probe { guest, host, failure })
    }

    fn exit_reason(&self, platform: &Platform, cause: Cause) -> ExitReason {
        let was_clean = |leaf: &EntryRead| !platform.formats.guest.is_dirty(leaf.value.0);
        match self.failure {
            Some(failure) if platform.unbacked(failure).is_some() => ExitReason::Backing,
            Some(Failure::Host { .. }) => ExitReason::HostFault,
            Some(_) => ExitReason::Inject,
            None if cause == Cause::Denied && self.guest.last().is_some_and(was_clean) => ExitReason::Dirty,
            None => ExitReason::Fill,
        }
    }
}

impl Shadowing {
    /// Handles a shadow fault of the given `cause`, in one exit.
    pub fn resolve(&mut self, cx: &mut Context, request: Request, cause: Cause) -> Flow<Resolution> {
        let mut probe = Probe::run(cx, request)?;
        cx.exit(probe.exit_reason(cx, cause))?;
        // Each guest table on the path may lack a host frame, and so may the data.
        for _ in 0..=MAX_LEVELS {
            let Some(address) = probe.failure.and_then(|failure| cx.unbacked(failure)) else { break };
            cx.back_page(&mut Bare, address)?;
            probe = Probe::run(cx, request)?;
        }
        for &read in probe.guest.iter().chain(&probe.host) {
            cx.record(Event::EntryRead(read))?;
        }
        match probe.failure {
            None => self.fill_path(cx, &probe.guest).map(|()| Resolution::Retry),
            Some(failure @ Failure::Host { .. }) => Ok(Resolution::Abandon(failure)),
            Some(failure) => {
                cx.record(Event::Inject { fault: report(failure, request, &cx.formats) })?;
                Ok(Resolution::Pass(failure))
            }
        }
    }

    fn fill_path(&mut self, cx: &mut Context, path: &[EntryRead]) -> Flow {
        let owner = cx.hardware.registers.guest_root;
        let (mut changed, mut protected) = (false, 0);
        for (position, read) in path.iter().enumerate() {
            let at = self.mirror(read.table, owner)?.table.for_input(read.table.input.0);
            changed |= match path.get(position + 1) {
                Some(next) => self.link(cx, at, cx.formats.guest.rights_in(read.marked.0), next.table)?,
                None => self.fill_leaf(cx, at, read.marked.0)?,
            };
        }
        for read in path {
            let mirror = self.mirror(read.table, owner)?;
            mirror.owner = owner;
            if mirror.protection == Protection::Writable {
                mirror.protection = Protection::ReadOnly;
                protected += 1;
            }
        }
        if !changed {
            // The path was right all along, so the walk must have started from a stale pointer.
            cx.hardware.walk_cache.drop_where(|_| true);
        }
        if protected > 0 { cx.record(Event::Protection { tables: protected, on: true }) } else { Ok(()) }
    }

    /// Points the shadow entry `at` to the mirror of `guest_table`.
    fn link(&mut self, cx: &mut Context, at: TableRef, rights: Rights, guest_table: TableRef) -> Flow<bool> {
        let format = self.format.clone();
        let child = self.mirror(guest_table, cx.hardware.registers.guest_root)?;
        let (entry, unsynced) =
            (format.pointer_entry(child.table.address.0, rights), child.protection == Protection::Unsynced);
        if !child.links.iter().any(|link| link.entry_address(&format) == at.entry_address(&format)) {
            child.links.push(at);
        }
        let changed = self.put(cx, at, entry)?;
        if changed && unsynced {
            // The guest owes no invalidation for addresses that were not mapped until now.
            self.drop_outdated(cx, key_of(guest_table))?;
        }
        Ok(changed)
    }

    /// Shadows `guest_entry`, through fragment tables if the host's page is the smaller.
    fn fill_leaf(&mut self, cx: &mut Context, mut at: TableRef, guest_entry: u64) -> Flow<bool> {
        let Some((level, leaf)) = self.leaf_for(cx, at, guest_entry) else { return Ok(false) };
        while at.level > level {
            let fragment = match self.format.meaning(at.level, cx.load(&self.format, at)) {
                Meaning::Table(table) if self.fragments.contains(&table) => table,
                _ => {
                    let table = self.tables.allocate(&self.format, at.level.below())?;
                    self.put(cx, at, self.format.pointer_entry(table, Rights::ALL))?;
                    self.fragments.insert(table);
                    table
                }
            };
            at = at.below(fragment);
        }
        self.put(cx, at, leaf)
    }

    /// The shadow leaf for the address of `at`, whose guest entry is `guest_entry`; and its level.
    pub(super) fn leaf_for(
        &self,
        platform: &Platform,
        at: TableRef,
        guest_entry: u64,
    ) -> Option<(Level, u64)> {
        let guest = &platform.formats.guest;
        let Meaning::Page(frame) = guest.meaning(at.level, guest_entry) else { return None };
        if guest_entry & guest.masks.accessed != guest.masks.accessed {
            return None;
        }
        let backing = platform.backing_of(Gpa(frame | guest.span(at.level).offset(at.input.0)))?;
        // A clean page is read-only here, so that its first write exits and the guest's D bit gets set.
        let withheld = Rights::WRITE.when(!guest.is_dirty(guest_entry));
        let (level, leaf) = platform.direct_leaf(&self.format, at.level, guest_entry, backing);
        Some((level, self.format.with_rights(leaf, self.format.rights_in(leaf).without(withheld))))
    }
}
