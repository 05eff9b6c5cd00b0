//! Views become one another, and reach every library.

#![cfg(all(feature = "array", feature = "miopen"))]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod conversions;
mod real_rocm;
