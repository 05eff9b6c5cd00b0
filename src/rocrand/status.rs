//! rocRAND's status codes as errors.

use crate::ErrorKind;
use crate::library::Status;
use crate::sys::rocrand::*;

pub(super) struct Api;

impl Status for Api {
    type Code = rocrand_status;

    const SUCCESS: &[Self::Code] = &[ROCRAND_STATUS_SUCCESS];

    fn describe(status: Self::Code) -> (ErrorKind, Option<String>) {
        crate::library::describe! { status:
            ROCRAND_STATUS_VERSION_MISMATCH => Unsupported,
            ROCRAND_STATUS_NOT_CREATED => Other,
            ROCRAND_STATUS_ALLOCATION_FAILED => OutOfMemory,
            ROCRAND_STATUS_TYPE_ERROR => Unsupported,
            ROCRAND_STATUS_OUT_OF_RANGE => InvalidArgument,
            ROCRAND_STATUS_LENGTH_NOT_MULTIPLE => InvalidArgument,
            ROCRAND_STATUS_DOUBLE_PRECISION_REQUIRED => Unsupported,
            ROCRAND_STATUS_LAUNCH_FAILURE => Other,
            ROCRAND_STATUS_INTERNAL_ERROR => Other,
        }
    }

    fn remedy(status: Self::Code) -> Option<&'static str> {
        (status == ROCRAND_STATUS_LAUNCH_FAILURE)
            .then_some("`rocmkit doctor` shows whether rocRAND has code for this GPU")
    }
}
