//! Reaching the other cores.

use std::collections::BTreeSet;

use super::{Backend, Context};
use crate::events::{Event, ExitReason, Flow, Invalidation, Ipi, IpiCause, IpiStage};
use crate::hardware::Cpu;
use crate::paging::Gpa;

/// What the other cores must hear of when the OS's present operation ends. Address spaces go by their roots.
#[derive(Clone, Debug, Default)]
pub struct Shootdown {
    /// Those in which a present entry has changed.
    pub(super) changed: BTreeSet<Gpa>,
    pub(super) invalidations: Vec<(Gpa, Invalidation)>,
    /// Those for which a scheme's registers must be loaded again.
    pub(super) reloads: BTreeSet<Gpa>,
}

impl Context<'_> {
    pub fn has_other_cores(&self) -> bool {
        !self.hardware.others.is_empty()
    }

    /// The cores that run the address space at `root` must load the scheme's registers again.
    pub fn request_reload(&mut self, root: Gpa) {
        if self.has_other_cores() {
            self.shootdown.reloads.insert(root);
        }
    }

    /// A scheme keeps one set of registers, for the core at work. They follow from that core's root.
    pub fn restore_registers(&mut self, backend: &mut dyn Backend) -> Flow {
        let (space, entries) = (self.running_space(), self.hardware.cpu.registers.root_entries);
        if self.hardware.cpu.is_busy {
            self.for_free(|cx| backend.switch_root(cx, space, false))?;
            self.hardware.cpu.registers.root_entries = entries;
        }
        Ok(())
    }

    /// Invalidates here, and by an interrupt on each other busy core of the VM.
    pub fn invalidate_on_all_cores(&mut self, invalidation: Invalidation) -> Flow {
        let (invalidation, vpid) = (self.widened(invalidation), self.vpid());
        self.invalidate(invalidation)?;
        self.interrupt_others(&|cpu| cpu.invalidate(invalidation, vpid))
    }

    /// The hypervisor stops each other busy core of the VM, which does `flush`. The rest need no interrupt.
    pub(super) fn interrupt_others(&mut self, flush: &dyn Fn(&mut Cpu) -> u64) -> Flow {
        let (from, vpid, mut busy) = (self.hardware.cpu.number, self.vpid(), Vec::new());
        for (position, cpu) in self.hardware.others.iter_mut().enumerate() {
            if cpu.is_busy && cpu.registers.vpid == vpid {
                busy.push((position, cpu.number));
            } else {
                flush(cpu);
            }
        }
        let step = |to, stage| Event::Ipi(Ipi { from, to, cause: IpiCause::Host, stage });
        for &(_, to) in &busy {
            self.hardware.tally.ipis += 1;
            self.record(step(to, IpiStage::Sent))?;
        }
        for (&(position, to), waiting) in busy.iter().zip((0..busy.len() as u8).rev()) {
            self.record(step(to, IpiStage::Received))?;
            self.exit(ExitReason::ReceiveIpi)?;
            self.hardware.tally.invalidations += 1;
            flush(&mut self.hardware.others[position]);
            self.record(step(to, IpiStage::Acknowledged { waiting }))?;
        }
        Ok(())
    }
}
