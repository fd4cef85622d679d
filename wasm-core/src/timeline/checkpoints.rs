use super::Run;
use super::run::SLICE;

const MAX_CHECKPOINTS: usize = 96;
const MAX_BYTES: u64 = 256 << 20;

/// Saved runs, evenly spaced in effort. They share every frame that has not changed between them.
pub struct Checkpoints {
    /// In order of action. The first is the start.
    saved: Vec<Run>,
    spacing: u64,
}

impl Checkpoints {
    pub fn new(start: Run) -> Checkpoints {
        Checkpoints { saved: vec![start], spacing: SLICE }
    }

    /// The latest one that has not passed `action`.
    pub fn before(&self, action: u64) -> &Run {
        &self.saved[self.saved.partition_point(|run| run.action <= action) - 1]
    }

    /// Keeps a copy of `run` if it is far enough beyond the last one.
    pub fn offer(&mut self, run: &Run) {
        if run.effort < self.before(u64::MAX).effort + self.spacing {
            return;
        }
        self.saved.push(run.clone());
        while self.saved.len() > MAX_CHECKPOINTS || self.saved.len() > 2 && self.bytes() > MAX_BYTES {
            let mut keep = false;
            self.saved.retain(|_| {
                keep = !keep;
                keep
            });
            self.spacing *= 2;
        }
    }

    /// At most this much is held only for them: what the run copied on the way from each to the next.
    fn bytes(&self) -> u64 {
        let held_by = |pair: &[Run]| {
            let [earlier, later] = [0, 1].map(|index| &pair[index].machine.platform.hardware.memory);
            later.copied_bytes().saturating_sub(earlier.copied_bytes()).min(earlier.resident_bytes())
        };
        let caches = self.saved[0].machine.platform.hardware.data_caches.resident_bytes();
        self.saved.windows(2).map(|pair| held_by(pair) + caches).sum()
    }
}
