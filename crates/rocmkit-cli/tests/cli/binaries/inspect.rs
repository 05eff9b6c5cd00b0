//! The listing, the verdict and the JSON.

use serde_json::json;

use super::Folder;
use super::write::{self, SAMPLE, bundle, bundle_for, code, id};

#[test]
fn a_mangled_name_is_also_given_as_in_the_source() {
    let mut code = code("gfx1151");
    while let Some(at) = code.windows(5).position(|name| name == b"scale") {
        code[at..][..5].copy_from_slice(b"_Z1fi");
    }
    let folder = Folder::with(&[("a.co", &code)]);
    let listing = folder
        .rocmkit(&["inspect", "a.co", "--kernels"])
        .ok()
        .stdout;
    assert!(
        listing.contains("  _Z1fi(") && listing.contains(" = f(int)\n"),
        "{listing}"
    );
}

#[test]
fn the_listing_names_targets_and_kernels() {
    let folder = Folder::with(&[("app", &write::elf(&[(".hip_fatbin", SAMPLE)]))]);
    let listing = folder.rocmkit(&["inspect", "app"]).ok().stdout;
    for text in [
        "app: ELF file, 1 bundle, 5 targets",
        "zstd (v3)",
        "\ngfx90a:xnack+ ",
        "\ngfx11-generic ",
    ] {
        assert!(listing.contains(text), "{listing}");
    }
    let listing = folder.rocmkit(&["inspect", "app", "--kernels"]).ok().stdout;
    assert_eq!(
        listing.matches("scale(4 bytes, pointer, 4 bytes)").count(),
        5,
        "{listing}"
    );

    let listing = folder
        .rocmkit(&["inspect", "app", "--kernels", "--arch", "gfx1100"])
        .ok()
        .stdout;
    assert_eq!(
        listing.matches("stage(1 byte, 24 bytes, pointer)").count(),
        1,
        "{listing}"
    );
    assert!(
        listing.contains("loads gfx11-generic") && listing.ends_with("gfx1100 can run it.\n"),
        "{listing}"
    );
}

#[test]
fn code_that_a_program_embeds_is_listed() {
    let mixed = write::elf(&[(".hip_fatbin", SAMPLE), (".rodata", SAMPLE)]);
    let folder = Folder::with(&[
        ("app", &write::elf(&[(".rodata", SAMPLE)])),
        ("mixed", &mixed),
    ]);
    for (args, words) in [
        (
            &["inspect", "app", "--arch", "gfx1151"][..],
            "gfx1151 can run it",
        ),
        (&["inspect", "mixed"], "1 bundle, 5 targets"),
        (&["inspect", "mixed", "--embedded"], "2 bundles, 5 targets"),
    ] {
        let listing = folder.rocmkit(args).ok().stdout;
        assert!(listing.contains(words), "{listing}");
    }
}

#[test]
fn the_json_has_exactly_the_documented_keys() {
    let plain = bundle_for(&["gfx942", "gfx1151"]);
    let folder = Folder::with(&[("a.co", &plain)]);
    let entry = |target: &str, selected| json!({"id": id(target), "target": target, "size": code(target).len(), "selected": selected, "kernels": null});
    let host = json!({"id": "host-x86_64-unknown-linux-gnu-", "target": null, "size": 0, "selected": false, "kernels": null});
    let expected = json!({
        "format_version": 1,
        "file": "a.co",
        "format": "bundle",
        "targets": ["gfx942", "gfx1151"],
        "kpack": null,
        "bundles": [{
            "index": 0, "name": null, "format": "plain", "compression": null, "offset": 0, "size": plain.len(),
            "error": null, "entries": [host, entry("gfx942", false), entry("gfx1151", true)],
        }],
        "device": {"target": "gfx1151", "runs": "all", "reason": null},
    });
    assert_eq!(
        folder
            .rocmkit(&["inspect", "a.co", "--json", "--arch", "gfx1151"])
            .ok()
            .json(),
        expected
    );
}

#[test]
fn a_gpu_that_cannot_run_it_is_told_why() {
    let folder = Folder::with(&[("a.co", &bundle_for(&["gfx90a:xnack+", "gfx1151"]))]);
    let reason = "there is code for gfx90a:xnack+, gfx1151; gfx90a:xnack+ needs a GPU with xnack+";
    let text = folder
        .rocmkit(&["inspect", "a.co", "--arch", "gfx90a:sramecc+:xnack-"])
        .fails_with(reason);
    assert!(text.stdout.contains("gfx90a:sramecc+:xnack- cannot run it"));
    let json = folder
        .rocmkit(&["inspect", "a.co", "--json", "--arch=gfx90a:xnack-"])
        .fails_with(reason)
        .json();
    assert_eq!(json["device"]["runs"], "none");
    assert!(json["device"]["reason"].as_str().unwrap().ends_with(reason));
}

