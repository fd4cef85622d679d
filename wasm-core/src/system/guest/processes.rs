//! Creating, switching, forking and ending processes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::regions::{Region, Regions};
use super::{Kernel, Process};
use crate::events::{Flow, Invalidation};
use crate::input_error::InputError;
use crate::paging::{Gpa, Level, Rights};
use crate::system::{AddressSpace, SwapOwner, TableEditor};

pub const MAX_PROCESSES: usize = 4095;

pub fn name_taken(name: &str) -> InputError {
    InputError::new(format!("A process called \"{name}\" exists already."), "Choose another name.")
}

impl Kernel<'_, '_> {
    /// Adds a process with no regions, and returns its number.
    pub fn create(&mut self, name: Rc<str>, asid: Option<u16>) -> Flow<usize> {
        let processes = &self.os.processes;
        if processes.iter().any(|process| process.name == name) {
            return Err(name_taken(&name).into());
        }
        InputError::unless_within("The number of processes", processes.len() + 1, 1..=MAX_PROCESSES)?;
        let asid = if self.os.uses_asids { asid.unwrap_or_else(|| self.lowest_free_asid()) } else { 0 };
        let level = self.format().root_level();
        let pool = &mut self.os.frames.tables;
        let root = pool.allocate(&self.cx.formats.guest, level)?;
        self.cx.add_memory(self.backend, pool.frames.in_use())?;
        let (space, mut tables) = (AddressSpace { root: Gpa(root), asid }, BTreeMap::new());
        tables.insert(root, level.0.into());
        self.os.processes_made += 1;
        self.os.processes.push(Rc::new(Process {
            name,
            id: self.os.processes_made,
            space,
            parent: None,
            regions: Regions::default(),
            is_kernel: false,
            tables,
        }));
        Ok(self.os.processes.len() - 1)
    }

    /// Gives the upper half its tables, and loads their root.
    pub fn create_upper_half(&mut self) -> Flow {
        let number = self.create("the kernel".into(), Some(0))?;
        let kernel = Rc::make_mut(&mut self.os.processes[number]);
        (kernel.is_kernel, self.cx.hardware.cpu.registers.other_root) = (true, kernel.space.root);
        Ok(())
    }

    /// `is_resuming` if the core comes from another VM, and so finds this one's TLB entries as it left them.
    pub fn switch_to(&mut self, process: usize, is_resuming: bool) -> Flow {
        self.subject = process;
        let (space, state) = (self.process().space, self.os.here_mut());
        let holders = &mut state.asid_holders;
        let is_unusable = holders
            .iter()
            .any(|&(holder, is_stale)| holder.asid == space.asid && (is_stale || holder.root != space.root));
        holders.retain(|(holder, _)| holder.asid != space.asid);
        holders.push((space, false));
        (state.running, state.has_run, self.cx.hardware.cpu.is_busy) = (Some(process), true, true);
        let owes_full_flush = std::mem::take(&mut state.owes_full_flush);
        self.backend.switch_root(self.cx, space, is_unusable || !self.os.uses_asids && !is_resuming)?;
        if owes_full_flush { self.backend.invalidate(self.cx, Invalidation::Everything) } else { Ok(()) }
    }

    /// Makes a child that shares the running process's frames until either writes. The parent runs on.
    pub fn fork(&mut self, name: Rc<str>) -> Flow {
        let format = self.format();
        if !format.leaf(Level::LEAF).controls(Rights::WRITE) {
            let message = "Copy-on-write needs read-only pages, and this format has no writable bit.";
            return Err(InputError::new(message, "Give the custom format a \"writableBit\".").into());
        }
        self.foresee_writes(self.process().regions.iter(), 2)?;
        let child = self.create(name, None)?;
        let Process { name, space, regions, .. } = self.process();
        let (parent, space, regions) = (name.clone(), *space, regions.clone());
        let process = Rc::make_mut(&mut self.os.processes[child]);
        (process.parent, process.regions) = (Some(parent), regions.clone());
        let created = process.space;
        self.announce(child)?;
        for region in regions.iter() {
            self.share_with(child, region)?;
        }
        let [from, to] =
            [self.subject, child].map(|process| SwapOwner::Process(self.os.processes[process].id));
        if let Some(paging) = &mut self.cx.paging {
            paging.swap.inherit(from, to);
            paging.residents.outdate_all();
        }
        self.backend.space_created(self.cx, created, Some(space.root))?;
        self.invalidate(space.flush())
    }

