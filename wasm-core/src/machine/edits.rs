//! `set-entry` and `poke`: changing one word by hand.

use std::rc::Rc;

use super::Machine;
use super::dump::check_physical;
use crate::events::{Actor, CacheId, Call, Event, Flow, Layer, Recorder, TableRef};
use crate::input_error::InputError;
use crate::paging::{Format, Gpa, Gva, Hex, Hpa, Level};
use crate::scenario::{Edit, Target};
use crate::schemes::script::FieldKey;
use crate::schemes::{Array, WordKey};
use crate::system::Context;

impl Machine {
    pub(super) fn set_entry(&mut self, edit: &Edit, recorder: &mut dyn Recorder) -> Flow {
        let Some((format, at)) = self.aim(edit)? else {
            if edit.target == Some(Target::Twin) {
                return recorder.record(Event::NoEffect {
                    why: "The guest has no such twin entry to write, here and now.",
                });
            }
            let message = "The address has no table at that level yet.";
            return Err(InputError::new(message, "Access the page first, or populate its region.").into());
        };
        recorder.record(Event::Call(Call::SetEntry { address: Gva(at.input.0) }))?;
        let (cx, scheme) = (&mut Context::new(&mut self.platform, recorder), self.vm.scheme.get_mut());
        if at.layer == Layer::Twin {
            let entry = edit.change().apply(&format, at.level, cx.load(&format, at))?;
            return scheme.store_twin_entry(cx, &format, at, entry);
        }
        let entry = edit.change().apply(&format, at.level, scheme.load_entry(cx, at))?;
        scheme.store_entry(cx, at, entry)
    }

    /// One program runs under many schemes, so a poke at something that this one lacks is no error.
    pub(super) fn poke(&mut self, edit: &Edit, recorder: &mut dyn Recorder) -> Flow {
        let event = match edit.target.unwrap_or_default() {
            Target::Memory => Some(self.poke_memory(edit)?),
            Target::Register => {
                edit.register.map_or(Ok(None), |key| self.poke_register(key, &edit.change()))?
            }
            Target::Tlb => self.poke_cache(CacheId::Tlb, edit)?,
            Target::WalkCache => self.poke_cache(CacheId::WalkCache, edit)?,
            Target::NestedTlb => self.poke_cache(CacheId::NestedTlb, edit)?,
            Target::NestedWalkCache => self.poke_cache(CacheId::NestedWalkCache, edit)?,
            Target::Tag => self.poke_array(Array::Tags, edit)?,
            Target::AddressMap => self.poke_array(Array::AddressMap, edit)?,
            Target::WriteCount => self.poke_array(Array::WriteCounts, edit)?,
            Target::Sample => self.poke_array(Array::Samples, edit)?,
            Target::DmtRegister => self.poke_array(Array::DmtRegisters, edit)?,
            Target::SoftTlb => self.poke_array(Array::SoftTlb, edit)?,
            Target::Script => self.poke_array(Array::Script, edit)?,
            Target::Mmt => self.poke_array(Array::Mmt, edit)?,
            Target::Gtea => self.poke_array(Array::Gteas, edit)?,
            _ => match self.aim(edit)? {
                Some((format, at)) => {
                    let entry = edit.change().apply(&format, at.level, self.platform.load(&format, at))?;
                    return self.poke_entry(&format, at, entry, recorder);
                }
                None => None,
            },
        };
        recorder.record(
            event.unwrap_or(Event::NoEffect { why: "This machine has no such word to poke, here and now." }),
        )
    }

    /// A record means nothing to hardware, so the scheme carries a poke at one over to its own tables.
    fn poke_entry(&mut self, format: &Format, at: TableRef, entry: u64, recorder: &mut dyn Recorder) -> Flow {
        let (cx, scheme) = (&mut Context::new(&mut self.platform, recorder), self.vm.scheme.get_mut());
        if !cx.is_record(at.layer) {
            return cx.store(Actor::Experimenter, format, at, entry);
        }
        let old = Hex(cx.load(format, at));
        cx.for_free(|cx| {
            if at.layer == Layer::Host {
                scheme.store_host_entry(cx, at, entry)
            } else {
                scheme.store_entry(cx, at, entry)
            }
        })?;
        cx.record(Event::Poke { target: "The entry", old, new: Hex(cx.load(format, at)) })
    }

    /// The format of the tables of `layer`, if this machine has any now.
    pub fn format_of(&self, layer: Layer) -> Option<Rc<Format>> {
        self.root_of(layer, 0).map(|(format, _)| format)
    }

    /// The start of the path of `input` in the running process's tree of `layer`.
    pub fn root_of(&self, layer: Layer, input: u64) -> Option<(Rc<Format>, TableRef)> {
        let platform = &self.platform;
        let root = platform.root_for(Gva(input));
        match layer {
            Layer::Guest => Some((platform.formats.guest.clone(), platform.guest_root(root, Gva(input)))),
            Layer::Host | Layer::Outer => {
                platform.formats.host.clone().zip(platform.physical_root(layer, input))
            }
            _ => {
                let tree = self.vm.scheme.get().tree(platform, root).filter(|tree| tree.layer == layer)?;
                Some((tree.format.clone(), tree.root_for(input)))
            }
        }
    }

