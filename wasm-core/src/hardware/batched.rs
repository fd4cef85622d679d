//! The walks of a batch of accesses, made side by side, a level at a time. It changes no result.
//!
//! One walk's reads each wait for the one before, but those of different walks can wait for real memory together.
//! This serves only a run that counts, and only the usual walk: through pointers that allow everything and have
//! their A bit. Any other is left to the walker. Each walk reads all its own entries, and nothing outlives the batch.

use super::{End, Hardware, Translation, judge};
use crate::events::{Layer, Site};
use crate::memory::Memory;
use crate::paging::{Format, Formats, Gpa, Hpa, Level, Request, Rights};

pub const BATCH: usize = 32;

/// A value for each walk.
type Each = [u64; BATCH];

/// The leaves at which the walks of one tree have ended.
struct Leaves {
    level: Level,
    locations: Each,
    entries: Each,
}

pub struct BatchedWalks {
    /// Bit n is set unless walk n is a usual one.
    unusual: u32,
    guest: Leaves,
    /// The level of the host's leaves, by the guest level that they serve. The data's is first.
    host_levels: [Level; 8],
    /// The host's page for the data of the first walk, and where each walk's data lies.
    backing: Option<(Translation, Each)>,
    judged: Option<Judged>,
    /// An access of the batch may have set bits in a leaf since it was read.
    pub may_be_marked: bool,
    finished: u64,
}

/// What a guest's leaf has come to. The next one nearly always differs only in its frame, and so comes to the same.
#[derive(Clone, Copy)]
struct Judged {
    /// With its `flags` set.
    entry: u64,
    flags: u64,
    needs: Rights,
    page: Translation,
}

impl BatchedWalks {
    pub fn new(hardware: &Hardware, formats: &Formats, addresses: &Each) -> BatchedWalks {
        let (guest, memory, registers) = (&*formats.guest, &hardware.memory, &hardware.cpu.registers);
        let (mut host_levels, mut unusual) = ([Level::LEAF; 8], 0);
        let mut through_host = |addresses: &mut Each, serves: Level, unusual: &mut u32| {
            let host = formats.host.as_deref()?;
            let leaves = descend(memory, host, registers.host_root.0, addresses, unusual, |_, _, _| {});
            host_levels[usize::from(serves.0)] = leaves.level;
            Some(apply_host_leaves(host, &leaves, addresses, unusual))
        };
        let leaves = descend(
            memory,
            guest,
            registers.guest_root.0,
            addresses,
            &mut unusual,
            |entries, level, unusual| {
                through_host(entries, level, unusual);
            },
        );
        let backing = formats.host.as_ref().and_then(|_| {
            let (level, mut data) = (leaves.level, *addresses);
            for (address, &entry) in data.iter_mut().zip(&leaves.entries) {
                *address = guest.page_in(level, entry) | guest.page_size(level, entry).offset(*address);
            }
            through_host(&mut data, Level(0), &mut unusual).map(|page| (page, data))
        });
        BatchedWalks {
            unusual,
            guest: leaves,
            host_levels,
            backing,
            judged: None,
            may_be_marked: false,
            finished: 0,
        }
    }

    /// Ends walk `number`, whose access has missed the TLB. None leaves it to the walker, with nothing changed.
    #[inline(always)]
    pub fn finish(
        &mut self,
        memory: &mut Memory,
        format: &Format,
        number: usize,
        request: Request,
    ) -> Option<Translation> {
        if self.unusual >> number & 1 == 1 {
            return None;
        }
        let (level, location) = (self.guest.level, Hpa(self.guest.locations[number]));
        let entry = if self.may_be_marked {
            memory.read(location, format.entry_bytes())
        } else {
            self.guest.entries[number]
        };
        let is_alike = |judged: &Judged| {
            judged.needs == request.needs()
                && format.differ_only_in_frame(level, entry | judged.flags, judged.entry)
        };
        if !self.judged.as_ref().is_some_and(is_alike) {
            self.judged = judge_leaf(format, level, entry, request.needs());
        }
        let Judged { flags, mut page, .. } = self.judged?;
        page.frame = Hpa(page.size.base(format.frame_in(level, entry)));
        page.guest_frame = Gpa(page.frame.0);
        if let Some((backing, data)) = &self.backing {
            let frame = Hpa(backing.size.base(data[number]));
            page = page.over(Translation { frame, ..*backing }, page.physical(request.address.0).0);
        }
        if !page.suffices(request.needs()) {
            return None;
        }
        if entry & flags != flags {
            memory.write(location, format.entry_bytes(), entry | flags);
            self.may_be_marked = true;
        }
        self.finished += 1;
        Some(page)
    }

