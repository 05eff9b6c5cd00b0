//! A family's table from opcodes to mnemonics.

/// A space of opcodes.
#[derive(Clone, Copy)]
pub enum Encoding {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    /// VOPC, without the `v_cmp_` or `v_cmpx_` that the opcode's top bit chooses.
    Compare,
    /// VOP3, in which the opcodes of VOP2 lie from 256 and those of VOP1 from 384.
    Vector,
    /// VOP3P.
    Packed,
    /// VOPD.
    Dual,
    /// DS.
    Lds,
    /// What flat, global, scratch and buffer instructions share, without that prefix.
    Memory,
}

/// Opcodes as text, to be laid over earlier ones. A number gives the next word's opcode, and the
/// words after it count up. `a=b` is the mnemonic `a` with the meaning of `b`, and `-` frees an opcode.
pub type Layer = &'static [(Encoding, &'static str)];

#[derive(Clone, Copy)]
pub struct Mnemonic {
    /// What a disassembler prints.
    pub shown: &'static str,
    /// The name under which the operation is found.
    pub meant: &'static str,
}

pub struct Opcodes([Vec<Option<Mnemonic>>; Encoding::Memory as usize + 1]);

impl Opcodes {
    pub fn new(layers: &[Layer]) -> Opcodes {
        let mut opcodes = Opcodes(Default::default());
        for &(encoding, text) in layers.iter().copied().flatten() {
            let (table, mut opcode) = (&mut opcodes.0[encoding as usize], 0);
            for word in text.split_whitespace() {
                if let Ok(number) = word.parse() {
                    opcode = number;
                    continue;
                }
                let (shown, meant) = word.split_once('=').unwrap_or((word, word));
                table.resize(table.len().max(opcode + 1), None);
                table[opcode] = (word != "-").then_some(Mnemonic { shown, meant });
                opcode += 1;
            }
        }
        opcodes
    }

    pub fn get(&self, encoding: Encoding, opcode: u32) -> Option<Mnemonic> {
        *self.0[encoding as usize].get(opcode as usize)?
    }
}
