//! The guest's disk, and moving a page's bytes to it and back.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::{Backend, Context, Label, Platform, Resident, Residents};
use crate::events::{Event, Flow, Paging, PagingStep};
use crate::input_error::InputError;
use crate::paging::{AccessKind, Format, Gva, Hex, Level, PageSize};

const MAX_SLOTS: usize = 1 << 21;

/// The pieces of a page that are not all zeros, each after its offset.
pub type Contents = Vec<(u64, Vec<u8>)>;

/// Who has a page on disk: a process by its `id`, or a region that all share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SwapOwner {
    Process(u32),
    Region(u32),
}

#[derive(Clone, Debug)]
pub struct SwapSlot {
    pub label: Option<Label>,
    pub size: PageSize,
    pub contents: Rc<Contents>,
    /// Otherwise its page was clean, and nothing had to be written.
    pub is_written: bool,
    /// The pages that are only here, and the frames that hold a copy.
    users: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Swap {
    /// From 1, so that an entry which holds a number is never zero.
    pub slots: BTreeMap<u64, SwapSlot>,
    free: BTreeSet<u64>,
    /// The slot of each evicted page, by its first address. This tells such an entry from any other absent one.
    pages: BTreeMap<(SwapOwner, u64), u64>,
}

/// The state of a guest that has only so many frames.
#[derive(Clone, Debug)]
pub struct GuestPaging {
    pub residents: Residents,
    /// The frames that it had at the start. A balloon leaves it fewer.
    pub limit: u64,
    pub swap: Swap,
}

impl Swap {
    /// The slot of the evicted page around `address`.
    pub fn find(&self, owner: SwapOwner, address: u64) -> Option<(u64, &SwapSlot)> {
        let (&(_, start), &number) = self.pages.range((owner, 0)..=(owner, address)).next_back()?;
        self.slots.get(&number).filter(|slot| slot.size.base(address) == start).map(|slot| (number, slot))
    }

    pub fn assign(&mut self, owner: SwapOwner, start: u64, number: u64) {
        self.hold(number);
        if let Some(before) = self.pages.insert((owner, start), number) {
            self.release(before);
        }
    }

    pub fn forget(&mut self, owner: SwapOwner, addresses: RangeInclusive<u64>) {
        for (start, number) in self.pages_of(owner, addresses) {
            self.pages.remove(&(owner, start));
            self.release(number);
        }
    }

    pub fn inherit(&mut self, parent: SwapOwner, child: SwapOwner) {
        self.pages_of(parent, 0..=u64::MAX)
            .into_iter()
            .for_each(|(start, number)| self.assign(child, start, number));
    }

    pub fn release(&mut self, number: u64) {
        self.slots.entry(number).and_modify(|slot| slot.users -= 1);
        if self.slots.get(&number).is_some_and(|slot| slot.users == 0) {
            self.slots.remove(&number);
            self.free.insert(number);
        }
    }

    fn hold(&mut self, number: u64) {
        self.slots.entry(number).and_modify(|slot| slot.users += 1);
    }

    fn pages_of(&self, owner: SwapOwner, addresses: RangeInclusive<u64>) -> Vec<(u64, u64)> {
        let pages = self.pages.range((owner, *addresses.start())..=(owner, *addresses.end()));
        pages.map(|(&(_, start), &number)| (start, number)).collect()
    }
}

/// What a leaf becomes when its page is evicted to slot `number`.
pub fn swap_entry(format: &Format, level: Level, entry: u64, number: u64) -> u64 {
    let masks = format.masks;
    format.with_frame(level, entry, number << format.span(level).0)
        & !(masks.present | masks.accessed | masks.dirty)
}

impl Platform {
    pub(super) fn guest_paging(&mut self) -> &mut GuestPaging {
        self.paging.as_mut().expect("only a guest that is short of frames evicts")
    }
}

impl Context<'_> {
    pub(super) fn tell_paging(&mut self, page: &Resident, what: Paging) -> Flow {
        let (address, frame) = (Some(Gva(page.address)), Hex(page.frame));
        self.record(Event::Paging(PagingStep { by_host: false, address, frame, what }))
    }

