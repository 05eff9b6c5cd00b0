//! Compiled programs on disk.
//!
//! Format 1 is a folder `v1` with a file `KEY.rkc` for each entry, where `KEY` is the XXH3-128 of
//! the inputs in hex. The file holds the magic `RKC1`, the XXH3-128 of the rest, and then fields,
//! each after its length as a `u64`: the key's 16 bytes, the code, the log, and each name expression
//! with its symbol. All numbers are little-endian.

use super::program::Output;
use crate::Result;
use crate::cache::{self, CacheOutcome};
use crate::error::invalid;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use twox_hash::XxHash3_128;

const VERSION: &str = "v1";
const MAGIC: &[u8] = b"RKC1";
const DEFAULT_LIMIT: u64 = 256 << 20;
/// A half-written file of this age was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

/// Where compiled programs are kept between runs.
///
/// An entry's key covers the source, every header that it may include, the options, the target and
/// the compiler. Processes can share a cache. A damaged entry is compiled again, and past the size
/// limit the entries that were used longest ago are removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Cache {
    folder: Option<PathBuf>,
    limit: Option<u64>,
}

impl Cache {
    /// The user's cache: `kernels` in `ROCMKIT_CACHE_DIR`, else in `rocmkit` in the system's folder
    /// for caches. Its limit is `ROCMKIT_CACHE_LIMIT`, else 256 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the entries below this folder instead.
    pub fn dir(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: Some(folder.into()),
            ..self
        }
    }

    /// Sets the limit to this many bytes.
    pub fn limit(self, bytes: u64) -> Self {
        Self {
            limit: Some(bytes),
            ..self
        }
    }

    /// Takes the output from the cache, or compiles and stores it. `key` gives the bytes of all the
    /// inputs, or the reason why they cannot be known.
    pub(super) fn get_or_compile(
        &self,
        key: impl Fn() -> Result<Vec<u8>, String>,
        compile: impl FnOnce() -> Result<Output>,
    ) -> Result<(Output, CacheOutcome)> {
        let limit = match (
            self.limit,
            rocmkit_sdk::cache::setting("ROCMKIT_CACHE_LIMIT"),
        ) {
            (Some(limit), _) => limit,
            (None, Some(text)) => parse_size(&text.to_string_lossy())?,
            (None, None) => DEFAULT_LIMIT,
        };
        if limit == 0 {
            return Ok((compile()?, CacheOutcome::Off));
        }
        let key = || key().map(|inputs| XxHash3_128::oneshot(&inputs));
        let (folder, before) = match self.entries().and_then(|folder| Ok((folder, key()?))) {
            Ok(place) => place,
            Err(reason) => return Ok((compile()?, CacheOutcome::NotStored(reason))),
        };
        let file = folder.join(format!("{before:032x}.rkc"));
        if let Some(output) = fs::read(&file)
            .ok()
            .and_then(|bytes| decode(&bytes, before))
        {
            // Mark the entry as used. Only eviction reads that time, so a failure is ignored and a
            // read-only cache still works.
            let entry = File::options().write(true).open(&file);
            let _ = entry.and_then(|entry| entry.set_modified(SystemTime::now()));
            return Ok((output, CacheOutcome::Hit));
        }
        let output = compile()?;
        let bytes = encode(&output, before);
        let stored = if key() != Ok(before) {
            Err("a header changed during the compilation".to_owned())
        } else if bytes.len() as u64 > limit {
            Err(format!(
                "{} bytes are more than the cache's limit of {limit}",
                bytes.len()
            ))
        } else {
            store(&folder, &file, &bytes, limit)
                .map_err(|error| format!("cannot write to {}: {error}", folder.display()))
        };
        Ok((
            output,
            stored.map_or_else(CacheOutcome::NotStored, |()| CacheOutcome::Stored),
        ))
    }

    fn entries(&self) -> Result<PathBuf, String> {
        let folder = self.folder.clone();
        Ok((folder.map_or_else(|| cache::folder("kernels"), Ok)?).join(VERSION))
    }
}

