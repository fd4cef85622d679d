//! One process's TEAs, found by address or by size, and the choice of those to load.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::plan::Tea;
use crate::paging::Format;

/// A TEA's level and its first table.
pub type Key = (u8, u64);

/// Orders TEAs from the one that maps the most. Of equals, larger pages and lower addresses come first.
pub type Rank = (u64, u8, u64);

pub fn rank(tea: &Tea) -> Rank {
    (!tea.mapped, !tea.level, tea.tables.start)
}

fn key_of(&(_, level, start): &Rank) -> Key {
    (!level, start)
}

#[derive(Clone, Debug, Default)]
pub struct Teas {
    by_address: BTreeMap<Key, Tea>,
    /// Of those that have memory: the ones with no gTEA ID, and then the ones with.
    by_size: [BTreeSet<Rank>; 2],
    migrating: BTreeSet<Key>,
    /// By register number.
    loaded: Vec<Key>,
}

impl Teas {
    pub fn len(&self) -> usize {
        self.by_address.len()
    }

    /// How many have memory.
    pub fn placed(&self) -> usize {
        self.by_size.iter().map(BTreeSet::len).sum()
    }

    /// In order of level, and then of address.
    pub fn iter(&self) -> impl Iterator<Item = &Tea> {
        self.by_address.values()
    }

    /// Those that have any of these `tables` of `level`, in order.
    pub fn overlapping(&self, level: u8, tables: &Range<u64>) -> impl Iterator<Item = &Tea> + use<'_> {
        let before = self.by_address.range((level, 0)..(level, tables.start)).next_back();
        let first =
            before.filter(|(_, tea)| tea.tables.end > tables.start).map_or(tables.start, |(key, _)| key.1);
        self.by_address.range((level, first)..(level, tables.end)).map(|(_, tea)| tea)
    }

    pub fn cluster_below(&self, level: u8, table: u64) -> Option<&Range<u64>> {
        self.by_address.range((level, 0)..(level, table)).next_back().map(|(_, tea)| &tea.cluster)
    }

    pub fn cluster_above(&self, level: u8, table: u64) -> Option<&Range<u64>> {
        self.by_address.range((level, table)..(level + 1, 0)).next().map(|(_, tea)| &tea.cluster)
    }

    /// Of those that have memory, the ones with a gTEA ID or the ones without.
    pub fn largest_first(&self, with_id: bool) -> impl Iterator<Item = &Tea> {
        self.by_size[usize::from(with_id)].iter().map(|rank| &self.by_address[&key_of(rank)])
    }

    pub fn migrating(&self) -> impl Iterator<Item = &Tea> {
        self.migrating.iter().map(|key| &self.by_address[key])
    }

    /// In the order of their registers.
    pub fn loaded(&self) -> impl Iterator<Item = &Tea> {
        self.loaded.iter().map(|key| &self.by_address[key])
    }

    pub fn remove(&mut self, key: Key) {
        if let Some(tea) = self.by_address.remove(&key) {
            self.by_size[usize::from(tea.id.is_some())].remove(&rank(&tea));
            self.migrating.remove(&key);
        }
    }

    /// Adds `tea`, in place of any with its key.
    pub fn insert(&mut self, tea: Tea) {
        self.remove(tea.key());
        self.by_size[usize::from(tea.id.is_some())].extend(tea.base.map(|_| rank(&tea)));
        self.migrating.extend(tea.migrating.then_some(tea.key()));
        self.by_address.insert(tea.key(), tea);
    }

    /// Gives `count` registers to the largest TEAs that have memory and, if one is needed, an ID.
    ///
    /// A huge page leaves the entries of smaller ones absent. So a TEA is loaded, and present, only together with
    /// those of larger pages in its range: without them its fetch would fault on a page that is mapped.
    pub fn choose(&mut self, format: &Format, count: usize, needs_id: bool) {
        let usable = |tea: &Tea| tea.base.is_some() && tea.id.is_some() == needs_id;
        let mut chosen: Vec<(Key, bool)> = Vec::new();
        for tea in self.largest_first(needs_id) {
            if chosen.len() == count {
                break;
            }
            let mut wanted = self.with_larger_pages(format, tea);
            wanted.retain(|member| chosen.iter().all(|&(key, _)| key != member.key()));
            if chosen.len() + wanted.len() <= count && wanted.iter().all(|member| usable(member)) {
                let present =
                    |member| self.with_larger_pages(format, member).iter().all(|other| !other.migrating);
                chosen.extend(wanted.into_iter().map(|member| (member.key(), present(member))));
            }
        }
        for key in std::mem::take(&mut self.loaded) {
            self.by_address.entry(key).and_modify(|tea| (tea.register, tea.present) = (None, false));
        }
        for ((key, present), number) in chosen.into_iter().zip(0..) {
            self.by_address
                .entry(key)
                .and_modify(|tea| (tea.register, tea.present) = (Some(number), present));
            self.loaded.push(key);
        }
    }

    /// `tea`, and the TEAs of larger pages that it depends on, directly or not.
    fn with_larger_pages<'a>(&'a self, format: &Format, tea: &'a Tea) -> Vec<&'a Tea> {
        let mut group = vec![tea];
        for level in format.leaf_levels().filter(|level| level.0 > tea.level) {
            let (span, mut larger) = (format.table_span(level), BTreeMap::new());
            for extent in group.iter().map(|member| member.extent(format)) {
                let near =
                    self.overlapping(level.0, &(span.number(extent.start)..span.number(extent.last) + 1));
                let needed = near.filter(|other| other.used.0 <= extent.last && extent.start <= other.used.1);
                larger.extend(needed.map(|other| (other.key(), other)));
            }
            group.extend(larger.into_values());
        }
        group
    }
}
