//! Hosted shadow page tables (Wang et al., VEE 2015), and the embedded ones that they replace. Both mirror the
//! guest's address space in the emulator's own, so that the host's MMU translates for the guest.

mod scheduling;
mod signals;
mod view;
mod window;

pub use view::Picture;

use self::window::{Window, span};
use super::emulation::{self, Mmt};
use super::{
    AnyScheme, Area, Array, Detail, Focus, Listing, Options, Resolution, Scheme, SchemeInfo, Setting, WordKey,
};
use crate::events::{
    Actor, Breakdowns, Failure, Flow, HostChangeKind, Invalidation, Layer, MemoryUse, Recorder, SchemeStep,
    Tally, Trap,
};
use crate::hardware::{Mmu, Translation};
use crate::paging::{AccessKind, Gpa, Gva, Hva, Mode, Request};
use crate::schemes::emulation::{EmulatorStep, add_breakdowns};
use crate::system::guest::Process;
use crate::system::{AddressSpace, Backend, Context, EntryEdit, HostChange, Platform};

const ORGANIZATION: Setting = Setting::one_of(
    "organization",
    "Windows",
    &["private", "shared", "group"],
    "One for each ASID; one for all, cleared on every switch; or a pool.",
);
const WINDOWS: Setting = Setting::integer(
    "windows",
    "Windows in a group",
    (1.0, 256.0),
    8.0,
    "The least recently scheduled one is evicted.",
);
const PREFILL: Setting = Setting::integer(
    "prefill",
    "Prefill record",
    (0.0, 65536.0),
    300.0,
    "Pages to map again in a cleared window; 0 is off. Private windows need none.",
);
const ADDRESSING: Setting = Setting::one_of(
    "addressing",
    "Adding the base",
    &["segment", "add"],
    "By a segment register, in one instruction; or by an addition, in two.",
);

pub const ESPT: SchemeInfo = SchemeInfo {
    name: "espt",
    title: "Embedded shadow table",
    summary: "A kernel module mirrors the guest’s pages at the same low addresses in the emulator’s own table.",
    asks: ["Nothing new", "Nothing new", "A module in the host’s kernel"],
    settings: &[],
    hosting: |_| emulation::hosting(),
    // The access, and a jump over the code for a guest fault.
    start: |options, cx| Hspt::new(options, cx, Organization::Embedded, 2).map(AnyScheme::Hspt),
};

pub const HSPT: SchemeInfo = SchemeInfo {
    name: "hspt",
    title: "Hosted shadow table",
    summary: "Each guest process has a window in the emulator’s address space: one addition, then the host’s own walk.",
    asks: ["Nothing new", "Nothing new", "mmap, SIGSEGV and spare addresses"],
    settings: &[ORGANIZATION, WINDOWS, PREFILL, ADDRESSING],
    hosting: |_| emulation::hosting(),
    start: |options, cx| {
        let organization = match options {
            _ if options.is(&ORGANIZATION, "shared") => Organization::Shared,
            _ if options.is(&ORGANIZATION, "group") => Organization::Group,
            _ => Organization::Private,
        };
        Hspt::new(options, cx, organization, 1 + u64::from(options.is(&ADDRESSING, "add")))
            .map(AnyScheme::Hspt)
    },
};

const WINDOW_LIST: Array = Array::Listed("windows", "Windows");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Organization {
    Private,
    Shared,
    Group,
    /// ESPT: a table for each process, all at address 0, of which one is linked at a time.
    Embedded,
}

/// The pages that signals have mirrored for one process, each with the mode that touched it.
type Record = Vec<(Gva, Mode)>;

#[derive(Clone)]
pub struct Hspt {
    organization: Organization,
    mmt: Mmt,
    windows: Vec<Window>,
    /// Their numbers, from the least recently scheduled to the running one.
    queue: Vec<usize>,
    running: AddressSpace,
    /// By the process's root.
    records: Vec<(Gpa, Record)>,
    record_length: usize,
    instructions: u64,
    half_bytes: u64,
}

impl Hspt {
    fn new(options: &Options, cx: &mut Context, organization: Organization, instructions: u64) -> Flow<Hspt> {
        let pool = match organization {
            Organization::Shared => 1,
            Organization::Group => options.number(&WINDOWS) as usize,
            _ => 0,
        };
        let mut hspt = Hspt {
            organization,
            mmt: Mmt::new(cx),
            windows: Vec::new(),
            queue: Vec::new(),
            running: cx.running_space(),
            records: Vec::new(),
            record_length: if pool > 0 { options.number(&PREFILL) as usize } else { 0 },
            instructions,
            half_bytes: span(cx).bytes(),
        };
        for _ in 0..pool {
            hspt.reserve_window(cx).map_err(|error| error.at(WINDOWS.key))?;
        }
        hspt.schedule(cx, hspt.running, false).map(|()| hspt)
    }

    #[inline(always)]
    pub fn walk<R: Recorder>(&self, mmu: &mut Mmu<R>, request: Request) -> Result<Translation, Trap> {
        mmu.host_process(request)
    }

    fn current(&self) -> usize {
        self.queue[self.queue.len() - 1]
    }

