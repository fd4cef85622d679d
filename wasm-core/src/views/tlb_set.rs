//! The few entries of the TLB that are always in sight.
use std::rc::Rc;

use serde::Serialize;

use crate::machine::Machine;
use crate::paging::{AccessKind, Gva, Hex, Hpa, PageSize, Rights};
use crate::views::PageName;

const MOST_WAYS: usize = 4;

/// The set in which the address in focus is, or would go.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TlbSet {
    /// Which of the machine's TLBs, from 0.
    pub part: usize,
    pub level: u8,
    pub set: usize,
    pub sets: usize,
    pub ways: usize,
    pub slots: Vec<TlbSlot>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TlbSlot {
    pub way: usize,
    pub entry: Option<TlbEntry>,
    /// It translates the address in focus.
    pub matches: bool,
    pub victim: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TlbEntry {
    pub page: Hex,
    pub name: Option<PageName>,
    /// If there are several.
    pub process: Option<Rc<str>>,
    pub frame: Hpa,
    pub size: PageSize,
    pub rights: Rights,
    pub stale: bool,
}

impl Machine {
    /// `hit` is the TLB that answered the access, if one did. Without a TLB there is none.
    pub fn tlb_set(&self, address: u64, kind: AccessKind, hit: Option<usize>) -> Option<TlbSet> {
        let (hardware, formats) = (&self.platform.hardware, &self.platform.formats);
        let tlb = &hardware.cpu.tlb;
        let size = tlb.size_for(kind, self.size_cached_for(address));
        let number =
            hit.or_else(|| tlb.parts.iter().position(|part| part.takes(kind) && part.holds(size)))?;
        let (part, found) = (
            &hardware.cpu.tlb.parts[number],
            hardware.cpu.tlb.parts[number].find(address, hardware.cpu.registers.tag()),
        );
        let set = found.map_or_else(|| part.entries.set_of(size.number(address)), |(set, _)| set);
        let (shape, victim) = (part.entries.shape, part.entries.victim(set));
        let mut slots: Vec<usize> = (set * shape.ways..(set + 1) * shape.ways).collect();
        if slots.len() > MOST_WAYS {
            let ages = part.entries.ages();
            slots.sort_by_key(|&slot| {
                (found != Some((set, slot)), slot != victim, part.entries.held(slot).is_none(), ages[slot])
            });
            slots.truncate(MOST_WAYS);
            slots.sort_unstable();
        }
        let has_several =
            self.vpids().len() > 1 || self.vm.os.as_ref().is_some_and(|os| os.runnable().nth(1).is_some());
        let slots = slots.into_iter().map(|slot| {
            let entry = part.entries.held(slot).map(|(key, entry)| {
                let page = entry.size.base(key);
                let is_running = |root| root == hardware.cpu.registers.guest_root;
                let owners = self
                    .spaces()
                    .filter(|space| space.process.is_none_or(|process| process.space.asid == entry.tag.asid));
                let is_own = entry.tag.vpid == self.platform.vpid();
                let owner =
                    owners.max_by_key(|space| is_running(space.root)).filter(|_| !formats.emulated && is_own);
                let foreign = self
                    .vm_with(entry.tag.vpid)
                    .os
                    .iter()
                    .flat_map(|os| &os.processes)
                    .find(|process| !is_own && process.space.asid == entry.tag.asid);
                TlbEntry {
                    page: Hex(page),
                    name: owner
                        .as_ref()
                        .and_then(|owner| owner.name_of(page))
                        .or_else(|| PageName::within(foreign?, page)),
                    process: owner
                        .and_then(|owner| owner.name())
                        .or(foreign.map(|process| process.name.clone()))
                        .filter(|_| has_several && !entry.global),
                    frame: entry.frame,
                    size: entry.size,
                    rights: entry.rights & entry.host_rights,
                    stale: self.is_stale(Gva(page), &entry),
                }
            });
            TlbSlot {
                way: slot % shape.ways,
                entry,
                matches: found == Some((set, slot)),
                victim: slot == victim,
            }
        });
        Some(TlbSet {
            part: number,
            level: part.level,
            set,
            sets: shape.sets(),
            ways: shape.ways,
            slots: slots.collect(),
        })
    }

    /// Of the entry that a walk would make.
    fn size_cached_for(&self, address: u64) -> PageSize {
        let platform = &self.platform;
        let path = platform.guest_path(Gva(address));
        let Some(output) = path.output().filter(|_| !platform.formats.emulated) else {
            return platform.formats.of(platform.formats.emulated).base_page();
        };
        let size = platform.formats.guest.page_size(path.last().table.level, path.last().entry);
        platform.backing_of(crate::paging::Gpa(output)).map_or(size, |host| host.size.min(size))
    }
}
