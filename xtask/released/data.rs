//! A release's code writes what users keep, in the default places, and today's code opens it.
//!
//! `cargo xtask test released-data` builds this with the release as `rocmkit` and the checkout as
//! `today`. Its arguments are the release's `rocmkit` command, and today's.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use today::sdk::{Library, Search};

fn main() -> Result<()> {
    let commands = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let folder = tempfile::tempdir()?;
    let home = folder.path().canonicalize()?;
    // SAFETY: there is no other thread yet.
    unsafe {
        env::set_var("XDG_CACHE_HOME", home.join("cache"));
        env::remove_var("ROCMKIT_CACHE_DIR");
        env::remove_var("ROCMKIT_CACHE_LIMIT");
    }
    let mut failures = String::new();
    for (what, outcome) in [
        ("kernel cache", kernel_cache(&home)),
        ("SDK folder", sdk_folder(&home, &commands[0], &commands[1])),
    ] {
        if let Err(error) = outcome {
            failures += &format!("\nthe release's {what} no longer opens whole: {error:#}");
        }
    }
    ensure!(failures.is_empty(), "{failures}");
    Ok(())
}

/// An entry with every field filled, under a key to which every kind of input contributes.
fn kernel_cache(home: &Path) -> Result<()> {
    const SOURCE: &str = "#include \"given.h\"\n#include \"on_disk.h\"\n#warning kept in the log\n\
        template <int N> __global__ void fill(int *x) { *x = N + GIVEN + ON_DISK + DEFINED; }\n";
    const NAMES: [&str; 2] = ["fill<1>", "fill<2>"];
    let headers = home.join("headers");
    fs::create_dir(&headers)?;
    fs::write(headers.join("on_disk.h"), "#define ON_DISK 2\n")?;
    macro_rules! compile {
        ($version:ident) => {
            $version::hiprtc::Program::new(SOURCE)
                .name("fill.hip")
                .header("given.h", "#define GIVEN 1")
                .include_dir(&headers)
                .define("DEFINED", 3)
                .name_expression(NAMES[0])
                .name_expression(NAMES[1])
                .compile(&"gfx1151".parse()?)?
        };
    }
    let written = compile!(rocmkit);
    ensure!(
        *written.cache_outcome() == rocmkit::hiprtc::CacheOutcome::Stored,
        "the release stored nothing: {written:?}"
    );
    let read = compile!(today);
    ensure!(
        *read.cache_outcome() == today::hiprtc::CacheOutcome::Hit,
        "the entry was not used, and the kernel was compiled again: {read:?}"
    );
    ensure!(read.bytes() == written.bytes(), "the code differs");
    ensure!(
        read.log() == written.log() && read.log().contains("kept in the log"),
        "the log is {:?}",
        read.log()
    );
    let symbols = NAMES.map(|name| read.symbol(name));
    ensure!(
        symbols == [Some("_Z4fillILi1EEvPi"), Some("_Z4fillILi2EEvPi")],
        "the symbols are {symbols:?}"
    );
    println!("The release's kernel cache gives its code, log and symbols");
    Ok(())
}

/// An archive on disk, and its SHA-256.
struct Archive {
    path: String,
    hash: String,
}

impl Archive {
    fn new(path: PathBuf, bytes: Vec<u8>) -> Result<Self> {
        fs::write(&path, &bytes)?;
        let digest = Sha256::digest(bytes);
        Ok(Self {
            path: path.display().to_string(),
            hash: digest.iter().map(|byte| format!("{byte:02x}")).collect(),
        })
    }

    /// Each of the `files` holds its own name.
    fn tarball(path: PathBuf, files: &[&str]) -> Result<Self> {
        let mut tar = tar::Builder::new(Vec::new());
        for name in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(name.len() as u64);
            header.set_mode(0o644);
            tar.append_data(&mut header, name, name.as_bytes())?;
        }
        Self::new(path, tar.into_inner()?)
    }

    /// The one file holds its own name.
    fn wheel(path: PathBuf, name: &str) -> Result<Self> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(name.as_bytes())?;
        Self::new(path, zip.finish()?.into_inner())
    }
}

/// A tarball, a set of wheels, and a tarball that wraps its root in a folder.
fn sdk_folder(home: &Path, released: &Path, today: &Path) -> Result<()> {
    let data = home.join("data");
    let sdk = |program: &Path, words: &[&str]| {
        let mut command = Command::new(program);
        command.env_clear().env("XDG_DATA_HOME", &data);
        let output = command.arg("sdk").args(words).output()?;
        let said = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(output.status.success(), "`sdk {}` said: {said}", words[0]);
        Ok(said)
    };
    let install = |program: &Path, archives: &[Archive]| {
        let each = archives.iter();
        let words = each.flat_map(|archive| [&*archive.path, "--sha256", &*archive.hash]);
        sdk(
            program,
            &Vec::from_iter(["install"].into_iter().chain(words)),
        )
    };

    let files = ["", "wrapped/"].map(|root| {
        ["lib/libamdhip64.so.7", "lib/librocblas.so.5"].map(|file| format!("{root}{file}"))
    });
    let [flat, wrapped] = files.each_ref().map(|files| files.each_ref().map(|f| &**f));
    let wheels = [
        "_rocm_sdk_core/lib/libamdhip64.so.7",
        "_rocm_sdk_libraries/lib/librocblas.so.5",
    ];
    let sdks = [
        (flat, vec![Archive::tarball(home.join("flat.tar"), &flat)?]),
        (
            wheels,
            vec![
                Archive::wheel(home.join("core.whl"), wheels[0])?,
                Archive::wheel(home.join("math libraries.whl"), wheels[1])?,
            ],
        ),
        (
            wrapped,
            vec![Archive::tarball(home.join("in.tar"), &wrapped)?],
        ),
    ];
    for (_, archives) in &sdks {
        install(released, archives)?;
    }

    let search = || Search::isolated().variable("XDG_DATA_HOME", &data);
    let gives = |search: Search, files: &[&str; 2]| {
        let found = search.find()?;
        for (library, file) in [Library::Hip, Library::Rocblas].into_iter().zip(files) {
            let held = fs::read_to_string(found.require(library)?)?;
            ensure!(held == *file, "the search gave {held}, and not {file}");
        }
        Ok(())
    };
    let listed = search().store()?.list().into_iter();
    let listed = listed.collect::<Result<Vec<_>, _>>()?;
    ensure!(listed.len() == sdks.len(), "the list is {listed:?}");
    gives(search(), &wrapped).context("the last installed is not the one in use")?;
    let printed = sdk(today, &["list"])?;
    for (listed, (files, archives)) in listed.iter().zip(sdks.iter().rev()) {
        let recorded = archives.iter().map(|one| (&*one.hash, &*one.path));
        ensure!(listed.archives().eq(recorded), "a record is {listed:?}");
        let hashes = Vec::from_iter(archives.iter().map(|one| &*one.hash));
        gives(
            search().variable("ROCM_DISTRO_HASH", hashes.join(",")),
            files,
        )?;
        ensure!(
            hashes.iter().all(|hash| printed.contains(hash)) && !printed.contains("damaged"),
            "`sdk list` said: {printed}"
        );
    }

    let again = install(today, &sdks[0].1)?;
    ensure!(
        again.contains("already installed"),
        "`sdk install` said: {again}"
    );
    gives(search(), &flat)?;
    sdk(today, &["remove", listed[2].name()])?;
    gives(search(), &wrapped)?;
    println!("The release's SDKs are listed, found, pinned, reused and removed");
    Ok(())
}
