//! A user's program, on a machine with no ROCm (`no-rocm`) or with ROCm and no GPU (`no-gpu`),
//! or with a later release (`later`).

#[cfg(feature = "later")]
mod later;

use rocmkit::hiprtc::Program;
use rocmkit::{Device, ErrorKind, Result};

const _: () = assert!(rocmkit::sys::BINDINGS_GENERATED == cfg!(feature = "generated"));

fn main() {
    let (kind, words) = match std::env::args().nth(1).as_deref() {
        Some("no-rocm") => (ErrorKind::NotInstalled, "ROCm"),
        Some("no-gpu") => (ErrorKind::NoDevice, "GPU"),
        #[cfg(feature = "later")]
        Some("later") => return later::call(),
        other => panic!("{other:?} is neither no-rocm nor no-gpu"),
    };
    let fails = |what: &str, result: Result<()>| {
        let error = result.expect_err(what);
        println!("{what}: {error}");
        assert_eq!(error.kind(), kind, "{what}");
        assert!(
            error.to_string().contains(words),
            "{what} does not say what is missing"
        );
        assert!(error.remedy().is_some(), "{what} does not say what to do");
    };

    // Twice, as a failed first use must leave nothing half set up.
    for _ in 0..2 {
        fails("Device::new", Device::new(0).map(drop));
    }

    // hipRTC needs ROCm, and no GPU.
    let program = Program::new("extern \"C\" __global__ void nothing() {}").cache(None);
    let compiled = program.compile(&"gfx1151".parse().unwrap());
    match kind {
        ErrorKind::NotInstalled => fails("Program::compile", compiled.map(drop)),
        _ => assert!(compiled.unwrap().bytes().starts_with(b"\x7fELF")),
    }
}

/// Must not compile, since the feature `gpu-sort` is off.
#[cfg(feature = "calls-sort")]
pub fn sort(stream: &rocmkit::Stream, keys: &mut rocmkit::Buffer<u32>) -> Result<()> {
    stream.sort(keys)
}