    /// The table at `level` on the path of `input`, or without a level the path's last.
    pub fn table_on_path(
        &self,
        layer: Layer,
        input: u64,
        level: Option<Level>,
    ) -> Option<(Rc<Format>, TableRef)> {
        let (format, root) = self.root_of(layer, input)?;
        let visits = self.platform.path(&format, root).visits;
        let visit = visits.iter().rfind(|visit| level.is_none_or(|level| visit.table.level == level))?;
        Some((format, visit.table))
    }

    fn aim(&mut self, edit: &Edit) -> Result<Option<(Rc<Format>, TableRef)>, InputError> {
        let address = edit.address.as_ref().map(|address| self.resolve(address)).transpose()?;
        let (given, reached) =
            (edit.guest_physical.map(|given| given.0), || self.guest_physical(address?, edit.guest_level));
        let (layer, input) = match edit.target.unwrap_or_default() {
            Target::Host => {
                let translated = address
                    .filter(|_| edit.guest_level.is_none())
                    .and_then(|address| self.vm.scheme.get().host_address(&self.platform, address));
                (
                    Layer::Host,
                    translated
                        .map(|address| address.0)
                        .or_else(|| Some(self.platform.ram_base().wrapping_add(given.or_else(reached)?))),
                )
            }
            Target::Folded => (Layer::Folded, given.or_else(reached)),
            Target::Outer => {
                (Layer::Outer, given.or_else(|| self.platform.host_path(Gpa(reached()?))?.output()))
            }
            Target::Twin => (Layer::Twin, address.map(|address| address.0)),
            Target::Shadow => (Layer::Shadow, address.map(|address| address.0)),
            _ => (Layer::Guest, address.map(|address| address.0)),
        };
        if let (Some(level), Some(format)) = (edit.level, self.format_of(layer)) {
            InputError::unless_within("The level", level.0, 1..=format.root_level().0)
                .map_err(|error| error.at("level"))?;
        }
        Ok(input.and_then(|input| self.table_on_path(layer, input, edit.level)))
    }

    /// Of the byte at `address`, or of its guest entry at `level`.
    pub(super) fn guest_physical(&self, address: Gva, level: Option<Level>) -> Option<u64> {
        match level {
            Some(_) => self
                .table_on_path(Layer::Guest, address.0, level)
                .map(|(format, at)| at.entry_address(&format)),
            None => self.platform.guest_path(address).output(),
        }
    }

    fn poke_memory(&mut self, edit: &Edit) -> Result<Event, InputError> {
        let address = edit.physical.map_or(0, |address| address.0);
        check_physical(address).map_err(|error| error.at("physical"))?;
        let bytes = edit.size.map_or(self.platform.formats.guest.entry_bytes(), |size| size.0);
        InputError::unless_within("A poke's size", bytes, 1..=8).map_err(|error| error.at("size"))?;
        let (old, new) = edit.change().apply_at(&mut self.platform.hardware.memory, Hpa(address), bytes)?;
        Ok(Event::Poke { target: "Memory", old: Hex(old), new: Hex(new) })
    }

    fn poke_cache(&mut self, cache: CacheId, edit: &Edit) -> Result<Option<Event>, InputError> {
        let address = match &edit.address {
            Some(address) => self.resolve(address)?.0,
            None => edit.guest_physical.map_or(0, |given| given.0),
        };
        let words = self
            .platform
            .hardware
            .poke_cache(cache, address, edit.level, &|word| edit.change().apply_to_word(word, 8))?;
        Ok(words.map(|(old, new)| Event::Poke { target: "Cache", old: Hex(old), new: Hex(new) }))
    }

    fn poke_array(&mut self, array: Array, edit: &Edit) -> Flow<Option<Event>> {
        let address = edit.address.as_ref().map(|address| self.resolve(address)).transpose()?;
        let guest_physical =
            edit.guest_physical.map(|given| given.0).or_else(|| self.guest_physical(address?, None));
        let key = match array {
            Array::Tags => edit
                .physical
                .map(|given| given.0)
                .or_else(|| Some(self.platform.locate(Gpa(guest_physical?))?.0)),
            Array::AddressMap => guest_physical,
            Array::WriteCounts => self.aim(edit)?.map(|(_, table)| table.address.0),
            Array::Samples => edit.interval,
            Array::DmtRegisters | Array::Gteas | Array::SoftTlb | Array::Mmt => edit.index.map(|index| {
                WordKey { layer: edit.layer.unwrap_or_default(), index, word: edit.word.unwrap_or(0) }
                    .packed()
            }),
            Array::Script => edit.structure.map(|structure| {
                FieldKey { structure, index: edit.index.unwrap_or(0), word: edit.word.unwrap_or(0) }.packed()
            }),
            Array::Listed(..) => None,
        };
        let Some(key) = key else { return Ok(None) };
        let words = self.vm.scheme.get_mut().poke(&mut self.platform, array, key, &edit.change())?;
        Ok(words.map(|(old, new)| Event::Poke { target: array.names().1, old: Hex(old), new: Hex(new) }))
    }
}
