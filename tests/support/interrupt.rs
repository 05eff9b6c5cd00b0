//! Stops a thread between its HIP calls, so that another can get in. It needs the simulator.

#![allow(dead_code, reason = "each test binary uses a part")]

use rocmkit::sys::{self, Library};
use rocmkit::{Graph, Result, Stream};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::mpsc;
use std::time::Duration;
use std::{mem, ptr, thread};

type Visitor = unsafe extern "C" fn(*mut c_void, *const c_char, *const u64, usize);

/// Runs `work`, and calls `before` with the name of each HIP function that this thread is about to
/// call. rocmkit may hold its locks then, so `before` must not use it, nor panic.
pub fn observe<R>(mut before: impl FnMut(&str), work: impl FnOnce() -> R) -> R {
    unsafe extern "C" fn visit(data: *mut c_void, name: *const c_char, _: *const u64, _: usize) {
        // SAFETY: `data` is what `observe` gave the simulator, and `name` is a C string.
        unsafe {
            (*data.cast::<&mut dyn FnMut(&str)>())(&CStr::from_ptr(name).to_string_lossy());
        }
    }

    fn set(visitor: Option<Visitor>, data: *mut c_void) {
        type Control = unsafe extern "C" fn(Option<Visitor>, *mut c_void) -> c_int;
        let control = sys::symbol(Library::Hip, "rocmkitSimObserve").unwrap();
        // SAFETY: this is the control's signature, and `Observed` takes the visitor back before
        // its data is dropped.
        let status =
            unsafe { mem::transmute::<*mut c_void, Control>(control.as_ptr())(visitor, data) };
        assert_eq!(status, 0);
    }

    struct Observed;
    impl Drop for Observed {
        fn drop(&mut self) {
            set(None, ptr::null_mut());
        }
    }

    let mut before: &mut dyn FnMut(&str) = &mut before;
    set(Some(visit), (&raw mut before).cast());
    let _observed = Observed;
    work()
}

/// Runs `work`, and has another thread launch `graph` on `stream` when `work` is about to enqueue
/// its `nth` kernel, copy or fill, counting from 0. Returns `None` if it enqueued fewer.
///
/// A launch that is rightly kept waiting says nothing, so `work` goes on after a pause. Nothing but
/// an operation's guard can then keep the launch from coming before the next step.
pub fn launch_during<R>(
    graph: &Graph,
    stream: &Stream,
    nth: usize,
    work: impl FnOnce() -> Result<R>,
) -> Result<Option<R>> {
    const PAUSE: Duration = Duration::from_millis(100);
    thread::scope(|threads| {
        let (mut steps, mut launch) = (0.., None);
        let before = |name: &str| {
            let enqueues = ["Launch", "Memcpy", "Memset"]
                .iter()
                .any(|verb| name.contains(verb));
            if enqueues && steps.next() == Some(nth) {
                let (progress, seen) = mpsc::channel();
                launch = Some(threads.spawn(move || {
                    let _ = progress.send(());
                    graph.launch(stream)
                }));
                // The first message says that the thread runs, and the channel's end that it is done.
                let _ = (seen.recv(), seen.recv_timeout(PAUSE));
            }
        };
        let value = observe(before, work)?;
        launch
            .map(|launch| launch.join().unwrap().map(|()| value))
            .transpose()
    })
}

/// Calls `trial` with 0, 1 and so on, until [`launch_during`] finds no such step, and asserts that
/// the operation had several.
#[track_caller]
pub fn at_each_step(mut trial: impl FnMut(usize) -> Result<Option<()>>) -> Result<()> {
    let mut nth = 0;
    while trial(nth)?.is_some() {
        nth += 1;
    }
    assert!(nth > 1, "an operation of {nth} steps cannot be interrupted");
    Ok(())
}
