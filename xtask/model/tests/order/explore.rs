//! Running a scenario under many schedules.

use crate::device::{Device, Fault, Gpu, state};
use crate::order::gate::set_wait_limit;
use shuttle::scheduler::{PctScheduler, RandomScheduler};
use shuttle::{Config, Runner};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const SEED: u64 = 1151;
/// For each scenario and each of the two schedulers.
pub const SCHEDULES: usize = 300;
/// How many times as many `--full` tries.
const FULL: usize = 20;

pub trait Scenario: Fn(&'static Gpu) + Clone + Send + Sync + 'static {}

impl<F: Fn(&'static Gpu) + Clone + Send + Sync + 'static> Scenario for F {}

/// Hands the faults of each execution to `judge`. A deadlock panics, and prints its schedule.
fn explore(
    schedules: usize,
    scenario: impl Scenario,
    judge: impl Fn(Vec<Fault>) + Clone + Send + Sync + 'static,
) {
    // The gate and the device are statics, so executions take turns.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = (TURN.lock()).expect("an earlier scenario failed, and may have left the gate shut");
    let execution = move || {
        *state() = Device::default();
        // The gate reads the real clock, which must not decide anything.
        set_wait_limit(Duration::MAX);
        scenario(Gpu::new());
        let faults = std::mem::take(&mut state().faults);
        judge(faults);
    };
    let mut config = Config::new();
    config.silence_warnings = true;
    config.stack_size = 1 << 18;
    // The first switches threads all the time. The second does so rarely, which finds the faults
    // that need one thread to stand still for long.
    let often = RandomScheduler::new_from_seed(SEED, schedules);
    Runner::new(often, config.clone()).run(execution.clone());
    let rarely = PctScheduler::new_from_seed(SEED, 3, schedules);
    Runner::new(rarely, config).run(execution);
}

/// Fails if any schedule has a fault.
pub fn check(scenario: impl Scenario) {
    check_times(SCHEDULES, scenario);
}

pub fn check_times(schedules: usize, scenario: impl Scenario) {
    let is_full = std::env::var_os("ROCMKIT_TEST_FULL").is_some();
    let schedules = schedules * if is_full { FULL } else { 1 };
    explore(schedules, scenario, |faults| assert_eq!(faults, []));
}

/// For a scenario in which one thread runs at a time, so that it has one schedule.
pub fn check_alone(scenario: impl Scenario) {
    explore(1, scenario, |faults| assert_eq!(faults, []));
}

/// Fails unless some schedule has this fault.
pub fn find(fault: Fault, scenario: impl Scenario) {
    let found = Arc::new(Mutex::new(Vec::new()));
    let all = found.clone();
    explore(SCHEDULES, scenario, move |faults| {
        all.lock().unwrap().extend(faults)
    });
    let found = found.lock().unwrap();
    assert!(found.contains(&fault), "no {fault:?} among {found:?}");
}

/// Runs each on a thread of its own.
pub fn together(threads: &[&(dyn Fn() + Sync)]) {
    shuttle::thread::scope(|scope| {
        for thread in threads {
            scope.spawn(thread);
        }
    });
}

/// Lets the other threads run until they have ended or are blocked.
pub fn let_others_run() {
    (0..200).for_each(|_| shuttle::thread::yield_now());
}
