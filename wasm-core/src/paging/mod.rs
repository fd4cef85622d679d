//! Addresses, access rights and page-table formats: what an entry means, with no memory behind it.

mod address;
mod field;
mod format;
pub mod formats;
mod rights;

pub use address::{Gpa, Gva, Hex, Hpa, Level, PageSize, Space, bytes_text};
pub use field::{Field, Role};
pub use format::{Architecture, Format, Formats, Geometry, Granted, MAX_LEVELS, Meaning};
pub use rights::{AccessKind, Mode, Request, Rights};
