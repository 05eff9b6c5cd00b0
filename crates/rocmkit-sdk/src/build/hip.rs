//! Compiles HIP C++ to a bundle.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io, thread};

use rocmkit_object::{Binary, Target};

use super::clang::Clang;
use super::script::{Script, cannot};
use super::targets;
use crate::{Error, ErrorKind, Install, Result, Search};

/// Compiles `.hip` files to one bundle, with code for each [target](super#targets).
///
/// Cargo runs the script again when a source, any header that it includes, the compiler or one of
/// the variables changes. Clang's warnings become Cargo's.
///
/// ```no_run
/// rocmkit_sdk::build::HipKernels::new()
///     .files(["kernels/attention.hip", "kernels/norm.hip"])
///     .include_dir("kernels/include")
///     .define("BLOCK", "256")
///     .targets(["gfx1151", "gfx942"])
///     .compile("kernels")?;
/// # Ok::<(), rocmkit_sdk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct HipKernels {
    files: Vec<PathBuf>,
    flags: Vec<OsString>,
    targets: Vec<String>,
    freestanding: bool,
    compress: bool,
    compiler: Option<PathBuf>,
    search: Search,
}

impl HipKernels {
    /// A build with no files yet, at `-O3` whatever Cargo's profile.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a source file. Several are linked together, so one may call another's device functions.
    pub fn file(self, path: impl Into<PathBuf>) -> Self {
        self.files([path])
    }

