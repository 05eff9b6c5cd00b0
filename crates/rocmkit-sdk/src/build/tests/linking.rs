//! The ways to build several files, and to build none.

use rocmkit_object::Binary;

use super::hip::{KERNEL, freestanding};
use super::{Machine, assert_fails};
use crate::ErrorKind::{BadSetting, Build, Missing};
use crate::Search;
use crate::build::{HipKernels, RustKernels};

/// Two files, each with a kernel and its own `step`.
fn twins(machine: &Machine, names: [&str; 2]) -> HipKernels {
    let [first, second] = names.map(|name| {
        format!(
            "__attribute__((device)) int step(int x) {{ return x + sizeof \"{name}\"; }}\n\
             template <class T> __attribute__((global)) void both(T) {{}}\n\
             template __attribute__((global)) void both(int);\n\
             {KERNEL} {name}(int *p) {{ *p = step(*p); }}"
        )
    });
    freestanding(machine, &first)
        .file(machine.write("other/k.hip", &second))
        .targets(["gfx1151"])
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn files_that_define_the_same_function_stand_alone() {
    let machine = Machine::new();
    let kernels = twins(&machine, ["a", "bb"]);
    for (kernels, warns) in [
        (kernels.clone(), true),
        (kernels.clone().link(false).compress(true), false),
        (kernels.clone().option("-fno-gpu-rdc"), false),
    ] {
        let mut script = machine.script(&[("NUM_JOBS", "2")]);
        let bundle = Binary::open(kernels.compile_in(&mut script, "k").unwrap()).unwrap();
        let images = bundle.select(&"gfx1151".parse().unwrap()).unwrap();
        assert_eq!(images.len(), 2);
        for (image, name) in images.iter().zip(["a", "bb"]) {
            assert!(image.code_object().unwrap().kernel(name).is_some());
        }
        let said = script.warnings.concat();
        assert_eq!(said.contains("several files define `step(int)`"), warns);
        assert_eq!(said.is_empty(), !warns, "{said}");
    }

    let script = &mut machine.script(&[]);
    let linked = kernels.clone().link(true).compile_in(script, "k");
    assert_fails(linked, Build, "duplicate symbol");
    let bare = kernels.link(false).option("--no-gpu-bundle-output");
    assert_fails(bare.compile_in(script, "k"), Build, "cannot be joined");
    let same = twins(&machine, ["a", "a"]).compile_in(script, "k");
    assert_fails(same, Build, "define the kernel `a`");
}

#[test]
fn a_build_that_runs_no_kernel_needs_no_compiler_and_loading_says_why() {
    let machine = Machine::new();
    let kernels = HipKernels::new()
        .search(Search::isolated())
        .file(machine.write("k.hip", ""));
    for variable in ["DOCS_RS", "ROCMKIT_SKIP_KERNELS"] {
        let mut script = machine.script(&[(variable, "1")]);
        let error = Binary::open(kernels.compile_in(&mut script, "k").unwrap()).unwrap_err();
        let reason = format!("the kernels were not built, as {variable} was set");
        assert!(error.to_string().contains(&reason), "{error}");
        assert!(script.warnings.concat().contains(&reason));
        let watch = format!("rerun-if-env-changed={variable}");
        assert!(script.instructions.contains(&watch));
    }
    let kernels = kernels.freestanding(true);
    for (value, kind, words) in [
        ("0", Missing, "can set ROCMKIT_SKIP_KERNELS=1"),
        ("perhaps", BadSetting, "`perhaps`"),
    ] {
        let script = &mut machine.script(&[("ROCMKIT_SKIP_KERNELS", value)]);
        assert_fails(kernels.compile_in(script, "k"), kind, words);
    }
}

#[test]
#[ignore = "needs clang: run `cargo xtask test`"]
fn docs_rs_gets_real_kernels_if_they_can_be_built() {
    let machine = Machine::new();
    let kernels = freestanding(&machine, &format!("{KERNEL} a() {{}}")).targets(["gfx1151"]);
    let mut script = machine.script(&[("DOCS_RS", "1")]);
    let bundle = kernels.compile_in(&mut script, "k").unwrap();
    assert_eq!(Binary::open(bundle).unwrap().targets().len(), 1);
}

#[test]
fn kernels_in_rust_can_be_left_out_with_no_nightly() {
    let machine = Machine::new();
    std::fs::create_dir(machine.path("out")).unwrap();
    let kernels = RustKernels::new().target("gfx1151");
    assert_fails(
        kernels.configure_or_skip(&mut machine.script(&[])),
        Missing,
        "nightly",
    );
    for variable in ["DOCS_RS", "ROCMKIT_SKIP_KERNELS"] {
        let mut script = machine.script(&[(variable, "1")]);
        kernels.configure_or_skip(&mut script).unwrap();
        assert!(
            script
                .instructions
                .contains("rustc-cfg=rocmkit_skip_kernels")
        );
        let error = Binary::open(machine.path("out/placeholder.co")).unwrap_err();
        assert!(error.to_string().contains(variable), "{error}");
    }
}
