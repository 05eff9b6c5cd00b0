//! `printf` and `assert`. Each test prints in a process of its own.

use super::{Rig, in_child, program};
use crate::support::assert_error;
use rocmkit::{ErrorKind, Result};
use std::ffi::{CString, c_char, c_int};

/// What the C library makes of a format and its arguments.
macro_rules! c_format {
    ($format:expr $(, $argument:expr)*) => {{
        let (format, mut text) = (CString::new($format).unwrap(), [0_u8; 2048]);
        // SAFETY: the arguments are of the types that the format names, and the size is the array's.
        let len = unsafe { snprintf(text.as_mut_ptr().cast(), text.len(), format.as_ptr() $(, $argument)*) };
        String::from_utf8(text[..len as usize].to_vec()).unwrap()
    }};
}

unsafe extern "C" {
    fn snprintf(text: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
    fn printf(format: *const c_char, ...) -> c_int;
}

/// A format with each of the flags, widths and precisions before each of `kinds`.
fn formats(kinds: &[&str]) -> Vec<String> {
    let mut all = Vec::new();
    for kind in kinds {
        for flags in ["", "-", "+", " ", "#", "0", "+#0"] {
            for field in ["", "14", ".0", ".1", "24.17"] {
                all.push(format!("%{flags}{field}{kind}\n"));
            }
        }
    }
    all
}

#[rustfmt::skip]
const INTEGERS: [u64; 7] = [0, 1, 0x80, 0xfedc, 0x8000_0000, 1 << 63, u64::MAX];
#[rustfmt::skip]
const FLOATS: [f64; 15] = [
    0.0, -0.0, 0.5, 1.5, 2.5, 1.03125, -0.1, 1e-4, 9.5e-5, 123_456.789, 1e6, 5e-324, f64::MAX,
    f64::NEG_INFINITY, f64::NAN,
];
const LONG: &str =
    "a string that takes more than the seven words of one hostcall to send, ünicode too";

/// Calls of every form, from one thread or from many.
const SOURCE: &str = r#"
    KERNEL(integers) { for (const char* format : integer_formats) for (u64 x : integer_values) printf(format, x); }
    KERNEL(floats) { for (const char* format : float_formats) for (u64 x : float_values) printf(format, __builtin_bit_cast(double, x)); }
    KERNEL(mixed) {
        char made[] = "made ?";
        made[5] = 'A' + MINE;
        printf("plain, 100%%: \"a\\b\"\t\n");
        printf("%s|%10s|%-10.3s|%s|%d|%c|%3c|%*d|%-*.*f|%.*f|%p|%p|%hhd|%f\n", LONG, made, made, "", -7, 'x', 'y', -5, 42, 9, 2, 3.14159, -1, 0.5, (void*)0x1234, (void*)0, (char)-3, 1.25f);
        MINE = printf("%s\n", made);
    }
    KERNEL(everyone) { if (ID % 3) printf("thread %u: %s\n", ID, &LONG[ID % 70]); }
    KERNEL(wide) { printf("%ls\n", L"wide"); }
"#;

fn prints_as_the_c_library_does(options: &[&str], returned: u64) -> Result<()> {
    let integer_formats = formats(&["d", "hhi", "hu", "lld", "zu", "o", "x", "lX"]);
    let float_formats = formats(&["f", "F", "e", "g", "G", "a", "A"]);
    let Some((out, _)) = in_child(&[]) else {
        let floats = FLOATS.map(f64::to_bits);
        let tables = [
            format!("const char* integer_formats[] = {integer_formats:?}"),
            format!("const char* float_formats[] = {float_formats:?}"),
            format!("u64 integer_values[] = {INTEGERS:#x?}"),
            format!("u64 float_values[] = {floats:#x?}"),
        ];
        let tables = tables.map(|table| {
            let (name, values) = table.split_once("= [").unwrap();
            format!("__device__ {name} = {{{}}};\n", &values[..values.len() - 1])
        });
        let program = program(&format!(
            "#define LONG \"{LONG}\"\n{}{SOURCE}",
            tables.concat()
        ));
        let rig = Rig::new(
            options
                .iter()
                .fold(program, |program, option| program.option(*option)),
        )?;
        // SAFETY: the format takes no argument. C keeps the text in its buffer.
        unsafe { printf(c"<begin>".as_ptr()) };
        rig.run("integers", &[0])?;
        rig.run("floats", &[0])?;
        assert_eq!(rig.run("mixed", &[1])?, [returned]);
        rig.run("everyone", &[0; 640])?;
        let words = "`%ls` in printf, a wide character or string, is not simulated";
        assert_error(rig.run("wide", &[0]), ErrorKind::DeviceFault, words);
        return Ok(());
    };

    let mut expected = String::new();
    for format in &integer_formats {
        expected.extend(INTEGERS.map(|value| c_format!(&**format, value)));
    }
    for format in &float_formats {
        expected.extend(FLOATS.map(|value| c_format!(&**format, value)));
    }
    let (long, made) = (CString::new(LONG).unwrap(), c"made B".as_ptr());
    expected += &c_format!("plain, 100%%: \"a\\b\"\t\n");
    expected += &c_format! {
        "%s|%10s|%-10.3s|%s|%d|%c|%3c|%*d|%-*.*f|%.*f|%p|%p|%hhd|%f\n", long.as_ptr(), made, made, c"".as_ptr(), -7,
        'x' as c_int, 'y' as c_int, -5, 42, 9, 2, std::f64::consts::PI, -1, 0.5, 0x1234_usize, 0_usize, -3, 1.25
    };
    expected += "made B\n";
    let mut lines = out.split_once("<begin>").unwrap().1.lines();
    for (number, line) in expected.lines().enumerate() {
        assert_eq!(lines.next(), Some(line), "line {number}");
    }
    // Threads print in any order, and each call's text stays in one piece.
    let mut printed = Vec::from_iter(lines.filter(|line| line.starts_with("thread")));
    let threads = (0..640).filter(|id| id % 3 != 0);
    let mut expected =
        Vec::from_iter(threads.map(|id| format!("thread {id}: {}", &LONG[id % 70..])));
    printed.sort_unstable();
    expected.sort_unstable();
    assert_eq!(printed, expected);
    Ok(())
}

#[test]
#[ignore = "needs hipRTC and the simulator: run `cargo xtask test`"]
fn printf_by_hostcall_matches_the_c_library() -> Result<()> {
    prints_as_the_c_library_does(&[], "made B\n".len() as u64)
}

#[test]
#[ignore = "needs hipRTC and the simulator: run `cargo xtask test`"]
fn buffered_printf_matches_the_c_library() -> Result<()> {
    prints_as_the_c_library_does(&["-mprintf-kind=buffered"], 0)
}

#[test]
#[ignore = "needs hipRTC and the simulator: run `cargo xtask test`"]
fn a_failed_assert_gives_its_text_and_line() -> Result<()> {
    let message = "calls.hip:3: void check(u64 *): Device-side assertion `MINE % 5 != 4' failed.";
    if let Some((out, err)) = in_child(&[]) {
        // The file is in a temporary folder of hipRTC's. The simulator's report comes second.
        assert!(err.lines().next().unwrap().ends_with(message), "{err}");
        assert_eq!(out.matches("lane 63 is fine").count(), 1, "{out}");
        return Ok(());
    }
    // This is how the C library defines `assert`.
    let source = r#"#define assert(x) ((x) ? (void)0 : __assert_fail(#x, __FILE__, __LINE__, __PRETTY_FUNCTION__))
        KERNEL(check) {
            assert(MINE % 5 != 4);
            printf("lane %u is fine\n", ID);
        }
        extern "C" __device__ void __ockl_call_host_function(u64, u64, u64, u64, u64, u64, u64, u64);
        KERNEL(call_host) { __ockl_call_host_function(MINE, 0, 0, 0, 0, 0, 0, 0); }"#;
    let rig = Rig::new(program(source).option("-mwavefrontsize64"))?;
    rig.run("check", &[3; 64])?;
    assert_error(rig.run("check", &[4]), ErrorKind::DeviceFault, message);
    let words = "a call of a host function from a kernel is not simulated";
    assert_error(rig.run("call_host", &[0]), ErrorKind::DeviceFault, words);
    Ok(())
}
