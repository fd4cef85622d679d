//! The exit after a miss in the shadow table: walk the guest's table in software, then fill or inject.

use super::{Shadowing, SyncPolicy, key_of};
use crate::events::{Actor, Cause, EntryRead, Event, ExitReason, Failure, Flow, Layer, TableRef};
use crate::paging::{Hpa, Level, MAX_LEVELS, Meaning, Request, Rights};
use crate::schemes::software_walk::SoftwareWalk;
use crate::schemes::{Protection, Resolution};
use crate::system::{Context, Platform, Remedy};

/// KVM shadows an aligned group of this many entries at once.
const PREFETCH_GROUP: u64 = 8;

/// Says of a guest table whether walks are to go on nested from there.
pub type SwitchPoints<'a> = &'a dyn Fn(TableRef) -> bool;

/// A software walk, and the hPA of the switch point at which it stopped, if it did.
type Findings = (SoftwareWalk, Option<Hpa>);

/// Walks down to the leaf, or to the first switch point.
fn probe_to_switch(platform: &mut Platform, request: Request, switches: SwitchPoints) -> Flow<Findings> {
    let mut probe = SoftwareWalk::run(platform, request)?;
    let Some(position) = probe.upper.iter().position(|read| switches(read.table)) else {
        return Ok((probe, None));
    };
    let read = probe.upper[position];
    probe.upper.truncate(position);
    probe.lower.clear();
    let table = Hpa(read.physical.0.wrapping_sub(read.index * platform.formats.guest.entry_bytes()));
    Ok((SoftwareWalk { failure: None, ..probe }, Some(table)))
}

impl Shadowing {
    /// Handles a shadow fault of the given `cause`, in one exit.
    pub fn resolve(
        &mut self,
        cx: &mut Context,
        request: Request,
        cause: Cause,
        switches: SwitchPoints,
    ) -> Flow<Resolution> {
        let (probe, switch) =
            self.investigate(cx, cause, &|platform| probe_to_switch(platform, request, switches))?;
        match probe.failure {
            None => self.fill_path(cx, &probe.upper, switch).map(|()| Resolution::Retry),
            Some(failure @ Failure::Host { .. }) => Ok(Resolution::Abandon(failure)),
            Some(failure) => {
                cx.inject(failure, request)?;
                Ok(Resolution::Pass(failure))
            }
        }
    }

    /// The exit, and the software walk by `probe`, for which it mends whatever the host can.
    pub fn investigate(
        &mut self,
        cx: &mut Context,
        cause: Cause,
        probe: &dyn Fn(&mut Platform) -> Flow<Findings>,
    ) -> Flow<Findings> {
        let mut found = probe(cx)?;
        cx.exit(self.exit_reason(&found.0, cx, cause))?;
        // Each table on the path may lack a frame or the right to be written, and so may the data.
        for _ in 0..2 * (MAX_LEVELS + 1) {
            let Some(remedy) = found.0.failure.and_then(|failure| cx.remedy(failure)) else { break };
            cx.mend(self, remedy)?;
            found = probe(cx)?;
        }
        let by = Actor::owner_of(self.tables.layer);
        for &read in found.0.upper.iter().chain(&found.0.lower) {
            cx.record(Event::EntryRead(EntryRead { by, ..read }))?;
        }
        Ok(found)
    }

    fn exit_reason(&self, probe: &SoftwareWalk, platform: &Platform, cause: Cause) -> ExitReason {
        let was_clean = |leaf: &EntryRead| !self.tables.original.is_dirty(leaf.value.0);
        match probe.failure {
            Some(Failure::Page { layer: Layer::Host, .. }) => ExitReason::Forward,
            Some(failure @ Failure::Host { .. }) => Remedy::exit_reason(platform.remedy(failure)),
            Some(_) => ExitReason::Inject,
            None if cause == Cause::Denied && probe.upper.last().is_some_and(was_clean) => ExitReason::Dirty,
            None => ExitReason::Fill,
        }
    }

    /// A shadow entry that hands the walk over to the guest table at `table`.
    pub fn switching_entry(&self, level: Level, table: Hpa, rights: Rights) -> u64 {
        self.tables.format.pointer_entry(level, table.0, rights) | self.tables.format.masks.switch
    }

