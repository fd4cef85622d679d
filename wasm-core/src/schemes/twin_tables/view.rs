//! The tag array and the address map, for the picture, the inspector and pokes.

use serde::Serialize;
use serde_json::json;

use super::frame_arrays::{FrameArrays, MAP_BYTES, MAP_FIELDS, OWNER, REVERSE_FIELDS, TAG_BYTES, WHOLE};
use crate::events::Flow;
use crate::paging::{Gpa, Hex, Hpa, PageSize, Space};
use crate::schemes::{Array, Cell, Listing, Row, Word};
use crate::system::{EntryEdit, Platform};

const LISTED: u64 = 128;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TagRow {
    pub frame: Hex,
    pub owner: u64,
    pub current: bool,
}

/// What the address map says of one guest frame, by frame numbers.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapRow {
    pub guest: Hex,
    pub host: Option<Hex>,
}

impl FrameArrays {
    /// The addresses of `count` frames around `address`.
    fn frames_around(&self, address: u64, count: u64) -> impl Iterator<Item = u64> {
        let first = self.frame.number(address).saturating_sub(count / 2);
        (first..first + count).map(|number| number << self.frame.0)
    }

    pub fn tag_rows(&self, platform: &Platform, focus: Hpa, count: u64) -> Vec<TagRow> {
        let row = |address| {
            let owner =
                OWNER.value_in(platform.hardware.memory.peek(self.tag_address(Hpa(address))?, TAG_BYTES));
            Some(TagRow {
                frame: Hex(self.frame.number(address)),
                owner,
                current: address == self.frame.base(focus.0),
            })
        };
        self.frames_around(focus.0, count).filter_map(row).collect()
    }

    pub fn map_row(&self, platform: &Platform, address: Gpa) -> MapRow {
        let number = |address| Hex(self.frame.number(address));
        MapRow {
            guest: number(address.0),
            host: self.look_up(platform, address).map(|backed| number(backed.physical.0)),
        }
    }

    pub fn list_tags(&self, platform: &Platform, focus: Hpa) -> Listing {
        self.list(focus.0, ["frame", "owner", "tag is at"], &|address| {
            let location = self.tag_address(Hpa(address))?;
            let tag = platform.hardware.memory.peek(location, TAG_BYTES);
            let owner = match OWNER.value_in(tag) {
                0 if self.devices.contains(&address) => "a device".to_owned(),
                0 => "none".to_owned(),
                vm => format!("VM {vm}"),
            };
            let cells = [
                Cell::address(Space::HostPhysical, address),
                Cell::text(owner),
                Cell::address(Space::HostPhysical, location.0),
            ];
            Some((
                cells,
                Word {
                    value: Hex(tag),
                    fields: vec![OWNER, WHOLE],
                    poke: json!({ "target": "tag", "physical": Hex(address) }),
                },
            ))
        })
    }

    pub fn list_map(&self, platform: &Platform, focus: Gpa) -> Listing {
        self.list(focus.0, ["guest frame", "host frame", "host page"], &|address| {
            let value = Hex(platform.hardware.memory.peek(self.map_address(Gpa(address))?, MAP_BYTES));
            let [host, size] = match self.look_up(platform, Gpa(address)) {
                Some(backed) => {
                    [Cell::address(Space::HostPhysical, backed.physical.0), Cell::text(backed.size)]
                }
                None => ["none", ""].map(Cell::text),
            };
            let poke = json!({ "target": "address-map", "guestPhysical": Hex(address) });
            Some((
                [Cell::address(Space::GuestPhysical, address), host, size],
                Word { value, fields: MAP_FIELDS.to_vec(), poke },
            ))
        })
    }

    pub fn list_reverse(&self, platform: &Platform, focus: Hpa) -> Listing {
        self.list(focus.0, ["machine frame", "guest frame", "owner"], &|address| {
            let word = Word::in_memory(
                &platform.hardware.memory,
                self.reverse_address(Hpa(address))?,
                MAP_BYTES,
                &REVERSE_FIELDS,
            );
            let guest = self
                .guest_frame(platform, Hpa(address))
                .map_or(Cell::text("none"), |frame| Cell::address(Space::GuestPhysical, frame.0));
            let owner = if self.is_own(platform, Hpa(address)) { "this guest" } else { "another" };
            Some(([Cell::address(Space::HostPhysical, address), guest, Cell::text(owner)], word))
        })
    }

    /// A row for each frame around `focus` that the array has a word for.
    fn list(
        &self,
        focus: u64,
        columns: [&'static str; 3],
        describe: &dyn Fn(u64) -> Option<([Cell; 3], Word)>,
    ) -> Listing {
        let rows = self.frames_around(focus, LISTED).filter_map(|address| {
            let (cells, word) = describe(address)?;
            Some(Row {
                cells: cells.into(),
                current: address == self.frame.base(focus),
                word: Some(word),
                ..Row::default()
            })
        });
        Listing { columns: columns.into(), rows: rows.collect(), ..Listing::default() }
    }

    pub fn poke(
        &self,
        platform: &mut Platform,
        array: Array,
        key: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        match array {
            Array::Tags => self.poke_tag(platform, Hpa(key), edit),
            Array::AddressMap => self.poke_map(platform, Gpa(key), edit),
            _ => Ok(None),
        }
    }

    fn poke_tag(&self, platform: &mut Platform, frame: Hpa, edit: &EntryEdit) -> Flow<Option<(u64, u64)>> {
        let Some(location) = self.tag_address(frame) else { return Ok(None) };
        let old = platform.hardware.memory.peek(location, TAG_BYTES);
        let new = edit.apply_to_word(old, TAG_BYTES)?;
        // Once one frame changes hands, the others of its huge page can vouch only for themselves.
        let block = PageSize(WHOLE.value_in(old).min(30) as u8).max(self.frame);
        if let Some(first) =
            self.tag_address(Hpa(block.base(frame.0))).filter(|_| OWNER.value_in(old ^ new) != 0)
        {
            platform.hardware.memory.write_words(
                first,
                self.frame.number(block.bytes()),
                TAG_BYTES,
                OWNER.value_in(old),
                0,
            );
        }
        platform.hardware.memory.write(location, TAG_BYTES, new);
        Ok(Some((old, new)))
    }

    fn poke_map(&self, platform: &mut Platform, frame: Gpa, edit: &EntryEdit) -> Flow<Option<(u64, u64)>> {
        let Some(location) = self.map_address(frame) else { return Ok(None) };
        Ok(Some(edit.apply_at(&mut platform.hardware.memory, location, MAP_BYTES)?))
    }
}
