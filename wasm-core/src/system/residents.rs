//! The pages that hold frames when there are only so many, and the order in which they would lose them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use super::Future;
use crate::events::Policy;
use crate::memory::random::split_mix;
use crate::paging::{Gva, PageSize};

/// The grid of frames against time is kept for this many frames, and this many uses.
pub const MOST_PLACES_DRAWN: usize = 16;
const USES_KEPT: usize = 32;

/// What a program calls a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub vpid: u16,
    /// See `Process::id`. A dump's is 0.
    pub process: u32,
    pub address: Gva,
}

/// A page in a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resident {
    pub frame: u64,
    pub size: PageSize,
    /// The page, in the space above the frame's: a gVA to the guest, and a gPA of the VM `vpid` to the host.
    pub address: u64,
    pub vpid: u16,
    pub label: Option<Label>,
    /// The shared region whose page it is.
    pub region: Option<u32>,
    /// It differs from its copy on disk, whatever its entries say.
    pub is_modified: bool,
    /// The host's own accessed bit.
    pub is_referenced: bool,
    /// It is never evicted.
    pub is_wired: bool,
    /// Where its copy on disk is.
    pub slot: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    page: Resident,
    arrival: u64,
    /// With the arrival, it orders victims. The lowest goes first.
    rank: u64,
}

/// The frames just after one use.
#[derive(Clone, Debug)]
pub struct PastUse {
    pub number: u64,
    pub place: usize,
    /// The page had to be brought in for it.
    pub is_fault: bool,
    pub labels: Vec<Option<Label>>,
}

#[derive(Clone, Debug)]
pub struct Residents {
    pub policy: Policy,
    /// In frames of `unit`.
    pub capacity: u64,
    pub unit: PageSize,
    used: u64,
    wired: u64,
    /// In the order in which they were first filled, which is the clock's circle.
    places: Vec<Option<Place>>,
    empty: BTreeSet<usize>,
    by_frame: BTreeMap<u64, usize>,
    by_rank: BTreeSet<(u64, u64, usize)>,
    hand: usize,
    /// Uses so far.
    pub now: u64,
    arrivals: u64,
    /// The frame that was filled for the present access.
    pub latest_arrival: Option<u64>,
    /// The frame of the first page of an access that lies on two.
    pub pinned: Option<u64>,
    /// Under OPT: every use that is to come, and the frames whose next one must be looked up again.
    pub future: Rc<Future>,
    outdated: BTreeSet<u64>,
    pub history: VecDeque<PastUse>,
    seed: u64,
}

