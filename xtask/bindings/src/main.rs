//! `xtask-bindings INCLUDE_DIR [--check]` rewrites the shipped bindings for both platforms, or
//! checks that doing so would change nothing. It is a package of its own so that `xtask` does not
//! have to compile bindgen.

#[cfg(test)]
#[path = "../../../build/abi.rs"]
mod abi;
#[allow(dead_code, reason = "only the build script needs the macros")]
#[path = "../../../build/generate.rs"]
mod generate;
#[cfg(test)]
#[path = "../../../build/items.rs"]
mod items;
#[cfg(test)]
#[path = "../../../build/merge.rs"]
mod merge;
#[cfg(test)]
mod tests;
#[cfg(test)]
#[path = "../../../build/trial.rs"]
mod trial;
#[cfg(test)]
#[path = "../../../build/used.rs"]
mod used;

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Each target, and its folder of shipped bindings.
const TARGETS: [(&str, &str); 2] = [
    ("x86_64-unknown-linux-gnu", "linux"),
    ("x86_64-pc-windows-msvc", "windows"),
];

fn main() -> Result<(), String> {
    let mut args = env::args_os().skip(1);
    let includes = [PathBuf::from(
        args.next()
            .ok_or("usage: xtask-bindings INCLUDE_DIR [--check]")?,
    )];
    let check = args.next().is_some_and(|arg| arg == "--check");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (target, platform) in TARGETS {
        for (library, api) in rocmkit_sdk::table::apis() {
            let bindings =
                generate::generate(api, target, &includes, &root.join("build/include"))?.text;
            let name = format!("src/sys/shipped/{platform}/{}.rs", library.id());
            let file = root.join(&name);
            if fs::read_to_string(&file).is_ok_and(|shipped| shipped == bindings) {
                continue;
            }
            if check {
                return Err(format!("{name} is out of date: run `cargo xtask bindings`"));
            }
            fs::write(file, bindings).map_err(|error| format!("{name}: {error}"))?;
            println!("wrote {name}");
        }
    }
    Ok(())
}
