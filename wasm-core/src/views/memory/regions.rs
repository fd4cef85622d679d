//! Memory from afar: regions, or equal blocks of them, and the zones over which their frames lie.
use super::Builder;
use super::draft::{Draft, RibbonKind, Span};
use crate::paging::{PageSize, Space};
use crate::system::guest::Extent;
use crate::views::Spot;
use crate::views::hops::Hop;
use crate::views::uses::{Use, Zone};

/// Each part's frames are looked for from this many places in it.
const SAMPLES: u64 = 4;

impl Builder<'_> {
    /// With a `block`, the region around the centre is cut into parts of that size.
    pub(super) fn regions(&self, block: Option<PageSize>) -> Draft {
        let (zones, mut draft, focus) = (self.uses.zones(), Draft::default(), self.step.focus.0);
        draft.is_distant = true;
        let centre = Some(self.centre())
            .filter(|(space, _)| *space == Space::GuestVirtual)
            .map_or(focus, |(_, address)| address);
        let mut groups: Vec<usize> = (0..self.spaces.len()).collect();
        groups.sort_by_key(|&group| Some(group) != self.own_group());
        let parts_around = |group: usize, address: u64, further: i64| {
            let extent = self.spaces[group].region_at(address)?.extent;
            let Some(block) = block.filter(|block| block.bytes() < extent.bytes()) else {
                return Some(extent);
            };
            let start = block.base(address).checked_add_signed(further.checked_mul(1 << block.0.min(62))?)?;
            Some(extent.within(Extent { start, last: block.last(start) }))
                .filter(|part| part.start <= part.last)
        };
        let add = |draft: &mut Draft, address: u64, further: i64| {
            for (&group, part) in
                groups.iter().filter_map(|group| Some((group, parts_around(*group, address, further)?)))
            {
                self.try_to(draft, |draft| self.add_part(draft, &zones, group, part));
            }
        };
        add(&mut draft, centre, 0);
        add(&mut draft, focus, 0);
        for zone in &zones {
            self.try_to(&mut draft, |draft| self.add_zone(draft, &zones, zone));
        }
        [1, -1].into_iter().for_each(|further| add(&mut draft, centre, further));
        self.spaces
            .iter()
            .flat_map(|space| space.regions())
            .take(32)
            .for_each(|region| add(&mut draft, region.extent.start, 0));
        (2..6).for_each(|further| add(&mut draft, centre, further));
        self.light_access(&mut draft);
        draft
    }

    fn add_part(&self, draft: &mut Draft, zones: &[Zone], group: usize, Extent { start, last }: Extent) {
        let part = Span { space: Space::GuestVirtual, group, start, last };
        draft.add(part).rows = Some(self.rows_for(part));
        let starts = (0..SAMPLES).map(|sample| start + part.bytes() / SAMPLES * sample);
        for address in starts.filter_map(|from| self.spaces[group].reader.first_mapped(from..=last).ok()?) {
            let Some(hop) = self.hop(self.step.machine, group, address) else { continue };
            self.join_to_zone(draft, zones, part, (address, hop));
        }
    }

    fn add_zone(&self, draft: &mut Draft, zones: &[Zone], zone: &Zone) {
        let span = span_of(zone);
        let marks = draft.add(span);
        (marks.holds, marks.frames, marks.is_zone) = (Some(zone.holds.clone()), zone.frames, true);
        marks.rows = Some(self.rows_for(span));
        let platform = &self.step.machine.platform;
        let beneath =
            crate::views::hops::spaces_of(&platform.formats).into_iter().find(|&space| space > span.space);
        // A lazy host may not have backed its first page, so the zone beneath is found by its use.
        let backing = zones.iter().find(|other| Some(other.space) == beneath && other.holds == zone.holds);
        if let Some(hop) = Hop::from(platform, span.spot()) {
            self.join_to_zone(draft, zones, span, (span.start, hop));
        } else if let Some(backing) = backing {
            self.add_zone(draft, zones, backing);
        }
    }

    /// `from` goes where its page at `address` does: to an equal range if it is contiguous, and else all over a zone.
    fn join_to_zone(&self, draft: &mut Draft, zones: &[Zone], from: Span, (address, hop): (u64, Hop)) {
        let zone = zone_around(zones, hop, from);
        let is_one_page = hop.size.is_none_or(|size| size.base(from.start) == size.base(from.last));
        if is_one_page {
            draft.join(
                from,
                from.moved_to((hop.to.0, hop.to.1 - (address - from.start))),
                hop.layer,
                RibbonKind::Plain,
            );
        } else {
            draft.join(from, span_of(&zone), hop.layer, RibbonKind::Scattered);
        }
        self.add_zone(draft, zones, &zone);
        if !zones.iter().any(|known| known.addresses == zone.addresses)
            && let Some(further) = Hop::from(&self.step.machine.platform, hop.to)
        {
            self.join_to_zone(draft, zones, span_of(&zone), (hop.to.1, further));
        }
    }

    /// The present access, as a line from byte to byte.
    fn light_access(&self, draft: &mut Draft) {
        let Some(group) = self.own_group() else { return };
        let byte = |(space, start): Spot, group| Span { space, group, start, last: start };
        let mut from = byte((Space::GuestVirtual, self.step.focus.0), group);
        let mut next = self.hop(self.step.machine, group, from.start);
        loop {
            let around = draft.outermost(from.space).into_iter().find(|(span, _)| span.overlaps(from));
            let Some((span, _)) = around else { return };
            draft.add(span).lit = true;
            let Some(hop) = next else { return };
            draft.join(from, byte(hop.to, 0), hop.layer, RibbonKind::Lit);
            (from, next) = (byte(hop.to, 0), Hop::from(&self.step.machine.platform, hop.to));
        }
    }

    /// Each thousandfold in size adds to its height.
    fn rows_for(&self, span: Span) -> f64 {
        let page = self.step.machine.platform.formats.guest.base_page();
        let doublings = page.number(span.bytes()).max(1).ilog2();
        (1.0 + f64::from(doublings) / 10.0).min(3.5) * (self.rows / 19.0).clamp(0.6, 1.0) + 0.4
    }
}

fn span_of(Zone { space, addresses, .. }: &Zone) -> Span {
    Span { space: *space, group: 0, start: addresses.start, last: addresses.end - 1 }
}

/// A dump has no zones, so there it is an aligned block, large enough to hold what `from` maps.
fn zone_around(zones: &[Zone], hop: Hop, from: Span) -> Zone {
    let (space, address) = hop.to;
    let known = zones.iter().filter(|zone| zone.space == space && zone.addresses.contains(&address));
    known.max_by_key(|zone| zone.addresses.end - zone.addresses.start).cloned().unwrap_or_else(|| {
        let block = PageSize::holding(from.bytes().min(1 << 50)).max(hop.size.unwrap_or_default());
        Zone {
            space,
            addresses: block.base(address)..block.last(address) + 1,
            holds: Use::Data { sharers: 1 },
            frames: None,
        }
    })
}
