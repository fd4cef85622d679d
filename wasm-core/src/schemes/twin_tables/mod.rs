//! Beside each guest table, a twin that holds host addresses and follows every store: TPT's dual tables (§4.2), and Xen's only ones.

mod faults;
mod frame_arrays;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use super::Tree;
use super::deferring::Leaves;
use crate::events::{Actor, Flow, Layer, TableRef};
use crate::paging::{Gpa, Hpa, Layout, Level, Meaning, formats};
use crate::schemes::direct::DirectTables;
use crate::schemes::reverse_map::ReverseMap;
use crate::schemes::shadowing::{Mirror, MirrorKey, key_of, original_of};
use crate::system::{Context, Platform, Remedy};

pub use frame_arrays::{FrameArrays, OWNER, TAG_BYTES, VM_TAGS, WHOLE};
pub use view::{MapRow, TagRow};

/// Copies of the guest's tables that hold host addresses.
#[derive(Clone, Debug)]
pub struct Twins {
    pub tables: DirectTables,
    pub arrays: FrameArrays,
    twins: BTreeMap<MirrorKey, Mirror>,
    /// The guest's leaves, by guest frame. It is made when the host first takes one.
    reverse_map: Option<ReverseMap<TableRef>>,
}

/// The accessed and dirty bits of `entry`, moved to their places in another kind of entry.
fn marks_in(to: &Layout, from: &Layout, entry: u64) -> u64 {
    let moved = |from_mask: u64, to_mask| if entry & from_mask != 0 { to_mask } else { 0 };
    moved(from.accessed, to.accessed) | moved(from.dirty, to.dirty)
}

impl Twins {
    pub fn new(cx: &mut Context, writer: Actor, mut arrays: FrameArrays) -> Flow<Twins> {
        let mut tables = DirectTables::of_guest(cx, formats::twin(&cx.formats.guest), Layer::Twin)?;
        tables.writer = writer;
        if !arrays.defer_all(cx) {
            // Each backed page is entered in the arrays, and at least half of them in a twin too.
            cx.foresee(cx.host.as_ref().map_or(0, |host| 2 * host.eager_pages()))?;
            arrays.enter_all(cx)?;
        }
        Ok(Twins { tables, arrays, twins: BTreeMap::new(), reverse_map: None })
    }

