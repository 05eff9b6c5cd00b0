//! Compiled kernels on the simulator, and above all what they call through AMD's device library:
//! `printf`, `assert`, `malloc` and managed variables.

mod printing;
mod tearing;

use crate::support::{assert_error, choose_runtime, rerun};
use rocmkit::hiprtc::Program;
use rocmkit::{Buffer, ErrorKind, Launch, Module, Out, Result, Stream, sim};
use std::path::PathBuf;
use std::process::Command;

/// A module on a simulated device of its own, with 64 MiB.
struct Rig {
    module: Module,
    stream: Stream,
}

impl Rig {
    fn new(program: Program) -> Result<Self> {
        choose_runtime();
        let device = sim::add_device(64 << 20)?;
        let (module, stream) = (device.compile(program.cache(None))?, device.stream()?);
        Ok(Self { module, stream })
    }

    /// Launches a kernel that takes one array, with an element for each thread.
    fn start(
        &self,
        stream: &Stream,
        name: &str,
        [groups, block]: [u32; 2],
        data: &mut Buffer<u64>,
    ) -> Result<()> {
        let kernel = self.module.kernel::<(Out<u64>,)>(name)?;
        // SAFETY: the simulator stops a kernel before it touches what it may not.
        unsafe { kernel.launch(stream, Launch::new(groups, block), (data,)) }
    }

    /// Runs such a kernel on a new stream, and gives what it leaves of `data`.
    fn run(&self, name: &str, data: &[u64]) -> Result<Vec<u64>> {
        let stream = self.stream.device().stream()?;
        let (mut buffer, threads) = (stream.upload(data)?, data.len() as u32);
        self.start(
            &stream,
            name,
            [threads.div_ceil(64), threads.min(64)],
            &mut buffer,
        )?;
        stream.download(&buffer)
    }
}

/// Runs the calling test again in a process with these variables, and gives its standard output and
/// error. In that process, gives `None`.
fn in_child(variables: &[(&str, &str)]) -> Option<(String, String)> {
    if std::env::var_os("ROCMKIT_TEST_CHILD").is_some() {
        return None;
    }
    let mut command = rerun(std::thread::current().name().unwrap());
    command
        .env("ROCMKIT_TEST_CHILD", "1")
        .envs(variables.iter().copied());
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(
        output.status.success() && out.contains("1 passed"),
        "{out}\n{err}"
    );
    Some((out, err))
}

const PRELUDE: &str = r#"
    typedef unsigned long long u64;
    #define KERNEL(name) extern "C" __global__ void name(u64* data)
    #define ID (blockIdx.x * blockDim.x + threadIdx.x)
    #define MINE data[ID]
"#;

fn program(source: &str) -> Program {
    Program::new(format!("{PRELUDE}\n#line 1\n{source}")).name("calls.hip")
}

#[test]
#[ignore = "needs hipRTC and the simulator: run `cargo xtask test`"]
fn blocks_of_the_heap_outlive_their_kernel_and_misuse_is_reported() -> Result<()> {
    let rig = Rig::new(program(
        "__device__ __attribute__((noinline)) u64* get(u64 bytes) { return (u64*)malloc(bytes); }
        __device__ __attribute__((noinline)) void put(u64 block) { free((void*)block); }
        KERNEL(take) {
            u64 words = MINE / 8, *block = get(MINE);
            for (u64 i = 0; block && i < words; i++) block[i] = i ? ID : words;
            MINE = (u64)block;
        }
        KERNEL(sum_and_free) {
            u64 *block = (u64*)MINE, sum = 0;
            for (u64 i = 0; i < block[0]; i++) sum += block[i];
            put(MINE);
            MINE = sum;
        }
        KERNEL(churn) {
            for (int i = 0; i < 100; i++) { u64* block = get(1 << 20); MINE += !!block; put((u64)block); }
        }
        KERNEL(overrun) { get(4096)[512] = 1; }
        KERNEL(free_twice) { put(MINE); put(MINE); }",
    ))?;
    let sizes = Vec::from_iter((0..128).map(|id| [16, 104, 3072, 3080, 8192][id % 5]));
    let sums = Vec::from_iter(
        (0..)
            .zip(&sizes)
            .map(|(id, size)| size / 8 + (size / 8 - 1) * id),
    );
    let usage = || sim::usage(rig.stream.device().ordinal()).map(|usage| usage.device_bytes);
    let blocks = rig.run("take", &sizes)?;
    let held = usage()?;
    assert_eq!(rig.run("sum_and_free", &blocks)?, sums);
    assert_eq!(
        held - usage()?,
        sizes.iter().filter(|&&size| size > 3072).sum()
    );

    // Streams share the heap with nothing to order them.
    let streams = [rig.stream.clone(), rig.stream.device().stream()?];
    let mut buffers = [streams[0].upload(&sizes)?, streams[1].upload(&sizes)?];
    for name in ["take", "sum_and_free"] {
        for (stream, buffer) in streams.iter().zip(&mut buffers) {
            rig.start(stream, name, [2, 64], buffer)?;
        }
    }
    for (stream, buffer) in streams.iter().zip(&buffers) {
        assert_eq!(stream.download(buffer)?, sums);
    }

    assert_eq!(rig.run("take", &[65 << 20])?, [0]);
    assert_eq!(rig.run("churn", &[0])?, [100]);
    for (kernel, data, words) in [
        (
            "overrun",
            0,
            "0 bytes past the end of the nearest, the 4096-byte block",
        ),
        (
            "free_twice",
            rig.run("take", &[8192])?[0],
            "is freed already",
        ),
        ("sum_and_free", blocks[4], "a use after free"),
    ] {
        assert_error(rig.run(kernel, &[data]), ErrorKind::DeviceFault, words);
    }
    Ok(())
}

