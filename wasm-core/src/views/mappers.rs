//! Who maps a frame. No reverse map is kept for this: the tables are searched, so a flipped bit shows too.
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;

use serde::Serialize;

use super::hops::input_of;
use super::reader::{Entries, Found, TreeReader};
use super::uses::{Use, Uses};
use super::{PageName, Spot, Step};
use crate::events::{Layer, TableRef, Verdict};
use crate::paging::{Hex, Level, PageSize, Rights, Space};

const MOST_MAPPERS: usize = 24;
/// Of one tree. A host's for 128 GiB has a quarter of this.
const MOST_TABLES: usize = 1 << 19;

/// An entry that leads to a frame, perhaps by way of other spaces.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mapper {
    /// Its `input` is the address that arrives at the frame.
    pub entry: TableRef,
    /// It points to the frame as a table.
    pub pointer: bool,
    pub rights: Rights,
    pub process: Option<Rc<str>>,
    pub name: Option<PageName>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FrameReport {
    pub space: Space,
    pub start: Hex,
    pub size: PageSize,
    pub holds: Use,
    /// The nearest space's first.
    pub mappers: Vec<Mapper>,
    /// Otherwise there may be more.
    pub complete: bool,
}

impl Step<'_> {
    pub fn frame(&self, (space, address): Spot) -> FrameReport {
        let (machine, formats) = (self.machine, &self.machine.platform.formats);
        let size = machine.platform.smallest_page();
        let (start, mut mappers, mut complete) = (size.base(address), Vec::new(), true);
        let mut spots = vec![(space, start)];
        while let Some((space, address)) = spots.pop() {
            if space == Space::HostVirtual {
                spots.extend(
                    address
                        .checked_sub(machine.platform.ram_base())
                        .map(|address| (Space::GuestPhysical, address)),
                );
            }
            for layer in Layer::ALL.into_iter().filter(|layer| layer.space(formats) == space) {
                for owner in machine.spaces().take(if layer.is_physical() { 1 } else { usize::MAX }) {
                    let Some(reader) = machine.reader(layer, owner.root) else { continue };
                    let (found, is_all) = reader.entries_to(address, MOST_MAPPERS - mappers.len());
                    complete &= is_all;
                    for mapper in found {
                        let (input, is_virtual) = (mapper.entry.input.0, !layer.is_physical());
                        if matches!(layer, Layer::Host | Layer::Outer) && !mapper.pointer {
                            spots.push((input_of(formats, layer), input));
                        }
                        let name = owner.name_of(input).filter(|_| is_virtual && !mapper.pointer);
                        mappers.push(Mapper { process: owner.name().filter(|_| is_virtual), name, ..mapper });
                    }
                }
            }
        }
        let holds = match Uses::new(self).of((space, start)) {
            Use::Unknown if mappers.iter().any(|mapper| !mapper.pointer) => Use::Data { sharers: 1 },
            holds => holds,
        };
        FrameReport { space, start: Hex(start), size, holds, mappers, complete }
    }
}

impl TreeReader<'_> {
    /// At most `most`, and whether there are no more.
    fn entries_to(&self, frame: u64, most: usize) -> (Vec<Mapper>, bool) {
        let format = &*self.format;
        let (mut found, mut searched, mut has_aliases) = (Vec::new(), BTreeSet::new(), false);
        let maps_it =
            |entry| format.page_in(Level::LEAF, entry) == format.page_size(Level::LEAF, entry).base(frame);
        let search = self.search(&(0..=u64::MAX), &maps_it, &mut |Found { at, entries, verdict, rights }| {
            let input = match (verdict, &entries) {
                (Verdict::Page { size, .. }, Entries::Run { indices, run, position }) => run
                    .position_of(frame)
                    .and_then(|own| own.checked_sub(*position))
                    .filter(|&further| further < indices.end - indices.start)
                    .map(|further| at.input.0 + (further << size.0) + size.offset(frame)),
                (Verdict::Page { address, size }, _) => Some(size.base(at.input.0) + size.offset(frame))
                    .filter(|&input| {
                        address.0 == size.base(frame) && format.span(at.level).base(input) == at.input.0
                    }),
                (Verdict::Table { address } | Verdict::Switch { address }, _) => {
                    (format.table_block().base(address.0) == format.table_block().base(frame))
                        .then_some(at.input.0)
                }
                _ => None,
            };
            if input.is_some() && found.len() == most || searched.len() > MOST_TABLES {
                return ControlFlow::Break(());
            }
            let pointer = !matches!(verdict, Verdict::Page { .. });
            found.extend(input.map(|input| Mapper {
                entry: at.for_input(input),
                pointer,
                rights,
                process: None,
                name: None,
            }));
            let Verdict::Table { address } = verdict else { return ControlFlow::Continue(false) };
            let is_new = searched.insert((address, at.level));
            has_aliases |= !is_new && !found.is_empty();
            ControlFlow::Continue(is_new)
        });
        (found, search.is_continue() && !has_aliases)
    }
}
