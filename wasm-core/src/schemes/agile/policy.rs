//! When a guest table moves to nested mode, and when it comes back.

use super::steps::AgileStep;
use super::{Agile, Policy};
use crate::events::{Flow, SchemeStep, TableRef};
use crate::paging::{Gpa, Level, Meaning};
use crate::schemes::Protection;
use crate::system::{AddressSpace, Context, Platform};

/// The guest tables that the entries of `table` point to.
pub(super) fn children(platform: &Platform, table: TableRef) -> Vec<TableRef> {
    let format = &platform.formats.guest;
    let entries = if table.level > Level::LEAF { format.entries(table.level) } else { 0 };
    let child = |at: TableRef| match format.meaning(at.level, platform.load(format, at)) {
        Meaning::Table(address) => Some(at.below(address)),
        _ => None,
    };
    (0..entries).filter_map(|index| child(table.at_index(format, index))).collect()
}

/// The other cores' translations stay true, so they need no interrupt. They only must not start walks in the old mode.
fn flush_mode(cx: &mut Context, space: AddressSpace) -> Flow {
    cx.invalidate(space.flush())?;
    cx.hardware.drop_pointers_of(space.asid);
    Ok(())
}

impl Agile {
    /// Notes a store that the guest is about to make. Returns whether it takes the table to the threshold.
    pub(super) fn count_store(&mut self, table: TableRef) -> bool {
        let Policy::Adaptive { threshold } = self.policy else { return false };
        self.stored.insert(table.address.0);
        if self.shadowing.protection_of(table) != Protection::ReadOnly {
            return false;
        }
        let count = self.trapped.entry(table.address.0).or_default();
        *count += 1;
        *count >= threshold
    }

    /// Within the exit for the write that reached the threshold.
    pub(super) fn move_to_nested(&mut self, cx: &mut Context, table: TableRef) -> Flow {
        let Some(space) = self.shadowing.mirror_of(table).and_then(|mirror| self.space_at(mirror.owner))
        else {
            return Ok(());
        };
        let links = self.shadowing.links_to(cx, table);
        self.drop_points_below(cx, table)?;
        self.switch_points.push((table, space));
        AgileStep::ModeChange { table, nested: true, writes: self.note(table).writes }.record(cx)?;

        // If the host has taken the table's frame, a later miss backs it and installs the entry.
        if let Some(backing) = cx.backing_of(Gpa(table.address.0)) {
            for link in links {
                let tables = &self.shadowing.tables;
                let entry = self.shadowing.switching_entry(
                    link.level,
                    backing.physical,
                    tables.format.rights_in(link.level, tables.load(cx, link)),
                );
                self.shadowing.tables.put(cx, link.for_input(table.input.0), entry)?;
            }
        }
        self.forget_below(cx, table)?;
        self.load_running(cx)?;
        flush_mode(cx, space)
    }

    fn drop_points_below(&mut self, cx: &mut Context, table: TableRef) -> Flow {
        for child in self.children_within_limit(cx, table)? {
            self.switch_points.retain(|(point, _)| point.address != child.address);
            self.drop_points_below(cx, child)?;
        }
        Ok(())
    }

    /// Drops the mirrors of `table` and of all below it, where it also takes over from any switch point.
    pub(super) fn forget_below(&mut self, cx: &mut Context, table: TableRef) -> Flow {
        self.shadowing.forget(cx, Gpa(table.address.0))?;
        for child in self.children_within_limit(cx, table)? {
            self.switch_points.retain(|(point, _)| point.address != child.address);
            self.forget_below(cx, child)?;
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, root: Gpa) {
        self.spaces.retain(|space| space.root != root);
        self.switch_points.retain(|(_, space)| space.root != root);
    }

    /// The paper reads dirty bits in the host's table for this. On real hardware a walk sets those too,
    /// so here only the guest's own stores count.
    pub(super) fn return_quiet_tables(&mut self, cx: &mut Context) -> Flow {
        self.trapped.clear();
        let stored = std::mem::take(&mut self.stored);
        for (table, space) in self.switch_points.clone() {
            if !stored.contains(&table.address.0) {
                self.switch_points.retain(|(point, _)| *point != table);
                self.keep_written_children(cx, table, space, &|child| stored.contains(&child.address.0))?;
                self.load_running(cx)?;
                AgileStep::ModeChange { table, nested: false, writes: 0 }.record(cx)?;
                self.drop_switching_entry(cx, table, space)?;
                flush_mode(cx, space)?;
            }
        }
        Ok(())
    }

    /// Below a table that returns, each quiet table returns too, and each written one becomes a switch point.
    fn keep_written_children(
        &mut self,
        cx: &mut Context,
        table: TableRef,
        space: AddressSpace,
        written: &dyn Fn(TableRef) -> bool,
    ) -> Flow {
        for child in self.children_within_limit(cx, table)? {
            if written(child) {
                self.switch_points.push((child, space));
            } else {
                self.keep_written_children(cx, child, space, written)?;
            }
        }
        Ok(())
    }

    fn drop_switching_entry(&mut self, cx: &mut Context, table: TableRef, space: AddressSpace) -> Flow {
        let path = cx
            .path(&cx.formats.guest, cx.guest_root(space.root, Default::default()).for_input(table.input.0));
        let parent = path.visits.iter().find(|visit| visit.table.level == table.level.above());
        match parent.and_then(|parent| self.shadowing.mirror_of(parent.table)) {
            Some(mirror) => self.shadowing.tables.put(cx, mirror.table.for_input(table.input.0), 0).map(drop),
            None => Ok(()),
        }
    }

    /// Edited tables can point to each other, and so make a tree of any size.
    fn children_within_limit(&self, cx: &mut Context, table: TableRef) -> Flow<Vec<TableRef>> {
        cx.spend(if table.level > Level::LEAF { cx.formats.guest.entries(table.level) } else { 1 })?;
        Ok(children(cx, table))
    }
}
