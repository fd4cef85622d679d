//! The steps that a timeline can run to.

use serde::Deserialize;

use crate::events::{Actor, Call, Event, Outcome, Site, TlbVerdict};

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    Miss,
    Fault,
    /// Or an emulator's signal.
    Exit,
    Tick,
}

impl StepKind {
    fn is(self, event: &Event) -> bool {
        match self {
            StepKind::Miss => {
                matches!(event, Event::TlbLookup { verdict: TlbVerdict::Miss, retry: false, .. })
            }
            StepKind::Fault => matches!(event, Event::Fault { .. }),
            StepKind::Tick => matches!(event, Event::Call(Call::Tick { .. })),
            StepKind::Exit => {
                matches!(event, Event::Exit { .. })
                    || matches!(event, Event::Scheme(step) if step.facts().traps)
            }
        }
    }
}

/// A step to search for.
#[derive(Clone, Copy, Debug)]
pub enum StepQuery {
    Step(StepKind),
    /// The end of a walk that made this many references.
    Walk(u32),
    Reference(Site),
}

impl StepQuery {
    /// It must see every step of an action, in order.
    pub(super) fn matcher(self) -> impl FnMut(&Event) -> bool {
        let mut references = 0;
        move |event| match self {
            StepQuery::Step(query) => query.is(event),
            StepQuery::Reference(site) => sites_of(event).contains(&site),
            StepQuery::Walk(length) => match event {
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
        Event::Scheme(step) => step.facts().references,
        _ => Vec::new(),
    }
}
