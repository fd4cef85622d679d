//! Tests through the crate's public surface. They are one binary, so that it links once.

mod agile;
mod architectures;
mod asap;
mod data_caches;
mod dmt;
mod dsp;
mod ecpt;
mod emulators;
mod flat;
mod folded;
mod formats;
mod hardware;
mod host;
mod images;
mod model;
mod os;
mod properties;
mod roots;
mod shadow;
mod stale;
mod support;
mod tpt;
mod workloads;
mod worksheets;
mod xen;
