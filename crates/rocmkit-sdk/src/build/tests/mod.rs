//! The helpers, in made-up environments. `cargo xtask test` also runs them under Cargo.

#[cfg(not(windows))]
mod hip;
#[cfg(not(windows))]
mod linking;
#[cfg(unix)]
mod parts;
#[cfg(unix)]
mod rust;
mod targets;

use std::ffi::OsString;
use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;

use super::script::Script;
use crate::{ErrorKind, Result};

/// A machine with nothing on it but what a test puts in its folder.
struct Machine(tempfile::TempDir);

impl Machine {
    fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .prefix("a földer")
                .tempdir()
                .unwrap(),
        )
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Another process writes the shell script: were it ever open here, a program that another
    /// thread starts could inherit it, and it would then be "busy" and not run.
    #[cfg(unix)]
    fn program(&self, name: &str, body: &str) -> PathBuf {
        let source = self.write(&format!("{name}.source"), &format!("#!/bin/sh\n{body}\n"));
        let mut install = std::process::Command::new("install");
        assert!(
            install
                .arg(source)
                .arg(self.path(name))
                .status()
                .unwrap()
                .success()
        );
        self.path(name)
    }

    fn gpu(&self, node: u32, version: u32) {
        self.write(
            &format!("nodes/{node}/properties"),
            &format!("simd_count 80\ngfx_target_version {version}\n"),
        );
    }

    fn script(&self, variables: &[(&str, &str)]) -> Script {
        let own = [("OUT_DIR", self.path("out")), ("PATH", self.path("bin"))]
            .map(|(name, path)| (name, path.into()));
        let given = variables
            .iter()
            .map(|&(name, value)| (name, OsString::from(value)));
        Script {
            variables: own
                .into_iter()
                .chain(given)
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
            topology: self.path("nodes"),
            ..Script::default()
        }
    }
}

#[track_caller]
fn assert_fails<T: Debug>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.expect_err(text);
    assert_eq!(error.kind(), kind, "{error}");
    assert!(
        format!("{error:?}").contains(text),
        "`{text}` is not in: {error:?}"
    );
}
