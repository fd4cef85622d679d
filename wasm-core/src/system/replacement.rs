//! Choosing victims, for whoever is short of frames: the guest's OS, a dump's pager, or the host.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Resident, Residents};
use crate::events::{Flow, Policy};
use crate::input_error::InputError;
use crate::paging::PageSize;

/// Whose page a use is of. Two numbers are enough for a process and its region, or for a VM.
pub type User = (u32, u32);

/// When each page is used, which OPT learns by running the program ahead.
#[derive(Clone, Debug, Default)]
pub struct Future {
    /// This run is the one ahead.
    pub is_recording: bool,
    times: BTreeMap<(User, u64), Vec<u32>>,
}

impl Residents {
    /// Before `note_use`, with the page by a name that it keeps whatever frame it gets.
    pub fn record_use(&mut self, user: User, page: u64) {
        if self.future.is_recording {
            std::rc::Rc::make_mut(&mut self.future)
                .times
                .entry((user, page))
                .or_default()
                .push(self.now as u32);
        }
    }

    /// The first use from now on of any of `pages`.
    pub fn next_use(&self, user: User, pages: RangeInclusive<u64>) -> Option<u64> {
        let all = self.future.times.range((user, *pages.start())..=(user, *pages.end()));
        let next =
            |times: &Vec<u32>| times.get(times.partition_point(|&time| u64::from(time) < self.now)).copied();
        all.filter_map(|(_, times)| next(times)).min().map(u64::from)
    }
}

/// The owner of some `Residents`.
pub trait Evictor {
    fn residents(&mut self) -> &mut Residents;

    fn next_use(&mut self, page: &Resident) -> Option<u64>;

    /// If the page has been used since the clock's hand last passed it, forgets that and returns true.
    fn give_second_chance(&mut self, page: &Resident) -> Flow<bool>;

    /// Takes the victim out of the tables. Returns whether it must be written to disk.
    fn unmap_victim(&mut self, page: &Resident) -> Flow<bool>;

    /// Unmaps pages until one of `size` would fit, and returns them, each as modified or not.
    fn unmap_victims(&mut self, size: PageSize) -> Flow<Vec<Resident>> {
        let mut victims = Vec::new();
        while !self.residents().has_room_for(size) {
            let victim = self.choose_victim()?;
            let is_modified = self.unmap_victim(&victim)?;
            victims
                .extend(self.residents().remove(victim.frame).map(|page| Resident { is_modified, ..page }));
            self.residents().advance_hand();
        }
        Ok(victims)
    }

    /// Under OPT, looks up the next uses that have changed.
    fn update_ranks(&mut self) {
        for page in self.residents().take_outdated() {
            let time = self.next_use(&page);
            self.residents().set_next_use(page.frame, time);
        }
    }

    fn choose_victim(&mut self) -> Flow<Resident> {
        self.update_ranks();
        // An entry that ignores the OS's stores would keep the hand going round for ever.
        let mut chances = 0..self.residents().places().len();
        loop {
            let page = self.residents().candidate().ok_or_else(|| {
                InputError::new(
                    "No frame can be freed: the rest are global huge pages, or hold the first half of this access.",
                    "Raise \"frames\".",
                )
            })?;
            if self.residents().policy != Policy::Clock
                || chances.next().is_none()
                || !self.give_second_chance(&page)?
            {
                return Ok(page);
            }
            self.residents().advance_hand();
        }
    }
}
