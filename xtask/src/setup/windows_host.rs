//! A Windows machine that builds for itself: Wine 10, with a user who has Rust and AMD's wheels.
//!
//! | In the user's folder | What it is |
//! |---|---|
//! | `rust\stable` | Our minimum Rust, without the library's source |
//! | `rust\nightly` | The same with the source, and with unstable features on |
//! | `linker` | LLD as `link.exe`, and import libraries, in place of Visual Studio |
//! | `venv` | The layout of AMD's wheels, with Debian's headers and Zig's clang; and libclang |
//! | `.cargo` | Cargo's settings, and the source of every dependency |
//!
//! Every program there runs on Microsoft's own C runtime DLLs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::cache::{self, Piece};
use super::debian::{self, GLIBC, LIB, ROCM_7_2, WINE_10};
use super::msvc::{self, TARGET};
use super::system::{self, Tool};
use super::{conda, nightly};
use crate::cargo::Cargo;
use crate::paths;
use crate::process::Run;

/// The workspace's minimum Rust.
pub const MINIMUM_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

const FOLDER: &str = "windows-host";

/// It has a space, a letter of Windows' Western code page, and one that is not in that.
const USER: &str = "Tést Ūser";

const LAUNCHER: &str = include_str!("../../native/launcher.rs");

/// Microsoft's C runtime.
const RUNTIME: [&str; 3] = ["ucrtbase", "vcruntime140", "vcruntime140_1"];

/// The crate winapi, which the kernel macros use, links to these DLLs too.
const MORE_IMPORTS: &[&str] = &[
    "bcrypt", "cfgmgr32", "crypt32", "secur32", "shell32", "user32",
];

/// Crates name these libraries of the Windows SDK, and take nothing from them.
const EMPTY_LIBRARIES: [&str; 2] = ["legacy_stdio_definitions", "synchronization"];

/// The packages that have a libclang and a clang for Windows.
const WHEELS: [&str; 2] = ["libclang==18.1.1", "ziglang==0.17.1"];

const SITE_PACKAGES: &str = "venv/Lib/site-packages";

/// Nothing is optimised or debugged there, since building is what is tested.
const CARGO_SETTINGS: &str = r#"
source.crates-io.replace-with = "vendored"
source.vendored.directory = ".cargo/vendor"
net.offline = true
build.target-dir = "target"
profile.dev = { debug = false, incremental = false }
"#;

/// A finished set-up. Holds its lock, since those who use it share the user's folder.
pub struct WindowsHost {
    wine: PathBuf,
    prefix: PathBuf,
    _lock: File,
}

impl WindowsHost {
    /// Sets up whatever is missing. It needs a conda client.
    pub fn ensure() -> Result<Self> {
        system::ensure(&[Tool::Llvm, Tool::Pip])?;
        let host = Self {
            _lock: cache::lock("windows-user")?,
            wine: wine()?,
            prefix: cache::folder()?.join(FOLDER).join("prefix"),
        };
        let (rust, library) = (
            format!("rust={MINIMUM_RUST}"),
            format!("rust-std-{TARGET}={MINIMUM_RUST}"),
        );
        let rust = conda::environment(
            &format!("rust-windows-{MINIMUM_RUST}"),
            &[
                "--platform=win-64",
                "--no-deps",
                &rust,
                &library,
                "vc14_runtime",
                "ucrt",
            ],
        )?
        .join("Library");
        let source = nightly::source_from_conda(MINIMUM_RUST)?;
        let lock_file = fs::read_to_string(paths::root().join("Cargo.lock"))?;

        // A piece's recipe includes those of the pieces before it, on which it builds.
        let mut recipe = String::new();
        let mut piece = |piece, own: String, make: &dyn Fn() -> Result<()>| {
            recipe += &own;
            let (name, recipe) = (FOLDER, &*recipe);
            Piece {
                name,
                piece,
                recipe,
            }
            .ensure(|folder| {
                eprintln!("Setting up {piece} for Windows in {}", folder.display());
                make()
            })
        };
        piece("Wine", format!("{USER}{RUNTIME:?}"), &|| host.boot(&rust))?;
        let imports = format!("{}{MORE_IMPORTS:?}{EMPTY_LIBRARIES:?}", msvc::recipe());
        piece(
            "Rust",
            format!("{MINIMUM_RUST}{LAUNCHER}{imports}"),
            &|| {
                host.install_linker(&rust)?;
                host.install_rust(&rust, &source)
            },
        )?;
        piece("wheels", WHEELS.concat(), &|| host.install_wheels(&rust))?;
        piece("crates", format!("{CARGO_SETTINGS}{lock_file}"), &|| {
            host.vendor(&source)
        })?;
        Ok(host)
    }

