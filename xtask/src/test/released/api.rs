//! The features and the public items of the published libraries. `xtask/witness` tells how the
//! items are checked, and why.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::package::Package;
use super::workspace::{Workspace, write};
use crate::cargo::{Cargo, EVERYTHING};
use crate::paths;
use crate::process::{Run, cannot_start};
use crate::setup::cache::Piece;
use crate::setup::release::Release;
use crate::test::platform::Platforms;

/// How many broken uses are shown.
const SHOWN: usize = 40;

fn libraries(release: &Release) -> Result<Vec<Package>> {
    let mut packages = Package::all(&release.tree()?)?;
    packages.retain(Package::is_published_library);
    Ok(packages)
}

/// Each feature still exists, and turns on those that it did.
pub fn features(release: &Release) -> Result<()> {
    let (today, mut lost) = (Package::all(paths::root())?, Vec::new());
    for old in libraries(release)? {
        let new = Package::find(&today, old.name())?;
        ensure!(
            new.is_published_library(),
            "{} is no longer a published library",
            old.name()
        );
        lost.extend(lost_features(&old, new));
    }
    ensure!(lost.is_empty(), "{}", lost.join("\n"));
    Ok(())
}

fn lost_features(old: &Package, new: &Package) -> Vec<String> {
    let (name, mut lost) = (old.name(), Vec::new());
    for feature in old.features() {
        let now = new.enabled_by(feature);
        if now.is_empty() {
            lost.push(format!("{name} has lost the feature `{feature}`"));
            continue;
        }
        lost.extend(
            old.enabled_by(feature)
                .difference(&now)
                .map(|other| format!("{name}'s feature `{feature}` no longer turns on `{other}`")),
        );
    }
    lost
}

