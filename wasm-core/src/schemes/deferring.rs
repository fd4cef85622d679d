//! Leaf tables of a scheme's own that are written out only when something touches them.
//!
//! While a machine boots, such a table follows from two pools: the guest's, and the host's behind it. It then reads
//! just as if it had been written entry by entry, which for 128 GiB would take a minute and 256 MiB.

use std::rc::Rc;

use super::direct::{DirectTables, HostPage};
use crate::events::{Layer, TableRef};
use crate::memory::{Deferred, FRAME, FrameContents, Pool, WordAt};
use crate::paging::{Hpa, Level, Rights};
use crate::system::Platform;

/// Says of an address whether its entry is wanted.
pub type Filter = Rc<dyn Fn(u64) -> bool>;

/// Original leaves that differ only in their frames, which are a pool's from `first_index` on.
pub struct Leaves {
    pub level: Level,
    pub entry: u64,
    pool: Pool,
    first_index: u64,
}

impl DirectTables {
    /// What the table `original` holds, if that is still deferred.
    pub fn leaves_of(&self, platform: &Platform, original: TableRef) -> Option<Leaves> {
        let start = platform.locate_in(original.space, original.address.0)?;
        let FrameContents::Deferred(Deferred::Entries(run)) = platform.hardware.memory.frame_contents(start)
        else {
            return None;
        };
        let is_whole = run.level == original.level && self.original.table_bytes(run.level) == FRAME.bytes();
        is_whole.then(|| Leaves {
            level: run.level,
            entry: run.entry(0),
            pool: run.pool,
            first_index: run.first_index,
        })
    }

    /// The pieces of the huge page `entry`, at `level`, that the table `fragment` maps.
    pub fn pieces_of(&self, fragment: TableRef, level: Level, entry: u64) -> Leaves {
        let (format, span) = (&self.original, self.original.table_span(fragment.level));
        let start =
            format.page_in(level, entry) | format.page_size(level, entry).offset(span.base(fragment.input.0));
        let pool = Pool::linear(start..start + span.bytes(), format.span(fragment.level));
        Leaves { level, entry, pool, first_index: 0 }
    }

    /// Promises that the empty `table` holds a leaf with these `marks` for each of `leaves` that `is_wanted`.
    /// Returns false, and does nothing, unless that is certain.
    pub fn defer(
        &mut self,
        platform: &mut Platform,
        table: TableRef,
        leaves: &Leaves,
        marks: u64,
        is_wanted: Option<&Filter>,
    ) -> bool {
        let (level, entries) = (table.level, self.format.entries(table.level));
        let Some(word) = self.words_for(platform, table, leaves, marks, is_wanted.cloned()) else {
            return false;
        };
        if self.format.table_bytes(level) < FRAME.bytes() {
            return false;
        }
        platform.hardware.memory.defer_array(
            Hpa(table.address.0),
            0..entries,
            self.format.entry_bytes(),
            &word,
        );
        self.deferred_entries += entries;
        true
    }

    fn words_for(
        &self,
        platform: &Platform,
        table: TableRef,
        &Leaves { level: original_level, entry, pool, first_index }: &Leaves,
        marks: u64,
        is_wanted: Option<Filter>,
    ) -> Option<WordAt> {
        let (format, level, span) = (self.format.clone(), table.level, self.format.span(table.level));
        let beneath = if self.layer.is_physical() { Layer::Outer } else { Layer::Host };
        let placement = platform.certain_placement(beneath).filter(|placement| placement.page >= span)?;
        let (frames, page) = (pool.extents(first_index + format.entries(level)), placement.page);
        let first_page = page.number(frames.start);
        let (backing, first_frame) =
            placement.run(frames.start, page.number(frames.end - 1) - first_page + 1)?;
        let template = self.leaf(
            level,
            original_level,
            entry,
            HostPage { physical: Hpa(0), size: page, rights: Rights::ALL },
        );
        let first_input = format.table_span(level).base(table.input.0);
        Some(Rc::new(move |index| {
            if is_wanted.as_ref().is_some_and(|is_wanted| !is_wanted(first_input + (index << span.0))) {
                return 0;
            }
            let frame = pool.frame(first_index + index);
            let physical = backing.frame(first_frame + page.number(frame) - first_page) | page.offset(frame);
            format.with_frame(level, template | marks, physical)
        }))
    }
}
