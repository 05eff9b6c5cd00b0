//! Scaling, adding and moving vectors.

use crate::library::operand::{Operand, checked};
use crate::library::scalar::Factor;
use crate::rocblas::call::Arg::{self, Count, Data, Ex, Size, Type};
use crate::rocblas::table::{Routine, row};
use crate::rocblas::{Blas, Element, Float, Scalar, VectorIn, VectorOut};
use crate::util::{end_example, example};
use crate::{Result, f16};

#[rustfmt::skip::attributes(doc)]
impl Blas {
    /// `y = alpha x + y`. The 16-bit floats are computed in `f32`.
    ///
    /// Wraps `rocblas_saxpy`, `rocblas_daxpy`, `rocblas_caxpy`, `rocblas_zaxpy` and
    /// `rocblas_axpy_ex`.
    ///
    #[doc = example!()]
    /// let blas = rocmkit::rocblas::Blas::new(&stream)?;
    /// let x = stream.upload(&[1.0f32, 2.0])?;
    /// let mut y = stream.upload(&[10.0f32, 20.0, 30.0])?;
    /// blas.axpy(2.0, &x, y.slice_mut(1..)?)?;
    /// assert_eq!(stream.download(&y)?, [10.0, 22.0, 34.0]);
    #[doc = end_example!()]
    #[doc(alias("rocblas_saxpy", "rocblas_saxpy_batched", "rocblas_saxpy_strided_batched"))]
    #[doc(alias("rocblas_saxpy_64", "rocblas_saxpy_batched_64"))]
    #[doc(alias("rocblas_saxpy_strided_batched_64", "rocblas_daxpy", "rocblas_daxpy_batched"))]
    #[doc(alias("rocblas_daxpy_strided_batched", "rocblas_daxpy_64", "rocblas_daxpy_batched_64"))]
    #[doc(alias("rocblas_daxpy_strided_batched_64", "rocblas_caxpy", "rocblas_caxpy_batched"))]
    #[doc(alias("rocblas_caxpy_strided_batched", "rocblas_caxpy_64", "rocblas_caxpy_batched_64"))]
    #[doc(alias("rocblas_caxpy_strided_batched_64", "rocblas_zaxpy", "rocblas_zaxpy_batched"))]
    #[doc(alias("rocblas_zaxpy_strided_batched", "rocblas_zaxpy_64", "rocblas_zaxpy_batched_64"))]
    #[doc(alias("rocblas_zaxpy_strided_batched_64", "rocblas_axpy_ex", "rocblas_axpy_batched_ex"))]
    #[doc(alias("rocblas_axpy_strided_batched_ex", "rocblas_axpy_ex_64"))]
    #[doc(alias("rocblas_axpy_batched_ex_64", "rocblas_axpy_strided_batched_ex_64"))]
    pub fn axpy<'a, T: Element>(
        &self,
        alpha: impl Into<Scalar<'a, T::Scalar>>,
        x: impl Into<VectorIn<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        self.add(
            row!(AXPY[T] or AXPY_EX),
            alpha.into().0,
            x.into().0,
            y.into().0,
        )
    }

    /// [`axpy`](Self::axpy), computed in `f16`.
    ///
    /// Wraps `rocblas_haxpy`.
    #[doc(alias("rocblas_haxpy", "rocblas_haxpy_batched", "rocblas_haxpy_strided_batched"))]
    #[doc(alias("rocblas_haxpy_64", "rocblas_haxpy_batched_64"))]
    #[doc(alias("rocblas_haxpy_strided_batched_64"))]
    pub fn haxpy<'a>(
        &self,
        alpha: impl Into<Scalar<'a, f16>>,
        x: impl Into<VectorIn<'a, f16>>,
        y: impl Into<VectorOut<'a, f16>>,
    ) -> Result<()> {
        self.add(row!(HAXPY), alpha.into().0, x.into().0, y.into().0)
    }

    /// `x = alpha x`. The 16-bit floats are computed in `f32`.
    ///
    /// Wraps `rocblas_sscal`, `rocblas_dscal`, `rocblas_cscal`, `rocblas_zscal` and
    /// `rocblas_scal_ex`.
    #[doc(alias("rocblas_sscal", "rocblas_sscal_batched", "rocblas_sscal_strided_batched"))]
    #[doc(alias("rocblas_sscal_64", "rocblas_sscal_batched_64"))]
    #[doc(alias("rocblas_sscal_strided_batched_64", "rocblas_dscal", "rocblas_dscal_batched"))]
    #[doc(alias("rocblas_dscal_strided_batched", "rocblas_dscal_64", "rocblas_dscal_batched_64"))]
    #[doc(alias("rocblas_dscal_strided_batched_64", "rocblas_cscal", "rocblas_cscal_batched"))]
    #[doc(alias("rocblas_cscal_strided_batched", "rocblas_cscal_64", "rocblas_cscal_batched_64"))]
    #[doc(alias("rocblas_cscal_strided_batched_64", "rocblas_zscal", "rocblas_zscal_batched"))]
    #[doc(alias("rocblas_zscal_strided_batched", "rocblas_zscal_64", "rocblas_zscal_batched_64"))]
    #[doc(alias("rocblas_zscal_strided_batched_64", "rocblas_scal_ex", "rocblas_scal_batched_ex"))]
    #[doc(alias("rocblas_scal_strided_batched_ex", "rocblas_scal_ex_64"))]
    #[doc(alias("rocblas_scal_batched_ex_64", "rocblas_scal_strided_batched_ex_64"))]
    pub fn scal<'a, T: Element>(
        &self,
        alpha: impl Into<Scalar<'a, T::Scalar>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        self.scale(row!(SCAL[T] or SCAL_EX), alpha.into().0, x.into().0)
    }

    /// `x = alpha x` for a real `alpha`, which is half the work for a complex `x`.
    ///
    /// Wraps `rocblas_csscal` and `rocblas_zdscal`.
    #[doc(alias("rocblas_csscal", "rocblas_csscal_batched", "rocblas_csscal_strided_batched"))]
    #[doc(alias("rocblas_csscal_64", "rocblas_csscal_batched_64"))]
    #[doc(alias("rocblas_csscal_strided_batched_64", "rocblas_zdscal", "rocblas_zdscal_batched"))]
    #[doc(alias("rocblas_zdscal_strided_batched", "rocblas_zdscal_64"))]
    #[doc(alias("rocblas_zdscal_batched_64", "rocblas_zdscal_strided_batched_64"))]
    pub fn scal_real<'a, T: Float>(
        &self,
        alpha: impl Into<Scalar<'a, T::Real>>,
        x: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        self.scale(row!(SCAL_REAL[T]), alpha.into().0, x.into().0)
    }

    /// `y = x`.
    ///
    /// Wraps `rocblas_scopy`, `rocblas_dcopy`, `rocblas_ccopy` and `rocblas_zcopy`.
    #[doc(alias("rocblas_scopy", "rocblas_scopy_batched", "rocblas_scopy_strided_batched"))]
    #[doc(alias("rocblas_scopy_64", "rocblas_scopy_batched_64"))]
    #[doc(alias("rocblas_scopy_strided_batched_64", "rocblas_dcopy", "rocblas_dcopy_batched"))]
    #[doc(alias("rocblas_dcopy_strided_batched", "rocblas_dcopy_64", "rocblas_dcopy_batched_64"))]
    #[doc(alias("rocblas_dcopy_strided_batched_64", "rocblas_ccopy", "rocblas_ccopy_batched"))]
    #[doc(alias("rocblas_ccopy_strided_batched", "rocblas_ccopy_64", "rocblas_ccopy_batched_64"))]
    #[doc(alias("rocblas_ccopy_strided_batched_64", "rocblas_zcopy", "rocblas_zcopy_batched"))]
    #[doc(alias("rocblas_zcopy_strided_batched", "rocblas_zcopy_64", "rocblas_zcopy_batched_64"))]
    #[doc(alias("rocblas_zcopy_strided_batched_64"))]
    pub fn copy<'a, T: Float>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        self.transfer(row!(COPY[T]), x.into().0, y.into().0)
    }

    /// Exchanges `x` and `y`.
    ///
    /// Wraps `rocblas_sswap`, `rocblas_dswap`, `rocblas_cswap` and `rocblas_zswap`.
    #[doc(alias("rocblas_sswap", "rocblas_sswap_batched", "rocblas_sswap_strided_batched"))]
    #[doc(alias("rocblas_sswap_64", "rocblas_sswap_batched_64"))]
    #[doc(alias("rocblas_sswap_strided_batched_64", "rocblas_dswap", "rocblas_dswap_batched"))]
    #[doc(alias("rocblas_dswap_strided_batched", "rocblas_dswap_64", "rocblas_dswap_batched_64"))]
    #[doc(alias("rocblas_dswap_strided_batched_64", "rocblas_cswap", "rocblas_cswap_batched"))]
    #[doc(alias("rocblas_cswap_strided_batched", "rocblas_cswap_64", "rocblas_cswap_batched_64"))]
    #[doc(alias("rocblas_cswap_strided_batched_64", "rocblas_zswap", "rocblas_zswap_batched"))]
    #[doc(alias("rocblas_zswap_strided_batched", "rocblas_zswap_64", "rocblas_zswap_batched_64"))]
    #[doc(alias("rocblas_zswap_strided_batched_64"))]
    pub fn swap<'a, T: Float>(
        &self,
        x: impl Into<VectorOut<'a, T>>,
        y: impl Into<VectorOut<'a, T>>,
    ) -> Result<()> {
        self.transfer(row!(SWAP[T]), x.into().0, y.into().0)
    }

    fn add(&self, routine: &Routine, alpha: Factor, x: Operand, y: Operand) -> Result<()> {
        let (count, _unit) = checked!(
            self,
            "axpy needs vectors of one length",
            x.len() == y.len(),
            [x, y]
        );
        let scalar = Ex(&Type(alpha.kind()));
        let args = [
            Size(y.len()),
            Arg::Factor(&alpha),
            scalar,
            Data(&x),
            Data(&y),
            Count,
            scalar,
        ];
        // SAFETY: both vectors have the length given.
        unsafe { self.run(routine, count, &args) }
    }

    fn scale(&self, routine: &Routine, alpha: Factor, x: Operand) -> Result<()> {
        let (count, _unit) = checked!(self, "", true, [x]);
        let scalar = Ex(&Type(alpha.kind()));
        let args = [
            Size(x.len()),
            Arg::Factor(&alpha),
            scalar,
            Data(&x),
            Count,
            scalar,
        ];
        // SAFETY: the length is the vector's.
        unsafe { self.run(routine, count, &args) }
    }

    fn transfer(&self, routine: &Routine, x: Operand, y: Operand) -> Result<()> {
        let (count, _unit) = checked!(
            self,
            "copy and swap need vectors of one length",
            x.len() == y.len(),
            [x, y]
        );
        // SAFETY: both vectors have the length given.
        unsafe { self.run(routine, count, &[Size(y.len()), Data(&x), Data(&y), Count]) }
    }
}
