//! The steps that run under Wine.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::platform::{self, Platforms};
use crate::cargo::{Cargo, DEVICE_TESTS, EVERYTHING};
use crate::process::Run;
use crate::setup::msvc::windows_path;
use crate::{paths, standin};

/// Builds all that the other steps run, in one go.
pub fn build(on: &Platforms) -> Result<Cargo> {
    let cargo = on.windows()?;
    builder(&cargo).run()?;
    with_standin(cargo)
}

/// Compiles what [`build`] will.
pub fn build_ahead(on: &Platforms) {
    ahead(on, builder);
}

/// Lints what the step `windows-clippy` will.
pub fn clippy_ahead(on: &Platforms) {
    ahead(on, platform::clippy);
}

/// Runs a later step's command in silence: that step reports any failure.
fn ahead(on: &Platforms, command: fn(&Cargo) -> Command) {
    // Lets the step beside this one get past Cargo's lock first.
    thread::sleep(Duration::from_secs(5));
    let _ = on.windows().and_then(|cargo| command(&cargo).read());
}

fn builder(cargo: &Cargo) -> Command {
    cargo.command(&format!("build {} --lib --bins --tests", selection()))
}

/// For a command of the user's own.
pub fn by_hand(on: &Platforms, standin: bool, wheel: bool) -> Result<Cargo> {
    let mut cargo = on.windows()?;
    if standin || wheel {
        standin::build(&cargo, &wheel_root())?;
        cargo = with_standin(cargo)?;
    }
    Ok(if wheel { through_wheel(cargo) } else { cargo })
}

/// Every test that needs no real ROCm. Device tests use the embedded simulator.
pub fn tests(on: &Platforms) -> Result<()> {
    let words = "--tests --no-fail-fast -- --include-ignored --skip real_rocm";
    build(on)?
        .command(&format!("test {} {words}", selection()))
        .run()
}

/// The HIP, sort and array tests again, on the stand-in DLL in an active Python environment, which
/// behaves as the runtime in ROCm 7.13's wheels does.
pub fn wheel(on: &Platforms) -> Result<()> {
    let words = "--no-fail-fast -- --include-ignored --skip real_rocm";
    through_wheel(build(on)?)
        .run_with("ROCMKIT_SIM_RUNTIME", "windows-7.13")
        .command(&format!("test {} {DEVICE_TESTS} {words}", selection()))
        .run()
}

/// The doctests. Those that need a device are only compiled.
pub fn doctests(on: &Platforms) -> Result<()> {
    build(on)?
        .command(&format!("test {} --doc --no-fail-fast", selection()))
        .run()
}

/// xtask does its work on Linux.
pub fn selection() -> String {
    format!("{EVERYTHING} --exclude xtask*")
}

fn environment() -> PathBuf {
    paths::scratch("venv")
}

fn wheel_root() -> PathBuf {
    environment().join(Path::new("Lib/site-packages/_rocm_sdk_core"))
}

fn with_standin(cargo: Cargo) -> Result<Cargo> {
    let dll = standin::lay_out(&cargo, &wheel_root())?;
    Ok(cargo.run_with("ROCMKIT_TEST_STANDIN", windows_path(&dll)))
}

pub fn through_wheel(cargo: Cargo) -> Cargo {
    let cargo = cargo.run_with("VIRTUAL_ENV", windows_path(&environment()));
    cargo.run_with("ROCMKIT_TEST_RUNTIME", "installed")
}
