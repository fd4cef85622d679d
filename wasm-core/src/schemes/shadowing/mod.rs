//! Shadow tables and their upkeep, after KVM's MMU. Every scheme that shadows is built on this.
//!
//! Each guest table in use has a mirror: a shadow table with the same indices. Under a huge guest page
//! that the host backs with smaller ones hang fragment tables, which mirror nothing.

mod fill;
mod sync;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Protection, Register, RegisterKey, Tree};
use crate::events::{Actor, Flow, Layer, Recorder, TableRef, Trap};
use crate::hardware::{Cursor, End, Lookup, Mmu, Translation};
use crate::memory::TableAllocator;
use crate::paging::{Format, Gpa, Hex, Hpa, Level, Meaning, Request, Space, formats};
use crate::refusal::Refusal;
use crate::system::{Context, Platform};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncPolicy {
    WriteProtect,
    Unsync,
}

/// A guest table, and the level at which it is used: a table that maps itself has several.
type MirrorKey = (Gpa, Level);

#[derive(Clone, Debug)]
struct Mirror {
    table: TableRef,
    protection: Protection,
    /// The address space that last filled it.
    owner: Gpa,
    /// Shadow entries that have pointed to it. Some may have been dropped since.
    links: Vec<TableRef>,
}

#[derive(Clone, Debug)]
pub struct Shadowing {
    format: Rc<Format>,
    policy: SyncPolicy,
    /// The register from which hardware walks.
    root: u64,
    tables: TableAllocator,
    mirrors: BTreeMap<MirrorKey, Mirror>,
    fragments: BTreeSet<u64>,
}

fn key_of(guest_table: TableRef) -> MirrorKey {
    (Gpa(guest_table.address.0), guest_table.level)
}

impl Shadowing {
    /// Starts with an empty root for the address space that is running.
    pub fn new(cx: &mut Context, policy: SyncPolicy) -> Flow<Shadowing> {
        let format = Rc::new(formats::shadow(&cx.formats.guest));
        cx.check_direct_mapping(&format)?;
        let tables = TableAllocator::new(cx.host_zones.private.clone(), &format, cx.seed, "shadow tables");
        let mut shadowing = Shadowing {
            format,
            policy,
            root: 0,
            tables,
            mirrors: BTreeMap::new(),
            fragments: BTreeSet::new(),
        };
        shadowing.select_root(cx, cx.hardware.registers.guest_root)?;
        Ok(shadowing)
    }

    #[inline(always)]
    pub fn root_cursor(&self) -> Cursor {
        Cursor::root(Layer::Shadow, &self.format, self.root, Space::HostPhysical)
    }

    #[inline(always)]
    pub fn walk_from<R: Recorder>(
        &self,
        mmu: &mut Mmu<R>,
        request: Request,
        start: Cursor,
    ) -> Result<Translation, Trap> {
        self.translation(mmu.direct(Lookup::of(request, &self.format), start)?)
    }

    #[inline(always)]
    fn translation(&self, end: End) -> Result<Translation, Trap> {
        let page = end.page_or_fault(&self.format, Layer::Shadow)?;
        Ok(Translation { guest_size: page.size.max(formats::guest_size_in(end.entry)), ..page })
    }

    pub fn select_root(&mut self, platform: &Platform, root: Gpa) -> Flow {
        self.root = self.mirror(platform.guest_root(root, Default::default()), root)?.table.address.0;
        Ok(())
    }

    pub fn bytes_held(&self) -> u64 {
        self.tables.bytes_held()
    }

    pub fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree> {
        let running = root == platform.hardware.registers.guest_root;
        let root = if running {
            self.root
        } else {
            self.mirrors.get(&(root, self.format.root_level()))?.table.address.0
        };
        Some(Tree { layer: Layer::Shadow, format: self.format.clone(), root: Hpa(root) })
    }

    pub fn protection_of(&self, guest_table: TableRef) -> Protection {
        self.mirrors.get(&key_of(guest_table)).map_or(Protection::Writable, |mirror| mirror.protection)
    }

    pub fn root_register(&mut self) -> Register<'_> {
        let meaning = "The root of the shadow table, which is all that the hardware walks.";
        Register {
            key: RegisterKey::ShadowRoot,
            label: "sCR3",
            meaning,
            space: Some(Space::HostPhysical),
            value: &mut self.root,
        }
    }

    /// Destroys the mirrors of a guest table, and the entries that point to them.
    pub fn forget(&mut self, cx: &mut Context, guest_table: Gpa) -> Flow {
        for level in self.format.levels() {
            let Some(Mirror { table, links, .. }) = self.mirrors.remove(&(guest_table, level)) else {
                continue;
            };
            for link in links {
                if self.format.meaning(link.level, cx.load(&self.format, link))
                    == Meaning::Table(table.address.0)
                {
                    self.put(cx, link, 0)?;
                }
            }
            self.free_table(cx, table)?;
        }
        Ok(())
    }

    fn mirror(&mut self, guest_table: TableRef, owner: Gpa) -> Result<&mut Mirror, Refusal> {
        let key = key_of(guest_table);
        if !self.mirrors.contains_key(&key) {
            let address = Hex(self.tables.allocate(&self.format, guest_table.level)?);
            let table = TableRef { layer: Layer::Shadow, address, space: Space::HostPhysical, ..guest_table };
            self.mirrors
                .insert(key, Mirror { table, protection: Protection::Writable, owner, links: Vec::new() });
        }
        Ok(self.mirrors.get_mut(&key).expect("it was just made"))
    }

    /// Writes a shadow entry unless it holds `entry` already, and returns whether it did.
    fn put(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow<bool> {
        let old = cx.load(&self.format, at);
        if old != entry {
            cx.store(Actor::Hypervisor, &self.format, at, entry)?;
            self.free_fragment(cx, at, old)?;
        }
        Ok(old != entry)
    }

    /// Frees what hung under `entry`, if that is a fragment table.
    fn free_fragment(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        match self.format.meaning(at.level, entry) {
            Meaning::Table(table) if self.fragments.remove(&table) => self.free_table(cx, at.below(table)),
            _ => Ok(()),
        }
    }

    fn free_table(&mut self, cx: &mut Context, table: TableRef) -> Flow {
        if table.level > Level::LEAF && !self.fragments.is_empty() {
            for index in 0..self.format.entries(table.level) {
                let at = table.at_index(&self.format, index);
                self.free_fragment(cx, at, cx.load(&self.format, at))?;
            }
        }
        cx.hardware.memory.clear(Hpa(table.address.0), self.format.table_block());
        // The frame will be reused, so no cached pointer may outlive it.
        cx.hardware.walk_cache.drop_where(|pointer| pointer.table.0 == table.address.0);
        self.tables.free(&self.format, table.level, table.address.0);
        cx.spend(1)
    }
}
