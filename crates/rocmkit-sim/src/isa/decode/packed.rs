//! The VOP3P encoding: packed halves, mixed precision, dot products and matrices.

use super::operand::{BAD_OPERAND, VGPR};
use super::vector::when;
use super::{Decoder, Decoding, NOT_SIMULATED, bit, bits};
use crate::isa::inst::modifier::{ABS, HIGH, NEG, SECOND_LOW, SECOND_NEG};
use crate::isa::inst::{Element, Inst, Src, Ty, Valu, Wmma};
use crate::isa::opcodes::Encoding;
use crate::isa::semantics::packed::{dot_product, halves};
use crate::isa::semantics::vector::{Op, find};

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
        let name = self.mnemonic(Encoding::Packed, opcode)?;
        if let Some(stem) = name.strip_prefix("v_pk_") {
            self.both_halves(&halves(stem).ok_or(NOT_SIMULATED)?, &fields)
        } else if let Some(shape) = name.strip_prefix("v_wmma_") {
            self.wmma(shape, &fields)
        } else if name.starts_with("v_fma_mix") {
            self.mixed(name, &fields)
        } else {
            self.dot(
                &dot_product(name, fields.neg[0]).ok_or(NOT_SIMULATED)?,
                &fields,
            )
        }
    }

    /// `v_pk_fmac_f16`, the one packed operation in VOP2.
    pub fn packed_accumulate(&mut self, first: u32, second: u32, dst: u32) -> Decoding {
        let op = halves("fma_f16").ok_or(NOT_SIMULATED)?;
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
    fn mixed(&mut self, name: &str, fields: &Fields) -> Decoding {
        let ty = |half: bool| if half { Ty::F16 } else { Ty::F32 };
        let [a, b, c] = [0, 1, 2].map(|i| ty(bit(fields.select[1], i)));
        let op = Op {
            types: [ty(name != "v_fma_mix_f32"), a, b, c],
            ..find("fma_f32").ok_or(NOT_SIMULATED)?
        };
        let valu = self.build(&op, fields, |i, ty| {
            when(ty == Ty::F16 && bit(fields.select[0], i), HIGH)
                | when(bit(fields.neg[0], i), NEG)
                | when(bit(fields.neg[1], i), ABS)
        })?;
        Ok(Inst::Valu(Valu {
            high: name == "v_fma_mixhi_f16",
            ..valu
        }))
    }

    fn dot(&mut self, op: &Op, fields: &Fields) -> Decoding {
        let valu = self.build(op, fields, |i, ty| match ty {
            Ty::B32 => 0,
            Ty::F32 => {
                when(bit(fields.neg[0], i), NEG)
                    | when(bit(fields.neg[1], i) && op.name.ends_with("f8"), ABS)
            }
            _ => {
                when(bit(fields.select[0], i), HIGH)
                    | when(!bit(fields.select[1], i), SECOND_LOW)
                    | when(bit(fields.neg[0], i), NEG)
                    | when(bit(fields.neg[1], i), SECOND_NEG)
            }
        })?;
        Ok(Inst::Valu(valu))
    }

    /// `shape` is such as `f32_16x16x16_fp8_bf8`: the type of D, the size, and the types of A and B.
    fn wmma(&mut self, shape: &str, fields: &Fields) -> Decoding {
        let element = |name: Option<&str>| {
            Ok(match name {
                Some("f32") => Element::F32,
                Some("f16") => Element::F16,
                Some("bf16") => Element::Bf16,
                Some("fp8") => Element::Fp8,
                Some("bf8") => Element::Bf8,
                Some("i32") => Element::I32,
                Some("iu8") => Element::Int8,
                Some("iu4") => Element::Int4,
                _ => return Err(NOT_SIMULATED),
            })
        };
        let parts = || shape.split('_');
        let output = element(parts().next())?;
        let accumulator = match output {
            Element::F16 => Ty::PkF16,
            Element::Bf16 => Ty::PkBf16,
            Element::I32 => Ty::B32,
            _ => Ty::F32,
        };
        let vgpr = |i: usize| {
            fields.codes[i]
                .checked_sub(VGPR)
                .map(|index| index as u8)
                .ok_or(BAD_OPERAND)
        };
        Ok((self.family.matrix)(Wmma {
            input: element(parts().nth(2))?,
            input_b: element(parts().next_back())?,
            depth: if shape.contains("x32") { 32 } else { 16 },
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
