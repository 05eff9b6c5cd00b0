//! Operations that each lane does by itself: fetch the sources, run the kernel, store the result.

use super::wave::{Bank, Mode, Wave};
use crate::isa::inst::modifier::{ABS, HIGH, NEG, SECOND_LOW, SECOND_NEG};
use crate::isa::inst::{Dpp, ScalarDst, Src, Ty, Valu, sreg};
use crate::isa::row::{Host, LANES, Row, Rows, active, has, join, mask_of};
use crate::isa::semantics::float::widen;
use crate::isa::semantics::kernel::Args;

/// Room for the sources that are not simply registers, and for two results.
pub struct Workspace {
    sources: [Rows; 3],
    results: [Rows; 2],
}

/// What a computed operation has left to store.
#[derive(Clone, Copy)]
struct Computed {
    /// The lanes that are written.
    lanes: u32,
    flags: u32,
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace {
            sources: [[Row::ZERO; 2]; 3],
            results: [[Row::ZERO; 2]; 2],
        }
    }

    /// One operation or a pair, of which both read before either writes.
    #[inline(always)]
    pub fn run(&mut self, host: Host, first: &Valu, second: Option<&Valu>, wave: &mut Wave) {
        host.run(
            #[inline(always)]
            move || {
                // The mask is written last, since the second half may read its register.
                let mut flags = [0; 2];
                for (half, flags) in flags.iter_mut().enumerate().take(wave.halves()) {
                    let exec = wave.exec(half);
                    let computed = self.compute(host, first, wave, half, exec, 0);
                    if let Some(second) = second {
                        let lanes = self.compute(host, second, wave, half, exec, 1).lanes;
                        store(second, &self.results[1], lanes, &mut wave.banks[half]);
                    }
                    store(
                        first,
                        &self.results[0],
                        computed.lanes,
                        &mut wave.banks[half],
                    );
                    *flags = computed.flags;
                }
                wave.set_mask(first.flag_out, 0, flags[0]);
                if wave.halves() == 2 {
                    wave.set_mask(first.flag_out, 1, flags[1]);
                }
            },
        );
    }

    /// A scalar float operation, whatever EXEC is.
    #[inline(never)]
    pub fn scalar(&mut self, host: Host, valu: &Valu, dst: ScalarDst, wave: &mut Wave) {
        let computed = self.compute(host, valu, wave, 0, 1, 0);
        wave.set(dst, self.results[0][0][0].into());
        if valu.ty == Ty::Void {
            wave.sgpr[usize::from(sreg::SCC)] = computed.flags;
        }
    }

    /// Leaves the result in `results[slot]`.
    #[inline(always)]
    fn compute(
        &mut self,
        host: Host,
        valu: &Valu,
        wave: &Wave,
        half: usize,
        exec: u32,
        slot: usize,
    ) -> Computed {
        let (bank, ieee) = (&*wave.banks[half], wave.mode.is_ieee());
        let mut lanes = exec;
        let [a, b, c] = &mut self.sources;
        macro_rules! fetch {
            ($i:literal, $room:ident, $dpp:expr) => {{
                let src = &valu.src[$i];
                match src.vgpr {
                    _ if !(src.direct && ieee) => {
                        lanes &= prepare(host, src, $dpp, wave, half, $room);
                        &*$room
                    }
                    Some(index) => bank.pair(index),
                    None => {
                        splat(wave.get(src.scalar), src.ty, $room);
                        &*$room
                    }
                }
            }};
        }
        let src = [
            fetch!(0, a, valu.dpp.as_deref()),
            fetch!(1, b, None),
            fetch!(2, c, None),
        ];
        let args = Args {
            src,
            flags: wave.mask(valu.flag_in, half),
        };
        let result = &mut self.results[slot];
        let flags = valu.kernel.run(host, &args, lanes, result);
        if !(valu.direct && ieee) {
            finish(host, valu, wave.mode, &args, lanes, result);
        }
        Computed {
            lanes,
            flags: flags & lanes,
        }
    }
}

