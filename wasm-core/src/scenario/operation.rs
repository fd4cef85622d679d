//! The operations of a program, as the file gives them.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::RegionSpec;
use super::reader::{describe, recognize};
use super::spelling::{Address, Number, Permissions, Size};
use crate::events::{Fault, Outcome};
use crate::paging::{Hex, Level, Mode, Role};
use crate::refusal::Refusal;
use crate::schemes::RegisterKey;
use crate::system::EntryEdit;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(tag = "op"))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Op {
    Read(Access),
    Write(Access),
    Execute(Access),
    /// Adds a region to the running process.
    Map(RegionSpec),
    /// The guest OS clears the range's entries, then invalidates it.
    Unmap {
        address: Address,
        size: Size,
    },
    /// The guest OS rewrites the range's entries, then invalidates it.
    Protect {
        address: Address,
        size: Size,
        permissions: Permissions,
    },
    Switch {
        process: Rc<str>,
    },
    /// Makes a copy-on-write child with this name. The parent runs on.
    Fork {
        process: Rc<str>,
    },
    /// Tears down a process; by default the running one.
    Exit {
        process: Option<Rc<str>>,
    },
    /// The guest's INVLPG.
    Invalidate {
        address: Address,
    },
    /// The guest flushes its current address space from the TLB.
    Flush,
    /// One store by the guest to its table, with no invalidation.
    SetEntry(Box<Edit>),
    /// Changes an entry, a word of memory or a register behind everyone's back.
    Poke(Box<Edit>),
    /// Time passes without an access.
    Compute {
        instructions: u64,
    },
    /// Seeded accesses over a region.
    Workload {
        pattern: Pattern,
        region: Rc<str>,
        count: u64,
    },
    Repeat {
        times: u64,
        #[cfg_attr(test, schemars(with = "Vec<Op>"))]
        program: Vec<Value>,
    },
    /// Empties every hardware cache and TLB, free of charge.
    ClearCaches,
    /// Zeroes the counters, and nothing else.
    ResetCounters,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// Reads of one byte, uniform over the region.
    Random,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Access {
    pub address: Address,
    /// In bytes, at most one small page. The default is 1.
    pub size: Option<Size>,
    pub mode: Option<Mode>,
    /// What a write stores, little-endian. Without it, memory keeps its bytes.
    pub value: Option<Number>,
    pub expect: Option<Box<AccessExpectation>>,
}

/// What `pagewalk check` compares, under every scheme.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AccessExpectation {
    physical: Option<Number>,
    value: Option<Number>,
    fault: Option<ExpectedFault>,
    error_code: Option<Number>,
    guest_physical: Option<Number>,
    exit_info: Option<Number>,
}

/// A fault's name, or whether there is any.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum ExpectedFault {
    Any(bool),
    Named(String),
}

impl TryFrom<Value> for ExpectedFault {
    type Error = Refusal;

    fn try_from(value: Value) -> Result<ExpectedFault, Refusal> {
        match &value {
            Value::Bool(any) => Ok(ExpectedFault::Any(*any)),
            Value::String(name) => {
                recognize("fault", name, Fault::NAMES).map(|name| ExpectedFault::Named(name.to_owned()))
            }
            _ => Err(Refusal::new(
                format!("Expected a fault, but found {}.", describe(&value)),
                "Use its name, such as \"page-fault\".",
            )),
        }
    }
}