/// The release's witness compiles against today's crates, for `cargo`'s platform.
pub fn items(release: &Release, on: &Platforms, cargo: &Cargo) -> Result<()> {
    let (libraries, today) = (libraries(release)?, Package::all(paths::root())?);
    let source = writer(on)?
        .args(describe(release, &libraries, cargo)?)
        .read()?;

    // The other crates that the API names come in the versions that the release asked for.
    let mut tables = BTreeMap::new();
    for library in &libraries {
        let name = library.name();
        let place = Package::find(&today, name)?.as_dependency()?;
        tables.insert(name.to_owned(), format!("[dependencies.{name}]\n{place}\n"));
    }
    for library in &libraries {
        for (name, table) in library.dependencies(&today, |one| one["kind"].is_null())? {
            if source.contains(&format!("::{}::", name.replace('-', "_"))) {
                tables.entry(name).or_insert(table);
            }
        }
    }
    let platform = if cargo.is_windows() {
        "windows"
    } else {
        "linux"
    };
    let name = format!("api-{}-{platform}", release.name());
    let manifest = format!(
        "[[example]]\nname = \"{name}\"\npath = \"witness.rs\"\ncrate-type = [\"lib\"]\n{}",
        String::from_iter(tables.into_values())
    );
    let workspace = Workspace::new(&name, "2024", &manifest)?;
    let file = workspace.guest.join("witness.rs");
    write(&file, &source)?;

    let words = format!("--example {name} --message-format short --color never");
    let mut build = workspace.command(cargo, "build", &words);
    let output = build.output().with_context(|| cannot_start(&build))?;
    let lines = Vec::from_iter(source.lines());
    if output.status.success() {
        eprintln!("{} uses of the release's API compile", lines.len());
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let broken = broken_uses(&lines, &said);
    ensure!(!broken.is_empty(), "the witness did not build:\n{said}");
    bail!(
        "the API is broken for {}, at {} of the uses in {}:\n{}",
        cargo.target(),
        broken.len(),
        file.display(),
        Vec::from_iter(broken.into_values().take(SHOWN)).join("\n")
    )
}

/// For each of the witness's `lines` that the compiler refused: what it uses, and the first error.
fn broken_uses(lines: &[&str], said: &str) -> BTreeMap<usize, String> {
    let parse = |message: &str| {
        let (number, rest) = message.split_once("witness.rs:")?.1.split_once(':')?;
        let (number, error) = (number.parse::<usize>().ok()?, rest.split_once(": ")?.1);
        let what = lines.get(number - 1)?.rsplit_once("// ")?.1;
        Some((number, format!("  {what} (line {number})\n      {error}")))
    };
    said.lines().rev().filter_map(parse).collect()
}

/// The program that writes witnesses.
fn writer(on: &Platforms) -> Result<Command> {
    // With a test, features are unified as for the step `build`, whose output then serves.
    let words = format!("build --quiet {EVERYTHING} --bin xtask-witness --test breaks");
    let host = on.with_headers()?;
    host.command(&words).run()?;
    Ok(Command::new(host.output().join("xtask-witness")))
}

/// rustdoc's JSON for each library, which is made once.
fn describe(release: &Release, libraries: &[Package], cargo: &Cargo) -> Result<Vec<PathBuf>> {
    let (tree, target) = (release.tree()?, cargo.target());
    let mut words =
        String::from("doc --quiet --no-deps --lib --document-private-items --no-default-features");
    for library in libraries {
        let name = library.name();
        words += &format!(" --package {name}");
        // `bindgen` adds no item of its own. What is promised are the shipped bindings, and not
        // whatever else a machine's headers have.
        let wanted = |feature: &&str| !library.enabled_by(feature).contains("bindgen");
        for feature in library.features().filter(wanted) {
            words += &format!(" --features {name}/{feature}");
        }
    }
    if !cargo.is_windows() {
        words += &format!(" --target {target}");
    }
    // The build folder is not the checkout's, where RUSTC_BOOTSTRAP would rebuild other crates.
    let build = Piece {
        name: &format!("release-{}", release.name()),
        piece: target,
        recipe: &(Command::new("rustc").arg("--version").read()? + &words),
    }
    .ensure(|folder| {
        eprintln!("Describing the API of {} for {target}", release.name());
        let cargo = cargo.clone().with("RUSTC_BOOTSTRAP", "1");
        let json = cargo.rustdoc_flags("-Zunstable-options --output-format=json");
        let mut doc = json.command(&words);
        doc.env("CARGO_TARGET_DIR", folder.join("build"));
        doc.current_dir(tree).run()
    })?;
    let folder = build.join("build").join(target).join("doc");
    let names = libraries.iter().flat_map(|library| library.targets("lib"));
    Ok(Vec::from_iter(
        names.map(|(name, _)| folder.join(format!("{name}.json"))),
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_feature_may_be_added_or_rerouted_but_not_lost() {
        let old = Package::with_features(json!({"default": ["a"], "a": ["b", "dep:x"], "b": []}));
        let lost = |features| lost_features(&old, &Package::with_features(features));
        let rerouted = json!({"default": ["c"], "a": ["b"], "b": ["dep:y"], "c": ["a"]});
        assert_eq!(lost(rerouted), [""; 0]);
        assert_eq!(
            lost(json!({"default": ["b"], "a": ["b"], "b": []})),
            ["crate's feature `default` no longer turns on `a`"]
        );
        assert_eq!(
            lost(json!({"a": ["b"], "b": []})),
            ["crate has lost the feature `default`"]
        );
    }

    #[test]
    fn an_error_is_put_beside_the_use_that_it_is_in() {
        let said = "   Compiling api\nguest/api/witness.rs:2:9: error[E0308]: mismatched types\n\
                    guest/api/witness.rs:2:30: error: another\nerror: could not compile `api`\n";
        let broken = broken_uses(&["a // krate::kept", "b // krate::changed"], said);
        assert_eq!(
            Vec::from_iter(broken.into_values()),
            ["  krate::changed (line 2)\n      error[E0308]: mismatched types"]
        );
    }
}
