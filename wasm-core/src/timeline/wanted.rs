//! The steps that a timeline can run to.

use serde::Deserialize;

use crate::events::{Actor, Call, Emulation, Event, Outcome, Site, TagVerdict, TlbVerdict};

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
            Wanted::Reference(site) => site_of(event) == Some(site),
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
                    references += u32::from(site_of(event).is_some());
                    false
                }
            },
        }
    }
}

/// None unless the step is a reference.
fn site_of(event: &Event) -> Option<Site> {
    match event {
        Event::EntryRead(read) if read.by == Actor::Hardware && !read.in_register => {
            Some(Site::entry(read.table.layer, read.table.level, read.serves))
        }
        Event::TagCheck(check) if !matches!(check.verdict, TagVerdict::Device | TagVerdict::Beyond) => {
            Some(Site::tag(check.serves))
        }
        _ => None,
    }
}
