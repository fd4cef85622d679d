//! Building a machine and setting it up, which is free of charge.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::dump::{check_dump_suits, load_dump, load_pages};
use super::preloaded_tlb::preload_tlb;
use super::steady_state::complete_tables;
use super::vms::{ParkedVm, Vm};
use super::{Clock, Machine};
use crate::events::{Activity, Flow, Halt, Layer, Silent, Tally};
use crate::hardware::{Cpu, DataCaches, Hardware, NestedTlb, Registers, Tlb, TlbPart, TlbPlan, WalkCache};
use crate::input_error::{InputError, Segment};
use crate::memory::{GuestZones, HostZones, Memory, Share};
use crate::paging::{Formats, Gva};
use crate::scenario::{
    FrameLimit, Lane, MachineConfig, ProcessSpec, Program, Scenario, Setup, inferred_regions, vms_of,
};
use crate::schemes::check_emulated_guest;
use crate::system::guest::{GuestOs, Kernel, name_taken};
use crate::system::{
    AddressSpace, Bare, Context, FreeFrames, GuestPaging, HostFrames, HostSetup, Platform, Residents,
    VmMemory,
};

impl Machine {
    pub fn boot(scenario: &Scenario, lane: &Lane) -> Result<Machine, InputError> {
        if lane.hosting().emulated {
            check_emulated_guest(&lane.machine.guest).map_err(|error| error.under(&lane.path))?;
        }
        if lane.hosting().depth > 1 && lane.machine.host.is_flat() {
            let message = "A flat host table cannot be folded under a second hypervisor.";
            return Err(
                InputError::new(message, "Use depth 1, or the host format \"ept\".").under(&lane.path)
            );
        }
        let vms = match &scenario.setup {
            Setup::Processes(processes) => vms_of(processes),
            Setup::Dump(_) => vec![("main".into(), Vec::new())],
        };
        check_features(scenario, lane, vms.len())?;
        let mut platform = bare_platform(lane, scenario.seed);
        platform.is_booting = scenario.dump().is_none();
        let is_steady = lane.machine.steady_state;
        let (mut parked, mut given_roots) = (Vec::new(), Vec::new());
        for (vpid, (name, processes)) in vms.iter().enumerate() {
            let mut memory = vm_memory(lane, scenario.seed, Share::new(vpid, vms.len()));
            platform.exchange(&mut memory);
            platform.hardware.cpu.registers = Registers { vpid: vpid as u16, ..Registers::default() };
            let (os, pager) = match &scenario.setup {
                Setup::Processes(_) => {
                    platform.premarks = is_steady;
                    let os = start_os(&mut platform, lane, processes, &scenario.program)?;
                    platform.premarks = false;
                    (Some(os), None)
                }
                Setup::Dump(dump) => {
                    given_roots = load_dump(&mut platform, lane, dump)?;
                    (None, load_pages(&mut platform, lane, dump)?)
                }
            };
            let mut vm = start_scheme(&mut platform, lane, name.clone(), os, pager)?;
            vm.os.iter_mut().filter(|_| vpid > 0).for_each(GuestOs::leave_core);
            platform.exchange(&mut memory);
            parked.push(ParkedVm {
                vm,
                memory,
                registers: platform.hardware.cpu.registers,
                activity: Activity::default(),
            });
        }
        let mut first = parked.remove(0);
        platform.exchange(&mut first.memory);
        platform.hardware.cpu.registers = first.registers;
        platform.hardware.add_cores(lane.machine.cores);
        let must_touch =
            is_steady && platform.host.is_some() && platform.certain_placement(Layer::Host).is_none();
        platform.is_booting = false;
        let first_region = vms[0].1.first().and_then(|process| process.regions.first());
        let mut machine = Machine {
            platform,
            vm: first.vm,
            parked,
            given_roots,
            ram: scenario.dump().map_or(Rc::default(), |dump| dump.ram.as_slice().into()),
            costs: Rc::new(lane.machine.costs.clone()),
            clock: Clock::new(lane.machine.interval),
            last_address: Gva(first_region.map_or(0, |region| region.start.0)),
        };
        if must_touch {
            machine
                .touch_every_page()
                .map_err(|halt| refusal(halt, &["machine".into(), "steadyState".into()]))?;
        }
        preload_tlb(&mut machine.platform, &scenario.preloaded_tlb)?;
        machine.settle(&mut Silent).map_err(|halt| refusal(halt, &lane.path))?;
        machine.platform.hardware.tally = Tally::new(Activity::default());
        machine.look_ahead(&scenario.program)?;
        Ok(machine)
    }
}

