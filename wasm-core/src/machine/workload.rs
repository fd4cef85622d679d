//! A generated workload: its bursts of accesses, and the chores between them.

use super::Machine;
use super::patterns::{DEFAULT_SKEW, Stream};
use crate::FULL_BUILD;
use crate::events::{Flow, Recorder};
use crate::memory::random::{split_mix, zipf};
use crate::paging::Rights;
use crate::scenario::{Action, Address, Chore, Number, Op, Permissions, RegionSpec, Size, Turn, Workload};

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
}
