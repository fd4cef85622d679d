//! Dynamic switching (Wang et al., VEE 2011): the hypervisor samples TLB misses and guest faults, and
//! moves the whole VM between nested and shadow paging.

mod rules;
mod steps;

pub use rules::derive_thresholds;
pub use steps::DspStep;

use std::collections::VecDeque;

use serde::Serialize;
use serde_json::json;

use self::rules::THRESHOLDS;
use self::rules::*;
use super::nested::Nested;
use super::shadow::{SYNC, Shadow, policy_in};
use super::shadowing::SyncPolicy;
use super::{
    AnyScheme, Array, Cell, Detail, Focus, Listing, Options, Register, RegisterKey, Resolution, Row, Scheme,
    SchemeInfo, Setting, TableNote, Tree, Word,
};
use crate::events::{
    Activity, ExitReason, Failure, Flow, Invalidation, MemoryUse, Recorder, SchemeStep, TableRef, Trap,
};
use crate::hardware::{Mmu, Translation};
use crate::input_error::InputError;
use crate::paging::{Field, Gpa, Hex, Request, Role};
use crate::schemes::Filter;
use crate::system::guest::Process;
use crate::system::{AddressSpace, Backend, Context, EntryEdit, HostChange, Hosting, Platform};

const START: Setting =
    Setting::one_of("start", "Start in", &["nested", "shadow"], "The mode before the first decision.");

pub const INFO: SchemeInfo = SchemeInfo {
    name: "dsp",
    title: "Dynamic switching",
    summary: "At each tick, eight rules weigh TLB misses against guest faults, and pick nested or shadow paging.",
    asks: ["Nested paging and a miss counter", "Nothing new", "Both modes, and rules to choose"],
    settings: &[
        START,
        THRESHOLDS,
        FAULTS_UPPER,
        FAULTS_LOWER,
        MISSES_UPPER,
        MISSES_LOWER,
        RATIO_UPPER,
        RATIO_LOWER,
        SYNC,
    ],
    hosting: |_| Hosting { bypasses_host_table: true, ..Hosting::at_depth(1) },
    start: |options, cx| Dsp::new(options, cx).map(AnyScheme::Dsp),
};

/// The rules need three. The rest are for the picture.
const SAMPLES_KEPT: usize = 64;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sample {
    /// Of its interval, from 1.
    pub number: u64,
    pub counts: Counts,
    pub inputs: Inputs,
    pub rule: u8,
    /// The mode in which the interval ran.
    pub shadow: bool,
}

#[derive(Clone)]
pub struct Dsp {
    nested: Nested,
    shadow: Option<Shadow>,
    policy: SyncPolicy,
    thresholds: Thresholds,
    /// The performance counters, and the machine's activity when they were last brought up to date.
    counters: Counts,
    seen: Activity,
    samples: VecDeque<Sample>,
}

impl Dsp {
    fn new(options: &Options, cx: &mut Context) -> Flow<Dsp> {
        if let Some([upper, lower]) =
            BOUNDS.into_iter().find(|[upper, lower]| options.number(lower) > options.number(upper))
        {
            let message = format!("{} is above {}.", lower.key, upper.key);
            return Err(InputError::new(message, "Set both, so that the lower bound is the smaller.").into());
        }
        let policy = policy_in(options);
        // Made in either case, so that a machine which cannot be shadowed is refused at the start.
        let shadow = Some(Shadow::new(cx, policy)?).filter(|_| options.is(&START, "shadow"));
        let (thresholds, counters) = (Thresholds::new(options), Counts::default());
        Ok(Dsp {
            nested: Nested,
            shadow,
            policy,
            thresholds,
            counters,
            seen: Activity::default(),
            samples: VecDeque::new(),
        })
    }

    #[inline(always)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        match &self.shadow {
            Some(shadow) => shadow.walk(mmu, request),
            None => self.nested.walk(mmu, request),
        }
    }

    fn mode(&mut self) -> &mut dyn Scheme {
        match &mut self.shadow {
            Some(shadow) => shadow,
            None => &mut self.nested,
        }
    }

    fn update_counters(&mut self, now: Activity) {
        let before = std::mem::replace(&mut self.seen, now);
        self.counters.instructions += now.instructions - before.instructions;
        self.counters.misses += now.tlb_misses - before.tlb_misses;
        self.counters.faults += now.guest_faults - before.guest_faults;
        self.counters.exits += now.exits - before.exits;
    }

    /// A shadow table is never kept: keeping it true would cost what nested paging saves.
    fn change_mode(&mut self, cx: &mut Context) -> Flow {
        cx.exit(ExitReason::ModeSwitch)?;
        match self.shadow.take() {
            Some(mut shadow) => shadow.destroy(cx)?,
            None => self.shadow = Some(Shadow::new(cx, self.policy)?),
        }
        cx.hardware.tally.mode_switches += 1;
        cx.hardware.drop_pointers(&|_| true);
        DspStep::PagingMode { shadow: self.shadow.is_some() }.record(cx)?;
        cx.invalidate_on_all_cores(Invalidation::Everything)
    }
}

