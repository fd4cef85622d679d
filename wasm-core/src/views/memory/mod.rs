//! The Memory view: address spaces side by side, with as many pages and frames as there is room for.
mod blocks;
mod bytes;
mod draft;
mod frames;
mod pages;
mod regions;
mod rounds;
mod vms;

use serde::Serialize;

use self::blocks::{MemoryColumn, Ribbon};
use self::bytes::PageBytes;
use self::draft::Draft;
use super::uses::Uses;
use super::{GuestSpace, Spot, Step};
use crate::paging::Space;
use crate::scenario::{Topic, Zoom};

const MOST_PROCESSES: usize = 3;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MemoryView {
    pub columns: Vec<MemoryColumn>,
    pub ribbons: Vec<Ribbon>,
    /// In place of columns, at the closest zoom.
    pub bytes: Option<PageBytes>,
    pub zoom: String,
    /// From the closest out.
    pub zooms: Vec<String>,
    pub hidden_processes: usize,
    /// In place of columns too. `topics` are the values of `zoom` that give one on this machine.
    pub topic: Option<TopicView>,
    pub topics: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum TopicView {
    Frames { pools: Vec<frames::FramePool> },
    Vms { vms: Vec<vms::VmPages> },
    Rounds(rounds::MigrationView),
}

/// What every part of the picture is made from.
struct Builder<'a> {
    step: &'a Step<'a>,
    uses: Uses<'a>,
    /// Those that are shown, in the OS's order.
    spaces: Vec<GuestSpace<'a>>,
    /// The latest first.
    open: &'a [Spot],
    rows: f64,
}

impl Step<'_> {
    /// Those that this machine has anything to show of, the most telling first.
    fn topics(&self) -> Vec<Topic> {
        let platform = &self.machine.platform;
        let all = [
            (
                Topic::Rounds,
                platform.is_logging()
                    || platform.host.as_ref().is_some_and(|host| !host.migration.rounds.is_empty()),
            ),
            (Topic::Frames, platform.paging.is_some() || platform.host_frames.is_some()),
            (Topic::Vms, self.machine.vpids().len() > 1),
        ];
        all.into_iter().filter_map(|(topic, applies)| applies.then_some(topic)).collect()
    }

    pub(super) fn memory(&self, zoom: Option<Zoom>, open: &[Spot], rows: f64) -> MemoryView {
        let topics = self.topics();
        let zoom = zoom
            .or(topics.first().filter(|_| open.is_empty()).map(|&topic| Zoom::Topic(topic)))
            .unwrap_or_default();
        let topic = match zoom {
            Zoom::Topic(topic) if !topics.contains(&topic) => None,
            Zoom::Topic(Topic::Frames) => Some(TopicView::Frames { pools: self.frame_pools() }),
            Zoom::Topic(Topic::Vms) => Some(TopicView::Vms { vms: self.vm_pages(rows) }),
            Zoom::Topic(Topic::Rounds) => self.migration().map(TopicView::Rounds),
            _ => None,
        };
        let zoom = if matches!(zoom, Zoom::Topic(_)) && topic.is_none() { Zoom::Pages } else { zoom };
        let frame = open.first().filter(|(space, _)| *space != Space::GuestVirtual && zoom == Zoom::Pages);
        let mappers = frame.map_or(Vec::new(), |&frame| self.frame(frame).mappers);
        let own = self.machine.space_at(self.root).and_then(|space| space.process);
        let rank = |space: &GuestSpace| {
            let is_kin = space.process.zip(own).is_some_and(|(other, own)| {
                other.parent.as_ref() == Some(&own.name) || own.parent.as_ref() == Some(&other.name)
            });
            let is_running = space.root == self.machine.platform.hardware.cpu.registers.guest_root;
            [
                space.root == self.root,
                is_running,
                mappers.iter().any(|mapper| mapper.process == space.name()),
                is_kin,
            ]
            .map(|is| !is)
        };
        let mut ranked: Vec<(usize, GuestSpace)> = self.machine.spaces().enumerate().collect();
        ranked.sort_by_key(|(_, space)| rank(space));
        let hidden_processes = ranked.split_off(ranked.len().min(MOST_PROCESSES)).len();
        ranked.sort_by_key(|&(order, _)| order);
        let spaces = ranked.into_iter().map(|(_, space)| space).collect();

        let builder = Builder { step: self, uses: Uses::new(self), spaces, open, rows };
        let bytes = if zoom == Zoom::Bytes { builder.bytes() } else { None };
        let draft = match zoom {
            _ if bytes.is_some() => Draft::default(),
            Zoom::Topic(_) => Draft::default(),
            Zoom::Bytes | Zoom::Pages => builder.pages(&mappers),
            Zoom::Blocks(size) => builder.regions(Some(size)),
            Zoom::Regions => builder.regions(None),
        };
        let (columns, ribbons) = builder.finish(&draft);
        MemoryView {
            columns,
            ribbons,
            bytes,
            zoom: zoom.to_string(),
            zooms: builder.zooms(),
            hidden_processes,
            topic,
            topics: topics.into_iter().map(|topic| Zoom::Topic(topic).to_string()).collect(),
        }
    }
}

impl Builder<'_> {
    /// A row may stand for what one entry of any level spans, if some region is larger than that.
    fn zooms(&self) -> Vec<String> {
        let format = &self.step.machine.platform.formats.guest;
        let largest =
            self.spaces.iter().flat_map(GuestSpace::regions).map(|region| region.extent.bytes()).max();
        let sizes = format.levels().rev().skip(1).map(|level| format.span(level));
        let blocks = sizes.filter(|size| Some(size.bytes()) < largest).map(Zoom::Blocks);
        [Zoom::Bytes, Zoom::Pages]
            .into_iter()
            .chain(blocks)
            .chain([Zoom::Regions])
            .map(|zoom| zoom.to_string())
            .collect()
    }

    /// The address that zooming keeps in sight.
    fn centre(&self) -> Spot {
        self.open.first().copied().unwrap_or((Space::GuestVirtual, self.step.focus.0))
    }

    /// Of the address space that the step is about.
    fn own_group(&self) -> Option<usize> {
        self.spaces.iter().position(|space| space.root == self.step.root)
    }

    /// Keeps what `add` adds, if it all still fits. The first addition always stays.
    fn try_to(&self, draft: &mut Draft, add: impl FnOnce(&mut Draft)) {
        let mut larger = draft.clone();
        add(&mut larger);
        let fits = |space| larger.height(space) <= self.rows.max(draft.height(space));
        if draft.is_empty()
            || super::hops::spaces_of(&self.step.machine.platform.formats).into_iter().all(fits)
        {
            *draft = larger;
        }
    }
}
