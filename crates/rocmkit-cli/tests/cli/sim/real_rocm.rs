//! Programs and libraries that clang has linked to AMD's own runtime.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rocmkit_object::Binary;
use rocmkit_sdk::Search;

use super::sim_run;
use crate::binaries::write;
use crate::sdk::fixtures::{Entry, gzip, sha256, tar, wheel};
use crate::support::{Home, RUNTIME, run};

const SEVEN: &str = "ROCMKIT_TEST_ROCM_7_2";
const SIX: &str = "ROCMKIT_TEST_ROCM_6_4";

fn variable(name: &str) -> PathBuf {
    let value = std::env::var_os(name);
    value.unwrap_or_else(|| panic!("{name} is not set")).into()
}

fn libraries(rocm: &str) -> PathBuf {
    variable(rocm).join("lib/x86_64-linux-gnu")
}

fn llvm(home: &Home, tool: &str, words: &str) -> Command {
    let mut command = home.command(variable("ROCMKIT_TEST_LLVM").join(tool));
    command.args(words.split(' '));
    command
}

/// Compiles and links with the headers and the runtime of `rocm`, to which an RPATH leads.
fn build(home: &Home, rocm: &str, words: &str) {
    let options = "-xhip -nogpuinc -nogpulib -no-hip-rt --offload-arch=gfx1151 -O1 -fPIC -fno-exceptions \
                   -D__HIP_PLATFORM_AMD__ -fuse-ld=lld -Wl,--allow-shlib-undefined,--disable-new-dtags";
    let mut clang = llvm(home, "clang", &format!("{options} {words} -lamdhip64"));
    clang.arg("-I").arg(variable(rocm).join("include"));
    clang.arg("-L").arg(libraries(rocm));
    run(clang.arg("-rpath").arg(libraries(rocm))).says(0, &[]);
}

#[test]
#[ignore = "needs ROCm and LLVM: run `cargo xtask test`"]
fn a_linked_program_runs_as_on_hip_6_and_7() {
    let seven = ["HIP 7, squares 0 1 4 9", "last error 101", "gcnArch 1151"];
    let six = ["HIP 6, squares 0 1 4 9", "last error 0", "compiled 77"];
    for (rocm, words) in [(SEVEN, seven), (SIX, six)] {
        let home = Home::new();
        home.write("program.hip", include_str!("program.hip"));
        build(&home, rocm, "program.hip -o program");
        let mut command = sim_run(&home, &[]);
        command
            .arg(variable("ROCMKIT_TEST_RUNNER"))
            .arg("./program");
        run(command.env("ROCM_PATH", variable(rocm))).says(0, &words);

        // Compilers and MIOpen take this for one folder.
        let mut command = sim_run(&home, &[]);
        command.args(["printenv", "ROCM_PATH"]);
        let ran = run(command.env("ROCM_PATH", variable(rocm)));
        assert_eq!(Path::new(ran.stdout.trim()), variable(rocm));
    }
}

#[test]
#[ignore = "needs ROCm and LLVM: run `cargo xtask test`"]
fn a_kernel_of_a_linked_program_prints_allocates_and_asserts() {
    let home = Home::new();
    home.write("hello.hip", include_str!("hello.hip"));
    let words = "hello.hip -no-hip-rt --offload-arch=gfx1201 -O1 -o hello -lamdhip64 \
                 -fuse-ld=lld -Wl,--allow-shlib-undefined";
    let install = Search::isolated().root(variable(SEVEN)).find().unwrap();
    let mut clang = llvm(&home, "clang++", words);
    clang.args(install.compiler_args());
    clang.arg(format!("--hip-path={}", variable(SEVEN).display()));
    run(clang.arg("-L").arg(libraries(SEVEN))).says(0, &[]);

    let mut command = sim_run(&home, &["--gpu", "gfx1201"]);
    let ran = run(command.arg("./hello"));
    let lines = "Host first\nHello from thread 0 of 2\nHello from thread 1 of 2\nThe total is 42\n";
    assert_eq!(ran.says(0, &[]).stdout, lines);
    assert_eq!(ran.stderr, "");
    run(command.arg("once more")).says(1, &["hello.hip:10", "`threads == 2' failed"]);
    // The program does not check its launch, so only the simulator can say why nothing ran.
    run(sim_run(&home, &[]).arg("./hello")).says(0, &["gfx1151", "gfx1201", "`--gpu` chooses"]);
}

