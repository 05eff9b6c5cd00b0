//! What is new in gfx12. The expected values are worked out from the ISA guide.

use rocmkit_sim::isa::{Dispatch, FaultKind};

use crate::assembly::{column, one_for};
use crate::gpu::GFX1201;
use crate::lanes::{self, OLD, from};
use crate::values::{self, Case, FLAG, INF, NAN, ONES, SIGN, SNAN, d, f};

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn new_operations() {
    #[rustfmt::skip]
    const SCALAR: &[Case] = &[
        ("s_add_nc_u64 s[8:9], s[2:3], s[4:5]", [ONES, 1, 0], 1 << 32),
        ("s_sub_nc_u64 s[8:9], s[2:3], 1", [0; 3], u64::MAX),
        ("s_mul_u64 s[8:9], s[2:3], s[4:5]", [1 << 32 | 3, 1 << 32 | 5, 0], 8 << 32 | 15),
        ("s_min_num_f32 s8, s2, s4; s_minimum_f32 s9, s2, s4", [SNAN, f(2.0), 0], (SNAN | NAN) << 32 | f(2.0)),
        ("v_s_rcp_f32 s8, -s2 mul:2", [f(4.0), 0, 0], f(-0.5)),
        ("s_mov_b32 s8, -1; v_s_sqrt_f16 s8, s2", [0x1234_4400, 0, 0], 0x4000),
        ("s_barrier_signal_isfirst -1; s_cselect_b32 s8, 1, 0; s_barrier_wait -1", [0; 3], 1),
        ("s_getreg_b32 s8, hwreg(HW_REG_MODE, 0, 12)", [0; 3], 0xf0),
        ("s_mov_b32 s8, 7; s_getreg_b32 s8, hwreg(4, 13, 2)", [0; 3], 0),
        ("s_setreg_imm32_b32 hwreg(26, 0, 2), 2; s_getreg_b32 s8, hwreg(HW_REG_MODE, 0, 8)", [0; 3], 0xf0),
    ];
    values::check_on(GFX1201, SCALAR, "v_mov_b32 v8, s8; v_mov_b32 v9, s9");
    #[rustfmt::skip]
    const VECTOR: &[Case] = &[
        ("v_max_num_f32 v8, v2, v4; v_maximum_f32 v9, v2, v6", [f(2.0), SNAN, NAN], NAN << 32 | f(2.0)),
        ("v_minimum_f32 v8, v2, v4; v_maximum_f32 v9, v2, v4", [0, SIGN, 0], SIGN),
        ("v_minimum_f32 v8, v2, v4", [NAN | 2, SNAN, 0], NAN | SNAN),
        ("v_med3_num_f32 v8, v2, v4, v6", [f(3.0), SNAN, f(2.0)], f(2.0)),
        ("v_minimummaximum_f32 v8, v2, v4, v6", [f(5.0), f(3.0), f(4.0)], f(4.0)),
        ("v_min_num_f64 v[8:9], v[2:3], v[4:5]", [0x7ff << 52 | 1, d(7.0), 0], d(7.0)),
        ("v_pk_maximum_f16 v8, v2, v4", [0x7e00_3c00, 0x3c00_4000, 0], 0x7e00_4000),
        ("v_cvt_f32_fp8 v8, v2 byte_sel:1; v_cvt_f32_bf8 v9, v2 byte_sel:2", [0x00fc_7e00, 0, 0], (SIGN | INF) << 32 | f(448.0)),
        ("v_cvt_pk_f32_fp8 v[8:9], v2.h", [0x01b8_0000, 0, 0], f(1.0 / 512.0) << 32 | f(-1.0)),
        ("v_cvt_pk_fp8_f32 v8.h, v2, v4", [f(464.0), f(-465.0), 0], 0xff7e_0000),
        ("v_cvt_pk_bf8_f32 v8.l, v2, v4", [f(61440.0), NAN, 0], 0x7f7c),
        // 1.03125 lies a quarter of the way from 1 to the next value.
        ("v_cvt_sr_fp8_f32 v8, v2, v4 byte_sel:2; v_cvt_sr_fp8_f32 v8, v2, v6 byte_sel:1", [f(1.03125), 0xc000_0000, 0xbfff_ffff], 0x0039_3800),
        ("v_dot4_f32_fp8_bf8 v8, v2, v4, v6 neg_hi:[0,0,1]", [0x4000_0038, 0xbc00_0042, f(-8.0)], f(9.0)),
        ("v_mad_co_u64_u32 v[8:9], s9, v2, v4, v[6:7]; v_cndmask_b32 v9, 0, 1, s9", [ONES, ONES, u64::MAX], FLAG),
        ("v_mov_b32 v1, 0; ds_store_b32 v1, v2; ds_cond_sub_u32 v1, v4; ds_load_b32 v8, v1", [100, 7, 0], 2),
        ("v_mov_b32 v1, 0; ds_store_b32 v1, v2; ds_pk_add_f16 v1, v4; ds_load_b32 v8, v1", [0x3c00_0000, 0x3c00_bc00, 0], 0x5020_d000),
        ("v_mov_b32 v1, 0; ds_store_b32 v1, v2; ds_pk_add_bf16 v1, v4; ds_load_b32 v8, v1", [0x3f80_0000, 0x3f80_bf80, 0], 0x4204_c200),
    ];
    values::check_on(GFX1201, VECTOR, "");
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn every_8_bit_float_converts_both_ways() {
    for (name, fraction_bits, bias, largest) in [("fp8", 3, 7, 0x7e), ("bf8", 2, 15, 0x7b)] {
        let value = |code: u32| {
            let (exponent, fraction) = (code >> fraction_bits, code % (1 << fraction_bits));
            let whole = fraction + (u32::from(exponent != 0) << fraction_bits);
            whole as f32 * 2f32.powi(exponent.max(1) as i32 - bias - fraction_bits)
        };
        let text = format!(
            "v_cvt_f32_{name} v8, v2; v_cvt_pk_{name}_f32 v9.l, -v8, v3; v_cvt_pk_{name}_f32 v9.h, v4, v5"
        );
        let snippet = one_for(GFX1201, &text, 64);
        for first in [0, 64] {
            let code = |lane: u32| (first + lane).min(largest);
            // v3, v4 and v5 lie just below, at and just above the midpoint to the next code.
            let lanes = snippet.run(|v, lane| match v {
                2 => code(lane),
                _ => value(code(lane)).midpoint(value(code(lane) + 1)).to_bits() + v as u32 - 4,
            });
            for (code, registers) in (0..).map(code).zip(lanes) {
                let narrowed = [code | 0x80, code, code.next_multiple_of(2), code + 1];
                let expected = [
                    value(code).to_bits(),
                    u32::from_le_bytes(narrowed.map(|x| x as u8)),
                ];
                assert_eq!(registers[8..10], expected, "{name} {code:#x}");
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn permutations_reach_the_whole_wave() {
    #[rustfmt::skip]
    let cases: &[lanes::Case] = &[
        ("v_lshlrev_b32 v3, 2, v0; ds_bpermute_b32 v8, v3, v2 offset:80", |l| 100 + (l + 20) % 64),
        ("v_lshlrev_b32 v3, 2, v0; ds_permute_b32 v8, v3, v2 offset:80", |l| 100 + (l + 44) % 64),
        ("v_lshlrev_b32 v3, 2, v0; s_mov_b64 exec, 3; ds_bpermute_b32 v8, v3, v2 offset:4", |l| if l < 2 { from(l == 0, 1, 0) } else { OLD }),
        ("v_lshlrev_b32 v3, 2, v0; s_mov_b64 exec, 3; ds_bpermute_fi_b32 v8, v3, v2 offset:4", |l| from(l < 2, l + 1, OLD)),
        ("v_mul_u32_u24 v3, 3, v0; v_permlane16_var_b32 v8, v2, v3", |l| 100 + (l & 48) + l * 3 % 16),
        ("v_not_b32 v3, v0; v_permlanex16_var_b32 v8, v2, v3", |l| 100 + (l ^ 31)),
    ];
    lanes::check_on(GFX1201, 64, cases);
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn scalar_loads_take_bytes_and_three_words() {
    let run = |text: &str| {
        let text = format!("{text}; v_mov_b32 v8, s12; v_mov_b32 v9, s14");
        let mut data = Vec::from_iter(0x78..0x87);
        let lanes = one_for(GFX1201, &text, 32).try_run(&mut data, |_| {}, |_, _| 0);
        lanes
            .map(|lanes| [lanes[0][8], lanes[0][9]])
            .map_err(|fault| fault.kind)
    };
    assert_eq!(
        run("s_load_i8 s12, s[10:11], 9; s_load_u8 s14, s[10:11], 14"),
        Ok([0xffff_ff81, 0x86])
    );
    assert_eq!(
        run("s_load_i16 s12, s[10:11], 10; s_load_u16 s14, s[10:11], 10"),
        Ok([0xffff_8382, 0x8382])
    );
    assert_eq!(
        run("s_load_b96 s[12:14], s[10:11]"),
        Ok([0x7b7a_7978, 0x8382_8180])
    );
    for past in [
        "s_load_u16 s12, s[10:11], 14",
        "s_load_b96 s[12:14], s[10:11], 4",
    ] {
        assert_eq!(run(past), Err(FaultKind::Read), "{past}");
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn a_transposing_load_gives_each_lane_half_a_column() {
    // The row and column of a 16 x 16 matrix that a lane points to, as hipBLASLt's kernels need.
    type Start = fn(usize) -> (usize, usize);
    let of_bytes: Start = |lane| (lane / 8 * 4 + lane % 4, lane / 4 % 2 * 8);
    let of_halves: Start = |lane| (lane / 16 * 8 + lane % 8, lane / 8 % 2 * 8);
    for (text, size, start) in [("b64 v[8:9]", 1, of_bytes), ("b128 v[8:11]", 2, of_halves)] {
        let text = format!("global_load_tr_{text}, v1, s[10:11]");
        let bytes = |index: usize| [index as u8, !index as u8].into_iter().take(size);
        let mut data = Vec::from_iter((0..256).flat_map(bytes));
        let offset = |_, lane: u32| {
            let (row, column) = start(lane as usize % 32);
            ((row * 16 + column) * size) as u32
        };
        let lanes = one_for(GFX1201, &text, 32).try_run(&mut data, |_| {}, offset);
        for (lane, registers) in lanes.unwrap().iter().enumerate() {
            let expected = (0..8).flat_map(|row| bytes((lane / 16 * 8 + row) * 16 + lane % 16));
            let got: &[u8] = bytemuck::cast_slice(&registers[8..][..2 * size]);
            assert_eq!(got, Vec::from_iter(expected), "{text}");
        }
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn a_wave_finds_its_place_in_the_trap_registers() {
    // The last workgroup's second wave has the greatest of each.
    let text = "v_mov_b32 v1, 0; v_mov_b32 v2, ttmp9; v_mov_b32 v3, ttmp7; v_bfe_u32 v4, ttmp8, 25, 5; \
                global_atomic_max_u32 v1, v2, s[10:11]; global_atomic_max_u32 v1, v3, s[10:11] offset:4; \
                global_atomic_max_u32 v1, v4, s[10:11] offset:8; s_endpgm";
    let mut most = [0u32; 3];
    let shape =
        |dispatch: &mut Dispatch| (dispatch.grid, dispatch.block) = ([64 * 5, 4, 1], [64, 1, 1]);
    one_for(GFX1201, text, 32)
        .try_run(bytemuck::cast_slice_mut(&mut most), shape, |_, _| 0)
        .unwrap();
    assert_eq!(most, [4, 3, 1]);
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn a_wave_goes_on_between_its_signal_and_its_wait() {
    let run = |text: &str, seed| {
        let text = format!(
            "v_mov_b32 v1, 0; v_mov_b32 v2, 7; v_readfirstlane_b32 s2, v0; s_cmp_eq_u32 s2, 0; {text}"
        );
        let two_waves = move |dispatch: &mut Dispatch| {
            (
                dispatch.grid[0],
                dispatch.block[0],
                dispatch.seed,
                dispatch.step_budget,
            ) = (64, 64, seed, 100_000);
        };
        one_for(GFX1201, &text, 32)
            .try_run(&mut [], two_waves, |_, _| 0)
            .map_err(|fault| fault.kind)
    };
    // The second wave signals only once it has seen a store that the first makes after its own signal.
    let handshake = "s_cbranch_scc0 second; s_barrier_signal -1; ds_store_b32 v1, v2; s_barrier_wait -1; \
                     ds_load_b32 v8, v1 offset:4; s_branch done; \
                     second: ds_load_b32 v3, v1; v_cmp_ne_u32 vcc_lo, 7, v3; s_cbranch_vccnz second; \
                     ds_store_b32 v1, v2 offset:4; s_wait_dscnt 0; s_barrier_signal -1; s_barrier_wait -1; done:";
    // A wait for a store comes too late after the signal.
    let late = "ds_store_b32 v1, v2; s_barrier_signal -1; s_wait_dscnt 0; s_barrier_wait -1; ds_load_b32 v8, v1";
    // A wave that ends is not waited for.
    let alone = "s_cbranch_scc1 1; s_endpgm; s_barrier; s_barrier; v_mov_b32 v8, 7";
    for seed in 0..4 {
        for text in [handshake, alone] {
            assert_eq!(column(&run(text, seed).unwrap(), 8), [7; 32], "{text}");
        }
        assert_eq!(run(late, seed), Err(FaultKind::LdsRace));
    }
    assert_eq!(run("s_barrier_wait -1", 0), Err(FaultKind::Instruction));
}

/// The places of the elements are those that AMD's Matrix Instruction Calculator gives.
#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn matrix_products_match_the_definition() {
    type Encode = fn(i32) -> u32;
    let half: Encode = |x| half::f16::from_f32(x as f32).to_bits().into();
    let brain: Encode = |x| half::bf16::from_f32(x as f32).to_bits().into();
    let (float, int): (Encode, Encode) = (|x| (x as f32).to_bits(), |x| x as u32);
    let fp8: Encode =
        |x| [0, 0x38, 0x40, 0x44, 0x48, 0x4a][x.unsigned_abs() as usize] | u32::from(x < 0) << 7;
    let bf8: Encode =
        |x| [0, 0x3c, 0x40, 0x42, 0x44, 0x45][x.unsigned_abs() as usize] | u32::from(x < 0) << 7;
    let a = |i: u32, k: u32| ((i * 5 + k * k * 3 + i * k) % 11) as i32 - 5;
    let b = |j: u32, k: u32| ((k * 7 + j * j + k / 3) % 13) as i32 % 7 - 2;
    let c = |i: u32, j: u32| i as i32 - 2 * j as i32;
    // The name, the bits of a factor and of a sum, and the encodings of A, B and C.
    let variants: [(&str, u32, u32, [Encode; 3]); 9] = [
        ("f32_16x16x16_f16", 16, 32, [half, half, float]),
        ("f32_16x16x16_bf16", 16, 32, [brain, brain, float]),
        ("f16_16x16x16_f16", 16, 16, [half; 3]),
        ("bf16_16x16x16_bf16", 16, 16, [brain; 3]),
        ("f32_16x16x16_fp8_bf8", 8, 32, [fp8, bf8, float]),
        ("f32_16x16x16_bf8_fp8", 8, 32, [bf8, fp8, float]),
        ("i32_16x16x16_iu8", 8, 32, [int; 3]),
        ("i32_16x16x16_iu4", 4, 32, [int; 3]),
        ("i32_16x16x32_iu4", 4, 32, [int; 3]),
    ];
    for (lanes, (name, bits, sum_bits, encode)) in [32, 64]
        .into_iter()
        .flat_map(|lanes| variants.map(|v| (lanes, v)))
    {
        let depth = if name.contains("x32") { 32 } else { 16 };
        // The 16 lanes that hold an element of a factor, and its place among theirs.
        let place = |k: u32| match (lanes, bits, depth) {
            (32, 16, _) => (k / 4 % 2, k / 8 * 4 + k % 4),
            (_, 16, _) => (k / 4, k % 4),
            (32, _, _) | (_, 4, 16) => (k / (depth / 2), k % (depth / 2)),
            _ => (k / (depth / 4) % 2 * 2 + k / (depth / 2), k % (depth / 4)),
        };
        let sum_place = |i: u32| {
            if lanes == 32 {
                (i / 8, i % 8)
            } else {
                (i / 4 % 2 * 2 + i / 8, i % 4)
            }
        };
        let put = |all: &mut [[u32; 40]; 64],
                   first: u32,
                   bits: u32,
                   lane: u32,
                   (group, index): (u32, u32),
                   value: u32| {
            all[(group * 16 + lane) as usize][(first + index * bits / 32) as usize] |=
                (value & u32::MAX >> (32 - bits)) << (index * bits % 32);
        };
        let (mut input, mut expected) = ([[0; 40]; 64], [[0; 40]; 64]);
        for i in 0..16 {
            for k in 0..depth {
                put(&mut input, 8, bits, i, place(k), encode[0](a(i, k)));
                put(&mut input, 16, bits, i, place(k), encode[1](b(i, k)));
            }
            for j in 0..16 {
                let d = c(i, j) + (0..depth).map(|k| a(i, k) * b(j, k)).sum::<i32>();
                put(
                    &mut input,
                    24,
                    sum_bits,
                    j,
                    sum_place(i),
                    encode[2](c(i, j)),
                );
                put(&mut expected, 24, sum_bits, j, sum_place(i), encode[2](d));
            }
        }
        let range = |first: u32, bits: u32| {
            format!(
                "v[{first}:{}]",
                first + (bits * 16 / lanes).div_ceil(32) - 1
            )
        };
        let (sum, signs) = (
            range(24, 16 * sum_bits),
            if name.contains("iu") {
                "neg_lo:[1,1,0]"
            } else {
                ""
            },
        );
        let text = format!(
            "v_wmma_{name} {sum}, {}, {}, {sum} {signs}",
            range(8, depth * bits),
            range(16, depth * bits)
        );
        let got = one_for(GFX1201, &text, lanes as usize).run(|v, lane| input[lane as usize][v]);
        for (got, expected) in got.iter().zip(expected) {
            assert_eq!(got[24..], expected[24..], "{text} in wave{lanes}");
        }
    }
}
