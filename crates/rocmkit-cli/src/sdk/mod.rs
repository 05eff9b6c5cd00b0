//! `rocmkit sdk`: pinned copies of ROCm in a per-user folder.

mod archive;
mod fetch;
mod install;
mod links;
mod tree;
mod workspace;

use std::io::Write;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rocmkit_sdk::Search;
use rocmkit_sdk::store::{self, Store};

use workspace::Workspace;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Install a TheRock tarball, or a set of ROCm wheels
    Install(install::Args),
    /// List the installed SDKs, last installed first
    List,
    /// Remove an installed SDK
    Remove {
        /// Its name, as `rocmkit sdk list` prints it
        name: String,
    },
}

pub fn run(args: &Args) -> Result<()> {
    let store = Search::new().store()?;
    match args {
        Args::Install(args) => install::run(args, &store),
        Args::List => list(&store),
        Args::Remove { name } => remove(&store, name.trim()),
    }
}

fn list(store: &Store) -> Result<()> {
    let sdks = store.list();
    if sdks.is_empty() {
        note!("no SDK is installed in {}", store.path().display());
    }
    let chosen = Search::new().find().ok();
    let mut out = std::io::stdout().lock();
    for sdk in sdks {
        let Ok(sdk) = sdk.inspect_err(|error| note!("warning: {error:#}")) else {
            continue;
        };
        let install = Search::isolated().root(sdk.root()).find();
        let in_use = chosen
            .as_ref()
            .zip(install.as_ref().ok())
            .is_some_and(|(a, b)| a.roots()[0] == b.roots()[0]);
        writeln!(
            out,
            "{}{}",
            sdk.name(),
            if in_use { " (in use)" } else { "" }
        )?;
        match install.map(|install| install.rocm_version()) {
            Ok(Some(version)) => writeln!(out, "  ROCm    {version}")?,
            Ok(None) => {}
            Err(_) => writeln!(out, "  damaged: remove it and install it again")?,
        }
        writeln!(out, "  root    {}", sdk.root().display())?;
        for (hash, origin) in sdk.archives() {
            writeln!(out, "  from    {origin}\n  sha256  {hash}")?;
        }
    }
    Ok(())
}

fn remove(store: &Store, name: &str) -> Result<()> {
    let folder = store.path().join(name);
    let is_plain = folder.file_name() == Some(name.as_ref()) && !name.starts_with('.');
    if !is_plain || !store::is_sdk(&folder) {
        bail!(
            "there is no SDK named `{name}` in {}; `rocmkit sdk list` prints the names",
            store.path().display()
        );
    }
    let workspace = Workspace::lock(store)?;
    // The search sees the SDK whole or not at all, however the deletion ends.
    std::fs::rename(&folder, workspace.path().join("removed"))
        .with_context(|| format!("cannot remove {}; is a program using it?", folder.display()))?;
    workspace.clear()?;
    Ok(writeln!(std::io::stdout(), "removed {name}")?)
}

/// Announces a step, and shows how far it is when a terminal is watching.
fn progress(step: &str, bytes: Option<u64>) -> ProgressBar {
    note!("{step}");
    let (bar, template) = match bytes {
        Some(bytes) => (
            ProgressBar::new(bytes),
            "  {wide_bar} {bytes} of {total_bytes}, {eta} left",
        ),
        None => (ProgressBar::new_spinner(), "  {spinner} {bytes}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    bar.with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
