//! Whether rocBLAS will find its Tensile kernels for a GPU.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files::{self, join};
use crate::{Error, ErrorKind, Install, Library, Result};

pub(crate) const VARIABLE: &str = "ROCBLAS_TENSILE_LIBPATH";

pub(crate) fn check(install: &Install, processor: &str) -> Result<()> {
    let library = install.require(Library::Rocblas)?;
    // rocBLAS reads the variable itself, when first used, and takes it exactly as it is.
    let host = &install.host;
    let named = if host.live {
        std::env::var_os(VARIABLE)
    } else {
        host.raw(VARIABLE).map(Into::into)
    };
    if let Some(dir) = named {
        return check_named(Path::new(&dir), processor);
    }

    let dirs = folders(install, library);
    if dirs
        .first()
        .is_some_and(|dir| serves(&for_processor(dir, processor), processor))
    {
        return Ok(());
    }
    let message = match dirs.first() {
        Some(dir) => format!(
            "rocBLAS has no kernels for {processor} in {}{}",
            dir.display(),
            offer(dir)
        ),
        None => format!(
            "rocBLAS has no kernels for {processor}: there is no rocblas/library beside {}",
            library.display()
        ),
    };
    let remedy = if install.is_wheels() {
        format!(
            "install the `rocm-sdk-device-{processor}` wheel from AMD's index; with the older wheels, \
             install the `rocm-sdk-libraries` of its family and set ROCM_SDK_TARGET_FAMILY to it"
        )
    } else {
        format!(
            "install a rocBLAS that was built for {processor}, or set {VARIABLE} to a folder with its Tensile files"
        )
    };
    Err(Error::new(ErrorKind::NoKernels, message).with_remedy(remedy))
}

fn check_named(dir: &Path, processor: &str) -> Result<()> {
    let detail = match dir.is_dir() {
        true if serves(&for_processor(dir, processor), processor) => return Ok(()),
        true => offer(dir),
        false => ", which is not a folder".into(),
    };
    let message = format!(
        "rocBLAS has no kernels for {processor}: {VARIABLE} is `{}`{detail}",
        dir.display()
    );
    let remedy = format!(
        "unset {VARIABLE}, or set it, without quotes, to a folder with Tensile files for {processor}"
    );
    Err(Error::new(ErrorKind::NoKernels, message).with_remedy(remedy))
}

/// The data folders beside the library that exist, in the order in which rocBLAS prefers them.
fn folders(install: &Install, library: &Path) -> Vec<PathBuf> {
    let major = install
        .library_version(Library::Rocblas)
        .map(|version| version.major());
    let mut dirs = Vec::new();
    // Nix and Spack reach the library through a link.
    for file in [library.to_owned(), files::canonical(library)] {
        let Some(beside) = file.parent() else {
            continue;
        };
        // Debian puts the library's version in between, and two versions may be installed.
        let mut versions = files::folders(&beside.join("rocblas"), "");
        versions.sort_by_key(|dir| {
            crate::Version::within(files::name(dir)).map(|v| v.major()) != major
        });
        dirs.push(beside.join("library"));
        dirs.extend(beside.parent().map(|up| join(up, "rocblas/library")));
        dirs.push(join(beside, "rocblas/library"));
        dirs.extend(versions.iter().map(|dir| dir.join("library")));
    }
    dirs.retain(|dir| dir.is_dir());
    dirs
}

/// The folder that rocBLAS reads: the processor's own if there is one.
fn for_processor(dir: &Path, processor: &str) -> PathBuf {
    let modes = ["-xnack-", "-xnack+"].map(|mode| dir.join(format!("{processor}{mode}")));
    let own = Some(dir.join(processor)).filter(|dir| dir.is_dir());
    own.or_else(|| modes.into_iter().find(|dir| serves(dir, processor)))
        .unwrap_or_else(|| dir.to_owned())
}

fn serves(dir: &Path, processor: &str) -> bool {
    let has_index = |stem: &str| {
        let is_filled = |file: PathBuf| {
            file.metadata()
                .is_ok_and(|file| file.is_file() && file.len() > 0)
        };
        ["dat", "dat.zlib", "yaml"]
            .iter()
            .any(|extension| is_filled(dir.join(format!("{stem}.{extension}"))))
    };
    has_index(&format!("TensileLibrary_lazy_{processor}"))
        || has_index(&format!("TensileLibrary_{processor}"))
        // One index for all processors leaves it to the code objects to tell.
        || has_index("TensileLibrary") && files::names(dir).any(|name| processor_in(&name) == Some(processor))
}

fn processor_in(name: &str) -> Option<&str> {
    name[name.find("gfx")?..]
        .split(|c: char| !c.is_ascii_alphanumeric())
        .next()
}

/// The end of a message: which processors `dir` does serve.
fn offer(dir: &Path) -> String {
    let named: BTreeSet<_> = files::names(dir)
        .filter_map(|name| processor_in(&name).map(str::to_owned))
        .collect();
    let served: Vec<_> = named
        .into_iter()
        .filter(|p| serves(&for_processor(dir, p), p))
        .collect();
    if served.is_empty() {
        ", which has none for any GPU".into()
    } else {
        format!(", which has them for {}", served.join(", "))
    }
}
