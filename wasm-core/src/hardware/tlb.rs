//! Caches of finished translations: the TLB (gVA to hPA) and the nested TLB (gPA to hPA).

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Associative, Shape, Tag};
use crate::events::Layer;
use crate::paging::{AccessKind, Gpa, Gva, Hpa, Mode, PageSize, Request, Rights};

/// What a walk found out about one page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Translation {
    pub frame: Hpa,
    /// Known only to a nested walk, which needs it to report a host fault on a hit.
    pub guest_frame: Gpa,
    /// The smaller of the guest's and the host's page.
    pub size: PageSize,
    pub guest_size: PageSize,
    pub rights: Rights,
    pub host_rights: Rights,
    pub dirty: bool,
    pub global: bool,
    pub tag: Tag,
    /// The table in which the walk found its leaf.
    pub layer: Layer,
}

impl Translation {
    #[inline(always)]
    pub fn physical(&self, address: u64) -> Hpa {
        Hpa(self.frame.0 | self.size.offset(address))
    }

    /// This page as seen through `backing`, the host's page for the byte at `data`.
    #[inline(always)]
    pub fn over(self, backing: Translation, data: u64) -> Translation {
        let size = self.size.min(backing.size);
        Translation {
            frame: Hpa(size.base(backing.physical(data).0)),
            guest_frame: Gpa(size.base(data)),
            size,
            host_rights: backing.rights & backing.host_rights,
            dirty: self.dirty && backing.dirty,
            ..self
        }
    }

    /// The part of this page, of `size`, that holds `address`.
    #[cold]
    fn piece(self, address: u64, size: PageSize) -> Translation {
        let within = size.base(self.size.offset(address));
        Translation {
            frame: self.frame.wrapping_add(within),
            guest_frame: self.guest_frame.wrapping_add(within),
            size,
            ..self
        }
    }

    /// Whether it serves an access with no walk and no fault.
    #[inline(always)]
    pub fn suffices(&self, needs: Rights) -> bool {
        (self.rights & self.host_rights).allow(needs) && (self.dirty || !needs.allow(Rights::WRITE))
    }

