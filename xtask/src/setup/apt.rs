//! A private apt, with its own lists and no installed packages, that only downloads.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

use super::cache;
use super::system::{self, Tool};
use crate::paths::{self, which};
use crate::process::Run;

/// The keys that Debian's archive is signed with.
pub const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Debian's names for ROCm's packages, besides those in the table of libraries. A regular
/// expression would cost apt five seconds a run.
const ROCM: &str = "libroc* libhip* libhsa* libamd* rocm-*";

/// One `.deb` on offer.
#[derive(Debug, PartialEq)]
pub struct Archive {
    pub package: String,
    /// `PACKAGE_VERSION_ARCHITECTURE.deb`
    pub file: String,
    pub size: u64,
}

/// The packages of some Debian suites. Holds their lock.
pub struct Apt {
    state: PathBuf,
    _lock: fs::File,
}

impl Apt {
    /// Brings the lists of `suites` up to date. Of ROCm's packages, those whose version starts
    /// with `series` are preferred; with `or_newer`, experimental's are the next best.
    pub fn new(suites: &[&str], series: &str, or_newer: bool) -> Result<Self> {
        ensure!(
            cfg!(all(target_os = "linux", target_arch = "x86_64"))
                && which("apt-get").is_some()
                && which("dpkg-deb").is_some(),
            "Debian's ROCm can be unpacked only on x86-64 Linux with apt-get and dpkg-deb. \
             Install ROCm 6 or later and set ROCM_PATH to it, or use a Debian container. Without \
             any ROCm, `cargo run --example quickstart --features sim,gpu-sort` works."
        );
        system::ensure(&[Tool::DebianKeyring])?;
        let name = format!("apt-{}", suites.join("-"));
        let apt = Self {
            _lock: cache::lock(&name)?,
            state: cache::folder()?.join(&name),
        };
        apt.configure(suites, series, or_newer)?;

        static FRESH: Mutex<Vec<String>> = Mutex::new(Vec::new());
        let mut fresh = FRESH.lock().expect("nothing panics under this lock");
        if !fresh.contains(&name) {
            eprintln!(
                "Reading the package lists of Debian {}",
                suites.join(" and ")
            );
            apt.get().args(["update", "--error-on=any"]).read()?;
            fresh.push(name);
        }
        Ok(apt)
    }

    fn configure(&self, suites: &[&str], series: &str, or_newer: bool) -> Result<()> {
        for folder in ["lists/partial", "cache/archives/partial", "none"] {
            fs::create_dir_all(self.state.join(folder))?;
        }
        let (mirror, state) = (mirror()?, paths::text(&self.state)?);
        let options = format!("signed-by={KEYRING} arch=amd64 target=Packages");
        let sources = suites
            .iter()
            .map(|suite| format!("deb [{options}] {mirror} {suite} main\n"));
        let listed: String = rocmkit_sdk::table::packages()
            .map(|(_, debian)| format!(" {} {}", debian.headers, debian.library))
            .collect();
        let pin = |pin: &str, priority| {
            format!("Package: {ROCM}{listed}\nPin: {pin}\nPin-Priority: {priority}\n\n")
        };
        let mut pins = pin(&format!("version {series}*"), 900);
        if or_newer {
            pins += &pin("release a=experimental", 600);
        }
        // The system's proxy settings stay; its hooks and any leave to skip signatures do not.
        let settings = format!(
            r#"#clear APT::Update;
#clear APT::Default-Release;
Dir::Etc::SourceList "{state}/sources.list";
Dir::Etc::SourceParts "{state}/none";
Dir::Etc::Preferences "{state}/preferences";
Dir::Etc::PreferencesParts "{state}/none";
Dir::State "{state}";
Dir::State::Lists "{state}/lists";
Dir::State::status "{state}/status";
Dir::Cache "{state}/cache";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Cache::srcpkgcache "";
APT::Install-Recommends "false";
APT::Install-Suggests "false";
APT::Sandbox::User "root";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Retries "3";
"#
        );
        for (file, text) in [
            ("sources.list", sources.collect()),
            ("preferences", pins),
            ("apt.conf", settings),
            ("status", String::new()),
        ] {
            // apt reads all its lists again when one of these looks changed.
            let file = self.state.join(file);
            if !fs::read_to_string(&file).is_ok_and(|old| old == text) {
                fs::write(file, text)?;
            }
        }
        Ok(())
    }

    fn get(&self) -> Command {
        let mut command = Command::new("apt-get");
        command
            .env("LC_ALL", "C")
            .arg("-c")
            .arg(self.state.join("apt.conf"));
        command
    }

