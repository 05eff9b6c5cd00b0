//! Single instructions on edge values. The expected values are worked out from the ISA guide.

use crate::assembly::{assemble, column, one};
use crate::device::Random;
use crate::gpu::{GPUS, Gpu};

/// Assembly, the values of v[2:3], v[4:5] and v[6:7] (and of the same scalar registers), and what
/// v[8:9] then holds.
pub type Case = (&'static str, [u64; 3], u64);

pub const fn f(x: f32) -> u64 {
    x.to_bits() as u64
}

pub const fn d(x: f64) -> u64 {
    x.to_bits()
}

pub const ONES: u64 = 0xffff_ffff;
pub const SIGN: u64 = 0x8000_0000;
pub const NAN: u64 = 0x7fc0_0000;
pub const SNAN: u64 = 0x7f80_0001;
pub const INF: u64 = 0x7f80_0000;
/// In the result of a scalar case, SCC; in that of a vector one, a flag that it copies to v9.
pub const FLAG: u64 = 1 << 32;

fn check(cases: &[Case], epilogue: &str) {
    for gpu in GPUS {
        let cases = cases.iter().copied().filter(|case| gpu.runs(case.0));
        check_on(gpu, &Vec::from_iter(cases), epilogue);
    }
}

pub fn check_on(gpu: Gpu, cases: &[Case], epilogue: &str) {
    let sources: Vec<_> = cases
        .iter()
        .map(|case| format!("{};{epilogue}", case.0))
        .collect();
    let mut problems = Vec::new();
    for ((text, inputs, expected), snippet) in cases.iter().zip(assemble(gpu, &sources, 32)) {
        let word = |v: usize, _| {
            inputs
                .get(v.wrapping_sub(2) / 2)
                .map_or(0, |x| (x >> (v % 2 * 32)) as u32)
        };
        let mut results = snippet
            .run(word)
            .into_iter()
            .map(|lane| u64::from(lane[8]) | u64::from(lane[9]) << 32);
        problems.extend(
            results
                .find(|got| got != expected)
                .map(|got| format!("{text} on {inputs:x?}: {got:x}, not {expected:x}")),
        );
    }
    assert!(
        problems.is_empty(),
        "on {}:\n{}",
        gpu.target,
        problems.join("\n")
    );
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn scalar_results_and_scc() {
    #[rustfmt::skip]
    const CASES: &[Case] = &[
        ("s_add_u32 s8, s2, s4", [ONES, 1, 0], FLAG),
        ("s_add_i32 s8, s2, s4", [ONES, 1, 0], 0),
        ("s_add_i32 s8, s2, s4", [SIGN - 1, 1, 0], FLAG | SIGN),
        ("s_sub_i32 s8, s2, s4", [SIGN, 1, 0], FLAG | (SIGN - 1)),
        ("s_cmp_eq_u32 0, 0; s_addc_u32 s8, s2, s4", [ONES, ONES, 0], FLAG | ONES),
        ("s_cmp_eq_u32 0, 0; s_subb_u32 s8, s2, s4", [ONES, ONES, 0], FLAG | ONES),
        ("s_lshl_b32 s8, s2, s4", [3, 33, 0], FLAG | 6),
        ("s_lshl_b32 s8, s2, s4", [2, 31, 0], 0),
        ("s_ashr_i32 s8, s2, s4", [SIGN, 31, 0], FLAG | ONES),
        ("s_lshl4_add_u32 s8, s2, s4", [0x1000_0001, 1, 0], FLAG | 0x11),
        ("s_bfe_i32 s8, s2, s4", [0xf0, 0x4_0004, 0], FLAG | ONES),
        ("s_bfe_u32 s8, s2, s4", [ONES, 4, 0], 0),
        ("s_bfe_u32 s8, s2, s4", [ONES, 0x28_0004, 0], FLAG | 0x0fff_ffff),
        ("s_absdiff_i32 s8, s2, s4", [SIGN, 1, 0], FLAG | (SIGN - 1)),
        ("s_abs_i32 s8, s2", [SIGN, 0, 0], FLAG | SIGN),
        ("s_min_i32 s8, s2, s4", [ONES, 1, 0], FLAG | ONES),
        ("s_mul_hi_i32 s8, s2, s4", [ONES, 2, 0], ONES),
        ("s_clz_i32_u32 s8, s2", [0, 0, 0], ONES),
        ("s_ctz_i32_b64 s8, s[2:3]", [1 << 40, 0, 0], 40),
        ("s_cls_i32 s8, s2", [0xffff_3333, 0, 0], 16),
        ("s_wqm_b32 s8, s2", [0x1020, 0, 0], FLAG | 0xf0f0),
        ("s_quadmask_b32 s8, s2", [0x1020, 0, 0], FLAG | 0xa),
        ("s_pack_hl_b32_b16 s8, s2, s4", [0x1111_2222, 0x3333_4444, 0], 0x4444_1111),
        ("s_movk_i32 s8, 0x8000", [0; 3], 0xffff_8000),
        ("s_cmpk_lt_u32 s2, 0x8000", [0x9000, 0, 0], 0),
        ("s_cmpk_gt_i32 s2, 0x8000", [0, 0, 0], FLAG),
        ("s_mov_b64 s[2:3], 0xffffff00; s_mov_b32 s8, s3", [u64::MAX, 0, 0], 0),
        ("s_mov_b32 null, 5; s_mov_b32 m0, 6; s_mov_b64 s[2:3], null; s_or_b32 s8, s2, s3", [1, 0, 0], 0),
        ("s_mov_b32 m0, 2; s_movrels_b32 s8, s2", [1, 7, 0], 7),
        ("s_and_not1_saveexec_b32 s2, s4; s_mov_b32 s8, exec_lo", [0, 0xff, 0], 0),
        ("s_mov_b32 exec_lo, 0xf0; s_and_not0_saveexec_b32 s2, s4; s_pack_ll_b32_b16 s8, exec_lo, s2", [0, 0x3c, 0], FLAG | 0x00f0_00c0),
        ("s_call_b64 s[2:3], 2; s_add_u32 s8, s8, 1; s_branch 2; s_mov_b32 s8, 4; s_setpc_b64 s[2:3]", [0; 3], 5),
        ("s_mov_b32 exec_lo, 0; s_fmamk_f32 s8, s2, 0x40400000, s4", [f(2.0), f(1.0), 0], f(7.0)),
        ("s_cvt_hi_f32_f16 s8, s2", [0xc000_3c00, 0, 0], f(-2.0)),
        ("s_mov_b32 s8, -1; s_add_f16 s8, s2, 1.0", [0xc000_3c00, 0, 0], 0x4000),
        ("s_cmp_nlt_f32 s2, s4", [NAN, 0, 0], FLAG),
        ("s_round_mode 6; s_getreg_b32 s8, hwreg(HW_REG_MODE, 1, 5)", [0; 3], 0x1b),
    ];
    check(
        CASES,
        "s_cselect_b32 s9, 1, 0; s_mov_b32 exec_lo, -1; v_mov_b32 v8, s8; v_mov_b32 v9, s9",
    );
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn vector_integers_and_carries() {
    #[rustfmt::skip]
    const CASES: &[Case] = &[
        ("v_add_co_u32 v8, s9, v2, v4; v_cndmask_b32 v9, 0, 1, s9", [ONES, 1, 0], FLAG),
        ("s_mov_b32 vcc_lo, -1; v_add_co_ci_u32 v8, vcc_lo, v2, v4, vcc_lo; v_cndmask_b32 v9, 0, 1, vcc_lo", [5, ONES, 0], FLAG | 5),
        ("v_subrev_co_ci_u32 v8, s9, v2, v4, s6; v_cndmask_b32 v9, 0, 1, s9", [7, 7, ONES], FLAG | ONES),
        ("v_mad_u64_u32 v[8:9], s9, v2, v4, v[6:7]; v_cndmask_b32 v9, 0, 1, s9", [ONES, ONES, u64::MAX], FLAG),
        ("v_mad_i64_i32 v[8:9], null, v2, v4, -2", [ONES, 3, 0], -5i64 as u64),
        ("v_add_nc_u32 v8, v2, v4 clamp", [ONES, 2, 0], ONES),
        ("v_sub_nc_i32 v8, v2, v4 clamp", [SIGN, 2, 0], SIGN),
        ("v_lshlrev_b32 v8, v2, v4", [32, 5, 0], 5),
        ("v_lshlrev_b64 v[8:9], v2, v[4:5]", [127, 1, 0], 1 << 63),
        ("v_ashrrev_i64 v[8:9], 63, s[4:5]", [0, 1 << 63, 0], u64::MAX),
        ("v_ashrrev_i16 v8.h, v2.l, v4.h", [17, 0x8000_0000, 0], 0xc000_0000),
        ("v_bfe_i32 v8, v2, v4, v6", [SIGN, 30, 8], ONES - 1),
        ("v_bfe_u32 v8, v2, v4, v6", [ONES, 0, 32], 0),
        ("v_alignbit_b32 v8, v2, v4, v6", [1, 2, 32], 2),
        ("v_alignbyte_b32 v8, v2, v4, v6", [0x1122_3344, 0x5566_7788, 1], 0x4455_6677),
        ("v_perm_b32 v8, v2, v4, v6", [0x1122_8344, 0x5566_7788, 0x0d0c_0007], 0xff00_8811),
        ("v_perm_b32 v8, v2, v4, v6", [0x1122_8344, 0x9566_7788, 0x0b0a_0908], 0x00ff_ff00),
        ("v_mul_i32_i24 v8, v2, v4", [0x01ff_ffff, 3, 0], ONES - 2),
        ("v_mul_hi_u32_u24 v8, v2, v4", [ONES, ONES, 0], 0xffff),
        ("v_cls_i32 v8, v2", [ONES, 0, 0], ONES),
        ("v_med3_i32 v8, v2, v4, v6", [5, ONES, 9], 5),
        ("v_minmax_u32 v8, v2, v4, v6", [5, 3, 4], 4),
        ("v_sad_u8 v8, v2, v4, v6", [0x00ff_0a01, 0xff00_0103, 1], 522),
        ("v_mov_b32 v8, v6; v_add_nc_u16 v8.l, v2.h, v4.l", [0xffff_0000, 2, 0x1234_5678], 0x1234_0001),
        ("v_mad_i32_i16 v8, v2.h, v4.l, v6", [0xfffe_0000, 3, 1], ONES - 4),
        ("v_pk_sub_i16 v8, v2, v4 op_sel:[1,0] op_sel_hi:[0,1] clamp", [0x8000_0005, 0x0002_0001, 0], 0x0003_8000),
        ("v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[1,0,0]", [0xff00_0002, 0xff00_0003, 10], (16 - 255i32) as u32 as u64),
        ("v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[1,1,0] clamp", [0x80, 0x80, SIGN - 1], SIGN - 1),
        ("v_dot8_u32_u4 v8, v2, v4, v6", [ONES, 0x1111_1112, 1], 136),
        ("v_mov_b32 v8, v2; v_mov_b32 v9, v4; v_swap_b32 v8, v9", [1, 2, 0], FLAG | 2),
        ("v_mov_b32 v8, v2; v_swap_b16 v8.l, v8.h", [0x1111_2222, 0, 0], 0x2222_1111),
        ("v_mov_b32 v8, v2; v_mov_b32 v9, v4; v_dual_mov_b32 v8, v9 :: v_dual_add_nc_u32 v9, v8, v6", [1, 2, 4], 5 << 32 | 2),
        ("s_mov_b32 m0, 2; v_movrels_b32 v8, v2; v_movreld_b32 v7, v6", [1, 2, 3], 3 << 32 | 2),
    ];
    check(CASES, "");
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn floats_nans_and_denormals() {
    #[rustfmt::skip]
    const CASES: &[Case] = &[
        ("v_add_f32 v8, v2, v4", [1, 1, 0], 2),
        ("s_denorm_mode 12; v_add_f32 v8, v2, v4", [1, 1, 0], 0),
        ("s_denorm_mode 13; v_mul_f32 v8, v2, -0.5", [0x0080_0000, 0, 0], SIGN),
        ("s_denorm_mode 14; v_mul_f32 v8, v2, 0.5", [0x0080_0000, 0, 0], 0x0040_0000),
        ("s_denorm_mode 3; v_add_f64 v[8:9], v[2:3], v[4:5]", [1, 1, 0], 0),
        ("s_denorm_mode 3; v_add_f16 v8.l, v2.l, v4.l", [1, 1, 0], 0),
        ("s_denorm_mode 0; v_cndmask_b32 v8, -v2, v4, s6", [1, 0, 0], SIGN | 1),
        ("v_min_f32 v8, v2, v4", [NAN, f(2.0), 0], f(2.0)),
        ("v_max_f32 v8, v2, v4", [f(2.0), SNAN, 0], SNAN | NAN),
        ("v_min_f32 v8, v2, v4", [0, SIGN, 0], SIGN),
        ("v_max_f64 v[8:9], v[2:3], v[4:5]", [d(-0.0), 0, 0], 0),
        ("v_med3_f32 v8, v2, v4, v6", [f(3.0), NAN, f(2.0)], f(2.0)),
        ("v_mul_dx9_zero_f32 v8, v2, v4", [INF, 0, 0], 0),
        ("v_add_f32 v8, v2, v4 clamp", [NAN, 0, 0], 0),
        ("v_add_f32 v8, -|v2|, v4 mul:4", [f(-1.0), f(3.0), 0], f(8.0)),
        ("v_mul_f64 v[8:9], -v[2:3], 0x40080000 clamp", [d(-0.25), 0, 0], d(0.75)),
        ("v_cvt_i32_f32 v8, v2", [f(-3e9), 0, 0], SIGN),
        ("v_cvt_u32_f32 v8, v2", [NAN, 0, 0], 0),
        ("v_cvt_u32_f64 v8, v[2:3]", [d(1e10), 0, 0], ONES),
        ("v_cvt_nearest_i32_f32 v8, v2", [f(-2.5), 0, 0], ONES - 1),
        ("v_cvt_f16_f32 v8.l, v2", [f(65520.0), 0, 0], 0x7c00),
        ("v_cvt_f16_f32 v8.l, v2", [0x3300_0001, 0, 0], 1),
        ("v_cvt_pk_rtz_f16_f32 v8, v2, v4", [f(1e9), 0xbfff_ffff, 0], 0xbfff_7bff),
        ("v_fract_f32 v8, v2", [f(-1e-20), 0, 0], 0x3f7f_ffff),
        ("v_rcp_f32 v8, v2", [SIGN | 1, 0, 0], SIGN | INF),
        ("v_exp_f32 v8, v2; v_log_f32 v9, v4", [f(-130.0), f(8.0), 0], f(3.0) << 32),
        ("v_sin_f32 v8, v2; v_cos_f32 v9, v4", [f(0.75), f(100.5), 0], f(-1.0) << 32 | f(-1.0)),
        ("v_sin_f32 v8, v2", [f(0.125), 0, 0], f(std::f32::consts::FRAC_1_SQRT_2)),
        ("v_frexp_mant_f32 v8, v2; v_frexp_exp_i32_f32 v9, v2", [3, 0, 0], (-147i64 << 32) as u64 | f(0.75)),
        ("v_ldexp_f64 v[8:9], v[2:3], v4", [1, 2097, 0], 0x7fe << 52),
        ("v_trig_preop_f64 v[8:9], v[2:3], 0", [d(1e3), 0, 0], 0x3fe4_5f30_6dc9_c882),
        ("v_cmp_class_f32 s9, v2, v4; v_mov_b32 v8, s9", [SIGN | 1, 0x10, 0], ONES),
        ("v_cmp_class_f16 s9, v2.h, v4.l; v_mov_b32 v8, s9", [0x7c01_0000, 1, 0], ONES),
        // 1.5 * 683 lies halfway between two halves, so the least addend decides.
        ("v_fma_f16 v8.l, v2.l, v4.l, v6.l", [0x3e00, 0x6156, 1], 0x6401),
        ("v_fma_f16 v8.l, v2.l, v4.l, v6.l", [0x3e00, 0x6156, 0x8001], 0x6400),
        ("v_mov_b32 v8, v6; v_fmac_f16 v8.h, v2.l, v4.l", [0x4000, 0x4200, 0x3c00_1234], 0x4700_1234),
        ("v_pk_fma_f16 v8, v2, v4, v6 op_sel_hi:[0,1,1] neg_hi:[0,0,1]", [0x4000, 0x4200_3c00, 0x3c00_3c00], 0x4500_4200),
        ("v_mov_b32 v8, v6; v_pk_fmac_f16 v8, v2, v4", [0x4000_4200, 0x4000_4000, 0x3c00_3c00], 0x4500_4700),
        ("v_fma_mix_f32 v8, -v2, |v4|, v6 op_sel:[1,0,0] op_sel_hi:[1,0,1]", [0x4000_0000, f(-3.0), 0x3c00], f(-5.0)),
        ("v_fma_mixhi_f16 v8, v2, 2.0, v6", [f(1.5), 0, f(1.0)], 0x4400_0000),
        ("v_dot2_f32_f16 v8, v2, v4, v6 neg_hi:[1,0,0]", [0x4000_4200, 0x3c00_4000, f(0.5)], f(4.5)),
        ("v_dot2_f32_bf16 v8, v2, v4, v6", [0x4000_4040, 0x3f80_4000, f(0.5)], f(8.5)),
        ("v_pack_b32_f16 v8, -v2.h, 1.0", [0x7c01_0000, 0, 0], 0x3c00_fc01),
    ];
    check(CASES, "");
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn rounding_modes() {
    // The low two bits are for f32, the next two for f16 and f64: 1 is up, 2 down, 3 toward zero.
    #[rustfmt::skip]
    const CASES: &[Case] = &[
        ("s_round_mode 1; v_add_f32 v8, 1.0, v2", [1, 0, 0], f(1.0) + 1),
        ("s_round_mode 4; v_add_f32 v8, 1.0, v2", [1, 0, 0], f(1.0)),
        ("s_round_mode 2; v_sub_f32 v8, 1.0, v2", [1, 0, 0], f(1.0) - 1),
        ("s_round_mode 2; v_sub_f32 v8, -1.0, v2", [1, 0, 0], f(-1.0) + 1),
        ("s_round_mode 3; v_add_f32 v8, -1.0, v2", [1, 0, 0], f(-1.0) - 1),
        ("s_round_mode 2; v_sub_f32 v8, v2, v2", [f(3.0), 0, 0], SIGN),
        ("s_round_mode 2; v_mul_f32 v8, v2, v4", [0, f(3.0), 0], 0),
        ("s_round_mode 3; v_mul_f32 v8, v2, v2", [f(1e30), 0, 0], INF - 1),
        ("s_round_mode 1; v_mul_f32 v8, v2, v2", [f(1e-30), 0, 0], 1),
        ("s_round_mode 3; v_cvt_f32_u32 v8, v2", [ONES, 0, 0], 0x4f7f_ffff),
        ("s_round_mode 1; v_cvt_f32_f64 v8, v[2:3]", [d(1.0) + 1, 0, 0], f(1.0) + 1),
        ("s_round_mode 8; v_cvt_f16_f32 v8.h, v2", [f(2.0) - 1, 0, 0], 0x3fff_0000),
        ("s_round_mode 4; v_fma_f64 v[8:9], v[2:3], v[2:3], v[6:7]", [1, 0, d(1e300)], d(1e300) + 1),
        ("s_round_mode 12; v_ldexp_f64 v[8:9], v[2:3], -1", [3, 0, 0], 1),
        ("s_round_mode 1; s_add_f32 s8, 1.0, s2; v_mov_b32 v8, s8", [1, 0, 0], f(1.0) + 1),
    ];
    check(CASES, "");
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn every_half_converts_both_ways() {
    // Each lane widens a half, and narrows both that and a value near the midpoint above it.
    let snippet = one(
        "v_cvt_f32_f16 v8, v2.l; v_cvt_f16_f32 v9.l, v8; v_cvt_f16_f32 v9.h, v4",
        64,
    );
    let mut random = Random(3);
    for first in (0..0x1_0000).step_by(64) {
        let nudge = random.bits() as u32 % 3;
        let wide = |lane: u32| {
            half::f16::from_bits((first + lane) as u16)
                .to_f32()
                .to_bits()
        };
        let near_tie = |lane| wide(lane).wrapping_add(0xfff + nudge);
        let lanes = snippet.run(|v, lane| if v == 2 { first + lane } else { near_tie(lane) });
        assert!(
            column(&lanes, 8).into_iter().eq((0..64).map(wide)),
            "from {first:#x}"
        );
        let narrow = |bits: u32| u32::from(half::f16::from_f32(f32::from_bits(bits)).to_bits());
        assert!(
            column(&lanes, 9)
                .into_iter()
                .eq((0..64).map(|lane| narrow(wide(lane)) | narrow(near_tie(lane)) << 16)),
            "from {first:#x}"
        );
    }
}