/// Refuses cores, VMs and short memory where there is no software to manage them.
fn check_features(scenario: &Scenario, lane: &Lane, vms: usize) -> Result<(), InputError> {
    let machine = &lane.machine;
    let used = [
        (machine.cores > 1, "several cores", "\"cores\""),
        (machine.frames.is_some(), "a limit on frames", "\"frames\""),
        (machine.host_frames.is_some(), "a limit on the host's frames", "the host's \"frames\""),
        (vms > 1, "several VMs", "\"vm\""),
    ];
    if machine.steady_state && scenario.dump().is_some() {
        let message = "A raw dump has no populated regions to bring into a steady state.";
        return Err(
            InputError::new(message, "Remove \"steadyState\", and warm up with accesses.").under(&lane.path)
        );
    }
    if let Setup::Processes(processes) = &scenario.setup {
        let mut names = BTreeSet::new();
        if let Some(process) = processes.iter().find(|process| !names.insert(&process.name)) {
            return Err(name_taken(&process.name).at(process.origin).at("processes"));
        }
    }
    let (message, hint) = match (used.into_iter().find(|&(is_used, ..)| is_used), scenario.dump()) {
        (Some((_, what, key)), Some(_)) => (
            format!("A raw dump has no OS to manage {what}."),
            format!(
                "Remove {key}, or describe \"processes\". A dump's \"pager\" evicts once it has a \"replacement\"."
            ),
        ),
        (Some((_, what, key)), None) if lane.hosting().emulated => (
            format!(
                "An emulator walks in software, sets no A or D bits and is one process of its host, so it cannot have {what}."
            ),
            format!("Remove {key}, or use a scheme with a hardware walk."),
        ),
        (None, Some(_)) => return check_dump_suits(lane),
        _ => return Ok(()),
    };
    Err(InputError::new(message, hint).under(&lane.path))
}

fn start_scheme(
    platform: &mut Platform,
    lane: &Lane,
    name: Rc<str>,
    mut os: Option<GuestOs>,
    pager: Option<FreeFrames>,
) -> Result<Vm, InputError> {
    let running = platform.running_space();
    let upper = platform.upper_half().map(|(root, _)| AddressSpace { root, ..running });
    let spaces: Vec<_> = match &os {
        Some(os) => os.processes.iter().map(|process| process.space).collect(),
        None => [running].into_iter().chain(upper.filter(|upper| upper.root != running.root)).collect(),
    };
    let scheme = set_up(platform, &lane.path, |cx| {
        let mut scheme = (lane.scheme.start)(&lane.options, cx)?;
        spaces.into_iter().try_for_each(|space| scheme.get_mut().space_created(cx, space, None))?;
        if let Some(os) = &mut os {
            (0..os.processes.len())
                .try_for_each(|process| Kernel::new(os, scheme.get_mut(), cx).announce(process))?;
            if lane.machine.steady_state {
                complete_tables(cx, os, scheme.get_mut())?;
            }
        }
        Ok(scheme)
    })?;
    Ok(Vm { name, scheme, os, pager })
}

/// Runs one task of set-up, whose errors belong at `path`.
pub(super) fn set_up<T>(
    platform: &mut Platform,
    path: &[Segment],
    task: impl FnOnce(&mut Context) -> Flow<T>,
) -> Result<T, InputError> {
    Context::new(platform, &mut Silent).for_free(task).map_err(|halt| refusal(halt, path))
}

fn refusal(halt: Halt, path: &[Segment]) -> InputError {
    match halt {
        Halt::Refused(error) => error.under(path),
        Halt::Paused => unreachable!("nothing listens to set-up"),
    }
}

fn bare_platform(lane: &Lane, seed: u64) -> Platform {
    let MachineConfig { guest, host, tlb, walk_cache, nested_walk_cache, nested_tlb, .. } = &lane.machine;
    let virtualized = lane.is_virtualized();
    let cpu = Cpu {
        number: 0,
        is_busy: true,
        registers: Default::default(),
        tlb: Tlb::new(tlb, seed),
        range_caches: Vec::new(),
        walk_cache: WalkCache::new(if lane.hosting().emulated { host } else { guest }, walk_cache, seed),
        nested_walk_cache: WalkCache::new(host, if virtualized { nested_walk_cache } else { &[] }, seed),
        nested_tlb: NestedTlb(
            nested_tlb.filter(|_| virtualized).map(|shape| TlbPart::new(TlbPlan::unified(shape), seed)),
        ),
        data_caches: DataCaches::new(&lane.machine.data_caches, lane.machine.costs.latencies(), seed),
    };
    let hardware = Hardware {
        memory: Memory::default(),
        cpu,
        others: Vec::new(),
        page_log: None,
        tally: Tally::new(Default::default()),
    };
    let VmMemory { guest_zones, host_zones, .. } = vm_memory(lane, seed, Share::default());
    let host_frames = lane.machine.host_frames.map(|FrameLimit { frames, policy }| HostFrames {
        residents: Residents::new(frames, policy, host.span(lane.machine.host_leaf), !seed),
        notes: Default::default(),
        on_disk: Default::default(),
    });
    let formats = Formats {
        guest: guest.clone(),
        host: virtualized.then(|| host.clone()),
        has_outer: lane.hosting().depth > 1,
        emulated: lane.hosting().emulated,
    };
    let largest_block = lane.machine.fragmentation.unwrap_or(u64::MAX);
    Platform {
        formats,
        hardware,
        host: None,
        outer: None,
        guest_zones,
        host_zones,
        largest_block,
        seed,
        tables_replaced: lane.hosting().replaces_tables,
        operations: 0,
        paging: None,
        host_frames,
        merged: Rc::default(),
        shootdown: Default::default(),
        is_booting: false,
        premarks: false,
    }
}

