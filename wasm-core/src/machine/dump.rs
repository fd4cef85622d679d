//! Setting a machine up from a raw dump.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::boot::set_up;
use super::roots::{GivenRoots, load_roots};
use crate::events::Verdict;
use crate::input_error::InputError;
use crate::memory::HostZones;
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Format, Formats, Gva, Hpa};
use crate::scenario::{Dump, Lane, Number};
use crate::system::{Bare, FreeFrames, Pager, Platform};

pub fn check_dump_suits(lane: &Lane) -> Result<(), InputError> {
    let hosting = lane.hosting();
    let message = match hosting.depth {
        _ if hosting.linear_levels > 0 || hosting.flattened || hosting.replaces_tables => {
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

pub fn load_dump(platform: &mut Platform, dump: &Dump) -> Result<GivenRoots, InputError> {
    let Formats { guest, host, .. } = platform.formats.clone();
    let widest_entry = host.as_ref().map_or(0, |host| host.entry_bytes()).max(guest.entry_bytes());
    let mut end = 1 << host.as_ref().unwrap_or(&guest).geometry.output_bits;
    for (&address, item) in &dump.memory {
        let here = |error: InputError| error.at(item.key.as_str()).at("memory");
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
            platform.hardware.memory.write(Hpa(address), 1, byte.into());
        }
        end = end.max(address + item.bytes.len() as u64);
        set_up(platform, &["memory".into()], |cx| cx.spend(0))?;
    }
    // The hypervisor's own tables go where the dump has nothing.
    let private = end.next_multiple_of(1 << 24).min((1 << MAX_PHYSICAL_BITS) - HostZones::PRIVATE_BYTES);
    platform.host_zones.private = private..private + HostZones::PRIVATE_BYTES;
    load_roots(platform, &dump.registers).map_err(|error| error.at("registers"))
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
pub fn load_pages(platform: &mut Platform, dump: &Dump) -> Result<Option<FreeFrames>, InputError> {
    let format = platform.formats.guest.clone();
    let (page, root) = (format.base_page(), platform.hardware.registers.guest_root.0);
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
    Ok(Some(FreeFrames { listed, used: 0, run: first..frames, taken: Rc::new(taken) }))
}
