//! One access: the TLB, the walk, and any faults and retries.

use super::Machine;
use crate::events::{Cause, Event, Failure, Fault, Flow, Halt, Layer, Outcome, Recorder, TlbVerdict, Trap};
use crate::hardware::Translation;
use crate::paging::{Gpa, Gva, Hex, Hpa, Level, Mode, Request};
use crate::schemes::Resolution;
use crate::system::guest::Kernel;
use crate::system::{Context, Pager, Remedy};

/// Far more than backing every table and faulting at every level takes. Only tampered tables get here.
const MAX_RETRIES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attempt {
    First,
    /// The second page of an access whose first has missed, so that the miss is counted already.
    AfterMiss,
    Retry,
}

/// The bytes of an access, which may lie on two pages.
struct AccessBytes {
    pieces: [(Gva, Hpa); 2],
    on_first_page: u64,
}

impl AccessBytes {
    fn byte(&self, offset: u64) -> (Gva, Hpa) {
        let piece = usize::from(offset >= self.on_first_page);
        let ((virtual_start, physical_start), offset) =
            (self.pieces[piece], offset - piece as u64 * self.on_first_page);
        (virtual_start.wrapping_add(offset), physical_start.wrapping_add(offset))
    }
}

impl Machine {
    /// An access that stores nothing, and that nobody listens to.
    #[inline(always)]
    pub(super) fn touch<R: Recorder>(&mut self, request: Request, bytes: u64, recorder: &mut R) -> Flow {
        if bytes > 1 && self.on_first_page(request.address, bytes) < bytes {
            return self
                .access(request, bytes.min(self.platform.smallest_page().bytes()), None, recorder)
                .map(drop);
        }
        self.platform.hardware.tally.accesses += 1;
        if let Ok(physical) = self.translate(request, Attempt::First, recorder)? {
            self.platform.hardware.meter_data(physical, bytes, request.kind);
        }
        Ok(())
    }

    fn on_first_page(&self, address: Gva, bytes: u64) -> u64 {
        let page = self.platform.smallest_page();
        bytes.min(page.bytes() - page.offset(address.0))
    }

    /// `bytes` is at most a small page.
    #[inline(never)]
    pub fn access<R: Recorder>(
        &mut self,
        request: Request,
        bytes: u64,
        value: Option<u64>,
        recorder: &mut R,
    ) -> Flow<Outcome> {
        let Request { address, kind, mode } = request;
        self.platform.hardware.tally.accesses += 1;
        self.select_half(address)?;
        recorder.record(Event::Access { address, access: kind, mode, bytes })?;
        let outcome = match self.place(request, bytes, recorder)? {
            Ok(placed) => {
                if let Some(value) = value {
                    self.store_data(&placed, bytes, value, recorder)?;
                }
                let memory = &self.platform.hardware.memory;
                let value = (0..bytes.min(8))
                    .rev()
                    .fold(0, |word, offset| word << 8 | memory.peek(placed.byte(offset).1, 1));
                Outcome::Completed { address, physical: placed.pieces[0].1, value: Hex(value) }
            }
            Err(fault) => Outcome::Faulted { address, fault },
        };
        self.settle(recorder)?;
        recorder.record(Event::Done { access: kind, outcome })?;
        Ok(outcome)
    }

    fn place<R: Recorder>(
        &mut self,
        request: Request,
        bytes: u64,
        recorder: &mut R,
    ) -> Flow<Result<AccessBytes, Fault>> {
        let on_first_page = self.on_first_page(request.address, bytes);
        let mut pieces =
            [request.address, request.address.wrapping_add(on_first_page)].map(|address| (address, Hpa(0)));
        let misses = self.platform.hardware.tally.tlb_misses;
        for ((address, physical), length) in
            pieces.iter_mut().zip([on_first_page, bytes - on_first_page]).filter(|&(_, length)| length > 0)
        {
            let attempt = if self.platform.hardware.tally.tlb_misses > misses {
                Attempt::AfterMiss
            } else {
                Attempt::First
            };
            match self.translate(Request { address: *address, ..request }, attempt, recorder)? {
                Ok(found) => *physical = found,
                Err(fault) => return Ok(Err(fault)),
            }
            self.platform.hardware.meter_data(*physical, length, request.kind);
            if self.platform.watches_accesses() {
                let has_second_page = *address == request.address && length < bytes;
                self.note_use(Request { address: *address, ..request }, *physical, has_second_page);
            }
        }
        Ok(Ok(AccessBytes { pieces, on_first_page }))
    }

