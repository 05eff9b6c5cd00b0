//! Products of general matrices.

use super::{as_stored, summing};
use crate::error::ensure;
use crate::library::Kind;
use crate::library::operand::{Operand, checked};
use crate::library::scalar::Factor;
use crate::rocblas::call::Arg::{self, Count, Data, Ex, Flag, Size, Type};
use crate::rocblas::table::{self, Routine, Word, row};
use crate::rocblas::tuning::OWN_CHOICE;
use crate::rocblas::{Blas, Float, Gemm, MatrixIn, MatrixOut, MinPlus, Number, Scalar, Triangle};
use crate::sys::rocblas::{
    rocblas_geam_ex_operation, rocblas_geam_ex_operation_min_plus,
    rocblas_geam_ex_operation_plus_min, rocblas_gemm_algo_solution_index,
    rocblas_gemm_algo_standard, rocblas_gemm_flags_none,
};
use crate::tuning::is_refusal;
use crate::util::{end_example, example};
use crate::{Result, f16};

#[inline]
pub(in crate::rocblas) const fn gemm_row(input: Kind) -> Routine {
    match input {
        Kind::F32 | Kind::F64 | Kind::C32 | Kind::C64 => table::GEMM[input as usize],
        _ => table::GEMM_EX[0],
    }
}

/// What is to be done with a product.
pub(in crate::rocblas) enum Choice<'k> {
    /// Run the kernel that tuning chose for the product, or else the one that rocBLAS chooses.
    Best,
    /// Run the kernel that has this number.
    Only(i32),
    /// Run nothing, and list the kernels that can do it.
    List(&'k mut Vec<i32>),
}

fn is_product(a: &Operand<'_>, b: &Operand<'_>, c: &Operand<'_>) -> bool {
    let ((m, k), (rows, n)) = (a.dims(), b.dims());
    rows == k && c.dims() == (m, n)
}

