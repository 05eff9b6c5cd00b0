//! The SOP1, SOP2, SOPC, SOPK and SOPP encodings.

use super::operand::{BAD_OPERAND, LITERAL, scalar_dst};
use super::{Decoder, Decoding, UNKNOWN, bits};
use crate::isa::inst::{
    Condition, Control, Field, Inst, Salu, Scalar, Target, Ty, Valu, hwreg, modifier, sreg,
};
use crate::isa::semantics::scalar::{self, ScalarOp};
use crate::isa::semantics::vector::{Op, TABLE, find};
use crate::isa::semantics::{compare, vector};

const NO_MESSAGES: &str = "messages to the host (printf, device malloc) are not simulated";

impl Decoder {
    pub fn scalar(&mut self) -> Decoding {
        let word = self.words[0];
        let (first, second, dst) = (bits(word, 0, 8), bits(word, 8, 8), bits(word, 16, 7));
        match word >> 23 {
            0x17d => self.sop1(first, dst),
            0x17e => self.sopc(first, second),
            0x17f => self.sopp(word as u16),
            0x160.. => self.sopk(dst, word as u16),
            _ => {
                let opcode = self.begin("SOP2", 1, 23, 7);
                match scalar::sop2(opcode) {
                    Some(op) => self.salu(op, first, second, dst).map(Inst::Salu),
                    None => self.float_twin(scalar::sop2_float(opcode), first, second, dst),
                }
            }
        }
    }

    fn salu(
        &mut self,
        (name, types, f): ScalarOp,
        first: u32,
        second: u32,
        dst: u32,
    ) -> Decoding<Salu> {
        self.name(&[name]);
        let src = [
            self.scalar_source(first, types[1])?,
            self.scalar_source(second, types[2])?,
            self.scalar_source(dst, types[0])?,
        ];
        Ok(Salu {
            f,
            src,
            dst: scalar_dst(dst, types[0])?,
        })
    }