#[inline(always)]
fn splat(value: u64, ty: Ty, rows: &mut Rows) {
    rows[0] = Row::splat(value as u32);
    if ty.is_wide() {
        rows[1] = Row::splat((value >> 32) as u32);
    }
}

#[inline(always)]
fn store(valu: &Valu, result: &Rows, lanes: u32, bank: &mut Bank) {
    match valu.ty {
        Ty::B32 | Ty::F32 => bank[valu.dst].merge(&result[0], lanes),
        Ty::Void => {}
        Ty::B64 | Ty::I64 | Ty::F64 => {
            bank[valu.dst].merge(&result[0], lanes);
            bank.0[usize::from(valu.dst) + 1].merge(&result[1], lanes);
        }
        _ => bank[valu.dst].merge_bits(
            &result[0],
            lanes,
            if valu.high { 0xffff_0000 } else { 0xffff },
        ),
    }
}

/// Reads each lane's value from the lane that `dpp` names. Returns the lanes that may be written.
#[inline(always)]
pub fn shuffle(host: Host, dpp: &Dpp, across: bool, exec: u32, half: usize, row: &mut Row) -> u32 {
    let readable = if dpp.fetch_inactive { u32::MAX } else { exec };
    let within = Row::from_fn(|lane| dpp.from[lane % 16].into());
    let from =
        Row::from_fn(|lane| (lane as u32 & 16) ^ (u32::from(across) * 16) | within[lane] & 15);
    let valid = mask_of(|lane| (within[lane] < 16) & (readable >> from[lane] & 1 != 0));
    let moved = host.permute(row, &from);
    *row = Row::from_fn(|lane| if has(valid, lane) { moved[lane] } else { 0 });
    (dpp.enabled >> (half * LANES)) as u32 & if dpp.zero_fill { u32::MAX } else { valid }
}

/// Turns the denormals among floats into zeros of the same sign.
#[cold]
fn flush(ty: Ty, rows: &mut Rows) {
    let (top, sign, exponent) = match ty {
        Ty::F16 => (0, 0x8000, 0x7c00),
        Ty::F32 => (0, 1 << 31, 0x7f80_0000),
        _ => (1, 1 << 31, 0x7ff0_0000),
    };
    let tiny = mask_of(|lane| rows[top][lane] & exponent == 0);
    rows[top].merge_bits(&Row::ZERO, tiny, !sign);
    if top == 1 {
        rows[0].merge(&Row::ZERO, tiny);
    }
}

/// Applies a source's modifiers to its top word, and extends a half to a word. An `f16` stays one.
#[inline(always)]
pub fn shape(src: &Src, row: &Row) -> Row {
    let given = |modifier: u8, bits: u32| match src.modifiers & modifier {
        0 => 0,
        _ => bits,
    };
    let signs = |x: u32, sign: u32| x & !given(ABS, sign) ^ given(NEG, sign);
    let (mut row, shift) = (*row, given(HIGH, 16));
    match src.ty {
        Ty::U16 | Ty::F16 | Ty::H16 => row.apply(|x| signs(x >> shift & 0xffff, 1 << 15)),
        Ty::I16 => row.apply(|x| (x >> shift) as i16 as u32),
        Ty::PkF16 | Ty::PkBf16 => {
            let up = given(SECOND_LOW, 16);
            let negate = given(NEG, 1 << 15) | given(SECOND_NEG, 1 << 31);
            row.apply(|x| (x >> shift & 0xffff | x << up & 0xffff_0000) ^ negate);
        }
        _ => row.apply(|x| signs(x, 1 << 31)),
    }
    row
}

