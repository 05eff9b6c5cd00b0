//! One tree for each way in which ROCm is installed. Each is searched on every system, and its
//! libraries are loaded on the system that it is for.

use rocmkit_sdk::Library::{self, Comgr, Hip, Hipblaslt, Hiprtc, Miopen, Rocblas, Rocfft, Rocrand};
use rocmkit_sdk::Platform::{self, Linux, Windows};
use rocmkit_sdk::{Source, Version};

use crate::support::{Tree, libraries};

/// Paths are from `root`. In them, `@` is Debian's folder for this processor.
#[derive(Default)]
struct Layout {
    root: &'static str,
    /// Names, and paths from the top of the tree.
    variables: &'static [(&'static str, &'static str)],
    source: Option<Source>,
    /// In the order of `Library::ALL`.
    libraries: &'static [(Library, &'static str)],
    /// Libraries that are there and must not be chosen.
    decoys: &'static [&'static str],
    includes: &'static [&'static str],
    clang: Option<&'static str>,
    bitcode: Option<&'static str>,
    tensile: Option<&'static str>,
    /// Files with their text.
    files: &'static [(&'static str, &'static str)],
    hip: Option<&'static str>,
    rocm: Option<&'static str>,
}

impl Layout {
    fn check(&self, tree: &Tree) {
        let triplet = format!("{}-linux-gnu", std::env::consts::ARCH);
        let at = |path: &str| format!("{}/{}", self.root, path.replace('@', &triplet));
        let expected: Vec<_> = self
            .libraries
            .iter()
            .map(|&(library, path)| (library, at(path)))
            .collect();
        let runtime = expected[0].1.rsplit('/').next().unwrap();
        for (library, path) in &expected {
            let is_math = !matches!(library, Hip | Hiprtc | Comgr);
            tree.library(path, &[runtime][..usize::from(is_math)]);
        }
        self.decoys
            .iter()
            .for_each(|path| drop(tree.library(&at(path), &[])));
        self.files
            .iter()
            .for_each(|(path, text)| drop(tree.write(&at(path), text)));
        let includes = self
            .includes
            .iter()
            .map(|dir| tree.write(&at(&format!("{dir}/hip/hip_runtime.h")), ""));
        let includes: Vec<_> = includes
            .map(|file| file.ancestors().nth(2).unwrap().to_owned())
            .collect();
        let clang = self.clang.map(|path| tree.write(&at(path), ""));
        let ocml = self
            .bitcode
            .map(|dir| tree.write(&at(&format!("{dir}/ocml.bc")), ""));
        self.tensile.map(|dir| {
            tree.write(
                &at(&format!("{dir}/TensileLibrary_lazy_gfx1151.dat")),
                b"\x80",
            )
        });

        let install = tree.with(self.variables).find().unwrap();
        assert_eq!(
            install.source(),
            self.source.as_ref().unwrap_or(&Source::System)
        );
        assert_eq!(libraries(tree, &install), expected);
        assert_eq!(install.include_dirs(), includes);
        assert_eq!(install.clang(), clang.as_deref());
        assert_eq!(
            install.bitcode_dir(),
            ocml.as_ref().and_then(|file| file.parent())
        );
        let text = |version: Option<Version>| version.map(|version| version.to_string());
        assert_eq!(text(install.hip_version()).as_deref(), self.hip);
        assert_eq!(text(install.rocm_version()).as_deref(), self.rocm);
        assert_eq!(install.warnings(), []);
        let has_kernels = |target: &str| install.check_rocblas(&target.parse().unwrap()).is_ok();
        assert_eq!(
            (has_kernels("gfx1151"), has_kernels("gfx1150")),
            (self.tensile.is_some(), false)
        );

        #[cfg(feature = "load")]
        if tree.platform == Platform::HOST {
            // The last needs the first, and must bring it along.
            for (library, path) in expected.iter().rev() {
                assert_eq!(
                    crate::support::tag(crate::support::open(&install, *library).unwrap()),
                    *path
                );
            }
        }
    }
}

