//! A cache's entry as one word with named bits, so that it can be inspected and poked like any other.

use super::{Cpu, Hardware, Pointer, TlbPart, Translation};
use crate::events::CacheId;
use crate::input_error::InputError;
use crate::paging::{Field, Hpa, Level, Rights, Role};

const ADDRESS: Field = Field::span("hPA", 0, 52, Role::Frame, "The host-physical address that a hit gives.");
const DIRTY: Field = Field::bit("D", 56, Role::Dirty, "Dirty. If 0, a write walks again.");
const GLOBAL: Field = Field::bit("G", 57, Role::Global, "Global. The entry serves every process.");

const PER_MODE: Field =
    Field::span("no", 58, 61, Role::Other, "From the lowest: no user write, no user fetch, no kernel fetch.");

pub const TRANSLATION_FIELDS: [Field; 8] = [
    ADDRESS,
    Field::bit("R", 52, Role::Read, "Readable."),
    Field::bit("W", 53, Role::Write, "Writable."),
    Field::bit("X", 54, Role::Execute, "Executable."),
    Field::bit("U", 55, Role::User, "A user may access it."),
    DIRTY,
    GLOBAL,
    PER_MODE,
];

/// A pointer has no D or G.
pub const POINTER_FIELDS: &[Field] = TRANSLATION_FIELDS.split_at(5).0;

fn packed(address: Hpa, rights: Rights) -> u64 {
    address.0 & ADDRESS.mask()
        | (rights.bits() & 15) << ADDRESS.width
        | (!rights.bits() >> 4) << PER_MODE.low & PER_MODE.mask()
}

/// A change to U from the rights `before` carries a user's fetches with it.
fn unpacked(word: u64, before: Rights) -> (Hpa, Rights) {
    let mut rights = Rights::from_bits(word >> ADDRESS.width & 15 | !PER_MODE.value_in(word) << 4);
    if rights.allow(Rights::USER) != before.allow(Rights::USER) {
        rights = rights.without(Rights::USER_EXECUTE) | Rights::USER_EXECUTE.when(rights.allow(Rights::USER));
    }
    (Hpa(ADDRESS.value_in(word)), rights)
}

impl Translation {
    pub fn word(&self) -> u64 {
        packed(self.frame, self.rights)
            | u64::from(self.dirty) << DIRTY.low
            | u64::from(self.global) << GLOBAL.low
    }

    fn set_word(&mut self, word: u64) {
        (self.frame, self.rights) = unpacked(word, self.rights);
        (self.dirty, self.global) = (DIRTY.value_in(word) == 1, GLOBAL.value_in(word) == 1);
    }
}

impl Pointer {
    pub fn word(&self) -> u64 {
        packed(self.table, self.rights)
    }
}

impl Hardware {
    /// Changes what `cache` holds for `address`, in each level that has it, and leaves their order alone.
    /// Returns the old and the new word.
    pub fn poke_cache(
        &mut self,
        cache: CacheId,
        address: u64,
        level: Option<Level>,
        change: &dyn Fn(u64) -> Result<u64, InputError>,
    ) -> Result<Option<(u64, u64)>, InputError> {
        let mut words = None;
        let mut apply = |old| change(old).inspect(|&new| words = Some((old, new)));
        let Cpu { registers, tlb, nested_tlb, walk_cache, nested_walk_cache, .. } = &mut self.cpu;
        let (parts, levels, tag): (&mut [TlbPart], &mut [_], _) = match cache {
            CacheId::Tlb => (&mut tlb.parts, &mut [], registers.tag()),
            CacheId::NestedTlb => (nested_tlb.0.as_mut_slice(), &mut [], registers.vm_tag()),
            CacheId::WalkCache => (&mut [], &mut walk_cache.levels, registers.tag()),
            CacheId::NestedWalkCache => (&mut [], &mut nested_walk_cache.levels, registers.vm_tag()),
        };
        for part in parts {
            if let Some((_, slot)) = part.find(address, tag) {
                let entry = part.entries.value_mut(slot);
                entry.set_word(apply(entry.word())?);
            }
        }
        for cached in levels.iter_mut().filter(|cached| level.is_none_or(|level| level == cached.level)) {
            if let Some((_, slot)) = cached.find(address, |pointer| pointer.tag == tag) {
                let pointer = cached.entries.value_mut(slot);
                (pointer.table, pointer.rights) = unpacked(apply(pointer.word())?, pointer.rights);
            }
        }
        Ok(words)
    }
}
