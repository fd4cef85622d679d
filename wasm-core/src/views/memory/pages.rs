//! Which pages and frames are shown when a row is a page, and what maps where.
use super::Builder;
use super::draft::{Change, Draft, RibbonKind, Span};
use crate::events::{Event, Layer, TableRef};
use crate::machine::Machine;
use crate::paging::{Gva, Hpa, Level, PageSize, Space};
use crate::schemes::Area;
use crate::views::hops::{Hop, descent, input_of};
use crate::views::mappers::Mapper;
use crate::views::uses::Use;
use crate::views::{GuestSpace, Spot};

/// A huge page and an area are this many rows high.
const TALL: f64 = 2.0;
/// A region of so few pages is shown whole.
const FEW_PAGES: u64 = 4;
/// This many pieces of a block are checked before it is drawn as contiguous.
const MOST_PIECES: u64 = 1 << 12;

impl Builder<'_> {
    /// The most telling things are tried first.
    pub(super) fn pages(&self, mappers: &[Mapper]) -> Draft {
        let (step, draft) = (self.step, &mut Draft::default());
        let page = step.machine.platform.formats.guest.base_page();
        let add_pages = |draft: &mut Draft, addresses: &mut dyn Iterator<Item = u64>| {
            addresses.for_each(|address| self.try_to(draft, |draft| self.add_page(draft, address)));
        };
        self.try_to(draft, |draft| self.add_page(draft, step.focus.0));
        self.add_open(draft, mappers);

        let written = step.events.iter().filter_map(|event| match event {
            Event::TableWrite { table, .. } if table.layer == Layer::Guest => Some(table.input.0),
            _ => None,
        });
        let written: Vec<u64> = written.collect();
        let (first, later) = step.nearby.split_at(step.nearby.len().min(2));
        add_pages(draft, &mut first.iter().map(|address| address.0));
        self.add_structures(draft);
        add_pages(draft, &mut later.iter().map(|address| address.0).chain(written.into_iter().take(6)));

        let regions: Vec<_> =
            self.spaces.iter().flat_map(GuestSpace::regions).map(|region| region.extent).take(24).collect();
        add_pages(draft, &mut regions.iter().map(|region| region.start));
        let leaf_tables = (0..self.spaces.len()).filter_map(|group| self.leaf_table(Layer::Guest, group));
        let host_table = self.own_group().and_then(|group| self.leaf_table(Layer::Host, group));
        leaf_tables
            .chain(host_table)
            .for_each(|table| self.try_to(draft, |draft| self.add_table(draft, table)));
        let small = regions.iter().filter(|region| page.number(region.bytes()) <= FEW_PAGES);
        add_pages(draft, &mut small.flat_map(|region| region.range().step_by(page.bytes() as usize).skip(1)));
        if let Some(group) = self.own_group() {
            self.try_to(draft, |draft| self.add_table(draft, self.spaces[group].reader.root));
        }
        std::mem::take(draft)
    }

    /// What a person has opened: a page with those after it, or a frame with its mappers and its neighbours.
    fn add_open(&self, draft: &mut Draft, mappers: &[Mapper]) {
        let Some(&(space, address)) = self.open.first() else { return };
        let size = self.frame_size(space);
        let add = |draft: &mut Draft, address: u64| match space {
            Space::GuestVirtual => self.add_page(draft, address),
            _ => self.add_frame(draft, self.frame_around((space, address)), None),
        };
        add(draft, address);
        for Mapper { entry, .. } in mappers.iter().filter(|mapper| !mapper.pointer) {
            let input = (input_of(&self.step.machine.platform.formats, entry.layer), entry.input.0);
            self.try_to(draft, |draft| match input.0 {
                Space::GuestVirtual => self.add_page(draft, input.1),
                _ => self.add_frame(draft, Span::page(input, self.frame_size(input.0)), None),
            });
        }
        let steps: &[i64] = if space == Space::GuestVirtual { &[1, 2, 3] } else { &[1, -1, 2] };
        for neighbour in steps.iter().filter_map(|&step| address.checked_add_signed(step << size.0)) {
            self.try_to(draft, |draft| add(draft, neighbour));
        }
        for &(_, address) in self.open.iter().skip(1).filter(|(space, _)| *space == Space::GuestVirtual) {
            self.try_to(draft, |draft| self.add_page(draft, address));
        }
    }

    /// What shows the scheme's idea.
    fn add_structures(&self, draft: &mut Draft) {
        let (platform, scheme) = (&self.step.machine.platform, self.step.machine.vm.scheme.get());
        let Some(group) = self.own_group() else { return };
        for area in self.uses.areas.iter().take(2) {
            self.try_to(draft, |draft| self.add_area(draft, area));
        }
        for table in [Layer::Shadow, Layer::Twin, Layer::Folded]
            .into_iter()
            .filter_map(|layer| self.leaf_table(layer, group))
        {
            self.try_to(draft, |draft| self.add_table(draft, table));
        }
        let frame = self
            .hop(self.step.machine, group, self.step.focus.0)
            .and_then(|hop| descent(platform, hop.to).last());
        let partner = frame.map(|(space, address)| (space, address ^ self.frame_size(space).bytes()));
        if let Some(partner) = partner
            .filter(|&(_, address)| scheme.tag_of(platform, Hpa(address)).is_some_and(|(_, is_own)| !is_own))
        {
            self.try_to(draft, |draft| self.add_frame(draft, self.frame_around(partner), None));
        }
    }

    fn leaf_table(&self, layer: Layer, group: usize) -> Option<TableRef> {
        let (machine, focus) = (self.step.machine, self.step.focus.0);
        let input = if layer.is_physical() {
            self.hop(machine, group, focus)?.to.1 + machine.platform.ram_base()
        } else {
            focus
        };
        let reader = machine.reader(layer, self.spaces[group].root).filter(|reader| reader.covers(input))?;
        Some(reader.path(input).last().table)
    }

    pub(super) fn frame_size(&self, space: Space) -> PageSize {
        let platform = &self.step.machine.platform;
        match &platform.host {
            Some(host) if !matches!(space, Space::GuestVirtual | Space::GuestPhysical) => host.placement.page,
            _ => platform.formats.guest.base_page(),
        }
    }

    fn frame_around(&self, spot: Spot) -> Span {
        self.uses.area_at(spot).map_or(Span::page(spot, self.frame_size(spot.0)), span_of)
    }

    /// The guest's own translation in one of the processes shown, on `machine`.
    pub(super) fn hop(&self, machine: &Machine, group: usize, address: u64) -> Option<Hop> {
        let reader = machine.space_at(self.spaces[group].root)?.reader;
        Hop::along(&machine.platform, &reader.path(address)).filter(|_| reader.covers(address))
    }

    /// In every process that has it.
    fn add_page(&self, draft: &mut Draft, address: u64) {
        let (step, format) = (self.step, &self.step.machine.platform.formats.guest);
        for (group, space) in self.spaces.iter().enumerate().filter(|(_, space)| space.reader.covers(address))
        {
            let [now, before] = [step.machine, step.before].map(|machine| self.hop(machine, group, address));
            let size = now.and_then(|hop| hop.size).unwrap_or(format.base_page());
            let page = Span { group, ..Span::page((Space::GuestVirtual, address), size) };
            let lit = Some(group) == self.own_group() && (page.start..=page.last).contains(&step.focus.0);
            if !lit && now.is_none() && before.is_none() && space.region_at(address).is_none() {
                continue;
            }
            let is_new_process = step.before.space_at(space.root).is_none();
            let parent = space
                .process
                .and_then(|process| self.spaces.iter().position(|other| other.name() == process.parent));
            let marks = draft.add(page);
            marks.lit |= lit;
            marks.rows = (size > format.base_page()).then_some(TALL);
            marks.entry = Some(space.reader.path(address).last().table);
            marks.origin = parent.filter(|_| is_new_process).map(|group| Span { group, ..page });
            let offset = lit.then(|| step.focus.0 - page.start);
            self.add_hop(draft, page, [now, if is_new_process { now } else { before }], offset);
            if let Some(offset) = offset {
                self.add_shortcut(draft, group, page, offset);
            }
            self.add_mirror(draft, group, address, lit.then_some(page));
        }
    }

    /// From `from`, which lies within one page, to where that page is now and where it was. `lit` is the offset in
    /// `from` of the present access.
    fn add_hop(&self, draft: &mut Draft, from: Span, [now, before]: [Option<Hop>; 2], lit: Option<u64>) {
        let ends = |hop: Hop| {
            let page = hop.size.map_or(from.moved_to(hop.to), |size| Span::page(hop.to, size));
            let piece = PageSize::holding(from.bytes()).min(PageSize::holding(page.bytes()));
            (page, if hop.size.is_some() { Span::page(hop.to, piece) } else { page })
        };
        let has_moved = now.map(|hop| hop.to) != before.map(|hop| hop.to);
        if let Some(hop) = before.filter(|_| has_moved) {
            let (page, piece) = ends(hop);
            draft.add(page).change.get_or_insert(Change::Left);
            draft.join(from, piece, hop.layer, RibbonKind::Former);
            // A frame that the guest has given up is still backed, until the host takes it.
            self.add_frame(draft, page, None);
        }
        let Some(hop) = now else { return };
        let (page, piece) = ends(hop);
        draft.join(from, piece, hop.layer, if lit.is_some() { RibbonKind::Lit } else { RibbonKind::Plain });
        let is_data = from.space == Space::GuestVirtual || draft.holds_data(from);
        let marks = draft.add(page);
        if self.step.machine.vm.os.is_none() && is_data && self.uses.of(hop.to) == Use::Unknown {
            marks.holds = Some(Use::Data { sharers: 1 });
        }
        // A window maps a frame that was there already.
        if has_moved && (from.space != Space::HostVirtual || from.group == 0) {
            marks.change = Some(if before.is_some() { Change::Copy } else { Change::New });
            marks.origin = Some(before.map_or(from, |hop| ends(hop).0));
        }
        self.add_frame(draft, page, lit.map(|offset| piece.start - page.start + offset % piece.bytes()));
    }

    /// A range of any space below the virtual one, and all that backs it.
    fn add_frame(&self, draft: &mut Draft, span: Span, lit: Option<u64>) {
        let (platform, before) = (&self.step.machine.platform, &self.step.before.platform);
        let marks = draft.add(span);
        marks.lit |= lit.is_some();
        marks.rows = (span.bytes() > platform.formats.guest.base_page().bytes()).then_some(TALL);
        let hops = |address| [platform, before].map(|platform| Hop::from(platform, (span.space, address)));
        let first = hops(span.start);
        marks.entry = first[0].and_then(|hop| hop.entry);
        // A huge page may begin below the guest's memory, and still hold the present access.
        let size = first[0].or(first[1]).or_else(|| hops(span.start + lit?)[0]).and_then(|hop| hop.size);
        let Some(size) = size.filter(|size| size.base(span.start) != size.base(span.last)) else {
            return self.add_hop(draft, span, first, lit);
        };
        if let Some(hop) = first[0].filter(|hop| self.is_contiguous(span, *hop, size)) {
            draft.join(
                span,
                span.moved_to(hop.to),
                hop.layer,
                if lit.is_some() { RibbonKind::Lit } else { RibbonKind::Plain },
            );
            return self.add_frame(draft, span.moved_to(hop.to), lit);
        }
        for offset in [Some(0), lit, Some(span.last - span.start)].into_iter().flatten() {
            let piece = Span { group: span.group, ..Span::page((span.space, span.start + offset), size) };
            let lit = lit
                .and_then(|lit| (span.start + lit).checked_sub(piece.start))
                .filter(|&lit| lit < size.bytes());
            self.add_hop(draft, piece, hops(piece.start), lit);
        }
    }

    fn is_contiguous(&self, span: Span, first: Hop, size: PageSize) -> bool {
        let platform = &self.step.machine.platform;
        let pieces = size.number(span.bytes());
        let stride = pieces.div_ceil(MOST_PIECES).max(1);
        let mut offsets = (0..pieces.div_ceil(stride))
            .map(|piece| (piece * stride) << size.0)
            .chain([span.last - span.start]);
        offsets.all(|offset| {
            Hop::from(platform, (span.space, span.start + offset))
                .is_some_and(|hop| hop.to.1 == first.to.1 + offset)
        })
    }

    fn add_table(&self, draft: &mut Draft, table: TableRef) {
        let (platform, spot) = (&self.step.machine.platform, (table.space, table.address.0));
        if platform.is_record(table.layer) || self.uses.area_at(spot).is_some() {
            return;
        }
        let format = platform.formats.of(table.layer.is_physical());
        let size = PageSize::holding(format.table_bytes(table.level)).max(format.base_page());
        let span = Span::page(spot, size).moved_to((table.space, format.base_page().base(table.address.0)));
        if table.layer != Layer::Guest {
            let level: Option<Level> = Some(table.level).filter(|_| !format.is_flat());
            draft.add(span).holds = Some(Use::Table { layer: table.layer, level, process: None });
        }
        self.add_frame(draft, span, None);
    }

    fn add_area(&self, draft: &mut Draft, area: &Area) {
        self.add_frame(draft, span_of(area), None);
    }

    /// A shadow or twin entry goes straight to real memory.
    fn add_shortcut(&self, draft: &mut Draft, group: usize, page: Span, offset: u64) {
        let machine = self.step.machine;
        let readers = [Layer::Shadow, Layer::Twin]
            .into_iter()
            .filter_map(|layer| machine.reader(layer, self.spaces[group].root));
        for hop in
            readers.filter_map(|reader| Hop::along(&machine.platform, &reader.path(page.start + offset)))
        {
            let frame = Span::page(hop.to, hop.size.unwrap_or_default());
            draft.join(page, frame, hop.layer, RibbonKind::Lit);
            self.add_frame(draft, frame, Some(0));
        }
    }

    /// An emulator's window maps the page a second time. `lit` is the guest's page, if the access is to it.
    fn add_mirror(&self, draft: &mut Draft, group: usize, address: u64, lit: Option<Span>) {
        let (machine, root) = (self.step.machine, self.spaces[group].root);
        let Some((window, mirror)) = machine.vm.scheme.get().mirror_of(&machine.platform, root, Gva(address))
        else {
            return;
        };
        let spot = (Space::HostVirtual, mirror.0);
        let span = Span { group: window + 1, ..Span::page(spot, self.frame_size(spot.0)) };
        if lit.is_some() || Hop::from(&machine.platform, spot).is_some() {
            self.add_frame(draft, span, lit.map(|_| 0));
        }
        if let Some(page) = lit {
            draft.join(page, span, Layer::Shadow, RibbonKind::Lit);
        }
    }
}

fn span_of(Area { space, addresses, .. }: &Area) -> Span {
    Span { space: *space, group: 0, start: addresses.start, last: addresses.end - 1 }
}
