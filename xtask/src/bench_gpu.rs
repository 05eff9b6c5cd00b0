//! `cargo xtask bench gpu`: the benchmarks of `benches/gpu`, with their baselines.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use lexopt::{Arg, Parser};
use rocmkit_sdk::{Library, Search};

use crate::cargo::Cargo;
use crate::launch::Rocm;
use crate::paths::{self, root};
use crate::process::{Run, cannot_start, hand_over};
use crate::setup::debian::ROCM_7_2;
use crate::setup::system::{self, Tool};
use crate::{kernels, machine, standin};

const PACKAGE: &str = "--package rocmkit --no-default-features --features gpu-sort,array";
const VENDOR: &str = "benches/gpu/vendor.cpp";
/// The most that a packed folder may hold, in bytes.
const PACK_LIMIT: u64 = 50_000_000;

/// Handles `bench gpu [--pack DIR | SECTION...]`.
pub fn command(mut args: Parser) -> Result<()> {
    let (mut folder, mut sections) = (None, Vec::new());
    while let Some(arg) = args.next()? {
        match arg {
            Arg::Long("pack") => folder = Some(path::absolute(args.value()?)?),
            Arg::Value(section) => sections.push(section),
            _ => bail!(arg.unexpected()),
        }
    }
    if let Some(folder) = folder {
        ensure!(
            sections.is_empty(),
            "with --pack, give the sections to its run.sh"
        );
        return pack(&folder);
    }
    let mut cargo = Rocm::prepare()?.cargo(&format!("bench {PACKAGE} --bench gpu --"))?;
    match rocprim() {
        Ok(library) => drop(cargo.env("ROCMKIT_BENCH_VENDOR", library)),
        Err(error) => {
            eprintln!("warning: the tables will lack rocPRIM, which did not build: {error:#}")
        }
    }
    hand_over(cargo.args(sections))
}

/// Builds rocPRIM's sort for this machine's GPU, or else for the simulator.
fn rocprim() -> Result<PathBuf> {
    let simulate = !machine::has_gpu();
    let install = match machine::rocm(simulate)? {
        Some(install) => install,
        None => Search::new().root(ROCM_7_2.ensure()?).find()?,
    };
    let clang = match install.clang() {
        Some(clang) => clang.to_owned(),
        None => system::ensure(&[Tool::Llvm]).map(|()| system::llvm_bin().join("clang"))?,
    };
    eprintln!("Building rocPRIM's radix sort with {}", clang.display());
    let library = paths::target().join("rocprim-sort.so");
    fs::create_dir_all(paths::target())?;
    Command::new(clang)
        .args("--driver-mode=g++ -std=c++17 -O3 -DNDEBUG -fPIC -shared -no-hip-rt".split(' '))
        .arg(if simulate {
            "--offload-arch=gfx1151"
        } else {
            "--offload-arch=native"
        })
        .args(
            install
                .roots()
                .first()
                .map(|root| format!("--rocm-path={}", root.display())),
        )
        .args(install.compiler_args())
        .args(["-x".as_ref(), "hip".as_ref(), root().join(VENDOR).as_path()])
        .args([
            "-x".as_ref(),
            "none".as_ref(),
            install.require(Library::Hip)?,
        ])
        .args(["-o".as_ref(), library.as_path()])
        .read()?;
    Ok(library)
}

