//! Calls that would spoil a capture on another thread.

use super::super::callback;
use super::super::order::gate;
use super::super::status::call;
use crate::sys::hip::hipStreamCaptureModeRelaxed;
use crate::{ErrorKind, Result};

/// Runs ROCm calls that use HIP's null stream or wait for the device. Those fail while any thread
/// of the process captures, and spoil its capture, so this waits until none does, for at most
/// [`wait_limit`](gate::wait_limit). Call it before taking any lock.
pub(crate) fn exclude<R>(what: &str, calls: impl FnOnce() -> Result<R>) -> Result<R> {
    if super::is_under_way() {
        return Err(super::refusal(what));
    }
    callback::refuse_inside()?;
    let _no_captures = gate::null_stream(gate::wait_limit()).map_err(|e| e.with_context(what))?;
    calls()
}

/// Runs calls such as `hipMalloc`, which by default would spoil a capture that another library has
/// begun in HIP's global mode, on any thread.
pub(crate) fn tolerate<R>(calls: impl FnOnce() -> Result<R>) -> Result<R> {
    let mut mode = hipStreamCaptureModeRelaxed;
    // SAFETY: `mode` is a valid place for the thread's previous mode.
    let mut exchange = || unsafe { call!(hipThreadExchangeStreamCaptureMode(&mut mode)) };
    match exchange() {
        // A runtime without capture modes has no such captures.
        Err(error) if error.kind() == ErrorKind::MissingSymbol => return calls(),
        outcome => outcome?,
    }
    let result = calls();
    // `result` may own an allocation, which a failure here must not lose.
    let _ = exchange().or_else(|_| exchange());
    result
}
