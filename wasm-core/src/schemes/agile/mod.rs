//! Agile paging (Gandhi, Hill and Swift, IEEE Micro 2017): a walk starts in the shadow table, and
//! switches to nested mode for the parts of the guest's table that change.

mod policy;
mod steps;
mod view;

pub use steps::AgileStep;

use std::collections::{BTreeMap, BTreeSet};

use steps::AgileRoute;

use super::shadowing::{Shadowing, SyncPolicy};
use super::{
    AnyScheme, Array, Choice, Detail, Focus, Listing, Options, Register, RegisterKey, Resolution, Scheme,
    SchemeInfo, Setting, TableNote, Tree,
};
use crate::events::{
    Activity, Event, ExitReason, Failure, Flow, Invalidation, Layer, MemoryUse, Recorder, SchemeStep,
    TableRef, Trap, Verdict,
};
use crate::hardware::{Cursor, Lookup, Mmu, Translation};
use crate::input_error::InputError;
use crate::paging::{Gpa, Gva, MAX_LEVELS, Request, Space, bytes_text, formats};
use crate::schemes::Filter;
use crate::system::guest::Process;
use crate::system::{AddressSpace, Backend, Bare, Context, EntryEdit, HostChange, Hosting, Platform};

pub use view::TreeLevel;

const THRESHOLD: Setting = Setting::integer(
    "threshold",
    "Writes to switch",
    (1.0, 1e9),
    2.0,
    "Trapped writes to one table, in one interval, that move it to nested mode.",
);

const NESTED_LEVELS: Setting = Setting {
    range: Some((0.0, MAX_LEVELS as f64)),
    ..Setting::one_of(
        "nestedLevels",
        "Nested levels",
        &["auto", "all"],
        "A number pins the switch point. “all” is plain nested paging.",
    )
};

pub const INFO: SchemeInfo = SchemeInfo {
    name: "agile",
    title: "Agile paging",
    summary: "The walk starts in the shadow table, and changes to nested mode at an entry whose switch bit is set.",
    asks: ["A switch bit and three roots", "Nothing new", "Shadow tables and a write-count policy"],
    settings: &[THRESHOLD, NESTED_LEVELS],
    hosting: |_| Hosting { bypasses_host_table: true, ..Hosting::at_depth(1) },
    start: |options, cx| Agile::new(options, cx).map(AnyScheme::Agile),
};

// The values of the mode register.
const NOT_AGILE: u64 = 0;
const SHADOW_ROOT: u64 = 1;
/// The shadow root register holds the host-physical address of the guest's own root.
const SWITCH_AT_ROOT: u64 = 2;

#[derive(Clone, Copy, Debug)]
enum Policy {
    Adaptive {
        threshold: u64,
    },
    /// This many levels, from the leaf up, are always nested.
    Pinned(u8),
    Off,
}

#[derive(Clone)]
pub struct Agile {
    shadowing: Shadowing,
    mode: u64,
    policy: Policy,
    /// The address spaces under agile paging.
    spaces: Vec<AddressSpace>,
    /// The topmost tables in nested mode, each with its address space.
    switch_points: Vec<(TableRef, AddressSpace)>,
    /// For this interval: trapped writes by table, and every table that the guest stored to.
    trapped: BTreeMap<u64, u64>,
    stored: BTreeSet<u64>,
}

impl Agile {
    fn new(options: &Options, cx: &mut Context) -> Flow<Agile> {
        let guest = &cx.formats.guest;
        let policy = match options.get(&NESTED_LEVELS) {
            Choice::Number(levels) => {
                InputError::unless_within(
                    &format!("With a {} guest, nestedLevels", guest.name),
                    levels as u8,
                    0..=guest.root_level().0,
                )
                .map_err(|error| error.at(NESTED_LEVELS.key))?;
                Policy::Pinned(levels as u8)
            }
            Choice::Word("all") => Policy::Off,
            Choice::Word(_) => Policy::Adaptive { threshold: options.number(&THRESHOLD) as u64 },
        };
        let below_root = guest.levels().skip(1).map(|level| guest.table_bytes(level)).max().unwrap_or(0);
        if below_root > cx.smallest_backing().bytes() {
            let message = format!(
                "A switching entry names a guest table by one host address, but a table of {} spans several host pages.",
                bytes_text(below_root)
            );
            return Err(
                InputError::new(message, "Use larger host pages or smaller tables, or \"shadow\".").into()
            );
        }
        let shadowing = Shadowing::of_guest(cx, formats::agile(guest), SyncPolicy::WriteProtect)?;
        Ok(Agile {
            shadowing,
            mode: NOT_AGILE,
            policy,
            spaces: Vec::new(),
            switch_points: Vec::new(),
            trapped: BTreeMap::new(),
            stored: BTreeSet::new(),
        })
    }

