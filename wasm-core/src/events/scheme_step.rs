//! Steps that only one scheme takes. The scheme owns their type, and shared code sees only their `StepFacts`.

use std::fmt::Debug;
use std::rc::Rc;

use serde::{Serialize, Serializer};

use super::{Event, Flow, Recorder, Site, TableRef};
use crate::paging::{Gpa, Gva, Hpa, Hva};

/// The registry of schemes implements this for each type of step.
pub trait ToJson {
    fn to_json(&self) -> serde_json::Value;
}

/// A scheme's own type of step.
pub trait SchemeStep: Debug + ToJson + 'static {
    fn facts(&self) -> StepFacts {
        StepFacts::default()
    }

    /// A run that only counts allocates nothing for it.
    #[inline(always)]
    fn record(self, recorder: &mut impl Recorder) -> Flow
    where
        Self: Sized,
    {
        if recorder.is_listening() {
            recorder.record(Event::Scheme(SchemeEvent(Rc::new(self))))
        } else {
            Ok(())
        }
    }
}

/// What the timeline and the shared parts of pictures need to know about a scheme's step.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StepFacts {
    /// The references that it makes.
    pub references: Vec<Site>,
    /// It leaves the guest's code, as an exit does.
    pub traps: bool,
    /// Each try of an access begins with such a step, in place of a TLB lookup.
    pub begins_try: bool,
    #[serde(skip)]
    pub subject: Subject,
}

/// What a step is about, which pictures and inspectors then follow.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subject {
    pub address: Option<Gva>,
    pub guest_physical: Option<Gpa>,
    pub host_virtual: Option<Hva>,
    pub physical: Option<Hpa>,
    pub table: Option<TableRef>,
}

impl From<Subject> for StepFacts {
    fn from(subject: Subject) -> StepFacts {
        StepFacts { subject, ..StepFacts::default() }
    }
}

/// A step of any scheme, as an `Event` holds it.
#[derive(Clone, Debug)]
pub struct SchemeEvent(Rc<dyn SchemeStep>);

impl SchemeEvent {
    pub fn facts(&self) -> StepFacts {
        self.0.facts()
    }
}

impl Serialize for SchemeEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = self.0.to_json();
        json["facts"] = serde_json::json!(self.facts());
        json.serialize(serializer)
    }
}
