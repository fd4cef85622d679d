//! Which TEAs a process should have (§4.2). It follows from its regions alone, whatever their history.

use std::ops::Range;

use super::registers::has_tea;
use super::teas::{Key, Teas};
use super::usage::{LevelUsage, Usage, UsageCache, extent_of};
use crate::input_error::InputError;
use crate::paging::{Format, Level};
use crate::system::guest::{Extent, Region, Regions};

const MAX_TEAS: usize = 1 << 16;

/// When TEAs merge, and when they split.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    /// Neighbours merge while the bubbles between them stay under this share of the whole.
    pub bubble: f64,
    pub largest_block: u64,
}

/// A Translation Entry Area: consecutive tables of one level, side by side in memory.
#[derive(Clone, Debug, Default)]
pub struct Tea {
    pub level: u8,
    /// Table number n translates the addresses from n × its span.
    pub tables: Range<u64>,
    /// Of the regions in it: how many, their bytes, and from the first of those to the last.
    pub regions: u64,
    pub mapped: u64,
    pub used: (u64, u64),
    /// Tables that no region needs.
    pub bubbles: u64,
    /// The tables of what would be one TEA, if memory were not fragmented.
    pub cluster: Range<u64>,
    /// Where its first table is. None if tables of its level cannot lie in a TEA.
    pub base: Option<u64>,
    pub migrating: bool,
    pub id: Option<u16>,
    pub register: Option<u8>,
    pub present: bool,
}

impl Tea {
    pub fn level(&self) -> Level {
        Level(self.level)
    }

    pub fn key(&self) -> Key {
        (self.level, self.tables.start)
    }

    pub fn is_part(&self) -> bool {
        self.tables != self.cluster
    }

    pub fn len(&self) -> u64 {
        self.tables.end - self.tables.start
    }

    /// The addresses that it translates.
    pub fn extent(&self, format: &Format) -> Extent {
        extent_of(format, self.level(), &self.tables)
    }

    /// Where table `number` is, or would be if the TEA reached that far.
    pub fn place(&self, format: &Format, number: u64) -> Option<u64> {
        let distance = number.wrapping_sub(self.tables.start).wrapping_mul(format.table_bytes(self.level()));
        Some(self.base?.wrapping_add(distance))
    }

    pub fn block(&self, format: &Format, tables: &Range<u64>) -> Range<u64> {
        self.place(format, tables.start)
            .zip(self.place(format, tables.end))
            .map_or(0..0, |(start, end)| start..end)
    }

    /// The regions whose pages have their entries here, highest first.
    pub fn members<'a>(
        &self,
        format: &Format,
        regions: &'a Regions,
    ) -> impl Iterator<Item = &'a Region> + use<'a> {
        regions.with_pages_of(self.level(), self.extent(format))
    }

    fn over(usage: &mut LevelUsage, tables: Range<u64>) -> Tea {
        let Usage { regions, bytes: mapped, bounds: used, tables: needed, .. } = usage.of(&tables);
        let bubbles = tables.end - tables.start - needed;
        Tea { level: usage.level.0, tables, regions, mapped, used, bubbles, ..Tea::default() }
    }
}

/// Those of `teas`, which are in order, that have any of these `tables` of `level`.
pub fn overlapping<'a>(teas: &'a [Tea], level: u8, tables: &Range<u64>) -> &'a [Tea] {
    let from = &teas[teas.partition_point(|tea| (tea.level, tea.tables.end) <= (level, tables.start))..];
    &from[..from.partition_point(|tea| (tea.level, tea.tables.start) < (level, tables.end))]
}

