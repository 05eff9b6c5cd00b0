//! Symmetric and Hermitian matrices times vectors.

use super::{Product, Storage};
use crate::Result;
use crate::library::operand::{Operand, checked};
use crate::rocblas::call::Arg::{self, Count, Data, Flag, Size};
use crate::rocblas::table::{Routine, row};
use crate::rocblas::{Blas, Float, MatrixIn, Packed, Real, Scalar, Triangle, VectorIn, VectorOut};

#[rustfmt::skip::attributes(doc)]
impl Blas {
    /// `y = alpha A x + beta y`, for a symmetric `A`, of which one triangle is read.
    ///
    /// Wraps `rocblas_ssymv`, `rocblas_dsymv`, `rocblas_csymv` and `rocblas_zsymv`.
    #[doc(alias("rocblas_ssymv", "rocblas_ssymv_batched", "rocblas_ssymv_strided_batched"))]
    #[doc(alias("rocblas_ssymv_64", "rocblas_ssymv_batched_64"))]
    #[doc(alias("rocblas_ssymv_strided_batched_64", "rocblas_dsymv", "rocblas_dsymv_batched"))]
    #[doc(alias("rocblas_dsymv_strided_batched", "rocblas_dsymv_64", "rocblas_dsymv_batched_64"))]
    #[doc(alias("rocblas_dsymv_strided_batched_64", "rocblas_csymv", "rocblas_csymv_batched"))]
    #[doc(alias("rocblas_csymv_strided_batched", "rocblas_csymv_64", "rocblas_csymv_batched_64"))]
    #[doc(alias("rocblas_csymv_strided_batched_64", "rocblas_zsymv", "rocblas_zsymv_batched"))]
    #[doc(alias("rocblas_zsymv_strided_batched", "rocblas_zsymv_64", "rocblas_zsymv_batched_64"))]
    #[doc(alias("rocblas_zsymv_strided_batched_64"))]
    pub fn symv<'a, T: Float>(
        &self,
        triangle: Triangle,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.symmetric_mv(
            row!(SYMV[T]),
            Storage::Full,
            false,
            triangle,
            a.into().0,
            product,
        )
    }

    /// `y = alpha A x + beta y`, for a Hermitian `A`, of which one triangle is read.
    ///
    /// Wraps `rocblas_chemv` and `rocblas_zhemv`.
    #[doc(alias("rocblas_chemv", "rocblas_chemv_batched", "rocblas_chemv_strided_batched"))]
    #[doc(alias("rocblas_chemv_64", "rocblas_chemv_batched_64"))]
    #[doc(alias("rocblas_chemv_strided_batched_64", "rocblas_zhemv", "rocblas_zhemv_batched"))]
    #[doc(alias("rocblas_zhemv_strided_batched", "rocblas_zhemv_64", "rocblas_zhemv_batched_64"))]
    #[doc(alias("rocblas_zhemv_strided_batched_64"))]
    pub fn hemv<'a, T: Float>(
        &self,
        triangle: Triangle,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.symmetric_mv(
            row!(HEMV[T]),
            Storage::Full,
            true,
            triangle,
            a.into().0,
            product,
        )
    }

    /// `y = alpha A x + beta y`, for a symmetric `A`, one triangle of which is stored as
    /// [`Band`](crate::rocblas::Band) describes.
    ///
    /// Wraps `rocblas_ssbmv` and `rocblas_dsbmv`.
    #[doc(alias("rocblas_ssbmv", "rocblas_ssbmv_batched", "rocblas_ssbmv_strided_batched"))]
    #[doc(alias("rocblas_ssbmv_64", "rocblas_ssbmv_batched_64"))]
    #[doc(alias("rocblas_ssbmv_strided_batched_64", "rocblas_dsbmv", "rocblas_dsbmv_batched"))]
    #[doc(alias("rocblas_dsbmv_strided_batched", "rocblas_dsbmv_64", "rocblas_dsbmv_batched_64"))]
    #[doc(alias("rocblas_dsbmv_strided_batched_64"))]
    pub fn sbmv<'a, T: Real>(
        &self,
        triangle: Triangle,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.symmetric_mv(
            row!(HBMV[T]),
            Storage::Band,
            false,
            triangle,
            a.into().0,
            product,
        )
    }

    /// `y = alpha A x + beta y`, for a Hermitian `A`, one triangle of which is stored as
    /// [`Band`](crate::rocblas::Band) describes.
    ///
    /// Wraps `rocblas_chbmv` and `rocblas_zhbmv`.
    #[doc(alias("rocblas_chbmv", "rocblas_chbmv_batched", "rocblas_chbmv_strided_batched"))]
    #[doc(alias("rocblas_chbmv_64", "rocblas_chbmv_batched_64"))]
    #[doc(alias("rocblas_chbmv_strided_batched_64", "rocblas_zhbmv", "rocblas_zhbmv_batched"))]
    #[doc(alias("rocblas_zhbmv_strided_batched", "rocblas_zhbmv_64", "rocblas_zhbmv_batched_64"))]
    #[doc(alias("rocblas_zhbmv_strided_batched_64"))]
    pub fn hbmv<'a, T: Float>(
        &self,
        triangle: Triangle,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.symmetric_mv(
            row!(HBMV[T]),
            Storage::Band,
            true,
            triangle,
            a.into().0,
            product,
        )
    }

    /// `y = alpha A x + beta y`, for a packed symmetric `A`.
    ///
    /// Wraps `rocblas_sspmv` and `rocblas_dspmv`.
    #[doc(alias("rocblas_sspmv", "rocblas_sspmv_batched", "rocblas_sspmv_strided_batched"))]
    #[doc(alias("rocblas_sspmv_64", "rocblas_sspmv_batched_64"))]
    #[doc(alias("rocblas_sspmv_strided_batched_64", "rocblas_dspmv", "rocblas_dspmv_batched"))]
    #[doc(alias("rocblas_dspmv_strided_batched", "rocblas_dspmv_64", "rocblas_dspmv_batched_64"))]
    #[doc(alias("rocblas_dspmv_strided_batched_64"))]
    pub fn spmv<'a, T: Real>(
        &self,
        triangle: Triangle,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<Packed<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.symmetric_mv(
            row!(HPMV[T]),
            Storage::Packed,
            false,
            triangle,
            a.into().0,
            product,
        )
    }

    /// `y = alpha A x + beta y`, for a packed Hermitian `A`.
    ///
    /// Wraps `rocblas_chpmv` and `rocblas_zhpmv`.
    #[doc(alias("rocblas_chpmv", "rocblas_chpmv_batched", "rocblas_chpmv_strided_batched"))]
    #[doc(alias("rocblas_chpmv_64", "rocblas_chpmv_batched_64"))]
    #[doc(alias("rocblas_chpmv_strided_batched_64", "rocblas_zhpmv", "rocblas_zhpmv_batched"))]
    #[doc(alias("rocblas_zhpmv_strided_batched", "rocblas_zhpmv_64", "rocblas_zhpmv_batched_64"))]
    #[doc(alias("rocblas_zhpmv_strided_batched_64"))]
    pub fn hpmv<'a, T: Float>(
        &self,
        triangle: Triangle,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<Packed<'a, T>>,
        x: impl Into<VectorIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let product = Product::new(alpha.into(), x.into(), beta.into(), y.into());
        self.symmetric_mv(
            row!(HPMV[T]),
            Storage::Packed,
            true,
            triangle,
            a.into().0,
            product,
        )
    }

    fn symmetric_mv(
        &self,
        routine: &Routine,
        storage: Storage,
        hermitian: bool,
        triangle: Triangle,
        a: Operand,
        product: Product,
    ) -> Result<()> {
        let (x, y, n) = (&product.x, &product.y, product.y.len());
        let (count, _unit) = checked!(
            self,
            storage.rule(),
            x.len() == n && storage.holds(&a, n),
            [a, x, y]
        );
        // The transpose of a Hermitian matrix is its conjugate.
        let conjugate = a.conjugate != (hermitian && a.row_major() && a.kind.is_complex());
        self.multiply(product, conjugate, &|Product { alpha, x, beta, y }| {
            #[rustfmt::skip]
            let args = [
                Flag(triangle.of(&a)), Size(n), storage.width(&a),
                Arg::Factor(alpha), storage.matrix(&a), Data(x), Arg::Factor(beta), Data(y), Count,
            ];
            // SAFETY: `a` holds a matrix of order n, and both vectors have that length.
            unsafe { self.run(routine, count, &args) }
        })
    }
}
