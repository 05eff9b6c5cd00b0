//! The thread's last error, and the names of errors. None of these can be made to fail.

use std::ffi::c_char;

use crate::caller::{THREAD, count_call};
use crate::runtime::check_fatal;
use crate::settings::settings;
use crate::status::{self, SUCCESS, Status};

/// The functions of this file, which a test cannot make fail.
pub(super) const INFALLIBLE: [&str; 5] = [
    "hipGetLastError",
    "hipPeekAtLastError",
    "hipExtGetLastError",
    "hipGetErrorName",
    "hipGetErrorString",
];

fn count(name: &'static str) {
    if let Ok(settings) = settings() {
        count_call(name, settings);
    }
}

/// A fatal fault is every thread's last error, and reading it does not clear it.
fn unless_fatal(status: Status) -> Status {
    check_fatal().map_or_else(|fault| fault.status, |()| status)
}

pub(super) extern "C" fn hipGetLastError() -> Status {
    count("hipGetLastError");
    unless_fatal(THREAD.with(|thread| thread.last_error.replace(SUCCESS)))
}

pub(super) extern "C" fn hipPeekAtLastError() -> Status {
    count("hipPeekAtLastError");
    unless_fatal(THREAD.with(|thread| thread.last_error.get()))
}

pub(super) extern "C" fn hipExtGetLastError() -> Status {
    count("hipExtGetLastError");
    unless_fatal(THREAD.with(|thread| thread.last_status.replace(SUCCESS)))
}

pub(super) extern "C" fn hipGetErrorName(status: Status) -> *const c_char {
    status::describe(status).0.as_ptr()
}

pub(super) extern "C" fn hipGetErrorString(status: Status) -> *const c_char {
    status::describe(status).1.as_ptr()
}
