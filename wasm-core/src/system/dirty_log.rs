//! Pre-copy live migration (Clark et al., NSDI 2005): which pages the guest writes while it is being copied.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Backend, Context, HostChange, Platform};
use crate::events::{Actor, Cause, Event, ExitReason, Failure, Flow, HostChangeKind, HostStep, Layer, Phase};
use crate::paging::{AccessKind, Gpa, Hpa, Request};

/// The entries of the page-modification log.
const LOG_ENTRIES: usize = 512;

/// How the host learns of writes during a live migration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum DirtyLog {
    /// The first write to each page exits.
    #[default]
    WriteProtect,
    /// Hardware logs the page as it sets the D bit of its EPT entry.
    Pml,
}

/// One pass of copying.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Round {
    /// From 0, which is the start.
    pub number: u64,
    pub phase: Phase,
    pub pages: u64,
    pub copy_cycles: u64,
    /// How long the guest ran since the round before.
    pub guest_cycles: u64,
}

/// The latest live migration of one VM.
#[derive(Clone, Debug, Default)]
pub struct Migration {
    /// The pages that the next round must copy, apart from those still in hardware's log.
    pub dirty: BTreeSet<u64>,
    pub rounds: Vec<Round>,
    /// How often the counters had been reset when the latest round ended, and the cycles that they showed.
    pub latest_reading: (u64, u64),
}

impl Platform {
    pub fn is_logging(&self) -> bool {
        self.hardware.memory.written.is_some()
    }

    /// Returns whether that is news.
    pub(super) fn mark_dirty(&mut self, address: Gpa) -> bool {
        let counts = self.is_logging() && !self.guest_zones.devices.contains(&address.0);
        let host = self.host.as_mut().filter(|_| counts);
        host.is_some_and(|host| host.migration.dirty.insert(host.placement.page.base(address.0)))
    }

    /// A store of the OS's that the host lets pass. Under PML it sets D as any other does.
    pub(super) fn log_store(&mut self, address: Gpa) {
        if !self.is_logging() {
            return;
        }
        let leaf = self.host_path(address).filter(|path| path.output().is_some()).map(|path| path.last());
        let Some(leaf) = leaf.filter(|_| self.hardware.page_log.is_some()) else {
            self.mark_dirty(address);
            return;
        };
        let format = self.formats.of(true).clone();
        if let Some(place) = self.locate_entry(&format, leaf.table).filter(|_| !format.is_dirty(leaf.entry)) {
            let marks = format.masks.accessed | format.masks.dirty;
            self.hardware.memory.write(place, format.entry_bytes(), leaf.entry | marks);
            self.hardware.page_log.iter_mut().for_each(|log| log.push(address));
        }
    }

    /// The page of a write that the guest's table allows, and that only logging may have stopped.
    pub fn logged_write(&self, request: Request, failure: Failure) -> Option<Gpa> {
        if !self.is_logging()
            || request.kind != AccessKind::Write
            || !matches!(failure, Failure::Page { cause: Cause::Denied, .. })
        {
            return None;
        }
        let path = self.guest_path(request.address);
        path.output()
            .map(Gpa)
            .filter(|&address| path.rights.allow(request.needs()) && self.is_backed(address))
    }

    pub(super) fn stop_logging(&mut self) {
        (self.hardware.memory.written, self.hardware.page_log) = (None, None);
        self.hypervisor_mut(Layer::Host).migration.dirty.clear();
    }

    /// The inverse of `locate`.
    fn guest_address_of(&self, Hpa(physical): Hpa) -> Option<Gpa> {
        let middle = self.outer.as_ref().map_or(Some(physical), |outer| outer.placement.page_at(physical))?;
        let host = self.host.as_ref()?;
        host.placement.page_at(middle).map(Gpa).filter(|&address| host.owes(address))
    }
}

impl Context<'_> {
    /// Starts to log, and returns how many pages are backed.
    pub fn start_logging(&mut self, backend: &mut dyn Backend) -> Flow<u64> {
        let host = self.hypervisor_mut(Layer::Host);
        host.migration = Migration::default();
        let (owed, pages, by_hardware) =
            (host.owed(), host.eager_pages(), host.setup.dirty_log == DirtyLog::Pml);
        self.foresee(pages)?;
        (self.hardware.memory.written, self.hardware.page_log) =
            (Some(Vec::new()), by_hardware.then(Vec::new));
        self.watch(backend, &owed)
    }

    /// Returns how many pages were written since the last round. With `again`, their next writes are logged too.
    pub fn take_dirty_pages(&mut self, backend: &mut dyn Backend, again: bool) -> Flow<u64> {
        self.drain_log()?;
        let host = self.hypervisor_mut(Layer::Host);
        let (dirty, bytes) = (std::mem::take(&mut host.migration.dirty), host.placement.page.bytes());
        if again {
            self.watch(backend, &dirty.iter().map(|&page| page..page + bytes).collect::<Vec<_>>())?;
        }
        Ok(dirty.len() as u64)
    }

    /// Takes the exits that logging owes: for stores that met no check on their way, and for a full log.
    pub fn settle_log(&mut self, backend: &mut dyn Backend) -> Flow {
        let written = self.hardware.memory.written.as_mut().map(std::mem::take).unwrap_or_default();
        for physical in written {
            let Some(address) = self.guest_address_of(physical) else { continue };
            if !(self.tables_replaced && self.guest_zones.tables.contains(&address.0)) {
                self.before_store(backend, address)?;
            } else if self.hypervisor_mut(Layer::Host).setup.hosting.paravirtual {
                // Xen writes these tables itself, so it needs no fault to know.
                self.mark_dirty(address);
            }
        }
        if self.hardware.page_log.as_ref().is_some_and(|log| log.len() >= LOG_ENTRIES) {
            self.in_host(ExitReason::LogFull, |cx| cx.drain_log())?;
        }
        Ok(())
    }

    fn drain_log(&mut self) -> Flow {
        let Some(log) = self.hardware.page_log.as_mut().map(std::mem::take) else { return Ok(()) };
        log.iter().for_each(|&address| _ = self.mark_dirty(address));
        self.record(Event::Host(HostStep::LogDrained { pages: log.len() as u64 }))
    }

    /// Clears W, or under PML D, in the entries for `ranges`. Returns how many there are.
    fn watch(&mut self, backend: &mut dyn Backend, ranges: &[std::ops::Range<u64>]) -> Flow<u64> {
        let (format, by_hardware) = (self.formats.of(true).clone(), self.hardware.page_log.is_some());
        let mut leaves = self.host_leaves(ranges)?;
        leaves.retain(|(at, _)| !self.guest_zones.devices.contains(&at.input.0));
        let frames: BTreeMap<_, _> =
            leaves.iter().map(|&(at, entry)| (format.page_in(at.level, entry), at.input.0)).collect();
        let change = HostChange {
            kind: HostChangeKind::Protect,
            page: self.hypervisor_mut(Layer::Host).placement.page,
            frames,
        };
        change.update(self, Actor::Hypervisor, Layer::Host, &mut |cx| {
            leaves.iter().try_for_each(|&(at, entry)| {
                let watched = if by_hardware {
                    entry & !format.masks.dirty
                } else {
                    format.leaf(at.level).with_writing(entry, false)
                };
                if watched == entry { Ok(()) } else { backend.store_host_entry(cx, at, watched) }
            })
        })?;
        let change = self.flush_after(change)?;
        backend.host_changed(self, &change).map(|()| leaves.len() as u64)
    }
}
