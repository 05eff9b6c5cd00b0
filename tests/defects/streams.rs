//! Work that starts late, streams that share a hardware queue, and events that stay locked.

use crate::rig::{needs_workaround, patience, under};
use crate::support::{assert_error, device, stream};
use rocmkit::defects::Defect::{EventWaitHoldsLock, LateSubmission};
use rocmkit::hip::{Priority, Signal};
use rocmkit::sys::hip::{hipStreamWriteValue64, hipSuccess};
use rocmkit::{ErrorKind, Result, Stream, sim};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{Sender, channel};
use std::task::{Context, Waker};
use std::thread;
use std::time::{Duration, Instant};

const WINDOWS: &[&str] = &["windows-7.13"];
const NEVER_SET: &str = "the signal was never set";
const HELD_UP: &str = "the answer was held up until the work was done";

/// Waits, with no call of HIP, until a stream has set `signal`.
fn follow(signal: &Signal) {
    let began = Instant::now();
    while signal.get() == 0 {
        assert!(began.elapsed() < patience(), "{NEVER_SET}");
        thread::sleep(Duration::from_millis(1));
    }
}

/// Asserts that `call` starts the work before it, which shows in a raw write of a signal.
fn starts_work<T>(call: impl FnOnce(&Stream) -> T) {
    let (stream, signal) = (stream(), device().signal().unwrap());
    // SAFETY: the stream and the signal are alive, and dropping the signal waits for the device.
    let status = unsafe { hipStreamWriteValue64(stream.as_raw(), signal.as_raw().cast(), 1, 0) };
    assert_eq!(status.unwrap(), hipSuccess);
    let _pending = call(&stream);
    follow(&signal);
}

/// Has `waiter` wait for a signal that `setter` is given afterwards.
fn wait_then_set(waiter: &Stream, setter: &Stream) -> Result<()> {
    let signal = device().signal()?;
    waiter.wait_for_signal(&signal, 1)?;
    assert!(!waiter.is_done()?);
    setter.set_signal(&signal, 1)?;
    waiter.synchronize()
}

/// Holds `stream` up until the sender is used, and then sets the flag.
fn hold(stream: &Stream) -> (Sender<()>, Arc<AtomicBool>) {
    let ((open, gate), is_open) = (channel(), Arc::new(AtomicBool::new(false)));
    let flag = is_open.clone();
    let wait = move || {
        let _ = gate.recv_timeout(patience());
        flag.store(true, SeqCst);
    };
    stream.callback(wait).unwrap();
    (open, is_open)
}

/// Asserts that `is_done` keeps answering no while another thread is in `wait`, for a held stream.
fn answers_during(
    (open, is_open): (Sender<()>, Arc<AtomicBool>),
    wait: impl FnOnce() + Send,
    is_done: impl Fn() -> bool,
) {
    let (tell, told) = channel();
    thread::scope(|threads| {
        let asks = move |name: &str| _ = (name == "hipEventQuery").then(|| tell.send(()));
        threads.spawn(move || crate::interrupt::observe(asks, wait));
        // A waiter that has asked this often is not going to block.
        let mut questions = 0;
        while questions < 3 {
            assert!(!is_open.load(SeqCst), "the waiter blocked");
            assert!(!is_done(), "{HELD_UP}");
            questions += told.try_iter().count();
            thread::yield_now();
        }
        open.send(()).unwrap();
    });
}

