//! The hardware: one step of parallel probes or, nested, three.

use arrayvec::ArrayVec;

use super::Ecpt;
use super::layer::LayerTables;
use super::slot::{Slot, split};
use super::steps::{CuckooProbe, CuckooStep, EcptStep};
use super::table::{Place, WAYS};
use super::walk_tables::{LEVELS, WAY, WalkTableCache, header_of, size_bit};
use crate::events::{Cause, Failure, Flow, Layer, Recorder, SchemeStep, Site, Trap, Verdict};
use crate::hardware::{End, Location, Mmu, Translation, judge};
use crate::memory::Memory;
use crate::paging::{Gpa, Hex, Hpa, Level, Request, Rights};

/// Three ways of three sizes.
const MOST_PROBES: usize = 9;
type Few<T> = ArrayVec<T, MOST_PROBES>;

/// One address, and the slots that could map it.
struct Lookup {
    address: u64,
    candidates: Few<(Level, Place, Location)>,
    /// The walk cache had every header that was needed.
    known: bool,
}

impl Ecpt {
    #[inline(never)]
    pub fn walk<R: Recorder>(&mut self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let (root, address) = (mmu.hardware.cpu.registers.guest_root.0, request.address.0);
        self.host
            .iter_mut()
            .chain([&mut self.guest])
            .for_each(|side| side.cache.select(mmu.hardware.cpu.number));
        let mut lookup = self.guest.plan(root, address);
        if let Some(host) = &mut self.host {
            let slots: Few<u64> = lookup.candidates.iter().map(|(_, place, _)| place.address).collect();
            let pages = host.translate(mmu, &slots, host.format.needs_for_tables(), Some(Level::LEAF))?;
            for ((_, place, location), page) in lookup.candidates.iter_mut().zip(pages) {
                (location.physical, location.rights) = (page.physical(place.address), page.rights);
            }
        }
        let known = lookup.known;
        let page = self.guest.probe(mmu, &[lookup], request.needs(), None)?[0]
            .page_or_fault(&self.guest.format, Layer::Guest)?;
        if !known {
            self.guest.refill(&mmu.hardware.memory, root, address, &|line| {
                self.host.as_ref().map_or(Ok(Hpa(line)), |host| host.locate(&mmu.hardware.memory, line))
            })?;
        }
        let Some(host) = &mut self.host else { return Ok(page) };
        let data = page.physical(address).0;
        Ok(page.over(host.translate(mmu, &[data], request.needs(), None)?[0], data))
    }
}

fn host_failure(address: u64, end: &End, cause: Cause, needs: Rights, for_table: bool) -> Trap {
    Failure::Host {
        layer: Layer::Host,
        level: end.level,
        cause,
        address: Gpa(address),
        for_table,
        needs,
        rights: end.rights,
    }
    .into()
}

const ABSENT: End = End { verdict: Verdict::Absent, level: Level::LEAF, entry: 0, rights: Rights::NONE };

impl LayerTables {
    /// Asks the walk cache which slots are worth a probe. What it does not know must be probed.
    fn plan(&mut self, root: u64, address: u64) -> Lookup {
        let mut lookup = Lookup { address, candidates: Few::new(), known: true };
        let Some(tables) = self.spaces.get(&root) else { return lookup };
        let mut sizes = u64::MAX;
        for table in tables.sizes.iter().rev() {
            let (level, mut ways) = (table.level, 0..WAYS);
            if lookup.known && LEVELS.contains(&level) && sizes & size_bit(level) != 0 {
                let (line, byte) = header_of(&self.format, level, address);
                match self.cache.header(level, WalkTableCache::key(root, line), byte) {
                    Some(header) => {
                        let way = (WAY.value_in(header) as u8).min(WAYS - 1);
                        (sizes, ways) = (header, way..way + 1);
                    }
                    None => lookup.known = false,
                }
            }
            let (tag, _) = split(&self.format, level, address);
            let places = ways.filter(|_| sizes & size_bit(level) != 0).map(|way| table.place(way, tag));
            lookup.candidates.extend(places.map(|place| (level, place, Location::direct(place.address))));
        }
        lookup
    }

