//! The releases, as git has them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use toml_edit::Document;

use super::cache::Piece;
use crate::paths;
use crate::process::{Run, git};

/// Every release, oldest first. Today's code is checked against each.
pub const RELEASES: &[Release] = &[
    // 0.1.0
    Release("201043fe1ba957a5a8567af90c04cfa5728e45de"),
];

/// A released commit, by its full hash.
pub struct Release(&'static str);

impl Release {
    /// The start of its hash.
    pub fn name(&self) -> &'static str {
        &self.0[..7]
    }

    /// Unpacks its files into the cache, once, and returns their folder.
    ///
    /// One thing is changed: the version gets `+NAME`. Cargo refuses two packages of one name and
    /// version, so only then can a program depend on the release and on today's crates at once.
    pub fn tree(&self) -> Result<PathBuf> {
        let (commit, name) = (self.0, self.name());
        let git = || git(paths::root());
        git().args(["cat-file", "-e", commit]).read().with_context(|| {
            format!(
                "this clone lacks the released commit {name}. If it is shallow, fetch the history \
                 with `git fetch --unshallow`; otherwise use `git fetch origin {commit}`"
            )
        })?;
        let folder = Piece {
            name: &format!("release-{name}"),
            piece: "tree",
            recipe: commit,
        }
        .ensure(|folder| {
            let (tree, archive) = (folder.join("tree"), folder.join("tree.tar"));
            eprintln!("Unpacking the release {name} into {}", tree.display());
            paths::empty(&tree)?;
            git().args(["archive", commit, "-o"]).arg(&archive).read()?;
            let mut tar = Command::new("tar");
            tar.current_dir(&tree).arg("-xf").arg(&archive).read()?;
            fs::remove_file(archive)?;

            let manifest = tree.join("Cargo.toml");
            let mut text = fs::read_to_string(&manifest)?;
            let version = Document::parse(&text)?["workspace"]["package"]["version"].span();
            let closing_quote = version.context("the workspace has no version")?.end - 1;
            text.insert_str(closing_quote, &format!("+{name}"));
            Ok(fs::write(manifest, text)?)
        })?;
        Ok(folder.join("tree"))
    }
}

/// Handles `releases`.
pub fn command() -> Result<()> {
    for release in RELEASES {
        println!("{}", release.tree()?.display());
    }
    Ok(())
}