device_tests! {
    fn the_host_sees_a_signal_with_no_call() {
        needs_workaround(LateSubmission, &["windows-7.2", "windows-7.13"], NEVER_SET, || {
            let (stream, signal) = (stream(), device().signal().unwrap());
            stream.set_signal(&signal, 1).unwrap();
            follow(&signal);
        });
    }

    fn a_stream_sees_another_streams_signal() {
        needs_workaround(LateSubmission, WINDOWS, "is to set; late-submission", || {
            wait_then_set(&stream(), &stream()).unwrap();
        });
    }

    fn an_event_starts_the_work_before_it() {
        needs_workaround(LateSubmission, WINDOWS, NEVER_SET, || starts_work(|stream| stream.record().unwrap()));
    }

    fn an_upload_goes_on_beside_the_host() {
        needs_workaround(LateSubmission, WINDOWS, NEVER_SET, || {
            let (mut x, host) = (stream().alloc::<u8>(8).unwrap(), device().pinned(8).unwrap());
            starts_work(|stream| stream.upload_async(host, &mut x).unwrap());
        });
    }

    fn a_download_goes_on_beside_the_host() {
        needs_workaround(LateSubmission, WINDOWS, NEVER_SET, || {
            let (x, host) = (stream().zeros::<u8>(8).unwrap(), device().pinned(8).unwrap());
            starts_work(|stream| stream.download_async(&x, host).unwrap());
        });
    }

    fn hip_itself_starts_work_for_callbacks_futures_other_streams_and_full_batches() {
        under(WINDOWS, || {
            // SAFETY: nothing here needs the workaround, which is what the test shows.
            unsafe { LateSubmission.ignore() };
            let (other, mut x) = (stream(), stream().alloc::<u8>(1).unwrap());
            starts_work(|stream| stream.callback(|| ()).unwrap());
            starts_work(|stream| stream.is_done().unwrap());
            starts_work(|stream| other.wait_for_stream(stream).unwrap());
            starts_work(|stream| (0..256).for_each(|_| stream.fill(&mut x, 0).unwrap()));
            starts_work(|stream| {
                let mut future = Box::pin(stream.record().unwrap().into_future());
                let _ = future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            });
        });
    }

    fn linux_starts_work_at_once() {
        under(&["linux-7.2"], || starts_work(|_| ()));
    }

    fn enqueueing_costs_no_call_more() {
        under(WINDOWS, || {
            let stream = stream();
            let (x, mut y) = (stream.zeros::<u8>(8).unwrap(), stream.zeros::<u8>(8).unwrap());
            let ((), work) = sim::measure(|| stream.copy(&x, &mut y).unwrap()).unwrap();
            assert_eq!(work.total_calls(), 1);
        });
    }

    fn a_setter_behind_its_waiter_is_reported() {
        under(&["linux-7.2", "windows-7.13"], || {
            // The null stream has the first queue, so the fifth of these shares the first one's.
            let streams = [(); 5].map(|()| stream());
            wait_then_set(&streams[0], &streams[1]).unwrap();
            assert_error(wait_then_set(&streams[0], &streams[4]), ErrorKind::DeviceFault, "shared-queues");
        });
    }

    fn a_setter_before_its_waiter_shares_a_queue_with_it() {
        under(&["linux-7.2", "windows-7.13"], || {
            let (streams, signal) = ([(); 5].map(|()| stream()), device().signal().unwrap());
            streams[4].set_signal(&signal, 1).unwrap();
            streams[0].wait_for_signal(&signal, 1).unwrap();
            streams[0].synchronize().unwrap();
            assert_eq!(signal.get(), 1);
        });
    }

    fn another_priority_has_other_queues_on_linux() {
        under(&["linux-7.2"], || {
            let urgent = device().stream_with_priority(Priority::High).unwrap();
            for setter in &[(); 5].map(|()| stream()) {
                wait_then_set(&urgent, setter).unwrap();
            }
        });
    }

    fn checking_for_faults_puts_no_wait_behind_a_signal() {
        under(WINDOWS, || {
            let (streams, signal) = ([(); 5].map(|()| stream()), device().signal().unwrap());
            let _x = streams[4].zeros::<u8>(8).unwrap();
            streams[4].record_timed().unwrap().synchronize().unwrap();
            streams[0].wait_for_signal(&signal, 1).unwrap();
            assert!(!streams[0].is_done().unwrap());
            let (waited, work) = sim::measure(|| streams[4].synchronize()).unwrap();
            signal.set(1);
            assert_eq!((waited.is_ok(), work.total_calls()), (true, 1));
        });
    }

    fn an_event_can_be_asked_about_during_a_wait_for_it() {
        needs_workaround(EventWaitHoldsLock, &["linux-7.2", "windows-7.13"], HELD_UP, || {
            let stream = stream();
            let (held, event) = (hold(&stream), stream.record().unwrap());
            answers_during(held, || event.synchronize().unwrap(), || event.is_done().unwrap());
        });
    }

    fn dropping_a_transfers_future_does_not_lock_the_watched_event() {
        needs_workaround(EventWaitHoldsLock, &["linux-7.2"], "the waiter blocked", || {
            let stream = stream();
            let (x, host) = (stream.zeros::<u8>(8).unwrap(), device().pinned(8).unwrap());
            let held = hold(&stream);
            let mut future = Box::pin(stream.download_async(&x, host).unwrap().into_future());
            assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
            answers_during(held, || drop(future), || false);
        });
    }
}
