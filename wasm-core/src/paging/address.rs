use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! hex_word {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
        pub struct $name(pub u64);

        impl $name {
            pub fn wrapping_add(self, bytes: u64) -> Self {
                Self(self.0.wrapping_add(bytes))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "{:#x}", self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        // A string, because JavaScript rounds numbers above 2^53.
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    };
}

hex_word!(
    /// A guest-virtual address: what a program uses.
    Gva
);
hex_word!(
    /// A guest-physical address: what the guest OS takes to be memory.
    Gpa
);
hex_word!(
    /// A host-virtual address: what an emulator's own code uses.
    Hva
);
hex_word!(
    /// A host-physical address: real memory. Without a hypervisor it equals the gPA.
    Hpa
);
hex_word!(
    /// An entry, a code, or an address whose space depends on the table at hand.
    Hex
);

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Hex, D::Error> {
        let text = String::deserialize(deserializer)?;
        u64::from_str_radix(text.trim_start_matches("0x"), 16).map(Hex).map_err(serde::de::Error::custom)
    }
}

/// Whose view of memory an address is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Space {
    #[default]
    #[serde(rename = "gVA")]
    GuestVirtual,
    #[serde(rename = "gPA")]
    GuestPhysical,
    /// Under two hypervisors: what the inner one takes to be memory.
    #[serde(rename = "mPA")]
    MiddlePhysical,
    #[serde(rename = "hVA")]
    HostVirtual,
    #[serde(rename = "hPA")]
    HostPhysical,
}

/// A level of a radix table. 1 is the leaf; the root has the highest number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Level(pub u8);

impl Level {
    pub const LEAF: Level = Level(1);

    pub fn below(self) -> Level {
        Level(self.0 - 1)
    }

    pub fn above(self) -> Level {
        Level(self.0 + 1)
    }
}

/// A power-of-two number of bytes, as the count of offset bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageSize(pub u8);

impl PageSize {
    /// The smallest size that holds `bytes`.
    pub fn holding(bytes: u64) -> PageSize {
        PageSize(bytes.next_power_of_two().trailing_zeros() as u8)
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    pub fn number(self, address: u64) -> u64 {
        address >> self.0
    }

    pub fn offset(self, address: u64) -> u64 {
        address & (self.bytes() - 1)
    }

    pub fn base(self, address: u64) -> u64 {
        address & !(self.bytes() - 1)
    }

    /// The last byte of the page that holds `address`. Unlike the page's end, it cannot overflow.
    pub fn last(self, address: u64) -> u64 {
        address | (self.bytes() - 1)
    }
}

impl fmt::Display for PageSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&bytes_text(self.bytes()))
    }
}

/// `bytes` in the largest binary unit that divides it, spelled as scenarios do.
pub fn bytes_text(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = if bytes == 0 { 0 } else { bytes.trailing_zeros() / 10 };
    format!("{}{}", bytes >> (10 * unit), UNITS[unit as usize])
}
