//! rocSPARSE's status codes as errors.

use crate::ErrorKind;
use crate::library::{Status, static_text};
use crate::sys::rocsparse::*;

pub(super) struct Api;

impl Status for Api {
    type Code = rocsparse_status;

    const SUCCESS: &[Self::Code] = &[rocsparse_status_success];

    #[expect(non_upper_case_globals, reason = "rocSPARSE's names")]
    fn describe(status: Self::Code) -> (ErrorKind, Option<String>) {
        let kind = match status {
            rocsparse_status_invalid_pointer
            | rocsparse_status_invalid_size
            | rocsparse_status_invalid_value => ErrorKind::InvalidArgument,
            rocsparse_status_memory_error => ErrorKind::OutOfMemory,
            rocsparse_status_not_implemented => ErrorKind::Unsupported,
            rocsparse_status_arch_mismatch => ErrorKind::NoCodeForDevice,
            _ => ErrorKind::Other,
        };
        // SAFETY: rocSPARSE returns a static string for any status.
        let name = unsafe { static_text(rocsparse_get_status_name(status)) };
        (kind, name)
    }
}
