//! The VOP3P encoding: packed halves, mixed precision, dot products and matrices.

use super::operand::{BAD_OPERAND, VGPR};
use super::vector::when;
use super::{Decoder, Decoding, UNKNOWN, bit, bits};
use crate::isa::inst::modifier::{ABS, HIGH, NEG, SECOND_LOW, SECOND_NEG};
use crate::isa::inst::{Element, Inst, Src, Ty, Valu, Wmma};
use crate::isa::semantics::packed::{dot_product, halves};
use crate::isa::semantics::vector::{Op, TABLE, find};

/// The fields of the encoding. Those of two elements are for the low and the high result, and
/// have a bit for each source.
struct Fields {
    codes: [u32; 3],
    dst: u32,
    select: [u32; 2],
    neg: [u32; 2],
    clamp: bool,
}

impl Decoder {
    pub fn vop3p(&mut self) -> Decoding {
        let opcode = self.begin("VOP3P", 2, 16, 7);
        let [word, operands, _] = self.words;
        let fields = Fields {
            codes: [0, 9, 18].map(|low| bits(operands, low, 9)),
            dst: bits(word, 0, 8),
            select: [
                bits(word, 11, 3),
                bits(operands, 27, 2) | bits(word, 14, 1) << 2,
            ],
            neg: [operands >> 29, bits(word, 8, 3)],
            clamp: bit(word, 15),
        };
        match opcode {
            0..=18 => self.both_halves(&halves(opcode).ok_or(UNKNOWN)?, &fields),
            32..=34 => self.mixed(opcode, &fields),
            64..=69 => self.wmma(opcode, &fields),
            _ => self.dot(&dot_product(opcode, fields.neg[0]).ok_or(UNKNOWN)?, &fields),
        }
    }

    /// `v_pk_fmac_f16`, the one packed operation in VOP2.
    pub fn packed_accumulate(&mut self, first: u32, second: u32, dst: u32) -> Decoding {
        let op = Op {
            name: "v_pk_fmac_f16",
            ..halves(14).ok_or(UNKNOWN)?
        };
        let high = if super::operand::is_inline_constant(first) {
            6
        } else {
            7
        };
        let codes = [first, second, VGPR + dst];
        self.both_halves(
            &op,
            &Fields {
                codes,
                dst,
                select: [0, high],
                neg: [0; 2],
                clamp: false,
            },
        )
    }

    fn build(
        &mut self,
        op: &Op,
        fields: &Fields,
        modifiers: impl Fn(u32, Ty) -> u8,
    ) -> Decoding<Valu> {
        self.name(&[op.name]);
        let (first, dpp) = self.dpp(fields.codes[0])?;
        let codes = [first, fields.codes[1], fields.codes[2]];
        let mut src = [Src::UNUSED; 3];
        for i in (0..3).filter(|i| op.types[i + 1] != Ty::Void) {
            let ty = op.types[i + 1];
            src[i] = Src {
                modifiers: modifiers(i as u32, ty),
                ..self.source(codes[i], ty)?
            };
        }
        let mut valu = Valu {
            dpp,
            ..Valu::new(op, fields.dst, src)
        };
        if fields.clamp {
            valu.set_clamp(op)?;
        }
        Ok(valu.seal())
    }

    fn both_halves(&mut self, op: &Op, fields: &Fields) -> Decoding {
        let mut half = |half: usize| -> Decoding<Valu> {
            let modifiers = |i, _| {
                when(bit(fields.select[half], i), HIGH) | when(bit(fields.neg[half], i), NEG)
            };
            Ok(Valu {
                high: half == 1,
                ..self.build(op, fields, modifiers)?
            })
        };
        Ok(Inst::Pair(Box::new([half(0)?, half(1)?])))
    }

    /// An `f32` multiply-add, each of whose operands may be an `f16`.
    fn mixed(&mut self, opcode: u32, fields: &Fields) -> Decoding {
        let name = ["v_fma_mix_f32", "v_fma_mixlo_f16", "v_fma_mixhi_f16"][opcode as usize - 32];
        let ty = |half: bool| if half { Ty::F16 } else { Ty::F32 };
        let [a, b, c] = [0, 1, 2].map(|i| ty(bit(fields.select[1], i)));
        let op = Op {
            name,
            types: [ty(opcode != 32), a, b, c],
            ..find(TABLE, 531).ok_or(UNKNOWN)?
        };
        let valu = self.build(&op, fields, |i, ty| {
            when(ty == Ty::F16 && bit(fields.select[0], i), HIGH)
                | when(bit(fields.neg[0], i), NEG)
                | when(bit(fields.neg[1], i), ABS)
        })?;
        Ok(Inst::Valu(Valu {
            high: opcode == 34,
            ..valu
        }))
    }

    fn dot(&mut self, op: &Op, fields: &Fields) -> Decoding {
        let valu = self.build(op, fields, |i, ty| match ty {
            Ty::B32 => 0,
            Ty::F32 => when(bit(fields.neg[0], i), NEG),
            _ => {
                when(bit(fields.select[0], i), HIGH)
                    | when(!bit(fields.select[1], i), SECOND_LOW)
                    | when(bit(fields.neg[0], i), NEG)
                    | when(bit(fields.neg[1], i), SECOND_NEG)
            }
        })?;
        Ok(Inst::Valu(valu))
    }

    fn wmma(&mut self, opcode: u32, fields: &Fields) -> Decoding {
        let (name, output, input, accumulator) = match opcode {
            64 => (
                "v_wmma_f32_16x16x16_f16",
                Element::F32,
                Element::F16,
                Ty::F32,
            ),
            65 => (
                "v_wmma_f32_16x16x16_bf16",
                Element::F32,
                Element::Bf16,
                Ty::F32,
            ),
            66 => (
                "v_wmma_f16_16x16x16_f16",
                Element::F16,
                Element::F16,
                Ty::PkF16,
            ),
            67 => (
                "v_wmma_bf16_16x16x16_bf16",
                Element::Bf16,
                Element::Bf16,
                Ty::PkBf16,
            ),
            68 => (
                "v_wmma_i32_16x16x16_iu8",
                Element::I32,
                Element::Int8,
                Ty::B32,
            ),
            _ => (
                "v_wmma_i32_16x16x16_iu4",
                Element::I32,
                Element::Int4,
                Ty::B32,
            ),
        };
        self.name(&[name]);
        let vgpr = |i: usize| {
            fields.codes[i]
                .checked_sub(VGPR)
                .map(|index| index as u8)
                .ok_or(BAD_OPERAND)
        };
        Ok(Inst::Wmma(Wmma {
            input,
            output,
            a: vgpr(0)?,
            b: vgpr(1)?,
            c: self.replicated_source(fields.codes[2], accumulator)?,
            dst: fields.dst as u8,
            neg: fields.neg[0] as u8,
            neg_high: fields.neg[1] as u8,
            high: bit(fields.select[0], 2),
            clamp: fields.clamp,
        }))
    }
}
