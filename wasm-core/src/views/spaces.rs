//! A guest's address space with its regions, whether an OS keeps them or only tables imply them.
use std::cell::OnceCell;
use std::rc::Rc;

use serde::Serialize;

use super::reader::TreeReader;
use super::xv6;
use crate::events::Layer;
use crate::machine::Machine;
use crate::paging::{Gpa, Gva, Hex, Rights};
use crate::system::guest::{Extent, Process, Region};

const FEW_REGIONS: usize = 16;
const MOST_REGIONS: usize = 64;
/// A dump's tables are read this far to find its regions.
const MOST_MAPPINGS: usize = 2048;
const MOST_ENTRIES: u64 = 1 << 17;

pub struct GuestSpace<'a> {
    /// None for a dump.
    pub process: Option<&'a Process>,
    pub root: Gpa,
    pub reader: TreeReader<'a>,
    implied: OnceCell<Vec<NamedExtent>>,
}

#[derive(Clone, Debug)]
pub struct NamedExtent {
    pub name: Option<Rc<str>>,
    pub extent: Extent,
    pub rights: Rights,
    /// Where offsets count from. It differs from the start in a piece of a region.
    pub base: u64,
}

/// "heap+0x1000", in its two parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageName {
    pub region: Rc<str>,
    pub offset: Hex,
}

impl PageName {
    pub fn within(process: &Process, address: u64) -> Option<PageName> {
        let NamedExtent { name, base, .. } = named(process, process.regions.at(address)?);
        Some(PageName { region: name?, offset: Hex(address - base) })
    }
}

impl Machine {
    /// Every process's, or a dump's one.
    pub fn spaces(&self) -> impl Iterator<Item = GuestSpace<'_>> {
        let processes = self
            .vm
            .os
            .iter()
            .flat_map(|os| &os.processes)
            .map(|process| (Some(&**process), process.space.root));
        let lower = self.platform.root_for(Gva(0));
        let upper = self.platform.upper_half().map(|(root, _)| root).filter(|&root| root != lower);
        let dumped =
            upper.into_iter().chain([lower]).filter(|_| self.vm.os.is_none()).map(|root| (None, root));
        processes.chain(dumped).filter_map(|(process, root)| {
            Some(GuestSpace {
                process,
                root,
                reader: self.reader(Layer::Guest, root)?,
                implied: OnceCell::new(),
            })
        })
    }

    pub fn space_at(&self, root: Gpa) -> Option<GuestSpace<'_>> {
        self.spaces().find(|space| space.root == root)
    }
}

impl GuestSpace<'_> {
    pub fn name(&self) -> Option<Rc<str>> {
        let format = &self.reader.format;
        let half = format
            .upper_half()
            .map(|_| if format.is_in_upper_half(self.reader.root.input.0) { "TTBR1" } else { "TTBR0" });
        self.process.map(|process| process.name.clone()).or(half.map(Rc::from))
    }

    /// The largest. A dump with only a few has them in order of address.
    pub fn regions(&self) -> Vec<NamedExtent> {
        match self.process {
            Some(process) => process
                .regions
                .largest_first()
                .take(MOST_REGIONS)
                .map(|region| named(process, region))
                .collect(),
            None => {
                let mut regions = self.implied().to_vec();
                if regions.len() > FEW_REGIONS {
                    regions.sort_by_key(|region| std::cmp::Reverse(region.extent.bytes()));
                }
                regions.truncate(MOST_REGIONS);
                regions
            }
        }
    }

    /// The highest that has any of `extent`.
    pub fn region_in(&self, extent: Extent) -> Option<NamedExtent> {
        match self.process {
            Some(process) => process.regions.overlapping(extent).next().map(|region| named(process, region)),
            None => {
                let below_end = self.implied().partition_point(|own| own.extent.start <= extent.last);
                self.implied()[..below_end].last().filter(|own| extent.start <= own.extent.last).cloned()
            }
        }
    }

    pub fn region_at(&self, address: u64) -> Option<NamedExtent> {
        self.region_in(Extent { start: address, last: address })
    }

    pub fn name_of(&self, address: u64) -> Option<PageName> {
        let NamedExtent { name, base, .. } = self.region_at(address)?;
        Some(PageName { region: name?, offset: Hex(address - base) })
    }

    fn implied(&self) -> &[NamedExtent] {
        self.implied.get_or_init(|| {
            let (mappings, _) = self.reader.mappings(MOST_MAPPINGS, MOST_ENTRIES);
            let (parts, mut regions) = (xv6::parts(&self.reader, &mappings), Vec::new());
            for mapping in mappings {
                let mut start = Some(mapping.start.0);
                while let Some(first) = start {
                    let next = parts.partition_point(|&(begins, _)| begins <= first);
                    start =
                        parts.get(next).map(|&(begins, _)| begins).filter(|&begins| begins <= mapping.last());
                    let extent = Extent { start: first, last: start.map_or(mapping.last(), |next| next - 1) };
                    let name = parts[..next].last().map(|&(_, name)| name.into());
                    regions.push(NamedExtent { name, extent, rights: mapping.permissions, base: first });
                }
            }
            regions
        })
    }
}

fn named(process: &Process, Region { name, extent, rights, user, .. }: &Region) -> NamedExtent {
    let base = process.regions.named(name).map_or(extent.start, |whole| whole.start.min(extent.start));
    NamedExtent {
        name: Some(name.clone()),
        extent: *extent,
        rights: *rights | Rights::USER.when(*user),
        base,
    }
}
