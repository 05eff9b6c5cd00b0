//! The minima and maxima of IEEE 754-2019. In `min_num` any NaN loses, and in `minimum` any NaN wins.

use super::kernel::{Kernel, serial, wide};
use super::vector::{Op, op};
use crate::isa::inst::Ty::*;

macro_rules! extrema {
    ($number:ident, $strict:ident, $t:ty, $beats:tt, $zeros:tt) => {
        #[inline(always)]
        pub fn $number(a: $t, b: $t) -> $t {
            let quiet = 1 << (<$t>::MANTISSA_DIGITS - 2);
            let (x, y) = (a.to_bits(), b.to_bits());
            let best = if (a $beats b) | b.is_nan() { x } else { y };
            let best = if a == b { x $zeros y } else { best };
            <$t>::from_bits(if a.is_nan() & b.is_nan() { x | quiet } else { best })
        }

        fn $strict(a: $t, b: $t) -> $t {
            let quiet = 1 << (<$t>::MANTISSA_DIGITS - 2);
            // A signalling NaN goes before a quiet one, and then the first before the second.
            let nans = [a, b].into_iter().filter(|x| x.is_nan());
            match nans.min_by_key(|x| x.to_bits() & quiet) {
                Some(nan) => <$t>::from_bits(nan.to_bits() | quiet),
                None => $number(a, b),
            }
        }
    };
}

extrema!(min_num, minimum, f32, <, |);
extrema!(max_num, maximum, f32, >, &);
extrema!(min_num64, minimum64, f64, <, |);
extrema!(max_num64, maximum64, f64, >, &);

fn median(a: f32, b: f32, c: f32) -> f32 {
    if a.is_nan() || b.is_nan() || c.is_nan() {
        min_num(min_num(a, b), c)
    } else {
        max_num(min_num(a, b), min_num(max_num(a, b), c))
    }
}

const MIN: Kernel = wide!(|a: f32, b: f32| min_num(a, b));
const MAX: Kernel = wide!(|a: f32, b: f32| max_num(a, b));
const MIN3: Kernel = serial!(|a: f32, b: f32, c: f32| min_num(min_num(a, b), c));
const MAX3: Kernel = wide!(|a: f32, b: f32, c: f32| max_num(max_num(a, b), c));
const MED3: Kernel = serial!(|a: f32, b: f32, c: f32| median(a, b, c));
const MIN_MAX: Kernel = serial!(|a: f32, b: f32, c: f32| max_num(min_num(a, b), c));
const MAX_MIN: Kernel = serial!(|a: f32, b: f32, c: f32| min_num(max_num(a, b), c));
const MINIMUM: Kernel = serial!(|a: f32, b: f32| minimum(a, b));
const MAXIMUM: Kernel = serial!(|a: f32, b: f32| maximum(a, b));
const MINIMUM3: Kernel = serial!(|a: f32, b: f32, c: f32| minimum(minimum(a, b), c));
const MAXIMUM3: Kernel = serial!(|a: f32, b: f32, c: f32| maximum(maximum(a, b), c));
const MINIMUM_MAXIMUM: Kernel = serial!(|a: f32, b: f32, c: f32| maximum(minimum(a, b), c));
const MAXIMUM_MINIMUM: Kernel = serial!(|a: f32, b: f32, c: f32| minimum(maximum(a, b), c));

#[rustfmt::skip]
pub static TABLE: &[Op] = &[
    op("v_min_num_f32", &[F32; 3], MIN),
    op("v_min_num_f16", &[F16; 3], MIN),
    op("v_max_num_f32", &[F32; 3], MAX),
    op("v_max_num_f16", &[F16; 3], MAX),
    op("v_min3_num_f32", &[F32; 4], MIN3),
    op("v_min3_num_f16", &[F16; 4], MIN3),
    op("v_max3_num_f32", &[F32; 4], MAX3),
    op("v_max3_num_f16", &[F16; 4], MAX3),
    op("v_med3_num_f32", &[F32; 4], MED3),
    op("v_med3_num_f16", &[F16; 4], MED3),
    op("v_minmax_num_f32", &[F32; 4], MIN_MAX),
    op("v_minmax_num_f16", &[F16; 4], MIN_MAX),
    op("v_maxmin_num_f32", &[F32; 4], MAX_MIN),
    op("v_maxmin_num_f16", &[F16; 4], MAX_MIN),
    op("v_minimum_f32", &[F32; 3], MINIMUM),
    op("v_minimum_f16", &[F16; 3], MINIMUM),
    op("v_maximum_f32", &[F32; 3], MAXIMUM),
    op("v_maximum_f16", &[F16; 3], MAXIMUM),
    op("v_minimum3_f32", &[F32; 4], MINIMUM3),
    op("v_minimum3_f16", &[F16; 4], MINIMUM3),
    op("v_maximum3_f32", &[F32; 4], MAXIMUM3),
    op("v_maximum3_f16", &[F16; 4], MAXIMUM3),
    op("v_minimummaximum_f32", &[F32; 4], MINIMUM_MAXIMUM),
    op("v_minimummaximum_f16", &[F16; 4], MINIMUM_MAXIMUM),
    op("v_maximumminimum_f32", &[F32; 4], MAXIMUM_MINIMUM),
    op("v_maximumminimum_f16", &[F16; 4], MAXIMUM_MINIMUM),
    op("v_min_num_f64", &[F64; 3], serial!(|a: f64, b: f64| min_num64(a, b))),
    op("v_max_num_f64", &[F64; 3], serial!(|a: f64, b: f64| max_num64(a, b))),
    op("v_minimum_f64", &[F64; 3], serial!(|a: f64, b: f64| minimum64(a, b))),
    op("v_maximum_f64", &[F64; 3], serial!(|a: f64, b: f64| maximum64(a, b))),
];
