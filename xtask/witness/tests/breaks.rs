//! The witness of a small crate, compiled against that crate with one change at a time.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const RELEASED: &str = include_str!("released.in");

/// What is replaced, by what, and the use that must then fail to compile.
#[rustfmt::skip]
const BREAKS: &[[&str; 3]] = &[
    ["pub fn free", "fn free", "api::free"],
    ["free(_: u32)", "free(_: u64)", "api::free"],
    ["free(_: u32)", "free(_: impl Into<u32>)", "api::free"],
    ["-> u8 { 0 }", "-> u16 { 0 }", "api::free"],
    ["pub fn free", "pub unsafe fn free", "api::free"],
    ["pub const fn len", "pub fn len", "::len"],
    ["len(&self)", "len(_: &Self)", "::len"],
    ["len(&self)", "len(&mut self)", "::len"],
    ["fill<V: Copy>", "fill<V: Copy + Send>", "::fill"],
    ["fill<V: Copy>", "fill<V: Copy, const N: usize>", "::fill"],
    ["name(&self, _: &str) -> &str", "name<'a>(&'a self, _: &'a str) -> &'a str", "::name"],
    ["impl ExactSizeIterator<", "impl Iterator<", "::each"],
    ["LIMIT: usize", "LIMIT: u32", "api::LIMIT"],
    ["pub static NAME", "pub static mut NAME", "api::NAME"],
    ["Code = u32", "Code = i32", "api::Code"],
    ["<T = f32>", "<T = f64>", "the defaults of api::Buffer"],
    ["pub use inner::Buffer;", "use inner::Buffer;", "api::Buffer"],
    ["pub use std::time::Duration;", "", "api::Duration"],
    ["#[macro_export]", "", "api::twice"],
    ["(Vec<T>)", "(Vec<T>, *const u8)", "std::marker::Send"],
    ["(Vec<T>)", "(Vec<T>, std::cell::Cell<u8>)", "std::marker::Sync"],
    ["#[derive(Clone)]", "", "std::clone::Clone"],
    ["From<u16> for Point { fn from(_: u16)", "From<u64> for Point { fn from(_: u64)", "From<u16>"],
    ["type Err = u8", "type Err = u16", "FromStr<Err = u8>"],
    ["pub y: u32", "pub y: i32", "the field `y` of api::Point"],
    ["pub y: u32", "pub y: u32, z: ()", "a literal of api::Point"],
    ["pub struct Point", "#[non_exhaustive] pub struct Point", "a literal of api::Point"],
    ["pub x: u8, pub y: u32", "pub y: u32, pub x: u8", "the layout of api::Point"],
    ["#[repr(C)]", "", "the layout of api::Point"],
    ["Left, Right", "Left, Right, Both", "a match on api::Side"],
    ["Left, Right", "Right, Left", "the number of api::Side::Left"],
    ["#[repr(u32)]", "", "the layout of api::Side"],
    ["pub enum Side", "#[non_exhaustive] pub enum Side", "a match on api::Side"],
    ["Lost(u8)", "Lost(u8, u8)", "api::Fault::Lost"],
    ["by: u8", "by: u16", "api::Fault::Late"],
    ["fn run(&self);", "fn run(&self); fn stop(&self);", "a user's impl of api::Open"],
    ["fn rest(&self) {}", "fn rest(&self);", "a user's impl of api::Open"],
    ["pub trait Open: Send", "pub trait Open: Send + Sync", "a user's impl of api::Open"],
    ["pub trait Open", "pub unsafe trait Open", "a user's impl of api::Open"],
    ["pub trait Open: Send", "pub trait Open", "api::Open implies"],
    ["fn rest(&self) {}", "fn rest(&self) {} fn make() {}", "dyn api::Open"],
    ["type Raw: Copy", "type Raw: Copy + Send", "a user's impl of api::Wrap"],
    ["type Raw: Copy", "type Raw", "api::Wrap implies"],
    ["pub trait Sealed: Copy", "pub trait Sealed", "api::Number implies"],
    ["impl Number for i8 {}", "", "the impl i8: api::Number"],
    ["impl sealed::Lower for bool {}", "", "the impl bool: api::Arg"],
];

