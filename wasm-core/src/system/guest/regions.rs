use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::input_error::InputError;
use crate::paging::{Architecture, Format, Level, PageSize, Rights, bytes_text};

/// A range of virtual addresses, by its last byte because its end may be 2^64.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub start: u64,
    pub last: u64,
}

impl Extent {
    /// The pages that `bytes` from `start` touch, if the format can address them all.
    pub fn of_pages(format: &Format, start: u64, bytes: u64, page: PageSize) -> Result<Extent, InputError> {
        let same_half = |last: &u64| {
            format.is_canonical(start) && format.is_canonical(*last) && (start ^ last) >> 63 == 0
        };
        let last = start.checked_add(bytes - 1).filter(same_half).ok_or_else(|| {
            let sign_extended = format.geometry.sign_extended;
            let highest = (1u64 << (format.input_bits() - u8::from(sign_extended))) - 1;
            let has_upper_half = sign_extended || format.upper_half().is_some();
            let upper_half =
                if has_upper_half { format!(", or from {:#x} up", !highest) } else { String::new() };
            let message = format!(
                "{} from {start:#x} is not all within the {} format's addresses.",
                bytes_text(bytes),
                format.name
            );
            InputError::new(message, format!("They run from 0 to {highest:#x}{upper_half}."))
        })?;
        Ok(Extent { start: page.base(start), last: page.last(last) })
    }

    pub fn bytes(self) -> u64 {
        self.last - self.start + 1
    }

    pub fn within(self, other: Extent) -> Extent {
        Extent { start: self.start.max(other.start), last: self.last.min(other.last) }
    }

    pub fn range(self) -> RangeInclusive<u64> {
        self.start..=self.last
    }
}

/// What `map` is asked for.
#[derive(Clone, Debug)]
pub struct RegionRequest {
    pub name: Rc<str>,
    pub extent: Extent,
    pub rights: Rights,
    pub populate: bool,
    /// The level of its pages, if it names a size.
    pub leaf_level: Option<Level>,
    pub global: bool,
    pub device: bool,
    /// Otherwise only the kernel may access it.
    pub user: bool,
}

/// A mapping, or the piece of one that `protect` or `unmap` left.
#[derive(Clone, Debug)]
pub struct Region {
    pub name: Rc<str>,
    /// The same in every piece and every process's copy.
    pub id: u32,
    pub extent: Extent,
    pub rights: Rights,
    pub leaf_level: Level,
    /// Bit n is set if it has, or may come to have, pages of level n.
    pub levels: u8,
    pub populated: bool,
    pub global: bool,
    pub device: bool,
    /// Otherwise only the kernel may access it.
    pub user: bool,
}

impl Region {
    /// Whether every process that has the region sees the same frames.
    pub fn is_shared(&self) -> bool {
        self.global || self.device
    }

    pub fn has_pages_of(&self, level: Level) -> bool {
        self.levels >> level.0 & 1 == 1
    }

    fn page_levels(&self) -> impl Iterator<Item = u8> {
        (0..8).filter(|&level| self.has_pages_of(Level(level)))
    }

    /// Notes the sizes that its pages get by `level_at`: the largest that fit, and smaller ones at its edges.
    pub(super) fn expect_pages(&mut self, format: &Format) {
        let mut covered = 0;
        for level in format.leaf_levels().rev().filter(|&level| level <= self.leaf_level) {
            let (page, Extent { start, last }) = (format.span(level), self.extent);
            let end = page.number(last) + u64::from(page.last(last) == last);
            let whole = end.saturating_sub(start.div_ceil(page.bytes())) << page.0;
            self.levels |= u8::from(whole > covered) << level.0;
            covered = whole;
        }
    }

    /// How many leaves it has for certain: none, if its pages arrive by demand.
    pub fn known_leaves(&self, format: &Format) -> u64 {
        if self.populated { format.span(self.leaf_level).number(self.extent.bytes()) } else { 0 }
    }

    /// The level of the largest page for `address` that lies wholly inside the region.
    pub fn level_at(&self, format: &Format, address: u64) -> Level {
        let fits = |&level: &Level| {
            let page = format.span(level);
            level <= self.leaf_level
                && page.base(address) >= self.extent.start
                && page.last(address) <= self.extent.last
        };
        format.leaf_levels().rev().find(fits).unwrap_or(Level::LEAF)
    }

    /// An entry for `frame`. Under a region without rights it keeps the frame, but allows nothing.
    pub fn leaf(&self, format: &Format, level: Level, frame: u64) -> u64 {
        let entry = format.leaf(level).with_global(format.leaf_entry(level, frame, Rights::ALL), self.global);
        with_permissions(format, level, entry, self.rights, self.user)
    }
}

