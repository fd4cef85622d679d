//! Seeded streams of accesses.

use std::ops::Range;

use super::Machine;
use crate::events::{Flow, Recorder};
use crate::memory::random::split_mix;
use crate::paging::{AccessKind, Format, Gpa, Gva, Hpa, Mode, Request};
use crate::system::Context;
use crate::system::guest::Extent;

const BATCH: usize = 32;
/// Smaller tables stay in the real processor's cache without help.
const PRELOAD_ABOVE_BYTES: u64 = 2 << 20;

impl Machine {
    /// Access number n of a stream depends on n alone, so a run can stop and go on anywhere.
    pub(super) fn random_reads<R: Recorder>(
        &mut self,
        extent: Extent,
        stream: u64,
        numbers: Range<u64>,
        recorder: &mut R,
    ) -> Flow {
        let (seed, bytes) = (split_mix(!self.platform.seed, stream), extent.bytes());
        let mask = bytes.is_power_of_two().then_some(bytes - 1);
        let preloading = self.platform.hardware.memory.resident_bytes() > PRELOAD_ABOVE_BYTES;
        let mut batch = [0; BATCH];
        let mut first = numbers.start;
        while first < numbers.end {
            let count = (numbers.end - first).min(BATCH as u64).min(self.clock.until_tick);
            let batch = &mut batch[..count as usize];
            for (address, number) in batch.iter_mut().zip(first..) {
                let random = split_mix(seed, number);
                *address = extent.start + if let Some(mask) = mask { random & mask } else { random % bytes };
            }
            self.last_address = Gva(batch[batch.len() - 1]);
            if preloading {
                self.preload(batch);
            }
            for &mut address in batch {
                self.touch(
                    Request { address: Gva(address), kind: AccessKind::Read, mode: Mode::User },
                    recorder,
                )?;
            }
            self.pass_time(count, recorder)?;
            first += count;
        }
        // Walks write out the tables that they reach, so reading too can run out of memory.
        Context::new(&mut self.platform, recorder).spend(0)
    }

    /// Pulls the entries that these addresses will need into the real processor's cache. It changes no result.
    ///
    /// WebAssembly has no prefetch instruction, but loads that are issued side by side wait for DRAM together.
    #[inline(never)]
    fn preload(&self, addresses: &[u64]) {
        let platform = &self.platform;
        let registers = platform.hardware.registers;
        let frames =
            self.descend_together(&platform.formats.guest, registers.guest_root.0, addresses, |entry| {
                platform.locate(Gpa(entry))
            });
        let ends = platform.formats.host.as_ref().map(|host| {
            self.descend_together(host, registers.host_root.0, &frames, |entry| Some(Hpa(entry)))
        });
        std::hint::black_box((frames, ends));
    }

    #[inline(always)]
    fn descend_together(
        &self,
        format: &Format,
        root: u64,
        addresses: &[u64],
        locate: impl Fn(u64) -> Option<Hpa>,
    ) -> [u64; BATCH] {
        let (mut tables, memory) = ([root; BATCH], &self.platform.hardware.memory);
        for level in format.levels() {
            // Upper levels are mostly shared, so an entry is found once for a run of addresses.
            let mut latest = (u64::MAX, None);
            let mut words = [None; BATCH];
            for ((word, &table), &address) in words.iter_mut().zip(&tables).zip(addresses) {
                let entry = format.entry_address(table, level, address);
                if entry != latest.0 {
                    latest = (entry, locate(entry).and_then(|entry| memory.resident_bytes_at(entry)));
                }
                *word = latest.1;
            }
            // Nothing but loads in this loop, so that many are in flight at once.
            for (table, word) in tables.iter_mut().zip(words) {
                *table = word.map_or(0, |word| format.table_in(level, u64::from_le_bytes(*word)));
            }
        }
        tables
    }
}
