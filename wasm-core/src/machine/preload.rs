//! Speeds up long runs on the real computer, and changes no result.

use super::Machine;
use crate::paging::{Format, Gpa, Hpa};
use crate::scenario::Touch;

pub const BATCH: usize = 32;
/// Smaller tables stay in the real processor's cache without help.
pub const PRELOAD_ABOVE_BYTES: u64 = 2 << 20;

impl Machine {
    /// Pulls the entries that these addresses will need into the real processor's cache.
    ///
    /// WebAssembly has no prefetch instruction, but loads that are issued side by side wait for DRAM together.
    #[inline(never)]
    pub(super) fn preload(&self, batch: &[Touch; BATCH]) {
        let addresses = &batch.map(|touch| touch.address.0);
        let platform = &self.platform;
        let registers = platform.hardware.cpu.registers;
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
