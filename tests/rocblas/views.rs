//! Views accept exactly the memory that holds them, and their parts are the right elements.

use crate::support::{self, assert_refused};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rocmkit::rocblas::{MatrixLayout, Order, VectorLayout};
use rocmkit::{Buffer, Matrix, MatrixMut, Result, Vector, VectorMut};
use std::collections::HashSet;

/// The offset of every element, given the length and stride of each axis, slowest first.
fn offsets(start: usize, axes: &[(usize, usize)]) -> Vec<usize> {
    axes.iter().fold(vec![start], |outer, &(len, stride)| {
        let inner = outer
            .into_iter()
            .map(|at| (0..len).map(move |i| at + i * stride));
        inner.flatten().collect()
    })
}

fn start(pointer: *const u32, buffer: &Buffer<u32>) -> usize {
    pointer.addr().wrapping_sub(buffer.as_raw().addr()) / 4
}

/// What a view says of itself, as offsets by member, row and column.
fn of_matrix(view: Matrix<u32>, buffer: &Buffer<u32>) -> Vec<usize> {
    let layout = view.layout();
    let (down, across) = match layout.order() {
        Order::RowMajor => (layout.stride(), 1),
        Order::ColMajor => (1, layout.stride()),
    };
    let batch = (layout.batch_count(), layout.batch_stride());
    offsets(
        start(view.as_raw(), buffer),
        &[batch, (view.rows(), down), (view.cols(), across)],
    )
}

fn of_vector(view: Vector<u32>, buffer: &Buffer<u32>) -> Vec<usize> {
    let layout = view.layout();
    let batch = (layout.batch_count(), layout.batch_stride());
    offsets(
        start(view.as_raw(), buffer),
        &[batch, (view.len(), layout.stride())],
    )
}

fn check_layout(
    buffer: &mut Buffer<u32>,
    [count, rows, cols]: [usize; 3],
    [distance, stride]: [usize; 2],
    [row, col]: [usize; 2],
) -> Result<()> {
    let layout = MatrixLayout::row_major(rows, cols)
        .with_stride(stride)
        .with_batch(count, distance);
    if stride < cols && rows > 1 && count > 0 {
        assert_refused(Matrix::new(&*buffer, layout), "stride of at least");
        return Ok(());
    }
    let (batch, down, across) = ((count, distance), (rows, stride), (cols, 1));
    let all = offsets(0, &[batch, down, across]);
    let tightest = all.iter().max().map_or(0, |last| last + 1);
    if tightest > 0 {
        assert_refused(
            Matrix::new(buffer.slice(..tightest - 1)?, layout),
            "but the memory has",
        );
    }
    let is_distinct = all.iter().collect::<HashSet<_>>().len() == all.len();
    let is_nested =
        distance >= rows * stride.max(cols) || (distance >= cols && stride >= count * distance);
    match MatrixMut::new(buffer.slice_mut(..tightest)?, layout) {
        Ok(_) => assert!(is_distinct),
        Err(error) => assert!(
            !is_nested && error.to_string().contains("overlap"),
            "{error}"
        ),
    }

    let view = Matrix::new(buffer.slice(..tightest)?, layout)?;
    assert_eq!(of_matrix(view, buffer), all);
    assert_eq!(
        of_matrix(view.t(), buffer),
        offsets(0, &[batch, across, down])
    );
    let diagonal = (rows.min(cols), stride + 1);
    assert_eq!(
        of_vector(view.diagonal(), buffer),
        offsets(0, &[batch, diagonal])
    );
    let vector = |view: Result<Vector<u32>>| view.ok().map(|view| of_vector(view, buffer));
    let matrix = |view: Result<Matrix<u32>>| view.ok().map(|view| of_matrix(view, buffer));
    assert_eq!(
        vector(view.row(row)),
        (row < rows).then(|| offsets(row * stride, &[batch, across]))
    );
    assert_eq!(
        vector(view.col(col)),
        (col < cols).then(|| offsets(col, &[batch, down]))
    );
    assert_eq!(
        vector(view.t().row_batch()),
        (count == 1).then(|| offsets(0, &[across, down]))
    );
    let member = || offsets(row * distance, &[down, across]);
    assert_eq!(matrix(view.member(row)), (row < count).then(member));
    let block = || offsets(row * stride, &[batch, (rows - row, stride), (col, 1)]);
    assert_eq!(
        matrix(view.slice(row.., ..col)),
        (row <= rows && col <= cols).then(block)
    );
    Ok(())
}

device_tests! {
    fn any_layout_is_refused_or_has_exactly_its_elements() -> Result<()> {
        let buffer = std::cell::RefCell::new(support::stream().alloc(256)?);
        let config = crate::property::seeded(2000);
        let cases = ([0..4usize, 0..5, 0..5], [0..24usize, 0..12], [0..5usize, 0..5]);
        let outcome = TestRunner::new(config).run(&cases, |(lens, strides, at)| {
            let checked = check_layout(&mut buffer.borrow_mut(), lens, strides, at);
            checked.map_err(TestCaseError::from)
        });
        outcome.unwrap();
        Ok(())
    }

    fn sizes_that_wrap_are_refused() -> Result<()> {
        let mut x = support::stream().alloc::<f32>(4)?;
        let half = usize::MAX / 2 + 1;
        assert_refused(Matrix::row_major(&x, half + 2, 2), "address space");
        assert_refused(Matrix::new(&x, MatrixLayout::col_major(2, 3).with_stride(half)), "address space");
        assert_refused(Vector::new(&x, VectorLayout::new(1).with_batch(3, half)), "address space");
        assert_refused(Vector::new(&x, VectorLayout::new(2).with_stride(usize::MAX)), "address space");
        assert_refused(Vector::from(&x).slice(..=usize::MAX), "does not lie within");
        assert_refused(Vector::new(&x, VectorLayout::new(2).with_stride(0)), "cannot be 0");
        assert_refused(VectorMut::new(&mut x, VectorLayout::new(2).with_batch(2, 0)), "overlap");
        assert_refused(Matrix::row_major(&x, 1, 3), "has 3 elements, but the memory has 4");
        Ok(())
    }
}
