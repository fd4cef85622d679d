//! The formats themselves. Each lists its fields, and `Format::new` derives the rest.

mod custom;
mod ept;
mod shadow;
mod x86;

pub use custom::CustomFormat;
pub use ept::ept;
pub use shadow::{guest_size_in, shadow, with_guest_size};
pub use x86::{long_mode, npt};

/// No physical address in the model is wider.
pub const MAX_PHYSICAL_BITS: u8 = 52;
