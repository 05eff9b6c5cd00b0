//! Kernels that wait for other streams, other devices and the host.

use crate::rig::{Rig, assert_fault};
use rocmkit::sys::hip::*;
use rocmkit::{Buffer, Launch, Result, Stream, sim};
use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

const TURNS: u32 = 50;

/// What `rally` leaves in a ball that was 1.
fn after(turns: u32) -> u32 {
    (0..turns).fold(1, |ball: u32, _| ball.wrapping_mul(9).wrapping_add(1))
}

/// Enqueues one side of a rally. `at` has the addresses of the ball and of each side's count.
fn play(rig: &Rig, stream: &Stream, at: [u64; 3], side: usize, turns: u32) -> Result<()> {
    let rally = rig.module.kernel::<(u64, u64, u64, u32, u32)>("rally")?;
    let arguments = (at[0], at[1 + side], at[2 - side], side as u32, turns);
    // SAFETY: the simulator stops a kernel before it touches what it may not.
    unsafe { rally.launch(stream, Launch::new(1, 1), arguments) }
}

/// A ball and two counts in device memory.
fn court(rig: &Rig) -> Result<([Buffer<u32>; 3], [u64; 3])> {
    let buffers = [rig.holding(&[1])?, rig.holding(&[0])?, rig.holding(&[0])?];
    let at = buffers.each_ref().map(|buffer| buffer.as_raw() as u64);
    Ok((buffers, at))
}

/// The same in pinned memory, which is never freed.
fn host_court() -> (&'static [AtomicU32; 3], [u64; 3]) {
    let start: *mut c_void = made!(hipHostMalloc(12, hipHostMallocCoherent));
    // SAFETY: the three words are aligned and stay allocated.
    let words = unsafe { &*start.cast::<[AtomicU32; 3]>() };
    for (word, value) in words.iter().zip([1, 0, 0]) {
        word.store(value, SeqCst);
    }
    (words, words.each_ref().map(|word| word.as_ptr() as u64))
}

/// Plays the second side on the host, and calls `meanwhile` while it waits.
fn play_on_host([ball, first, second]: &[AtomicU32; 3], meanwhile: impl Fn()) {
    let start = Instant::now();
    for turn in 1..=TURNS {
        while first.load(SeqCst) < turn {
            // This only keeps a broken simulator from hanging the run.
            assert!(start.elapsed() < Duration::from_secs(120), "turn {turn}");
            meanwhile();
        }
        ball.store(ball.load(SeqCst).wrapping_mul(3).wrapping_add(1), SeqCst);
        second.store(turn, SeqCst);
    }
}