    fn store_data(
        &mut self,
        placed: &AccessBytes,
        bytes: u64,
        value: u64,
        recorder: &mut dyn Recorder,
    ) -> Flow {
        let cx = &mut Context::new(&mut self.platform, recorder);
        for ((address, _), length) in
            placed.pieces.into_iter().zip([placed.on_first_page, bytes - placed.on_first_page])
        {
            if let Some(guest_physical) = cx.guest_path(address).output().filter(|_| length > 0) {
                self.vm.scheme.get_mut().before_data_write(cx, Gpa(guest_physical), length)?;
            }
        }
        for (offset, byte) in (0..bytes).zip(value.to_le_bytes().into_iter().chain(std::iter::repeat(0))) {
            cx.hardware.memory.write(placed.byte(offset).1, 1, byte.into());
        }
        cx.spend(0)
    }

    #[inline(always)]
    fn translate<R: Recorder>(
        &mut self,
        request: Request,
        attempt: Attempt,
        recorder: &mut R,
    ) -> Flow<Result<Hpa, Fault>> {
        match self.try_once(request, attempt, recorder) {
            Ok(physical) => Ok(Ok(physical)),
            Err(trap) => self.recover(request, trap, recorder),
        }
    }

    #[inline(always)]
    fn try_once<R: Recorder>(
        &mut self,
        request: Request,
        attempt: Attempt,
        recorder: &mut R,
    ) -> Result<Hpa, Trap> {
        if !self.platform.formats.guest.is_canonical(request.address.0) {
            return Err(Failure::NonCanonical.into());
        }
        let request = if self.platform.formats.emulated { self.emulate(request, recorder)? } else { request };
        let (address, retry) = (request.address, attempt == Attempt::Retry);
        let hardware = &mut self.platform.hardware;
        match hardware.cpu.tlb.look_up(address, request.kind, hardware.cpu.registers.tag()) {
            Some((part, entry)) if entry.suffices(request.needs()) => {
                hardware.tally.tlb_hits += 1;
                let (physical, size) = (entry.physical(address.0), entry.size);
                recorder.record(Event::TlbLookup {
                    address,
                    verdict: TlbVerdict::Hit {
                        part,
                        level: hardware.cpu.tlb.parts[usize::from(part)].level,
                        physical,
                        size,
                    },
                    retry,
                })?;
                Ok(physical)
            }
            Some((_, entry)) => self.insufficient_hit(request, entry, retry, recorder),
            None => {
                hardware.tally.tlb_misses += u64::from(attempt == Attempt::First);
                recorder.record(Event::TlbLookup { address, verdict: TlbVerdict::Miss, retry })?;
                self.walk_and_fill(request, false, recorder)
            }
        }
    }

    /// The request that hardware gets from an emulator: a user's, for an hVA.
    #[cold]
    fn emulate(&mut self, request: Request, recorder: &mut dyn Recorder) -> Result<Request, Trap> {
        let address =
            self.vm.scheme.get_mut().emulate(&mut Context::new(&mut self.platform, recorder), request)?;
        Ok(Request { address: Gva(address.0), mode: Mode::User, ..request })
    }

    /// A hit without permission faults with no walk. A write to a clean page walks again, to set D.
    #[cold]
    fn insufficient_hit<R: Recorder>(
        &mut self,
        request: Request,
        entry: Translation,
        retry: bool,
        recorder: &mut R,
    ) -> Result<Hpa, Trap> {
        let cause = Cause::Denied;
        let error = if !entry.rights.allow(request.needs()) {
            let level = self.platform.formats.of(entry.layer.is_physical()).level_with(entry.guest_size);
            Some(Failure::Page { layer: entry.layer, level, cause })
        } else if !entry.host_rights.allow(request.needs()) {
            let address = entry.guest_frame.wrapping_add(entry.size.offset(request.address.0));
            Some(Failure::Host {
                layer: Layer::Host,
                // The host's page may be larger than the TLB's entry.
                level: self.platform.host_path(address).map_or(Level::LEAF, |path| path.last().table.level),
                cause,
                address,
                for_table: false,
                needs: request.kind.right(),
                rights: entry.host_rights,
            })
        } else {
            None
        };
        let verdict = if error.is_some() { TlbVerdict::Denied } else { TlbVerdict::Clean };
        recorder.record(Event::TlbLookup { address: request.address, verdict, retry })?;
        error.map_or_else(|| self.walk_and_fill(request, true, recorder), |failure| Err(failure.into()))
    }