    /// Counts the references of the walks that were finished.
    pub fn count(self, hardware: &mut Hardware, formats: &Formats) {
        let (tally, mut length) = (&mut hardware.tally, 0);
        let mut count = |layer: Layer, format: &Format, leaf: Level, serves: Option<Level>| {
            for level in format.levels().filter(|&level| level >= leaf) {
                tally.reads[layer as usize] += self.finished;
                tally.profile.count_many(Site::entry(layer, level, serves), self.finished);
                length += 1;
            }
        };
        count(Layer::Guest, &formats.guest, self.guest.level, None);
        if let Some(host) = &formats.host {
            count(Layer::Host, host, self.host_levels[0], None);
            for level in formats.guest.levels().filter(|&level| level >= self.guest.level) {
                count(Layer::Host, host, self.host_levels[usize::from(level.0)], Some(level));
            }
        }
        tally.walk_lengths[length] += self.finished;
    }
}

/// None unless it maps a page of its level's own size, and allows an access that `needs` these rights.
#[inline(never)]
fn judge_leaf(format: &Format, level: Level, entry: u64, needs: Rights) -> Option<Judged> {
    let rights = format.rights_under(Rights::ALL, level, entry);
    let (verdict, flags) = judge(format, level, entry, rights, needs);
    let page = End { verdict, level, entry: entry | flags, rights }.page(format, Layer::Guest).ok()?;
    // Where hardware sets no flags, an entry that lacks them is not like this one.
    let judged =
        Judged { entry: entry | flags, flags: if format.faults_for_flags { 0 } else { flags }, needs, page };
    (page.size == format.span(level)).then_some(judged)
}

/// Walks down to the level at which the first address has its leaf. `locate` turns entries' addresses into hPAs.
#[inline(always)]
fn descend(
    memory: &Memory,
    format: &Format,
    root: u64,
    addresses: &Each,
    unusual: &mut u32,
    mut locate: impl FnMut(&mut Each, Level, &mut u32),
) -> Leaves {
    *unusual |= bits_where(addresses, |address| !format.is_canonical(address));
    let mut leaves = Leaves { level: format.root_level(), locations: [root; BATCH], entries: [0; BATCH] };
    loop {
        let Leaves { level, ref mut locations, ref mut entries } = leaves;
        for (location, &address) in locations.iter_mut().zip(addresses) {
            *location = format.entry_address(*location, level, address);
        }
        locate(locations, level, unusual);
        memory.read_resident(locations, format.entry_bytes(), entries);
        if format.is_leaf(level, entries[0]) {
            *unusual |= bits_where(entries, |entry| !format.is_present(entry));
            return leaves;
        }
        *unusual |= bits_where(entries, |entry| !format.is_usual_pointer(level, entry));
        for (table, &entry) in locations.iter_mut().zip(&*entries) {
            *table = format.table_in(level, entry);
        }
        leaves.level = level.below();
    }
}

/// Translates `addresses` by the host's `leaves`. A usual one may be written with no mark to set, and differs from
/// the first only in its frame. Returns the first one's page.
#[inline(always)]
fn apply_host_leaves(host: &Format, leaves: &Leaves, addresses: &mut Each, unusual: &mut u32) -> Translation {
    let (level, first, size) = (leaves.level, leaves.entries[0], host.span(leaves.level));
    let judged = judge_leaf(host, level, first, Rights::READ | Rights::WRITE | Rights::USER);
    let Some(Judged { page, .. }) = judged.filter(|judged| judged.entry == first) else {
        *unusual = u32::MAX;
        return Translation::default();
    };
    *unusual |= bits_where(&leaves.entries, |entry| !host.differ_only_in_frame(level, entry, first));
    for (address, &entry) in addresses.iter_mut().zip(&leaves.entries) {
        *address = size.base(host.frame_in(level, entry)) | size.offset(*address);
    }
    page
}

/// Bit n is set if value n `fits`, which nearly always none does.
#[inline(always)]
fn bits_where(values: &Each, fits: impl Fn(u64) -> bool) -> u32 {
    if !values.iter().fold(false, |any, &value| any | fits(value)) {
        return 0;
    }
    values.iter().rev().fold(0, |bits, &value| bits << 1 | u32::from(fits(value)))
}
