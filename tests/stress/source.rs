//! Device memory that graphs write, and the host's account of what it may hold.

use crate::Random;
use rocmkit::{Buffer, Graph, Result, Stream};
use std::sync::Mutex;

/// More than a sort or a prefix sum does in one kernel.
pub const LEN: usize = 6400;
const STATES: usize = 3;

/// What a graph leaves in two buffers. They are small whole numbers, so that sums are exact.
pub struct State {
    pub a: Vec<f32>,
    pub b: Vec<f32>,
}

pub struct Buffers {
    pub a: Buffer<f32>,
    pub b: Buffer<f32>,
}

/// A graph for each state of some [`Buffers`], which any thread may launch.
pub struct Source {
    states: Vec<State>,
    graphs: Vec<Graph>,
    history: Mutex<History>,
}

/// Launches in the order of the host. A state is gone once a launch that began after its own had
/// ended has ended too. Launches that overlap may have run in either order.
#[derive(Default)]
struct History {
    clock: u64,
    /// When the latest of the launches that have ended began.
    horizon: u64,
    running: [u32; STATES],
    ended: [u64; STATES],
}

/// The moment before an operation.
#[derive(Clone, Copy)]
pub struct Since {
    horizon: u64,
    clock: u64,
}

impl Source {
    pub fn new(stream: &Stream, random: &mut Random) -> Result<(Self, Buffers)> {
        let mut numbers = || Vec::from_iter((0..LEN).map(|_| random.below(17) as f32 - 8.0));
        let mut state = |_| {
            let (mut a, b) = (numbers(), numbers());
            // The first 4 x 4 matrix has a dominant diagonal, and so an inverse.
            (0..4).for_each(|row| a[5 * row] += 40.0);
            State { a, b }
        };
        let states = Vec::from_iter((0..STATES).map(&mut state));
        let (mut a, mut b) = (stream.alloc(LEN)?, stream.alloc(LEN)?);
        let graph = |state: &State| {
            let from = (stream.upload(&state.a)?, stream.upload(&state.b)?);
            stream.capture(|stream| {
                stream.copy(&from.0, &mut a)?;
                stream.copy(&from.1, &mut b)
            })
        };
        let source = Self {
            graphs: states.iter().map(graph).collect::<Result<_>>()?,
            states,
            history: Mutex::default(),
        };
        source.write(stream, random)?;
        Ok((source, Buffers { a, b }))
    }

    /// Launches one of the graphs.
    pub fn write(&self, stream: &Stream, random: &mut Random) -> Result<()> {
        let state = random.below(STATES);
        let mut history = self.history.lock().unwrap();
        history.clock += 1;
        history.running[state] += 1;
        let began = history.clock;
        drop(history);
        self.graphs[state].launch(stream)?;
        let mut history = self.history.lock().unwrap();
        history.clock += 1;
        history.running[state] -= 1;
        history.ended[state] = history.clock;
        history.horizon = history.horizon.max(began);
        Ok(())
    }

    pub fn now(&self) -> Since {
        let History { horizon, clock, .. } = *self.history.lock().unwrap();
        Since { horizon, clock }
    }

    /// The states that the buffers may have had at some time from then until now.
    pub fn possible(&self, since: Since) -> Vec<&State> {
        self.launched_after(since.horizon)
    }

    /// The states that a graph may have written from then until now.
    pub fn written(&self, since: Since) -> Vec<&State> {
        self.launched_after(since.clock)
    }

    fn launched_after(&self, time: u64) -> Vec<&State> {
        let history = self.history.lock().unwrap();
        let is_possible =
            |&state: &usize| history.running[state] > 0 || history.ended[state] > time;
        (0..STATES)
            .filter(is_possible)
            .map(|state| &self.states[state])
            .collect()
    }
}
