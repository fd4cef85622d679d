//! All the OS that a raw dump can have: it brings an absent page into the next free frame, or into a victim's.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::guest::with_permissions;
use super::{
    Backend, Context, Evictor, GuestPaging, Label, Resident, Residents, Swap, SwapOwner, TableEditor,
    swap_entry,
};
use crate::events::{Event, Flow, Handling, Invalidation, Paging, Policy, TableRef, Verdict};
use crate::input_error::InputError;
use crate::memory::EntryRun;
use crate::paging::{Format, Gva, Level, Meaning, PageSize, Rights};

/// A dump has one address space.
const OWNER: SwapOwner = SwapOwner::Process(0);

/// Frame numbers in the order in which they are handed out: a list, then a run.
#[derive(Clone, Debug, Default)]
pub struct FreeFrames {
    pub listed: Rc<[u64]>,
    pub used: usize,
    pub run: std::ops::Range<u64>,
    /// The run passes over these.
    pub taken: Rc<BTreeSet<u64>>,
}

impl Iterator for FreeFrames {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let listed = self.listed.get(self.used).copied();
        self.used += usize::from(listed.is_some());
        listed.or_else(|| self.run.find(|frame| !self.taken.contains(frame)))
    }
}

pub struct Pager<'a, 'b> {
    pub free: &'a mut FreeFrames,
    pub backend: &'a mut dyn Backend,
    pub cx: &'a mut Context<'b>,
}

impl Pager<'_, '_> {
    /// Returns whether the access should be tried again.
    pub fn handle_fault(&mut self, address: Gva) -> Flow<bool> {
        let last = self.cx.guest_path(address).last();
        if !matches!(last.verdict, Verdict::Absent) {
            return Ok(false);
        }
        // Each missing table takes a frame before the page does.
        let (tables, size) = (usize::from(last.table.level.0 - 1), self.format().base_page());
        let free = self.free.clone().nth(tables);
        let can_evict = self.cx.paging.as_ref().is_some_and(|paging| paging.residents.used() > 0)
            && self.free.clone().take(tables).count() == tables;
        let is_on_disk =
            self.cx.paging.as_ref().is_some_and(|paging| paging.swap.find(OWNER, address.0).is_some());
        let handling = match free.is_some() || can_evict {
            true if is_on_disk => Handling::SwapIn,
            true => Handling::BringIn,
            false => Handling::NoFreeFrame,
        };
        self.cx.record(Event::Handler { address, handling })?;
        let frame = match free {
            Some(frame) => frame << size.0,
            None if can_evict => self.evict()?,
            None => return Ok(false),
        };
        let page = self.resident(address.0, frame);
        self.cx.admit(self.backend, OWNER, page)?;
        // A page keeps the rights that it was evicted with.
        if is_on_disk && last.table.level == Level::LEAF {
            let (format, at) = (self.format(), last.table);
            self.store(at, format.with_frame(at.level, format.revived(at.level, last.entry), frame))?;
        } else {
            self.map(address, size.number(frame))?;
        }
        self.free.next();
        Ok(true)
    }

    /// From now on it evicts, starting with the small pages that are mapped, in order of address.
    pub fn start_evicting(&mut self, policy: Policy) -> Flow {
        let (format, root) = (self.format(), self.cx.guest_root(self.cx.running_space().root, Gva(0)));
        let mut residents = Residents::new(0, policy, format.base_page(), self.cx.seed);
        self.for_each_leaf(root, 0..=u64::MAX, &mut |pager, at, entry| {
            if let (Level::LEAF, Meaning::Page(frame)) = (at.level, format.meaning(at.level, entry))
                && residents.place_of(frame).is_none()
            {
                residents.admit(pager.resident(at.input.0, frame));
            }
            pager.spend(8)
        })?;
        let listed = self.free.listed.len() as u64 + (self.free.run.end - self.free.run.start);
        residents.capacity = residents.used() + listed;
        self.cx.paging = Some(GuestPaging { limit: residents.capacity, residents, swap: Swap::default() });
        Ok(())
    }

