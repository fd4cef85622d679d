//! Filling the TLB before the first operation, as a worksheet gives it.

use super::dump::{check_physical, page_address};
use crate::events::{Layer, Verdict};
use crate::hardware::Translation;
use crate::input_error::InputError;
use crate::paging::{AccessKind, Gpa, Gva, Hpa, Rights};
use crate::scenario::{Number, PreloadedEntry};
use crate::system::Platform;

pub fn preload_tlb(platform: &mut Platform, entries: &[PreloadedEntry]) -> Result<(), InputError> {
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.valid != Some(false)) {
        preload(platform, entry).map_err(|error| error.at(index).at("preloadTlb"))?;
    }
    Ok(())
}

fn preload(platform: &mut Platform, entry: &PreloadedEntry) -> Result<(), InputError> {
    if platform.formats.emulated {
        let message = "Under an emulator the TLB holds host addresses, so guest pages cannot be preloaded.";
        return Err(InputError::new(message, "Read the pages, then use \"reset-counters\"."));
    }
    let (page, address) = (entry.page.0, page_address(&platform.formats.guest, entry.page.0)?);
    let translation = match entry.frame {
        Some(frame) => as_given(platform, frame).map_err(|error| error.at("frame"))?,
        None => from_tables(platform, address).ok_or_else(|| {
            let hint = format!("Map it, or give its frame: {{ \"page\": {page}, \"frame\": … }}.");
            InputError::new(format!("The tables have no frame for page {page}."), hint)
        })?,
    };
    let (tag, tlb) = (platform.hardware.cpu.registers.tag(), &mut platform.hardware.cpu.tlb);
    if tlb.parts.iter().any(|part| part.find(address.0, tag).is_some()) {
        return Err(InputError::new(format!("Page {page} is in the TLB already."), "List each page once."));
    }
    // An entry that a first level drops may live on in a second.
    let evicted = tlb.fill(address, AccessKind::Read, Translation { tag, ..translation });
    let is_lost = |page: Gva| tlb.parts.iter().all(|part| part.find(page.0, tag).is_none());
    if is_lost(address) || evicted.is_some_and(is_lost) {
        let message = format!("The TLB has no room for page {page} beside those before it.");
        return Err(InputError::new(message, "Preload fewer pages, or give the TLB more entries or ways."));
    }
    Ok(())
}

fn as_given(platform: &Platform, Number(frame): Number) -> Result<Translation, InputError> {
    let size = platform.smallest_page();
    let frame = frame.saturating_mul(size.bytes());
    check_physical(frame)?;
    Ok(Translation {
        frame: Hpa(frame),
        guest_frame: Gpa(frame),
        size,
        guest_size: platform.formats.guest.base_page(),
        rights: Rights::ALL,
        host_rights: Rights::ALL,
        dirty: true,
        layer: Layer::Guest,
        ..Translation::default()
    })
}

fn from_tables(platform: &Platform, address: Gva) -> Option<Translation> {
    let (format, path) = (&platform.formats.guest, platform.guest_path(address));
    let leaf = path.last();
    let Verdict::Page { address: frame, size } = leaf.verdict else { return None };
    let guest = Translation {
        frame: Hpa(frame.0),
        guest_frame: Gpa(frame.0),
        size,
        guest_size: size,
        rights: path.rights,
        host_rights: Rights::ALL,
        dirty: format.is_dirty(leaf.entry),
        global: format.leaf(leaf.table.level).is_global(leaf.entry),
        layer: Layer::Guest,
        tag: Default::default(),
    };
    if platform.formats.host.is_none() {
        return Some(guest);
    }
    let data = path.output()?;
    let backed = platform.backing_of(Gpa(data))?;
    let backing = Translation {
        frame: Hpa(backed.size.base(backed.physical.0)),
        size: backed.size,
        rights: backed.rights,
        ..guest
    };
    Some(guest.over(backing, data))
}
