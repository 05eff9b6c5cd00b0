//! rocFFT's status codes as errors.

use crate::ErrorKind;
use crate::library::Status;
use crate::sys::rocfft::*;

pub(super) struct Api;

impl Status for Api {
    type Code = rocfft_status;

    const SUCCESS: &[Self::Code] = &[rocfft_status_success];

    #[expect(non_upper_case_globals, reason = "rocFFT's names")]
    fn describe(status: Self::Code) -> (ErrorKind, Option<String>) {
        crate::library::describe! { status:
            rocfft_status_failure => Other,
            rocfft_status_invalid_arg_value => InvalidArgument,
            rocfft_status_invalid_dimensions => InvalidArgument,
            rocfft_status_invalid_array_type => InvalidArgument,
            rocfft_status_invalid_strides => InvalidArgument,
            rocfft_status_invalid_distance => InvalidArgument,
            rocfft_status_invalid_offset => InvalidArgument,
            rocfft_status_invalid_work_buffer => InvalidArgument,
        }
    }

    fn remedy(status: Self::Code) -> Option<&'static str> {
        (status == rocfft_status_failure)
            .then_some("with ROCFFT_LAYER=1 set, rocFFT prints the reason")
    }
}
