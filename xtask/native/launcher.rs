//! Starts another program in its own folder, and so stands in for one that cannot be had.
//!
//! As `clang.exe` it starts the clang inside `zig.exe`. As `cargo.exe` or `rustc.exe` it starts
//! `stable-cargo.exe` or `stable-rustc.exe` with unstable features on, as a nightly has them.

use std::process::{Command, exit};
use std::{env, io};

fn main() -> io::Result<()> {
    let this = env::current_exe()?;
    let name = this.file_name().unwrap_or_default().to_string_lossy();
    let mut command;
    if name == "clang.exe" {
        command = Command::new(this.with_file_name("zig.exe"));
        command.arg("clang");
    } else {
        command = Command::new(this.with_file_name(format!("stable-{name}")));
        command.env("RUSTC_BOOTSTRAP", "1");
    }
    let status = command.args(env::args_os().skip(1)).status()?;
    exit(status.code().unwrap_or(1))
}
