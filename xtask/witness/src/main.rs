//! Reads rustdoc's JSON for the crates of a release, and prints a *witness*: a crate that uses every
//! public item in the most general way that the release allowed. Whatever it no longer compiles
//! against has broken the API.
//!
//! The compiler is the judge, and not a comparison of two descriptions. So a changed parameter,
//! field or bound is found, which `cargo-semver-checks` does not look at. And an item may move to
//! another private module, or a generic impl replace several others, which a comparison of
//! signatures as text would take for a break.
//!
//! The JSON must have the private items too, or it lacks the impls of the traits that seal others.
//! Each use is one line, and ends in a comment that says what it is a use of.
//!
//! rustdoc does not tell a type's variance, or the auto traits of a returned `impl Trait`, so a
//! change of those is not found.

mod data;
mod names;
mod syntax;
mod traits;
mod uses;

use std::{env, fs};

use anyhow::{Context, Result, ensure};
use rustdoc_types::{Crate, FORMAT_VERSION};

fn main() -> Result<()> {
    let read = |file: String| load(&file).with_context(|| format!("cannot read {file}"));
    let crates = env::args().skip(1).map(read).collect::<Result<Vec<_>>>()?;
    ensure!(!crates.is_empty(), "name the JSON files of the crates");
    let names = names::Names::new(&crates);
    println!("#![allow(warnings)]\nfn inferred<T>() -> T {{ loop {{}} }}");
    for krate in &crates {
        print!("{}", uses::Witness::of(krate, &names)?);
    }
    Ok(())
}

fn load(file: &str) -> Result<Crate> {
    let text = fs::read_to_string(file)?;
    ensure!(
        text.contains(&format!("\"format_version\":{FORMAT_VERSION}")),
        "it is not in format {FORMAT_VERSION}: take the rustdoc-types that goes with this toolchain"
    );
    Ok(serde_json::from_str(&text)?)
}
