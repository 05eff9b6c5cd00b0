//! The core of a tensor library on rocmkit: storage that views share, strided kernels that are
//! chosen at run time, and a paged cache on two streams. `docs/tensors.md` walks through it.
//!
//! ```text
//! cargo xtask run --example tensor
//! ```

use bytemuck::{Pod, Zeroable};
use rocmkit::hip::{DynArgs, DynKernel};
use rocmkit::{
    Buffer, Device, Error, ErrorKind, In, Kernel, Launch, Len, Out, Result, Slice, Stream,
};
use std::collections::HashMap;
use std::ops::{AddAssign, MulAssign};
use std::rc::Rc;

/// A stream, and the kernels that run on it.
pub struct Backend {
    stream: Stream,
    binary: HashMap<(&'static str, &'static str), DynKernel>,
    gather: Kernel<(Out<u8>, In<u64>, Len, Len)>,
}

impl Backend {
    /// Loads the kernels onto `device`.
    pub fn new(device: &Device) -> Result<Rc<Self>> {
        let module = device.load(include_bytes!("../kernels/examples/tensor.co"))?;
        let mut binary = HashMap::new();
        for op in ["add", "mul", "copy"] {
            for dtype in [f32::NAME, u32::NAME] {
                binary.insert((op, dtype), module.dyn_kernel(&format!("{op}_{dtype}"))?);
            }
        }
        let (stream, gather) = (device.stream()?, module.kernel("gather")?);
        Ok(Rc::new(Self {
            stream,
            binary,
            gather,
        }))
    }
}

/// An element type that the kernels exist for.
trait Element: Pod {
    const NAME: &'static str;
}

impl Element for f32 {
    const NAME: &'static str = "f32";
}

impl Element for u32 {
    const NAME: &'static str = "u32";
}

/// The size of every [`Element`].
const WORD: usize = 4;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Strides([u32; 2]);

/// A view of a matrix. Clones share its storage, and `Rc` keeps them all on one thread.
#[derive(Clone)]
struct Tensor {
    backend: Rc<Backend>,
    storage: Rc<Buffer<u8>>,
    dtype: &'static str,
    shape: [u32; 2],
    strides: Strides,
}

fn check(holds: bool, fault: &str) -> Result<()> {
    holds
        .then_some(())
        .ok_or_else(|| Error::new(ErrorKind::InvalidArgument, fault))
}

fn elements([rows, columns]: [u32; 2]) -> usize {
    rows as usize * columns as usize
}

impl Tensor {
    /// A row-major matrix whose elements are not set.
    fn empty(backend: &Rc<Backend>, dtype: &'static str, shape: [u32; 2]) -> Result<Self> {
        let storage = Rc::new(backend.stream.alloc::<u32>(elements(shape))?.cast()?);
        let (backend, strides) = (backend.clone(), Strides([shape[1], 1]));
        Ok(Self {
            backend,
            storage,
            dtype,
            shape,
            strides,
        })
    }

    fn new<T: Element>(backend: &Rc<Backend>, values: &[T], shape: [u32; 2]) -> Result<Self> {
        let tensor = Self::empty(backend, T::NAME, shape)?;
        // SAFETY: nothing else has the storage yet.
        let storage = unsafe { tensor.storage.as_slice().assume_exclusive() };
        backend.stream.upload_into(values, storage.cast()?)?;
        Ok(tensor)
    }

    fn transposed(&self) -> Self {
        let ([rows, columns], Strides([row, column])) = (self.shape, self.strides);
        let (shape, strides) = ([columns, rows], Strides([column, row]));
        Self {
            shape,
            strides,
            ..self.clone()
        }
    }

    /// A row-major copy.
    fn packed(&self) -> Result<Self> {
        let packed = Self::empty(&self.backend, self.dtype, self.shape)?;
        packed.binary("copy", self, self)?;
        Ok(packed)
    }

    /// `self = op(self, other)`, which every view of the storage sees.
    fn update(&self, op: &'static str, other: &Self) -> Result<()> {
        if Rc::ptr_eq(&self.storage, &other.storage) && self.strides != other.strides {
            // One thread would write an element while another reads it.
            return self.binary(op, self, &other.packed()?);
        }
        self.binary(op, self, other)
    }

    fn binary(&self, op: &'static str, a: &Self, b: &Self) -> Result<()> {
        let is_alike = |other: &Self| (other.shape, other.dtype) == (self.shape, self.dtype);
        check(
            is_alike(a) && is_alike(b),
            "the tensors differ in shape or type",
        )?;
        // SAFETY: `Rc` keeps other threads from the storage, and only our own kernel gets it twice.
        let out = unsafe { self.storage.as_slice().assume_exclusive() };
        let mut args = DynArgs::new();
        args.output(out).value(self.strides);
        args.input(&*a.storage).value(a.strides);
        args.input(&*b.storage).value(b.strides);
        args.value(self.shape[0]).value(self.shape[1]);
        let Backend { stream, binary, .. } = &*self.backend;
        // SAFETY: each view's shape and strides stay within its storage. Where the output is also an
        // input, the strides are the same, so each thread has its element to itself.
        unsafe {
            binary[&(op, self.dtype)].launch(stream, Launch::elements(elements(self.shape)), &args)
        }
    }

    fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        check(self.dtype == T::NAME, "the tensor has another type")?;
        (self.backend.stream).download(self.packed()?.storage.as_slice().cast()?)
    }
}

impl AddAssign<&Tensor> for Tensor {
    fn add_assign(&mut self, other: &Tensor) {
        self.update("add", other).expect("`+=` failed");
    }
}

impl MulAssign<&Tensor> for Tensor {
    fn mul_assign(&mut self, other: &Tensor) {
        self.update("mul", other).expect("`*=` failed");
    }
}

/// The latest few matrices, one to a page. A second stream archives each page, beside other work.
struct Cache {
    pages: Vec<Buffer<u8>>,
    archive: Vec<Buffer<u8>>,
    copier: Stream,
    count: usize,
}

impl Cache {
    fn new(backend: &Backend, page_len: usize, pages: usize, archived: usize) -> Result<Self> {
        let (stream, bytes) = (&backend.stream, page_len * WORD);
        Ok(Self {
            pages: stream.zeros(pages * bytes)?.into_pages(bytes)?,
            archive: stream.zeros(archived * bytes)?.into_pages(bytes)?,
            copier: stream.device().stream()?,
            count: 0,
        })
    }

    /// Replaces the oldest page. On the device, that waits for the archiving of that page alone.
    fn push(&mut self, tensor: &Tensor) -> Result<()> {
        let (page, slot) = (
            self.count % self.pages.len(),
            self.count % self.archive.len(),
        );
        (tensor.backend.stream).copy(&*tensor.packed()?.storage, &mut self.pages[page])?;
        self.copier
            .copy(&self.pages[page], &mut self.archive[slot])?;
        self.count += 1;
        Ok(())
    }

    /// The latest `count` pages as the rows of a matrix, oldest first, through a table of pointers.
    fn latest(&self, backend: &Rc<Backend>, count: usize) -> Result<Tensor> {
        check(
            count <= self.count.min(self.pages.len()),
            "too few pages are kept",
        )?;
        let pages =
            (self.count - count..self.count).map(|n| self.pages[n % self.pages.len()].as_slice());
        let table = Vec::from_iter(pages.clone().map(|page| page.as_raw() as u64));
        let accesses = Vec::from_iter(pages.map(|page: Slice<u8>| page.access()));
        let (stream, words) = (&backend.stream, self.pages[0].len() / WORD);
        let table = stream.upload(&table)?;
        let rows = Tensor::empty(backend, f32::NAME, [count as u32, words as u32])?;
        // SAFETY: nothing else has the rows yet. The kernel writes all of them, and reads `words`
        // words of each page in the table, all of which are declared.
        unsafe {
            let args = (
                rows.storage.as_slice().assume_exclusive(),
                &table,
                words,
                count,
            );
            (backend.gather).launch_using(
                stream,
                Launch::elements(count * words),
                args,
                &accesses,
            )?;
        }
        Ok(rows)
    }
}

/// A small recurrence, with a history of its states.
pub struct Model {
    state: Tensor,
    cache: Cache,
    window: Option<Tensor>,
}

impl Model {
    /// A model whose state is 2 by 2.
    pub fn new(backend: &Rc<Backend>) -> Result<Self> {
        let state = Tensor::new(backend, &[0f32; 4], [2, 2])?;
        let (cache, window) = (Cache::new(backend, 4, 3, 8)?, None);
        Ok(Self {
            state,
            cache,
            window,
        })
    }

    /// Enqueues `state = (input + inputᵀ)² + state`. The host waits for nothing.
    pub fn step(&mut self, input: [f32; 4]) -> Result<()> {
        let backend = self.state.backend.clone();
        let mut x = Tensor::new(&backend, &input, [2, 2])?;
        x += &x.transposed();
        x *= &x.clone();
        self.state += &x;
        self.cache.push(&self.state)?;
        self.window = Some(self.cache.latest(&backend, self.cache.count.min(2))?);
        Ok(())
    }

    /// Waits for the last two states.
    pub fn window(&self) -> Result<Vec<f32>> {
        self.window.as_ref().map_or(Ok(Vec::new()), Tensor::to_vec)
    }

    /// Waits for the archived copy of the state after this step, which is one of the last eight.
    pub fn archived(&self, step: usize) -> Result<Vec<f32>> {
        let Cache {
            archive, copier, ..
        } = &self.cache;
        copier.download(archive[step % archive.len()].as_slice().cast()?)
    }
}

fn main() -> Result<()> {
    let backend = Backend::new(&Device::new(0)?)?;
    let mut counts = Tensor::new(&backend, &[1u32, 2, 3, 4, 5, 6], [2, 3])?;
    let view = counts.transposed();
    counts *= &counts.clone();
    println!(
        "squares, through a transposed view: {:?}",
        view.to_vec::<u32>()?
    );

    let mut model = Model::new(&backend)?;
    for step in 0..5 {
        model.step([step as f32, 1.0, 2.0, 0.5])?;
    }
    println!("the last two states: {:?}", model.window()?);
    println!("the first, from the archive: {:?}", model.archived(0)?);
    Ok(())
}
