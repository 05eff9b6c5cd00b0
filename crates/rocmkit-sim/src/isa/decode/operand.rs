//! Operand codes: registers, inline constants and literals.

use super::{Decoder, Decoding, Refusal};
use crate::isa::inst::{Scalar, ScalarDst, Src, Ty, sreg};
use crate::isa::semantics::float::{narrow, narrow_bf16};
use crate::isa::space::{LDS_APERTURE, SCRATCH_APERTURE};

pub const LITERAL: u32 = 255;
/// The code of the first vector register.
pub const VGPR: u32 = 256;

pub const BAD_OPERAND: Refusal = "invalid operand";

/// The inline floats, from code 240. The last is the hardware's 1 / (2 pi).
const FLOATS: [f64; 9] = [
    0.5,
    -0.5,
    1.0,
    -1.0,
    2.0,
    -2.0,
    4.0,
    -4.0,
    f64::from_bits(0x3fc4_5f30_6dc9_c882),
];

pub fn is_inline_constant(code: u32) -> bool {
    matches!(code, 128..=208 | 240..=248)
}

/// The index that reads scalar register `code`.
pub fn readable(code: u32) -> Decoding<u8> {
    match code {
        _ if code == sreg::NULL.into() => Ok(sreg::ZERO),
        0..=127 => Ok(code as u8),
        _ => Err(BAD_OPERAND),
    }
}

/// The index that writes scalar register `code`.
pub fn writable(code: u32) -> Decoding<u8> {
    readable(code).map(|index| {
        if index == sreg::ZERO {
            sreg::SINK
        } else {
            index
        }
    })
}

pub fn scalar_dst(code: u32, ty: Ty) -> Decoding<ScalarDst> {
    let low = if ty == Ty::Void {
        sreg::SINK
    } else {
        writable(code)?
    };
    let high = if ty.is_wide() { low + 1 } else { sreg::SINK };
    Ok(ScalarDst { low, high })
}

impl Decoder {
    pub fn scalar_source(&mut self, code: u32, ty: Ty) -> Decoding<Scalar> {
        let constant = match code {
            _ if ty == Ty::Void => 0,
            0..=127 => return Ok(Scalar::register(readable(code)?, ty.is_wide())),
            128..=192 => u64::from(code - 128),
            193..=208 => 192u64.wrapping_sub(code.into()),
            235 => LDS_APERTURE,
            236 => LDS_APERTURE | 0xffff_ffff,
            237 => SCRATCH_APERTURE,
            238 => SCRATCH_APERTURE | 0xffff_ffff,
            240..=248 => {
                let value = FLOATS[code as usize - 240];
                match ty {
                    _ if ty.is_wide() => value.to_bits(),
                    Ty::F16 | Ty::H16 | Ty::PkF16 => narrow(value as f32).into(),
                    Ty::PkBf16 => narrow_bf16(value as f32).into(),
                    _ => (value as f32).to_bits().into(),
                }
            }
            253 => return Ok(Scalar::register(sreg::SCC, false)),
            LITERAL => match (self.extension(), ty) {
                (word, Ty::F64) => u64::from(word) << 32,
                (word, Ty::I64) => word as i32 as u64,
                (word, _) => word.into(),
            },
            _ => return Err(BAD_OPERAND),
        };
        Ok(Scalar::constant(if ty.is_wide() {
            constant
        } else {
            constant & 0xffff_ffff
        }))
    }

    pub fn source(&mut self, code: u32, ty: Ty) -> Decoding<Src> {
        Ok(match code.checked_sub(VGPR) {
            _ if ty == Ty::Void => Src::UNUSED,
            Some(index) => Src {
                vgpr: Some(index as u8),
                ty,
                ..Src::UNUSED
            },
            None => Src {
                vgpr: None,
                scalar: self.scalar_source(code, ty)?,
                ty,
                ..Src::UNUSED
            },
        })
    }

    /// A source of an encoding with no half selectors, where an inline constant fills both halves
    /// of a packed operand.
    pub fn replicated_source(&mut self, code: u32, ty: Ty) -> Decoding<Src> {
        let mut src = self.source(code, ty)?;
        if matches!(ty, Ty::PkF16 | Ty::PkBf16) && is_inline_constant(code) {
            src.scalar.constant = (src.scalar.constant & 0xffff) * 0x1_0001;
        }
        Ok(src)
    }
}
