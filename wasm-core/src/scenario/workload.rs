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
    /// Redis's GET of a uniform key: its bucket, entry, key, object and value.
    Redis,
    /// Memcached's GET of a uniform key: its bucket, and an item of 1 KiB.
    Memcached,
    /// Canneal's swaps: two elements of a netlist, and where all their neighbours lie.
    Canneal,
    /// XSBench's lookups: a binary search, and two points for each nuclide of a material.
    Xsbench,
    /// Graph500's breadth-first search of a Kronecker graph.
    Graph500,
    /// A child is forked for each burst, and exits after it.
    Fork,
    /// The region is mapped anew for each burst, and protected and unprotected after it.
    Churn,
    /// Another process runs each burst.
    Switching,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Workload {
    pub pattern: Pattern,
    pub region: Rc<str>,
    /// The number of accesses.
    pub count: u64,
    /// So many further accesses come first, and then the counters are reset.
    pub warm_up: Option<u64>,
    /// The instructions after each access. The default is 0, but a real program's pattern has its own.
    pub instructions: Option<u64>,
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
    EndOfWarmUp,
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
        InputError::unless_within("The instructions after an access", self.between(), 0..=1_000_000)
            .map_err(|error| error.at("instructions"))?;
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

    /// The instructions after each access. docs/workloads.md derives them.
    pub fn between(&self) -> u64 {
        self.instructions.unwrap_or(match self.access_pattern() {
            Pattern::Redis => 408,
            Pattern::Memcached => 210,
            Pattern::Canneal => 9,
            Pattern::Xsbench => 17,
            Pattern::Graph500 => 2,
            _ => 0,
        })
    }

    fn warm_up(&self) -> u64 {
        self.warm_up.unwrap_or(0)
    }

    pub fn accesses(&self) -> u64 {
        self.warm_up().saturating_add(self.count)
    }

    pub fn bursts(&self) -> u64 {
        self.bursts_in(self.warm_up()).saturating_add(self.bursts_in(self.count))
    }

    fn burst_length(&self, accesses: u64) -> u64 {
        if self.pattern.has_bursts() { self.burst.unwrap_or(100) } else { accesses.max(1) }
    }

    fn bursts_in(&self, accesses: u64) -> u64 {
        accesses.div_ceil(self.burst_length(accesses))
    }

    fn actions_in(&self, accesses: u64) -> u64 {
        let (before, after) = self.pattern.os_calls();
        self.bursts_in(accesses).saturating_mul((before.len() + after.len()) as u64).saturating_add(accesses)
    }

    /// With the reset that ends it.
    fn warm_up_actions(&self) -> u64 {
        self.actions_in(self.warm_up()).saturating_add((self.warm_up() > 0).into())
    }

    pub(super) fn actions(&self) -> u64 {
        self.warm_up_actions().saturating_add(self.actions_in(self.count))
    }

    /// What its action number `index` is.
    pub fn turn(&self, index: u64) -> WorkloadStep {
        let warm_up = self.warm_up();
        match index.checked_sub(self.warm_up_actions()) {
            None if index + 1 == self.warm_up_actions() => WorkloadStep::EndOfWarmUp,
            None => self.turn_among(warm_up, index, (0, 0)),
            Some(index) => self.turn_among(self.count, index, (warm_up, self.bursts_in(warm_up))),
        }
    }

    /// Within one part of so many `accesses`, whose accesses and bursts are numbered from `first` and `first_burst`.
    fn turn_among(&self, accesses: u64, index: u64, (first, first_burst): (u64, u64)) -> WorkloadStep {
        let ((before, after), length) = (self.pattern.os_calls(), self.burst_length(accesses));
        let period = length + (before.len() + after.len()) as u64;
        let (burst, place) = (index / period, index % period);
        let Some(made) = place.checked_sub(before.len() as u64) else {
            return WorkloadStep::OsCall(before[place as usize], first_burst + burst);
        };
        let (next, end) = (burst * length + made, accesses.min((burst + 1) * length));
        if next < end {
            WorkloadStep::Accesses(first + next..first + end)
        } else {
            WorkloadStep::OsCall(after[(next - end) as usize], first_burst + burst)
        }
    }
}
