//! The eight rules of the paper's §2.3, with the thresholds of its Table 2.

use serde::Serialize;

use crate::events::Costs;
use crate::schemes::{Choice, Options, Setting};

pub const FAULTS_UPPER: Setting =
    Setting::real("faultsUpper", "Faults, upper", 5e-4, "Guest faults per 1,000 instructions.");
pub const FAULTS_LOWER: Setting =
    Setting::real("faultsLower", "Faults, lower", 1e-5, "Guest faults per 1,000 instructions.");
pub const MISSES_UPPER: Setting =
    Setting::real("missesUpper", "Misses, upper", 10.0, "TLB misses per 1,000 instructions.");
pub const MISSES_LOWER: Setting =
    Setting::real("missesLower", "Misses, lower", 0.1, "TLB misses per 1,000 instructions.");
pub const RATIO_UPPER: Setting = Setting::real("ratioUpper", "Ratio, upper", 2e-5, "Faults per miss.");
pub const RATIO_LOWER: Setting = Setting::real("ratioLower", "Ratio, lower", 1.5e-5, "Faults per miss.");

/// The upper and lower bound of faults, of misses and of their ratio.
pub const BOUNDS: [[&Setting; 2]; 3] =
    [[&FAULTS_UPPER, &FAULTS_LOWER], [&MISSES_UPPER, &MISSES_LOWER], [&RATIO_UPPER, &RATIO_LOWER]];

pub const THRESHOLDS: Setting = Setting::one_of(
    "thresholds",
    "Thresholds",
    &["paper", "costs"],
    "Those of the paper’s Table 2, which suit its machine; or ones that follow from this machine’s prices.",
);

/// Under `"thresholds": "costs"`, sets each threshold that the scenario has not. A nested miss takes `extra_references`
/// more than a shadow one.
pub fn derive_thresholds(options: &mut Options, costs: &Costs, extra_references: u64) {
    if !options.is(&THRESHOLDS, "costs") {
        return;
    }
    let price = |key| costs.0.iter().find(|price| price.key == key).map_or(0.0, |price| price.cycles as f64);
    let per_miss = (extra_references as f64 * price("reference")).max(1.0);
    let break_even = per_miss / (price("exit") + 2.0 * price("emulatingExit")).max(1.0);
    // As in Table 2, the bounds on the ratio are as 4 to 3, and those on misses are 120 and 1.2 cycles' worth.
    let (ratios, misses) =
        ([8.0, 6.0].map(|sevenths| break_even * sevenths / 7.0), [120.0 / per_miss, 1.2 / per_miss]);
    let derived = [[ratios[0] * misses[0], ratios[1] * misses[1]], misses, ratios];
    let pairs = BOUNDS.into_iter().flatten().zip(derived.into_iter().flatten());
    // A value that the scenario gave comes first, and so wins.
    options.choices.extend(pairs.map(|(setting, value)| (setting.key, Choice::Number(value))));
}

/// The history is the mean of this many samples, the latest included.
const HISTORY: usize = 3;

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Counts {
    pub instructions: u64,
    pub misses: u64,
    pub faults: u64,
    /// No rule looks at them, but they are what a switch and its refills cost.
    pub exits: u64,
}

impl Counts {
    fn rate(self, count: u64) -> f64 {
        count as f64 * 1000.0 / self.instructions as f64
    }

    fn ratio(self) -> Option<f64> {
        (self.misses > 0).then(|| self.faults as f64 / self.misses as f64)
    }
}

/// Rates are per 1,000 instructions. There is no ratio without a miss.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Inputs {
    pub miss_rate: f64,
    pub fault_rate: f64,
    pub ratio: Option<f64>,
    pub historic_miss_rate: f64,
    pub historic_ratio: Option<f64>,
}

impl Inputs {
    /// `earlier` has the latest first.
    pub fn new(now: Counts, earlier: impl Iterator<Item = Counts> + Clone) -> Inputs {
        let recent = [now].into_iter().chain(earlier).take(HISTORY);
        Inputs {
            miss_rate: now.rate(now.misses),
            fault_rate: now.rate(now.faults),
            ratio: now.ratio(),
            historic_miss_rate: mean(recent.clone().map(|counts| counts.rate(counts.misses))).unwrap_or(0.0),
            historic_ratio: mean(recent.filter_map(Counts::ratio)),
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Strict, and not fooled by rounding when a rate lies exactly on a threshold.
fn below(value: f64, limit: f64) -> bool {
    value < limit * (1.0 - 1e-12)
}

#[derive(Clone, Copy, Debug)]
pub struct Thresholds([[f64; 2]; 3]);

impl Thresholds {
    pub fn new(options: &Options) -> Thresholds {
        Thresholds(BOUNDS.map(|pair| pair.map(|setting| options.number(setting))))
    }

    /// The first rule that fires, and whether it asks for shadow paging, for nested, or for no change.
    pub fn decide(&self, inputs: Inputs) -> (u8, Option<bool>) {
        let [[faults_upper, faults_lower], [misses_upper, misses_lower], [ratio_upper, ratio_lower]] = self.0;
        let Inputs { miss_rate: misses, fault_rate: faults, .. } = inputs;
        let both = |holds: &dyn Fn(f64) -> bool| {
            inputs.ratio.is_some_and(holds) && inputs.historic_ratio.is_some_and(holds)
        };
        let rules = [
            (below(misses_upper, misses) && below(faults, 0.8 * faults_upper), Some(true)),
            (below(faults_upper, faults) && below(misses, 0.8 * misses_upper), Some(false)),
            (below(misses, misses_lower) && below(faults, faults_lower), None),
            (misses == 0.0 || inputs.historic_miss_rate == 0.0, Some(false)),
            (both(&|ratio| below(ratio_upper, ratio)), Some(false)),
            (both(&|ratio| below(ratio, ratio_lower)), Some(true)),
            (both(&|ratio| below(ratio_lower, ratio) && below(ratio, ratio_upper)), None),
        ];
        (1..)
            .zip(rules)
            .find(|(_, (fires, _))| *fires)
            .map_or((8, None), |(rule, (_, wanted))| (rule, wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rule for the last of these (misses, faults), each in ten million instructions.
    fn rule(samples: &[(u64, u64)]) -> u8 {
        let mut counts = samples.iter().rev().map(|&(misses, faults)| Counts {
            instructions: 10_000_000,
            misses,
            faults,
            exits: 0,
        });
        Thresholds::new(&Options::default()).decide(Inputs::new(counts.next().unwrap(), counts)).0
    }

    #[test]
    fn each_rule_fires_in_its_own_part_of_the_plane() {
        let samples = [(200_000, 3), (1_000, 6), (999, 0), (0, 1), (200_000, 6), (50_000, 0), (230_000, 4)];
        assert_eq!(samples.map(|sample| rule(&[sample])), [1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(rule(&[(50_000, 5), (50_000, 0)]), 8);
    }

    #[test]
    fn a_rate_on_a_threshold_is_not_beyond_it() {
        // 10 misses per 1,000; 80% of the fault threshold; the fault threshold itself.
        assert_eq!([(100_000, 0), (400_000, 4), (1_000, 5)].map(|sample| rule(&[sample])), [6, 6, 5]);
    }

    #[test]
    fn the_history_is_three_samples_and_leaves_out_those_without_misses() {
        let (busy, calm) = ((50_000, 5), (50_000, 0));
        assert_eq!([rule(&[busy, calm, calm]), rule(&[busy, calm, calm, calm])], [8, 6]);
        assert_eq!(rule(&[(0, 3), (0, 3), (80_000, 2)]), 5);
    }
}
