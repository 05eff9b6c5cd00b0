//! Streams, buffers and graphs, which call the protocol as rocmkit's own do.
//!
//! Nothing here checks borrows. A scenario must do only what safe Rust could: no two threads use
//! the same cells at once if either writes, unless by launching a graph.

use crate::Result;
use crate::device::{Gpu, Touch, call, state};
use crate::order::gate::{self, Holder, Key};
use crate::order::{self, Mode, Pending, Queue, Usage};
use std::sync::{Arc, Mutex};

/// Memory whose buffers are gone, with the work that may still use it.
pub type Pool = Arc<Mutex<Vec<(u64, Pending)>>>;

struct Allocation {
    usage: Usage,
    cells: u64,
    /// With none, the memory is freed.
    pool: Option<Pool>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Some(pool) = &self.pool {
            let pending = self.usage.pending(Mode::Write);
            pool.lock().unwrap().push((self.cells, pending));
        } else if self.usage.settle() {
            call().free(self.cells);
        }
    }
}

/// Some cells of an allocation.
#[derive(Clone)]
pub struct Buffer(Arc<Allocation>, u64);

#[derive(Clone)]
pub struct Access(Buffer, Mode);

impl Buffer {
    fn of(usage: Usage, cells: u64, pool: Option<Pool>) -> Self {
        Self(Arc::new(Allocation { usage, cells, pool }), cells)
    }

    pub fn new(gpu: &'static Gpu) -> Self {
        let cells = state().allocate();
        Self::of(Usage::new(gpu), cells, None)
    }

    /// Memory whose every use is followed by a checkpoint. It is never lent to the host.
    pub fn page(gpu: &'static Gpu) -> Self {
        let cells = state().allocate();
        Self::of(Usage::of_page(gpu, Pending::default()), cells, None)
    }

    /// All the pool's memory as one buffer, or new memory if it has none.
    pub fn pooled(gpu: &'static Gpu, pool: &Pool) -> Self {
        let mut blocks = std::mem::take(&mut *pool.lock().unwrap());
        let last = blocks.pop();
        let (mut cells, mut pending) =
            last.unwrap_or_else(|| (state().allocate(), Pending::default()));
        for (more_cells, more_pending) in blocks {
            cells |= more_cells;
            pending.merge(more_pending);
        }
        Self::of(Usage::after(gpu, pending), cells, Some(pool.clone()))
    }

    /// Two parts with no cell in common, which share one record.
    pub fn halves(&self) -> [Self; 2] {
        let first = 1 << self.1.trailing_zeros();
        [first, self.1 ^ first].map(|cells| Self(self.0.clone(), cells))
    }

    pub fn access(&self, mode: Mode) -> Access {
        Access(self.clone(), mode)
    }

    pub fn read(&self) -> Access {
        self.access(Mode::Read)
    }

    pub fn write(&self) -> Access {
        self.access(Mode::Write)
    }

    /// Lends the memory to the host while `work` runs.
    pub fn on_host(&self, mode: Mode, work: impl FnOnce()) {
        let _loan = self.0.usage.lend(mode).unwrap();
        call().begin_loan(Touch(self.1, mode));
        work();
        call().end_loan(Touch(self.1, mode));
    }
}

pub fn uses(accesses: &[Access]) -> impl Iterator<Item = (&Usage, Mode)> + Clone {
    (accesses.iter()).map(|Access(buffer, mode)| (&buffer.0.usage, *mode))
}

pub struct Stream(pub Arc<Queue>);

impl Drop for Stream {
    fn drop(&mut self) {
        assert!(self.0.retire());
        call().destroy_stream(self.0.raw());
    }
}

impl Stream {
    pub fn new(gpu: &'static Gpu) -> Self {
        let raw = state().create_stream();
        Self(Arc::new(Queue::new(gpu, raw)))
    }

    /// Enqueues a kernel with no regard for the protocol.
    pub fn raw_kernel(&self, unit: usize, accesses: &[Access]) {
        let touches: Vec<_> = accesses.iter().map(|a| Touch(a.0.1, a.1)).collect();
        call().kernel(self.0.raw(), unit, &touches);
    }

