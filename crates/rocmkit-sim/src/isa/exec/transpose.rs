//! The load that transposes a matrix across the lanes.

use super::lds::Lds;
use super::wave::Wave;
use super::{Machine, Step, Stop};
use crate::isa::inst::{Address, Transfer};
use crate::isa::interface::FaultKind;
use crate::isa::row::Row;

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
