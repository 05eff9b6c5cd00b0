//! The published packages, and their use outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use rocmkit_sdk::Search;

use super::platform::Platforms;
use crate::cargo::{Cargo, quote};
use crate::paths;
use crate::process::{Run, git};
use crate::setup::debian::{LIB, ROCM_7_2};
use crate::setup::system;

pub const PUBLISHED: [&str; 7] = [
    "rocmkit",
    "rocmkit-cli",
    "rocmkit-cli-macros",
    "rocmkit-object",
    "rocmkit-ops",
    "rocmkit-sdk",
    "rocmkit-sim",
];
const VERSION: &str = env!("CARGO_PKG_VERSION");
const SIZE_LIMIT: u64 = 10_000_000;

/// Packs the workspace, and checks the sizes of the packages that are published.
pub fn pack() -> Result<[PathBuf; 7]> {
    let words = "package --workspace --quiet --allow-dirty --no-verify";
    // A folder apart from the other steps' builds, whose lock it would have to wait for.
    cargo().command(words).run()?;
    let files =
        PUBLISHED.map(|name| build_folder().join(format!("package/{name}-{VERSION}.crate")));
    for (name, file) in PUBLISHED.iter().zip(&files) {
        let size = fs::metadata(file)?.len();
        eprintln!("{name}: {:.2} MB", size as f64 / 1e6);
        ensure!(size < SIZE_LIMIT, "{name} is too large to publish");
    }
    Ok(files)
}

/// All builds here share it, so that each dependency is compiled once.
fn build_folder() -> PathBuf {
    paths::scratch("packages")
}

fn cargo() -> Cargo {
    let cargo = Cargo::default().without_rocm();
    cargo.with("CARGO_TARGET_DIR", build_folder())
}

/// Outside the checkout, from the packages and from git: a new crate runs a kernel, a sort and a
/// quantised product, and the command installs and runs a C++ program. That builds every package.
pub fn outside(on: &Platforms) -> Result<()> {
    on.installs()?;
    from_packages(on, tempfile::tempdir()?.path())?;
    from_git(tempfile::tempdir()?.path())
}

fn from_packages(on: &Platforms, folder: &Path) -> Result<()> {
    let (unpacked, mut patches) = (folder.join("packages"), String::new());
    fs::create_dir_all(unpacked.join(".cargo"))?;
    for (name, file) in PUBLISHED.iter().zip(pack()?) {
        let mut tar = Command::new("tar");
        tar.current_dir(&unpacked).arg("-xzf").arg(file).run()?;
        if *name != "rocmkit-cli" {
            let path = quote(paths::text(&unpacked.join(format!("{name}-{VERSION}")))?);
            patches += &format!("{name} = {{ path = {path} }}\n");
        }
    }
    // Cargo reads this for everything below the folder.
    let config = unpacked.join(".cargo/config.toml");
    fs::write(&config, format!("[patch.crates-io]\n{patches}"))?;

    let (user, before) = (unpacked.join("user"), stamps(&unpacked, &[])?);
    run_new_crate(&user, &format!("version = \"{VERSION}\""))?;
    ensure!(
        before == stamps(&unpacked, &[&user])?,
        "the build changed the packages' source"
    );

    let on_rocm = (cargo().run_with("ROCM_PATH", ROCM_7_2.root()?))
        .run_with("ROCMKIT_DEVICE", "sim")
        .run_with("ROCMKIT_CACHE_DIR", folder.join("cache"))
        .runner(&on.runner()?)?;
    let mut test = on_rocm.command("test --quiet --test blas");
    let said = test.current_dir(&user).read()?;
    ensure!(said.contains("1 passed"), "rocBLAS was not tested: {said}");

    let mut install = cargo().command("install --quiet --debug --path .");
    install.current_dir(unpacked.join(format!("rocmkit-cli-{VERSION}")));
    install.arg("--config").arg(config);
    install.arg("--root").arg(folder).run()?;
    hip_program(folder)?;
    let mut doctor = super::linux::build(on)?.start(&folder.join("bin/rocmkit"));
    doctor.arg("doctor").run()
}

