//! The 8-bit floats of the Open Compute Project. AMD calls E4M3 `fp8`, and E5M2 `bf8`.

use super::float::widen;
use super::kernel::{Kernel, serial};
use super::vector::{Form, Op, op};
use crate::isa::inst::Ty::*;
use crate::isa::row::join;

/// The `f32` that equals the E4M3 in the low 8 bits. That format has no infinity.
#[inline(always)]
pub fn widen_fp8(x: u32) -> f32 {
    // As the top bits of an f16's magnitude, its exponent has a bias of 15 in place of 7.
    let number = widen((x & 0x80) << 8 | (x & 0x7f) << 7) * 256.0;
    if x & 0x7f == 0x7f {
        f32::NAN.copysign(number)
    } else {
        number
    }
}

/// The `f32` that equals the E5M2 in the low 8 bits, which is the top half of an `f16`.
#[inline(always)]
pub fn widen_bf8(x: u32) -> f32 {
    widen(x << 8)
}

/// How a value becomes one of the two formats.
struct Format {
    fraction_bits: u32,
    bias: u32,
    /// What a magnitude that is too large becomes: a NaN in E4M3, and infinity in E5M2.
    overflow: u32,
}

const FP8: Format = Format {
    fraction_bits: 3,
    bias: 7,
    overflow: 0x7f,
};
const BF8: Format = Format {
    fraction_bits: 2,
    bias: 15,
    overflow: 0x7c,
};

impl Format {
    /// The value that `round` picks, given `x` in units of the last place.
    fn narrow(&self, x: f32, round: impl Fn(f64) -> f64) -> u32 {
        let sign = x.to_bits() >> 24 & 0x80;
        if !x.is_finite() {
            return sign | if x.is_nan() { 0x7f } else { self.overflow };
        }
        // Denormals have the unit of the least exponent, and a carry moves on to the next one.
        let least = 128 - self.bias;
        let exponent = (x.to_bits() >> 23 & 0xff).max(least);
        let unit = f64::from(f32::from_bits((exponent - self.fraction_bits) << 23));
        let units = round(f64::from(x.abs()) / unit) as u32;
        sign | (((exponent - least) << self.fraction_bits) + units).min(self.overflow)
    }

    fn pack(&self, a: f32, b: f32) -> u32 {
        self.narrow(a, f64::round_ties_even) | self.narrow(b, f64::round_ties_even) << 8
    }

    /// Rounds away from zero if the top bits of `random` carry when added to those that are dropped,
    /// and puts the result into one byte of `word`.
    fn insert(&self, x: f32, random: u32, word: u32, byte: u32) -> u32 {
        let dropped = 23 - self.fraction_bits;
        let nudge = f64::from(random >> (32 - dropped)) / f64::from(1 << dropped);
        word & !(0xff << (byte * 8)) | self.narrow(x, |units| (units + nudge).floor()) << (byte * 8)
    }
}

#[inline(always)]
fn dot4(a: u32, b: u32, c: f32, [first, second]: [fn(u32) -> f32; 2]) -> f32 {
    (0..4).fold(c, |sum, i| {
        first(a >> (i * 8)).mul_add(second(b >> (i * 8)), sum)
    })
}

fn unpack(pair: u32, widen: fn(u32) -> f32) -> u64 {
    join(widen(pair).to_bits(), widen(pair >> 8).to_bits())
}

#[rustfmt::skip]
pub static TABLE: &[Op] = &[
    op("v_cvt_pk_f32_fp8", &[B64, U16], serial!(|a: u32| unpack(a, widen_fp8))),
    op("v_cvt_pk_f32_bf8", &[B64, U16], serial!(|a: u32| unpack(a, widen_bf8))),
    op("v_cvt_pk_fp8_f32", &[U16, F32, F32], serial!(|a: f32, b: f32| FP8.pack(a, b))),
    op("v_cvt_pk_bf8_f32", &[U16, F32, F32], serial!(|a: f32, b: f32| BF8.pack(a, b))),
    op("v_dot4_f32_fp8_fp8", &[F32, B32, B32, F32], serial!(|a: u32, b: u32, c: f32| dot4(a, b, c, [widen_fp8, widen_fp8]))),
    op("v_dot4_f32_fp8_bf8", &[F32, B32, B32, F32], serial!(|a: u32, b: u32, c: f32| dot4(a, b, c, [widen_fp8, widen_bf8]))),
    op("v_dot4_f32_bf8_fp8", &[F32, B32, B32, F32], serial!(|a: u32, b: u32, c: f32| dot4(a, b, c, [widen_bf8, widen_fp8]))),
    op("v_dot4_f32_bf8_bf8", &[F32, B32, B32, F32], serial!(|a: u32, b: u32, c: f32| dot4(a, b, c, [widen_bf8, widen_bf8]))),
];

/// The conversions that take `op_sel` for the number of a byte.
pub fn of_one_byte(name: &'static str, op_sel: u32) -> Option<Op> {
    macro_rules! bytes {
        ($kernel:ident, $argument:expr) => {
            [
                $kernel!($argument, 0),
                $kernel!($argument, 1),
                $kernel!($argument, 2),
                $kernel!($argument, 3),
            ]
        };
    }
    macro_rules! from {
        ($widen:expr, $byte:literal) => {
            serial!(|a: u32| $widen(a.to_le_bytes()[$byte].into()))
        };
    }
    macro_rules! to {
        ($format:expr, $byte:literal) => {
            serial!(|a: f32, random: u32, old: u32| $format.insert(a, random, old, $byte))
        };
    }
    // A source's byte is given with its two bits in reverse.
    let reading = |kernels: [Kernel; 4]| {
        op(
            name,
            &[F32, B32],
            kernels[[0, 2, 1, 3][op_sel as usize & 3]],
        )
    };
    let writing = |kernels: [Kernel; 4]| {
        op(name, &[B32, F32, B32, B32], kernels[op_sel as usize >> 2]).form(Form::Accumulate)
    };
    Some(match name {
        "v_cvt_f32_fp8" => reading(bytes!(from, widen_fp8)),
        "v_cvt_f32_bf8" => reading(bytes!(from, widen_bf8)),
        "v_cvt_sr_fp8_f32" => writing(bytes!(to, FP8)),
        "v_cvt_sr_bf8_f32" => writing(bytes!(to, BF8)),
        _ => return None,
    })
}
