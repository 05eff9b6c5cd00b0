//! Values as people type them.

use std::ffi::OsString;
use std::path::MAIN_SEPARATOR;

use rocmkit_sdk::{ErrorKind, Library, Platform, Source};

use crate::support::{BOTH, Tree, assert_says, runtime};

const ROOT: &str = "Jürgen's files/ROCm 7.2 (測試)";

fn assert_finds_root(tree: &Tree, value: &str) {
    for name in ["ROCM_PATH", "ROCM_HOME", "HIP_PATH"] {
        let install = tree
            .with(&[("HOME", "")])
            .variable(name, value)
            .find()
            .unwrap_or_else(|e| panic!("[{value}]: {e}"));
        assert_eq!(tree.roots(&install), [ROOT], "[{value}]");
        let expected = tree.path(&format!("{ROOT}/{}", runtime(tree.platform)));
        assert_eq!(
            install.library(Library::Hip).unwrap().as_os_str(),
            expected,
            "[{value}]"
        );
        assert_eq!(install.warnings(), [], "[{value}]");
    }
}

#[test]
fn every_spelling_of_a_root_gives_the_same_install() {
    for platform in BOTH {
        let tree = Tree::new(platform);
        let root = tree.rocm(ROOT).display().to_string();
        for folder in ["bin", "lib", "include/hip", "hip"] {
            tree.write(&format!("{ROOT}/{folder}/file"), "");
        }
        let (s, list) = (MAIN_SEPARATOR, if cfg!(windows) { ';' } else { ':' });
        let values = [
            root.clone(),
            format!("{root}{s}"),
            format!("{root}{s}{s}"),
            format!("  {root} \r\n"),
            format!("\"{root}\""),
            format!("'{root}'"),
            format!(" \"{root}{s}\" "),
            format!("{root}{list}"),
            format!("{list}{root}{list}{list}{root}{s}"),
            format!("\"{root}\"{list}\"{root}\""),
            format!("\"{root}{list}{root}\""),
            format!("{root}{s}bin"),
            format!("{root}{s}lib{s}"),
            format!("{root}{s}include"),
            format!("{root}{s}hip"),
            format!("{root}{s}bin{s}.."),
            format!("{root}/{}", runtime(platform)),
            format!("~/{ROOT}"),
            root.replace('\\', "/"),
        ];
        values
            .iter()
            .for_each(|value| assert_finds_root(&tree, value));
    }
}

#[cfg(windows)]
#[test]
fn letter_case_and_a_stray_quote_do_not_matter_on_windows() {
    let tree = Tree::new(Platform::Windows);
    let root = tree.rocm(ROOT).display().to_string();
    // Windows gives back the names' own case, and Wine the case that was asked for.
    let lower = |path: &std::path::Path| path.to_str().unwrap().to_lowercase();
    for value in [
        root.to_uppercase(),
        root.to_lowercase(),
        format!("{root}\\BIN"),
        format!("{root}\""),
        format!(r"\\?\{root}"),
    ] {
        let install = tree.search().variable("Rocm_Path", &value).find().unwrap();
        assert_eq!(
            lower(install.library(Library::Hip).unwrap()),
            lower(&tree.path(&format!("{ROOT}/bin/amdhip64_7.dll")))
        );
    }
    let install = tree
        .search()
        .variable("ROCM_PATH", format!("{root};{}", root.to_uppercase()))
        .find()
        .unwrap();
    assert_eq!(install.warnings(), []);
}

#[test]
fn dll_names_are_recognised_in_any_case() {
    let tree = Tree::new(Platform::Windows);
    let files =
        ["r/bin/AMDHIP64_7.DLL", "r/bin/HipRtc0715.Dll"].map(|name| tree.library(name, &[]));
    let install = tree.search().root(tree.path("r")).find().unwrap();
    assert_eq!(
        [Library::Hip, Library::Hiprtc].map(|l| install.library(l).unwrap().to_owned()),
        files
    );
}

