//! `cargo xtask test`: every check and test, as a list of named steps.

mod dependent;
mod device;
mod gguf;
mod kernel_crates;
mod later_release;
mod lints;
mod linux;
mod llama_cpp;
mod manual;
mod native;
mod packages;
pub mod platform;
mod released;
mod schedule;
mod windows;

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, thread};

use anyhow::{Result, bail, ensure};
use lexopt::{Arg, Parser, ValueExt};

use self::Lane::{After, Alone, Compiles, Free};
use self::platform::Platforms;
use crate::kernels;
use crate::process::Run;

/// A check. Its name starts with `windows-` if it belongs to `--windows`.
struct Step {
    name: &'static str,
    lane: Lane,
    only_full: bool,
    run: fn(&Platforms) -> Result<()>,
}

/// When a step may run.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    /// It compiles in the build folder. Such steps run one at a time, in order.
    Compiles,
    /// It needs no other step, and leaves the build folder alone.
    Free,
    /// It runs what the step of this name has built.
    After(&'static str),
    /// It replaces what other steps run, and so comes after them all.
    Alone,
}

const fn step(name: &'static str, lane: Lane, run: fn(&Platforms) -> Result<()>) -> Step {
    Step {
        name,
        lane,
        only_full: false,
        run,
    }
}

const fn full(name: &'static str, lane: Lane, run: fn(&Platforms) -> Result<()>) -> Step {
    Step {
        only_full: true,
        ..step(name, lane, run)
    }
}

const LINUX: Lane = After("build");
const WINDOWS: Lane = After("windows-build");

/// Of the steps that are ready, the earliest here is started first.
const STEPS: &[Step] = &[
    step("fmt", Free, |_| lints::format()),
    step("coverage", Free, |_| crate::coverage::check()),
    step("workflow", Free, |_| lints::workflow()),
    step("python", Free, |_| lints::python()),
    step("package-sizes", Free, |_| packages::pack().map(drop)),
    step("kernels", Free, |_| kernels::build(&[], true)),
    // These three hide libclang. They come before all that use it, since each change of
    // `LIBCLANG_PATH` rebuilds bindgen and everything above it.
    step("dependent-bare", Compiles, dependent::bare),
    step("dependent-no-libclang", Compiles, dependent::no_libclang),
    step("limits", Compiles, dependent::limits),
    step("clippy", Compiles, |on| platform::clippy(on.linux()?)),
    step("doc", Compiles, |on| platform::doc(on.linux()?)),
    step("build", Compiles, |on| linux::build(on).map(drop)),
    step("tests", LINUX, linux::tests),
    step("windows-tests", WINDOWS, windows::tests),
    step("profiles", LINUX, linux::profiles),
    step("gpus", LINUX, linux::gpus),
    step("checks", LINUX, linux::checks),
    step("doctests", LINUX, linux::doctests),
    step("examples", LINUX, linux::examples),
    step("bindings", LINUX, linux::bindings),
    // These hold Cargo's lock only briefly, so that the tests above can start between their builds.
    step("released-api", Compiles, released::api),
    step("released-data", Compiles, released::data),
    step("released-examples", Compiles, released::examples),
    step("windows-build", Compiles, |on| windows::build(on).map(drop)),
    step("windows-wheel", WINDOWS, windows::wheel),
    step("windows-sim-run", WINDOWS, windows::sim_run),
    step("windows-released-api", Compiles, released::windows_api),
    step("windows-dependent", Compiles, dependent::windows),
    step("windows-clippy", Compiles, |on| {
        platform::clippy(on.windows()?)
    }),
    full("dependent-headers", Compiles, dependent::headers),
    full("kernel-crates", Compiles, kernel_crates::on_linux),
    full("windows-kernel-crates", Compiles, kernel_crates::on_windows),
    full("windows-doc", Compiles, |on| platform::doc(on.windows()?)),
    full("windows-doctests", WINDOWS, windows::doctests),
    full("llama-cpp", LINUX, llama_cpp::sample),
    full("features", Compiles, |on| {
        let cargo = on.linux()?;
        platform::each_feature(&cargo)?;
        // Every other step that runs tests has the feature `demangle` on.
        (cargo.command("test --package rocmkit --no-default-features --lib kernel::names")).run()
    }),
    full("windows-features", Compiles, |on| {
        platform::each_feature(&on.windows()?)
    }),
    // These have build folders of their own. They wait so as not to slow the build that all need.
    full("windows-native", LINUX, native::windows),
    full("minimum-rust", LINUX, native::minimum_rust),
    full("packages", LINUX, packages::outside),
    full("gguf", Free, |_| gguf::blocks()),
    full("readme", Alone, linux::readme),
];

