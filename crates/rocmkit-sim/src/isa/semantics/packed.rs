//! The operations of the VOP3P encoding: packed halves and dot products.

use super::float::{widen, widen_bf16};
use super::kernel::{Kernel, by_hand, serial, wide};
use super::vector::{Op, find, op};
use crate::isa::inst::Ty::*;

#[inline(always)]
pub fn dot2(a: u32, b: u32, c: f32, widen: impl Fn(u32) -> f32) -> f32 {
    widen(a >> 16).mul_add(widen(b >> 16), widen(a).mul_add(widen(b), c))
}

pub const DOT2_F16: Kernel = by_hand!(dot2, |a: u32, b: u32, c: f32| dot2(a, b, c, widen));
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

/// `signed` has a bit for each factor.
#[inline(always)]
fn dot(a: u32, b: u32, bits: u32, signed: u32) -> i32 {
    let mut sum = 0;
    for i in 0..32 / bits {
        sum += field(a, bits, i, signed & 1 != 0) * field(b, bits, i, signed & 2 != 0);
    }
    sum
}

/// The 16-bit operation that a packed one does on each half, given its mnemonic less `v_pk_`.
pub fn halves(stem: &str) -> Option<Op> {
    find(match stem {
        "add_i16" => "add_nc_i16",
        "sub_i16" => "sub_nc_i16",
        "add_u16" => "add_nc_u16",
        "sub_u16" => "sub_nc_u16",
        _ => stem,
    })
}

/// A dot product. `signed` has a bit for each factor of the mixed-sign ones.
pub fn dot_product(name: &'static str, signed: u32) -> Option<Op> {
    macro_rules! bytes {
        ($signed:literal) => {
            by_hand!(dot4::<$signed>, |a: u32, b: u32, c: i32| dot(
                a, b, 8, $signed
            )
            .wrapping_add(c))
        };
    }
    macro_rules! nibbles {
        ($how:ident, $signed:literal) => {
            $how!(|a: u32, b: u32, c: i32| dot(a, b, 4, $signed).wrapping_add(c))
        };
    }
    macro_rules! mixed {
        ($kernel:expr, $bits:literal, $signed:literal) => {
            op(name, &[B32; 4], $kernel).saturating(serial!(|a: u32, b: u32, c: i32| {
                dot(a, b, $bits, $signed).saturating_add(c)
            }))
        };
    }
    macro_rules! unsigned {
        ($kernel:expr, $bits:literal) => {
            op(name, &[B32; 4], $kernel).saturating(serial!(|a: u32, b: u32, c: u32| {
                c.saturating_add_signed(dot(a, b, $bits, 0))
            }))
        };
    }
    Some(match (name, signed & 3) {
        ("v_dot2_f32_f16", _) => op(name, &[F32, PkF16, PkF16, F32], DOT2_F16),
        ("v_dot4_i32_iu8", 0) => mixed!(bytes!(0), 8, 0),
        ("v_dot4_i32_iu8", 1) => mixed!(bytes!(1), 8, 1),
        ("v_dot4_i32_iu8", 2) => mixed!(bytes!(2), 8, 2),
        ("v_dot4_i32_iu8", _) => mixed!(bytes!(3), 8, 3),
        ("v_dot4_u32_u8", _) => unsigned!(bytes!(0), 8),
        ("v_dot8_i32_iu4", 0) => mixed!(nibbles!(serial, 0), 4, 0),
        ("v_dot8_i32_iu4", 1) => mixed!(nibbles!(serial, 1), 4, 1),
        ("v_dot8_i32_iu4", 2) => mixed!(nibbles!(serial, 2), 4, 2),
        ("v_dot8_i32_iu4", _) => mixed!(nibbles!(wide, 3), 4, 3),
        ("v_dot8_u32_u4", _) => unsigned!(nibbles!(wide, 0), 4),
        ("v_dot2_f32_bf16", _) => op(name, &[F32, PkBf16, PkBf16, F32], DOT2_BF16),
        _ => return find(name.strip_prefix("v_")?),
    })
}