/// Without `user`, the rights are the kernel's alone.
pub fn with_permissions(format: &Format, level: Level, entry: u64, rights: Rights, user: bool) -> u64 {
    let modes = match format.architecture {
        _ if user => Rights::BOTH_MODES,
        // With both of its AP bits at 0, the kernel would have no access either.
        Architecture::Armv7 => Rights::KERNEL_EXECUTE | Rights::USER_WRITE,
        _ => Rights::KERNEL_EXECUTE,
    };
    let allowing = |rights| format.leaf(level).with_rights(format.revived(level, entry), Rights::ALL, rights);
    match format.architecture {
        _ if rights != Rights::NONE => allowing(rights | modes),
        // An absent section could not be told from an absent pointer, and the AP bits can say "no access".
        Architecture::Armv7 => allowing(Rights::NONE),
        // It stays readable, as that is what makes it a leaf under RISC-V.
        _ => allowing(Rights::READ | modes) & !format.masks.present,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Regions {
    by_start: BTreeMap<u64, Region>,
    /// A name outlives its region, so that a scenario can show an access after `unmap`.
    names: BTreeMap<Rc<str>, Extent>,
    /// The start of each, after its size inverted, so that the largest is first.
    by_size: BTreeSet<(u64, u64)>,
    /// The start of each, after each level that it has pages of.
    by_level: BTreeSet<(u8, u64)>,
    /// Covers all that has changed since the scheme was last told.
    pub(super) changed: Option<Extent>,
}

impl Regions {
    pub fn named(&self, name: &str) -> Option<Extent> {
        self.names.get(name).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Region> {
        self.by_start.values()
    }

    /// Of equals, the lowest is first.
    pub fn largest_first(&self) -> impl Iterator<Item = &Region> {
        self.by_size.iter().map(|(_, start)| &self.by_start[start])
    }

    pub fn at(&self, address: u64) -> Option<&Region> {
        self.overlapping(Extent { start: address, last: address }).next()
    }

    /// Highest first.
    pub fn overlapping(&self, extent: Extent) -> impl Iterator<Item = &Region> {
        let below_end = self.by_start.range(..=extent.last).rev().map(|(_, region)| region);
        below_end.take_while(move |region| region.extent.last >= extent.start)
    }

    /// Those in `extent` that have pages of `level`, highest first.
    pub fn with_pages_of(&self, level: Level, extent: Extent) -> impl Iterator<Item = &Region> {
        let starts = self.by_level.range((level.0, 0)..=(level.0, extent.last)).rev();
        starts
            .map(|(_, start)| &self.by_start[start])
            .take_while(move |region| region.extent.last >= extent.start)
    }

    pub fn add(&mut self, region: Region) {
        self.rename(&region.name, region.extent);
        self.put_back(region);
    }

    pub(super) fn rename(&mut self, name: &Rc<str>, extent: Extent) {
        self.names.insert(name.clone(), extent);
    }

    pub fn put_back(&mut self, piece: Region) {
        self.remove(piece.extent.start);
        self.note_change(piece.extent);
        self.by_size.insert((!piece.extent.bytes(), piece.extent.start));
        self.by_level.extend(piece.page_levels().map(|level| (level, piece.extent.start)));
        self.by_start.insert(piece.extent.start, piece);
    }

    fn remove(&mut self, start: u64) {
        if let Some(region) = self.by_start.remove(&start) {
            self.by_size.remove(&(!region.extent.bytes(), start));
            for level in region.page_levels() {
                self.by_level.remove(&(level, start));
            }
            self.note_change(region.extent);
        }
    }

    fn note_change(&mut self, extent: Extent) {
        let before = self.changed.unwrap_or(extent);
        self.changed =
            Some(Extent { start: before.start.min(extent.start), last: before.last.max(extent.last) });
    }

    /// Removes whatever lies in `extent`, splitting regions at its edges, and returns the pieces in order.
    pub fn cut_out(&mut self, extent: Extent) -> Vec<Region> {
        let mut pieces: Vec<Region> = self.overlapping(extent).cloned().collect();
        for piece in &mut pieces {
            let whole = piece.extent;
            self.remove(whole.start);
            if whole.start < extent.start {
                self.put_back(Region { extent: Extent { last: extent.start - 1, ..whole }, ..piece.clone() });
            }
            if whole.last > extent.last {
                self.put_back(Region { extent: Extent { start: extent.last + 1, ..whole }, ..piece.clone() });
            }
            piece.extent = whole.within(extent);
        }
        pieces.reverse();
        pieces
    }
}
