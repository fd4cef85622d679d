//! Address translation in virtual machines, simulated entry by entry.
//!
//! Each module uses only those listed before it. docs/architecture.md is the tour.

pub mod refusal;

pub mod paging;

pub mod memory;

pub mod events;

pub mod hardware;

pub mod system;

pub mod schemes;

pub mod scenario;

pub mod machine;

pub mod timeline;

#[cfg(target_arch = "wasm32")]
mod bindings;

#[cfg(test)]
mod generated;

/// False in the small build that the page loads first. The compiler then drops most schemes and workloads, traces
/// and data caches.
const FULL_BUILD: bool = !cfg!(feature = "first-screen");
