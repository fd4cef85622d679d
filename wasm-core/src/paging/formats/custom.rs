use serde::Deserialize;

use super::x86::{ACCESSED, DIRTY, GLOBAL, HUGE, NO_EXECUTE, PRESENT, USER, WRITABLE};
use crate::input_error::InputError;
use crate::paging::{Architecture, Field, Format, Geometry, Level, MAX_LEVELS};

/// A textbook format. Entries are little-endian, and a right that has no bit is always granted.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CustomFormat {
    /// Address bits that index each level, root first.
    pub index_bits: Vec<u8>,
    /// Address bits of the offset within a page.
    pub offset_bits: u8,
    /// Size of one entry, 1 to 8.
    pub entry_bytes: u8,
    /// The bit that is 1 in a valid entry.
    pub valid_bit: u8,
    /// The lowest bit of the frame number in an entry.
    pub frame_shift: u8,
    /// Width of the frame number.
    pub frame_bits: u8,
    /// A write needs this bit at every level.
    pub writable_bit: Option<u8>,
    /// A user access needs this bit at every level.
    pub user_bit: Option<u8>,
    /// This bit at any level stops instruction fetches.
    pub no_execute_bit: Option<u8>,
    /// Set by the walker in each entry that it uses.
    pub accessed_bit: Option<u8>,
    /// Set by the walker in the leaf, on a write.
    pub dirty_bit: Option<u8>,
    /// Makes a leaf's TLB entry serve every process.
    pub global_bit: Option<u8>,
    /// Makes an entry above the last level map a huge page.
    pub huge_bit: Option<u8>,
}

const MAX_INDEX_BITS: u8 = 20;
const MAX_ADDRESS_BITS: u32 = 57;

impl CustomFormat {
    pub fn build(&self, physical_bits: u8) -> Result<Format, InputError> {
        self.check_geometry()?;
        self.check_fields()?;
        if physical_bits <= self.offset_bits {
            let message =
                format!("A page is as large as all of the {physical_bits}-bit physical address space.");
            return Err(InputError::new(message, "Lower offsetBits or raise physicalBits.").at("offsetBits"));
        }
        let output_bits = physical_bits.min(self.frame_bits + self.offset_bits);
        let geometry = Geometry {
            index_bits: self.index_bits.clone(),
            offset_bits: self.offset_bits,
            entry_bytes: self.entry_bytes,
            frame_shift: self.frame_shift,
            output_bits,
            highest_leaf: Level(if self.huge_bit.is_some() { self.index_bits.len() as u8 } else { 1 }),
            sign_extended: false,
            root_in_registers: false,
            has_upper_half: false,
        };
        let frame_end = self.frame_shift + output_bits - self.offset_bits;
        Ok(Format::new("custom", Architecture::Custom, geometry, |level, leaf| {
            let applies = |key: &str| match key {
                "dirtyBit" | "globalBit" => leaf,
                "hugeBit" => level > Level::LEAF,
                _ => true,
            };
            let flags = self.flags().filter(|(key, _)| applies(key)).map(|(_, field)| field);
            let too_high = Field::reserved(frame_end, self.frame_shift + self.frame_bits);
            flags.chain([Field::frame(self.frame_shift, frame_end, leaf), too_high]).collect()
        }))
    }

    fn flags(&self) -> impl Iterator<Item = (&'static str, Field)> {
        let valid = Field { name: "V", meaning: "Valid. If 0, the walk stops with a fault.", ..PRESENT };
        [
            ("validBit", Some(self.valid_bit), valid),
            ("writableBit", self.writable_bit, WRITABLE),
            ("userBit", self.user_bit, USER),
            ("noExecuteBit", self.no_execute_bit, NO_EXECUTE),
            ("accessedBit", self.accessed_bit, ACCESSED),
            ("dirtyBit", self.dirty_bit, DIRTY),
            ("globalBit", self.global_bit, GLOBAL),
            ("hugeBit", self.huge_bit, HUGE),
        ]
        .into_iter()
        .filter_map(|(key, bit, field)| Some((key, Field { low: bit?, ..field })))
    }

    fn check_geometry(&self) -> Result<(), InputError> {
        InputError::unless_within("The number of levels", self.index_bits.len(), 1..=MAX_LEVELS)
            .map_err(|error| error.at("indexBits"))?;
        for (position, &bits) in self.index_bits.iter().enumerate() {
            InputError::unless_within("An index's width", bits, 1..=MAX_INDEX_BITS)
                .map_err(|error| error.at(position).at("indexBits"))?;
        }
        for (key, value, range) in [
            ("offsetBits", self.offset_bits, 1..=30),
            ("entryBytes", self.entry_bytes, 1..=8),
            ("frameBits", self.frame_bits, 1..=63),
        ] {
            InputError::unless_within(key, value, range).map_err(|error| error.at(key))?;
        }
        let address_bits =
            self.index_bits.iter().chain([&self.offset_bits]).map(|&bits| u32::from(bits)).sum();
        InputError::unless_within("The sum of index and offset bits", address_bits, 2..=MAX_ADDRESS_BITS)
            .map_err(|error| error.at("indexBits"))
    }

    fn check_fields(&self) -> Result<(), InputError> {
        let entry_bits = u32::from(self.entry_bytes) * 8;
        let frame = Field { width: self.frame_bits, ..Field::frame(self.frame_shift, 0, true) };
        let fields: Vec<_> = [("frameBits", frame)].into_iter().chain(self.flags()).collect();
        for (position, (key, field)) in fields.iter().enumerate() {
            let highest = u32::from(field.low) + u32::from(field.width) - 1;
            if highest >= entry_bits {
                let message = format!("{key} reaches bit {highest}, but an entry has {entry_bits} bits.");
                return Err(
                    InputError::new(message, "Bits count from 0. Move it, or raise entryBytes.").at(*key)
                );
            }
            if let Some((other, _)) =
                fields[..position].iter().find(|(_, other)| other.mask() & field.mask() != 0)
            {
                let message = format!("{key} uses bit {}, which {other} also uses.", field.low);
                return Err(InputError::new(message, "Give each field bits of its own.").at(*key));
            }
        }
        Ok(())
    }
}
