//! Where each pool lies. Stored `expect` values depend on these numbers.

use std::ops::Range;

use crate::paging::PageSize;

/// Guest memory of this size has room for fixed zones, which keep everyday addresses short.
const ROOMY: u64 = 1 << 43;
const TIB: u64 = 1 << 40;

/// One of 2^`bits` equal parts of memory that several VMs divide. The default is all of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub number: u8,
    pub bits: u8,
}

impl Share {
    pub fn new(number: usize, among: usize) -> Share {
        Share { number: number as u8, bits: among.next_power_of_two().ilog2() as u8 }
    }

    pub fn of(self, zone: &Range<u64>) -> Range<u64> {
        let bytes = (zone.end - zone.start) >> self.bits;
        let start = zone.start + u64::from(self.number) * bytes;
        start..start + bytes
    }
}

/// Where in guest-physical memory each kind of frame lies.
#[derive(Clone, Debug)]
pub struct GuestZones {
    pub tables: Range<u64>,
    pub small_pages: Range<u64>,
    pub devices: Range<u64>,
    /// For structures that must be contiguous.
    pub blocks: Range<u64>,
    /// One zone per huge size, smallest first.
    pub huge_pages: Vec<Range<u64>>,
    /// Tables lie far enough apart that no cache line has the host's entries for two of them.
    pub scatters_tables: bool,
    /// Frames of data are handed out in contiguous runs of this size.
    pub contiguity: PageSize,
}

impl GuestZones {
    /// Divides `space` bytes of guest-physical addresses.
    pub fn new(space: u64, huge_sizes: u64) -> GuestZones {
        let sixteenths = |start: u64, end: u64| space * start / 16..space * end / 16;
        let [tables, small_pages, devices, blocks, huge] = if space >= ROOMY {
            let quarter = TIB / 4;
            [
                0x5c00_0000..0x2_3000_0000,
                0x2_3000_0000..5 * quarter,
                5 * quarter..6 * quarter,
                6 * quarter..2 * TIB,
                2 * TIB..ROOMY,
            ]
        } else if huge_sizes > 0 {
            [(0, 2), (2, 10), (10, 11), (11, 12), (12, 16)].map(|(start, end)| sixteenths(start, end))
        } else {
            [(0, 4), (4, 12), (12, 14), (14, 16), (16, 16)].map(|(start, end)| sixteenths(start, end))
        };
        let share = (huge.end - huge.start) / huge_sizes.next_power_of_two();
        let huge_pages =
            (0..huge_sizes).map(|size| huge.start + size * share..huge.start + (size + 1) * share).collect();
        GuestZones {
            tables,
            small_pages,
            devices,
            blocks,
            huge_pages,
            scatters_tables: false,
            contiguity: PageSize(0),
        }
    }

    /// What one of several OSes gets of them, on a machine that has no hypervisor to keep them apart.
    pub fn divided(&self, share: Share) -> GuestZones {
        let [tables, small_pages, devices, blocks] =
            [&self.tables, &self.small_pages, &self.devices, &self.blocks].map(|zone| share.of(zone));
        let huge_pages = self.huge_pages.iter().map(|zone| share.of(zone)).collect();
        GuestZones { tables, small_pages, devices, blocks, huge_pages, ..*self }
    }

    /// Whether all of `addresses` are for the programs' own pages, and not for tables or devices.
    pub fn is_data(&self, addresses: Range<u64>) -> bool {
        let mut zones = [&self.small_pages].into_iter().chain(&self.huge_pages);
        zones.any(|zone| zone.start <= addresses.start && addresses.end <= zone.end)
    }

    /// In order of address.
    pub fn all(&self) -> impl Iterator<Item = &Range<u64>> {
        [&self.tables, &self.small_pages, &self.devices, &self.blocks].into_iter().chain(&self.huge_pages)
    }
}

/// The same for a host's memory.
#[derive(Clone, Debug)]
pub struct HostZones {
    pub tables: Range<u64>,
    /// Frames that back the guest.
    pub guest_memory: Range<u64>,
    /// Frames for pages that come back after being reclaimed.
    pub spare: Range<u64>,
    /// For leaf tables that lie side by side, as DMT needs them.
    pub blocks: Range<u64>,
    /// For an outer hypervisor's folded tables.
    pub folded: Range<u64>,
    /// The hypervisor's other structures. No host entry points here, so it may lie beyond their reach.
    pub private: Range<u64>,
    /// Which frame of each group in `guest_memory` is this VM's. Without room for others beside it, it has them all.
    pub interleaving: Share,
    /// Where the frames of all VMs end.
    pub frames_end: u64,
    pub has_other_vms: bool,
}

impl HostZones {
    pub const PRIVATE_BYTES: u64 = 1 << 33;

    /// One VM's `share` of the `space` bytes that host entries can address.
    pub fn new(space: u64, share: Share) -> HostZones {
        // A lone VM leaves room for one neighbour.
        let interleaving = Share { bits: share.bits.max(1), ..share };
        let guests_end = (2 * ROOMY) << interleaving.bits;
        if space < 2 * guests_end {
            return HostZones::narrow(space, share);
        }
        let private = HostZones::private_part(0x2_c000_0000, share);
        HostZones {
            tables: share.of(&(0x8c00_0000..0x2_c000_0000)),
            guest_memory: 0x5_0000_0000..guests_end,
            spare: share.of(&(guests_end..guests_end + ROOMY)),
            blocks: share.of(&(guests_end + ROOMY..guests_end + 2 * ROOMY)),
            folded: private.clone(),
            private,
            interleaving,
            frames_end: guests_end + ROOMY,
            has_other_vms: share.bits > 0,
        }
    }

    fn narrow(space: u64, share: Share) -> HostZones {
        let sixteenths = |start: u64, end: u64| share.of(&(space * start / 16..space * end / 16));
        HostZones {
            tables: sixteenths(0, 4),
            spare: sixteenths(4, 6),
            blocks: sixteenths(6, 7),
            folded: sixteenths(7, 8),
            guest_memory: sixteenths(8, 16),
            private: HostZones::private_part(space, share),
            interleaving: Share::default(),
            frames_end: space + Self::PRIVATE_BYTES,
            has_other_vms: share.bits > 0,
        }
    }

    /// A scheme may keep a small structure just past its end, so several VMs' do not touch.
    fn private_part(start: u64, share: Share) -> Range<u64> {
        let halved = Share { number: 2 * share.number, bits: share.bits + u8::from(share.bits > 0) };
        halved.of(&(start..start + Self::PRIVATE_BYTES))
    }

    /// The zones of a hypervisor that runs on this one, whose tables translate `input_space` bytes.
    pub fn inner(&self, input_space: u64) -> HostZones {
        if self.interleaving.bits == 0 || input_space < 4 * ROOMY {
            return HostZones::narrow(self.guest_space().min(input_space), Share::default());
        }
        HostZones {
            tables: 0x3c00_0000..0x1_8000_0000,
            blocks: 0x1_8000_0000..0x7_0000_0000,
            guest_memory: 0x7_0000_0000..2 * ROOMY,
            spare: 2 * ROOMY..2 * ROOMY + TIB,
            ..HostZones::narrow(0, Share::default())
        }
    }

    /// The most guest memory that this host can back.
    pub fn guest_space(&self) -> u64 {
        let memory = self.guest_memory.end - self.guest_memory.start;
        // Only the fixed zones start part-way to a power of two.
        if memory.is_power_of_two() { memory.min(ROOMY / 2) } else { ROOMY.min(memory) }
    }
}
