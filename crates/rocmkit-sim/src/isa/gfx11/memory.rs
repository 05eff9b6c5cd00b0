//! The SMEM, FLAT and MUBUF encodings.

use crate::isa::decode::{BAD_OPERAND, Decoder, Decoding, Segment, UNKNOWN, bit, bits, readable};
use crate::isa::inst::{Address, Inst, Ty};
use crate::isa::opcodes::Encoding;

/// The bit that makes a load bypass the caches, and an atomic return the old value.
const GLC: u32 = 14;

pub fn scalar(decoder: &mut Decoder) -> Decoding {
    let opcode = decoder.begin("SMEM", 2, 18, 8);
    decoder.scalar_memory(opcode, (decoder.words[1] << 11) as i32 >> 11)
}

pub fn flat(decoder: &mut Decoder) -> Decoding {
    let opcode = decoder.begin("FLAT", 2, 18, 7);
    let [word, operands, _] = decoder.words;
    let [vaddr, data, _, dst] = operands.to_le_bytes();
    let segment = Segment::of(bits(word, 16, 2)).ok_or(UNKNOWN)?;
    let offset = match segment {
        Segment::Flat => bits(word, 0, 12) as i32,
        _ => (word << 19) as i32 >> 19,
    };
    let name = decoder.prefixed(segment.prefix(), Encoding::Memory, opcode)?;
    let saddr = readable(bits(operands, 16, 7))?;
    Ok(Inst::Memory(
        segment.address(vaddr, bit(operands, 23), saddr, offset),
        Decoder::transfer(name, bit(word, GLC), bit(word, GLC), data, dst)?,
    ))
}

pub fn buffer(decoder: &mut Decoder) -> Decoding {
    let opcode = decoder.begin("MUBUF", 2, 18, 8);
    let name = decoder.prefixed("buffer_", Encoding::Memory, opcode)?;
    if let "gl0_inv" | "gl1_inv" = name {
        return Ok(Inst::Nop);
    }
    let [word, operands, _] = decoder.words;
    let [vaddr, data, _, soffset] = operands.to_le_bytes();
    let transfer = Decoder::transfer(name, bit(word, GLC), bit(word, GLC), data, data)?;
    if bit(operands, 21) || soffset == u8::MAX {
        return Err(BAD_OPERAND);
    }
    let indexed = bit(operands, 23);
    let address = Address::Buffer {
        index: indexed.then_some(vaddr),
        voffset: bit(operands, 22).then_some(vaddr.wrapping_add(indexed.into())),
        resource: bits(operands, 16, 5) as u8 * 4,
        soffset: decoder.scalar_source(soffset.into(), Ty::B32)?,
        offset: bits(word, 0, 12),
    };
    Ok(Inst::Memory(address, transfer))
}
