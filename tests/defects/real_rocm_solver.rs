//! The orders at which rocSOLVER's `getri` races.

use crate::rig::{IDEAL, needs_workaround};
use crate::support::{self, assert_error};
use rocmkit::defects::Defect;
use rocmkit::hip::MatrixLayout;
use rocmkit::rocsolver::Solver;
use rocmkit::{ErrorKind, Matrix, MatrixMut, Result, sim};

/// Inverts a batch, multiplies back on the host, and says whether the racing kernel ran.
fn invert(solver: &Solver, n: usize, count: usize) -> Result<bool> {
    let stream = solver.stream();
    let layout = MatrixLayout::row_major(n, n).with_batch(count, n * n);
    // The large elements lie beside the diagonal, so rows must be exchanged.
    let element = |at: usize| {
        let is_large = (at / n + 1) % n == at % n;
        (at * 37 % 23) as f32 / 23.0 - 0.5 + if is_large { n as f32 } else { 0.0 }
    };
    let host = Vec::from_iter((0..count * n * n).map(element));
    let (a, mut inverse) = (stream.upload(&host)?, stream.alloc::<f32>(host.len())?);
    let (outcome, work) = sim::measure(|| {
        solver.inverse(
            Matrix::new(&a, layout)?,
            MatrixMut::new(&mut inverse, layout)?,
        )?;
        stream.download(&inverse)
    })?;
    for (a, inverse) in host.chunks(n * n).zip(outcome?.chunks(n * n)) {
        for (i, j) in (0..n * n).map(|at| (at / n, at % n)) {
            let found: f32 = (0..n).map(|k| a[i * n + k] * inverse[k * n + j]).sum();
            assert!(
                (found - f32::from(i == j)).abs() < 1e-4,
                "order {n}: {found} at {i}, {j}"
            );
        }
    }
    Ok(work
        .kernels()
        .any(|(name, _)| name.contains("getri_kernel_small")))
}

/// The simulator keeps rocSOLVER's waves in step, so the race may do no harm here.
#[test]
#[ignore = "needs rocSOLVER: run `cargo xtask test`"]
fn simulated_inverses_of_more_than_one_wave_avoid_the_racing_kernel() {
    needs_workaround(Defect::InverseRaces, &[IDEAL], "order 33", || {
        let stream = support::stream();
        let solver = Solver::new(&stream).unwrap();
        invert(&solver, 32, 1).unwrap();
        for (n, count) in [(33, 1), (64, 2)] {
            assert!(!invert(&solver, n, count).unwrap(), "order {n} can race");
        }
        let (zeros, mut inverse) = (
            stream.zeros::<f32>(1600).unwrap(),
            stream.alloc(1600).unwrap(),
        );
        let a = Matrix::col_major(&zeros, 40, 40).unwrap();
        let singular = solver.inverse(a, MatrixMut::col_major(&mut inverse, 40, 40).unwrap());
        assert_error(singular, ErrorKind::Singular, "pivot 0");
    });
}
