//! The bias that follows a convolution.

use crate::defects::Defect;
use crate::library::{Kind, call, operand::Span};
use crate::miopen::descriptor::{ONE, TensorDescriptor, ZERO};
use crate::miopen::elementwise::transform;
use crate::miopen::status::Api;
use crate::miopen::tensor::Operand;
use crate::miopen::{
    Element, Float, Miopen, Reduction, Shape, Tensor, TensorBuffer, TensorMut, reduce,
};
use crate::sys::miopen::*;
use crate::{ErrorKind, Result, Slice, SliceMut, bf16};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Set once MIOpen has said that it has no gradient of a bias, which it logs each time. Its version
/// does not tell: ROCm 7.2 has the function and 7.13 lacks it, and both call their MIOpen 3.5.1.
static LACKS_GRADIENT: AtomicBool = AtomicBool::new(false);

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
    /// `miopenConvolutionBackwardBias`, or `miopenReduceTensor` where MIOpen no longer has that.
    #[doc(alias = "miopenConvolutionBackwardBias")]
    pub fn bias_backward<'a, T: Element>(
        &self,
        dy: impl Into<Tensor<'a, T>>,
        dbias: impl Into<SliceMut<'a, T>>,
    ) -> Result<()> {
        let (dy, dbias) = (Operand::read("dy", dy), Span::write(dbias));
        let [all, each] = describe(&dy, "dbias", &dbias)?;
        if LACKS_GRADIENT.load(Relaxed) {
            return sum_channels(self, dy, dbias);
        }
        // SAFETY: the memory is as described, and is declared.
        let outcome = self.run(&[dy.access, dbias.access], &mut |handle| unsafe {
            let (all, each) = (all.as_raw(), each.as_raw());
            let (dy, dbias) = (dy.start, dbias.start);
            call!(miopenConvolutionBackwardBias(
                handle, ONE, all, dy, ZERO, each, dbias
            ))
        });
        let is_absent = outcome.as_ref().is_err_and(|error| {
            error.kind() == ErrorKind::MissingSymbol
                || error.status() == Some(miopenStatusNotImplemented as _)
        });
        if is_absent && Defect::NoBiasGradient.applies_to(crate::miopen::version()?) {
            LACKS_GRADIENT.store(true, Relaxed);
            return sum_channels(self, dy, dbias);
        }
        outcome
    }
}

/// The gradient of a bias as a reduction, for arguments that [`describe`] has accepted.
fn sum_channels(miopen: &Miopen, dy: Operand<'_>, dbias: Span<'_>) -> Result<()> {
    /// Adds 0.35 to 0.71 of a `bf16`'s last place, so that cutting off the rest rounds it.
    const ROUNDING: f32 = 1.0 + std::f32::consts::FRAC_1_SQRT_2 / 256.0;

    let (batch, channels) = (dy.shape.dims()[0], dy.shape.dims()[1]);
    let all = Shape::new([batch, channels, dy.shape.len() / batch / channels])?;
    let each = Shape::new([1, channels, 1])?;
    let dy = Operand { shape: all, ..dy };
    let dbias = Operand {
        name: "dbias",
        start: dbias.start,
        shape: each,
        kind: dy.kind,
        access: dbias.access,
    };
    if dy.kind != Kind::Bf16 {
        return reduce::run(miopen, Reduction::Sum, dy, dbias, None);
    }
    // MIOpen neither reduces nor converts a `bf16`, which is the upper half of an `f32`.
    let stream = miopen.stream();
    let _unit = stream.unit([dy.access, dbias.access])?;
    let mut wide = TensorBuffer::<f32>::zeros(stream, all)?;
    let mut sums = TensorBuffer::<f32>::zeros(stream, each)?;
    transform(miopen, dy, upper_halves(&mut wide)?)?;
    miopen.reduce(Reduction::Sum, &wide, &mut sums)?;
    miopen.scale(ROUNDING, &mut sums)?;
    transform(miopen, upper_halves(&mut sums)?, dbias)
}

fn upper_halves(tensor: &mut TensorBuffer<f32>) -> Result<Operand<'_>> {
    let shape = tensor.shape();
    let strides = Vec::from_iter(shape.strides().iter().map(|stride| 2 * stride));
    let halves = tensor.as_slice_mut().cast::<bf16>()?.into_slice_mut(1..)?;
    let halves = TensorMut::new(halves, shape.with_strides(&strides)?)?;
    Ok(Operand::write("the halves", halves))
}

fn describe(y: &Operand<'_>, name: &str, bias: &Span<'_>) -> Result<[TensorDescriptor; 2]> {
    y.ensure(y.shape.rank() >= 2, format_args!("[batch, channels, ..]"))?;
    y.expect_contiguous()?;
    let (batch, channels) = (y.shape.dims()[0], y.shape.dims()[1]);
    bias.expect_len(name, channels)?;
    let all = [batch, channels, 1, y.shape.len() / batch / channels];
    Ok([y.describe_as(&all)?, y.describe_as(&[1, channels, 1, 1])?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Device, f16};

    /// `steps` is the number of values that `T` has from 1 up to 2.
    fn check<T: Element + Into<f32>>(miopen: &Miopen, of: fn(f32) -> T, steps: f32) -> Result<()> {
        let stream = miopen.stream();
        let is_full = std::env::var_os("ROCMKIT_TEST_FULL").is_some();
        let shapes = [[2, 3, 7], [3, 2, 3000], [4, 5, 1], [2, 1, 6], [1, 3, 1]];
        for dims in &shapes[..if is_full { shapes.len() } else { 1 }] {
            // Small integers, whose sums are exact in `f32` and need rounding in `bf16`.
            let value = |at: usize| (at * 37 % 101) as f32 - if dims[2] > 7 { 49.0 } else { 9.0 };
            let values = Vec::from_iter((0..dims.iter().product()).map(|at| of(value(at))));
            let dy = TensorBuffer::upload(stream, &values, Shape::new(dims)?)?;
            let mut dbias = stream.filled(dims[1], of(f32::NAN))?;
            let graph = stream.capture(|_| miopen.bias_backward(&dy, &mut dbias))?;
            graph.launch(stream)?;
            for (channel, found) in stream.download(&dbias)?.into_iter().enumerate() {
                let members = (0..values.len()).filter(|at| at / dims[2] % dims[1] == channel);
                let (found, sum): (f32, f32) = (found.into(), members.map(value).sum());
                let last_place = sum.abs().log2().floor().exp2() / steps;
                assert!(
                    (found - sum).abs() <= 0.71 * last_place,
                    "{found} for {sum}"
                );
            }
        }
        Ok(())
    }

    #[test]
    #[ignore = "needs MIOpen: run `cargo xtask test`"]
    fn real_rocm_sums_a_gradient_without_the_function_for_it() -> Result<()> {
        #[cfg(feature = "sim")]
        if std::env::var_os("ROCMKIT_TEST_RUNTIME").is_none_or(|runtime| runtime != "installed") {
            crate::sim::enable()?;
        }
        LACKS_GRADIENT.store(true, Relaxed);
        let miopen = Miopen::new(&Device::new(0)?.stream()?)?;
        check(&miopen, f32::from, 8_388_608.0)?;
        check(&miopen, f16::from_f32, 1024.0)?;
        check(&miopen, bf16::from_f32, 128.0)
    }
}
