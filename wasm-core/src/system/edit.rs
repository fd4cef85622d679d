use crate::memory::Memory;
use crate::paging::{Format, Hpa, Role};
use crate::refusal::Refusal;

/// A change to one entry or word, as `set-entry` and `poke` describe it. Its parts apply in this order.
#[derive(Clone, Debug, Default)]
pub struct EntryEdit {
    pub value: Option<u64>,
    /// A frame number.
    pub frame: Option<u64>,
    /// Each with the key that asked for it.
    pub flags: Vec<(&'static str, Role, bool)>,
    pub flip: Option<u8>,
}

impl EntryEdit {
    pub fn apply(&self, format: &Format, entry: u64) -> Result<u64, Refusal> {
        let mut entry = self.replaced(entry, format.entry_bytes())?;
        if let Some(frame) = self.frame {
            let highest = format.base_page().number(format.frame_in(u64::MAX));
            Refusal::unless_within("A frame number", frame, 0..=highest)
                .map_err(|refusal| refusal.at("frame"))?;
            entry = format.with_frame(entry, frame << format.base_page().0);
        }
        for &(key, role, on) in &self.flags {
            let (mask, on) = match role {
                Role::Execute if format.masks.execute == 0 => (format.masks.no_execute, !on),
                _ => (format.masks.of(role), on),
            };
            if mask == 0 {
                let message = format!("The {} format has no \"{key}\" bit.", format.name);
                return Err(Refusal::new(message, "Remove it, or use a format that has one.").at(key));
            }
            entry = if on { entry | mask } else { entry & !mask };
        }
        self.flipped(entry, format.entry_bytes())
    }

    /// For a word that is not a table's entry, and so has no named fields.
    pub fn apply_to_word(&self, word: u64, bytes: u64) -> Result<u64, Refusal> {
        if let Some(key) = self.flags.first().map(|flag| flag.0).or(self.frame.map(|_| "frame")) {
            let message = format!("Only a table's entry has a \"{key}\" field.");
            return Err(Refusal::new(message, "Use \"value\" or \"flip\".").at(key));
        }
        self.flipped(self.replaced(word, bytes)?, bytes)
    }

    /// Changes such a word in memory, and returns its old and its new value.
    pub fn apply_at(&self, memory: &mut Memory, address: Hpa, bytes: u64) -> Result<(u64, u64), Refusal> {
        let old = memory.peek(address, bytes);
        let new = self.apply_to_word(old, bytes)?;
        memory.write(address, bytes, new);
        Ok((old, new))
    }

    fn replaced(&self, word: u64, bytes: u64) -> Result<u64, Refusal> {
        let Some(value) = self.value else { return Ok(word) };
        Refusal::unless_fits(value, bytes).map_err(|refusal| refusal.at("value"))?;
        Ok(value)
    }

    fn flipped(&self, word: u64, bytes: u64) -> Result<u64, Refusal> {
        let Some(bit) = self.flip else { return Ok(word) };
        Refusal::unless_within("The bit", u64::from(bit), 0..=bytes * 8 - 1)
            .map_err(|refusal| refusal.at("flip"))?;
        Ok(word ^ 1 << bit)
    }
}
