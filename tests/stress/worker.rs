//! What the threads share, and the steps that each takes.

use crate::Random;
use crate::desk::Desk;
use crate::operations::{self, Operation};
use crate::source::{Buffers, Source, State};
use rocmkit::rocblas::Blas;
use rocmkit::rocsparse::Sparse;
use rocmkit::{Buffer, Device, Graph, Result, Stream};
use std::sync::{Arc, Mutex};

/// The keys that a thread sorts in place.
const OWN_KEYS: usize = 4200;

pub struct Shared {
    device: Device,
    desks: Vec<Desk>,
    /// Memory that every thread reads.
    inputs: Vec<(Source, Buffers)>,
    /// The graphs that write each thread's [`Own`] keys and scratch.
    intruders: Vec<(Source, Graph)>,
    /// Graphs that any thread may replay or replace. The last to use one drops it.
    recordings: [Mutex<Option<Arc<Recording>>>; 6],
}

/// Memory that one thread borrows mutably, and that other threads' graphs write all the same.
pub struct Own {
    index: usize,
    keys: Buffer<f32>,
    scratch: Buffer<u8>,
}

struct Recording {
    operation: &'static Operation,
    input: usize,
    graph: Graph,
    output: Buffer<f32>,
}

impl Shared {
    pub fn new(device: &Device, random: &mut Random, threads: usize) -> Result<(Self, Vec<Own>)> {
        let stream = device.stream()?;
        let mut shared = Self {
            device: device.clone(),
            desks: vec![
                Desk::new(device, random.next())?,
                Desk::new(device, random.next())?,
            ],
            inputs: vec![Source::new(&stream, random)?, Source::new(&stream, random)?],
            intruders: Vec::new(),
            recordings: Default::default(),
        };
        let mut own = Vec::new();
        for index in 0..threads {
            let (source, Buffers { a: keys, .. }) = Source::new(&stream, random)?;
            let mut scratch = stream.alloc(1 << 16)?;
            let scribble = stream.capture(|stream| stream.fill(&mut scratch, 1))?;
            shared.intruders.push((source, scribble));
            own.push(Own {
                index,
                keys,
                scratch,
            });
        }
        // Libraries compile and load their kernels on first use, which a capture may not do.
        for desk in &shared.desks {
            for operation in operations::ALL {
                shared.call(operation, desk, 0, &stream)?;
            }
        }
        Ok((shared, own))
    }

    fn call(
        &self,
        operation: &Operation,
        desk: &Desk,
        input: usize,
        reader: &Stream,
    ) -> Result<()> {
        let (source, buffers) = &self.inputs[input];
        let since = source.now();
        let output = (operation.device)(desk, buffers)?;
        let possible = source.possible(since);
        operation.check(&reader.download(&output)?, &possible);
        Ok(())
    }
}

pub struct Worker<'a> {
    shared: &'a Shared,
    own: Own,
    random: Random,
    /// Dropped with work still queued, when the thread takes another.
    stream: Stream,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared, own: Own, random: Random) -> Self {
        let stream = shared.desks[0].stream.clone();
        Self {
            shared,
            own,
            random,
            stream,
        }
    }

    pub fn step(&mut self) -> Result<()> {
        let (shared, random) = (self.shared, &mut self.random);
        let (desk, operation) = (random.pick(&shared.desks), random.pick(operations::ALL));
        let (input, slot) = (
            random.below(shared.inputs.len()),
            random.pick(&shared.recordings),
        );
        match random.below(100) {
            0..35 => shared.inputs[input].0.write(&self.stream, random),
            35..45 => {
                let (source, scribble) = random.pick(&shared.intruders);
                source.write(&self.stream, random)?;
                scribble.launch(&self.stream)
            }
            45..53 if operation.can_be_captured => {
                let buffers = &shared.inputs[input].1;
                let (graph, output) = desk
                    .stream
                    .capture_with(|_| (operation.device)(desk, buffers))?;
                let recording = Arc::new(Recording {
                    operation,
                    input,
                    graph,
                    output,
                });
                let replaced = slot.lock().unwrap().replace(recording);
                drop(replaced);
                Ok(())
            }
            45..75 => shared.call(operation, desk, input, &self.stream),
            75..87 => {
                let recording = slot.lock().unwrap().clone();
                recording.map_or(Ok(()), |recording| self.replay(&recording))
            }
            87..90 => self.sort_in_place(),
            90..93 => desk.draw(&self.stream),
            93..95 => shared.device.stream().map(|stream| self.stream = stream),
            95..97 => {
                self.stream = desk.stream.clone();
                Ok(())
            }
            97 => self.stream.synchronize(),
            // These wait for other threads' captures, or put their release off.
            _ => match random.below(4) {
                0 => Blas::new(&self.stream).map(drop),
                1 => Sparse::new(&self.stream).map(drop),
                2 => shared.device.pool().trim().map(drop),
                _ => shared.device.synchronize(),
            },
        }
    }

    /// Another thread may replay it before the download, and then sees a state no older than ours.
    fn replay(&self, recording: &Recording) -> Result<()> {
        let source = &self.shared.inputs[recording.input].0;
        let since = source.now();
        recording.graph.launch(&self.stream)?;
        let found = self.stream.download(&recording.output)?;
        recording.operation.check(&found, &source.possible(since));
        Ok(())
    }

    /// The keys end up as one state sorted, or as a state that a graph wrote afterwards.
    fn sort_in_place(&mut self) -> Result<()> {
        let (
            Own {
                index,
                keys,
                scratch,
            },
            stream,
        ) = (&mut self.own, &self.stream);
        let source = &self.shared.intruders[*index].0;
        let before = source.now();
        stream
            .sorter()
            .workspace(scratch)
            .sort(keys.slice_mut(..OWN_KEYS)?)?;
        let found = stream.download(keys.slice(..OWN_KEYS)?)?;
        let is_sorted = |state: &State| {
            let mut sorted = state.a[..OWN_KEYS].to_vec();
            sorted.sort_by(f32::total_cmp);
            found == sorted
        };
        let is_written = |state: &State| found == state.a[..OWN_KEYS];
        assert!(
            source.possible(before).into_iter().any(is_sorted)
                || source.written(before).into_iter().any(is_written),
            "a sort in place left keys that come from no possible state"
        );
        Ok(())
    }
}
