//! The least runtime that the interpreter needs: some allocations and a loaded image.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;
use object::LittleEndian as LE;
use object::elf::{FileHeader64, PT_LOAD, SHT_DYNSYM};
use object::read::elf::{FileHeader, ProgramHeader, Sym};
use rocmkit_sim::isa::{self, Dispatch, Memory, Outcome, Program, Region};

struct Allocation {
    words: Box<[AtomicU64]>,
    len: usize,
    writable: bool,
}

pub struct Device {
    pub program: Program,
    allocations: Vec<Allocation>,
    symbols: HashMap<String, u64>,
}

/// Allocation `index` starts a little before a multiple of 4 GiB, so that carries get tested.
fn base(index: usize) -> u64 {
    ((index as u64 + 1) << 36) - 256
}

// SAFETY: each region is the whole of a boxed slice of atomics, which lives as long as the device.
unsafe impl Memory for Device {
    fn region(&self, address: u64) -> Option<Region> {
        let index = (address.checked_add(256)? >> 36).checked_sub(1)? as usize;
        let Allocation {
            words,
            len,
            writable,
        } = self.allocations.get(index)?;
        let host = words.as_ptr().cast_mut().cast();
        let region = Region {
            base: base(index),
            len: *len as u64,
            host,
            writable: *writable,
        };
        (address - region.base < region.len).then_some(region)
    }
}

impl Device {
    /// A device with `image` loaded, whose symbols lie at the given offsets.
    pub fn new(image: &[u8], symbols: HashMap<String, u64>) -> Device {
        let mut device = Device {
            program: Program::new(),
            allocations: Vec::new(),
            symbols,
        };
        device.upload(image);
        device
    }

    pub fn load(elf: &[u8]) -> Device {
        let header = FileHeader64::<LE>::parse(elf).unwrap();
        let mut image = Vec::new();
        for segment in header.program_headers(LE, elf).unwrap() {
            if segment.p_type(LE) == PT_LOAD {
                let (start, data) = (segment.p_vaddr(LE) as usize, segment.data(LE, elf).unwrap());
                image.resize(start + segment.p_memsz(LE) as usize, 0);
                image[start..][..data.len()].copy_from_slice(data);
            }
        }
        let table = header
            .sections(LE, elf)
            .unwrap()
            .symbols(LE, elf, SHT_DYNSYM)
            .unwrap();
        let name =
            |symbol| String::from_utf8_lossy(table.symbol_name(LE, symbol).unwrap()).into_owned();
        Device::new(
            &image,
            table
                .iter()
                .map(|symbol| (name(symbol), symbol.st_value(LE)))
                .collect(),
        )
    }

    pub fn upload<T: Pod>(&mut self, data: &[T]) -> u64 {
        let len = size_of_val(data);
        let mut words = vec![0u64; len.div_ceil(8)];
        bytemuck::cast_slice_mut::<u64, u8>(&mut words)[..len]
            .copy_from_slice(bytemuck::cast_slice(data));
        let words = words.into_iter().map(AtomicU64::new).collect();
        self.allocations.push(Allocation {
            words,
            len,
            writable: true,
        });
        base(self.allocations.len() - 1)
    }

    pub fn download<T: Pod>(&self, address: u64) -> Vec<T> {
        let Allocation { words, len, .. } = &self.allocations[(address >> 36) as usize];
        let words: Vec<u64> = words
            .iter()
            .map(|word| word.load(Ordering::Relaxed))
            .collect();
        bytemuck::cast_slice(&bytemuck::cast_slice::<u64, u8>(&words)[..*len]).to_vec()
    }

    /// A launch in one dimension. Every argument takes eight bytes. The kernel gets no hidden
    /// arguments, and its own are read-only.
    pub fn dispatch(&mut self, kernel: &str, groups: u32, block: u32, args: &[u64]) -> Dispatch {
        let kernarg = self.upload(args);
        self.allocations.last_mut().unwrap().writable = false;
        Dispatch {
            descriptor: base(0) + self.symbols[&format!("{kernel}.kd")],
            kernarg,
            grid: [groups * block, 1, 1],
            block: [block, 1, 1],
            dynamic_lds: 0,
            dynamic_stack: 4096,
            seed: 1,
            step_budget: 1 << 32,
            cooperative: false,
            lenient_lds: false,
            in_step: false,
        }
    }

    pub fn try_run(&self, dispatch: &Dispatch) -> Outcome {
        isa::run(&self.program, dispatch, self)
    }

    #[track_caller]
    pub fn run(&self, dispatch: &Dispatch) -> Outcome {
        let outcome = self.try_run(dispatch);
        if let Some(fault) = &outcome.fault {
            panic!("{fault}");
        }
        outcome
    }
}

/// A xorshift generator, for inputs that are the same on every run.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }
}
