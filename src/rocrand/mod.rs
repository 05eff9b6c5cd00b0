//! Random numbers, with rocRAND.
//!
//! A [`Generator`] fills device memory, and a [`HostGenerator`] fills host memory with the same
//! numbers. Any length works, and the numbers depend only on the [`Options`] and the calls made.
//!
#![doc = crate::util::example!()]
//! use rocmkit::rocrand::Generator;
//!
//! let random = Generator::new(&stream, 42)?;
//! let mut x = stream.alloc::<f32>(1001)?;
//! random.normal(10.0, 2.0, &mut x)?;
//!
//! let mean = stream.download(&x)?.iter().sum::<f32>() / 1001.0;
//! assert!((mean - 10.0).abs() < 0.3);
#![doc = crate::util::end_example!()]

mod device;
mod discrete;
mod element;
mod host;
mod options;
mod raw;
mod status;
mod tables;

pub use device::Generator;
pub use discrete::Discrete;
pub use element::{Float, Integer};
pub use host::HostGenerator;
pub use options::{Engine, Options, Ordering, Sobol};
pub use tables::{SobolWord, direction_vectors, scramble_constants, scrambled_direction_vectors};

use crate::Result;
use crate::library::call;
use crate::sys::rocrand::rocrand_get_version;
use rocmkit_sdk::Version;
use status::Api;

/// rocRAND's own version, such as 4.2.0 in ROCm 7.2. It needs no GPU. Wraps `rocrand_get_version`.
#[doc(alias = "rocrand_get_version")]
pub fn version() -> Result<Version> {
    let mut number = 0;
    // SAFETY: `number` is a valid place for the result.
    unsafe { call!(rocrand_get_version(&mut number))? };
    let number = number.unsigned_abs();
    Ok(Version::new(
        number / 100_000,
        number / 100 % 1000,
        number % 100,
    ))
}