macro_rules! layout {
    ($name:ident, $platform:expr, { $($field:ident: $value:expr),* $(,)? }) => {
        #[test]
        #[allow(clippy::needless_update)]
        fn $name() {
            let layout = Layout { $($field: $value,)* ..Layout::default() };
            if $platform == Platform::HOST {
                crate::support::in_own_process(|tree| layout.check(tree));
            } else {
                layout.check(&Tree::new($platform));
            }
        }
    };
}

fn variable(name: &str) -> Option<Source> {
    Some(Source::Variable(name.into()))
}

const HIP_6_4: &str = "HIP_VERSION_MAJOR=6\nHIP_VERSION_MINOR=4\nHIP_VERSION_PATCH=43484\n";
const HIP_7_1: &str = "HIP_VERSION_MAJOR=7\r\nHIP_VERSION_MINOR=1\r\nHIP_VERSION_PATCH=25424\r\n";
const HIP_7_15: &str = "HIP_VERSION_MAJOR=7\nHIP_VERSION_MINOR=15\nHIP_VERSION_PATCH=26333\n";

layout!(amd_packages_to_7_2, Linux, {
    root: "opt/rocm-6.4.1",
    libraries: &[
        (Hip, "lib/libamdhip64.so.6"),
        (Hiprtc, "lib/libhiprtc.so.6"),
        (Comgr, "lib/libamd_comgr.so.3"),
        (Rocblas, "lib/librocblas.so.4"),
        (Miopen, "lib/libMIOpen.so.1"),
    ],
    decoys: &["lib/libamdhip64.so", "lib/libamdhip64.so.6.4.60401", "lib/libhiprtc-builtins.so.6", "lib/librocblas.so.5.bak", "../rocm-6.2.0/lib/libamdhip64.so.6"],
    includes: &["include"],
    clang: Some("llvm/bin/clang"),
    bitcode: Some("amdgcn/bitcode"),
    tensile: Some("lib/rocblas/library"),
    files: &[("share/hip/version", HIP_6_4), (".info/version", "6.4.1-83\n")],
    hip: Some("6.4.43484"),
    rocm: Some("6.4.1"),
});

layout!(arch, Linux, {
    root: "opt/rocm",
    libraries: &[(Hip, "lib/libamdhip64.so.7"), (Rocfft, "lib/librocfft.so.0")],
    includes: &["include"],
    clang: Some("lib/llvm/bin/clang"),
    bitcode: Some("amdgcn/bitcode"),
    files: &[("share/hip/version", HIP_7_1), (".info/version", "7.1.0")],
    hip: Some("7.1.25424"),
    rocm: Some("7.1.0"),
});

layout!(amd_core_packages_without_links, Linux, {
    root: "opt/rocm/core-10.0",
    libraries: &[(Hip, "lib/libamdhip64.so.7"), (Rocblas, "lib/librocblas.so.5")],
    decoys: &["../core-7.14/lib/libamdhip64.so.7", "../core-7.9/lib/libamdhip64.so.7"],
    clang: Some("lib/llvm/bin/clang"),
    bitcode: Some("lib/llvm/amdgcn/bitcode"),
    tensile: Some("lib/rocblas/library/gfx1151"),
    files: &[("share/hip/version", HIP_7_15)],
    hip: Some("7.15.26333"),
    rocm: Some("10.0"),
});

layout!(therock_tarball_linux, Linux, {
    root: "home/me/therock",
    variables: &[("ROCM_PATH", "home/me/therock")],
    source: variable("ROCM_PATH"),
    libraries: &[(Hip, "lib/libamdhip64.so.7"), (Hiprtc, "lib/libhiprtc.so.7"), (Comgr, "lib/libamd_comgr.so.3"), (Rocblas, "lib/librocblas.so.5")],
    decoys: &["lib/libamdhip64.so.7.15.26333-0000000", "lib/rocm_sysdeps/lib/librocm_sysdeps_z.so.1"],
    includes: &["include"],
    clang: Some("lib/llvm/bin/clang"),
    bitcode: Some("lib/llvm/amdgcn/bitcode"),
    tensile: Some("lib/rocblas/library"),
    files: &[("share/hip/version", HIP_7_15), (".info/version", "10.0.0")],
    hip: Some("7.15.26333"),
    rocm: Some("10.0.0"),
});

