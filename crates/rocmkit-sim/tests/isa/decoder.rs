//! The decoder against `llvm-objdump`.

use std::collections::BTreeSet;

use rocmkit_sim::isa::{Listing, list_as};

use crate::assembly::{llvm, object_file};
use crate::gpu::{GFX1100, GFX1151, GFX1201, Gpu, is_full_run};

/// What `llvm-objdump` makes of the instruction that each candidate starts with: text and length.
pub fn disassemble(gpu: Gpu, candidates: &[[u32; 3]]) -> Vec<(String, usize)> {
    let source: String = candidates
        .iter()
        .enumerate()
        .map(|(i, [a, b, c])| format!("i{i}: .long {a}, {b}, {c}\n"))
        .collect();
    // It also decodes the words left over in a candidate, and crashes if one of them calls for a
    // literal past the end of the section.
    let dir = object_file(gpu, &(source + &"s_nop 0\n".repeat(4)), 32);
    let text = llvm(
        "llvm-objdump",
        dir.path(),
        ["-dz", "--mattr=+real-true16", "a.o"],
    );
    let first_line = |block: &str| {
        let (text, comment) = block.lines().next().unwrap().split_once("//").unwrap();
        let words = comment
            .split_whitespace()
            .filter(|word| word.len() == 8 && u32::from_str_radix(word, 16).is_ok());
        (text.trim().to_owned(), words.count() * 4)
    };
    let lines: Vec<_> = text.split(">:\n").skip(1).map(first_line).collect();
    assert_eq!(lines.len(), candidates.len());
    lines
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn llvm_reads_a_last_candidate_that_ends_in_half_an_instruction() {
    for half in [0x8d19_ff17, 0x4b5f_52ff, 0x7c3c_d6ff, 0x1012_12ff] {
        let read = disassemble(GFX1151, &[[0xbfb0_0000, 0xbf80_0000, half]]);
        assert_eq!(read, [("s_endpgm".to_owned(), 4)]);
    }
}

fn mnemonic(text: &str) -> String {
    let name = |half: &str| {
        half.split(' ')
            .next()
            .unwrap()
            .replace("_e32", "")
            .replace("_e64", "")
            .replace("_dpp", "")
    };
    text.split(" :: ")
        .map(name)
        .collect::<Vec<_>>()
        .join(" :: ")
}

/// Whether a constant that LLVM prints as `token` can be `bits`, at some operand size.
fn is_constant(token: &str, bits: u64) -> bool {
    let integer = match token.trim_start_matches('-').strip_prefix("0x") {
        Some(hex) => i64::from_str_radix(hex, 16)
            .ok()
            .map(|x| if token.starts_with('-') { -x } else { x }),
        None => token.parse::<i64>().ok(),
    };
    match (integer, token.parse::<f64>()) {
        (Some(x), _) => {
            x as u32 == bits as u32 || (x as u64) << 32 == bits || x == i64::from(bits as u16)
        }
        (None, Ok(x)) => {
            let (half, brain) = (
                half::f16::from_bits(bits as u16),
                half::bf16::from_bits(bits as u16),
            );
            [
                f64::from_bits(bits),
                f32::from_bits(bits as u32).into(),
                half.into(),
                brain.into(),
            ]
            .iter()
            .any(|y| (x - y).abs() < 2e-3)
        }
        _ => false,
    }
}

/// How a listing differs from LLVM's text, if it does.
pub fn difference(ours: &Listing, text: &str, len: usize) -> Option<String> {
    let name = ours.mnemonic.as_str();
    if name != mnemonic(text) || ours.len != len {
        return Some(format!(
            "{text} ({len} bytes): decoded as {name} ({} bytes)",
            ours.len
        ));
    }
    let any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    // Those whose halves and signs LLVM prints apart from the register, or not at all.
    let bare = any(&["v_pk_", "v_dot", "_mix"]);
    let implicit = |token: &str| match token {
        "exec" | "exec_lo" => any(&["cmpx", "exec_b"]),
        "vcc_lo" => any(&["div_fmas", "dual_cndmask"]),
        // On integers it selects another operation, which the tests of values cover.
        "clamp" => !any(&["_f16", "_f32", "_f64"]),
        _ => false,
    };
    let normal = |token: &str| {
        let token = if bare {
            token.replace(".l", "").replace(".h", "")
        } else {
            token.into()
        };
        if bare {
            token.replace(['-', '|'], "")
        } else {
            token
        }
    };
    let is_operand = |token: &&str| {
        let token = token.trim_start_matches(['-', '|']);
        let numbered = token
            .strip_prefix(['v', 's'])
            .is_some_and(|rest| rest.starts_with(|c: char| c == '[' || c.is_ascii_digit()));
        let offset =
            token.starts_with("offset") && !name.starts_with("s_") && name != "ds_swizzle_b32";
        numbered
            || offset
            || ["vcc", "exec", "m0", "ttmp", "clamp", "mul:", "div:"]
                .iter()
                .any(|start| token.starts_with(start))
    };
    let tokens = || text.split([' ', ',']).filter(|token| !token.is_empty());
    let theirs: BTreeSet<_> = tokens()
        .filter(is_operand)
        .filter(|token| !implicit(token))
        .map(normal)
        .collect();
    let mine: BTreeSet<_> = ours
        .operands
        .iter()
        .filter(|token| !implicit(token))
        .map(|token| normal(token))
        .collect();
    let hint = any(&[
        "s_waitcnt_v",
        "s_waitcnt_exp",
        "s_waitcnt_lgkm",
        "_prefetch_",
        "s_sleep_var",
    ]);
    if theirs != mine && !hint {
        return Some(format!("{text}: decoded with the operands {mine:?}"));
    }
    // The high byte of these is the count of loads or stores, which are done once they are issued.
    if let Some((_, counts)) = text.split_once("cnt_dscnt 0x") {
        let lds = u64::from_str_radix(counts, 16).unwrap() & 0xff;
        return (ours.constants != [lds])
            .then(|| format!("{text}: waits for {:?}", ours.constants));
    }
    let mut constants = tokens()
        .take_while(|token| !token.contains(":["))
        .map(|token| {
            token
                .strip_prefix("lgkmcnt(")
                .map_or(token, |count| count.trim_end_matches(')'))
        })
        .filter(|token| {
            token
                .trim_start_matches('-')
                .starts_with(|c: char| c.is_ascii_digit())
                && !token.contains([']', ')'])
        });
    let unchecked =
        hint || ours.constants.is_empty() || any(&["reg_", "s_call"]) || text.contains("dpp");
    let lost = constants
        .find(|token| !unchecked && !ours.constants.iter().any(|&bits| is_constant(token, bits)))?;
    Some(format!(
        "{text}: {lost} is not among the constants {:x?}",
        ours.constants
    ))
}

/// Whether an instruction is for graphics, debuggers or trap handlers, or otherwise never comes out
/// of a compiler of compute kernels.
fn is_left_out(name: &str) -> bool {
    [
        "_format_",
        "_addtid_",
        "_cube",
        "qsad",
        "mullit",
        "_cdbg",
        "subvector",
        "rel_b32",
        "relsd_2",
        "atc_probe",
        "s_rfe",
        "s_setkill",
        "s_wait_event",
        "s_endpgm_",
        "s_sendmsg",
        "s_code_end",
        "v_illegal",
        "ds_nop",
        "ds_bvh",
        "ds_wrap",
        "ds_condxchg",
        "ds_consume",
        "ds_append",
        "ds_storexchg_2addr",
        "_block",
        "ordered_add",
        "s_alloc_vgpr",
        // Only the workgroup's barrier is simulated, and no candidate names it.
        "s_barrier_",
        "s_get_barrier_state",
        // Nor are sparse matrices.
        "v_swmmac",
    ]
    .iter()
    .any(|part| name.contains(part))
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn every_opcode_agrees_with_llvm() {
    compare_opcodes(GFX1151);
    compare_opcodes(GFX1201);
    if is_full_run() {
        compare_opcodes(GFX1100);
    }
}

fn compare_opcodes(gpu: Gpu) {
    // Each encoding's first word, its opcode field, and choices for the second word. Fields that
    // an opcode does not use must be zero, so each is tried with several sets of operands.
    let v = |a: u32, b: u32, c: u32| a | b << 9 | c << 18;
    let three = [
        0,
        v(260, 0, 0),
        v(260, 264, 0),
        v(260, 264, 268),
        v(260, 8, 12),
        v(4, 8, 0),
        v(260, 8, 0),
        v(260, 264, 12),
    ];
    let flat = [
        0x107c_0004,
        0x007c_0804,
        0x107c_0804,
        0x1010_0004,
        0x0010_0804,
        0x1090_0004,
    ];
    type Encoding<'a> = (&'a [u32], u32, u32, &'a [u32]);
    let shared: [Encoding; 12] = [
        (&[0x8010_0804], 23, 96, &[0x1234_5678]),
        (&[0xb010_8001, 0xb000_0801], 23, 29, &[0x1234_5678]),
        (&[0xbe90_0004, 0xbe80_0004, 0xbe90_0000], 8, 128, &[0]),
        (&[0xbf00_0804], 16, 128, &[0]),
        (&[0xbf80_0000, 0xbf80_0003], 16, 128, &[0]),
        (&[0x0020_1104, 0x0121_1184], 25, 62, &[0x3456]),
        (&[0x7e20_0104, 0x7f20_0184, 0x7e00_0000], 9, 128, &[0]),
        (&[0x7c00_1104, 0x7c01_1184], 17, 256, &[0]),
        (&[0xd400_0010, 0xd400_007e], 16, 1024, &three),
        (
            &[0xcc00_4010],
            16,
            128,
            &[0x1800_0000 | v(260, 264, 0), 0x1800_0000 | v(260, 268, 276)],
        ),
        (
            &[0xc800_1104, 0xc800_0104],
            17,
            448,
            &[0x1012_1305, 0x1012_0105],
        ),
        (
            &[0xd800_0302],
            18,
            256,
            &[
                0x0000_0804,
                0x000c_0804,
                0x1000_0004,
                0x1000_0804,
                0x100c_0804,
            ],
        ),
    ];
    let gfx12: [Encoding; 3] = [
        (
            &[0xf400_0402, 0xf400_0000],
            13,
            64,
            &[0x1000_0040, 0xf8ff_ffc0, 0],
        ),
        (
            &[0xec00_007c, 0xed00_0010, 0xee00_007c, 0xee00_0010],
            14,
            128,
            &[0x10, 0x0400_0000, 0x0410_0010, 0x0002_0010, 0x0402_0000],
        ),
        (
            &[0xc400_0014],
            14,
            128,
            &[0x4080_1808, 0xc080_1808, 0x4090_1808],
        ),
    ];
    let gfx11: [Encoding; 3] = [
        (&[0xf400_0402, 0xf400_0000], 18, 64, &[0x1000_0040, 0]),
        (
            &[
                0xdc00_0010,
                0xdc00_4010,
                0xdc01_1ff0,
                0xdc02_1ff0,
                0xdc02_4010,
            ],
            18,
            128,
            &flat,
        ),
        (
            &[0xe000_0010, 0xe000_4010, 0xe000_0000],
            18,
            128,
            &[0x1443_0804, 0x14c3_0804, 0],
        ),
    ];
    let mut candidates = Vec::new();
    let memory = if gpu.target == GFX1201.target {
        gfx12
    } else {
        gfx11
    };
    for (firsts, shift, opcodes, seconds) in shared.into_iter().chain(memory) {
        for (first, opcode) in firsts
            .iter()
            .flat_map(|first| (0..opcodes).map(move |opcode| (first, opcode)))
        {
            candidates.extend(
                seconds
                    .iter()
                    .map(|&second| [first | opcode << shift, second, 0x3456]),
            );
        }
    }
    let (mut problems, mut agreed) = (Vec::new(), BTreeSet::new());
    for (words, (text, len)) in candidates.iter().zip(disassemble(gpu, &candidates)) {
        // LLVM prints a vector register where a lane mask belongs, though it is no valid operand.
        let bad_mask = (text.contains("cndmask") || text.contains("_ci_")) && text.ends_with("v12");
        if text.starts_with(".long")
            || bad_mask
            || text.contains("/*")
            || is_left_out(&mnemonic(&text))
        {
            continue;
        }
        let ours = list_as(gpu.family, bytemuck::cast_slice(words));
        problems.extend(
            ours.refusal
                .map(|why| format!("{text}: {why}"))
                .or_else(|| difference(&ours, &text, len)),
        );
        agreed.extend(ours.mnemonic.split(" :: ").map(str::to_owned));
    }
    assert!(
        problems.is_empty(),
        "{} differences:\n{}",
        problems.len(),
        problems.join("\n")
    );
    println!("{}: {} mnemonics", gpu.target, agreed.len());
    assert!(
        agreed.len() > 950,
        "only {} mnemonics were compared",
        agreed.len()
    );
}
