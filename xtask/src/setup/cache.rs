//! The per-user cache: each part is set up once, by one process at a time.

use std::fs::{self, File, TryLockError};
use std::path::{self, PathBuf};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use crate::paths;

/// Changes whenever the layout does.
const LAYOUT: &str = "xtask-1";

/// The cache's folder, which need not exist yet.
pub fn folder() -> Result<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let base = variable("XDG_CACHE_HOME")
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("there is no home folder for the cache: set XDG_CACHE_HOME")?;
    let folder = path::absolute(base)?.join("rocmkit").join(LAYOUT);
    ensure!(
        cfg!(windows) || !paths::text(&folder)?.contains([':', '"', '$']),
        "the cache {} cannot go on a library path, as it has one of :\"$ in its name. \
         Set XDG_CACHE_HOME to another folder.",
        folder.display()
    );
    Ok(folder)
}

/// Waits for the lock called `name`. It is released on drop, and when the process dies.
pub fn lock(name: &str) -> Result<File> {
    let locks = folder()?.join("locks");
    let file = fs::create_dir_all(&locks).and_then(|()| File::create(locks.join(name)));
    let file = file.with_context(|| format!("cannot write to {}", locks.display()))?;
    // The lock is asked for again only if it was refused: on Windows, a file that is locked a
    // second time waits for itself.
    let mut attempt = file.try_lock();
    if let Err(TryLockError::WouldBlock) = attempt {
        // Most holders only look, and are gone in a moment.
        thread::sleep(Duration::from_millis(200));
        attempt = file.try_lock();
    }
    match attempt {
        Ok(()) => Ok(()),
        Err(TryLockError::WouldBlock) => {
            eprintln!("Waiting for the set-up of {name}, which is under way");
            file.lock()
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
    .with_context(|| format!("cannot lock {name} in {}", locks.display()))?;
    Ok(file)
}

/// A piece of the cache's folder `name`. It counts as there only once it has been finished, from
/// the same `recipe`; deleting the folder starts it afresh.
pub struct Piece<'a> {
    pub name: &'a str,
    pub piece: &'a str,
    pub recipe: &'a str,
}

impl Piece<'_> {
    /// Runs `make`, which must cope with the remains of an interrupted run, unless the piece is
    /// there. Returns the folder.
    pub fn ensure(&self, make: impl FnOnce(&path::Path) -> Result<()>) -> Result<PathBuf> {
        let folder = folder()?.join(self.name);
        let stamp = folder.join(format!(".ready-{}", self.piece));
        let ready = || fs::read_to_string(&stamp).is_ok_and(|recipe| recipe == self.recipe);
        if !ready() {
            let _lock = lock(self.name)?;
            if !ready() {
                fs::create_dir_all(&folder)?;
                make(&folder).with_context(|| {
                    format!("cannot set up {}; running again resumes", folder.display())
                })?;
                paths::replace(&stamp, |new| Ok(fs::write(new, self.recipe)?))?;
            }
        }
        Ok(folder)
    }
}
