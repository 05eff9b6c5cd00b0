//! What a kernel's source declares, and what that means for a launch.

use crate::support::{assert_error, assert_refused, stream};
use rocmkit::ErrorKind::{NotFound, SignatureMismatch};
use rocmkit::hip::DynArgs;
use rocmkit::hiprtc::Program;
use rocmkit::{Launch, Out, Result};
use std::path::PathBuf;
use std::process::Command;

#[test]
#[ignore = "needs clang and a device: run `cargo xtask test`"]
fn a_launch_keeps_to_what_the_kernel_declares() -> Result<()> {
    // It is OpenCL, since not every clang takes `reqd_work_group_size` in HIP.
    let source =
        "#define KERNEL(name, rule) kernel __attribute__((rule)) void name(global int* x) \
            { x[__builtin_amdgcn_workgroup_id_x() * 512 + __builtin_amdgcn_workitem_id_x()] += 1; }
        KERNEL(wide, reqd_work_group_size(512, 1, 1))
        KERNEL(square, reqd_work_group_size(8, 8, 1))
        __attribute__((amdgpu_flat_work_group_size(1, 512)))
        KERNEL(few, amdgpu_max_num_work_groups(2, 1, 1))";
    let (stream, folder) = (stream(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("k.cl"), source).unwrap();
    let llvm = PathBuf::from(std::env::var_os("ROCMKIT_TEST_LLVM").unwrap());
    let clang = Command::new(llvm.join("clang"))
        .args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "k.cl", "-ok.co"])
        .arg(format!("-mcpu={}", stream.device().target()))
        .current_dir(&folder)
        .status();
    assert!(clang.unwrap().success());
    let module = stream.device().load_file(folder.path().join("k.co"))?;
    let mut x = stream.zeros::<u32>(1024)?;
    let mut run = |name, launch| {
        let kernel = module.kernel::<(Out<u32>,)>(name)?;
        // SAFETY: what is not refused has 2 blocks of 512 threads, each with its own element.
        unsafe { kernel.launch(&stream, launch, (&mut x,)) }
    };
    for (name, launch, words) in [
        (
            "wide",
            Launch::new(1, 32),
            "[32, 1, 1] threads, and the kernel requires [512, 1, 1]",
        ),
        ("square", Launch::new(1, 64), "requires [8, 8, 1]"),
        ("square", Launch::elements(64), "requires [8, 8, 1]"),
        (
            "few",
            Launch::new(3, 1),
            "3 blocks in x, and the kernel allows 2",
        ),
        (
            "few",
            Launch::new((1, 2), 1),
            "2 blocks in y, and the kernel allows 1",
        ),
    ] {
        assert_refused(run(name, launch), words);
    }
    run("wide", Launch::elements(1024))?;
    run("few", Launch::new(2, 512))?;
    assert_eq!(stream.download(&x)?, [2; 1024]);
    assert_eq!(module.dyn_kernel("wide")?.best_block_size(0)?, 512);
    Ok(())
}

#[test]
#[ignore = "needs hipRTC and a device: run `cargo xtask test`"]
fn an_argument_need_not_be_aligned_as_the_kernels_is() -> Result<()> {
    let source = r#"#include <hip/hip_complex.h>
        extern "C" __global__ void last(double* out, hipDoubleComplex z, char c, float4 v) {
            out[0] = z.y, out[1] = c, out[2] = v.w;
        }"#;
    let (stream, one) = (stream(), Launch::new(1, 1));
    let module = stream.device().compile(Program::new(source).cache(None))?;
    let typed = module.kernel::<(Out<f64>, [f64; 2], u8, [f32; 4])>("last")?;
    let (z, v) = ([1.0f64, 2.0], [4.0f32, 5.0, 6.0, 7.0]);
    let mut out = stream.zeros::<f64>(6)?;
    let (first, second) = out.split_at_mut(3)?;
    let mut args = DynArgs::new();
    args.output(second).value(z).value(3u8).value(v);
    // SAFETY: the kernel writes 3 elements.
    unsafe {
        typed.launch(&stream, one, (first, z, 3, v))?;
        module.dyn_kernel("last")?.launch(&stream, one, &args)?;
    }
    assert_eq!(stream.download(&out)?, [2.0, 3.0, 7.0].repeat(2));
    Ok(())
}

#[test]
#[ignore = "needs hipRTC and a device: run `cargo xtask test`"]
fn kernels_and_globals_go_by_their_names_in_the_source() -> Result<()> {
    let source = "namespace ns {
            __device__ int count = 5;
            template <class T, int N> __global__ void set(T* x) { *x = N + count++; }
            template __global__ void set<float, 3>(float*);
        }
        __global__ void fill(int*) {}
        __global__ void fill(float*) {}";
    let stream = stream();
    let module = stream.device().compile(Program::new(source).cache(None))?;
    for (name, symbol) in [
        ("ns::set<float,3>", "_ZN2ns3setIfLi3EEEvPT_"),
        ("ns::set<float, 3>(float *)", "_ZN2ns3setIfLi3EEEvPT_"),
        ("fill(int*)", "_Z4fillPi"),
        ("_Z4fillPf", "_Z4fillPf"),
    ] {
        assert_eq!(module.dyn_kernel(name)?.name(), symbol);
    }
    assert_eq!(stream.download(&module.global::<i32>("ns::count")?)?, [5]);

    assert_error(
        module.dyn_kernel("set<int>"),
        NotFound,
        "it has [\"ns::set<float, 3>(float*)\"",
    );
    assert_error(
        module.dyn_kernel("fill"),
        NotFound,
        "any of [\"fill(int*)\", \"fill(float*)\"]",
    );
    assert_error(
        module.global::<i32>("count"),
        NotFound,
        "it has [\"ns::count\"",
    );
    assert_error(
        module.kernel::<()>("_Z4fillPi"),
        SignatureMismatch,
        "`fill(int*)` takes 1",
    );
    Ok(())
}
