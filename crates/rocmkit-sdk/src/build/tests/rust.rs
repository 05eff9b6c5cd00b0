//! The choice of toolchain and target for kernels in Rust, among toolchains that are shell scripts.

use std::fs;

use super::{Machine, assert_fails};
use crate::ErrorKind::{BadSetting, Build, Missing};
use crate::build::RustKernels;
use crate::build::script::Script;

impl Machine {
    /// Has rustup and a stable toolchain.
    fn with_rustup() -> Self {
        let machine = Self::new();
        let root = machine.path("").display().to_string();
        machine.program(
            "bin/rustup",
            &format!("test -f \"{root}$3/bin/rustc\" && echo \"{root}$3/bin/rustc\""),
        );
        machine.program("bin/cargo", "");
        machine.toolchain("stable");
        machine
    }

    fn with_nightly() -> Self {
        let machine = Self::with_rustup();
        machine.toolchain("nightly");
        machine.rust_src("nightly");
        machine
    }

    fn toolchain(&self, name: &str) {
        let unstable = if name == "stable" { "exit 1" } else { "" };
        let answers = format!(
            "case \"$*\" in -Z*) {unstable};; *sysroot) echo '{}';; *) echo gfx90a gfx942 gfx1151 gfx11-generic;; esac",
            self.path(name).display()
        );
        self.program(&format!("{name}/bin/rustc"), &answers);
        self.program(&format!("{name}/bin/cargo"), "");
    }

    fn rust_src(&self, toolchain: &str) {
        fs::create_dir_all(
            self.path(toolchain)
                .join("lib/rustlib/src/rust/library/core"),
        )
        .unwrap();
    }

    fn under(&self, toolchain: &str, variables: &[(&str, &str)]) -> Script {
        let mut script = self.script(variables);
        script.variables.insert(
            "RUSTC".into(),
            self.path(toolchain).join("bin/rustc").into(),
        );
        script
    }
}

fn passed_on<'a>(script: &'a Script, name: &str) -> Option<&'a str> {
    script
        .instructions
        .iter()
        .find_map(|line| line.strip_prefix(&format!("rustc-env={name}=")))
}

#[test]
fn a_missing_nightly_or_source_says_what_to_install() {
    let (machine, kernels) = (Machine::with_rustup(), RustKernels::new().target("gfx1151"));
    let configure = |variables| kernels.configure_in(&mut machine.under("stable", variables));
    assert_fails(
        configure(&[]),
        Missing,
        "run `rustup toolchain install nightly --component rust-src`",
    );
    assert_fails(
        configure(&[("ROCMKIT_RUST_TOOLCHAIN", "stable")]),
        BadSetting,
        "not an installed nightly",
    );
    machine.toolchain("nightly");
    assert_fails(
        configure(&[]),
        Missing,
        "run `rustup component add rust-src --toolchain nightly`",
    );
    machine.rust_src("nightly");
    assert!(configure(&[]).is_ok());
}

#[test]
fn rustups_nightly_needs_no_change_of_path() {
    let machine = Machine::with_nightly();
    let mut script = machine.under("stable", &[("AMDGPU_TARGETS", "gfx90a:xnack-")]);
    RustKernels::new().configure_in(&mut script).unwrap();
    assert_eq!(
        passed_on(&script, "RUSTC"),
        machine.path("nightly/bin/rustc").to_str()
    );
    assert_eq!(
        passed_on(&script, "CARGO_ENCODED_RUSTFLAGS"),
        Some("-Ctarget-cpu=gfx90a\x1f-Ctarget-feature=-xnack")
    );
    assert_eq!(
        (
            passed_on(&script, "PATH"),
            passed_on(&script, "LD_LIBRARY_PATH")
        ),
        (None, None)
    );
}

