//! The SMEM, VFLAT, VGLOBAL, VSCRATCH and VBUFFER encodings.

use crate::isa::decode::{BAD_OPERAND, Decoder, Decoding, Segment, UNKNOWN, bit, bits, readable};
use crate::isa::inst::{Address, Inst, Ty};
use crate::isa::opcodes::Encoding;

/// In the second word, the bit of the temporal hint that makes an atomic return the old value.
const RETURNS: u32 = 20;
/// The bit of the scope that is set for the whole device and for the system.
const WIDE_SCOPE: u32 = 19;

pub fn scalar(decoder: &mut Decoder) -> Decoding {
    let opcode = decoder.begin("SMEM", 2, 13, 6);
    decoder.scalar_memory(opcode, (decoder.words[1] << 8) as i32 >> 8)
}

pub fn flat(decoder: &mut Decoder) -> Decoding {
    let opcode = decoder.begin("VFLAT", 3, 14, 8);
    let [word, operands, place] = decoder.words;
    let segment = Segment::of(bits(word, 24, 2)).ok_or(UNKNOWN)?;
    let name = decoder.prefixed(segment.prefix(), Encoding::Memory, opcode)?;
    let saddr = readable(bits(word, 0, 7))?;
    let address = segment.address(place as u8, bit(operands, 17), saddr, place as i32 >> 8);
    let (data, dst) = (bits(operands, 23, 8) as u8, operands as u8);
    let transfer = |name| {
        Decoder::transfer(
            name,
            bit(operands, RETURNS),
            bit(operands, WIDE_SCOPE),
            data,
            dst,
        )
    };
    Ok(match name {
        "inv" | "wb" | "wbinv" => Inst::Nop,
        "load_tr_b64" => Inst::TransposedLoad(address, transfer("load_b64")?),
        "load_tr_b128" => Inst::TransposedLoad(address, transfer("load_b128")?),
        _ => Inst::Memory(address, transfer(name)?),
    })
}

pub fn buffer(decoder: &mut Decoder) -> Decoding {
    let opcode = decoder.begin("VBUFFER", 3, 14, 8);
    let name = decoder.prefixed("buffer_", Encoding::Memory, opcode)?;
    let [word, operands, place] = decoder.words;
    let (vaddr, data, resource) = (place as u8, operands as u8, bits(operands, 9, 9));
    let transfer = Decoder::transfer(
        name,
        bit(operands, RETURNS),
        bit(operands, WIDE_SCOPE),
        data,
        data,
    )?;
    if bit(word, 22) || resource > 120 {
        return Err(BAD_OPERAND);
    }
    let indexed = bit(operands, 31);
    let address = Address::Buffer {
        index: indexed.then_some(vaddr),
        voffset: bit(operands, 30).then_some(vaddr.wrapping_add(indexed.into())),
        resource: resource as u8 & !3,
        soffset: decoder.scalar_source(bits(word, 0, 7), Ty::B32)?,
        offset: place >> 8,
    };
    Ok(Inst::Memory(address, transfer))
}
