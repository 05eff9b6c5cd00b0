//! Device memory seen as vectors and matrices, one or a strided batch of them.
//!
//! A view is checked against its memory once, when it is made. Every view derived from it covers a
//! subset of its elements, so it needs no check of its own.

mod layout;
mod matrix;
mod strided;
mod vector;

pub use layout::{MatrixLayout, Order, VectorLayout};
pub use matrix::{Matrix, MatrixMut};
#[cfg(any(feature = "array", feature = "miopen"))]
pub(crate) use strided::IntoStrided;
pub use vector::{Vector, VectorMut};
#[cfg(feature = "miopen")]
pub(crate) use {
    layout::Axis,
    strided::{Axes, Strided},
};
