//! The steps of the machine around the walk: replacement, interrupts between cores, sharing and migration.

use serde::{Deserialize, Serialize};

use super::Phase;
use crate::paging::{Gpa, Gva, Hex, Hpa};

/// How a victim is chosen when no frame is free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Policy {
    /// The first page from the hand on that has not been used since the hand last passed.
    #[default]
    #[serde(rename = "clock")]
    Clock,
    /// The page that came in first.
    Fifo,
    /// The page whose last use is longest ago.
    Lru,
    /// The page whose next use is furthest ahead.
    Opt,
    #[serde(rename = "random")]
    Random,
}

/// Something that happens to a page because frames are short.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PagingStep {
    /// Otherwise the guest's OS does it.
    pub by_host: bool,
    /// The host knows it only of a page that a program has used.
    pub address: Option<Gva>,
    /// A gPA for the guest, and an hPA for the host.
    pub frame: Hex,
    pub what: Paging,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Paging {
    /// The clock's hand passes a page that has been used.
    SecondChance,
    Victim {
        policy: Policy,
        dirty: bool,
    },
    SwapOut,
    SwapIn,
    /// The guest is about to write out a page that the host has evicted.
    Double,
}

/// One step of an interrupt between cores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ipi {
    pub from: u8,
    pub to: u8,
    pub cause: IpiCause,
    pub stage: IpiStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum IpiCause {
    /// The OS has changed a present entry.
    Shootdown,
    /// What a scheme's registers describe has changed.
    Registers,
    /// The hypervisor has changed a present entry.
    Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum IpiStage {
    Sent,
    Received,
    /// `waiting` more cores have yet to answer.
    Acknowledged {
        waiting: u8,
    },
    /// None is sent: the core ran the address space earlier, and will flush it when it next does.
    Deferred,
}

/// The host shares frames, or follows a guest's writes.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum HostStep {
    /// Of the `pages` compared, `equal` can share `frames` frames, which frees `freed`.
    Compared {
        pages: u64,
        equal: u64,
        frames: u64,
        freed: u64,
    },
    /// A merged page is written. `copy` is none if no other page had its frame any more.
    Unshared {
        page: Gpa,
        copy: Option<Hpa>,
    },
    /// The page will be copied in the next round.
    Logged {
        page: Gpa,
    },
    /// The hypervisor reads and empties hardware's log.
    LogDrained {
        pages: u64,
    },
    Copied {
        phase: Phase,
        round: u64,
        pages: u64,
    },
}
