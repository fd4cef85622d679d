//! What all emulators share: the guest's RAM as a mapping of a file, and a walk of its tables in software.

mod counts;
mod steps;

use serde::Serialize;

use super::listing::add_word_rows;
use super::{Area, AreaKind, Focus, Listing, WordKey};
use crate::events::{Actor, Cause, EntryRead, Event, Failure, Flow, Layer, SchemeStep, Trap, Verdict};
use crate::hardware::judge;
use crate::input_error::InputError;
use crate::paging::{Field, Format, Gpa, Gva, Hex, Hpa, Hva, Level, PageSize, Request, Rights, Role};
use crate::system::{AddressSpace, Bare, Context, EntryEdit, Hosting, Platform, Visit};

pub use counts::{Count, add_breakdowns, count_signal};
pub use steps::{EmulatorStep, Handover, SignalCause};

/// The host's page, which is the unit of every mapping that an emulator makes.
pub const PAGE: PageSize = PageSize(12);
/// What one entry of the host's root table spans.
pub const WIDEST_GUEST: u8 = 39;
/// What an access costs that misses the software TLB. The HSPT paper says hundreds.
pub const SLOW_PATH_INSTRUCTIONS: u64 = 200;

pub fn hosting() -> Hosting {
    Hosting { emulated: true, ..Hosting::at_depth(1) }
}

pub fn check_emulated_guest(guest: &Format) -> Result<(), InputError> {
    let message = if guest.input_bits() > WIDEST_GUEST {
        format!(
            "An emulator's guest has addresses of at most {WIDEST_GUEST} bits, so that its spaces fit within the host's, and {} has {}.",
            guest.name,
            guest.input_bits()
        )
    } else if guest.upper_half().is_some() {
        "An emulator has one window for each address space, and no second one for TTBR1's addresses."
            .to_owned()
    } else if guest.base_page() < PAGE {
        format!(
            "An emulator maps its guest in the host's pages of {PAGE}, and this guest's are {}.",
            guest.base_page()
        )
    } else {
        return Ok(());
    };
    Err(InputError::new(
        message,
        "Set machine.guest.format to armv7, x86-32, x86-pae, sv32 or sv39, or to aarch64 with \"levels\": 3.",
    ))
}

/// The guest's root and ASID are only variables of the emulator's. To hardware it is all one process.
pub fn switch_guest(cx: &mut Context, space: AddressSpace) -> Flow {
    (cx.hardware.cpu.registers.guest_root, cx.hardware.cpu.registers.asid) = (space.root, 0);
    cx.record(Event::RootSwitch { root: space.root, asid: space.asid })
}

/// What a software walk finds out about one host-sized page.
#[derive(Clone, Copy, Debug)]
pub struct GuestPage {
    /// The byte asked for, in the emulator's mapping of guest RAM.
    pub in_ram: Hva,
    pub rights: Rights,
    pub guest_size: PageSize,
    pub global: bool,
}

/// Where the byte in focus is in the guest's RAM, and in real memory.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RamPage {
    pub address: Hva,
    pub file_page: u64,
    pub physical: Option<Hpa>,
}

const WORDS: [(&str, &[Field]); 3] = [
    ("gPA", &[Field::span("gPA", 0, 52, Role::Frame, "The first guest-physical address of a block of RAM.")]),
    ("size", &[Field::span("size", 0, 52, Role::Frame, "The block's bytes.")]),
    ("hVA", &[Field::span("hVA", 0, 47, Role::Frame, "Where the emulator has mapped the block.")]),
];

/// The memory mapping table: a row for each block of guest RAM.
#[derive(Clone, Copy, Debug)]
pub struct Mmt {
    address: Hpa,
    rows: u16,
}

impl Mmt {
    pub fn new(platform: &mut Platform) -> Mmt {
        let mut mmt = Mmt { address: Hpa(platform.host_zones.private.start), rows: 0 };
        for zone in platform.guest_zones.clone().all() {
            for (value, word) in
                [zone.start, zone.end - zone.start, platform.ram_base() + zone.start].into_iter().zip(0..)
            {
                platform.hardware.memory.write(mmt.word_address(mmt.rows, word), 8, value);
            }
            mmt.rows += 1;
        }
        mmt
    }

    fn word_address(&self, row: u16, word: u8) -> Hpa {
        self.address.wrapping_add((u64::from(row) * WORDS.len() as u64 + u64::from(word)) * 8)
    }

    fn row(&self, platform: &Platform, row: u16) -> [u64; 3] {
        [0, 1, 2].map(|word| {
            WORDS[usize::from(word)].1[0]
                .value_in(platform.hardware.memory.peek(self.word_address(row, word), 8))
        })
    }

    pub fn look_up(&self, platform: &Platform, address: Gpa) -> Option<Hva> {
        let mut rows = (0..self.rows).map(|row| self.row(platform, row));
        let found = rows.find_map(|[start, bytes, mapped]| {
            Some(mapped + address.0.checked_sub(start).filter(|&offset| offset < bytes)?)
        });
        found.filter(|address| address >> 47 == 0).map(Hva)
    }

