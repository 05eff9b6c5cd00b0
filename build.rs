//! Puts the raw bindings of each enabled library into `OUT_DIR`: the shipped ones, and after them
//! whatever the installed headers add.

#[cfg(feature = "bindgen")]
#[path = "build/abi.rs"]
mod abi;
#[cfg(feature = "bindgen")]
#[path = "build/generate.rs"]
mod generate;
#[cfg(feature = "bindgen")]
#[path = "build/installed.rs"]
mod installed;
#[cfg(feature = "bindgen")]
#[path = "build/items.rs"]
mod items;
#[cfg(feature = "bindgen")]
#[path = "build/merge.rs"]
mod merge;
#[cfg(feature = "bindgen")]
#[path = "build/trial.rs"]
mod trial;
#[cfg(feature = "bindgen")]
#[path = "build/used.rs"]
mod used;

use std::path::PathBuf;
use std::{env, fs};

/// The bindings of one library.
struct Bindings<'a> {
    id: &'a str,
    text: String,
}

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    #[cfg(feature = "bindgen")]
    installed::run_if_child(&out);

    let features = variable("CARGO_CFG_FEATURE");
    let ids = ["hip"].into_iter().chain(features.split(','));
    let bindings: Vec<_> = ids.filter_map(shipped).collect();
    #[cfg(feature = "bindgen")]
    let mut bindings = bindings;
    #[cfg(feature = "bindgen")]
    if installed::extend(&mut bindings, &out) {
        println!("cargo::rustc-cfg=rocmkit_generated_bindings");
    }
    for Bindings { id, text } in bindings {
        fs::write(out.join(format!("{id}.rs")), text).expect("OUT_DIR can be written");
    }
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=src/sys/shipped");
    println!("cargo::rustc-check-cfg=cfg(rocmkit_generated_bindings, rocmkit_run_examples)");
}

/// The shipped bindings of a feature, if it is a library's.
fn shipped(id: &str) -> Option<Bindings<'_>> {
    let platform = if is_msvc() { "windows" } else { "linux" };
    let file = PathBuf::from(format!("src/sys/shipped/{platform}/{id}.rs"));
    file.exists().then(|| {
        let text = fs::read_to_string(file).expect("the shipped bindings can be read");
        // A checkout on Windows may have changed the ends of the lines.
        let text = text.replace('\r', "");
        Bindings { id, text }
    })
}

fn is_msvc() -> bool {
    variable("TARGET").ends_with("-msvc")
}

/// A variable that Cargo sets for every build script.
fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
