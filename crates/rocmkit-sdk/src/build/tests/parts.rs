//! Where clang takes its headers and tools from, and which files Cargo is told of.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use super::hip::{KERNEL, code, freestanding, setting, with_llvm};
use super::{Machine, assert_fails};
use crate::ErrorKind::Build;
use crate::build::HipKernels;
use crate::build::script::Script;

fn watched(script: &Script) -> Vec<&Path> {
    let files = script.instructions.iter();
    let files = files.filter_map(|line| line.strip_prefix("rerun-if-changed="));
    files.map(Path::new).collect()
}

/// The kernels of a ROCm with real headers and device libraries, and no version file.
fn with_rocm(machine: &Machine, source: &str) -> HipKernels {
    let real = setting("ROCMKIT_TEST_ROCM_7_2");
    fs::create_dir_all(machine.path("rocm/include")).unwrap();
    symlink(real.join("include/hip"), machine.path("rocm/include/hip")).unwrap();
    let install = with_llvm().root(real).find().unwrap();
    let search = with_llvm()
        .root(machine.path("rocm"))
        .variable("HIP_DEVICE_LIB_PATH", install.bitcode_dir().unwrap());
    let kernels = HipKernels::new().search(search).targets(["gfx1151"]);
    kernels.file(machine.write("k.hip", source))
}

#[test]
#[ignore = "needs clang and ROCm 7.2: run `cargo xtask test`"]
fn real_rocm_goes_before_any_other_on_the_machine() {
    let machine = Machine::new();
    for other in ["system", "cpath"] {
        machine.write(&format!("{other}/hip/hip_runtime.h"), "#error another ROCm");
    }
    machine.write("cpath/mine.h", "");
    let stray = machine.write("system/rocprim/stray.h", "");
    let source = "#include <hip/hip_runtime.h>\n#include <mine.h>\n#include <rocprim/stray.h>\n\
                  extern \"C\" __global__ void a(float *p) { *p = sinf(*p); }";
    // Clang searches `usr/include` below this, as it would the machine's.
    fs::create_dir_all(machine.path("root/usr/local")).unwrap();
    symlink(
        machine.path("system"),
        machine.path("root/usr/local/include"),
    )
    .unwrap();
    for folder in ["usr/include", "usr/lib"] {
        symlink(
            Path::new("/").join(folder),
            machine.path("root").join(folder),
        )
        .unwrap();
    }
    let sysroot = format!("--sysroot={}", machine.path("root").display());
    let cpath = machine.path("cpath");
    let mut script = machine.script(&[("CPATH", cpath.to_str().unwrap())]);
    let kernels = with_rocm(&machine, source).option(sysroot);
    let bundle = kernels.compile_in(&mut script, "k").unwrap();
    assert!(code(&bundle, "gfx1151").kernel("a").is_some());

    let said = script.warnings.concat();
    let name = stray
        .strip_prefix(machine.path("system"))
        .unwrap()
        .display();
    assert!(
        said.contains(&format!("{name}, which is no part")),
        "{said}"
    );
    assert_eq!(said.matches("no part").count(), 1, "{said}");
    assert!(script.instructions.contains("rerun-if-env-changed=CPATH"));
    assert!(
        watched(&script)
            .iter()
            .any(|file| file.ends_with("ocml.bc"))
    );
}

