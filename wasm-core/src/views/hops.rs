//! From one space to the next, by what the tables say.
use super::Spot;
use crate::events::{Layer, TableRef, Verdict};
use crate::paging::{Formats, PageSize, Space};
use crate::system::{Path, Platform};

/// In the order in which an address passes through them.
pub fn spaces_of(formats: &Formats) -> Vec<Space> {
    let all = [
        (Space::GuestVirtual, true),
        (Space::GuestPhysical, formats.host.is_some()),
        (Space::MiddlePhysical, formats.has_outer),
        (Space::HostVirtual, formats.emulated),
        (Space::HostPhysical, true),
    ];
    all.into_iter().filter_map(|(space, exists)| exists.then_some(space)).collect()
}

/// One translation of one address.
#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub layer: Layer,
    pub to: Spot,
    /// Of the page that maps it. An emulator's RAM lies at a fixed distance, with no page and no entry.
    pub size: Option<PageSize>,
    pub entry: Option<TableRef>,
}

impl Hop {
    pub fn along(platform: &Platform, path: &Path) -> Option<Hop> {
        let (table, Verdict::Page { size, .. }) = (path.last().table, path.last().verdict) else {
            return None;
        };
        let to = (table.layer.space(&platform.formats), path.output()?);
        Some(Hop { layer: table.layer, to, size: Some(size), entry: Some(table) })
    }

    /// From any space below the guest's virtual one.
    pub fn from(platform: &Platform, (space, address): Spot) -> Option<Hop> {
        let layer = match space {
            Space::GuestPhysical if platform.formats.emulated => {
                let to = (Space::HostVirtual, platform.ram_base() + address);
                return Some(Hop { layer: Layer::Host, to, size: None, entry: None });
            }
            Space::GuestPhysical | Space::HostVirtual => Layer::Host,
            Space::MiddlePhysical => Layer::Outer,
            Space::GuestVirtual | Space::HostPhysical => return None,
        };
        Hop::along(platform, &platform.physical_path(layer, address)?)
    }
}

/// `spot`, and where it is in each space beneath.
pub fn descent(platform: &Platform, spot: Spot) -> impl Iterator<Item = Spot> {
    std::iter::successors(Some(spot), |&spot| Hop::from(platform, spot).map(|hop| hop.to))
}

/// The space of the addresses that the tables of `layer` translate.
pub fn input_of(formats: &Formats, layer: Layer) -> Space {
    match layer {
        Layer::Outer => Space::MiddlePhysical,
        Layer::Host if formats.emulated => Space::HostVirtual,
        Layer::Host | Layer::Folded => Space::GuestPhysical,
        _ => Space::GuestVirtual,
    }
}
