//! `merge`: the host finds the pages of all its VMs that have equal bytes, as Linux's KSM does.

use std::collections::{BTreeMap, BTreeSet};

use super::Machine;
use crate::events::{Call, Event, ExitReason, Flow, HostChangeKind, HostStep, Recorder};
use crate::paging::Gpa;
use crate::system::{Contents, Context, VmPage};

/// The pages that could merge, by their bytes, each with its frame.
type Candidates = BTreeMap<Contents, Vec<(VmPage, u64)>>;

impl Machine {
    pub(super) fn merge(&mut self, recorder: &mut dyn Recorder) -> Flow {
        recorder.record(Event::Call(Call::Merge))?;
        let formats = &self.platform.formats;
        let why = match formats.host {
            None => Some("This machine has no hypervisor to merge pages."),
            _ if formats.emulated => Some("An emulator's host does not merge pages here."),
            _ if formats.has_outer => {
                Some("Under two hypervisors each VM has an inner one to itself, which sees no other's pages.")
            }
            _ => None,
        };
        if let Some(why) = why {
            return recorder.record(Event::NoEffect { why });
        }
        self.platform.check_host_can_protect()?;
        let (mut candidates, mut refusal) = (Candidates::new(), None);
        for vpid in self.vpids() {
            refusal =
                refusal.or(self.with_vm(vpid, |machine| machine.add_candidates(&mut candidates, recorder))?);
        }
        if let Some(why) = refusal {
            recorder.record(Event::NoEffect { why })?;
            if candidates.is_empty() {
                return Ok(());
            }
        }
        let moves = self.plan_merges(candidates, recorder)?;
        moves.into_iter().try_for_each(|(vpid, moves)| {
            self.with_vm(vpid, |machine| {
                machine.in_host(ExitReason::HostAction, recorder, |cx, scheme| {
                    scheme.before_host_change(cx, HostChangeKind::Merge)?;
                    let change = cx.merge_pages(scheme, &moves)?;
                    scheme.host_changed(cx, &change)
                })
            })
        })
    }

    /// Adds the backed pages that the VM's processes map. Returns why some were left out, if they were.
    fn add_candidates(
        &mut self,
        candidates: &mut Candidates,
        recorder: &mut dyn Recorder,
    ) -> Flow<Option<&'static str>> {
        let Some(size) = self.platform.host.as_ref().map(|host| host.placement.page) else { return Ok(None) };
        let (mut mapped, mut barred, mut refusal) = (BTreeSet::new(), BTreeSet::new(), None);
        for process in 0..self.os().processes.len() {
            let why = self.vm.scheme.get().refuses_sharing(self.os().processes[process].space.root);
            refusal = refusal.or(why);
            for frames in self.with_kernel(recorder, |kernel| kernel.frames_of(process))? {
                let pages = if why.is_some() { &mut barred } else { &mut mapped };
                pages.extend((size.base(frames.start)..frames.end).step_by(size.bytes() as usize));
                Context::new(&mut self.platform, recorder).foresee(8 * pages.len() as u64)?;
            }
        }
        let cx = &mut Context::new(&mut self.platform, recorder);
        for &page in mapped.difference(&barred) {
            let is_candidate = cx.guest_zones.is_data(page..page + size.bytes()) && cx.is_backed(Gpa(page));
            if let Some(frame) = cx.locate(Gpa(page)).filter(|_| is_candidate) {
                candidates.entry(cx.read_block(page, size)).or_default().push(((cx.vpid(), page), frame.0));
            }
        }
        Ok(refusal)
    }

    /// For each VM, the pages that are to move and their new frames.
    fn plan_merges(
        &mut self,
        candidates: Candidates,
        recorder: &mut dyn Recorder,
    ) -> Flow<BTreeMap<u16, Vec<(u64, u64)>>> {
        let cx = &mut Context::new(&mut self.platform, recorder);
        let (mut moves, mut equal, mut frames, mut freed) = (BTreeMap::<_, Vec<_>>::new(), 0, 0, 0);
        for (contents, pages) in &candidates {
            let held: BTreeSet<u64> = pages.iter().map(|&(_, frame)| frame).collect();
            if held.len() > 1 {
                let merged = held.iter().copied().find(|frame| cx.merged.contains_key(frame));
                let target = merged.map_or_else(|| cx.spare_frame_with(contents), Ok)?;
                for &((vpid, page), _) in pages.iter().filter(|&&(_, frame)| frame != target) {
                    moves.entry(vpid).or_default().push((page, target));
                }
                (equal, frames, freed) =
                    (equal + pages.len() as u64, frames + 1, freed + held.len() as u64 - 1);
            }
        }
        cx.hardware.tally.pages_merged += freed;
        let pages = candidates.values().map(Vec::len).sum::<usize>() as u64;
        cx.record(Event::Host(HostStep::Compared { pages, equal, frames, freed })).map(|()| moves)
    }
}
