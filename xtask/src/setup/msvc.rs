//! What it takes to link for MSVC and run under Wine, with no file of Microsoft's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::cache::{self, Piece};
use super::conda;
use super::system::{self, Tool};
use crate::process::Run;

/// Rust's name for the target.
pub const TARGET: &str = "x86_64-pc-windows-msvc";

/// No offer to download Mono or Gecko, and no entries in the user's menus.
pub(super) const OVERRIDES: &str = "mscoree,mshtml,winemenubuilder.exe=";

const CRT: &str = include_str!("../../msvc/crt.c");
const PRNG: &str = include_str!("../../msvc/prng.c");

/// The DLLs that get an import library, and how the names of their wanted exports start.
const IMPORTS: &[(&str, &[&str])] = &[
    ("advapi32", &[""]),
    ("dbghelp", &[""]),
    ("kernel32", &[""]),
    ("ntdll", &["Nt", "Rtl", "__chkstk"]),
    ("ole32", &[""]),
    ("oleaut32", &[""]),
    ("ucrtbase", &[""]),
    ("userenv", &[""]),
    (
        "vcruntime140",
        &[
            "__CxxFrameHandler3",
            "_CxxThrowException",
            "__C_specific_handler",
        ],
    ),
    ("ws2_32", &[""]),
];

/// A finished set-up.
pub struct Msvc {
    /// Holds Rust's standard library for the target, unless the toolchain does.
    pub sysroot: Option<PathBuf>,
    /// The import libraries and the C runtime.
    pub libraries: PathBuf,
    prefix: PathBuf,
}

impl Msvc {
    /// Sets up whatever is missing.
    pub fn ensure() -> Result<Self> {
        system::ensure(&[Tool::Llvm, Tool::Wine])?;
        let folder = cache::folder()?.join("wine");
        let msvc = Self {
            sysroot: sysroot()?,
            libraries: folder.join("lib"),
            prefix: folder.join("prefix"),
        };
        Piece {
            name: "wine",
            piece: "prefix",
            recipe: &recipe(),
        }
        .ensure(|_| {
            eprintln!(
                "Making a Wine prefix and import libraries in {}",
                folder.display()
            );
            crate::paths::empty(&msvc.prefix)?;
            let mut boot = Command::new(wine()?);
            boot.envs(msvc.variables())
                .args(["wineboot", "--init"])
                .read()?;
            let system32 = msvc.prefix.join("drive_c/windows/system32");
            make_libraries(&system32, &msvc.libraries, &[])
        })?;
        Ok(msvc)
    }

    /// The variables that Wine runs with.
    pub fn variables(&self) -> [(&'static str, String); 4] {
        variables(&self.prefix)
    }
}

/// The variables that Wine runs with in `prefix`.
pub(super) fn variables(prefix: &Path) -> [(&'static str, String); 4] {
    [
        ("WINEPREFIX", prefix.display().to_string()),
        ("WINEDEBUG", "-all".into()),
        ("WINEDLLOVERRIDES", OVERRIDES.into()),
        // Wine converts file names by the locale.
        ("LC_ALL", "C.UTF-8".into()),
    ]
}

/// What [`make_libraries`] works from. When this changes, they must be made again.
pub(super) fn recipe() -> String {
    format!("{CRT}{PRNG}{IMPORTS:?}")
}

/// Makes the C runtime in `folder`, and import libraries for the DLLs in `system32` that Rust's
/// standard library uses, and for `more`.
pub(super) fn make_libraries(system32: &Path, folder: &Path, more: &[&str]) -> Result<()> {
    fs::create_dir_all(folder)?;
    let more = more.iter().map(|dll| (*dll, &[""][..]));
    for (dll, wanted) in IMPORTS.iter().copied().chain(more) {
        let file = system32.join(format!("{dll}.dll"));
        let exports = llvm(folder, "llvm-readobj")
            .arg("--coff-exports")
            .arg(file)
            .read()?;
        let names = exports
            .lines()
            .filter_map(|line| line.trim().strip_prefix("Name: "));
        let names: Vec<_> = names
            .filter(|name| wanted.iter().any(|start| name.starts_with(start)))
            .collect();
        let (definition, library) = (format!("{dll}.def"), format!("{dll}.lib"));
        let text = format!("LIBRARY {dll}.dll\nEXPORTS\n{}\n", names.join("\n"));
        fs::write(folder.join(&definition), text)?;
        let arguments = ["-m", "i386:x86-64", "-d", &definition, "-l", &library];
        llvm(folder, "llvm-dlltool").args(arguments).read()?;
    }

    // Three objects, so that the linker takes only the entry point that it needs.
    compile(folder, CRT, "BASE")?;
    compile(folder, CRT, "EXE")?;
    compile(folder, CRT, "DLL")?;
    let parts = [
        "BASE.obj",
        "EXE.obj",
        "DLL.obj",
        "vcruntime140.lib",
        "ucrtbase.lib",
    ];
    llvm(folder, "llvm-lib")
        .arg("/out:msvcrt.lib")
        .args(parts)
        .read()?;

    let prng = "bcryptprimitives.dll";
    if !system32.join(prng).exists() {
        compile(folder, PRNG, "PRNG")?;
        let mut link = llvm(folder, "lld-link");
        link.args([
            "/dll",
            "/noentry",
            "/nodefaultlib",
            "PRNG.obj",
            "advapi32.lib",
        ]);
        link.arg(format!("/out:{prng}")).read()?;
        fs::rename(folder.join(prng), system32.join(prng))?;
    }
    Ok(())
}

/// Compiles `source` to `PART.obj`, with the macro `PART` defined.
fn compile(folder: &Path, source: &str, part: &str) -> Result<()> {
    let file = format!("{part}.c");
    fs::write(folder.join(&file), source)?;
    let mut clang = llvm(folder, "clang");
    clang.args([
        "-target",
        TARGET,
        "-O1",
        "-ffreestanding",
        "-c",
        "-D",
        part,
        &file,
    ]);
    clang.arg("-o").arg(format!("{part}.obj")).read().map(drop)
}

/// One of LLVM's tools, to be run in `folder`.
pub fn llvm(folder: &Path, program: &str) -> Command {
    let mut command = Command::new(system::llvm_bin().join(program));
    command.current_dir(folder);
    command
}

/// Wine's program.
pub fn wine() -> Result<PathBuf> {
    system::wine().context("Wine is not installed")
}

/// `path` as programs under Wine see it.
pub fn windows_path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

/// Prefers conda-forge's copy of the standard library to changing the user's toolchain.
fn sysroot() -> Result<Option<PathBuf>> {
    let rustc = |arguments: &[&str]| Command::new("rustc").args(arguments).read();
    if Path::new(rustc(&["--print", "target-libdir", "--target", TARGET])?.trim()).is_dir() {
        return Ok(None);
    }
    if conda::client().is_none() {
        let _lock = cache::lock("rustup")?;
        eprintln!("Installing into your Rust toolchain, with rustup: the target {TARGET}");
        let added = Command::new("rustup").args(["target", "add", TARGET]).run();
        added.context("Rust's library for MSVC comes from rustup, micromamba, mamba or conda")?;
        return Ok(None);
    }
    let version = rustc(&["--version"])?;
    let version = version
        .split(' ')
        .nth(1)
        .context("rustc printed no version")?;
    let package = format!("rust-std-{TARGET}={version}");
    conda::environment(&format!("rust-msvc-{version}"), &["--no-deps", &package]).map(Some)
}