/// Brings a source into the form that kernels take. Returns the lanes that may be written.
#[inline(always)]
fn prepare(
    host: Host,
    src: &Src,
    dpp: Option<&Dpp>,
    wave: &Wave,
    half: usize,
    rows: &mut Rows,
) -> u32 {
    host.run(
        #[inline(always)]
        move || {
            let mut low = wave.row(src, half);
            let lanes = match dpp {
                Some(dpp) => shuffle(host, dpp, false, wave.exec(half), half, &mut low),
                None => u32::MAX,
            };
            rows[0] = low;
            if src.ty.is_wide() {
                rows[1] = wave.high_row(src, half);
            }
            let top = &mut rows[usize::from(src.ty.is_wide())];
            *top = shape(src, top);
            if wave.mode.flushes_inputs(src.ty) {
                flush(src.ty, rows);
            }
            if src.ty == Ty::F16 {
                rows[0] = host.widen(&rows[0]);
            }
            lanes
        },
    )
}

/// Brings a kernel's result into the form that the destination holds.
#[inline(always)]
fn finish(host: Host, valu: &Valu, mode: Mode, args: &Args, lanes: u32, rows: &mut Rows) {
    host.run(
        #[inline(always)]
        move || {
            let ty = valu.ty;
            if ty.is_float() && (valu.clamp || valu.omod != 0) {
                modify(valu, mode, rows);
            }
            if ty == Ty::F16 {
                if mode.saturates_f16() {
                    saturate_f16(&mut rows[0]);
                }
                rows[0] = host.narrow(&rows[0]);
            }
            if mode.rounding(ty) != 0 && valu.omod == 0 {
                redirect(valu, mode.rounding(ty), args, lanes, rows);
            }
            if mode.flushes_results(ty) {
                flush(ty, rows);
            }
            if valu.high {
                rows[0].apply(|x| x << 16);
            }
        },
    );
}

#[cold]
fn saturate_f16(row: &mut Row) {
    row.apply(|bits| match f32::from_bits(bits) {
        x if x.is_finite() => x.clamp(-65504.0, 65504.0).to_bits(),
        _ => bits,
    });
}

/// Applies the output modifier and the clamp.
#[inline(never)]
fn modify(valu: &Valu, mode: Mode, rows: &mut Rows) {
    let modified = |x: f64| match x * [1.0, 2.0, 4.0, 0.5][usize::from(valu.omod & 3)] + 0.0 {
        x if !valu.clamp => x,
        x if x.is_nan() && mode.clamps_nan() => 0.0,
        x => x.clamp(0.0, 1.0),
    };
    if valu.ty != Ty::F64 {
        return rows[0].apply(|x| (modified(f32::from_bits(x).into()) as f32).to_bits());
    }
    let [low, high] = rows;
    for (low, high) in low.iter_mut().zip(high.iter_mut()) {
        let bits = modified(f64::from_bits(join(*low, *high))).to_bits();
        (*low, *high) = (bits as u32, (bits >> 32) as u32);
    }
}

/// Turns results that were rounded to nearest into those of another rounding mode.
#[cold]
fn redirect(valu: &Valu, rounding: u32, args: &Args, lanes: u32, rows: &mut Rows) {
    let float = |ty: Ty, bits: u64| match ty {
        Ty::F64 => f64::from_bits(bits),
        _ => f32::from_bits(bits as u32).into(),
    };
    for lane in active(lanes) {
        let values = args.lane(lane).values;
        let floats = [0, 1, 2].map(|i| float(valu.src[i].ty, values[i]));
        let Some(exact) = valu.exact.of(floats, values.map(|bits| bits as u32)) else {
            continue;
        };
        let bits = join(rows[0][lane], rows[1][lane]);
        let (nearest, sign) = match valu.ty {
            Ty::F16 => (widen(bits as u32).into(), 1 << 15),
            Ty::F32 => (float(Ty::F32, bits), 1 << 31),
            _ => (float(Ty::F64, bits), 1 << 63),
        };
        // A result that the clamp has moved is exact.
        let clamped = valu.clamp && (exact.compare(0.0).is_le() || exact.compare(1.0).is_ge());
        if !clamped {
            let bits = exact.redirect(nearest, bits, sign, rounding);
            (rows[0][lane], rows[1][lane]) = (bits as u32, (bits >> 32) as u32);
        }
    }
}
