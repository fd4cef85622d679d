use super::{ExitReason, Layer, Profile};

/// The longest possible walk, a cold one of nested ECPT, makes 99 references.
pub const WALK_LENGTHS: usize = 128;

/// Raw counts, kept by the code that does the thing counted. `Counters` is their public form.
#[derive(Clone, Debug)]
pub struct Tally {
    pub accesses: u64,
    /// Instructions that are not accesses.
    pub computed: u64,
    pub tlb_misses: u64,
    pub tlb_hits: u64,
    pub walk_cache_hits: u64,
    pub nested_walk_cache_hits: u64,
    pub nested_tlb_hits: u64,
    pub reads: [u64; Layer::ALL.len()],
    pub tag_checks: u64,
    /// References that were hidden behind another.
    pub overlapped: u64,
    pub failed_walks: u64,
    /// Completed walks, by their number of references.
    pub walk_lengths: [u64; WALK_LENGTHS],
    pub guest_faults: u64,
    pub exits: [u64; ExitReason::ALL.len()],
    pub mode_switches: u64,
    pub writes: [u64; Layer::ALL.len()],
    pub invalidations: u64,
    pub evictions: u64,
    pub swap_ins: u64,
    pub swap_outs: u64,
    pub ipis: u64,
    pub pages_merged: u64,
    pub pages_copied: u64,
    /// Of those pages, leaving out a migration that is made all at once and takes no time.
    pub bytes_copied: u64,
    /// What an emulator pays for: signals, system calls, and the instructions that the guest's accesses become.
    pub signals: u64,
    pub system_calls: u64,
    pub host_instructions: u64,
    /// Counts that have no price, and whose meaning is the scheme's own.
    pub own: [u64; 8],
    pub profile: Profile,
    /// How often the counters have been reset.
    pub resets: u64,
    /// What the present VM's activity differs by from these counts.
    offset: Activity,
}

/// What a hypervisor can sample. Resetting the counters does not disturb it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub instructions: u64,
    pub tlb_misses: u64,
    pub guest_faults: u64,
    pub exits: u64,
}

impl Tally {
    pub fn new(offset: Activity) -> Tally {
        Tally {
            accesses: 0,
            computed: 0,
            tlb_misses: 0,
            tlb_hits: 0,
            walk_cache_hits: 0,
            nested_walk_cache_hits: 0,
            nested_tlb_hits: 0,
            reads: Default::default(),
            tag_checks: 0,
            overlapped: 0,
            failed_walks: 0,
            walk_lengths: [0; WALK_LENGTHS],
            guest_faults: 0,
            exits: Default::default(),
            mode_switches: 0,
            writes: Default::default(),
            invalidations: 0,
            evictions: 0,
            swap_ins: 0,
            swap_outs: 0,
            ipis: 0,
            pages_merged: 0,
            pages_copied: 0,
            bytes_copied: 0,
            signals: 0,
            system_calls: 0,
            host_instructions: 0,
            own: Default::default(),
            profile: Profile::default(),
            resets: 0,
            offset,
        }
    }

    pub fn reset(&mut self) {
        *self = Tally { resets: self.resets + 1, ..Tally::new(self.activity()) };
    }

    #[inline(always)]
    pub fn references(&self) -> u64 {
        self.reads.iter().sum::<u64>() + self.tag_checks
    }

    #[inline(always)]
    pub fn sequential_references(&self) -> u64 {
        self.references() - self.overlapped
    }

    #[inline(always)]
    pub fn count_walk(&mut self, references: u64) {
        self.walk_lengths[references as usize % WALK_LENGTHS] += 1;
    }

    /// The present VM's, since it started.
    pub fn activity(&self) -> Activity {
        self.offset.combined(self.counted(), u64::wrapping_add)
    }

    /// Another VM runs from here on, which had come this far.
    pub fn resume(&mut self, activity: Activity) {
        self.offset = activity.combined(self.counted(), u64::wrapping_sub);
    }

    fn counted(&self) -> Activity {
        Activity {
            instructions: self.accesses + self.computed,
            tlb_misses: self.tlb_misses,
            guest_faults: self.guest_faults,
            exits: self.exits.iter().sum(),
        }
    }
}

impl Activity {
    fn combined(self, other: Activity, by: fn(u64, u64) -> u64) -> Activity {
        Activity {
            instructions: by(self.instructions, other.instructions),
            tlb_misses: by(self.tlb_misses, other.tlb_misses),
            guest_faults: by(self.guest_faults, other.guest_faults),
            exits: by(self.exits, other.exits),
        }
    }
}