    /// One submit of so many kernels, as a call of a library is.
    pub fn submit(&self, kernels: usize, accesses: &[Access]) -> Result<()> {
        let unit = state().new_unit();
        order::enqueue(&self.0, uses(accesses), Holder::Submit, || {
            (0..kernels).for_each(|_| self.raw_kernel(unit, accesses));
            Ok(())
        })
    }

    fn launch_in(&self, unit: usize, accesses: &[Access]) -> Result<Way> {
        let are_cleared = || uses(accesses).all(|(usage, mode)| usage.is_cleared(&self.0, mode));
        let kernel = || self.raw_kernel(unit, accesses);
        if order::enqueue_if_cleared(&self.0, are_cleared, kernel).is_some() {
            return Ok(Way::Short);
        }
        order::enqueue(&self.0, uses(accesses), Holder::Library, || {
            kernel();
            Ok(Way::Long)
        })
    }

    /// One kernel's launch.
    pub fn launch(&self, accesses: &[Access]) -> Way {
        let unit = state().new_unit();
        self.launch_in(unit, accesses).unwrap()
    }

    /// Two launches as one unit, of which the second trusts what the first saw.
    pub fn sort(&self, accesses: &[Access]) {
        let _inside = order::unit(uses(accesses), Holder::Library).unwrap();
        let unit = state().new_unit();
        for _ in 0..2 {
            self.launch_in(unit, accesses).unwrap();
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Way {
    Short,
    Long,
}

/// An `Operation` of the user's that claims on each stream in turn, and enqueues on all at its end.
pub fn group(parts: &[(&Stream, &[Access])]) {
    let mut inside = Vec::new();
    for (stream, accesses) in parts {
        let keys = uses(accesses).map(|(usage, mode)| Key::new(usage, mode));
        inside.push(gate::operation(keys, Holder::User).unwrap());
        order::claim(&stream.0, uses(accesses)).unwrap();
    }
    let unit = state().new_unit();
    for (stream, accesses) in parts {
        stream.raw_kernel(unit, accesses);
    }
    for (stream, accesses) in parts {
        order::finish(&stream.0, uses(accesses)).unwrap();
    }
}

/// How a graph is launched.
#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Gated,
    /// As in 0.1.0: claim, enqueue, claim again. The graph is never announced, so nothing that uses
    /// its memory goes through the gate.
    Ungated,
}

/// Two nodes, each of which uses all that the graph holds.
pub struct Graph {
    /// The last is the executable graph itself, which each launch writes.
    accesses: Vec<Access>,
    protocol: Protocol,
}

impl Graph {
    pub fn capture(held: &[Access]) -> Self {
        Self::capture_for(Protocol::Gated, held)
    }

    pub fn capture_for(protocol: Protocol, held: &[Access]) -> Self {
        if protocol == Protocol::Gated {
            uses(held).for_each(|(usage, mode)| usage.add_graph(mode));
        }
        let exec = Buffer::new(held[0].0.0.usage.gpu);
        let accesses = held.iter().cloned().chain([exec.write()]).collect();
        Self { accesses, protocol }
    }

    pub fn launch(&self, stream: &Stream) -> Result<()> {
        if self.protocol == Protocol::Ungated {
            return stream.submit(2, &self.accesses);
        }
        let keys = uses(&self.accesses).map(|(usage, mode)| Key::new(usage, mode));
        let mut keys: Vec<_> = keys.collect();
        keys.sort_unstable();
        let unit = state().new_unit();
        order::launch_graph(&stream.0, &keys, uses(&self.accesses), || {
            (0..2).for_each(|_| stream.raw_kernel(unit, &self.accesses));
            Ok(())
        })
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        drop(self.accesses.pop());
        if self.protocol == Protocol::Gated {
            uses(&self.accesses).for_each(|(usage, mode)| usage.remove_graph(mode));
        }
    }
}
