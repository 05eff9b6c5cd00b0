//! Version numbers, and where they are read from.

use rocmkit_sdk::{ErrorKind, Library, Platform, Version};

use crate::support::Tree;

fn parse(text: &str) -> Version {
    text.parse().unwrap()
}

#[test]
fn hip_versions_parse_and_sort_by_their_numbers() {
    let texts = [
        "6.4.43484",
        "7.0.51831",
        "7.1.25424-4179531dcd",
        "7.14.60850",
        "7.15.26333-0000000",
        "7.99",
        "10.0",
    ];
    let versions = texts.map(parse);
    let numbers = [
        (6, 4, 43484),
        (7, 0, 51831),
        (7, 1, 25424),
        (7, 14, 60850),
        (7, 15, 26333),
        (7, 99, 0),
        (10, 0, 0),
    ];
    assert_eq!(versions.map(|v| (v.major(), v.minor(), v.patch())), numbers);
    assert!(versions.is_sorted_by(|a, b| a < b));
    assert_eq!(Version::from_hip(60_342_134), parse("6.3.42134"));
    assert_eq!(Version::from_hip(71_460_850), parse("7.14.60850"));
}

#[test]
fn wheel_versions_lose_their_endings() {
    for text in [
        "7.10.0",
        "7.10.0rc0",
        "7.10.0a20251124",
        "7.10.0.dev0+abc",
        " 7.10.0-12\n",
    ] {
        assert_eq!(parse(text).to_string(), "7.10.0");
    }
    assert_eq!(parse("7.10rc1.5").to_string(), "7.10");
}

#[test]
fn other_text_is_refused() {
    for text in ["", "latest", ".7", "-1", "99999999999.0", "７.２"] {
        assert_eq!(
            text.parse::<Version>().unwrap_err().kind(),
            ErrorKind::BadVersion,
            "{text}"
        );
    }
}

#[test]
fn a_hip_from_the_future_is_accepted() {
    for (file, version) in [
        ("r/lib/libamdhip64.so.7", [7, 99, 1]),
        ("r/lib/libamdhip64.so.12", [12, 0, 5]),
    ] {
        let tree = Tree::new(Platform::Linux);
        let file = tree.library(file, &[]);
        tree.hip_version("r/share/hip/version", version);
        let install = tree.search().root(tree.path("r")).find().unwrap();
        assert_eq!(
            install.hip_version(),
            Some(Version::new(version[0], version[1], version[2]))
        );
        assert_eq!(
            (install.require(Library::Hip).unwrap(), install.warnings()),
            (&*file, &[][..])
        );
    }
}

#[test]
fn a_version_file_is_read_as_an_editor_saves_it() {
    let tree = Tree::new(Platform::Linux);
    tree.library("r/lib/libamdhip64.so.7", &[]);
    tree.write("r/.info/version", "\u{feff}7.2.1-81\r\n");
    tree.write(
        "r/share/hip/version",
        b"\xef\xbb\xbfHIP_VERSION_MAJOR=7\r\n# \xa9 in Latin-1\r\nHIP_VERSION_MINOR=2\r\n",
    );
    let install = tree.search().root(tree.path("r")).find().unwrap();
    assert_eq!(install.rocm_version(), Some(Version::new(7, 2, 1)));
    assert_eq!(install.hip_version(), Some(Version::new(7, 2, 0)));
}

#[test]
fn a_version_file_of_another_runtime_is_not_believed() {
    let tree = Tree::new(Platform::Linux);
    tree.rocm("usr");
    tree.hip_version("usr/share/hip/version", [5, 7, 31921]);
    assert_eq!(
        tree.search()
            .find()
            .unwrap()
            .hip_version()
            .unwrap()
            .to_string(),
        "7"
    );
}

#[test]
fn library_versions_come_from_headers_or_else_from_names() {
    let tree = Tree::new(Platform::Windows);
    for name in [
        "hiprtc07013",
        "amd_comgr_3",
        "rocblas",
        "rocrand",
        "rocfft",
        "MIOpen",
    ] {
        tree.library(&format!("r/bin/{name}.dll"), &[]);
    }
    tree.write("r/include/rocblas/internal/rocblas-version.h", "#define ROCBLAS_VERSION_H\n#define ROCBLAS_VERSION_MAJOR   5\n#define ROCBLAS_VERSION_MINOR   2\n#define ROCBLAS_VERSION_PATCH   1\n");
    tree.write(
        "r/include/rocrand/rocrand_version.h",
        "#define ROCRAND_VERSION_H_\n#define ROCRAND_VERSION 400203\n",
    );
    tree.write("r/include/rocfft/rocfft-version.h", "#define rocfft_version_major 1\n#define rocfft_version_minor 0\n#define rocfft_version_patch 36\n");
    let install = tree.search().root(tree.path("r")).find().unwrap();
    let libraries = [
        Library::Hiprtc,
        Library::Comgr,
        Library::Rocblas,
        Library::Rocrand,
        Library::Rocfft,
        Library::Miopen,
    ];
    let versions = libraries.map(|l| {
        install
            .library_version(l)
            .map_or("none".into(), |v| v.to_string())
    });
    assert_eq!(versions, ["7.13", "3", "5.2.1", "4.2.3", "1.0.36", "none"]);
}