/// Plans again around the `changed` addresses. Returns the TEAs that were there, and those to have instead, which
/// have no place yet. Both are in order of level, and then of address.
pub fn replan(
    format: &Format,
    regions: &Regions,
    policy: Policy,
    teas: &Teas,
    cache: &mut UsageCache,
    changed: Extent,
) -> Result<(Vec<Tea>, Vec<Tea>), InputError> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for level in format.leaf_levels() {
        let mut usage = LevelUsage { format, regions, level, cache };
        let changed = usage.tables_for(changed);
        usage.forget(&changed);
        let (window, clusters) = recluster(&mut usage, policy, teas, changed);
        old.extend(teas.overlapping(level.0, &window).cloned());
        for cluster in clusters {
            new.extend(split(&mut usage, policy, cluster).take(MAX_TEAS + 1));
        }
    }
    if teas.len() - old.len() + new.len() > MAX_TEAS {
        let message = format!("The process would have more than {MAX_TEAS} TEAs, which is the limit.");
        return Err(InputError::new(message, "Raise the machine's \"fragmentation\", or map less."));
    }
    Ok((old, new))
}

/// The clusters of a window around the `changed` tables, and that window. It is widened until the cluster at each
/// of its ends comes out as it was, since nothing beyond such a cluster can have changed.
fn recluster(
    usage: &mut LevelUsage,
    policy: Policy,
    teas: &Teas,
    changed: Range<u64>,
) -> (Range<u64>, Vec<Range<u64>>) {
    let level = usage.level;
    // A split cluster has no TEA where it has no region, so a change may lie within it and yet in none of its TEAs.
    let around = teas.cluster_below(level.0, changed.start).filter(|below| below.end > changed.start);
    let touched = teas.overlapping(level.0, &changed).map(|tea| &tea.cluster).chain(around);
    let touched =
        touched.chain(teas.cluster_above(level.0, changed.end).filter(|above| above.start < changed.end));
    let mut window = touched.fold(changed.clone(), |all, one| all.start.min(one.start)..all.end.max(one.end));
    loop {
        let (below, above) =
            (teas.cluster_below(level.0, window.start), teas.cluster_above(level.0, window.end));
        let wider =
            below.map_or(window.start, |below| below.start)..above.map_or(window.end, |above| above.end);
        // Neighbours join whenever any bubble is allowed, and then it does not matter where one ends.
        let needs = if policy.bubble > 0.0 { usage.merged_needs(&wider) } else { usage.needs(&wider) };
        let mut found: Vec<_> = clusters(needs.into_iter(), policy.bubble).collect();

        let holds_below = below.is_none_or(|below| found.first() == Some(below));
        let holds_above = above.is_none_or(|above| found.last() == Some(above));
        if holds_below && holds_above {
            found.retain(|cluster| window.contains(&cluster.start));
            return (window, found);
        }
        window = if holds_below { window.start } else { wider.start }..if holds_above {
            window.end
        } else {
            wider.end
        };
    }
}

/// Halves a cluster until each part fits in a block, and leaves out the parts that no region needs.
fn split(usage: &mut LevelUsage, policy: Policy, cluster: Range<u64>) -> impl Iterator<Item = Tea> {
    let (format, level) = (usage.format, usage.level);
    let most_tables = if has_tea(format, level) {
        (policy.largest_block / format.table_bytes(level)).max(1)
    } else {
        u64::MAX
    };
    let mut halves = vec![cluster.clone()];
    std::iter::from_fn(move || {
        loop {
            let tea = Tea { cluster: cluster.clone(), ..Tea::over(usage, halves.pop()?) };
            if tea.regions > 0 && tea.len() <= most_tables {
                return Some(tea);
            }
            if tea.regions > 0 {
                let middle = tea.tables.start.midpoint(tea.tables.end);
                halves.extend([middle..tea.tables.end, tea.tables.start..middle]);
            }
        }
    })
}