/// Fills `folder` with all that it takes to run on an NVIDIA GPU. Other files there are left alone.
fn pack(folder: &Path) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the bridge to CUDA is for Linux");
    system::ensure(&[Tool::Llvm])?;
    let mut files = ptx(&folder.join("ptx"))?;

    let cudarc = "build --release --manifest-path benches/cudarc/Cargo.toml";
    let built = [
        (cudarc.into(), "cudarc.so"),
        (
            "build --release --package rocmkit-bridge".into(),
            standin::LINUX,
        ),
        (format!("bench --no-run {PACKAGE} --bench gpu"), "bin/gpu"),
        (format!("test --no-run {PACKAGE} --lib"), "bin/test-unit"),
        (
            format!("test --no-run {PACKAGE} --test hip"),
            "bin/test-hip",
        ),
        (
            format!("test --no-run {PACKAGE} --test sort"),
            "bin/test-sort",
        ),
        (
            format!("test --no-run {PACKAGE} --test array"),
            "bin/test-array",
        ),
    ];
    for (words, name) in built {
        let file = folder.join(name);
        paths::install(&build(&words)?, &file)?;
        Command::new(system::llvm_bin().join("llvm-strip"))
            .arg(&file)
            .read()?;
        files.push(file);
    }
    for (source, name) in [(VENDOR, "vendor.cpp"), ("benches/bridge/run.sh", "run.sh")] {
        paths::install(&root().join(source), &folder.join(name))?;
        files.push(folder.join(name));
    }

    let sizes = files.iter().map(|file| Ok(fs::metadata(file)?.len()));
    let bytes = sizes.sum::<Result<u64>>()?;
    ensure!(
        bytes < PACK_LIMIT,
        "the folder holds {bytes} bytes, over the limit of {PACK_LIMIT}"
    );
    eprintln!(
        "Packed {:.1} MB. On an H100 or H200, start {}",
        bytes as f64 / 1e6,
        folder.join("run.sh").display()
    );
    Ok(())
}

/// Runs Cargo, and returns the program or shared library that it built last.
pub fn build(words: &str) -> Result<PathBuf> {
    let mut cargo = Cargo::default().command(words);
    cargo.args(["--message-format=json-render-diagnostics", "--target-dir"]);
    let output = cargo.arg(paths::target()).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| cannot_start(&cargo))?;
    ensure!(output.status.success(), "`cargo {words}` failed");
    let messages = String::from_utf8_lossy(&output.stdout);
    // A benchmark comes with its package's programs, which may be done later.
    let is_wanted =
        |line: &&str| !words.starts_with("bench") || line.contains(r#""kind":["bench"]"#);
    let file = (messages.lines().rev().filter(is_wanted))
        .find_map(|line| line.split_once(r#""filenames":[""#))
        .and_then(|(_, rest)| rest.split_once('"'));
    Ok(file
        .with_context(|| format!("`cargo {words}` built nothing"))?
        .0
        .into())
}

/// Builds PTX from every source under `kernels/` that is not for the simulator alone.
fn ptx(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut kernels = kernels::list()?;
    kernels.retain(|kernel| kernel.source.starts_with("kernels") && kernel.targets != ["gfx1151"]);
    kernels.dedup_by(|a, b| (&a.source, &a.defines) == (&b.source, &b.defines));
    fs::create_dir_all(folder)?;
    let mut files = Vec::new();
    for kernel in kernels {
        let name = kernel
            .source
            .with_extension("")
            .join(kernel.defines.join("/"));
        let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
        let file = folder.join(parts.join("-") + ".ptx");
        let built = compile_ptx(&kernel.source, &kernel.defines, &file);
        match built {
            Ok(()) => files.push(file),
            Err(error) => eprintln!(
                "warning: {} is left out: {error:#}",
                kernel.source.display()
            ),
        }
    }
    Ok(files)
}

/// Builds PTX for an H100 or H200. A relative `source` starts at the workspace root.
pub fn compile_ptx(source: &Path, defines: &[String], output: &Path) -> Result<()> {
    // Only sm_90a allows a kernel more than 48 KiB of static shared memory.
    let target = "-x cuda --offload-arch=sm_90a --cuda-feature=+ptx80 --offload-device-only -S";
    Command::new(system::llvm_bin().join("clang"))
        .current_dir(root())
        .args(target.split(' '))
        .args("-std=c++20 -nogpuinc -nogpulib -O3 -Icrates/rocmkit-sdk/include".split(' '))
        .args(defines.iter().map(|define| format!("-D{define}")))
        .args([source, Path::new("-o"), output])
        .read()
        .map(drop)
}
