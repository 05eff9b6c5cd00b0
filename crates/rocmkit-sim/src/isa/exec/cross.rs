//! Operations that move values between lanes, or between lanes and scalar registers.

use super::alu::shuffle;
use super::wave::Wave;
use super::{Step, Stop};
use crate::isa::inst::{Cross, CrossOp, Dpp, Src, sreg};
use crate::isa::interface::FaultKind;
use crate::isa::row::{Host, LANES, Row, active, has, join, mask_of};

#[inline(always)]
pub fn run(host: Host, cross: &Cross, wave: &mut Wave) -> Step {
    host.run(
        #[inline(always)]
        move || run_inlined(host, cross, wave),
    )
}

#[inline(always)]
fn run_inlined(host: Host, &Cross { op, ref src, dst }: &Cross, wave: &mut Wave) -> Step {
    let uniform = |wave: &Wave, i: usize| wave.get(src[i].scalar) as u32;
    let chosen_lane = |wave: &Wave| uniform(wave, 1) as usize & (wave.halves() * LANES - 1);
    match op {
        CrossOp::ReadFirstLane | CrossOp::ReadLane => {
            let first = wave.whole_mask(sreg::EXEC).trailing_zeros() as usize % 64;
            let lane = if op == CrossOp::ReadLane {
                chosen_lane(wave)
            } else {
                first
            };
            wave.sgpr[usize::from(dst)] = match src[0].vgpr {
                Some(index) => wave.banks[lane / LANES][index][lane % LANES],
                None => uniform(wave, 0),
            };
        }
        CrossOp::WriteLane => {
            let (lane, value) = (chosen_lane(wave), uniform(wave, 0));
            wave.banks[lane / LANES][dst][lane % LANES] = value;
        }
        CrossOp::CountBelow(part) => {
            for half in 0..wave.halves() {
                let (mask, base) = (wave.row(&src[0], half), wave.row(&src[1], half));
                let (own, earlier) = (half == usize::from(part), half > usize::from(part));
                let below = |lane: usize| {
                    if own {
                        (1 << lane) - 1
                    } else {
                        u32::from(earlier).wrapping_neg()
                    }
                };
                let row = Row::from_fn(|lane| {
                    (mask[lane] & below(lane))
                        .count_ones()
                        .wrapping_add(base[lane])
                });
                write(wave, half, dst, &row, u32::MAX);
            }
        }
        CrossOp::Permute16 {
            across,
            fetch_inactive,
            zero_fill,
        } => {
            let selectors = join(uniform(wave, 1), uniform(wave, 2));
            let from = std::array::from_fn(|lane| (selectors >> (lane * 4)) as u8 & 15);
            let dpp = Dpp {
                from,
                enabled: u64::MAX,
                fetch_inactive,
                zero_fill,
            };
            for half in 0..wave.halves() {
                let mut row = wave.row(&src[0], half);
                let lanes = shuffle(host, &dpp, across, wave.exec(half), half, &mut row);
                write(wave, half, dst, &row, lanes);
            }
        }
        CrossOp::Permute16ByLane {
            across,
            fetch_inactive,
            zero_fill,
        } => {
            for half in 0..wave.halves() {
                let (data, selectors) = (wave.row(&src[0], half), wave.row(&src[1], half));
                let from = |lane: usize| {
                    (lane & 16) ^ (usize::from(across) * 16) | selectors[lane] as usize & 15
                };
                let readable = if fetch_inactive {
                    u32::MAX
                } else {
                    wave.exec(half)
                };
                let valid = mask_of(|lane| readable >> from(lane) & 1 != 0);
                let row = Row::from_fn(|lane| {
                    if has(valid, lane) {
                        data[from(lane)]
                    } else {
                        0
                    }
                });
                write(
                    wave,
                    half,
                    dst,
                    &row,
                    if zero_fill { u32::MAX } else { valid },
                );
            }
        }
        CrossOp::WavePush(offset) | CrossOp::WavePull { offset, .. } => {
            across_wave(op, offset, src, dst, wave)
        }
        // In wave32 it is defined to do nothing.
        CrossOp::Permute64 if wave.halves() == 1 => {}
        CrossOp::Permute64 => {
            let (low, high) = (wave.row(&src[0], 0), wave.row(&src[0], 1));
            write(wave, 0, dst, &high, u32::MAX);
            write(wave, 1, dst, &low, u32::MAX);
        }
        CrossOp::MoveRelative { src: from, dst: to } => {
            let m0 = wave.word(sreg::M0);
            let offset = |index: u8, relative: bool| {
                u8::try_from(
                    m0.saturating_mul(relative.into())
                        .saturating_add(index.into()),
                )
                .map_err(|_| {
                    Stop::new(
                        FaultKind::Instruction,
                        format!("M0 = {m0} indexes past the vector registers"),
                    )
                })
            };
            let src = Src {
                vgpr: src[0].vgpr.map(|index| offset(index, from)).transpose()?,
                ..src[0]
            };
            for half in 0..wave.halves() {
                let row = wave.row(&src, half);
                write(wave, half, offset(dst, to)?, &row, u32::MAX);
            }
        }
        // These go through the LDS crossbar, which serves 32 lanes at a time.
        CrossOp::Push(offset) | CrossOp::Pull(offset) | CrossOp::Swizzle(offset) => {
            wave.outstanding.issue();
            for half in 0..wave.halves() {
                let exec = wave.exec(half);
                let (first, second) = (wave.row(&src[0], half), wave.row(&src[1], half));
                let partner =
                    |lane: usize| first[lane].wrapping_add(offset.into()) as usize / 4 % LANES;
                let live =
                    |row: &Row| Row::from_fn(|lane| if has(exec, lane) { row[lane] } else { 0 });
                let row = match op {
                    CrossOp::Pull(_) => {
                        host.permute(&live(&second), &Row::from_fn(|lane| partner(lane) as u32))
                    }
                    CrossOp::Push(_) => {
                        let mut row = Row::ZERO;
                        active(exec).for_each(|lane| row[partner(lane)] = second[lane]);
                        row
                    }
                    _ => swizzle(&live(&first), offset.into()),
                };
                write(wave, half, dst, &row, u32::MAX);
            }
        }
    }
    Ok(())
}

