//! The bias that follows a convolution.

use crate::library::{call, operand::Span};
use crate::miopen::descriptor::{ONE, TensorDescriptor, ZERO};
use crate::miopen::status::Api;
use crate::miopen::tensor::Operand;
use crate::miopen::{Element, Float, Miopen, Tensor, TensorMut};
use crate::sys::miopen::*;
use crate::{Result, Slice, SliceMut};

impl Miopen {
    /// Adds to each channel of `y`, which is contiguous, its element of `bias`. Wraps
    /// `miopenConvolutionForwardBias`.
    #[doc(alias = "miopenConvolutionForwardBias")]
    pub fn add_bias<'a, T: Float>(
        &self,
        bias: impl Into<Slice<'a, T>>,
        y: impl Into<TensorMut<'a, T>>,
    ) -> Result<()> {
        let (bias, y) = (Span::read(bias), Operand::write("y", y));
        let [all, each] = describe(&y, "bias", &bias)?;
        // SAFETY: the memory is as described, and is declared.
        self.run(&[bias.access, y.access], &mut |handle| unsafe {
            let (all, each) = (all.as_raw(), each.as_raw());
            call!(miopenConvolutionForwardBias(
                handle, ONE, each, bias.start, ZERO, all, y.start
            ))
        })
    }

    /// The gradient of a bias: the sum of each channel of `dy`, which is contiguous. Wraps
    /// `miopenConvolutionBackwardBias`.
    #[doc(alias = "miopenConvolutionBackwardBias")]
    pub fn bias_backward<'a, T: Element>(
        &self,
        dy: impl Into<Tensor<'a, T>>,
        dbias: impl Into<SliceMut<'a, T>>,
    ) -> Result<()> {
        let (dy, dbias) = (Operand::read("dy", dy), Span::write(dbias));
        let [all, each] = describe(&dy, "dbias", &dbias)?;
        // SAFETY: the memory is as described, and is declared.
        self.run(&[dy.access, dbias.access], &mut |handle| unsafe {
            let (all, each) = (all.as_raw(), each.as_raw());
            let (dy, dbias) = (dy.start, dbias.start);
            call!(miopenConvolutionBackwardBias(
                handle, ONE, all, dy, ZERO, each, dbias
            ))
        })
    }
}

fn describe(y: &Operand<'_>, name: &str, bias: &Span<'_>) -> Result<[TensorDescriptor; 2]> {
    y.ensure(y.shape.rank() >= 2, format_args!("[batch, channels, ..]"))?;
    y.expect_contiguous()?;
    let (batch, channels) = (y.shape.dims()[0], y.shape.dims()[1]);
    bias.expect_len(name, channels)?;
    let all = [batch, channels, 1, y.shape.len() / batch / channels];
    Ok([y.describe_as(&all)?, y.describe_as(&[1, channels, 1, 1])?])
}
