//! How a scheme describes its memory to the Memory view, and its hash tables to the Tables view.
use std::ops::Range;

use serde::Serialize;

use crate::events::{Layer, TableRef};
use crate::paging::{Hex, PageSize, Space};
use crate::system::Platform;

/// A contiguous structure in memory, such as a TEA.
#[derive(Clone, Debug)]
pub struct Area {
    pub name: String,
    pub kind: AreaKind,
    pub space: Space,
    pub addresses: Range<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum AreaKind {
    /// Entries that a walk reads.
    Entries,
    Tags,
    Other,
}

impl Area {
    pub fn physical(name: &str, kind: AreaKind, addresses: Range<u64>) -> Area {
        Area { name: name.to_owned(), kind, space: Space::HostPhysical, addresses }
    }

    /// Entries of `layer`, in the space where its tables lie.
    pub fn of_entries(platform: &Platform, layer: Layer, name: String, addresses: Range<u64>) -> Area {
        Area { name, kind: AreaKind::Entries, space: layer.space(&platform.formats), addresses }
    }

    /// The leaf tables that each hypervisor keeps side by side.
    pub fn of_hosts(platform: &Platform, name: &str) -> impl Iterator<Item = Area> {
        [(Layer::Host, "host"), (Layer::Outer, "outer")].into_iter().filter_map(move |(layer, owner)| {
            let host = platform.hypervisor(layer)?;
            let tables = host.linear_tables(host.setup.leaf_level, 0..host.guest_space());
            (!tables.is_empty()).then(|| Area::of_entries(platform, layer, format!("{owner} {name}"), tables))
        })
    }
}

/// The hash table for pages of one size.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HashedTable {
    pub size: PageSize,
    pub used: u64,
    /// While it grows, the old ways and then the new.
    pub ways: Vec<HashedWay>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HashedWay {
    pub number: u8,
    pub address: Hex,
    pub length: u64,
    /// Some of its slots, in order.
    pub slots: Vec<HashedSlot>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HashedSlot {
    pub index: u64,
    /// The first address that it maps, unless it is empty.
    pub start: Option<Hex>,
    pub entries: u64,
    /// The entry of the software's own record that stands for its first one.
    pub entry: Option<TableRef>,
    /// The address in focus hashes to it; and it has that address's tag.
    pub probed: bool,
    pub matches: bool,
    /// Every slot between the one listed before it and this one is empty.
    pub follows_empty: bool,
}
