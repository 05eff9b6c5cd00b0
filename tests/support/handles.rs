//! Calls on a library's handle at the worst moments: in a host callback, and in a capture.

#![allow(dead_code, reason = "each test binary uses a part")]

use crate::support::rerun;
use rocmkit::{Result, Stream};
use std::sync::mpsc::channel;
use std::thread::{self, sleep};
use std::time::Duration;

/// Asserts that `call` is refused in a host callback, while this thread is in `waiting`, which holds
/// the library's handle until that callback has returned.
pub fn assert_refused_in_a_callback(
    stream: &Stream,
    call: impl FnOnce() -> Result<()> + Send + 'static,
    waiting: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let (sender, receiver) = channel();
    stream.callback(move || {
        sleep(Duration::from_millis(300));
        sender.send(call()).unwrap();
    })?;
    waiting()?;
    let error = receiver.recv().unwrap().unwrap_err();
    assert!(error.to_string().contains("callback"), "{error}");
    Ok(())
}

/// Whether the calling test has this process to itself, with `variables` set. If not, it has been
/// run and has passed in a process that it has, and should return.
pub fn is_alone(variables: &[(&str, &str)]) -> bool {
    const ALONE: &str = "ROCMKIT_TEST_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return true;
    }
    let mut child = rerun(thread::current().name().unwrap());
    let output = child
        .env(ALONE, "1")
        .envs(variables.to_vec())
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("1 passed"), "{output:?}");
    false
}

/// Asserts that what `make` allocates on the simulator is freed, though it is dropped in a capture.
pub fn assert_freed_after_a_capture<T>(
    stream: &Stream,
    make: impl Fn() -> Result<T>,
) -> Result<()> {
    let allocations = || rocmkit::sim::usage(0).map(|usage| usage.allocations);
    // A library keeps some things from its first use, and so does the pool.
    drop(make()?);
    let (before, made) = (allocations()?, make()?);
    assert!(allocations()? > before);
    stream.capture(|_| {
        drop(made);
        Ok(())
    })?;
    assert_eq!(allocations()?, before);
    Ok(())
}
