//! Source and options that were written for hipcc or NVRTC.

use crate::gfx1151;
use crate::support::{assert_error, stream};
use rocmkit::hiprtc::Program;
use rocmkit::{ErrorKind, Launch, Out, Result};

#[test]
#[ignore = "needs hipRTC and a device: run `cargo xtask test`"]
fn standard_names_are_supplied_beside_the_programs_own() -> Result<()> {
    // Its `uint64_t` is not the standard one, so a second declaration would be an error.
    let source = r#"typedef unsigned long long uint64_t;
        extern "C" __global__ void names(double* out, uint32_t n) {
            assert(n == 7 && out != NULL);
            static_assert(__LINE__ == 4);
            out[0] = INFINITY, out[1] = FLT_MAX, out[2] = INT_MIN, out[3] = UINT_MAX, out[4] = M_PI;
            out[5] = int8_t(n + 248), out[6] = uint64_t(n) << 32, out[7] = INT64_MIN;
        }"#;
    let stream = stream();
    let compiled = (Program::new(source).cache(None)).compile(stream.device().target())?;
    assert!(compiled.log().contains("INFINITY"), "{}", compiled.log());
    let kernel = (compiled.load(stream.device())?).kernel::<(Out<f64>, u32)>("names")?;
    let mut out = stream.zeros(8)?;
    // SAFETY: one thread writes 8 elements.
    unsafe { kernel.launch(&stream, Launch::new(1, 1), (&mut out, 7))? };
    let expected = [
        f64::INFINITY,
        f32::MAX.into(),
        i32::MIN.into(),
        u32::MAX.into(),
        std::f64::consts::PI,
        -1.0,
        (7u64 << 32) as f64,
        i64::MIN as f64,
    ];
    assert_eq!(stream.download(&out)?, expected);
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn the_supplied_types_and_limits_are_rusts() -> Result<()> {
    // There are more names than the errors that clang reports at once.
    let mut claims = vec![
        format!(
            "INT_MAX == {} && SIZE_MAX == {}u && CHAR_BIT == 8",
            i32::MAX,
            usize::MAX
        ),
        format!(
            "FLT_MIN == {:e}f && FLT_EPSILON == {:e}f",
            f32::MIN_POSITIVE,
            f32::EPSILON
        ),
        format!(
            "DBL_MIN == {:e} && DBL_EPSILON == {:e}",
            f64::MIN_POSITIVE,
            f64::EPSILON
        ),
        format!("DBL_MAX == {:e} && INT32_MIN == {}", f64::MAX, i32::MIN),
        "NAN != NAN && HUGE_VAL > DBL_MAX && HUGE_VALF == HUGE_VAL".into(),
        "sizeof(intptr_t) + sizeof(uintptr_t) + sizeof(ptrdiff_t) == 24".into(),
    ];
    for bits in [8, 16, 32, 64] {
        let most = u64::MAX >> (64 - bits);
        claims.push(format!(
            "UINT{bits}_MAX == {most}u && uint{bits}_t(-1) == {most}u"
        ));
        claims.push(format!(
            "INT{bits}_MAX == {} && int{bits}_t({most}u) == -1",
            most / 2
        ));
    }
    let claims = claims
        .iter()
        .map(|claim| format!("static_assert({claim});\n"));
    let program = Program::new(claims.collect::<String>()).cache(None);
    program.compile(&gfx1151()).map(drop)
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn assert_tests_its_condition_unless_ndebug_is_defined() -> Result<()> {
    // A trap is no constant expression.
    let source = "constexpr int f(int n) { assert(n > 0); return n; } constexpr int x = f(N);";
    let program = |n| Program::new(source).define("N", n).cache(None);
    program(1).compile(&gfx1151())?;
    program(0).define("NDEBUG", 1).compile(&gfx1151())?;
    assert_error(
        program(0).compile(&gfx1151()),
        ErrorKind::Compilation,
        "constant expression",
    );
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn an_error_of_dialect_has_a_remedy() {
    for (program, words) in [
        (Program::new("").option("--use_fast_math"), "`-ffast-math`"),
        (
            Program::new("").option("--fmad=false"),
            "`-ffp-contract=off`",
        ),
        (Program::new("").option("@flags"), "no response file"),
        (
            Program::new("").option("--gpu-architecture=compute_80"),
            "an argument of `compile`",
        ),
        (Program::new("#include <cuda_fp16.h>"), "<hip/hip_fp16.h>"),
        (Program::new("std::vector<int> v;"), "no C++ library"),
    ] {
        let error = program.cache(None).compile(&gfx1151()).unwrap_err();
        assert!(
            error.remedy().is_some_and(|text| text.contains(words)),
            "{error}"
        );
    }
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn an_option_that_clang_misreads_and_ignores_gets_a_warning() -> Result<()> {
    let program = Program::new("").option("-use_fast_math").cache(None);
    assert!(program.compile(&gfx1151())?.log().contains("`-ffast-math`"));
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn a_forced_header_sees_the_supplied_names() -> Result<()> {
    let program = Program::new("").header("first.h", "static_assert(sizeof(uint16_t) == 2);");
    let program = program.option("-include").option("first.h").cache(None);
    program.compile(&gfx1151()).map(drop)
}
