//! Wrapping a C library as another crate would, through the public API alone.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod errors;
mod objects;
#[cfg(all(feature = "rocblas", not(windows)))]
mod real;
mod relay;
mod sessions;
