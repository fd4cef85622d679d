//! The steps that a timeline can run to.

use serde::Deserialize;

use crate::events::{
    Actor, Call, Cuckoo, CuckooStep, Emulation, Event, Outcome, Site, TagVerdict, TlbVerdict,
};
use crate::paging::Level;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Sought {
    Miss,
    Fault,
    /// Or an emulator's signal.
    Exit,
    Tick,
}

impl Sought {
    fn is(self, event: &Event) -> bool {
        match self {
            Sought::Miss => matches!(event, Event::TlbLookup { verdict: TlbVerdict::Miss, retry: false, .. }),
            Sought::Fault => matches!(event, Event::Fault { .. }),
            Sought::Tick => matches!(event, Event::Call(Call::Tick { .. })),
            Sought::Exit => matches!(event, Event::Exit { .. } | Event::Emulation(Emulation::Signal { .. })),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Wanted {
    Step(Sought),
    /// The end of a walk that made this many references.
    Walk(u32),
    Reference(Site),
}

impl Wanted {
    /// It must see every step of an action, in order.
    pub(super) fn matcher(self) -> impl FnMut(&Event) -> bool {
        let mut references = 0;
        move |event| match self {
            Wanted::Step(sought) => sought.is(event),
            Wanted::Reference(site) => sites_of(event).contains(&site),
            Wanted::Walk(length) => match event {
                Event::Fault { .. } => {
                    references = 0;
                    false
                }
                // Without a TLB there is no fill, and the next lookup or the end of the access is what follows.
                Event::TlbFill { .. }
                | Event::TlbLookup { .. }
                | Event::Done { outcome: Outcome::Completed { .. }, .. } => {
                    std::mem::take(&mut references) == length
                }
                _ => {
                    references += sites_of(event).len() as u32;
                    false
                }
            },
        }
    }
}

/// Of the references that a step makes.
fn sites_of(event: &Event) -> Vec<Site> {
    match event {
        Event::EntryRead(read) if read.by == Actor::Hardware && !read.in_register => {
            vec![Site::entry(read.table.layer, read.table.level, read.serves)]
        }
        Event::TagCheck(check) if !matches!(check.verdict, TagVerdict::Device | TagVerdict::Beyond) => {
            vec![Site::tag(check.serves)]
        }
        Event::Cuckoo(Cuckoo { layer, step: CuckooStep::Probes { probes, finds_slots, .. }, .. }) => probes
            .iter()
            .map(|probe| Site::entry(*layer, probe.level, finds_slots.then_some(Level::LEAF)))
            .collect(),
        _ => Vec::new(),
    }
}