device_tests! {
    fn two_streams_take_turns_under_every_seed_with_no_report() -> Result<()> {
        for seed in 0..8 {
            let rig = Rig::new();
            sim::set_seed(seed)?;
            let (([ball, _first, _second], at), other) = (court(&rig)?, rig.device.stream()?);
            play(&rig, &rig.stream, at, 1, TURNS)?;
            play(&rig, &other, at, 0, TURNS)?;
            assert_eq!(rig.stream.download(&ball)?, [after(TURNS)]);
            other.synchronize()?;
        }
        Ok(())
    }

    fn two_devices_take_turns() -> Result<()> {
        let (first, second) = (Rig::new(), Rig::new());
        second.device.enable_peer_access(&first.device)?;
        let ([ball, _first, _second], at) = court(&first)?;
        play(&first, &first.stream, at, 0, TURNS)?;
        play(&second, &second.stream, at, 1, TURNS)?;
        second.stream.synchronize()?;
        assert_eq!(first.stream.download(&ball)?, [after(TURNS)]);
        Ok(())
    }

    fn a_kernel_is_answered_by_one_that_another_thread_enqueued_and_left() -> Result<()> {
        let rig = Rig::new();
        let (([ball, _first, _second], at), other) = (court(&rig)?, rig.device.stream()?);
        play(&rig, &rig.stream, at, 1, TURNS)?;
        std::thread::scope(|scope| scope.spawn(|| play(&rig, &other, at, 0, TURNS)).join().unwrap())?;
        assert_eq!(rig.stream.download(&ball)?, [after(TURNS)]);
        other.synchronize()
    }

    fn a_kernel_takes_turns_with_a_host_that_makes_no_call() -> Result<()> {
        let (rig, (words, at)) = (Rig::new(), host_court());
        play(&rig, &rig.stream, at, 0, TURNS)?;
        play_on_host(words, std::thread::yield_now);
        assert_eq!(words[0].load(SeqCst), after(TURNS));
        rig.stream.synchronize()
    }

    fn a_query_returns_while_the_kernel_waits() -> Result<()> {
        let (rig, (words, at)) = (Rig::new(), host_court());
        play(&rig, &rig.stream, at, 0, TURNS + 1)?;
        play_on_host(words, || assert!(!rig.stream.is_done().unwrap()));
        rig.stream.synchronize()?;
        assert_eq!(words[0].load(SeqCst), after(TURNS).wrapping_mul(3));
        Ok(())
    }

    fn a_long_queue_behind_a_waiting_kernel_does_not_block_the_host() -> Result<()> {
        let rig = Rig::new();
        sim::set_step_budget(20_000_000)?;
        let (([ball, first, _second], at), other) = (court(&rig)?, rig.device.stream()?);
        play(&rig, &rig.stream, at, 1, 1)?;
        let spare = rig.module.kernel::<(u32,)>("trap_in")?;
        for _ in 0..1100 {
            // SAFETY: it touches no memory.
            unsafe { spare.launch(&rig.stream, Launch::new(1, 1), (1,))? };
        }
        hip!(hipMemsetD32Async(first.as_raw().cast(), 1, 1, other.as_raw()));
        assert_eq!(rig.stream.download(&ball)?, [4]);
        other.synchronize()
    }

    fn waiting_for_work_that_moves_does_not_spend_the_budget() -> Result<()> {
        let rig = Rig::new();
        let (([ball, first, _second], at), other) = (court(&rig)?, rig.device.stream()?);
        let scratch = rig.holding(&[0; 64])?;
        sim::set_step_budget(100_000)?;
        let (result, counts) = sim::measure(|| -> Result<()> {
            play(&rig, &rig.stream, at, 1, 1)?;
            for value in 0..120 {
                rig.store(&other, scratch.as_raw(), 64, 1, value)?;
            }
            rig.store(&other, first.as_raw(), 1, 1, 1)?;
            assert_eq!(rig.stream.download(&ball)?, [4]);
            Ok(())
        })?;
        result?;
        assert!(counts.total_kernels().instructions > 200_000);
        other.synchronize()
    }

    fn a_poll_of_something_else_hides_no_race() -> Result<()> {
        let rig = Rig::new();
        let (([ball, _first, _second], at), other) = (court(&rig)?, rig.device.stream()?);
        rig.store(&other, ball.as_raw(), 1, 1, 7)?;
        play(&rig, &rig.stream, at, 0, 1)?;
        let race = ["race between two streams", "`rally`", "`store_at`"];
        assert_fault(other.synchronize().and(rig.stream.synchronize()), &race);
        Ok(())
    }

    fn a_deadlock_says_who_waits_for_whom() -> Result<()> {
        let rig = Rig::new();
        let ([_ball, first, second], [ball, ..]) = court(&rig)?;
        let streams = [&rig.stream, &rig.device.stream()?];
        sim::set_step_budget(100_000)?;
        for (stream, own, other) in [(streams[0], &first, &second), (streams[1], &second, &first)] {
            play(&rig, stream, [ball, own.as_raw() as u64, ball], 1, 1)?;
            rig.store(stream, other.as_raw(), 1, 1, 1)?;
        }
        // The first report has the whole circle. The other kernel then has nobody left to wait for.
        let mut texts = streams.map(|stream| stream.synchronize().unwrap_err().to_string());
        texts.sort_by_key(String::len);
        assert!(texts[0].contains("no other queued work is given that memory"), "{texts:?}");
        for (stream, flag) in [(streams[0], &second), (streams[1], &first)] {
            let stream = stream.as_raw();
            let link = format!("given to kernel `store_at` on stream {stream:p}, queued behind kernel `rally` on stream {stream:p}");
            assert!(texts[1].contains(&link), "{texts:?}");
            assert!(texts[1].contains(&format!("waits for a store ({:p} is", flag.as_raw())), "{texts:?}");
        }
        Ok(())
    }

    fn a_deadlock_through_an_event_is_followed() -> Result<()> {
        let rig = Rig::new();
        let (([_ball, first, _second], at), other) = (court(&rig)?, rig.device.stream()?);
        sim::set_step_budget(100_000)?;
        play(&rig, &rig.stream, at, 1, 1)?;
        other.wait_for(&rig.stream.record()?)?;
        rig.store(&other, first.as_raw(), 1, 1, 1)?;
        let link = format!("`store_at` on stream {:p}, queued behind kernel `rally` on stream {:p}", other.as_raw(), rig.stream.as_raw());
        assert_fault(other.synchronize(), &["deadlocked", &link]);
        Ok(())
    }
}
