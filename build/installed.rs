//! What the headers installed on this machine add to the shipped bindings.
//!
//! bindgen runs in a child process for each library, which is this build script again. libclang may
//! be missing, and may crash or hang on a damaged header; none of that may end the user's build, or
//! cost the other libraries their bindings.

use crate::generate::{self, Generated};
use crate::merge::{self, Input, Merger};
use crate::{Bindings, trial, used, variable};
use rocmkit_sdk::table::{self, Api};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio, exit};
use std::time::{Duration, Instant};
use std::{env, io, thread};

const CHILD: &str = "--generate";
const TIME_LIMIT: Duration = Duration::from_secs(300);
const NO_LIBCLANG: &str = "libclang cannot be loaded (install it, or set LIBCLANG_PATH)";
/// The version of HIP that the shipped bindings are from.
const SHIPPED: [u32; 2] = [7, 2];
/// How many differences the warning names.
const NAMED: usize = 5;

/// If this process is the child, does the child's work and exits.
pub fn run_if_child(out: &Path) {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|first| first != CHILD) {
        return;
    }
    std::panic::set_hook(Box::new(|panic| {
        match panic.payload_as_str().unwrap_or("bindgen panicked") {
            message if message.contains("libclang") => println!("{NO_LIBCLANG}"),
            message => println!("{message}"),
        }
    }));
    let id = args.next().expect("the parent names a library");
    let includes: Vec<PathBuf> = args.map(PathBuf::from).collect();
    let (api, target) = (api(&id.to_string_lossy()), variable("TARGET"));
    let written = generate::generate(api, &target, &includes, Path::new("build/include")).and_then(
        |generated| {
            fs::write(out.join("installed.rs"), generated.text)
                .and_then(|()| fs::write(out.join("installed.macros"), generated.macros))
                .map_err(|error| error.to_string())
        },
    );
    exit(written.inspect_err(|it| println!("{it}")).is_err().into());
}

fn api(id: &str) -> &'static Api {
    let found = table::apis().find(|(library, _)| library.id() == id);
    found.expect("each shipped library is in the table").1
}

/// Extends `bindings` from the installed headers, and says whether any were read. It gives one
/// warning at most.
pub fn extend(bindings: &mut [Bindings], out: &Path) -> bool {
    watch_variables();
    let mut problems = Vec::new();
    let is_read = match rocmkit_sdk::Search::new().find() {
        Ok(install) => extend_from(install.include_dirs(), bindings, out, &mut problems),
        Err(error) if error.kind() == rocmkit_sdk::ErrorKind::NotFound => false,
        Err(error) => {
            problems.push(format!("using the shipped ROCm 7.2 bindings: {error}"));
            false
        }
    };
    if !problems.is_empty() {
        println!("cargo::warning={}", problems.join("; ").replace('\n', " "));
    }
    is_read
}

fn watch_variables() {
    let target = variable("TARGET");
    let extra = "BINDGEN_EXTRA_CLANG_ARGS";
    let extras = [target.replace('-', "_"), target].map(|target| format!("{extra}_{target}"));
    let own = [
        "LIBCLANG_PATH",
        "LLVM_CONFIG_PATH",
        extra,
        &extras[0],
        &extras[1],
    ];
    for name in rocmkit_sdk::Search::variables().iter().chain(&own) {
        println!("cargo::rerun-if-env-changed={name}");
    }
}

