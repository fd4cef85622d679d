//! Building a machine and setting it up, which is free of charge.

use std::rc::Rc;

use super::{Clock, Machine};
use crate::FULL_BUILD;
use crate::events::{Flow, Halt, Silent, Tally};
use crate::hardware::{DataCaches, Hardware, NestedTlb, Serves, Tlb, TlbPart, WalkCache};
use crate::memory::{GuestZones, HostZones, Memory};
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Formats, Gpa, Gva, Hpa};
use crate::refusal::{Refusal, Segment};
use crate::scenario::{Blueprint, Dump, Lane, ProcessSpec, Program, Scenario, Setup, inferred_regions};
use crate::schemes::check_emulated_guest;
use crate::system::guest::{GuestOs, Kernel};
use crate::system::{AddressSpace, Bare, Context, HostSetup, Platform};

impl Machine {
    pub fn boot(scenario: &Scenario, lane: &Lane) -> Result<Machine, Refusal> {
        if lane.hosting().emulated {
            check_emulated_guest(&lane.machine.guest).map_err(|refusal| refusal.under(&lane.path))?;
        }
        let mut platform = bare_platform(lane, scenario.seed);
        let (mut os, spaces) = match &scenario.setup {
            Setup::Processes(processes) => {
                let os = start_os(&mut platform, lane, processes, &scenario.program)?;
                let spaces = os.processes.iter().map(|process| process.space).collect();
                (Some(os), spaces)
            }
            Setup::Dump(dump) => {
                check_dump_suits(lane)?;
                (None, vec![AddressSpace { root: load_dump(&mut platform, dump)?, asid: 0 }])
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
            costs: Rc::new(lane.machine.costs.clone()),
            clock: Clock::new(lane.machine.interval),
            last_address,
        })
    }
}

/// Runs one task of set-up, whose refusals belong at `path`.
fn set_up<T>(
    platform: &mut Platform,
    path: &[Segment],
    task: impl FnOnce(&mut Context) -> Flow<T>,
) -> Result<T, Refusal> {
    Context::new(platform, &mut Silent).for_free(task).map_err(|halt| match halt {
        Halt::Refused(refusal) => refusal.under(path),
        Halt::Paused => unreachable!("nothing listens to set-up"),
    })
}

fn bare_platform(lane: &Lane, seed: u64) -> Platform {
    let Blueprint { guest, host, tlb, walk_cache, nested_walk_cache, nested_tlb, .. } = &lane.machine;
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
        data_caches: DataCaches::new(&lane.machine.data_caches, seed),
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
    Platform { formats, hardware, host: None, outer: None, guest_zones, host_zones, largest_block, seed }
}

/// The zones of the guest's own hypervisor, given those of real memory.
fn nearest_zones(lane: &Lane, real: &HostZones) -> HostZones {
    if lane.hosting().depth > 1 { real.inner(1 << lane.machine.host.input_bits()) } else { real.clone() }
}

fn check_dump_suits(lane: &Lane) -> Result<(), Refusal> {
    let hosting = lane.hosting();
    let message = match hosting.depth {
        _ if hosting.linear_tables => "This scheme needs an OS to place its tables, and a raw dump has none.",
        _ if hosting.emulated => "An emulator needs a guest OS, and a raw dump has none.",
        2.. => "A raw dump has two layers of tables, and two hypervisors need three.",
        _ => return Ok(()),
    };
    Err(Refusal::new(message, "Describe \"processes\" in place of the dump, or use \"nested\" at depth 1.")
        .under(&lane.path))
}

