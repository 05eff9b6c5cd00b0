//! `rocmkit inspect` and `rocmkit extract`.

mod extract;
mod inspect;
#[cfg(not(windows))]
mod llvm;
#[path = "../../../../rocmkit-object/tests/formats/write.rs"]
pub mod write;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A folder in which the command runs.
struct Folder(tempfile::TempDir);

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[write::Item]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), bytes).unwrap();
        }
        folder
    }

    fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn rocmkit(&self, args: &[&str]) -> Outcome {
        self.rocmkit_with(args, &[])
    }

    fn rocmkit_with(&self, args: &[&str], variables: &[(&str, &Path)]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rocmkit"));
        command
            .env_remove("ROCM_KPACK_PATH")
            .env_remove("ROCM_KPACK_PATH_PREFIX");
        let output = command
            .args(args)
            .envs(variables.iter().copied())
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome {
            code: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    /// The names and contents of the files in a subfolder.
    fn files(&self, subfolder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.join(subfolder))
            .unwrap()
            .map(Result::unwrap);
        entries
            .map(|entry| {
                (
                    entry.file_name().into_string().unwrap(),
                    fs::read(entry.path()).unwrap(),
                )
            })
            .collect()
    }
}

impl Outcome {
    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self
    }

    #[track_caller]
    fn fails_with(self, text: &str) -> Self {
        assert_eq!(self.code, 1, "{}", self.stderr);
        assert!(
            self.stderr.contains(text),
            "`{text}` is not in: {}",
            self.stderr
        );
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
