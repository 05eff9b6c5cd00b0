//! Wide accesses, as another thread of the host sees them.
#![cfg(target_arch = "x86_64")]

use super::{Rig, program};
use rocmkit::Result;
use std::arch::x86_64::{__m128i, _mm_set1_epi32};
use std::sync::atomic::{AtomicBool, Ordering};

/// Every word of a value is the same, so a torn one has two that differ.
const SOURCE: &str = r#"
    __attribute__((managed)) unsigned cell[4];
    template <int N> __device__ void trade(u64* data) {
        typedef unsigned words __attribute__((ext_vector_type(N)));
        volatile words* at = (volatile words*)cell;
        u64 torn = 0;
        for (unsigned i = 0, rounds = MINE; i < rounds; i++) {
            words seen = *at;
            torn += seen[0] != seen[1] || seen[0] != seen[N - 1] || seen[0] != seen[N / 2];
            *at = (words)i;
        }
        MINE = torn;
    }
    KERNEL(locate) { MINE = (u64)cell; }
    KERNEL(trade_8) { trade<2>(data); }
    KERNEL(trade_16) { trade<4>(data); }
"#;

#[test]
#[ignore = "needs hipRTC and the simulator: run `cargo xtask test`"]
fn aligned_accesses_of_8_and_16_bytes_are_not_torn() -> Result<()> {
    let rig = Rig::new(program(SOURCE))?;
    let address = rig.run("locate", &[0])?[0];
    for (kernel, words) in [("trade_8", 2), ("trade_16", 4)] {
        // One lane, some lanes and all lanes each take another way through the interpreter.
        for lanes in [1, 8, 32] {
            let (cell, done) = (address as *mut __m128i, &AtomicBool::new(false));
            // SAFETY: the variable is managed, aligned and of this size, and no work is pending.
            unsafe { cell.write(_mm_set1_epi32(0)) };
            let (on_host, on_device) = std::thread::scope(|scope| {
                let host = scope.spawn(move || trade(address as *mut __m128i, words, done));
                let on_device = rig.run(kernel, &vec![200_000; lanes]);
                done.store(true, Ordering::Relaxed);
                (host.join().unwrap(), on_device)
            });
            assert_eq!((on_host, on_device?), (0, vec![0; lanes]), "{kernel}");
        }
    }
    Ok(())
}

/// The host's side of the kernel. Gives how often the first `words` were torn.
fn trade(cell: *mut __m128i, words: usize, done: &AtomicBool) -> usize {
    let (mut torn, mut value) = (0, 0_i32);
    while !done.load(Ordering::Relaxed) {
        let mut seen = [0_u32; 4];
        value = value.wrapping_sub(1);
        // SAFETY: `cell` is aligned and lives, and `seen` has 16 bytes. Each move is atomic.
        unsafe {
            std::arch::asm!(
                "movdqa {old}, [{cell}]",
                "movdqa [{cell}], {new}",
                "movdqu [{seen}], {old}",
                cell = in(reg) cell,
                seen = in(reg) seen.as_mut_ptr(),
                new = in(xmm_reg) _mm_set1_epi32(value),
                old = out(xmm_reg) _,
            );
        }
        torn += usize::from(seen[..words].iter().any(|word| *word != seen[0]));
    }
    torn
}