/// Cargo takes the checkout's last commit.
fn from_git(folder: &Path) -> Result<()> {
    let repository = format!("file://{}", paths::text(paths::root())?);
    let user = folder.join("user");
    run_new_crate(&user, &format!("git = {}", quote(&repository)))?;
    let mut metadata = cargo().command("metadata --format-version 1");
    let tree = metadata.current_dir(&user).read()?;
    let manifests = tree.split("\"manifest_path\":\"").skip(1);
    let mut manifests = manifests.filter_map(|rest| rest.split('"').next());
    let checkout = manifests
        .find_map(|path| path.strip_suffix("/crates/rocmkit-sdk/Cargo.toml"))
        .context("Cargo names no checkout of the git URL")?;
    let mut status = git(checkout);
    let changed = status.args(["status", "--porcelain", "--ignored"]).read()?;
    ensure!(
        changed.lines().all(|line| line.ends_with(".cargo-ok")),
        "the build changed Cargo's checkout:\n{changed}"
    );

    // The workspace's profiles apply here, and optimising the simulator takes minutes.
    let unoptimised = "--config profile.dev.package.rocmkit-sim.opt-level=0";
    let mut install = cargo().command(&format!("install --quiet --debug {unoptimised} --git"));
    install
        .current_dir(folder)
        .args([&repository, "rocmkit-cli"]);
    install.arg("--root").arg(folder).run()?;
    hip_program(folder)
}

/// The command that is installed in `folder` runs a program that is linked to AMD's runtime, and
/// prints from a kernel.
fn hip_program(folder: &Path) -> Result<()> {
    let rocm = &ROCM_7_2.root()?;
    let options = "-no-hip-rt --offload-arch=gfx1151 -O1 \
                   -fuse-ld=lld -Wl,--allow-shlib-undefined -o hello";
    let mut clang = Command::new(system::llvm_bin().join("clang++"));
    clang.current_dir(folder).args(options.split(' '));
    clang.arg(format!("--hip-path={}", paths::text(rocm)?));
    clang.args(Search::isolated().root(rocm).find()?.compiler_args());
    clang.arg(paths::root().join("crates/rocmkit-cli/tests/cli/sim/hello.hip"));
    clang.arg("-L").arg(rocm.join(LIB)).arg("-lamdhip64");
    clang.run()?;
    let mut run = (Cargo::default().without_rocm()).start(&folder.join("bin/rocmkit"));
    run.args(["sim", "run", "--"]).arg(folder.join("hello"));
    let said = run.env("ROCMKIT_CACHE_DIR", folder.join("cache")).read()?;
    eprint!("rocmkit sim run: {said}");
    ensure!(
        said.ends_with("Hello from thread 1 of 2\nThe total is 42\n"),
        "the output is wrong"
    );
    Ok(())
}

/// Makes a crate that takes ours from `source`, and runs its two programs on the simulator.
fn run_new_crate(folder: &Path, source: &str) -> Result<()> {
    for (from, to) in [
        ("examples/quickstart.rs", "src/quickstart.rs"),
        ("kernels/examples/axpy.co", "kernels/examples/axpy.co"),
        ("xtask/outside/product.rs", "src/bin/product.rs"),
        ("xtask/outside/blas.rs", "tests/blas.rs"),
    ] {
        paths::install(&paths::root().join(from), &folder.join(to))?;
    }
    let manifest = format!(
        "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n\
         [[bin]]\nname = \"quickstart\"\npath = \"src/quickstart.rs\"\n\
         [features]\ndefault = [\"sim\"]\nsim = [\"rocmkit/sim\"]\n\
         [dependencies]\nrocmkit = {{ {source}, features = [\"gpu-sort\"] }}\n\
         rocmkit-ops = {{ {source} }}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    for (program, expected) in [
        ("quickstart", "[-1.5, 0.5, 4.5, 6.5]"),
        ("product", "[3568.0, -10704.0]"),
    ] {
        let mut run = cargo().command(&format!("run --quiet --bin {program}"));
        let said = run.current_dir(folder).read()?;
        eprint!("{program}, with {source}: {said}");
        ensure!(said.contains(expected), "the result should be {expected}");
    }
    Ok(())
}

fn stamps(folder: &Path, except: &[&Path]) -> Result<Vec<(SystemTime, PathBuf)>> {
    let stamp = |file: PathBuf| Ok((file.symlink_metadata()?.modified()?, file));
    paths::files(folder, except)?
        .into_iter()
        .map(stamp)
        .collect()
}
