//! Seeded allocation traces in the manner of a serving engine, and their replay on a device.
//!
//! Sizes are those of an 8B model in 16-bit floats. Weights and arenas that never move are left
//! out, since they would flatter any allocator's ratio.

use rocmkit::{Buffer, Device, Result, Stream};
use std::mem;

pub const MIB: usize = 1 << 20;
/// The bytes of one token's keys in one layer, and of its keys and values in all.
const KEY_ROW: usize = 2048;
const CACHE_ROW: usize = 2 * 32 * KEY_ROW;
/// The bytes of one token's hidden state, and of its logits.
const HIDDEN_ROW: usize = 2 * 4096;
const LOGIT_ROW: usize = 4 * 128_256;

/// Buffers are numbered from 0, in the order of their allocation.
pub type Id = usize;

pub enum Step {
    /// Later steps are on the stream with this index.
    On(usize),
    /// Allocates so many bytes, and writes to them.
    Alloc(usize),
    /// Writes to a buffer.
    Use(Id),
    Free(Id),
    /// Records these steps as a graph that never runs beside another. They free all they allocate.
    Capture(Vec<Step>),
    /// The allocator has now seen what the rest of the trace is like.
    Warm,
}

#[derive(Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// The most bytes that are allocated at one time.
    pub peak_live: usize,
    streams: usize,
    sizes: Vec<usize>,
    live: usize,
    random: u64,
}

pub type Generator = fn(&mut Trace);

pub const TRACES: &[(&str, Generator)] = &[
    ("growing: 64 caches", growing_caches),
    ("growing: one cache", growing_cache),
    ("growing: 8 chats", growing_chats),
    ("batching: 4 streams", batching_on_streams),
    ("batching: paged", |trace| batching(trace, false)),
    ("batching: own caches", |trace| batching(trace, true)),
    ("random: 1 KiB-100 MiB", |trace| random(trace, 1024, 400)),
    ("random: 100 B-10 MiB", |trace| random(trace, 100, 5000)),
    ("streams: 32 in turn", streams_in_turn),
    ("graphs: largest first", |trace| {
        graphs(trace, (1..=32).rev())
    }),
    ("graphs: smallest first", |trace| graphs(trace, 1..=32)),
    ("graphs: 1 to 32 MiB", rising_temporaries),
];

impl Trace {
    pub fn new(generator: Generator) -> Self {
        let mut trace = Self {
            streams: 1,
            random: 1,
            ..Self::default()
        };
        generator(&mut trace);
        trace
    }

