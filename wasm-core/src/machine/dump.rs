//! Setting a machine up from a raw dump.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::boot::{install_hosts, set_up};
use super::roots::{GivenRoots, load_roots};
use crate::events::Verdict;
use crate::input_error::InputError;
use crate::memory::{FRAME, HostZones, Underlay};
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Format, Formats, Gpa, Gva, Hpa, Root};
use crate::scenario::{Dump, Lane, Number};
use crate::schemes::RegisterKey;
use crate::system::{Bare, FreeFrames, Pager, PlacedImage, Platform};

pub fn check_dump_suits(lane: &Lane) -> Result<(), InputError> {
    let hosting = lane.hosting();
    let message = match hosting.depth {
        _ if hosting.linear_levels > 0
            || hosting.flattened
            || hosting.replaces_tables
            || hosting.pinned_blocks =>
        {
            "This scheme needs an OS to place its tables, and a raw dump has none."
        }
        _ if hosting.emulated => "An emulator needs a guest OS, and a raw dump has none.",
        2.. => "A raw dump has two layers of tables, and two hypervisors need three.",
        _ => return Ok(()),
    };
    Err(InputError::new(
        message,
        "Describe \"processes\" in place of the dump, or use \"nested\" at depth 1.",
    )
    .under(&lane.path))
}

pub fn load_dump(platform: &mut Platform, lane: &Lane, dump: &Dump) -> Result<GivenRoots, InputError> {
    if lane.is_virtualized() && dump.registers.host_root.is_none() && !dump.ram.is_empty() {
        lay_host_under(platform, lane, dump)?;
    } else {
        platform.hardware.memory.underlay =
            dump.image.as_ref().map(|file| file.image.clone() as Rc<dyn Underlay>);
    }
    let end = write_items(platform, dump).map_err(|error| error.at("memory"))?;
    if platform.host.is_none() {
        // The hypervisor's own tables go where the dump has nothing.
        let private = end.next_multiple_of(1 << 24).min((1 << MAX_PHYSICAL_BITS) - HostZones::PRIVATE_BYTES);
        let zones = &mut platform.host_zones;
        zones.private = private..private + HostZones::PRIVATE_BYTES;
        zones.frames_end = zones.private.end.max(zones.spare.end);
    }
    let roots = load_roots(platform, &dump.registers).map_err(|error| error.at("registers"))?;
    roots.iter().try_for_each(|(key, root)| {
        check_in_image(platform, dump, *key, root).map_err(|error| error.at("registers"))
    })?;
    Ok(roots)
}

/// The dump's memory becomes a guest's, on a host like any other scenario's.
fn lay_host_under(platform: &mut Platform, lane: &Lane, dump: &Dump) -> Result<(), InputError> {
    install_hosts(platform, lane, &dump.ram)?;
    set_up(platform, &["memory".into()], |cx| {
        dump.ram.iter().try_for_each(|ram| cx.add_memory(&mut Bare, ram.clone()))
    })?;
    let Some((file, host)) = dump.image.as_ref().zip(platform.host.as_ref()) else { return Ok(()) };
    if host.placement.page < FRAME {
        return Err(InputError::new(
            format!("A host under an image needs pages of at least {FRAME}."),
            "Give it larger ones.",
        )
        .at("host")
        .at("machine"));
    }
    platform.hardware.memory.underlay =
        Some(Rc::new(PlacedImage { image: file.image.clone(), placement: host.placement.clone() }));
    Ok(())
}

/// Returns the end of the memory that entries can name or the dump has.
fn write_items(platform: &mut Platform, dump: &Dump) -> Result<u64, InputError> {
    let Formats { guest, host, .. } = platform.formats.clone();
    let widest_entry = host.as_ref().map_or(0, |host| host.entry_bytes()).max(guest.entry_bytes());
    let mut end = 1 << host.as_ref().unwrap_or(&guest).geometry.output_bits;
    for (&address, item) in &dump.memory {
        let here = |error: InputError| error.at(item.key.as_str());
        check_physical(address.saturating_add(item.bytes.len() as u64 - 1)).map_err(here)?;
        if item.is_entry && item.bytes.len() as u64 > widest_entry {
            let message =
                format!("This value takes {} bytes, but an entry has {widest_entry}.", item.bytes.len());
            return Err(here(InputError::new(
                message,
                "For a run of bytes, write { \"bytes\": \"7f cd\" }.",
            )));
        }
        for (address, &byte) in (address..).zip(&item.bytes) {
            let place =
                if platform.host.is_some() { platform.locate(Gpa(address)) } else { Some(Hpa(address)) };
            let outside = || {
                here(InputError::new("This address is not within \"ram\".", "Enlarge that, or move this."))
            };
            platform.hardware.memory.write(place.ok_or_else(outside)?, 1, byte.into());
        }
        end = end.max(address + item.bytes.len() as u64);
        platform.check_resident()?;
    }
    Ok(end)
}

