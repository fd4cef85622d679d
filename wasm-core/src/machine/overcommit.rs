//! The host evicts the guests' pages, unknown to them.

use super::Machine;
use crate::events::{Event, Flow, HostChangeKind, Paging, PagingStep, Recorder};
use crate::paging::Hex;
use crate::system::{Context, Evictor, HostFrames, HostNote, Resident, Residents, VmPage};

pub(super) struct HostPager<'a> {
    pub machine: &'a mut Machine,
    pub recorder: &'a mut dyn Recorder,
}

impl Machine {
    /// Enters what has happened in the host's books. Each page that has come may cost another its frame.
    pub(super) fn settle_host_frames(&mut self, recorder: &mut dyn Recorder) -> Flow {
        let mut pager = HostPager { machine: self, recorder };
        while let Some(note) =
            pager.machine.platform.host_frames.as_mut().and_then(|frames| frames.notes.pop_front())
        {
            match note {
                HostNote::Arrived { page: (vpid, address), frame } => {
                    let size = pager.residents().unit;
                    pager.unmap_victims(size)?;
                    pager.residents().admit(Resident { frame, size, address, vpid, ..Resident::default() });
                }
                HostNote::Used { page: (vpid, address), frame, is_write, label } => {
                    pager.residents().record_use((vpid.into(), 0), address);
                    // The guest gives its frames to one page after another.
                    pager
                        .residents()
                        .get_mut(frame)
                        .into_iter()
                        .for_each(|page| page.label = label.or(page.label));
                    if let Some(page) = pager.residents().note_use(frame, label) {
                        (page.is_referenced, page.is_modified) = (true, page.is_modified || is_write);
                    }
                }
            }
        }
        Ok(())
    }
}

impl HostPager<'_> {
    fn frames(&mut self) -> &mut HostFrames {
        self.machine.platform.host_frames.as_mut().expect("only a host that is short of frames evicts")
    }

    fn owners_of(&self, page: &Resident) -> Vec<VmPage> {
        let merged = self.machine.platform.merged.get(&page.frame);
        merged.map_or_else(|| vec![(page.vpid, page.address)], |owners| owners.iter().copied().collect())
    }

    fn tell(&mut self, page: &Resident, what: Paging) -> Flow {
        let address =
            page.label.filter(|label| label.vpid == self.machine.platform.vpid()).map(|label| label.address);
        self.recorder.record(Event::Paging(PagingStep {
            by_host: true,
            address,
            frame: Hex(page.frame),
            what,
        }))
    }
}

impl Evictor for HostPager<'_> {
    fn residents(&mut self) -> &mut Residents {
        &mut self.frames().residents
    }

    fn next_use(&mut self, page: &Resident) -> Option<u64> {
        let (owners, residents) = (self.owners_of(page), self.residents());
        owners
            .into_iter()
            .filter_map(|(vpid, address)| residents.next_use((vpid.into(), 0), address..=address))
            .min()
    }

    fn give_second_chance(&mut self, page: &Resident) -> Flow<bool> {
        if page.is_referenced {
            self.tell(page, Paging::SecondChance)?;
            self.residents().get_mut(page.frame).into_iter().for_each(|page| page.is_referenced = false);
        }
        Ok(page.is_referenced)
    }

    fn unmap_victim(&mut self, page: &Resident) -> Flow<bool> {
        let (policy, dirty) = (self.residents().policy, page.is_modified);
        self.machine.platform.hardware.tally.evictions += 1;
        self.tell(page, Paging::Victim { policy, dirty })?;
        for (vpid, address) in self.owners_of(page) {
            self.frames().on_disk.insert((vpid, address), page.label);
            self.machine.with_vm(vpid, |machine| {
                let (cx, scheme) =
                    (&mut Context::new(&mut machine.platform, self.recorder), machine.vm.scheme.get_mut());
                scheme.before_host_change(cx, HostChangeKind::Reclaim)?;
                let change = cx.take_frames(
                    scheme,
                    HostChangeKind::Reclaim,
                    std::slice::from_ref(&(address..address + 1)),
                )?;
                scheme.host_changed(cx, &change)?;
                machine.settle_log(self.recorder)
            })?;
        }
        if dirty {
            self.machine.platform.hardware.tally.swap_outs += 1;
            self.tell(page, Paging::SwapOut)?;
        }
        Ok(dirty)
    }
}
