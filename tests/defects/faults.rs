//! A kernel's fault, which Windows hides and Linux never forgets, and the end of the process.

use crate::rig::{needs_workaround, under};
use crate::support::{assert_error, device, stream};
use rocmkit::defects::Defect::{FaultEndsProcess, SilentFaults};
use rocmkit::{Buffer, Device, ErrorKind, Kernel, Launch, Out, Result, Stream, sim};
use std::fmt::Debug;
use std::task::{Context, Poll, Waker};

const WINDOWS: &[&str] = &["windows-7.2", "windows-7.13"];

/// A kernel that writes past its buffer. Dropping it would wait for its work.
pub struct Overrun(Kernel<(Out<u32>, u32, u32)>, Buffer<u32>);

impl Overrun {
    pub fn new(stream: &Stream) -> Self {
        let module = stream
            .device()
            .load(include_bytes!("../../kernels/test/hip.co"));
        Self(
            module.unwrap().kernel("add").unwrap(),
            stream.zeros(64).unwrap(),
        )
    }

    pub fn launch(&mut self, stream: &Stream) {
        // SAFETY: none; the simulator stops the kernel at its first access outside the buffer.
        unsafe {
            self.0
                .launch(stream, Launch::elements(65), (&mut self.1, 1, 65))
        }
        .unwrap();
    }
}

/// Asserts that `wait` succeeds on a sound device, and reports a fault that is pending on another.
/// It is given a buffer that was filled before.
fn reports<T: Debug>(wait: impl Fn(&Stream, &mut Buffer<u32>) -> Result<T>) {
    needs_workaround(SilentFaults, WINDOWS, "on an `Ok` value", || {
        let stream = sim::add_device(64 << 20).unwrap().stream().unwrap();
        let (mut overrun, mut x) = (Overrun::new(&stream), stream.filled(4, 7).unwrap());
        wait(&stream, &mut x).unwrap();
        overrun.launch(&stream);
        assert_error(
            wait(&stream, &mut x),
            ErrorKind::DeviceFault,
            "Windows reset the GPU",
        );
    });
}

fn until_done(is_done: impl Fn() -> Result<bool>) -> Result<()> {
    while !is_done()? {}
    Ok(())
}

device_tests! {
    fn a_streams_wait_reports_a_fault() {
        reports(|stream, _| stream.synchronize());
    }

    fn a_devices_wait_reports_a_fault() {
        reports(|stream, _| stream.device().synchronize());
    }

    fn polling_a_stream_reports_a_fault() {
        reports(|stream, _| until_done(|| stream.is_done()));
    }

    fn an_events_wait_reports_a_fault() {
        reports(|stream, _| stream.record_timed()?.synchronize());
    }

    fn a_future_reports_a_fault() {
        reports(|stream, _| {
            let mut future = Box::pin(stream.record()?.into_future());
            loop {
                match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Ready(outcome) => return outcome,
                    Poll::Pending => std::thread::yield_now(),
                }
            }
        });
    }

    fn a_download_reports_a_fault() {
        reports(|stream, x| stream.download(&*x));
    }

    fn a_transfer_reports_a_fault() {
        reports(|stream, x| Ok(stream.download_async(&*x, stream.device().pinned(4)?)?.wait()?.to_vec()));
    }

    fn a_host_view_reports_a_fault() {
        reports(|stream, x| {
            let mut shared = stream.device().mapped::<u32>(4)?;
            stream.copy(&*x, &mut shared)?;
            Ok(shared.host()?.to_vec())
        });
    }

    fn an_idle_stream_downloads_nothing_stale_after_anothers_fault() {
        needs_workaround(SilentFaults, WINDOWS, "on an `Ok` value", || {
            let (idle, other) = (stream(), stream());
            let (x, mut overrun) = (idle.filled(4, 7u32).unwrap(), Overrun::new(&other));
            idle.synchronize().unwrap();
            overrun.launch(&other);
            let _ = other.synchronize();
            assert_error(idle.download(&x), ErrorKind::DeviceFault, "has stopped running");
        });
    }

    fn a_check_is_one_write_and_an_idle_stream_needs_none() {
        under(WINDOWS, || {
            let stream = stream();
            let calls = |wait: &dyn Fn()| sim::measure(wait).unwrap().1.total_calls();
            let x = stream.zeros::<u8>(8).unwrap();
            let wait = || stream.synchronize().unwrap();
            assert_eq!([calls(&wait), calls(&wait)], [2, 1]);
            assert_eq!(calls(&|| drop(stream.download(&x).unwrap())), 2);
        });
    }

    fn every_call_after_a_fault_says_to_start_a_new_process() {
        needs_workaround(FaultEndsProcess, &["linux-7.2"], "lacks \"start a new process\"", || {
            let (stream, other) = (stream(), stream());
            let mut overrun = Overrun::new(&stream);
            let mut x = other.zeros::<u8>(8).unwrap();
            let graph = other.capture(|stream| stream.fill(&mut x, 1)).unwrap();
            let transfer = other.download_async(&x, device().pin(vec![0; 8]).unwrap()).unwrap();
            let (signal, mapped) = (device().signal().unwrap(), device().mapped::<u8>(8).unwrap());
            let (event, growable) = (other.record().unwrap(), device().growable::<u8>(8).unwrap());
            overrun.launch(&stream);
            let outcomes = [
                stream.synchronize(),
                other.fill(&mut x, 2),
                graph.launch(&other),
                event.synchronize(),
                transfer.wait().map(drop),
                other.set_signal(&signal, 1),
                Device::new(0).map(drop),
            ];
            for outcome in outcomes {
                assert_error(outcome.clone(), ErrorKind::DeviceFault, "past its end");
                assert_error(outcome, ErrorKind::DeviceFault, "start a new process");
            }
            drop((graph, signal, mapped, event, growable));
        });
    }

    // Wine does not tell the embedded simulator of an exit.
    #[cfg(not(windows))]
    fn the_process_exits_with_work_pending() {
        needs_workaround(rocmkit::defects::Defect::HangAtExit, WINDOWS, "hang-at-exit", || {
            let stream = stream();
            let _x = stream.zeros::<u8>(8).unwrap();
            std::process::exit(0);
        });
    }

    #[cfg(not(windows))]
    fn main_returns_with_a_busy_stream_in_a_static() {
        needs_workaround(rocmkit::defects::Defect::HangAtExit, WINDOWS, "hang-at-exit", || {
            static KEPT: std::sync::OnceLock<Stream> = std::sync::OnceLock::new();
            std::mem::forget(KEPT.get_or_init(stream).zeros::<u8>(8).unwrap());
        });
    }
}
