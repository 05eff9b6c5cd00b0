//! `cargo xtask bench build`: a dependent crate's cold debug build, beside one on cudarc and one
//! on the latest release.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::cargo::{Cargo, quote};
use crate::paths;
use crate::process::{Run, git};
use crate::setup::release::RELEASES;

const ROUNDS: usize = 3;
/// It does not build without being told a CUDA version.
const CUDARC: &str = r#"cudarc = { version = "0.19", features = ["cuda-13000"] }"#;

/// Prints the median time of each and two ratios, from rounds in which they take turns.
pub fn command() -> Result<()> {
    let release = RELEASES.last().context("there is no release")?.name();
    let status = ["status", "--porcelain", "--untracked-files=no"];
    let changed = git(paths::root()).args(status).read()?;
    let head = git(paths::root()).args(["rev-parse", "HEAD"]).read()?;
    ensure!(
        changed.is_empty(),
        "this builds the last commit, so commit your changes first"
    );
    // Cargo compiles a crate from git as it does one from a registry, such as cudarc. A crate from
    // a path it would compile incrementally and with lints, which takes a quarter longer.
    let url = quote(&format!("file://{}", paths::text(paths::root())?));
    let ours = |commit: &str, defaults| {
        format!("rocmkit = {{ git = {url}, rev = \"{commit}\", default-features = {defaults} }}")
    };
    let mut crates = Vec::new();
    for (name, dependency) in [
        ("cudarc", CUDARC.to_owned()),
        ("no-defaults", ours(head.trim(), false)),
        ("released", ours(release, true)),
        ("defaults", ours(head.trim(), true)),
    ] {
        crates.push((name, make(name, &dependency)?, Vec::new()));
    }
    for _ in 0..ROUNDS {
        for (_, folder, times) in &mut crates {
            cargo(folder, "clean")?;
            let start = Instant::now();
            cargo(folder, "build --offline")?;
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let [cudarc, bare, released, defaults] = [0, 1, 2, 3].map(|at| {
        let (name, _, times) = &mut crates[at];
        times.sort_by(f64::total_cmp);
        println!("{name:<12} {:5.1} s", times[ROUNDS / 2]);
        times[ROUNDS / 2]
    });
    println!("With no default features: {:.2} of cudarc's", bare / cudarc);
    println!(
        "With the defaults: {:.2} of the release's",
        defaults / released
    );
    Ok(())
}

/// An empty program with one dependency, downloaded.
fn make(name: &str, dependency: &str) -> Result<PathBuf> {
    let folder = paths::scratch("build-time").join(name);
    fs::create_dir_all(folder.join("src"))?;
    let package = "[workspace]\n[package]\nname = \"dependent\"\nedition = \"2024\"";
    let manifest = format!("{package}\n[dependencies]\n{dependency}\n");
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("src/main.rs"), "fn main() {}\n")?;
    cargo(&folder, "fetch")?;
    Ok(folder)
}

/// With no compiler cache, and a target folder of its own.
fn cargo(folder: &Path, words: &str) -> Result<()> {
    Cargo::default()
        .with("RUSTC_WRAPPER", "")
        .with("CARGO_TARGET_DIR", folder.join("target"))
        .command(words)
        .arg("--quiet")
        .current_dir(folder)
        .run()
}
