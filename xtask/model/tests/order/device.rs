//! A device that runs nothing, and knows which work is sure to come before which.
//!
//! Each stream has a vector clock: for every stream, how much of that one's work comes before its
//! own next piece. The host has one too, for the work that it has seen finish.

use crate::order::{Mode, StreamBits};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

#[derive(Default)]
pub struct Gpu {
    pub stream_bits: StreamBits,
}

impl Gpu {
    pub fn new() -> &'static Self {
        Box::leak(Box::default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Two pieces of work conflict, and could run at the same time.
    Unordered,
    /// Work that conflicts with an operation or a graph lies between two of its steps.
    Interleaved,
    /// The device could touch memory while the host has it.
    DuringLoan,
    /// The device could touch memory after it is freed.
    AfterFree,
    DestroyedStream,
}

/// A use of memory, which has a bit for each of its cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Touch(pub u64, pub Mode);

impl Touch {
    fn conflicts_with(self, other: Self) -> bool {
        self.0 & other.0 != 0 && self.1.max(other.1) == Mode::Write
    }
}

#[derive(Clone, Default)]
pub struct Clock(Vec<u32>);

impl Clock {
    fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours = (*ours).max(*theirs);
        }
    }

    fn is_after(&self, step: &Step) -> bool {
        self.0.get(step.stream) >= Some(&step.tick)
    }
}

/// What one kernel does to one range of memory.
struct Step {
    stream: usize,
    tick: u32,
    /// The operation or graph launch that it is part of.
    unit: usize,
    touch: Touch,
}

#[derive(Default)]
pub struct Device {
    /// Each stream's clock, and whether it is alive.
    streams: Vec<(Clock, bool)>,
    finished: Clock,
    steps: Vec<Step>,
    loans: Vec<Touch>,
    cells: u32,
    freed: u64,
    units: usize,
    pub faults: Vec<Fault>,
    /// How often a stream was made to wait for another.
    pub waits: usize,
    /// Set to make the next such wait fail.
    pub fails_next_wait: bool,
}

/// The state of the current execution. It must not be held while another thread could be chosen.
pub fn state() -> MutexGuard<'static, Device> {
    static DEVICE: std::sync::LazyLock<Mutex<Device>> = std::sync::LazyLock::new(Mutex::default);
    DEVICE.lock().unwrap_or_else(|poison| poison.into_inner())
}

/// Begins a call into the device, before which any other thread may run.
pub fn call() -> MutexGuard<'static, Device> {
    shuttle::thread::sleep(Duration::ZERO);
    state()
}

impl Device {
    fn check(&mut self, is_faulty: bool, fault: Fault) {
        self.faults.extend(is_faulty.then_some(fault));
    }

    pub fn create_stream(&mut self) -> usize {
        let clock = Clock(vec![0; self.streams.len() + 1]);
        self.streams.push((clock, true));
        self.streams.len() - 1
    }

    pub fn destroy_stream(&mut self, stream: usize) {
        self.streams[stream].1 = false;
    }

    fn clock(&mut self, stream: usize) -> &mut Clock {
        self.check(!self.streams[stream].1, Fault::DestroyedStream);
        let clock = &mut self.streams[stream].0;
        clock.join(&self.finished);
        clock
    }

    /// All that the stream has been given so far.
    pub fn record(&mut self, stream: usize) -> Clock {
        self.clock(stream).clone()
    }

    pub fn stream_waits(&mut self, stream: usize, recorded: &Clock) {
        self.waits += 1;
        self.clock(stream).join(recorded);
    }

    pub fn host_waits(&mut self, recorded: &Clock) {
        self.finished.join(recorded);
    }

    /// A number for kernels that nothing which conflicts may come between.
    pub fn new_unit(&mut self) -> usize {
        self.units += 1;
        self.units
    }

    pub fn kernel(&mut self, stream: usize, unit: usize, touches: &[Touch]) {
        self.clock(stream).0[stream] += 1;
        let clock = self.record(stream);
        for &touch in touches {
            let conflicts = |step: &Step| step.unit != unit && step.touch.conflicts_with(touch);
            let is_unordered = (self.steps.iter()).any(|s| conflicts(s) && !clock.is_after(s));
            self.check(is_unordered, Fault::Unordered);
            let mut since_first = self.steps.iter().skip_while(|step| step.unit != unit);
            let is_interleaved = since_first.any(conflicts);
            self.check(is_interleaved, Fault::Interleaved);
            let is_lent = self.loans.iter().any(|loan| loan.conflicts_with(touch));
            self.check(is_lent, Fault::DuringLoan);
            self.check(self.freed & touch.0 != 0, Fault::AfterFree);
            self.steps.push(Step {
                stream,
                tick: clock.0[stream],
                unit,
                touch,
            });
        }
    }

    /// Two new cells, so that a buffer has halves.
    pub fn allocate(&mut self) -> u64 {
        self.cells += 2;
        0b11 << (self.cells - 2)
    }

    fn is_in_flight(&self, touch: Touch) -> bool {
        (self.steps.iter()).any(|s| s.touch.conflicts_with(touch) && !self.finished.is_after(s))
    }

    pub fn free(&mut self, cells: u64) {
        let is_early = self.is_in_flight(Touch(cells, Mode::Write));
        self.check(is_early, Fault::AfterFree);
        self.freed |= cells;
    }

    pub fn begin_loan(&mut self, touch: Touch) {
        self.check(self.is_in_flight(touch), Fault::DuringLoan);
        self.loans.push(touch);
    }

    pub fn end_loan(&mut self, touch: Touch) {
        let index = self.loans.iter().position(|loan| *loan == touch);
        self.loans.swap_remove(index.unwrap());
    }
}
