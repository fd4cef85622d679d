//! The steps of translation pass-through.

use serde::Serialize;

use crate::events::{HostChangeKind, SchemeStep, Site, StepFacts, Subject};
use crate::paging::{Hex, Hpa, Level};

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum TptStep {
    /// Hardware picks the table to start from.
    Route {
        route: TptRoute,
    },
    TagCheck(TagCheck),
    /// The hypervisor takes a balloon's frames out of the tags and the address map.
    Retagged {
        pages: u64,
    },
    /// One of the five steps of the protocol for forced reclaim and migration.
    Protocol {
        number: u8,
        change: HostChangeKind,
    },
}

/// The twin table, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum TptRoute {
    Twin,
    Supervisor,
    NoTwin,
    TagZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum TagVerdict {
    Match,
    Mismatch,
    /// The VM owns this frame, but not all of the huge page around it.
    Partial,
    /// It lies in the I/O range, and no tag is read.
    Device,
    /// It lies beyond the tag array, so there is no tag to read.
    Beyond,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TagCheck {
    /// The level of the twin table in the frame; none if it is the data's.
    pub serves: Option<Level>,
    pub physical: Hpa,
    pub frame: Hex,
    pub tag_address: Hpa,
    /// The VM that the tag names, and the one that is running.
    pub owner: u64,
    pub vm: u64,
    pub verdict: TagVerdict,
    /// Reads with one group number are made in parallel.
    pub group: u64,
}

impl SchemeStep for TptStep {
    fn facts(&self) -> StepFacts {
        let TptStep::TagCheck(check) = self else { return StepFacts::default() };
        let reads_tag = !matches!(check.verdict, TagVerdict::Device | TagVerdict::Beyond);
        StepFacts {
            references: reads_tag.then(|| Site::tag(check.serves)).into_iter().collect(),
            ..Subject { physical: Some(check.physical), ..Subject::default() }.into()
        }
    }
}
