//! AMD's libraries after a kernel's fault, and at exit.

#![cfg(all(
    feature = "miopen",
    feature = "rocfft",
    feature = "rocrand",
    feature = "rocsolver",
    feature = "rocsparse",
    not(windows)
))]

#[path = "../support/miopen.rs"]
mod environment;

use crate::faults::Overrun;
use crate::rig::needs_workaround;
use crate::support::{assert_error, stream};
use rocmkit::defects::Defect::{AbortsAfterFault, HangAtExit};
use rocmkit::miopen::{Activation, Convolution, ConvolutionPlan, Miopen, Shape, TensorBuffer};
use rocmkit::rocblas::Blas;
use rocmkit::rocfft::Plan;
use rocmkit::rocrand::{Discrete, Generator, HostGenerator};
use rocmkit::rocsolver::Solver;
use rocmkit::rocsparse::{Csr, Diagonal, Sparse, Triangle};
use rocmkit::{Complex, ErrorKind, Matrix, MatrixMut, Result, Stream};

const LINUX: &[&str] = &["linux-7.2"];
const ABORT: &str = "SIGABRT";

type Fft = Plan<Complex<f32>, Complex<f32>>;

fn assert_fault<T>(outcome: Result<T>) {
    assert_error(outcome.map(drop), ErrorKind::DeviceFault, "past its end");
}

/// Drops what `make` makes while another stream has a fault that nobody has waited for, which is
/// the worst moment: HIP still works when the drop begins.
fn survives_a_pending_fault<T>(make: impl FnOnce(&Stream) -> Result<T>) {
    needs_workaround(AbortsAfterFault, LINUX, ABORT, || {
        environment::set_up();
        let (own, other) = (stream(), stream());
        let (made, mut overrun) = (make(&own).unwrap(), Overrun::new(&other));
        own.synchronize().unwrap();
        overrun.launch(&other);
        drop(made);
        assert_fault(other.synchronize());
    });
}

#[test]
#[ignore = "needs ROCm's libraries on the simulator: run `cargo xtask test`"]
fn a_generator_is_dropped_over_a_pending_fault() {
    survives_a_pending_fault(|stream| Generator::new(stream, 1));
}

#[test]
#[ignore = "needs ROCm's libraries on the simulator: run `cargo xtask test`"]
fn a_plan_is_dropped_over_a_pending_fault() {
    survives_a_pending_fault(|stream| Fft::forward(stream, 16));
}

#[test]
#[ignore = "needs ROCm's libraries on the simulator: run `cargo xtask test`"]
fn a_miopen_handle_is_dropped_over_a_pending_fault() {
    survives_a_pending_fault(Miopen::new);
}

#[test]
#[ignore = "needs ROCm's libraries on the simulator: run `cargo xtask test`"]
fn the_first_product_after_a_fault_is_an_error() {
    needs_workaround(AbortsAfterFault, LINUX, ABORT, || {
        let stream = stream();
        let (blas, mut overrun) = (Blas::new(&stream).unwrap(), Overrun::new(&stream));
        let [a, mut c] = [(); 2].map(|()| stream.zeros::<f32>(64 * 64).unwrap());
        overrun.launch(&stream);
        assert_fault(stream.synchronize());
        let a = Matrix::row_major(&a, 64, 64).unwrap();
        assert_fault(blas.gemm(
            1.0,
            a,
            a,
            0.0,
            MatrixMut::row_major(&mut c, 64, 64).unwrap(),
        ));
    });
}

#[test]
#[ignore = "needs ROCm's libraries on the simulator: run `cargo xtask test`"]
fn every_kind_of_handle_fails_and_is_dropped_after_a_fault() {
    let scenario = || -> Result<()> {
        environment::set_up();
        let stream = stream();
        let mut overrun = Overrun::new(&stream);
        let (mut x, y) = (stream.zeros::<f32>(2)?, stream.zeros::<f32>(2)?);
        let (signal, mut spectrum) = (stream.zeros(16)?, stream.zeros(16)?);
        let tensor = || TensorBuffer::<f32>::zeros(&stream, Shape::new([1, 1, 2, 2])?);
        let (image, mut activated) = (tensor()?, tensor()?);

        let (blas, solver) = (Blas::new(&stream)?, Solver::new(&stream)?);
        let (generator, on_host) = (Generator::new(&stream, 1)?, HostGenerator::new(1)?);
        let die = Discrete::new(&stream, &[1.0, 2.0])?;
        let plan = Fft::forward(&stream, 16)?;
        let sparse = Sparse::new(&stream)?;
        let a = Csr::new(&stream, 2, 2, &[0, 1, 3], &[0, 0, 1], &[2.0f32, 1.0, 4.0])?;
        let lower = sparse.triangular(Triangle::Lower, Diagonal::NonUnit, &a)?;
        sparse.spmv(1.0, &a, &y, 0.0, &mut x)?;
        let miopen = Miopen::new(&stream)?;
        let (shape, convolution) = (image.shape(), Convolution::new());
        let convolution = ConvolutionPlan::<f32>::new(&miopen, &convolution, shape, shape)?;
        let graph = stream.capture(|_| plan.execute(&signal, &mut spectrum))?;

        overrun.launch(&stream);
        assert_fault(stream.synchronize());
        assert_fault(blas.axpy(1.0, &y, &mut x));
        assert_fault(generator.uniform(&mut x));
        assert_fault(on_host.uniform(&mut [0f32; 8]));
        assert_fault(plan.execute(&signal, &mut spectrum));
        assert_fault(lower.solve(&mut x));
        assert_fault(miopen.activation(Activation::Relu, &image, &mut activated));
        assert_fault(Blas::new(&stream));
        assert_fault(Generator::new(&stream, 1));
        assert_fault(Discrete::new(&stream, &[1.0]));
        assert_fault(Fft::forward(&stream, 32));
        assert_fault(Sparse::new(&stream));
        assert_fault(Miopen::new(&stream));
        drop(lower);
        drop(convolution);
        drop((
            blas, solver, generator, on_host, die, plan, sparse, a, miopen, graph,
        ));
        Ok(())
    };
    needs_workaround(AbortsAfterFault, LINUX, ABORT, || scenario().unwrap());
}

#[test]
#[ignore = "needs ROCm's libraries on the simulator: run `cargo xtask test`"]
fn the_process_keeps_its_exit_status_with_a_live_plan_after_a_fault() {
    const CHILD: &str = "ROCMKIT_TEST_ALONE";
    if std::env::var_os(CHILD).is_some() {
        let stream = stream();
        let (_plan, mut overrun) = (Fft::forward(&stream, 16).unwrap(), Overrun::new(&stream));
        overrun.launch(&stream);
        assert_fault(stream.synchronize());
        std::process::exit(42);
    }
    let mut child = crate::support::rerun(std::thread::current().name().unwrap());
    let output = child
        .envs([(CHILD, "1"), ("ROCMKIT_SIM_RUNTIME", LINUX[0])])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(42), "{output:?}");
}

#[test]
#[ignore = "needs ROCm's libraries on the simulator: run `cargo xtask test`"]
fn the_process_exits_with_a_librarys_work_pending() {
    needs_workaround(HangAtExit, &["windows-7.13"], "hang-at-exit", || {
        let stream = stream();
        let (generator, mut x) = (
            Generator::new(&stream, 1).unwrap(),
            stream.alloc::<f32>(8).unwrap(),
        );
        generator.uniform(&mut x).unwrap();
        std::process::exit(0);
    });
}