    /// Adds source files.
    pub fn files(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.files.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds a folder to search for headers.
    #[doc(alias = "include")]
    pub fn include_dir(self, folder: impl AsRef<Path>) -> Self {
        self.option(with_path("-I", folder.as_ref()))
    }

    /// Defines a macro.
    pub fn define(self, name: &str, value: impl std::fmt::Display) -> Self {
        self.option(format!("-D{name}={value}"))
    }

    /// Adds one argument for clang, after ours.
    #[doc(alias = "flag")]
    pub fn option(mut self, option: impl Into<OsString>) -> Self {
        self.flags.push(option.into());
        self
    }

    /// Builds for these targets, whatever the environment says.
    pub fn targets(mut self, targets: impl IntoIterator<Item = impl ToString>) -> Self {
        self.targets
            .extend(targets.into_iter().map(|target| target.to_string()));
        self
    }

    /// Leaves out HIP's headers and device libraries, so that clang alone is needed and no ROCm.
    /// The kernels can include [`rocmkit.h`](crate::KERNEL_PRELUDE) in their place.
    pub fn freestanding(mut self, freestanding: bool) -> Self {
        self.freestanding = freestanding;
        self
    }

    /// Compresses the bundle. This needs clang 18 or later, built with zstd or zlib.
    pub fn compress(mut self, compress: bool) -> Self {
        self.compress = compress;
        self
    }

    /// Uses this clang, and not the one that would be found.
    pub fn compiler(mut self, path: impl Into<PathBuf>) -> Self {
        self.compiler = Some(path.into());
        self
    }

    /// Finds ROCm with this search, and not with [`Search::new`].
    pub fn search(mut self, search: Search) -> Self {
        self.search = search;
        self
    }

    /// Writes `NAME.co` in `OUT_DIR`, and returns its path.
    pub fn compile(&self, name: &str) -> Result<PathBuf> {
        Script::run(|script| self.compile_in(script, name))
    }

    pub(super) fn compile_in(&self, script: &mut Script, name: &str) -> Result<PathBuf> {
        self.check(name)?;
        let out_dir = PathBuf::from(script.given("OUT_DIR")?);
        Search::variables()
            .iter()
            .for_each(|name| script.watch_variable(name));
        let install = match self.search.find() {
            Err(error) if self.freestanding && error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let clang = Clang::find(script, self.compiler.as_deref(), &self.search)?;
        script.watch_file(&clang.path);
        let targets = self.choose_targets(script, &clang, install.as_ref())?;

        let mut shared: Vec<OsString> = ["--offload-device-only", "--gpu-bundle-output", "-O3"]
            .map(Into::into)
            .into();
        shared.extend(
            targets
                .iter()
                .map(|target| format!("--offload-arch={target}").into()),
        );
        shared.extend(
            targets
                .iter()
                .any(Target::is_generic)
                .then(|| "-mcode-object-version=6".into()),
        );
        shared.extend(self.host_abi(script));
        match install.as_ref().filter(|_| !self.freestanding) {
            Some(install) => {
                shared.extend(rocm_args(install)?);
                script.warnings.extend(
                    install
                        .warnings()
                        .iter()
                        .map(|warning| format!("{warning:#}")),
                );
            }
            None => shared.extend(["-nogpuinc", "-nogpulib"].map(Into::into)),
        }

        // Nothing from an earlier build may outlive a failure, or pass for this one's.
        let (output, work) = (
            out_dir.join(format!("{name}.co")),
            out_dir.join(format!("{name}.parts")),
        );
        for (path, removed) in [
            (&output, fs::remove_file(&output)),
            (&work, fs::remove_dir_all(&work)),
        ] {
            if let Some(error) = removed
                .err()
                .filter(|error| error.kind() != io::ErrorKind::NotFound)
            {
                return Err(cannot("remove", path, error));
            }
        }
        fs::create_dir_all(&work).map_err(|error| cannot("make", &work, error))?;
        let started = SystemTime::now();
        let bundle = Job {
            kernels: self,
            clang,
            shared,
            work,
        }
        .run(script)?;
        self.watch_option_files(script, started);
        verify(&bundle, &targets)?;
        fs::rename(&bundle, &output).map_err(|error| cannot("write", &output, error))?;
        Ok(output)
    }

    /// Watches the files that options name, such as a response file or bitcode to link. A file that
    /// has changed since clang `started` is an output, and would make Cargo run the script each time.
    fn watch_option_files(&self, script: &mut Script, started: SystemTime) {
        // A file's time comes from a coarser clock, but clang takes longer than its tick to start.
        let is_input = |file: fs::Metadata| {
            file.is_file() && file.modified().is_ok_and(|changed| changed <= started)
        };
        for flag in self.flags.iter().filter_map(|flag| flag.to_str()) {
            let value = flag.split_once('=').map(|(_, value)| value);
            for path in [Some(flag), flag.strip_prefix('@'), value]
                .into_iter()
                .flatten()
            {
                if fs::metadata(path).is_ok_and(is_input) {
                    script.watch_file(Path::new(path));
                }
            }
        }
    }

    fn check(&self, name: &str) -> Result<()> {
        let wrong = |message: String| Err(Error::new(ErrorKind::BadSetting, message));
        if name.is_empty() || name.contains(['/', '\\', ':']) {
            return wrong(format!(
                "the bundle's name, `{name}`, must be a plain file name"
            ));
        }
        if self.files.is_empty() {
            return wrong(format!("no source file was given for `{name}`"));
        }
        match self.files.iter().find(|file| !file.is_file()) {
            Some(file) => wrong(format!(
                "there is no file {}; paths start at the crate's folder",
                file.display()
            )),
            None => Ok(()),
        }
    }

    fn choose_targets(
        &self,
        script: &mut Script,
        clang: &Clang,
        install: Option<&Install>,
    ) -> Result<Vec<Target>> {
        let roots = install
            .into_iter()
            .flat_map(Install::roots)
            .map(|root| root.join("bin"));
        let tools: Vec<PathBuf> = roots
            .chain(clang.path.parent().map(Path::to_owned))
            .collect();
        let chosen = targets::choose(script, &self.targets, &tools)?;
        let choice = chosen.unwrap_or_else(|| targets::portable(|target| clang.knows(target)));
        match choice.targets.iter().find(|target| !clang.knows(target)) {
            None => Ok(choice.targets),
            Some(unknown) => {
                let (path, origin) = (clang.path.display(), choice.origin);
                Err(Error::new(
                    ErrorKind::BadSetting,
                    format!("{path} does not know `{unknown}`, from {origin}"),
                )
                .with_remedy("use a newer ROCm, or name other targets, as with AMDGPU_TARGETS"))
            }
        }
    }

    /// Device code lays types out as its host does, so a cross build should name the host to be.
    fn host_abi(&self, script: &mut Script) -> Option<OsString> {
        let (host, target) = (
            script.variable("HOST")?.to_str()?,
            script.variable("TARGET")?.to_str()?,
        );
        let is_windows = |triple: &str| triple.contains("-windows-");
        let is_named = |flag: &OsString| {
            flag.to_string_lossy()
                .trim_start_matches('-')
                .starts_with("target")
        };
        if is_windows(host) == is_windows(target) || self.flags.iter().any(is_named) {
            return None;
        }
        if self.freestanding {
            return Some(format!("--target={target}").into());
        }
        let warning = format!(
            "HIP's headers need the host's C++ library, so the kernels are compiled as for {host} and not \
             {target}: `long` and `wchar_t` differ in size. To accept that, add .option(\"--target={host}\")"
        );
        script.warnings.push(warning);
        None
    }
}

fn with_path(name: &str, path: &Path) -> OsString {
    OsString::from_iter([OsStr::new(name), path.as_os_str()])
}

/// What leads clang to HIP's headers and the device libraries.
fn rocm_args(install: &Install) -> Result<Vec<OsString>> {
    let lacks = |what: &str, package: &str| {
        let message = format!("the ROCm from {} has no {what}", install.source());
        Error::new(ErrorKind::Missing, message).with_remedy(format!(
            "install {package}, or call .freestanding(true) if the kernels use nothing of HIP's"
        ))
    };
    let include = install
        .include_dirs()
        .iter()
        .find(|folder| folder.join("hip/hip_runtime.h").is_file());
    let root = include.and_then(|folder| folder.parent());
    let root = root.ok_or_else(|| lacks("hip/hip_runtime.h", "HIP's development package"))?;
    install
        .bitcode_dir()
        .ok_or_else(|| lacks("device libraries (ocml.bc)", "rocm-device-libs"))?;
    Ok([
        vec![with_path("--hip-path=", root)],
        install.compiler_args(),
    ]
    .concat())
}

/// One run of the compiler over all files.
struct Job<'a> {
    kernels: &'a HipKernels,
    clang: Clang,
    /// The arguments for both compiling and linking.
    shared: Vec<OsString>,
    work: PathBuf,
}

impl Job<'_> {
    /// Returns the bundle's path.
    fn run(&self, script: &mut Script) -> Result<PathBuf> {
        let files: Vec<_> = self.kernels.files.iter().enumerate().collect();
        let jobs = script
            .variable("NUM_JOBS")
            .and_then(|jobs| jobs.to_str()?.parse().ok());
        for batch in files.chunks(jobs.unwrap_or(1).max(1)) {
            let outcomes: Vec<_> = thread::scope(|scope| {
                let running: Vec<_> = batch
                    .iter()
                    .map(|&(index, file)| scope.spawn(move || self.compile(index, file)))
                    .collect();
                running
                    .into_iter()
                    .map(|job| {
                        job.join()
                            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                    })
                    .collect()
            });
            for (&(index, file), warnings) in batch.iter().zip(outcomes) {
                script.warnings.push(warnings?);
                script.watch_file(file);
                self.watch_headers(script, index)?;
            }
        }
        if files.len() == 1 {
            return Ok(self.object(0));
        }
        let bundle = self.work.join("linked.co");
        let mut link = self.clang.command();
        // The user's flags may be for either step, and each step would warn of the other's.
        link.args(&self.shared)
            .args(["--hip-link", "-fgpu-rdc", "-Qunused-arguments"]);
        link.args(self.kernels.compress.then_some("--offload-compress"))
            .args(&self.kernels.flags);
        link.args((0..files.len()).map(|index| self.object(index)))
            .arg("-o")
            .arg(&bundle);
        script
            .warnings
            .push(self.clang.run(&mut link, "link the kernels")?);
        Ok(bundle)
    }

