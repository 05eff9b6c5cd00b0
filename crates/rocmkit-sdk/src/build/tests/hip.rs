//! Compiling with a real clang.

use std::path::{Path, PathBuf};

use rocmkit_object::{Binary, BundleFormat, CodeObject, select};

use super::{Machine, assert_fails};
use crate::ErrorKind::{BadSetting, Build, Missing, NotFound};
use crate::Search;
use crate::build::HipKernels;

pub(super) const KERNEL: &str = "extern \"C\" __attribute__((global)) void";

pub(super) fn setting(name: &str) -> PathBuf {
    std::env::var_os(name)
        .unwrap_or_else(|| panic!("{name} is not set: run `cargo xtask test`"))
        .into()
}

pub(super) fn with_llvm() -> Search {
    Search::isolated().variable("LLVM_PATH", setting("ROCMKIT_TEST_LLVM"))
}

pub(super) fn freestanding(machine: &Machine, source: &str) -> HipKernels {
    HipKernels::new()
        .search(with_llvm())
        .freestanding(true)
        .file(machine.write("k.hip", source))
}

pub(super) fn code(bundle: &Path, gpu: &str) -> CodeObject {
    select(&std::fs::read(bundle).unwrap(), &gpu.parse().unwrap()).unwrap()
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn the_prelude_needs_no_include_folder() {
    let machine = Machine::new();
    let source = "#include <rocmkit.h>\n\
        RK_KERNEL_OF(64) total(float *p) { *p = rk::rsqrt(rk::wave_sum(rk::exp(p[rk::lane_id()]))); }";
    let kernels = freestanding(&machine, source).targets(["gfx942", "gfx1151"]);
    let bundle = kernels.compile_in(&mut machine.script(&[]), "k").unwrap();
    for gpu in ["gfx942", "gfx1151"] {
        assert_eq!(code(&bundle, gpu).kernels()[0].name(), "total");
    }
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn the_files_that_options_read_are_watched_and_those_they_write_are_not() {
    let machine = Machine::new();
    let (response, header) = (
        machine.write("flags", "-DNAME=k"),
        machine.write("first.h", ""),
    );
    let remarks = machine.write("remarks.yaml", "");
    let kernels = freestanding(&machine, &format!("{KERNEL} NAME() {{}}"))
        .targets(["gfx1151"])
        .option(format!("@{}", response.display()))
        .option("-include")
        .option(&header)
        .option("-Xclang")
        .option("-opt-record-file")
        .option("-Xclang")
        .option(&remarks);
    let mut script = machine.script(&[]);
    kernels.compile_in(&mut script, "k").unwrap();
    let watched = [response, header, remarks].map(|file| {
        (script.instructions).contains(&format!("rerun-if-changed={}", file.display()))
    });
    assert_eq!(watched, [true, true, false]);
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn several_files_become_one_bundle_and_every_header_is_watched() {
    let machine = Machine::new();
    let headers = [
        machine.write(
            "include/a b.h",
            "#ifdef __gfx942__\n#include \"only#942.h\"\n#endif\n",
        ),
        machine.write("include/only#942.h", ""),
    ];
    let local = "static __attribute__((device)) int local(int x) { return x + STEP; }";
    let first = format!(
        "#include <a b.h>\n{local}\n__attribute__((device)) int far(int);\n{KERNEL} a(int *p) {{ *p = far(local(*p)); }}"
    );
    let second = format!(
        "{local}\n__attribute__((device)) int far(int x) {{ return local(x); }}\n{KERNEL} b() {{}}"
    );
    let second = machine.write("other/k.hip", &second);
    let kernels = freestanding(&machine, &first)
        .file(&second)
        .include_dir(machine.path("include"))
        .define("STEP", 2);

    let mut script = machine.script(&[
        ("AMDGPU_TARGETS", "gfx942;gfx11-generic"),
        ("NUM_JOBS", "2"),
    ]);
    let bundle = kernels
        .compress(true)
        .compile_in(&mut script, "all")
        .unwrap();
    assert_eq!(bundle, machine.path("out/all.co"));
    assert!(matches!(
        Binary::open(&bundle).unwrap().bundles()[0].format(),
        BundleFormat::Compressed { .. }
    ));
    for object in ["gfx942", "gfx1151"].map(|gpu| code(&bundle, gpu)) {
        assert!(object.kernel("a").is_some() && object.kernel("b").is_some());
    }
    for file in headers.iter().chain([&second, &machine.path("k.hip")]) {
        assert!(
            script
                .instructions
                .contains(&format!("rerun-if-changed={}", file.display())),
            "{:?}",
            script.instructions
        );
    }
    assert!(
        script
            .instructions
            .contains("rerun-if-env-changed=AMDGPU_TARGETS")
    );
    assert_eq!(script.warnings.concat(), "");
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn the_portable_set_serves_vega_to_rdna4_and_warnings_come_once() {
    let machine = Machine::new();
    // A clang with no tool beside it that could list this machine's GPUs.
    let clang = machine.program(
        "bin/clang-21",
        &format!(
            "exec '{}/clang' \"$@\"",
            setting("ROCMKIT_TEST_LLVM").display()
        ),
    );
    let kernels = freestanding(
        &machine,
        &format!("#warning mind the gap\n{KERNEL} a() {{}}"),
    )
    .search(Search::isolated());
    let mut script = machine.script(&[]);
    let bundle = kernels.compile_in(&mut script, "k").unwrap();
    for gpu in [
        "gfx900", "gfx908", "gfx90a", "gfx950", "gfx1012", "gfx1035", "gfx1151", "gfx1201",
    ] {
        assert!(code(&bundle, gpu).kernel("a").is_some());
    }
    assert_eq!(
        script
            .warnings
            .concat()
            .matches("warning: mind the gap")
            .count(),
        1
    );
    assert!(
        script
            .instructions
            .contains(&format!("rerun-if-changed={}", clang.display()))
    );
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn a_failure_shows_clangs_message_and_leaves_no_old_bundle() {
    let machine = Machine::new();
    let script = &mut machine.script(&[("GPU_TARGETS", "gfx1151")]);
    let good = format!("{KERNEL} a() {{}}");
    let bundle = freestanding(&machine, &good)
        .compile_in(script, "k")
        .unwrap();

    let broken = freestanding(&machine, &format!("\n{KERNEL} a() {{ nope(); }}"));
    assert_fails(
        broken.compile_in(script, "k"),
        Build,
        "k.hip:2:47: error: use of undeclared identifier 'nope'\n",
    );
    assert!(!bundle.exists());
    let kernels = freestanding(&machine, &good);
    assert_fails(
        kernels.clone().targets(["gfx1999"]).compile_in(script, "k"),
        BadSetting,
        "does not know `gfx1999`",
    );
    assert_fails(
        kernels
            .clone()
            .targets(["gfx1151:xnack+"])
            .compile_in(script, "k"),
        Build,
        "gfx1151:xnack+",
    );
    assert_fails(
        kernels
            .option("-fgpu-rdc")
            .option("-c")
            .compile_in(script, "k"),
        Build,
        "bitcode",
    );
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn a_cross_build_has_the_sizes_of_the_system_it_is_for() {
    let machine = Machine::new();
    let kernels = freestanding(&machine, &format!("{KERNEL} a(long) {{}}")).targets(["gfx1151"]);
    for (target, size) in [
        ("x86_64-unknown-linux-gnu", 8),
        ("x86_64-pc-windows-msvc", 4),
    ] {
        let script =
            &mut machine.script(&[("HOST", "x86_64-unknown-linux-gnu"), ("TARGET", target)]);
        assert_eq!(
            code(&kernels.compile_in(script, "k").unwrap(), "gfx1151").kernels()[0].args()[0]
                .size(),
            size
        );
    }
}

#[test]
#[ignore = "needs clang and ROCm 7.2: run `cargo xtask test`"]
fn real_rocm_supplies_the_headers_and_the_device_libraries() {
    let machine = Machine::new();
    let source = |name| {
        let text = format!(
            "#include <hip/hip_runtime.h>\nextern \"C\" __global__ void {name}(float *p) {{ p[threadIdx.x] = sinf(*p); }}"
        );
        machine.write(&format!("{name}.hip"), &text)
    };
    let kernels = HipKernels::new()
        .search(with_llvm().root(setting("ROCMKIT_TEST_ROCM_7_2")))
        .files(["a", "b"].map(source));
    let mut script = machine.script(&[("AMDGPU_TARGETS", "gfx11-generic")]);
    assert_eq!(
        code(&kernels.compile_in(&mut script, "k").unwrap(), "gfx1151")
            .kernels()
            .len(),
        2
    );
    assert!(
        script
            .instructions
            .iter()
            .any(|line| line.ends_with("hip/hip_runtime.h"))
    );
    assert_eq!(script.warnings.concat(), "");
}

#[test]
fn what_is_missing_is_named() {
    let machine = Machine::new();
    let script = &mut machine.script(&[]);
    let empty = HipKernels::new().search(Search::isolated());
    let kernels = empty.clone().file(machine.write("k.hip", ""));
    assert_fails(empty.compile_in(script, "k"), BadSetting, "no source file");
    assert_fails(
        empty.file("absent.hip").compile_in(script, "k"),
        BadSetting,
        "there is no file absent.hip",
    );
    assert_fails(kernels.compile_in(script, "../k"), BadSetting, "`../k`");
    assert_fails(kernels.compile_in(script, "k"), NotFound, "ROCm");
    let kernels = kernels.freestanding(true);
    assert_fails(kernels.compile_in(script, "k"), Missing, "set LLVM_PATH");
    assert_fails(
        kernels
            .clone()
            .compiler("/bin/true")
            .compile_in(script, "k"),
        BadSetting,
        "is not a clang",
    );
    script.variables.remove("OUT_DIR");
    assert_fails(
        kernels.compile_in(script, "k"),
        BadSetting,
        "call this from a build script",
    );
}
