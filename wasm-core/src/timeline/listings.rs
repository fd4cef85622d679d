//! The caches and registers, listed for the inspector.

use serde::Serialize;
use serde_json::json;

use crate::events::{Layer, Supplier};
use crate::hardware::{
    Associative, DataCache, LINE, POINTER_FIELDS, Serves, TRANSLATION_FIELDS, Tag, TlbPart, TlbPlan,
    WalkCache,
};
use crate::machine::Machine;
use crate::paging::formats::MAX_PHYSICAL_BITS;
use crate::paging::{Field, Format, Gpa, Gva, Hex, Hpa, PageSize, Role, Root, Space};
use crate::schemes::{Cell, Focus, Listing, Register, Row, Word};

/// Something that the inspector can open, and how full it is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Structure {
    pub id: &'static str,
    pub title: &'static str,
    pub used: usize,
    /// Zero if it is off, and none if it is not something that fills up.
    pub capacity: Option<usize>,
}

impl Machine {
    pub fn structures(&self) -> Vec<Structure> {
        let hardware = &self.platform.hardware;
        let of_parts =
            |id, title, parts: &[TlbPart]| summary(id, title, parts.iter().map(|part| &part.entries));
        let of_levels = |id, title, cache: &WalkCache| {
            summary(id, title, cache.levels.iter().map(|level| &level.entries))
        };
        let mut structures = vec![of_parts("tlb", "TLB", &hardware.cpu.tlb.parts)];
        if self.vm.scheme.get().has_radix_walker() {
            structures.push(of_levels("walkCache", "Walk cache", &hardware.cpu.walk_cache));
        }
        if self.platform.formats.host.is_some()
            && !self.platform.formats.emulated
            && !self.platform.tables_replaced
        {
            structures.push(of_levels(
                "nestedWalkCache",
                "Nested walk cache",
                &hardware.cpu.nested_walk_cache,
            ));
            structures.push(of_parts("nestedTlb", "Nested TLB", hardware.cpu.nested_tlb.0.as_slice()));
        }
        if hardware.cpu.data_caches.is_on() {
            structures.push(Structure { id: "caches", title: "Data caches", used: 0, capacity: None });
        }
        let others = self
            .vm
            .scheme
            .get()
            .arrays()
            .iter()
            .map(|array| array.names())
            .chain([("registers", "Registers")]);
        structures.extend(others.map(|(id, title)| Structure { id, title, used: 0, capacity: None }));
        structures
    }

    pub fn list(&mut self, id: &str, all: Focus) -> Vec<Listing> {
        let (focus, host_focus) =
            (all.host_virtual.map_or(all.address, |address| Gva(address.0)), all.guest_physical);
        let hardware = &self.platform.hardware;
        match id {
            "tlb" => (0..hardware.cpu.tlb.parts.len()).map(|number| self.list_tlb(number, focus)).collect(),
            "walkCache" => list_walk_cache(
                &hardware.cpu.walk_cache,
                self.platform.formats.of(self.platform.formats.emulated),
                self.tlb_space(),
                Some(focus.0),
                hardware.cpu.registers.tag(),
            ),
            "nestedWalkCache" => list_walk_cache(
                &hardware.cpu.nested_walk_cache,
                self.platform.formats.of(true),
                Space::GuestPhysical,
                host_focus.map(|focus| focus.0),
                hardware.cpu.registers.vm_tag(),
            ),
            "nestedTlb" => hardware
                .cpu
                .nested_tlb
                .0
                .iter()
                .map(|part| list_nested_tlb(part, host_focus, hardware.cpu.registers.vm_tag()))
                .collect(),
            "caches" if hardware.cpu.data_caches.is_on() => {
                let latest = hardware.cpu.data_caches.latest.unwrap_or((Hpa(0), Supplier::Memory)).0;
                hardware.cpu.data_caches.parts.iter().map(|part| list_set(part, latest)).collect()
            }
            "registers" => vec![self.list_registers()],
            _ => {
                let scheme = self.vm.scheme.get();
                let array = scheme.arrays().iter().find(|array| array.names().0 == id);
                array.map_or(Vec::new(), |&array| scheme.list(&self.platform, array, all))
            }
        }
    }

    /// The space of the addresses that hardware translates.
    fn tlb_space(&self) -> Space {
        if self.platform.formats.emulated { Space::HostVirtual } else { Space::GuestVirtual }
    }