fn start_os(
    platform: &mut Platform,
    lane: &Lane,
    processes: &[ProcessSpec],
    program: &Program,
) -> Result<GuestOs, Refusal> {
    let machine = &lane.machine;
    if lane.is_virtualized() {
        let setup = HostSetup {
            format: machine.host.clone(),
            leaf_level: machine.host_leaf,
            backing: machine.backing,
            hosting: lane.hosting(),
        };
        platform
            .install_hosts(setup, nearest_zones(lane, &platform.host_zones))
            .map_err(|refusal| refusal.at("host").at("machine"))?;
    }
    let mut os = GuestOs::new(platform, machine.guest_leaf, machine.asids);
    // All first, so that each gets the global regions of those after it.
    for (number, process) in processes.iter().enumerate() {
        set_up(platform, &["processes".into(), process.origin.into()], |cx| {
            let asid = process.asid.or_else(|| unclaimed_asid(processes, number));
            Kernel::new(&mut os, &mut Bare, cx).create(process.name.clone(), asid)
        })?;
    }
    for (number, process) in processes.iter().enumerate() {
        // A copy has the original's global regions already.
        let is_copy = number > 0 && processes[number - 1].origin == process.origin;
        for (index, region) in
            process.regions.iter().enumerate().filter(|(_, region)| !(is_copy && region.global))
        {
            set_up(
                platform,
                &["processes".into(), process.origin.into(), "regions".into(), index.into()],
                |cx| Kernel::new(&mut os, &mut Bare, cx).map(number, &region.request(&machine.guest)?),
            )?;
        }
        if FULL_BUILD && process.infers_regions {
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

/// Returns the guest's root.
fn load_dump(platform: &mut Platform, dump: &Dump) -> Result<Gpa, Refusal> {
    let Formats { guest, host, .. } = platform.formats.clone();
    let widest_entry = host.as_ref().map_or(0, |host| host.entry_bytes()).max(guest.entry_bytes());
    let mut end = 1 << host.as_ref().unwrap_or(&guest).geometry.output_bits;
    for (&address, item) in &dump.memory {
        let here = |refusal: Refusal| refusal.at(item.key.as_str()).at("memory");
        check_physical(address.saturating_add(item.bytes.len() as u64 - 1)).map_err(here)?;
        if item.is_entry && item.bytes.len() as u64 > widest_entry {
            let message =
                format!("This value takes {} bytes, but an entry has {widest_entry}.", item.bytes.len());
            return Err(here(Refusal::new(message, "For a run of bytes, write { \"bytes\": \"7f cd\" }.")));
        }
        for (address, &byte) in (address..).zip(&item.bytes) {
            platform.hardware.memory.write(Hpa(address), 1, byte.into());
        }
        end = end.max(address + item.bytes.len() as u64);
        set_up(platform, &["memory".into()], |cx| cx.spend(0))?;
    }
    // The hypervisor's own tables go where the dump has nothing.
    let private = end.next_multiple_of(1 << 24).min((1 << MAX_PHYSICAL_BITS) - HostZones::PRIVATE_BYTES);
    platform.host_zones.private = private..private + HostZones::PRIVATE_BYTES;

    let root = |key: &str, address: u64| {
        check_physical(address).map(|()| address).map_err(|refusal| refusal.at(key).at("registers"))
    };
    let registers = &mut platform.hardware.registers;
    registers.guest_root = Gpa(root("guestRoot", dump.registers.guest_root.0)?);
    if host.is_some() {
        let missing = || {
            Refusal::new(
                "A virtualized scheme needs the host's table.",
                "Add \"hostRoot\", or use \"native\".",
            )
            .at("registers")
        };
        registers.host_root = Hpa(root("hostRoot", dump.registers.host_root.ok_or_else(missing)?.0)?);
    }
    platform.load_root_entries();
    Ok(Gpa(dump.registers.guest_root.0))
}

pub(super) fn check_physical(address: u64) -> Result<(), Refusal> {
    if address >> MAX_PHYSICAL_BITS == 0 {
        return Ok(());
    }
    let message =
        format!("{address:#x} is not a physical address: those have at most {MAX_PHYSICAL_BITS} bits.");
    Err(Refusal::new(message, "Check that it is not a virtual address or an entry."))
}
