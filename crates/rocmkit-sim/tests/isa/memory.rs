//! Loads, stores and atomics in each address space.

use rocmkit_sim::isa::FaultKind;

use crate::assembly::{assemble, column, one, one_for};
use crate::gpu::GPUS;

const OLD: u32 = 0x5555_6666;

/// A raw buffer resource in s[12:15] for the snippet's data, with a size of `$len` bytes.
macro_rules! buffer {
    ($len:literal, $text:literal) => {
        concat!(
            "s_mov_b64 s[12:13], s[10:11]; s_mov_b32 s14, ",
            $len,
            "; s_mov_b32 s15, 0x31004000; ",
            $text
        )
    };
}

/// Data whose byte `i` is `0x70 + i`.
fn data(len: u8) -> Vec<u8> {
    (0..len).map(|i| 0x70 + i).collect()
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn narrow_and_wide_accesses() {
    // Assembly for lane 0, whose v0 is 0 and v2 0x8382_8180, and what it leaves in v8 and v9.
    #[rustfmt::skip]
    let cases: &[(&str, [u32; 2])] = &[
        ("global_load_i8 v8, v0, s[10:11] offset:16; global_load_u16 v9, v0, s[10:11] offset:17", [0xffff_ff80, 0x8281]),
        ("global_load_d16_i8 v8, v0, s[10:11] offset:16; global_load_d16_hi_b16 v9, v0, s[10:11]", [0x5555_ff80, 0x7170_6666]),
        ("v_mov_b32 v3, 21; global_load_b96 v[7:9], v3, s[10:11] offset:-20", [0x7877_7675, 0x7c7b_7a79]),
        ("global_store_d16_hi_b8 v0, v2, s[10:11] offset:1; global_load_b64 v[8:9], v0, s[10:11]", [0x7372_8270, 0x7776_7574]),
        ("s_mov_b32 s2, 12; s_load_b64 s[8:9], s[10:11], s2 offset:-8; v_mov_b32 v8, s8; v_mov_b32 v9, s9", [0x7776_7574, 0x7b7a_7978]),
        ("ds_store_2addr_b32 v0, v2, v3 offset0:3 offset1:1; v_mov_b32 v8, 4; ds_load_2addr_b32 v[8:9], v8 offset0:2", [0x8382_8180, OLD]),
        ("ds_store_b32 v0, v2; ds_load_i16 v8, v0 offset:1; ds_load_u8_d16_hi v9, v0", [0xffff_8281, 0x0080_6666]),
        ("ds_store_b32 v0, v2 offset:8; s_mov_b64 s[2:3], src_shared_base; v_mov_b32 v1, s3; flat_load_b32 v8, v[0:1] offset:8", [0x8382_8180, OLD]),
        ("s_mov_b32 s2, 56; scratch_store_b32 off, v2, s2 offset:4; s_mov_b64 s[2:3], src_private_base; v_mov_b32 v1, s3; flat_load_b32 v8, v[0:1] offset:60", [0x8382_8180, OLD]),
        // Each word is checked by itself, and one out of range reads as zero.
        (buffer!(14, "buffer_load_b64 v[8:9], v0, s[12:15], 0 offen offset:8"), [0x7b7a_7978, 0]),
        (buffer!(14, "buffer_load_d16_hi_b16 v8, off, s[12:15], 12; buffer_load_d16_b16 v9, off, s[12:15], 14"), [0x7d7c_6666, 0x5555_0000]),
        (buffer!(4, "buffer_store_b64 v[2:3], v0, s[12:15], 0 offen; global_load_b64 v[8:9], v0, s[10:11]"), [0x8382_8180, 0x7776_7574]),
        (buffer!(-4096, "v_mov_b32 v1, -1; buffer_store_b32 v2, v1, s[12:15], 0 offen; buffer_load_b32 v8, v1, s[12:15], 0 offen offset:4"), [0, OLD]),
        (buffer!(2, "s_bitset1_b32 s13, 19; s_bitset0_b32 s15, 29; v_mov_b32 v1, 1; buffer_load_b32 v8, v1, s[12:15], 0 idxen; buffer_load_b32 v9, v2, s[12:15], 0 idxen"), [0x7b7a_7978, 0]),
        (buffer!(4, "s_buffer_load_b64 s[8:9], s[12:15], 0; v_mov_b32 v8, s8; v_mov_b32 v9, s9"), [0x7372_7170, 0]),
    ];
    let sources: Vec<_> = cases
        .iter()
        .map(|case| format!("s_mov_b32 exec_lo, 1; {}", case.0))
        .collect();
    for ((text, expected), snippet) in GPUS
        .into_iter()
        .flat_map(|gpu| cases.iter().zip(assemble(gpu, &sources, 32)))
    {
        let lanes = snippet
            .try_run(
                &mut data(32),
                |_| {},
                |v, _| if v == 2 { 0x8382_8180 } else { OLD },
            )
            .unwrap();
        assert_eq!(lanes[0][8..10], *expected, "{text}");
        assert_eq!(lanes[1][8..10], [OLD; 2], "{text}");
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn atomics_in_global_memory_and_lds() {
    const MINUS_ONE: u64 = 0xffff_ffff;
    // The global and the LDS name, the old value, the operands, and the new value.
    #[rustfmt::skip]
    let cases: &[(&str, &str, u64, [u64; 2], u64)] = &[
        ("add_u32", "add_rtn_u32", MINUS_ONE, [2, 0], 1),
        ("add_u64", "add_rtn_u64", MINUS_ONE, [2, 0], MINUS_ONE + 2),
        ("sub_u32", "sub_rtn_u32", 1, [2, 0], MINUS_ONE),
        ("swap_b64", "storexchg_rtn_b64", 1, [1 << 40, 0], 1 << 40),
        ("cmpswap_b32", "cmpstore_rtn_b32", 5, [9, 5], 9),
        ("cmpswap_b64", "cmpstore_rtn_b64", 5, [9, 1 << 32 | 5], 5),
        ("min_i32", "min_rtn_i32", 1, [MINUS_ONE, 0], MINUS_ONE),
        ("min_u32", "min_rtn_u32", 1, [MINUS_ONE, 0], 1),
        ("max_i64", "max_rtn_i64", u64::MAX, [MINUS_ONE, 0], MINUS_ONE),
        ("and_b32", "and_rtn_b32", 6, [3, 0], 2),
        ("or_b32", "or_rtn_b32", 6, [3, 0], 7),
        ("xor_b64", "xor_rtn_b64", 6, [3, 0], 5),
        ("inc_u32", "inc_rtn_u32", 4, [4, 0], 0),
        ("dec_u32", "dec_rtn_u32", 0, [4, 0], 4),
        ("add_f32", "add_rtn_f32", 0x3f80_0000, [0x4000_0000, 0], 0x4040_0000),
        ("max_f32", "max_rtn_f32", 0x7fc0_0000, [0xbf80_0000, 0], 0xbf80_0000),
    ];
    let mut sources = Vec::new();
    for (global, lds, ..) in cases {
        let (wide, two) = (global.ends_with("64"), global.starts_with("cmp"));
        let [dst, x, y] = if wide {
            ["v[8:9]", "v[4:5]", "v[6:7]"]
        } else {
            ["v8", "v4", "v6"]
        };
        let (pack, data) = match (two, wide) {
            (true, true) => ("", "v[4:7]"),
            (true, false) => ("v_mov_b32 v5, v6", "v[4:5]"),
            _ => ("", x),
        };
        let y = if two { format!(", {y}") } else { String::new() };
        sources.push(format!(
            "s_mov_b32 exec_lo, 1; global_store_b64 v0, v[2:3], s[10:11]; {pack}; \
             global_atomic_{global} {dst}, v0, {data}, s[10:11] glc; global_load_b64 v[10:11], v0, s[10:11]"
        ));
        sources.push(format!("s_mov_b32 exec_lo, 1; ds_store_b64 v0, v[2:3]; ds_{lds} {dst}, v0, {x}{y}; ds_load_b64 v[10:11], v0"));
    }
    for (index, snippet) in GPUS
        .into_iter()
        .flat_map(|gpu| assemble(gpu, &sources, 32).into_iter().enumerate())
    {
        let (.., old, [x, y], new) = cases[index / 2];
        let word = |v: usize, _| {
            [0, old, x, y]
                .get(v / 2)
                .map_or(0, |value| (value >> (v % 2 * 32)) as u32)
        };
        let lane = snippet.try_run(&mut [0; 8], |_| {}, word).unwrap()[0];
        let pair = |v: usize| u64::from(lane[v]) | u64::from(lane[v + 1]) << 32;
        assert_eq!([pair(8), pair(10)], [old, new], "{}", sources[index]);
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn lanes_take_turns_at_one_address_and_have_their_own_scratch() {
    let text = "global_atomic_add_u32 v8, v1, v0, s[10:11] glc; scratch_store_b32 off, v0, off offset:60; scratch_load_b32 v9, v1, off offset:60";
    for gpu in GPUS {
        let mut sum = [0; 4];
        let lanes = one_for(gpu, text, 64)
            .try_run(&mut sum, |_| {}, |_, _| 0)
            .unwrap();
        assert!(
            column(&lanes, 8)
                .into_iter()
                .eq((0..64u32).map(|lane| (0..lane).sum::<u32>()))
        );
        assert!(column(&lanes, 9).into_iter().eq(0..64));
        assert_eq!(u32::from_le_bytes(sum), 63 * 32);
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn a_buffer_that_claims_more_than_its_allocation_is_caught() {
    let snippet = one(buffer!(64, "buffer_load_u8 v8, v0, s[12:15], 0 offen"), 32);
    let fault = snippet
        .try_run(&mut data(20), |_| {}, |_, _| 0)
        .unwrap_err();
    assert_eq!((fault.kind, fault.lane), (FaultKind::Read, Some(20)));
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn lenient_lds_reads_zero_and_drops_stores() {
    let snippet = one(
        "v_lshlrev_b32 v1, 4, v0; ds_store_b32 v1, v2; ds_load_b32 v8, v1",
        32,
    );
    assert_eq!(
        snippet
            .try_run(&mut [], |_| {}, |_, _| OLD)
            .unwrap_err()
            .kind,
        FaultKind::Lds
    );
    let lanes = snippet
        .try_run(&mut [], |dispatch| dispatch.lenient_lds = true, |_, _| OLD)
        .unwrap();
    assert_eq!(column(&lanes, 8), [[OLD; 16], [0; 16]].concat());
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn a_partial_wait_settles_only_the_older_writes() {
    // Two waves each write a word at 0 and one at 8, wait for the first, and read the other's.
    let snippet = |gpu, offset| {
        let text = format!(
            "v_lshrrev_b32 v1, 5, v0; v_lshlrev_b32 v1, 2, v1; ds_store_b32 v1, v0; ds_store_b32 v1, v0 offset:8; \
             s_waitcnt lgkmcnt(1); s_barrier; s_waitcnt lgkmcnt(0); v_xor_b32 v1, 4, v1; ds_load_b32 v8, v1 offset:{offset}"
        );
        one_for(gpu, &text, 32).try_run(
            &mut [],
            |dispatch| (dispatch.grid[0], dispatch.block[0]) = (64, 64),
            |_, _| 0,
        )
    };
    for gpu in GPUS {
        assert!(snippet(gpu, 0).is_ok());
        assert_eq!(snippet(gpu, 8).unwrap_err().kind, FaultKind::LdsRace);
    }
}

#[test]
#[ignore = "needs LLVM: run `cargo xtask test`"]
fn waves_in_step_read_before_a_much_later_write() {
    // With no wait before the barrier, both waves read a word, and much later overwrite it.
    let text = format!(
        "v_mov_b32 v1, 0; v_mov_b32 v2, 7; ds_store_b32 v1, v2; s_barrier; ds_load_b32 v8, v1; \
         {} ds_store_b32 v1, v2",
        "v_add_nc_u32 v2, 1, v2; ".repeat(20)
    );
    let snippets = GPUS.map(|gpu| one_for(gpu, &text, 32));
    for (seed, snippet) in (0..60).zip(snippets.iter().cycle()) {
        let lanes = snippet.try_run(
            &mut [],
            |dispatch| {
                (dispatch.grid[0], dispatch.block[0]) = (64, 64);
                (dispatch.seed, dispatch.in_step) = (seed, true);
            },
            |_, _| 0,
        );
        assert!(column(&lanes.unwrap(), 8).iter().all(|&word| word == 7));
    }
}