/// Otherwise every walk would read zeros there, and look like one of an unmapped page.
fn check_in_image(platform: &Platform, dump: &Dump, key: RegisterKey, root: &Root) -> Result<(), InputError> {
    let is_guest_physical =
        key != RegisterKey::HostRoot && platform.formats.host.is_some() && platform.host.is_none();
    let (Some(file), Some(lowest), Some(highest)) = (&dump.image, dump.ram.first(), dump.ram.last()) else {
        return Ok(());
    };
    if is_guest_physical || file.image.holds(root.table) {
        return Ok(());
    }
    let message = format!(
        "{}'s table is at {:#x}, which the image lacks. Its memory lies between {:#x} and {:#x}.",
        root.name, root.table, lowest.start, highest.end
    );
    Err(InputError::new(
        message,
        "Check that the registers are this machine's, and for raw memory its base address.",
    ))
}

pub fn check_physical(address: u64) -> Result<(), InputError> {
    if address >> MAX_PHYSICAL_BITS == 0 {
        return Ok(());
    }
    let message =
        format!("{address:#x} is not a physical address: those have at most {MAX_PHYSICAL_BITS} bits.");
    Err(InputError::new(message, "Check that it is not a virtual address or an entry."))
}

/// The first address of the page with this number.
pub fn page_address(format: &Format, page: u64) -> Result<Gva, InputError> {
    let offset_bits = format.base_page().0;
    InputError::unless_within("A page number", page, 0..=(1 << (format.input_bits() - offset_bits)) - 1)?;
    Ok(Gva(format.canonical(page << offset_bits)))
}

/// Writes the entries of the dump's `pages`. Returns its pager's frames, if it has one.
pub fn load_pages(
    platform: &mut Platform,
    lane: &Lane,
    dump: &Dump,
) -> Result<Option<FreeFrames>, InputError> {
    let format = platform.formats.guest.clone();
    let (page, root) = (format.base_page(), platform.hardware.cpu.registers.guest_root.0);
    let frames = page.number(1 << format.geometry.output_bits);
    let checked = |frame| InputError::unless_within("A frame number", frame, 0..=frames - 1).map(|()| frame);
    let last_of_root = page.number(root + format.table_bytes(format.root_level()) - 1);
    let mut taken: BTreeSet<u64> = dump.pages.iter().map(|&(_, _, frame)| frame).collect();
    taken.extend(page.number(root)..=last_of_root);

    // Lower tables follow the root, around whatever else the dump names.
    let dumped = dump
        .memory
        .iter()
        .flat_map(|(&start, item)| page.number(start)..=page.number(start + item.bytes.len() as u64 - 1));
    let named = Rc::new(taken.iter().copied().chain(dumped).collect());
    let mut for_tables = FreeFrames { run: last_of_root + 1..frames, taken: named, ..Default::default() };
    for (key, number, frame) in &dump.pages {
        set_up(platform, &["pages".into(), key.as_str().into()], |cx| {
            let address = page_address(&format, *number)?;
            if !matches!(cx.guest_path(address).last().verdict, Verdict::Absent) {
                return Err(InputError::new("This page has an entry already.", "Map each page once.").into());
            }
            Pager { free: &mut for_tables, backend: &mut Bare, cx }.map(address, checked(*frame)?)?;
            if cx.guest_path(address).output().is_none() {
                let message = "The host does not map the guest's table for this page.";
                return Err(InputError::new(message, "Add the host's entries to \"memory\".").into());
            }
            Ok(())
        })?;
    }
    taken.extend(last_of_root + 1..for_tables.run.start);

    let Some(pager) = &dump.pager else { return Ok(None) };
    let listed = pager.frames.iter().enumerate().map(|(index, &Number(frame))| {
        let in_use = || {
            InputError::new(format!("Frame {frame} is in use already."), "List only free frames, once each.")
        };
        checked(frame)
            .and_then(|frame| taken.insert(frame).then_some(frame).ok_or_else(in_use))
            .map_err(|error| error.at(index).at("frames").at("pager"))
    });
    let listed = listed.collect::<Result<_, _>>()?;
    let first = pager
        .from
        .map_or(Ok(frames), |from| checked(from.0))
        .map_err(|error| error.at("from").at("pager"))?;
    let mut free = FreeFrames { listed, used: 0, run: first..frames, taken: Rc::new(taken) };
    if let Some(policy) = pager.replacement.or(lane.machine.replacement) {
        set_up(platform, &["pager".into()], |cx| {
            Pager { free: &mut free, backend: &mut Bare, cx }.start_evicting(policy)
        })?;
    }
    Ok(Some(free))
}
