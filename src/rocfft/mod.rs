//! Fourier transforms in one to three dimensions, with rocFFT.
//!
//! A [`Transform`] gives the lengths, batch and layout. A [`Plan`] or [`InPlacePlan`] is made from
//! it once and executed many times; its type parameters are the elements that it reads and writes.
//!
#![doc = crate::util::example!()]
//! use rocmkit::Complex;
//! use rocmkit::rocfft::Plan;
//!
//! let plan = Plan::<f32, Complex<f32>>::forward(&stream, 4)?;
//! let signal = stream.upload(&[3.0, 2.0, 1.0, 2.0])?;
//! let mut spectrum = stream.alloc(plan.output_len())?;
//! plan.execute(&signal, &mut spectrum)?;
//! assert_eq!(stream.download(&spectrum)?, [8.0, 2.0, 0.0].map(Complex::from));
#![doc = crate::util::end_example!()]

mod detour;
mod element;
mod exit;
mod in_place;
mod kernels;
mod layout;
mod plan;
mod raw;
mod split;
mod status;
mod transform;
mod twiddles;

pub use element::{Float, Planar};
pub use in_place::InPlacePlan;
pub use kernels::{load_kernels, save_kernels};
pub use plan::Plan;
pub use split::SplitPlan;
pub use transform::Transform;

use crate::Result;
use crate::library::call;
use crate::sys::rocfft::rocfft_get_version_string;
use rocmkit_sdk::Version;
use status::Api;

/// rocFFT's own version, such as 1.0.36 in ROCm 7.2. It needs no GPU. Wraps
/// `rocfft_get_version_string`.
#[doc(alias = "rocfft_get_version_string")]
pub fn version() -> Result<Version> {
    let mut text = [0u8; 256];
    // SAFETY: the buffer has the length given.
    unsafe {
        call!(rocfft_get_version_string(
            text.as_mut_ptr().cast(),
            text.len()
        ))?
    };
    Ok(String::from_utf8_lossy(&text).parse()?)
}
