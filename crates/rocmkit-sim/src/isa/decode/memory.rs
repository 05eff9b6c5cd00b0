//! The DS encoding, and what the families' encodings for device memory have in common.

use super::operand::{BAD_OPERAND, VGPR, readable};
use super::{Decoder, Decoding, NOT_SIMULATED, bit, bits};
use crate::isa::inst::{
    Action, Address, Cross, CrossOp, Inst, ScalarLoad, Src, Transfer, Ty, sreg,
};
use crate::isa::opcodes::Encoding;
use crate::isa::semantics::memory::find;

/// The memory that an instruction of the flat encoding reaches.
#[derive(Clone, Copy)]
pub enum Segment {
    Flat,
    Scratch,
    Global,
}

impl Segment {
    pub fn of(code: u32) -> Option<Segment> {
        [Segment::Flat, Segment::Scratch, Segment::Global]
            .get(code as usize)
            .copied()
    }

    pub fn prefix(self) -> &'static str {
        ["flat_", "scratch_", "global_"][self as usize]
    }

    /// Only a scratch access can go without `vaddr`.
    pub fn address(self, vaddr: u8, has_vaddr: bool, saddr: u8, offset: i32) -> Address {
        match self {
            Segment::Flat => Address::Flat { vaddr, offset },
            Segment::Scratch => Address::Scratch {
                vaddr: has_vaddr.then_some(vaddr),
                saddr,
                offset,
            },
            Segment::Global => Address::Global {
                vaddr,
                saddr: (saddr != sreg::ZERO).then_some(saddr),
                offset,
            },
        }
    }
}

impl Decoder {
    /// SMEM, given the two fields that the families lay out differently.
    pub fn scalar_memory(&mut self, opcode: u32, offset: i32) -> Decoding {
        let name = self.mnemonic(Encoding::Smem, opcode)?;
        if name.ends_with("_inv") || name.contains("_prefetch_") {
            return Ok(Inst::Nop);
        }
        let buffer = name.strip_prefix("s_buffer_");
        let access = find(buffer.unwrap_or(&name["s_".len()..]), false).ok_or(NOT_SIMULATED)?;
        let [word, operands, _] = self.words;
        let (dst, words) = (bits(word, 6, 7) as u8, access.bytes.div_ceil(4));
        if dst + words > sreg::NULL {
            return Err(BAD_OPERAND);
        }
        Ok(Inst::ScalarLoad(ScalarLoad {
            base: readable(bits(word, 0, 6) * 2)?,
            buffer: buffer.is_some(),
            soffset: readable(operands >> 25)?,
            offset,
            dst,
            words,
            bytes: access.bytes,
            signed: matches!(access.action, Action::Load { signed: true, .. }),
        }))
    }

    pub fn lds(&mut self) -> Decoding {
        let opcode = self.begin("DS", 2, 18, 8);
        let name = self.mnemonic(Encoding::Lds, opcode)?;
        let word = self.words[0];
        let [vaddr, data, data2, dst] = self.words[1].to_le_bytes();
        let offset = word as u16;
        if bit(word, 17) {
            return Err("the global data share is not simulated");
        }
        if let Some(access) = find(&name["ds_".len()..], false) {
            let address = match access.pair_unit {
                Some(unit) => Address::LdsPair {
                    vaddr,
                    offsets: [bits(word, 0, 8) * unit, bits(word, 8, 8) * unit],
                },
                None => Address::Lds {
                    vaddr,
                    offset: offset.into(),
                },
            };
            let (action, bytes, data2) = (
                access.action,
                access.bytes,
                access.two_operands.then_some(data2),
            );
            return Ok(Inst::Memory(
                address,
                Transfer {
                    action,
                    bytes,
                    data,
                    data2,
                    dst,
                    is_poll: false,
                },
            ));
        }
        let pull = |fetch_inactive| CrossOp::WavePull {
            offset,
            fetch_inactive,
        };
        let (op, data_ty) = match name {
            "ds_swizzle_b32" => (CrossOp::Swizzle(offset), Ty::Void),
            "ds_permute_b32" => (CrossOp::Push(offset), Ty::B32),
            "ds_bpermute_b32" => (CrossOp::Pull(offset), Ty::B32),
            "ds_permute_wave" => (CrossOp::WavePush(offset), Ty::B32),
            "ds_bpermute_wave" => (pull(false), Ty::B32),
            "ds_bpermute_fi_b32" => (pull(true), Ty::B32),
            _ => return Err(NOT_SIMULATED),
        };
        let mut vgpr = |index: u8, ty| self.source(VGPR + u32::from(index), ty);
        let src = [vgpr(vaddr, Ty::B32)?, vgpr(data, data_ty)?, Src::UNUSED];
        Ok(Inst::Cross(Cross { op, src, dst }))
    }

    /// What an access to device memory does. An atomic's second operand follows its first.
    pub fn transfer(
        name: &str,
        returns: bool,
        bypasses_caches: bool,
        data: u8,
        dst: u8,
    ) -> Decoding<Transfer> {
        let access = find(name, returns).ok_or(NOT_SIMULATED)?;
        Ok(Transfer {
            action: access.action,
            bytes: access.bytes,
            data,
            data2: access
                .two_operands
                .then(|| data.wrapping_add(access.bytes / 4)),
            dst,
            is_poll: match access.action {
                Action::Load { .. } => bypasses_caches,
                Action::Store { .. } => false,
                Action::Atomic { returns, .. } => returns,
            },
        })
    }
}
