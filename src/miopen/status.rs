//! MIOpen's status codes as errors.

use crate::library::{Status, static_text};
use crate::sys::miopen::*;
use crate::{Error, ErrorKind};

pub(super) struct Api;

impl Status for Api {
    type Code = miopenStatus_t;

    const SUCCESS: &[Self::Code] = &[miopenStatusSuccess];

    #[expect(non_upper_case_globals, reason = "MIOpen's names")]
    fn describe(status: Self::Code) -> (ErrorKind, Option<String>) {
        let kind = match status {
            miopenStatusBadParm | miopenStatusInvalidValue => ErrorKind::InvalidArgument,
            miopenStatusAllocFailed => ErrorKind::OutOfMemory,
            miopenStatusNotImplemented | miopenStatusUnsupportedOp => ErrorKind::Unsupported,
            _ => ErrorKind::Other,
        };
        // SAFETY: MIOpen returns a static string for any status.
        (kind, unsafe { static_text(miopenGetErrorString(status)) })
    }

    fn remedy(_: Self::Code) -> Option<&'static str> {
        Some("MIOpen prints the reason on standard error")
    }
}

pub(super) fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unsupported, what)
}