fn extend_from(
    includes: &[PathBuf],
    bindings: &mut [Bindings],
    out: &Path,
    problems: &mut Vec<String>,
) -> bool {
    let Some(folder) = includes.first().map(|folder| folder.display()) else {
        return false;
    };
    let version = hip_version(includes).unwrap_or(SHIPPED);
    let (generated, failures) = generate_all(includes, bindings, out);
    for (ids, reason) in failures {
        let problem = format!(
            "using the shipped ROCm 7.2 bindings for {ids}: the headers in {folder} cannot be used: {reason}"
        );
        // An older release has nothing new to give, and some of its headers are not valid C.
        match version < SHIPPED {
            true => eprintln!("{problem}"),
            false => problems.push(problem),
        }
    }
    let pairs = || bindings.iter().zip(&generated);
    if pairs().any(|(it, new)| new.as_ref().is_some_and(|new| new.text != it.text)) {
        let libraries: Vec<_> = pairs()
            .map(|(it, new)| Input::new(it.id, &it.text, new.as_ref()))
            .collect();
        let merger = Merger {
            libraries: &libraries,
            used: &used::identifiers(Path::new("src")).expect("the crate's source can be read"),
            long: if crate::is_msvc() { 4 } else { 8 },
        };
        let mut differences = merger.differences(version > SHIPPED);
        if differences.len() > NAMED {
            let others = differences.split_off(NAMED);
            eprintln!("{}", others.join("\n"));
            differences.push(format!("and {} more", others.len()));
        }
        if !differences.is_empty() {
            problems.push(format!(
                "the headers in {folder} differ from ROCm 7.2's in what rocmkit uses: {}. Calls that \
                 need these may go wrong with that ROCm: update rocmkit, or set ROCM_PATH to another",
                differences.join(", ")
            ));
        }
        let mut additions = merger.additions();
        match trial::prune(&merger, &mut additions, out) {
            Ok(removed) => {
                for name in removed {
                    eprintln!("`{name}` is left out, as its translation does not compile");
                }
                for (bindings, additions) in bindings.iter_mut().zip(&additions) {
                    bindings.text += &merge::print(additions);
                }
            }
            Err(reason) => {
                problems.push(format!(
                    "using the shipped ROCm 7.2 bindings: what the headers in {folder} add cannot be used: {reason}"
                ));
                return false;
            }
        }
    }
    generated.iter().any(Option::is_some)
}

/// The major and minor version of the HIP headers, which stands for that of the whole release.
fn hip_version(includes: &[PathBuf]) -> Option<[u32; 2]> {
    let read = |folder: &PathBuf| fs::read_to_string(folder.join("hip/hip_version.h")).ok();
    let text = includes.iter().find_map(read)?;
    let number = |name| {
        let mut words = text.split_whitespace().skip_while(|word| *word != name);
        words.nth(1)?.parse().ok()
    };
    Some([number("HIP_VERSION_MAJOR")?, number("HIP_VERSION_MINOR")?])
}

/// Runs bindgen for each library that has headers. Also returns the libraries for which it failed,
/// grouped by the reason.
fn generate_all(
    includes: &[PathBuf],
    bindings: &[Bindings],
    out: &Path,
) -> (Vec<Option<Generated>>, Vec<(String, String)>) {
    let mut failures: Vec<(String, String)> = Vec::new();
    // Set by a failure that the next library would only repeat.
    let mut lasting = None;
    let generate = |&Bindings { id, .. }: &Bindings| {
        let mut headers = includes.iter().map(|folder| folder.join(api(id).header));
        let header = headers.find(|header| header.is_file())?;
        println!("cargo::rerun-if-changed={}", header.parent()?.display());
        let start = Instant::now();
        let reason = match (lasting.clone()).map_or_else(|| run_child(id, includes, out), Err) {
            Ok(generated) => return Some(generated),
            Err(reason) => reason,
        };
        if reason == NO_LIBCLANG || start.elapsed() > TIME_LIMIT {
            lasting = Some(reason.clone());
        }
        match failures.iter_mut().find(|(_, known)| *known == reason) {
            Some((ids, _)) => *ids += &format!(", {id}"),
            None => failures.push((id.into(), reason)),
        }
        None
    };
    (bindings.iter().map(generate).collect(), failures)
}

fn run_child(id: &str, includes: &[PathBuf], out: &Path) -> Result<Generated, String> {
    let log = out.join("bindgen.log");
    let run = || {
        let mut child = Command::new(env::current_exe()?);
        child.args([CHILD, id]).args(includes);
        let status = wait(child.stdin(Stdio::null()).stdout(File::create(&log)?))?;
        if !status.success() {
            let said = fs::read_to_string(&log).unwrap_or_default();
            return Ok(Err(match said.lines().next() {
                Some(reason) => reason.to_owned(),
                None => format!("bindgen ended with {status}"),
            }));
        }
        Ok(Ok(Generated {
            text: fs::read_to_string(out.join("installed.rs"))?,
            macros: fs::read_to_string(out.join("installed.macros"))?,
        }))
    };
    run().map_err(|error: io::Error| format!("running bindgen: {error}"))?
}

/// Runs `command`, for no longer than the time limit.
fn wait(command: &mut Command) -> io::Result<ExitStatus> {
    let (mut child, start) = (command.spawn()?, Instant::now());
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if start.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            return Err(io::ErrorKind::TimedOut.into());
        }
        thread::sleep(Duration::from_millis(20));
    }
}
