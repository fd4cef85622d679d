use std::ops::{Deref, DerefMut};

use super::{AddressSpace, Platform};
use crate::events::{
    Actor, Event, ExitReason, Failure, Flow, Invalidation, Layer, Listener, Recorder, TableRef,
};
use crate::hardware::{flags_for, verdict_on};
use crate::input_error::InputError;
use crate::memory::{Deferred, EntryRun, FRAME};
use crate::paging::{Format, Hex, Level, PageSize, Request};

/// One operation cannot be interrupted, so this bounds how long a page can be kept waiting.
const MAX_WORK: u64 = 1 << 23;

/// The platform as software uses it during one operation: every change is counted and recorded.
pub struct Context<'a> {
    platform: &'a mut Platform,
    recorder: &'a mut dyn Recorder,
    work: u64,
}

impl Recorder for Context<'_> {
    fn record(&mut self, event: Event) -> Flow {
        self.recorder.record(event)
    }

    fn is_listening(&self) -> bool {
        self.recorder.is_listening()
    }
}

impl Deref for Context<'_> {
    type Target = Platform;
    fn deref(&self) -> &Platform {
        self.platform
    }
}

impl DerefMut for Context<'_> {
    fn deref_mut(&mut self) -> &mut Platform {
        self.platform
    }
}

