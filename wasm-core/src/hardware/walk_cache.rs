//! Caches of the pointers between tables, which let a walk start part-way down.

use super::{Associative, Shape, Tag};
use crate::events::Layer;
use crate::paging::{Format, Hpa, Level, PageSize, Rights};

/// Where the next table really is, and what the entries above it allow.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    pub table: Hpa,
    /// See `Cursor::own_address`.
    pub own_address: Option<u64>,
    pub rights: Rights,
    /// The tree that the table belongs to, and so the mode in which the walk goes on.
    pub layer: Layer,
    pub tag: Tag,
}

/// Stands in for the entries of one level.
#[derive(Clone, Debug)]
pub struct CachedLevel {
    pub level: Level,
    pub span: PageSize,
    pub entries: Associative<Pointer>,
}

impl CachedLevel {
    /// The set and slot of the entry on the path of `address`.
    #[inline(always)]
    pub fn find(&self, address: u64, accepts: impl Fn(&Pointer) -> bool) -> Option<(usize, usize)> {
        let set = self.entries.set_of(self.span.number(address));
        Some((set, self.entries.find(set, self.span.base(address) | 1, accepts)?))
    }
}

#[derive(Clone, Debug, Default)]
pub struct WalkCache {
    /// Deepest first, the order in which a hit is best.
    pub levels: Vec<CachedLevel>,
}

impl WalkCache {
    /// `shapes` has an item per level above the leaf, root first.
    pub fn new(format: &Format, shapes: &[Option<Shape>], seed: u64) -> WalkCache {
        let cached = |(level, shape): (Level, &Option<Shape>)| {
            Some(CachedLevel { level, span: format.span(level), entries: Associative::new((*shape)?, seed) })
        };
        let mut levels: Vec<_> = format.levels().zip(shapes).filter_map(cached).collect();
        levels.reverse();
        WalkCache { levels }
    }

    /// The deepest cached entry on the path of `address`, with its level.
    #[inline(always)]
    pub fn look_up(&mut self, address: u64, accepts: impl Fn(&Pointer) -> bool) -> Option<(Level, Pointer)> {
        for cached in &mut self.levels {
            if let Some((set, slot)) = cached.find(address, &accepts) {
                return Some((cached.level, *cached.entries.use_slot(set, slot)));
            }
        }
        None
    }

    #[inline(never)]
    pub fn fill(&mut self, level: Level, address: u64, pointer: Pointer) {
        if let Some(CachedLevel { span, entries, .. }) =
            self.levels.iter_mut().find(|cached| cached.level == level)
        {
            entries.insert(entries.set_of(span.number(address)), span.base(address) | 1, pointer);
        }
    }

    /// Drops the entries on the path of `address`.
    pub fn drop_path(&mut self, address: u64, accepts: impl Fn(&Pointer) -> bool) {
        for CachedLevel { span, entries, .. } in &mut self.levels {
            entries.drop_where(|key, pointer| span.number(key ^ address) == 0 && accepts(pointer));
        }
    }

    pub fn drop_where(&mut self, doomed: impl Fn(&Pointer) -> bool) {
        for cached in &mut self.levels {
            cached.entries.drop_where(|_, pointer| doomed(pointer));
        }
    }
}
