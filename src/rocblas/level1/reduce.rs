//! Dot products, norms and extremes.

use crate::library::Kind;
use crate::library::operand::{Operand, checked};
use crate::rocblas::call::Arg::{Count, Data, Ex, Results, Size, Type};
use crate::rocblas::table::{self, Routine, row};
use crate::rocblas::{Blas, Dot, Element, Float, Index, IndexWidth, Number, VectorIn, VectorOut};
use crate::util::{end_example, example};
use crate::{Result, SliceMut, f16};

/// The routine for a dot product of these types. Among the 16-bit floats, only the unconjugated
/// `dot` of `bf16` has a function of its own that sums in `f32`.
#[inline]
const fn dot_row(input: Kind, output: Kind, conjugate: bool) -> Routine {
    let is_mixed = input.is_half() || input as usize != output as usize;
    match (input, is_mixed, conjugate) {
        (Kind::Bf16, _, false) => table::BFDOT[0],
        (_, true, false) => table::DOT_EX[0],
        (_, true, true) => table::DOTC_EX[0],
        (_, false, false) => table::DOTU[input as usize],
        (_, false, true) => table::DOTC[input as usize],
    }
}

fn cells<'a, T: Number>(results: impl Into<SliceMut<'a, T>>) -> Operand<'a> {
    VectorOut::from(results.into()).0.cells()
}

