//! A release's examples, built against today's crates and run on the simulator.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::package::Package;
use super::workspace::{Workspace, link_entries};
use crate::cargo::{Cargo, quote};
use crate::paths;
use crate::process::Run;
use crate::setup::release::Release;
use crate::test::linux::check_spectrum;

/// The programs in `examples`.
pub fn programs(release: &Release, cargo: &Cargo) -> Result<()> {
    let (released, today) = (
        Package::all(&release.tree()?)?,
        Package::all(paths::root())?,
    );
    let rocmkit = Package::find(&released, "rocmkit")?;
    let place = Package::find(&today, "rocmkit")?.as_dependency()?;
    let mut manifest = format!("[dependencies.rocmkit]\n{place}\n");
    let (mut selection, mut sources) = (String::new(), String::new());
    // Today's examples go to the same folder.
    let renamed = |name: &str| format!("{name}-{}", release.name());
    for (name, file) in rocmkit.targets("example") {
        let (name, path) = (renamed(name), quote(file));
        manifest += &format!("[[example]]\nname = \"{name}\"\npath = {path}\n");
        selection += &format!(" --example {name}");
        sources += &fs::read_to_string(file)?;
    }
    for (name, table) in rocmkit.dependencies(&today, |one| one["kind"] != "build")? {
        if sources.contains(&format!("{}::", name.replace('-', "_"))) {
            manifest += &table;
        }
    }
    let workspace = Workspace::new(&renamed("examples"), rocmkit.edition(), &manifest)?;
    let mut build = workspace.command(cargo, "build --keep-going", &selection);
    build.read().context("the examples no longer build")?;

    for (name, _) in rocmkit.targets("example") {
        eprintln!("The released example {name}");
        let program = cargo.output().join("examples").join(renamed(name));
        let said = cargo.start(&program).read();
        let said = said.with_context(|| format!("the example {name} no longer runs"))?;
        if name == "spectrum" {
            check_spectrum(&said)?;
        }
    }
    Ok(())
}

/// `examples/llm` needs a model to run. Its own tests of the command make one, and know the answer.
pub fn decoder(release: &Release, cargo: &Cargo) -> Result<()> {
    eprintln!("The released example llm");
    let (released, today) = (
        Package::all(&release.tree()?)?,
        Package::all(paths::root())?,
    );
    let llm = Package::find(&released, "rocmkit-llm")?;
    let name = format!("llm-{}", release.name());
    let mut manifest = format!(
        "autobins = false\nautotests = false\nautobenches = false\n\
         [lib]\nname = \"rocmkit_llm\"\n\
         [[bin]]\nname = \"{name}\"\npath = \"src/main.rs\"\n\
         [[test]]\nname = \"{name}\"\npath = \"tests/llm/main.rs\"\n\
         [features]\nsim = []\n"
    );
    let tables = llm.dependencies(&today, |_| true)?;
    manifest.extend(tables.into_iter().map(|(_, table)| table));
    let workspace = Workspace::new(&name, llm.edition(), &manifest)?;
    link_entries(llm.folder(), &workspace.guest, &[])?;

    let program = cargo.output().join(&name);
    let cargo = cargo.clone().with("CARGO_BIN_EXE_rocmkit-llm", program);
    let words = format!("--test {name} -- --include-ignored command::");
    let said = workspace.command(&cargo, "test", &words).read();
    let said = said.context("the example llm no longer builds or runs")?;
    ensure!(!said.contains(" 0 passed"), "no test ran the example llm");
    Ok(())
}
