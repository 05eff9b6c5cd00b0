//! Every format, on files that the tests write themselves.
//!
//! The comparisons with LLVM's tools and ROCm's libraries are among the tests of `rocmkit-cli`.

mod bundles;
mod code_objects;
mod containers;
mod errors;
mod exercise;
mod kpack;
mod limits;
mod properties;
mod targets;
mod write;

use std::fmt::Debug;

use rocmkit_object::{ErrorKind, Result, Target};

fn target(id: &str) -> Target {
    id.parse().unwrap()
}

#[track_caller]
fn assert_fails<T: Debug>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.expect_err(text);
    assert_eq!(error.kind(), kind, "{error}");
    assert!(
        error.to_string().contains(text),
        "`{text}` is not in: {error}"
    );
}