fn parse_size(text: &str) -> Result<u64> {
    let lower = text.to_ascii_lowercase();
    let (number, unit) = lower.split_at(
        lower
            .find(|c: char| !c.is_ascii_digit())
            .unwrap_or(lower.len()),
    );
    let shift = match unit.trim() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let size = number.parse::<u64>().ok().zip(shift);
    size.and_then(|(number, shift)| number.checked_mul(1 << shift))
        .ok_or_else(|| {
            invalid!("ROCMKIT_CACHE_LIMIT is {text:?}").with_remedy(
                "give a whole number of bytes, or one with K, M or G, or 0 for no cache",
            )
        })
}

fn encode(output: &Output, key: u128) -> Vec<u8> {
    let names = output
        .names
        .iter()
        .flat_map(|(name, symbol)| [name.as_bytes(), symbol.as_bytes()]);
    let key = key.to_le_bytes();
    let mut body = Vec::new();
    for field in [&key[..], &output.code, output.log.as_bytes()]
        .into_iter()
        .chain(names)
    {
        body.extend((field.len() as u64).to_le_bytes());
        body.extend(field);
    }
    [MAGIC, &XxHash3_128::oneshot(&body).to_le_bytes(), &body].concat()
}

/// Reads an entry. Returns `None` unless it is whole and is for `key`.
fn decode(bytes: &[u8], key: u128) -> Option<Output> {
    let (checksum, mut body) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    if XxHash3_128::oneshot(body) != u128::from_le_bytes(*checksum) {
        return None;
    }
    let mut fields = Vec::new();
    while let Some((len, rest)) = body.split_first_chunk() {
        let (field, rest) = rest.split_at_checked(u64::from_le_bytes(*len).try_into().ok()?)?;
        fields.push(field);
        body = rest;
    }
    let [stored_key, code, log, names @ ..] = &fields[..] else {
        return None;
    };
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let names = names
        .as_chunks()
        .0
        .iter()
        .map(|[name, symbol]| (text(name), text(symbol)));
    (*stored_key == key.to_le_bytes()).then(|| Output {
        code: code.to_vec(),
        log: text(log),
        names: names.collect(),
    })
}

fn store(folder: &Path, file: &Path, bytes: &[u8], limit: u64) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    cache::replace(file, bytes)?;
    evict(folder, file, limit)
}

/// Removes the least recently used entries until the rest fit `limit`. Other processes may be doing
/// the same, so a file that has gone, or cannot be removed, is skipped.
fn evict(folder: &Path, newest: &Path, limit: u64) -> io::Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let (path, Ok(metadata)) = (entry.path(), entry.metadata()) else {
            continue;
        };
        let used = metadata.modified()?;
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("rkc") => entries.push((path == newest, used, metadata.len(), path)),
            Some("draft") if used.elapsed().is_ok_and(|age| age > ABANDONED) => {
                let _ = fs::remove_file(path);
            }
            _ => {}
        }
    }
    entries.sort_unstable();
    let mut kept = 0;
    for (_, _, size, path) in entries.into_iter().rev() {
        kept += size;
        if kept > limit {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output() -> Output {
        Output {
            code: vec![1, 2],
            log: "w".into(),
            names: vec![("f<1>".into(), "_Z".into())],
        }
    }

    /// An entry as the first release wrote it, which every later one must read.
    #[test]
    fn format_1_is_read() {
        let entry = include_bytes!("../../tests/data/kernel-cache-v1.rkc");
        assert_eq!(decode(entry, 7), Some(output()));
        assert_eq!(encode(&output(), 7), entry);
    }

    #[test]
    fn any_damage_or_another_key_is_a_miss() {
        let entry = encode(&output(), 7);
        assert_eq!(decode(&entry, 8), None);
        for at in 0..entry.len() {
            let mut flipped = entry.clone();
            flipped[at] ^= 1;
            assert_eq!(
                (decode(&flipped, 7), decode(&entry[..at], 7)),
                (None, None),
                "byte {at}"
            );
        }
    }

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for (text, bytes) in [
            ("0", 0),
            ("1000", 1000),
            ("64k", 65536),
            ("2 MiB", 2 << 20),
            ("1GB", 1 << 30),
        ] {
            assert_eq!(parse_size(text).unwrap(), bytes);
        }
        for text in ["lots", "-1", "1.5G", "1,000", "99999999999G"] {
            assert!(parse_size(text).unwrap_err().to_string().contains(text));
        }
    }
}
