use super::Run;
use super::run::SLICE;
use crate::system::Platform;

const MAX_CHECKPOINTS: u64 = 256;
/// What those books take, roughly.
const BYTES_PER_PAGE: u64 = 192;
const MAX_BYTES: u64 = 512 << 20;

/// Saved runs, evenly spaced in effort. They share every frame that has not changed between them.
pub struct Checkpoints {
    /// In order of action. The first is the start.
    saved: Vec<Run>,
    spacing: u64,
}

impl Checkpoints {
    pub fn new(start: Run) -> Checkpoints {
        // The spacing only doubles, so it starts at a half, a quarter or less of what suits the whole program.
        let affordable = (MAX_BYTES / start.cache_bytes().max(1)).clamp(8, MAX_CHECKPOINTS) * 7 / 8;
        let at_the_end = (start.scenario.program.actions / affordable).max(SLICE);
        Checkpoints { saved: vec![start], spacing: at_the_end >> (at_the_end / SLICE).ilog2() }
    }

    /// The latest one that has not passed `action`.
    pub fn before(&self, action: u64) -> &Run {
        &self.saved[self.saved.partition_point(|run| run.action <= action) - 1]
    }

    /// Keeps a copy of `run` if it is far enough beyond the last one.
    pub fn offer(&mut self, run: &Run) {
        if run.effort / self.spacing <= self.before(u64::MAX).effort / self.spacing {
            return;
        }
        self.saved.push(run.clone());
        while self.saved.len() as u64 > MAX_CHECKPOINTS || self.saved.len() > 2 && self.bytes() > MAX_BYTES {
            self.spacing *= 2;
            self.saved.dedup_by_key(|run| run.effort / self.spacing);
        }
    }

    /// At most this much is held only for them: what the run copied on the way from each to the next.
    fn bytes(&self) -> u64 {
        let held_by = |pair: &[Run]| {
            let [earlier, later] = [0, 1].map(|index| &pair[index].machine.platform.hardware.memory);
            later.copied_bytes().saturating_sub(earlier.copied_bytes()).min(earlier.resident_bytes())
        };
        self.saved.windows(2).map(|pair| held_by(pair) + pair[0].cache_bytes()).sum()
    }
}

impl Run {
    /// Data caches are copied whole, and so are the books of short memory.
    fn cache_bytes(&self) -> u64 {
        let Platform { hardware, paging, host_frames, .. } = &self.machine.platform;
        let caches: u64 =
            hardware.others.iter().chain([&hardware.cpu]).map(|cpu| cpu.data_caches.resident_bytes()).sum();
        let guest =
            paging.as_ref().map_or(0, |paging| paging.residents.places().len() + paging.swap.slots.len());
        let host =
            host_frames.as_ref().map_or(0, |frames| frames.residents.places().len() + frames.on_disk.len());
        caches + (guest * self.machine.vpids().len() + host) as u64 * BYTES_PER_PAGE
    }
}
