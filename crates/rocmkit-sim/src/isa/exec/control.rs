//! Scalar instructions that do more than compute.

use super::wave::Wave;
use super::{Step, Stop};
use crate::isa::inst::{Control, Target, hwreg, sreg};
use crate::isa::interface::FaultKind;
use crate::isa::space::{LDS_APERTURE, SCRATCH_APERTURE};

fn invalid<T>(why: String) -> Step<T> {
    Err(Stop::new(FaultKind::Instruction, why))
}

/// Runs the instruction at `offset` in the image at `base`. Returns the offset to jump to, if any.
pub fn run(op: &Control, wave: &mut Wave, base: u64, offset: u64, clock: u64) -> Step<Option<u64>> {
    match *op {
        Control::Link { dst, target } => {
            let target = target.map(|target| match target {
                Target::Absolute(address) => wave.get(address).wrapping_sub(base),
                Target::Relative(words) => offset.wrapping_add_signed(4 + i64::from(words) * 4),
            });
            wave.set(dst, base + offset + 4);
            return Ok(target);
        }
        Control::GetField { dst, field } => {
            let value = match field.register {
                hwreg::MODE => wave.mode.0,
                hwreg::MEM_BASES => (SCRATCH_APERTURE >> 48 | LDS_APERTURE >> 32) as u32,
                // Every wave runs on the first compute unit.
                hwreg::HW_ID1 => wave.index,
                hwreg::SHADER_CYCLES => clock as u32 & 0xf_ffff,
                hwreg::CYCLES_LOW => clock as u32,
                hwreg::CYCLES_HIGH => (clock >> 32) as u32,
                other => {
                    return invalid(format!(
                        "reading hardware register {} is not simulated",
                        other % 64
                    ));
                }
            };
            wave.set(dst, (value >> field.shift & field.mask).into());
        }
        Control::SetField { src, field } if field.register == hwreg::MODE => {
            let value = (wave.get(src) as u32 & field.mask) << field.shift;
            wave.mode.0 = wave.mode.0 & !(field.mask << field.shift) | value;
        }
        Control::SetField { field, .. } => {
            return invalid(format!(
                "writing hardware register {} is not simulated",
                field.register % 64
            ));
        }
        Control::Clock { dst } => wave.set(dst, clock),
        Control::MoveRelative {
            src,
            dst,
            words,
            relative_src,
        } => {
            let m0 = wave.word(sreg::M0);
            let index = m0.saturating_add(if relative_src { src } else { dst }.into()) as usize;
            let (from, to) = if relative_src {
                (index, dst.into())
            } else {
                (src.into(), index)
            };
            if index > usize::from(sreg::VCC - words) {
                return invalid(format!("M0 = {m0} indexes past the scalar registers"));
            }
            wave.sgpr.copy_within(from..from + usize::from(words), to);
        }
        Control::Trap(id) => return Err(Stop::new(FaultKind::Trap, format!("trap {id}"))),
        Control::Invalid(why) => return invalid(why.into()),
    }
    Ok(None)
}
