//! Bindings from the headers installed on this machine.
//!
//! bindgen runs in a child process, which is this build script again. libclang may be missing, and
//! may crash or hang on a damaged header; none of that may end the user's build.

use crate::{fit, generate, shipped_file, variable};
use rocmkit_sdk::{Library, table::Api};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio, exit};
use std::time::{Duration, Instant};
use std::{env, thread};

const CHILD: &str = "--generate";
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// If this process is the child, does the child's work and exits.
pub fn run_if_child(apis: &[(Library, &Api)], out: &Path) {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|first| first != CHILD) {
        return;
    }
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("bindgen panicked");
        if message.contains("libclang") {
            println!("libclang cannot be loaded (install it, or set LIBCLANG_PATH)");
        } else {
            println!("{message}");
        }
    }));
    let includes: Vec<PathBuf> = args.map(PathBuf::from).collect();
    for (library, api) in apis {
        if let Err(reason) = write(library.id(), api, &includes, out) {
            println!("{}: {reason}", api.header);
            exit(1);
        }
    }
    exit(0);
}

fn write(id: &str, api: &Api, includes: &[PathBuf], out: &Path) -> Result<(), String> {
    let c_library = Path::new("build/include");
    let generated = generate::generate(api, &variable("TARGET"), includes, c_library)?;
    let shipped = fs::read_to_string(shipped_file(id)).map_err(|error| error.to_string())?;
    fit::check(&generated, &shipped)?;
    fs::write(out.join(format!("{id}.rs")), generated).map_err(|error| error.to_string())
}

/// Writes bindings for all `apis` to `out`. `Ok(false)` means that no headers are installed, and
/// `Err` says why those that are cannot be used.
pub fn generate(apis: &[(Library, &Api)], out: &Path) -> Result<bool, String> {
    for name in rocmkit_sdk::Search::variables() {
        println!("cargo::rerun-if-env-changed={name}");
    }
    let target = variable("TARGET");
    for name in [
        "LIBCLANG_PATH",
        "LLVM_CONFIG_PATH",
        "BINDGEN_EXTRA_CLANG_ARGS",
    ] {
        println!("cargo::rerun-if-env-changed={name}");
    }
    for target in [target.replace('-', "_"), target] {
        println!("cargo::rerun-if-env-changed=BINDGEN_EXTRA_CLANG_ARGS_{target}");
    }

    let install = match rocmkit_sdk::Search::new().find() {
        Ok(install) => install,
        Err(error) if error.kind() == rocmkit_sdk::ErrorKind::NotFound => return Ok(false),
        Err(error) => return Err(error.to_string()),
    };
    let includes = install.include_dirs();
    if includes.is_empty() {
        return Ok(false);
    }
    for (_, api) in apis {
        let header = (includes.iter().map(|folder| folder.join(api.header)))
            .find(|header| header.is_file())
            .ok_or_else(|| format!("{} is not among the installed headers", api.header))?;
        if let Some(folder) = header.parent() {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
    }
    run_child(includes, &out.join("bindgen.log")).map_err(|reason| {
        format!(
            "the headers in {} cannot be used: {reason}",
            includes[0].display()
        )
    })?;
    Ok(true)
}

fn run_child(includes: &[PathBuf], log: &Path) -> Result<(), String> {
    let run = || {
        let mut child = Command::new(env::current_exe()?)
            .arg(CHILD)
            .args(includes)
            .stdin(Stdio::null())
            .stdout(File::create(log)?)
            .spawn()?;
        let start = Instant::now();
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if start.elapsed() > TIME_LIMIT {
                child.kill()?;
                child.wait()?;
                return Err(std::io::ErrorKind::TimedOut.into());
            }
            thread::sleep(Duration::from_millis(20));
        }
    };
    let status = run().map_err(|error: std::io::Error| format!("running bindgen: {error}"))?;
    if status.success() {
        return Ok(());
    }
    let said = fs::read_to_string(log).unwrap_or_default();
    Err(match said.lines().next() {
        Some(reason) => reason.to_owned(),
        None => format!("bindgen ended with {status}"),
    })
}