    /// `packages` and all that they depend on.
    pub fn closure(&self, packages: &[&str]) -> Result<Vec<String>> {
        let plan = self
            .get()
            .args(["--simulate", "install"])
            .args(packages)
            .read()?;
        let lines = plan.lines().filter_map(|line| line.strip_prefix("Inst "));
        Ok(lines
            .filter_map(|line| line.split(' ').next())
            .map(String::from)
            .collect())
    }

    /// The archive of each of `packages`.
    pub fn archives(&self, packages: &[String]) -> Result<Vec<Archive>> {
        let mut command = self.get();
        command
            .current_dir(self.state.join("none"))
            .args(["download", "--print-uris"]);
        let list = command.args(packages).read()?;
        let read = |line| archive(line).with_context(|| format!("apt-get printed `{line}`"));
        list.lines()
            .filter(|line| line.starts_with('\''))
            .map(read)
            .collect()
    }

    /// Downloads into `folder` and checks each hash against the signed lists. apt keeps what it
    /// finds complete there, and continues what is not.
    pub fn download(&self, archives: &[Archive], folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        let mut command = self.get();
        command
            .current_dir(folder)
            .stdout(io::stderr())
            .arg("download");
        command
            .args(archives.iter().map(|archive| &archive.package))
            .run()
    }
}

/// Reads `'URI' FILE SIZE HASH`.
fn archive(line: &str) -> Option<Archive> {
    let mut words = line.rsplit_once("' ")?.1.split(' ');
    let file = words.next()?;
    Some(Archive {
        package: file.split_once('_')?.0.into(),
        file: file.into(),
        size: words.next()?.parse().ok()?,
    })
}

/// The Debian mirror that this system is set to use.
fn mirror() -> Result<String> {
    if let Some(mirror) = env::var("ROCMKIT_DEBIAN_MIRROR")
        .ok()
        .filter(|url| !url.is_empty())
    {
        return Ok(mirror);
    }
    let system = fs::read_to_string("/etc/os-release").unwrap_or_default();
    let format = "$(REPO_URI) $(RELEASE) $(COMPONENT) $(LABEL)";
    let sources = |options: &[&str]| {
        Command::new("apt-get")
            .args(["indextargets", "--format", format])
            .args(options)
            .read()
    };
    let sources = sources(&[])? + &sources(&["--no-release-info"])?;
    choose_mirror(&sources, &system).map(String::from).context(
        "this system's apt uses no Debian mirror. Set ROCMKIT_DEBIAN_MIRROR to the URL of one, \
         or install ROCm and set ROCM_PATH to it.",
    )
}

/// The source labelled as Debian's. A new container has fetched no lists and so knows no labels;
/// there it is the source of this Debian release's `main`.
fn choose_mirror<'a>(sources: &'a str, os_release: &str) -> Option<&'a str> {
    let field = |name| os_release.lines().find_map(|line| line.strip_prefix(name));
    let codename = field("VERSION_CODENAME=").filter(|_| field("ID=") == Some("debian"));
    sources
        .lines()
        .find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
            [uri, ..] if uri.starts_with("cdrom:") => None,
            [uri, _, "main", "Debian"] => Some(uri),
            [uri, release, "main", "$(LABEL)"] if Some(release) == codename => Some(uri),
            _ => None,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_debians_main_archive() {
        let debian = "ID=debian\nVERSION_CODENAME=bookworm\n";
        let labelled = "http://s.test/ bookworm-security main Debian-Security\n\
                        http://t.test/ bookworm main Other\n\
                        http://m.test/ bookworm main Debian\n";
        assert_eq!(choose_mirror(labelled, debian), Some("http://m.test/"));
        let unlabelled = "http://t.test/ bookworm stable $(LABEL)\n\
                          http://m.test/ bookworm main $(LABEL)\n";
        assert_eq!(choose_mirror(unlabelled, debian), Some("http://m.test/"));
        let ubuntu = "ID=ubuntu\nVERSION_CODENAME=noble\n";
        assert_eq!(
            choose_mirror("http://u.test/ noble main $(LABEL)\n", ubuntu),
            None
        );
    }

    #[test]
    fn a_line_of_print_uris_is_read() {
        let line = "'http://m.test/z.deb' zlib1g_1%3a1.3-4_amd64.deb 92424 SHA256:00";
        let (package, file) = ("zlib1g".into(), "zlib1g_1%3a1.3-4_amd64.deb".into());
        assert_eq!(
            archive(line),
            Some(Archive {
                package,
                file,
                size: 92424
            })
        );
    }
}
