//! For a steady state: every mirror and every entry that fills would make, all at once.

use super::{Protection, Shadowing};
use crate::events::{Flow, TableRef};
use crate::paging::{Gpa, Meaning};
use crate::schemes::Filter;
use crate::system::Context;

impl Shadowing {
    /// Shadows the tree at `table`, down to a switch point at `nested_levels` if that is not 0.
    pub fn complete(
        &mut self,
        cx: &mut Context,
        table: TableRef,
        owner: Gpa,
        nested_levels: u8,
        is_wanted: Option<&Filter>,
    ) -> Flow {
        let (format, copy) = (self.tables.original.clone(), self.mirror(table, owner)?.table);
        let leaves = self.tables.leaves_of(cx, table);
        if leaves.is_some_and(|leaves| self.tables.defer(cx, copy, &leaves, 0, is_wanted)) {
            self.mirror(table, owner)?.protection = Protection::ReadOnly;
            return Ok(());
        }
        for at in self.tables.entries(table) {
            let (entry, own) = (cx.load(&format, at), copy.for_input(at.input.0));
            let rights = format.rights_in(at.level, entry);
            match format.meaning(at.level, entry) {
                Meaning::Table(next) if at.level.below().0 == nested_levels => {
                    let Some(backing) = cx.backing_of(Gpa(next)) else { continue };
                    self.tables.put(cx, own, self.switching_entry(at.level, backing.physical, rights))?;
                }
                Meaning::Table(next)
                    if is_wanted.is_none_or(|is_wanted| self.maps_any(cx, at.below(next), is_wanted)) =>
                {
                    self.complete(cx, at.below(next), owner, nested_levels, is_wanted)?;
                    self.link(cx, own, rights, at.below(next))?;
                }
                Meaning::Page(_) if is_wanted.is_none_or(|is_wanted| is_wanted(at.input.0)) => {
                    self.complete_page(cx, own, at, entry)?;
                }
                _ => continue,
            }
            self.mirror(table, owner)?.protection = Protection::ReadOnly;
        }
        Ok(())
    }

    fn maps_any(&self, cx: &Context, table: TableRef, is_wanted: &Filter) -> bool {
        let format = &self.tables.original;
        self.tables.entries(table).any(|at| match format.meaning(at.level, cx.load(format, at)) {
            Meaning::Table(next) => self.maps_any(cx, at.below(next), is_wanted),
            Meaning::Page(_) => is_wanted(at.input.0),
            Meaning::Absent | Meaning::Malformed => false,
        })
    }

    /// Shadows the part that `own` covers of the page that `entry`, at `original`, maps.
    fn complete_page(&mut self, cx: &mut Context, own: TableRef, original: TableRef, entry: u64) -> Flow {
        let Some((level, leaf)) = self.leaf_for(cx, original.for_input(own.input.0), entry) else {
            return Ok(());
        };
        if level == own.level {
            return self.tables.put(cx, own, leaf).map(drop);
        }
        let fragment = self.tables.split(cx, own)?;
        if self.tables.defer(cx, fragment, &self.tables.pieces_of(fragment, original.level, entry), 0, None) {
            return Ok(());
        }
        self.tables.entries(fragment).try_for_each(|piece| self.complete_page(cx, piece, original, entry))
    }
}
