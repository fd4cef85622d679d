//! Tests through the crate's public surface. They are one binary, so that it links once.

mod hardware;
mod model;
mod os;
mod properties;
mod shadow;
mod support;
