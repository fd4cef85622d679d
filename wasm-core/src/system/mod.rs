//! The software: a guest OS, the host that backs its memory, and the seam where schemes step in.

mod backend;
mod backing;
mod blame;
mod context;
mod edit;
pub mod guest;
mod host;
mod pager;
mod placement;
mod platform;
mod reclaim;
mod tables;

pub use backend::{AddressSpace, Backend, Bare};
pub use backing::HostEditor;
pub use context::Context;
pub use edit::EntryEdit;
pub use host::{Backing, Host, HostSetup, Hosting};
pub use pager::{FreeFrames, Pager};
pub use placement::PlacedImage;
pub use platform::{Path, Platform, Visit};
pub use reclaim::HostChange;
pub use tables::TableEditor;
