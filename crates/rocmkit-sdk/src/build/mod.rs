//! Builds GPU kernels from a build script. Needs the feature `build`.
//!
//! [`HipKernels`] compiles `.hip` files to one bundle that the crate embeds:
//!
//! ```no_run
//! // build.rs
//! fn main() -> rocmkit_sdk::Result<()> {
//!     rocmkit_sdk::build::HipKernels::new().file("src/axpy.hip").compile("kernels")?;
//!     Ok(())
//! }
//! ```
//!
//! ```text
//! let module = device.load(include_bytes!(concat!(env!("OUT_DIR"), "/kernels.co")))?;
//! ```
//!
//! [`RustKernels`] prepares the nested build that `rocmkit::macros` runs for kernels in Rust.
//!
//! # Targets
//!
//! The first of these that names any target is used:
//!
//! 1. the builder's own `target` or `targets`;
//! 2. `AMDGPU_TARGETS`, else `GPU_TARGETS`, separated by commas, semicolons or spaces;
//! 3. this machine's GPUs;
//! 4. a portable default.
//!
//! # Without a compiler
//!
//! With `ROCMKIT_SKIP_KERNELS=1`, and on docs.rs if the build fails, [`HipKernels`] writes a
//! placeholder and warns. The crate then compiles, and loading the kernels is an error that says why.

mod clang;
mod gpus;
mod hip;
mod job;
mod options;
mod plan;
mod rocm;
mod rust;
mod script;
mod skip;
mod sysroot;
mod targets;
#[cfg(test)]
mod tests;

pub use hip::HipKernels;
pub use rust::RustKernels;