    fn window(&self) -> &Window {
        &self.windows[self.current()]
    }

    fn window_mut(&mut self) -> &mut Window {
        let current = self.current();
        &mut self.windows[current]
    }

    /// The running process's.
    fn record(&self, platform: &Platform) -> &[(Gva, Mode)] {
        self.records
            .iter()
            .find(|(root, _)| *root == platform.hardware.cpu.registers.guest_root)
            .map_or(&[], |(_, pages)| pages)
    }
}

impl Backend for Hspt {
    fn switch_root(&mut self, cx: &mut Context, space: AddressSpace, flush: bool) -> Flow {
        self.schedule(cx, space, flush)
    }

    fn invalidate(&mut self, cx: &mut Context, invalidation: Invalidation) -> Flow {
        self.invalidate_windows(cx, invalidation)
    }

    /// The guest has flushed the process's entries already, so its window is ready for the next.
    fn space_destroyed(&mut self, _: &mut Context, root: Gpa) -> Flow {
        self.records.retain(|(owner, _)| *owner != root);
        let owned =
            self.windows.iter().position(|window| window.owner.is_some_and(|owner| owner.root == root));
        if let Some(number) = owned.filter(|&number| number != self.current()) {
            self.windows[number].owner = None;
            self.queue.retain(|&other| other != number);
            self.queue.insert(0, number);
        }
        Ok(())
    }

    /// A real kernel would bring such a page back with no signal. Here the next touch mirrors it again.
    fn host_changed(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        let (is_migration, last) = (change.kind == HostChangeKind::Migrate, span(cx).bytes() - 1);
        let mut used = self.windows.iter_mut().filter(|window| window.pages > 0);
        cx.in_one_step(Actor::Hypervisor, Layer::Host, |cx| {
            used.try_for_each(|window| match is_migration {
                true => window.unmap(cx, 0..=last, &|_| true).map(drop),
                false => window.unmap_lost(cx, change),
            })
        })
    }
}

impl Scheme for Hspt {
    fn areas(&self, _: &Platform, _: Gpa, _: Gva) -> Vec<Area> {
        vec![self.mmt.area()]
    }

    fn mirror_of(&self, platform: &Platform, root: Gpa, address: Gva) -> Option<(usize, Hva)> {
        let number =
            self.windows.iter().position(|window| window.owner.is_some_and(|owner| owner.root == root))?;
        // ESPT's windows all lie at the same addresses, where only the running one is linked.
        let is_linked = self.organization != Organization::Embedded || number == self.current();
        is_linked.then(|| (number, self.windows[number].address(platform, address, Mode::User)))
    }

    fn emulate(&mut self, cx: &mut Context, request: Request) -> Result<Hva, Trap> {
        let Request { address, mode, .. } = request;
        self.window_mut().has_supervisor |= mode == Mode::Supervisor;
        if request.kind != AccessKind::Execute {
            self.window_mut().unmap_execute_only(cx)?;
        }
        cx.hardware.tally.host_instructions += self.instructions;
        let (base, sum) = (self.window().base(mode), self.window().address(cx, address, mode));
        EmulatorStep::Rebase { address, base, sum }.record(cx)?;
        Ok(sum)
    }

    fn intercept(&mut self, cx: &mut Context, request: Request, failure: Failure) -> Flow<Resolution> {
        match failure {
            Failure::Page { layer: Layer::Host, cause, .. } => self.handle_signal(cx, request, cause),
            _ => Ok(Resolution::Pass(failure)),
        }
    }

    fn host_address(&self, platform: &Platform, address: Gva) -> Option<Hva> {
        Some(self.window().address(platform, address, Mode::User))
    }

    fn add_breakdowns(&self, tally: &Tally, breakdowns: &mut Breakdowns) {
        let halves = self.windows.iter().map(|window| 1 + u64::from(window.has_supervisor));
        let reserved = if self.organization == Organization::Embedded {
            halves.max().unwrap_or(0)
        } else {
            halves.sum()
        };
        add_breakdowns(tally, reserved * self.half_bytes, breakdowns);
    }

    fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use.push(("mmt", self.mmt.bytes_held()));
    }

    fn arrays(&self) -> &'static [Array] {
        &[WINDOW_LIST, Array::Mmt, Array::Listed("record", "Prefill record")]
            [..2 + usize::from(self.record_length > 0)]
    }

    fn list(&self, platform: &Platform, array: Array, focus: Focus) -> Vec<Listing> {
        vec![match array {
            Array::Mmt => self.mmt.list(platform, focus),
            WINDOW_LIST => self.list_windows(),
            _ => self.list_record(platform, focus.address),
        }]
    }

    fn poke(
        &mut self,
        platform: &mut Platform,
        array: Array,
        key: u64,
        edit: &EntryEdit,
    ) -> Flow<Option<(u64, u64)>> {
        Ok(if array == Array::Mmt { self.mmt.poke(platform, WordKey::unpacked(key), edit)? } else { None })
    }

    fn detail(&self, platform: &Platform, focus: Focus, _: Option<&Process>) -> Option<Detail> {
        Some(Detail::Hspt(self.picture(platform, focus)))
    }
}
