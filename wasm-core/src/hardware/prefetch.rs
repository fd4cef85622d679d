//! Time within one walk, which matters only once a prefetch can run beside it.

use serde::Serialize;

use super::{Hardware, LINE};
use crate::events::{Layer, Site, Supplier};
use crate::paging::{Hpa, Level};

/// One read, in cycles from the start of its walk.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Span {
    pub layer: Option<Layer>,
    pub level: Level,
    pub start: u64,
    pub end: u64,
    pub supplier: Supplier,
    pub prefetch: bool,
    /// Of a prefetch: the walk has come to its line.
    pub used: bool,
    /// Of a reference: the cycles that a prefetch has spared it.
    pub hidden: u64,
    #[serde(skip)]
    line: u64,
}

/// When each read of a walk starts and ends, so that a prefetch can hide part of one.
#[derive(Clone, Debug)]
pub struct Timing {
    pub is_on: bool,
    /// Of the latest walk.
    pub spans: Vec<Span>,
    latencies: [u64; 4],
    now: u64,
}

impl Timing {
    pub fn new(latencies: [u64; 4]) -> Timing {
        Timing { is_on: false, spans: Vec::new(), latencies, now: 0 }
    }

    pub fn begin_walk(&mut self) {
        (self.is_on, self.now) = (true, 0);
        self.spans.clear();
    }

    /// A reference that `supplier` serves. If a prefetch brought its line, it counts as that read, less the cycles returned.
    pub(super) fn demand(&mut self, site: Site, address: Hpa, supplier: Supplier) -> (Supplier, u64) {
        let mut span = self.span(site, address, supplier);
        let brought = |other: &&mut Span| other.prefetch && !other.used && other.line == span.line;
        let mut slowest_prefetch: Option<Span> = None;
        for prefetch in self.spans.iter_mut().filter(brought) {
            prefetch.used = true;
            slowest_prefetch =
                slowest_prefetch.filter(|slowest| slowest.end >= prefetch.end).or(Some(*prefetch));
        }
        if let Some(prefetch) = slowest_prefetch.filter(|prefetch| prefetch.supplier > supplier) {
            let unaided = self.now + self.latencies[prefetch.supplier as usize];
            span.end = span.end.max(prefetch.end).min(unaided);
            (span.supplier, span.hidden) = (prefetch.supplier, unaided - span.end);
        }
        self.now = span.end;
        self.spans.push(span);
        (span.supplier, span.hidden)
    }

    fn span(&self, site: Site, address: Hpa, supplier: Supplier) -> Span {
        let (start, end, line) =
            (self.now, self.now + self.latencies[supplier as usize], LINE.number(address.0));
        Span {
            layer: site.layer(),
            level: site.level(),
            start,
            end,
            supplier,
            prefetch: false,
            used: false,
            hidden: 0,
            line,
        }
    }
}

impl Hardware {
    /// Starts to bring a line into the data caches. It is no reference, and nothing waits for it.
    pub fn prefetch(&mut self, site: Site, address: Hpa) {
        if self.cpu.data_caches.is_on() {
            let supplier = self.cpu.data_caches.read(address, false);
            let timing = &mut self.cpu.data_caches.timing;
            timing.spans.push(Span { prefetch: true, ..timing.span(site, address, supplier) });
        }
    }
}
