//! Makes rocmkit's `sync` module use shuttle's locks and atomics, in this package alone.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cfg=rocmkit_model");
}
