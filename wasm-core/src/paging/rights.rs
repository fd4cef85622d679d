use std::fmt;
use std::ops::{BitAnd, BitOr};

use serde::{Deserialize, Serialize, Serializer};

use super::Gva;

/// What a mapping allows, or what an access needs, independent of any entry format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Rights(u8);

impl Rights {
    pub const NONE: Rights = Rights(0);
    pub const READ: Rights = Rights(1);
    pub const WRITE: Rights = Rights(2);
    pub const EXECUTE: Rights = Rights(4);
    pub const USER: Rights = Rights(8);
    /// ARM and RISC-V can withhold a right from one mode. Elsewhere these three follow from the rights above.
    pub const USER_WRITE: Rights = Rights(16);
    pub const USER_EXECUTE: Rights = Rights(32);
    pub const KERNEL_EXECUTE: Rights = Rights(64);
    /// Whatever is allowed, is allowed in both modes.
    pub const BOTH_MODES: Rights = Rights(8 | 16 | 32 | 64);
    pub const ALL: Rights = Rights(127);
    /// No mapping allows this.
    pub const UNOBTAINABLE: Rights = Rights(128);

    pub fn allow(self, needed: Rights) -> bool {
        self & needed == needed
    }

    pub fn without(self, removed: Rights) -> Rights {
        Rights(self.0 & !removed.0)
    }

    /// These rights if `condition` holds, otherwise none.
    pub fn when(self, condition: bool) -> Rights {
        Rights(self.0 * u8::from(condition))
    }

    /// In the order of the constants, from bit 0 up.
    pub fn bits(self) -> u64 {
        self.0.into()
    }

    pub fn from_bits(bits: u64) -> Rights {
        Rights(bits as u8) & Rights::ALL
    }

    /// Read, write and execute as bits 0 to 2, the order of an EPT exit qualification.
    pub fn rwx_bits(self) -> u64 {
        u64::from(self.0 & 7)
    }
}

impl BitAnd for Rights {
    type Output = Rights;
    fn bitand(self, other: Rights) -> Rights {
        Rights(self.0 & other.0)
    }
}

impl BitOr for Rights {
    type Output = Rights;
    fn bitor(self, other: Rights) -> Rights {
        Rights(self.0 | other.0)
    }
}

/// Prints as `rwxu`, with a dash for each missing right.
impl fmt::Display for Rights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = |(bit, letter): (usize, char)| if self.0 >> bit & 1 == 1 { letter } else { '-' };
        f.write_str(&"rwxu".chars().enumerate().map(letter).collect::<String>())
    }
}

impl Serialize for Rights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum AccessKind {
    Read,
    Write,
    Execute,
}

impl AccessKind {
    pub fn right(self) -> Rights {
        match self {
            AccessKind::Read => Rights::READ,
            AccessKind::Write => Rights::WRITE,
            AccessKind::Execute => Rights::EXECUTE,
        }
    }
}

/// The privilege with which an access is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    User,
    Supervisor,
}

/// One address to translate, and what for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub address: Gva,
    pub kind: AccessKind,
    pub mode: Mode,
}

impl Request {
    /// SMEP and SMAP are off, so a supervisor access needs nothing of the user bit. Nor does a user's fetch under
    /// AArch64; every other format's user bit withholds `USER_EXECUTE` too.
    pub fn needs(&self) -> Rights {
        self.kind.right()
            | match (self.mode, self.kind) {
                (Mode::User, AccessKind::Read) => Rights::USER,
                (Mode::User, AccessKind::Write) => Rights::USER | Rights::USER_WRITE,
                (Mode::User, AccessKind::Execute) => Rights::USER_EXECUTE,
                (Mode::Supervisor, AccessKind::Execute) => Rights::KERNEL_EXECUTE,
                (Mode::Supervisor, _) => Rights::NONE,
            }
    }
}
