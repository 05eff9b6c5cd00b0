//! Routines against other threads' graphs and callbacks, and releases that must wait.

use crate::device::*;
use crate::handles::*;
use crate::interrupt::*;
use rocmkit::rocsparse::{Csc, Csr, Diagonal, Sparse, SparseIn, Triangle};
use rocmkit::{Buffer, Complex, Matrix, MatrixMut, Result};

type Number = Complex<f32>;

/// Runs `routine`, which writes its one element to `y`, on the conjugate of `[i]`. That is made in
/// a step of its own. A graph makes the matrix `[2i]`, and `y` 7.
fn reads_and_writes_at_once(
    routine: impl Fn(&Sparse, SparseIn<Number>, &mut Buffer<Number>) -> Result<()>,
) -> Result<()> {
    let sparse = sparse();
    let stream = sparse.stream();
    at_each_step(|nth| {
        let mut a = Csr::new(stream, 1, 1, &[0, 1], &[0], &[Number::I])?;
        let mut y = stream.zeros(1)?;
        let graph = stream.capture(|stream| {
            stream.fill(a.values_mut(), 2.0 * Number::I)?;
            stream.fill(&mut y, Number::from(7.0))
        })?;
        let Some(()) = launch_during(&graph, stream, nth, || routine(&sparse, a.h().t(), &mut y))?
        else {
            return Ok(None);
        };
        let y = stream.download(&y)?[0];
        assert!(y == 7.0.into() || y == -2.0 * Number::I, "{y}");
        Ok(Some(()))
    })
}

/// Runs `routine` on `[1]` and `[2]`, which a graph makes `[10]` and `[20]`. The first is converted
/// to rows in a step of its own.
fn reads_both_at_once(
    [before, after]: [f32; 2],
    routine: impl Fn(&Sparse, &Csc<f32>, &Csr<f32>) -> Result<Csr<f32>>,
) -> Result<()> {
    let sparse = sparse();
    let stream = sparse.stream();
    at_each_step(|nth| {
        let mut a = Csc::new(stream, 1, 1, &[0, 1], &[0], &[1.0])?;
        let mut b = Csr::new(stream, 1, 1, &[0, 1], &[0], &[2.0])?;
        let graph = stream.capture(|stream| {
            stream.fill(a.values_mut(), 10.0)?;
            stream.fill(b.values_mut(), 20.0)
        })?;
        let Some(c) = launch_during(&graph, stream, nth, || routine(&sparse, &a, &b))? else {
            return Ok(None);
        };
        let c = stream.download(c.values())?[0];
        assert!(c == before || c == after, "{c}");
        Ok(Some(()))
    })
}

rocsparse_tests! {
    fn no_graph_comes_inside_a_product_with_a_vector() {
        reads_and_writes_at_once(|sparse, a, y| {
            let x = sparse.stream().filled(1, Number::ONE)?;
            sparse.spmv(Number::ONE, a, &x, Number::ZERO, y)
        })
    }

    fn no_graph_comes_inside_a_conversion_to_dense() {
        reads_and_writes_at_once(|sparse, a, y| sparse.to_dense(a, MatrixMut::col_major(y, 1, 1)?))
    }

    fn a_sparse_sum_reads_both_matrices_at_one_moment() {
        reads_both_at_once([3.0, 30.0], |sparse, a, b| sparse.spgeam(1.0, a, 1.0, b))
    }

    fn a_sparse_product_reads_both_matrices_at_one_moment() {
        reads_both_at_once([2.0, 200.0], |sparse, a, b| sparse.spgemm(1.0, a, b))
    }

    fn a_callback_is_refused_while_the_handle_waits_for_it() {
        let sparse = sparse();
        let (x, theirs) = (sparse.stream().zeros::<f32>(1)?, sparse.clone());
        let waiting = || sparse.dense_to_csr(Matrix::col_major(&x, 1, 1)?).map(drop);
        assert_refused_in_a_callback(sparse.stream(), move || theirs.version().map(drop), waiting)
    }

    fn a_handle_and_an_analysis_dropped_in_a_capture_are_freed_after_it() {
        if !is_alone(&[]) {
            return Ok(());
        }
        let stream = crate::support::stream();
        let a = Csr::new(&stream, 1, 1, &[0, 1], &[0], &[1.0f32])?;
        assert_freed_after_a_capture(&stream, || {
            let lower = Sparse::new(&stream)?.triangular(Triangle::Lower, Diagonal::Unit, &a)?;
            assert!(!lower.as_raw().is_null());
            Ok(lower)
        })
    }
}