impl<'a> Context<'a> {
    pub fn new(platform: &'a mut Platform, recorder: &'a mut dyn Recorder) -> Context<'a> {
        platform.operations += 1;
        Context { platform, recorder, work: 0 }
    }

    pub fn record(&mut self, event: Event) -> Flow {
        Recorder::record(self, event)
    }

    /// For work that takes them apart.
    pub fn parts(&mut self) -> (&mut Platform, &mut dyn Recorder) {
        (self.platform, self.recorder)
    }

    /// Passes a fault on to the guest.
    pub fn inject(&mut self, failure: Failure, request: Request) -> Flow {
        self.hardware.tally.guest_faults += 1;
        self.record(Event::Inject { fault: self.report(failure, request) })
    }

    /// Does `task` with only those steps that are to be `kept`.
    fn filtered<T>(
        &mut self,
        kept: fn(&Event) -> bool,
        task: impl FnOnce(&mut Context) -> Flow<T>,
    ) -> Flow<T> {
        let recorder = &mut *self.recorder;
        let mut listener: Listener = &mut |event| if kept(&event) { recorder.record(event) } else { Ok(()) };
        let mut quiet = Context { platform: self.platform, recorder: &mut listener, work: self.work };
        let result = task(&mut quiet);
        self.work = quiet.work;
        result
    }

    /// Does `task` without steps.
    pub fn unseen<T>(&mut self, task: impl FnOnce(&mut Context) -> Flow<T>) -> Flow<T> {
        self.filtered(|_| false, task)
    }

    /// Does `task` without steps or counts.
    pub fn for_free<T>(&mut self, task: impl FnOnce(&mut Context) -> Flow<T>) -> Flow<T> {
        let tally = self.hardware.tally.clone();
        let result = self.unseen(task);
        self.hardware.tally = tally;
        result
    }

    /// Accounts for work of about `entries` table writes, and refuses past the limits.
    pub fn spend(&mut self, entries: u64) -> Flow {
        self.foresee(entries)?;
        self.work += entries;
        Ok(())
    }

    /// Refuses now if that much more work would pass a limit, rather than after doing most of it.
    pub fn foresee(&self, entries: u64) -> Flow {
        if self.work.saturating_add(entries) > MAX_WORK {
            let message =
                format!("This would write more than {MAX_WORK} entries at once, which is the limit.");
            return Err(InputError::new(message, "Use a smaller range or larger pages.").into());
        }
        Ok(self.check_resident()?)
    }

    /// Does `task` with no steps but its exits, and then records how many entries of `layer` it wrote.
    pub fn in_one_step(&mut self, by: Actor, layer: Layer, task: impl FnOnce(&mut Context) -> Flow) -> Flow {
        let before = self.hardware.tally.writes[layer as usize];
        self.filtered(|event| matches!(event, Event::Exit { .. }), task)?;
        match self.hardware.tally.writes[layer as usize] - before {
            0 => Ok(()),
            entries => self.record(Event::TablesUpdated { by, layer, entries }),
        }
    }

    pub fn exit(&mut self, reason: ExitReason) -> Flow {
        self.hardware.tally.exits[reason as usize] += 1;
        self.record(Event::Exit { reason })
    }

    pub fn store(&mut self, by: Actor, format: &Format, at: TableRef, entry: u64) -> Flow {
        let entry = self.premarked(format, at.level, entry);
        let old = self.overwrite(format, at, entry);
        if self.is_record(at.layer) {
            return self.spend(1);
        }
        self.hardware.tally.writes[at.layer as usize] += u64::from(by != Actor::Experimenter);
        let verdict = verdict_on(format, at.level, entry, || true);
        self.record(Event::TableWrite {
            by,
            table: at,
            index: at.index(format),
            old: Hex(old),
            new: Hex(entry),
            verdict,
        })?;
        self.spend(1)
    }

    fn premarked(&self, format: &Format, level: Level, entry: u64) -> u64 {
        if !self.premarks {
            return entry;
        }
        let verdict = verdict_on(format, level, entry, || true);
        entry | flags_for(format.layout(level, entry), verdict, format.rights_in(level, entry))
    }

    /// Fills the new, empty table `at` with `run`.
    pub fn fill(&mut self, by: Actor, at: TableRef, run: EntryRun) -> Flow {
        let format = run.format.clone();
        let entries = format.entries(at.level);
        let per_frame = entries.min(FRAME.bytes() / format.entry_bytes());
        for first in (0..entries).step_by(per_frame as usize) {
            let part = EntryRun { first_index: run.first_index + first, ..run.clone() };
            if !self.defer_entries(at.at_index(&format, first), part) {
                self.spend(per_frame)?;
                for index in first..first + per_frame {
                    let entry = self.premarked(&format, at.level, run.entry(index));
                    self.overwrite(&format, at.at_index(&format, index), entry);
                }
            }
        }
        if self.is_record(at.layer) {
            return Ok(());
        }
        self.hardware.tally.writes[at.layer as usize] += entries;
        self.record(Event::TableFill { by, table: at, entries })
    }

    /// Promises that the frame of entries from `at` on holds `run`, if that is a whole frame and still unwritten.
    pub fn defer_entries(&mut self, at: TableRef, run: EntryRun) -> bool {
        let run = EntryRun { template: self.premarked(&run.format, run.level, run.template), ..run };
        let is_whole =
            run.format.table_bytes(at.level) >= FRAME.bytes() && self.contiguous_piece(FRAME) == FRAME;
        let start = self.locate_entry(&run.format, at).filter(|_| is_whole);
        start.is_some_and(|start| self.hardware.memory.defer(start, Deferred::Entries(run)))
    }

    /// The upper half is cached under the ASID of every process that has used it.
    pub fn widened(&self, invalidation: Invalidation) -> Invalidation {
        match (invalidation, invalidation.page()) {
            (Invalidation::Space { root, .. }, _)
                if self.upper_half().is_some_and(|(upper, _)| upper == root) =>
            {
                Invalidation::Everything
            }
            (_, Some(address)) if self.formats.guest.is_in_upper_half(address.0) => {
                Invalidation::Page { address, everywhere: true }
            }
            _ => invalidation,
        }
    }

    pub fn invalidate(&mut self, invalidation: Invalidation) -> Flow {
        let (invalidation, vpid) = (self.widened(invalidation), self.vpid());
        self.hardware.tally.invalidations += 1;
        let dropped = self.hardware.cpu.invalidate(invalidation, vpid);
        if invalidation.page().is_none() {
            self.load_root_entries();
        }
        self.record(Event::Invalidate { invalidation, dropped })
    }

    pub fn switch_root(&mut self, space: AddressSpace, flush: bool) -> Flow {
        let AddressSpace { root, asid } = space;
        self.hardware.cpu.registers.guest_root = root;
        self.hardware.cpu.registers.asid = asid;
        self.load_root_entries();
        self.record(Event::RootSwitch { root, asid })?;
        if flush { self.invalidate(space.flush()) } else { Ok(()) }
    }

    /// The unit in which a guest-physical block is sure to be contiguous in simulated memory.
    pub fn contiguous_piece(&self, block: PageSize) -> PageSize {
        self.host.as_ref().map_or(FRAME, |host| host.placement.page.min(FRAME)).min(block)
    }

    /// A store that is neither counted nor shown. Returns the old entry.
    pub fn overwrite(&mut self, format: &Format, at: TableRef, entry: u64) -> u64 {
        let Some(location) = self.locate_entry(format, at) else { return 0 };
        let old = self.hardware.memory.read(location, format.entry_bytes());
        self.hardware.memory.write(location, format.entry_bytes(), entry);
        old
    }
}