    /// Where Linux sees `path`, which starts at the user's folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.prefix.join("drive_c/users").join(USER).join(path)
    }

    /// Where Linux sees the root of AMD's core wheel.
    pub fn core_wheel(&self) -> PathBuf {
        self.path(SITE_PACKAGES).join("_rocm_sdk_core")
    }

    /// Stable Rust's `cargo.exe`, with the Python environment active.
    pub fn cargo(&self) -> Command {
        let mut command = Command::new(&self.wine);
        self.log_in(&mut command)
            .arg(windows_path("rust/stable/bin/cargo.exe"));
        command
    }

    /// A program under the user's folder, with the Python environment active. None of them has
    /// much to do, so one that hangs is stopped.
    pub fn program(&self, path: &str) -> Command {
        let mut command = Command::new("timeout");
        self.log_in(&mut command)
            .args(["--foreground", "--verbose", "10m"])
            .arg(&self.wine)
            .arg(windows_path(path));
        command
    }

    /// Wine passes its variables on, and none of this machine's has a place on Windows.
    fn isolate<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env_clear().envs(msvc::variables(&self.prefix));
        command.env("USER", USER).env("HOME", &self.prefix)
    }

    fn log_in<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        // With `n` alone, Wine refuses its own DLLs of these names.
        let overrides = format!("{};{}=n", msvc::OVERRIDES, RUNTIME.join(","));
        let path = ["rust/stable/bin", "linker"].map(windows_path).join(";");
        let libclang = format!("{SITE_PACKAGES}/clang/native");
        let folders = [
            ("LIB", "linker"),
            ("LIBCLANG_PATH", &libclang),
            ("ROCMKIT_RUST_TOOLCHAIN", "rust/nightly"),
            ("VIRTUAL_ENV", "venv"),
        ];
        self.isolate(command)
            .current_dir(self.path(""))
            .env("WINEDLLOVERRIDES", overrides)
            .env("WINEPATH", path)
            // As with Visual Studio, unwinding comes from this DLL, though ucrtbase has it too.
            .env("LINK", "vcruntime140.lib")
            .envs(folders.map(|(name, folder)| (name, windows_path(folder))))
    }

    fn system32(&self) -> PathBuf {
        self.prefix.join("drive_c/windows/system32")
    }

    fn boot(&self, rust: &Path) -> Result<()> {
        paths::empty(&self.prefix)?;
        self.isolate(&mut Command::new(&self.wine))
            .args(["wineboot", "--init"])
            .read()?;
        RUNTIME.iter().try_for_each(|name| {
            let dll = format!("{name}.dll");
            paths::install(&rust.join("bin").join(&dll), &self.system32().join(dll))
        })
    }

    fn install_linker(&self, rust: &Path) -> Result<()> {
        let folder = self.path("linker");
        paths::empty(&folder)?;
        msvc::make_libraries(&self.system32(), &folder, MORE_IMPORTS)?;
        for name in EMPTY_LIBRARIES {
            fs::write(folder.join(format!("{name}.lib")), "!<arch>\n")?;
        }
        link(&lld(rust), &folder.join("link.exe"))
    }

    fn install_rust(&self, rust: &Path, source: &Path) -> Result<()> {
        paths::empty(&self.path("rust"))?;
        for (toolchain, prefix) in [("rust/stable", ""), ("rust/nightly", "stable-")] {
            let (bin, library) = (Path::new("bin"), Path::new("lib/rustlib").join(TARGET));
            let toolchain = self.path(toolchain);
            for file in paths::files(&rust.join(bin), &[])? {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                if ["cargo.exe", "rustc.exe"].contains(&&*name) {
                    link(&file, &toolchain.join(bin).join(format!("{prefix}{name}")))?;
                } else if name.starts_with("rustc_driver-") && name.ends_with(".dll") {
                    link(&file, &toolchain.join(bin).join(&*name))?;
                }
            }
            link(&rust.join(&library), &toolchain.join(library))?;
        }
        link(source, &self.path("rust/nightly/lib/rustlib/src"))?;

        fs::write(self.path("rust/launcher.rs"), LAUNCHER)?;
        self.program("rust/stable/bin/rustc.exe")
            .current_dir(self.path("rust"))
            .args(["--edition=2024", "launcher.rs"])
            .read()?;
        ["cargo.exe", "rustc.exe"]
            .iter()
            .try_for_each(|name| self.launcher(&self.path("rust/nightly/bin").join(name)))
    }

    fn launcher(&self, place: &Path) -> Result<()> {
        link(&self.path("rust/launcher.exe"), place)
    }

    fn install_wheels(&self, rust: &Path) -> Result<()> {
        let site = self.path(SITE_PACKAGES);
        paths::empty(&site)?;
        eprintln!("Downloading with pip: {}", WHEELS.join(" "));
        Command::new("python3")
            .args(["-m", "pip", "install", "--no-deps", "--no-compile"])
            .args(["--platform=win_amd64", "--only-binary=:all:", "--target"])
            .arg(&site)
            .args(WHEELS)
            .read()?;

        let (zig, llvm) = (site.join("ziglang"), self.core_wheel().join("lib/llvm"));
        link(&zig.join("zig.exe"), &llvm.join("bin/zig.exe"))?;
        link(&zig.join("lib/include"), &llvm.join("lib/clang/22/include"))?;
        link(&lld(rust), &llvm.join("bin/lld.exe"))?;
        self.launcher(&llvm.join("bin/clang.exe"))?;
        fs::remove_dir_all(zig)?;

        let headers = ROCM_7_2.ensure()?.join("include");
        link(&headers.join("hip"), &self.core_wheel().join("include/hip"))?;
        link(&headers, &site.join("_rocm_sdk_devel/include"))
    }

    /// Cargo resolves the standard library's dependencies too when it builds `core`.
    fn vendor(&self, source: &Path) -> Result<()> {
        Cargo::default()
            .command("vendor --locked --versioned-dirs --respect-source-config --sync")
            .arg(source.join("rust/library/Cargo.toml"))
            .arg(self.path(".cargo/vendor"))
            .env("RUSTC_BOOTSTRAP", "1")
            .read()?;
        Ok(fs::write(self.path(".cargo/config.toml"), CARGO_SETTINGS)?)
    }
}

