//! Short memory: the frames, the clock's hand, the disk, and the textbook's grid of frames against time.

use std::rc::Rc;

use serde::Serialize;

use crate::events::{Event, Policy};
use crate::machine::Machine;
use crate::paging::{Gva, Hex, PageSize};
use crate::system::{Label, MOST_PLACES_DRAWN, Resident, Residents};
use crate::views::{PageName, Step};

/// Of each pool, when the guest's and the host's share the picture.
const FEW_PLACES: usize = 6;
const MOST_MARKS: usize = 1024;
const MOST_ON_DISK: usize = 24;

/// The guest's frames, or the host's.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FramePool {
    pub by_host: bool,
    pub policy: Policy,
    pub capacity: u64,
    pub used: u64,
    /// The frames that a balloon holds.
    pub ballooned: u64,
    /// Every page that is named below, where it is known by its place in this list.
    pub pages: Vec<PageLabel>,
    /// All of them, or those around the hand.
    pub places: Vec<FramePlace>,
    pub hand: usize,
    /// Uses so far.
    pub now: u64,
    /// The latest last. It is empty if there are too many frames.
    pub uses: Vec<PageUse>,
    /// In place of `uses`, a letter for each of the first frames: "a" if accessed, "u" if not, and "-" if empty.
    pub marks: String,
    pub disk: Vec<DiskPage>,
    pub on_disk: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageLabel {
    pub address: Gva,
    pub name: Option<PageName>,
    pub process: Option<Rc<str>>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FramePlace {
    pub number: usize,
    /// None while it is empty.
    pub frame: Option<Hex>,
    pub page: Option<usize>,
    pub size: Option<PageSize>,
    pub accessed: bool,
    pub dirty: bool,
    /// See `Residents::time_of`.
    pub time: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageUse {
    pub number: u64,
    pub page: Option<usize>,
    /// None while the access is under way.
    pub fault: Option<bool>,
    /// The page in each place.
    pub held: Vec<Option<usize>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiskPage {
    pub page: Option<usize>,
    /// The guest's slot. The host's have no numbers.
    pub slot: Option<u64>,
    pub written: bool,
}

impl Step<'_> {
    pub(super) fn frame_pools(&self) -> Vec<FramePool> {
        let mut machine = self.machine.clone();
        machine.update_ranks();
        let (platform, before) = (&machine.platform, &self.before.platform);
        let most = if platform.paging.is_some() && platform.host_frames.is_some() {
            FEW_PLACES
        } else {
            MOST_PLACES_DRAWN
        };
        let mut pools = Vec::new();
        if let Some((paging, before)) = platform.paging.as_ref().zip(before.paging.as_ref()) {
            let mut pool = self.pool(&machine, &paging.residents, before.residents.now, false, most);
            let slots = paging.swap.slots.iter().rev().take(MOST_ON_DISK).rev();
            pool.disk = slots
                .map(|(&number, slot)| DiskPage {
                    page: pool.number_of(&machine, slot.label),
                    slot: Some(number),
                    written: slot.is_written,
                })
                .collect();
            pool.on_disk = paging.swap.slots.len();
            if machine.vm.os.is_some() {
                pool.ballooned = paging.limit - paging.residents.capacity;
            } else {
                pool.capacity = pool.used
                    + machine.vm.pager.clone().map_or(0, |free| free.take(MOST_MARKS).count() as u64);
            }
            pools.push(pool);
        }
        if let Some((frames, before)) = platform.host_frames.as_ref().zip(before.host_frames.as_ref()) {
            let mut pool = self.pool(&machine, &frames.residents, before.residents.now, true, most);
            let labels = frames.on_disk.values().take(MOST_ON_DISK);
            pool.disk = labels
                .map(|&label| DiskPage { page: pool.number_of(&machine, label), slot: None, written: true })
                .collect();
            pool.on_disk = frames.on_disk.len();
            pools.push(pool);
        }
        pools
    }

    /// `began` is how many uses there had been before this action.
    fn pool(
        &self,
        machine: &Machine,
        residents: &Residents,
        began: u64,
        by_host: bool,
        most: usize,
    ) -> FramePool {
        let (policy, capacity, used, hand) =
            (residents.policy, residents.capacity, residents.used(), residents.hand());
        let mut pool = FramePool {
            by_host,
            policy,
            capacity,
            used,
            hand,
            now: residents.now,
            ballooned: 0,
            pages: Vec::new(),
            places: Vec::new(),
            uses: Vec::new(),
            marks: String::new(),
            disk: Vec::new(),
            on_disk: 0,
        };
        let marks_of = |page: &Resident| {
            if by_host { (page.is_referenced, page.is_modified) } else { marks_in_tables(machine, page) }
        };
        let (filled, mut free) = (residents.places().len(), capacity.saturating_sub(used));
        free -= free.min(residents.places().filter(Option::is_none).count() as u64);
        let count = filled + free.min(MOST_MARKS as u64) as usize;
        let latest = residents.history.back().map(|past| past.place).filter(|_| filled <= MOST_PLACES_DRAWN);
        let centre = if used < capacity { latest.unwrap_or(filled) } else { hand };
        let first = centre.saturating_sub(most / 2).min(count.saturating_sub(most));
        let all = || residents.places().chain(std::iter::repeat(None)).take(count).enumerate();
        for (number, page) in all().skip(first).take(most) {
            let place = page.map_or_else(FramePlace::default, |page| {
                let (accessed, dirty) = marks_of(page);
                let (frame, size, time) = (Some(Hex(page.frame)), Some(page.size), residents.time_of(number));
                FramePlace {
                    number,
                    frame,
                    page: pool.number_of(machine, page.label),
                    size,
                    accessed,
                    dirty,
                    time,
                }
            });
            pool.places.push(FramePlace { number, ..place });
        }
        if count > most {
            let letter = |(_, page): (_, Option<&Resident>)| {
                page.map_or('-', |page| if marks_of(page).0 { 'a' } else { 'u' })
            };
            pool.marks = all().take(MOST_MARKS).map(letter).collect();
            return pool;
        }
        for past in &residents.history {
            let held: Vec<_> = past.labels.iter().map(|&label| pool.number_of(machine, label)).collect();
            pool.uses.push(PageUse {
                number: past.number,
                page: held[past.place],
                fault: Some(past.is_fault),
                held,
            });
        }
        let has_ended = matches!(self.events[self.current], Event::Done { .. });
        if let Some(&Event::Access { address, .. }) =
            self.events.first().filter(|_| !has_ended && (residents.now == began || by_host))
        {
            let process = machine.vm.os.as_ref().and_then(|os| os.running()).map_or(0, |process| process.id);
            let address = Gva(machine.platform.formats.guest.base_page().base(address.0));
            let page =
                pool.number_of(machine, Some(Label { vpid: machine.platform.vpid(), process, address }));
            let held = pool.places.iter().map(|place| place.page).collect();
            pool.uses.push(PageUse { number: residents.now + 1, page, fault: None, held });
        }
        pool
    }
}

impl FramePool {
    fn number_of(&mut self, machine: &Machine, label: Option<Label>) -> Option<usize> {
        let Label { vpid, process, address } = label?;
        let process =
            machine.vm_with(vpid).os.iter().flat_map(|os| &os.processes).find(|own| own.id == process);
        let name = process.and_then(|process| PageName::within(process, address.0));
        let label = PageLabel { address, name, process: process.map(|process| process.name.clone()) };
        self.pages.iter().position(|known| *known == label).or_else(|| {
            self.pages.push(label);
            Some(self.pages.len() - 1)
        })
    }
}

/// The A and D bits of the entries that map the page, as the OS would read them.
fn marks_in_tables(machine: &Machine, page: &Resident) -> (bool, bool) {
    let (platform, format) = (&machine.platform, &machine.platform.formats.guest);
    let leaves = machine.spaces().take(MOST_PLACES_DRAWN).filter_map(|space| {
        let path = space.reader.path(page.address);
        (path.output() == Some(page.frame))
            .then(|| machine.vm.scheme.get().load_entry(platform, path.last().table))
    });
    leaves.fold((false, page.is_modified), |(accessed, dirty), entry| {
        (accessed || entry & format.masks.accessed != 0, dirty || entry & format.masks.dirty != 0)
    })
}
