//! Keeping mirrors true as the guest and the host change their tables.

use super::{MirrorKey, Shadowing, SyncPolicy, key_of, original_of};
use crate::events::{Actor, Event, ExitReason, Flow, HostChangeKind, Invalidation, Layer, TableRef};
use crate::paging::{Gpa, Gva, Level};
use crate::schemes::Protection;
use crate::system::{Backend, Context, HostChange, Platform};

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
                self.sync_page(cx, cx.hardware.cpu.registers.guest_root, address)
            }
            Invalidation::PageOf { address, root, .. } => self.sync_page(cx, root, address),
            Invalidation::Page { address, everywhere: true } => {
                let roots: Vec<_> = self
                    .mirrors
                    .keys()
                    .filter(|(_, level)| *level == self.tables.format.root_level())
                    .copied()
                    .collect();
                roots.into_iter().try_for_each(|(root, _)| self.sync_page(cx, root, address))
            }
            Invalidation::Space { root, .. } => self.resync(cx, Some(root)),
            Invalidation::Everything => self.resync(cx, None),
        }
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

    /// The guest has invalidated `address`, whose shadow entry is stale only if its table is unsynced.
    fn sync_page(&mut self, cx: &mut Context, root: Gpa, address: Gva) -> Flow {
        let table = cx.path(&cx.formats.guest, cx.guest_root(root, address)).last().table;
        match self.mirrors.get(&key_of(table)) {
            Some(mirror) if mirror.protection == Protection::Unsynced => {
                let at = mirror.table.for_input(address.0);
                let current =
                    self.current_entry(cx, key_of(table), at).filter(|_| self.policy == SyncPolicy::Kvm);
                self.tables.put(cx, at, current.unwrap_or(0)).map(drop)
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
            self.sync_table(cx, key)?;
            self.set_protection(key, Protection::ReadOnly);
        }
        if keys.is_empty() {
            Ok(())
        } else {
            cx.record(Event::Protection { layer: self.watched(), tables: keys.len() as u64, on: true })
        }
    }

    /// Drops each entry of a leaf mirror that a fill would no longer write, or under KVM's policy updates it.
    pub(super) fn sync_table(&mut self, cx: &mut Context, key: MirrorKey) -> Flow {
        for at in self.tables.entries(self.mirrors[&key].table) {
            let held = self.tables.load(cx, at);
            if held != 0 {
                let current = self.current_entry(cx, key, at);
                let kept = current.filter(|&current| current == held || self.policy == SyncPolicy::Kvm);
                self.tables.put(cx, at, kept.unwrap_or(0))?;
            }
        }
        Ok(())
    }

    /// What a fill would write now to the entry `at` of a leaf mirror.
    fn current_entry(&self, platform: &Platform, key: MirrorKey, at: TableRef) -> Option<u64> {
        let original = platform.load(&platform.formats.guest, original_of(key, at));
        self.leaf_for(platform, at, original).map(|(_, entry)| entry)
    }

    fn set_protection(&mut self, key: MirrorKey, protection: Protection) {
        self.mirrors.entry(key).and_modify(|mirror| mirror.protection = protection);
    }
}

impl Backend for Shadowing {
    /// Drops every entry that leads to a frame which the host has taken or moved. One to a protected frame only loses W.
    fn host_changed(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        cx.foresee(self.tables.deferred_entries)?;
        let lost = self.tables.entries_lost(cx, self.mirrors.values().map(|mirror| mirror.table), change);
        let format = self.tables.format.clone();
        change.update(cx, Actor::Hypervisor, Layer::Shadow, &mut |cx| {
            lost.iter().try_for_each(|&at| {
                let entry = match self.tables.load(cx, at) {
                    _ if change.kind != HostChangeKind::Protect => 0,
                    entry if format.is_leaf(at.level, entry) => {
                        format.leaf(at.level).with_writing(entry, false)
                    }
                    switching => switching,
                };
                self.tables.put(cx, at, entry).map(drop)
            })
        })
    }
}
