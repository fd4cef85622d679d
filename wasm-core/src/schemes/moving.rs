//! Moving a guest's tables, for schemes that want them side by side. There is never a second copy.

use crate::events::{Flow, Layer, TableRef};
use crate::memory::FRAME;
use crate::paging::{Gpa, Gva, Level, Meaning, PageSize};
use crate::system::Context;
use crate::system::guest::Extent;

/// The entries, in the tree at `root`, that point to the tables of `level` for `extent`; and those tables.
pub fn linked_tables(
    cx: &mut Context,
    root: Gpa,
    level: Level,
    extent: Extent,
) -> Flow<Vec<(TableRef, u64)>> {
    let format = cx.formats.guest.clone();
    let (mut found, mut pending) = (Vec::new(), vec![(cx.guest_root(root, Gva(extent.start)), extent)]);
    while let Some((table, extent)) = pending.pop() {
        cx.spend(1)?;
        let span = format.span(table.level);
        for index in format.index(table.level, extent.start)..=format.index(table.level, extent.last) {
            let at = table.at_index(&format, index);
            let Meaning::Table(next) = format.meaning(at.level, cx.load(&format, at)) else { continue };
            if at.level.below() == level {
                found.push((at, next));
            } else {
                pending.push((
                    at.below(next),
                    extent.within(Extent { start: at.input.0, last: span.last(at.input.0) }),
                ));
            }
        }
    }
    Ok(found)
}

pub fn table_size(cx: &Context, level: Level) -> PageSize {
    PageSize::holding(cx.formats.guest.table_bytes(level))
}

pub fn is_empty(cx: &Context, table: TableRef) -> bool {
    let format = &cx.formats.guest;
    (0..format.entries(table.level)).all(|index| cx.load(format, table.at_index(format, index)) == 0)
}

/// Moves the table at `from`, to which `parent` points, into the empty memory at `to`.
pub fn move_table(cx: &mut Context, parent: TableRef, from: u64, to: u64) -> Flow {
    let (format, level) = (cx.formats.guest.clone(), parent.level.below());
    for offset in (0..format.table_bytes(level)).step_by(FRAME.bytes() as usize) {
        if let Some((from, to)) = cx.locate(Gpa(from + offset)).zip(cx.locate(Gpa(to + offset))) {
            cx.hardware.memory.move_frame(from, to);
        }
    }
    cx.hardware.tally.writes[Layer::Guest as usize] += format.entries(level);
    let pointer = cx.load(&format, parent);
    cx.store_own_entry(parent, format.with_frame(parent.level, pointer, to))
}
