//! Building a machine and setting it up, which is free of charge.

use std::ops::Range;
use std::rc::Rc;

use super::dump::{check_dump_suits, load_dump, load_pages};
use super::preloaded_tlb::preload_tlb;
use super::{Clock, Machine};
use crate::events::{Flow, Halt, Silent, Tally};
use crate::hardware::{DataCaches, Hardware, NestedTlb, Serves, Tlb, TlbPart, WalkCache};
use crate::memory::{GuestZones, HostZones, Memory};

use crate::input_error::{InputError, Segment};
use crate::paging::{Formats, Gva};
use crate::scenario::{Lane, MachineConfig, ProcessSpec, Program, Scenario, Setup, inferred_regions};
use crate::schemes::check_emulated_guest;
use crate::system::guest::{GuestOs, Kernel};
use crate::system::{AddressSpace, Bare, Context, HostSetup, Platform};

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
        let mut platform = bare_platform(lane, scenario.seed);
        let (mut pager, mut given_roots) = (None, Vec::new());
        let (mut os, spaces) = match &scenario.setup {
            Setup::Processes(processes) => {
                let os = start_os(&mut platform, lane, processes, &scenario.program)?;
                let spaces: Vec<_> = os.processes.iter().map(|process| process.space).collect();
                (Some(os), spaces)
            }
            Setup::Dump(dump) => {
                check_dump_suits(lane)?;
                given_roots = load_dump(&mut platform, lane, dump)?;
                pager = load_pages(&mut platform, dump)?;
                let running = platform.running_space();
                let upper = platform.upper_half().map(|(root, _)| AddressSpace { root, ..running });
                (
                    None,
                    [running].into_iter().chain(upper.filter(|upper| upper.root != running.root)).collect(),
                )
            }
        };
        let scheme = set_up(&mut platform, &lane.path, |cx| {
            let mut scheme = (lane.scheme.start)(&lane.options, cx)?;
            spaces.into_iter().try_for_each(|space| scheme.get_mut().space_created(cx, space, None))?;
            if let Some(os) = &mut os {
                (0..os.processes.len())
                    .try_for_each(|process| Kernel::new(os, scheme.get_mut(), cx).announce(process))?;
            }
            Ok(scheme)
        })?;
        preload_tlb(&mut platform, &scenario.preloaded_tlb)?;
        let last_address = match &scenario.setup {
            Setup::Processes(processes) => {
                Gva(processes[0].regions.first().map_or(0, |region| region.start.0))
            }
            Setup::Dump(_) => Gva(0),
        };
        Ok(Machine {
            platform,
            scheme,
            os,
            pager,
            given_roots,
            ram: scenario.dump().map_or(Rc::default(), |dump| dump.ram.as_slice().into()),
            costs: Rc::new(lane.machine.costs.clone()),
            clock: Clock::new(lane.machine.interval),
            last_address,
        })
    }
}

/// Runs one task of set-up, whose errors belong at `path`.
pub(super) fn set_up<T>(
    platform: &mut Platform,
    path: &[Segment],
    task: impl FnOnce(&mut Context) -> Flow<T>,
) -> Result<T, InputError> {
    Context::new(platform, &mut Silent).for_free(task).map_err(|halt| match halt {
        Halt::Refused(error) => error.under(path),
        Halt::Paused => unreachable!("nothing listens to set-up"),
    })
}

fn bare_platform(lane: &Lane, seed: u64) -> Platform {
    let MachineConfig { guest, host, tlb, walk_cache, nested_walk_cache, nested_tlb, .. } = &lane.machine;
    let virtualized = lane.is_virtualized();
    let hardware = Hardware {
        memory: Memory::default(),
        registers: Default::default(),
        tlb: Tlb { parts: tlb.iter().map(|&(shape, serves)| TlbPart::new(shape, serves, seed)).collect() },
        walk_cache: WalkCache::new(if lane.hosting().emulated { host } else { guest }, walk_cache, seed),
        nested_walk_cache: WalkCache::new(host, if virtualized { nested_walk_cache } else { &[] }, seed),
        nested_tlb: NestedTlb(
            nested_tlb.filter(|_| virtualized).map(|shape| TlbPart::new(shape, Serves::Both, seed)),
        ),
        data_caches: DataCaches::new(&lane.machine.data_caches, lane.machine.costs.latencies(), seed),
        tally: Tally::new(Default::default()),
    };
    let host_zones = HostZones::new(1 << host.geometry.output_bits);
    let host_limit = if virtualized {
        nearest_zones(lane, &host_zones).guest_space().min(1 << host.input_bits())
    } else {
        u64::MAX
    };
    let guest_zones = GuestZones::new(
        host_limit.min(1 << guest.geometry.output_bits),
        guest.leaf_levels().count() as u64 - 1,
    );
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
    }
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
        backing: *backing,
        hosting: lane.hosting(),
    };
    let zones = nearest_zones(lane, &platform.host_zones);
    platform.install_hosts(setup, zones, guest_memory).map_err(|error| error.at("host").at("machine"))
}

fn start_os(
    platform: &mut Platform,
    lane: &Lane,
    processes: &[ProcessSpec],
    program: &Program,
) -> Result<GuestOs, InputError> {
    let machine = &lane.machine;
    if lane.is_virtualized() {
        let zones: Vec<_> = platform.guest_zones.all().cloned().collect();
        install_hosts(platform, lane, &zones)?;
    }
    let mut os = GuestOs::new(platform, machine.guest_leaf, machine.asids);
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
            for region in inferred_regions(&program.traces, &machine.guest)? {
                set_up(platform, &["program".into()], |cx| {
                    Kernel::new(&mut os, &mut Bare, cx).map(number, &region.request(&machine.guest)?)
                })?;
            }
        }
    }
    set_up(platform, &[], |cx| Kernel::new(&mut os, &mut Bare, cx).switch_to(0))?;
    Ok(os)
}

/// Numbers the processes that name no ASID, around those that do.
fn unclaimed_asid(processes: &[ProcessSpec], number: usize) -> Option<u16> {
    let claimed: Vec<u16> = processes.iter().filter_map(|process| process.asid).collect();
    let earlier = processes[..number].iter().filter(|process| process.asid.is_none()).count();
    (1..=u16::MAX).filter(|asid| !claimed.contains(asid)).nth(earlier)
}
