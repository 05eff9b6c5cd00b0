//! `formulas.cpp`, compiled for the GPU and for the host.

use std::process::Command;
use std::sync::OnceLock;

use rocmkit_sim::isa::Program;

use crate::assembly::llvm;
use crate::device::{Device, Random};
use crate::gpu::{GFX1100, GFX1151, GFX1201, Gpu, is_full_run};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/isa/formulas.cpp");
const COMMON: [&str; 3] = [SOURCE, "-std=c++20", "-ffp-contract=off"];

/// Makes the compiler give each 16-bit value a register of its own, as older ones do.
const WHOLE_REGISTERS: [&str; 4] = ["-Xclang", "-target-feature", "-Xclang", "-real-true16"];

fn cases() -> usize {
    if std::env::var_os("ROCMKIT_TEST_FULL").is_some() {
        1 << 16
    } else {
        1 << 11
    }
}

/// A float of the given shape, likely to have an extreme exponent, fraction or both. As an
/// integer it is then near 0, the sign bit or all ones.
fn edge(random: &mut Random, exponent_bits: u32, fraction_bits: u32) -> u64 {
    let mut field = |bits: u32| {
        let (top, near) = ((1u64 << bits) - 1, random.bits() % 3);
        match random.bits() % 8 {
            0 | 1 => near / 2,
            2 => top - near,
            3 => top / 2 + near,
            4 => random.bits() & top >> (random.bits() % u64::from(bits)),
            _ => random.bits() & top,
        }
    };
    let magnitude = field(exponent_bits) << fraction_bits | field(fraction_bits);
    (random.bits() & 1) << (exponent_bits + fraction_bits) | magnitude
}

struct Reference {
    inputs: Vec<u64>,
    formulas: Vec<String>,
    results: Vec<u64>,
}

fn reference() -> Reference {
    let mut random = Random(0x1234_5678_9abc_def1);
    let mut inputs = Vec::new();
    for case in 0..cases() {
        let mut value = || match case % 3 {
            0 => edge(&mut random, 11, 52),
            1 => edge(&mut random, 8, 23) << 32 | edge(&mut random, 8, 23),
            _ => (0..4).fold(0, |all, _| all << 16 | edge(&mut random, 5, 10)),
        };
        let (a, b, c) = (value(), value(), value());
        inputs.extend([a, if case % 16 == 0 { a } else { b }, c]);
    }
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("in"), bytemuck::cast_slice(&inputs)).unwrap();
    llvm(
        "clang",
        dir.path(),
        COMMON.iter().chain(&["-O0", "-lm", "-o", "host"]),
    );
    let output = Command::new(dir.path().join("host"))
        .current_dir(&dir)
        .output()
        .unwrap();
    assert!(output.status.success());
    let results = std::fs::read(dir.path().join("out")).unwrap();
    Reference {
        inputs,
        formulas: String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(str::to_owned)
            .collect(),
        results: results
            .as_chunks()
            .0
            .iter()
            .map(|bytes| u64::from_ne_bytes(*bytes))
            .collect(),
    }
}

fn compare(gpu: Gpu, flags: &[&str], programs: &[fn() -> Program]) {
    static REFERENCE: OnceLock<Reference> = OnceLock::new();
    let Reference {
        inputs,
        formulas,
        results,
    } = REFERENCE.get_or_init(reference);
    assert!(formulas.len() > 250);

    let dir = tempfile::tempdir().unwrap();
    let words = format!(
        "-x hip --offload-arch={} -nogpuinc -nogpulib --offload-device-only --no-gpu-bundle-output -o gpu",
        gpu.target
    );
    llvm(
        "clang",
        dir.path(),
        words.split(' ').chain(COMMON).chain(flags.iter().copied()),
    );
    let mut device = Device::load(&std::fs::read(dir.path().join("gpu")).unwrap());
    let (input, output) = (device.upload(inputs), device.upload(&vec![0u64; cases()]));

    let mut problems = Vec::new();
    for program in programs {
        device.program = program().of(gpu.family);
        for (index, (formula, expected)) in formulas.iter().zip(results.chunks(cases())).enumerate()
        {
            for (kernel, block, count) in
                [("per_lane", 64, cases()), ("per_group", 1, cases() / 16)]
            {
                let dispatch = device.dispatch(
                    kernel,
                    count as u32 / block,
                    block,
                    &[index as u64, input, output],
                );
                let fault = device
                    .try_run(&dispatch)
                    .fault
                    .map(|fault| fault.to_string());
                let got = device.download::<u64>(output);
                let wrong = (0..count).find(|&i| got[i] != expected[i]);
                let wrong = wrong.map(|i| {
                    format!(
                        "{:x?} gave {:x}, not {:x}",
                        &inputs[i * 3..][..3],
                        got[i],
                        expected[i]
                    )
                });
                problems.extend(
                    fault
                        .or(wrong)
                        .map(|problem| format!("{kernel}, {formula}: {problem}")),
                );
            }
        }
    }
    assert!(
        problems.is_empty(),
        "on {} with {flags:?}:\n{}",
        gpu.target,
        problems.join("\n")
    );
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn wave32_matches_the_host() {
    compare(GFX1151, &["-O3"], &[Program::new, Program::portable]);
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn wave64_with_the_other_16_bit_style_matches_the_host() {
    compare(
        GFX1151,
        &[&["-O3", "-mwavefrontsize64"], &WHOLE_REGISTERS[..]].concat(),
        &[Program::new],
    );
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn unoptimised_code_matches_the_host() {
    // With true 16-bit registers, clang 22 at -O0 loses half of the input of a byte swap.
    compare(
        GFX1151,
        &[&["-O0"], &WHOLE_REGISTERS[..]].concat(),
        &[Program::new],
    );
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn other_families_match_the_host() {
    compare(GFX1201, &["-O3"], &[Program::new]);
    if is_full_run() {
        compare(GFX1100, &["-O3"], &[Program::new]);
        for flags in [&["-O3", "-mwavefrontsize64"][..], &["-O0"]] {
            for gpu in [GFX1100, GFX1201] {
                compare(gpu, &[flags, &WHOLE_REGISTERS].concat(), &[Program::new]);
            }
        }
    }
}
