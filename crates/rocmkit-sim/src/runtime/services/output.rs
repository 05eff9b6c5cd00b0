//! Where a kernel's text goes.

use std::io::{self, Write};

/// Writes the text of one `printf` in one piece.
pub fn write(text: &[u8], to_stderr: bool) -> io::Result<()> {
    if to_stderr {
        return io::stderr().write_all(text);
    }
    #[cfg(any(target_os = "linux", windows))]
    flush_c_stdout();
    let mut stdout = io::stdout().lock();
    stdout.write_all(text)?;
    stdout.flush()
}

/// HIP prints through C's `stdout`, so what a C program has left in that buffer comes first.
#[cfg(any(target_os = "linux", windows))]
fn flush_c_stdout() {
    use std::ffi::{c_int, c_void};

    unsafe extern "C" {
        fn fflush(file: *mut c_void) -> c_int;
        #[cfg(target_os = "linux")]
        static mut stdout: *mut c_void;
        #[cfg(windows)]
        fn __acrt_iob_func(index: u32) -> *mut c_void;
    }
    // SAFETY: the stream is the C library's own standard output.
    unsafe {
        #[cfg(target_os = "linux")]
        fflush(stdout);
        #[cfg(windows)]
        fflush(__acrt_iob_func(1));
    }
}
