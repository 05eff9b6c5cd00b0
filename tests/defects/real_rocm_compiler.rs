//! hipRTC, which runs LLVM inside the process.

#![cfg(all(feature = "hiprtc", target_os = "linux"))]

use crate::rig::{IDEAL, needs_workaround};
use crate::support::assert_error;
use rocmkit::defects::Defect::CompilerEndsProcess;
use rocmkit::hiprtc::{Compiled, Program};
use rocmkit::object::CodeObject;
use rocmkit::{ErrorKind, Result};
use std::ffi::c_int;
use std::{env, thread};

fn compile(source: &str) -> Result<Compiled> {
    Program::new(source)
        .cache(None)
        .compile(&"gfx1151".parse()?)
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn a_deep_program_compiles_from_a_small_stack() {
    needs_workaround(CompilerEndsProcess, &[IDEAL], "signal: ", || {
        let source = format!(
            "__device__ int f(int x) {{ return x * x + 1; }}\n\
             extern \"C\" __global__ void deep(int* p) {{ *p = {}*p{}; }}",
            "f(".repeat(250),
            ")".repeat(250)
        );
        let small = thread::Builder::new().stack_size(256 << 10);
        let compiled = small.spawn(move || compile(&source)).unwrap();
        let code = compiled.join().unwrap().unwrap().bytes().to_vec();
        assert!(CodeObject::parse(code).unwrap().kernel("deep").is_some());
    });
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn a_temporary_folder_with_no_room_is_an_error() {
    const RLIMIT_FSIZE: c_int = 1;
    const SIGXFSZ: c_int = 25;
    const SIG_IGN: usize = 1;
    unsafe extern "C" {
        fn setrlimit(resource: c_int, limits: &[u64; 2]) -> c_int;
        fn signal(number: c_int, handler: usize) -> usize;
    }
    needs_workaround(CompilerEndsProcess, &[IDEAL], "LLVM ERROR", || {
        // Writes then fail as on a full disk, which only root could make.
        // SAFETY: these are the C library's signatures, and the process runs only this test.
        unsafe {
            signal(SIGXFSZ, SIG_IGN);
            assert_eq!(setrlimit(RLIMIT_FSIZE, &[100 << 10; 2]), 0);
        }
        assert_error(compile(""), ErrorKind::Io, "the temporary folder");
    });
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn a_temporary_folder_that_is_missing_is_named() {
    needs_workaround(CompilerEndsProcess, &[IDEAL], "Compilation", || {
        // SAFETY: the process runs only this test.
        unsafe { env::set_var("TMPDIR", "/no/such/folder") };
        assert_error(compile(""), ErrorKind::Io, "/no/such/folder");
    });
}