    #[inline(never)]
    fn walk_and_fill<R: Recorder>(
        &mut self,
        request: Request,
        cached: bool,
        recorder: &mut R,
    ) -> Result<Hpa, Trap> {
        let Request { address, kind, .. } = request;
        self.select_half(address).map_err(Halt::from)?;
        let before = self.platform.hardware.tally.references();
        let walked = self.vm.scheme.walk(&mut self.platform.mmu(recorder), request);
        let hardware = &mut self.platform.hardware;
        let entry = Translation {
            tag: hardware.cpu.registers.tag(),
            ..walked.inspect_err(|trap| {
                hardware.tally.failed_walks += u64::from(matches!(trap, Trap::Failed(_)))
            })?
        };
        hardware.tally.count_walk(hardware.tally.references() - before);
        let evicted = if cached {
            hardware.cpu.tlb.refresh(address, kind, entry)
        } else {
            hardware.cpu.tlb.fill(address, kind, entry)
        };
        if !hardware.cpu.tlb.parts.is_empty() {
            recorder.record(Event::TlbFill {
                address,
                frame: entry.frame,
                size: entry.size,
                guest_size: entry.guest_size,
                evicted,
            })?;
        }
        Ok(entry.physical(address.0))
    }

    #[cold]
    #[inline(never)]
    fn recover<R: Recorder>(
        &mut self,
        request: Request,
        mut trap: Trap,
        recorder: &mut R,
    ) -> Flow<Result<Hpa, Fault>> {
        self.select_half(request.address)?;
        // Logging and eviction add a fault for each page on the way.
        let mut retries = 0..if self.platform.watches_accesses() { 4 * MAX_RETRIES } else { MAX_RETRIES };
        loop {
            let failure = match trap {
                Trap::Failed(failure) => failure,
                Trap::Halt(halt) => return Err(halt),
            };
            let unmended =
                self.respond(request, failure, recorder)?.or(retries.next().is_none().then_some(failure));
            if let Some(failure) = unmended {
                return Ok(Err(self.platform.report(failure, request)));
            }
            self.settle_host_frames(recorder)?;
            match self.try_once(request, Attempt::Retry, recorder) {
                Ok(physical) => return Ok(Ok(physical)),
                Err(next) => trap = next,
            }
        }
    }

    /// Hands a failure to the scheme, then to its owner. Returns what nobody could mend.
    fn respond(
        &mut self,
        request: Request,
        failure: Failure,
        recorder: &mut dyn Recorder,
    ) -> Flow<Option<Failure>> {
        let (cx, scheme) = (&mut Context::new(&mut self.platform, recorder), self.vm.scheme.get_mut());
        if let Failure::Host { address, .. } = failure {
            cx.hardware.cpu.drop_for_host_fault(address);
        }
        // Only an emulator knows which of its own addresses has faulted.
        if !cx.formats.emulated && !matches!(failure, Failure::Host { for_table: true, .. }) {
            cx.hardware.cpu.drop_for_page_fault(request.address);
        }
        let (layer, cause) = failure.culprit().unzip();
        let raised = if cx.formats.emulated && layer == Some(Layer::Host) {
            Request { mode: Mode::User, ..request }
        } else {
            request
        };
        // A fault counts at the step that gives it to the guest. That is this one, unless a hypervisor looks first.
        let faults_before = cx.hardware.tally.guest_faults;
        cx.hardware.tally.guest_faults += u64::from(match failure {
            Failure::NonCanonical | Failure::Page { layer: Layer::Guest, .. } => true,
            // On a dump or during a migration, a twin's fault may turn out to be the host's.
            Failure::Page { layer: Layer::Twin, .. } => {
                self.vm.os.is_some() && cx.logged_write(request, failure).is_none()
            }
            _ => false,
        });
        let blame = cx.is_listening().then(|| cx.blame(failure, request)).flatten().map(Box::new);
        cx.record(Event::Fault { layer, cause, blame, fault: cx.report(failure, raised) })?;

        let failure = match scheme.intercept(cx, request, failure)? {
            Resolution::Retry => return Ok(None),
            Resolution::Abandon(failure) => return Ok(Some(failure)),
            Resolution::Pass(failure) => failure,
        };
        let mended = if let Failure::Host { layer, .. } = failure {
            let remedy = cx.remedy(failure);
            let reason = Remedy::exit_reason(remedy);
            let mut mend = |cx: &mut Context| remedy.map_or(Ok(()), |remedy| cx.mend(scheme, remedy));
            if layer == Layer::Outer {
                cx.exit(reason).and_then(|()| mend(cx))?
            } else {
                cx.in_host(reason, mend)?
            }
            remedy.is_some()
        } else {
            cx.hardware.tally.guest_faults = faults_before + 1;
            match (&mut self.vm.os, &mut self.vm.pager, failure) {
                (Some(os), _, Failure::Page { .. }) => Kernel::new(os, scheme, cx).handle_fault(request)?,
                (_, Some(free), Failure::Page { .. }) => {
                    Pager { free, backend: scheme, cx }.handle_fault(request.address)?
                }
                _ => false,
            }
        };
        Ok((!mended).then_some(failure))
    }
}