impl AccessExpectation {
    /// Each key that `outcome` does not meet, with what was expected and what came.
    pub fn unmet(&self, outcome: Outcome) -> Vec<(&'static str, String, String)> {
        let actual = serde_json::to_value(outcome).expect("an outcome is plain data");
        let fault = actual["fault"].as_str();
        let found = |key: &str| actual[key].as_str().or(fault).unwrap_or("no fault").to_owned();
        let numbers = [
            ("physical", self.physical),
            ("value", self.value),
            ("errorCode", self.error_code),
            ("guestPhysical", self.guest_physical),
            ("exitInfo", self.exit_info),
        ];
        let expected_fault = match &self.fault {
            Some(ExpectedFault::Named(name)) => Some(name.as_str()),
            Some(ExpectedFault::Any(true)) => fault.is_none().then_some("a fault"),
            Some(ExpectedFault::Any(false)) => Some("no fault"),
            None => None,
        };
        let expected =
            numbers.into_iter().filter_map(|(key, number)| Some((key, Hex(number?.0).to_string())));
        let expected = expected.chain(expected_fault.map(|name| ("fault", name.to_owned())));
        expected
            .map(|(key, expected)| (key, expected, found(key)))
            .filter(|(_, expected, found)| expected != found)
            .collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// The guest's entry for `address`.
    #[default]
    Guest,
    /// The host's entry for `guestPhysical`, or for whatever `address` maps to.
    Host,
    /// The shadow entry for `address`.
    Shadow,
    /// `size` bytes at `physical`.
    Memory,
    /// The one that `register` names.
    Register,
}

/// Which word to change, and how.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Edit {
    pub target: Option<Target>,
    pub address: Option<Address>,
    /// With `address`, aims at the host's entry for that level's guest table rather than for the data.
    pub guest_level: Option<Level>,
    pub guest_physical: Option<Number>,
    pub physical: Option<Number>,
    pub size: Option<Size>,
    pub register: Option<RegisterKey>,
    /// 1 is the last. The default is wherever the walk ends.
    pub level: Option<Level>,
    /// The whole new word.
    value: Option<Number>,
    /// A new frame number.
    frame: Option<Number>,
    /// A bit to invert, counting from 0.
    flip: Option<u8>,
    present: Option<bool>,
    readable: Option<bool>,
    writable: Option<bool>,
    executable: Option<bool>,
    user: Option<bool>,
    accessed: Option<bool>,
    dirty: Option<bool>,
    global: Option<bool>,
    huge: Option<bool>,
}

impl Edit {
    pub fn change(&self) -> EntryEdit {
        let flags = [
            ("present", Role::Present, self.present),
            ("readable", Role::Read, self.readable),
            ("writable", Role::Write, self.writable),
            ("executable", Role::Execute, self.executable),
            ("user", Role::User, self.user),
            ("accessed", Role::Accessed, self.accessed),
            ("dirty", Role::Dirty, self.dirty),
            ("global", Role::Global, self.global),
            ("huge", Role::Huge, self.huge),
        ];
        EntryEdit {
            value: self.value.map(|value| value.0),
            frame: self.frame.map(|frame| frame.0),
            flags: flags.into_iter().filter_map(|(key, role, on)| Some((key, role, on?))).collect(),
            flip: self.flip,
        }
    }

    /// Refuses an edit that changes nothing, or whose keys do not suit its target.
    pub(super) fn check(&self, by_guest: bool) -> Result<(), Refusal> {
        let target = self.target.unwrap_or_default();
        if by_guest && target != Target::Guest {
            return Err(Refusal::new(
                "The guest cannot write that.",
                "Use \"poke\" in place of \"set-entry\".",
            )
            .at("target"));
        }
        let given = [
            ("address", self.address.is_some()),
            ("guestLevel", self.guest_level.is_some()),
            ("guestPhysical", self.guest_physical.is_some()),
            ("physical", self.physical.is_some()),
            ("size", self.size.is_some()),
            ("register", self.register.is_some()),
            ("level", self.level.is_some()),
        ];
        // The first is required.
        let keys: &[&str] = match target {
            Target::Guest | Target::Shadow => &["address", "level"],
            Target::Host if self.guest_physical.is_some() => &["guestPhysical", "level"],
            Target::Host => &["address", "guestLevel", "level"],
            Target::Memory => &["physical", "size"],
            Target::Register => &["register"],
        };
        if let Some((key, _)) = given.iter().find(|(key, given)| *given && !keys.contains(key)) {
            let hint = format!("This target takes: {}. Set \"target\" for another.", keys.join(", "));
            return Err(Refusal::new(format!("\"{key}\" does not suit the target."), hint).at(*key));
        }
        if !given.contains(&(keys[0], true)) {
            return Err(serde::de::Error::missing_field(keys[0]));
        }
        let EntryEdit { value, frame, flags, flip } = self.change();
        if value.or(frame).is_none() && flags.is_empty() && flip.is_none() {
            return Err(Refusal::new(
                "This changes nothing.",
                "Add \"value\", \"frame\", \"flip\" or a flag such as \"writable\": false.",
            ));
        }
        Ok(())
    }
}
