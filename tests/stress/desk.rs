//! A stream with a handle of every library, for all threads to share.

use rocmkit::miopen::Miopen;
use rocmkit::rocblas::Blas;
use rocmkit::rocfft::{Plan, Planar};
use rocmkit::rocrand::{Generator, HostGenerator};
use rocmkit::rocsolver::Solver;
use rocmkit::rocsparse::{Csr, Sparse};
use rocmkit::{Device, Result, Stream};
use std::sync::Mutex;

pub const FFT_LEN: usize = 16;
/// The rows of a sparse matrix whose row `i` has a 1 in column `i`, and a 2 in the next.
pub const SPARSE_ROWS: usize = 40;
const DRAW_LEN: usize = 64;

pub struct Desk {
    pub stream: Stream,
    pub blas: Blas,
    pub solver: Solver,
    pub sparse: Sparse,
    pub matrix: Csr<f32>,
    pub fft: Plan<Planar<f32>>,
    pub miopen: Miopen,
    generator: Generator,
    /// The same sequence on the host, and the parts of it that some thread is about to draw.
    expected: Mutex<(HostGenerator, Vec<Vec<u32>>)>,
}

impl Desk {
    pub fn new(device: &Device, seed: u64) -> Result<Self> {
        let stream = device.stream()?;
        let rows = SPARSE_ROWS as u32;
        let starts = Vec::from_iter((0..=rows).map(|row| 2 * row));
        let columns = Vec::from_iter((0..rows).flat_map(|row| [row, row + 1]));
        let values = [1.0, 2.0].repeat(SPARSE_ROWS);
        Ok(Self {
            blas: Blas::new(&stream)?,
            solver: Solver::new(&stream)?,
            sparse: Sparse::new(&stream)?,
            matrix: Csr::new(
                &stream,
                SPARSE_ROWS,
                SPARSE_ROWS + 1,
                &starts,
                &columns,
                &values,
            )?,
            fft: Plan::<Planar<f32>>::forward(&stream, FFT_LEN)?,
            miopen: Miopen::new(&stream)?,
            generator: Generator::new(&stream, seed)?,
            expected: Mutex::new((HostGenerator::new(seed)?, Vec::new())),
            stream,
        })
    }

    /// Each draw must get the next part of the sequence whole, and no two the same part.
    pub fn draw(&self, reader: &Stream) -> Result<()> {
        let (mut part, mut expected) = (vec![0; DRAW_LEN], self.expected.lock().unwrap());
        expected.0.integers(&mut part)?;
        expected.1.push(part);
        drop(expected);

        let mut drawn = reader.alloc::<u32>(DRAW_LEN)?;
        self.generator.integers(&mut drawn)?;
        let drawn = reader.download(&drawn)?;
        let due = &mut self.expected.lock().unwrap().1;
        let place = due.iter().position(|part| *part == drawn);
        due.swap_remove(place.expect("rocRAND gave numbers that were not due"));
        Ok(())
    }
}
