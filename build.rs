//! Puts the raw bindings of each enabled library into `OUT_DIR`: generated from the installed
//! headers where those fit, otherwise the shipped ones.

#[cfg(feature = "bindgen")]
#[path = "build/fit.rs"]
mod fit;
#[cfg(feature = "bindgen")]
#[path = "build/generate.rs"]
mod generate;
#[cfg(feature = "bindgen")]
#[path = "build/installed.rs"]
mod installed;

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    // The libraries' ids. A feature is a library's if bindings of that name are shipped.
    let features = variable("CARGO_CFG_FEATURE");
    let ids: Vec<&str> = (features.split(',').chain(["hip"]))
        .filter(|id| shipped_file(id).exists())
        .collect();

    if from_headers(&ids, &out) {
        println!("cargo::rustc-cfg=rocmkit_generated_bindings");
    } else {
        for id in ids {
            // Not `fs::copy`: that would carry over the read-only mode of a vendored source.
            fs::read(shipped_file(id))
                .and_then(|shipped| fs::write(out.join(format!("{id}.rs")), shipped))
                .expect("the shipped bindings can be copied to OUT_DIR");
        }
    }
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=src/sys/shipped");
    println!("cargo::rustc-check-cfg=cfg(rocmkit_generated_bindings, rocmkit_run_examples)");
}

#[cfg(feature = "bindgen")]
fn from_headers(ids: &[&str], out: &Path) -> bool {
    let apis: Vec<_> = rocmkit_sdk::table::apis()
        .filter(|(library, _)| ids.contains(&library.id()))
        .collect();
    installed::run_if_child(&apis, out);
    installed::generate(&apis, out).unwrap_or_else(|reason| {
        let reason = reason.replace('\n', " ");
        println!("cargo::warning=using the shipped ROCm 7.2 bindings: {reason}");
        false
    })
}

#[cfg(not(feature = "bindgen"))]
fn from_headers(_: &[&str], _: &Path) -> bool {
    false
}

fn shipped_file(id: &str) -> PathBuf {
    let is_msvc = variable("TARGET").ends_with("-msvc");
    let platform = if is_msvc { "windows" } else { "linux" };
    format!("src/sys/shipped/{platform}/{id}.rs").into()
}

/// A variable that Cargo sets for every build script.
fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
