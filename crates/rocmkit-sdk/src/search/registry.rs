//! The Pythons in Windows' registry, where PEP 514 has each at `<company>\<tag>\InstallPath`.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use crate::Version;

const CURRENT_USER: isize = 0x8000_0001_u32 as i32 as isize;
const LOCAL_MACHINE: isize = 0x8000_0002_u32 as i32 as isize;
const KEY_ENUMERATE_SUB_KEYS: u32 = 8;
const RRF_RT_REG_SZ: u32 = 2;

#[link(name = "advapi32")]
unsafe extern "system" {
    fn RegOpenKeyExW(
        parent: isize,
        path: *const u16,
        options: u32,
        access: u32,
        key: *mut isize,
    ) -> i32;
    fn RegEnumKeyW(key: isize, index: u32, name: *mut u16, capacity: u32) -> i32;
    fn RegGetValueW(
        parent: isize,
        path: *const u16,
        name: *const u16,
        flags: u32,
        kind: *mut u32,
        data: *mut u16,
        bytes: *mut u32,
    ) -> i32;
    fn RegCloseKey(key: isize) -> i32;
}

/// The prefixes that are registered below `top`: the user's before the machine's, newest first.
pub(super) fn pythons(top: &str) -> Vec<PathBuf> {
    let mut prefixes = Vec::new();
    for hive in [CURRENT_USER, LOCAL_MACHINE] {
        for company in subkeys(hive, top) {
            let mut tags = subkeys(hive, &format!(r"{top}\{company}"));
            tags.sort_by_key(|tag| Reverse(Version::within(tag)));
            let prefix = |tag| default_value(hive, &format!(r"{top}\{company}\{tag}\InstallPath"));
            prefixes.extend(tags.iter().filter_map(prefix));
        }
    }
    prefixes
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

fn until_nul(text: &[u16]) -> &[u16] {
    text.split(|&unit| unit == 0).next().unwrap_or(text)
}

/// The names of the keys in a key. One that cannot be read counts as empty.
fn subkeys(hive: isize, path: &str) -> Vec<String> {
    let (path, mut key) = (wide(path), 0);
    // SAFETY: `path` ends in a NUL, and `key` is a valid place for the result.
    if unsafe { RegOpenKeyExW(hive, path.as_ptr(), 0, KEY_ENUMERATE_SUB_KEYS, &mut key) } != 0 {
        return Vec::new();
    }
    let name = |index| {
        // A key's name has at most 255 characters.
        let mut name = [0; 256];
        // SAFETY: the key is open, and `name` has the stated capacity.
        let status = unsafe { RegEnumKeyW(key, index, name.as_mut_ptr(), name.len() as u32) };
        (status == 0).then(|| String::from_utf16_lossy(until_nul(&name)))
    };
    let names = (0..).map_while(name).collect();
    // SAFETY: the key is open, and is not used again.
    unsafe { RegCloseKey(key) };
    names
}

fn default_value(hive: isize, path: &str) -> Option<PathBuf> {
    let (path, mut value) = (wide(path), vec![0u16; 32_768]);
    let mut bytes = size_of_val(&value[..]) as u32;
    let (path, data) = (path.as_ptr(), value.as_mut_ptr());
    // SAFETY: `path` ends in a NUL, and `data` has room for `bytes`.
    let status = unsafe {
        RegGetValueW(
            hive,
            path,
            null(),
            RRF_RT_REG_SZ,
            null_mut(),
            data,
            &mut bytes,
        )
    };
    (status == 0).then(|| OsString::from_wide(until_nul(&value)).into())
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::process::Command;

    #[test]
    fn registered_pythons_are_listed_newest_first() {
        let top = format!(r"Software\rocmkit-test-{}", std::process::id());
        let reg = |verb: &str, key: &str, more: &[&str]| {
            let mut reg = Command::new("reg");
            reg.args([verb, &format!(r"HKCU\{top}{key}"), "/f"]);
            assert!(reg.args(more).output().unwrap().status.success());
        };
        let (old, new) = (r"D:\old", r"D:\new Pythön");
        reg("add", r"\PythonCore\3.9\InstallPath", &["/ve", "/d", old]);
        reg("add", r"\PythonCore\3.12\InstallPath", &["/ve", "/d", new]);
        reg("add", r"\PyLauncher\Uninstalled", &[]);
        let found = super::pythons(&top);
        reg("delete", "", &[]);
        assert_eq!(found, [new, old].map(Path::new));
        assert!(super::pythons(&top).is_empty());
    }
}
