//! General and banded matrices times vectors.

use super::Product;
use crate::Result;
use crate::library::Kind;
use crate::library::operand::{Operand, Shape, checked};
use crate::rocblas::call::Arg::{self, Count, Data, Flag, Size};
use crate::rocblas::level3::gemm_row;
use crate::rocblas::table::{self, Routine, row};
use crate::rocblas::{Band, Blas, Float, Gemv, MatrixIn, Number, Scalar, VectorIn, VectorOut};
use crate::util::{end_example, example};

#[inline]
const fn gemv_row(input: Kind, output: Kind) -> Routine {
    let widens = !output.is_half() as usize;
    match input {
        Kind::F16 => table::GEMV_HALF[widens],
        Kind::Bf16 => table::GEMV_HALF[2 + widens],
        _ => table::GEMV[input as usize],
    }
}

#[rustfmt::skip::attributes(doc)]
impl Blas {
    /// `y = alpha A x + beta y`. If `beta` is 0, what `y` holds beforehand is ignored.
    ///
    /// The 16-bit floats are computed in `f32`, and `y` may be `f32`.
    ///
    /// Wraps `rocblas_sgemv`, `rocblas_dgemv`, `rocblas_cgemv`, `rocblas_zgemv`,
    /// `rocblas_sgemv_batched`, `rocblas_sgemv_strided_batched`, `rocblas_hshgemv_strided_batched`,
    /// `rocblas_hssgemv_strided_batched`, `rocblas_tstgemv_strided_batched` and
    /// `rocblas_tssgemv_strided_batched`.
    ///
    #[doc = example!()]
    /// let blas = rocmkit::rocblas::Blas::new(&stream)?;
    /// let a = stream.upload(&[1.0f32, 2.0, 3.0, 5.0, 6.0, 7.0])?;
    /// let a = rocmkit::Matrix::row_major(&a, 2, 3)?;
    /// let ones = stream.filled(2, 1.0f32)?;
    /// let mut means = stream.alloc::<f32>(3)?;
    /// blas.gemv(0.5, a.t(), &ones, 0.0, &mut means)?;
    /// assert_eq!(stream.download(&means)?, [3.0, 4.0, 5.0]);
    #[doc = end_example!()]
    #[doc(alias("rocblas_sgemv", "rocblas_sgemv_batched", "rocblas_sgemv_strided_batched"))]
    #[doc(alias("rocblas_sgemv_64", "rocblas_sgemv_batched_64"))]
    #[doc(alias("rocblas_sgemv_strided_batched_64", "rocblas_dgemv", "rocblas_dgemv_batched"))]
    #[doc(alias("rocblas_dgemv_strided_batched", "rocblas_dgemv_64", "rocblas_dgemv_batched_64"))]
    #[doc(alias("rocblas_dgemv_strided_batched_64", "rocblas_cgemv", "rocblas_cgemv_batched"))]
    #[doc(alias("rocblas_cgemv_strided_batched", "rocblas_cgemv_64", "rocblas_cgemv_batched_64"))]
    #[doc(alias("rocblas_cgemv_strided_batched_64", "rocblas_zgemv", "rocblas_zgemv_batched"))]
    #[doc(alias("rocblas_zgemv_strided_batched", "rocblas_zgemv_64", "rocblas_zgemv_batched_64"))]
    #[doc(alias("rocblas_zgemv_strided_batched_64", "rocblas_hshgemv_batched"))]
    #[doc(alias("rocblas_hshgemv_strided_batched", "rocblas_hshgemv_batched_64"))]
    #[doc(alias("rocblas_hshgemv_strided_batched_64", "rocblas_hssgemv_batched"))]
    #[doc(alias("rocblas_hssgemv_strided_batched", "rocblas_hssgemv_batched_64"))]
    #[doc(alias("rocblas_hssgemv_strided_batched_64", "rocblas_tstgemv_batched"))]
    #[doc(alias("rocblas_tstgemv_strided_batched", "rocblas_tstgemv_batched_64"))]
    #[doc(alias("rocblas_tstgemv_strided_batched_64", "rocblas_tssgemv_batched"))]
    #[doc(alias("rocblas_tssgemv_strided_batched", "rocblas_tssgemv_batched_64"))]
    #[doc(alias("rocblas_tssgemv_strided_batched_64"))]
    pub fn gemv<'a, T: Gemv<O>, O: Number>(
        &self,
        alpha: impl Into<Scalar<'a, T::Scalar>>,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T::Scalar>>,
        y: impl Into<VectorOut<'a, O>>,
    ) -> Result<()> {
        let routines = &const { [gemv_row(T::KIND, O::KIND), gemm_row(T::KIND)] };
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.general_mv(routines, None, a.into().0, product)
    }

    /// `y = alpha A x + beta y`, for an `A` stored as [`Band`] describes.
    ///
    /// Wraps `rocblas_sgbmv`, `rocblas_dgbmv`, `rocblas_cgbmv` and `rocblas_zgbmv`.
    #[doc(alias("rocblas_sgbmv", "rocblas_sgbmv_batched", "rocblas_sgbmv_strided_batched"))]
    #[doc(alias("rocblas_sgbmv_64", "rocblas_sgbmv_batched_64"))]
    #[doc(alias("rocblas_sgbmv_strided_batched_64", "rocblas_dgbmv", "rocblas_dgbmv_batched"))]
    #[doc(alias("rocblas_dgbmv_strided_batched", "rocblas_dgbmv_64", "rocblas_dgbmv_batched_64"))]
    #[doc(alias("rocblas_dgbmv_strided_batched_64", "rocblas_cgbmv", "rocblas_cgbmv_batched"))]
    #[doc(alias("rocblas_cgbmv_strided_batched", "rocblas_cgbmv_64", "rocblas_cgbmv_batched_64"))]
    #[doc(alias("rocblas_cgbmv_strided_batched_64", "rocblas_zgbmv", "rocblas_zgbmv_batched"))]
    #[doc(alias("rocblas_zgbmv_strided_batched", "rocblas_zgbmv_64", "rocblas_zgbmv_batched_64"))]
    #[doc(alias("rocblas_zgbmv_strided_batched_64"))]
    pub fn gbmv<'a, T: Float>(
        &self,
        band: Band,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.general_mv(
            &[*row!(GBMV[T]), *row!(GEMM[T])],
            Some(band),
            a.into().0,
            product,
        )
    }

    fn general_mv(
        &self,
        [routine, gemm]: &[Routine; 2],
        band: Option<Band>,
        a: Operand,
        product: Product,
    ) -> Result<()> {
        let (x, y) = (&product.x, &product.y);
        // The shape of the column-major matrix that is stored, and its diagonals below and above.
        let (m, n) = if a.row_major() {
            (x.len(), y.len())
        } else {
            (y.len(), x.len())
        };
        let ((count, _unit), [below, above]) = match band {
            None => {
                let rule = "gemv needs `a` of m x n, `x` of length n and `y` of length m";
                (
                    checked!(self, rule, a.dims() == (y.len(), x.len()), [a, x, y]),
                    [Arg::Nothing; 2],
                )
            }
            Some(Band { lower, upper }) => {
                let begun = checked!(
                    self,
                    "gbmv needs a band of lower + 1 + upper elements for each element of `y` \
                     if it is row-major, or else of `x`",
                    a.shape.outer == n
                        && a.shape.inner as u128 == lower as u128 + 1 + upper as u128,
                    [a, x, y]
                );
                (
                    begun,
                    if a.row_major() {
                        [upper, lower]
                    } else {
                        [lower, upper]
                    }
                    .map(Size),
                )
            }
        };
        if x.len() == 0 {
            return self.scale_only(gemm, product);
        }
        self.multiply(
            product,
            a.lacks_operation(),
            &|Product { alpha, x, beta, y }| {
                #[rustfmt::skip]
            let args = [
                Flag(a.operation()), Size(m), Size(n), below, above,
                Arg::Factor(alpha), Data(&a), Data(x), Arg::Factor(beta), Data(y), Count,
            ];
                // SAFETY: `a` holds the m x n matrix or its band, and the vectors match its sides.
                unsafe { self.run(routine, count, &args) }
            },
        )
    }

    /// Computes `beta y`, which is the result for an empty `x`. BLAS's `gemv` would leave `y` as it
    /// was, so this calls `gemm`, with `y` as a matrix of one row.
    fn scale_only(&self, gemm: &Routine, Product { alpha, x, beta, y }: Product) -> Result<()> {
        let mut empty = x.clone();
        empty.shape = Shape::dense(0, y.len(), false);
        self.general_mm(gemm, alpha, [x, empty], beta, None, y)
    }
}

impl<'a> Product<'a> {
    pub(super) fn new<S, T, O>(
        alpha: Scalar<'a, S>,
        x: VectorIn<'a, T>,
        beta: Scalar<'a, S>,
        y: VectorOut<'a, O>,
    ) -> Self {
        Self {
            alpha: alpha.0,
            x: x.0,
            beta: beta.0,
            y: y.0,
        }
    }
}
