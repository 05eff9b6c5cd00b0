//! Floating-point operations that the host does differently, or not at all.

/// The `f32` that equals an `f16`, given in the low 16 bits. Free of branches, so that it vectorises.
#[inline(always)]
pub fn widen(half: u32) -> f32 {
    let magnitude = (half & 0x7fff) << 13;
    let normal = magnitude + (112 << 23);
    let denormal = f32::from_bits(magnitude + (113 << 23)) - f32::from_bits(113 << 23);
    let bits = if magnitude >= 0x1f << 23 {
        magnitude | 0xff << 23
    } else {
        normal
    };
    let bits = if magnitude < 1 << 23 {
        denormal.to_bits()
    } else {
        bits
    };
    f32::from_bits(bits | (half & 0x8000) << 16)
}

/// The nearest `f16`, ties to even.
#[inline(always)]
pub fn narrow(x: f32) -> u32 {
    let magnitude = x.to_bits() & 0x7fff_ffff;
    let rounded = magnitude + 0xfff + (magnitude >> 13 & 1);
    let normal = (rounded.wrapping_sub(112 << 23) >> 13).min(0x7c00);
    // Next to one half, an f32's last place is worth the least f16.
    let denormal = (f32::from_bits(magnitude) + 0.5)
        .to_bits()
        .wrapping_sub(0.5f32.to_bits());
    let bits = if magnitude < 113 << 23 {
        denormal
    } else {
        normal
    };
    let bits = if x.is_nan() {
        0x7e00 | magnitude >> 13 & 0x3ff
    } else {
        bits
    };
    bits | x.to_bits() >> 16 & 0x8000
}

/// The next `f16` toward zero.
pub fn narrow_toward_zero(x: f32) -> u32 {
    let nearest = narrow(x);
    nearest - u32::from(widen(nearest).abs() > x.abs())
}

/// The `f32` that equals a `bf16`, given in the low 16 bits.
#[inline(always)]
pub fn widen_bf16(half: u32) -> f32 {
    f32::from_bits(half << 16)
}

/// The nearest `bf16`, ties to even.
#[inline(always)]
pub fn narrow_bf16(x: f32) -> u32 {
    let bits = x.to_bits();
    if x.is_nan() {
        bits >> 16 | 0x40
    } else {
        (bits + 0x7fff + (bits >> 16 & 1)) >> 16
    }
}

/// `a * b + c` for `f16` values, rounded to odd so that narrowing it rounds only once.
#[inline(always)]
pub fn fma_for_f16(a: f32, b: f32, c: f32) -> f32 {
    let product = a * b;
    let sum = product + c;
    let part = sum - product;
    let error = (product - (sum - part)) + (c - part);
    let toward_zero = sum
        .to_bits()
        .wrapping_sub((error.to_bits() ^ sum.to_bits()) >> 31);
    if error.abs() > 0.0 {
        f32::from_bits(toward_zero | 1)
    } else {
        sum
    }
}

/// The same as `x as i32`, in a form that vectorises.
#[inline(always)]
pub fn to_i32(x: f32) -> i32 {
    let limit = -(i32::MIN as f32);
    // SAFETY: what is converted is a number within the range of `i32`.
    let whole = unsafe { (if x.abs() < limit { x } else { 0.0 }).to_int_unchecked() };
    if x.abs() >= limit {
        i32::MAX ^ x.to_bits() as i32 >> 31
    } else {
        whole
    }
}

/// The same as `x as u32`, in a form that vectorises.
#[inline(always)]
pub fn to_u32(x: f32) -> u32 {
    let limit = -2.0 * i32::MIN as f32;
    // SAFETY: what is converted is a number within the range of `u32`.
    let whole = unsafe { (if (x > 0.0) & (x < limit) { x } else { 0.0 }).to_int_unchecked() };
    if x >= limit { u32::MAX } else { whole }
}

/// Turns a denormal into a zero of the same sign.
#[inline(always)]
pub fn flush(x: f32) -> f32 {
    if x.abs() < f32::MIN_POSITIVE {
        0f32.copysign(x)
    } else {
        x
    }
}

macro_rules! min_max {
    ($min:ident, $max:ident, $t:ty) => {
        min_max!($min, $t, <, |);
        min_max!($max, $t, >, &);
    };
    ($name:ident, $t:ty, $beats:tt, $zeros:tt) => {
        /// A quiet NaN loses, a signalling one wins, and -0 is less than +0.
        #[inline(always)]
        pub fn $name(a: $t, b: $t) -> $t {
            let quiet = 1 << (<$t>::MANTISSA_DIGITS - 2);
            let (x, y) = (a.to_bits(), b.to_bits());
            let best = if (a $beats b) | b.is_nan() { x } else { y };
            let best = if a == b { x $zeros y } else { best };
            let best = if b.is_nan() & (y & quiet == 0) { y | quiet } else { best };
            <$t>::from_bits(if a.is_nan() & (x & quiet == 0) { x | quiet } else { best })
        }
    };
}

min_max!(min, max, f32);
min_max!(min64, max64, f64);

