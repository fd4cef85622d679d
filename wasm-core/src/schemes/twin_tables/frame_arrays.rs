//! The arrays that the hypervisor keeps: the owner of each host frame, which is TPT's tag (§4.1); the guest address
//! map, Xen's p2m, from which the guest learns where its frames really are; and for Xen its reverse, the m2p.

use std::ops::Range;
use std::rc::Rc;

use crate::events::{Flow, HostChangeKind, Layer, MemoryUse};
use crate::memory::{FRAME, WordAt};
use crate::paging::{Field, Gpa, Hpa, PageSize, Rights, Role};
use crate::schemes::direct::HostPage;
use crate::system::{Backend, Context, Host, HostChange, Placement, Platform};

/// By VPID. A lone VM's neighbour has the second.
pub const VM_TAGS: [u64; 8] = [7, 3, 4, 5, 6, 8, 9, 10];

pub const TAG_BYTES: u64 = 4;
pub const OWNER: Field = Field::span("VM", 0, 24, Role::Frame, "The VM that owns the frame; 0 is none.");
/// Our addition, which lets one tag vouch for a huge page.
pub const WHOLE: Field =
    Field::span("whole", 24, 32, Role::Frame, "Offset bits of the aligned block that the VM owns all of.");

pub const MAP_BYTES: u64 = 8;
pub const MAP_FIELDS: [Field; 4] = [
    Field::span("hPA", 0, 52, Role::Frame, "Where the frame really is."),
    Field::span("rights", 52, 55, Role::Other, "What the host allows: read, write and execute."),
    Field::span("size", 55, 63, Role::Other, "Offset bits of the host's page."),
    Field::bit("V", 63, Role::Present, "Valid. If 0, the guest frame has no host frame."),
];

pub const REVERSE_FIELDS: [Field; 3] = [
    Field::span("gPA", 0, 52, Role::Frame, "What the guest calls this frame."),
    Field::span("unused", 52, 63, Role::Ignored, "No effect."),
    Field::bit("V", 63, Role::Present, "Valid. If 0, the frame backs nothing of this guest's."),
];

/// Who owns each host frame, and which host frame each guest frame has.
#[derive(Clone, Debug)]
pub struct FrameArrays {
    /// Each array has a word per frame of this size.
    pub frame: PageSize,
    pub tags: Range<u64>,
    pub map: Range<u64>,
    /// Empty if there is none.
    pub reverse: Range<u64>,
    /// Host-physical addresses that belong to the VM's devices, and have no tags.
    pub devices: Range<u64>,
    pub own_tag: u64,
    /// Of the frames around its own. With real neighbours it is 0, since they tag theirs.
    other_tag: u64,
    guest_frames: u64,
    /// The guest's addresses whose words in the map have changed since the twins followed. None stands for all.
    pub(super) changed: Option<Vec<Range<u64>>>,
}

impl FrameArrays {
    /// The arrays lie above every frame that they describe, so no tag can be the VM's to write.
    pub fn new(platform: &Platform, has_reverse: bool) -> FrameArrays {
        let (zones, guest) = (&platform.host_zones, &platform.formats.guest);
        let frame = guest.base_page();
        let memory_end = zones.frames_end.next_multiple_of(1 << 32);
        let tags = memory_end..memory_end + frame.number(memory_end) * TAG_BYTES;
        // All VMs have the same tags, and each has its own maps.
        let map_bytes = frame.number(1 << guest.geometry.output_bits) * MAP_BYTES;
        let reverse_bytes = if has_reverse { frame.number(memory_end) * MAP_BYTES } else { 0 };
        let start = tags.end + u64::from(platform.vpid()) * (map_bytes + reverse_bytes);
        let (map, reverse) = (start..start + map_bytes, start + map_bytes..start + map_bytes + reverse_bytes);
        let (own_tag, other_tag) =
            (VM_TAGS[usize::from(platform.vpid())], if zones.has_other_vms { 0 } else { VM_TAGS[1] });
        let devices = platform
            .host
            .as_ref()
            .map_or(0..0, |host| host.placement.frames_of(&platform.guest_zones.devices));
        FrameArrays { frame, tags, map, reverse, devices, own_tag, other_tag, guest_frames: 0, changed: None }
    }

    pub fn tag_address(&self, physical: Hpa) -> Option<Hpa> {
        word_in(&self.tags, self.frame.number(physical.0), TAG_BYTES)
    }

    pub fn map_address(&self, address: Gpa) -> Option<Hpa> {
        word_in(&self.map, self.frame.number(address.0), MAP_BYTES)
    }

    pub fn reverse_address(&self, physical: Hpa) -> Option<Hpa> {
        word_in(&self.reverse, self.frame.number(physical.0), MAP_BYTES)
    }

