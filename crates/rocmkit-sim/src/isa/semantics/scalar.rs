//! The tables of scalar operations. Sources of 32 bits arrive zero-extended, the third source is
//! the destination's old value, and results are cut to size.

use crate::isa::inst::ScalarFn;
use crate::isa::inst::Ty::{self, *};

/// A name, the types of the destination and of two sources, and the operation.
pub type ScalarOp = (&'static str, [Ty; 3], ScalarFn);

const NARROW: [Ty; 3] = [B32; 3];
const WIDE: [Ty; 3] = [B64; 3];
const SHIFT: [Ty; 3] = [B64, B64, B32];
const SIGNED_SHIFT: [Ty; 3] = [B64, I64, B32];
const UNARY: [Ty; 3] = [B32, B32, Void];
const UNARY64: [Ty; 3] = [B64, B64, Void];
const COUNT64: [Ty; 3] = [B32, B64, Void];
const FROM32: [Ty; 3] = [B64, B32, Void];
const TEST: [Ty; 3] = [Void, B32, B32];

/// SCC says whether the 32-bit result is not zero.
fn nonzero(x: u64) -> (u64, bool) {
    (x, x as u32 != 0)
}

fn nonzero64(x: u64) -> (u64, bool) {
    (x, x != 0)
}

/// SCC is the carry or borrow.
fn carry(x: u64) -> (u64, bool) {
    (x, x >> 32 != 0)
}

/// SCC is the signed overflow.
fn overflow(x: i64) -> (u64, bool) {
    (x as u64, x != i64::from(x as i32))
}

fn signed(x: u64) -> i64 {
    (x as i32).into()
}

fn choose(first: bool, a: u64, b: u64) -> (u64, bool) {
    (if first { a } else { b }, first)
}

/// The low bits of `x`, as many as bits 16 to 22 of `control` say.
fn field(x: u64, control: u64, sign_extend: bool) -> u64 {
    match 64u64.saturating_sub(control >> 16 & 0x7f) {
        64 => 0,
        unused if sign_extend => ((x << unused) as i64 >> unused) as u64,
        unused => x << unused >> unused,
    }
}

fn or_none(count: u32, bits: u32) -> u64 {
    if count == bits {
        u64::MAX
    } else {
        count.into()
    }
}

/// For each group of four bits with any set, `mark` of the group's index.
fn quads(x: u64, mark: fn(u32) -> u64) -> u64 {
    (0..16).filter(|i| x >> (i * 4) & 15 != 0).map(mark).sum()
}

const MOVE: ScalarFn = |a, _, _, scc| (a, scc);
const MOVE_IF: ScalarFn = |a, _, old, scc| choose(scc, a, old);
const ADD_I32: ScalarFn = |a, b, _, _| overflow(signed(a) + signed(b));
const MUL: ScalarFn = |a, b, _, scc| (a.wrapping_mul(b), scc);

#[rustfmt::skip]
pub fn sop2(opcode: u32) -> Option<ScalarOp> {
    Some(match opcode {
        0 => ("s_add_u32", NARROW, |a, b, _, _| carry(a + b)),
        1 => ("s_sub_u32", NARROW, |a, b, _, _| carry(a.wrapping_sub(b))),
        2 => ("s_add_i32", NARROW, ADD_I32),
        3 => ("s_sub_i32", NARROW, |a, b, _, _| overflow(signed(a) - signed(b))),
        4 => ("s_addc_u32", NARROW, |a, b, _, scc| carry(a + b + u64::from(scc))),
        5 => ("s_subb_u32", NARROW, |a, b, _, scc| carry(a.wrapping_sub(b + u64::from(scc)))),
        6 => ("s_absdiff_i32", NARROW, |a, b, _, _| nonzero(signed(a.wrapping_sub(b)).unsigned_abs())),
        8 => ("s_lshl_b32", NARROW, |a, n, _, _| nonzero(a << (n & 31))),
        9 => ("s_lshl_b64", SHIFT, |a, n, _, _| nonzero64(a << (n & 63))),
        10 => ("s_lshr_b32", NARROW, |a, n, _, _| nonzero(a >> (n & 31))),
        11 => ("s_lshr_b64", SHIFT, |a, n, _, _| nonzero64(a >> (n & 63))),
        12 => ("s_ashr_i32", NARROW, |a, n, _, _| nonzero((signed(a) >> (n & 31)) as u64)),
        13 => ("s_ashr_i64", SIGNED_SHIFT, |a, n, _, _| nonzero64((a as i64 >> (n & 63)) as u64)),
        14 => ("s_lshl1_add_u32", NARROW, |a, b, _, _| carry((a << 1) + b)),
        15 => ("s_lshl2_add_u32", NARROW, |a, b, _, _| carry((a << 2) + b)),
        16 => ("s_lshl3_add_u32", NARROW, |a, b, _, _| carry((a << 3) + b)),
        17 => ("s_lshl4_add_u32", NARROW, |a, b, _, _| carry((a << 4) + b)),
        18 => ("s_min_i32", NARROW, |a, b, _, _| choose(signed(a) < signed(b), a, b)),
        19 => ("s_min_u32", NARROW, |a, b, _, _| choose(a < b, a, b)),
        20 => ("s_max_i32", NARROW, |a, b, _, _| choose(signed(a) >= signed(b), a, b)),
        21 => ("s_max_u32", NARROW, |a, b, _, _| choose(a >= b, a, b)),
        22 => ("s_and_b32", NARROW, |a, b, _, _| nonzero(a & b)),
        23 => ("s_and_b64", WIDE, |a, b, _, _| nonzero64(a & b)),
        24 => ("s_or_b32", NARROW, |a, b, _, _| nonzero(a | b)),
        25 => ("s_or_b64", WIDE, |a, b, _, _| nonzero64(a | b)),
        26 => ("s_xor_b32", NARROW, |a, b, _, _| nonzero(a ^ b)),
        27 => ("s_xor_b64", WIDE, |a, b, _, _| nonzero64(a ^ b)),
        28 => ("s_nand_b32", NARROW, |a, b, _, _| nonzero(!(a & b))),
        29 => ("s_nand_b64", WIDE, |a, b, _, _| nonzero64(!(a & b))),
        30 => ("s_nor_b32", NARROW, |a, b, _, _| nonzero(!(a | b))),
        31 => ("s_nor_b64", WIDE, |a, b, _, _| nonzero64(!(a | b))),
        32 => ("s_xnor_b32", NARROW, |a, b, _, _| nonzero(!(a ^ b))),
        33 => ("s_xnor_b64", WIDE, |a, b, _, _| nonzero64(!(a ^ b))),
        34 => ("s_and_not1_b32", NARROW, |a, b, _, _| nonzero(a & !b)),
        35 => ("s_and_not1_b64", WIDE, |a, b, _, _| nonzero64(a & !b)),
        36 => ("s_or_not1_b32", NARROW, |a, b, _, _| nonzero(a | !b)),
        37 => ("s_or_not1_b64", WIDE, |a, b, _, _| nonzero64(a | !b)),
        38 => ("s_bfe_u32", NARROW, |a, b, _, _| nonzero(field(a >> (b & 31), b, false))),
        39 => ("s_bfe_i32", NARROW, |a, b, _, _| nonzero(field((signed(a) >> (b & 31)) as u64, b, true))),
        40 => ("s_bfe_u64", SHIFT, |a, b, _, _| nonzero64(field(a >> (b & 63), b, false))),
        41 => ("s_bfe_i64", SIGNED_SHIFT, |a, b, _, _| nonzero64(field((a as i64 >> (b & 63)) as u64, b, true))),
        42 => ("s_bfm_b32", NARROW, |a, b, _, scc| (((1 << (a & 31)) - 1) << (b & 31), scc)),
        43 => ("s_bfm_b64", [B64, B32, B32], |a, b, _, scc| (((1 << (a & 63)) - 1) << (b & 63), scc)),
        44 => ("s_mul_i32", NARROW, MUL),
        45 => ("s_mul_hi_u32", NARROW, |a, b, _, scc| ((a * b) >> 32, scc)),
        46 => ("s_mul_hi_i32", NARROW, |a, b, _, scc| ((signed(a) * signed(b)) as u64 >> 32, scc)),
        48 => ("s_cselect_b32", NARROW, |a, b, _, scc| choose(scc, a, b)),
        49 => ("s_cselect_b64", WIDE, |a, b, _, scc| choose(scc, a, b)),
        50 => ("s_pack_ll_b32_b16", NARROW, |a, b, _, scc| (a & 0xffff | b << 16, scc)),
        51 => ("s_pack_lh_b32_b16", NARROW, |a, b, _, scc| (a & 0xffff | b & !0xffff, scc)),
        52 => ("s_pack_hh_b32_b16", NARROW, |a, b, _, scc| (a >> 16 | b & !0xffff, scc)),
        53 => ("s_pack_hl_b32_b16", NARROW, |a, b, _, scc| (a >> 16 | b << 16, scc)),
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn sop1(opcode: u32) -> Option<ScalarOp> {
    Some(match opcode {
        0 => ("s_mov_b32", UNARY, MOVE),
        1 => ("s_mov_b64", UNARY64, MOVE),
        2 => ("s_cmov_b32", UNARY, MOVE_IF),
        3 => ("s_cmov_b64", UNARY64, MOVE_IF),
        4 => ("s_brev_b32", UNARY, |a, _, _, scc| (a.reverse_bits() >> 32, scc)),
        5 => ("s_brev_b64", UNARY64, |a, _, _, scc| (a.reverse_bits(), scc)),
        8 => ("s_ctz_i32_b32", UNARY, |a, _, _, scc| (or_none(a.trailing_zeros(), 64), scc)),
        9 => ("s_ctz_i32_b64", COUNT64, |a, _, _, scc| (or_none(a.trailing_zeros(), 64), scc)),
        10 => ("s_clz_i32_u32", UNARY, |a, _, _, scc| (or_none((a as u32).leading_zeros(), 32), scc)),
        11 => ("s_clz_i32_u64", COUNT64, |a, _, _, scc| (or_none(a.leading_zeros(), 64), scc)),
        12 => ("s_cls_i32", UNARY, |a, _, _, scc| (or_none((a as i32 ^ a as i32 >> 31).leading_zeros(), 32), scc)),
        13 => ("s_cls_i32_i64", [B32, I64, Void], |a, _, _, scc| (or_none((a as i64 ^ a as i64 >> 63).leading_zeros(), 64), scc)),
        14 => ("s_sext_i32_i8", UNARY, |a, _, _, scc| (a as i8 as u64, scc)),
        15 => ("s_sext_i32_i16", UNARY, |a, _, _, scc| (a as i16 as u64, scc)),
        16 => ("s_bitset0_b32", UNARY, |n, _, old, scc| (old & !(1 << (n & 31)), scc)),
        17 => ("s_bitset0_b64", FROM32, |n, _, old, scc| (old & !(1 << (n & 63)), scc)),
        18 => ("s_bitset1_b32", UNARY, |n, _, old, scc| (old | 1 << (n & 31), scc)),
        19 => ("s_bitset1_b64", FROM32, |n, _, old, scc| (old | 1 << (n & 63), scc)),
        20 => ("s_bitreplicate_b64_b32", FROM32, |a, _, _, scc| ((0..32).map(|i| ((a >> i & 1) * 3) << (i * 2)).sum(), scc)),
        21 => ("s_abs_i32", UNARY, |a, _, _, _| nonzero(signed(a).unsigned_abs())),
        22 => ("s_bcnt0_i32_b32", UNARY, |a, _, _, _| nonzero((a as u32).count_zeros().into())),
        23 => ("s_bcnt0_i32_b64", COUNT64, |a, _, _, _| nonzero(a.count_zeros().into())),
        24 => ("s_bcnt1_i32_b32", UNARY, |a, _, _, _| nonzero(a.count_ones().into())),
        25 => ("s_bcnt1_i32_b64", COUNT64, |a, _, _, _| nonzero(a.count_ones().into())),
        26 => ("s_quadmask_b32", UNARY, |a, _, _, _| nonzero(quads(a, |i| 1 << i))),
        27 => ("s_quadmask_b64", UNARY64, |a, _, _, _| nonzero(quads(a, |i| 1 << i))),
        28 => ("s_wqm_b32", UNARY, |a, _, _, _| nonzero(quads(a, |i| 15 << (i * 4)))),
        29 => ("s_wqm_b64", UNARY64, |a, _, _, _| nonzero64(quads(a, |i| 15 << (i * 4)))),
        30 => ("s_not_b32", UNARY, |a, _, _, _| nonzero(!a)),
        31 => ("s_not_b64", UNARY64, |a, _, _, _| nonzero64(!a)),
        _ => return None,
    })
}

/// The SOP1 opcodes that combine a source with EXEC, in pairs of 32 and 64 bits from opcode 32: the
/// name, the SOP2 opcode that does the same, and whether EXEC is its first source.
pub const WITH_EXEC: [(&str, u32, bool); 12] = [
    ("s_and_saveexec", 22, false),
    ("s_or_saveexec", 24, false),
    ("s_xor_saveexec", 26, false),
    ("s_nand_saveexec", 28, false),
    ("s_nor_saveexec", 30, false),
    ("s_xnor_saveexec", 32, false),
    ("s_and_not0_saveexec", 34, true),
    ("s_or_not0_saveexec", 36, true),
    ("s_and_not1_saveexec", 34, false),
    ("s_or_not1_saveexec", 36, false),
    ("s_and_not0_wrexec", 34, true),
    ("s_and_not1_wrexec", 34, false),
];

#[rustfmt::skip]
pub fn sopc(opcode: u32) -> Option<ScalarOp> {
    Some(match opcode {
        0 => ("s_cmp_eq_i32", TEST, |a, b, _, _| (0, a == b)),
        1 => ("s_cmp_lg_i32", TEST, |a, b, _, _| (0, a != b)),
        2 => ("s_cmp_gt_i32", TEST, |a, b, _, _| (0, signed(a) > signed(b))),
        3 => ("s_cmp_ge_i32", TEST, |a, b, _, _| (0, signed(a) >= signed(b))),
        4 => ("s_cmp_lt_i32", TEST, |a, b, _, _| (0, signed(a) < signed(b))),
        5 => ("s_cmp_le_i32", TEST, |a, b, _, _| (0, signed(a) <= signed(b))),
        6 => ("s_cmp_eq_u32", TEST, |a, b, _, _| (0, a == b)),
        7 => ("s_cmp_lg_u32", TEST, |a, b, _, _| (0, a != b)),
        8 => ("s_cmp_gt_u32", TEST, |a, b, _, _| (0, a > b)),
        9 => ("s_cmp_ge_u32", TEST, |a, b, _, _| (0, a >= b)),
        10 => ("s_cmp_lt_u32", TEST, |a, b, _, _| (0, a < b)),
        11 => ("s_cmp_le_u32", TEST, |a, b, _, _| (0, a <= b)),
        12 => ("s_bitcmp0_b32", TEST, |a, n, _, _| (0, a >> (n & 31) & 1 == 0)),
        13 => ("s_bitcmp1_b32", TEST, |a, n, _, _| (0, a >> (n & 31) & 1 == 1)),
        14 => ("s_bitcmp0_b64", [Void, B64, B32], |a, n, _, _| (0, a >> (n & 63) & 1 == 0)),
        15 => ("s_bitcmp1_b64", [Void, B64, B32], |a, n, _, _| (0, a >> (n & 63) & 1 == 1)),
        16 => ("s_cmp_eq_u64", [Void, B64, B64], |a, b, _, _| (0, a == b)),
        17 => ("s_cmp_lg_u64", [Void, B64, B64], |a, b, _, _| (0, a != b)),
        _ => return None,
    })
}

/// The SOPK opcodes that compute, comparisons aside. With two sources, the register is the first.
pub fn sopk(opcode: u32) -> Option<ScalarOp> {
    Some(match opcode {
        0 => ("s_movk_i32", UNARY, MOVE),
        2 => ("s_cmovk_i32", UNARY, MOVE_IF),
        15 => ("s_addk_i32", NARROW, ADD_I32),
        16 => ("s_mulk_i32", NARROW, MUL),
        _ => return None,
    })
}

/// The name of a SOP2 float operation, and the opcode of its vector twin.
pub fn sop2_float(opcode: u32) -> Option<(&'static str, u32)> {
    Some(match opcode {
        64 => ("s_add_f32", 259),
        65 => ("s_sub_f32", 260),
        66 => ("s_min_f32", 271),
        67 => ("s_max_f32", 272),
        68 => ("s_mul_f32", 264),
        69 => ("s_fmaak_f32", 301),
        70 => ("s_fmamk_f32", 300),
        71 => ("s_fmac_f32", 299),
        72 => ("s_cvt_pk_rtz_f16_f32", 303),
        73 => ("s_add_f16", 306),
        74 => ("s_sub_f16", 307),
        75 => ("s_min_f16", 314),
        76 => ("s_max_f16", 313),
        77 => ("s_mul_f16", 309),
        78 => ("s_fmac_f16", 310),
        _ => return None,
    })
}

/// The name of a SOP1 float operation, and the opcode of its vector twin.
pub fn sop1_float(opcode: u32) -> Option<(&'static str, u32)> {
    Some(match opcode {
        96 => ("s_ceil_f32", 418),
        97 => ("s_floor_f32", 420),
        98 => ("s_trunc_f32", 417),
        99 => ("s_rndne_f32", 419),
        100 => ("s_cvt_f32_i32", 389),
        101 => ("s_cvt_f32_u32", 390),
        102 => ("s_cvt_i32_f32", 392),
        103 => ("s_cvt_u32_f32", 391),
        104 => ("s_cvt_f16_f32", 394),
        105 => ("s_cvt_f32_f16", 395),
        106 => ("s_cvt_hi_f32_f16", 395),
        107 => ("s_ceil_f16", 476),
        108 => ("s_floor_f16", 475),
        109 => ("s_trunc_f16", 477),
        110 => ("s_rndne_f16", 478),
        _ => return None,
    })
}