layout!(therock_tarball_windows, Windows, {
    root: "therock",
    variables: &[("HIP_PATH", "therock")],
    source: variable("HIP_PATH"),
    libraries: &[
        (Hip, "bin/amdhip64_7.dll"),
        (Hiprtc, "bin/hiprtc07013.dll"),
        (Comgr, "bin/amd_comgr0713.dll"),
        (Rocblas, "bin/rocblas.dll"),
        (Miopen, "bin/MIOpen.dll"),
        (Hipblaslt, "bin/libhipblaslt.dll"),
    ],
    decoys: &["bin/hiprtc-builtins07013.dll", "bin/hipblas.dll", "lib/amdhip64.lib"],
    includes: &["include"],
    clang: Some("lib/llvm/bin/clang.exe"),
    bitcode: Some("lib/llvm/amdgcn/bitcode"),
    tensile: Some("bin/rocblas/library/gfx1151"),
    hip: Some("7"),
});

layout!(windows_hip_sdk, Windows, {
    root: "Program Files/AMD/ROCm/7.1",
    libraries: &[(Hip, "bin/amdhip64_7.dll"), (Hiprtc, "bin/hiprtc0701.dll"), (Comgr, "bin/amd_comgr_3.dll"), (Rocblas, "bin/rocblas.dll")],
    decoys: &["bin/amd_comgr0701.dll", "bin/hiprtc-builtins0701.dll", "../6.4/bin/amdhip64_6.dll", "../../../../Windows/System32/amdhip64_7.dll"],
    includes: &["include"],
    clang: Some("bin/clang.exe"),
    bitcode: Some("amdgcn/bitcode"),
    tensile: Some("bin/rocblas/library"),
    files: &[("bin/.hipVersion", HIP_7_1)],
    hip: Some("7.1.25424"),
    rocm: Some("7.1"),
});

layout!(windows_driver_alone, Windows, {
    root: "Windows/System32",
    source: Some(Source::Driver),
    libraries: &[(Hip, "amdhip64_7.dll"), (Comgr, "amd_comgr_3.dll")],
    decoys: &["amdhip64.dll", "amdhip64_6.dll", "amd_comgr.dll", "amd_comgr_2.dll", "amd_comgr32.dll"],
    hip: Some("7"),
});

layout!(debian, Linux, {
    root: "usr",
    libraries: &[(Hip, "lib/@/libamdhip64.so.7"), (Hiprtc, "lib/@/libhiprtc.so.7"), (Comgr, "lib/@/libamd_comgr.so.3"), (Rocblas, "lib/@/librocblas.so.5")],
    decoys: &["lib/@/libamdhip64.so.5", "lib/@/libamd_comgr.so.2"],
    includes: &["include"],
    clang: Some("lib/llvm-21/bin/clang"),
    bitcode: Some("lib/llvm-21/lib/clang/21/amdgcn/bitcode"),
    tensile: Some("lib/@/rocblas/5/library"),
    files: &[("share/hip/version", HIP_7_1), ("bin/clang", ""), ("lib/llvm-22/bin/clang", "")],
    hip: Some("7.1.25424"),
});

layout!(ubuntu_with_bitcode_among_the_libraries, Linux, {
    root: "usr",
    libraries: &[(Hip, "lib/@/libamdhip64.so.7")],
    clang: Some("bin/clang"),
    bitcode: Some("lib/@/amdgcn/bitcode"),
    hip: Some("7"),
});

layout!(fedora, Linux, {
    root: "usr",
    libraries: &[(Hip, "lib64/libamdhip64.so.7"), (Rocblas, "lib64/librocblas.so.5")],
    includes: &["include"],
    clang: Some("lib64/rocm/llvm/bin/clang"),
    bitcode: Some("lib64/rocm/llvm/lib/clang/20/amdgcn/bitcode"),
    tensile: Some("lib64/rocblas/library"),
    files: &[("bin/clang", "")],
    hip: Some("7"),
});

