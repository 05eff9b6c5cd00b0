//! rocBLAS's status codes as errors.

use crate::ErrorKind;
use crate::library::{Status, static_text};
use crate::sys::rocblas::*;

/// rocBLAS, and rocSOLVER, which has the same codes.
pub(crate) struct Api;

impl Status for Api {
    type Code = rocblas_status;

    /// "Degraded" is a correct result, reached with less workspace than would be fastest.
    const SUCCESS: &[Self::Code] = &[rocblas_status_success, rocblas_status_perf_degraded];

    #[expect(non_upper_case_globals, reason = "rocBLAS's names")]
    fn describe(status: Self::Code) -> (ErrorKind, Option<String>) {
        let kind = match status {
            rocblas_status_invalid_pointer
            | rocblas_status_invalid_size
            | rocblas_status_invalid_value => ErrorKind::InvalidArgument,
            rocblas_status_memory_error => ErrorKind::OutOfMemory,
            rocblas_status_not_implemented | rocblas_status_excluded_from_build => {
                ErrorKind::Unsupported
            }
            rocblas_status_arch_mismatch => ErrorKind::NoCodeForDevice,
            _ => ErrorKind::Other,
        };
        // SAFETY: rocBLAS returns a static string for any status.
        let name = unsafe { static_text(rocblas_status_to_string(status)) };
        (kind, name)
    }
}