    /// `loaded` is the register from which hardware walks, which a poke may have changed.
    pub fn tree(&self, platform: &Platform, root: Gpa, loaded: u64) -> Option<Tree<'_>> {
        let own = self.root_of(root)?;
        let root = if root == platform.hardware.cpu.registers.guest_root { Hpa(loaded) } else { own };
        Some(Tree {
            layer: Layer::Twin,
            format: self.tables.format.clone(),
            root,
            frames: &self.tables.allocator.frames,
        })
    }

    /// The level at which the guest's table at `address` is in use, if it is.
    pub fn level_of(&self, address: Gpa) -> Option<Level> {
        self.tables.format.levels().find(|&level| self.twins.contains_key(&(address, level)))
    }

    pub fn root_of(&self, root: Gpa) -> Option<Hpa> {
        self.twins.get(&(root, self.tables.format.root_level())).map(|twin| Hpa(twin.table.address.0))
    }

    /// The guest's entry, with the marks that hardware has set in either copy.
    pub fn merged_entry(&self, platform: &Platform, at: TableRef) -> u64 {
        let guest = &platform.formats.guest;
        let entry = platform.load(guest, at);
        let Some(twin) = self.twins.get(&key_of(at)).filter(|_| guest.is_present(entry)) else {
            return entry;
        };
        entry
            | marks_in(
                guest.layout(at.level, entry),
                self.tables.format.leaf(Level::LEAF),
                self.marks_under(platform, twin.table.for_input(at.input.0)),
            )
    }

    fn marks_under(&self, platform: &Platform, at: TableRef) -> u64 {
        match self.tables.fragment_under(platform, at) {
            Some(fragment) => self
                .tables
                .entries(fragment)
                .fold(0, |marks, piece| marks | self.marks_under(platform, piece)),
            None => self.tables.load(platform, at),
        }
    }

    /// Gives the address space at `root` twins for all its tables.
    pub fn build(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        let table = cx.guest_root(root, Default::default());
        self.touch_below(cx, table, &mut BTreeSet::new())?;
        cx.in_one_step(self.tables.writer, Layer::Twin, |cx| self.twin_of(cx, table, root).map(drop))
    }

    /// The second write, after the guest has stored to its own entry `at`.
    pub fn follow_store(&mut self, cx: &mut Context, at: TableRef) -> Flow {
        if !self.twins.contains_key(&key_of(at)) {
            return Ok(());
        }
        self.touch(cx, at, &mut BTreeSet::new())?;
        self.copy(cx, at, cx.load(&cx.formats.guest, at))
    }

    /// Writes the twin of `at` again if it is out of date.
    pub fn refresh(&mut self, cx: &mut Context, at: TableRef) -> Flow {
        let (format, entry) = (cx.formats.guest.clone(), self.merged_entry(cx, at));
        // The twin may be about to go, and with it the only record that the page is dirty.
        if cx.paging.is_some() && entry != cx.load(&format, at) {
            cx.overwrite(&format, at, entry);
        }
        self.copy(cx, at, entry)
    }

    /// Writes again the twins of the pages whose host frames have changed.
    pub fn follow_address_map(&mut self, cx: &mut Context) -> Flow {
        let (Some(changed), Some(map)) = (self.arrays.changed.replace(Vec::new()), &self.reverse_map) else {
            return self.refresh_all(cx);
        };
        let guest = cx.formats.guest.clone();
        let mut leaves = BTreeSet::new();
        for range in changed {
            // A huge page of the guest's may start before the host's page does.
            let around = guest.page_sizes().map(|size| size.base(range.start)).map(|start| start..start + 1);
            leaves.extend(around.chain([range.clone()]).flat_map(|frames| map.entries(frames)));
        }
        leaves.into_iter().try_for_each(|at| self.refresh(cx, at))
    }

    fn refresh_all(&mut self, cx: &mut Context) -> Flow {
        cx.foresee(self.tables.deferred_entries)?;
        self.reverse_map = Some(ReverseMap::new(Vec::new()));
        self.entries_of(None).into_iter().try_for_each(|(key, table)| {
            self.tables.entries(table).try_for_each(|at| self.refresh(cx, original_of(key, at)))
        })
    }

    /// Keeps the marks that hardware set in the twins of an address space that is about to lose them.
    pub fn merge_marks(&self, cx: &mut Context, root: Gpa) -> Flow {
        for (key, table) in self.entries_of(Some(root)) {
            for at in self.tables.entries(table).map(|at| original_of(key, at)) {
                let entry = self.merged_entry(cx, at);
                if entry != cx.load(&cx.formats.guest, at) {
                    cx.store_own_entry(at, entry)?;
                }
            }
        }
        Ok(())
    }

    pub fn release(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        for (key, table) in self.entries_of(Some(root)) {
            self.twins.remove(&key);
            self.tables.free(cx, table)?;
        }
        Ok(())
    }

    pub fn forget(&mut self, cx: &mut Context, guest_table: Gpa) -> Flow {
        self.tables.format.levels().try_for_each(|level| {
            self.twins.remove(&(guest_table, level)).map_or(Ok(()), |twin| self.tables.free(cx, twin.table))
        })
    }

    /// The guest touches a frame that has no entry in its address map, so that the host backs it. A
    /// merged frame has no tag, so that page gets one of its own.
    pub fn touch_frame(&mut self, cx: &mut Context, address: Gpa) -> Flow {
        if self.arrays.look_up(cx, address).is_some()
            || !cx.host.as_ref().is_some_and(|host| host.owes(address))
        {
            return Ok(());
        }
        let remedy = if cx.is_merged(address) {
            Remedy::AllowWrite(address)
        } else {
            Remedy::Back(Layer::Host, address)
        };
        cx.exit(Remedy::exit_reason(Some(remedy)))?;
        cx.mend(&mut self.arrays, remedy)
    }

    /// Touches all that the guest entry `at` newly maps. Tables that loop or alias are `seen` once.
    fn touch(&mut self, cx: &mut Context, at: TableRef, seen: &mut BTreeSet<MirrorKey>) -> Flow {
        let guest = cx.formats.guest.clone();
        cx.spend(1)?;
        match guest.meaning(at.level, cx.load(&guest, at)) {
            Meaning::Table(table) if !self.twins.contains_key(&key_of(at.below(table))) => {
                self.touch_below(cx, at.below(table), seen)
            }
            Meaning::Page(frame) => {
                let (bytes, step) = (guest.span(at.level).bytes(), cx.smallest_backing().bytes());
                (0..bytes.div_ceil(step)).try_for_each(|page| self.touch_frame(cx, Gpa(frame + page * step)))
            }
            _ => Ok(()),
        }
    }

    fn touch_below(&mut self, cx: &mut Context, table: TableRef, seen: &mut BTreeSet<MirrorKey>) -> Flow {
        // Nobody would back the frames of a dump that has a host of its own.
        if cx.host.is_none() || cx.certain_placement(Layer::Host).is_some() || !seen.insert(key_of(table)) {
            return Ok(());
        }
        self.tables.entries(table).try_for_each(|at| self.touch(cx, at, seen))
    }

    /// The twin tables of one address space, or of all.
    fn entries_of(&self, root: Option<Gpa>) -> Vec<(MirrorKey, TableRef)> {
        let owned = self.twins.iter().filter(|(_, twin)| root.is_none_or(|root| root == twin.owner));
        owned.map(|(&key, twin)| (key, twin.table)).collect()
    }

    fn twin_of(&mut self, cx: &mut Context, guest_table: TableRef, owner: Gpa) -> Flow<TableRef> {
        if let Some(twin) = self.twins.get(&key_of(guest_table)) {
            return Ok(twin.table);
        }
        let table = self.tables.allocate(guest_table)?;
        self.claim(cx, table)?;
        self.twins.insert(key_of(guest_table), Mirror::new(table, owner));
        if self.tables.leaves_of(cx, guest_table).is_some_and(|leaves| self.defer(cx, table, &leaves)) {
            return Ok(table);
        }
        cx.in_one_step(self.tables.writer, Layer::Twin, |cx| {
            self.tables.entries(guest_table).try_for_each(|at| match cx.load(&cx.formats.guest, at) {
                0 => Ok(()),
                entry => self.copy(cx, at, entry),
            })
        })?;
        Ok(table)
    }

    fn defer(&mut self, cx: &mut Context, table: TableRef, leaves: &Leaves) -> bool {
        let marks =
            marks_in(self.tables.format.leaf(table.level), cx.formats.guest.leaf(leaves.level), leaves.entry);
        cx.formats.guest.is_present(leaves.entry) && self.tables.defer(cx, table, leaves, marks, None)
    }

    /// Twin tables are frames of the VM's like any other, so they need its tag.
    fn claim(&self, cx: &mut Context, table: TableRef) -> Flow {
        self.arrays.tag(cx, Hpa(table.address.0), self.tables.format.table_block(), self.arrays.own_tag);
        cx.spend(1)
    }

    fn copy(&mut self, cx: &mut Context, original: TableRef, entry: u64) -> Flow {
        let Some(twin) = self.twins.get(&key_of(original)) else { return Ok(()) };
        let (at, owner) = (twin.table.for_input(original.input.0), twin.owner);
        let (guest, format) = (cx.formats.guest.clone(), self.tables.format.clone());
        let copy = match guest.meaning(at.level, entry) {
            Meaning::Page(frame) => {
                if let Some(map) = &mut self.reverse_map {
                    map.insert(frame, original.at_index(&guest, original.index(&guest)));
                }
                return self.copy_page(cx, at, at.level, entry);
            }
            Meaning::Table(table) => {
                let table = self.twin_of(cx, original.below(table), owner)?.address.0;
                let pointer = format.pointer_entry(at.level, table, guest.rights_in(at.level, entry));
                pointer | marks_in(format.layout(at.level, pointer), guest.layout(at.level, entry), entry)
            }
            Meaning::Absent | Meaning::Malformed => 0,
        };
        self.tables.put(cx, at, copy).map(drop)
    }

    /// Copies the part of a guest page that `at` covers, in pieces if the host's pages are smaller.
    fn copy_page(&mut self, cx: &mut Context, at: TableRef, guest_level: Level, entry: u64) -> Flow {
        let (guest, format) = (cx.formats.guest.clone(), self.tables.format.clone());
        let offset = guest.page_size(guest_level, entry).offset(guest.span(at.level).base(at.input.0));
        let backing = self.arrays.look_up(cx, Gpa(guest.page_in(guest_level, entry) | offset));
        if backing.map_or(cx.smallest_backing(), |backing| backing.size) < guest.span(at.level)
            && at.level > Level::LEAF
        {
            let fragment = self.tables.split(cx, at)?;
            self.claim(cx, fragment)?;
            if self.defer(cx, fragment, &self.tables.pieces_of(fragment, guest_level, entry)) {
                return Ok(());
            }
            return cx.in_one_step(self.tables.writer, Layer::Twin, |cx| {
                self.tables
                    .entries(fragment)
                    .try_for_each(|piece| self.copy_page(cx, piece, guest_level, entry))
            });
        }
        let leaf = backing.map(|backing| {
            self.tables.leaf(at.level, guest_level, entry, backing)
                | marks_in(format.leaf(at.level), guest.leaf(guest_level), entry)
        });
        self.tables.put(cx, at, leaf.unwrap_or(0)).map(drop)
    }
}
