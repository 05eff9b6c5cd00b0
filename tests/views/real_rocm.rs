//! Arrays and converted views as the arguments of AMD's libraries.

#![cfg(all(
    not(windows),
    feature = "rocfft",
    feature = "rocsolver",
    feature = "rocsparse"
))]

use crate::stream;
use crate::support::assert_refused;
use rocmkit::hip::{MatrixLayout, VectorLayout};
use rocmkit::miopen::{Miopen, Tensor, TensorMut};
use rocmkit::rocblas::Blas;
use rocmkit::rocfft::{InPlacePlan, Transform};
use rocmkit::rocsolver::Solver;
use rocmkit::rocsparse::{Csr, Diagonal, Sparse, Triangle};
use rocmkit::{Array, Complex, Matrix, MatrixMut, Result, Vector, VectorMut};

/// Too short for BLAS, plain, and too long for any library's integers.
const UNUSED_STRIDES: [usize; 4] = [0, 1, 1 << 40, usize::MAX];

#[test]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn rocblas_takes_arrays() -> Result<()> {
    let stream = stream();
    let blas = Blas::new(&stream)?;
    let a = Array::upload(&stream, &[1.0f32, 2.0, 3.0, 4.0], [2, 2])?;
    let mut other = Array::filled(&stream, [2, 2], 10.0)?;
    blas.axpy(1.0, &a, &mut other)?;
    assert_eq!(other.to_vec()?, [11.0, 12.0, 13.0, 14.0]);
    blas.scal(&a.flat().sum_axis(0)?, &mut other)?;
    assert_eq!(other.to_vec()?, [110.0, 120.0, 130.0, 140.0]);
    assert_refused(blas.scal(&a, &mut other), "must be 1 element");

    let x = Array::upload(&stream, &[1.0, 10.0], [2])?;
    let mut y = Array::alloc(&stream, [2])?;
    blas.gemv(1.0, &a, &x, 0.0, &mut y)?;
    assert_eq!(y.to_vec()?, [21.0, 43.0]);
    blas.gemm(2.0, &a, &x, 0.0, &mut y)?;
    assert_eq!(y.to_vec()?, [42.0, 86.0]);

    let rows = Array::upload(&stream, &[1.0, 0.0, 0.0, 1.0, 1.0, 1.0], [3, 1, 2])?;
    let mut products = Array::<f32>::alloc(&stream, [3, 1, 2])?;
    blas.gemm(1.0, &rows, &a, 0.0, &mut products)?;
    assert_eq!(products.to_vec()?, [1.0, 2.0, 3.0, 4.0, 4.0, 6.0]);
    Ok(())
}

#[test]
#[ignore = "needs rocSOLVER and rocSPARSE: run `cargo xtask test`"]
fn the_solvers_and_sparse_products_take_arrays() -> Result<()> {
    let stream = stream();
    let a = Array::upload(&stream, &[2.0f32, 0.0, 1.0, 4.0], [2, 2])?;
    let mut b = Array::upload(&stream, &[2.0, 9.0], [2])?;
    Solver::new(&stream)?.solve(&a, &mut b)?;
    assert_eq!(b.to_vec()?, [1.0, 2.0]);

    let sparse = Sparse::new(&stream)?;
    let (csr, mut y) = (sparse.dense_to_csr(&a)?, Array::alloc(&stream, [2])?);
    sparse.spmv(1.0, &csr, &b, 0.0, &mut y)?;
    assert_eq!(y.to_vec()?, [2.0, 9.0]);
    let mut square = Array::alloc(&stream, [2, 2])?;
    sparse.spmm(1.0, &csr, &a, 0.0, &mut square)?;
    assert_eq!(square.to_vec()?, [4.0, 0.0, 6.0, 16.0]);
    let lower = sparse.triangular(Triangle::Lower, Diagonal::NonUnit, &csr)?;
    lower.solve(&mut square)?;
    lower.solve(&mut y)?;
    assert_eq!((square.to_vec()?, y.to_vec()?), (a.to_vec()?, b.to_vec()?));
    Ok(())
}

#[test]
#[ignore = "needs MIOpen: run `cargo xtask test`"]
fn miopen_takes_arrays_and_strided_views() -> Result<()> {
    let stream = stream();
    let miopen = Miopen::new(&stream)?;
    let x = Array::range(&stream, [3, 3], 1.0f32, 1.0)?;
    let mut y = Array::<f32>::zeros(&stream, [2, 3])?;
    let block = Matrix::from(&x).slice(.., 1..)?.t();
    miopen.copy(Tensor::try_from(block)?, TensorMut::try_from(&mut y)?)?;
    assert_eq!(y.to_vec()?, [2.0, 5.0, 8.0, 3.0, 6.0, 9.0]);
    miopen.fill(TensorMut::try_from(MatrixMut::from(&mut y).col(1)?)?, 0.0)?;
    assert_eq!(y.to_vec()?, [2.0, 0.0, 8.0, 3.0, 0.0, 9.0]);
    Ok(())
}

#[test]
#[ignore = "needs rocBLAS, rocSOLVER and rocSPARSE: run `cargo xtask test`"]
fn a_single_row_reaches_the_libraries_with_any_stride() -> Result<()> {
    let stream = stream();
    let (blas, solver, sparse) = (
        Blas::new(&stream)?,
        Solver::new(&stream)?,
        Sparse::new(&stream)?,
    );
    let (x, w) = (
        stream.upload(&[1.0f32, 2.0])?,
        stream.upload(&[2.0f32, 0.0, 1.0, 4.0])?,
    );
    let w = Matrix::row_major(&w, 2, 2)?;
    let csr = Csr::new(&stream, 2, 2, &[0, 1, 3], &[0, 0, 1], &[2.0f32, 1.0, 4.0])?;
    for stride in UNUSED_STRIDES {
        let row = MatrixLayout::row_major(1, 2)
            .with_stride(stride)
            .with_batch(1, stride);
        let (x_row, mut y) = (Matrix::new(&x, row)?, stream.zeros::<f32>(2)?);
        blas.gemm(1.0, x_row, w.t(), 0.0, MatrixMut::new(&mut y, row)?)?;
        assert_eq!(stream.download(&y)?, [2.0, 9.0]);
        solver.solve(w, MatrixMut::new(&mut y, row.t())?)?;
        assert_eq!(stream.download(&y)?, [1.0, 2.0]);
        sparse.spmm(1.0, &csr, x_row.t(), 0.0, MatrixMut::new(&mut y, row.t())?)?;
        assert_eq!(stream.download(&y)?, [2.0, 9.0]);
        let one = VectorLayout::new(1).with_stride(stride);
        blas.axpy(3.0, Vector::new(&x, one)?, VectorMut::new(&mut y, one)?)?;
        assert_eq!(stream.download(&y)?, [5.0, 9.0]);
    }
    Ok(())
}

#[test]
#[ignore = "needs rocFFT: run `cargo xtask test`"]
fn a_real_transform_of_one_element_takes_any_stride() -> Result<()> {
    let stream = stream();
    for stride in UNUSED_STRIDES {
        let transform = Transform::new(1).input_layout([stride], stride);
        let mut x = Array::upload(&stream, &[3.0f32, 7.0], [2])?;
        InPlacePlan::<f32, Complex<f32>>::forward(&stream, transform)?.execute(&mut x)?;
        assert_eq!(x.to_vec()?, [3.0, 0.0]);
    }
    Ok(())
}
