//! The page-fault handler.

use super::Kernel;
use super::regions::Region;
use crate::events::{Event, Flow, Handling, TableRef, Verdict};
use crate::hardware::flags_for;
use crate::paging::{Level, Mode, Request, Rights};
use crate::system::{Path, TableEditor, Visit};

impl Kernel<'_, '_> {
    /// Returns whether the access should be tried again.
    pub fn handle_fault(&mut self, request: Request) -> Flow<bool> {
        self.is_in_fault = true;
        let is_mended = self.mend(request)?;
        self.shoot_down().map(|()| is_mended)
    }

    fn mend(&mut self, request: Request) -> Flow<bool> {
        let (format, address) = (self.format(), request.address);
        let region = self.process().regions.at(address.0).cloned();
        let path = self.cx.guest_path(address);
        let handling = self.diagnose(region.as_ref(), &path, request);
        self.cx.record(Event::Handler { address, handling })?;

        let at = path.last().table;
        let entry = self.load(at);
        match (handling, region) {
            (Handling::Allocate | Handling::SwapIn, Some(region)) => drop(self.map_page(&region, address.0)?),
            (Handling::Restore, _) => self.store(at, format.revived(at.level, entry))?,
            (Handling::CopyOnWrite | Handling::Reuse, Some(region)) => {
                if handling == Handling::CopyOnWrite {
                    self.make_room(at.level)?;
                }
                self.make_writable(&region, at)?;
            }
            // The fault has dropped what the caches held. Only PAE's registers can still be stale.
            (Handling::Spurious, _) => self.cx.load_root_entries(),
            (Handling::SetFlags, _) => {}
            _ => return Ok(false),
        }
        match self.missing_flags(&self.cx.guest_path(address), request) {
            Some((at, flags)) => self.store(at, self.load(at) | flags).map(|()| true),
            None => Ok(true),
        }
    }

    /// Gives the process a frame of its own for a page that a fork has shared.
    fn make_writable(&mut self, region: &Region, at: TableRef) -> Flow {
        let (format, entry, address) = (self.format(), self.load(at), at.input.0);
        if self.is_swapped(at, entry) {
            // The page itself was the victim, and comes back as a copy.
            return self.map_page(region, address).map(drop);
        }
        let (frame, copied) = self.own_frame(at.level, format.page_in(at.level, entry))?;
        if copied {
            self.admit_copy(region, address, at.level, frame)?;
        }
        self.store(at, format.leaf(at.level).with_writing(format.with_frame(at.level, entry, frame), true))?;
        if copied { self.invalidate_page(address, false) } else { Ok(()) }
    }

    /// The leaf, and the bits that it lacks for `request`, where hardware does not set them.
    fn missing_flags(&self, path: &Path, request: Request) -> Option<(TableRef, u64)> {
        let (format, Visit { table, entry, verdict }) = (&self.cx.formats.guest, path.last());
        let flags = flags_for(format.layout(table.level, entry), verdict, request.needs()) & !entry;
        (format.faults_for_flags && flags != 0).then_some((table, flags))
    }

    fn diagnose(&self, region: Option<&Region>, path: &Path, request: Request) -> Handling {
        let Some(region) = region else { return Handling::NoRegion };
        if !region.rights.allow(request.kind.right()) || !region.user && request.mode == Mode::User {
            return Handling::Forbidden;
        }
        let last = path.last();
        match last.verdict {
            Verdict::Absent if self.level_on_disk(self.swap_owner(region), request.address.0).is_some() => {
                Handling::SwapIn
            }
            Verdict::Absent if last.entry == 0 => Handling::Allocate,
            Verdict::Absent => Handling::Restore,
            Verdict::Page { .. } if path.rights.allow(request.needs()) => {
                self.missing_flags(path, request).map_or(Handling::Spurious, |_| Handling::SetFlags)
            }
            Verdict::Page { address, .. } if (path.rights | Rights::WRITE).allow(request.needs()) => {
                match self.os.frames.sharers.get(&address.0) {
                    Some(1) => Handling::Reuse,
                    Some(_) => Handling::CopyOnWrite,
                    None => Handling::Tampered,
                }
            }
            Verdict::Page { .. } if (path.rights | Rights::KERNEL_EXECUTE).allow(request.needs()) => {
                Handling::KernelFetch
            }
            _ => Handling::Tampered,
        }
    }

    /// A frame with the contents of `frame` that no other process maps, and whether it is a copy.
    pub(super) fn own_frame(&mut self, level: Level, frame: u64) -> Flow<(u64, bool)> {
        if !self.unshare_frame(frame) {
            return Ok((frame, false));
        }
        let copy = self.new_frame(level, false)?;
        self.copy(frame, copy, self.format().span(level))?;
        Ok((copy, true))
    }
}
