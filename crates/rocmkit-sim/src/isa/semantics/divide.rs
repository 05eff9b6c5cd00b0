//! The three steps around a Newton-Raphson division that make it round correctly.

macro_rules! division {
    ($module:ident, $t:ty, scale: $scale:literal, near_overflow: $near:literal) => {
        pub mod $module {
            use std::cmp::Ordering;

            use crate::isa::semantics::float::power_of_two;
            use crate::isa::semantics::rounding::Sum;

            const FRACTION: u32 = <$t>::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn exponent(x: $t) -> i32 {
                (x.abs().to_bits() >> FRACTION) as i32
            }

            fn up() -> $t {
                power_of_two($scale) as $t
            }

            fn down() -> $t {
                power_of_two(-$scale) as $t
            }

            /// Scales `x`, which is the numerator or the denominator, so that no step meets a
            /// denormal. The flag says that the quotient must be scaled back.
            #[inline(always)]
            pub fn scale(x: $t, denominator: $t, numerator: $t) -> ($t, bool) {
                let only = |which: $t, factor: $t| (if x == which { factor } else { 1.0 }, true);
                let tiny = |x: $t| x.abs() < <$t>::MIN_POSITIVE;
                let (huge, underflows) = (
                    denominator.abs() > 1.0 / <$t>::MIN_POSITIVE,
                    tiny(numerator / denominator),
                );
                let (factor, flag) = if (numerator == 0.0) | (denominator == 0.0) {
                    (<$t>::NAN, false)
                } else if exponent(numerator) - exponent(denominator) >= $near {
                    only(denominator, up())
                } else if tiny(denominator) {
                    (up(), false)
                } else if huge {
                    if underflows {
                        only(denominator, down())
                    } else {
                        (down(), false)
                    }
                } else if underflows {
                    only(numerator, up())
                } else {
                    (
                        if exponent(numerator) <= FRACTION as i32 + 1 {
                            up()
                        } else {
                            1.0
                        },
                        false,
                    )
                };
                (x * factor, flag)
            }

            /// The last step, `a * b + quotient`, scaled back if need be, and rounded once.
            pub fn fmas(a: $t, b: $t, quotient: $t, scaled: bool) -> $t {
                let sum = a.mul_add(b, quotient);
                if !scaled || !sum.is_finite() {
                    return sum;
                }
                if quotient.abs() >= 1.0 {
                    return sum * up();
                }
                let result = sum * down();
                let tie = (result * up() - sum).abs() * 2.0 == <$t>::from_bits(1) * up();
                let exact = Sum {
                    a: a.into(),
                    b: b.into(),
                    scale: 0,
                    c: quotient.into(),
                };
                match tie.then(|| exact.compare(sum.into())) {
                    Some(Ordering::Greater) => sum.next_up() * down(),
                    Some(Ordering::Less) => sum.next_down() * down(),
                    _ => result,
                }
            }

            /// Gives the quotient its sign, and settles zeros, infinities and NaNs.
            #[inline(always)]
            pub fn fixup(quotient: $t, denominator: $t, numerator: $t) -> $t {
                let ordinary = |x: $t| x.is_finite() & (x != 0.0);
                let least = <$t>::MIN_EXP - 2 - FRACTION as i32;
                let magnitude = if quotient.is_nan() {
                    <$t>::INFINITY
                } else {
                    quotient
                };
                let magnitude = if exponent(numerator) - exponent(denominator) < least {
                    0.0
                } else {
                    magnitude
                };
                let special = numerator / denominator;
                if ordinary(numerator) & ordinary(denominator) {
                    magnitude.copysign(special)
                } else {
                    special
                }
            }
        }
    };
}

division!(single, f32, scale: 64, near_overflow: 96);
division!(double, f64, scale: 128, near_overflow: 768);
