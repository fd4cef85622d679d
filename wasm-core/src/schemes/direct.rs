//! What all tables share that map addresses straight to real frames, past a layer of tables.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::reverse_map::ReverseMap;
use crate::events::{Actor, Flow, Layer, TableRef, Trap, Verdict};
use crate::hardware::{End, Translation, verdict_on};
use crate::input_error::InputError;
use crate::memory::TableAllocator;
use crate::paging::{Format, Gpa, Hex, Hpa, Level, Meaning, PageSize, Rights, Space, formats};
use crate::system::{Context, HostChange, Platform};

/// Where the host keeps one guest-physical byte.
#[derive(Clone, Copy, Debug)]
pub struct HostPage {
    pub physical: Hpa,
    pub size: PageSize,
    pub rights: Rights,
}

impl Platform {
    /// The smallest page with which the host may back the guest.
    pub(super) fn smallest_backing(&self) -> PageSize {
        let format = self.formats.host.as_ref().expect("only a virtualized scheme asks");
        self.host.as_ref().map_or(format.base_page(), |host| host.placement.page)
    }

    /// What the table of `layer` alone says of `address`.
    pub fn backing_in(&self, layer: Layer, address: u64) -> Option<HostPage> {
        let path = self.physical_path(layer, address)?;
        let Verdict::Page { size, .. } = path.last().verdict else { return None };
        Some(HostPage { physical: Hpa(path.output()?), size, rights: path.rights })
    }

    pub fn backing_of(&self, address: Gpa) -> Option<HostPage> {
        let inner = self.backing_in(Layer::Host, address.0)?;
        if !self.formats.has_outer {
            return Some(inner);
        }
        let outer = self.backing_in(Layer::Outer, inner.physical.0)?;
        Some(HostPage { size: outer.size.min(inner.size), rights: outer.rights & inner.rights, ..outer })
    }

    /// Refuses a machine whose translations cannot be written as entries of `format`.
    fn check_direct_mapping(&self, format: &Format) -> Result<(), InputError> {
        let host_page = self.smallest_backing();
        if host_page < format.base_page() {
            let guest_page = format.base_page();
            let message = format!(
                "One {} entry cannot map a {guest_page} page onto host pages of {host_page}.",
                format.name
            );
            return Err(InputError::new(
                message,
                "Make the host's pages at least as large as the guest's, or use \"nested\".",
            ));
        }
        if self.host_zones.private.end > 1 << format.geometry.output_bits {
            let message = format!(
                "With pages this small, a {} entry cannot reach all of the host's memory.",
                format.name
            );
            return Err(InputError::new(message, "Lower physicalBits to 44, or use \"nested\"."));
        }
        Ok(())
    }
}

/// The frame of the guest's that `entry` holds: a page's, or at a switch point a table's.
fn frame_in(format: &Format, at: TableRef, entry: u64) -> Option<u64> {
    match verdict_on(format, at.level, entry, || true) {
        Verdict::Page { address, .. } | Verdict::Switch { address } => Some(address.0),
        _ => None,
    }
}

/// The memory of a scheme's own tables.
///
/// Most stand in for one guest table each. Under a huge guest page that the host backs with smaller
/// ones hang fragment tables, which stand in for nothing and belong to the entry above them.
#[derive(Clone, Debug)]
pub struct DirectTables {
    pub format: Rc<Format>,
    /// Of the tables that they stand in for.
    pub original: Rc<Format>,
    pub layer: Layer,
    pub writer: Actor,
    pub allocator: TableAllocator,
    /// How many leaves it was given without writing them out.
    pub deferred_entries: u64,
    fragments: BTreeSet<u64>,
    /// By host frame. It is made when the host first takes one.
    reverse_map: Option<ReverseMap<TableRef>>,
}

impl DirectTables {
    /// Tables of `format` that stand in for the guest's.
    pub fn of_guest(platform: &Platform, format: Format, layer: Layer) -> Result<DirectTables, InputError> {
        platform.check_direct_mapping(&format)?;
        Ok(DirectTables::new(platform, Rc::new(format), layer, platform.host_zones.private.clone()))
    }

    /// Tables that stand in for the host's, and have its format.
    pub fn of_host(platform: &Platform) -> DirectTables {
        DirectTables::new(
            platform,
            platform.formats.of(true).clone(),
            Layer::Folded,
            platform.host_zones.folded.clone(),
        )
    }

    fn new(platform: &Platform, format: Rc<Format>, layer: Layer, zone: Range<u64>) -> DirectTables {
        let allocator = TableAllocator::new(zone, &format, platform.seed, "the scheme's own tables");
        let original = platform.formats.of(layer.is_physical()).clone();
        DirectTables {
            format,
            original,
            layer,
            writer: Actor::owner_of(layer),
            allocator,
            deferred_entries: 0,
            fragments: BTreeSet::new(),
            reverse_map: None,
        }
    }

