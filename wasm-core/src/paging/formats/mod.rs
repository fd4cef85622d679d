//! The formats themselves. Each lists its fields, and `Format::new` derives the rest.

mod aarch64;
mod arm;
mod custom;
mod direct;
mod ept;
mod riscv;
mod x86;

pub use aarch64::{Regime, aarch64, aarch64_stage_2};
pub use arm::{DOMAIN, armv7};
pub use custom::CustomFormat;
pub use direct::{agile, guest_size_in, shadow, twin, with_guest_size};
pub use ept::{ept, flat, flattened_ept};
pub use riscv::{g_stage, sv, sv32};
pub use x86::{flattened, long_mode, npt, pae, two_level};

/// No physical address in the model is wider.
pub const MAX_PHYSICAL_BITS: u8 = 52;