/// A push or a pull through a crossbar that serves the whole wave at once.
#[inline(never)]
fn across_wave(op: CrossOp, offset: u16, src: &[Src; 3], dst: u8, wave: &mut Wave) {
    wave.outstanding.issue();
    let (halves, mut moved) = (wave.halves(), [Row::ZERO; 2]);
    let partners = |half: usize| {
        let mut row = wave.row(&src[0], half);
        row.apply(|address| {
            (address.wrapping_add(offset.into()) / 4) & (halves * LANES - 1) as u32
        });
        row
    };
    if let CrossOp::WavePull { fetch_inactive, .. } = op {
        let mut data = [Row::ZERO; 2];
        for (half, data) in data.iter_mut().enumerate().take(halves) {
            data.merge(
                &wave.row(&src[1], half),
                if fetch_inactive {
                    u32::MAX
                } else {
                    wave.exec(half)
                },
            );
        }
        for (half, moved) in moved.iter_mut().enumerate().take(halves) {
            *moved = partners(half);
            moved.apply(|from| data[from as usize / LANES % 2][from as usize % LANES]);
        }
    } else {
        for half in 0..halves {
            let (to, data) = (partners(half), wave.row(&src[1], half));
            for lane in active(wave.exec(half)) {
                moved[to[lane] as usize / LANES][to[lane] as usize % LANES] = data[lane];
            }
        }
    }
    for (half, row) in moved.iter().enumerate().take(halves) {
        write(wave, half, dst, row, u32::MAX);
    }
}

/// Writes those of `lanes` that are active.
#[inline(always)]
fn write(wave: &mut Wave, half: usize, dst: u8, row: &Row, lanes: u32) {
    let lanes = lanes & wave.exec(half);
    wave.banks[half][dst].merge(row, lanes);
}

/// What `ds_swizzle_b32` makes of a row.
#[inline(never)]
fn swizzle(data: &Row, pattern: usize) -> Row {
    let (mask, second, third) = (pattern & 31, pattern >> 5 & 31, pattern >> 10 & 31);
    Row::from_fn(|lane| {
        data[match pattern {
            // The butterfly of an FFT.
            0xe000.. => {
                ((lane as u8).reverse_bits() as usize >> 3 >> mask.count_ones()) | lane & mask
            }
            // A rotation, to the left or the right.
            0xc000.. => {
                lane & mask
                    | (if third & 1 == 0 {
                        lane + second
                    } else {
                        lane + LANES - second
                    }) & !mask
            }
            // Within each four lanes.
            0x8000.. => lane & !3 | pattern >> (lane % 4 * 2) & 3,
            _ => (lane & mask | second) ^ third,
        } % LANES]
    })
}
