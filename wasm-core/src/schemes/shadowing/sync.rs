//! Keeping mirrors true as the guest and the host change their tables.

use super::{MirrorKey, Shadowing, SyncPolicy, key_of, original_of};
use crate::events::{Actor, Event, ExitReason, Flow, Invalidation, Layer, TableRef, Verdict};
use crate::hardware::verdict_on;
use crate::paging::{Gpa, Gva, Hpa, Level};
use crate::schemes::Protection;
use crate::system::{Context, HostChange};

impl Shadowing {
    /// A store to a table of the layer that it mirrors.
    pub fn store_original(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        let guest = &self.tables.original;
        let outdated = self.trap_write(cx, Gpa(at.entry_address(guest)), guest.entry_bytes())?;
        cx.store_own_entry(at, entry)?;
        self.drop_entries(cx, outdated)
    }

    pub fn trap_data_write(&mut self, cx: &mut Context, address: Gpa, bytes: u64) -> Flow {
        let outdated = self.trap_write(cx, address, bytes)?;
        self.drop_entries(cx, outdated)
    }

    /// Brings unsynced tables up to date as far as the guest's invalidation demands.
    pub fn catch_up(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        if self.policy == SyncPolicy::WriteProtect {
            return Ok(());
        }
        match invalidation {
            Invalidation::Page { address, everywhere: false } => {
                self.drop_if_unsynced(cx, cx.hardware.registers.guest_root, address)
            }
            Invalidation::Page { address, everywhere: true } => {
                let roots: Vec<_> = self
                    .mirrors
                    .keys()
                    .filter(|(_, level)| *level == self.tables.format.root_level())
                    .copied()
                    .collect();
                roots.into_iter().try_for_each(|(root, _)| self.drop_if_unsynced(cx, root, address))
            }
            Invalidation::Space { root, .. } => self.resync(cx, Some(root)),
            Invalidation::Everything => self.resync(cx, None),
        }
    }

    /// Drops every entry that leads to a frame which the host has taken or moved.
    pub fn drop_lost_frames(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        let tables: Vec<TableRef> = self.mirrors.values().map(|mirror| mirror.table).collect();
        change.update(cx, Actor::Hypervisor, Layer::Shadow, &mut |cx| {
            tables.iter().try_for_each(|&table| self.drop_lost_in(cx, table, change))
        })
    }

    // KVM finds these entries through a reverse map. A search finds the same ones.
    fn drop_lost_in(&mut self, cx: &mut Context, table: TableRef, change: &HostChange) -> Flow {
        for at in self.tables.entries(table) {
            match verdict_on(&self.tables.format, at.level, self.tables.load(cx, at), || true) {
                Verdict::Page { address, .. } | Verdict::Switch { address }
                    if change.lost(Hpa(address.0)) =>
                {
                    self.tables.put(cx, at, 0)?;
                }
                Verdict::Table { .. } => {
                    self.tables
                        .fragment_under(cx, at)
                        .map_or(Ok(()), |fragment| self.drop_lost_in(cx, fragment, change))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Exits if the write falls in a protected table. Returns the shadow entries that it outdates.
    fn trap_write(&mut self, cx: &mut Context, address: Gpa, bytes: u64) -> Flow<Vec<TableRef>> {
        let hit = self.protected_entries(address, bytes);
        if hit.is_empty() {
            return Ok(Vec::new());
        }
        if self.policy == SyncPolicy::WriteProtect || hit.iter().any(|((_, level), _)| *level > Level::LEAF) {
            cx.exit(ExitReason::TableWrite)?;
            return Ok(hit.into_iter().map(|(_, entry)| entry).collect());
        }
        cx.exit(ExitReason::Unsync)?;
        for (key, _) in hit {
            self.set_protection(key, Protection::Unsynced);
        }
        cx.record(Event::Protection { layer: self.watched(), tables: 1, on: false })?;
        Ok(Vec::new())
    }

    /// The shadow entries of the write-protected guest entries that these bytes overlap.
    fn protected_entries(&self, address: Gpa, bytes: u64) -> Vec<(MirrorKey, TableRef)> {
        let guest = &self.tables.original;
        let last = address.0 + bytes - 1;
        let earliest_table = Gpa(address.0.saturating_sub(guest.table_block().bytes() - 1));
        let mut entries = Vec::new();
        for (&key, mirror) in
            self.mirrors.range((earliest_table, Level::LEAF)..=(Gpa(last), guest.root_level()))
        {
            let index_of = |address: u64| address.saturating_sub(key.0.0) / guest.entry_bytes();
            if mirror.protection == Protection::ReadOnly {
                let indices = index_of(address.0)..(index_of(last) + 1).min(guest.entries(key.1));
                entries.extend(indices.map(|index| (key, mirror.table.at_index(&self.tables.format, index))));
            }
        }
        entries
    }

    pub(super) fn drop_entries(&mut self, cx: &mut Context, entries: Vec<TableRef>) -> Flow {
        entries.into_iter().try_for_each(|at| self.tables.put(cx, at, 0).map(drop))
    }

    fn drop_if_unsynced(&mut self, cx: &mut Context, root: Gpa, address: Gva) -> Flow {
        let table = cx.path(&cx.formats.guest, cx.guest_root(root, address)).last().table;
        match self.mirrors.get(&key_of(table)) {
            Some(mirror) if mirror.protection == Protection::Unsynced => {
                self.tables.put(cx, mirror.table.for_input(address.0), 0).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Protects again the unsynced tables of one address space, or of all.
    fn resync(&mut self, cx: &mut Context, owner: Option<Gpa>) -> Flow {
        let unsynced = self.mirrors.iter().filter(|(_, mirror)| {
            mirror.protection == Protection::Unsynced && owner.is_none_or(|owner| owner == mirror.owner)
        });
        let keys: Vec<MirrorKey> = unsynced.map(|(&key, _)| key).collect();
        for &key in &keys {
            self.drop_outdated(cx, key)?;
            self.set_protection(key, Protection::ReadOnly);
        }
        if keys.is_empty() {
            Ok(())
        } else {
            cx.record(Event::Protection { layer: self.watched(), tables: keys.len() as u64, on: true })
        }
    }

    /// Drops each entry of a leaf mirror that a fill would no longer write.
    pub(super) fn drop_outdated(&mut self, cx: &mut Context, key: MirrorKey) -> Flow {
        let table = self.mirrors[&key].table;
        for at in self.tables.entries(table) {
            let entry = self.tables.load(cx, at);
            let original = original_of(key, at);
            if entry != 0
                && self.leaf_for(cx, at, cx.load(&cx.formats.guest, original)) != Some((at.level, entry))
            {
                self.tables.put(cx, at, 0)?;
            }
        }
        Ok(())
    }

    fn set_protection(&mut self, key: MirrorKey, protection: Protection) {
        self.mirrors.entry(key).and_modify(|mirror| mirror.protection = protection);
    }
}