#[cfg(unix)]
#[test]
fn links_and_odd_names_are_followed() {
    use std::os::unix::ffi::OsStrExt;

    let tree = Tree::new(Platform::Linux);
    tree.rocm(ROOT);
    assert_finds_root(&tree, tree.link("current", ROOT).to_str().unwrap());
    assert_finds_root(
        &tree,
        tree.link("libraries", &format!("{ROOT}/lib"))
            .to_str()
            .unwrap(),
    );

    for name in [&b"with:colon"[..], b"not-\xff-unicode"] {
        let root = tree.path("").join(std::ffi::OsStr::from_bytes(name));
        std::fs::rename(tree.rocm("plain"), &root).unwrap();
        assert_eq!(
            tree.search()
                .variable("ROCM_PATH", &root)
                .find()
                .unwrap()
                .roots(),
            [root]
        );
    }
}

#[test]
fn debians_library_folder_and_opt_rocm_without_links_lead_to_their_roots() {
    let tree = Tree::new(Platform::Linux);
    let folder = format!("debian/lib/{}-linux-gnu", std::env::consts::ARCH);
    tree.library(&format!("{folder}/libamdhip64.so.7"), &[]);
    assert_eq!(
        tree.roots(&tree.with(&[("ROCM_PATH", &folder)]).find().unwrap()),
        ["debian"]
    );
    tree.rocm("amd/core-7.14");
    tree.rocm("amd/core-10.0");
    assert_eq!(
        tree.roots(&tree.with(&[("ROCM_PATH", "amd")]).find().unwrap()),
        ["amd/core-10.0"]
    );
}

#[test]
fn a_program_may_keep_the_libraries_beside_itself() {
    let tree = Tree::new(Platform::Windows);
    let file = tree.library("game/amdhip64_7.dll", &[]);
    assert_eq!(
        tree.search()
            .root(tree.path("game"))
            .find()
            .unwrap()
            .library(Library::Hip)
            .unwrap(),
        file
    );
}

#[test]
fn an_empty_value_is_no_value() {
    let tree = Tree::new(Platform::Linux);
    tree.rocm("opt/rocm");
    for value in ["", " ", "\"\"", "''"] {
        let names = rocmkit_sdk::Search::variables().iter();
        let install = names
            .fold(tree.search(), |search, name| search.variable(name, value))
            .find()
            .unwrap();
        assert_eq!(
            (install.source(), install.warnings()),
            (&Source::System, &[][..]),
            "[{value}]"
        );
    }
}

#[test]
fn a_root_that_is_absent_has_the_systems_error_as_its_source() {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    fn source(
        error: &(impl std::error::Error + Send + Sync + UnwindSafe + RefUnwindSafe + Eq),
    ) -> Option<std::io::ErrorKind> {
        Some(error.source()?.downcast_ref::<std::io::Error>()?.kind())
    }
    let tree = Tree::new(Platform::HOST);
    let error = tree.with(&[("ROCM_PATH", "absent")]).find().unwrap_err();
    assert_says(&error, ErrorKind::BadSetting, &["does not exist"]);
    assert_eq!(source(&error.clone()), Some(std::io::ErrorKind::NotFound));
}

#[test]
fn a_relative_path_is_refused() {
    let tree = Tree::new(Platform::HOST);
    for value in [".", "src", "../rocm"] {
        for search in [
            tree.search().variable("ROCM_PATH", value),
            tree.search().root(value),
        ] {
            assert_says(
                &search.find().unwrap_err(),
                ErrorKind::BadSetting,
                &["working directory"],
            );
        }
    }
}

#[test]
fn each_path_reaches_the_compiler_as_one_argument() {
    let tree = Tree::new(Platform::Linux);
    for file in ["include/hip/hip_runtime.h", "amdgcn/bitcode/ocml.bc"] {
        tree.write(&format!("{ROOT}/{file}"), "");
    }
    tree.write("usr/include/rocblas/rocblas.h", "");
    tree.write("usr/include/stdlib.h", "");
    let install = tree
        .with(&[("ROCM_PATH", &format!("{ROOT}|usr"))])
        .find()
        .unwrap();
    let expected = [
        ("-I", format!("{ROOT}/include")),
        ("-idirafter", "usr/include".into()),
        ("--rocm-device-lib-path=", format!("{ROOT}/amdgcn/bitcode")),
    ];
    assert_eq!(
        install.compiler_args(),
        expected.map(|(option, path)| OsString::from(format!(
            "{option}{}",
            tree.path(&path).display()
        )))
    );
}
