//! A live migration: its rounds so far, and what the next would have to copy.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::Serialize;

use crate::paging::{Gpa, Gva};
use crate::system::Round;
use crate::views::Step;

const MOST_MARKS: usize = 512;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MigrationView {
    pub rounds: Vec<Round>,
    /// Writes are being logged, and in hardware's log rather than by faults.
    pub logging: bool,
    pub by_hardware: bool,
    pub dirty: u64,
    /// The guest's tables among those.
    pub dirty_tables: u64,
    /// For how long the guest would stop, were it to finish now.
    pub downtime: u64,
    /// The region in focus, and a letter for each of its first pages: "d" if dirty, "c" if not, and "-" if it has no frame.
    pub region: Option<Rc<str>>,
    pub marks: String,
}

impl Step<'_> {
    pub(super) fn migration(&self) -> Option<MigrationView> {
        let (platform, host) = (&self.machine.platform, self.machine.platform.host.as_ref()?);
        let (size, page) = (host.placement.page, platform.formats.guest.base_page());
        let logged = platform.hardware.page_log.iter().flatten().map(|address| size.base(address.0));
        let dirty: BTreeSet<u64> = host.migration.dirty.iter().copied().chain(logged).collect();
        let space = self.machine.space_at(self.root);
        let region = space
            .as_ref()
            .and_then(|space| space.region_at(self.focus.0).or(space.regions().into_iter().next()));
        let letter = |address| match platform
            .guest_path(Gva(address))
            .output()
            .filter(|&frame| platform.is_backed(Gpa(frame)))
        {
            Some(frame) if dirty.contains(&size.base(frame)) => 'd',
            Some(_) => 'c',
            None => '-',
        };
        Some(MigrationView {
            rounds: host.migration.rounds.clone(),
            logging: platform.is_logging(),
            by_hardware: platform.hardware.page_log.is_some(),
            dirty: dirty.len() as u64,
            dirty_tables: dirty.iter().filter(|&&page| !platform.guest_zones.is_data(page..page + 1)).count()
                as u64,
            downtime: self.machine.costs.of_copying((dirty.len() as u64) << size.0),
            marks: region
                .iter()
                .flat_map(|region| region.extent.range().step_by(page.bytes() as usize))
                .take(MOST_MARKS)
                .map(letter)
                .collect(),
            region: region.and_then(|region| region.name),
        })
    }
}
