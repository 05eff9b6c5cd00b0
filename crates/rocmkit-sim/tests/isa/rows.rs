//! Instructions that have code of their own for a whole row, with another value in every lane.

use half::f16;

use crate::assembly::{REGISTERS, assemble, column, one};
use crate::device::Random;
use crate::gpu::GFX1151;

type Lane = [u32; REGISTERS];

fn random_lanes(seed: u64, keep: u32) -> Vec<Lane> {
    let mut random = Random(seed);
    let lane = |_| std::array::from_fn(|_| random.bits() as u32 & keep);
    (0..64).map(lane).collect()
}

/// Leaves no infinity or NaN among the halves of a word.
const FINITE: u32 = 0xbfff_bfff;

fn half(word: u32, index: u32) -> f64 {
    f16::from_bits((word >> (index * 16)) as u16).into()
}

/// The nearest `f16`, by way of the least that is no less in size.
fn nearest(x: f64) -> u32 {
    let size = |bits: u32| half(bits, 0);
    let above = (1..0x7c00).find(|&bits| size(bits) >= x.abs()).unwrap();
    let excess = size(above) + size(above - 1) - 2.0 * x.abs();
    let down = excess > 0.0 || excess == 0.0 && above % 2 == 1;
    (above - u32::from(down)) | u32::from(x.is_sign_negative()) << 15
}

fn dot(a: u32, b: u32, signed: [bool; 2]) -> u32 {
    let value = |byte: u8, signed| {
        if signed {
            i32::from(byte as i8)
        } else {
            byte.into()
        }
    };
    let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    pairs
        .map(|(a, b)| value(a, signed[0]) * value(b, signed[1]))
        .sum::<i32>() as u32
}