/// The error of a step that did all it could, but for something that this machine rules out.
/// It is listed at the end, and is a failure only under `--full`.
#[derive(Debug)]
struct NotRun(String);

impl fmt::Display for NotRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not run: {}", self.0)
    }
}

impl std::error::Error for NotRun {}

/// Handles `test [--windows] [--full] [STEP...] [-- ARGS...]` and `test --device KIND`.
pub fn command(mut args: Parser) -> Result<()> {
    let (mut windows, mut full, mut names) = (false, false, Vec::new());
    // A step's own process is given these two.
    let (mut in_this_process, mut is_built) = (false, false);
    let mut device = None;
    let mut cargo_args: Option<Vec<OsString>> = None;
    loop {
        if let Some(mut rest) = args.try_raw_args()
            && rest.next_if(|arg| arg == "--").is_some()
        {
            cargo_args = Some(rest.collect());
        }
        match args.next()? {
            Some(Arg::Long("windows")) => windows = true,
            Some(Arg::Long("full")) => full = true,
            Some(Arg::Long("in-this-process")) => in_this_process = true,
            Some(Arg::Long("built")) => is_built = true,
            Some(Arg::Long("device")) => device = Some(args.value()?.string()?),
            Some(Arg::Value(name)) => names.push(name.string()?),
            Some(arg) => bail!(arg.unexpected()),
            None => break,
        }
    }
    if let Some(kind) = device {
        ensure!(
            !windows && cargo_args.is_none(),
            "--device goes only with --full and the names of test files"
        );
        return device::command(&kind, full, &names);
    }
    let mut platforms = Platforms::new(full)?;
    platforms.is_built = is_built;
    if let Some(cargo_args) = cargo_args {
        ensure!(
            names.is_empty(),
            "give steps or arguments for `cargo test`, not both"
        );
        let cargo = if windows {
            windows::by_hand(&platforms, true, false)
        } else {
            linux::by_hand(
                &platforms,
                cargo_args.iter().any(|arg| arg == "--workspace"),
            )
        };
        return cargo?.command("test").args(cargo_args).run();
    }

    let known: Vec<_> = STEPS.iter().map(|step| step.name).collect();
    for name in &names {
        ensure!(
            known.contains(&&**name),
            "`{name}` is not one of the steps {}",
            known.join(", ")
        );
    }
    let wanted = |step: &&Step| match names.is_empty() {
        true => (full || !step.only_full) && (!windows || step.name.starts_with("windows-")),
        false => names.iter().any(|name| name == step.name),
    };
    let steps: Vec<_> = STEPS.iter().filter(wanted).collect();
    if in_this_process {
        let result = steps.iter().try_for_each(|step| (step.run)(&platforms));
        return schedule::report(result, full);
    }
    if windows || !names.is_empty() {
        return schedule::run(&steps, full);
    }
    platforms.ask_for_password_now()?;
    let finished = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| platforms.prefetch(&finished));
        let result = schedule::run(&steps, full);
        finished.store(true, Ordering::Relaxed);
        result
    })
}

/// Handles `wine [--standin | --wheel] SUBCOMMAND ARGS...`.
pub fn wine(mut args: Parser) -> Result<()> {
    let (mut standin, mut wheel) = (false, false);
    let subcommand = loop {
        match args.next()? {
            Some(Arg::Long("standin")) => standin = true,
            Some(Arg::Long("wheel")) => wheel = true,
            Some(Arg::Value(subcommand)) => break subcommand.string()?,
            Some(arg) => bail!(arg.unexpected()),
            None => bail!("name a Cargo command, as in `cargo xtask wine test -p rocmkit-sdk`"),
        }
    };
    let cargo = windows::by_hand(&Platforms::new(false)?, standin, wheel)?;
    cargo.command(&subcommand).args(args.raw_args()?).run()
}
