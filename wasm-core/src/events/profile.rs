//! Where in a walk the references fall, and what each waits for.

use serde::Serialize;

use super::Layer;
use crate::paging::Level;

/// What served a read, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Supplier {
    Level1,
    Level2,
    Level3,
    Memory,
}

impl Supplier {
    pub const ALL: [Supplier; 4] = [Supplier::Level1, Supplier::Level2, Supplier::Level3, Supplier::Memory];
}

/// A cell of the two-dimensional walk, in three bits each: a table, the guest level that it serves, and its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Site(pub u16);

const SITES: usize = 1 << 9;
const TAGS: u16 = 6;
const _: () = assert!(Layer::ALL.len() <= TAGS as usize);

impl Site {
    /// The program's own bytes.
    pub const DATA: Site = Site(7 << 6);

    #[inline(always)]
    pub fn entry(layer: Layer, level: Level, serves: Option<Level>) -> Site {
        Site((layer as u16) << 6 | Site::column(serves) | u16::from(level.0))
    }

    pub fn tag(serves: Option<Level>) -> Site {
        Site(TAGS << 6 | Site::column(serves))
    }

    /// None for a tag, and for the data.
    pub fn layer(self) -> Option<Layer> {
        Layer::ALL.get(self.index() >> 6).copied()
    }

    pub fn level(self) -> Level {
        Level(self.0 as u8 & 7)
    }

    #[inline(always)]
    fn column(serves: Option<Level>) -> u16 {
        u16::from(serves.map_or(0, |level| level.0)) << 3
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % SITES
    }
}

/// One cell's share of the references, and of their cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SiteCount {
    pub site: Site,
    /// None for a tag.
    pub layer: Option<Layer>,
    pub level: Level,
    /// The guest level whose table a host entry locates, or a tag guards. None for the data, and for other tables.
    pub serves: Option<Level>,
    pub references: u64,
    pub cycles: u64,
}

/// The slowest read so far of those made in parallel at one step of a walk.
#[derive(Clone, Copy, Debug)]
struct Slowest {
    step: u64,
    site: Site,
    supplier: Supplier,
}

/// More than the steps that a read can lie behind the latest.
const OPEN_STEPS: usize = 16;

/// References and their waits, by their place in the walk.
#[derive(Clone, Debug)]
pub struct Profile {
    references: [u64; SITES],
    overlapped: [u64; SITES],
    /// With data caches: the steps whose slowest read was this site's, by what served it.
    waits: [[u64; Supplier::ALL.len()]; SITES],
    open: [Option<Slowest>; OPEN_STEPS],
    /// The cycles of those waits that a prefetch had behind it already: by site, and by what served it.
    hidden: [u64; SITES],
    pub hidden_by_supplier: [u64; Supplier::ALL.len()],
}

impl Default for Profile {
    fn default() -> Profile {
        Profile {
            references: [0; SITES],
            overlapped: [0; SITES],
            waits: [[0; 4]; SITES],
            open: [None; OPEN_STEPS],
            hidden: [0; SITES],
            hidden_by_supplier: [0; 4],
        }
    }
}

impl Profile {
    #[inline(always)]
    pub fn count(&mut self, site: Site, overlapped: bool) {
        self.references[site.index()] += 1;
        if overlapped {
            self.overlapped[site.index()] += 1;
        }
    }

    pub fn count_many(&mut self, site: Site, references: u64) {
        self.references[site.index()] += references;
    }

    /// Reads with one `step` are made in parallel, so only the one from furthest away is waited for.
    pub fn wait(&mut self, step: u64, site: Site, supplier: Supplier) {
        let slot = &mut self.open[step as usize % OPEN_STEPS];
        let rival = slot.filter(|slowest| slowest.step == step);
        // On a tie the entry or the data is what is waited for, and not its tag.
        if rival.is_none_or(|rival| {
            supplier > rival.supplier || supplier == rival.supplier && rival.site.0 >> 6 == TAGS
        }) {
            if let Some(rival) = rival {
                self.waits[rival.site.index()][rival.supplier as usize] -= 1;
            }
            self.waits[site.index()][supplier as usize] += 1;
            *slot = Some(Slowest { step, site, supplier });
        }
    }

    pub fn hide(&mut self, site: Site, supplier: Supplier, cycles: u64) {
        self.hidden[site.index()] += cycles;
        self.hidden_by_supplier[supplier as usize] += cycles;
    }

    /// The data is no reference, so the next walk has its step number again.
    pub fn wait_for_data(&mut self, step: u64, supplier: Supplier) {
        self.wait(step, Site::DATA, supplier);
        self.open[step as usize % OPEN_STEPS] = None;
    }

    pub fn data_waits(&self) -> [u64; 4] {
        self.waits[Site::DATA.index()]
    }

    pub fn reference_waits(&self) -> [u64; 4] {
        [0, 1, 2, 3]
            .map(|supplier| self.waits[..Site::DATA.index()].iter().map(|waits| waits[supplier]).sum())
    }

    /// `price` is given a site's sequential references, and its waits.
    pub fn sites(&self, price: &dyn Fn(u64, [u64; 4]) -> u64) -> Vec<SiteCount> {
        let count = |index: usize| SiteCount {
            site: Site(index as u16),
            layer: Site(index as u16).layer(),
            level: Site(index as u16).level(),
            serves: Some(Level(index as u8 >> 3 & 7)).filter(|level| level.0 > 0),
            references: self.references[index],
            cycles: price(self.references[index] - self.overlapped[index], self.waits[index])
                .saturating_sub(self.hidden[index]),
        };
        (0..SITES).filter(|&index| self.references[index] > 0).map(count).collect()
    }
}