    pub fn fill_path(&mut self, cx: &mut Context, path: &[EntryRead], switch: Option<Hpa>) -> Flow {
        let owner = cx.hardware.cpu.registers.guest_root;
        let mut protected = 0;
        for (position, read) in path.iter().enumerate() {
            let at = self.mirror(read.table, owner)?.table.for_input(read.table.input.0);
            let rights = self.tables.original.rights_in(at.level, read.marked.0);
            match (path.get(position + 1), switch) {
                (Some(next), _) => self.link(cx, at, rights, next.table)?,
                (None, Some(table)) => {
                    self.tables.put(cx, at, self.switching_entry(at.level, table, rights))?;
                }
                (None, None) => {
                    let filled = self.fill_leaf(cx, at, read.marked.0)?;
                    if let Some(leaf) = filled.filter(|_| self.policy == SyncPolicy::Kvm) {
                        self.prefetch_around(cx, leaf, read.table)?;
                    }
                }
            }
        }
        for read in path {
            let mirror = self.mirror(read.table, owner)?;
            mirror.owner = owner;
            if mirror.protection == Protection::Writable {
                mirror.protection = Protection::ReadOnly;
                protected += 1;
            }
        }
        if protected > 0 {
            cx.record(Event::Protection { layer: self.watched(), tables: protected, on: true })
        } else {
            Ok(())
        }
    }

    /// Points the shadow entry `at` to the mirror of `guest_table`.
    pub(super) fn link(
        &mut self,
        cx: &mut Context,
        at: TableRef,
        rights: Rights,
        guest_table: TableRef,
    ) -> Flow {
        let format = self.tables.format.clone();
        let child = self.mirror(guest_table, cx.hardware.cpu.registers.guest_root)?;
        let (entry, unsynced) = (
            format.pointer_entry(at.level, child.table.address.0, rights),
            child.protection == Protection::Unsynced,
        );
        if !child.links.iter().any(|link| link.entry_address(&format) == at.entry_address(&format)) {
            child.links.push(at);
        }
        if self.tables.put(cx, at, entry)? && unsynced {
            // The guest owes no invalidation for addresses that were not mapped until now.
            self.sync_table(cx, key_of(guest_table))?;
        }
        Ok(())
    }

    /// Shadows `guest_entry`, through fragment tables if the host's page is the smaller. Returns where it put the leaf.
    fn fill_leaf(&mut self, cx: &mut Context, mut at: TableRef, guest_entry: u64) -> Flow<Option<TableRef>> {
        let Some((level, leaf)) = self.leaf_for(cx, at, guest_entry) else { return Ok(None) };
        while at.level > level {
            at = self.tables.split(cx, at)?;
        }
        self.tables.put(cx, at, leaf).map(|_| Some(at))
    }

    /// Shadows the missing neighbours of a small page's `leaf`, where the guest's entries have been accessed.
    fn prefetch_around(&mut self, cx: &mut Context, leaf: TableRef, guest_table: TableRef) -> Flow {
        let format = self.tables.format.clone();
        let group =
            if leaf.level == Level::LEAF { PREFETCH_GROUP.min(format.entries(leaf.level)) } else { 1 };
        let first = leaf.index(&format) / group * group;
        for at in (first..first + group).map(|index| leaf.at_index(&format, index)) {
            let original = guest_table.for_input(at.input.0);
            let wanted = self.leaf_for(cx, original, cx.load(&self.tables.original, original));
            if let Some((_, entry)) =
                wanted.filter(|&(level, _)| level == at.level && self.tables.load(cx, at) == 0)
            {
                self.tables.put(cx, at, entry)?;
            }
        }
        Ok(())
    }

    /// The shadow leaf for the address of `at`, whose guest entry is `guest_entry`; and its level.
    pub(super) fn leaf_for(
        &self,
        platform: &Platform,
        at: TableRef,
        guest_entry: u64,
    ) -> Option<(Level, u64)> {
        let guest = &self.tables.original;
        let Meaning::Page(frame) = guest.meaning(at.level, guest_entry) else { return None };
        if guest_entry & guest.masks.accessed != guest.masks.accessed {
            return None;
        }
        let offset = guest.page_size(at.level, guest_entry).offset(at.input.0);
        let backing = platform.backing_in(self.watched().beneath(), frame | offset)?;

        // It is huge only if both pages are.
        let level =
            guest.leaf_levels().rfind(|&level| level <= at.level && guest.span(level) <= backing.size)?;
        let leaf = self.tables.leaf(level, at.level, guest_entry, backing);
        // A clean page is read-only here, so that its first write exits and the guest's D bit gets set.
        Some((
            level,
            if guest.is_dirty(guest_entry) {
                leaf
            } else {
                self.tables.format.leaf(level).with_writing(leaf, false)
            },
        ))
    }
}
