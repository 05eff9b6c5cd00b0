//! `cargo xtask test --device`: the device suite on a real card, with a report for us.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};
use rocmkit_sdk::{Library, table};

use crate::cargo::Cargo;
use crate::launch::Rocm;
use crate::process::{Run, cannot_start, git};
use crate::{machine, paths};

/// The test files that need a device, and the library that each needs.
fn suite() -> Vec<(&'static str, Library)> {
    let libraries = table::apis().map(|(library, _)| (table::wrapper(library), library));
    let ours = [
        ("sort", Library::Hip),
        ("array", Library::Rocblas),
        ("hiprt", Library::Hiprt),
    ];
    let mut suite: Vec<_> = libraries.chain(ours).collect();
    suite.dedup_by_key(|(name, _)| *name);
    suite
}

/// Runs the files of the suite in `names`, or all. `kind` is `amd`, or `sim` for a report to
/// compare with.
pub fn command(kind: &str, full: bool, names: &[String]) -> Result<()> {
    let simulate = match kind {
        "amd" => false,
        "sim" => true,
        _ => bail!("--device takes `amd` or `sim`, not `{kind}`"),
    };
    let known: Vec<_> = suite().iter().map(|(name, _)| *name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("`{name}` is not one of the test files {}", known.join(", "));
    }
    ensure!(
        simulate || machine::has_gpu(),
        "this machine has no AMD GPU, or no driver for it. `cargo xtask test` needs none."
    );
    let (rocm, own) = (Rocm::new(simulate, true)?, machine::rocm(simulate)?);
    if names.is_empty() || names.iter().any(|name| name == "rccl") {
        rocm.fetch_rccl()?;
    }
    let cargo = |words: &str| {
        let mut cargo = rocm.cargo(words)?;
        cargo.current_dir(paths::root());
        cargo.env("ROCMKIT_TEST_RUNTIME", "installed");
        cargo.env_remove("ROCMKIT_DEVICE");
        cargo.envs(rocm.runner().map(|runner| ("ROCMKIT_TEST_RUNNER", runner)));
        cargo.envs(full.then_some(("ROCMKIT_TEST_FULL", "1")));
        anyhow::Ok(cargo)
    };

    let (_, doctor) = tee(cargo("run --quiet --package rocmkit-cli -- doctor")?)?;
    let (mut summary, mut logs, mut passed) = (String::new(), String::new(), true);
    for (name, library) in suite() {
        if !names.is_empty() && !names.iter().any(|wanted| wanted == name) {
            continue;
        }
        // Debian's ROCm has every library but HIPRT.
        let is_absent = library == Library::Hiprt && std::env::var_os("HIPRT_PATH").is_none();
        if (own.as_ref()).map_or(is_absent, |own| own.require(library).is_err()) {
            summary += &format!("{name}: not run, as this ROCm has no {library}\n");
            continue;
        }
        let mut test = cargo(&format!("test --quiet --all-features --test {name} --"))?;
        test.args([
            "--include-ignored",
            "--skip",
            "simulated",
            "--skip",
            "real_triton",
        ]);
        let (ok, log) = tee(test)?;
        let result = log
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("test result: "));
        let ran = result.is_some_and(|result| !result.contains(" 0 passed"));
        passed &= ok && ran;
        summary += &format!(
            "{name}: {}\n",
            result.unwrap_or("crashed, or did not build")
        );
        logs += &format!("\n## {name}\n{log}");
    }

    let mut commit = git(paths::root());
    commit.args(["describe", "--always", "--dirty"]);
    let report = format!(
        "# rocmkit {} on --device {kind}, {} {}\ncommit {}\n{}\n{summary}\n## doctor\n{doctor}{logs}",
        env!("CARGO_PKG_VERSION"),
        env::consts::OS,
        env::consts::ARCH,
        commit.read().as_deref().map_or("unknown", str::trim),
        Cargo::default().command("--version").read()?,
    );
    let home = env::home_dir().filter(|home| home.parent().is_some());
    let report = home.map_or(report.clone(), |home| {
        report.replace(&*home.to_string_lossy(), "~")
    });
    let file = paths::target().join("device-report.txt");
    paths::replace(&file, |new| Ok(fs::write(new, report)?))?;
    eprintln!(
        "\n{summary}\nThe report is {}. Nothing has been sent.",
        file.display()
    );
    ensure!(passed, "some tests failed");
    Ok(())
}

/// Runs `command` with its output shown, and returns whether it succeeded and that output.
fn tee(mut command: Command) -> Result<(bool, String)> {
    let (reader, writer) = io::pipe()?;
    let child = command.stdout(writer.try_clone()?).stderr(writer).spawn();
    let mut child = child.with_context(|| cannot_start(&command))?;
    // The pipe ends only once our copies of its writing end are closed.
    drop(command);
    let mut output = String::new();
    for line in BufReader::new(reader).split(b'\n') {
        let line = format!("{}\n", String::from_utf8_lossy(&line?).trim_end());
        eprint!("{line}");
        output += &line;
    }
    Ok((child.wait()?.success(), output))
}
