//! The SMEM, DS, FLAT and MUBUF encodings.

use super::operand::{BAD_OPERAND, VGPR, readable};
use super::{Decoder, Decoding, UNKNOWN, bit, bits};
use crate::isa::inst::Part::{self, High, Low, Whole};
use crate::isa::inst::{
    Action, Address, AtomicFn, Cross, CrossOp, Inst, ScalarLoad, Src, Transfer, Ty, sreg,
};
use crate::isa::semantics::atomic::*;

const fn load(signed: bool, part: Part) -> Action {
    Action::Load { signed, part }
}

const LOAD: Action = load(false, Whole);
const STORE: Action = Action::Store { part: Whole };
const STORE_HIGH: Action = Action::Store { part: High };

/// The opcodes that flat, global, scratch and buffer instructions share: name, action and bytes.
fn device_operation(opcode: u32, returns: bool) -> Option<(&'static str, Action, u8)> {
    let atomic = |f| Action::Atomic { f, returns };
    Some(match opcode {
        16 => ("load_u8", LOAD, 1),
        17 => ("load_i8", load(true, Whole), 1),
        18 => ("load_u16", LOAD, 2),
        19 => ("load_i16", load(true, Whole), 2),
        20 => ("load_b32", LOAD, 4),
        21 => ("load_b64", LOAD, 8),
        22 => ("load_b96", LOAD, 12),
        23 => ("load_b128", LOAD, 16),
        24 => ("store_b8", STORE, 1),
        25 => ("store_b16", STORE, 2),
        26 => ("store_b32", STORE, 4),
        27 => ("store_b64", STORE, 8),
        28 => ("store_b96", STORE, 12),
        29 => ("store_b128", STORE, 16),
        30 => ("load_d16_u8", load(false, Low), 1),
        31 => ("load_d16_i8", load(true, Low), 1),
        32 => ("load_d16_b16", load(false, Low), 2),
        33 => ("load_d16_hi_u8", load(false, High), 1),
        34 => ("load_d16_hi_i8", load(true, High), 1),
        35 => ("load_d16_hi_b16", load(false, High), 2),
        36 => ("store_d16_hi_b8", STORE_HIGH, 1),
        37 => ("store_d16_hi_b16", STORE_HIGH, 2),
        51 => ("atomic_swap_b32", atomic(SWAP), 4),
        52 => ("atomic_cmpswap_b32", atomic(COMPARE_SWAP), 4),
        53 => ("atomic_add_u32", atomic(ADD), 4),
        54 => ("atomic_sub_u32", atomic(SUB), 4),
        55 => ("atomic_csub_u32", atomic(CLAMPED_SUB), 4),
        56 => ("atomic_min_i32", atomic(MIN_I32), 4),
        57 => ("atomic_min_u32", atomic(MIN_U), 4),
        58 => ("atomic_max_i32", atomic(MAX_I32), 4),
        59 => ("atomic_max_u32", atomic(MAX_U), 4),
        60 => ("atomic_and_b32", atomic(AND), 4),
        61 => ("atomic_or_b32", atomic(OR), 4),
        62 => ("atomic_xor_b32", atomic(XOR), 4),
        63 => ("atomic_inc_u32", atomic(INC), 4),
        64 => ("atomic_dec_u32", atomic(DEC), 4),
        65 => ("atomic_swap_b64", atomic(SWAP), 8),
        66 => ("atomic_cmpswap_b64", atomic(COMPARE_SWAP), 8),
        67 => ("atomic_add_u64", atomic(ADD), 8),
        68 => ("atomic_sub_u64", atomic(SUB), 8),
        69 => ("atomic_min_i64", atomic(MIN_I64), 8),
        70 => ("atomic_min_u64", atomic(MIN_U), 8),
        71 => ("atomic_max_i64", atomic(MAX_I64), 8),
        72 => ("atomic_max_u64", atomic(MAX_U), 8),
        73 => ("atomic_and_b64", atomic(AND), 8),
        74 => ("atomic_or_b64", atomic(OR), 8),
        75 => ("atomic_xor_b64", atomic(XOR), 8),
        76 => ("atomic_inc_u64", atomic(INC), 8),
        77 => ("atomic_dec_u64", atomic(DEC), 8),
        80 => ("atomic_cmpswap_f32", atomic(COMPARE_SWAP_F32), 4),
        81 => ("atomic_min_f32", atomic(MIN_F32), 4),
        82 => ("atomic_max_f32", atomic(MAX_F32), 4),
        86 => ("atomic_add_f32", atomic(ADD_F32), 4),
        _ => return None,
    })
}