    fn list_tlb(&self, number: usize, focus: Gva) -> Listing {
        let (hardware, format) =
            (&self.platform.hardware, self.platform.formats.of(self.platform.formats.emulated));
        let part = &hardware.cpu.tlb.parts[number];
        let sizes: Vec<String> =
            (0..64).map(PageSize).filter(|&size| part.holds(size)).map(|size| size.to_string()).collect();
        let sizes = if part.page_sizes == TlbPlan::ANY_SIZE {
            String::new()
        } else {
            format!(", pages of {}", sizes.join(" and "))
        };
        let side = side_of(part.serves);
        let page = PageSize(part.page_sizes.trailing_zeros() as u8).max(format.base_page());
        let sets = part.entries.shape.sets() as u64;
        let page_bits = format.input_bits().saturating_sub(page.0);
        let set_bits = (sets.ilog2() as u8).min(page_bits);
        let current = part.find(focus.0, hardware.cpu.registers.tag()).map(|(_, slot)| slot);

        let has_vms = self.vpids().len() > 1;
        let columns =
            ["page", "tag", "frame", "size", "rights", "flags", if has_vms { "VPID / ASID" } else { "ASID" }];
        let listing = list_slots(
            format!("Level {}{side}{sizes}", part.level),
            &part.entries,
            &columns,
            |slot, key, entry| {
                let page = entry.size.base(key);
                let tag = entry.size.number(page & ((1 << format.input_bits()) - 1)) / sets;
                let flags = [
                    (entry.dirty && format.masks.dirty != 0 && entry.layer != Layer::Shadow, "D"),
                    (entry.global, "G"),
                ];
                let cells = vec![
                    Cell::address(self.tlb_space(), page),
                    Cell::Value { value: Hex(tag), space: None },
                    Cell::address(Space::HostPhysical, entry.frame.0),
                    Cell::text(entry.size),
                    Cell::text(entry.rights & entry.host_rights),
                    Cell::text(
                        flags.into_iter().filter_map(|(on, letter)| on.then_some(letter)).collect::<String>(),
                    ),
                    Cell::text(if has_vms {
                        format!("{} / {}", entry.tag.vpid + 1, entry.tag.asid)
                    } else {
                        entry.tag.asid.to_string()
                    }),
                ];
                // A poke reaches only what the running process would hit.
                let usable = entry.belongs_to(hardware.cpu.registers.tag());
                let word = usable.then(|| {
                    word_of(
                        entry.word(),
                        &TRANSLATION_FIELDS,
                        json!({ "target": "tlb", "address": Hex(page) }),
                    )
                });
                Row {
                    cells,
                    current: current == Some(slot),
                    stale: self.is_stale(Gva(page), &entry),
                    word,
                    ..Row::default()
                }
            },
        );
        Listing {
            split: sets.is_power_of_two().then_some([page_bits - set_bits, set_bits, page.0]),
            ..listing
        }
    }

    fn list_registers(&mut self) -> Listing {
        let registers: Vec<_> = self
            .registers()
            .into_iter()
            .map(|Register { key, label, meaning, space, value }| (key, label, meaning, space, *value))
            .collect();
        let rows = registers.into_iter().map(|(key, label, meaning, space, held)| {
            let poke = json!({ "target": "register", "register": key });
            let (label, value, meaning, word) = match self.root_register(key, held) {
                Some(root) if !root.is_plain_address() => (
                    root.name,
                    Cell::Value { value: Hex(root.value), space: None },
                    root_summary(&root),
                    word_of(root.value, &root.fields, poke),
                ),
                _ => {
                    let fields = [Field::span("value", 0, MAX_PHYSICAL_BITS, Role::Frame, meaning)];
                    (
                        label,
                        Cell::Value { value: Hex(held), space },
                        meaning.to_owned(),
                        word_of(held, &fields, poke),
                    )
                }
            };
            Row {
                cells: vec![Cell::text(label), value, Cell::Text(meaning)],
                word: Some(word),
                ..Row::default()
            }
        });
        Listing { columns: vec!["register", "value", "meaning"], rows: rows.collect(), ..Listing::default() }
    }
}

/// The table's address, and each other field that is not zero.
fn root_summary(root: &Root) -> String {
    let set =
        root.fields.iter().rev().filter(|field| field.role == Role::Other && field.value_in(root.value) != 0);
    let fields = set.map(|field| format!(", {} = {:#x}", field.name, field.value_in(root.value)));
    format!("Root table at {:#x}{}.", root.table, fields.collect::<String>())
}

fn word_of(value: u64, fields: &[Field], poke: serde_json::Value) -> Word {
    Word { value: Hex(value), fields: fields.to_vec(), poke }
}

fn summary<'a, V: Copy + Default + 'a>(
    id: &'static str,
    title: &'static str,
    arrays: impl Iterator<Item = &'a Associative<V>>,
) -> Structure {
    let (used, capacity) =
        arrays.fold((0, 0), |(used, capacity), array| (used + array.used(), capacity + array.shape.entries));
    Structure { id, title, used, capacity: Some(capacity) }
}