    fn compile(&self, index: usize, file: &Path) -> Result<String> {
        let mut command = self.clang.command();
        command.args(&self.shared);
        match self.kernels.files.len() {
            1 => command.args(self.kernels.compress.then_some("--offload-compress")),
            _ => command.args(["-fgpu-rdc", "-c"]),
        };
        command
            .args(&self.kernels.flags)
            .arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/include"))
            .args(["-x", "hip"])
            .arg(file)
            .arg("-o")
            .arg(self.object(index));
        // Clang ignores -MD for device code. This lists the headers of every target's round. So would
        // CC_PRINT_HEADERS_FILE, but on Windows clang misreads a variable that is not ASCII.
        command
            .args(["-Xclang", "-sys-header-deps"])
            .args(["-Xclang", "-header-include-file", "-Xclang"])
            .arg(self.header_list(index));
        self.clang
            .run(&mut command, &format!("compile {}", file.display()))
    }

    fn watch_headers(&self, script: &mut Script, index: usize) -> Result<()> {
        let list = self.header_list(index);
        let listed = fs::read(&list)
            .map_err(|error| cannot("read clang's list of headers,", &list, error))?;
        for line in String::from_utf8_lossy(&listed).lines() {
            // Backslashes and quotes are escaped as in a C string.
            script.watch_file(Path::new(&line.replace("\\\"", "\"").replace(r"\\", r"\")));
        }
        Ok(())
    }

    fn object(&self, index: usize) -> PathBuf {
        self.work.join(format!("{index}.o"))
    }

    fn header_list(&self, index: usize) -> PathBuf {
        self.work.join(format!("{index}.headers"))
    }
}

/// Checks now what loading would check, since a flag can make clang write something else.
fn verify(bundle: &Path, targets: &[Target]) -> Result<()> {
    let loads = |binary: Binary| {
        targets
            .iter()
            .try_for_each(|target| binary.select(target).map(drop))
    };
    Binary::open(bundle).and_then(loads).map_err(|error| {
        Error::new(
            ErrorKind::Build,
            format!("what clang wrote cannot be loaded: {error}"),
        )
        .caused_by(error)
    })
}