#[test]
#[ignore = "needs hipRTC and the simulator: run `cargo xtask test`"]
fn a_modules_managed_variable_is_the_hosts_too() -> Result<()> {
    let rig = Rig::new(program(
        "__attribute__((managed)) u64 totals[3] = {10, 20, 30};
        KERNEL(add) { totals[ID] += MINE; MINE = (u64)totals; }",
    ))?;
    let address = rig.run("add", &[1, 2, 3])?[0];
    assert_eq!(
        rig.stream.download(&rig.module.global::<u64>("totals")?)?,
        [11, 22, 33]
    );
    // SAFETY: managed memory is valid on the host, and no work is pending.
    assert_eq!(unsafe { (address as *const [u64; 3]).read() }, [11, 22, 33]);
    Ok(())
}

#[test]
#[ignore = "needs clang and the stand-in: run `cargo xtask test`"]
fn a_programs_managed_variables_are_shared_by_its_devices() {
    let source = r#"
        struct dim3 { unsigned x, y = 1, z = 1; dim3(unsigned x = 1) : x(x) {} };
        extern "C" {
            int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = 0);
            int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
            int hipSetDevice(int), hipDeviceSynchronize(), printf(const char*, ...);
        }
        __attribute__((managed)) int total = 5, step;
        __attribute__((global)) void add(int* factor) { total = total * *factor + step; }
        int main() {
            printf("%d", total);
            for (int device = 0; device < 2; device++) {
                step = device + 2;
                if (hipSetDevice(device)) return 1;
                add<<<1, 1>>>(&step);
                if (hipDeviceSynchronize()) return 2;
                printf(" %d", total);
            }
        }"#;
    let variable = |name| PathBuf::from(std::env::var_os(name).unwrap());
    let (folder, standin) = (
        tempfile::tempdir().unwrap(),
        variable("ROCMKIT_TEST_STANDIN"),
    );
    std::fs::write(folder.path().join("main.hip"), source).unwrap();
    let compile =
        "-nogpuinc -nogpulib -O1 -fhip-new-launch-api --offload-arch=gfx11-generic -c main.hip";
    for arguments in [
        Vec::from_iter(compile.split(' ')),
        vec!["main.o", standin.to_str().unwrap(), "-omain"],
    ] {
        let mut clang = Command::new(variable("ROCMKIT_TEST_LLVM").join("clang"));
        assert!(
            clang
                .args(arguments)
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
    }
    let output = Command::new(folder.path().join("main"))
        .env("LD_LIBRARY_PATH", standin.parent().unwrap())
        .env("ROCMKIT_SIM_DEVICES", "2")
        .output()
        .unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    assert_eq!(output.stdout, b"5 12 39");
}

#[test]
#[ignore = "needs hipRTC and the simulator: run `cargo xtask test`"]
fn kernels_are_spared_a_check_by_name_unless_that_is_turned_off() -> Result<()> {
    let rig = Rig::new(program(
        "#define OUTSIDE(name) KERNEL(name) { __shared__ volatile u64 lds[2]; lds[0] = 1; MINE = lds[MINE]; }
        OUTSIDE(Cijk_like) OUTSIDE(like_Cijk_)",
    ))?;
    assert_error(
        rig.run("like_Cijk_", &[1000]),
        ErrorKind::DeviceFault,
        "LDS",
    );
    let spared = rig.run("Cijk_like", &[1000]);
    match in_child(&[("ROCMKIT_SIM_EXEMPTIONS", "0")]) {
        Some(_) => assert_eq!(spared?, [0]),
        None => assert_error(spared, ErrorKind::DeviceFault, "LDS"),
    }
    Ok(())
}
