//! Inactive lanes, wave64, and the instructions that cross lanes.

use crate::assembly::{assemble, column, one};
use crate::gpu::{GPUS, Gpu};

/// What v8 holds before a snippet. v2 holds `100 + lane`.
pub const OLD: u32 = 7777;

/// Assembly, and what it leaves in v8 of each lane.
pub type Case = (&'static str, fn(u32) -> u32);

fn check(lanes: usize, cases: &[Case]) {
    for gpu in GPUS {
        let cases = cases.iter().copied().filter(|case| gpu.runs(case.0));
        check_on(gpu, lanes, &Vec::from_iter(cases));
    }
}

pub fn check_on(gpu: Gpu, lanes: usize, cases: &[Case]) {
    let sources: Vec<_> = cases.iter().map(|case| case.0).collect();
    for ((text, expected), snippet) in cases.iter().zip(assemble(gpu, &sources, lanes)) {
        let registers = snippet.run(|v, lane| if v == 2 { 100 + lane } else { OLD });
        assert_eq!(
            column(&registers, 8),
            (0..lanes as u32).map(expected).collect::<Vec<_>>(),
            "{text} on {}",
            gpu.target
        );
    }
}

/// `100 + source` if `valid`, and otherwise `or`.
pub fn from(valid: bool, source: u32, or: u32) -> u32 {
    if valid { 100 + source } else { or }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn inactive_lanes_keep_their_registers_and_vote_no() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("s_mov_b32 exec_lo, 0xff00; v_mov_b32 v8, v2", |l| from(l / 8 == 1, l, OLD)),
        ("s_mov_b32 exec_lo, 6; v_add_nc_u16 v8.l, v2.l, 0", |l| from(l == 1 || l == 2, l, OLD)),
        ("s_mov_b32 exec_lo, 2; v_lshlrev_b64 v[7:8], 32, v[2:3]", |l| from(l == 1, l, OLD)),
        ("s_mov_b32 exec_lo, 0x0ff0; s_mov_b32 s8, -1; v_cmp_gt_u32 s8, 8, v0; s_mov_b32 exec_lo, -1; v_mov_b32 v8, s8", |_| 0xf0),
        ("s_mov_b32 exec_lo, 0x0ff0; v_add_co_u32 v3, s8, -1, v2; s_mov_b32 exec_lo, -1; v_mov_b32 v8, s8", |_| 0xff0),
        ("s_mov_b32 vcc_lo, 5; v_cmpx_gt_u32 3, v0; v_cndmask_b32 v8, 0, v2, vcc_lo", |l| if l < 3 { from(l != 1, l, 0) } else { OLD }),
        ("s_mov_b32 exec_lo, 0x30; v_readfirstlane_b32 s8, v2; s_mov_b32 exec_lo, -1; v_mov_b32 v8, s8", |_| 104),
        ("s_mov_b32 exec_lo, 0; v_readfirstlane_b32 s8, v2; v_writelane_b32 v8, s8, 35", |l| from(l == 3, 0, OLD)),
        ("s_mov_b32 exec_lo, 0; s_mov_b32 exec_hi, 1; s_cbranch_execz 1; s_endpgm; v_writelane_b32 v8, 1, 0", |l| if l == 0 { 1 } else { OLD }),
    ];
    check(32, cases);
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn wave64_masks_span_both_halves() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("v_mbcnt_lo_u32_b32 v8, -1, 0; v_mbcnt_hi_u32_b32 v8, -1, v8", |l| l),
        ("v_mbcnt_lo_u32_b32 v8, 6, 0; v_mbcnt_hi_u32_b32 v8, 1, v8", |l| u32::from(l > 1) + u32::from(l > 2) + u32::from(l > 32)),
        ("v_cmp_gt_u32 vcc, 35, v0; v_mov_b32 v8, vcc_hi", |_| 7),
        // The second half must still read the old s8.
        ("s_mov_b32 s8, 35; v_cmp_gt_u32 s[8:9], s8, v0; v_mov_b32 v8, s9", |_| 7),
        ("v_cmpx_lt_u32 40, v0; v_readfirstlane_b32 s8, v2; v_mov_b32 v8, s8", |l| from(l > 40, 41, OLD)),
        ("v_add_co_u32 v3, vcc, -16, v0; v_add_co_ci_u32 v8, vcc, 0, v2, vcc", |l| 100 + l + u32::from(l >= 16)),
        ("v_readlane_b32 s8, v2, 50; v_writelane_b32 v8, s8, 33", |l| from(l == 33, 50, OLD)),
        ("v_permlane64_b32 v8, v2", |l| 100 + (l ^ 32)),
        ("ds_bpermute_b32 v8, v9, v2 offset:3", |l| 100 + (l & 32) + ((OLD + 3) >> 2) % 32),
        ("v_mov_b32 v8, v2 row_ror:1 row_mask:0x4", |l| from(l / 16 == 2, 32 + (l + 15) % 16, OLD)),
    ];
    check(64, cases);
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn values_move_between_lanes() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("v_mov_b32 v8, v2 quad_perm:[3,3,0,1]", |l| 100 + (l & !3) + [3, 3, 0, 1][l as usize % 4]),
        ("v_mov_b32 v8, v2 row_shl:3", |l| from(l % 16 < 13, l + 3, OLD)),
        ("v_mov_b32 v8, v2 row_shr:2 bound_ctrl:1", |l| from(l % 16 >= 2, l.wrapping_sub(2), 0)),
        ("v_mov_b32 v8, v2 row_mirror bank_mask:0x5", |l| from(l / 4 % 2 == 0, l ^ 15, OLD)),
        ("v_mov_b32 v8, v2 row_half_mirror", |l| 100 + (l ^ 7)),
        ("v_mov_b32 v8, v2 row_share:5", |l| 105 + (l & 16)),
        ("v_add3_u32 v8, v2, v0, 1 row_xmask:9", |l| 101 + (l ^ 9) + l),
        ("s_mov_b32 exec_lo, 7; v_mov_b32 v8, v2 row_xmask:1", |l| from(l < 2, l ^ 1, OLD)),
        ("s_mov_b32 exec_lo, 7; v_mov_b32 v8, v2 row_xmask:1 fi:1", |l| from(l < 3, l ^ 1, OLD)),
        ("v_mov_b32 v8, v2 dpp8:[1,2,3,4,5,6,7,0]", |l| 100 + (l & !7) + (l + 1) % 8),
        ("v_cvt_f32_u32 v2, v2; v_add_f32 v3, -v2, v2 row_share:0; v_cvt_u32_f32 v8, v3", |l| l % 16),
        ("s_mov_b32 s8, 0x89abcdef; v_permlane16_b32 v8, v2, s8, 0x01234567", |l| 100 + (l ^ 15)),
        ("s_mov_b32 s8, 0x76543210; v_permlanex16_b32 v8, v2, s8, 0xfedcba98", |l| 100 + (l ^ 16)),
        ("v_lshlrev_b32 v3, 2, v0; s_mov_b32 exec_lo, 0xff; ds_bpermute_b32 v8, v3, v2 offset:8", |l| if l < 8 { from(l < 6, l + 2, 0) } else { OLD }),
        ("v_lshlrev_b32 v3, 3, v0; ds_permute_b32 v8, v3, v2", |l| from(l % 2 == 0, 16 + l / 2, 0)),
        ("ds_swizzle_b32 v8, v2 offset:swizzle(SWAP,4)", |l| 100 + (l ^ 4)),
        ("ds_swizzle_b32 v8, v2 offset:swizzle(BROADCAST,8,3)", |l| 103 + (l & !7)),
        ("ds_swizzle_b32 v8, v2 offset:swizzle(QUAD_PERM,1,0,3,2)", |l| 100 + (l ^ 1)),
    ];
    check(32, cases);
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn matrix_products_match_the_definition() {
    type Encode = fn(i32) -> u32;
    let half: Encode = |x| half::f16::from_f32(x as f32).to_bits().into();
    let brain: Encode = |x| half::bf16::from_f32(x as f32).to_bits().into();
    let (float, int): (Encode, Encode) = (|x| (x as f32).to_bits(), |x| x as u32);
    let a = |i: u32, k: u32| ((i * 5 + k * k * 3 + i * k) % 11) as i32 - 5;
    let b = |k: u32, j: u32| ((k * 7 + j * j + k / 3) % 13) as i32 % 7 - 2;
    let c = |i: u32, j: u32| i as i32 - 2 * j as i32;
    let d = |i, j| c(i, j) + (0..16).map(|k| a(i, k) * b(k, j)).sum::<i32>();
    let variants: [(&str, &str, u32, Encode, Encode); 7] = [
        ("f32_16x16x16_f16", "", 16, half, float),
        ("f32_16x16x16_bf16", "", 16, brain, float),
        ("f16_16x16x16_f16", "", 16, half, half),
        ("f16_16x16x16_f16", "op_sel:[0,0,1]", 16, half, |x| {
            u32::from(half::f16::from_f32(x as f32).to_bits()) << 16 | 0x1234
        }),
        ("bf16_16x16x16_bf16", "", 16, brain, brain),
        ("i32_16x16x16_iu8", "neg_lo:[1,1,0]", 8, int, int),
        ("i32_16x16x16_iu4", "neg_lo:[1,1,0]", 4, int, int),
    ];
    for (lanes, (name, modifiers, bits, input, output)) in [32, 64]
        .into_iter()
        .flat_map(|lanes| variants.map(|v| (lanes, v)))
    {
        let (factor, groups) = (bits / 2, lanes / 16);
        let sum = format!("v[24:{}]", 23 + 16 / groups);
        let text = format!(
            "v_wmma_{name} {sum}, v[8:{}], v[16:{}], {sum} {modifiers}",
            7 + factor,
            15 + factor
        );
        let pack = |register: u32, element: &dyn Fn(u32) -> i32| {
            (0..32 / bits)
                .map(|i| {
                    (input(element(register * (32 / bits) + i)) & ((1 << bits) - 1)) << (i * bits)
                })
                .sum()
        };
        let registers = one(&text, lanes as usize).run(|v, lane| match v as u32 {
            v @ 8..16 => pack(v - 8, &|k| a(lane % 16, k)),
            v @ 16..24 => pack(v - 16, &|k| b(k, lane % 16)),
            v @ 24.. => output(c((v - 24) * groups + lane / 16, lane % 16)),
            _ => 0,
        });
        for register in 0..16 / groups {
            let expected: Vec<_> = (0..lanes)
                .map(|lane| output(d(register * groups + lane / 16, lane % 16)))
                .collect();
            assert_eq!(
                column(&registers, 24 + register as usize),
                expected,
                "{text}"
            );
        }
    }
}