/// The zones of the VM that has this `share` of memory.
fn vm_memory(lane: &Lane, seed: u64, share: Share) -> VmMemory {
    let MachineConfig { guest, host, frames, .. } = &lane.machine;
    let host_zones = HostZones::new(1 << host.geometry.output_bits, share);
    let (host_limit, own_share) = if lane.is_virtualized() {
        (nearest_zones(lane, &host_zones).guest_space().min(1 << host.input_bits()), Share::default())
    } else {
        (u64::MAX, share)
    };
    let mut guest_zones = GuestZones::new(
        host_limit.min(1 << guest.geometry.output_bits),
        guest.leaf_levels().count() as u64 - 1,
    )
    .divided(own_share);
    guest_zones.scatters_tables = lane.machine.scatters_tables;
    guest_zones.contiguity = lane.machine.guest_contiguity;
    let paging = frames.map(|FrameLimit { frames, policy }| GuestPaging {
        residents: Residents::new(frames, policy, guest.base_page(), seed),
        limit: frames,
        swap: Default::default(),
    });
    VmMemory { host: None, outer: None, guest_zones, host_zones, paging, written: None, page_log: None }
}

/// The zones of the guest's own hypervisor, given those of real memory.
fn nearest_zones(lane: &Lane, real: &HostZones) -> HostZones {
    if lane.hosting().depth > 1 { real.inner(1 << lane.machine.host.input_bits()) } else { real.clone() }
}

pub(super) fn install_hosts(
    platform: &mut Platform,
    lane: &Lane,
    guest_memory: &[Range<u64>],
) -> Result<(), InputError> {
    let MachineConfig { host, host_leaf, backing, .. } = &lane.machine;
    let setup = HostSetup {
        format: host.clone(),
        leaf_level: *host_leaf,
        contiguity: lane.machine.host_contiguity,
        backing: *backing,
        dirty_log: lane.machine.dirty_log,
        hosting: lane.hosting(),
    };
    let zones = nearest_zones(lane, &platform.host_zones);
    platform.install_hosts(setup, zones, guest_memory).map_err(|error| error.at("host").at("machine"))
}

fn start_os(
    platform: &mut Platform,
    lane: &Lane,
    processes: &[&ProcessSpec],
    program: &Program,
) -> Result<GuestOs, InputError> {
    let machine = &lane.machine;
    if lane.is_virtualized() {
        let zones: Vec<_> = platform.guest_zones.all().cloned().collect();
        install_hosts(platform, lane, &zones)?;
    }
    let mut os = GuestOs::new(platform, machine.guest_leaf, machine.asids, machine.cores);
    // All first, so that each gets the global regions of those after it.
    for (number, process) in processes.iter().enumerate() {
        set_up(platform, &["processes".into(), process.origin.into()], |cx| {
            let asid = process.asid.or_else(|| unclaimed_asid(processes, number));
            Kernel::new(&mut os, &mut Bare, cx).create(process.name.clone(), asid)
        })?;
    }
    if machine.guest.upper_half().is_some() {
        set_up(platform, &["processes".into()], |cx| {
            Kernel::new(&mut os, &mut Bare, cx).create_upper_half()
        })?;
    }
    for (number, process) in processes.iter().enumerate() {
        // A copy has the original's global regions already.
        let is_copy = number > 0 && processes[number - 1].origin == process.origin;
        for (index, region) in process.regions.iter().enumerate().filter(|(_, region)| {
            !(is_copy && (region.global || machine.guest.is_in_upper_half(region.start.0)))
        }) {
            set_up(
                platform,
                &["processes".into(), process.origin.into(), "regions".into(), index.into()],
                |cx| Kernel::new(&mut os, &mut Bare, cx).map(number, &region.request(&machine.guest)?),
            )?;
        }
        if process.infers_regions {
            for region in inferred_regions(&program.traces, machine.frames.is_none(), &machine.guest)? {
                set_up(platform, &["program".into()], |cx| {
                    Kernel::new(&mut os, &mut Bare, cx).map(number, &region.request(&machine.guest)?)
                })?;
            }
        }
    }
    set_up(platform, &[], |cx| Kernel::new(&mut os, &mut Bare, cx).switch_to(0, false))?;
    Ok(os)
}

/// Numbers the processes that name no ASID, around those that do.
fn unclaimed_asid(processes: &[&ProcessSpec], number: usize) -> Option<u16> {
    let claimed: Vec<u16> = processes.iter().filter_map(|process| process.asid).collect();
    let earlier = processes[..number].iter().filter(|process| process.asid.is_none()).count();
    (1..=u16::MAX).filter(|asid| !claimed.contains(asid)).nth(earlier)
}
