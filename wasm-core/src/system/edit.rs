use crate::input_error::InputError;
use crate::memory::Memory;
use crate::paging::{Format, Hpa, Level, Rights, Role};

/// A change to one entry or word, as `set-entry` and `poke` describe it. Its parts apply in this order.
#[derive(Clone, Debug, Default)]
pub struct EntryEdit {
    pub value: Option<u64>,
    /// Each with the key that asked for it.
    pub flags: Vec<(&'static str, Role, bool)>,
    /// A frame number.
    pub frame: Option<u64>,
    pub flip: Option<u8>,
}

impl EntryEdit {
    pub fn apply(&self, format: &Format, level: Level, entry: u64) -> Result<u64, InputError> {
        let mut entry = self.replaced(entry, format.entry_bytes())?;
        for &(key, role, on) in &self.flags {
            entry = with_flag(format, level, entry, role, on).ok_or_else(|| {
                let message = format!("This kind of {} entry has no \"{key}\" bit.", format.name);
                InputError::new(message, "Remove it, or use a level or a format that has one.").at(key)
            })?;
        }
        if let Some(frame) = self.frame {
            let highest = format.base_page().number((1 << format.geometry.output_bits) - 1);
            InputError::unless_within("A frame number", frame, 0..=highest)
                .map_err(|error| error.at("frame"))?;
            entry = format.with_frame(level, entry, frame << format.base_page().0);
        }
        self.flipped(entry, format.entry_bytes())
    }

    /// For a word that is not a table's entry, and so has no named fields.
    pub fn apply_to_word(&self, word: u64, bytes: u64) -> Result<u64, InputError> {
        if let Some(key) = self.flags.first().map(|flag| flag.0).or(self.frame.map(|_| "frame")) {
            let message = format!("Only a table's entry has a \"{key}\" field.");
            return Err(InputError::new(message, "Use \"value\" or \"flip\".").at(key));
        }
        self.flipped(self.replaced(word, bytes)?, bytes)
    }

    /// Changes such a word in memory, and returns its old and its new value.
    pub fn apply_at(&self, memory: &mut Memory, address: Hpa, bytes: u64) -> Result<(u64, u64), InputError> {
        let old = memory.peek(address, bytes);
        let new = self.apply_to_word(old, bytes)?;
        memory.write(address, bytes, new);
        Ok((old, new))
    }

    fn replaced(&self, word: u64, bytes: u64) -> Result<u64, InputError> {
        let Some(value) = self.value else { return Ok(word) };
        InputError::unless_fits(value, bytes).map_err(|error| error.at("value"))?;
        Ok(value)
    }

    fn flipped(&self, word: u64, bytes: u64) -> Result<u64, InputError> {
        let Some(bit) = self.flip else { return Ok(word) };
        InputError::unless_within("The bit", u64::from(bit), 0..=bytes * 8 - 1)
            .map_err(|error| error.at("flip"))?;
        Ok(word ^ 1 << bit)
    }
}

/// None if the entry has no bits for `role`, whatever their sense and place.
fn with_flag(format: &Format, level: Level, entry: u64, role: Role, on: bool) -> Option<u64> {
    let (layout, leaf) = (format.layout(level, entry), format.leaf(level));
    let set = |mask: u64| (mask != 0).then_some(if on { entry | mask } else { entry & !mask });
    let grant = |right: Rights| {
        layout
            .controls(right)
            .then(|| layout.with_rights(entry, right, if on { Rights::ALL } else { Rights::NONE }))
    };
    match role {
        Role::Present if on => Some(format.revived(level, entry)),
        Role::Present => set(format.masks.present),
        Role::Read => grant(Rights::READ),
        Role::Write => grant(Rights::WRITE),
        Role::Execute => grant(Rights::EXECUTE).or_else(|| grant(Rights::USER_EXECUTE)),
        Role::User => grant(Rights::USER),
        Role::Accessed => set(format.masks.accessed),
        Role::Dirty => set(format.masks.dirty),
        Role::Global => leaf.has_global_bit().then(|| leaf.with_global(entry, on)),
        Role::Huge => format.with_huge(entry, on),
        _ => set(format.masks.switch),
    }
}
