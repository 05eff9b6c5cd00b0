//! Host files, static libraries and offload binaries.

use rocmkit_object::ErrorKind::{Io, Malformed, NoMatch, Unsupported};
use rocmkit_object::{Binary, Format, select};

use crate::write::{self, SAMPLE, code, coff, elf, offload_binary, pe, set, static_library};
use crate::{assert_fails, target};

#[test]
fn every_format_gives_the_same_code_from_memory_and_from_a_file() {
    let (folder, gpu, expected) = (
        tempfile::tempdir().unwrap(),
        target("gfx1151"),
        code("gfx1151"),
    );
    for (name, bytes) in write::one_of_each() {
        assert_eq!(
            select(&bytes, &gpu).expect(&name).bytes(),
            expected,
            "{name}"
        );
        let path = folder.path().join(&name);
        std::fs::write(&path, &bytes).unwrap();
        assert_eq!(
            Binary::open(&path).unwrap().select(&gpu).unwrap()[0].bytes(),
            expected,
            "{name}"
        );
    }
}

#[test]
fn a_library_gives_an_image_from_each_bundle_that_has_one() {
    let row = write::row(&[SAMPLE, &write::bundle_for(&["gfx942"]), SAMPLE], 4096);
    let sections: &[write::Item] = &[
        (".text", b"CCOB"),
        (".hip_fatbin", &row),
        (".hipFatBinSegment", b"FPIH"),
    ];
    for (bytes, format) in [
        (elf(sections), Format::Elf),
        (pe(sections), Format::Pe),
        (coff(sections), Format::Coff),
    ] {
        let binary = Binary::parse(&bytes).unwrap();
        assert_eq!((binary.format(), binary.bundles().len()), (format, 3));
        let last = &binary.bundles()[2];
        assert_eq!(
            &bytes[last.offset() as usize..][..last.size() as usize],
            SAMPLE
        );
        assert_eq!(binary.select(&target("gfx942")).unwrap().len(), 3);
        assert_eq!(binary.select(&target("gfx1151")).unwrap().len(), 2);
    }
}

#[test]
fn embedded_code_is_found_among_stray_magic_numbers() {
    let (bare, plain) = (code("gfx1151"), write::bundle_for(&["gfx1151"]));
    let offload = offload_binary(1, &[("gfx1151", &bare)]);
    let strays = b"CCOB\x02\0\x01\0__CLANG_OFFLOAD_BUNDLE__\x7fELF";
    let embedded = [SAMPLE, &plain, &bare, &offload];
    let mut data = bare[..40].to_vec();
    for piece in embedded {
        data.extend([strays, piece].concat());
    }
    let sections: &[write::Item] = &[(".rodata", &data), (".hip_fatbin", &plain)];
    let library = static_library(&[("a.o", &elf(sections))]);
    for bytes in [elf(sections), pe(sections), coff(sections), library] {
        let binary = Binary::parse(&bytes).unwrap();
        assert_eq!(binary.bundles().len(), 1);
        let binary = binary.with_embedded().unwrap().with_embedded().unwrap();
        let found: Vec<_> = (binary.bundles()[1..].iter())
            .map(|bundle| &bytes[bundle.offset() as usize..][..bundle.size() as usize])
            .collect();
        assert!(found == embedded, "{:?}", binary.bundles());
        assert_eq!(binary.select(&target("gfx1151")).unwrap().len(), 5);
    }
}

#[test]
fn embedded_code_is_found_across_the_end_of_a_mebibyte() {
    for start in (1 << 20) - 2..=1 << 20 {
        let mut bytes = elf(&[]);
        bytes.resize(start, 0);
        bytes.extend(SAMPLE);
        let binary = Binary::parse(&bytes).unwrap().with_embedded().unwrap();
        let starts: Vec<_> = binary.bundles().iter().map(|it| it.offset()).collect();
        assert_eq!(starts, [start as u64]);
    }
}

#[test]
fn bundles_in_a_static_library_carry_their_members_names() {
    let object = elf(&[(".hip_fatbin", SAMPLE)]);
    let bytes = static_library(&[
        ("a.o", &object),
        ("host.o", &elf(&[])),
        ("lib.rmeta", b"rust"),
        ("b.o", &object),
    ]);
    let binary = Binary::parse(&bytes).unwrap();
    assert_eq!(
        binary
            .bundles()
            .iter()
            .map(|bundle| bundle.name().unwrap())
            .collect::<Vec<_>>(),
        ["a.o", "b.o"]
    );

    let bytes = static_library(&[("cut\x1b.o", &object[..100])]);
    assert_fails(Binary::parse(&bytes), Malformed, r"member `cut\u{1b}.o`");
    assert_fails(Binary::parse(b"!<thin>\n"), Unsupported, "thin archive");
}

#[test]
fn offload_binaries_are_grouped_until_a_target_repeats() {
    let [a, b] = ["gfx942", "gfx1151"].map(|id| offload_binary(1, &[(id, &code(id))]));
    let bytes = elf(&[(".llvm.offloading", &write::row(&[&a, &b, &a, &b], 8))]);
    let binary = Binary::parse(&bytes).unwrap();
    let shape: Vec<_> = binary
        .bundles()
        .iter()
        .map(|bundle| (bundle.entries().len(), bundle.size()))
        .collect();
    assert_eq!(shape, [(2, (a.len() + b.len()) as u64); 2]);
    assert_eq!(
        binary.bundles()[1].entries()[1].id(),
        "hip-amdgcn-amd-amdhsa--gfx1151"
    );
}

#[test]
fn an_offload_binarys_sizes_are_checked() {
    for version in [1, 2] {
        for (at, value, text) in [
            (8, 0, "too small"),
            (8, 1 << 20, "past the end"),
            (16, 1 << 20, "past the end"),
            (24, 0, "no entries"),
            (40, 1 << 20, "past the end"),
            (56, u64::MAX, "past the end"),
            (64, 0, "size of 0"),
        ] {
            let mut bytes = offload_binary(version, &[("gfx1151", b"code")]);
            set(&mut bytes, at, 8, value);
            assert_fails(Binary::parse(&bytes), Malformed, text);
        }
    }
}

#[test]
fn a_file_without_gpu_code_says_so() {
    assert_fails(
        select(&elf(&[(".text", b"\xc3")]), &target("gfx1151")),
        NoMatch,
        "no AMD GPU code at all",
    );
    assert_fails(
        Binary::parse(&elf(&[(".hip_fatbin", &[0; 64])])),
        Malformed,
        "empty or blank",
    );
    assert_fails(
        Binary::parse(b"#!/bin/sh\n"),
        Unsupported,
        "unknown format, which starts with \"#!/bin/sh",
    );
}

#[test]
fn a_path_that_is_no_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(Binary::open(folder.path()), Io, "not a regular file");
    assert_fails(
        Binary::open(folder.path().join("absent.so")),
        Io,
        "absent.so",
    );
}
