//! Multiplying a vector by a triangular matrix, and solving with one.

use super::Storage;
use crate::Result;
use crate::library::operand::{Operand, checked};
use crate::rocblas::call::Arg::{Count, Data, Flag, Size};
use crate::rocblas::table::{Routine, row};
use crate::rocblas::{Blas, Diagonal, Float, MatrixIn, Packed, Triangle, VectorOut};

#[rustfmt::skip::attributes(doc)]
impl Blas {
    /// `x = A x`, for a triangular `A`.
    ///
    /// Wraps `rocblas_strmv`, `rocblas_dtrmv`, `rocblas_ctrmv` and `rocblas_ztrmv`.
    #[doc(alias("rocblas_strmv", "rocblas_strmv_batched", "rocblas_strmv_strided_batched"))]
    #[doc(alias("rocblas_strmv_64", "rocblas_strmv_batched_64"))]
    #[doc(alias("rocblas_strmv_strided_batched_64", "rocblas_dtrmv", "rocblas_dtrmv_batched"))]
    #[doc(alias("rocblas_dtrmv_strided_batched", "rocblas_dtrmv_64", "rocblas_dtrmv_batched_64"))]
    #[doc(alias("rocblas_dtrmv_strided_batched_64", "rocblas_ctrmv", "rocblas_ctrmv_batched"))]
    #[doc(alias("rocblas_ctrmv_strided_batched", "rocblas_ctrmv_64", "rocblas_ctrmv_batched_64"))]
    #[doc(alias("rocblas_ctrmv_strided_batched_64", "rocblas_ztrmv", "rocblas_ztrmv_batched"))]
    #[doc(alias("rocblas_ztrmv_strided_batched", "rocblas_ztrmv_64", "rocblas_ztrmv_batched_64"))]
    #[doc(alias("rocblas_ztrmv_strided_batched_64"))]
    pub fn trmv<'a, T: Float>(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let (a, x) = (a.into().0, x.into().0);
        self.triangular_mv(row!(TRMV[T]), Storage::Full, triangle, diagonal, a, x)
    }

    /// `x = A x`, for a triangular `A` stored as
    /// [`Band`](crate::rocblas::Band) describes.
    ///
    /// Wraps `rocblas_stbmv`, `rocblas_dtbmv`, `rocblas_ctbmv` and `rocblas_ztbmv`.
    #[doc(alias("rocblas_stbmv", "rocblas_stbmv_batched", "rocblas_stbmv_strided_batched"))]
    #[doc(alias("rocblas_stbmv_64", "rocblas_stbmv_batched_64"))]
    #[doc(alias("rocblas_stbmv_strided_batched_64", "rocblas_dtbmv", "rocblas_dtbmv_batched"))]
    #[doc(alias("rocblas_dtbmv_strided_batched", "rocblas_dtbmv_64", "rocblas_dtbmv_batched_64"))]
    #[doc(alias("rocblas_dtbmv_strided_batched_64", "rocblas_ctbmv", "rocblas_ctbmv_batched"))]
    #[doc(alias("rocblas_ctbmv_strided_batched", "rocblas_ctbmv_64", "rocblas_ctbmv_batched_64"))]
    #[doc(alias("rocblas_ctbmv_strided_batched_64", "rocblas_ztbmv", "rocblas_ztbmv_batched"))]
    #[doc(alias("rocblas_ztbmv_strided_batched", "rocblas_ztbmv_64", "rocblas_ztbmv_batched_64"))]
    #[doc(alias("rocblas_ztbmv_strided_batched_64"))]
    pub fn tbmv<'a, T: Float>(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let (a, x) = (a.into().0, x.into().0);
        self.triangular_mv(row!(TBMV[T]), Storage::Band, triangle, diagonal, a, x)
    }

    /// `x = A x`, for a packed triangular `A`.
    ///
    /// Wraps `rocblas_stpmv`, `rocblas_dtpmv`, `rocblas_ctpmv` and `rocblas_ztpmv`.
    #[doc(alias("rocblas_stpmv", "rocblas_stpmv_batched", "rocblas_stpmv_strided_batched"))]
    #[doc(alias("rocblas_stpmv_64", "rocblas_stpmv_batched_64"))]
    #[doc(alias("rocblas_stpmv_strided_batched_64", "rocblas_dtpmv", "rocblas_dtpmv_batched"))]
    #[doc(alias("rocblas_dtpmv_strided_batched", "rocblas_dtpmv_64", "rocblas_dtpmv_batched_64"))]
    #[doc(alias("rocblas_dtpmv_strided_batched_64", "rocblas_ctpmv", "rocblas_ctpmv_batched"))]
    #[doc(alias("rocblas_ctpmv_strided_batched", "rocblas_ctpmv_64", "rocblas_ctpmv_batched_64"))]
    #[doc(alias("rocblas_ctpmv_strided_batched_64", "rocblas_ztpmv", "rocblas_ztpmv_batched"))]
    #[doc(alias("rocblas_ztpmv_strided_batched", "rocblas_ztpmv_64", "rocblas_ztpmv_batched_64"))]
    #[doc(alias("rocblas_ztpmv_strided_batched_64"))]
    pub fn tpmv<'a, T: Float>(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        a: impl Into<Packed<'a, T>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let (a, x) = (a.into().0, x.into().0);
        self.triangular_mv(row!(TPMV[T]), Storage::Packed, triangle, diagonal, a, x)
    }

    /// Replaces `x` with `A⁻¹ x`, for a triangular `A`. A singular one gives infinities or NaNs.
    ///
    /// Wraps `rocblas_strsv`, `rocblas_dtrsv`, `rocblas_ctrsv` and `rocblas_ztrsv`.
    #[doc(alias("rocblas_strsv", "rocblas_strsv_batched", "rocblas_strsv_strided_batched"))]
    #[doc(alias("rocblas_strsv_64", "rocblas_strsv_batched_64"))]
    #[doc(alias("rocblas_strsv_strided_batched_64", "rocblas_dtrsv", "rocblas_dtrsv_batched"))]
    #[doc(alias("rocblas_dtrsv_strided_batched", "rocblas_dtrsv_64", "rocblas_dtrsv_batched_64"))]
    #[doc(alias("rocblas_dtrsv_strided_batched_64", "rocblas_ctrsv", "rocblas_ctrsv_batched"))]
    #[doc(alias("rocblas_ctrsv_strided_batched", "rocblas_ctrsv_64", "rocblas_ctrsv_batched_64"))]
    #[doc(alias("rocblas_ctrsv_strided_batched_64", "rocblas_ztrsv", "rocblas_ztrsv_batched"))]
    #[doc(alias("rocblas_ztrsv_strided_batched", "rocblas_ztrsv_64", "rocblas_ztrsv_batched_64"))]
    #[doc(alias("rocblas_ztrsv_strided_batched_64"))]
    pub fn trsv<'a, T: Float>(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let (a, x) = (a.into().0, x.into().0);
        self.triangular_mv(row!(TRSV[T]), Storage::Full, triangle, diagonal, a, x)
    }

    /// Replaces `x` with `A⁻¹ x`, for a triangular `A` stored as
    /// [`Band`](crate::rocblas::Band) describes.
    ///
    /// Wraps `rocblas_stbsv`, `rocblas_dtbsv`, `rocblas_ctbsv` and `rocblas_ztbsv`.
    #[doc(alias("rocblas_stbsv", "rocblas_stbsv_batched", "rocblas_stbsv_strided_batched"))]
    #[doc(alias("rocblas_stbsv_64", "rocblas_stbsv_batched_64"))]
    #[doc(alias("rocblas_stbsv_strided_batched_64", "rocblas_dtbsv", "rocblas_dtbsv_batched"))]
    #[doc(alias("rocblas_dtbsv_strided_batched", "rocblas_dtbsv_64", "rocblas_dtbsv_batched_64"))]
    #[doc(alias("rocblas_dtbsv_strided_batched_64", "rocblas_ctbsv", "rocblas_ctbsv_batched"))]
    #[doc(alias("rocblas_ctbsv_strided_batched", "rocblas_ctbsv_64", "rocblas_ctbsv_batched_64"))]
    #[doc(alias("rocblas_ctbsv_strided_batched_64", "rocblas_ztbsv", "rocblas_ztbsv_batched"))]
    #[doc(alias("rocblas_ztbsv_strided_batched", "rocblas_ztbsv_64", "rocblas_ztbsv_batched_64"))]
    #[doc(alias("rocblas_ztbsv_strided_batched_64"))]
    pub fn tbsv<'a, T: Float>(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        a: impl Into<MatrixIn<'a, T>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let (a, x) = (a.into().0, x.into().0);
        self.triangular_mv(row!(TBSV[T]), Storage::Band, triangle, diagonal, a, x)
    }

    /// Replaces `x` with `A⁻¹ x`, for a packed triangular `A`.
    ///
    /// Wraps `rocblas_stpsv`, `rocblas_dtpsv`, `rocblas_ctpsv` and `rocblas_ztpsv`.
    #[doc(alias("rocblas_stpsv", "rocblas_stpsv_batched", "rocblas_stpsv_strided_batched"))]
    #[doc(alias("rocblas_stpsv_64", "rocblas_stpsv_batched_64"))]
    #[doc(alias("rocblas_stpsv_strided_batched_64", "rocblas_dtpsv", "rocblas_dtpsv_batched"))]
    #[doc(alias("rocblas_dtpsv_strided_batched", "rocblas_dtpsv_64", "rocblas_dtpsv_batched_64"))]
    #[doc(alias("rocblas_dtpsv_strided_batched_64", "rocblas_ctpsv", "rocblas_ctpsv_batched"))]
    #[doc(alias("rocblas_ctpsv_strided_batched", "rocblas_ctpsv_64", "rocblas_ctpsv_batched_64"))]
    #[doc(alias("rocblas_ctpsv_strided_batched_64", "rocblas_ztpsv", "rocblas_ztpsv_batched"))]
    #[doc(alias("rocblas_ztpsv_strided_batched", "rocblas_ztpsv_64", "rocblas_ztpsv_batched_64"))]
    #[doc(alias("rocblas_ztpsv_strided_batched_64"))]
    pub fn tpsv<'a, T: Float>(
        &self,
        triangle: Triangle,
        diagonal: Diagonal,
        a: impl Into<Packed<'a, T>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        let (a, x) = (a.into().0, x.into().0);
        self.triangular_mv(row!(TPSV[T]), Storage::Packed, triangle, diagonal, a, x)
    }

    fn triangular_mv(
        &self,
        routine: &Routine,
        storage: Storage,
        triangle: Triangle,
        diagonal: Diagonal,
        a: Operand,
        x: Operand,
    ) -> Result<()> {
        let (count, _unit) = checked!(self, storage.rule(), storage.holds(&a, x.len()), [a, x]);
        #[rustfmt::skip]
        let args = [
            Flag(triangle.of(&a)), Flag(a.operation()), Flag(diagonal.raw()),
            Size(x.len()), storage.width(&a), storage.matrix(&a), Data(&x), Count,
        ];
        // SAFETY: `a` holds a matrix whose order is the length of `x`.
        let run = || unsafe { self.run(routine, count, &args) };
        if a.lacks_operation() {
            self.while_conjugated(&x, &run)
        } else {
            run()
        }
    }
}
