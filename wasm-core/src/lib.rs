//! Address translation in virtual machines, simulated entry by entry.
//!
//! Each module uses only those listed before it. docs/architecture.md is the tour.

pub mod input_error;

pub mod paging;

pub mod memory;

pub mod events;

pub mod hardware;

pub mod system;

pub mod schemes;

pub mod scenario;

pub mod machine;

pub mod views;

pub mod timeline;

#[cfg(target_arch = "wasm32")]
mod bindings;

#[cfg(test)]
mod generated;
