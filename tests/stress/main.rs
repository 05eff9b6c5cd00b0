//! Threads share streams, handles and graphs, and call every library on memory that other threads'
//! graphs write. Each result must be what the host computes from one state of that memory.
//!
//! The seed fixes what each thread does, though not how the system schedules them. Set
//! `ROCMKIT_TEST_STRESS_SEED` for another, and `ROCMKIT_TEST_STRESS_SECONDS` to run for that long in
//! place of a fixed number of steps.

#![cfg(all(
    not(windows),
    feature = "array",
    feature = "miopen",
    feature = "rocfft",
    feature = "rocrand",
    feature = "rocsolver",
    feature = "rocsparse"
))]

#[path = "../support/interrupt.rs"]
mod interrupt;
#[path = "../support/miopen.rs"]
mod miopen;
#[path = "../support/mod.rs"]
mod support;

mod desk;
mod operations;
mod source;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, process, thread};
use worker::{Shared, Worker};

const THREADS: usize = 4;
/// For each thread, unless a time is given.
const STEPS: u64 = 750;
/// So long with no step on any thread is a deadlock, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    fn pick<'a, T>(&mut self, all: &'a [T]) -> &'a T {
        &all[self.below(all.len())]
    }
}

fn setting(name: &str) -> Option<u64> {
    let value = env::var(name).ok()?;
    Some((value.parse()).unwrap_or_else(|_| panic!("{name} is `{value}`, not a whole number")))
}

#[test]
#[ignore = "needs every library, on the simulator: run `cargo xtask test`"]
fn threads_and_graphs_match_the_host() -> rocmkit::Result<()> {
    let seed = setting("ROCMKIT_TEST_STRESS_SEED").unwrap_or(0);
    let seconds = setting("ROCMKIT_TEST_STRESS_SECONDS");
    // The harness shows this if the test fails.
    println!("ROCMKIT_TEST_STRESS_SEED={seed}");
    // SAFETY: this is the only test of its process, and it has started no thread.
    unsafe { env::set_var("ROCMKIT_SIM_STRICT_CAPTURE", "1") };
    miopen::set_up();
    rocmkit::hip::set_wait_limit(PATIENCE);

    let (device, mut random) = (support::device(), Random(seed));
    let (shared, own) = Shared::new(&device, &mut random, THREADS)?;
    let (start, steps, failed) = (Instant::now(), AtomicU64::new(0), AtomicBool::new(false));
    let goes_on = |step| match seconds {
        Some(seconds) => start.elapsed().as_secs() < seconds,
        None => step < STEPS,
    };
    let run = |mut worker: Worker, mut pauses: Random| {
        rocmkit::sim::set_seed(pauses.next())?;
        // On few cores, threads would otherwise seldom change places inside an operation.
        let pause = |_: &str| {
            if pauses.below(8) == 0 {
                thread::sleep(Duration::from_micros(50));
            }
        };
        interrupt::observe(pause, || {
            let mut mine = (0..).take_while(|&step| goes_on(step) && !failed.load(Relaxed));
            mine.try_for_each(|_| worker.step().map(|()| _ = steps.fetch_add(1, Relaxed)))
        })
    };
    thread::scope(|threads| {
        let spawn = |own| {
            let (worker, pauses) = (
                Worker::new(&shared, own, Random(random.next())),
                Random(random.next()),
            );
            let run = &run;
            threads.spawn(move || run(worker, pauses))
        };
        let mut running = Vec::from_iter(own.into_iter().map(spawn));
        let mut progress = (0, Instant::now());
        while !running.is_empty() {
            thread::sleep(Duration::from_millis(20));
            for ended in running.extract_if(.., |thread| thread.is_finished()) {
                // A panic has printed its own message.
                let outcome = ended
                    .join()
                    .map(|result| result.inspect_err(|error| println!("{error:?}")));
                failed.fetch_or(!matches!(outcome, Ok(Ok(()))), Relaxed);
            }
            if progress.0 != steps.load(Relaxed) {
                progress = (steps.load(Relaxed), Instant::now());
            } else if progress.1.elapsed() > PATIENCE {
                // The threads cannot be joined, and the harness would never show what it captured.
                let text = format!("the stress test hangs with ROCMKIT_TEST_STRESS_SEED={seed}\n");
                let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
                process::abort();
            }
        }
    });
    assert!(!failed.into_inner(), "with ROCMKIT_TEST_STRESS_SEED={seed}");

    drop(shared);
    device.synchronize()?;
    let usage = rocmkit::sim::usage(device.ordinal())?;
    assert_eq!((usage.reports, usage.graphs, usage.queued), (0, 0, 0));
    println!("{steps:?} steps in {:.1?}", start.elapsed());
    Ok(())
}
