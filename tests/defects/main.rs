//! ROCm's known defects: each workaround is shown to be needed, and to be enough.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod profiles;
mod rig;
