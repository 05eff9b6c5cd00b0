//! Builds with the minimum Rust: on Linux, and on a Windows host as a user there would.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::NotRun;
use super::platform::Platforms;
use crate::paths;
use crate::process::{Run, cannot_start, git};
use crate::setup::conda;
use crate::setup::windows_host::{MINIMUM_RUST, WindowsHost, windows_path};

/// The copy of the checkout, and the workspace of the user's own crates, in the user's folder.
const CHECKOUT: &str = "rocmkit";
const PROJECTS: &str = "projects";

const KERNEL_CRATES: [&str; 2] = ["hip-kernel", "rust-kernel"];

/// Every published crate compiles with the minimum Rust, with every feature.
pub fn minimum_rust(_: &Platforms) -> Result<()> {
    need_conda()?;
    let (rust, library) = (
        format!("rust={MINIMUM_RUST}"),
        format!("rust-std-x86_64-unknown-linux-gnu={MINIMUM_RUST}"),
    );
    let name = format!("rust-{MINIMUM_RUST}");
    let bin = conda::environment(&name, &["--no-deps", &rust, &library])?.join("bin");
    let mut check = Command::new(bin.join("cargo"));
    check.args(["check", "--locked", "--all-features"]);
    check.args(super::packages::PUBLISHED.map(|name| format!("--package={name}")));
    check
        .current_dir(paths::root())
        .env("RUSTC", bin.join("rustc"))
        .env("CARGO_TARGET_DIR", paths::scratch("minimum-rust"))
        .run()
}

/// `cargo.exe` builds the command and a user's crates, and they run. A second run builds only what
/// has changed, from whichever checkout.
pub fn windows(_: &Platforms) -> Result<()> {
    need_conda()?;
    let host = WindowsHost::ensure()?;
    copy_checkout(&host)?;
    make_projects(&host)?;

    eprintln!("Building the command, the simulator's DLL and xtask with cargo.exe");
    let packages = ["rocmkit-cli", "rocmkit-standin", "xtask"].map(|name| format!("-p{name}"));
    build(&host, CHECKOUT).args(packages).run()?;
    paths::install(
        &host.path("target/debug/amdhip64_7.dll"),
        &host.core_wheel().join("bin/amdhip64_7.dll"),
    )?;

    eprintln!("Building a dependent crate and both kernel examples with cargo.exe");
    build(&host, PROJECTS).run()?;
    run_programs(&host)?;
    rebuild(&host)
}

fn need_conda() -> Result<()> {
    if conda::client().is_none() {
        bail!(NotRun(format!(
            "Rust {MINIMUM_RUST}, for want of micromamba, mamba or conda"
        )));
    }
    Ok(())
}

/// The dependent crate compiles only if bindgen made its bindings.
fn build(host: &WindowsHost, folder: &str) -> Command {
    let mut cargo = host.cargo();
    cargo.current_dir(host.path(folder));
    cargo.args(["build", "--keep-going"]);
    cargo.args((folder == PROJECTS).then_some("--features=dependent/generated"));
    cargo.env("AMDGPU_TARGETS", "gfx1151");
    cargo
}

fn run_programs(host: &WindowsHost) -> Result<()> {
    let program = |name: &str| host.program(&format!("target/debug/{name}.exe"));
    for name in KERNEL_CRATES {
        // Wine lists the DLLs that it loads. Of the C runtime's it may take only Microsoft's.
        let phrases = ["1000 results agree", "ucrtbase.dll", "vcruntime140.dll"];
        expect(
            program(name).env("WINEDEBUG", "-all,+loaddll"),
            true,
            &phrases,
        )?;
        let file = windows_path(&format!("target/debug/{name}.exe"));
        expect(
            program("rocmkit").args(["inspect", &file]),
            true,
            &["gfx1151"],
        )?;
    }
    let wheel = windows_path(r"venv\Lib\site-packages\_rocm_sdk_core");
    expect(program("rocmkit").arg("doctor"), true, &[&wheel, "gfx1151"])?;

    // These two run outside the Python environment, and so have no ROCm.
    let mut dependent = program("dependent");
    dependent.arg("no-rocm").env_remove("VIRTUAL_ENV");
    expect(&mut dependent, true, &["Device::new: "])?;
    let mut demo = program("xtask");
    demo.arg("demo").env_remove("VIRTUAL_ENV");
    expect(&mut demo, false, &["Install ROCm 6 or later"]).map(drop)
}

