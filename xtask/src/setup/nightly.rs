//! A stand-in for nightly Rust: our own pinned toolchain, with its source and unstable features on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::cache::{self, Piece};
use super::conda;
use crate::paths;
use crate::process::Run;

const SOURCE: &str = "lib/rustlib/src";

/// Returns a folder for `ROCMKIT_RUST_TOOLCHAIN`.
pub fn ensure() -> Result<PathBuf> {
    let rustc = |argument: &str| Command::new("rustc").arg(argument).read();
    let own = PathBuf::from(rustc("--print=sysroot")?.trim());
    let host = rustc("--print=host-tuple")?;
    let version = rustc("--version")?;
    let version = version
        .split(' ')
        .nth(1)
        .context("rustc printed no version")?;
    let source = source(&own, version)?;

    let name = format!("rust-unstable-{version}");
    let recipe = format!("{} {}", own.display(), source.display());
    Piece {
        name: &name,
        piece: "toolchain",
        recipe: &recipe,
    }
    .ensure(|folder| {
        let rustlib = folder.join("lib/rustlib");
        paths::empty(&rustlib)?;
        let linker = own.join("lib/rustlib").join(host.trim());
        Command::new("ln")
            .arg("-s")
            .args([&source, &linker])
            .arg(&rustlib)
            .run()?;

        fs::create_dir_all(folder.join("bin"))?;
        for (program, options) in [
            ("cargo", String::new()),
            ("rustc", format!("--sysroot \"{}\"", paths::text(folder)?)),
        ] {
            let (script, real) = (
                folder.join("bin").join(program),
                own.join("bin").join(program),
            );
            let text = format!(
                "#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec \"{}\" {options} \"$@\"\n",
                paths::text(&real)?
            );
            fs::write(&script, text)?;
            Command::new("chmod").arg("+x").arg(script).run()?;
        }
        Ok(())
    })
}

/// The folder with the source of the standard library.
fn source(toolchain: &Path, version: &str) -> Result<PathBuf> {
    if !toolchain.join(SOURCE).is_dir() {
        if conda::client().is_some() {
            return source_from_conda(version);
        }
        let _lock = cache::lock("rustup")?;
        eprintln!("Installing into your Rust toolchain, with rustup: the component rust-src");
        let added = Command::new("rustup")
            .args(["component", "add", "rust-src"])
            .run();
        added.context("rust-src comes from rustup, micromamba, mamba or conda")?;
    }
    Ok(toolchain.join(SOURCE))
}

/// The folder with conda-forge's copy of the source of the standard library.
pub fn source_from_conda(version: &str) -> Result<PathBuf> {
    let (name, package) = (format!("rust-src-{version}"), format!("rust-src={version}"));
    Ok(conda::environment(&name, &["--no-deps", &package])?.join(SOURCE))
}