#[test]
#[ignore = "needs ROCm and LLVM: run `cargo xtask test`"]
fn the_exports_and_their_versions_are_amds() {
    let home = Home::new();
    run(sim_run(&home, &[])
        .arg("true")
        .env("ROCM_PATH", variable(SEVEN)))
    .says(0, &[]);
    let root = home.path("cache/sim").read_dir().unwrap().next();
    let root = root.unwrap().unwrap().path();
    let exports = |file: &Path| {
        let ran = run(llvm(&home, "llvm-nm", "--just-symbol-name -D --defined-only").arg(file));
        let is_hip = |name: &&str| name.trim_start_matches('_').starts_with("hip");
        let names = ran.says(0, &[]).stdout.lines().filter(is_hip);
        BTreeSet::from_iter(
            names
                .filter(|name| !name.starts_with("hip_"))
                .map(String::from),
        )
    };
    for (rocm, folder, name) in [
        (SEVEN, "lib", "libamdhip64.so.7"),
        (SIX, "other", "libamdhip64.so.6"),
    ] {
        let ours = exports(&root.join(folder).join(name));
        let theirs = exports(&libraries(rocm).join(name));
        assert_eq!(Vec::from_iter(theirs.difference(&ours)), [""; 0]);
        let has_newer = ours.contains("hipMemGetDefaultMemPool@@hip_7.15");
        assert_eq!(has_newer, rocm == SEVEN);
    }
}

const LIBRARY: &str = "lib/libsplit.so";
const ARCHIVE: &str = ".kpack/blas_lib_gfx1151.kpack";

/// One of a library's translation units. Each has a kernel of the same name.
const UNIT: &str = "
    #include <hip/hip_runtime_api.h>
    static __attribute__((global)) void store(int *out) { *out = VALUE; }
    extern \"C\" int unit_VALUE() {
        int *device, host;
        if (hipMalloc((void **)&device, 4)) return -1;
        store<<<1, 1>>>(device);
        if (int status = hipGetLastError()) return -status;
        return hipMemcpy(&host, device, 4, hipMemcpyDeviceToHost) ? -1 : host;
    }";
