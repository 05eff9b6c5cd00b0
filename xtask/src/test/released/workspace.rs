//! Today's workspace with one more member, the guest.
//!
//! Cargo knows a member by its path within the workspace. So in a folder of links to the checkout,
//! with the same selection of packages, all that the step `build` compiled is fresh, and only the
//! guest is compiled. A workspace of its own would compile today's crates and their dependencies anew.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use toml_edit::Document;

use crate::cargo::{Cargo, EVERYTHING};
use crate::paths;
use crate::process::Run;
use crate::test::windows;

pub struct Workspace {
    root: PathBuf,
    /// The guest's folder, two levels below the root.
    pub guest: PathBuf,
}

impl Workspace {
    /// `manifest` is the guest's, from below its name and edition. Its warnings are silenced, since
    /// a release's code may use what has been deprecated since.
    pub fn new(name: &str, edition: &str, manifest: &str) -> Result<Self> {
        let (root, member) = (
            paths::scratch("released").join(name),
            format!("guest/{name}"),
        );
        let guest = root.join(&member);
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"{edition}\"\n{manifest}\n\
             [lints.rust]\nwarnings = \"allow\"\n"
        );
        write(&guest.join("Cargo.toml"), &manifest)?;
        link_entries(paths::root(), &root, &["Cargo.lock", "target", ".git"])?;
        paths::install(&paths::root().join("Cargo.lock"), &root.join("Cargo.lock"))?;

        let mut text = fs::read_to_string(paths::root().join("Cargo.toml"))?;
        let members = Document::parse(&text)?["workspace"]["members"].span();
        let bracket = members.context("the workspace has no members")?.start;
        text.insert_str(bracket + 1, &format!("\"{member}\", "));
        write(&root.join("Cargo.toml"), &text)?;
        Ok(Self { root, guest })
    }

    /// `cargo SUBCOMMAND WORDS`. The words must select an example or a test, or else Cargo leaves
    /// out the features that dev-dependencies ask for, and compiles much again.
    pub fn command(&self, cargo: &Cargo, subcommand: &str, words: &str) -> Command {
        let packages = match cargo.is_windows() {
            true => windows::selection(),
            false => EVERYTHING.into(),
        };
        let mut command = cargo.command(&format!("{subcommand} {packages} {words}"));
        command.env("CARGO_TARGET_DIR", paths::target());
        command.current_dir(&self.root);
        command
    }
}

/// Links to each entry of `from` in the folder `to`, but for the manifest and those in `except`.
pub fn link_entries(from: &Path, to: &Path, except: &[&str]) -> Result<()> {
    let mut names = Vec::new();
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        if name != "Cargo.toml" && !except.iter().any(|other| name == *other) {
            names.push(name);
        }
    }
    let mut link = Command::new("ln");
    let sources = names.iter().map(|name| from.join(name));
    link.args(["-sf", "-t"]).arg(to).args(sources).run()?;
    // Cargo takes a link that is newer than a build for a change to what it leads to.
    let mut touch = Command::new("touch");
    touch.current_dir(to).args(["-h", "-d", "@0", "--"]);
    touch.args(names).run()
}

/// Leaves an equal file alone, so that nothing is rebuilt for it.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    paths::replace(path, |new| Ok(fs::write(new, text)?))
}
