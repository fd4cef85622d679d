//! Elastic cuckoo page tables (Skarlatos et al., ASPLOS 2020; nested, Stojkovic et al., ASPLOS 2022): hash tables
//! take the place of the radix tree, so every entry that could map an address is read at once.

mod editor;
mod layer;
mod outline;
mod slot;
mod steps;
mod table;
mod view;
mod walk;
mod walk_tables;

pub use steps::EcptStep;

pub use view::Picture;

use self::layer::LayerTables;
use super::moving::linked_tables;
use super::nested::DEPTH_TO_ONE;
use super::{
    AnyScheme, Area, Array, Detail, Focus, HashedTable, Listing, Options, Scheme, SchemeInfo, Setting,
};
use crate::events::{Flow, Layer, MemoryUse, TableRef};
use crate::input_error::InputError;
use crate::paging::{Gpa, Gva, Level};
use crate::system::guest::{Extent, Process};
use crate::system::{AddressSpace, Backend, Bare, Context, Hosting, Platform};

const SLOTS: Setting = Setting::integer(
    "slots",
    "Slots in a way",
    (1.0, 1_048_576.0),
    16_384.0,
    "At the start, rounded up to a power of two. A table grows fourfold when it is 60% full.",
);

pub const INFO: SchemeInfo = SchemeInfo {
    name: "ecpt",
    title: "Elastic cuckoo page tables",
    summary: "An entry can be in only a few slots of a hash table, and hardware reads them all at once.",
    asks: [
        "Hashing, parallel probes and their cache",
        "Cuckoo tables in place of its tree",
        "Cuckoo tables in place of its tree",
    ],
    settings: &[DEPTH_TO_ONE, SLOTS],
    hosting: |options| Hosting {
        replaces_tables: true,
        bypasses_host_table: true,
        ..Hosting::at_depth(options.number(&DEPTH_TO_ONE) as u8)
    },
    start: |options, cx| Ecpt::new(options, cx).map(AnyScheme::Ecpt),
};

const SLOT_LIST: Array = Array::Listed("slots", "Slots");

/// The host backs a guest's pools in powers of two, so this is enough for 16 GiB and not for more.
const MAX_HOST_PAGES: u64 = 1 << 23;
const MAX_GUEST_PAGES: u64 = (1 << 24) + (1 << 20);

/// Where a slot lies depends on all that were inserted before it, so none can be deferred.
fn check_fit(pages: u64, most: u64) -> Result<(), InputError> {
    if pages <= most {
        return Ok(());
    }
    let message = "ECPT's tables are built in full, and hold at most 16 GiB of small pages under a hypervisor, or 64 GiB without one.";
    Err(InputError::new(message, "Populate less, or use huge pages in the guest and the host."))
}

#[derive(Clone)]
pub struct Ecpt {
    guest: Box<LayerTables>,
    host: Option<Box<LayerTables>>,
}

impl Ecpt {
    fn new(options: &Options, cx: &mut Context) -> Flow<Ecpt> {
        if cx.formats.guest.name != "x86-64"
            || cx.formats.host.as_ref().is_some_and(|host| host.name != "ept")
        {
            let message = "A cuckoo slot keeps its tag in the spare bits of x86-64 and EPT entries.";
            return Err(InputError::new(message, "Use x86-64 on ept, or the scheme \"nested\".").into());
        }
        let slots = (options.number(&SLOTS) as u64).next_power_of_two();
        let mut host = None;
        if let Some(root) = cx.physical_root(Layer::Host, 0) {
            check_fit(cx.host.as_ref().map_or(0, |host| host.eager_pages()), MAX_HOST_PAGES)?;
            host.insert(Box::new(LayerTables::new(cx, Layer::Host, cx.host_zones.blocks.clone(), slots)))
                .create(cx, root, &mut Bare)?;
        }
        Ok(Ecpt {
            guest: Box::new(LayerTables::new(cx, Layer::Guest, cx.guest_zones.blocks.clone(), slots)),
            host,
        })
    }

    /// Those that hold anything or, if none does, the one for the smallest pages.
    fn tables_of(&self, layer: Layer, root: u64) -> impl Iterator<Item = &table::Table> {
        let side = if layer == Layer::Host { self.host.as_ref() } else { Some(&self.guest) };
        let sizes = side.and_then(|side| side.spaces.get(&root)).map_or(&[][..], |tables| &tables.sizes);
        let is_empty = sizes.iter().all(|table| table.used == 0);
        sizes.iter().filter(move |table| table.used > 0 || is_empty && table.level == Level::LEAF)
    }

    /// The guest's side, and the backend for its memory.
    fn with_guest(&mut self, task: impl FnOnce(&mut LayerTables, &mut dyn Backend) -> Flow) -> Flow {
        match &mut self.host {
            Some(host) => task(&mut self.guest, &mut **host),
            None => task(&mut self.guest, &mut Bare),
        }
    }
}

impl Backend for Ecpt {
    fn load_entry(&self, platform: &Platform, at: TableRef) -> u64 {
        self.guest.merged_entry(platform, at)
    }

    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.with_guest(|guest, host| guest.store(cx, at, entry, host))
    }

    fn space_created(&mut self, cx: &mut Context, space: AddressSpace, _: Option<Gpa>) -> Flow {
        let (root, all) = (space.root, Extent { start: 0, last: u64::MAX });
        let leaf_tables = linked_tables(cx, root, Level::LEAF, all)?.len() as u64;
        check_fit(leaf_tables * cx.formats.guest.entries(Level::LEAF), MAX_GUEST_PAGES)?;
        self.with_guest(|guest, host| guest.create(cx, cx.guest_root(root, Gva(0)), host))
    }

    fn space_destroyed(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        self.guest.destroy(cx, cx.guest_root(root, Gva(0)))
    }

    fn store_host_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.with_guest(|_, host| host.store_host_entry(cx, at, entry))
    }
}

impl Scheme for Ecpt {
    fn hashed_tables(&self, platform: &Platform, root: TableRef, rows: usize) -> Vec<HashedTable> {
        self.tables_of(root.layer, root.address.0)
            .map(|table| outline::of(platform, table, root, rows))
            .collect()
    }

    fn areas(&self, platform: &Platform, root: Gpa, _: Gva) -> Vec<Area> {
        let host = self.tables_of(Layer::Host, platform.hardware.cpu.registers.host_root.0);
        let tables = self.tables_of(Layer::Guest, root.0).chain(host);
        tables.flat_map(|table| outline::areas(platform, table)).collect()
    }

    fn has_radix_walker(&self) -> bool {
        false
    }

    fn clear_caches(&mut self) {
        self.host.iter_mut().chain([&mut self.guest]).for_each(|side| side.cache.clear());
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("guest", self.guest.blocks.bytes_held()));
        memory_use.extend(self.host.as_ref().map(|host| ("host", host.blocks.bytes_held())));
    }

    fn arrays(&self) -> &'static [Array] {
        &[SLOT_LIST, Array::Listed("walk-tables", "Walk tables")]
    }

    fn list(&self, platform: &Platform, array: Array, focus: Focus) -> Vec<Listing> {
        let list = if array == SLOT_LIST { view::list_slots } else { view::list_headers };
        self.sides(platform, focus, None).map(|viewed| list(platform, viewed)).collect()
    }

    fn detail(&self, platform: &Platform, focus: Focus, process: Option<&Process>) -> Option<Detail> {
        Some(Detail::Ecpt(view::picture(platform, self.sides(platform, focus, process))))
    }
}