    /// What the reverse map says of a frame that is the VM's.
    pub fn guest_frame(&self, platform: &Platform, physical: Hpa) -> Option<Gpa> {
        let word = platform.hardware.memory.peek(self.reverse_address(physical)?, MAP_BYTES);
        let [address, valid] = [0, 2].map(|field| REVERSE_FIELDS[field].value_in(word));
        (valid == 1).then_some(Gpa(address))
    }

    pub fn is_own(&self, platform: &Platform, physical: Hpa) -> bool {
        let owner = self
            .tag_address(physical)
            .map(|tag| OWNER.value_in(platform.hardware.memory.peek(tag, TAG_BYTES)));
        owner == Some(self.own_tag) || self.devices.contains(&physical.0)
    }

    /// Enters all that the host has backed.
    pub fn enter_all(&mut self, cx: &mut Context) -> Flow {
        match cx.host.as_ref().map(Host::owed) {
            Some(owed) => owed.into_iter().try_for_each(|range| self.backed(cx, range)),
            None => self.backed(cx, 0..u64::MAX),
        }
    }

    /// As `enter_all`, but each frame of the arrays is written only when something touches it. Returns false, and
    /// does nothing, unless the host's placement says all that they will hold.
    pub fn defer_all(&mut self, platform: &mut Platform) -> bool {
        let is_aligned =
            [&self.tags, &self.map, &self.reverse].iter().all(|array| FRAME.offset(array.start) == 0);
        let placement = platform.certain_placement(Layer::Host).filter(|_| is_aligned && self.other_tag != 0);
        let Some((placement, host)) = placement.zip(platform.host.as_ref()) else { return false };
        let (placement, owed): (_, Rc<[_]>) = (Rc::new(placement.clone()), host.owed().into());
        let [tag, map_word, reverse_word] = self.words_by(&placement, &owed);
        let (memory, frame) = (&mut platform.hardware.memory, self.frame);
        let numbers = |addresses: &Range<u64>| frame.number(addresses.start)..frame.number(addresses.end);
        for range in owed.iter() {
            let words =
                numbers(range).start..numbers(range).end.min((self.map.end - self.map.start) / MAP_BYTES);
            self.guest_frames += words.end.saturating_sub(words.start);
            memory.defer_array(Hpa(self.map.start), words, MAP_BYTES, &map_word);
            for frames in placement.frames_around(range) {
                // Where the host's memory is too narrow to interleave, a neighbour's frame may lie just past the end.
                let end = frames.end.next_multiple_of(2 * placement.page.bytes());
                memory.defer_array(Hpa(self.tags.start), numbers(&(frames.start..end)), TAG_BYTES, &tag);
                if !self.reverse.is_empty() {
                    memory.defer_array(Hpa(self.reverse.start), numbers(&frames), MAP_BYTES, &reverse_word);
                }
            }
        }
        true
    }

    /// What `backed` would write into the tags, the map and the reverse map for all of `owed`.
    fn words_by(&self, placement: &Rc<Placement>, owed: &Rc<[Range<u64>]>) -> [WordAt; 3] {
        let (placement, owed, page) = (placement.clone(), owed.clone(), placement.page);
        let is_owed = move |address: &u64| owed.iter().any(|range| range.contains(address));
        let page_at = {
            let (placement, is_owed) = (placement.clone(), is_owed.clone());
            move |physical| placement.page_at(physical).filter(&is_owed)
        };
        let (FrameArrays { frame, devices, own_tag, other_tag, .. }, is_backing) =
            (self.clone(), page_at.clone());
        let tag = move |number: u64| match number << frame.0 {
            physical if devices.contains(&physical) => 0,
            physical if is_backing(physical).is_some() => tag_word(own_tag, page),
            physical => is_backing(physical ^ page.bytes()).map_or(0, |_| tag_word(other_tag, page)),
        };
        let map = move |number: u64| {
            let physical =
                Some(number << frame.0).filter(&is_owed).and_then(|address| placement.locate(address));
            physical.map_or(0, |physical| {
                map_word(HostPage { physical: Hpa(physical), size: page, rights: Rights::ALL })
            })
        };
        let reverse = move |number: u64| page_at(number << frame.0).map_or(0, reverse_word);
        [Rc::new(tag), Rc::new(map), Rc::new(reverse)]
    }

    /// What the guest reads in its address map.
    pub fn look_up(&self, platform: &Platform, address: Gpa) -> Option<HostPage> {
        let word = platform.hardware.memory.peek(self.map_address(address)?, MAP_BYTES);
        let [physical, rights, size, valid] = MAP_FIELDS.map(|field| field.value_in(word));
        (valid == 1).then(|| HostPage {
            physical: Hpa(physical),
            size: PageSize(size.min(52) as u8),
            rights: Rights::from_bits(rights),
        })
    }

    /// Tags the aligned block at `start`.
    pub fn tag(&self, platform: &mut Platform, start: Hpa, size: PageSize, owner: u64) {
        if let Some(first) = self.tag_address(start).filter(|_| !self.devices.contains(&start.0)) {
            let tag = if owner == 0 { 0 } else { tag_word(owner, size) };
            platform.hardware.memory.write_words(first, self.frame.number(size.bytes()), TAG_BYTES, tag, 0);
        }
    }

