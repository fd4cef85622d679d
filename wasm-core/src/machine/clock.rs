//! Time, which is counted in instructions and divided into policy intervals.

use super::Machine;
use crate::events::{Call, Event, Flow, Recorder};
use crate::input_error::InputError;
use crate::system::Context;

const MAX_TICKS_AT_ONCE: u64 = 100_000;
const MAX_TICKS_PER_ACCESS: u64 = 10;

/// Counts instructions down to the next automatic tick.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    interval: u64,
    /// Never zero between operations.
    pub(super) until_tick: u64,
    pub ticks: u64,
}

impl Clock {
    pub(super) fn new(interval: Option<u64>) -> Clock {
        let interval = interval.unwrap_or(u64::MAX);
        Clock { interval, until_tick: interval, ticks: 0 }
    }
}

impl Machine {
    /// These instructions have run. They do not reach past the next automatic tick.
    #[inline(always)]
    pub(super) fn pass_time(&mut self, instructions: u64, recorder: &mut dyn Recorder) -> Flow {
        self.clock.until_tick -= instructions;
        if self.clock.until_tick == 0 { self.tick(true, recorder) } else { Ok(()) }
    }

    /// That many accesses have run, each with `between` instructions after it. Only the last can reach a tick.
    #[inline(always)]
    pub(super) fn pass_accesses(&mut self, accesses: u64, between: u64, recorder: &mut dyn Recorder) -> Flow {
        self.platform.hardware.tally.computed += (accesses - 1) * between;
        self.pass_time((accesses - 1) * (1 + between) + 1, recorder)?;
        let mut remaining = between;
        while remaining > 0 {
            let instructions = remaining.min(self.clock.until_tick);
            self.platform.hardware.tally.computed += instructions;
            self.pass_time(instructions, recorder)?;
            remaining -= instructions;
        }
        Ok(())
    }

    /// Ticks take time, and a run can be stopped only between slices of accesses.
    pub(super) fn check_instructions_between(&self, between: u64) -> Result<(), InputError> {
        if between / self.clock.interval <= MAX_TICKS_PER_ACCESS {
            return Ok(());
        }
        let message =
            format!("Each access would span more than {MAX_TICKS_PER_ACCESS} intervals, which is the limit.");
        Err(InputError::new(message, "Lower \"instructions\", or lengthen the machine's interval.")
            .at("instructions"))
    }

    pub(super) fn compute(&mut self, mut remaining: u64, recorder: &mut dyn Recorder) -> Flow {
        if remaining / self.clock.interval > MAX_TICKS_AT_ONCE {
            let message = format!("This spans more than {MAX_TICKS_AT_ONCE} intervals, which is the limit.");
            return Err(InputError::new(message, "Compute for less, or lengthen the machine's interval.")
                .at("instructions")
                .into());
        }
        loop {
            let instructions = remaining.min(self.clock.until_tick);
            self.platform.hardware.tally.computed += instructions;
            recorder.record(Event::Call(Call::Compute { instructions }))?;
            self.pass_time(instructions, recorder)?;
            remaining -= instructions;
            if remaining == 0 {
                return Ok(());
            }
        }
    }

    /// A tick that the program asks for does not move the automatic ones.
    pub(super) fn tick(&mut self, automatic: bool, recorder: &mut dyn Recorder) -> Flow {
        if automatic {
            self.clock.until_tick = self.clock.interval;
        }
        self.clock.ticks += 1;
        recorder.record(Event::Call(Call::Tick { automatic }))?;
        self.vpids().try_for_each(|vpid| {
            self.with_vm(vpid, |machine| {
                machine.vm.scheme.get_mut().tick(&mut Context::new(&mut machine.platform, recorder))?;
                if machine.vm.os.is_some() {
                    machine.with_kernel(recorder, |kernel| kernel.shoot_down())?;
                }
                machine.settle_log(recorder)
            })
        })
    }
}