fn permute(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
    u32::from_le_bytes(
        selectors
            .to_le_bytes()
            .map(|selector| match usize::from(selector) {
                index @ 0..8 => bytes[index],
                index @ 8..12 => bytes[(index - 8) * 2 + 1] / 128 * 255,
                12 => 0,
                _ => 255,
            }),
    )
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn each_active_lane_gets_its_own_result() {
    // Assembly, the bits that its random registers may have, and what it leaves in v8.
    type Case = (&'static str, u32, fn(&Lane) -> u32);
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("v_dot4_i32_iu8 v8, v2, v3, v4", !0, |v| dot(v[2], v[3], [false, false]).wrapping_add(v[4])),
        ("v_dot4_i32_iu8 v8, v2, v3, v8 neg_lo:[1,0,0]", !0, |v| dot(v[2], v[3], [true, false]).wrapping_add(v[8])),
        ("v_dot4_i32_iu8 v8, v8, v3, 0 neg_lo:[0,1,0]", !0, |v| dot(v[8], v[3], [false, true])),
        ("v_dot4_i32_iu8 v8, v2, v3, 0 neg_lo:[1,1,0]", !0, |v| dot(v[2], v[3], [true, true])),
        ("v_perm_b32 v8, v2, v3, v4", !0, |v| permute(v[2], v[3], v[4])),
        ("v_and_b32 v4, 0x0f0f0f0f, v4; v_perm_b32 v8, v2, v3, v4", !0, |v| permute(v[2], v[3], v[4] & 0x0f0f_0f0f)),
        ("v_ashrrev_i16 v8.h, 3, v2.h", !0, |v| v[8] & 0xffff | (v[2] as i32 >> 19 << 16) as u32),
        ("v_mul_f32 v8, -|v2|, v3", FINITE, |v| (-f32::from_bits(v[2]).abs() * f32::from_bits(v[3])).to_bits()),
        ("v_sub_f16 v8.l, v2.h, -v3.l", FINITE, |v| v[8] & !0xffff | nearest(half(v[2], 1) + half(v[3], 0))),
        ("v_fma_mix_f32 v8, v2, v3, 0 op_sel:[1,0,0] op_sel_hi:[1,1,0]", FINITE, |v| ((half(v[2], 1) * half(v[3], 0) + 0.0) as f32).to_bits()),
        ("v_dot2_f32_f16 v8, v2, v3, 0", FINITE, |v| ((half(v[2], 0) * half(v[3], 0) + half(v[2], 1) * half(v[3], 1)) as f32).to_bits()),
        ("v_pk_fma_f16 v8, v2, v3, v8 op_sel:[0,1,0] op_sel_hi:[1,0,1] neg_hi:[1,0,0]", FINITE, |v| {
            nearest(half(v[2], 0) * half(v[3], 1) + half(v[8], 0)) | nearest(half(v[8], 1) - half(v[2], 1) * half(v[3], 0)) << 16
        }),
        // A signalling NaN wins, and a quiet one loses.
        ("v_mov_b32 v3, 0x7e007d00; v_pk_min_f16 v8, v2, v3", FINITE, |v| v[2] & !0xffff | 0x7f00),
        ("v_cvt_f32_f16 v2, v2.l; v_mul_f32 v2, 0x42700000, v2; v_exp_f32 v8, v2", FINITE, |v| {
            (f64::from(half(v[2], 0) as f32 * 60.0).exp2() as f32).to_bits()
        }),
    ];
    for exec in [u32::MAX, 0x8f0f_f3a5] {
        let texts = Vec::from_iter(
            cases
                .iter()
                .map(|case| format!("s_mov_b32 exec_lo, {exec}; {}", case.0)),
        );
        for (&(text, keep, expected), snippet) in cases.iter().zip(assemble(GFX1151, &texts, 32)) {
            let lanes = random_lanes(exec.into(), keep);
            let expected = |(lane, v): (u32, &Lane)| {
                if exec >> lane & 1 == 1 {
                    expected(v)
                } else {
                    v[8]
                }
            };
            let got = snippet.run(|v, lane| lanes[lane as usize][v]);
            assert_eq!(
                column(&got, 8),
                Vec::from_iter((0..32).zip(&lanes).map(expected)),
                "{text}"
            );
        }
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn loads_read_each_lanes_address_whatever_their_pattern() {
    let patterns: [fn(u32) -> u32; 5] = [
        |_| 24,
        |l| l % 16 * 12,
        |l| 8 + l * 4,
        |l| 200 - l * 6,
        |l| l / 31 * 9,
    ];
    let sizes = [
        ("u8", 1),
        ("u16", 2),
        ("b32", 4),
        ("b64", 8),
        ("b96", 12),
        ("b128", 16),
    ];
    // Each load overwrites its own address.
    let texts = sizes.iter().flat_map(|(name, bytes)| {
        let dst = format!("v[8:{}]", 8 + (bytes - 1) / 4);
        let fill = "v_lshlrev_b32 v1, 3, v0; global_load_b64 v[2:3], v1, s[10:11]; ds_store_b64 v1, v[2:3]";
        [
            format!("global_load_{name} {dst}, v8, s[10:11] offset:4"),
            format!("{fill}; ds_load_{name} {dst}, v8 offset:4"),
        ]
    });
    let texts = Vec::from_iter(texts);
    let mut data = Vec::from_iter(0..=255);
    for (index, snippet) in assemble(GFX1151, &texts, 32).iter().enumerate() {
        let bytes = sizes[index / 2].1;
        for pattern in patterns {
            let lanes = snippet.try_run(&mut data, |_| {}, |_, lane| pattern(lane % 32));
            for (lane, v) in (0..).zip(lanes.unwrap()) {
                let expected = &data[pattern(lane) as usize + 4..][..bytes];
                let got: &[u8] = bytemuck::cast_slice(&v[8..]);
                assert_eq!(&got[..bytes], expected, "{} in lane {lane}", texts[index]);
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn a_matrix_product_rounds_once_for_each_term() {
    // D overlaps C without being it, and each 16 lanes have factors of their own.
    let text = "v_wmma_f32_16x16x16_f16 v[28:35], v[8:15], v[16:23], v[24:31] neg_lo:[0,0,1] neg_hi:[1,0,0]";
    let lanes = random_lanes(5, FINITE);
    let got = one(text, 32).run(|v, lane| lanes[lane as usize][v]);
    for (lane, got) in got.iter().enumerate() {
        for register in 0..8 {
            let a = &lanes[lane / 16 * 17 + register * 2];
            let sum = (0..16).fold(-f32::from_bits(lanes[lane][24 + register]), |sum, k| {
                let element = |v: &Lane, first: usize| half(v[first + k / 2], k as u32 % 2) as f32;
                (element(a, 8) * [1.0, -1.0][k % 2]).mul_add(element(&lanes[lane], 16), sum)
            });
            assert_eq!(
                got[28 + register],
                sum.to_bits(),
                "lane {lane}, register {register}"
            );
        }
    }
}
