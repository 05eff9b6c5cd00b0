//! What is simulated, as data.

mod exemptions;
mod gpu;
mod profile;

pub use exemptions::Exemption;
pub use gpu::Gpu;
pub use profile::{Profile, Quirk};
