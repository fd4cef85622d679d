//! A software MMU, as QEMU has: translated code looks each address up in a TLB of its own.

use serde::Serialize;

use super::emulation::{self, Mmt, PAGE, RamPage, drop_faulted, file_offset, no_ram, page_in, switch_guest};
use super::listing::add_word_rows;
use super::{
    AnyScheme, Area, AreaKind, Array, Detail, Focus, Listing, Options, Resolution, Scheme, SchemeInfo,
    Setting, WordKey,
};
use crate::events::{
    Breakdowns, Failure, Flow, Invalidation, Layer, MemoryUse, Recorder, SchemeStep, Tally, Trap,
};
use crate::hardware::{Mmu, Translation};
use crate::input_error::InputError;
use crate::paging::{Field, Gpa, Gva, Hpa, Hva, PageSize, Request, Rights, Role};
use crate::schemes::emulation::{Count, EmulatorStep, add_breakdowns};
use crate::system::guest::Process;
use crate::system::{AddressSpace, Backend, Context, EntryEdit, Platform};

const ENTRIES: Setting =
    Setting::integer("entries", "Software TLB entries", (1.0, 4096.0), 256.0, "It is direct-mapped.");
const HIT: Setting = Setting::integer(
    "hitInstructions",
    "Instructions for a hit",
    (1.0, 1e5),
    15.0,
    "The HSPT paper counts 10 to 20.",
);
const MISS: Setting = Setting::integer(
    "missInstructions",
    "Instructions for a miss",
    (1.0, 1e5),
    emulation::SLOW_PATH_INSTRUCTIONS as f64,
    "The HSPT paper says hundreds.",
);

pub const INFO: SchemeInfo = SchemeInfo {
    name: "soft-mmu",
    title: "Software MMU",
    summary: "Each guest access becomes a lookup in a software TLB, and only then a real access.",
    asks: ["Nothing new", "Nothing new", "A software TLB in translated code"],
    settings: &[ENTRIES, HIT, MISS],
    hosting: |_| emulation::hosting(),
    start: |options, cx| SoftMmu::new(options, cx).map(AnyScheme::SoftMmu),
};

const VALID: Field = Field::bit("V", 0, Role::Present, "Valid. If 0, the entry is empty.");
const RIGHTS: Field = Field::span(
    "rights",
    1,
    8,
    Role::Read,
    "From the lowest: read, write, execute, user, user write, user fetch, kernel fetch.",
);
const TAG: Field =
    Field::span("guest page", 12, 64, Role::Frame, "The tag, which a lookup compares with the gVA's page.");
const SIZE: Field = Field::span(
    "size",
    0,
    6,
    Role::GuestSize,
    "Offset bits of the guest's page, so that an invalidation finds every piece.",
);
const TARGET: Field =
    Field::span("host page", 12, 47, Role::Frame, "The page of guest RAM, among the emulator's addresses.");

const WORDS: [(&str, &[Field]); 2] = [("gVA", &[VALID, RIGHTS, TAG]), ("hVA", &[SIZE, TARGET])];
const ENTRY_BYTES: u64 = 16;
const ROWS_DRAWN: u64 = 5;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename = "SoftMmuPicture")]
pub struct Picture {
    /// The entries around the one for the address in focus, whose number is `index`.
    pub rows: Vec<(u64, Option<(Gva, Hva)>)>,
    pub index: u64,
    pub ram: Option<RamPage>,
}

#[derive(Clone, Copy)]
struct Entry {
    page: Gva,
    rights: Rights,
    target: Hva,
    guest_size: PageSize,
}

#[derive(Clone)]
pub struct SoftMmu {
    mmt: Mmt,
    tlb: Hpa,
    entries: u64,
    hit_instructions: u64,
    miss_instructions: u64,
}

impl SoftMmu {
    fn new(options: &Options, cx: &mut Context) -> Flow<SoftMmu> {
        switch_guest(cx, cx.running_space())?;
        let [entries, hit_instructions, miss_instructions] =
            [ENTRIES, HIT, MISS].map(|setting| options.number(&setting) as u64);
        let tlb = Hpa(cx.host_zones.private.start + (1 << 20));
        Ok(SoftMmu { mmt: Mmt::new(cx), tlb, entries, hit_instructions, miss_instructions })
    }

    #[inline(always)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        mmu.host_process(request)
    }

    fn index_of(&self, address: Gva) -> u64 {
        PAGE.number(address.0) % self.entries
    }

    fn word_address(&self, index: u64, word: u8) -> Hpa {
        self.tlb.wrapping_add(index * ENTRY_BYTES + u64::from(word) * 8)
    }

    fn words(&self, platform: &Platform, index: u64) -> [u64; 2] {
        [0, 1].map(|word| platform.hardware.memory.peek(self.word_address(index, word), 8))
    }

    fn entry(&self, platform: &Platform, index: u64) -> Option<Entry> {
        let [guest, host] = self.words(platform, index);
        (VALID.value_in(guest) == 1).then(|| Entry {
            page: Gva(guest & TAG.mask()),
            rights: Rights::from_bits(RIGHTS.value_in(guest)),
            target: Hva(host & TARGET.mask()),
            guest_size: PageSize(SIZE.value_in(host) as u8),
        })
    }

    fn write(&self, platform: &mut Platform, index: u64, words: [u64; 2]) {
        for (value, word) in words.into_iter().zip(0..) {
            platform.hardware.memory.write(self.word_address(index, word), 8, value);
        }
    }

    fn look_up(&self, platform: &Platform, address: Gva, needs: Rights) -> Option<Hva> {
        let entry = self.entry(platform, self.index_of(address))?;
        (entry.page.0 == PAGE.base(address.0) && entry.rights.allow(needs))
            .then(|| entry.target.wrapping_add(PAGE.offset(address.0)))
    }

    /// Drops every piece of one guest page, or everything.
    fn flush(&self, cx: &mut Context, page: Option<Gva>) -> Flow {
        let mut dropped = 0;
        for index in 0..self.entries {
            if self.entry(cx, index).is_some_and(|entry| {
                page.is_none_or(|page| entry.guest_size.number(entry.page.0 ^ page.0) == 0)
            }) {
                self.write(cx, index, [0, 0]);
                dropped += 1;
            }
        }
        cx.hardware.tally.invalidations += 1;
        EmulatorStep::SoftFlush { page, dropped }.record(cx)
    }
}

