//! A rocBLAS that uses hipBLASLt. Debian's does not, so these show what rocmkit asks of HIP and
//! rocBLAS when the variable says that it does, and not the harm that would follow otherwise.

use crate::rig::{IDEAL, needs_workaround};
use crate::support::{self, assert_error};
use rocmkit::defects::Defect;
use rocmkit::rocblas::{Blas, Diagonal, Side, Triangle};
use rocmkit::{ErrorKind, Matrix, MatrixMut, Result, Stream, sim};
use std::sync::Barrier;
use std::thread;
use std::time::Duration;

fn set_hipblaslt(value: &str) {
    // SAFETY: each scenario has a process of its own, and calls this while no other thread runs.
    unsafe { std::env::set_var("ROCBLAS_USE_HIPBLASLT", value) };
}

fn create_during_a_capture(stream: &Stream) -> Result<Blas> {
    let (other, meet) = (support::stream(), Barrier::new(2));
    thread::scope(|threads| {
        threads.spawn(|| {
            let hold = |_: &Stream| -> Result<()> {
                meet.wait();
                meet.wait();
                Ok(())
            };
            other.capture(hold).unwrap();
        });
        meet.wait();
        let blas = Blas::new(stream);
        meet.wait();
        blas
    })
}

#[test]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn no_handle_is_created_during_a_capture() {
    needs_workaround(
        Defect::HandleExitsInCapture,
        &[IDEAL],
        "on an `Ok` value: Blas",
        || {
            set_hipblaslt("0");
            let stream = support::stream();
            rocmkit::hip::set_wait_limit(Duration::from_millis(10));
            create_during_a_capture(&stream).unwrap();
            set_hipblaslt("1");
            assert_error(
                create_during_a_capture(&stream),
                ErrorKind::Busy,
                "creating a rocBLAS handle",
            );
            Blas::new(&stream).unwrap();
        },
    );
}

fn products_over_lists() -> Result<()> {
    let stream = support::stream();
    let blas = Blas::new(&stream)?;
    let members = [
        [1.0f32, 2.0, 3.0, 4.0],
        [5.0, 6.0, 7.0, 8.0],
        [0.0, 1.0, 1.0, 0.0],
    ];
    let inputs = members.map(|member| stream.upload(&member).unwrap());
    let mut outputs = members.map(|_| stream.filled(4, 1.0f32).unwrap());
    let shared = stream.upload(&[1.0f32, 0.0, 2.0, 1.0])?;
    let a = Matrix::row_major(&shared, 2, 2)?;
    let b = inputs
        .each_ref()
        .map(|b| Matrix::row_major(b, 2, 2).unwrap());
    let mut c = outputs
        .each_mut()
        .map(|c| MatrixMut::row_major(c, 2, 2).unwrap());
    stream.synchronize()?;

    let gemm = || {
        blas.gemm(1.0, a, &b, 1.0, &mut c)
            .and_then(|()| stream.synchronize())
    };
    let (result, work) = sim::measure(gemm)?;
    result?;
    assert_eq!(work.total_kernels().launches, 3, "a launch for each member");
    // Solving with `a` leaves `b`, and `a⁻¹` times the ones.
    blas.trsm(
        Side::Left,
        Triangle::Lower,
        Diagonal::NonUnit,
        1.0,
        a,
        &mut c,
    )?;
    for (output, [p, q, r, s]) in outputs.iter().zip(members) {
        assert_eq!(
            stream.download(output)?,
            [p + 1.0, q + 1.0, r - 1.0, s - 1.0]
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn simulated_products_over_lists_use_no_table_of_pointers() {
    needs_workaround(
        Defect::PointerTableUnordered,
        &[IDEAL],
        "a launch for each member",
        || {
            set_hipblaslt("1");
            products_over_lists().unwrap();
        },
    );
}
