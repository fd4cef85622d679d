//! A small Unix-like OS. It is written once, and knows schemes only as a `Backend`.

mod eviction;
mod faults;
mod frames;
mod huge_pages;
mod kernel;
mod layout;
mod mapping;
mod processes;
mod regions;
mod resizing;
mod shootdown;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::frames::Frames;
use super::{AddressSpace, Platform};
use crate::input_error::InputError;
use crate::paging::Level;

pub use kernel::Kernel;
pub use layout::Layout;
pub use processes::{MAX_PROCESSES, name_taken};
pub use regions::{Extent, Region, RegionRequest, Regions, with_permissions};
pub use shootdown::CoreState;

#[derive(Clone, Debug)]
pub struct Process {
    pub name: Rc<str>,
    /// From 1, and never used again in its VM.
    pub id: u32,
    pub space: AddressSpace,
    pub parent: Option<Rc<str>>,
    pub regions: Regions,
    /// It never runs, and only holds the tables of AArch64's upper half.
    pub is_kernel: bool,
    /// The level of each, by address. They are listed so that exit frees just these however the entries were tampered with.
    pub tables: BTreeMap<u64, u64>,
}

#[derive(Clone, Debug)]
pub struct GuestOs {
    pub processes: Vec<Rc<Process>>,
    pub cores: Vec<CoreState>,
    /// The one on which it is at work.
    pub core: u8,
    pub frames: Frames,
    /// The level of the pages of a region that names no size.
    leaf_level: Level,
    uses_asids: bool,
    processes_made: u32,
    regions_made: u32,
}

impl GuestOs {
    pub fn new(platform: &Platform, leaf_level: Level, uses_asids: bool, cores: u8) -> GuestOs {
        GuestOs {
            processes: Vec::new(),
            cores: vec![CoreState::default(); cores.into()],
            core: 0,
            frames: Frames::new(&platform.formats.guest, &platform.guest_zones, platform.seed),
            leaf_level,
            uses_asids,
            processes_made: 0,
            regions_made: 0,
        }
    }

    pub fn running(&self) -> Option<&Process> {
        self.running_on(self.core)
    }

    pub fn running_on(&self, core: u8) -> Option<&Process> {
        Some(&self.processes[self.cores[usize::from(core)].running?])
    }

    fn here(&self) -> &CoreState {
        &self.cores[usize::from(self.core)]
    }

    fn here_mut(&mut self) -> &mut CoreState {
        &mut self.cores[usize::from(self.core)]
    }

    /// The core goes idle, or to another VM.
    pub fn leave_core(&mut self) {
        self.here_mut().running = None;
    }

    /// The numbers of those that can run.
    pub fn runnable(&self) -> impl Iterator<Item = usize> {
        (0..self.processes.len()).filter(|&process| !self.processes[process].is_kernel)
    }

    pub fn table_bytes(&self) -> u64 {
        self.frames.tables.bytes_held()
    }

    /// A region by its name: the running process's, or else any other's.
    pub fn extent(&self, name: &str) -> Result<Extent, InputError> {
        let processes = self.running().into_iter().chain(self.processes.iter().map(Rc::as_ref));
        processes.filter_map(|process| process.regions.named(name)).next().ok_or_else(|| {
            InputError::new(
                format!("No region is called \"{name}\" at this point."),
                "Map it before using it.",
            )
        })
    }

    /// The process called `name`, or the running one.
    pub fn find(&self, name: Option<&str>) -> Result<usize, InputError> {
        let Some(name) = name else {
            return self
                .here()
                .running
                .ok_or_else(|| InputError::new("Every process has exited.", "End the program there."));
        };
        self.processes.iter().position(|process| *process.name == *name).ok_or_else(|| {
            let message = format!("No process is called \"{name}\" at this point.");
            InputError::new(message, "It has exited, or has not been forked yet.").at("process")
        })
    }
}
