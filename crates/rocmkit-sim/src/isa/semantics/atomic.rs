//! What the atomics compute. Operands of 32 bits arrive zero-extended, and results are cut to size.

use super::float::{max, max64, min, min64};
use crate::isa::inst::AtomicFn;

fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

fn double(bits: u64) -> f64 {
    f64::from_bits(bits)
}

pub const SWAP: AtomicFn = |_, new, _| new;
pub const COMPARE_SWAP: AtomicFn = |old, new, expected| if old == expected { new } else { old };
pub const ADD: AtomicFn = |old, x, _| old.wrapping_add(x);
pub const SUB: AtomicFn = |old, x, _| old.wrapping_sub(x);
pub const REVERSE_SUB: AtomicFn = |old, x, _| x.wrapping_sub(old);
pub const CLAMPED_SUB: AtomicFn = |old, x, _| old.saturating_sub(x);
pub const INC: AtomicFn = |old, limit, _| if old >= limit { 0 } else { old + 1 };
pub const DEC: AtomicFn = |old, limit, _| {
    if old == 0 || old > limit {
        limit
    } else {
        old - 1
    }
};
pub const AND: AtomicFn = |old, x, _| old & x;
pub const OR: AtomicFn = |old, x, _| old | x;
pub const XOR: AtomicFn = |old, x, _| old ^ x;
pub const MASK_OR: AtomicFn = |old, mask, x| old & !mask | x;
pub const MIN_U: AtomicFn = |old, x, _| old.min(x);
pub const MAX_U: AtomicFn = |old, x, _| old.max(x);
pub const MIN_I32: AtomicFn = |old, x, _| (old as i32).min(x as i32) as u64;
pub const MAX_I32: AtomicFn = |old, x, _| (old as i32).max(x as i32) as u64;
pub const MIN_I64: AtomicFn = |old, x, _| (old as i64).min(x as i64) as u64;
pub const MAX_I64: AtomicFn = |old, x, _| (old as i64).max(x as i64) as u64;
pub const ADD_F32: AtomicFn = |old, x, _| (single(old) + single(x)).to_bits().into();
pub const MIN_F32: AtomicFn = |old, x, _| min(single(old), single(x)).to_bits().into();
pub const MAX_F32: AtomicFn = |old, x, _| max(single(old), single(x)).to_bits().into();
pub const MIN_F64: AtomicFn = |old, x, _| min64(double(old), double(x)).to_bits();
pub const MAX_F64: AtomicFn = |old, x, _| max64(double(old), double(x)).to_bits();
pub const COMPARE_SWAP_F32: AtomicFn = |old, new, expected| {
    if single(old) == single(expected) {
        new
    } else {
        old
    }
};
pub const COMPARE_SWAP_F64: AtomicFn = |old, new, expected| {
    if double(old) == double(expected) {
        new
    } else {
        old
    }
};
