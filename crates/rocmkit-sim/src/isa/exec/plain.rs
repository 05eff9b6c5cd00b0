//! The short way through the commonest vector instructions: those with no modifiers, on whole
//! registers, in a wave32 with the default float mode. The kernel works on the registers in place.

use super::wave::{Bank, Wave};
use crate::isa::inst::{Inst, Ty, Valu};
use crate::isa::row::{Row, Rows};
use crate::isa::semantics::kernel::RowsFn;

/// A [`Valu`] with its operands resolved to rows of the bank.
pub struct Plain {
    rows: RowsFn,
    /// Where each source starts: its register, or the spare rows that a scalar is spread over.
    src: [u16; 3],
    /// A bit for each source that is a scalar.
    scalars: u8,
    /// How many registers the result fills.
    words: u8,
    /// For the waves that must go the long way.
    pub valu: Valu,
}

const fn spare(operand: usize) -> usize {
    Bank::SPARE + 2 * operand
}

impl Plain {
    fn new(valu: &Valu) -> Option<Plain> {
        let rows = valu
            .kernel
            .rows
            .filter(|_| valu.direct && valu.src.iter().all(|src| src.direct))?;
        Some(Plain {
            rows,
            src: [0, 1, 2].map(|i| valu.src[i].vgpr.map_or(spare(i) as u16, u16::from)),
            scalars: (0..3)
                .map(|i| u8::from(valu.src[i].vgpr.is_none()) << i)
                .sum(),
            words: u8::from(valu.ty != Ty::Void) + u8::from(valu.ty.is_wide()),
            valu: valu.clone(),
        })
    }

    /// Whether it reads what `other` writes.
    fn reads(&self, other: &Plain) -> bool {
        self.valu
            .src
            .iter()
            .any(|src| src.ty != Ty::Void && src.vgpr == Some(other.valu.dst))
    }

    /// # Safety
    ///
    /// The host must have vectors, as [`RowsFn`] says.
    #[inline(always)]
    pub unsafe fn run(&self, wave: &mut Wave) {
        let (exec, flags) = (wave.exec(0), wave.mask(self.valu.flag_in, 0));
        if self.scalars != 0 {
            for (operand, src) in self.valu.src.iter().enumerate() {
                if self.scalars >> operand & 1 != 0 {
                    let value = wave.get(src.scalar);
                    let rows = &mut wave.banks[0].0[spare(operand)..];
                    rows[0] = Row::splat(value as u32);
                    if src.ty.is_wide() {
                        rows[1] = Row::splat((value >> 32) as u32);
                    }
                }
            }
        }
        let bank = &mut wave.banks[0].0;
        let dst = usize::from(self.valu.dst);
        let first = bank.as_mut_ptr();
        let at = |row: usize| first.wrapping_add(row).cast::<Rows>();
        let out = at(if exec == u32::MAX { dst } else { spare(3) });
        let [a, b, c] = &self.src;
        // SAFETY: each pointer is to a register or a spare pair, and the bank has a row after each.
        let flags = unsafe {
            (self.rows)(
                at((*a).into()),
                at((*b).into()),
                at((*c).into()),
                flags,
                out,
            )
        };
        if exec != u32::MAX && self.words != 0 {
            let (registers, spares) = bank.split_at_mut(spare(3));
            registers[dst].merge_bits(&spares[0], exec, u32::MAX);
            if self.words == 2 {
                registers[dst + 1].merge_bits(&spares[1], exec, u32::MAX);
            }
        }
        wave.set_mask(self.valu.flag_out, 0, flags & exec);
    }
}

/// The same instruction in a form that takes the short way, if it has one.
pub fn quicken(inst: Inst) -> Inst {
    let quick = match &inst {
        Inst::Valu(valu) => Plain::new(valu).map(Inst::Plain),
        // A pair runs as one after the other, if there is an order in which that is the same.
        Inst::Pair(pair) => match (Plain::new(&pair[0]), Plain::new(&pair[1])) {
            (Some(x), Some(y)) if !y.reads(&x) => Some(Inst::PlainPair(Box::new([x, y]))),
            (Some(x), Some(y)) if !x.reads(&y) => Some(Inst::PlainPair(Box::new([y, x]))),
            _ => None,
        },
        _ => None,
    };
    quick.unwrap_or(inst)
}
