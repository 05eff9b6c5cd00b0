//! `cargo xtask bench interpreter`: the simulator's benchmark, with the latest release beside it.

use std::fs;

use anyhow::{Context, Result};
use lexopt::Parser;

use crate::cargo::{Cargo, quote};
use crate::paths;
use crate::process::Run;
use crate::setup::release::RELEASES;

/// Builds one program that holds both interpreters, and runs it with `args`.
pub fn command(mut args: Parser) -> Result<()> {
    let release = RELEASES.last().context("there is no release")?.tree()?;
    let today = paths::root().join("crates/rocmkit-sim");
    let source = quote(paths::text(&today.join("benches/interpreter.rs"))?);
    let released = quote(paths::text(&release.join("crates/rocmkit-sim"))?);
    let today = quote(paths::text(&today)?);
    // The lock file decides the versions of `bytemuck` and `object`.
    let manifest = format!(
        "[workspace]\n[package]\nname = \"interpreter\"\nedition = \"2024\"\n\
         [[bin]]\nname = \"interpreter\"\npath = {source}\n\
         [dependencies]\nrocmkit-sim = {{ path = {today} }}\n\
         released = {{ package = \"rocmkit-sim\", path = {released}, optional = true }}\n\
         bytemuck = \"*\"\nobject = {{ version = \"*\", default-features = false }}\n"
    );
    let folder = paths::scratch("interpreter");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(paths::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    Cargo::default()
        .with("CARGO_TARGET_DIR", paths::target())
        .command("run --release --features released --")
        .args(args.raw_args()?)
        .current_dir(&folder)
        .run()
}