    fn float_twin(
        &mut self,
        twin: Option<(&'static str, u32)>,
        first: u32,
        second: u32,
        dst: u32,
    ) -> Decoding {
        let (name, opcode) = twin.ok_or(UNKNOWN)?;
        self.name(&[name]);
        self.float(&find(TABLE, opcode).ok_or(UNKNOWN)?, first, second, dst)
    }

    fn float(&mut self, op: &Op, first: u32, second: u32, dst: u32) -> Decoding {
        let mut src = self.two_sources(op, first, second, dst)?;
        if self.name[0] == "s_cvt_hi_f32_f16" {
            src[0].modifiers = modifier::HIGH;
        }
        Ok(Inst::ScalarFloat(
            Valu::new(op, 0, src).seal(),
            scalar_dst(dst, op.types[0])?,
        ))
    }

    fn sop1(&mut self, first: u32, dst: u32) -> Decoding {
        let opcode = self.begin("SOP1", 1, 8, 8);
        if let Some(op) = scalar::sop1(opcode) {
            return self.salu(op, first, 0, dst).map(Inst::Salu);
        }
        let wide = opcode % 2 == 1;
        let (suffix, ty) = if wide {
            ("_b64", Ty::B64)
        } else {
            ("_b32", Ty::B32)
        };
        let control = match opcode {
            32..=55 => {
                let (name, twin, exec_first) = scalar::WITH_EXEC[(opcode as usize - 32) / 2];
                let op = scalar::sop2(twin + u32::from(wide)).ok_or(UNKNOWN)?;
                let mut salu = self.salu(op, first, sreg::EXEC.into(), dst)?;
                self.name(&[name, suffix]);
                salu.src[2] = salu.src[1];
                if exec_first {
                    salu.src.swap(0, 1);
                }
                return Ok(Inst::SaveExec(salu, opcode < 52));
            }
            64..=67 => {
                let relative_src = opcode < 66;
                self.name(&[
                    if relative_src {
                        "s_movrels"
                    } else {
                        "s_movreld"
                    },
                    suffix,
                ]);
                if first >= 128 {
                    return Err(BAD_OPERAND);
                }
                Control::MoveRelative {
                    src: first as u8,
                    dst: dst as u8,
                    words: 1 + u8::from(wide),
                    relative_src,
                }
            }
            71..=73 => {
                self.name(&[["s_getpc_b64", "s_setpc_b64", "s_swappc_b64"][opcode as usize - 71]]);
                let target = (opcode != 71)
                    .then(|| self.scalar_source(first, Ty::B64))
                    .transpose()?;
                let dst = scalar_dst(dst, if opcode == 72 { Ty::Void } else { Ty::B64 })?;
                Control::Link {
                    dst,
                    target: target.map(Target::Absolute),
                }
            }
            76 | 77 => {
                const GET_REALTIME: u32 = 131;
                self.name(&["s_sendmsg_rtn", suffix]);
                if first == GET_REALTIME {
                    Control::Clock {
                        dst: scalar_dst(dst, ty)?,
                    }
                } else {
                    Control::Invalid(NO_MESSAGES)
                }
            }
            _ => return self.float_twin(scalar::sop1_float(opcode), first, 0, dst),
        };
        Ok(Inst::Control(control))
    }

    fn sopc(&mut self, first: u32, second: u32) -> Decoding {
        let opcode = self.begin("SOPC", 1, 16, 7);
        let twin = match opcode {
            65..=78 => opcode - 48,
            81..=94 => opcode - 80,
            _ => {
                return self
                    .salu(scalar::sopc(opcode).ok_or(UNKNOWN)?, first, second, 0)
                    .map(Inst::Salu);
            }
        };
        let test = compare::lookup(twin).ok_or(UNKNOWN)?;
        self.name(&["s_cmp_", test.predicate, test.suffix]);
        self.float(&vector::op("", &test.types, test.kernel), first, second, 0)
    }

    fn sopk(&mut self, register: u32, immediate: u16) -> Decoding {
        let opcode = self.begin("SOPK", 1, 23, 5);
        let signed = Scalar::constant((immediate as i16 as u32).into());
        if let Some(op) = scalar::sopk(opcode) {
            let mut salu = self.salu(op, register, register, register)?;
            salu.src[usize::from(op.1[2] != Ty::Void)] = signed;
            return Ok(Inst::Salu(salu));
        }
        let field = Field {
            register: immediate as u8 & 63,
            shift: (immediate >> 6 & 31) as u8,
            mask: u32::MAX >> (31 - (immediate >> 11)),
        };
        let (name, inst) = match opcode {
            1 => ("s_version", Inst::Nop),
            3..=14 => {
                let op = scalar::sopc(opcode - 3).ok_or(UNKNOWN)?;
                let mut salu = self.salu(op, register, register, 0)?;
                salu.src[1] = if opcode < 9 {
                    signed
                } else {
                    Scalar::constant(immediate.into())
                };
                self.name(&["s_cmpk", &op.0["s_cmp".len()..]]);
                return Ok(Inst::Salu(salu));
            }
            17 => (
                "s_getreg_b32",
                Inst::Control(Control::GetField {
                    dst: scalar_dst(register, Ty::B32)?,
                    field,
                }),
            ),
            18 | 19 => {
                let (name, code) = if opcode == 18 {
                    ("s_setreg_b32", register)
                } else {
                    ("s_setreg_imm32_b32", LITERAL)
                };
                (
                    name,
                    Inst::Control(Control::SetField {
                        src: self.scalar_source(code, Ty::B32)?,
                        field,
                    }),
                )
            }
            20 => {
                let target = Some(Target::Relative(immediate as i16));
                (
                    "s_call_b64",
                    Inst::Control(Control::Link {
                        dst: scalar_dst(register, Ty::B64)?,
                        target,
                    }),
                )
            }
            24 => ("s_waitcnt_vscnt", Inst::Nop),
            25 => ("s_waitcnt_vmcnt", Inst::Nop),
            26 => ("s_waitcnt_expcnt", Inst::Nop),
            27 => ("s_waitcnt_lgkmcnt", Inst::WaitLds(immediate as u8 & 63)),
            _ => return Err(UNKNOWN),
        };
        self.name(&[name]);
        Ok(inst)
    }

    fn sopp(&mut self, immediate: u16) -> Decoding {
        const DEALLOCATE_VGPRS: u16 = 3;
        let branch = |condition| Inst::Branch {
            condition,
            words: immediate as i16,
            target: 0,
        };
        let set_mode = |shift| {
            let field = Field {
                register: hwreg::MODE,
                shift,
                mask: 15,
            };
            Inst::Control(Control::SetField {
                src: Scalar::constant(immediate.into()),
                field,
            })
        };
        let invalid = |why| Inst::Control(Control::Invalid(why));
        let (name, inst) = match self.begin("SOPP", 1, 16, 7) {
            0 => ("s_nop", Inst::Nop),
            2 => ("s_sethalt", Inst::Control(Control::Trap(immediate))),
            3 => ("s_sleep", Inst::Sleep),
            4 => ("s_set_inst_prefetch_distance", Inst::Nop),
            5 => ("s_clause", Inst::Nop),
            7 => ("s_delay_alu", Inst::Nop),
            8 => ("s_waitcnt_depctr", Inst::Nop),
            9 => ("s_waitcnt", Inst::WaitLds((immediate >> 4 & 63) as u8)),
            10 => ("s_wait_idle", Inst::WaitLds(0)),
            16 => ("s_trap", Inst::Control(Control::Trap(immediate))),
            17 => ("s_round_mode", set_mode(0)),
            18 => ("s_denorm_mode", set_mode(4)),
            31 => (
                "s_code_end",
                invalid("execution ran past the end of the code"),
            ),
            32 => ("s_branch", branch(Condition::Always)),
            33 => ("s_cbranch_scc0", branch(Condition::Scc(false))),
            34 => ("s_cbranch_scc1", branch(Condition::Scc(true))),
            35 => ("s_cbranch_vccz", branch(Condition::VccZero(true))),
            36 => ("s_cbranch_vccnz", branch(Condition::VccZero(false))),
            37 => ("s_cbranch_execz", branch(Condition::ExecZero(true))),
            38 => ("s_cbranch_execnz", branch(Condition::ExecZero(false))),
            48 => ("s_endpgm", Inst::End),
            52 => ("s_wakeup", Inst::Nop),
            53 => ("s_setprio", Inst::Nop),
            54 if immediate == DEALLOCATE_VGPRS => ("s_sendmsg", Inst::Nop),
            54 => ("s_sendmsg", invalid(NO_MESSAGES)),
            56 => ("s_incperflevel", Inst::Nop),
            57 => ("s_decperflevel", Inst::Nop),
            58 => ("s_ttracedata", Inst::Nop),
            59 => ("s_ttracedata_imm", Inst::Nop),
            60 => ("s_icache_inv", Inst::Nop),
            61 => ("s_barrier", Inst::Barrier),
            _ => return Err(UNKNOWN),
        };
        self.name(&[name]);
        Ok(inst)
    }
}
