//! This folder's files replace those of `examples/hip-kernel` in the step `windows-native`, which
//! has neither MSVC's headers, as HIP's need, nor clang's offload bundler.

fn main() -> rocmkit_sdk::Result<()> {
    rocmkit_sdk::build::HipKernels::new()
        .file("src/swish.hip")
        .freestanding(true)
        .option("--no-gpu-bundle-output")
        .compile("kernels")?;
    Ok(())
}
