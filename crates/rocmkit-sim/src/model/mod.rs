//! What is simulated, as data.

mod gpu;
mod profile;

pub use gpu::Gpu;
pub use profile::{Profile, Quirk};
