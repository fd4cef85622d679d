//! The least work that a simulator could do: two LRU TLBs and a walk's loads, with no checks or counters.
//! It shows how far the real core is from the limit of WebAssembly on this computer.

struct Tlb<const WAYS: usize>(Vec<[u64; WAYS]>);

impl<const WAYS: usize> Tlb<WAYS> {
    /// Moves `page` to the front of its set, and returns whether it was there.
    #[inline(always)]
    fn touch(&mut self, page: u64) -> bool {
        let sets = self.0.len();
        let mut carried = page;
        for way in &mut self.0[page as usize & (sets - 1)] {
            std::mem::swap(way, &mut carried);
            if carried == page {
                return true;
            }
        }
        false
    }
}

/// Four levels of 512 entries, each the number of a table or of a scattered page.
struct Tables(Vec<[u64; 512]>);

impl Tables {
    fn mapping(pages: u64) -> Tables {
        let mut tables = vec![[0; 512]];
        for page in 0..pages {
            let mut table = 0;
            for shift in [27, 18, 9] {
                let index = (page >> shift) as usize % 512;
                if tables[table][index] == 0 {
                    tables[table][index] = tables.len() as u64;
                    tables.push([0; 512]);
                }
                table = tables[table][index] as usize;
            }
            tables[table][page as usize % 512] = page.wrapping_mul(0x9e37_79b9) & (pages - 1);
        }
        Tables(tables)
    }

    #[inline(always)]
    fn walk(&self, page: u64, mut before_read: impl FnMut(u64)) -> u64 {
        [27, 18, 9, 0].into_iter().fold(0, |table, shift| {
            before_read(table);
            self.0[table as usize][(page >> shift) as usize % 512]
        })
    }
}

pub struct Bare {
    first: Tlb<4>,
    second: Tlb<12>,
    guest: Tables,
    host: Option<Tables>,
    pages: u64,
    random: u64,
}

#[unsafe(no_mangle)]
pub extern "C" fn prepare(pages: u32, nested: bool) -> Box<Bare> {
    let (first, second, pages) =
        (Tlb(vec![[u64::MAX; 4]; 16]), Tlb(vec![[u64::MAX; 12]; 128]), u64::from(pages));
    Box::new(Bare {
        first,
        second,
        guest: Tables::mapping(pages),
        host: nested.then(|| Tables::mapping(pages)),
        pages,
        random: 1,
    })
}

/// Returns a sum of everything loaded, so that no load can be left out.
#[unsafe(no_mangle)]
pub extern "C" fn access(bare: &mut Bare, count: u32) -> u32 {
    let mut sum = 0;
    for _ in 0..count {
        bare.random = bare.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let page = bare.random >> 33 & (bare.pages - 1);
        if bare.first.touch(page) || bare.second.touch(page) {
            continue;
        }
        match &bare.host {
            None => sum += bare.guest.walk(page, |_| {}),
            Some(host) => {
                let frame = bare.guest.walk(page, |table| sum += host.walk(table, |_| {}));
                sum += host.walk(frame, |_| {});
            }
        }
    }
    sum as u32
}