    /// A number below `end`.
    fn below(&mut self, end: usize) -> usize {
        self.random = (self.random.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        (self.random >> 33) as usize % end
    }

    /// A number from `least` to `factor` times that, whose logarithm is uniform.
    fn spread(&mut self, least: usize, factor: f64) -> usize {
        (least as f64 * factor.powf(self.below(1 << 20) as f64 / f64::from(1 << 20))) as usize
    }

    fn on(&mut self, stream: usize) {
        self.streams = self.streams.max(stream + 1);
        self.steps.push(Step::On(stream));
    }

    fn alloc(&mut self, bytes: usize) -> Id {
        self.live += bytes;
        self.peak_live = self.peak_live.max(self.live);
        self.steps.push(Step::Alloc(bytes));
        self.sizes.push(bytes);
        self.sizes.len() - 1
    }

    fn free(&mut self, buffers: impl IntoIterator<Item = Id>) {
        for id in buffers {
            self.live -= self.sizes[id];
            self.steps.extend([Step::Use(id), Step::Free(id)]);
        }
    }

    /// An operation that makes a new buffer from an old one, which is then dropped.
    fn replace(&mut self, buffer: &mut Id, bytes: usize) {
        let old = mem::replace(buffer, self.alloc(bytes));
        self.free([old]);
    }

    fn warm_if(&mut self, now: bool) {
        self.steps.extend(now.then_some(Step::Warm));
    }

    fn capture(&mut self, work: impl FnOnce(&mut Self)) {
        let start = self.steps.len();
        work(self);
        let inside = self.steps.split_off(start);
        self.steps.push(Step::Capture(inside));
    }

    /// A pass through the model, with logits for `rows` of the tokens. Layers are alike, so four
    /// stand for all.
    fn forward(&mut self, tokens: usize, rows: usize) {
        let tables = [4 * tokens, 8 * tokens, 512 * rows].map(|bytes| self.alloc(bytes));
        let hidden = tokens * HIDDEN_ROW;
        let mut residual = self.alloc(hidden);
        for _ in 0..4 {
            // Attention and then the feed-forward block: a norm, two steps and a projection each.
            for widths in [[6144, 4096], [2 * 14336, 14336]] {
                let mut x = self.alloc(hidden);
                for width in widths {
                    self.replace(&mut x, 2 * tokens * width);
                }
                self.replace(&mut x, hidden);
                self.replace(&mut residual, hidden);
                self.free([x]);
            }
        }
        self.replace(&mut residual, rows * HIDDEN_ROW);
        self.replace(&mut residual, rows * LOGIT_ROW);
        let (probabilities, sampled) = (self.alloc(rows * LOGIT_ROW), self.alloc(4 * rows));
        self.free([residual, probabilities, sampled].into_iter().chain(tables));
    }

    /// Runs the trace on rocmkit's pool, and calls `warm` at [`Step::Warm`]. It returns the
    /// streams, buffers and graphs that are left, since dropping those makes calls of its own.
    pub fn replay(&self, device: &Device, warm: &mut dyn FnMut()) -> Result<impl Sized + use<>> {
        let streams = (0..self.streams).map(|_| device.stream());
        let streams = streams.collect::<Result<Vec<_>>>()?;
        let shared = rocmkit::hip::GraphPool::new(device);
        let (mut stream, mut buffers, mut graphs) = (&streams[0], Vec::new(), Vec::new());
        for step in &self.steps {
            match step {
                Step::On(index) => stream = &streams[*index],
                Step::Warm => warm(),
                Step::Capture(steps) => {
                    let graph = shared.capture(stream, |stream| {
                        (steps.iter()).try_for_each(|step| apply(step, stream, &mut buffers))
                    })?;
                    graph.launch(stream)?;
                    graphs.push(graph);
                }
                _ => apply(step, stream, &mut buffers)?,
            }
        }
        Ok((streams, buffers, graphs))
    }
}

fn apply(step: &Step, stream: &Stream, buffers: &mut Vec<Option<Buffer<u8>>>) -> Result<()> {
    match *step {
        Step::Alloc(bytes) => buffers.push(Some(stream.zeros(bytes)?)),
        Step::Use(id) => stream.fill(buffers[id].as_mut().expect("it is live"), 1)?,
        Step::Free(id) => buffers[id] = None,
        _ => unreachable!("a capture holds only work on buffers"),
    }
    Ok(())
}

/// Each layer's keys and values, joined with one more token at each step.
fn growing_caches(trace: &mut Trace) {
    let mut caches = [(); 64].map(|()| trace.alloc(KEY_ROW));
    for tokens in 2..=4096 {
        trace.warm_if(tokens == 2048);
        for cache in &mut caches {
            trace.replace(cache, tokens * KEY_ROW);
        }
    }
}

/// The same with all layers in one buffer, so that no freed block is ever large enough again.
fn growing_cache(trace: &mut Trace) {
    let mut cache = trace.alloc(CACHE_ROW);
    for tokens in 2..=4096 {
        trace.warm_if(tokens == 2048);
        trace.replace(&mut cache, tokens * CACHE_ROW);
    }
}

/// Conversations that start and end at different times, with caches that grow between temporaries.
fn growing_chats(trace: &mut Trace) {
    let mut chats = [(); 8].map(|()| (0, 0, Vec::new()));
    for step in 0..3000 {
        trace.warm_if(step == 1500);
        for (tokens, end, caches) in &mut chats {
            if tokens == end {
                trace.free(caches.drain(..));
                *tokens = trace.spread(64, 64.0);
                *end = *tokens + trace.spread(16, 64.0);
                trace.forward(*tokens, 1);
                caches.extend([(); 16].map(|()| trace.alloc(*tokens * 4 * KEY_ROW)));
            }
            *tokens += 1;
            for cache in caches {
                trace.replace(cache, *tokens * 4 * KEY_ROW);
            }
        }
        trace.forward(8, 8);
    }
}

/// Steps of 1 to 8,192 tokens, which move to the next of four streams now and then.
fn batching_on_streams(trace: &mut Trace) {
    for step in 0..5000 {
        trace.warm_if(step == 2500);
        trace.on(step / 50 % 4);
        let tokens = 1 + trace.below(8192);
        let buffers = [4096, 6144, 14336, 14336].map(|width| trace.alloc(2 * tokens * width));
        trace.free(buffers);
    }
}

/// Continuous batching: requests join and leave at every step, and prompts are read in chunks.
/// Their keys and values are in a paged arena, or else in a buffer for each request.
fn batching(trace: &mut Trace, own_caches: bool) {
    const STEP_TOKENS: usize = 8192;
    const REQUESTS: usize = 256;
    let mut cache_room = if own_caches { 1 << 16 } else { 1 << 20 };
    // An engine starts by trying its largest step.
    trace.forward(STEP_TOKENS, REQUESTS);
    // Of each request: the tokens left to read, those left to write, their sum at first, its buffer.
    let (mut running, mut waiting) = (Vec::new(), Vec::new());
    for step in 0..6000 {
        trace.warm_if(step == 3000);
        // Quiet spells and bursts take turns.
        let arrivals = trace.below(if step / 250 % 2 == 0 { 9 } else { 32 }) / 8;
        for _ in 0..arrivals {
            waiting.push((trace.spread(32, 256.0), trace.spread(8, 128.0)));
        }
        while let Some(&(prompt, reply)) = waiting.first()
            && running.len() < REQUESTS
            && prompt + reply <= cache_room
        {
            waiting.remove(0);
            cache_room -= prompt + reply;
            let bytes = (prompt + reply) * if own_caches { CACHE_ROW } else { 4 };
            running.push((prompt, reply, prompt + reply, trace.alloc(bytes)));
        }
        let (mut tokens, mut rows) = (0, 0);
        for (prompt, reply, ..) in &mut running {
            let read = (*prompt).min((STEP_TOKENS - REQUESTS).saturating_sub(tokens));
            let written = usize::from(*prompt == read);
            (*prompt, *reply) = (*prompt - read, *reply - written);
            (tokens, rows) = (tokens + read.max(written), rows + written);
        }
        if tokens > 0 {
            trace.forward(tokens, rows.max(1));
        }
        for (.., length, buffer) in running.extract_if(.., |request| request.1 == 0) {
            cache_room += length;
            trace.free([buffer]);
        }
    }
}

/// `count` buffers with sizes over five orders of magnitude, of which a random one is replaced.
fn random(trace: &mut Trace, least: usize, count: usize) {
    let mut slots = vec![None; count];
    for step in 0..100_000 {
        trace.warm_if(step == 50_000);
        let (slot, bytes) = (trace.below(count), trace.spread(least, 1e5));
        trace.free(slots[slot]);
        slots[slot] = Some(trace.alloc(bytes));
    }
}

/// Each stream keeps a little state, makes a pass, and leaves its result for the next to use up.
fn streams_in_turn(trace: &mut Trace) {
    let (mut states, mut result) = ([None; 32], None);
    for step in 0..3200 {
        trace.warm_if(step == 1600);
        trace.on(step % 32);
        let (tokens, rows) = (1 + trace.below(4096), 1 + trace.below(64));
        trace.forward(tokens, rows);
        let state = states[step % 32].replace(trace.alloc(rows * HIDDEN_ROW));
        let used = result.replace(trace.alloc(tokens * HIDDEN_ROW));
        trace.free(state.into_iter().chain(used));
    }
}

/// A graph for each batch size up to 512, all with the same buffers for input and output.
fn graphs(trace: &mut Trace, sixteens: impl Iterator<Item = usize>) {
    let ends = [4 * 512, 512 * HIDDEN_ROW].map(|bytes| trace.alloc(bytes));
    for batch in sixteens.map(|count| 16 * count) {
        trace.capture(|trace| {
            trace.forward(batch, batch);
            trace.steps.extend(ends.map(Step::Use));
        });
    }
}

/// One graph with temporaries of 1 to 32 MiB, one at a time.
fn rising_temporaries(trace: &mut Trace) {
    trace.capture(|trace| {
        for size in 1..=32 {
            let temporary = trace.alloc(size * MIB);
            trace.free([temporary]);
        }
    });
}