impl Backend for Dsp {
    fn store_entry(&mut self, cx: &mut Context, at: TableRef, entry: u64) -> Flow {
        self.mode().store_entry(cx, at, entry)
    }

    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        self.mode().switch_root(cx, space, flush)
    }

    fn invalidate(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        self.mode().invalidate(cx, invalidation)
    }

    fn tables_freed(&mut self, cx: &mut Context, tables: &[Gpa]) -> Flow {
        self.mode().tables_freed(cx, tables)
    }

    fn host_changed(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        self.mode().host_changed(cx, change)
    }
}

impl Scheme for Dsp {
    fn tick(&mut self, cx: &mut Context) -> Flow {
        self.update_counters(cx.hardware.tally.activity());
        if self.counters.instructions == 0 {
            return Ok(());
        }
        let counts = std::mem::take(&mut self.counters);
        let inputs = Inputs::new(counts, self.samples.iter().rev().map(|sample| sample.counts));
        let ((rule, wanted), shadow) = (self.thresholds.decide(inputs), self.shadow.is_some());
        let number = self.samples.back().map_or(1, |latest| latest.number + 1);
        if self.samples.len() == SAMPLES_KEPT {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample { number, counts, inputs, rule, shadow });

        DspStep::Sample { instructions: counts.instructions, misses: counts.misses, faults: counts.faults }
            .record(cx)?;
        (1..=rule).try_for_each(|tried| DspStep::Rule { rule: tried, fires: tried == rule }.record(cx))?;
        if wanted == Some(!shadow) { self.change_mode(cx) } else { Ok(()) }
    }

    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        self.mode().intercept(cx, request, failure)
    }

    fn complete_tables(&mut self, cx: &mut Context, spaces: &[AddressSpace], is_used: &Filter) -> Flow {
        self.mode().complete_tables(cx, spaces, is_used)
    }

    fn before_data_write(&mut self, cx: &mut Context, address: Gpa, bytes: u64) -> Flow {
        self.mode().before_data_write(cx, address, bytes)
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        self.shadow.iter().for_each(|shadow| shadow.add_memory_use(memory_use));
    }

    fn tree(&self, platform: &Platform, root: Gpa) -> Option<Tree<'_>> {
        self.shadow.as_ref()?.tree(platform, root)
    }

    fn note_on(&self, guest_table: TableRef) -> Option<TableNote> {
        self.shadow.as_ref()?.note_on(guest_table)
    }

    fn registers(&mut self, activity: Activity) -> Vec<Register<'_>> {
        self.update_counters(activity);
        let (Counts { instructions, misses, faults, .. }, meaning) =
            (&mut self.counters, "Counted since the last tick.");
        let mut registers = self.shadow.as_mut().map_or(Vec::new(), |shadow| shadow.registers(activity));
        registers.extend([
            Register::number(RegisterKey::Instructions, "instructions", instructions, meaning),
            Register::number(RegisterKey::TlbMisses, "TLB misses", misses, meaning),
            Register::number(RegisterKey::GuestFaults, "guest faults", faults, meaning),
        ]);
        registers
    }

    fn arrays(&self) -> &'static [Array] {
        &[Array::Samples]
    }

    fn list(&self, _: &Platform, _: Array, _: Focus) -> Vec<Listing> {
        let rows = self.samples.iter().map(|&Sample { number, counts, rule, shadow, .. }| {
            let mut cells =
                [number, counts.instructions, counts.misses, counts.faults, counts.exits, rule.into()]
                    .map(Cell::text)
                    .to_vec();
            cells.insert(1, Cell::text(if shadow { "shadow" } else { "nested" }));
            let word = Word {
                value: Hex(packed(counts)),
                fields: SAMPLE_FIELDS.to_vec(),
                poke: json!({ "target": "sample", "interval": number }),
            };
            Row {
                cells,
                current: self.samples.back().is_some_and(|latest| latest.number == number),
                word: Some(word),
                ..Row::default()
            }
        });
        vec![Listing {
            columns: vec![
                "interval",
                "ran as",
                "instructions",
                "TLB misses",
                "guest faults",
                "exits",
                "rule",
            ],
            rows: rows.collect(),
            ..Listing::default()
        }]
    }

    /// A past decision stands; the changed counts enter the history of the next two.
    fn poke(
        &mut self,
        _: &mut Platform,
        array: Array,
        number: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        let Some(sample) =
            self.samples.iter_mut().find(|sample| array == Array::Samples && sample.number == number)
        else {
            return Ok(None);
        };
        let (old, new) = (packed(sample.counts), edit.apply_to_word(packed(sample.counts), 8)?);
        [sample.counts.misses, sample.counts.faults] = SAMPLE_FIELDS.map(|field| field.value_in(new));
        Ok(Some((old, new)))
    }

    fn detail(&self, _: &Platform, _: Focus, _: Option<&Process>) -> Option<Detail> {
        Some(Detail::Dsp { shadow: self.shadow.is_some(), samples: self.samples.iter().copied().collect() })
    }
}

const SAMPLE_FIELDS: [Field; 2] = [
    Field::span("misses", 0, 32, Role::Frame, "TLB misses in the interval."),
    Field::span("faults", 32, 64, Role::Frame, "Guest faults in the interval."),
];

fn packed(counts: Counts) -> u64 {
    counts.faults << 32 | counts.misses & u64::from(u32::MAX)
}
