//! Sparse physical memory, and the pools from which frames are handed out.

mod allocator;
mod blocks;
mod deferred;
mod physical;
mod pool;
pub mod random;
mod zones;

pub use allocator::{FrameAllocator, TableAllocator};
pub use blocks::BlockAllocator;
pub use deferred::{Deferred, EntryRun};
pub use physical::{FRAME, FrameContents, Memory};
pub use pool::Pool;
pub use zones::{GuestZones, HostZones};