layout!(nix, Linux, {
    root: "nix/store",
    variables: &[
        ("HIP_PATH", "nix/store/a-clr"),
        ("ROCM_PATH", "nix/store/b-rocblas|nix/store/c-rocrand"),
        ("HIP_CLANG_PATH", "nix/store/d-clang/bin"),
        ("HIP_DEVICE_LIB_PATH", "nix/store/e-device-libs/amdgcn/bitcode"),
    ],
    source: variable("ROCM_PATH"),
    libraries: &[(Hip, "a-clr/lib/libamdhip64.so.7"), (Rocblas, "b-rocblas/lib/librocblas.so.5"), (Rocrand, "c-rocrand/lib/librocrand.so.1")],
    includes: &["a-clr/include"],
    clang: Some("d-clang/bin/clang"),
    bitcode: Some("e-device-libs/amdgcn/bitcode"),
    tensile: Some("b-rocblas/lib/rocblas/library"),
    hip: Some("7"),
});

layout!(conda, Linux, {
    root: "envs/gpu",
    variables: &[("CONDA_PREFIX", "envs/gpu"), ("DEVICE_LIB_PATH", "envs/gpu/lib/amdgcn/bitcode")],
    source: variable("CONDA_PREFIX"),
    libraries: &[(Hip, "lib/libamdhip64.so.6"), (Hiprtc, "lib/libhiprtc.so.6"), (Comgr, "lib/libamd_comgr.so.2")],
    bitcode: Some("lib/amdgcn/bitcode"),
    hip: Some("6"),
});

layout!(wheels_linux, Linux, {
    root: "venv/lib/python3.12/site-packages",
    variables: &[("VIRTUAL_ENV", "venv")],
    source: Some(Source::Wheels("VIRTUAL_ENV".into())),
    libraries: &[
        (Hip, "_rocm_sdk_core/lib/libamdhip64.so.7"),
        (Hiprtc, "_rocm_sdk_core/lib/libhiprtc.so.7"),
        (Comgr, "_rocm_sdk_core/lib/libamd_comgr.so.3"),
        (Rocblas, "_rocm_sdk_libraries/lib/librocblas.so.5"),
    ],
    decoys: &["_rocm_sdk_devel/lib/libamdhip64.so.7", "_rocm_sdk_devel/lib/librocblas.so.5"],
    includes: &["_rocm_sdk_core/include", "_rocm_sdk_devel/include"],
    clang: Some("_rocm_sdk_core/lib/llvm/bin/amdclang"),
    bitcode: Some("_rocm_sdk_core/lib/llvm/amdgcn/bitcode"),
    tensile: Some("_rocm_sdk_libraries/lib/rocblas/library/gfx1151"),
    files: &[("rocm_sdk_core-7.10.0a20251124.dist-info/RECORD", ""), ("rocm_sdk_devel/__init__.py", "")],
    hip: Some("7"),
    rocm: Some("7.10.0"),
});

layout!(wheels_with_suffixes_in_lib64_of_conda, Linux, {
    root: "env/lib64/python3.13t/site-packages",
    variables: &[("CONDA_PREFIX", "env")],
    source: Some(Source::Wheels("CONDA_PREFIX".into())),
    libraries: &[(Hip, "_rocm_sdk_core_linux_x86_64/lib/libamdhip64.so.7"), (Rocblas, "_rocm_sdk_libraries_gfx1151_linux_x86_64/lib/librocblas.so.5")],
    tensile: Some("_rocm_sdk_libraries_gfx1151_linux_x86_64/lib/rocblas/library"),
    hip: Some("7"),
});

