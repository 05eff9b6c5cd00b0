//! `rocmkit sdk`.

mod archives;
mod downloads;
pub mod fixtures;
mod store;

use std::path::Path;

use rocmkit_sdk::{ErrorKind, Install, Library, Search};

use crate::support::{Home, RUNTIME, Ran, run};
use fixtures::{Entry, gzip, sha256, tar};

/// A small ROCm whose runtime holds `mark`.
fn tarball(mark: &str) -> Vec<u8> {
    gzip(&tar(&[
        Entry::File(RUNTIME, mark.as_bytes()),
        Entry::File(".info/version", b"7.10.0"),
    ]))
}

fn install(home: &Home, url: &str, archive: &[u8], options: &[&str]) -> Ran {
    run(home
        .rocmkit(&["sdk", "install", url, "--sha256", &sha256(archive)])
        .args(options))
}

fn find(home: &Home) -> rocmkit_sdk::Result<Install> {
    Search::isolated()
        .variable("ROCMKIT_SDK_DIR", home.path("store"))
        .find()
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// The mark in the runtime that the search finds.
fn found_mark(home: &Home) -> String {
    read(find(home).unwrap().library(Library::Hip).unwrap())
}

/// What is in the store, apart from the lock.
fn contents(home: &Home) -> Vec<String> {
    let entries = std::fs::read_dir(home.path("store")).into_iter().flatten();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".rocmkit-lock").collect()
}

#[track_caller]
fn assert_nothing_installed(home: &Home) {
    assert_eq!(find(home).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(contents(home), [""; 0]);
}
