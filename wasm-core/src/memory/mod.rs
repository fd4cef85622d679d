//! Sparse physical memory, and the pools from which frames are handed out.

mod allocator;
mod blocks;
mod deferred;
mod image;
mod physical;
mod pool;
pub mod random;
mod trie;
mod zones;

pub use allocator::{FrameAllocator, TableAllocator};
pub use blocks::BlockAllocator;
pub use deferred::{Deferred, EntryRun, WordAt};
pub use image::{Image, ImagePart, ReadAt};
pub use physical::{FRAME, Frame, FrameContents, Memory, Underlay};
pub use pool::Pool;
pub use zones::{GuestZones, HostZones, Share};