#[rustfmt::skip::attributes(doc)]
impl Blas {
    /// `C = alpha A B + beta C`. If `beta` is 0, what `C` holds beforehand is ignored.
    ///
    /// | `A` and `B` | `C` | `alpha`, `beta` and the sums |
    /// |---|---|---|
    /// | any [`Float`] | the same | the same |
    /// | `f16` | `f16` or `f32` | `f32` |
    /// | `bf16` | `bf16` or `f32` | `f32` |
    /// | `i8` | `i32` | `i32` |
    ///
    /// Wraps `rocblas_sgemm`, `rocblas_dgemm`, `rocblas_cgemm`, `rocblas_zgemm`,
    /// `rocblas_sgemm_batched`, `rocblas_sgemm_strided_batched`, `rocblas_gemm_ex`,
    /// `rocblas_gemm_batched_ex` and `rocblas_gemm_strided_batched_ex`.
    ///
    #[doc = example!()]
    /// use rocmkit::rocblas::{Blas, Matrix, MatrixLayout, MatrixMut};
    /// use rocmkit::f16;
    ///
    /// // Attention scores for all heads at once, from tensors of [tokens, heads, width].
    /// let (tokens, heads, width) = (3, 2, 8);
    /// let q = stream.filled(tokens * heads * width, f16::ONE)?;
    /// let k = stream.filled(tokens * heads * width, f16::ONE)?;
    /// let mut scores = stream.alloc::<f32>(heads * tokens * tokens)?;
    ///
    /// let per_head = MatrixLayout::row_major(tokens, width)
    ///     .with_stride(heads * width)
    ///     .with_batch(heads, width);
    /// let squares = MatrixLayout::row_major(tokens, tokens).with_batch(heads, tokens * tokens);
    /// let (q, k) = (Matrix::new(&q, per_head)?, Matrix::new(&k, per_head)?);
    /// Blas::new(&stream)?.gemm(0.5, q, k.t(), 0.0, MatrixMut::new(&mut scores, squares)?)?;
    /// assert_eq!(stream.download(&scores)?, [4.0; 18]);
    #[doc = end_example!()]
    #[doc(alias("rocblas_sgemm", "rocblas_sgemm_batched", "rocblas_sgemm_strided_batched"))]
    #[doc(alias("rocblas_sgemm_64", "rocblas_sgemm_batched_64"))]
    #[doc(alias("rocblas_sgemm_strided_batched_64", "rocblas_dgemm", "rocblas_dgemm_batched"))]
    #[doc(alias("rocblas_dgemm_strided_batched", "rocblas_dgemm_64", "rocblas_dgemm_batched_64"))]
    #[doc(alias("rocblas_dgemm_strided_batched_64", "rocblas_cgemm", "rocblas_cgemm_batched"))]
    #[doc(alias("rocblas_cgemm_strided_batched", "rocblas_cgemm_64", "rocblas_cgemm_batched_64"))]
    #[doc(alias("rocblas_cgemm_strided_batched_64", "rocblas_zgemm", "rocblas_zgemm_batched"))]
    #[doc(alias("rocblas_zgemm_strided_batched", "rocblas_zgemm_64", "rocblas_zgemm_batched_64"))]
    #[doc(alias("rocblas_zgemm_strided_batched_64", "rocblas_gemm_ex", "rocblas_gemm_batched_ex"))]
    #[doc(alias("rocblas_gemm_strided_batched_ex", "rocblas_gemm_ex_64"))]
    #[doc(alias("rocblas_gemm_batched_ex_64", "rocblas_gemm_strided_batched_ex_64"))]
    pub fn gemm<'a, T: Gemm<O>, O: Number>(
        &self,
        alpha: impl Into<Scalar<'a, T::Scalar>>,
        a: impl Into<MatrixIn<'a, T>>,
        b: impl Into<MatrixIn<'a, T>>,
        beta: impl Into<Scalar<'a, T::Scalar>>,
        c: impl Into<MatrixOut<'a, O>>,
    ) -> Result<()> {
        let inputs = [a.into().0, b.into().0];
        let routine = &const { gemm_row(T::KIND) };
        self.general_mm(
            routine,
            alpha.into().0,
            inputs,
            beta.into().0,
            None,
            c.into().0,
        )
    }

    /// `D = alpha A B + beta C`, for the types of [`gemm`](Self::gemm). `C` and `D` must have the same
    /// order.
    ///
    /// Wraps `rocblas_gemm_ex`, `rocblas_gemm_batched_ex` and `rocblas_gemm_strided_batched_ex`.
    #[doc(alias("rocblas_gemm_ex", "rocblas_gemm_batched_ex"))]
    #[doc(alias("rocblas_gemm_strided_batched_ex"))]
    pub fn gemm_ex<'a, T: Gemm<O>, O: Number>(
        &self,
        alpha: impl Into<Scalar<'a, T::Scalar>>,
        a: impl Into<MatrixIn<'a, T>>,
        b: impl Into<MatrixIn<'a, T>>,
        beta: impl Into<Scalar<'a, T::Scalar>>,
        c: impl Into<MatrixIn<'a, O>>,
        d: impl Into<MatrixOut<'a, O>>,
    ) -> Result<()> {
        let inputs = [a.into().0, b.into().0];
        let (c, d) = (Some(c.into().0), d.into().0);
        self.general_mm(row!(GEMM_EX), alpha.into().0, inputs, beta.into().0, c, d)
    }

    /// [`gemm`](Self::gemm) with its sums in `f16`, which loses precision quickly.
    ///
    /// Wraps `rocblas_hgemm`, `rocblas_hgemm_batched` and `rocblas_hgemm_strided_batched`.
    #[doc(alias("rocblas_hgemm", "rocblas_hgemm_batched", "rocblas_hgemm_strided_batched"))]
    #[doc(alias("rocblas_hgemm_64", "rocblas_hgemm_batched_64"))]
    #[doc(alias("rocblas_hgemm_strided_batched_64"))]
    pub fn hgemm<'a>(
        &self,
        alpha: impl Into<Scalar<'a, f16>>,
        a: impl Into<MatrixIn<'a, f16>>,
        b: impl Into<MatrixIn<'a, f16>>,
        beta: impl Into<Scalar<'a, f16>>,
        c: impl Into<MatrixOut<'a, f16>>,
    ) -> Result<()> {
        let inputs = [a.into().0, b.into().0];
        self.general_mm(
            row!(HGEMM),
            alpha.into().0,
            inputs,
            beta.into().0,
            None,
            c.into().0,
        )
    }

    /// `C = alpha A B + beta C`, in one triangle of a square `C`.
    ///
    /// Wraps `rocblas_sgemmt`, `rocblas_dgemmt`, `rocblas_cgemmt` and `rocblas_zgemmt`.
    #[doc(alias("rocblas_sgemmt", "rocblas_sgemmt_batched", "rocblas_sgemmt_strided_batched"))]
    #[doc(alias("rocblas_sgemmt_64", "rocblas_sgemmt_batched_64"))]
    #[doc(alias("rocblas_sgemmt_strided_batched_64", "rocblas_dgemmt", "rocblas_dgemmt_batched"))]
    #[doc(alias("rocblas_dgemmt_strided_batched", "rocblas_dgemmt_64"))]
    #[doc(alias("rocblas_dgemmt_batched_64", "rocblas_dgemmt_strided_batched_64"))]
    #[doc(alias("rocblas_cgemmt", "rocblas_cgemmt_batched", "rocblas_cgemmt_strided_batched"))]
    #[doc(alias("rocblas_cgemmt_64", "rocblas_cgemmt_batched_64"))]
    #[doc(alias("rocblas_cgemmt_strided_batched_64", "rocblas_zgemmt", "rocblas_zgemmt_batched"))]
    #[doc(alias("rocblas_zgemmt_strided_batched", "rocblas_zgemmt_64"))]
    #[doc(alias("rocblas_zgemmt_batched_64", "rocblas_zgemmt_strided_batched_64"))]
    pub fn gemmt<'a, T: Float>(
        &self,
        triangle: Triangle,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        b: impl Into<MatrixIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        c: impl Into<MatrixOut<'a, T>>,
    ) -> Result<()> {
        let operands = [a.into().0, b.into().0, c.into().0];
        self.triangle_of_mm(
            row!(GEMMT[T]),
            triangle,
            [alpha.into().0, beta.into().0],
            operands,
        )
    }

    /// `C[i, j] = min(beta C[i, j], alpha (A[i, k] + B[k, j]) for each k)`: a step of shortest paths.
    /// It takes no batch.
    ///
    /// Wraps `rocblas_geam_ex`.
    #[doc(alias("rocblas_geam_ex"))]
    pub fn min_plus<'a, T: MinPlus>(
        &self,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        b: impl Into<MatrixIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        c: impl Into<MatrixOut<'a, T>>,
    ) -> Result<()> {
        let operands = [a.into().0, b.into().0, c.into().0];
        let scalars = [alpha.into().0, beta.into().0];
        self.semiring_mm(
            row!(GEAM_EX),
            rocblas_geam_ex_operation_min_plus,
            scalars,
            operands,
        )
    }

    /// `C[i, j] = beta C[i, j] + the sum over k of min(alpha A[i, k], alpha B[k, j])`.
    /// It takes no batch.
    ///
    /// Wraps `rocblas_geam_ex`.
    #[doc(alias("rocblas_geam_ex"))]
    pub fn plus_min<'a, T: MinPlus>(
        &self,
        alpha: impl Into<Scalar<'a, T>>,
        a: impl Into<MatrixIn<'a, T>>,
        b: impl Into<MatrixIn<'a, T>>,
        beta: impl Into<Scalar<'a, T>>,
        c: impl Into<MatrixOut<'a, T>>,
    ) -> Result<()> {
        let operands = [a.into().0, b.into().0, c.into().0];
        let scalars = [alpha.into().0, beta.into().0];
        self.semiring_mm(
            row!(GEAM_EX),
            rocblas_geam_ex_operation_plus_min,
            scalars,
            operands,
        )
    }

    /// Enqueues a general product. If there is an `addend`, `routine` must be `gemm_ex`.
    pub(in crate::rocblas) fn general_mm(
        &self,
        routine: &Routine,
        alpha: Factor,
        [a, b]: [Operand; 2],
        beta: Factor,
        addend: Option<Operand>,
        result: Operand,
    ) -> Result<()> {
        self.product(routine, [alpha, beta], [a, b], addend, result, Choice::Best)
    }

    pub(in crate::rocblas) fn product(
        &self,
        routine: &Routine,
        [alpha, beta]: [Factor; 2],
        [a, b]: [Operand; 2],
        addend: Option<Operand>,
        result: Operand,
        choice: Choice,
    ) -> Result<()> {
        let fits = is_product(&a, &b, &result);
        let (count, _unit) = if let Some(c) = &addend {
            let rule = "gemm_ex needs `a` of m x k, `b` of k x n, and `c` and `d` of m x n";
            let d = &result;
            let begun = checked!(self, rule, fits && c.dims() == d.dims(), [a, b, c, d]);
            ensure!(
                c.row_major() == d.row_major() && !c.conjugate,
                "gemm_ex needs `c` in the same order as `d`, and not conjugated"
            );
            begun
        } else {
            let c = &result;
            checked!(
                self,
                "gemm needs `a` of m x k, `b` of k x n and `c` of m x n",
                fits,
                [a, b, c]
            )
        };
        // If rocBLAS finds no kernel for `i8`, it prints the device pointers as strings, and so
        // crashes the process. Refuse the strides for which it has none.
        if a.kind == Kind::I8 {
            for matrix in [&a, &b, &result] {
                matrix.check_tile_offsets("a matrix in a gemm of `i8`")?;
            }
        }
        // rocBLAS chooses a kernel by the stride of `d` alone, and that kernel could read the wrong
        // elements of `c`.
        if let Some(c) = addend.as_ref().filter(|c| c.shape.ld > result.shape.ld) {
            c.check_tile_offsets("a `c` that is spaced more widely than `d`")?;
        }
        let tuned = match &addend {
            Some(c) if c.is_list() => OWN_CHOICE,
            _ => (self.0.handle().tuned).kernel(alpha.kind(), [&a, &b, &result]),
        };
        let (alpha, beta) = self.fetched(alpha, beta)?;
        let (a, b) = self.factors(a, b, &result)?;
        let call = |routine: &Routine, algo, [x, y, z]: [Arg; 3]| {
            #[rustfmt::skip]
            let args = [
                Flag(a.operation()), Flag(b.operation()),
                Size(result.shape.inner), Size(result.shape.outer), Size(a.dims().1),
                Arg::Factor(&alpha), Data(&a), Data(&b), Arg::Factor(&beta),
                Ex(&Data(addend.as_ref().unwrap_or(&result))), Data(&result), Count,
                Ex(&Type(alpha.kind())), Ex(&Flag(algo)), Ex(&x), Ex(&y), Ex(&z),
            ];
            // SAFETY: with their transpose flags applied, the factors multiply to the shape that
            // the addend and the result are stored in. rocBLAS allows those two to be the same. It
            // refuses a kernel that does not fit, and is told how long a list of kernels may be.
            unsafe { self.run(routine, count, &args) }
        };
        let (flags, by_number) = (
            Flag(rocblas_gemm_flags_none),
            rocblas_gemm_algo_solution_index,
        );
        let run = |kernel| {
            let rest = [Arg::Raw(Word::Kernel(kernel)), flags, Arg::Nothing];
            match kernel {
                OWN_CHOICE => call(routine, rocblas_gemm_algo_standard, rest),
                // A chosen kernel goes to the 32-bit function. A `_64` function works in parts, and
                // could refuse the kernel after it has done the first.
                _ => call(&row!(GEMM_EX).narrow(), by_number, rest),
            }
        };
        match choice {
            Choice::Best => match run(tuned) {
                Err(error) if tuned != OWN_CHOICE && is_refusal(&error) => run(OWN_CHOICE),
                done => done,
            },
            Choice::Only(kernel) => run(kernel),
            Choice::List(kernels) => {
                let list = |list: *mut i32, len: *mut i32| {
                    let [list, len] = [list, len].map(|place| Arg::Raw(Word::pointer(place)));
                    call(row!(GEMM_EX_KERNELS), by_number, [flags, list, len])
                };
                let mut len = 0;
                list(std::ptr::null_mut(), &raw mut len)?;
                kernels.resize(len.try_into().unwrap_or(0), OWN_CHOICE);
                list(kernels.as_mut_ptr(), &raw mut len)
            }
        }
    }

    fn triangle_of_mm(
        &self,
        routine: &Routine,
        triangle: Triangle,
        [alpha, beta]: [Factor; 2],
        [a, b, c]: [Operand; 3],
    ) -> Result<()> {
        let rule = "gemmt needs `a` of n x k, `b` of k x n and `c` of n x n";
        let (count, _unit) = checked!(
            self,
            rule,
            is_product(&a, &b, &c) && c.dims().0 == c.dims().1,
            [a, b, c]
        );
        let (alpha, beta) = self.fetched(alpha, beta)?;
        let (a, b) = self.factors(a, b, &c)?;
        #[rustfmt::skip]
        let args = [
            Flag(triangle.of(&c)), Flag(a.operation()), Flag(b.operation()),
            Size(c.dims().0), Size(a.dims().1),
            Arg::Factor(&alpha), Data(&a), Data(&b), Arg::Factor(&beta), Data(&c), Count,
        ];
        let routine = &summing(routine, a.dims().1);
        // SAFETY: with their transpose flags applied, the factors multiply to the shape of `c`.
        unsafe { self.run(routine, count, &args) }
    }

    fn semiring_mm(
        &self,
        routine: &Routine,
        operation: rocblas_geam_ex_operation,
        [alpha, beta]: [Factor; 2],
        [a, b, c]: [Operand; 3],
    ) -> Result<()> {
        let rule = "min_plus and plus_min need `a` of m x k, `b` of k x n and `c` of m x n";
        let (count, _unit) = checked!(self, rule, is_product(&a, &b, &c), [a, b, c]);
        let (alpha, beta) = self.fetched(alpha, beta)?;
        let (a, b) = self.factors(a, b, &c)?;
        #[rustfmt::skip]
        let args = [
            Flag(a.operation()), Flag(b.operation()),
            Size(c.shape.inner), Size(c.shape.outer), Size(a.dims().1),
            Arg::Factor(&alpha), Data(&a), Data(&b), Arg::Factor(&beta), Data(&c), Data(&c),
            Type(c.kind), Flag(operation),
        ];
        // SAFETY: with their transpose flags applied, the factors multiply to the shape that `c` is
        // stored in. rocBLAS allows `c` to be both read and written.
        unsafe { self.run(routine, count, &args) }
    }

    /// The two factors as rocBLAS is to see them. If `c` is row-major, they are `Bᵀ` and `Aᵀ`.
    fn factors<'a>(
        &self,
        a: Operand<'a>,
        b: Operand<'a>,
        c: &Operand,
    ) -> Result<(Operand<'a>, Operand<'a>)> {
        let (a, b) = if c.row_major() { (b, a) } else { (a, b) };
        Ok((
            self.describable(as_stored(a, c))?,
            self.describable(as_stored(b, c))?,
        ))
    }
}