    pub fn area(&self) -> Area {
        Area::physical("MMT", AreaKind::Other, self.address.0..self.address.0 + self.bytes_held())
    }

    pub fn bytes_held(&self) -> u64 {
        self.word_address(self.rows, 0).0 - self.address.0
    }

    /// Walks the guest's table, and then this one. It sets no A or D bit.
    pub fn walk(&self, cx: &mut Context, request: Request) -> Result<GuestPage, Trap> {
        let (format, path) = (cx.formats.guest.clone(), cx.guest_path(request.address));
        let (mut verdict, mut rights) = (Verdict::Absent, Rights::ALL);
        for &Visit { table, entry, .. } in &path.visits {
            rights = format.rights_under(rights, table.level, entry);
            verdict = judge(&format, table.level, entry, rights, request.needs()).0;
            cx.record(Event::EntryRead(EntryRead {
                by: Actor::Emulator,
                table,
                index: table.index(&format),
                serves: None,
                physical: cx.locate_entry(&format, table).unwrap_or_default(),
                value: Hex(entry),
                marked: Hex(entry),
                rights,
                verdict,
                group: 0,
                teas: 0,
                in_register: false,
            }))?;
        }
        let Visit { table, entry, .. } = path.last();
        let Some(address) = path.output().filter(|_| matches!(verdict, Verdict::Page { .. })).map(Gpa) else {
            return Err(
                Failure::Page { layer: Layer::Guest, level: table.level, cause: verdict.cause() }.into()
            );
        };
        let found = self.look_up(cx, address);
        EmulatorStep::Mmt { address, found }.record(cx)?;
        Ok(GuestPage {
            in_ram: found.ok_or_else(|| no_ram(address, request))?,
            rights,
            guest_size: format.page_size(table.level, entry),
            global: format.leaf(table.level).is_global(entry),
        })
    }

    pub fn ram_page(&self, platform: &Platform, focus: Focus) -> Option<RamPage> {
        let address = self.look_up(platform, focus.guest_physical?)?;
        Some(RamPage {
            address,
            file_page: file_page(platform, address),
            physical: frame_of(platform, address),
        })
    }

    pub fn list(&self, platform: &Platform, focus: Focus) -> Listing {
        let mut rows = Vec::new();
        for index in 0..self.rows {
            let words @ [start, bytes, _] = self.row(platform, index);
            let current = focus.guest_physical.is_some_and(|address| address.0.wrapping_sub(start) < bytes);
            add_word_rows(
                &mut rows,
                "mmt",
                WordKey { layer: Layer::Guest, index, word: 0 },
                &WORDS,
                &words,
                current,
            );
        }
        Listing { columns: vec!["row", "value"], rows, ..Listing::default() }
    }

    pub fn poke(
        &self,
        platform: &mut Platform,
        key: WordKey,
        edit: &EntryEdit,
    ) -> Result<Option<(u64, u64)>, InputError> {
        InputError::unless_within("A row's word", key.word, 0..=2).map_err(|error| error.at("word"))?;
        (key.index < self.rows)
            .then(|| edit.apply_at(&mut platform.hardware.memory, self.word_address(key.index, key.word), 8))
            .transpose()
    }
}

/// The guest has named an address at which it has no memory.
pub fn no_ram(address: Gpa, request: Request) -> Failure {
    let (layer, level, cause) = (Layer::Host, Level::LEAF, Cause::Absent);
    Failure::Host {
        layer,
        level,
        cause,
        address,
        for_table: false,
        needs: request.kind.right(),
        rights: Rights::NONE,
    }
}

/// The offset of a byte of guest RAM in its file, which is also its gPA.
pub fn file_offset(platform: &Platform, in_ram: Hva) -> Gpa {
    Gpa(in_ram.0.wrapping_sub(platform.ram_base()))
}

pub fn file_page(platform: &Platform, in_ram: Hva) -> u64 {
    PAGE.number(file_offset(platform, in_ram).0)
}

pub fn frame_of(platform: &Platform, address: Hva) -> Option<Hpa> {
    platform.physical_path(Layer::Host, address.0)?.output().map(Hpa)
}

/// The host's kernel maps a page of guest RAM that it had reclaimed. Returns whether there was one to map.
pub fn page_in(cx: &mut Context, address: Hva) -> Flow<bool> {
    let offset = file_offset(cx, address);
    let is_absent = cx.host_path(offset).is_some_and(|path| path.last().verdict == Verdict::Absent);
    if !is_absent || !cx.host.as_ref().is_some_and(|host| host.owes(offset)) {
        return Ok(false);
    }
    cx.unseen(|cx| cx.back_page(&mut Bare, Layer::Host, offset))?;
    EmulatorStep::PageIn { address }.record(cx).map(|()| true)
}

/// What a page fault drops, for the address that hardware saw.
pub fn drop_faulted(cx: &mut Context, address: Hva) {
    cx.hardware.cpu.drop_for_page_fault(Gva(address.0));
}
