//! The few words of an image that a program reads, as the keys of a scenario that needs no file.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::Run;
use crate::events::{Event, Layer};
use crate::input_error::InputError;
use crate::paging::{Gpa, Gva, Hex};
use crate::scenario::{Diagnostic, merge};
use crate::system::{Path, Platform};

const MOST_ACTIONS: u64 = 20_000;

/// Addresses in the image, of words as wide as a guest's entry.
struct Words<'a> {
    platform: &'a Platform,
    addresses: &'a mut BTreeSet<u64>,
}

impl Words<'_> {
    fn add(&mut self, start: u64, bytes: u64) {
        let width = self.platform.formats.guest.entry_bytes();
        self.addresses.extend((start / width..(start + bytes).div_ceil(width)).map(|word| word * width));
    }

    /// If the image is a host's, also the host's entries that lead there.
    fn add_guest_physical(&mut self, address: u64, bytes: u64) {
        let platform = self.platform;
        let Some(format) = platform.formats.host.as_ref().filter(|_| platform.host.is_none()) else {
            return self.add(address, bytes);
        };
        let path = platform.host_path(Gpa(address));
        path.iter()
            .flat_map(|path| &path.visits)
            .for_each(|visit| self.add(visit.table.entry_address(format), format.entry_bytes()));
        path.as_ref().and_then(Path::output).into_iter().for_each(|physical| self.add(physical, bytes));
    }

    fn add_byte(&mut self, address: Gva) {
        let (format, path) = (&self.platform.formats.guest, self.platform.guest_path(address));
        path.visits.iter().for_each(|visit| {
            self.add_guest_physical(visit.table.entry_address(format), format.entry_bytes())
        });
        path.output().into_iter().for_each(|output| self.add_guest_physical(output, 1));
    }
}

impl Run {
    /// Runs the program to its end. None if the scenario has no image.
    pub fn excerpt(mut self) -> Result<Option<Value>, Diagnostic> {
        let scenario = self.scenario.clone();
        let Some((dump, file)) = scenario.dump().and_then(|dump| Some((dump, dump.image.as_ref()?))) else {
            return Ok(None);
        };
        if scenario.program.actions > MOST_ACTIONS {
            let message = format!(
                "The program has more than {MOST_ACTIONS} accesses, which is the limit for sharing without the image."
            );
            return Err(InputError::new(message, "Shorten it, or send the scenario with its image.").into());
        }
        let mut addresses = BTreeSet::new();
        while self.action < scenario.program.actions {
            let mut events = Vec::new();
            self.record_action(&mut |event| events.push(event))?;
            let mut words = Words { platform: &self.machine.platform, addresses: &mut addresses };
            words.add_byte(self.machine.last_address);
            for event in events {
                match event {
                    Event::Access { address, bytes, .. } => (0..bytes.min(8))
                        .chain([bytes - 1])
                        .for_each(|offset| words.add_byte(address.wrapping_add(offset))),
                    Event::TableWrite { table, .. } if table.layer == Layer::Host => {
                        words.add_guest_physical(table.input.0, 1)
                    }
                    _ => {}
                }
            }
        }
        let width = self.machine.platform.formats.guest.entry_bytes() as usize;
        let word_at = |address| {
            let mut bytes = [0; 8];
            file.image.read(address, &mut bytes[..width]);
            Some(u64::from_le_bytes(bytes))
                .filter(|&word| word != 0)
                .map(|word| (Hex(address).to_string(), json!(Hex(word))))
        };
        let ram =
            dump.ram.iter().map(|ram| json!({ "start": Hex(ram.start), "size": Hex(ram.end - ram.start) }));
        let mut keys = json!({
            "machine": dump.implied_machine(),
            "registers": { "guestRoot": dump.registers.guest_root.map(|root| Hex(root.0)) },
            "ram": ram.collect::<Value>(),
            "memory": addresses.into_iter().filter_map(word_at).collect::<Map<_, _>>(),
        });
        for key in ["machine", "registers"].into_iter().filter(|&key| !scenario.document[key].is_null()) {
            merge(&mut keys[key], &scenario.document[key]);
        }
        file.image.check()?;
        Ok(Some(keys))
    }
}
