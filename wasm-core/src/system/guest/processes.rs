//! Creating, switching, forking and ending processes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::regions::{Region, Regions};
use super::{Kernel, Process};
use crate::events::Flow;
use crate::input_error::InputError;
use crate::paging::{Gpa, Level, Rights};
use crate::system::{AddressSpace, TableEditor};

pub const MAX_PROCESSES: usize = 4095;

impl Kernel<'_, '_> {
    /// Adds a process with no regions, and returns its number.
    pub fn create(&mut self, name: Rc<str>, asid: Option<u16>) -> Flow<usize> {
        let processes = &self.os.processes;
        if processes.iter().any(|process| process.name == name) {
            return Err(InputError::new(
                format!("A process called \"{name}\" exists already."),
                "Choose another name.",
            )
            .into());
        }
        InputError::unless_within("The number of processes", processes.len() + 1, 1..=MAX_PROCESSES)?;
        let asid = if self.os.uses_asids { asid.unwrap_or_else(|| self.lowest_free_asid()) } else { 0 };
        let level = self.format().root_level();
        let pool = &mut self.os.frames.tables;
        let root = pool.allocate(&self.cx.formats.guest, level)?;
        self.cx.add_memory(self.backend, pool.frames.in_use())?;
        let (space, mut tables) = (AddressSpace { root: Gpa(root), asid }, BTreeMap::new());
        tables.insert(root, level.0.into());
        self.os.processes.push(Rc::new(Process {
            name,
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
        (kernel.is_kernel, self.cx.hardware.registers.other_root) = (true, kernel.space.root);
        Ok(())
    }

    pub fn switch_to(&mut self, process: usize) -> Flow {
        (self.os.running, self.subject) = (Some(process), process);
        let space = self.process().space;
        let holders = &mut self.os.asid_holders;
        let held_by_another =
            holders.iter().any(|holder| holder.asid == space.asid && holder.root != space.root);
        holders.retain(|holder| holder.asid != space.asid);
        holders.push(space);
        self.backend.switch_root(self.cx, space, held_by_another || !self.os.uses_asids)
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
        self.backend.space_created(self.cx, created, Some(space.root))?;
        self.backend.invalidate(self.cx, space.flush())
    }

    /// If the process is running, its parent or else the first other one takes over.
    pub fn exit(&mut self, process: usize) -> Flow {
        let leaving = self.os.processes[process].clone();
        self.foresee_writes(leaving.regions.iter(), 1)?;
        if self.os.running == Some(process) {
            let parent = leaving.parent.as_deref().and_then(|parent| self.os.find(Some(parent)).ok());
            let successor = parent.or(self.os.runnable().find(|&other| other != process));
            match successor {
                Some(next) => self.switch_to(next)?,
                None => self.os.running = None,
            }
        }
        self.in_process(process, |kernel| {
            leaving.regions.iter().try_for_each(|region| kernel.clear_leaves(region))
        })?;
        self.backend.invalidate(self.cx, leaving.space.flush())?;
        self.os.asid_holders.retain(|holder| holder.root != leaving.space.root);

        self.backend.space_destroyed(self.cx, leaving.space.root)?;
        let tables: Vec<_> =
            leaving.tables.iter().map(|(&table, &level)| (Gpa(table), Level(level as u8))).collect();
        self.in_process(process, |kernel| kernel.free_tables(&tables))?;
        self.os.processes.remove(process);
        self.os.running = self.os.running.map(|running| running - usize::from(running > process));
        Ok(())
    }

    fn share_with(&mut self, child: usize, region: &Region) -> Flow {
        let format = self.format();
        self.for_each_leaf(self.root(0), region.extent.range(), &mut |kernel, at, entry| {
            let shared =
                if region.is_shared() { entry } else { format.leaf(at.level).with_writing(entry, false) };
            if !region.is_shared() {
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