    fn resident(&self, address: u64, frame: u64) -> Resident {
        let size = self.cx.formats.guest.base_page();
        let address = size.base(address);
        Resident {
            frame,
            size,
            address,
            label: Some(Label { vpid: 0, process: 0, address: Gva(address) }),
            ..Resident::default()
        }
    }

    /// Returns the victim's frame, emptied.
    fn evict(&mut self) -> Flow<u64> {
        let size = self.format().base_page();
        // New tables may have taken some of the frames that were listed.
        self.residents().capacity = self.residents().used();
        let victim = self.unmap_victims(size)?[0];
        self.cx.swap_out(self.backend, &victim)?;
        self.cx.zero(victim.frame, size);
        Ok(victim.frame)
    }

    /// The entry of a page, unless someone has changed it.
    fn entry_of(&self, page: &Resident) -> Option<(TableRef, u64)> {
        let path = self.cx.guest_path(Gva(page.address));
        (path.output() == Some(page.frame)).then(|| (path.last().table, self.load(path.last().table)))
    }

    fn rewrite(&mut self, at: TableRef, entry: u64) -> Flow {
        self.store(at, entry)?;
        self.backend.invalidate(self.cx, Invalidation::Page { address: Gva(at.input.0), everywhere: false })
    }

    /// Maps a small page with every right, adding the tables that it lacks.
    pub fn map(&mut self, address: Gva, frame: u64) -> Flow {
        let (format, root) = (self.format(), self.cx.guest_root(self.cx.running_space().root, address));
        let at = self.reach(root, Level::LEAF)?;
        let entry = format.leaf_entry(Level::LEAF, frame << format.base_page().0, Rights::ALL);
        self.store(at, with_permissions(&format, Level::LEAF, entry, Rights::ALL, true))
    }
}

impl Evictor for Pager<'_, '_> {
    fn residents(&mut self) -> &mut Residents {
        &mut self.cx.guest_paging().residents
    }

    fn next_use(&mut self, page: &Resident) -> Option<u64> {
        self.residents().next_use((0, 0), page.address..=page.address)
    }

    fn give_second_chance(&mut self, page: &Resident) -> Flow<bool> {
        let accessed = self.format().masks.accessed;
        let Some((at, entry)) = self.entry_of(page).filter(|(_, entry)| entry & accessed != 0) else {
            return Ok(false);
        };
        self.cx.tell_paging(page, Paging::SecondChance)?;
        self.rewrite(at, entry & !accessed).map(|()| true)
    }

    fn unmap_victim(&mut self, page: &Resident) -> Flow<bool> {
        let (format, leaf) = (self.format(), self.entry_of(page));
        let dirty = leaf.is_some_and(|(_, entry)| format.is_dirty(entry));
        let slot = self.cx.begin_eviction(page, dirty)?;
        if let Some((at, entry)) = leaf {
            self.cx.guest_paging().swap.assign(OWNER, page.address, slot);
            self.rewrite(at, swap_entry(&format, at.level, entry, slot))?;
        }
        Ok(dirty)
    }
}

impl TableEditor for Pager<'_, '_> {
    fn format(&self) -> Rc<Format> {
        self.cx.formats.guest.clone()
    }

    fn load(&self, at: TableRef) -> u64 {
        self.backend.load_entry(self.cx, at)
    }

    fn store(&mut self, at: TableRef, entry: u64) -> Flow {
        self.backend.store_entry(self.cx, at, entry)?;
        self.cx.load_root_entries();
        Ok(())
    }

    fn fill(&mut self, _: TableRef, _: EntryRun) -> Flow {
        unreachable!("a pager maps one page at a time")
    }

    fn new_table(&mut self, parent: TableRef) -> Flow<u64> {
        let format = self.format();
        let (page, bytes) = (format.base_page(), format.table_bytes(parent.level.below()));
        let frame = self.free.next().filter(|_| bytes <= page.bytes()).ok_or_else(|| {
            let message = format!("No free frame can hold a new table of {bytes} bytes.");
            InputError::new(message, "Put the tables above this page in \"memory\".")
        })?;
        self.cx.zero(frame << page.0, PageSize::holding(bytes));
        Ok(frame << page.0)
    }

    fn spend(&mut self, work: u64) -> Flow {
        self.cx.spend(work)
    }
}
