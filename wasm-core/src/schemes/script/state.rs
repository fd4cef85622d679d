//! Where a design's registers and tables are. Its caches are in each core.

use std::collections::BTreeMap;
use std::ops::Range;

use super::design::{Design, Kind, Structure};
use super::protocol::ScriptError;
use crate::events::Flow;
use crate::hardware::MAX_FIELDS;
use crate::memory::{BlockAllocator, FRAME};
use crate::paging::{Gpa, Hpa};
use crate::system::{Bare, Context, Platform};

/// One structure's registers, or the place of its table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Instance {
    pub registers: [u64; MAX_FIELDS],
    pub physical: Hpa,
    /// Of a table in the guest's memory, which hardware must find through the host.
    pub guest_physical: Option<Gpa>,
    /// The row last used, which the picture shows.
    pub latest: u64,
}

/// The structures of the VM, or of one of its address spaces.
#[derive(Clone, Debug)]
pub struct Holder {
    /// From 1 for address spaces, and never used again.
    pub number: u64,
    /// By structure. Those that are not its own stay unused.
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug)]
pub struct State {
    vm: Holder,
    /// By root.
    pub spaces: BTreeMap<Gpa, Holder>,
    spaces_made: u64,
    pub guest_blocks: BlockAllocator,
    pub host_blocks: BlockAllocator,
}

impl State {
    pub fn new(cx: &mut Context, design: &Design) -> Flow<State> {
        let mut state = State {
            vm: Holder { number: 0, instances: Vec::new() },
            spaces: BTreeMap::new(),
            spaces_made: 0,
            guest_blocks: BlockAllocator::new(cx.guest_zones.blocks.clone()),
            host_blocks: BlockAllocator::new(cx.host_zones.private.clone()),
        };
        state.vm.instances = state.instances(cx, design, false)?;
        Ok(state)
    }

    pub fn add_space(&mut self, cx: &mut Context, design: &Design, root: Gpa) -> Flow {
        if !self.spaces.contains_key(&root) {
            self.spaces_made += 1;
            let holder = Holder { number: self.spaces_made, instances: self.instances(cx, design, true)? };
            self.spaces.insert(root, holder);
        }
        Ok(())
    }

    pub fn remove_space(&mut self, platform: &mut Platform, design: &Design, root: Gpa) {
        let instances = self.spaces.remove(&root).into_iter().flat_map(|holder| holder.instances);
        for (structure, instance) in
            design.structures.iter().zip(instances).filter(|(structure, _)| structure.is_per_process)
        {
            let frames = extent(structure, instance.physical.0);
            frames
                .step_by(FRAME.bytes() as usize)
                .for_each(|frame| platform.hardware.memory.clear(Hpa(frame), FRAME));
            let start = instance.guest_physical.map_or(instance.physical.0, |address| address.0);
            self.blocks_for(platform, structure).free(extent(structure, start));
        }
    }

    /// None if the root has been tampered with, and is no address space's.
    pub fn instance(&self, design: &Design, root: Gpa, structure: usize) -> Option<&Instance> {
        let holder =
            if design.structures[structure].is_per_process { self.spaces.get(&root)? } else { &self.vm };
        Some(&holder.instances[structure])
    }

    pub fn instance_mut(&mut self, design: &Design, root: Gpa, structure: usize) -> Option<&mut Instance> {
        let holder = if design.structures[structure].is_per_process {
            self.spaces.get_mut(&root)?
        } else {
            &mut self.vm
        };
        Some(&mut holder.instances[structure])
    }

    fn instances(&mut self, cx: &mut Context, design: &Design, per_process: bool) -> Flow<Vec<Instance>> {
        let mut instances = vec![Instance::default(); design.structures.len()];
        for (structure, instance) in design.structures.iter().zip(&mut instances) {
            let bytes = extent(structure, 0).end;
            if bytes == 0 || structure.is_per_process != per_process {
                continue;
            }
            let start = self.blocks_for(cx, structure).allocate(bytes).ok_or_else(|| {
                let (message, hint) =
                    (format!("Memory has no room for \"{}\".", structure.name), "Give it fewer rows.".into());
                design.place.error(ScriptError { message, hint, line: structure.line })
            })?;
            instance.physical = Hpa(start);
            if cx.host.is_some() && !is_in_host(cx, structure) {
                cx.add_memory(&mut Bare, self.guest_blocks.in_use())?;
                instance.guest_physical = Some(Gpa(start));
                instance.physical = cx.locate(Gpa(start)).expect("the host owes the guest its blocks");
            }
        }
        Ok(instances)
    }

    fn blocks_for(&mut self, platform: &Platform, structure: &Structure) -> &mut BlockAllocator {
        if is_in_host(platform, structure) { &mut self.host_blocks } else { &mut self.guest_blocks }
    }
}

/// Without a host, every table is the OS's.
fn is_in_host(platform: &Platform, structure: &Structure) -> bool {
    platform.host.is_some() && matches!(structure.kind, Kind::Table { is_hosts: true, .. })
}

/// The frames of a table that begins at `start`. Other structures take none.
pub fn extent(structure: &Structure, start: u64) -> Range<u64> {
    let rows = if let Kind::Table { rows, .. } = structure.kind { rows } else { 0 };
    start..start + (rows * structure.row_bytes()).next_multiple_of(FRAME.bytes())
}
