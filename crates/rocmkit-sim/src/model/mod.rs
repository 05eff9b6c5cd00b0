//! What is simulated, as data.

mod profile;

pub use profile::{Profile, Quirk};
