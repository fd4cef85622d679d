//! A script's reads and writes of its registers, tables and caches, and of plain memory.

use super::design::Kind;
use super::invocation::{Answer, Invocation, Machine, Stop};
use super::protocol::{Call, Words};
use super::state::Instance;
use super::steps::{Act, RowRef};
use super::walking::ordinary_walk;
use crate::events::{Event, ExitReason, Layer, Recorder, Site};
use crate::hardware::{CachedRange, MAX_FIELDS, RangeCache, Tag};
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Hex, Hpa, Level, Rights};

impl Invocation<'_> {
    pub fn use_structure(self, mmu: &mut Machine, call: Call, structure: usize, words: &[u64]) -> Answer {
        let count = self.design.structures[structure].fields.len();
        match call {
            Call::ReadRegisters => {
                let registers = self.with_instance(structure, |instance| instance.registers)?;
                if self.miss.is_some() {
                    self.step(mmu, || Act::Registers { row: self.row(structure, 0), written: false })?;
                }
                Ok(registers[..count].to_vec())
            }
            Call::WriteRegisters => {
                self.with_instance(structure, |instance| instance.registers = fields_of(words))?;
                self.step(mmu, || Act::Registers { row: self.row(structure, 0), written: true })
            }
            Call::ReadRows => self.read_rows(mmu, structure, words),
            Call::WriteRow => self.write_row(mmu, structure, words[0], &words[1..]),
            Call::LookUp => self.look_up(mmu, structure, words[0]),
            Call::Insert => self.insert(mmu, structure, words[0], words[1], &words[2..]),
            _ => self.forget(mmu, structure, words[0], words[1]),
        }
    }

    pub fn read_memory(self, mmu: &mut Machine, addresses: &[u64]) -> Answer {
        if let Some(address) = addresses.iter().find(|&&address| address >> MAX_PHYSICAL_BITS != 0) {
            return Err(Stop::Misuse(
                format!("{address:#x} is no physical address."),
                "Translate it first, and mask off an entry's flags.",
            ));
        }
        let places: Vec<Hpa> = addresses.iter().copied().map(Hpa).collect();
        self.read_at(mmu, &places, 1, self.is_hosts(), Vec::new)
    }

    fn read_rows(self, mmu: &mut Machine, structure: usize, indices: &[u64]) -> Answer {
        let places = indices
            .iter()
            .map(|&index| self.place_of(mmu, structure, index, Rights::READ))
            .collect::<Answer<Vec<_>>>()?;
        if let Some(&first) = indices.first() {
            self.with_instance(structure, |instance| instance.latest = first)?;
        }
        let rows = || indices.iter().map(|&index| self.row(structure, index)).collect();
        self.read_at(
            mmu,
            &places,
            self.design.structures[structure].fields.len(),
            self.is_in_host(mmu, structure)?,
            rows,
        )
    }

    /// Reads `count` words at each place. Hardware's reads are references, and all are made at once.
    fn read_at(
        self,
        mmu: &mut Machine,
        places: &[Hpa],
        count: usize,
        host: bool,
        rows: impl FnOnce() -> Vec<RowRef>,
    ) -> Answer {
        let addresses =
            places.iter().flat_map(|place| (0..count as u64).map(|word| place.wrapping_add(8 * word)));
        let words: Words = addresses.map(|address| mmu.hardware.memory.peek(address, 8)).collect();
        if self.miss.is_some() && !places.is_empty() {
            let site = self.count_references(mmu, places, host);
            let values = || words.iter().step_by(count).copied().map(Hex).collect();
            self.step(mmu, || Act::Read {
                rows: rows(),
                physical: places.to_vec(),
                values: values(),
                host,
                site,
            })?;
        }
        Ok(words)
    }

    fn write_row(self, mmu: &mut Machine, structure: usize, index: u64, fields: &[u64]) -> Answer {
        let (physical, host) =
            (self.place_of(mmu, structure, index, Rights::WRITE)?, self.is_in_host(mmu, structure)?);
        if host && self.miss.is_none() && !self.is_hosts() && !self.has_exited.replace(true) {
            mmu.hardware.tally.exits[ExitReason::Hypercall as usize] += 1;
            mmu.recorder.record(Event::Exit { reason: ExitReason::Hypercall })?;
        }
        for (&value, word) in fields.iter().zip(0..) {
            mmu.hardware.memory.write(physical.wrapping_add(8 * word), 8, value);
        }
        mmu.hardware.tally.writes[layer_of(host) as usize] += 1;
        let site = self.miss.map(|_| self.count_references(mmu, &[physical], host));
        self.step(mmu, || Act::Write { row: self.row(structure, index), physical, site })
    }

    fn count_references(self, mmu: &mut Machine, places: &[Hpa], host: bool) -> Site {
        let serves = self.miss.and_then(|miss| miss.beneath?.2);
        let (hardware, site) = (&mut *mmu.hardware, Site::entry(layer_of(host), Level::LEAF, serves));
        for (number, &place) in places.iter().enumerate() {
            hardware.tally.reads[layer_of(host) as usize] += 1;
            hardware.tally.overlapped += u64::from(number > 0);
            hardware.meter(site, place, (number > 0).then(|| hardware.tally.sequential_references()));
        }
        site
    }

    /// Hardware finds a row of the guest's through the host, as it does any of the guest's tables.
    fn place_of(self, mmu: &mut Machine, structure: usize, index: u64, needs: Rights) -> Answer<Hpa> {
        let declared = &self.design.structures[structure];
        if let Kind::Table { rows, .. } = declared.kind
            && index >= rows
        {
            let message =
                format!("\"{}\" has {rows} rows, so there is no row {}.", declared.name, index as i64);
            return Err(Stop::Misuse(message, "Rows count from 0. Take a hash modulo the number of rows."));
        }
        let instance = self.with_instance(structure, |instance| {
            instance.latest = index;
            *instance
        })?;
        let offset = index * declared.row_bytes();
        let Some(address) = instance.guest_physical.filter(|_| self.miss.is_some()) else {
            return Ok(instance.physical.wrapping_add(offset));
        };
        let (address, needs) =
            (address.wrapping_add(offset), needs | mmu.formats.of(true).needs_for_tables());
        Ok(self.backing(mmu, address, needs, Some(Level::LEAF))?.physical(address.0))
    }

    fn is_in_host(self, mmu: &Machine, structure: usize) -> Answer<bool> {
        self.with_instance(structure, |instance| {
            mmu.formats.host.is_some() && instance.guest_physical.is_none()
        })
    }

    fn look_up(self, mmu: &mut Machine, structure: usize, address: u64) -> Answer {
        let (cache, tag) = self.cache(mmu, structure);
        let hit = cache.look_up(address, tag);
        let slot = hit.map_or(0, |(slot, _)| slot as u64);
        if hit.is_some() {
            self.with_instance(structure, |instance| instance.latest = slot)?;
        }
        self.step(mmu, || Act::Lookup {
            row: self.row(structure, slot),
            address: Hex(address),
            hit: hit.is_some(),
        })?;
        let count = self.design.structures[structure].fields.len();
        Ok(hit.map_or(Words::new(), |(_, entry)| entry.words(count)))
    }

    fn insert(self, mmu: &mut Machine, structure: usize, start: u64, end: u64, fields: &[u64]) -> Answer {
        let (last, request) = (last_of(start, end)?, self.in_hardware()?.request);
        let source = ordinary_walk(mmu, request).unwrap_or_default();
        let (cache, tag) = self.cache(mmu, structure);
        let entry = CachedRange {
            start,
            last,
            fields: fields_of(fields),
            tag,
            global: source.global,
            page: source.guest_size,
        };
        let slot = cache.insert(entry) as u64;
        self.with_instance(structure, |instance| instance.latest = slot)?;
        self.step(mmu, || Act::Insert {
            row: self.row(structure, slot),
            start: Hex(start),
            bytes: end.wrapping_sub(start),
        })
    }

    /// On this core, for this VM.
    fn forget(self, mmu: &mut Machine, structure: usize, start: u64, end: u64) -> Answer {
        let last = last_of(start, end)?;
        let (cache, tag) = self.cache(mmu, structure);
        let dropped = cache
            .entries
            .drop_where(|_, entry| entry.tag.vpid == tag.vpid && entry.start <= last && start <= entry.last);
        self.step(mmu, || Act::Forget { row: self.row(structure, 0), dropped })
    }

    /// And the tag of the entries that can be used now.
    fn cache<'a>(self, mmu: &'a mut Machine, structure: usize) -> (&'a mut RangeCache, Tag) {
        let cpu = &mut mmu.hardware.cpu;
        let cache = &mut cpu.range_caches[self.design.cache_number(structure)];
        let tag = cache.tag_for(&cpu.registers);
        (cache, tag)
    }

    fn with_instance<T>(self, structure: usize, task: impl FnOnce(&mut Instance) -> T) -> Answer<T> {
        self.state.borrow_mut().instance_mut(self.design, self.space, structure).map(task).ok_or_else(|| {
            let message = format!(
                "\"{}\" is each process's own, and no process is in question.",
                self.design.structures[structure].name
            );
            Stop::Misuse(message, "The host's hooks can use only what all processes share.")
        })
    }

    fn row(self, structure: usize, index: u64) -> RowRef {
        RowRef { structure, name: self.design.structures[structure].name.clone(), index }
    }
}

fn layer_of(host: bool) -> Layer {
    if host { Layer::Host } else { Layer::Guest }
}

fn fields_of(words: &[u64]) -> [u64; MAX_FIELDS] {
    std::array::from_fn(|word| words.get(word).copied().unwrap_or(0))
}

/// An end of 0 is the end of the address space.
fn last_of(start: u64, end: u64) -> Answer<u64> {
    let misuse = || {
        Stop::Misuse(
            format!("No address lies from {start:#x} to {end:#x}."),
            "A range's end is just past its last address.",
        )
    };
    Some(end.wrapping_sub(1)).filter(|&last| start <= last).ok_or_else(misuse)
}