    /// The leaf at `level` for one piece of the page that `entry`, an original at `original_level`, maps.
    pub fn leaf(&self, level: Level, original_level: Level, entry: u64, backing: HostPage) -> u64 {
        let (format, original) = (&self.format, &self.original);
        // Where the host forbids writing, this leaf must still show what the guest's being writable implies.
        let own = if backing.rights.allow(Rights::WRITE) {
            original.rights_in(original_level, entry)
        } else {
            original.rights_under(Rights::ALL, original_level, entry)
        };
        let rights = own & (backing.rights | Rights::BOTH_MODES);
        let leaf = format.leaf_entry(level, format.span(level).base(backing.physical.0), rights);
        let leaf = format.leaf(level).with_global(leaf, original.leaf(original_level).is_global(entry));
        let size = original.page_size(original_level, entry);
        let is_piece = format.span(level) < size && !self.layer.is_physical();
        if is_piece { formats::with_guest_size(leaf, size) } else { leaf }
    }

    #[inline(always)]
    pub fn translation(&self, end: End) -> Result<Translation, Trap> {
        let page = end.page_or_fault(&self.format, self.layer)?;
        Ok(Translation { guest_size: page.size.max(formats::guest_size_in(end.entry)), ..page })
    }

    pub fn bytes_held(&self) -> u64 {
        self.allocator.bytes_held()
    }

    /// An empty table with the level and the addresses of `guest_table`.
    pub fn allocate(&mut self, guest_table: TableRef) -> Result<TableRef, InputError> {
        let address = Hex(self.allocator.allocate(&self.format, guest_table.level)?);
        Ok(TableRef { layer: self.layer, address, space: Space::HostPhysical, ..guest_table })
    }

    pub fn load(&self, platform: &Platform, at: TableRef) -> u64 {
        platform.load(&self.format, at)
    }

    pub fn entries(&self, table: TableRef) -> impl Iterator<Item = TableRef> + use<> {
        let format = self.format.clone();
        (0..format.entries(table.level)).map(move |index| table.at_index(&format, index))
    }

    /// Writes an entry unless it holds `entry` already, and returns whether it did.
    pub fn put(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow<bool> {
        if self.load(cx, at) == entry {
            return Ok(false);
        }
        self.free_fragment(cx, at)?;
        if let Some((map, frame)) = self.reverse_map.as_mut().zip(frame_in(&self.format, at, entry)) {
            map.insert(frame, at.at_index(&self.format, at.index(&self.format)));
        }
        cx.store(self.writer, &self.format, at, entry).map(|()| true)
    }

    /// The entries of `tables`, which are all that it has, and of their fragments, that lead to a lost frame.
    pub fn entries_lost(
        &mut self,
        platform: &Platform,
        tables: impl Iterator<Item = TableRef>,
        change: &HostChange,
    ) -> Vec<TableRef> {
        let map = self.reverse_map.take().unwrap_or_else(|| {
            let mut pairs = Vec::new();
            tables.for_each(|table| self.list_frames(platform, table, &mut pairs));
            ReverseMap::new(pairs)
        });
        let is_lost = |at: &TableRef| {
            frame_in(&self.format, *at, self.load(platform, *at)).is_some_and(|frame| change.lost(Hpa(frame)))
        };
        let known = change.frames.keys().flat_map(|&frame| map.entries(frame..frame + change.page.bytes()));
        let mut lost: Vec<TableRef> = known.filter(is_lost).collect();
        lost.sort_unstable_by_key(|at| at.input);
        self.reverse_map = Some(map);
        lost
    }

    fn list_frames(&self, platform: &Platform, table: TableRef, pairs: &mut Vec<(u64, TableRef)>) {
        for at in self.entries(table) {
            match frame_in(&self.format, at, self.load(platform, at)) {
                Some(frame) => pairs.push((frame, at)),
                None => self
                    .fragment_under(platform, at)
                    .into_iter()
                    .for_each(|fragment| self.list_frames(platform, fragment, pairs)),
            }
        }
    }

    pub fn fragment_under(&self, platform: &Platform, at: TableRef) -> Option<TableRef> {
        match self.format.meaning(at.level, self.load(platform, at)) {
            Meaning::Table(table) if self.fragments.contains(&table) => Some(at.below(table)),
            _ => None,
        }
    }

    /// The fragment table under `at`, which is made if there is none.
    pub fn split(&mut self, cx: &mut Context, at: TableRef) -> Flow<TableRef> {
        if let Some(fragment) = self.fragment_under(cx, at) {
            return Ok(fragment);
        }
        let fragment = self.allocate(at.below(0))?;
        self.fragments.insert(fragment.address.0);
        self.put(cx, at, self.format.pointer_entry(at.level, fragment.address.0, Rights::ALL))
            .map(|_| fragment)
    }

    pub fn free(&mut self, cx: &mut Context, table: TableRef) -> Flow {
        if table.level > Level::LEAF && !self.fragments.is_empty() {
            self.entries(table).try_for_each(|at| self.free_fragment(cx, at))?;
        }
        cx.hardware.memory.clear(Hpa(table.address.0), self.format.table_block());
        // The frame will be reused, so no cached pointer may outlive it.
        cx.hardware.drop_pointers(&|pointer| pointer.table.0 == table.address.0);
        self.allocator.free(&self.format, table.level, table.address.0);
        cx.spend(1)
    }

    fn free_fragment(&mut self, cx: &mut Context, at: TableRef) -> Flow {
        let Some(fragment) = self.fragment_under(cx, at) else { return Ok(()) };
        self.fragments.remove(&fragment.address.0);
        self.free(cx, fragment)
    }
}
