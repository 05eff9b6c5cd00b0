//! A model of the sizes that PyTorch's caching allocator holds, with its default settings, on a
//! device that never fills.
//!
//! Its rules are those of `c10/cuda/CUDACachingAllocator.cpp`. Where PyTorch leaves a choice, the
//! model takes the one that holds less: all graphs share one pool, the cache is emptied before each
//! capture, and a block that another stream has used is free as soon as it is dropped.

use crate::traces::{MIB, Step, Trace};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Requests up to this size have segments of their own.
const SMALL: usize = MIB;
const GRAIN: usize = 512;

/// A free block serves only requests with the same owner, on the same side of [`SMALL`].
type Class = (Owner, bool);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Stream(usize),
    Graphs,
}

#[derive(Default)]
struct Model {
    /// The class, size and address of each free block, so that the best fit comes first.
    by_size: BTreeSet<(Class, usize, usize)>,
    /// The end of each free block, by its address.
    by_address: BTreeMap<usize, usize>,
    /// The same for segments. A gap follows each, so blocks that touch are of one segment.
    segments: BTreeMap<usize, usize>,
    buffers: Vec<(Class, Range<usize>)>,
    next_address: usize,
    reserved: usize,
    peak_reserved: usize,
}

/// The most bytes that PyTorch would hold.
pub fn peak_reserved(trace: &Trace) -> usize {
    let mut model = Model::default();
    model.run(&trace.steps, Owner::Stream(0));
    model.peak_reserved
}

impl Model {
    fn run(&mut self, steps: &[Step], mut owner: Owner) {
        for step in steps {
            match step {
                Step::On(stream) => owner = Owner::Stream(*stream),
                Step::Alloc(bytes) => self.alloc(owner, bytes.next_multiple_of(GRAIN)),
                Step::Free(id) => self.free(self.buffers[*id].clone()),
                Step::Capture(steps) => {
                    self.empty_cache();
                    self.run(steps, Owner::Graphs);
                }
                Step::Use(_) | Step::Warm => {}
            }
        }
    }

    fn alloc(&mut self, owner: Owner, size: usize) {
        let class = (owner, size <= SMALL);
        let fit = self.by_size.range((class, size, 0)..).next();
        let mut block = match fit.filter(|fit| fit.0 == class) {
            Some(&(_, _, address)) => self.take(class, address),
            None => self.new_segment(size),
        };
        let least_rest = if size <= SMALL { GRAIN } else { SMALL + 1 };
        if block.len() - size >= least_rest {
            self.free((class, block.start + size..block.end));
            block.end = block.start + size;
        }
        self.buffers.push((class, block));
    }

    fn new_segment(&mut self, request: usize) -> Range<usize> {
        let size = match request {
            ..=SMALL => 2 * MIB,
            _ if request < 10 * MIB => 20 * MIB,
            _ => request.next_multiple_of(2 * MIB),
        };
        let segment = self.next_address..self.next_address + size;
        self.next_address = segment.end + GRAIN;
        self.segments.insert(segment.start, segment.end);
        self.reserved += size;
        self.peak_reserved = self.peak_reserved.max(self.reserved);
        segment
    }

    fn take(&mut self, class: Class, address: usize) -> Range<usize> {
        let end = self.by_address.remove(&address).expect("the block is free");
        self.by_size.remove(&(class, end - address, address));
        address..end
    }

    fn free(&mut self, (class, mut block): (Class, Range<usize>)) {
        if let Some((&start, &end)) = self.by_address.range(..block.start).next_back()
            && end == block.start
        {
            block.start = self.take(class, start).start;
        }
        if self.by_address.contains_key(&block.end) {
            block.end = self.take(class, block.end).end;
        }
        self.by_address.insert(block.start, block.end);
        self.by_size.insert((class, block.len(), block.start));
    }

    /// Gives back the streams' segments that are wholly free.
    fn empty_cache(&mut self) {
        for (class, size, address) in self.by_size.clone() {
            if class.0 != Owner::Graphs && self.segments.get(&address) == Some(&(address + size)) {
                self.take(class, address);
                self.segments.remove(&address);
                self.reserved -= size;
            }
        }
    }
}
