//! Uses what only the headers of a made-up later release declare.

use rocmkit::sys::hip::*;
use std::ffi::{c_int, c_void};

// What was released stays as it is, though the headers have another version and rename the function.
const _: () = assert!(HIP_VERSION_MINOR == 2 && HIP_VERSION_MINOR_installed == 17);
const _: unsafe fn(*const c_void, usize, hipMemoryAdvise, c_int) -> rocmkit::Result<hipError_t> =
    hipMemAdvise;
const _: unsafe fn() -> rocmkit::Result<c_int> = rocmkit::sys::rocfft::rocfft_later_call;

pub fn call() {
    let request = hipLaterRequest {
        kind: hipMemoryTypeLater,
        amount: 2,
    };
    let mut sum = 0;
    // SAFETY: both pointers are valid.
    assert_eq!(unsafe { hipLaterCall(&request, &mut sum) }.unwrap(), hipSuccess);
    assert_eq!(sum, 42);
    println!("hipLaterCall gave {sum}");
}