#[test]
#[ignore = "needs clang and ROCm 7.2: run `cargo xtask test`"]
fn real_rocm_needs_a_cpp_library_and_the_prelude_does_not() {
    let machine = Machine::new();
    let script = &mut machine.script(&[]);
    let bare = with_rocm(&machine, "").option("-nostdlibinc");
    assert_fails(bare.compile_in(script, "k"), Build, "C++ build tools");
    let source = "#include <rocmkit.h>\nRK_KERNEL_OF(64) a() {}";
    let bare = freestanding(&machine, source).option("-nostdinc");
    let bundle = bare.targets(["gfx1151"]).compile_in(script, "k").unwrap();
    assert!(code(&bundle, "gfx1151").kernel("a").is_some());
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn a_linker_that_is_not_clangs_own_comes_last_and_is_named() {
    let (machine, llvm) = (Machine::new(), setting("ROCMKIT_TEST_LLVM"));
    let body = format!(
        "case \"$*\" in *--version) echo LLD 14.0.6;; *) exec '{}/lld' \"$@\";; esac",
        llvm.display()
    );
    let lld = machine.program("tools/lld", &body);
    fs::create_dir(machine.path("alone")).unwrap();
    for tool in ["clang", "clang-offload-bundler", "llvm-objcopy"] {
        symlink(llvm.join(tool), machine.path("alone").join(tool)).unwrap();
    }
    let tools = machine.path("tools");
    let script = || machine.script(&[("COMPILER_PATH", tools.to_str().unwrap())]);
    let own = freestanding(&machine, &format!("{KERNEL} a() {{}}")).targets(["gfx1151"]);
    let alone =
        (own.clone().compiler(machine.path("alone/clang"))).option("-no-canonical-prefixes");
    for (kernels, is_borrowed) in [(&own, false), (&alone, true)] {
        let mut script = script();
        kernels.compile_in(&mut script, "k").unwrap();
        assert_eq!(watched(&script).contains(&&*lld), is_borrowed);
        assert_eq!(script.warnings.concat().contains("of LLVM 14"), is_borrowed);
    }
    fs::remove_file(lld).unwrap();
    assert_fails(alone.compile_in(&mut script(), "k"), Build, "has no lld");
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn a_file_is_watched_however_an_option_reaches_it_and_no_output_is() {
    let machine = Machine::new();
    let library = machine.path("library.bc");
    let mut assemble = Command::new(setting("ROCMKIT_TEST_LLVM").join("llvm-as"));
    assemble.arg(machine.write("library.ll", "target triple = \"amdgcn-amd-amdhsa\""));
    assert!(assemble.status().unwrap().success());
    let text = format!(
        "-Xclang=-mlink-builtin-bitcode\r\n\"-Xclang={}\"\r\n",
        library.display()
    );
    let inner = machine.write("inner", &text);
    let outer = machine.write("outer", &format!("\u{feff}'@{}'", inner.display()));
    let config = machine.write("my.cfg", "-DNAME=a");
    let kernels = freestanding(&machine, &format!("{KERNEL} NAME() {{}}"))
        .targets(["gfx1151"])
        .option(format!("@{}", outer.display()))
        .option(format!("--config={}", config.display()))
        .option("-save-temps=obj")
        .option("-include")
        .option("rocmkit.h");
    let mut script = machine.script(&[]);
    kernels.compile_in(&mut script, "k").unwrap();
    let watched = watched(&script);
    for file in [library, inner, outer, config] {
        assert!(watched.contains(&&*file), "{file:?} is not in {watched:?}");
    }
    // Cargo runs the script every time for a file that is missing or new.
    for file in watched {
        assert!(
            file.is_file() && !file.starts_with(machine.path("out")),
            "{file:?}"
        );
    }
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn a_source_from_a_windows_editor_compiles_or_the_error_says_how_to_save_it() {
    let machine = Machine::new();
    let script = &mut machine.script(&[("AMDGPU_TARGETS", "gfx1151")]);
    let source = format!("\u{feff}#define NAME \\\r\n a\r\n{KERNEL} NAME() {{}} // µs\r\n");
    let kernels = freestanding(&machine, &source);
    let bundle = kernels.compile_in(script, "k").unwrap();
    assert!(code(&bundle, "gfx1151").kernel("a").is_some());
    let wide = Vec::from_iter(source.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(machine.path("k.hip"), wide).unwrap();
    assert_fails(
        kernels.compile_in(script, "k"),
        Build,
        "save the file as UTF-8",
    );
}
