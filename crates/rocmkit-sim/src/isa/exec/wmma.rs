//! Matrix multiply and add: D = A B + C, each 16 x 16.
//!
//! Lane `i` of every 16 holds row `i` of A and column `i` of B. Register `r` of C and D holds, in
//! the `g`th 16 lanes, row `r * groups + g`, where a wave has 2 or 4 such groups. EXEC is ignored.

use super::wave::{Bank, Wave};
use crate::isa::inst::{Element, Wmma};
use crate::isa::row::{Host, Row};
use crate::isa::semantics::float::{narrow, narrow_bf16, widen, widen_bf16};
use crate::isa::semantics::packed::field;

const K: usize = 16;

#[inline(always)]
pub fn run(host: Host, op: &Wmma, wave: &mut Wave) {
    host.run(
        #[inline(always)]
        move || run_inlined(op, wave),
    );
}

/// Source `which` (A or B) as one row of `f32` for each k. Small integers and their sums are exact.
#[inline(always)]
fn unpack(op: &Wmma, which: u8, bank: &Bank, out: &mut [Row; K]) {
    let first = [op.a, op.b][usize::from(which)];
    let neg = [op.neg, op.neg_high].map(|bits| u32::from(bits >> which & 1));
    let bits = match op.input {
        Element::Int4 => 4,
        Element::Int8 => 8,
        _ => 16,
    };
    for (k, out) in (0u32..).zip(out) {
        let (row, index) = (
            &bank.0[usize::from(first) + (k * bits / 32) as usize],
            k % (32 / bits),
        );
        let sign = neg[k as usize % 2] << 31;
        *out = match op.input {
            Element::F16 => Row::from_fn(|lane| widen(row[lane] >> (index * 16)).to_bits() ^ sign),
            Element::Bf16 => {
                Row::from_fn(|lane| widen_bf16(row[lane] >> (index * 16)).to_bits() ^ sign)
            }
            _ => Row::from_fn(|lane| (field(row[lane], bits, index, neg[0] != 0) as f32).to_bits()),
        };
    }
}

#[inline(always)]
fn fma(a: f32, b: u32, c: u32) -> u32 {
    a.mul_add(f32::from_bits(b), f32::from_bits(c)).to_bits()
}

#[inline(always)]
fn run_inlined(op: &Wmma, wave: &mut Wave) {
    let groups = wave.halves() * 2;
    let shift = if op.high { 16 } else { 0 };
    let (keep, flip) = (
        !(u32::from(op.neg_high >> 2) << 31),
        u32::from(op.neg >> 2) << 31,
    );
    let constant = Row::splat(wave.get(op.c.scalar) as u32);
    for (half, bank) in wave.banks.iter_mut().enumerate() {
        let (mut a, mut b) = ([Row::ZERO; K], [Row::ZERO; K]);
        unpack(op, 0, bank, &mut a);
        unpack(op, 1, bank, &mut b);
        let mut results = [Row::ZERO; 8];
        for (register, result) in results.iter_mut().enumerate().take(K / groups) {
            let c =
                op.c.vgpr
                    .map_or(&constant, |first| &bank.0[usize::from(first) + register]);
            let mut sum = match op.output {
                Element::I32 => Row::ZERO,
                Element::F16 => {
                    Row::from_fn(|lane| widen(c[lane] >> shift).to_bits() & keep ^ flip)
                }
                Element::Bf16 => {
                    Row::from_fn(|lane| widen_bf16(c[lane] >> shift).to_bits() & keep ^ flip)
                }
                _ => Row::from_fn(|lane| c[lane] & keep ^ flip),
            };
            let row = (register * groups + half * 2) & (K - 2);
            for k in 0..K {
                let (upper, lower) = (f32::from_bits(a[k][row]), f32::from_bits(a[k][K + row + 1]));
                for lane in 0..K {
                    sum[lane] = fma(upper, b[k][lane], sum[lane]);
                    sum[K + lane] = fma(lower, b[k][K + lane], sum[K + lane]);
                }
            }
            let float = |lane: usize| f32::from_bits(sum[lane]);
            *result = match op.output {
                Element::I32 if op.clamp => {
                    Row::from_fn(|lane| (c[lane] as i32).saturating_add(float(lane) as i32) as u32)
                }
                Element::I32 => {
                    Row::from_fn(|lane| c[lane].wrapping_add(float(lane) as i32 as u32))
                }
                Element::F16 => Row::from_fn(|lane| narrow(float(lane)) << shift),
                Element::Bf16 => Row::from_fn(|lane| narrow_bf16(float(lane)) << shift),
                _ => sum,
            };
        }
        let bits = if matches!(op.output, Element::F16 | Element::Bf16) {
            0xffff << shift
        } else {
            u32::MAX
        };
        for (dst, result) in bank.0[usize::from(op.dst)..]
            .iter_mut()
            .zip(&results)
            .take(K / groups)
        {
            dst.merge_bits(result, u32::MAX, bits);
        }
    }
}
