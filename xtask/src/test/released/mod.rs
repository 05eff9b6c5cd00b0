//! The compatibility promise: what was written for a release, or by it, works with today's code.

mod api;
mod examples;
mod package;
mod workspace;

use anyhow::{Context, Result};

use self::package::Package;
use self::workspace::Workspace;
use super::kernel_crates;
use super::platform::Platforms;
use crate::cargo::{Cargo, EVERYTHING, quote};
use crate::process::Run;
use crate::setup::release::{RELEASES, Release};
use crate::{paths, standin};

/// No feature or public item has been lost or changed, on Linux.
pub fn api(on: &Platforms) -> Result<()> {
    each(|release| {
        api::features(release)?;
        api::items(release, on, &on.linux()?)
    })
}

/// No public item has been lost or changed, for MSVC.
pub fn windows_api(on: &Platforms) -> Result<()> {
    each(|release| api::items(release, on, &on.windows()?))
}

/// The examples build and run, unchanged.
pub fn examples(on: &Platforms) -> Result<()> {
    each(|release| {
        let (tree, cargo) = (release.tree()?, ready_to_run(on)?);
        examples::programs(release, &on.with_miopen(cargo.clone())?)?;
        examples::decoder(release, &cargo)?;
        kernel_crates::from_tree(&tree, cargo)
    })
}

/// The release's own code writes a kernel cache and installs SDKs, and today's opens them.
pub fn data(on: &Platforms) -> Result<()> {
    each(|release| {
        let (released, cargo) = (Package::all(&release.tree()?)?, ready_to_run(on)?);
        let command = Package::find(&released, "rocmkit-cli")?;
        let [program, check] = ["rocmkit", "data"].map(|name| format!("{name}-{}", release.name()));
        let source = paths::root().join("xtask/released/data.rs");
        let tables = command.dependencies(&[], |one| one["kind"].is_null())?;
        let manifest = format!(
            "[[bin]]\nname = \"{program}\"\npath = {}\n\
             [[example]]\nname = \"{check}\"\npath = {}\n\
             [dev-dependencies.today]\npackage = \"rocmkit\"\npath = \"../..\"\n\
             [dev-dependencies.tempfile]\nworkspace = true\n{}",
            quote(paths::text(&command.folder().join("src/main.rs"))?),
            quote(paths::text(&source)?),
            String::from_iter(tables.into_iter().map(|(_, table)| table)),
        );
        let workspace = Workspace::new(&check, command.edition(), &manifest)?;
        let build = format!("--bin {program} --example {check}");
        workspace.command(&cargo, "build", &build).run()?;
        let built = cargo.output();
        cargo
            .start(&built.join("examples").join(check))
            .args([built.join(program), built.join("rocmkit")])
            .read()
            .map(|said| eprint!("{said}"))
    })
}

/// Builds the simulator and the command as the step `build` does, but none of the tests.
fn ready_to_run(on: &Platforms) -> Result<Cargo> {
    let cargo = on.linux()?;
    let words = format!("build {EVERYTHING} --lib --bin rocmkit --example quickstart");
    cargo.command(&words).run()?;
    standin::lay_out(&cargo, &standin::root())?;
    on.installs()?;
    Ok(cargo)
}

fn each(check: impl Fn(&Release) -> Result<()>) -> Result<()> {
    RELEASES.iter().try_for_each(|release| {
        release.tree()?;
        check(release).with_context(|| format!("against the release {}", release.name()))
    })
}