#[test]
fn a_gpu_that_can_run_part_of_it_is_told_which_part_it_cannot() {
    let folder = Folder::with(&[("a.co", &[SAMPLE, &bundle_for(&["gfx942"])].concat())]);
    let listing = folder
        .rocmkit(&["inspect", "a.co", "--arch", "gfx1151"])
        .ok()
        .stdout;
    assert!(
        listing.contains("can run only 1 of its 2 bundles; bundle 1: no code for gfx1151"),
        "{listing}"
    );
    assert_eq!(
        folder
            .rocmkit(&["inspect", "a.co", "--arch", "gfx1151", "--json"])
            .json()["device"]["runs"],
        "some"
    );
}

#[test]
fn the_verdict_rests_on_the_code_and_not_on_its_label() {
    let cut = bundle(&[(&id("gfx1151"), &code("gfx1151")[..2000])]);
    let folder = Folder::with(&[
        ("cut", &cut),
        ("rdc", &bundle(&[(&id("gfx1151"), b"BC\xc0\xde")])),
    ]);
    folder.rocmkit(&["inspect", "cut"]).ok();
    folder
        .rocmkit(&["inspect", "cut", "--arch", "gfx1151"])
        .fails_with("truncated");
    folder
        .rocmkit(&["inspect", "rdc", "--arch", "gfx1151"])
        .fails_with("bitcode");
    let json = folder
        .rocmkit(&["inspect", "cut", "--kernels", "--json"])
        .fails_with("bundle 0")
        .json();
    assert!(
        json["bundles"][0]["error"]
            .as_str()
            .unwrap()
            .contains("truncated")
    );
}

#[test]
fn bad_arguments_and_files_are_named() {
    let folder = Folder::with(&[("notes.txt", b"hello"), ("host", &write::elf(&[]))]);
    let absent = folder.rocmkit(&["inspect", "absent"]).fails_with("absent");
    assert_eq!(absent.stderr.matches("(os error 2)").count(), 1);
    folder
        .rocmkit(&["inspect", "notes.txt"])
        .fails_with("notes.txt: unknown format");
    assert!(
        folder
            .rocmkit(&["inspect", "host"])
            .ok()
            .stdout
            .contains("no GPU code")
    );
    let outcome = folder.rocmkit(&["inspect", "host", "--arch", "gfx11"]);
    assert!(
        outcome.code == 2 && outcome.stderr.contains("`gfx11` is not a GPU target"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn names_from_the_file_put_no_control_character_on_the_terminal() {
    let mut object = code("gfx1151");
    // The five bytes of the kernel's name in the metadata, after their MessagePack marker.
    let at = object
        .windows(6)
        .position(|bytes| bytes == b"\xa5scale")
        .unwrap();
    object[at + 1..at + 6].copy_from_slice("\x1b\u{9b}\x7fx".as_bytes());
    let member = bundle(&[("odd\x1b]0;x\x07", b"x"), (&id("gfx1151"), &object)]);
    let split = write::split_library(write::elf, ".rocm_kpack_ref", "\x1b", "\x1b[2J\r@GFXARCH@");
    let folder = Folder::with(&[
        (
            "a",
            &write::static_library(&[("\x1b[2J\u{202e}.o", &member)]),
        ),
        ("b", &split),
    ]);

    for file in ["a", "b"] {
        for args in [
            "inspect --kernels",
            "inspect --kernels --json",
            "inspect --arch gfx942",
            "extract -o out",
        ] {
            let outcome = folder.rocmkit(&args.split(' ').chain([file]).collect::<Vec<_>>());
            let all = outcome.stdout + &outcome.stderr;
            assert!(
                !all.is_empty() && all.chars().all(|c| matches!(c, '\n' | ' '..='~')),
                "{all:?}"
            );
        }
    }
    let json = folder
        .rocmkit(&["inspect", "a", "--kernels", "--json"])
        .ok()
        .json();
    assert_eq!(
        json["bundles"][0]["entries"][1]["kernels"][0]["name"],
        "\x1b\u{9b}\x7fx"
    );
}
