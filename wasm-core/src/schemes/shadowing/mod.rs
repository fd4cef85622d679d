//! Shadow tables and their upkeep. Every scheme that shadows is built on this.
//!
//! Each guest table in use has a mirror: a shadow table with the same indices. To an outer hypervisor
//! the inner one is just such a guest, whose host tables it mirrors in the same way.

mod complete;
mod fill;
mod sync;

use std::collections::BTreeMap;

use super::direct::DirectTables;
use super::{Protection, Register, RegisterKey, Tree};
use crate::events::{Flow, Layer, TableRef};
use crate::hardware::Cursor;
use crate::input_error::InputError;
use crate::paging::{Format, Gpa, Hex, Hpa, Level, Meaning, Space};
use crate::system::{Context, Platform};

/// How a shadow hears of changes to the guest's leaf tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncPolicy {
    /// Every write to a shadowed table exits.
    WriteProtect,
    /// A leaf table is left writable from its first write until the next flush.
    Unsync,
    /// Linux 6.1's form of `Unsync`, which prefetches entries, and updates those that the textbook's drops.
    Kvm,
}

/// A guest table, and the level at which it is used: a table that maps itself has several.
pub type MirrorKey = (Gpa, Level);

/// A table that stands in for one of the guest's.
#[derive(Clone, Debug)]
pub struct Mirror {
    pub table: TableRef,
    /// The root of the address space that last filled it.
    pub owner: Gpa,
    protection: Protection,
    /// Shadow entries that have pointed to it. Some may have been dropped since.
    links: Vec<TableRef>,
}

impl Mirror {
    pub fn new(table: TableRef, owner: Gpa) -> Mirror {
        Mirror { table, owner, protection: Protection::Writable, links: Vec::new() }
    }
}

/// One table kept equal to two others, one after the other.
#[derive(Clone, Debug)]
pub struct Shadowing {
    pub tables: DirectTables,
    /// The register from which hardware walks.
    pub root: u64,
    policy: SyncPolicy,
    mirrors: BTreeMap<MirrorKey, Mirror>,
}

pub fn key_of(guest_table: TableRef) -> MirrorKey {
    (Gpa(guest_table.address.0), guest_table.level)
}

/// The guest entry that the entry `at` of a mirror stands in for.
pub fn original_of(key: MirrorKey, at: TableRef) -> TableRef {
    TableRef { layer: Layer::Guest, address: Hex(key.0.0), space: Space::GuestPhysical, ..at }
}

impl Shadowing {
    pub fn of_guest(platform: &Platform, format: Format, policy: SyncPolicy) -> Flow<Shadowing> {
        let tables = DirectTables::of_guest(platform, format, Layer::Shadow)?;
        Ok(Shadowing { tables, root: 0, policy, mirrors: BTreeMap::new() })
    }

    /// Folds the host's table and the outer one. It starts with an empty root.
    pub fn of_host(platform: &Platform) -> Flow<Shadowing> {
        let (tables, policy) = (DirectTables::of_host(platform), SyncPolicy::WriteProtect);
        let mut shadowing = Shadowing { tables, root: 0, policy, mirrors: BTreeMap::new() };
        let root = platform.physical_root(Layer::Host, 0).expect("there is a host beneath the guest");
        shadowing.root = shadowing.mirror(root, Gpa(0))?.table.address.0;
        Ok(shadowing)
    }

    /// The layer whose tables it mirrors.
    fn watched(&self) -> Layer {
        if self.tables.layer == Layer::Folded { Layer::Host } else { Layer::Guest }
    }

    #[inline(always)]
    pub fn root_cursor(&self) -> Cursor {
        Cursor::root(self.tables.layer, &self.tables.format, self.root, Space::HostPhysical)
    }

    pub fn select_root(&mut self, platform: &Platform, root: Gpa) -> Flow {
        self.root = self.mirror(platform.guest_root(root, Default::default()), root)?.table.address.0;
        Ok(())
    }

    pub fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree<'_>> {
        let format = self.tables.format.clone();
        let mirror = self.mirrors.get(&(root, format.root_level()))?;
        let running = root == platform.hardware.cpu.registers.guest_root;
        Some(Tree {
            layer: Layer::Shadow,
            format,
            frames: &self.tables.allocator.frames,
            root: Hpa(if running { self.root } else { mirror.table.address.0 }),
        })
    }

    pub fn mirror_of(&self, guest_table: TableRef) -> Option<&Mirror> {
        self.mirrors.get(&key_of(guest_table))
    }

    pub fn protection_of(&self, guest_table: TableRef) -> Protection {
        self.mirror_of(guest_table).map_or(Protection::Writable, |mirror| mirror.protection)
    }

    pub fn root_register(&mut self) -> Register<'_> {
        Register::address(RegisterKey::ShadowRoot, "sCR3", &mut self.root, "The root of the shadow table.")
    }

    /// The shadow entries that point to the mirror of `guest_table`.
    pub fn links_to(&self, platform: &Platform, guest_table: TableRef) -> Vec<TableRef> {
        let Some(Mirror { table, links, .. }) = self.mirror_of(guest_table) else { return Vec::new() };
        let holds = |link: &TableRef| {
            self.tables.format.meaning(link.level, self.tables.load(platform, *link))
                == Meaning::Table(table.address.0)
        };
        links.iter().copied().filter(holds).collect()
    }

    /// Destroys the mirrors of a guest table, and the entries that point to them.
    pub fn forget(&mut self, cx: &mut Context, guest_table: Gpa) -> Flow {
        for level in self.tables.format.levels() {
            let links =
                self.links_to(cx, TableRef { level, ..cx.guest_root(guest_table, Default::default()) });
            if let Some(mirror) = self.mirrors.remove(&(guest_table, level)) {
                self.tables.free(cx, mirror.table)?;
                self.drop_entries(cx, links)?;
            }
        }
        Ok(())
    }

    pub fn destroy(&mut self, cx: &mut Context) -> Flow {
        std::mem::take(&mut self.mirrors).values().try_for_each(|mirror| self.tables.free(cx, mirror.table))
    }

    fn mirror(&mut self, guest_table: TableRef, owner: Gpa) -> Result<&mut Mirror, InputError> {
        let key = key_of(guest_table);
        if !self.mirrors.contains_key(&key) {
            self.mirrors.insert(key, Mirror::new(self.tables.allocate(guest_table)?, owner));
        }
        Ok(self.mirrors.get_mut(&key).expect("it was just made"))
    }
}
