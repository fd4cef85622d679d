//! Runs of accesses, from a workload or a trace.

use std::ops::Range;

use super::Machine;
use super::patterns::{DEFAULT_SKEW, Stream};
use super::preload::{BATCH, PRELOAD_ABOVE_BYTES};
use crate::FULL_BUILD;
use crate::events::{Flow, Recorder};
use crate::memory::random::{split_mix, zipf};
use crate::paging::{AccessKind, Gva, Mode, Request, Rights};
use crate::scenario::{
    Action, Address, Chore, Number, Op, Permissions, RegionSpec, Size, Touch, Turn, Workload,
};
use crate::system::Context;

const CHILD: &str = "forked child";

impl Machine {
    /// Performs `count` actions of a workload, which are one chore or accesses of one burst.
    pub(super) fn work<R: Recorder>(
        &mut self,
        workload: &Workload,
        action: &Action,
        count: u64,
        recorder: &mut R,
    ) -> Flow {
        let seed = split_mix(!self.platform.seed, action.stream);
        match workload.turn(action.index) {
            Turn::Accesses(numbers) => {
                let stream = Stream::new(workload, self.os().extent(&workload.region)?, seed);
                let first = action.pass * workload.count + numbers.start;
                self.stream(first..first + count, &|first, batch| stream.fill(first, batch), recorder)
            }
            Turn::Chore(chore, burst) if FULL_BUILD => {
                let luck = split_mix(seed.rotate_left(32), action.pass * workload.bursts() + burst);
                self.software(&self.chore(chore, workload, luck)?, recorder)
            }
            Turn::Chore(..) => unreachable!("a workload that is not built never starts"),
        }
    }

    fn chore(&self, chore: Chore, workload: &Workload, luck: u64) -> Flow<Op> {
        let (os, name) = (self.os(), workload.region.clone());
        let extent = os.extent(&name)?;
        let (address, size) = (Address { region: None, offset: extent.start }, Size(extent.bytes()));
        Ok(match chore {
            Chore::Fork => Op::Fork { process: CHILD.into() },
            Chore::EnterChild => Op::Switch { process: CHILD.into() },
            Chore::EndChild => Op::Exit { process: None },
            Chore::Unmap => Op::Unmap { address, size },
            Chore::Map => Op::Map(RegionSpec::plain(name, Number(extent.start), size)),
            Chore::Protect => Op::Protect { address, size, permissions: Permissions(Rights::READ) },
            Chore::Unprotect => Op::Protect { address, size, permissions: Permissions::default() },
            Chore::Switch => {
                let (running, others) = (os.find(None)?, os.processes.len() as u64 - 1);
                let rank = zipf(luck, others.max(1), workload.skew.unwrap_or(DEFAULT_SKEW)) as usize;
                let next = (rank + usize::from(rank >= running)) % os.processes.len();
                Op::Switch { process: os.processes[next].name.clone() }
            }
        })
    }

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
            for &Touch { address, kind, bytes } in &batch[..count as usize] {
                self.touch(Request { address, kind, mode: Mode::User }, bytes.into(), recorder)?;
            }
            self.pass_time(count, recorder)?;
            first += count;
        }
        // Walks write out the tables that they reach, so reading too can run out of memory.
        Context::new(&mut self.platform, recorder).spend(0)
    }
}