const USER: &str = "
    #include <stdio.h>
    int unit_11(void), unit_22(void);
    int main(void) { printf(\"results %d %d\\n\", unit_11(), unit_22()); }";

/// Takes the code out of a library as AMD's build does, and returns that of each unit.
fn split(home: &Home, library: &str) -> Vec<Vec<u8>> {
    let whole = fs::read(home.path(library)).unwrap();
    let (mut bytes, mut units) = (whole.clone(), Vec::new());
    let wrappers = (0..whole.len()).filter(|&at| whole[at..].starts_with(b"FPIH\x01\0\0\0"));
    for (bundle, at) in Binary::parse(&whole)
        .unwrap()
        .bundles()
        .iter()
        .zip(wrappers)
    {
        bytes[bundle.offset() as usize..][..bundle.size() as usize].fill(0);
        write::set(&mut bytes, at, 4, 0x4b50_4948);
        write::set(&mut bytes, at + 16, 8, units.len() as u64);
        let entry = bundle.best(&"gfx1151".parse().unwrap());
        units.push(entry.unwrap().read().unwrap());
    }
    home.write(library, bytes);

    let mut marker = vec![0x82];
    for text in ["kernel_name", library, "kpack_search_paths"] {
        rmp::encode::write_str(&mut marker, text).unwrap();
    }
    marker.push(0x91);
    rmp::encode::write_str(&mut marker, "../.kpack/blas_lib_@GFXARCH@.kpack").unwrap();
    home.write("marker", marker);
    let add = "--add-section .rocm_kpack_ref=marker";
    run(llvm(home, "llvm-objcopy", add).arg(library)).says(0, &[]);
    units
}

#[test]
#[ignore = "needs ROCm and LLVM: run `cargo xtask test`"]
fn a_library_with_its_kernels_in_a_kpack_archive_runs_or_says_why_not() {
    let home = Home::new();
    home.write("a.hip", UNIT.replace("VALUE", "11"));
    home.write("b.hip", UNIT.replace("VALUE", "22"));
    home.write("user.c", USER);
    home.write(LIBRARY, "");
    build(&home, SEVEN, &format!("a.hip b.hip -shared -o {LIBRARY}"));
    let link = "user.c -Llib -lsplit -fuse-ld=lld -Wl,--allow-shlib-undefined -o user";
    run(&mut llvm(&home, "clang", link)).says(0, &[]);
    let units = split(&home, LIBRARY);
    let keys = [0, 1].map(|unit| format!("{LIBRARY}#{unit}"));
    let code = [0, 1].map(|unit| [("gfx1151", &units[unit][..])]);
    let both = [(&*keys[0], &code[0][..]), (&*keys[1], &code[1][..])];
    let whole = write::kpack(true, &both);
    let start = || {
        run(sim_run(&home, &[])
            .arg("./user")
            .env("LD_LIBRARY_PATH", home.path("lib"))
            .env("ROCM_PATH", variable(SEVEN)))
    };

    start().says(
        0,
        &[
            "results -209 -209",
            "libsplit.so",
            "gfx1151.kpack is missing",
        ],
    );
    home.write(ARCHIVE, &whole);
    start().says(0, &["results 11 22"]);
    home.write(ARCHIVE, write::kpack(false, &both[..1]));
    start().says(0, &["results 11 -209", "have no `lib/libsplit.so#1`"]);
    home.write(ARCHIVE, &whole[..whole.len() / 2]);
    start().says(0, &["results -209 -209", "gfx1151.kpack cannot be read"]);
    let mut damaged = whole.clone();
    // The start of the first unit's compressed code.
    damaged[72..76].fill(0);
    home.write(ARCHIVE, damaged);
    start().says(0, &["results -200 22", "`lib/libsplit.so#0` is damaged"]);
    let cut = [("gfx1151", &units[1][..100])];
    home.write(ARCHIVE, write::kpack(false, &[both[0], (&keys[1], &cut)]));
    start().says(0, &["results 11 -200", "`lib/libsplit.so#1` is damaged"]);

    runs_once_installed(&home, &whole);
}

/// `rocmkit sdk install` and `rocmkit sim run` are all that the program in `built` needs, whether its
/// library comes in a tarball or in wheels.
fn runs_once_installed(built: &Home, archive: &[u8]) {
    let library = fs::read(built.path(LIBRARY)).unwrap();
    // The search takes a folder for ROCm's only if it knows a library there.
    let math = [
        (LIBRARY, &library[..]),
        ("lib/librocblas.so.5", b"not a library"),
    ];
    let (core, device) = ([(RUNTIME, &b"not a library"[..])], [(ARCHIVE, archive)]);
    let all = [&core[..], &math, &device].concat();
    let all = Vec::from_iter(all.iter().map(|&(name, bytes)| Entry::File(name, bytes)));
    let wheel_of = |folder: &str, files: &[(&str, &[u8])]| {
        let names = Vec::from_iter(files.iter().map(|(name, _)| format!("{folder}/{name}")));
        let files = names.iter().zip(files);
        wheel(&Vec::from_iter(
            files.map(|(name, (_, bytes))| Entry::File(name, bytes)),
        ))
    };
    let wheels = vec![
        wheel_of("_rocm_sdk_core", &core),
        wheel_of("_rocm_sdk_libraries", &math),
        wheel_of("_rocm_sdk_libraries", &device),
    ];
    for downloads in [vec![gzip(&tar(&all))], wheels] {
        let home = Home::new();
        let hashes = Vec::from_iter(downloads.iter().map(|bytes| sha256(bytes)));
        let mut install = home.rocmkit(&["sdk", "install", "--sha256", &hashes.join(",")]);
        install.args((hashes.iter().zip(&downloads)).map(|(name, bytes)| home.write(name, bytes)));
        run(&mut install).says(0, &[]);
        let ran = run(sim_run(&home, &[]).arg(built.path("user")));
        assert_eq!(ran.says(0, &["results 11 22"]).stderr, "");
    }
}
