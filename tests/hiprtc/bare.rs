//! A machine with no toolchain, an install with no files to spare, and the parts of other installs.

use crate::support::rerun;
use crate::{compile, gfx1151};
use rocmkit::Result;
use rocmkit::hiprtc::Program;
use rocmkit::sdk::Search;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{env, fs};

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn common_standard_headers_need_no_toolchain() -> Result<()> {
    use std::f64::consts::*;
    let mut source = "#define NDEBUG\n#include <cstdint>\n#include <cmath>\n#include <limits.h>\n\
        #include <cassert>\n#include <cstddef>\n#include <cstdio>\n#include <cstdlib>\n\
        #if INT8_MIN != -128 || UINT64_C(1) << 40 == 0\n#error\n#endif\n\
        struct S { char a; std::uint32_t b; };\n\
        constexpr int never() { assert(false); return offsetof(S, b); }\n\
        static_assert(never() == 4 && sizeof(INT64_C(1)) == 8 && UINT32_C(0) - 1 > 0);\n\
        extern \"C\" __global__ void f(float* x, uint64_t n) { *x = std::sqrt(*x) + n; }\n"
        .to_owned();
    let limits = [
        ("INT16_MIN", i16::MIN.into()),
        ("SCHAR_MIN", i8::MIN.into()),
        ("SHRT_MIN", i16::MIN.into()),
        ("UCHAR_MAX", u8::MAX.into()),
        ("USHRT_MAX", u16::MAX.into()),
        ("LONG_MIN", i64::MIN as f64),
        ("LLONG_MIN", i64::MIN as f64),
        ("ULONG_MAX", u64::MAX as f64),
        ("ULLONG_MAX", u64::MAX as f64),
    ];
    let constants = [
        ("M_PI_2", FRAC_PI_2),
        ("M_PI_4", FRAC_PI_4),
        ("M_1_PI", FRAC_1_PI),
        ("M_2_PI", FRAC_2_PI),
        ("M_2_SQRTPI", FRAC_2_SQRT_PI),
        ("M_E", E),
        ("M_LOG2E", LOG2_E),
        ("M_LOG10E", LOG10_E),
        ("M_LN2", LN_2),
        ("M_LN10", LN_10),
        ("M_SQRT2", SQRT_2),
        ("M_SQRT1_2", FRAC_1_SQRT_2),
    ];
    for (name, value) in limits.into_iter().chain(constants) {
        source += &format!("static_assert(double({name}) == {value:e});\n");
    }
    let program = Program::new(source).option("-nostdinc").cache(None);
    let compiled = program.compile(&gfx1151())?;
    assert!(compiled.log().contains("cstdint"), "{}", compiled.log());
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn a_runtime_alone_compiles_whatever_else_the_machine_has() -> Result<()> {
    const NAME: &str = "bare::a_runtime_alone_compiles_whatever_else_the_machine_has";
    const FOLDER: &str = "ROCMKIT_TEST_BARE";
    let Some(folder) = env::var_os(FOLDER) else {
        let folder = tempfile::tempdir().unwrap();
        let mut child = rerun(NAME);
        // The key of comgr's own cache leaves out the device libraries.
        child.env("AMD_COMGR_CACHE", "0");
        assert!(child.env(FOLDER, folder.path()).status().unwrap().success());
        return Ok(());
    };
    let (root, other) = (
        Path::new(&folder).join("rocm"),
        Path::new(&folder).join("other"),
    );
    let real = Search::isolated().root(env::var_os("ROCMKIT_TEST_ROCM_7_2").unwrap());
    let real = real.find()?;
    fs::create_dir(&root).unwrap();
    symlink(&real.library_dirs()[0], root.join("lib")).unwrap();
    // Another install's device libraries, of which this compiler cannot read the first.
    fs::create_dir(&other).unwrap();
    for entry in fs::read_dir(real.bitcode_dir().unwrap()).unwrap() {
        let entry = entry.unwrap();
        match entry.file_name() == "ocml.bc" {
            true => fs::write(other.join("ocml.bc"), "of a later LLVM"),
            false => symlink(entry.path(), other.join(entry.file_name())),
        }
        .unwrap();
    }
    let search = Search::isolated().root(root);
    rocmkit::use_install(search.variable("DEVICE_LIB_PATH", other).find()?)?;

    let source = "#include <hip/hip_runtime.h>\n\
                  extern \"C\" __global__ void f(float* x) { *x = sinf(*x); }";
    let program = Program::new(source).option("-nostdinc").cache(None);
    assert_eq!(compile(&program)?.1, "f");
    // This hipRTC has no device libraries for a generic target, and so must try the borrowed ones.
    let error = program.compile(&"gfx11-generic".parse()?).unwrap_err();
    assert!(error.log().unwrap().contains("ocml.bc"), "{error}");
    Ok(())
}
