//! What the atomics compute. Operands of 32 bits arrive zero-extended, and results are cut to size.

use super::extrema::{max_num, max_num64, min_num, min_num64};
use super::float::{max, max64, min, min64, narrow, narrow_bf16, widen, widen_bf16};
use crate::isa::inst::AtomicFn;

fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

fn double(bits: u64) -> f64 {
    f64::from_bits(bits)
}

/// Adds each half of `x` to that of `old`.
fn add_halves(old: u64, x: u64, widen: fn(u32) -> f32, narrow: fn(f32) -> u32) -> u64 {
    let half = |shift: u32| narrow(widen(old as u32 >> shift) + widen(x as u32 >> shift)) << shift;
    (half(0) | half(16)).into()
}

/// The atomic that a mnemonic names by these two of its parts.
#[rustfmt::skip]
pub fn find(operation: &str, ty: &str) -> Option<AtomicFn> {
    Some(match (operation, ty) {
        ("swap" | "storexchg", _) => |_, new, _| new,
        ("cmpswap" | "cmpstore", "f32") => |old, new, expected| if single(old) == single(expected) { new } else { old },
        ("cmpswap" | "cmpstore", "f64") => |old, new, expected| if double(old) == double(expected) { new } else { old },
        ("cmpswap" | "cmpstore", _) => |old, new, expected| if old == expected { new } else { old },
        ("add", "f32") => |old, x, _| (single(old) + single(x)).to_bits().into(),
        ("add", _) => |old, x, _| old.wrapping_add(x),
        ("pk_add", "f16") => |old, x, _| add_halves(old, x, widen, narrow),
        ("pk_add", "bf16") => |old, x, _| add_halves(old, x, widen_bf16, narrow_bf16),
        ("sub", _) => |old, x, _| old.wrapping_sub(x),
        ("rsub", _) => |old, x, _| x.wrapping_sub(old),
        ("csub" | "sub_clamp", _) => |old, x, _| old.saturating_sub(x),
        ("cond_sub", _) => |old, x, _| old.checked_sub(x).unwrap_or(old),
        ("inc", _) => |old, limit, _| if old >= limit { 0 } else { old + 1 },
        ("dec", _) => |old, limit, _| if old == 0 || old > limit { limit } else { old - 1 },
        ("and", _) => |old, x, _| old & x,
        ("or", _) => |old, x, _| old | x,
        ("xor", _) => |old, x, _| old ^ x,
        ("mskor", _) => |old, mask, x| old & !mask | x,
        ("min", "u32" | "u64") => |old, x, _| old.min(x),
        ("max", "u32" | "u64") => |old, x, _| old.max(x),
        ("min", "i32") => |old, x, _| (old as i32).min(x as i32) as u64,
        ("max", "i32") => |old, x, _| (old as i32).max(x as i32) as u64,
        ("min", "i64") => |old, x, _| (old as i64).min(x as i64) as u64,
        ("max", "i64") => |old, x, _| (old as i64).max(x as i64) as u64,
        ("min", "f32") => |old, x, _| min(single(old), single(x)).to_bits().into(),
        ("max", "f32") => |old, x, _| max(single(old), single(x)).to_bits().into(),
        ("min", "f64") => |old, x, _| min64(double(old), double(x)).to_bits(),
        ("max", "f64") => |old, x, _| max64(double(old), double(x)).to_bits(),
        ("min_num", "f32") => |old, x, _| min_num(single(x), single(old)).to_bits().into(),
        ("max_num", "f32") => |old, x, _| max_num(single(x), single(old)).to_bits().into(),
        ("min_num", "f64") => |old, x, _| min_num64(double(x), double(old)).to_bits(),
        ("max_num", "f64") => |old, x, _| max_num64(double(x), double(old)).to_bits(),
        _ => return None,
    })
}
