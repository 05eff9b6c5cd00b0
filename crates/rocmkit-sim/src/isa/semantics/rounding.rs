//! Directed rounding. The host always rounds to nearest, so its result is compared with the exact
//! one and moved by one place where that is called for.

use std::cmp::Ordering;

use super::float::frexp;

/// The exact value that an operation rounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exact {
    /// The rounding mode does not apply.
    Ignored,
    Same,
    FromSigned,
    FromUnsigned,
    Add,
    Sub,
    SubRev,
    Mul,
    Fma,
    Ldexp,
}

/// `a * b * 2^scale + c`.
pub struct Sum {
    pub a: f64,
    pub b: f64,
    pub scale: i32,
    pub c: f64,
}

impl Exact {
    /// `floats` and `ints` are the same sources, read both ways.
    pub fn of(self, floats: [f64; 3], ints: [u32; 3]) -> Option<Sum> {
        let [x, y, z] = floats;
        let (a, b, scale, c) = match self {
            Exact::Ignored => return None,
            Exact::Same => (x, 1.0, 0, 0f64.copysign(x)),
            Exact::FromSigned => (f64::from(ints[0] as i32), 1.0, 0, 0.0),
            Exact::FromUnsigned => (f64::from(ints[0]), 1.0, 0, 0.0),
            Exact::Add => (x, 1.0, 0, y),
            Exact::Sub => (x, 1.0, 0, -y),
            Exact::SubRev => (y, 1.0, 0, -x),
            Exact::Mul => (x, y, 0, 0f64.copysign(x * y)),
            Exact::Fma => (x, y, 0, z),
            Exact::Ldexp => (
                x,
                1.0,
                (ints[1] as i32).clamp(-2200, 2200),
                0f64.copysign(x),
            ),
        };
        (a.is_finite() && b.is_finite() && c.is_finite()).then_some(Sum { a, b, scale, c })
    }
}

impl Sum {
    /// How the exact value compares with `rounded`.
    pub fn compare(&self, rounded: f64) -> Ordering {
        if rounded.is_infinite() {
            return 0f64.total_cmp(&rounded);
        }
        let integer = |x: f64| {
            let (mantissa, exponent) = frexp(x);
            (
                i128::from((mantissa * (1u64 << 53) as f64) as i64),
                exponent - 53,
            )
        };
        let (a, b) = (integer(self.a), integer(self.b));
        let terms = [
            (a.0 * b.0, a.1 + b.1 + self.scale),
            integer(self.c),
            integer(-rounded),
        ];

        // A fixed-point sum in 32-bit digits, wide enough for any of the terms.
        const LEAST: i32 = -3400;
        let mut digits = [0i128; 220];
        for (value, exponent) in terms {
            let place = (exponent - LEAST) as usize;
            digits[place / 32] += (value & i128::from(u64::MAX)) << (place % 32);
            digits[place / 32 + 2] += (value >> 64) << (place % 32);
        }
        let (mut carry, mut nonzero) = (0, false);
        for digit in digits {
            carry += digit;
            nonzero |= carry as u32 != 0;
            carry >>= 32;
        }
        carry.cmp(&0).then(nonzero.cmp(&false))
    }

    /// Corrects `bits`, the encoding of `nearest` with the sign bit `sign`, for a rounding mode:
    /// 1 is up, 2 down and 3 toward zero.
    pub fn redirect(&self, nearest: f64, bits: u64, sign: u64, mode: u32) -> u64 {
        let negative = bits & sign != 0;
        match (self.compare(nearest), mode) {
            // Terms that cancel give -0 when rounding down.
            (Ordering::Equal, 2) if nearest == 0.0 => {
                let minus = (self.a * self.b).is_sign_negative() || self.c.is_sign_negative();
                if minus { sign } else { bits }
            }
            (Ordering::Greater, 1 | 3) if negative => bits - 1,
            (Ordering::Less, 2 | 3) if !negative => bits - 1,
            (Ordering::Greater, 1) | (Ordering::Less, 2) => bits + 1,
            _ => bits,
        }
    }
}
