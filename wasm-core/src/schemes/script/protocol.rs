//! What the core and the interpreter say to each other. Both are built with this file.
//!
//! Values cross as lists of words. A range is its start, end, offset and rights, and "nothing" is an empty list.

use serde::{Deserialize, Serialize};

pub type Words = Vec<u64>;

/// The functions of a script that the machine calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Hook {
    Miss,
    HostMiss,
    Map,
    Unmap,
    HostMap,
    HostUnmap,
    Switch,
}

impl Hook {
    /// In order, each with its function's name and its parameter.
    pub const ALL: [(Hook, &str, &str); 7] = [
        (Hook::Miss, "on_miss", "va"),
        (Hook::HostMiss, "on_host_miss", "gpa"),
        (Hook::Map, "on_map", "range"),
        (Hook::Unmap, "on_unmap", "range"),
        (Hook::HostMap, "on_host_map", "range"),
        (Hook::HostUnmap, "on_host_unmap", "range"),
        (Hook::Switch, "on_switch", ""),
    ];
}

macro_rules! calls {
    ($($call:ident),* $(,)?) => {
        /// What a script asks of the machine. Those about a structure have its number as their first word.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Call {
            $($call),*
        }

        #[allow(dead_code, reason = "only the core turns numbers into calls")]
        impl Call {
            pub const ALL: &[Call] = &[$(Call::$call),*];
        }
    };
}

calls! {
    Walk, GuestWalk, HostWalk, Host, Locate, GuestNeighbours, HostNeighbours, Allows, Fault, ReadMemory,
    GuestRoot, HostRoot, PageSize, Space, Say,
    ReadRegisters, WriteRegisters, ReadRows, WriteRow, LookUp, Insert, Forget,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScriptError {
    pub message: String,
    pub hint: String,
    /// From 1.
    pub line: usize,
}
