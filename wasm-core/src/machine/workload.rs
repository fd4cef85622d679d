//! A generated workload: its bursts of accesses, and the calls to the OS between them.

use super::Machine;
use super::patterns::{DEFAULT_SKEW, Stream};
use crate::events::{Flow, Recorder};
use crate::memory::random::{split_mix, zipf};
use crate::paging::Rights;
use crate::scenario::{
    Action, Address, Number, Op, OsCall, Permissions, RegionSpec, Size, Workload, WorkloadStep,
};

const CHILD: &str = "forked child";

impl Machine {
    /// Performs `count` actions of a workload, which are one call to the OS or accesses of one burst.
    pub(super) fn work<R: Recorder>(
        &mut self,
        workload: &Workload,
        action: &Action,
        count: u64,
        recorder: &mut R,
    ) -> Flow {
        let seed = split_mix(!self.platform.seed, action.stream);
        match workload.turn(action.index) {
            WorkloadStep::Accesses(numbers) => {
                let stream = Stream::new(workload, self.os().extent(&workload.region)?, seed);
                let (first, between) =
                    (action.pass * workload.accesses() + numbers.start, workload.between());
                self.check_instructions_between(between)?;
                self.stream(
                    first..first + count,
                    between,
                    &|first, batch| stream.fill(first, batch),
                    recorder,
                )
            }
            WorkloadStep::EndOfWarmUp => self.software(&Op::ResetCounters, recorder),
            WorkloadStep::OsCall(os_call, burst) => {
                let luck = split_mix(seed.rotate_left(32), action.pass * workload.bursts() + burst);
                self.software(&self.os_call(os_call, workload, luck)?, recorder)
            }
        }
    }

    fn os_call(&self, os_call: OsCall, workload: &Workload, luck: u64) -> Flow<Op> {
        let (os, name) = (self.os(), workload.region.clone());
        let extent = os.extent(&name)?;
        let (address, size) = (Address { region: None, offset: extent.start }, Size(extent.bytes()));
        Ok(match os_call {
            OsCall::Fork => Op::Fork { process: CHILD.into() },
            OsCall::EnterChild => Op::Switch { process: CHILD.into() },
            OsCall::EndChild => Op::Exit { process: None },
            OsCall::Unmap => Op::Unmap { address, size },
            OsCall::Map => Op::Map(RegionSpec::plain(name, Number(extent.start), size)),
            OsCall::Protect => Op::Protect { address, size, permissions: Permissions(Rights::READ) },
            OsCall::Unprotect => Op::Protect { address, size, permissions: Permissions::default() },
            OsCall::Switch => {
                let running = os.find(None)?;
                let others: Vec<usize> = os.runnable().filter(|&other| other != running).collect();
                let rank = zipf(luck, others.len().max(1) as u64, workload.skew.unwrap_or(DEFAULT_SKEW));
                Op::Switch {
                    process: os.processes[*others.get(rank as usize).unwrap_or(&running)].name.clone(),
                }
            }
        })
    }
}
