//! Cargo, set up for one platform.
//!
//! What only the tests should see goes into the runner's command line and not into Cargo's
//! environment, where a change would rebuild the crates whose build scripts read it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::paths;
use crate::setup::msvc::{self, Msvc};
use crate::setup::system;

/// The one selection that all checks and tests use. Any other would unify features differently,
/// and compile much of the tree again. The bridge to CUDA, which no test uses, is only linted.
pub const EVERYTHING: &str = "--workspace --all-features --exclude rocmkit-bridge";

/// The tests that are run again under the simulator's runtime profiles.
pub const DEVICE_TESTS: &str = "--test hip --test sort --test array";

const LINUX: &str = "x86_64-unknown-linux-gnu";

/// Makes Cargo commands. The default is the host's Cargo as the user has it.
#[derive(Clone, Default)]
pub struct Cargo {
    windows: bool,
    settings: Vec<String>,
    variables: Vec<(&'static str, Option<OsString>)>,
    run_without: Vec<&'static str>,
    run_with: Vec<String>,
    runner: Option<String>,
}

impl Cargo {
    /// Builds for MSVC and runs under Wine, where no Linux ROCm is of use.
    pub fn for_windows(mut self, msvc: &Msvc) -> Result<Self> {
        let mut flags = vec![format!("-Lnative={}", paths::text(&msvc.libraries)?)];
        if let Some(sysroot) = &msvc.sysroot {
            flags.push(format!("--sysroot={}", paths::text(sysroot)?));
        }
        // The standard library names debug files that do not come with it.
        flags.push("-Clink-arg=/ignore:4099".into());
        for (key, variable, encoded) in [
            ("rustflags", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"),
            ("rustdocflags", "RUSTDOCFLAGS", "CARGO_ENCODED_RUSTDOCFLAGS"),
        ] {
            // Either variable would replace the setting.
            let own = env::var(variable).unwrap_or_default();
            let all = flags
                .iter()
                .map(String::as_str)
                .chain(own.split_whitespace());
            self.settings
                .push(format!("target.{}.{key}={}", msvc::TARGET, array(all)));
            self = self.without(&[variable, encoded]);
        }
        let linker = system::llvm_bin().join("lld-link");
        let linker = quote(paths::text(&linker)?);
        self.settings
            .push(format!("target.{}.linker={linker}", msvc::TARGET));

        self.windows = true;
        self.run_without = rocm_variables();
        for (name, value) in msvc.variables() {
            self = self.run_with(name, value);
        }
        self.runner(&msvc::wine()?)
    }

    /// Sets a variable for Cargo, and so for build scripts too.
    pub fn with(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, Some(value.into())));
        self
    }

    /// Hides variables from Cargo.
    pub fn without(mut self, names: &[&'static str]) -> Self {
        self.variables
            .extend(names.iter().map(|name| (*name, None)));
        self
    }

    /// Hides every variable that leads to a ROCm or chooses a runtime.
    pub fn without_rocm(self) -> Self {
        self.without(&rocm_variables())
    }

    /// Sets a variable for the programs that Cargo runs through the [`runner`](Self::runner).
    pub fn run_with(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.run_with
            .push(format!("{name}={}", value.into().display()));
        self
    }

    /// Has Cargo start tests and programs through `runner`.
    pub fn runner(mut self, runner: &Path) -> Result<Self> {
        self.runner = Some(paths::text(runner)?.into());
        Ok(self)
    }

    /// Passes `flags` to rustdoc.
    pub fn rustdoc_flags(mut self, flags: &str) -> Self {
        let (target, flags) = (self.target(), array(flags.split(' ')));
        self.settings
            .push(format!("target.{target}.rustdocflags={flags}"));
        self.without(&["RUSTDOCFLAGS", "CARGO_ENCODED_RUSTDOCFLAGS"])
    }

    /// `cargo WORDS` in the workspace root. The first word is the subcommand.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        let mut words = words.split_whitespace();
        command.current_dir(paths::root()).args(words.next());
        if self.windows {
            command.args(["--target", msvc::TARGET]);
        }
        for setting in &self.settings {
            command.args(["--config", setting]);
        }
        if self.runner.is_some() {
            let runner = array(self.runner_words());
            command.args([
                "--config",
                &format!("target.{}.runner={runner}", self.target()),
            ]);
            command.env_remove(runner_variable());
        }
        self.apply(command.args(words));
        command
    }

    /// Starts `program` as Cargo would.
    pub fn start(&self, program: &Path) -> Command {
        let mut words = self.runner_words();
        let mut command = Command::new(words.next().expect("there is a first word"));
        self.apply(command.current_dir(paths::root()).args(words).arg(program));
        command
    }

    /// The folder that debug builds go to.
    pub fn output(&self) -> PathBuf {
        paths::target()
            .join(if self.windows { msvc::TARGET } else { "" })
            .join("debug")
    }

    /// Whether this builds for Windows.
    pub fn is_windows(&self) -> bool {
        self.windows || cfg!(windows)
    }

    /// Rust's name for the platform.
    pub fn target(&self) -> &'static str {
        if self.is_windows() {
            msvc::TARGET
        } else {
            LINUX
        }
    }

    fn runner_words(&self) -> impl Iterator<Item = &str> {
        let without = self.run_without.iter().flat_map(|name| ["-u", name]);
        let with = self.run_with.iter().map(String::as_str);
        ["env"]
            .into_iter()
            .chain(without)
            .chain(with)
            .chain(self.runner.as_deref())
    }

    fn apply(&self, command: &mut Command) {
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
}

/// The variable that names Cargo's runner on Linux.
pub fn runner_variable() -> String {
    format!(
        "CARGO_TARGET_{}_RUNNER",
        LINUX.to_uppercase().replace('-', "_")
    )
}

/// The variables that lead to a ROCm or choose a runtime.
pub fn rocm_variables() -> Vec<&'static str> {
    let general = [
        "HOME",
        "XDG_DATA_HOME",
        "USERPROFILE",
        "APPDATA",
        "LOCALAPPDATA",
        "ProgramFiles",
        "SystemRoot",
        "PATH",
    ];
    let searched = rocmkit_sdk::Search::variables()
        .iter()
        .filter(|name| !general.contains(name));
    searched
        .copied()
        .chain(["ROCMKIT_DEVICE", "ROCMKIT_TEST_RUNTIME"])
        .collect()
}

/// A TOML string.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

fn array<'a>(items: impl Iterator<Item = &'a str>) -> String {
    format!("[{}]", items.map(quote).collect::<Vec<_>>().join(","))
}
