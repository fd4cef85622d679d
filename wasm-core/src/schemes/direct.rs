//! What all tables share that map virtual addresses straight to host frames.

use crate::events::Verdict;
use crate::paging::{Format, Gpa, Hpa, Level, PageSize, Rights, formats};
use crate::refusal::Refusal;
use crate::system::Platform;

/// Where the host keeps one guest-physical byte.
#[derive(Clone, Copy, Debug)]
pub struct Backed {
    pub physical: Hpa,
    pub size: PageSize,
    pub rights: Rights,
}

impl Platform {
    pub fn backing_of(&self, address: Gpa) -> Option<Backed> {
        let path = self.host_path(address)?;
        let Verdict::Page { size, .. } = path.last().verdict else { return None };
        Some(Backed { physical: Hpa(path.output()?), size, rights: path.rights })
    }

    /// The leaf in `format` for a byte of a guest page, and its level: huge only if both pages are.
    pub(super) fn direct_leaf(
        &self,
        format: &Format,
        guest_level: Level,
        guest_entry: u64,
        backing: Backed,
    ) -> (Level, u64) {
        let guest = &self.formats.guest;
        let fits = |&level: &Level| level <= guest_level && format.span(level) <= backing.size;
        let level = format.leaf_levels().rev().find(fits).unwrap_or(Level::LEAF);
        let rights = guest.rights_in(guest_entry) & (backing.rights | Rights::USER);
        let global = if guest_entry & guest.masks.global != 0 { format.masks.global } else { 0 };
        let leaf = format.leaf_entry(level, format.span(level).base(backing.physical.0), rights) | global;
        (
            level,
            if level < guest_level { formats::with_guest_size(leaf, guest.span(guest_level)) } else { leaf },
        )
    }

    /// Refuses a machine whose translations cannot be written as entries of `format`.
    pub(super) fn check_direct_mapping(&self, format: &Format) -> Result<(), Refusal> {
        let host = self.formats.host.as_ref().expect("a direct table stands in for a host's");
        let host_page = self.host.as_ref().map_or(host.base_page(), |host| host.placement.page);
        if host_page < format.base_page() {
            let guest_page = format.base_page();
            let message = format!(
                "One {} entry cannot map a {guest_page} page onto host pages of {host_page}.",
                format.name
            );
            return Err(Refusal::new(
                message,
                "Make the host's pages at least as large as the guest's, or use \"nested\".",
            ));
        }
        if self.host_zones.private.end > 1 << format.geometry.output_bits {
            let message = format!(
                "With pages this small, a {} entry cannot reach all of the host's memory.",
                format.name
            );
            return Err(Refusal::new(message, "Lower physicalBits to 44, or use \"nested\"."));
        }
        Ok(())
    }
}
