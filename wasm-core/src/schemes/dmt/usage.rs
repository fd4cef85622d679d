//! How much of a range of tables the regions use. Sums are cached, so that a TEA of many regions costs no more to
//! plan again than one of few.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::paging::{Format, Level};
use crate::system::guest::{Extent, Region, Regions};

/// So few regions are summed directly.
const FEW: usize = 16;

/// Sums over the regions in a range of tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub regions: u64,
    pub bytes: u64,
    /// The first and the last address that a region has.
    pub bounds: (u64, u64),
    /// Tables that some region needs.
    pub tables: u64,
    /// The lowest region begins below the range.
    continued: bool,
}

impl Usage {
    fn with(self, above: Usage) -> Usage {
        Usage {
            regions: self.regions + above.regions - u64::from(above.continued),
            bytes: self.bytes + above.bytes,
            bounds: (if self.regions > 0 { self } else { above }.bounds.0, self.bounds.1.max(above.bounds.1)),
            tables: self.tables + above.tables,
            continued: self.continued,
        }
    }
}

/// The usage of aligned blocks of tables, by their level, the logarithm of their length, and their number.
pub type UsageCache = BTreeMap<(u8, u32, u64), Usage>;

/// The regions that have pages of one level, seen as ranges of that level's tables.
pub struct LevelUsage<'a> {
    pub format: &'a Format,
    pub regions: &'a Regions,
    pub level: Level,
    pub cache: &'a mut UsageCache,
}

impl<'a> LevelUsage<'a> {
    pub fn tables_for(&self, extent: Extent) -> Range<u64> {
        let span = self.format.table_span(self.level);
        span.number(extent.start)..span.number(extent.last) + 1
    }

    pub fn forget(&mut self, changed: &Range<u64>) {
        for order in 0..u64::BITS {
            let key = |table: u64| (self.level.0, order, table >> order);
            while let Some((&stale, _)) = self.cache.range(key(changed.start)..=key(changed.end - 1)).next() {
                self.cache.remove(&stale);
            }
        }
    }

    pub fn of(&mut self, tables: &Range<u64>) -> Usage {
        let (length, order) = (tables.end - tables.start, (tables.end - tables.start).ilog2());
        let is_block = length.is_power_of_two() && tables.start.is_multiple_of(length);
        let key = is_block.then_some((self.level.0, order, tables.start >> order));
        if let Some(&known) = key.and_then(|key| self.cache.get(&key)) {
            return known;
        }
        if self.has_few(tables) {
            return self.sum(tables);
        }
        let usage = match halves(tables) {
            Some([lower, upper]) => self.of(&lower).with(self.of(&upper)),
            None => self.sum(tables),
        };
        self.cache.extend(key.map(|key| (key, usage)));
        usage
    }

    /// The tables that each region needs, in order.
    pub fn needs(&self, tables: &Range<u64>) -> Vec<Range<u64>> {
        let extent = extent_of(self.format, self.level, tables);
        let mut needs: Vec<_> =
            self.members(tables).map(|region| self.tables_for(region.extent.within(extent))).collect();
        needs.reverse();
        needs
    }

    /// The same tables, but neighbours may come as one range, and one region as several.
    pub fn merged_needs(&mut self, tables: &Range<u64>) -> Vec<Range<u64>> {
        if self.has_few(tables) {
            return self.needs(tables);
        }
        match halves(tables).filter(|_| self.of(tables).tables < tables.end - tables.start) {
            Some([lower, upper]) => [self.merged_needs(&lower), self.merged_needs(&upper)].concat(),
            None => vec![tables.clone()],
        }
    }

    fn has_few(&self, tables: &Range<u64>) -> bool {
        self.members(tables).nth(FEW).is_none()
    }

    fn members(&self, tables: &Range<u64>) -> impl Iterator<Item = &'a Region> + use<'a> {
        self.regions.with_pages_of(self.level, extent_of(self.format, self.level, tables))
    }

    fn sum(&self, tables: &Range<u64>) -> Usage {
        let extent = extent_of(self.format, self.level, tables);
        let (mut usage, mut lowest_needed) = (Usage::default(), u64::MAX);
        for region in self.members(tables) {
            let part = region.extent.within(extent);
            let needed = self.tables_for(part);
            usage.tables += needed.end.min(lowest_needed) - needed.start;
            lowest_needed = needed.start;
            usage.bounds = (part.start, usage.bounds.1.max(part.last));
            usage.regions += 1;
            usage.bytes += part.bytes();
            usage.continued = region.extent.start < extent.start;
        }
        usage
    }
}

/// The addresses that these tables translate.
pub fn extent_of(format: &Format, level: Level, tables: &Range<u64>) -> Extent {
    let span = format.table_span(level);
    Extent { start: tables.start << span.0, last: span.last((tables.end - 1) << span.0) }
}

/// Cuts at the most aligned table, so that the parts soon become blocks.
fn halves(tables: &Range<u64>) -> Option<[Range<u64>; 2]> {
    let order = (tables.start ^ (tables.end - 1)).checked_ilog2()?;
    let middle = (tables.end - 1) >> order << order;
    Some([tables.start..middle, middle..tables.end])
}