impl Backend for SoftMmu {
    // Its entries have no ASID.
    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, _: bool) -> Flow {
        switch_guest(cx, space)?;
        self.flush(cx, None)
    }

    fn invalidate(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        self.flush(
            cx,
            if let Invalidation::Page { address, .. } = invalidation { Some(address) } else { None },
        )
    }
}

impl Scheme for SoftMmu {
    fn areas(&self, _: &Platform, _: Gpa, _: Gva) -> Vec<Area> {
        let tlb = self.tlb.0..self.tlb.0 + self.entries * ENTRY_BYTES;
        vec![Area::physical("software TLB", AreaKind::Other, tlb), self.mmt.area()]
    }

    fn add_breakdowns(&self, tally: &Tally, breakdowns: &mut Breakdowns) {
        add_breakdowns(tally, 0, breakdowns);
    }

    fn emulate(&mut self, cx: &mut Context, request: Request) -> Result<Hva, Trap> {
        let (address, index) = (request.address, self.index_of(request.address));
        let found = self.look_up(cx, address, request.needs());
        let tally = &mut cx.hardware.tally;
        if found.is_some() { Count::SoftTlbHits } else { Count::SoftTlbMisses }.add(tally, 1);
        tally.host_instructions +=
            if found.is_some() { self.hit_instructions } else { self.miss_instructions };
        EmulatorStep::SoftLookup { address, index, found }.record(cx)?;
        if let Some(found) = found {
            return Ok(found);
        }

        let found = self.mmt.walk(cx, request)?;
        let (page, evicted) = (Hva(PAGE.base(found.in_ram.0)), self.entry(cx, index).map(|entry| entry.page));
        let guest = PAGE.base(address.0) | found.rights.bits() << RIGHTS.low | VALID.mask();
        self.write(cx, index, [guest, page.0 | u64::from(found.guest_size.0)]);
        EmulatorStep::SoftFill { address, index, page, evicted }.record(cx)?;
        Ok(page.wrapping_add(PAGE.offset(address.0)))
    }

    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        match (failure, self.look_up(cx, request.address, request.needs())) {
            (Failure::Page { layer: Layer::Host, .. }, Some(address)) => {
                drop_faulted(cx, address);
                Ok(if page_in(cx, address)? {
                    Resolution::Retry
                } else {
                    Resolution::Abandon(no_ram(file_offset(cx, address), request))
                })
            }
            (Failure::Host { .. }, _) => Ok(Resolution::Abandon(failure)),
            _ => Ok(Resolution::Pass(failure)),
        }
    }

    fn host_address(&self, platform: &Platform, address: Gva) -> Option<Hva> {
        self.look_up(platform, address, Rights::NONE)
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.extend([("softTlb", self.entries * ENTRY_BYTES), ("mmt", self.mmt.bytes_held())]);
    }

    fn arrays(&self) -> &'static [Array] {
        &[Array::SoftTlb, Array::Mmt]
    }

    fn list(&self, platform: &Platform, array: Array, focus: Focus) -> Vec<Listing> {
        if array == Array::Mmt {
            return vec![self.mmt.list(platform, focus)];
        }
        let mut rows = Vec::new();
        for index in 0..self.entries {
            let key = WordKey { layer: Layer::Guest, index: index as u16, word: 0 };
            add_word_rows(
                &mut rows,
                "soft-tlb",
                key,
                &WORDS,
                &self.words(platform, index),
                index == self.index_of(focus.address),
            );
        }
        vec![Listing { columns: vec!["entry", "value", "fields"], rows, ..Listing::default() }]
    }

    fn poke(
        &mut self,
        platform: &mut Platform,
        array: Array,
        key: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        Ok(match array {
            Array::Mmt => self.mmt.poke(platform, WordKey::unpacked(key), edit)?,
            Array::SoftTlb => {
                let WordKey { index, word, .. } = WordKey::unpacked(key);
                InputError::unless_within("An entry's word", word, 0..=1)
                    .map_err(|error| error.at("word"))?;
                let address =
                    (u64::from(index) < self.entries).then(|| self.word_address(index.into(), word));
                address.map(|address| edit.apply_at(&mut platform.hardware.memory, address, 8)).transpose()?
            }
            _ => None,
        })
    }

    fn detail(&self, platform: &Platform, focus: Focus, _: Option<&Process>) -> Option<Detail> {
        let index = self.index_of(focus.address);
        let first = index.saturating_sub(ROWS_DRAWN / 2).min(self.entries.saturating_sub(ROWS_DRAWN));
        let row = |index| (index, self.entry(platform, index).map(|entry| (entry.page, entry.target)));
        let rows = (first..self.entries.min(first + ROWS_DRAWN)).map(row).collect();
        Some(Detail::SoftMmu(Picture { rows, index, ram: self.mmt.ram_page(platform, focus) }))
    }
}