#[rustfmt::skip::attributes(doc)]
impl Blas {
    /// Waits for `xᵀ y`, with neither conjugated. The 16-bit floats are summed in `f32`.
    ///
    /// Wraps `rocblas_sdot`, `rocblas_ddot`, `rocblas_cdotu`, `rocblas_zdotu`, `rocblas_bfdot` and
    /// `rocblas_dot_ex`.
    #[doc(alias("rocblas_sdot", "rocblas_ddot", "rocblas_cdotu"))]
    #[doc(alias("rocblas_zdotu", "rocblas_bfdot", "rocblas_dot_ex"))]
    pub fn dot<'a, T: Element>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        y: impl Into<VectorIn<'a, T>>,
    ) -> Result<T> {
        self.fetch(|result| self.dot_into::<T, T>(x.into(), y.into(), result))
    }

    /// [`dot`](Self::dot), with a result on the device for each member of the batch. `f32` vectors
    /// may be summed in `f64`, into `f64` results.
    ///
    /// Wraps `rocblas_sdot_strided_batched`, `rocblas_sdot_batched`,
    /// `rocblas_dot_strided_batched_ex` and `rocblas_dot_batched_ex`.
    ///
    #[doc = example!()]
    /// let blas = rocmkit::rocblas::Blas::new(&stream)?;
    /// let keys = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    /// let query = stream.upload(&[1.0f32, 10.0])?;
    /// let mut scores = stream.alloc::<f32>(3)?;
    /// let keys = rocmkit::Matrix::row_major(&keys, 3, 2)?;
    /// blas.dot_into(keys.row_batch()?, &query, &mut scores)?;
    /// assert_eq!(stream.download(&scores)?, [21.0, 43.0, 65.0]);
    #[doc = end_example!()]
    #[doc(alias("rocblas_sdot", "rocblas_sdot_batched", "rocblas_sdot_strided_batched"))]
    #[doc(alias("rocblas_sdot_64", "rocblas_sdot_batched_64", "rocblas_sdot_strided_batched_64"))]
    #[doc(alias("rocblas_ddot", "rocblas_ddot_batched", "rocblas_ddot_strided_batched"))]
    #[doc(alias("rocblas_ddot_64", "rocblas_ddot_batched_64", "rocblas_ddot_strided_batched_64"))]
    #[doc(alias("rocblas_cdotu", "rocblas_cdotu_batched", "rocblas_cdotu_strided_batched"))]
    #[doc(alias("rocblas_cdotu_64", "rocblas_cdotu_batched_64"))]
    #[doc(alias("rocblas_cdotu_strided_batched_64", "rocblas_zdotu", "rocblas_zdotu_batched"))]
    #[doc(alias("rocblas_zdotu_strided_batched", "rocblas_zdotu_64", "rocblas_zdotu_batched_64"))]
    #[doc(alias("rocblas_zdotu_strided_batched_64", "rocblas_bfdot", "rocblas_bfdot_batched"))]
    #[doc(alias("rocblas_bfdot_strided_batched", "rocblas_bfdot_64", "rocblas_bfdot_batched_64"))]
    #[doc(alias("rocblas_bfdot_strided_batched_64", "rocblas_dot_ex", "rocblas_dot_batched_ex"))]
    #[doc(alias("rocblas_dot_strided_batched_ex", "rocblas_dot_ex_64"))]
    #[doc(alias("rocblas_dot_batched_ex_64", "rocblas_dot_strided_batched_ex_64"))]
    pub fn dot_into<'a, 'r, T: Dot<O>, O: Number>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        y: impl Into<VectorIn<'a, T>>,
        results: impl Into<SliceMut<'r, O>>,
    ) -> Result<()> {
        let routine = &const { dot_row(T::KIND, O::KIND, false) };
        self.inner_product(routine, x.into().0, y.into().0, cells(results))
    }

    /// Waits for `xᴴ y`, with `x` conjugated. For a real type it is [`dot`](Self::dot).
    ///
    /// Wraps `rocblas_cdotc`, `rocblas_zdotc` and `rocblas_dotc_ex`.
    #[doc(alias("rocblas_cdotc", "rocblas_zdotc", "rocblas_dotc_ex"))]
    pub fn dotc<'a, T: Element>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        y: impl Into<VectorIn<'a, T>>,
    ) -> Result<T> {
        self.fetch(|result| self.dotc_into::<T, T>(x.into(), y.into(), result))
    }

    /// [`dotc`](Self::dotc), with a result on the device for each member of the batch.
    ///
    /// Wraps `rocblas_cdotc`, `rocblas_zdotc` and `rocblas_dotc_ex`.
    #[doc(alias("rocblas_cdotc", "rocblas_cdotc_batched", "rocblas_cdotc_strided_batched"))]
    #[doc(alias("rocblas_cdotc_64", "rocblas_cdotc_batched_64"))]
    #[doc(alias("rocblas_cdotc_strided_batched_64", "rocblas_zdotc", "rocblas_zdotc_batched"))]
    #[doc(alias("rocblas_zdotc_strided_batched", "rocblas_zdotc_64", "rocblas_zdotc_batched_64"))]
    #[doc(alias("rocblas_zdotc_strided_batched_64", "rocblas_dotc_ex", "rocblas_dotc_batched_ex"))]
    #[doc(alias("rocblas_dotc_strided_batched_ex", "rocblas_dotc_ex_64"))]
    #[doc(alias("rocblas_dotc_batched_ex_64", "rocblas_dotc_strided_batched_ex_64"))]
    pub fn dotc_into<'a, 'r, T: Dot<O>, O: Number>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        y: impl Into<VectorIn<'a, T>>,
        results: impl Into<SliceMut<'r, O>>,
    ) -> Result<()> {
        let routine = &const { dot_row(T::KIND, O::KIND, true) };
        self.inner_product(routine, x.into().0, y.into().0, cells(results))
    }

    /// [`dot_into`](Self::dot_into), summed in `f16`.
    ///
    /// Wraps `rocblas_hdot`.
    #[doc(alias("rocblas_hdot", "rocblas_hdot_batched", "rocblas_hdot_strided_batched"))]
    #[doc(alias("rocblas_hdot_64", "rocblas_hdot_batched_64", "rocblas_hdot_strided_batched_64"))]
    pub fn hdot_into<'a, 'r>(
        &self,
        x: impl Into<VectorIn<'a, f16>>,
        y: impl Into<VectorIn<'a, f16>>,
        results: impl Into<SliceMut<'r, f16>>,
    ) -> Result<()> {
        self.inner_product(row!(HDOT), x.into().0, y.into().0, cells(results))
    }

    /// Waits for the Euclidean norm of `x`.
    ///
    /// rocBLAS squares each element in its own type, unscaled, so an `f16` of 256 or more makes the
    /// norm infinite. The squares of 16-bit floats are summed in `f32`.
    ///
    /// Wraps `rocblas_snrm2`, `rocblas_dnrm2`, `rocblas_scnrm2`, `rocblas_dznrm2` and
    /// `rocblas_nrm2_ex`.
    #[doc(alias("rocblas_snrm2", "rocblas_dnrm2", "rocblas_scnrm2"))]
    #[doc(alias("rocblas_dznrm2", "rocblas_nrm2_ex"))]
    pub fn nrm2<'a, T: Element>(&self, x: impl Into<VectorIn<'a, T>>) -> Result<T::Real> {
        self.fetch(|result| self.nrm2_into::<T>(x.into(), result))
    }

    /// [`nrm2`](Self::nrm2), with a result on the device for each member of the batch.
    ///
    /// Wraps `rocblas_snrm2`, `rocblas_dnrm2`, `rocblas_scnrm2`, `rocblas_dznrm2` and
    /// `rocblas_nrm2_ex`.
    #[doc(alias("rocblas_snrm2", "rocblas_snrm2_batched", "rocblas_snrm2_strided_batched"))]
    #[doc(alias("rocblas_snrm2_64", "rocblas_snrm2_batched_64"))]
    #[doc(alias("rocblas_snrm2_strided_batched_64", "rocblas_dnrm2", "rocblas_dnrm2_batched"))]
    #[doc(alias("rocblas_dnrm2_strided_batched", "rocblas_dnrm2_64", "rocblas_dnrm2_batched_64"))]
    #[doc(alias("rocblas_dnrm2_strided_batched_64", "rocblas_scnrm2", "rocblas_scnrm2_batched"))]
    #[doc(alias("rocblas_scnrm2_strided_batched", "rocblas_scnrm2_64"))]
    #[doc(alias("rocblas_scnrm2_batched_64", "rocblas_scnrm2_strided_batched_64"))]
    #[doc(alias("rocblas_dznrm2", "rocblas_dznrm2_batched", "rocblas_dznrm2_strided_batched"))]
    #[doc(alias("rocblas_dznrm2_64", "rocblas_dznrm2_batched_64"))]
    #[doc(alias("rocblas_dznrm2_strided_batched_64", "rocblas_nrm2_ex", "rocblas_nrm2_batched_ex"))]
    #[doc(alias("rocblas_nrm2_strided_batched_ex", "rocblas_nrm2_ex_64"))]
    #[doc(alias("rocblas_nrm2_batched_ex_64", "rocblas_nrm2_strided_batched_ex_64"))]
    pub fn nrm2_into<'a, 'r, T: Element>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        results: impl Into<SliceMut<'r, T::Real>>,
    ) -> Result<()> {
        self.reduce(row!(NRM2[T] or NRM2_EX), x.into().0, cells(results))
    }

    /// Waits for the sum of `|re| + |im|` over `x`.
    ///
    /// Wraps `rocblas_sasum`, `rocblas_dasum`, `rocblas_scasum` and `rocblas_dzasum`.
    #[doc(alias("rocblas_sasum", "rocblas_dasum", "rocblas_scasum"))]
    #[doc(alias("rocblas_dzasum"))]
    pub fn asum<'a, T: Float>(&self, x: impl Into<VectorIn<'a, T>>) -> Result<T::Real> {
        self.fetch(|result| self.asum_into::<T>(x.into(), result))
    }

    /// [`asum`](Self::asum), with a result on the device for each member of the batch.
    ///
    /// Wraps `rocblas_sasum`, `rocblas_dasum`, `rocblas_scasum` and `rocblas_dzasum`.
    #[doc(alias("rocblas_sasum", "rocblas_sasum_batched", "rocblas_sasum_strided_batched"))]
    #[doc(alias("rocblas_sasum_64", "rocblas_sasum_batched_64"))]
    #[doc(alias("rocblas_sasum_strided_batched_64", "rocblas_dasum", "rocblas_dasum_batched"))]
    #[doc(alias("rocblas_dasum_strided_batched", "rocblas_dasum_64", "rocblas_dasum_batched_64"))]
    #[doc(alias("rocblas_dasum_strided_batched_64", "rocblas_scasum", "rocblas_scasum_batched"))]
    #[doc(alias("rocblas_scasum_strided_batched", "rocblas_scasum_64"))]
    #[doc(alias("rocblas_scasum_batched_64", "rocblas_scasum_strided_batched_64"))]
    #[doc(alias("rocblas_dzasum", "rocblas_dzasum_batched", "rocblas_dzasum_strided_batched"))]
    #[doc(alias("rocblas_dzasum_64", "rocblas_dzasum_batched_64"))]
    #[doc(alias("rocblas_dzasum_strided_batched_64"))]
    pub fn asum_into<'a, 'r, T: Float>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        results: impl Into<SliceMut<'r, T::Real>>,
    ) -> Result<()> {
        self.reduce(row!(ASUM[T]), x.into().0, cells(results))
    }

    /// Waits for the index, from 0, of the first element with the largest `|re| + |im|`. An empty
    /// vector has none.
    ///
    /// Wraps `rocblas_isamax`, `rocblas_idamax`, `rocblas_icamax` and `rocblas_izamax`.
    #[doc(alias("rocblas_isamax", "rocblas_idamax", "rocblas_icamax"))]
    #[doc(alias("rocblas_izamax"))]
    pub fn iamax<'a, T: Float>(&self, x: impl Into<VectorIn<'a, T>>) -> Result<Option<usize>> {
        self.position(row!(IAMAX[T]), x.into().0)
    }

    /// [`iamax`](Self::iamax), with a result on the device for each member of the batch. As in
    /// BLAS, these count from 1, and 0 stands for an empty vector.
    ///
    /// Wraps `rocblas_isamax`, `rocblas_idamax`, `rocblas_icamax` and `rocblas_izamax`.
    #[doc(alias("rocblas_isamax", "rocblas_isamax_batched", "rocblas_isamax_strided_batched"))]
    #[doc(alias("rocblas_isamax_64", "rocblas_isamax_batched_64"))]
    #[doc(alias("rocblas_isamax_strided_batched_64", "rocblas_idamax", "rocblas_idamax_batched"))]
    #[doc(alias("rocblas_idamax_strided_batched", "rocblas_idamax_64"))]
    #[doc(alias("rocblas_idamax_batched_64", "rocblas_idamax_strided_batched_64"))]
    #[doc(alias("rocblas_icamax", "rocblas_icamax_batched", "rocblas_icamax_strided_batched"))]
    #[doc(alias("rocblas_icamax_64", "rocblas_icamax_batched_64"))]
    #[doc(alias("rocblas_icamax_strided_batched_64", "rocblas_izamax", "rocblas_izamax_batched"))]
    #[doc(alias("rocblas_izamax_strided_batched", "rocblas_izamax_64"))]
    #[doc(alias("rocblas_izamax_batched_64", "rocblas_izamax_strided_batched_64"))]
    pub fn iamax_one_based_into<'a, 'r, T: Float, I: Index>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        results: impl Into<SliceMut<'r, I>>,
    ) -> Result<()> {
        self.reduce(row!(IAMAX[T]), x.into().0, cells(results))
    }

    /// Waits for the index, from 0, of the first element with the smallest `|re| + |im|`. An empty
    /// vector has none.
    ///
    /// Wraps `rocblas_isamin`, `rocblas_idamin`, `rocblas_icamin` and `rocblas_izamin`.
    #[doc(alias("rocblas_isamin", "rocblas_idamin", "rocblas_icamin"))]
    #[doc(alias("rocblas_izamin"))]
    pub fn iamin<'a, T: Float>(&self, x: impl Into<VectorIn<'a, T>>) -> Result<Option<usize>> {
        self.position(row!(IAMIN[T]), x.into().0)
    }

    /// [`iamin`](Self::iamin), with a result on the device for each member of the batch. As in
    /// BLAS, these count from 1, and 0 stands for an empty vector.
    ///
    /// Wraps `rocblas_isamin`, `rocblas_idamin`, `rocblas_icamin` and `rocblas_izamin`.
    #[doc(alias("rocblas_isamin", "rocblas_isamin_batched", "rocblas_isamin_strided_batched"))]
    #[doc(alias("rocblas_isamin_64", "rocblas_isamin_batched_64"))]
    #[doc(alias("rocblas_isamin_strided_batched_64", "rocblas_idamin", "rocblas_idamin_batched"))]
    #[doc(alias("rocblas_idamin_strided_batched", "rocblas_idamin_64"))]
    #[doc(alias("rocblas_idamin_batched_64", "rocblas_idamin_strided_batched_64"))]
    #[doc(alias("rocblas_icamin", "rocblas_icamin_batched", "rocblas_icamin_strided_batched"))]
    #[doc(alias("rocblas_icamin_64", "rocblas_icamin_batched_64"))]
    #[doc(alias("rocblas_icamin_strided_batched_64", "rocblas_izamin", "rocblas_izamin_batched"))]
    #[doc(alias("rocblas_izamin_strided_batched", "rocblas_izamin_64"))]
    #[doc(alias("rocblas_izamin_batched_64", "rocblas_izamin_strided_batched_64"))]
    pub fn iamin_one_based_into<'a, 'r, T: Float, I: Index>(
        &self,
        x: impl Into<VectorIn<'a, T>>,
        results: impl Into<SliceMut<'r, I>>,
    ) -> Result<()> {
        self.reduce(row!(IAMIN[T]), x.into().0, cells(results))
    }

    /// Runs `work` on one element of device memory, and downloads that. So rocBLAS is never given a
    /// host pointer to write.
    fn fetch<T: Number>(&self, work: impl FnOnce(SliceMut<'_, T>) -> Result<()>) -> Result<T> {
        (self.stream().refuse_capture("a result on the host"))
            .map_err(|error| error.with_remedy("use the routine's `_into` form"))?;
        let mut result = self.stream().alloc(1)?;
        work(result.as_slice_mut())?;
        let mut value = [T::zeroed()];
        self.stream().download_into(&result, &mut value)?;
        Ok(value[0])
    }

    fn position(&self, routine: &Routine, x: Operand) -> Result<Option<usize>> {
        let is_small = x.len().max(x.shape.ld) < crate::rocblas::call::LARGE_SIZE;
        let one_based = if is_small && self.index_width() == IndexWidth::Auto {
            self.fetch::<i32>(|result| self.reduce(routine, x, cells(result)))?
                .into()
        } else {
            self.fetch::<i64>(|result| self.reduce(routine, x, cells(result)))?
        };
        Ok(usize::try_from(one_based - 1).ok())
    }

    fn inner_product(
        &self,
        routine: &Routine,
        x: Operand,
        y: Operand,
        results: Operand,
    ) -> Result<()> {
        let (count, _unit) = checked!(
            self,
            "dot needs vectors of one length",
            x.len() == y.len(),
            [x, y, results]
        );
        let sum = Type(if results.kind.is_half() {
            Kind::F32
        } else {
            results.kind
        });
        #[rustfmt::skip]
        let args = [
            Size(x.len()), Data(&x), Data(&y), Count,
            Results(&results), Ex(&Type(results.kind)), Ex(&sum),
        ];
        // SAFETY: both vectors have the length given, and there is a result for each member.
        unsafe { self.run(routine, count, &args) }
    }

    fn reduce(&self, routine: &Routine, x: Operand, results: Operand) -> Result<()> {
        let (count, _unit) = checked!(self, "", true, [x, results]);
        #[rustfmt::skip]
        let args = [
            Size(x.len()), Data(&x), Count,
            Results(&results), Ex(&Type(results.kind)), Ex(&Type(Kind::F32)),
        ];
        // SAFETY: the length is the vector's, and there is a result for each member.
        unsafe { self.run(routine, count, &args) }
    }
}
