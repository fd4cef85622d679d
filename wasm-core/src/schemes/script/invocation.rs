//! One call of a hook, and the answers to what the script then asks.

use std::cell::{Cell, RefCell};

use super::design::Design;
use super::protocol::{Call, Hook, ScriptError, Words};
use super::ranges::Mapped;
use super::state::State;
use super::steps::{Act, ScriptStep};
use crate::events::{EntryRead, Event, Flow, Halt, Layer, Recorder, SchemeStep, Trap, WALK_LENGTHS};
use crate::hardware::Mmu;
use crate::paging::{Gpa, Level, Request, Rights};

/// Passes steps on, and keeps the entry that each dimension has read last.
pub struct Watcher<'a> {
    recorder: &'a mut dyn Recorder,
    pub guest_read: Option<EntryRead>,
    pub host_read: Option<EntryRead>,
}

impl Watcher<'_> {
    pub fn new(recorder: &mut dyn Recorder) -> Watcher<'_> {
        Watcher { recorder, guest_read: None, host_read: None }
    }
}

impl Recorder for Watcher<'_> {
    fn record(&mut self, event: Event) -> Flow {
        if let Event::EntryRead(read) = event {
            *if read.table.layer == Layer::Guest { &mut self.guest_read } else { &mut self.host_read } =
                Some(read);
        }
        self.recorder.record(event)
    }

    fn is_listening(&self) -> bool {
        self.recorder.is_listening()
    }
}

pub type Machine<'a, 'b> = Mmu<'a, Watcher<'b>>;

/// What hardware is translating.
#[derive(Clone, Copy)]
pub struct Miss {
    pub request: Request,
    /// The tally's references when it began.
    pub references: u64,
    /// In `on_host_miss`: the address, what it must allow, and the guest level whose table it locates.
    pub beneath: Option<(Gpa, Rights, Option<Level>)>,
}

#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub design: &'a Design,
    pub state: &'a RefCell<State>,
    pub hook: Hook,
    /// The root of the address space that it is about.
    pub space: Gpa,
    /// None while software runs.
    pub miss: Option<Miss>,
    /// The guest has left for the hypervisor already, to write one of its tables.
    pub has_exited: &'a Cell<bool>,
}

/// Why a call gets no answer.
pub enum Stop {
    Trap(Trap),
    /// The script is at fault: a message and a hint.
    Misuse(String, &'static str),
}

pub type Answer<T = Words> = Result<T, Stop>;

impl<T: Into<Trap>> From<T> for Stop {
    fn from(trap: T) -> Stop {
        Stop::Trap(trap.into())
    }
}

impl Invocation<'_> {
    pub fn run(self, mmu: &mut Machine, arguments: &[u64], fuel: u32) -> Result<Words, Trap> {
        let mut stop = None;
        let result = self.design.script.run(self.hook, arguments, fuel, &mut |call, words| {
            self.answer(mmu, Call::ALL[usize::from(call)], words).map_err(|cause| stop = Some(cause)).ok()
        });
        result.map_err(|error| match stop {
            Some(Stop::Trap(trap)) => trap,
            Some(Stop::Misuse(message, hint)) => {
                self.refusal(ScriptError { message, hint: hint.into(), ..error })
            }
            None => self.refusal(error),
        })
    }

    pub fn refusal(self, error: ScriptError) -> Trap {
        Halt::from(self.design.place.error(error)).into()
    }

    fn answer(self, mmu: &mut Machine, call: Call, words: &[u64]) -> Answer {
        let registers = mmu.hardware.cpu.registers;
        let answer = match call {
            Call::Walk => self.walk(mmu, words[0], true),
            Call::GuestWalk => self.walk(mmu, words[0], false),
            Call::HostWalk => self.host_walk(mmu, Gpa(words[0])),
            Call::Host => self.through_host(mmu, Gpa(words[0]), self.needs()?, None).map(Mapped::words),
            Call::Locate => {
                let page = self.through_host(
                    mmu,
                    Gpa(words[0]),
                    mmu.formats.of(true).needs_for_tables(),
                    Some(Level::LEAF),
                )?;
                Ok(vec![words[0] - page.start.0 + page.target.0])
            }
            Call::GuestNeighbours => self.neighbours(mmu, Layer::Guest),
            Call::HostNeighbours => self.neighbours(mmu, Layer::Host),
            Call::Allows => Ok(vec![Rights::from_bits(words[0]).allow(self.needs()?).into()]),
            Call::Fault => Err(self.fault(mmu, self.in_hardware()?).into()),
            Call::ReadMemory => self.read_memory(mmu, words),
            Call::GuestRoot => Ok(vec![self.space.0]),
            Call::HostRoot => Ok(mmu.formats.host.iter().map(|_| registers.host_root.0).collect()),
            Call::PageSize => Ok(vec![self.small_page(mmu).bytes()]),
            Call::Space => {
                Ok(vec![self.state.borrow().spaces.get(&self.space).map_or(0, |holder| holder.number)])
            }
            Call::Say => self.step(mmu, || Act::Say {
                text: words.iter().filter_map(|&letter| char::from_u32(letter as u32)).collect(),
            }),
            _ => self.use_structure(mmu, call, words[0] as usize, &words[1..]),
        };
        if self
            .miss
            .is_some_and(|miss| mmu.hardware.tally.references() - miss.references >= WALK_LENGTHS as u64)
        {
            let message =
                format!("This miss makes more than {} references, which is the limit.", WALK_LENGTHS - 1);
            return Err(Stop::Misuse(message, "Give up sooner, and fall back on walk(va)."));
        }
        answer
    }

    /// The answer to a call that only acts.
    pub fn step(self, mmu: &mut Machine, act: impl FnOnce() -> Act) -> Answer {
        if mmu.recorder.is_listening() {
            ScriptStep { hook: self.hook, act: act() }.record(mmu.recorder)?;
        }
        Ok(Words::new())
    }

    pub fn in_hardware(self) -> Answer<Miss> {
        let hint = "Use it in on_miss or on_host_miss.";
        self.miss
            .ok_or_else(|| Stop::Misuse("Only hardware can do this, and software is running.".into(), hint))
    }

    pub fn needs(self) -> Answer<Rights> {
        let Miss { request, beneath, .. } = self.in_hardware()?;
        Ok(beneath.map_or(request.needs(), |(_, needs, _)| needs))
    }

    /// Whether it works for the hypervisor's dimension.
    pub fn is_hosts(self) -> bool {
        matches!(self.hook, Hook::HostMiss | Hook::HostMap | Hook::HostUnmap)
    }
}
