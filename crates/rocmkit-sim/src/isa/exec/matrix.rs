//! Matrices that are spread over the wave, with no copies: D = A B + C, and the load that transposes.
//!
//! Lane `i` of each 16 holds a part of row `i` of A, and the same part of column `i` of B. It also
//! holds a part of column `i` of C and D: in wave32, the first 16 lanes have rows 0 to 7 and the
//! others rows 8 to 15, and a wave64 splits each of those between its halves. EXEC is ignored.

use super::lds::Lds;
use super::wave::{Bank, Wave};
use super::{Machine, Step, Stop};
use crate::isa::inst::{Address, Element, Transfer, Wmma};
use crate::isa::interface::FaultKind;
use crate::isa::row::{Host, Row};
use crate::isa::semantics::float::{narrow, narrow_bf16, widen, widen_bf16};
use crate::isa::semantics::fp8::{widen_bf8, widen_fp8};
use crate::isa::semantics::packed::field;

/// The rows of A and the columns of B.
const SIDE: usize = 16;

impl Element {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Element::Int4 => 4,
            Element::Int8 | Element::Fp8 | Element::Bf8 => 8,
            Element::F16 | Element::Bf16 => 16,
            Element::F32 | Element::I32 => 32,
        }
    }
}

#[inline(always)]
pub fn multiply(host: Host, op: &Wmma, wave: &mut Wave) {
    host.run(
        #[inline(always)]
        move || multiply_inlined(op, wave),
    );
}

/// Each lane's `index`th element of A (0) or B (1), as an `f32`. Small integers and their sums are exact.
#[inline(always)]
fn factor(op: &Wmma, which: usize, bank: &Bank, index: u32) -> Row {
    let (first, ty) = [(op.a, op.input), (op.b, op.input_b)][which];
    let (bits, neg) = (
        ty.bits(),
        [op.neg, op.neg_high].map(|bits| u32::from(bits >> which & 1)),
    );
    let row = &bank.0[usize::from(first) + (index * bits / 32) as usize];
    let (shift, sign) = (index * bits % 32, neg[index as usize % 2] << 31);
    match ty {
        Element::F16 => Row::from_fn(|lane| widen(row[lane] >> shift).to_bits() ^ sign),
        Element::Bf16 => Row::from_fn(|lane| widen_bf16(row[lane] >> shift).to_bits() ^ sign),
        Element::Fp8 => Row::from_fn(|lane| widen_fp8(row[lane] >> shift).to_bits()),
        Element::Bf8 => Row::from_fn(|lane| widen_bf8(row[lane] >> shift).to_bits()),
        _ => Row::from_fn(|lane| {
            (field(row[lane], bits, shift / bits, neg[0] != 0) as f32).to_bits()
        }),
    }
}

#[inline(always)]
fn multiply_inlined(op: &Wmma, wave: &mut Wave) {
    let halves = wave.halves();
    // A lane holds whole registers of a factor, so the smallest leave a wave64's second half out.
    let holders = halves.min((u32::from(op.depth) * op.input.bits() / 64) as usize);
    let each = usize::from(op.depth) / 2 / holders;
    let (mut a, mut b) = ([Row::ZERO; SIDE], [Row::ZERO; SIDE]);
    for part in 0..each * holders {
        let (bank, index) = (&wave.banks[part / each], (part % each) as u32);
        (a[part], b[part]) = (factor(op, 0, bank, index), factor(op, 1, bank, index));
    }
    let (keep, flip) = (
        !(u32::from(op.neg_high >> 2) << 31),
        u32::from(op.neg >> 2) << 31,
    );
    let constant = Row::splat(wave.get(op.c.scalar) as u32);
    let (rows, bits) = (8 / halves, op.output.bits() as usize);
    for (half, bank) in wave.banks.iter_mut().enumerate() {
        let mut results = [Row::ZERO; 8];
        for index in 0..rows {
            let (register, shift) = (index * bits / 32, index * bits % 32);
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
            let row = (half * rows + index) % 8;
            for (a, b) in a.iter().zip(&b).take(each * holders) {
                for group in [0, SIDE] {
                    let (upper, lower) = (a[group + row], a[group + row + 8]);
                    for lane in 0..SIDE {
                        sum[lane] = fma(upper, b[group + lane], sum[lane]);
                        sum[SIDE + lane] = fma(lower, b[group + lane], sum[SIDE + lane]);
                    }
                }
            }
            let (float, other) = (|lane: usize| f32::from_bits(sum[lane]), results[register]);
            results[register] = match op.output {
                Element::I32 if op.clamp => {
                    Row::from_fn(|lane| (c[lane] as i32).saturating_add(float(lane) as i32) as u32)
                }
                Element::I32 => {
                    Row::from_fn(|lane| c[lane].wrapping_add(float(lane) as i32 as u32))
                }
                Element::F16 => Row::from_fn(|lane| other[lane] | narrow(float(lane)) << shift),
                Element::Bf16 => {
                    Row::from_fn(|lane| other[lane] | narrow_bf16(float(lane)) << shift)
                }
                _ => sum,
            };
        }
        let count = rows * bits / 32;
        bank.0[usize::from(op.dst)..][..count].copy_from_slice(&results[..count]);
    }
}

#[inline(always)]
fn fma(a: u32, b: u32, c: u32) -> u32 {
    f32::from_bits(a)
        .mul_add(f32::from_bits(b), f32::from_bits(c))
        .to_bits()
}

impl Machine<'_> {
    /// The `j`th of each eight lanes gets element `j` of what eight lanes addressed: for 16-bit
    /// elements those same eight, and for bytes every other four of its sixteen.
    #[inline(never)]
    pub(super) fn transposed_load(
        &mut self,
        address: &Address,
        transfer: &Transfer,
        wave: &mut Wave,
        lds: &mut Lds,
    ) -> Step {
        match (wave.halves(), wave.exec(0)) {
            (1, 0) => return Ok(()),
            (1, u32::MAX) => self.vector_memory(address, transfer, wave, lds)?,
            _ => {
                let why =
                    "a transposing load is simulated only in a wave32 whose lanes are all active";
                return Err(Stop::new(FaultKind::Instruction, why.into()));
            }
        }
        // Eight elements take as many bytes as one has bits.
        let bits = usize::from(transfer.bytes);
        let rows = &mut wave.banks[0].0[usize::from(transfer.dst)..][..bits / 4];
        let mut loaded = [Row::ZERO; 4];
        loaded[..rows.len()].swap_with_slice(rows);
        for index in 0..8 {
            for (lane, word) in rows[index * bits / 32].iter_mut().enumerate() {
                let from = lane % 8 * bits;
                let source = match bits {
                    16 => lane & 24 | index,
                    _ => lane & 16 | (index & 4) << 1 | (lane & 8) >> 1 | index & 3,
                };
                let element = loaded[from / 32][source] >> (from % 32) & ((1 << bits) - 1);
                *word |= element << (index * bits % 32);
            }
        }
        Ok(())
    }
}