    #[inline(never)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        let (address, shadow) = (request.address.0, self.shadowing.root_cursor());
        let (route, root) = match self.mode {
            SHADOW_ROOT => (AgileRoute::Shadow, shadow),
            SWITCH_AT_ROOT => (AgileRoute::GuestRoot, Cursor { layer: Layer::Guest, ..shadow }),
            _ => {
                AgileStep::Route { route: AgileRoute::NotAgile }.record(mmu.recorder)?;
                return mmu.nested(request);
            }
        };
        AgileStep::Route { route }.record(mmu.recorder)?;
        let mut at = mmu.shortcut(address, root, None)?;
        if at.layer == Layer::Shadow {
            let tables = &self.shadowing.tables;
            let end = mmu.direct(Lookup::of(request, &tables.format), at)?;
            let Verdict::Switch { address: table } = end.verdict else { return tables.translation(end) };
            at = Cursor {
                layer: Layer::Guest,
                level: end.level.below(),
                table: table.0,
                space: Space::HostPhysical,
                own_address: None,
                rights: end.rights,
            };
            mmu.remember(address, at);
        }
        mmu.stacked(Lookup::of(request, &mmu.formats.guest), at, mmu.host_root())
    }

    fn space_at(&self, root: Gpa) -> Option<AddressSpace> {
        self.spaces.iter().copied().find(|space| space.root == root)
    }

    fn switches_at(&self, table: TableRef) -> bool {
        match self.policy {
            Policy::Pinned(levels) => table.level.0 == levels,
            _ => self
                .switch_points
                .iter()
                .any(|(point, _)| (point.address, point.level) == (table.address, table.level)),
        }
    }

    /// Whether the hypervisor shadows nothing of this address space, or of this one address in it.
    fn is_nested(&self, platform: &Platform, root: Gpa, address: Option<Gva>) -> bool {
        let start = platform.guest_root(root, address.unwrap_or_default());
        let on_path = || {
            platform
                .path(&platform.formats.guest, start)
                .visits
                .iter()
                .any(|visit| self.switches_at(visit.table))
        };
        self.space_at(root).is_none() || self.switches_at(start) || address.is_some() && on_path()
    }

    fn load_registers(&mut self, cx: &mut Context, root: Gpa) -> Flow {
        if !self.is_nested(cx, root, None) {
            self.mode = SHADOW_ROOT;
            return self.shadowing.select_root(cx, root);
        }
        // One host address cannot name a root that spans several pages, as ARMv7's does. Its walk is plainly nested.
        let guest = &cx.formats.guest;
        let agile = self.space_at(root).is_some()
            && guest.table_bytes(guest.root_level()) <= cx.smallest_backing().bytes();
        if agile && cx.backing_of(root).is_none() && cx.host.is_some() {
            cx.back_page(&mut Bare, Layer::Host, root)?;
        }
        (self.mode, self.shadowing.root) = cx
            .backing_of(root)
            .filter(|_| agile)
            .map_or((NOT_AGILE, 0), |root| (SWITCH_AT_ROOT, root.physical.0));
        Ok(())
    }

    fn load_running(&mut self, cx: &mut Context) -> Flow {
        self.load_registers(cx, cx.hardware.cpu.registers.guest_root)
    }
}

impl Backend for Agile {
    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        let threshold_reached = self.count_store(at);
        self.shadowing.store_original(cx, at, entry)?;
        if threshold_reached { self.move_to_nested(cx, at) } else { Ok(()) }
    }

    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        cx.exit(ExitReason::Switch)?;
        self.load_registers(cx, space.root)?;
        cx.switch_root(space, flush)
    }

    fn invalidate(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        let running = cx.hardware.cpu.registers.guest_root;
        let (root, address) = match invalidation {
            Invalidation::Page { address, .. } => (running, Some(address)),
            Invalidation::PageOf { address, root, .. } => (root, Some(address)),
            Invalidation::Space { root, .. } => (root, None),
            Invalidation::Everything => (running, None),
        };
        if !self.is_nested(cx, root, address) {
            cx.exit(invalidation.exit_reason())?;
        }
        cx.invalidate(invalidation)
    }

    fn space_created(&mut self, cx: &mut Context, space: AddressSpace, parent: Option<Gpa>) -> Flow {
        if !matches!(self.policy, Policy::Off) && parent.is_none_or(|parent| self.space_at(parent).is_some())
        {
            self.spaces.push(space);
        }
        self.load_running(cx)
    }

    fn space_destroyed(&mut self, _: &mut Context, root: Gpa) -> Flow {
        self.leave(root);
        Ok(())
    }

    fn tables_freed(&mut self, cx: &mut Context, tables: &[Gpa]) -> Flow {
        for table in tables {
            self.switch_points.retain(|(point, _)| point.address.0 != table.0);
            self.trapped.remove(&table.0);
            self.stored.remove(&table.0);
            self.shadowing.forget(cx, *table)?;
        }
        Ok(())
    }

    fn host_changed(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        self.load_running(cx)?;
        self.shadowing.host_changed(cx, change)
    }
}

