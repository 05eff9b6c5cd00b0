//! Sums, extremes and norms along axes.

use super::descriptor::{ONE, ReduceDescriptor, ZERO};
use super::status::Api;
use super::tensor::Operand;
use super::{Float, Miopen, Tensor, TensorMut};
use crate::error::ensure;
use crate::library::{call, operand::Span};
use crate::sys::miopen::*;
use crate::{Result, SliceMut};

/// What [`Miopen::reduce`] makes of many elements. It works in `f32`, and a NaN among them gives NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "miopenReduceTensorDescriptor_t")]
#[doc(
    alias = "miopenCreateReduceTensorDescriptor",
    alias = "miopenDestroyReduceTensorDescriptor",
    alias = "miopenSetReduceTensorDescriptor",
    alias = "miopenGetReductionWorkspaceSize"
)]
pub enum Reduction {
    /// Their sum.
    Sum,
    /// Their product.
    Product,
    /// The least.
    Min,
    /// The greatest.
    Max,
    /// The greatest magnitude.
    MaxAbs,
    /// Their mean.
    Mean,
    /// The sum of their magnitudes.
    Norm1,
    /// The root of the sum of their squares.
    Norm2,
}

impl Reduction {
    fn describe(self, with_indices: bool) -> Result<ReduceDescriptor> {
        let operation = match self {
            Self::Sum => MIOPEN_REDUCE_TENSOR_ADD,
            Self::Product => MIOPEN_REDUCE_TENSOR_MUL,
            Self::Min => MIOPEN_REDUCE_TENSOR_MIN,
            Self::Max => MIOPEN_REDUCE_TENSOR_MAX,
            Self::MaxAbs => MIOPEN_REDUCE_TENSOR_AMAX,
            Self::Mean => MIOPEN_REDUCE_TENSOR_AVG,
            Self::Norm1 => MIOPEN_REDUCE_TENSOR_NORM1,
            Self::Norm2 => MIOPEN_REDUCE_TENSOR_NORM2,
        };
        ensure!(
            !with_indices || matches!(self, Self::Min | Self::Max | Self::MaxAbs),
            "`{self:?}` picks no element, so it has no indices"
        );
        let indices = match with_indices {
            true => MIOPEN_REDUCE_TENSOR_FLATTENED_INDICES,
            false => MIOPEN_REDUCE_TENSOR_NO_INDICES,
        };
        let made = ReduceDescriptor::blank()?;
        // SAFETY: the descriptor is alive.
        unsafe {
            call!(miopenSetReduceTensorDescriptor(
                made.as_raw(),
                operation,
                miopenFloat,
                MIOPEN_PROPAGATE_NAN,
                indices,
                MIOPEN_32BIT_INDICES
            ))?
        };
        Ok(made)
    }
}

impl Miopen {
    /// Reduces `x` along the axes that have length 1 in `y`, which is contiguous. Its other lengths
    /// are those of `x`. Wraps `miopenReduceTensor`.
    #[doc(alias = "miopenReduceTensor")]
    pub fn reduce<'a, T: Float>(
        &self,
        reduction: Reduction,
        x: impl Into<Tensor<'a, T>>,
        y: impl Into<TensorMut<'a, T>>,
    ) -> Result<()> {
        run(
            self,
            reduction,
            Operand::read("x", x),
            Operand::write("y", y),
            None,
        )
    }

    /// Like [`reduce`](Self::reduce) for `Min`, `Max` and `MaxAbs`, and says where each element of
    /// `y` came from: its position among those that were reduced, with the last axis fastest.
    #[doc(alias = "miopenGetReductionIndicesSize")]
    pub fn reduce_with_indices<'a, T: Float>(
        &self,
        reduction: Reduction,
        x: impl Into<Tensor<'a, T>>,
        y: impl Into<TensorMut<'a, T>>,
        indices: impl Into<SliceMut<'a, u32>>,
    ) -> Result<()> {
        let (x, y) = (Operand::read("x", x), Operand::write("y", y));
        run(self, reduction, x, y, Some(Span::write(indices)))
    }
}

pub(super) fn run(
    miopen: &Miopen,
    reduction: Reduction,
    x: Operand<'_>,
    y: Operand<'_>,
    indices: Option<Span<'_>>,
) -> Result<()> {
    y.expect_within(&x.shape)?;
    y.expect_contiguous()?;
    let reduces = y.shape.dims().contains(&1);
    y.ensure(reduces, format_args!("of length 1 along an axis to reduce"))?;
    let reduction = reduction.describe(indices.is_some())?;
    let sides = [x.describe()?, y.describe_as(y.shape.dims())?];
    let (raw, [input, output]) = (
        reduction.as_raw(),
        sides.each_ref().map(|side| side.as_raw()),
    );
    // SAFETY: the objects are alive, and the results go to valid places.
    let [bytes, room] = miopen.ask(|handle, [bytes, room]: &mut [_; 2]| unsafe {
        call!(miopenGetReductionWorkspaceSize(
            handle, raw, input, output, bytes
        ))?;
        call!(miopenGetReductionIndicesSize(
            handle, raw, input, output, room
        ))
    })?;
    if let Some(indices) = indices {
        indices.expect_len("indices", room / size_of::<u32>())?;
    }
    let mut workspace = miopen.stream().alloc::<u8>(bytes)?;
    let work = Span::write(&mut workspace);
    let accesses = [
        x.access,
        y.access,
        work.access,
        indices.unwrap_or(work).access,
    ];
    let indices = indices.map_or(std::ptr::null_mut(), |indices| indices.start);
    // SAFETY: the tensors are as described, the rest is as long as asked for, and all are declared.
    miopen.run(&accesses, &mut |handle| unsafe {
        let (work, x, y) = (work.start, x.start, y.start);
        call!(miopenReduceTensor(
            handle, raw, indices, room, work, bytes, ONE, input, x, ZERO, output, y
        ))
    })
}
