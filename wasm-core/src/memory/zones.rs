//! Where each pool lies. Stored `expect` values depend on these numbers.

use std::ops::Range;

/// Guest memory of this size has room for fixed zones, which keep everyday addresses short.
const ROOMY: u64 = 1 << 43;
const TIB: u64 = 1 << 40;

#[derive(Clone, Debug)]
pub struct GuestZones {
    pub tables: Range<u64>,
    pub small_pages: Range<u64>,
    pub devices: Range<u64>,
    /// One zone per huge size, smallest first.
    pub huge_pages: Vec<Range<u64>>,
}

impl GuestZones {
    /// Divides `space` bytes of guest-physical addresses.
    pub fn new(space: u64, huge_sizes: u64) -> GuestZones {
        let sixteenths = |start: u64, end: u64| space * start / 16..space * end / 16;
        let [tables, small_pages, devices, huge] = if space >= ROOMY {
            let quarter = TIB / 4;
            [0x5c00_0000..0x2_3000_0000, 0x2_3000_0000..5 * quarter, 5 * quarter..6 * quarter, 2 * TIB..ROOMY]
        } else if huge_sizes > 0 {
            [(0, 2), (2, 10), (10, 12), (12, 16)].map(|(start, end)| sixteenths(start, end))
        } else {
            [(0, 4), (4, 12), (12, 16), (16, 16)].map(|(start, end)| sixteenths(start, end))
        };
        let share = (huge.end - huge.start) / huge_sizes.next_power_of_two();
        let huge_pages =
            (0..huge_sizes).map(|size| huge.start + size * share..huge.start + (size + 1) * share).collect();
        GuestZones { tables, small_pages, devices, huge_pages }
    }

    /// In order of address.
    pub fn all(&self) -> impl Iterator<Item = &Range<u64>> {
        [&self.tables, &self.small_pages, &self.devices].into_iter().chain(&self.huge_pages)
    }
}

#[derive(Clone, Debug)]
pub struct HostZones {
    pub tables: Range<u64>,
    /// Frames that back the guest.
    pub guest_memory: Range<u64>,
    /// Frames for pages that come back after being reclaimed.
    pub spare: Range<u64>,
    /// The hypervisor's other structures. No host entry points here, so it may lie beyond their reach.
    pub private: Range<u64>,
    /// Whether there is room to put another VM's frame beside each of the guest's.
    pub shared: bool,
}

impl HostZones {
    pub const PRIVATE_BYTES: u64 = 1 << 33;

    /// Divides the `space` bytes that host entries can address.
    pub fn new(space: u64) -> HostZones {
        let shared = space >= 8 * ROOMY;
        let (tables, guest_memory, spare, private) = if shared {
            (0x8c00_0000..0x2_c000_0000, 0x5_0000_0000..4 * ROOMY, 4 * ROOMY..5 * ROOMY, 0x2_c000_0000)
        } else {
            (0..space / 4, space / 2..space, space / 4..space / 2, space)
        };
        HostZones { tables, guest_memory, spare, private: private..private + Self::PRIVATE_BYTES, shared }
    }

    /// The most guest memory that this host can back.
    pub fn guest_space(&self) -> u64 {
        if self.shared { ROOMY } else { (self.guest_memory.end - self.guest_memory.start).min(ROOMY / 2) }
    }
}
