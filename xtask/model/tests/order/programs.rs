//! Random programs that safe Rust could be: three threads share streams, buffers and graphs.

use crate::ErrorKind;
use crate::api::{Access, Buffer, Graph, Pool, Stream, group};
use crate::device::Gpu;
use crate::explore::{SCHEDULES, check_times, together};
use crate::order::Mode;
use shuttle::rand::{Rng, thread_rng};
use shuttle::sync::RwLock;
use std::sync::{Arc, Mutex};

const STEPS: usize = 5;

fn below(bound: usize) -> usize {
    thread_rng().gen_range(0..bound)
}

/// A place whose value any thread may take a share of, or replace.
struct Slot<T>(Mutex<Arc<T>>);

impl<T> Slot<T> {
    fn new(value: T) -> Self {
        Self(Mutex::new(Arc::new(value)))
    }

    fn get(&self) -> Arc<T> {
        self.0.lock().unwrap().clone()
    }

    fn set(&self, value: T) {
        // A drop lets other threads run, so it comes after the lock.
        let _old = std::mem::replace(&mut *self.0.lock().unwrap(), Arc::new(value));
    }
}

/// A buffer, with a lock for each half that stands for Rust's borrows.
struct Shared(Buffer, [RwLock<()>; 2]);

impl Shared {
    fn new(buffer: Buffer) -> Self {
        Self(buffer, Default::default())
    }

    /// Borrows half 0, half 1 or, given 2, the whole.
    fn borrow(&self, part: usize, work: impl FnOnce(&Buffer, Mode)) {
        let (buffer, locks) = match part {
            2 => (self.0.clone(), &self.1[..]),
            _ => (self.0.halves()[part].clone(), &self.1[part..=part]),
        };
        if below(2) == 0 {
            let _borrows: Vec<_> = locks.iter().map(|lock| lock.read().unwrap()).collect();
            work(&buffer, Mode::Read);
        } else {
            let _borrows: Vec<_> = locks.iter().map(|lock| lock.write().unwrap()).collect();
            work(&buffer, Mode::Write);
        }
    }
}

struct Program {
    gpu: &'static Gpu,
    pool: Pool,
    /// Whether the second buffer begins as a page.
    has_page: bool,
    streams: [Slot<Stream>; 3],
    buffers: [Slot<Shared>; 2],
    graphs: [Slot<Option<Graph>>; 2],
}

impl Program {
    /// Borrows a part of one buffer, or of each.
    fn with_accesses(&self, work: impl FnOnce(&[Access])) {
        let [x, y] = [0, 1].map(|index| self.buffers[index].get());
        match below(4) {
            0 => x.borrow(below(3), |x, first| {
                y.borrow(below(3), |y, second| {
                    work(&[x.access(first), y.access(second)])
                })
            }),
            1 => y.borrow(below(3), |y, mode| work(&[y.access(mode)])),
            _ => x.borrow(below(3), |x, mode| work(&[x.access(mode)])),
        }
    }

    fn step(&self) {
        let (slot, graph) = (&self.streams[below(3)], &self.graphs[below(2)]);
        let (stream, buffer) = (slot.get(), &self.buffers[below(2)]);
        match below(16) {
            0..4 => self.with_accesses(|all| _ = [stream.launch(all), stream.launch(all)]),
            4 => self.with_accesses(|all| stream.submit(2, all).unwrap()),
            5 => self.with_accesses(|all| stream.sort(all)),
            6 => self.with_accesses(|all| group(&[(&stream, all)])),
            7 => self.with_accesses(|all| graph.set(Some(Graph::capture(all)))),
            8..12 => {
                if let Some(Err(error)) = (*graph.get()).as_ref().map(|it| it.launch(&stream)) {
                    assert_eq!(
                        error.kind,
                        ErrorKind::InvalidArgument,
                        "only a loan refuses"
                    );
                }
            }
            12 if self.has_page => self.with_accesses(|all| stream.submit(1, all).unwrap()),
            12 => (buffer.get()).borrow(2, |whole, mode| whole.on_host(mode, || {})),
            13 => buffer.set(Shared::new(Buffer::pooled(self.gpu, &self.pool))),
            14 => slot.set(Stream::new(self.gpu)),
            _ => stream.0.synchronize().unwrap(),
        }
    }
}

#[test]
fn random_programs_have_no_fault_and_no_deadlock() {
    check_times(5 * SCHEDULES, |gpu| {
        let pool = Pool::default();
        let has_page = below(3) == 0;
        let second = if has_page { Buffer::page } else { Buffer::new };
        let buffers = [Buffer::pooled(gpu, &pool), second(gpu)];
        let program = Program {
            gpu,
            pool,
            has_page,
            streams: [(); 3].map(|()| Slot::new(Stream::new(gpu))),
            buffers: buffers.map(|buffer| Slot::new(Shared::new(buffer))),
            graphs: [None, None].map(Slot::new),
        };
        program.with_accesses(|all| program.graphs[0].set(Some(Graph::capture(all))));
        let thread = || (0..STEPS).for_each(|_| program.step());
        together(&[&thread, &thread, &thread]);
        // The streams are alive, so nothing but the records makes these wait.
        drop((program.graphs, program.buffers));
    });
}
