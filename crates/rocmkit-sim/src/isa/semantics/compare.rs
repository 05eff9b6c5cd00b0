//! The vector comparisons.

use super::float::class;
use super::kernel::{Kernel, serial, wide};
use super::vector::{Op, op};
use crate::isa::inst::Ty::*;

const NEVER: Kernel = serial!(|_a: u32| false);
const ALWAYS: Kernel = serial!(|_a: u32| true);

macro_rules! float_predicates {
    ($t:ty) => {
        [
            ("f", NEVER),
            ("lt", wide!(|a: $t, b: $t| a < b)),
            ("eq", wide!(|a: $t, b: $t| a == b)),
            ("le", wide!(|a: $t, b: $t| a <= b)),
            ("gt", wide!(|a: $t, b: $t| a > b)),
            ("lg", wide!(|a: $t, b: $t| (a < b) | (a > b))),
            ("ge", wide!(|a: $t, b: $t| a >= b)),
            ("o", wide!(|a: $t, b: $t| !(a.is_nan() | b.is_nan()))),
            ("u", wide!(|a: $t, b: $t| a.is_nan() | b.is_nan())),
            ("nge", wide!(|a: $t, b: $t| !a.ge(&b))),
            ("nlg", wide!(|a: $t, b: $t| !((a < b) | (a > b)))),
            ("ngt", wide!(|a: $t, b: $t| !a.gt(&b))),
            ("nle", wide!(|a: $t, b: $t| !a.le(&b))),
            ("neq", wide!(|a: $t, b: $t| a != b)),
            ("nlt", wide!(|a: $t, b: $t| !a.lt(&b))),
            ("t", ALWAYS),
        ]
    };
}

macro_rules! integer_predicates {
    ($t:ty) => {
        [
            ("f", NEVER),
            ("lt", wide!(|a: $t, b: $t| a < b)),
            ("eq", wide!(|a: $t, b: $t| a == b)),
            ("le", wide!(|a: $t, b: $t| a <= b)),
            ("gt", wide!(|a: $t, b: $t| a > b)),
            ("ne", wide!(|a: $t, b: $t| a != b)),
            ("ge", wide!(|a: $t, b: $t| a >= b)),
            ("t", ALWAYS),
        ]
    };
}

type Predicate = (&'static str, Kernel);

static SINGLE: [Predicate; 16] = float_predicates!(f32);
static DOUBLE: [Predicate; 16] = float_predicates!(f64);
static SIGNED: [Predicate; 8] = integer_predicates!(i32);
static UNSIGNED: [Predicate; 8] = integer_predicates!(u32);
static SIGNED64: [Predicate; 8] = integer_predicates!(i64);
static UNSIGNED64: [Predicate; 8] = integer_predicates!(u64);

const CLASS16: Kernel = serial!(|a: u32, b: u32| class(a.into(), 5, 10) & b != 0);
const CLASS32: Kernel = wide!(|a: u32, b: u32| class(a.into(), 8, 23) & b != 0);
const CLASS64: Kernel = wide!(|a: u64, b: u32| class(a, 11, 52) & b != 0);

/// The comparison that a mnemonic ends with, such as `lt_f32`.
pub fn find(name: &'static str) -> Option<Op> {
    let (predicate, ty) = name.split_once('_')?;
    let among = |table: &[Predicate]| {
        table
            .iter()
            .find(|entry| entry.0 == predicate)
            .map(|entry| entry.1)
    };
    let (kernel, a, b) = match (predicate, ty) {
        ("class", "f16") => (CLASS16, H16, U16),
        ("class", "f32") => (CLASS32, B32, B32),
        ("class", "f64") => (CLASS64, F64, B32),
        (_, "f16") => (among(&SINGLE)?, F16, F16),
        (_, "f32") => (among(&SINGLE)?, F32, F32),
        (_, "f64") => (among(&DOUBLE)?, F64, F64),
        (_, "i16") => (among(&SIGNED)?, I16, I16),
        (_, "u16") => (among(&UNSIGNED)?, U16, U16),
        (_, "i32") => (among(&SIGNED)?, B32, B32),
        (_, "u32") => (among(&UNSIGNED)?, B32, B32),
        (_, "i64") => (among(&SIGNED64)?, I64, I64),
        (_, "u64") => (among(&UNSIGNED64)?, B64, B64),
        _ => return None,
    };
    Some(op(name, &[Void, a, b], kernel))
}
