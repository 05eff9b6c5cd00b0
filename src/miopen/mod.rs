//! The layers of neural networks, through MIOpen.
//!
//! Operations are methods of [`Miopen`]. They take [`Tensor`] views, or the [`TensorBuffer`]s that
//! own their memory, with the inputs first and the outputs last. Every shape is checked before
//! MIOpen is called, and workspaces come from the pool.
//!
#![doc = crate::util::example!()]
//! use rocmkit::miopen::{Activation, Miopen, Shape, TensorBuffer};
//!
//! let miopen = Miopen::new(&stream)?;
//! let shape = Shape::new([2, 2])?;
//! let x = TensorBuffer::upload(&stream, &[-1.0f32, 2.0, 3.0, -4.0], shape)?;
//! let mut y = TensorBuffer::zeros(&stream, shape)?;
//! miopen.activation(Activation::Relu, &x, &mut y)?;
//! assert_eq!(stream.download(y.as_slice())?, [0.0, 2.0, 3.0, 0.0]);
#![doc = crate::util::end_example!()]
//!
//! In a backward pass, `dy` is the gradient of the loss with respect to `y`. Gradients overwrite
//! their outputs. Where a backward pass needs more than the tensors, the forward pass has a
//! `_training` form that returns the rest.

mod activation;
mod batch_norm;
mod convolution;
mod ctc;
mod descriptor;
mod detour;
mod dropout;
mod element;
mod elementwise;
mod fusion;
mod handle;
mod lrn;
mod pooling;
mod reduce;
mod rnn;
mod shape;
mod softmax;
mod status;
mod tensor;
mod views;

pub use activation::Activation;
pub use batch_norm::{BatchNorm, BatchStatistics};
pub use convolution::{Algorithm, Convolution, ConvolutionPlan, FindMode, Pass, Search, Solution};
pub use ctc::CtcTarget;
pub use dropout::{Dropout, DropoutMask};
pub use element::{Element, Float};
pub use elementwise::Operator;
pub use fusion::FusionPlan;
pub use handle::{Miopen, Tuning};
pub use lrn::{Lrn, LrnTrace};
pub use pooling::{Pooling, PoolingTrace};
pub use reduce::Reduction;
pub use rnn::{Cell, Rnn, RnnIn, RnnOptions, RnnOut, RnnTrace, Sequences};
pub use shape::Shape;
pub use softmax::Softmax;
pub use tensor::{Tensor, TensorBuffer, TensorMut};

use crate::Result;
use crate::library::call;
use crate::sys::miopen::miopenGetVersion;
use rocmkit_sdk::Version;
use status::Api;

/// MIOpen's own version, such as 3.5.1 in ROCm 7.2. It needs no GPU. Wraps `miopenGetVersion`.
#[doc(alias = "miopenGetVersion")]
pub fn version() -> Result<Version> {
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: the results go to valid places.
    unsafe { call!(miopenGetVersion(&mut major, &mut minor, &mut patch))? };
    Ok(Version::new(major as _, minor as _, patch as _))
}