    /// If the process is running here, its parent or else the first other one takes over. Other cores that run it go idle.
    pub fn exit(&mut self, process: usize) -> Flow {
        let leaving = self.os.processes[process].clone();
        self.foresee_writes(leaving.regions.iter(), 1)?;
        if self.os.here().running == Some(process) {
            let parent = leaving.parent.as_deref().and_then(|parent| self.os.find(Some(parent)).ok());
            let successor = parent.or(self.os.runnable().find(|&other| other != process));
            successor.map_or(Ok(()), |next| self.switch_to(next, false))?;
        }
        self.in_process(process, |kernel| {
            leaving.regions.iter().try_for_each(|region| kernel.clear_leaves(region))?;
            kernel.invalidate(leaving.space.flush())
        })?;
        // Its tables go too, whether or not they mapped anything.
        self.cx.shootdown.changed.insert(leaving.space.root);
        self.shoot_down()?;
        self.os.here_mut().asid_holders.retain(|(holder, _)| holder.root != leaving.space.root);
        for cpu in self.cx.hardware.cores() {
            cpu.is_busy &= self.os.cores[usize::from(cpu.number)]
                .running
                .take_if(|running| *running == process)
                .is_none();
        }
        self.backend.space_destroyed(self.cx, leaving.space.root)?;
        let tables: Vec<_> =
            leaving.tables.iter().map(|(&table, &level)| (Gpa(table), Level(level as u8))).collect();
        self.in_process(process, |kernel| kernel.free_tables(&tables))?;
        self.os.processes.remove(process);
        for running in self.os.cores.iter_mut().flat_map(|core| &mut core.running) {
            *running -= usize::from(*running > process);
        }
        Ok(())
    }

    /// The frames of data that `process` maps.
    pub fn frames_of(&mut self, process: usize) -> Flow<Vec<Range<u64>>> {
        let (format, regions, mut frames) =
            (self.format(), self.os.processes[process].regions.clone(), Vec::new());
        self.foresee_writes(regions.iter(), 1)?;
        self.in_process(process, |kernel| {
            regions.iter().try_for_each(|region| {
                kernel.for_each_leaf(kernel.root(0), region.extent.range(), &mut |kernel, at, entry| {
                    let frame = format.page_in(at.level, entry);
                    frames.extend(
                        (!kernel.is_swapped(at, entry)).then(|| frame..frame + format.span(at.level).bytes()),
                    );
                    Ok(())
                })
            })
        })?;
        Ok(frames)
    }

    fn share_with(&mut self, child: usize, region: &Region) -> Flow {
        let format = self.format();
        self.for_each_leaf(self.root(0), region.extent.range(), &mut |kernel, at, entry| {
            let copies_on_write = !region.is_shared() && !kernel.is_swapped(at, entry);
            let shared =
                if copies_on_write { format.leaf(at.level).with_writing(entry, false) } else { entry };
            if copies_on_write {
                kernel.share_frame(format.page_in(at.level, entry));
            }
            if shared != entry {
                kernel.store(at, shared)?;
            }
            kernel.in_process(child, |kernel| {
                let copy = kernel.reach(kernel.root(at.input.0), at.level)?;
                kernel.store(copy, shared)
            })
        })
    }

    fn lowest_free_asid(&self) -> u16 {
        let mut taken = vec![false; self.os.processes.len() + 2];
        for process in &self.os.processes {
            if let Some(slot) = taken.get_mut(usize::from(process.space.asid)) {
                *slot = true;
            }
        }
        (1..).find(|&asid| !taken[usize::from(asid)]).unwrap_or(1)
    }
}
