//! Runs of accesses, a batch at a time: the hot path of workloads and traces.

use std::ops::Range;

use super::Machine;
use crate::events::{Flow, Recorder};
use crate::hardware::{BATCH, BatchedWalks, Cpu, Hardware, Translation};
use crate::paging::{AccessKind, Gva};
use crate::scenario::Touch;
use crate::system::{Context, Platform};

impl Machine {
    /// `fill` supplies the accesses from some number on. What it never sets stays a read of one byte. After each,
    /// the program computes for `between` instructions.
    pub(super) fn stream<R: Recorder>(
        &mut self,
        numbers: Range<u64>,
        between: u64,
        fill: &dyn Fn(u64, &mut [Touch]),
        recorder: &mut R,
    ) -> Flow {
        let mut batch = [Touch { address: Gva(0), kind: AccessKind::Read, bytes: 1 }; BATCH];
        let (mut first, mut misses_often) = (numbers.start, false);
        while first < numbers.end {
            let mut count = (numbers.end - first).min(BATCH as u64);
            if count * (1 + between) > self.clock.until_tick {
                count = self.clock.until_tick.div_ceil(1 + between);
            }
            fill(first, &mut batch[..count as usize]);
            self.last_address = batch[count as usize - 1].address;
            let misses = self.platform.hardware.tally.tlb_misses;
            self.touch_all(&batch[..count as usize], misses_often, recorder)?;
            misses_often = self.platform.hardware.tally.tlb_misses - misses >= BATCH as u64 / 4;
            self.pass_accesses(count, between, recorder)?;
            first += count;
        }
        // Walks write out the tables that they reach, so reading too can run out of memory.
        Context::new(&mut self.platform, recorder).spend(0)
    }

    #[inline(always)]
    fn touch_all<R: Recorder>(
        &mut self,
        mut touches: &[Touch],
        misses_often: bool,
        recorder: &mut R,
    ) -> Flow {
        if recorder.is_listening() || self.platform.watches_accesses() {
            let page = self.platform.smallest_page().bytes();
            return touches.iter().try_for_each(|touch| {
                self.access(touch.request(), page.min(touch.bytes.into()), None, recorder).map(drop)
            });
        }
        if misses_often
            && let Ok(batch) = touches.try_into()
            && self.can_batch_walks()
        {
            touches = &touches[self.touch_with_batched_walks(batch, recorder)?..];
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

    /// Whether a walk is nothing but reads from the root down, with no cache to ask or fill on the way.
    fn can_batch_walks(&self) -> bool {
        let (cpu, guest) = (&self.platform.hardware.cpu, &self.platform.formats.guest);
        let has_caches = !cpu.walk_cache.levels.is_empty()
            || !cpu.nested_walk_cache.levels.is_empty()
            || cpu.nested_tlb.0.is_some()
            || cpu.data_caches.is_on();
        let has_one_root = !guest.geometry.root_in_registers && guest.upper_half().is_none();
        !has_caches && has_one_root && self.vm.scheme.get().has_plain_walk()
    }

    /// Returns how many it has performed. It stops once software has run, which may have changed any entry.
    #[inline(never)]
    fn touch_with_batched_walks<R: Recorder>(
        &mut self,
        touches: &[Touch; BATCH],
        recorder: &mut R,
    ) -> Flow<usize> {
        let Platform { hardware, formats, operations, .. } = &self.platform;
        let mut walks = BatchedWalks::new(hardware, formats, &touches.map(|touch| touch.address.0));
        let (page, tag, operations) =
            (self.platform.smallest_page(), hardware.cpu.registers.tag(), *operations);
        let mut done = 0;
        while done < BATCH && self.platform.operations == operations {
            let (touch, request) = (&touches[done], touches[done].request());
            let Platform { hardware: Hardware { cpu, memory, tally, .. }, formats, .. } = &mut self.platform;
            let is_served = touch.is_on_one(page)
                && match cpu.tlb.look_up(request.address, request.kind, tag) {
                    Some((_, entry)) => {
                        tally.tlb_hits += u64::from(entry.suffices(request.needs()));
                        entry.suffices(request.needs())
                    }
                    None => walks.finish(memory, &formats.guest, done, request).is_some_and(|entry| {
                        tally.tlb_misses += 1;
                        cpu.tlb.fill(request.address, request.kind, Translation { tag, ..entry });
                        true
                    }),
                };
            if is_served {
                tally.accesses += 1;
            } else {
                self.touch(request, touch.bytes.into(), recorder)?;
                walks.may_be_marked = true;
            }
            done += 1;
        }
        walks.count(&mut self.platform.hardware, &self.platform.formats);
        Ok(done)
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
        let describe = move |touch: &Touch| (touch.address, touch.is_on_one(page).then_some(touch.kind));
        let hits = tlb.parts.first_mut().map_or(0, |part| part.serve_run(touches, describe, registers.tag()));
        tally.accesses += hits as u64;
        tally.tlb_hits += hits as u64;
        hits
    }
}
