//! The stand-in library, against AMD's runtime and beneath AMD's libraries.

use rocmkit::sdk::{Search, table};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

fn variable(name: &str) -> PathBuf {
    std::env::var_os(name)
        .unwrap_or_else(|| panic!("{name} is not set"))
        .into()
}

fn real(library: &str) -> PathBuf {
    variable("ROCMKIT_TEST_ROCM_7_2")
        .join("lib/x86_64-linux-gnu")
        .join(library)
}

/// A file's HIP symbols, each as `name@version`.
fn symbols(file: &Path, options: &[&str]) -> BTreeSet<String> {
    let mut nm = Command::new(variable("ROCMKIT_TEST_LLVM").join("llvm-nm"));
    let output = nm
        .arg("--just-symbol-name")
        .args(options)
        .arg(file)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let names = String::from_utf8(output.stdout).unwrap().replace("@@", "@");
    let is_hip = |name: &&str| {
        name.trim_start_matches('_').starts_with("hip") && !name.starts_with("hiprtc")
    };
    names.lines().filter(is_hip).map(String::from).collect()
}

fn exports(file: &Path) -> BTreeSet<String> {
    let mut all = symbols(file, &["--dynamic", "--defined-only"]);
    // The versions themselves are symbols too.
    all.retain(|name| !name.starts_with("hip_"));
    all
}

#[test]
#[ignore = "needs ROCm and LLVM: run `cargo xtask test`"]
fn every_export_has_the_version_that_amd_gives_it() {
    let (ours, theirs) = (
        exports(&variable("ROCMKIT_TEST_STANDIN")),
        exports(&real("libamdhip64.so.7")),
    );
    assert!(ours.len() > 150, "{ours:?}");
    assert_eq!(Vec::from_iter(ours.difference(&theirs)), [""; 0]);
}

#[test]
#[ignore = "needs ROCm and LLVM: run `cargo xtask test`"]
fn every_import_of_the_math_libraries_is_exported() {
    let ours = exports(&variable("ROCMKIT_TEST_STANDIN"));
    let search = Search::isolated().root(variable("ROCMKIT_TEST_ROCM_7_2"));
    let install = search.find().unwrap();
    for (library, _) in table::packages() {
        let file = install.library(library).unwrap();
        let imports = symbols(file, &["--dynamic", "--undefined-only"]);
        assert!(
            imports.contains("hipMalloc@hip_4.2"),
            "{library}: {imports:?}"
        );
        assert_eq!(
            Vec::from_iter(imports.difference(&ours)),
            [""; 0],
            "{library}"
        );
    }
}

#[test]
#[cfg(feature = "sim")]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn embedding_the_simulator_defines_no_hip_symbol() {
    assert!(rocmkit_sim::symbol("hipMalloc").is_some());
    let this = PathBuf::from(std::env::args_os().next().unwrap());
    assert_eq!(symbols(&this, &["--defined-only"]), BTreeSet::new());
}