/// Joins ranges of tables, given in order: always if they share one, and otherwise while bubbles are few.
fn clusters(needs: impl Iterator<Item = Range<u64>>, threshold: f64) -> impl Iterator<Item = Range<u64>> {
    let mut joined: Vec<(Range<u64>, u64)> = Vec::new();
    for mut tables in needs {
        let mut bubbles = 0;
        while let Some((before, own_bubbles)) = joined.last() {
            let together = own_bubbles + tables.start.saturating_sub(before.end) + bubbles;
            if tables.start >= before.end && together as f64 >= threshold * (tables.end - before.start) as f64
            {
                break;
            }
            (tables, bubbles) = (before.start..tables.end, together);
            joined.pop();
        }
        joined.push((tables, bubbles));
    }
    joined.into_iter().map(|(tables, _)| tables)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::paging::Rights;
    use crate::paging::formats::long_mode;

    const MIB: u64 = 1 << 20;

    fn region(extent: Extent) -> Region {
        let (name, rights, leaf_level) = ("".into(), Rights::ALL, Level::LEAF);
        Region {
            name,
            id: 0,
            extent,
            rights,
            leaf_level,
            levels: 0b10,
            populated: false,
            global: false,
            device: false,
            user: true,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn planning_around_each_change_equals_planning_afresh(
            changes in prop::collection::vec((0..200u64, select(&[1, 1, 1, 1, 1, 2, 5, 30])), 1..120),
            bubble in select(&[0.0, 0.02, 0.3, 0.8]),
            largest_block in select(&[u64::MAX, 3 * 4096]),
        ) {
            let (format, policy) = (long_mode(4, 48), Policy { bubble, largest_block });
            let (mut extents, mut teas, mut cache) = (Vec::<Extent>::new(), Teas::default(), UsageCache::new());
            for (start, size) in changes {
                // An extent that meets another removes that one instead.
                let wanted = Extent { start: start * MIB, last: (start + size) * MIB - 1 };
                let met = extents.iter().position(|other| other.start <= wanted.last && wanted.start <= other.last);
                let changed = met.map_or(wanted, |place| extents.remove(place));
                extents.extend(met.is_none().then_some(wanted));
                let mut regions = Regions::default();
                extents.iter().for_each(|&extent| regions.add(region(extent)));

                let (old, new) = replan(&format, &regions, policy, &teas, &mut cache, changed).unwrap();
                old.iter().for_each(|tea| teas.remove(tea.key()));
                new.into_iter().for_each(|tea| teas.insert(tea));
                let everything = Extent { start: 0, last: 1024 * MIB };
                let (_, afresh) = replan(&format, &regions, policy, &Teas::default(), &mut UsageCache::new(), everything).unwrap();
                let usage = LevelUsage { format: &format, regions: &regions, level: Level::LEAF, cache: &mut cache };
                let mut planned: Vec<_> = afresh.iter().map(|tea| tea.cluster.clone()).collect();
                planned.dedup();
                prop_assert_eq!(planned, clusters(usage.needs(&(0..512)).into_iter(), bubble).collect::<Vec<_>>());
                prop_assert!(afresh.iter().all(|tea| tea.regions == tea.members(&format, &regions).count() as u64));
                prop_assert_eq!(afresh.iter().map(|tea| tea.mapped).sum::<u64>(), extents.iter().map(|extent| extent.bytes()).sum::<u64>());
                prop_assert_eq!(format!("{:?}", teas.iter().collect::<Vec<_>>()), format!("{afresh:?}"));
            }
        }
    }

    #[test]
    fn a_large_neighbour_can_absorb_bubbles_that_were_too_large_before() {
        let joined = |needs: &[(u64, u64)]| {
            clusters(needs.iter().map(|&(start, end)| start..end), 0.02)
                .map(|tables| (tables.start, tables.end))
                .collect::<Vec<_>>()
        };
        assert_eq!(joined(&[(0, 1), (2, 3)]), [(0, 1), (2, 3)]);
        assert_eq!(joined(&[(0, 1), (2, 3), (3, 100)]), [(0, 100)]);
        // One table in fifty is 2%, which is not under 2%.
        assert_eq!(joined(&[(0, 1), (2, 50)]), [(0, 1), (2, 50)]);
    }
}