    /// Reads every candidate of every lookup, in one step.
    fn probe<R: Recorder>(
        &self,
        mmu: &mut Mmu<R>,
        lookups: &[Lookup],
        needs: Rights,
        serves: Option<Level>,
    ) -> Result<Few<End>, Trap> {
        let (format, layer) = (&*self.format, self.layer);
        let (mut ends, mut probes, mut group, mut unwritable) = (Few::new(), Vec::new(), None, None);
        for (&Lookup { address, ref candidates, .. }, lookup) in lookups.iter().zip(0..) {
            let mut end = ABSENT;
            for &(level, Place { way, index, address: slot_address }, location) in candidates {
                let hardware = &mut *mmu.hardware;
                hardware.tally.reads[layer as usize] += 1;
                hardware.tally.overlapped += u64::from(group.is_some());
                hardware.meter(Site::entry(layer, level, serves), location.physical, group);
                group = Some(hardware.tally.sequential_references());

                let (tag, place) = split(format, level, address);
                let slot = Slot::read(&hardware.memory, location.physical).filter(|slot| slot.tag == tag);
                let entry = slot.map(|slot| slot.entries[place]).filter(|&entry| format.is_present(entry));
                if let Some(entry) = entry {
                    let rights = format.rights_under(Rights::ALL, level, entry);
                    let (verdict, marks) = judge(format, level, entry, rights, needs);
                    let word =
                        Location { physical: location.physical.wrapping_add(8 * place as u64), ..location };
                    let held = hardware.memory.peek(word.physical, 8);
                    if held & marks != marks && mmu.mark(format, word, held, marks) & marks != marks {
                        unwritable = Some(word.unwritable(layer, slot_address));
                    }
                    end = End { verdict, level, entry: entry | marks, rights };
                }
                if mmu.recorder.is_listening() {
                    probes.push(CuckooProbe {
                        lookup,
                        level,
                        way,
                        index,
                        physical: location.physical,
                        found: entry.is_some(),
                    });
                }
            }
            ends.push(end);
        }
        self.tell(mmu, lookups, &ends, probes, serves.is_some())?;
        unwritable.map_or(Ok(ends), Err)
    }

    fn tell<R: Recorder>(
        &self,
        mmu: &mut Mmu<R>,
        lookups: &[Lookup],
        ends: &[End],
        probes: Vec<CuckooProbe>,
        finds_slots: bool,
    ) -> Flow {
        // The first that failed, or else the first.
        let failed = ends.iter().position(|end| !matches!(end.verdict, Verdict::Page { .. })).unwrap_or(0);
        let Some((lookup, end)) = lookups.get(failed).zip(ends.get(failed)) else { return Ok(()) };
        let known = lookups.iter().filter(|lookup| lookup.known).count() as u8;
        let step = CuckooStep::Probes {
            finds_slots,
            lookups: lookups.len() as u8,
            known,
            probes,
            verdict: end.verdict,
        };
        EcptStep { layer: self.layer, input: Hex(lookup.address), step }.record(mmu.recorder)
    }

    /// Brings the lines for `address` into the walk cache, off the critical path and so uncounted.
    fn refill(
        &mut self,
        memory: &Memory,
        root: u64,
        address: u64,
        locate: &dyn Fn(u64) -> Result<Hpa, Trap>,
    ) -> Result<(), Trap> {
        for level in LEVELS {
            let (line, _) = header_of(&self.format, level, address);
            let key = WalkTableCache::key(root, line);
            if self.cache.header(level, key, 0).is_none() {
                let start =
                    self.spaces.get(&root).and_then(|tables| tables.walk_tables.lines.get(&(level, line)));
                let start = start.map(|&start| locate(start)).transpose()?;
                let word = |word: usize| {
                    start.map_or(0, |start| memory.peek(start.wrapping_add(8 * word as u64), 8))
                };
                self.cache.fill(level, key, std::array::from_fn(word));
            }
        }
        Ok(())
    }

    /// The host has one address space.
    fn host_root(&self) -> u64 {
        self.spaces.keys().next().copied().unwrap_or(0)
    }

    /// The host translates all of `addresses` in one step.
    fn translate<R: Recorder>(
        &mut self,
        mmu: &mut Mmu<R>,
        addresses: &[u64],
        needs: Rights,
        serves: Option<Level>,
    ) -> Result<Few<Translation>, Trap> {
        let (root, needs) = (self.host_root(), needs | Rights::USER);
        let lookups: Few<Lookup> = addresses.iter().map(|&address| self.plan(root, address)).collect();
        let ends = self.probe(mmu, &lookups, needs, serves)?;
        for lookup in lookups.iter().filter(|lookup| !lookup.known) {
            self.refill(&mmu.hardware.memory, root, lookup.address, &|line| Ok(Hpa(line)))?;
        }
        let page = |(end, &address): (&End, &u64)| {
            end.page(&self.format, Layer::Host)
                .map_err(|cause| host_failure(address, end, cause, needs, serves.is_some()))
        };
        ends.iter().zip(addresses).map(page).collect()
    }

    /// The host's translation of a line of the guest's walk tables, which is as uncounted as its refill.
    fn locate(&self, memory: &Memory, address: u64) -> Result<Hpa, Trap> {
        let mut tables = self.spaces.values().flat_map(|tables| &tables.sizes);
        let found = tables.find_map(|table| {
            let (tag, place) = split(&self.format, table.level, address);
            let mut slots =
                (0..WAYS).filter_map(|way| Slot::read(memory, Hpa(table.place(way, tag).address)));
            let entry = slots.find(|slot| slot.tag == tag)?.entries[place];
            let offset = self.format.span(table.level).offset(address);
            self.format.is_present(entry).then(|| Hpa(self.format.page_in(table.level, entry) | offset))
        });
        found.ok_or_else(|| host_failure(address, &ABSENT, Cause::Absent, Rights::READ, true))
    }
}