#[test]
fn another_nightly_puts_its_cargo_alone_on_the_path() {
    let machine = Machine::with_nightly();
    machine.toolchain("pinned");
    machine.rust_src("pinned");
    for mut script in [
        machine.under("pinned", &[]),
        machine.under("stable", &[("ROCMKIT_RUST_TOOLCHAIN", "pinned")]),
    ] {
        RustKernels::new()
            .target("gfx1151")
            .configure_in(&mut script)
            .unwrap();
        let first = std::env::split_paths(passed_on(&script, "PATH").unwrap())
            .next()
            .unwrap();
        let programs: Vec<_> = first
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path().read_link().unwrap())
            .collect();
        assert_eq!(programs, [machine.path("pinned/bin/cargo")]);
    }
}

const ON_WINDOWS: (&str, &str) = ("HOST", "x86_64-pc-windows-msvc");

#[test]
fn stable_on_windows_gets_a_sysroot_that_is_built_once_for_each_target() {
    let machine = Machine::with_nightly();
    let (deps, log) = ("target/$CARGO_BUILD_TARGET/deps", machine.path("log"));
    let cargo = format!(
        "echo $CARGO_ENCODED_RUSTFLAGS >> '{}'; mkdir -p {deps}; cd {deps}
         touch core.d ./libcore$CARGO_ENCODED_RUSTFLAGS.rlib",
        log.display()
    );
    machine.program("nightly/bin/cargo", &cargo);
    let sysroot = machine.path("out/sysroot");
    for target in ["gfx942", "gfx942", "gfx1151"] {
        let mut script = machine.under("stable", &[ON_WINDOWS]);
        let kernels = RustKernels::new().target(target);
        kernels.configure_in(&mut script).unwrap();
        let cpu = format!("-Ctarget-cpu={target}");
        assert_eq!(
            passed_on(&script, "CARGO_ENCODED_RUSTFLAGS").unwrap(),
            format!("{cpu}\x1f--sysroot={}", sysroot.display())
        );
        let crates = sysroot.join("lib/rustlib/amdgcn-amd-amdhsa/lib").read_dir();
        let crates = Vec::from_iter(crates.unwrap().map(|entry| entry.unwrap().file_name()));
        assert_eq!(crates, [&*format!("libcore{cpu}.rlib")]);
    }
    assert_eq!(
        fs::read_to_string(log).unwrap(),
        "-Ctarget-cpu=gfx942\n-Ctarget-cpu=gfx1151\n"
    );
}

#[test]
fn a_sysroot_that_cannot_be_built_fails_only_stable_on_windows() {
    let machine = Machine::with_nightly();
    machine.program("nightly/bin/cargo", "echo the disk is full >&2; exit 1");
    let configure = |toolchain, variables| {
        let kernels = RustKernels::new().target("gfx1151");
        kernels.configure_in(&mut machine.under(toolchain, variables))
    };
    for _ in 0..2 {
        assert_fails(
            configure("stable", &[ON_WINDOWS]),
            Build,
            "the disk is full",
        );
    }
    configure("nightly", &[ON_WINDOWS]).unwrap();
    configure("stable", &[("HOST", "x86_64-unknown-linux-gnu")]).unwrap();
}

#[test]
fn several_targets_must_share_a_generic_one() {
    let machine = Machine::with_nightly();
    let configure = |list| {
        RustKernels::new().configure_in(&mut machine.under("stable", &[("GPU_TARGETS", list)]))
    };
    assert_eq!(
        configure("gfx1100,gfx1151").unwrap().processor(),
        "gfx11-generic"
    );
    assert_fails(
        configure("gfx942,gfx1151"),
        BadSetting,
        "none serves all of gfx942, gfx1151 (GPU_TARGETS)",
    );
    assert_fails(
        configure("amdgcnspirv"),
        BadSetting,
        "does not know `amdgcnspirv`",
    );

    machine.gpu(1, 90402);
    machine.gpu(2, 110501);
    let mut script = machine.under("stable", &[]);
    assert_eq!(
        RustKernels::new()
            .configure_in(&mut script)
            .unwrap()
            .processor(),
        "gfx942"
    );
    assert!(script.warnings.concat().contains("building for gfx942"));
}