/// One row per slot, with its set and way before the cells of `row`, and its age after them.
fn list_slots<V: Copy + Default>(
    title: String,
    array: &Associative<V>,
    columns: &[&'static str],
    row: impl Fn(usize, u64, V) -> Row,
) -> Listing {
    let (shape, ages) = (array.shape, array.ages());
    let rows = (0..shape.sets()).flat_map(|set| {
        let victim = array.victim(set);
        (set * shape.ways..(set + 1) * shape.ways).map(move |slot| (set, slot, slot == victim))
    });
    let rows = rows.map(|(set, slot, victim)| {
        let mut row = array.held(slot).map(|(key, value)| row(slot, key, value)).unwrap_or_default();
        row.cells.extend(array.held(slot).map(|_| Cell::text(ages[slot])));
        row.cells.splice(..0, [Cell::text(set), Cell::text(slot % shape.ways)]);
        Row { victim, ..row }
    });
    Listing {
        title,
        shape: Some(shape),
        split: None,
        columns: [&["set", "way"], columns, &["age"]].concat(),
        rows: rows.collect(),
    }
}

fn list_walk_cache(
    cache: &WalkCache,
    format: &Format,
    space: Space,
    focus: Option<u64>,
    tag: Tag,
) -> Vec<Listing> {
    let listings = cache.levels.iter().rev().map(|cached| {
        let columns = ["addresses from", "next table", "mode", "rights"];
        list_slots(
            format!("{} entries", format.level_name(cached.level)),
            &cached.entries,
            &columns,
            |_, key, pointer| {
                let first = cached.span.base(key);
                let mode = json!(pointer.layer).as_str().map(Cell::text).unwrap_or(Cell::text(""));
                let cells = vec![
                    Cell::address(space, first),
                    Cell::address(Space::HostPhysical, pointer.table.0),
                    mode,
                    Cell::text(pointer.rights),
                ];
                let usable = pointer.tag == tag;
                let (target, key) = if space == Space::GuestPhysical {
                    ("nested-walk-cache", "guestPhysical")
                } else {
                    ("walk-cache", "address")
                };
                let word = usable.then(|| {
                    word_of(
                        pointer.word(),
                        POINTER_FIELDS,
                        json!({ "target": target, key: Hex(first), "level": cached.level }),
                    )
                });
                Row {
                    cells,
                    current: usable && focus.map(|focus| cached.span.base(focus)) == Some(first),
                    word,
                    ..Row::default()
                }
            },
        )
    });
    listings.collect()
}

fn list_nested_tlb(part: &TlbPart, focus: Option<Gpa>, tag: Tag) -> Listing {
    let current = focus.and_then(|focus| part.find(focus.0, tag)).map(|(_, slot)| slot);
    list_slots(String::new(), &part.entries, &["page", "frame", "size", "rights"], |slot, key, entry| {
        let (page, frame) = (
            Cell::address(Space::GuestPhysical, entry.size.base(key)),
            Cell::address(Space::HostPhysical, entry.frame.0),
        );
        Row {
            cells: vec![page, frame, Cell::text(entry.size), Cell::text(entry.rights)],
            current: current == Some(slot),
            word: (entry.tag == tag).then(|| {
                word_of(
                    entry.word(),
                    &TRANSLATION_FIELDS,
                    json!({ "target": "nested-tlb", "guestPhysical": Hex(entry.size.base(key)) }),
                )
            }),
            ..Row::default()
        }
    })
}

fn side_of(serves: Serves) -> &'static str {
    match serves {
        Serves::Both => "",
        Serves::Data => ", for data",
        Serves::Fetch => ", for fetches",
    }
}

/// A data cache is too large to list whole, so this is the set of one address.
fn list_set(DataCache { plan, lines }: &DataCache, address: Hpa) -> Listing {
    let set = lines.set_of(LINE.number(address.0));
    let row = |way: usize| {
        let slot = set * plan.shape.ways + way;
        let line = lines.held(slot).map(|(key, ())| LINE.base(key));
        let mut cells = vec![Cell::text(set), Cell::text(way)];
        cells.extend(line.map(|line| Cell::address(Space::HostPhysical, line)));
        Row {
            cells,
            current: line == Some(LINE.base(address.0)),
            victim: slot == lines.victim(set),
            ..Row::default()
        }
    };
    Listing {
        title: format!("Level {}{}", plan.level as u8 + 1, side_of(plan.serves)),
        shape: Some(plan.shape),
        split: None,
        columns: vec!["set of the latest read", "way", "line"],
        rows: (0..plan.shape.ways).map(row).collect(),
    }
}