pub fn median(a: f32, b: f32, c: f32) -> f32 {
    if a.is_nan() || b.is_nan() || c.is_nan() {
        min(min(a, b), c)
    } else {
        max(min(a, b), min(max(a, b), c))
    }
}

/// Two to the power of `n`, which must be a normal number's exponent.
#[inline(always)]
pub fn power_of_two(n: i32) -> f64 {
    f64::from_bits(((n + 1023) as u64) << 52)
}

/// Two to the power of `x`, from Taylor's series in `f64`. Unlike the library's, it vectorises.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    const TERMS: [f64; 14] = {
        let (mut terms, mut n) = ([1.0; 14], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] * std::f64::consts::LN_2 / n as f64;
            n += 1;
        }
        terms
    };
    // Adding this rounds to a whole number, and leaves that number's biased exponent in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
    let x = f64::from(x.clamp(-200.0, 200.0));
    let rounded = x + ROUNDER;
    let fraction = x - (rounded - ROUNDER);
    let mut sum = 0.0;
    for term in TERMS.iter().rev() {
        sum = sum * fraction + term;
    }
    (sum * f64::from_bits(rounded.to_bits() << 52)) as f32
}

#[inline(always)]
pub fn ldexp(x: f32, n: i32) -> f32 {
    (f64::from(x) * power_of_two(n.clamp(-400, 400))) as f32
}

#[inline(always)]
pub fn ldexp64(x: f64, n: i32) -> f64 {
    let (mantissa, exponent) = frexp(x);
    let n = exponent.saturating_add(n).clamp(-1100, 1100);
    // The first product is exact, so only the second rounds.
    mantissa * power_of_two(n / 2) * power_of_two(n - n / 2)
}

/// A mantissa in [0.5, 1) and an exponent. Zero, infinity and NaN stay as they are.
#[inline(always)]
pub fn frexp(x: f64) -> (f64, i32) {
    if x == 0.0 || !x.is_finite() {
        return (x, 0);
    }
    let shift = if x.is_normal() { 0 } else { 64 };
    let bits = (x * power_of_two(shift)).to_bits();
    let exponent = (bits >> 52 & 0x7ff) as i32 - 1022 - shift;
    (f64::from_bits(bits & !(0x7ff << 52) | 1022 << 52), exponent)
}

/// The fractional part, no more than `below_one`.
pub fn fract(x: f64, below_one: f64) -> f64 {
    let fraction = x - x.floor();
    if fraction > below_one {
        below_one
    } else {
        fraction
    }
}

/// The sine of `turns` whole circles plus `quarters` right angles, exact at right angles.
pub fn sine(turns: f32, quarters: i32) -> f32 {
    if turns == 0.0 && quarters == 0 {
        return turns;
    }
    let within = (f64::from(turns) - f64::from(turns).round()) * 4.0;
    let angle = (within - within.round()) * std::f64::consts::FRAC_PI_2;
    (match (within.round() as i32 + quarters) & 3 {
        0 => angle.sin(),
        1 => angle.cos(),
        2 => 0.0 - angle.sin(),
        _ => -angle.cos(),
    }) as f32
}

/// The bit that `v_cmp_class` tests, for a float with fields of the given widths.
#[inline(always)]
pub fn class(bits: u64, exponent_bits: u32, fraction_bits: u32) -> u32 {
    let top = (1 << exponent_bits) - 1;
    let exponent = bits >> fraction_bits & top;
    let fraction = bits & ((1 << fraction_bits) - 1);
    if exponent == top && fraction != 0 {
        return 1 << (fraction >> (fraction_bits - 1));
    }
    let size = if exponent == 0 {
        u32::from(fraction != 0)
    } else {
        2 + u32::from(exponent == top)
    };
    if bits >> (exponent_bits + fraction_bits) & 1 == 0 {
        0x40 << size
    } else {
        0x20 >> size
    }
}

/// The first 1,201 bits of 2 / pi.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// The `segment`th 53 bits of 2 / pi that matter when reducing the angle `x`.
pub fn trig_preop(x: f64, segment: u32) -> f64 {
    let exponent = (x.to_bits() >> 52 & 0x7ff) as usize;
    let shift = (segment as usize & 31) * 53 + exponent.saturating_sub(1077);
    let word = |i: usize| u128::from(TWO_OVER_PI.get(i).copied().unwrap_or(0));
    let window = (word(shift / 64) << 64 | word(shift / 64 + 1)) << (shift % 64);
    let scale = if exponent >= 1968 { 128 } else { 0 };
    ldexp64((window >> 75) as u64 as f64, scale - 53 - shift as i32)
}

/// A product in which zero times anything is zero.
#[inline(always)]
pub fn mul_dx9(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// `x` in [-1, 1] as a signed 16-bit fraction.
pub fn snorm(x: f32) -> u32 {
    (f64::from(x).clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i32 as u32 & 0xffff
}

/// `x` in [0, 1] as an unsigned 16-bit fraction.
pub fn unorm(x: f32) -> u32 {
    (f64::from(x).clamp(0.0, 1.0) * 65535.0).round_ties_even() as u32
}