    /// Takes lost frames out of both arrays. After a migration, it enters the new ones.
    pub fn apply(&mut self, cx: &mut Context, change: &HostChange) -> Flow {
        if change.kind == HostChangeKind::Protect {
            return change
                .frames
                .values()
                .try_for_each(|&page| self.backed(cx, page..page + change.page.bytes()));
        }
        let migrated = change.kind == HostChangeKind::Migrate;
        self.changed.take_if(|_| migrated);
        for (&frame, &page) in &change.frames {
            self.tag(cx, Hpa(frame), change.page, if migrated { 0 } else { self.other_tag });
            self.enter(cx, Gpa(page), change.page, 0);
            self.enter_reverse(cx, Hpa(frame), change.page, None);
        }
        if migrated { self.enter_all(cx) } else { Ok(()) }
    }

    /// Only the words for the VM's own frames count.
    pub fn add_memory_use(&self, memory_use: &mut MemoryUse) {
        memory_use
            .extend([("tags", self.guest_frames * TAG_BYTES), ("addressMap", self.guest_frames * MAP_BYTES)]);
        memory_use
            .extend((!self.reverse.is_empty()).then_some(("reverseMap", self.guest_frames * MAP_BYTES)));
    }

    fn enter_reverse(&self, platform: &mut Platform, frame: Hpa, size: PageSize, page: Option<u64>) {
        if let Some(start) = self.reverse_address(frame) {
            let (first, step) = page.map_or((0, 0), |page| (reverse_word(page), self.frame.bytes()));
            platform.hardware.memory.write_words(
                start,
                self.frame.number(size.bytes()),
                MAP_BYTES,
                first,
                step,
            );
        }
    }

    /// Writes the address map for one host page. `first_word` is zero if it has no frame.
    fn enter(&mut self, platform: &mut Platform, page: Gpa, size: PageSize, first_word: u64) {
        let Some(start) = self.map_address(page) else { return };
        let frames = self.frame.number(size.bytes()).min((self.map.end - start.0) / MAP_BYTES);
        let held = if self.look_up(platform, page).is_some() { frames } else { 0 };
        let (step, holds) = if first_word == 0 { (0, 0) } else { (self.frame.bytes(), frames) };
        self.changed.iter_mut().for_each(|changed| changed.push(page.0..page.0 + size.bytes()));
        self.guest_frames = (self.guest_frames + holds).saturating_sub(held);
        platform.hardware.memory.write_words(start, frames, MAP_BYTES, first_word, step);
    }

    /// Other VMs exist, so that a guest can try to reach one: the frame beside each of its own is theirs.
    fn tag_neighbour(&self, platform: &mut Platform, HostPage { physical, size, .. }: HostPage) {
        let neighbour = Hpa(physical.0 ^ size.bytes());
        let untagged =
            self.tag_address(neighbour).is_some_and(|tag| platform.hardware.memory.peek(tag, TAG_BYTES) == 0);
        // A dump's huge page may have small pages of the VM's own beside it.
        if untagged && self.other_tag != 0 && (size == self.frame || platform.host.is_some()) {
            self.tag(platform, neighbour, size, self.other_tag);
        }
    }
}

fn tag_word(owner: u64, block: PageSize) -> u64 {
    owner | u64::from(block.0) << WHOLE.low
}

fn map_word(page: HostPage) -> u64 {
    let [_, rights, size, valid] = MAP_FIELDS.map(|field| field.low);
    page.physical.0 | page.rights.rwx_bits() << rights | u64::from(page.size.0) << size | 1 << valid
}

fn reverse_word(guest_physical: u64) -> u64 {
    guest_physical | 1 << REVERSE_FIELDS[2].low
}

fn word_in(array: &Range<u64>, index: u64, width: u64) -> Option<Hpa> {
    Some(array.start.saturating_add(index.saturating_mul(width)))
        .filter(|address| array.contains(address))
        .map(Hpa)
}

impl Backend for FrameArrays {
    /// Enters whatever the host's table maps among `addresses`.
    fn backed(&mut self, cx: &mut Context, addresses: Range<u64>) -> Flow {
        let mut address = addresses.start;
        while let Some(path) = cx.host_path(Gpa(address)).filter(|_| address < addresses.end) {
            let size = cx.formats.host.as_ref().map_or(self.frame, |host| host.span(path.last().table.level));
            if let Some(physical) = path.output().map(Hpa) {
                let page = HostPage { physical, size, rights: path.rights };
                self.enter(cx, Gpa(address), size, map_word(page));
                self.enter_reverse(cx, physical, size, Some(address));
                self.tag(cx, physical, size, self.own_tag);
                self.tag_neighbour(cx, page);
            }
            cx.spend(1)?;
            address += size.bytes();
        }
        Ok(())
    }
}
