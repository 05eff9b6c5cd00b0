//! Options that change what the compiler reads, or what it gives.

use crate::support::assert_error;
use crate::{compile, gfx1151};
use rocmkit::hiprtc::CacheOutcome::{Hit, Stored};
use rocmkit::hiprtc::{Cache, Program};
use rocmkit::{ErrorKind, Result};
use std::fs;

const SOURCE: &str = "extern \"C\" __global__ void NAME() {}";

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn a_forced_header_is_in_the_key() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (outer, inner) = (folder.path().join("outer.h"), folder.path().join("inner.h"));
    fs::write(&outer, "#include \"inner.h\"").unwrap();
    let program = Program::new(SOURCE).cache(Cache::new().dir(folder.path()));
    for program in [
        (program.clone().option("-include")).option(outer.to_str().unwrap()),
        (program.clone()).option(format!("-Wp,-include,{}", outer.display())),
        program.include_dir(folder.path()).option("-includeouter.h"),
    ] {
        for name in ["one", "two"] {
            fs::write(&inner, format!("#define NAME {name}")).unwrap();
            assert_eq!(compile(&program)?, (Stored, name.into()));
            assert_eq!(compile(&program)?, (Hit, name.into()));
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn a_file_that_is_an_options_value_is_in_the_key() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("list");
    let program = Program::new(SOURCE)
        .option(format!("-fsanitize-ignorelist={}", list.display()))
        .cache(Cache::new().dir(folder.path()));
    for (text, outcome) in [("fun:a", Stored), ("fun:a", Hit), ("fun:b", Stored)] {
        fs::write(&list, text).unwrap();
        assert_eq!(compile(&program)?.0, outcome);
    }
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn an_option_that_leaves_no_code_is_an_error() {
    let program = Program::new(SOURCE).option("-fgpu-rdc").cache(None);
    assert_error(
        program.compile(&gfx1151()),
        ErrorKind::Compilation,
        "`-fgpu-rdc`",
    );
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn an_option_that_changes_the_target_is_an_error() -> Result<()> {
    let program = |target| Program::new(SOURCE).option(format!("--offload-arch={target}"));
    assert_eq!(compile(&program("gfx1151").cache(None))?.1, "NAME");
    let other = compile(&program("gfx942").cache(None));
    assert_error(other, ErrorKind::InvalidArgument, "for gfx942");
    Ok(())
}