/// An LDS atomic's stem, type letter and operation. Bit 5 of the opcode asks for the old value,
/// and bit 6 for 64 bits.
fn lds_atomic(opcode: u32) -> Option<(&'static str, &'static str, AtomicFn)> {
    let by_size = |narrow, wide| if bit(opcode, 6) { wide } else { narrow };
    Some(match opcode % 32 {
        _ if opcode == 21 || opcode == 121 => ("ds_add", "_f", ADD_F32),
        _ if opcode >= 128 => return None,
        0 => ("ds_add", "_u", ADD),
        1 => ("ds_sub", "_u", SUB),
        2 => ("ds_rsub", "_u", REVERSE_SUB),
        3 => ("ds_inc", "_u", INC),
        4 => ("ds_dec", "_u", DEC),
        5 => ("ds_min", "_i", by_size(MIN_I32, MIN_I64)),
        6 => ("ds_max", "_i", by_size(MAX_I32, MAX_I64)),
        7 => ("ds_min", "_u", MIN_U),
        8 => ("ds_max", "_u", MAX_U),
        9 => ("ds_and", "_b", AND),
        10 => ("ds_or", "_b", OR),
        11 => ("ds_xor", "_b", XOR),
        12 => ("ds_mskor", "_b", MASK_OR),
        13 if bit(opcode, 5) => ("ds_storexchg", "_b", SWAP),
        16 => ("ds_cmpstore", "_b", COMPARE_SWAP),
        17 => (
            "ds_cmpstore",
            "_f",
            by_size(COMPARE_SWAP_F32, COMPARE_SWAP_F64),
        ),
        18 => ("ds_min", "_f", by_size(MIN_F32, MIN_F64)),
        19 => ("ds_max", "_f", by_size(MAX_F32, MAX_F64)),
        _ => return None,
    })
}

/// An LDS load or store: name, action, bytes and, if it has two addresses, their offsets' unit.
fn lds_move(opcode: u32) -> Option<(&'static str, Action, u8, u32)> {
    Some(match opcode {
        13 => ("ds_store_b32", STORE, 4, 0),
        14 => ("ds_store_2addr_b32", STORE, 4, 4),
        15 => ("ds_store_2addr_stride64_b32", STORE, 4, 256),
        30 => ("ds_store_b8", STORE, 1, 0),
        31 => ("ds_store_b16", STORE, 2, 0),
        54 => ("ds_load_b32", LOAD, 4, 0),
        55 => ("ds_load_2addr_b32", LOAD, 4, 4),
        56 => ("ds_load_2addr_stride64_b32", LOAD, 4, 256),
        57 => ("ds_load_i8", load(true, Whole), 1, 0),
        58 => ("ds_load_u8", LOAD, 1, 0),
        59 => ("ds_load_i16", load(true, Whole), 2, 0),
        60 => ("ds_load_u16", LOAD, 2, 0),
        77 => ("ds_store_b64", STORE, 8, 0),
        78 => ("ds_store_2addr_b64", STORE, 8, 8),
        79 => ("ds_store_2addr_stride64_b64", STORE, 8, 512),
        118 => ("ds_load_b64", LOAD, 8, 0),
        119 => ("ds_load_2addr_b64", LOAD, 8, 8),
        120 => ("ds_load_2addr_stride64_b64", LOAD, 8, 512),
        160 => ("ds_store_b8_d16_hi", STORE_HIGH, 1, 0),
        161 => ("ds_store_b16_d16_hi", STORE_HIGH, 2, 0),
        162 => ("ds_load_u8_d16", load(false, Low), 1, 0),
        163 => ("ds_load_u8_d16_hi", load(false, High), 1, 0),
        164 => ("ds_load_i8_d16", load(true, Low), 1, 0),
        165 => ("ds_load_i8_d16_hi", load(true, High), 1, 0),
        166 => ("ds_load_u16_d16", load(false, Low), 2, 0),
        167 => ("ds_load_u16_d16_hi", load(false, High), 2, 0),
        222 => ("ds_store_b96", STORE, 12, 0),
        223 => ("ds_store_b128", STORE, 16, 0),
        254 => ("ds_load_b96", LOAD, 12, 0),
        255 => ("ds_load_b128", LOAD, 16, 0),
        _ => return None,
    })
}

impl Decoder {
    pub fn scalar_memory(&mut self) -> Decoding {
        let opcode = self.begin("SMEM", 2, 18, 8);
        let [word, operands, _] = self.words;
        let stem = match opcode {
            0..=4 => "s_load",
            8..=12 => "s_buffer_load",
            32 | 33 => {
                self.name(&[if opcode == 32 {
                    "s_gl1_inv"
                } else {
                    "s_dcache_inv"
                }]);
                return Ok(Inst::Nop);
            }
            _ => return Err(UNKNOWN),
        };
        self.name(&[
            stem,
            ["_b32", "_b64", "_b128", "_b256", "_b512"][opcode as usize % 8],
        ]);
        let (dst, words) = (bits(word, 6, 7) as u8, 1 << (opcode % 8));
        if dst + words > sreg::NULL {
            return Err(BAD_OPERAND);
        }
        Ok(Inst::ScalarLoad(ScalarLoad {
            base: readable(bits(word, 0, 6) * 2)?,
            buffer: opcode >= 8,
            soffset: readable(operands >> 25)?,
            offset: (operands << 11) as i32 >> 11,
            dst,
            words,
        }))
    }

