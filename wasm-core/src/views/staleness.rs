//! Whether a copy of a translation still says what the tables do.

use serde::Serialize;

use crate::events::Layer;
use crate::hardware::{TlbPart, Translation};
use crate::machine::Machine;
use crate::paging::{Gpa, Gva, Rights};

/// What still maps a page that the tables now map otherwise, or not at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum StaleCopy {
    Tlb,
    Shadow,
    Twin,
    /// An emulator's software TLB, or its mirror of the page.
    Emulator,
}

impl Machine {
    /// The first that an access to `address` would meet.
    pub fn stale_copy_of(&self, address: Gva) -> Option<StaleCopy> {
        let (platform, scheme) = (&self.platform, self.vm.scheme.get());
        let guest = platform.guest_path(address);
        if platform.formats.emulated {
            let mirror = platform.physical_path(Layer::Host, scheme.host_address(platform, address)?.0)?;
            return (mirror.output().is_some() && guest.output().is_none()).then_some(StaleCopy::Emulator);
        }
        if self.tlb_is_stale_for(address) {
            return Some(StaleCopy::Tlb);
        }
        let tree = scheme.tree(platform, platform.root_for(address));
        let tree = tree.filter(|tree| !tree.layer.is_physical() && !platform.is_record(Layer::Guest))?;
        let copy = platform.path(&tree.format, tree.root_for(address.0));
        let physical = copy.output()?;
        let agrees = guest.output().is_some_and(|output| {
            let is_elsewhere =
                platform.backing_of(Gpa(output)).is_some_and(|page| page.physical.0 != physical);
            !is_elsewhere
                && guest.rights.allow(copy.rights & (Rights::WRITE | Rights::USER | Rights::EXECUTE))
        });
        (!agrees).then_some(if tree.layer == Layer::Twin { StaleCopy::Twin } else { StaleCopy::Shadow })
    }

    /// Whether the TLB would answer for `address` with something that the tables no longer say.
    fn tlb_is_stale_for(&self, address: Gva) -> bool {
        let hardware = &self.platform.hardware;
        let held = |part: &TlbPart| part.entries.held(part.find(address.0, hardware.cpu.registers.tag())?.1);
        hardware.cpu.tlb.parts.iter().filter_map(held).any(|(_, entry)| self.is_stale(address, &entry))
    }

    pub fn is_stale(&self, address: Gva, entry: &Translation) -> bool {
        if entry.tag.vpid != self.platform.vpid() {
            // Its tables are not loaded, and no access can hit it before they are.
            return false;
        }
        let platform = &self.platform;
        let registers = platform.hardware.cpu.registers;
        let mut spaces = self.vm.os.iter().flat_map(|os| &os.processes).map(|process| process.space);
        let own_root = spaces
            .find(|space| space.asid == entry.tag.asid && entry.tag.asid != registers.asid)
            .map(|space| space.root);
        let own_root = own_root.filter(|_| !platform.formats.guest.is_in_upper_half(address.0));
        let root = own_root.unwrap_or(platform.root_for(address));
        let now = if entry.layer == Layer::Host {
            platform.backing_in(Layer::Host, address.0).map(|backed| (backed.physical.0, backed.rights))
        } else if entry.layer == Layer::Guest {
            let path = platform.path(&platform.formats.guest, platform.guest_root(root, address));
            path.output().and_then(|output| match platform.formats.host {
                Some(_) => platform
                    .backing_of(Gpa(output))
                    .map(|backed| (backed.physical.0, path.rights & backed.rights)),
                None => Some((output, path.rights)),
            })
        } else {
            let path = self
                .vm
                .scheme
                .get()
                .tree(platform, root)
                .map(|tree| platform.path(&tree.format, tree.root_for(address.0)));
            path.and_then(|path| Some((path.output()?, path.rights)))
        };
        // A folded table keeps a clean page read-only, although the tables that it folds do not.
        let held = entry.rights & entry.host_rights;
        let withheld =
            Rights::WRITE.when(platform.formats.has_outer && !entry.host_rights.allow(Rights::WRITE));
        now.map(|(physical, rights)| (physical, rights.without(withheld)))
            != Some((entry.physical(address.0).0, held))
    }
}