    /// Counts the eviction of `page`, and returns its slot. The frame holds that until `swap_out`.
    pub(super) fn begin_eviction(&mut self, page: &Resident, dirty: bool) -> Flow<u64> {
        self.hardware.tally.evictions += 1;
        let policy = self.guest_paging().residents.policy;
        self.tell_paging(page, Paging::Victim { policy, dirty })?;
        // A clean page that has no slot yet is as it first came: zeros, or a dump's bytes.
        let contents = if dirty { Contents::new() } else { self.read_block(page.frame, page.size) };
        let GuestPaging { residents, swap, .. } = self.guest_paging();
        if let Some(number) = page.slot {
            if !dirty || swap.slots[&number].users == 1 {
                return Ok(number);
            }
            swap.release(number);
        }
        if swap.slots.len() >= MAX_SLOTS {
            let message = format!("More than {MAX_SLOTS} pages would be on disk, which is the limit.");
            return Err(InputError::new(message, "Touch fewer pages.").into());
        }
        let number = swap.free.pop_first().unwrap_or(swap.slots.len() as u64 + 1);
        swap.slots.insert(
            number,
            SwapSlot {
                label: page.label,
                size: page.size,
                contents: contents.into(),
                is_written: false,
                users: 1,
            },
        );
        residents.get_mut(page.frame).into_iter().for_each(|page| page.slot = Some(number));
        Ok(number)
    }

    /// Writes an unmapped victim to its slot, if it is modified.
    pub(super) fn swap_out(&mut self, backend: &mut dyn Backend, page: &Resident) -> Flow {
        let Some(number) = page.slot else { return Ok(()) };
        if page.is_modified {
            if self.is_evicted_by_host(page.frame) {
                self.tell_paging(page, Paging::Double)?;
            }
            self.obey_host(backend, page.frame, page.size, AccessKind::Read)?;
            let contents = self.read_block(page.frame, page.size).into();
            self.guest_paging()
                .swap
                .slots
                .entry(number)
                .and_modify(|slot| (slot.contents, slot.is_written) = (contents, true));
            self.hardware.tally.swap_outs += 1;
            self.tell_paging(page, Paging::SwapOut)?;
        }
        self.guest_paging().swap.release(number);
        Ok(())
    }

    /// Gives `page` its place among the residents, and its bytes if `owner` has them on disk.
    pub(super) fn admit(&mut self, backend: &mut dyn Backend, owner: SwapOwner, page: Resident) -> Flow {
        let Some(GuestPaging { residents, swap, .. }) = &mut self.paging else { return Ok(()) };
        let slot = swap.find(owner, page.address).map(|(number, _)| number);
        slot.into_iter().for_each(|number| swap.hold(number));
        residents.admit(Resident { slot, ..page });
        self.swap_in(backend, owner, &page).map(drop)
    }

    /// Reads the page into its empty frame. Returns false if `owner` does not have it on disk.
    pub(super) fn swap_in(
        &mut self,
        backend: &mut dyn Backend,
        owner: SwapOwner,
        page: &Resident,
    ) -> Flow<bool> {
        let slot = self.paging.as_ref().and_then(|paging| paging.swap.find(owner, page.address));
        let Some(contents) = slot.map(|(_, slot)| slot.contents.clone()) else { return Ok(false) };
        self.obey_host(backend, page.frame, page.size, AccessKind::Write)?;
        self.write_block(page.frame, &contents);
        self.guest_paging().swap.forget(owner, page.address..=page.address);
        self.hardware.tally.swap_ins += 1;
        self.tell_paging(page, Paging::SwapIn).map(|()| true)
    }
}
