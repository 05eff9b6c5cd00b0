//! Where hipRTC's language and options differ from those of hipcc and NVRTC.
//!
//! hipRTC reads no standard header, and since ROCm 7 its own declares fewer of their names. Many
//! programs therefore declare those names themselves, each in its own way, and declarations of ours
//! would clash with them. So a name is supplied only after the compiler has said that it is missing.

use super::compiler;
use super::program::{Output, Program};
use crate::{Error, Result, Target};

/// Standard types, as clang defines them for the target.
const TYPES: &[(&str, &str)] = &[
    ("int8_t", "__INT8_TYPE__"),
    ("uint8_t", "__UINT8_TYPE__"),
    ("int16_t", "__INT16_TYPE__"),
    ("uint16_t", "__UINT16_TYPE__"),
    ("int32_t", "__INT32_TYPE__"),
    ("uint32_t", "__UINT32_TYPE__"),
    ("int64_t", "__INT64_TYPE__"),
    ("uint64_t", "__UINT64_TYPE__"),
    ("intptr_t", "__INTPTR_TYPE__"),
    ("uintptr_t", "__UINTPTR_TYPE__"),
    ("ptrdiff_t", "__PTRDIFF_TYPE__"),
];

/// Standard macros that clang predefines, with two underscores at each end.
const PREDEFINED: &str = "INT8_MAX INT16_MAX INT32_MAX INT64_MAX UINT8_MAX UINT16_MAX UINT32_MAX \
    UINT64_MAX INT_MAX SIZE_MAX CHAR_BIT FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON";

/// The other standard macros, with what follows each name in its definition.
const MACROS: &[(&str, &str)] = &[
    ("INFINITY", " __builtin_inff()"),
    ("NAN", " __builtin_nanf(\"\")"),
    ("HUGE_VAL", " __builtin_huge_val()"),
    ("HUGE_VALF", " __builtin_huge_valf()"),
    ("M_PI", " 3.14159265358979323846"),
    ("INT_MIN", " (-__INT_MAX__ - 1)"),
    ("INT32_MIN", " (-__INT32_MAX__ - 1)"),
    ("INT64_MIN", " (-__INT64_MAX__ - 1)"),
    ("UINT_MAX", " (__INT_MAX__ * 2U + 1U)"),
    ("NULL", " __null"),
    (
        "assert",
        "(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())\n\
         #ifdef NDEBUG\n#undef assert\n#define assert(...) ((void)0)\n#endif",
    ),
];

/// NVRTC's options, without their dashes or values, and what to do in their place.
const NVRTC_OPTIONS: &[(&str, &str)] = &[
    (
        "use_fast_math",
        "use `-ffast-math`, which also assumes that no value is NaN or infinite",
    ),
    (
        "ftz",
        "use `-fgpu-flush-denormals-to-zero`, or its `-fno-` form",
    ),
    ("fmad", "use `-ffp-contract=fast` or `-ffp-contract=off`"),
    ("prec-div", DIVIDE_AND_ROOT),
    ("prec-sqrt", DIVIDE_AND_ROOT),
    ("maxrregcount", "give the kernel `__launch_bounds__`"),
    ("lineinfo", "use `-gline-tables-only`"),
    ("generate-line-info", "use `-gline-tables-only`"),
    ("device-debug", "use `-g`"),
    ("include-path", "use `Program::include_dir`"),
    ("pre-include", "use `-include`"),
    ("restrict", "declare the pointers `__restrict__`"),
    ("default-device", "declare the functions `__device__`"),
    (
        "device-as-default-execution-space",
        "declare the functions `__device__`",
    ),
    (
        "arch",
        "leave it out, since the target is an argument of `compile`",
    ),
    ("extra-device-vectorization", "leave it out"),
];
const DIVIDE_AND_ROOT: &str = "use `-fhip-fp32-correctly-rounded-divide-sqrt`, or its `-fno-` form";

/// Compiles, and does so again for as long as standard names turn out to be missing.
pub(super) fn compile(program: &Program, target: &Target, options: &[String]) -> Result<Output> {
    let mut outcome = compiler::compile(program, target, options);
    let (mut supplied, mut prelude) = (Vec::new(), String::new());
    while let Some(log) = outcome.as_ref().err().and_then(Error::log) {
        let before = supplied.len();
        for (name, declaration) in declarations() {
            let is_missing = ["unknown type name", "undeclared identifier"]
                .iter()
                .any(|words| log.contains(&format!("{words} '{name}'")));
            if is_missing && !supplied.contains(&name) {
                supplied.push(name);
                prelude += &declaration;
            }
        }
        if supplied.len() == before {
            break;
        }
        let mut completed = program.clone();
        let source = program.source.trim_start_matches('\u{feff}');
        completed.source = format!("{prelude}#line 1\n{source}");
        outcome = compiler::compile(&completed, target, options);
    }
    let mut output = outcome.map_err(|error| match remedy(error.log(), options) {
        Some(remedy) => error.with_remedy(remedy),
        None => error,
    })?;
    if !supplied.is_empty() {
        let names = supplied.join(", ");
        output.log += &format!("note: rocmkit declared what hipRTC lacks: {names}\n");
    }
    Ok(output)
}

/// Each name that can be supplied, with its declaration.
fn declarations() -> impl Iterator<Item = (&'static str, String)> {
    let types = (TYPES.iter()).map(|&(name, ty)| (name, format!("typedef {ty} {name};\n")));
    let predefined =
        (PREDEFINED.split_whitespace()).map(|name| (name, format!("#define {name} __{name}__\n")));
    let macros = (MACROS.iter()).map(|&(name, rest)| (name, format!("#define {name}{rest}\n")));
    types.chain(predefined).chain(macros)
}

/// What to do about a failure that comes from the difference in dialect.
fn remedy(log: Option<&str>, options: &[String]) -> Option<String> {
    let advice = options.iter().filter_map(|option| {
        let name = option
            .strip_prefix('-')?
            .trim_start_matches('-')
            .split('=')
            .next()?;
        let (_, advice) = NVRTC_OPTIONS.iter().find(|(known, _)| *known == name)?;
        Some(format!(
            "`{option}` is NVRTC's, and hipRTC takes clang's options: {advice}"
        ))
    });
    let advice: Vec<_> = advice.collect();
    if !advice.is_empty() {
        return Some(advice.join("; "));
    }
    let log = log?;
    let remedy = if log.contains("'cuda") && log.contains("file not found") {
        "hipRTC has HIP's headers in place of CUDA's, such as <hip/hip_fp16.h> for <cuda_fp16.h>"
    } else if log.contains("file not found") {
        "give the header with `Program::header` or `include_dir`; hipRTC brings no C or C++ library"
    } else if log.contains("identifier 'std'") || log.contains("in namespace 'std'") {
        "hipRTC brings no C++ library, so use the names outside `std`, such as `uint32_t` and `sqrt`"
    } else {
        return None;
    };
    Some(remedy.into())
}
