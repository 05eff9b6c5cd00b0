//! Packages from conda-forge, through whichever conda client the machine has.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::cache::{self, Piece};
use crate::paths::which;
use crate::process::Run;

/// The environment that holds the HIP runtime.
pub const HIP: &str = "conda-hip";

/// The first conda client on `PATH`.
pub fn client() -> Option<PathBuf> {
    ["micromamba", "mamba", "conda"].into_iter().find_map(which)
}

/// The root of conda-forge's HIP runtime.
pub fn hip() -> Result<PathBuf> {
    environment(HIP, &["hip-runtime-amd"])
}

/// The root of the environment `name`, whether or not it has been made.
pub fn root(name: &str) -> Result<PathBuf> {
    Ok(cache::folder()?.join(name).join("root"))
}

/// The root of an environment of its own, made by `create ARGUMENTS`.
pub fn environment(name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let recipe = arguments.join(" ");
    let root = root(name)?;
    Piece {
        name,
        piece: "environment",
        recipe: &recipe,
    }
    .ensure(|_| {
        let client = client().context("this needs micromamba, mamba or conda on PATH")?;

        eprintln!(
            "Downloading from conda-forge into {}:\n  {recipe}",
            root.display()
        );
        // What an interrupted run had downloaded is still in the package folder.
        if root.exists() {
            fs::remove_dir_all(&root)?;
        }
        let home = cache::folder()?.join("conda");
        let _lock = cache::lock("conda")?;
        let mut create = Command::new(client);
        create
            .env("MAMBA_ROOT_PREFIX", &home)
            .env("CONDA_PKGS_DIRS", home.join("pkgs"))
            // Packages for Windows ask which version it is.
            .env("CONDA_OVERRIDE_WIN", "10");
        create.args([
            "create",
            "--yes",
            "--override-channels",
            "--channel",
            "conda-forge",
        ]);
        create
            .arg("--prefix")
            .arg(&root)
            .args(arguments)
            .read()
            .map(drop)
    })?;
    Ok(root)
}