    #[inline(always)]
    pub fn belongs_to(&self, tag: Tag) -> bool {
        self.tag == tag || self.global && self.tag.vpid == tag.vpid
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Serves {
    #[default]
    Both,
    Data,
    Fetch,
}

/// What one part of a TLB is built as.
#[derive(Clone, Copy, Debug)]
pub struct TlbPlan {
    pub shape: Shape,
    pub serves: Serves,
    /// Bit n is set if it can hold pages of 2^n bytes.
    pub page_sizes: u64,
}

impl TlbPlan {
    pub const ANY_SIZE: u64 = u64::MAX;

    pub fn unified(shape: Shape) -> TlbPlan {
        TlbPlan { shape, serves: Serves::Both, page_sizes: TlbPlan::ANY_SIZE }
    }
}

/// One level of a TLB, or one part of a level that is split by kind of access or by page size.
#[derive(Clone, Debug)]
pub struct TlbPart {
    pub entries: Associative<Translation>,
    pub serves: Serves,
    pub page_sizes: u64,
    /// From 1.
    pub level: u8,
    /// Bit n is set once a page of 2^n bytes was cached, so a lookup tries only sizes in use.
    sizes: u64,
    /// It has cached a piece of a guest page, whose other pieces may lie in any set.
    has_pieces: bool,
}

/// A page's address with the top offset bit set, which tells sizes apart and is never zero.
#[inline(always)]
fn key(address: u64, size: PageSize) -> u64 {
    size.base(address) | size.bytes() >> 1
}

impl TlbPart {
    pub fn new(TlbPlan { shape, serves, page_sizes }: TlbPlan, seed: u64) -> TlbPart {
        TlbPart {
            entries: Associative::new(shape, seed),
            serves,
            page_sizes,
            level: 1,
            sizes: 0,
            has_pieces: false,
        }
    }

    #[inline(always)]
    pub fn holds(&self, size: PageSize) -> bool {
        self.page_sizes & size.bytes() != 0
    }

    #[inline(always)]
    pub fn takes(&self, kind: AccessKind) -> bool {
        self.serves != if kind == AccessKind::Execute { Serves::Data } else { Serves::Fetch }
    }

    /// Whether both can hold one entry, and so are of different levels.
    fn overlaps(&self, other: &TlbPart) -> bool {
        let both_take = |kind| self.takes(kind) && other.takes(kind);
        self.page_sizes & other.page_sizes != 0
            && (both_take(AccessKind::Read) || both_take(AccessKind::Execute))
    }

    /// The set and slot of the entry that translates `address`.
    #[inline(always)]
    pub fn find(&self, address: u64, tag: Tag) -> Option<(usize, usize)> {
        let mut sizes = self.sizes;
        while sizes != 0 {
            let size = PageSize(sizes.trailing_zeros() as u8);
            let set = self.entries.set_of(size.number(address));
            if let Some(slot) = self.entries.find(set, key(address, size), |entry| entry.belongs_to(tag)) {
                return Some((set, slot));
            }
            sizes &= sizes - 1;
        }
        None
    }

    #[inline(always)]
    fn look_up(&mut self, address: u64, tag: Tag) -> Option<&mut Translation> {
        let (set, slot) = self.find(address, tag)?;
        Some(self.entries.use_slot(set, slot))
    }

    /// Serves a user's accesses until one needs more than a hit on a page of the smallest size, and returns how many
    /// it served. `describe` gives an access's address and, unless it lies on two pages, its kind.
    #[inline(always)]
    pub fn serve_run<T>(
        &mut self,
        accesses: &[T],
        describe: impl Fn(&T) -> (Gva, Option<AccessKind>),
        tag: Tag,
    ) -> usize {
        match self.entries.shape.ways {
            _ if self.sizes == 0 => 0,
            4 => self.serve_run_in::<4, T>(accesses, describe, tag),
            8 => self.serve_run_in::<8, T>(accesses, describe, tag),
            16 => self.serve_run_in::<16, T>(accesses, describe, tag),
            _ => 0,
        }
    }

    #[inline(never)]
    fn serve_run_in<const WAYS: usize, T>(
        &mut self,
        accesses: &[T],
        describe: impl Fn(&T) -> (Gva, Option<AccessKind>),
        tag: Tag,
    ) -> usize {
        let size = PageSize(self.sizes.trailing_zeros() as u8);
        let needs = [AccessKind::Read, AccessKind::Write, AccessKind::Execute].map(|kind| {
            if self.takes(kind) {
                Request { address: Gva(0), kind, mode: Mode::User }.needs()
            } else {
                Rights::UNOBTAINABLE
            }
        });
        let place = |access: &T| (size.number(describe(access).0.0), key(describe(access).0.0, size));
        self.entries.use_run::<WAYS, T>(accesses, place, |access, entry| {
            let suffices = |kind| entry.suffices(needs[kind as usize]);
            entry.belongs_to(tag) && describe(access).1.is_some_and(suffices)
        })
    }

    /// Returns how many entries it dropped, all of which are for the guest page that holds `address`.
    fn drop_page(&mut self, address: u64, reached: impl Fn(&Translation) -> bool) -> u64 {
        let doomed =
            |key: u64, entry: &Translation| entry.guest_size.number(key ^ address) == 0 && reached(entry);
        if self.has_pieces || self.sizes.count_ones() != 1 {
            return self.entries.drop_where(doomed);
        }
        self.entries.drop_in_set(self.entries.set_of(address >> self.sizes.trailing_zeros()), doomed)
    }

    /// Returns the page that made room.
    #[inline(always)]
    fn insert(&mut self, address: u64, entry: Translation) -> Option<u64> {
        self.sizes |= entry.size.bytes();
        self.has_pieces |= entry.guest_size != entry.size;
        let evicted = self.entries.insert(
            self.entries.set_of(entry.size.number(address)),
            key(address, entry.size),
            entry,
        );
        evicted.map(|(key, entry)| entry.size.base(key))
    }

    /// As `insert`, for a page that may be cached already.
    fn refresh(&mut self, address: u64, entry: Translation) -> Option<u64> {
        let covers = |key, held: &Translation| {
            held.size.base(key) == held.size.base(address) && held.belongs_to(entry.tag)
        };
        self.entries.drop_where(|key, held| covers(key, held) && held.size != entry.size);
        match self.look_up(address, entry.tag) {
            Some(held) => {
                *held = entry;
                self.has_pieces |= entry.guest_size != entry.size;
                None
            }
            None => self.holds(entry.size).then(|| self.insert(address, entry)).flatten(),
        }
    }
}

/// Parts are in order of lookup.
#[derive(Clone, Debug)]
pub struct Tlb {
    pub parts: Vec<TlbPart>,
    /// The page sizes that some part holds: for data, and for fetches.
    page_sizes: [u64; 2],
}

impl Tlb {
    pub fn new(plans: &[TlbPlan], seed: u64) -> Tlb {
        let mut parts: Vec<TlbPart> = Vec::new();
        for &plan in plans {
            let part = TlbPart::new(plan, seed);
            let above = parts.iter().filter(|other| other.overlaps(&part)).map(|other| other.level).max();
            parts.push(TlbPart { level: 1 + above.unwrap_or(0), ..part });
        }
        let sizes_for = |kind| {
            parts.iter().filter(|part| part.takes(kind)).fold(0, |sizes, part| sizes | part.page_sizes)
        };
        Tlb { page_sizes: [AccessKind::Read, AccessKind::Execute].map(sizes_for), parts }
    }

    /// A page that no part can hold is cached in pieces of the next smaller size that one can.
    #[inline(always)]
    pub fn size_for(&self, kind: AccessKind, page: PageSize) -> PageSize {
        let held = self.page_sizes[usize::from(kind == AccessKind::Execute)] & page.offset(u64::MAX) << 1;
        held.checked_ilog2().map_or(page, |bits| PageSize(bits as u8))
    }

    #[inline(always)]
    fn fitted(&self, address: Gva, kind: AccessKind, entry: Translation) -> Translation {
        let size = self.size_for(kind, entry.size);
        if size == entry.size { entry } else { entry.piece(address.0, size) }
    }

    /// A hit fills the levels above it and leaves those below untouched.
    #[inline(always)]
    pub fn look_up(&mut self, address: Gva, kind: AccessKind, tag: Tag) -> Option<(u8, Translation)> {
        for number in 0..self.parts.len() {
            let part = &mut self.parts[number];
            if part.takes(kind)
                && let Some(&mut entry) = part.look_up(address.0, tag)
            {
                fill_parts(&mut self.parts[..number], address, kind, entry);
                return Some((number as u8, entry));
            }
        }
        None
    }

    /// Fills every level after a miss. Returns the page that the first level evicted.
    #[inline(always)]
    pub fn fill(&mut self, address: Gva, kind: AccessKind, entry: Translation) -> Option<Gva> {
        let entry = self.fitted(address, kind, entry);
        fill_parts(&mut self.parts, address, kind, entry)
    }

    /// As `fill`, after a hit that had to walk again.
    #[cold]
    pub fn refresh(&mut self, address: Gva, kind: AccessKind, entry: Translation) -> Option<Gva> {
        let entry = self.fitted(address, kind, entry);
        let parts = self.parts.iter_mut().rev().filter(|part| part.takes(kind));
        parts
            .fold(None, |below, part| {
                let evicted = part.refresh(address.0, entry);
                if part.holds(entry.size) { evicted } else { below }
            })
            .map(Gva)
    }

    /// Drops every piece of the guest page that holds `address`, in the address spaces that are `reached`.
    pub fn drop_page(&mut self, address: Gva, reached: impl Fn(&Translation) -> bool) -> u64 {
        self.parts.iter_mut().map(|part| part.drop_page(address.0, &reached)).sum()
    }

    /// For small pages in one address space.
    pub fn drop_range(&mut self, addresses: RangeInclusive<u64>) -> u64 {
        self.parts.iter_mut().map(|part| part.entries.drop_where(|key, _| addresses.contains(&key))).sum()
    }

    pub fn drop_where(&mut self, doomed: impl Fn(&Translation) -> bool) -> u64 {
        self.parts.iter_mut().map(|part| part.entries.drop_where(|_, entry| doomed(entry))).sum()
    }
}

#[inline(always)]
fn fill_parts(mut parts: &mut [TlbPart], address: Gva, kind: AccessKind, entry: Translation) -> Option<Gva> {
    let mut evicted = None;
    while let [above @ .., part] = parts {
        if part.takes(kind) && part.holds(entry.size) {
            evicted = part.insert(address.0, entry);
        }
        parts = above;
    }
    evicted.map(Gva)
}

#[derive(Clone, Debug)]
pub struct NestedTlb(pub Option<TlbPart>);

impl NestedTlb {
    /// An entry that cannot serve the access is as good as none: the host table decides.
    #[inline(always)]
    pub fn look_up(&mut self, address: Gpa, tag: Tag, needs: Rights) -> Result<Translation, NestedMiss> {
        let part = self.0.as_mut().ok_or(NestedMiss::Absent)?;
        let entry = *part.look_up(address.0, tag).ok_or(NestedMiss::Absent)?;
        if entry.suffices(needs) { Ok(entry) } else { Err(NestedMiss::Insufficient) }
    }

    #[inline(always)]
    pub fn fill(&mut self, address: Gpa, entry: Translation, held: NestedMiss) {
        match (&mut self.0, held) {
            (Some(part), NestedMiss::Absent) => part.insert(address.0, entry),
            (Some(part), NestedMiss::Insufficient) => part.refresh(address.0, entry),
            (None, _) => None,
        };
    }

    /// Drops those of one VM's pages that are `doomed`, by their start and size.
    pub fn drop_where(&mut self, tag: Tag, doomed: impl Fn(u64, PageSize) -> bool) {
        if let Some(part) = &mut self.0 {
            part.entries
                .drop_where(|key, entry| entry.tag == tag && doomed(entry.size.base(key), entry.size));
        }
    }
}

/// Whether a lookup that did not serve had found an entry, which the fill then replaces.
#[derive(Clone, Copy, Debug)]
pub enum NestedMiss {
    Absent,
    Insufficient,
}