    pub fn lds(&mut self) -> Decoding {
        let opcode = self.begin("DS", 2, 18, 8);
        let word = self.words[0];
        let [vaddr, data, data2, dst] = self.words[1].to_le_bytes();
        let offset = word as u16;
        let mut address = Address::Lds {
            vaddr,
            offset: offset.into(),
        };
        if bit(word, 17) {
            return Err("the global data share is not simulated");
        }
        let (action, bytes, two_operands) =
            if let Some((name, action, bytes, unit)) = lds_move(opcode) {
                self.name(&[name]);
                if unit != 0 {
                    address = Address::LdsPair {
                        vaddr,
                        offsets: [bits(word, 0, 8) * unit, bits(word, 8, 8) * unit],
                    };
                }
                (action, bytes, unit != 0)
            } else if let Some((stem, letter, f)) = lds_atomic(opcode) {
                let (returns, wide) = (bit(opcode, 5), bit(opcode, 6) && opcode != 121);
                self.name(&[
                    stem,
                    if returns { "_rtn" } else { "" },
                    letter,
                    if wide { "64" } else { "32" },
                ]);
                (
                    Action::Atomic { f, returns },
                    if wide { 8 } else { 4 },
                    matches!(opcode % 32, 12 | 16 | 17),
                )
            } else {
                let (name, op, data_ty) = match opcode {
                    53 => ("ds_swizzle_b32", CrossOp::Swizzle(offset), Ty::Void),
                    178 => ("ds_permute_b32", CrossOp::Push(offset), Ty::B32),
                    179 => ("ds_bpermute_b32", CrossOp::Pull(offset), Ty::B32),
                    _ => return Err(UNKNOWN),
                };
                self.name(&[name]);
                let mut vgpr = |index: u8, ty| self.source(VGPR + u32::from(index), ty);
                let src = [vgpr(vaddr, Ty::B32)?, vgpr(data, data_ty)?, Src::UNUSED];
                return Ok(Inst::Cross(Cross { op, src, dst }));
            };
        Ok(Inst::Memory(
            address,
            Transfer {
                action,
                bytes,
                data,
                data2: two_operands.then_some(data2),
                dst,
            },
        ))
    }

    fn device_transfer(
        &mut self,
        prefix: &'static str,
        opcode: u32,
        data: u8,
        dst: u8,
    ) -> Decoding<Transfer> {
        let (name, action, bytes) =
            device_operation(opcode, bit(self.words[0], 14)).ok_or(UNKNOWN)?;
        self.name(&[prefix, name]);
        let data2 = matches!(opcode, 52 | 66 | 80).then(|| data.wrapping_add(bytes / 4));
        Ok(Transfer {
            action,
            bytes,
            data,
            data2,
            dst,
        })
    }

    pub fn flat(&mut self) -> Decoding {
        let opcode = self.begin("FLAT", 2, 18, 7);
        let [word, operands, _] = self.words;
        let [vaddr, data, _, dst] = operands.to_le_bytes();
        let saddr = readable(bits(operands, 16, 7))?;
        let offset = (word << 19) as i32 >> 19;
        let (prefix, address) = match bits(word, 16, 2) {
            0 => (
                "flat_",
                Address::Flat {
                    vaddr,
                    offset: offset & 0xfff,
                },
            ),
            1 => (
                "scratch_",
                Address::Scratch {
                    vaddr: bit(operands, 23).then_some(vaddr),
                    saddr,
                    offset,
                },
            ),
            2 => (
                "global_",
                Address::Global {
                    vaddr,
                    saddr: (saddr != sreg::ZERO).then_some(saddr),
                    offset,
                },
            ),
            _ => return Err(UNKNOWN),
        };
        Ok(Inst::Memory(
            address,
            self.device_transfer(prefix, opcode, data, dst)?,
        ))
    }

    pub fn buffer(&mut self) -> Decoding {
        let opcode = self.begin("MUBUF", 2, 18, 8);
        if let 43 | 44 = opcode {
            self.name(&[if opcode == 43 {
                "buffer_gl0_inv"
            } else {
                "buffer_gl1_inv"
            }]);
            return Ok(Inst::Nop);
        }
        let [word, operands, _] = self.words;
        let [vaddr, data, _, soffset] = operands.to_le_bytes();
        let transfer = self.device_transfer("buffer_", opcode, data, data)?;
        if bit(operands, 21) || soffset == u8::MAX {
            return Err(BAD_OPERAND);
        }
        let indexed = bit(operands, 23);
        let address = Address::Buffer {
            index: indexed.then_some(vaddr),
            voffset: bit(operands, 22).then_some(vaddr.wrapping_add(indexed.into())),
            resource: bits(operands, 16, 5) as u8 * 4,
            soffset: self.scalar_source(soffset.into(), Ty::B32)?,
            offset: bits(word, 0, 12),
        };
        Ok(Inst::Memory(address, transfer))
    }
}