impl Residents {
    pub fn new(capacity: u64, policy: Policy, unit: PageSize, seed: u64) -> Residents {
        Residents {
            policy,
            capacity,
            unit,
            used: 0,
            wired: 0,
            places: Vec::new(),
            empty: BTreeSet::new(),
            by_frame: BTreeMap::new(),
            by_rank: BTreeSet::new(),
            hand: 0,
            now: 0,
            arrivals: 0,
            latest_arrival: None,
            pinned: None,
            future: Rc::default(),
            outdated: BTreeSet::new(),
            history: VecDeque::new(),
            seed,
        }
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    pub fn frames_for(&self, size: PageSize) -> u64 {
        self.unit.number(size.bytes())
    }

    pub fn has_room_for(&self, size: PageSize) -> bool {
        self.used + self.frames_for(size) <= self.capacity
    }

    /// The fewest frames with which a page of `size` could come in.
    pub fn least_capacity_for(&self, size: PageSize) -> u64 {
        let pinned = self
            .pinned
            .and_then(|frame| self.places[self.place_of(frame)?])
            .filter(|place| !place.page.is_wired);
        self.wired + pinned.map_or(0, |place| self.frames_for(place.page.size)) + self.frames_for(size)
    }

    pub fn hand(&self) -> usize {
        self.hand
    }

    pub fn places(&self) -> impl ExactSizeIterator<Item = Option<&Resident>> {
        self.places.iter().map(|place| place.as_ref().map(|place| &place.page))
    }

    /// The number of the use at which it came in or, under LRU, was last used. Under OPT, that of its next use.
    pub fn time_of(&self, place: usize) -> Option<u64> {
        let Place { page, rank, .. } = self.places[place]?;
        match self.policy {
            Policy::Fifo => Some(rank + 1),
            Policy::Lru => Some(rank + u64::from(self.latest_arrival == Some(page.frame))),
            Policy::Opt => (rank > 0).then(|| u64::MAX - rank + 1),
            Policy::Clock | Policy::Random => None,
        }
    }

    /// The place of the page whose frame holds `address`.
    pub fn place_of(&self, address: u64) -> Option<usize> {
        let (&frame, &place) = self.by_frame.range(..=address).next_back()?;
        (self.places[place]?.page.size.base(address) == frame).then_some(place)
    }

    pub fn get_mut(&mut self, address: u64) -> Option<&mut Resident> {
        let place = self.place_of(address)?;
        self.places[place].as_mut().map(|place| &mut place.page)
    }

    /// Puts the page in the first empty place.
    pub fn admit(&mut self, page: Resident) {
        let number = self.empty.pop_first().unwrap_or(self.places.len());
        self.places.resize(self.places.len().max(number + 1), None);
        self.arrivals += 1;
        self.used += self.frames_for(page.size);
        self.wired += self.frames_for(page.size) * u64::from(page.is_wired);
        self.places[number] = Some(Place { page, arrival: self.arrivals, rank: 0 });
        self.by_frame.insert(page.frame, number);
        self.latest_arrival = Some(page.frame);
        self.set_rank(number, self.now);
        self.outdate(page.frame);
    }

    pub fn remove(&mut self, frame: u64) -> Option<Resident> {
        let number = self.by_frame.remove(&frame)?;
        let Place { page, arrival, rank } = self.places[number].take()?;
        self.by_rank.remove(&(rank, arrival, number));
        self.empty.insert(number);
        self.used -= self.frames_for(page.size);
        self.wired -= self.frames_for(page.size) * u64::from(page.is_wired);
        Some(page)
    }

    /// Notes a use of the byte at `address`, which need not be in any of these frames.
    pub fn note_use(&mut self, address: u64, label: Option<Label>) -> Option<&mut Resident> {
        self.now += 1;
        let number = self.place_of(address)?;
        let page = &mut self.places[number].as_mut()?.page;
        page.label = page.label.or(label);
        let frame = page.frame;
        if self.policy == Policy::Lru {
            self.set_rank(number, self.now);
        }
        self.outdate(frame);
        let is_fault = self.latest_arrival.take() == Some(frame);
        if self.places.len() <= MOST_PLACES_DRAWN {
            let labels = self.places().map(|page| page?.label).collect();
            self.history.push_back(PastUse { number: self.now, place: number, is_fault, labels });
            self.history.drain(..self.history.len().saturating_sub(USES_KEPT));
        }
        self.get_mut(frame)
    }

    /// Who will use the frame has changed.
    pub fn outdate(&mut self, frame: u64) {
        self.outdated.extend((self.policy == Policy::Opt).then_some(frame));
    }

    pub fn outdate_all(&mut self) {
        self.outdated.extend(self.by_frame.keys().take_while(|_| self.policy == Policy::Opt));
    }

    pub(super) fn take_outdated(&mut self) -> Vec<Resident> {
        let frames = std::mem::take(&mut self.outdated);
        frames.into_iter().filter_map(|frame| self.get_mut(frame).copied()).collect()
    }

    pub(super) fn set_next_use(&mut self, frame: u64, time: Option<u64>) {
        if let Some(number) = self.place_of(frame) {
            self.set_rank(number, time.map_or(0, |time| u64::MAX - time));
        }
    }

    /// The policy's victim or, under the clock, the next page that the hand comes to.
    pub(super) fn candidate(&mut self) -> Option<Resident> {
        let count = self.places.len();
        let evictable = |number: usize| {
            let page = self.places[number]?.page;
            (!page.is_wired && self.pinned != Some(page.frame)).then_some((number, page))
        };
        let from = |start: usize| (start..count).chain(0..start.min(count)).find_map(evictable);
        let (number, page) = match self.policy {
            Policy::Clock => from(self.hand),
            Policy::Random => {
                from((split_mix(self.seed, self.arrivals + self.used) % count.max(1) as u64) as usize)
            }
            _ => self.by_rank.iter().find_map(|&(_, _, number)| evictable(number)),
        }?;
        self.hand = number;
        Some(page)
    }

    pub(super) fn advance_hand(&mut self) {
        self.hand = (self.hand + 1) % self.places.len();
    }

    fn set_rank(&mut self, number: usize, rank: u64) {
        if let Some(place) = &mut self.places[number] {
            self.by_rank.remove(&(place.rank, place.arrival, number));
            place.rank = rank;
            self.by_rank.insert((rank, place.arrival, number));
        }
    }
}
