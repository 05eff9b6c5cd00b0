//! Operations that read two buffers, each beside the same on the host.
//!
//! Each makes exactly one call that reads the buffers, so its result must come from one state.

use crate::desk::{Desk, FFT_LEN, SPARSE_ROWS};
use crate::source::{Buffers, LEN, State};
use rocmkit::array::ArrayView;
use rocmkit::miopen::{Operator, Reduction, Tensor, TensorMut};
use rocmkit::rocblas::{Side, Triangle};
use rocmkit::{Array, Buffer, Matrix, MatrixMut, Result, Slice, SliceMut};
use std::f64::consts::TAU;

pub struct Operation {
    pub name: &'static str,
    pub can_be_captured: bool,
    /// The greatest error of an element. It is 0 where no rounding is involved.
    tolerance: f32,
    pub device: fn(&Desk, &Buffers) -> Result<Buffer<f32>>,
    host: fn(&[f32], &[f32]) -> Vec<f32>,
}

impl Operation {
    #[track_caller]
    pub fn check(&self, found: &[f32], possible: &[&State]) {
        let fits = |state: &&State| {
            let wanted = (self.host)(&state.a, &state.b);
            let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= self.tolerance;
            wanted.len() == found.len() && wanted.iter().zip(found).all(is_close)
        };
        assert!(
            possible.iter().any(fits),
            "{} gave {:?}.., which comes from none of {} possible states",
            self.name,
            &found[..found.len().min(8)],
            possible.len()
        );
    }
}

/// The first elements of a buffer, with a shape.
fn array<'a>(desk: &Desk, x: &'a Buffer<f32>, shape: &[usize]) -> Result<ArrayView<'a, f32>> {
    Array::new(
        &desk.stream,
        x.slice(..shape.iter().product::<usize>())?,
        shape,
    )
}

/// A new array, which `write` fills.
fn output(
    desk: &Desk,
    shape: &[usize],
    write: impl FnOnce(&mut Array<f32>) -> Result<()>,
) -> Result<Buffer<f32>> {
    let mut array = Array::alloc(&desk.stream, shape)?;
    write(&mut array).map(|()| array.into_storage())
}

fn as_floats(desk: &Desk, indices: Slice<u32>) -> Result<Buffer<f32>> {
    let indices = Array::new(&desk.stream, indices, [indices.len()])?;
    Ok(indices.cast()?.into_storage())
}

/// The indices of the elements in the order of `key`.
fn order(a: &[f32], key: fn(f32) -> i32) -> Vec<f32> {
    let mut order = Vec::from_iter(0..a.len());
    order.sort_by_key(|&at| key(a[at]));
    order.into_iter().map(|at| at as f32).collect()
}

/// The row-major product of two 4 x 4 matrices.
fn product(a: impl Fn(usize, usize) -> f32, b: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    let element = |at: usize| (0..4).map(|k| a(at / 4, k) * b(k, at % 4)).sum();
    (0..16).map(element).collect()
}

fn square(a: &[f32]) -> impl Fn(usize, usize) -> f32 {
    move |row, col| a[4 * row + col]
}

/// By Gauss-Jordan elimination, which needs no pivoting on a dominant diagonal.
fn inverse(a: &[f32], _: &[f32]) -> Vec<f32> {
    let mut rows: [[f64; 8]; 4] = std::array::from_fn(|row| {
        std::array::from_fn(|col| match col {
            0..4 => a[4 * row + col].into(),
            _ => (col == row + 4).into(),
        })
    });
    for step in 0..4 {
        let pivot = rows[step].map(|x| x / rows[step][step]);
        for row in &mut rows {
            *row = std::array::from_fn(|col| row[col] - row[step] * pivot[col]);
        }
        rows[step] = pivot;
    }
    rows.iter()
        .flat_map(|row| &row[4..])
        .map(|&x| x as f32)
        .collect()
}

/// The real parts of the transform of `a + ib`, and then the imaginary parts.
fn fourier(a: &[f32], b: &[f32]) -> Vec<f32> {
    let term = |at: usize, n: usize| {
        let (sin, cos) = (-TAU * (at * n) as f64 / FFT_LEN as f64).sin_cos();
        let (re, im) = (f64::from(a[n]), f64::from(b[n]));
        if at < FFT_LEN {
            re * cos - im * sin
        } else {
            re * sin + im * cos
        }
    };
    let element = |at| (0..FFT_LEN).map(|n| term(at, n)).sum::<f64>() as f32;
    (0..2 * FFT_LEN).map(element).collect()
}

const EXACT: Operation = Operation {
    name: "a copy",
    can_be_captured: true,
    tolerance: 0.0,
    device: |desk, x| desk.stream.duplicate(&x.b),
    host: |_, b| b.to_vec(),
};

