//! The guest OS's own loads and stores. They make no references, but the host's table still has its say.

use super::{Backend, Contents, Context};
use crate::events::{ExitReason, Flow};
use crate::paging::{AccessKind, Gpa, Hpa, PageSize};

impl Context<'_> {
    /// The pieces of an aligned block of the guest's memory: each one's offset, and where it really is.
    fn pieces(&self, block: u64, size: PageSize) -> (PageSize, Vec<(u64, Hpa)>) {
        let piece = self.contiguous_piece(size);
        let offsets = (0..size.bytes()).step_by(piece.bytes() as usize);
        (piece, offsets.filter_map(|offset| Some((offset, self.locate(Gpa(block + offset))?))).collect())
    }

    pub fn zero(&mut self, block: u64, size: PageSize) {
        let (piece, places) = self.pieces(block, size);
        for (_, place) in places {
            let memory = &mut self.hardware.memory;
            if memory.written.is_some() && memory.nonzero_contents(place, piece).is_some() {
                memory.note_written(place);
            }
            memory.clear(place, piece);
        }
    }

    pub fn read_block(&mut self, block: u64, size: PageSize) -> Contents {
        let (piece, places) = self.pieces(block, size);
        let memory = &mut self.hardware.memory;
        places
            .into_iter()
            .filter_map(|(offset, place)| Some((offset, memory.nonzero_contents(place, piece)?)))
            .collect()
    }

    /// The block holds only zeros so far.
    pub fn write_block(&mut self, block: u64, contents: &Contents) {
        for (offset, bytes) in contents {
            if let Some(place) = self.locate(Gpa(block + offset)) {
                self.hardware.memory.put(place, bytes);
            }
        }
    }

    /// Zeroes a frame of data. Only pieces that hold something are stored to.
    pub(super) fn zero_data(&mut self, backend: &mut dyn Backend, block: u64, size: PageSize) -> Flow {
        if self.host_is_watching() {
            for (offset, _) in self.read_block(block, size) {
                self.before_store(backend, Gpa(block + offset))?;
            }
        }
        self.zero(block, size);
        Ok(())
    }

    /// Whether the host may have a reason to stop a load or a store of the OS's.
    fn host_is_watching(&self) -> bool {
        self.host_frames.is_some() || self.is_logging() || !self.merged.is_empty()
    }

    /// Takes the exits that reading or writing all of a block causes.
    pub(super) fn obey_host(
        &mut self,
        backend: &mut dyn Backend,
        block: u64,
        size: PageSize,
        kind: AccessKind,
    ) -> Flow {
        let Some(host) = self.host.as_ref().filter(|_| self.host_is_watching()) else { return Ok(()) };
        for address in (block..block + size.bytes()).step_by(host.placement.page.bytes() as usize).map(Gpa) {
            self.spend(1)?;
            self.bring_in(backend, address)?;
            if kind == AccessKind::Write {
                self.before_store(backend, address)?;
            }
            let label = self.paging.as_mut().and_then(|paging| paging.residents.get_mut(address.0)?.label);
            self.note_host_use(address, kind, label);
        }
        Ok(())
    }

    /// A page that is merged, or protected for a migration, exits. Any other is logged if there is a log.
    pub(super) fn before_store(&mut self, backend: &mut dyn Backend, address: Gpa) -> Flow {
        if self.refuses_write(address) {
            self.in_host(ExitReason::WriteProtected, |cx| cx.allow_write(backend, address))
        } else {
            self.log_store(address);
            Ok(())
        }
    }
}
