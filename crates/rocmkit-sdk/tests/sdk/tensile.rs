//! The check that keeps rocBLAS from aborting.

use rocmkit_sdk::{Error, ErrorKind, Platform, Search};

use crate::support::{Tree, assert_says};

/// An empty map, in MessagePack.
const EMPTY_INDEX: &[u8] = b"\x80";

/// A compressed bundle, whose header says that it has 32 bytes.
const CODE: &[u8] = b"CCOB\x02\0\x01\0\x20\0\0\0\0\x10\0\0hashhashcontents";

fn tree_with(files: &[&str]) -> Tree {
    let tree = Tree::new(Platform::Linux);
    tree.rocm("usr");
    tree.library("usr/lib/librocblas.so.5", &[]);
    for file in files {
        let content = if file.ends_with("co") {
            CODE
        } else {
            EMPTY_INDEX
        };
        tree.write(&format!("usr/lib/rocblas/{file}"), content);
    }
    tree
}

fn check(search: Search, target: &str) -> Result<(), Error> {
    search
        .find()
        .unwrap()
        .check_rocblas(&target.parse().unwrap())
}

#[test]
fn every_form_of_the_data_is_accepted_for_its_own_gpu_alone() {
    let forms: [&[&str]; 10] = [
        &["library/gfx90a-strict/TensileLibrary_lazy_gfx90a-strict.dat"],
        &[
            "library/gfx90a-xnack-/TensileLibrary_lazy_gfx90a.dat",
            "library/gfx90a/readme",
        ],
        &["library/TensileLibrary_lazy_gfx90a.dat"],
        &["library/TensileLibrary_lazy_gfx90a.dat.zlib"],
        &["library/TensileLibrary_gfx90a.yaml"],
        &[
            "library/TensileLibrary.dat",
            "library/Kernels.so-000-gfx90a-xnack-.hsaco",
        ],
        &["library/gfx90a/TensileLibrary_lazy_gfx90a.dat"],
        &["library/gfx90a-xnack-/TensileLibrary_lazy_gfx90a.dat"],
        &["5.2.0/library/TensileLibrary_lazy_gfx90a.dat"],
        &[
            "5/library/TensileLibrary_lazy_gfx90a.dat",
            "6/library/TensileLibrary_lazy_gfx900.dat",
        ],
    ];
    for files in forms {
        let tree = tree_with(files);
        assert_eq!(
            check(tree.search(), "gfx90a:sramecc+:xnack-"),
            Ok(()),
            "{files:?}"
        );
        let words = [
            "no kernels for gfx900",
            "has them for gfx90a",
            "built for gfx900",
        ];
        assert_says(
            &check(tree.search(), "gfx900").unwrap_err(),
            ErrorKind::NoKernels,
            &words,
        );
    }
}

#[test]
fn data_that_rocblas_would_not_use_is_refused() {
    let forms: [&[&str]; 3] = [
        &[],
        &["library/Kernels.so-000-gfx1151.hsaco"],
        // rocBLAS enters the processor's folder if there is one, and does not come back.
        &[
            "library/TensileLibrary_lazy_gfx1151.dat",
            "library/gfx1151/readme",
        ],
    ];
    for files in forms {
        assert_says(
            &check(tree_with(files).search(), "gfx1151").unwrap_err(),
            ErrorKind::NoKernels,
            &["gfx1151"],
        );
    }
    let tree = tree_with(&[]);
    tree.write(
        "usr/lib/rocblas/library/TensileLibrary_lazy_gfx1151.dat",
        "",
    );
    assert_says(
        &check(tree.search(), "gfx1151").unwrap_err(),
        ErrorKind::NoKernels,
        &["none for any GPU"],
    );
}

#[test]
fn the_variable_replaces_the_folder_and_is_taken_as_rocblas_takes_it() {
    const NAME: &str = "ROCBLAS_TENSILE_LIBPATH";
    let tree = tree_with(&["library/TensileLibrary_lazy_gfx1100.dat"]);
    tree.write("own/TensileLibrary_lazy_gfx1151.dat", EMPTY_INDEX);
    tree.write("own/gfx1201/TensileLibrary_lazy_gfx1201.dat", EMPTY_INDEX);
    let search = tree.with(&[(NAME, "own")]);
    assert_eq!(check(search.clone(), "gfx1151"), Ok(()));
    assert_eq!(check(search.clone(), "gfx1201"), Ok(()));
    assert_says(
        &check(search, "gfx1100").unwrap_err(),
        ErrorKind::NoKernels,
        &[NAME, "gfx1151, gfx1201"],
    );

    let quoted = tree
        .search()
        .variable(NAME, format!("\"{}\"", tree.path("own").display()));
    assert_says(
        &check(quoted, "gfx1151").unwrap_err(),
        ErrorKind::NoKernels,
        &["not a folder", "without quotes"],
    );
}