pub const ALL: &[Operation] = &[
    EXACT,
    Operation {
        name: "argsort",
        device: |desk, x| as_floats(desk, desk.stream.argsort(x.a.slice(..4200)?)?.as_slice()),
        host: |a, _| order(&a[..4200], |x| x as i32),
        ..EXACT
    },
    Operation {
        name: "top_k",
        device: |desk, x| as_floats(desk, desk.stream.top_k(&x.b, 20)?.1.as_slice()),
        host: |_, b| order(b, |x| -x as i32)[..20].to_vec(),
        ..EXACT
    },
    Operation {
        name: "a prefix sum",
        device: |desk, x| Ok(array(desk, &x.a, &[LEN])?.prefix_sum(0)?.into_storage()),
        host: |a, _| {
            let add = |sum: &mut f32, x: &f32| {
                *sum += x;
                Some(*sum)
            };
            a.iter().scan(0.0, add).collect()
        },
        ..EXACT
    },
    Operation {
        name: "a product of arrays, and its sums",
        device: |desk, x| {
            let [a, b] = [&x.a, &x.b].map(|x| array(desk, x, &[4, LEN / 4]));
            Ok((&a? * &b?)?.sum_axis(1)?.into_storage())
        },
        host: |a, b| {
            let dot = |(a, b): (&[f32], &[f32])| a.iter().zip(b).map(|(a, b)| a * b).sum();
            a.chunks(LEN / 4).zip(b.chunks(LEN / 4)).map(dot).collect()
        },
        ..EXACT
    },
    Operation {
        name: "matmul, with both sides repeated",
        device: |desk, x| {
            let (a, b) = (
                array(desk, &x.a, &[2, 1, 4, 4])?,
                array(desk, &x.b, &[2, 4, 4])?,
            );
            Ok(a.matmul(&b, &desk.blas)?.into_storage())
        },
        host: |a, b| {
            let member = |at: usize| product(square(&a[at / 2 * 16..]), square(&b[at % 2 * 16..]));
            (0..4).flat_map(member).collect()
        },
        ..EXACT
    },
    Operation {
        name: "asum, which uses the handle's workspace",
        device: |desk, x| output(desk, &[1], |sum| desk.blas.asum_into(&x.a, sum)),
        host: |a, _| vec![a.iter().map(|x| x.abs()).sum()],
        ..EXACT
    },
    Operation {
        name: "dot",
        device: |desk, x| output(desk, &[1], |sum| desk.blas.dot_into(&x.a, &x.b, sum)),
        host: |a, b| vec![a.iter().zip(b).map(|(a, b)| a * b).sum()],
        ..EXACT
    },
    Operation {
        name: "symm, which first copies `b` into the order of the result",
        device: |desk, x| {
            let (a, b) = (
                array(desk, &x.a, &[4, 4])?,
                Matrix::col_major(x.b.slice(..16)?, 4, 4)?,
            );
            output(desk, &[4, 4], |c| {
                desk.blas
                    .symm(Side::Left, Triangle::Lower, 1.0, &a, b, 0.0, c)
            })
        },
        host: |a, b| product(|i, k| a[4 * i.max(k) + i.min(k)], |k, j| b[4 * j + k]),
        ..EXACT
    },
    Operation {
        name: "an inverse",
        can_be_captured: false,
        tolerance: 1e-6,
        device: |desk, x| {
            output(desk, &[4, 4], |y| {
                desk.solver.inverse(&array(desk, &x.a, &[4, 4])?, y)
            })
        },
        host: inverse,
    },
    Operation {
        name: "spmv",
        device: |desk, x| {
            let x = x.b.slice(..=SPARSE_ROWS)?;
            output(desk, &[SPARSE_ROWS], |y| {
                desk.sparse.spmv(1.0, &desk.matrix, x, 0.0, y)
            })
        },
        host: |_, b| {
            (0..SPARSE_ROWS)
                .map(|row| b[row] + 2.0 * b[row + 1])
                .collect()
        },
        ..EXACT
    },
    Operation {
        name: "a dense matrix made sparse, and dense again",
        can_be_captured: false,
        device: |desk, x| {
            let sparse = desk.sparse.dense_to_csr(&array(desk, &x.b, &[10, 10])?)?;
            output(desk, &[10, 10], |dense| {
                desk.sparse.to_dense(&sparse, MatrixMut::from(dense))
            })
        },
        host: |_, b| b[..100].to_vec(),
        ..EXACT
    },
    Operation {
        name: "an FFT",
        tolerance: 1e-3,
        device: |desk, x| {
            let input = (x.a.slice(..FFT_LEN)?, x.b.slice(..FFT_LEN)?);
            output(desk, &[2 * FFT_LEN], |y| {
                desk.fft
                    .execute(input, SliceMut::from(y).into_split(FFT_LEN)?)
            })
        },
        host: fourier,
        ..EXACT
    },
    Operation {
        name: "MIOpen's maximum",
        device: |desk, x| {
            let (a, b) = (array(desk, &x.a, &[256])?, array(desk, &x.b, &[256])?);
            let (a, b) = (Tensor::try_from(&a)?, Tensor::try_from(&b)?);
            let mut c = Array::zeros(&desk.stream, [256])?;
            desk.miopen.combine(
                Operator::Max,
                1.0,
                a,
                1.0,
                b,
                0.0,
                TensorMut::try_from(&mut c)?,
            )?;
            Ok(c.into_storage())
        },
        host: |a, b| a.iter().zip(&b[..256]).map(|(a, b)| a.max(*b)).collect(),
        ..EXACT
    },
    Operation {
        name: "MIOpen's sum, which takes a workspace",
        device: |desk, x| {
            let b = array(desk, &x.b, &[1, LEN])?;
            output(desk, &[1, 1], |sum| {
                desk.miopen.reduce(
                    Reduction::Sum,
                    Tensor::try_from(&b)?,
                    TensorMut::try_from(sum)?,
                )
            })
        },
        host: |_, b| vec![b.iter().sum()],
        ..EXACT
    },
];
