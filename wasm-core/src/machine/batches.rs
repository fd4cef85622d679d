//! Runs of accesses, a batch at a time: the hot path of workloads and traces.

use std::ops::Range;

use super::Machine;
use super::preload::{BATCH, PRELOAD_ABOVE_BYTES};
use crate::events::{Flow, Recorder};
use crate::hardware::{Cpu, Hardware};
use crate::paging::{AccessKind, Gva};
use crate::scenario::Touch;
use crate::system::Context;

impl Machine {
    /// `fill` supplies the accesses from some number on. What it never sets stays a read of one byte.
    pub(super) fn stream<R: Recorder>(
        &mut self,
        numbers: Range<u64>,
        fill: &dyn Fn(u64, &mut [Touch]),
        recorder: &mut R,
    ) -> Flow {
        let preloading = self.platform.hardware.memory.resident_bytes() > PRELOAD_ABOVE_BYTES;
        let mut batch = [Touch { address: Gva(0), kind: AccessKind::Read, bytes: 1 }; BATCH];
        let mut first = numbers.start;
        while first < numbers.end {
            let count = (numbers.end - first).min(BATCH as u64).min(self.clock.until_tick);
            fill(first, &mut batch[..count as usize]);
            self.last_address = batch[count as usize - 1].address;
            if preloading {
                self.preload(&batch);
            }
            self.touch_all(&batch[..count as usize], recorder)?;
            self.pass_time(count, recorder)?;
            first += count;
        }
        // Walks write out the tables that they reach, so reading too can run out of memory.
        Context::new(&mut self.platform, recorder).spend(0)
    }

    #[inline(always)]
    fn touch_all<R: Recorder>(&mut self, mut touches: &[Touch], recorder: &mut R) -> Flow {
        if recorder.is_listening() || self.platform.watches_accesses() {
            let page = self.platform.smallest_page().bytes();
            return touches.iter().try_for_each(|touch| {
                self.access(touch.request(), page.min(touch.bytes.into()), None, recorder).map(drop)
            });
        }
        while !touches.is_empty() {
            let hits = self.leading_hits(touches);
            // Where hits are rare, looking for a run of them before each access would only cost time.
            let end = if hits == 0 { touches.len() } else { touches.len().min(hits + 1) };
            for touch in &touches[hits..end] {
                self.touch(touch.request(), touch.bytes.into(), recorder)?;
            }
            touches = &touches[end..];
        }
        Ok(())
    }

    /// Performs those at the start of `touches` that need nothing but the TLB's first level.
    #[inline(always)]
    fn leading_hits(&mut self, touches: &[Touch]) -> usize {
        let page = self.platform.smallest_page();
        let Hardware { cpu: Cpu { tlb, data_caches, registers, .. }, tally, .. } =
            &mut self.platform.hardware;
        if self.platform.formats.emulated || data_caches.is_on() {
            return 0;
        }
        let on_one_page =
            move |touch: &&Touch| page.offset(touch.address.0) + u64::from(touch.bytes) <= page.bytes();
        let requests = touches.iter().take_while(on_one_page).map(Touch::request);
        let hits = tlb.parts.first_mut().map_or(0, |part| part.serve_run(requests, registers.tag()));
        tally.accesses += hits as u64;
        tally.tlb_hits += hits as u64;
        hits
    }
}