/// Cargo has been told of the right files: it leaves alone what has not changed, repeats no
/// warning, and notices a header that has changed.
fn rebuild(host: &WindowsHost) -> Result<()> {
    let said = expect(&mut build(host, PROJECTS), true, &["Finished"])?;
    for words in ["warning", "Compiling rocmkit", "Compiling hip-kernel"] {
        ensure!(!said.contains(words), "a second build said \"{words}\"");
    }
    let header = host.path(PROJECTS).join("hip-kernel/src/sigmoid.h");
    fs::write(header, "#error the header was read\n")?;
    let error = "sigmoid.h:1:2: error: the header was read";
    expect(&mut build(host, PROJECTS), false, &[error]).map(drop)
}

/// Runs `command`, which must succeed or fail as `succeeds` says, and print each of `phrases`.
/// Returns all that it printed.
fn expect(command: &mut Command, succeeds: bool, phrases: &[&str]) -> Result<String> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| cannot_start(command))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let words = command.get_args().map(|word| word.to_string_lossy());
    let words: Vec<_> = words.skip_while(|word| !word.ends_with(".exe")).collect();
    let (words, status) = (words.join(" "), output.status);
    ensure!(
        status.success() == succeeds && phrases.iter().all(|phrase| said.contains(phrase)),
        "`{words}` should {} and print {phrases:?}. It ended with {status}:\n{said}",
        if succeeds { "succeed" } else { "fail" }
    );
    eprintln!("As expected: {words}");
    Ok(said)
}

/// Files by their path within a folder.
type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The files under the checkout's `folder` that git does not ignore.
fn sources(folder: &str) -> Result<Files> {
    let folder = paths::root().join(folder);
    let names = git(&folder)
        .args([
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ])
        .read()?;
    names
        .split('\0')
        .filter(|name| folder.join(name).is_file())
        .map(|name| Ok((name.into(), fs::read(folder.join(name))?)))
        .collect()
}

/// Makes `folder` hold just `files`. One that is already right keeps its time, for Cargo's sake.
fn mirror(files: &Files, folder: &Path) -> Result<()> {
    for (name, bytes) in files {
        let file = folder.join(name);
        if !fs::read(&file).is_ok_and(|old| old == *bytes) {
            paths::replace(&file, |new| Ok(fs::write(new, bytes)?))?;
        }
    }
    for file in paths::files(folder, &[])? {
        if !files.contains_key(file.strip_prefix(folder)?) {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

/// The checkout's `manifest`, up to the first table whose header starts with `table`.
fn manifest_before(manifest: &str, table: &str) -> Result<String> {
    let text = fs::read_to_string(paths::root().join(manifest))?;
    let (before, _) =
        (text.split_once(table)).with_context(|| format!("{manifest} has no {table}"))?;
    Ok(before.into())
}

/// The copy has no profiles, so that nothing is optimised, and the user's crates share its builds.
fn copy_checkout(host: &WindowsHost) -> Result<()> {
    let mut files = sources("")?;
    let manifest = manifest_before("Cargo.toml", "[profile")?;
    files.insert("Cargo.toml".into(), manifest.into());
    mirror(&files, &host.path(CHECKOUT))
}

/// The user's crates are one workspace, so that rocmkit is compiled once for the three.
fn make_projects(host: &WindowsHost) -> Result<()> {
    let (folder, checkout) = (host.path(PROJECTS), format!("\"../../{CHECKOUT}"));
    for name in KERNEL_CRATES {
        let mut files = sources(&format!("examples/{name}"))?;
        if name == "hip-kernel" {
            files.extend(sources("xtask/native/hip-kernel")?);
        }
        let manifest = manifest_before(&format!("examples/{name}/Cargo.toml"), "[workspace]")?;
        let manifest = manifest.replace("\"../..", &checkout);
        files.insert("Cargo.toml".into(), manifest.into());
        mirror(&files, &folder.join(name))?;
    }

    let manifest = manifest_before("xtask/dependent/manifest.toml", "[workspace]")?;
    let manifest = manifest.replace("\"CHECKOUT", &checkout);
    let mut files = Files::from([("Cargo.toml".into(), manifest.into())]);
    let template = sources("xtask/dependent")?.into_iter();
    files.extend(template.map(|(name, bytes)| (Path::new("src").join(name), bytes)));
    mirror(&files, &folder.join("dependent"))?;

    paths::install(
        &paths::root().join("Cargo.lock"),
        &folder.join("Cargo.lock"),
    )?;
    let members = [&["dependent"][..], &KERNEL_CRATES].concat();
    let manifest = format!("[workspace]\nmembers = {members:?}\nresolver = \"3\"\n");
    Ok(fs::write(folder.join("Cargo.toml"), manifest)?)
}
