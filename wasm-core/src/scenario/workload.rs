//! The `workload` operation: a pattern of accesses and, for some patterns, work of the OS between bursts of them.

use std::ops::Range;
use std::rc::Rc;

use serde::Deserialize;

use super::spelling::Size;
use crate::input_error::InputError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// Every word of 8 bytes, in order.
    Sequential,
    /// In order, `stride` bytes apart.
    Strided,
    /// Uniform reads.
    Random,
    /// Uniform updates of words.
    Gups,
    /// A key-value store with popular keys: a bucket, then the value.
    Zipf,
    /// A list through every line, in a scattered order.
    PointerChase,
    /// Lookups from the root to a leaf.
    Btree,
    /// Each vertex's edges in order, and the neighbour that each names.
    Graph,
    /// A child is forked for each burst, and exits after it.
    Fork,
    /// The region is mapped anew for each burst, and protected and unprotected after it.
    Churn,
    /// Another process runs each burst.
    Switching,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Workload {
    pub pattern: Pattern,
    pub region: Rc<str>,
    /// The number of accesses.
    pub count: u64,
    /// For "strided". The default is 4 KiB.
    pub stride: Option<Size>,
    /// The exponent of Zipf's law, for keys and for processes. The default is 0.99, and 0 is uniform.
    pub skew: Option<f64>,
    /// The share of accesses that write, from 0 to 1.
    pub writes: Option<f64>,
    /// For "fork", "churn" and "switching": the accesses in each burst. The default is 100.
    pub burst: Option<u64>,
    /// For those three: the pattern of the accesses themselves.
    pub within: Option<Pattern>,
}

/// One operation of the OS around a burst.
#[derive(Clone, Copy, Debug)]
pub enum OsCall {
    Fork,
    EnterChild,
    EndChild,
    Unmap,
    Map,
    Protect,
    Unprotect,
    Switch,
}

/// What a workload does next.
pub enum WorkloadStep {
    /// With the number of its burst.
    OsCall(OsCall, u64),
    /// The numbers of the accesses from here to the end of the burst.
    Accesses(Range<u64>),
}

impl Pattern {
    /// What comes before each burst, and after it.
    fn os_calls(self) -> (&'static [OsCall], &'static [OsCall]) {
        use OsCall::*;
        match self {
            Pattern::Fork => (&[Fork, EnterChild], &[EndChild]),
            Pattern::Churn => (&[Unmap, Map], &[Protect, Unprotect]),
            Pattern::Switching => (&[Switch], &[]),
            _ => (&[], &[]),
        }
    }

    fn has_bursts(self) -> bool {
        !self.os_calls().0.is_empty()
    }
}

impl Workload {
    pub(super) fn check(&self) -> Result<(), InputError> {
        let (bursts, accesses) = (self.pattern.has_bursts(), self.access_pattern());
        let misplaced = [
            ("burst", self.burst.is_some() && !bursts, "fork, churn and switching"),
            ("within", self.within.is_some() && !bursts, "fork, churn and switching"),
            ("stride", self.stride.is_some() && accesses != Pattern::Strided, "strided"),
            (
                "skew",
                self.skew.is_some() && accesses != Pattern::Zipf && self.pattern != Pattern::Switching,
                "zipf and switching",
            ),
        ];
        if let Some((key, _, owners)) = misplaced.into_iter().find(|&(_, wrong, _)| wrong) {
            return Err(InputError::new(
                format!("This pattern has no use for \"{key}\"."),
                format!("Remove it; it is for {owners}."),
            )
            .at(key));
        }
        if accesses.has_bursts() {
            return Err(InputError::new(
                "A burst cannot have bursts of its own.",
                "Use a pattern such as random or zipf.",
            )
            .at("within"));
        }
        for (key, value, highest) in [("skew", self.skew, 4), ("writes", self.writes, 1)] {
            if value.is_some_and(|value| !(0.0..=f64::from(highest)).contains(&value)) {
                return Err(InputError::new(
                    format!("\"{key}\" is out of range."),
                    format!("Use 0 to {highest}."),
                )
                .at(key));
            }
        }
        InputError::unless_within("A burst", self.burst.unwrap_or(1), 1..=1 << 40)
            .map_err(|error| error.at("burst"))
    }

    pub fn access_pattern(&self) -> Pattern {
        self.within.unwrap_or(match self.pattern {
            Pattern::Fork | Pattern::Switching => Pattern::Random,
            Pattern::Churn => Pattern::Strided,
            pattern => pattern,
        })
    }

    pub fn write_share(&self) -> f64 {
        let writes =
            matches!(self.pattern, Pattern::Fork | Pattern::Churn) || self.access_pattern() == Pattern::Gups;
        self.writes.unwrap_or(if writes { 1.0 } else { 0.0 })
    }

    fn burst_length(&self) -> u64 {
        if self.pattern.has_bursts() { self.burst.unwrap_or(100) } else { self.count.max(1) }
    }

    pub fn bursts(&self) -> u64 {
        self.count.div_ceil(self.burst_length())
    }

    pub(super) fn actions(&self) -> u64 {
        let (before, after) = self.pattern.os_calls();
        self.bursts().saturating_mul((before.len() + after.len()) as u64).saturating_add(self.count)
    }

    /// What its action number `index` is.
    pub fn turn(&self, index: u64) -> WorkloadStep {
        let ((before, after), length) = (self.pattern.os_calls(), self.burst_length());
        let period = length + (before.len() + after.len()) as u64;
        let (burst, place) = (index / period, index % period);
        let Some(made) = place.checked_sub(before.len() as u64) else {
            return WorkloadStep::OsCall(before[place as usize], burst);
        };
        let (next, end) = (burst * length + made, self.count.min((burst + 1) * length));
        if next < end {
            WorkloadStep::Accesses(next..end)
        } else {
            WorkloadStep::OsCall(after[(next - end) as usize], burst)
        }
    }
}
