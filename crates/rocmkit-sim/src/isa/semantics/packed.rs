//! The operations of the VOP3P encoding: packed halves and dot products.

use super::float::{widen, widen_bf16};
use super::kernel::{Kernel, serial, wide};
use super::vector::{Op, TABLE, find, op};
use crate::isa::inst::Ty::*;

#[inline(always)]
pub fn dot2(a: u32, b: u32, c: f32, widen: impl Fn(u32) -> f32) -> f32 {
    widen(a >> 16).mul_add(widen(b >> 16), widen(a).mul_add(widen(b), c))
}

pub const DOT2_F16: Kernel = wide!(|a: u32, b: u32, c: f32| dot2(a, b, c, widen));
pub const DOT2_BF16: Kernel = wide!(|a: u32, b: u32, c: f32| dot2(a, b, c, widen_bf16));

/// Field `index` of a word that is cut into fields of `bits`.
#[inline(always)]
pub fn field(word: u32, bits: u32, index: u32, signed: bool) -> i32 {
    let top = word << (32 - bits - index * bits);
    if signed {
        top as i32 >> (32 - bits)
    } else {
        (top >> (32 - bits)) as i32
    }
}

#[inline(always)]
fn dot(a: u32, b: u32, bits: u32, signed: [bool; 2]) -> i32 {
    let mut sum = 0;
    for i in 0..32 / bits {
        sum += field(a, bits, i, signed[0]) * field(b, bits, i, signed[1]);
    }
    sum
}

/// The 16-bit operation that a packed opcode does on each half.
pub fn halves(opcode: u32) -> Option<Op> {
    const TWINS: [(&str, u32); 19] = [
        ("v_pk_mad_i16", 595),
        ("v_pk_mul_lo_u16", 773),
        ("v_pk_add_i16", 781),
        ("v_pk_sub_i16", 782),
        ("v_pk_lshlrev_b16", 824),
        ("v_pk_lshrrev_b16", 825),
        ("v_pk_ashrrev_i16", 826),
        ("v_pk_max_i16", 778),
        ("v_pk_min_i16", 780),
        ("v_pk_mad_u16", 577),
        ("v_pk_add_u16", 771),
        ("v_pk_sub_u16", 772),
        ("v_pk_max_u16", 777),
        ("v_pk_min_u16", 779),
        ("v_pk_fma_f16", 584),
        ("v_pk_add_f16", 306),
        ("v_pk_mul_f16", 309),
        ("v_pk_min_f16", 314),
        ("v_pk_max_f16", 313),
    ];
    let &(name, twin) = TWINS.get(opcode as usize)?;
    Some(Op {
        name,
        ..find(TABLE, twin)?
    })
}

/// A dot product. `signed` has a bit for each factor of the mixed-sign ones.
pub fn dot_product(opcode: u32, signed: u32) -> Option<Op> {
    macro_rules! mixed {
        ($how:ident, $name:literal, $bits:literal, $signs:expr) => {
            op(
                $name,
                &[B32; 4],
                $how!(|a: u32, b: u32, c: i32| dot(a, b, $bits, $signs).wrapping_add(c)),
            )
            .saturating(serial!(
                |a: u32, b: u32, c: i32| dot(a, b, $bits, $signs).saturating_add(c)
            ))
        };
    }
    macro_rules! unsigned {
        ($name:literal, $bits:literal) => {
            op(
                $name,
                &[B32; 4],
                wide!(|a: u32, b: u32, c: i32| dot(a, b, $bits, [false; 2]).wrapping_add(c)),
            )
            .saturating(serial!(
                |a: u32, b: u32, c: u32| c.saturating_add_signed(dot(a, b, $bits, [false; 2]))
            ))
        };
    }
    Some(match (opcode, signed & 3) {
        (19, _) => op("v_dot2_f32_f16", &[F32, PkF16, PkF16, F32], DOT2_F16),
        (22, 0) => mixed!(serial, "v_dot4_i32_iu8", 8, [false, false]),
        (22, 1) => mixed!(wide, "v_dot4_i32_iu8", 8, [true, false]),
        (22, 2) => mixed!(wide, "v_dot4_i32_iu8", 8, [false, true]),
        (22, _) => mixed!(wide, "v_dot4_i32_iu8", 8, [true, true]),
        (23, _) => unsigned!("v_dot4_u32_u8", 8),
        (24, 0) => mixed!(serial, "v_dot8_i32_iu4", 4, [false, false]),
        (24, 1) => mixed!(serial, "v_dot8_i32_iu4", 4, [true, false]),
        (24, 2) => mixed!(serial, "v_dot8_i32_iu4", 4, [false, true]),
        (24, _) => mixed!(wide, "v_dot8_i32_iu4", 4, [true, true]),
        (25, _) => unsigned!("v_dot8_u32_u4", 4),
        (26, _) => op("v_dot2_f32_bf16", &[F32, PkBf16, PkBf16, F32], DOT2_BF16),
        _ => return None,
    })
}
