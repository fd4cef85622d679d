//! Addresses, access rights and page-table formats: what an entry means, with no memory behind it.

mod address;
mod field;
mod format;
pub mod formats;
mod layout;
mod rights;
mod root;

pub use address::{Gpa, Gva, Hex, Hpa, Hva, Level, PageSize, Space, bytes_text};
pub use field::{Field, Role};
pub use format::{Architecture, Format, Formats, Geometry, MAX_LEVELS, Meaning};
pub use layout::Layout;
pub use rights::{AccessKind, Mode, Request, Rights};
pub use root::{Root, ept_keeps_flags};
