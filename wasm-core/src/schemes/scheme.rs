use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{AnyScheme, Options, Setting};
use crate::events::{Failure, Flow, Holdings, Layer, TableRef};
use crate::paging::{Format, Gpa, Gva, Hpa, Request, Space};
use crate::system::{Backend, Context, Platform};

/// What forms, messages and the schema need to know about a scheme.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SchemeInfo {
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    #[cfg_attr(test, ts(as = "Vec<Setting>"))]
    pub settings: &'static [Setting],
    /// Whether there is a hypervisor beneath the guest.
    #[serde(skip)]
    pub virtualized: fn(&Options) -> bool,
    /// Called once the guest's tables are set up. Nothing that it does is counted.
    #[serde(skip)]
    pub start: fn(&Options, &mut Context) -> Flow<AnyScheme>,
}

/// What becomes of a failed translation.
#[derive(Clone, Copy, Debug)]
pub enum Resolution {
    Retry,
    /// It goes to its usual owner: the guest OS, or for a host fault the hypervisor.
    Pass(Failure),
    Abandon(Failure),
}

/// Tables that a scheme keeps beside the guest's, indexed by virtual address.
pub struct Tree {
    pub layer: Layer,
    pub format: Rc<Format>,
    pub root: Hpa,
}

impl Tree {
    pub fn root_for(&self, address: Gva) -> TableRef {
        TableRef::root(self.layer, &self.format, self.root.0, Space::HostPhysical, address.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Protection {
    #[default]
    Writable,
    ReadOnly,
    /// Writable, although it is shadowed.
    Unsynced,
}

/// How the hypervisor treats one guest table.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableNote {
    pub protection: Protection,
}

/// How a `poke` names a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename = "Register", rename_all = "camelCase")]
pub enum RegisterKey {
    GuestRoot,
    HostRoot,
    ShadowRoot,
}

/// A register that a person can see and poke.
pub struct Register<'a> {
    pub key: RegisterKey,
    pub label: &'static str,
    pub meaning: &'static str,
    /// None if it holds a plain number.
    pub space: Option<Space>,
    pub value: &'a mut u64,
}

/// The software half of a scheme. Its walk is an inherent method, generic over the recorder.
pub trait Scheme: Backend {
    /// Sees every failed translation first.
    fn intercept(&mut self, _cx: &mut Context, _request: Request, failure: Failure) -> Flow<Resolution> {
        Ok(Resolution::Pass(failure))
    }

    /// The program is about to change `bytes` at `address`, which might lie in one of its own tables.
    fn before_data_write(&mut self, _cx: &mut Context, _address: Gpa, _bytes: u64) -> Flow {
        Ok(())
    }

    fn add_holdings(&self, _holdings: &mut Holdings) {}

    /// The scheme's own tables for the address space at `root`.
    fn tree(&self, _platform: &Platform, _root: Gpa) -> Option<Tree> {
        None
    }

    fn note_on(&self, _guest_table: TableRef) -> Option<TableNote> {
        None
    }

    fn registers(&mut self) -> Vec<Register<'_>> {
        Vec::new()
    }
}
