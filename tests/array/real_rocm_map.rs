//! Maps from expressions.

#![cfg(not(windows))]

use crate::host::{Number, assert_holds, indices};
use crate::support::{assert_error, assert_refused, stream};
use rocmkit::{Array, ErrorKind, Result, f16};

/// Evaluates each expression in a row of its own, all in one kernel.
fn table<T: Number, U: Number>(xs: &[T], expressions: &[&str]) -> Result<Vec<U>> {
    let choices = expressions
        .iter()
        .enumerate()
        .map(|(row, value)| format!("y == {row} ? ({value}) : "));
    let stream = stream();
    let rows = Array::range(&stream, [expressions.len(), 1], 0i32, 1)?;
    let expression = String::from_iter(choices) + "0";
    Array::upload(&stream, xs, [xs.len()])?
        .zip_map(&rows, &expression)?
        .to_vec()
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn integers_follow_c_and_are_never_undefined() -> Result<()> {
    type Case = (&'static str, fn(i32) -> i32);
    let cases: [Case; 13] = [
        ("1 + x * 3 - 2 - x", |x| x.wrapping_mul(2).wrapping_sub(1)),
        ("x + 1 > x", |x| (x != i32::MAX).into()),
        ("100 / x / 2", |x| if x == 0 { 0 } else { 100 / x / 2 }),
        ("x / -1", i32::wrapping_neg),
        ("-100 % x", |x| if x == 0 { -100 } else { -100 % x }),
        ("3 << x + 1", |x| {
            3i32.wrapping_shl(x.wrapping_add(1) as u32)
        }),
        ("x >> 33", |x| x >> 1),
        ("x & 0xe+1 | 64 ^ ~x", |x| x & 15 | 64 ^ !x),
        ("!x || x > 1 && x != 7 == 1", |x| {
            (x == 0 || (x > 1 && x != 7)).into()
        }),
        ("x < 0 ? 1 : x <= 2 ? 2 : 3", |x| {
            if x < 0 { 1 } else { 2 + i32::from(x > 2) }
        }),
        ("max(min(abs(x), 50), -9)", |x| {
            x.wrapping_abs().clamp(-9, 50)
        }),
        ("u8(x) + i8(x * 1.5)", |x| {
            i32::from(x as u8) + i32::from((x as f32 * 1.5) as i8)
        }),
        ("i32(x * 4294967296 >> 33)", |x| x >> 1),
    ];
    let xs = i32::edges();
    let found = table::<i32, i32>(&xs, &cases.map(|case| case.0))?;
    for ((expression, reference), found) in cases.into_iter().zip(found.chunks(xs.len())) {
        assert_eq!(
            found,
            Vec::from_iter(xs.iter().copied().map(reference)),
            "{expression}"
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn every_function_of_floats_has_its_precision() -> Result<()> {
    type Case = (&'static str, fn(f64) -> f64);
    // Taylor's series, which converges quickly for these arguments.
    fn erf(x: f64) -> f64 {
        let factorial = |n| (1..=n).map(f64::from).product::<f64>();
        let term = |n: i32| (-x * x).powi(n) * x / factorial(n) / f64::from(2 * n + 1);
        (0..25).map(term).sum::<f64>() * std::f64::consts::FRAC_2_SQRT_PI
    }
    let cases: [Case; 13] = [
        ("sqrt(x) + 2 * rsqrt(x) + 3 * cbrt(x)", |x| {
            x.sqrt() + 2.0 / x.sqrt() + 3.0 * x.cbrt()
        }),
        ("exp(x) + 2 * exp2(x) + 3 * expm1(x)", |x| {
            x.exp() + 2.0 * x.exp2() + 3.0 * x.exp_m1()
        }),
        ("log(x) + 2 * log2(x) + 3 * log10(x)", |x| {
            x.ln() + 2.0 * x.log2() + 3.0 * x.log10()
        }),
        ("log1p(x) + pow(x, 3) * hypot(x, 2)", |x| {
            x.ln_1p() + x.powi(3) * x.hypot(2.0)
        }),
        ("sin(pi * x) + 2 * cos(x) + 3 * tan(x)", |x| {
            (std::f64::consts::PI * x).sin() + 2.0 * x.cos() + 3.0 * x.tan()
        }),
        ("asin(x) + 2 * acos(x) + 3 * atan(x)", |x| {
            x.asin() + 2.0 * x.acos() + 3.0 * x.atan()
        }),
        ("sinh(x) + 2 * cosh(x) + 3 * tanh(x)", |x| {
            x.sinh() + 2.0 * x.cosh() + 3.0 * x.tanh()
        }),
        ("erf(x) + 3 * erfc(x)", |x| 3.0 - 2.0 * erf(x)),
        (
            "floor(-x) + 10 * ceil(x) + 100 * round(x) + trunc(-x)",
            |x| 9.0 + 100.0 * x.round(),
        ),
        ("atan2(x, -1) + copysign(x, -2)", |x| x.atan2(-1.0) - x),
        ("fma(x, 1e-1, .5f) + 2.5E+1 % x", |x| {
            x * 0.1 + 0.5 + 25.0 % x
        }),
        ("min(abs(-x), inf)", |x| x),
        ("max(x, nan) != max(x, nan)", |_| 1.0),
    ];
    let (xs, expressions) = ([0.15625, 0.5, 0.84375], cases.map(|case| case.0));
    let single = table::<f32, f32>(&xs.map(|x| x as f32), &expressions)?;
    let double = table::<f64, f64>(&xs, &expressions)?;
    for (at, index) in indices(&[cases.len(), xs.len()]).enumerate() {
        let (expression, wanted) = (cases[index[0]].0, cases[index[0]].1(xs[index[1]]));
        for (found, tolerance) in [(single[at].into(), 1e-6), (double[at], 1e-14)] {
            assert!(
                (found / wanted - 1.0).abs() < tolerance,
                "{expression}: {found} for {wanted}"
            );
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn types_mix_and_y_may_be_a_scalar() -> Result<()> {
    let stream = stream();
    let x = Array::range(&stream, [3, 7], f16::ZERO, f16::ONE)?;
    let scaled = |by: f32| x.slice(1..)?.zip_map::<u8, _>(by, "x * y - i");
    let wanted =
        |by: f32| Vec::from_iter((0..14u8).map(|i| (f32::from(i + 7) * by - f32::from(i)) as u8));
    assert_holds(&scaled(0.5)?, &[2, 7], &wanted(0.5));
    assert_holds(&scaled(20.0)?, &[2, 7], &wanted(20.0));
    assert_error(
        x.map::<f32>("x << 1"),
        ErrorKind::Compilation,
        "invalid operands",
    );
    Ok(())
}

#[test]
#[ignore = "needs hipRTC: run `cargo xtask test`"]
fn the_longest_chain_compiles() -> Result<()> {
    let x = Array::upload(&stream(), &[3i32, -1], [2])?;
    let chain = format!("x{}", " + x".repeat(2000));
    assert_eq!(x.map::<i32>(&chain)?.to_vec()?, [3 * 2001, -2001]);
    Ok(())
}

device_tests! {
    fn whatever_could_do_more_than_compute_is_refused() -> Result<()> {
        let x = Array::<f32>::zeros(&stream(), [1])?;
        for (expression, words) in [
            ("", "ends where a number, `x`, `i` or a known function should follow"),
            ("x + y", "`x + y` has `y` at column 5"),
            ("*(&x + 9)", "`*` at column 1"),
            ("x * &x", "`&` at column 5"),
            ("(f32*)x", "`*` at column 5, where `(` should be"),
            ("a[1000]", "`a` at column 1"),
            ("x[1]", "`[` at column 2, where an operator should be"),
            ("x = 1", "`=`"),
            ("x++", "`++`"),
            ("x, 1", "`,`"),
            ("x); out[9] = (1", "`)` at column 2"),
            ("x /* */", "`*` at column 4"),
            ("x\n#include <a>", "`#`"),
            ("pow(x)", "where `,` should be"),
            ("sin(x, 1)", "where `)` should be"),
            ("x ? 1", "ends where `:` should follow"),
            ("x × 2", "`×` at column 3"),
            ("010", "`010`"),
            ("1.2.3", "`1.2.3`"),
            ("infinity", "`infinity`"),
            ("99999999999999999999", "at column 1"),
            (&"(".repeat(100_000), "nested more than 100 deep"),
            (&format!("x{}", " + x".repeat(2001)), "more than 2000 operations"),
            (&format!("x{}", " | x".repeat(1_000_000)), "more than 2000 operations"),
            (&format!("(x{0}){0}", " + x".repeat(1001)), "more than 2000 operations"),
        ] {
            assert_refused(x.map::<f32>(expression), words);
        }
        Ok(())
    }
}