layout!(wheels_windows, Windows, {
    root: "venv/Lib/site-packages",
    variables: &[("VIRTUAL_ENV", "venv")],
    source: Some(Source::Wheels("VIRTUAL_ENV".into())),
    libraries: &[
        (Hip, "_rocm_sdk_core/bin/amdhip64_7.dll"),
        (Hiprtc, "_rocm_sdk_core/bin/hiprtc0715.dll"),
        (Comgr, "_rocm_sdk_core/bin/amd_comgr.dll"),
        (Rocblas, "_rocm_sdk_libraries/bin/rocblas.dll"),
    ],
    decoys: &["_rocm_sdk_core/bin/hiprtc-builtins0715.dll"],
    includes: &["_rocm_sdk_core/include"],
    clang: Some("_rocm_sdk_core/lib/llvm/bin/clang.exe"),
    bitcode: Some("_rocm_sdk_core/lib/llvm/amdgcn/bitcode"),
    tensile: Some("_rocm_sdk_libraries/bin/rocblas/library"),
    files: &[("_rocm_sdk_core/bin/.hipVersion", HIP_7_15), ("rocm_sdk_core-10.0.0.dist-info/RECORD", "")],
    hip: Some("7.15.26333"),
    rocm: Some("10.0.0"),
});

layout!(pytorch, Linux, {
    root: "venv/lib/python3.11/site-packages/torch",
    variables: &[("VIRTUAL_ENV", "venv")],
    source: Some(Source::PyTorch("VIRTUAL_ENV".into())),
    libraries: &[(Hip, "lib/libamdhip64.so"), (Hiprtc, "lib/libhiprtc.so"), (Comgr, "lib/libamd_comgr.so"), (Rocblas, "lib/librocblas.so")],
    tensile: Some("lib/rocblas/library"),
});

layout!(wsl2, Linux, {
    root: "opt/rocm-7.2.0",
    libraries: &[(Hip, "lib/libamdhip64.so.7")],
    decoys: &["lib/librocdxg.so.1", "../../usr/lib/wsl/lib/libdxcore.so"],
    files: &[("../../dev/dxg", "")],
    hip: Some("7"),
    rocm: Some("7.2.0"),
});

#[cfg(unix)]
#[test]
fn amd_core_packages_are_found_through_their_links() {
    let tree = Tree::new(Linux);
    tree.rocm("opt/rocm/core-7.14");
    tree.rocm("opt/rocm/core-10.0");
    tree.link("opt/rocm/core", "core-10.0");
    // The administrator's choice beats the newest.
    tree.link("opt/rocm/lib", "core-7.14/lib");
    let survey = tree.search().survey();
    assert_eq!(tree.roots(survey.chosen().unwrap()), ["opt/rocm/core-7.14"]);
    assert_eq!(
        survey
            .others()
            .iter()
            .map(|i| tree.roots(i))
            .collect::<Vec<_>>(),
        [["opt/rocm/core-10.0"]]
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_an_uninstalled_library_is_passed_over() {
    let tree = Tree::new(Linux);
    tree.library("usr/lib64/libamdhip64.so.6", &[]);
    tree.link("usr/lib64/libamdhip64.so.7", "libamdhip64.so.7.2.0");
    assert_eq!(
        libraries(&tree, &tree.search().find().unwrap())[0].1,
        "usr/lib64/libamdhip64.so.6"
    );
}

#[test]
fn the_builtins_library_is_never_taken_for_hiprtc() {
    for (platform, name) in [
        (Linux, "r/lib/libhiprtc-builtins.so.7"),
        (Windows, "r/bin/hiprtc-builtins0715.dll"),
    ] {
        let tree = Tree::new(platform);
        tree.library(name, &[]);
        let install = tree.search().root(tree.rocm("r")).find().unwrap();
        assert_eq!(install.library(Hiprtc), None);
    }
}

#[test]
fn the_runtime_of_hip_6_on_linux_serves_as_hiprtc() {
    let tree = Tree::new(Linux);
    let runtime = tree.library("usr/lib64/libamdhip64.so.6", &[]);
    assert_eq!(
        tree.search().find().unwrap().library(Hiprtc),
        Some(&*runtime)
    );
}
