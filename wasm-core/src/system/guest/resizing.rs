//! `resize`: a region's end moves, as `brk` and `mremap` move it.

use std::rc::Rc;

use super::Kernel;
use super::regions::{Extent, Region};
use crate::events::Flow;
use crate::input_error::InputError;
use crate::paging::Rights;
use crate::system::TableEditor;

impl Kernel<'_, '_> {
    /// The region called `name` is to span `extent`, which starts where it does.
    pub fn resize(&mut self, name: &Rc<str>, extent: Extent) -> Flow {
        let (old, end) = self.end_of(name).map_err(|error| error.at("region"))?;
        if extent.last < old.last {
            self.unmap(Extent { start: extent.last + 1, last: old.last })?;
        }
        self.os.regions_made += 1;
        for process in self.holders_of(&end, self.subject) {
            self.in_process(process, |kernel| {
                kernel.process_mut().regions.rename(name, extent);
                if extent.last > old.last {
                    kernel.extend(&end, Extent { start: old.last + 1, last: extent.last })
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(())
    }

    /// The extent of a region, and the last of its pieces.
    fn end_of(&self, name: &str) -> Result<(Extent, Region), InputError> {
        let regions = &self.process().regions;
        let found = regions.named(name).and_then(|extent| {
            Some((extent, regions.overlapping(extent).find(|piece| *piece.name == *name)?.clone()))
        });
        found.ok_or_else(|| {
            InputError::new(
                format!("The running process has nothing mapped of \"{name}\"."),
                "Map it, or switch to the process that has it.",
            )
        })
    }

    /// Adds `extent`, with pages like those of `end`.
    fn extend(&mut self, end: &Region, extent: Extent) -> Flow {
        let (format, populated) = (self.format(), end.populated && end.rights != Rights::NONE);
        let mut added = Region { extent, populated, ..end.clone() };
        self.check_free(&added).map_err(|error| error.at("size"))?;
        if end.is_shared() {
            // Under its old identity it would find the frames that it had before it shrank.
            added.id = self.os.regions_made;
        }
        added.expect_pages(&format);
        let joins = !end.is_shared() && end.extent.last + 1 == extent.start;
        let start = if joins { end.extent.start } else { extent.start };
        self.process_mut().regions.put_back(Region { extent: Extent { start, ..extent }, ..added.clone() });
        self.announce_regions()?;
        if populated { self.populate(&added) } else { Ok(()) }
    }
}
