//! `migrate`: all at once, or live, in rounds between which the guest runs.

use super::Machine;
use crate::events::{Call, Costs, Event, ExitReason, Flow, HostChangeKind, HostStep, Phase, Recorder};
use crate::input_error::InputError;
use crate::schemes::Scheme;
use crate::system::{Context, Round};

/// For the picture. The first stays among them.
const ROUNDS_KEPT: usize = 64;

impl Machine {
    pub(super) fn migrate(&mut self, phase: Option<Phase>, recorder: &mut dyn Recorder) -> Flow {
        recorder.record(Event::Call(Call::Migrate { phase }))?;
        let platform = &self.platform;
        if platform.host.is_none() {
            return recorder
                .record(Event::NoEffect { why: "This machine has no hypervisor to take or move frames." });
        }
        let phase = match phase {
            Some(Phase::Start | Phase::Round) if platform.formats.emulated => {
                return recorder.record(Event::NoEffect {
                    why: "An emulator logs no writes here, so its guest moves all at once at the finish.",
                });
            }
            Some(phase) if !platform.formats.emulated => phase,
            _ => {
                return self
                    .in_host(ExitReason::HostAction, recorder, |cx, scheme| move_vm(cx, scheme, true));
            }
        };
        self.check_phase(phase).map_err(|error| error.at("phase"))?;
        let (costs, (resets, cycles)) = (self.costs.clone(), self.reading());
        let (resets_then, cycles_then) =
            self.platform.host.as_ref().map_or((0, 0), |host| host.migration.latest_reading);
        let guest_cycles = match phase {
            Phase::Start => 0,
            _ if resets != resets_then => cycles,
            _ => cycles.saturating_sub(cycles_then),
        };
        self.in_host(ExitReason::HostAction, recorder, |cx, scheme| {
            if phase != Phase::Finish {
                scheme.before_host_change(cx, HostChangeKind::Protect)?;
            }
            let pages = match phase {
                Phase::Start => cx.start_logging(scheme)?,
                _ => cx.take_dirty_pages(scheme, phase == Phase::Round)?,
            };
            copy(cx, &costs, phase, pages, guest_cycles)?;
            if phase == Phase::Finish { move_vm(cx, scheme, false) } else { Ok(()) }
        })?;
        let reading = self.reading();
        self.platform.host.iter_mut().for_each(|host| host.migration.latest_reading = reading);
        Ok(())
    }

    fn reading(&self) -> (u64, u64) {
        (self.platform.hardware.tally.resets, self.counters().cycles)
    }

    fn check_phase(&self, phase: Phase) -> Result<(), InputError> {
        match (phase == Phase::Start, self.platform.is_logging()) {
            (true, true) => Err(InputError::new(
                "This VM is being migrated already.",
                "Go on with \"round\" or \"finish\".",
            )),
            (false, false) => Err(InputError::new(
                "No live migration of this VM has started.",
                "Begin with \"phase\": \"start\".",
            )),
            _ => self.platform.check_host_can_protect(),
        }
    }
}

fn copy(cx: &mut Context, costs: &Costs, phase: Phase, pages: u64, guest_cycles: u64) -> Flow {
    let Some(host) = &mut cx.host else { return Ok(()) };
    let (bytes, rounds) = (pages << host.placement.page.0, &mut host.migration.rounds);
    let number = rounds.last().map_or(0, |latest| latest.number + 1);
    if rounds.len() == ROUNDS_KEPT {
        rounds.remove(1);
    }
    rounds.push(Round { number, phase, pages, copy_cycles: costs.of_copying(bytes), guest_cycles });
    cx.hardware.tally.pages_copied += pages;
    cx.hardware.tally.bytes_copied += bytes;
    cx.record(Event::Host(HostStep::Copied { phase, round: number, pages }))
}

/// With `copies_all`, no rounds have gone before.
fn move_vm(cx: &mut Context, scheme: &mut dyn Scheme, copies_all: bool) -> Flow {
    scheme.before_host_change(cx, HostChangeKind::Migrate)?;
    let (change, pages) = cx.migrate(scheme)?;
    cx.hardware.tally.pages_copied += if copies_all { pages } else { 0 };
    scheme.host_changed(cx, &change)
}
