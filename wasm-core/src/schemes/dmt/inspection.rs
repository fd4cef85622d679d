//! Registers, TEAs and the gTEA table, for the inspector and for pokes.

use super::{Dmt, LAYERS, gtea, registers};
use crate::events::Layer;
use crate::input_error::InputError;
use crate::paging::{Gva, Space, bytes_text};
use crate::schemes::listing::add_word_rows;
use crate::schemes::{Cell, Focus, Listing, Row, WordKey};
use crate::system::{EntryEdit, Platform};

impl Dmt {
    pub(super) fn list_registers(&self, focus: Focus) -> Vec<Listing> {
        let titles = ["The guest’s", "The host’s", "The outer hypervisor’s"];
        let listing = |((set, layer), title): ((&Vec<registers::DmtRegister>, Layer), &str)| {
            let mut rows = Vec::new();
            for (register, index) in set.iter().zip(0..) {
                let current = register.covers(if layer == Layer::Guest {
                    focus.address.0
                } else {
                    focus.guest_physical.unwrap_or_default().0
                });
                add_word_rows(
                    &mut rows,
                    "dmt-register",
                    WordKey { layer, index, word: 0 },
                    &registers::WORDS,
                    &register.0,
                    current,
                );
            }
            Listing {
                title: title.to_owned(),
                columns: vec!["register", "value", "fields"],
                rows,
                ..Listing::default()
            }
        };
        self.registers.iter().zip(LAYERS).zip(titles).map(listing).collect()
    }

    pub(super) fn list_gteas(&self, platform: &Platform, focus: Gva) -> Vec<Listing> {
        let Some(gteas) = &self.gteas else { return Vec::new() };
        let mut rows = Vec::new();
        for index in 0..(gteas.rows() + 1).min(gtea::IDS) {
            let current =
                self.registers[0].iter().any(|register| register.covers(focus.0) && register.id() == index);
            let words = gtea::row(&platform.hardware.memory, gteas.address, index);
            add_word_rows(
                &mut rows,
                "gtea",
                WordKey { layer: Layer::Guest, index, word: 0 },
                &gtea::WORDS,
                &words,
                current,
            );
        }
        vec![Listing { columns: vec!["gTEA ID", "value"], rows, ..Listing::default() }]
    }

    pub(super) fn list_teas(&self, platform: &Platform, focus: Gva) -> Listing {
        let format = &platform.formats.guest;
        let teas = self
            .teas_of(platform.hardware.cpu.registers.guest_root)
            .into_iter()
            .flat_map(|areas| areas.teas.iter());
        let rows = teas.filter_map(|tea| {
            let extent = tea.extent(format);
            let register = match tea.register {
                Some(number) if !tea.present => format!("{number}, P = 0"),
                Some(number) => number.to_string(),
                None => "none".to_owned(),
            };
            let cells = vec![
                Cell::address(Space::GuestVirtual, extent.start),
                Cell::Text(bytes_text(extent.bytes())),
                Cell::text(format.span(tea.level())),
                Cell::text(tea.regions),
                Cell::address(Layer::Guest.space(&platform.formats), tea.base?),
                Cell::text(tea.len()),
                Cell::text(tea.bubbles),
                Cell::Text(register),
            ];
            Some(Row { cells, current: extent.range().contains(&focus.0), ..Row::default() })
        });
        let columns = vec!["from", "covers", "pages", "regions", "TEA", "tables", "bubbles", "register"];
        Listing { columns, rows: rows.collect(), ..Listing::default() }
    }

    pub(super) fn poke_register(
        &mut self,
        key: WordKey,
        edit: &EntryEdit,
    ) -> Result<Option<(u64, u64)>, InputError> {
        InputError::unless_within("A register's word", key.word, 0..=3).map_err(|error| error.at("word"))?;
        let set = self.registers.iter_mut().zip(LAYERS).find(|&(_, layer)| layer == key.layer);
        let Some(register) = set.and_then(|(set, _)| set.get_mut(usize::from(key.index))) else {
            return Ok(None);
        };
        let word = &mut register.0[usize::from(key.word)];
        let old = std::mem::replace(word, edit.apply_to_word(*word, 8)?);
        Ok(Some((old, *word)))
    }

    pub(super) fn poke_gtea(
        &self,
        platform: &mut Platform,
        key: WordKey,
        edit: &EntryEdit,
    ) -> Result<Option<(u64, u64)>, InputError> {
        InputError::unless_within("A gTEA's word", key.word, 0..=1).map_err(|error| error.at("word"))?;
        InputError::unless_within("A gTEA ID", key.index, 0..=gtea::IDS - 1)
            .map_err(|error| error.at("index"))?;
        let poke = |gteas: &gtea::GteaTable| {
            edit.apply_at(
                &mut platform.hardware.memory,
                gtea::word_address(gteas.address, key.index, key.word),
                8,
            )
        };
        self.gteas.as_ref().map(poke).transpose()
    }
}
