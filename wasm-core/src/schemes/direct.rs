//! What all tables share that map addresses straight to real frames, past a layer of tables.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use crate::events::{Actor, Flow, Layer, TableRef, Trap, Verdict};
use crate::hardware::{End, Translation};
use crate::memory::TableAllocator;
use crate::paging::{Format, Gpa, Hex, Hpa, Level, Meaning, PageSize, Rights, Space, formats};
use crate::refusal::Refusal;
use crate::system::{Context, Platform};

/// Where the host keeps one guest-physical byte.
#[derive(Clone, Copy, Debug)]
pub struct Backed {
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
    pub fn backing_in(&self, layer: Layer, address: u64) -> Option<Backed> {
        let path = self.physical_path(layer, address)?;
        let Verdict::Page { size, .. } = path.last().verdict else { return None };
        Some(Backed { physical: Hpa(path.output()?), size, rights: path.rights })
    }

    pub fn backing_of(&self, address: Gpa) -> Option<Backed> {
        let inner = self.backing_in(Layer::Host, address.0)?;
        if !self.formats.has_outer {
            return Some(inner);
        }
        let outer = self.backing_in(Layer::Outer, inner.physical.0)?;
        Some(Backed { size: outer.size.min(inner.size), rights: outer.rights & inner.rights, ..outer })
    }

    /// Refuses a machine whose translations cannot be written as entries of `format`.
    fn check_direct_mapping(&self, format: &Format) -> Result<(), Refusal> {
        let host_page = self.smallest_backing();
        if host_page < format.base_page() {
            let guest_page = format.base_page();
            let message = format!(
                "One {} entry cannot map a {guest_page} page onto host pages of {host_page}.",
                format.name
            );
            return Err(Refusal::new(
                message,
                "Make the host's pages at least as large as the guest's, or use \"nested\".",
            ));
        }
        if self.host_zones.private.end > 1 << format.geometry.output_bits {
            let message = format!(
                "With pages this small, a {} entry cannot reach all of the host's memory.",
                format.name
            );
            return Err(Refusal::new(message, "Lower physicalBits to 44, or use \"nested\"."));
        }
        Ok(())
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
    allocator: TableAllocator,
    fragments: BTreeSet<u64>,
}

impl DirectTables {
    /// Tables of `format` that stand in for the guest's.
    pub fn of_guest(platform: &Platform, format: Format, layer: Layer) -> Result<DirectTables, Refusal> {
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
            fragments: BTreeSet::new(),
        }
    }

    /// The leaf at `level` for one piece of the page that `entry`, an original at `original_level`, maps.
    pub fn leaf(&self, level: Level, original_level: Level, entry: u64, backing: Backed) -> u64 {
        let (format, original) = (&self.format, &self.original);
        let rights = original.rights_in(original_level, entry) & (backing.rights | Rights::BOTH_MODES);
        let leaf = format.leaf_entry(level, format.span(level).base(backing.physical.0), rights);
        let leaf = format.leaf(level).with_global(leaf, original.leaf(original_level).is_global(entry));
        let is_piece = level < original_level && !self.layer.is_physical();
        if is_piece { formats::with_guest_size(leaf, original.span(original_level)) } else { leaf }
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
    pub fn allocate(&mut self, guest_table: TableRef) -> Result<TableRef, Refusal> {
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
        cx.store(self.writer, &self.format, at, entry).map(|()| true)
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