#[test]
fn with_wheels_the_remedy_is_the_device_wheel() {
    let tree = Tree::new(Platform::Windows);
    tree.rocm("v/Lib/site-packages/_rocm_sdk_core");
    let search = tree.with(&[("VIRTUAL_ENV", "v")]);
    assert_says(
        &check(search.clone(), "gfx1151").unwrap_err(),
        ErrorKind::Missing,
        &["rocm[libraries]"],
    );
    tree.library(
        "v/Lib/site-packages/_rocm_sdk_libraries/bin/rocblas.dll",
        &[],
    );
    assert_says(
        &check(search, "gfx1151").unwrap_err(),
        ErrorKind::NoKernels,
        &["rocm-sdk-device-gfx1151"],
    );
}

/// To rocBLAS, an empty value is a folder with nothing in it.
#[test]
fn the_variable_is_read_when_the_check_is_made_and_may_not_be_empty() {
    crate::support::in_own_process(|tree| {
        let (rocblas, data) = if cfg!(windows) {
            ("r/bin/rocblas.dll", "r/bin")
        } else {
            ("r/lib/librocblas.so.5", "r/lib")
        };
        tree.library(rocblas, &[]);
        tree.write(
            &format!("{data}/rocblas/library/TensileLibrary_lazy_gfx1151.dat"),
            EMPTY_INDEX,
        );
        let install = Search::new().root(tree.rocm("r")).find().unwrap();
        // SAFETY: this test is alone in its process.
        unsafe { std::env::set_var("ROCBLAS_TENSILE_LIBPATH", "") };
        let error = install
            .check_rocblas(&"gfx1151".parse().unwrap())
            .unwrap_err();
        assert_says(
            &error,
            ErrorKind::NoKernels,
            &["unset ROCBLAS_TENSILE_LIBPATH"],
        );
    });
}

#[test]
fn the_folder_of_the_other_xnack_mode_does_not_serve() {
    let tree = tree_with(&["library/gfx90a-xnack-/TensileLibrary_lazy_gfx90a.dat"]);
    let error = check(tree.search(), "gfx90a:xnack+").unwrap_err();
    assert_says(&error, ErrorKind::NoKernels, &["no kernels for gfx90a"]);
}

#[test]
fn a_build_without_tensile_can_skip_the_check() {
    const NAME: &str = "ROCMKIT_SKIP_TENSILE_CHECK";
    let tree = tree_with(&[]);
    let error = check(tree.search().variable(NAME, "0"), "gfx1151").unwrap_err();
    assert_says(&error, ErrorKind::NoKernels, &[NAME]);
    assert_eq!(check(tree.search().variable(NAME, "1"), "gfx1151"), Ok(()));
}

#[test]
fn each_file_is_named_if_it_is_missing_or_cut_anywhere() {
    // `{"a": {"type": "Placeholder", "value": "Part"}}`, and `{"solutions": [300, 1.0]}`.
    let index = b"\x81\xa1a\x82\xa4type\xabPlaceholder\xa5value\xa4Part";
    let part = b"\x81\xa9solutions\x92\xcd\x01\x2c\xca\x3f\x80\0\0";
    let files: [(&str, &[u8], &str); 4] = [
        ("TensileLibrary_lazy_gfx1151.dat", index, "gfx1151"),
        ("Part.dat", part, "Part"),
        ("Part_gfx1151.hsaco", CODE, "Part"),
        ("Kernels.so-000-gfx1151.hsaco", CODE, "Kernels"),
    ];
    let tree = tree_with(&[]);
    let write =
        |name: &str, bytes: &[u8]| tree.write(&format!("usr/lib/rocblas/library/{name}"), bytes);
    write("Part_gfx1100.hsaco", b"another GPU's");
    for (name, bytes, _) in files {
        write(name, bytes);
    }
    let install = tree.search().find().unwrap();
    let check = || install.check_rocblas(&"gfx1151".parse().unwrap());
    for (name, bytes, word) in files {
        assert_eq!(check(), Ok(()));
        for len in 1..bytes.len() {
            write(name, &bytes[..len]);
            assert_says(
                &check().unwrap_err(),
                ErrorKind::NoKernels,
                &[name, "cut short"],
            );
        }
        std::fs::remove_file(write(name, b"")).unwrap();
        assert_says(&check().unwrap_err(), ErrorKind::NoKernels, &[word]);
        write(name, bytes);
    }
}