/// What is replaced, and by what.
#[rustfmt::skip]
const COMPATIBLE: &[[&str; 2]] = &[
    ["pub fn free", "pub fn more() {} #[deprecated] pub fn free"],
    ["inner", "moved"],
    ["fill<V: Copy>", "fill<V>"],
    ["impl From<u16> for Point { fn from(_: u16)", "impl<N: Into<u64>> From<N> for Point { fn from(_: N)"],
    ["impl Number for u8 {} impl Number for i8 {}", "impl<N: sealed::Sealed> Number for N {}"],
    ["pub trait Number: sealed::Sealed {", "pub trait Number: sealed::Sealed + Send { const NEW: u8 = 0;"],
    ["pub trait Sealed: Copy", "pub trait Sealed: Copy + Default"],
    ["Lost(u8)", "Lost(u8), New"],
    ["by: u8", "by: u8, why: u8"],
    ["fn rest(&self) {}", "fn rest(&self) {} fn new(&self) {}"],
    ["impl<T> Drop for Buffer<T> { fn drop(&mut self) {} }", ""],
];

struct Checked(tempfile::TempDir);

impl Checked {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("api.rs"), RELEASED).unwrap();
        let json = "api.rs --document-private-items -Zunstable-options --output-format json";
        succeed(tool("rustdoc", json, folder.path()).env("RUSTC_BOOTSTRAP", "1"));
        let mut write = Command::new(env!("CARGO_BIN_EXE_xtask-witness"));
        let witness = succeed(write.arg(folder.path().join("doc/api.json"))).stdout;
        fs::write(folder.path().join("witness.rs"), witness).unwrap();
        Self(folder)
    }

    /// The uses that do not compile after the change, one on each line.
    fn broken_by(&self, from: &str, to: &str) -> String {
        let folder = self.0.path();
        assert!(RELEASED.contains(from), "there is no `{from}`");
        fs::write(folder.join("api.rs"), RELEASED.replace(from, to)).unwrap();
        succeed(&mut tool("rustc", "api.rs --emit metadata", folder));
        let check = "witness.rs --emit metadata --extern api=libapi.rmeta --error-format short";
        let output = tool("rustc", check, folder).output().unwrap();
        let witness = fs::read_to_string(folder.join("witness.rs")).unwrap();
        let mut broken = String::new();
        for error in String::from_utf8(output.stderr).unwrap().lines() {
            if let Some(place) = error.strip_prefix("witness.rs:") {
                let line: usize = place.split(':').next().unwrap().parse().unwrap();
                let what = witness.lines().nth(line - 1).unwrap().rsplit("// ").next();
                broken += &format!("{}\n", what.unwrap());
            }
        }
        assert_eq!(output.status.success(), broken.is_empty());
        broken
    }
}

fn tool(name: &str, words: &str, folder: &Path) -> Command {
    let mut command = Command::new(Path::new(env!("CARGO")).with_file_name(name));
    command.args(["--edition", "2024", "--crate-type", "lib"]);
    command.args(words.split(' ')).current_dir(folder);
    command
}

#[track_caller]
fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    output
}

#[test]
fn each_break_is_found_at_its_item() {
    let checked = Checked::new();
    for [from, to, item] in BREAKS {
        let broken = checked.broken_by(from, to);
        assert!(broken.contains(item), "`{from}` to `{to}` broke:\n{broken}");
    }
}

#[test]
fn adding_deprecating_moving_and_generalising_pass() {
    let checked = Checked::new();
    for [from, to] in COMPATIBLE {
        assert_eq!(checked.broken_by(from, to), "", "`{from}` to `{to}`");
    }
}
