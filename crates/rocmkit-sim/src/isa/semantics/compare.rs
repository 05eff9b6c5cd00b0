//! The vector comparisons, by their opcode.

use super::float::class;
use super::kernel::{Kernel, serial, wide};
use crate::isa::inst::Ty::{self, *};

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

pub struct Comparison {
    pub predicate: &'static str,
    pub suffix: &'static str,
    pub types: [Ty; 3],
    pub kernel: Kernel,
}

/// The comparison with a VOPC opcode below 128.
pub fn lookup(opcode: u32) -> Option<Comparison> {
    let (float, integer) = (opcode as usize % 16, opcode as usize % 8);
    let ((predicate, kernel), suffix, a, b) = match opcode {
        0..=15 => (SINGLE[float], "_f16", F16, F16),
        16..=31 => (SINGLE[float], "_f32", F32, F32),
        32..=47 => (DOUBLE[float], "_f64", F64, F64),
        49..=54 => (SIGNED[integer], "_i16", I16, I16),
        57..=62 => (UNSIGNED[integer], "_u16", U16, U16),
        64..=71 => (SIGNED[integer], "_i32", B32, B32),
        72..=79 => (UNSIGNED[integer], "_u32", B32, B32),
        80..=87 => (SIGNED64[integer], "_i64", I64, I64),
        88..=95 => (UNSIGNED64[integer], "_u64", B64, B64),
        125 => (("class", CLASS16), "_f16", H16, U16),
        126 => (("class", CLASS32), "_f32", B32, B32),
        127 => (("class", CLASS64), "_f64", F64, B32),
        _ => return None,
    };
    Some(Comparison {
        predicate,
        suffix,
        types: [Void, a, b],
        kernel,
    })
}
