//! ROCm 7.2's headers, edited into those of a release that rocmkit does not know.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::paths;
use crate::process::Run;
use crate::setup::debian::ROCM_7_2;

/// A header, some of its text, and what takes its place.
pub type Edit = (&'static str, &'static str, &'static str);

const HIP: &str = "hip/hip_runtime_api.h";

/// A higher version, a new member, struct and function, and a function that a macro renames.
/// `xtask/dependent/later.rs` uses them.
const LATER: &[Edit] = &[
    ("hip/hip_version.h", "_MINOR 2", "_MINOR 17"),
    (
        HIP,
        "hipMemoryTypeArray = 10,",
        "hipMemoryTypeArray = 10, hipMemoryTypeLater = 40,",
    ),
    (
        HIP,
        "hipError_t hipInit(",
        "typedef struct hipLaterRequest { hipMemoryType kind; size_t amount; } hipLaterRequest;
         hipError_t hipLaterCall(const hipLaterRequest* request, size_t* sum);
         hipError_t hipInit(",
    ),
    (
        HIP,
        "hipError_t hipMemAdvise(const void* dev_ptr, size_t count, hipMemoryAdvise advice, int device);",
        "#define hipMemAdvise hipMemAdvise_v2",
    ),
    (
        "rocfft/rocfft.h",
        "ROCFFT_EXPORT rocfft_status rocfft_setup(",
        "int rocfft_later_call(void); ROCFFT_EXPORT rocfft_status rocfft_setup(",
    ),
];

const RUNTIME: &str = "#include <hip/hip_runtime_api.h>
hipError_t hipLaterCall(const hipLaterRequest* request, size_t* sum) {
    *sum = request->kind + request->amount;
    return hipSuccess;
}
";

/// Gives a function that the safe layer calls another signature.
pub const CHANGED: Edit = (
    HIP,
    "hipMemGetInfo(size_t* free,",
    "hipMemGetInfo(int* free,",
);

/// Makes rocBLAS's header invalid.
pub const BROKEN_ROCBLAS: Edit = ("rocblas/rocblas.h", "#include", "struct { int (;\n#include");

/// Makes HIP's header invalid, and so those that include it.
pub const BROKEN_HIP: Edit = (
    HIP,
    "hipError_t hipInit(",
    "struct { int (; hipError_t hipInit(",
);

/// Makes `root` a root with the later release's headers, after `more` edits.
pub fn headers(root: PathBuf, more: &[Edit]) -> Result<PathBuf> {
    let include = root.join("include");
    paths::empty(&root)?;
    paths::empty(&include)?;
    let mut copy = Command::new("cp");
    copy.current_dir(ROCM_7_2.ensure()?.join("include"))
        .args(["-R", "hip", "rocblas", "rocrand", "rocfft"]);
    copy.arg(&include).run()?;
    for (header, from, to) in LATER.iter().chain(more) {
        let text = fs::read_to_string(include.join(header))?;
        ensure!(text.contains(from), "{header} has no `{from}`");
        fs::write(include.join(header), text.replacen(from, to, 1))?;
    }
    Ok(root)
}

/// Adds a runtime for Linux that has only the new function, compiled against those headers.
pub fn add_runtime(root: &Path) -> Result<()> {
    paths::empty(&root.join("lib"))?;
    fs::write(root.join("lib/runtime.c"), RUNTIME)?;
    Command::new("cc")
        .current_dir(root)
        .args([
            "-shared",
            "-fPIC",
            "-w",
            "-D__HIP_PLATFORM_AMD__",
            "-Iinclude",
        ])
        .args(["lib/runtime.c", "-o", "lib/libamdhip64.so.7"])
        .run()
}