impl Scheme for Agile {
    fn starts_nested(&self, root: Gpa) -> Option<bool> {
        Some(self.space_at(root).is_none())
    }

    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        let Failure::Page { layer: Layer::Shadow, cause, .. } = failure else {
            return Ok(Resolution::Pass(failure));
        };
        if self.is_nested(cx, cx.hardware.cpu.registers.guest_root, None) {
            // Another process left this global page in the TLB. The fault has dropped it.
            return cx.exit(ExitReason::Fill).map(|()| Resolution::Retry);
        }
        let path = cx.guest_path(request.address).visits;
        let point = path.iter().map(|visit| visit.table).find(|&table| self.switches_at(table));
        let pinned = if let Policy::Pinned(levels) = self.policy { levels } else { 0 };
        self.shadowing.resolve(cx, request, cause, &|table| {
            table.level.0 == pinned || point.is_some_and(|point| point.level == table.level)
        })
    }

    fn complete_tables(&mut self, cx: &mut Context, spaces: &[AddressSpace], _: &Filter) -> Flow {
        let pinned = if let Policy::Pinned(levels) = self.policy { levels } else { 0 };
        for &AddressSpace { root, .. } in spaces {
            if !self.is_nested(cx, root, None) {
                self.shadowing.complete(cx, cx.guest_root(root, Gva(0)), root, pinned, None)?;
            }
        }
        Ok(())
    }

    fn before_data_write(&mut self, cx: &mut Context, address: Gpa, bytes: u64) -> Flow {
        self.shadowing.trap_data_write(cx, address, bytes)
    }

    fn tick(&mut self, cx: &mut Context) -> Flow {
        self.return_quiet_tables(cx)
    }

    fn enable(&mut self, cx: &mut Context, space: AddressSpace, on: bool) -> Flow {
        if on == self.space_at(space.root).is_some() || matches!(self.policy, Policy::Off) {
            return cx.record(Event::NoEffect { why: "The process keeps the mode that it has." });
        }
        cx.exit(ExitReason::ModeSwitch)?;
        if on {
            self.spaces.push(space);
        } else {
            self.leave(space.root);
            self.forget_below(cx, cx.guest_root(space.root, Gva(0)))?;
        }
        self.load_running(cx)?;
        cx.invalidate_on_all_cores(space.flush())
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("shadow", self.shadowing.tables.bytes_held()));
    }

    fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree<'_>> {
        self.shadowing.tree(platform, root)
    }

    fn note_on(&self, table: TableRef) -> Option<TableNote> {
        Some(self.note(table))
    }

    fn registers(&mut self, _: Activity) -> Vec<Register<'_>> {
        let meaning = "1: start in the shadow table. 2: sCR3 holds the hPA of the guest's root. 0: plain nested paging.";
        vec![
            self.shadowing.root_register(),
            Register::number(RegisterKey::AgileMode, "mode", &mut self.mode, meaning),
        ]
    }

    fn arrays(&self) -> &'static [Array] {
        &[Array::WriteCounts]
    }

    fn list(&self, platform: &Platform, _: Array, focus: Focus) -> Vec<Listing> {
        vec![self.list_write_counts(platform, focus.address)]
    }

    fn poke(
        &mut self,
        _: &mut Platform,
        array: Array,
        table: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        if array != Array::WriteCounts {
            return Ok(None);
        }
        let count = self.trapped.entry(table).or_default();
        let old = std::mem::replace(count, edit.apply_to_word(*count, 4)?);
        Ok(Some((old, *count)))
    }

    fn detail(&self, platform: &Platform, focus: Focus, _: Option<&Process>) -> Option<Detail> {
        Some(Detail::Agile { tree: self.tree_levels(platform, focus.address, view::DRAWN_PER_LEVEL) })
    }
}
