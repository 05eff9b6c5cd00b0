//! ROCm's known defects: each workaround is shown to be needed, and to be enough.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;
#[cfg(not(windows))]
#[path = "../stub/mod.rs"]
mod stub;

mod features;
mod graphs;
#[cfg(feature = "sim")]
mod memory;
mod profiles;
mod real_rocm_compiler;
#[cfg(not(windows))]
mod renamed;
mod rig;