/// How Windows spells `path`, which starts at the user's folder.
pub fn windows_path(path: &str) -> String {
    format!("C:/users/{USER}/{path}").replace('/', "\\")
}

/// Rust's own LLD, which behaves as the linker that its file is named for.
fn lld(rust: &Path) -> PathBuf {
    rust.join(format!("lib/rustlib/{TARGET}/bin/rust-lld.exe"))
}

/// Puts a file or a folder in a second place with hard links. Wine would see through a symbolic
/// link, and programs would then find themselves outside the user's folder.
fn link(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().context("it has no folder")?)?;
    let mut copy = Command::new("cp");
    copy.args(["--recursive", "--dereference", "--link"]);
    copy.args([from, to]).run()
}

/// Wine 10's program, made to run from where it is unpacked. Under Wine 8, rustc hangs.
fn wine() -> Result<PathBuf> {
    let (root, glibc) = (WINE_10.ensure()?, GLIBC.ensure()?);
    let programs = root.join("lib/wine");
    let folders = std::env::join_paths([glibc.join(LIB), root.join(LIB)])?;
    Piece {
        name: WINE_10.folder,
        piece: "programs",
        recipe: &folders.to_string_lossy(),
    }
    .ensure(|_| {
        for (from, to) in [("wine64", "wine64"), ("wineserver64", "wineserver")] {
            paths::replace(&programs.join(to), |new| {
                fs::copy(programs.join(from), new)?;
                let mut patch = debian::patchelf(&glibc);
                patch.args(["--force-rpath", "--set-rpath"]).arg(&folders);
                patch.arg("--set-interpreter").arg(debian::loader(&glibc));
                patch.arg(new).run()
            })?;
        }
        // Debian leaves it to the package's installer to mark MinGW's zlib as a part of Wine.
        let mut zlib = fs::read(root.join("x86_64-w64-mingw32/lib/zlib1.dll"))?;
        let stub = zlib.get_mut(64..96).context("zlib1.dll is cut short")?;
        stub.fill(0);
        stub[..16].copy_from_slice(b"Wine builtin DLL");
        let place = root.join(LIB).join("wine/x86_64-windows/zlib1.dll");
        Ok(fs::write(place, zlib)?)
    })?;
    Ok(programs.join("wine64"))
}
