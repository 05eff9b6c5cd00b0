//! Checking a [`Transform`], and working out the memory that it touches. rocFFT checks none of this.

use super::Transform;
use super::element::{Form, Kind};
use crate::error::{ensure, invalid};
use crate::{Error, ErrorKind, Result};

const SIDES: [&str; 2] = ["input", "output"];

/// More elements than any device holds, and few enough that their bytes cannot overflow.
const TOO_MANY: usize = 1 << 48;

/// A transform that is safe to give to rocFFT, in its order: the fastest dimension first.
#[derive(Debug)]
pub(super) struct Layout {
    pub lengths: Vec<usize>,
    pub batch: usize,
    /// The layouts of the input and the output.
    pub sides: [Side; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Side {
    /// The number of elements in each dimension, followed by the size of the batch.
    counts: Vec<usize>,
    /// The stride of each dimension, followed by the distance between members of the batch.
    steps: Vec<usize>,
    pub extent: Extent,
}

/// The elements that a slice must have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub len: usize,
    /// Whether the slice must be exactly this long, as for packed data. With strides of the user's,
    /// it may be longer.
    is_exact: bool,
}

impl Extent {
    pub fn check(self, what: &str, len: usize) -> Result<()> {
        let at_least = if self.is_exact { "" } else { "at least " };
        ensure!(
            len == self.len || (len > self.len && !self.is_exact),
            "the {what} has {len} elements, and the plan takes {at_least}{}",
            self.len
        );
        Ok(())
    }
}

impl Side {
    pub fn strides(&self) -> &[usize] {
        &self.steps[..self.steps.len() - 1]
    }

    pub fn distance(&self) -> usize {
        self.steps[self.steps.len() - 1]
    }

    /// `row` is the number of elements that the fastest dimension takes when packed.
    fn new(name: &str, counts: Vec<usize>, row: usize, given: Option<Vec<usize>>) -> Result<Self> {
        let too_large = || invalid!("the {name} is larger than an address space");
        let mut steps = Vec::new();
        // `span` is one past the last element of the dimensions so far, and `packed` is the stride
        // that the next dimension has if it is packed.
        let (mut span, mut packed) = (1usize, 1usize);
        for (axis, &count) in counts.iter().enumerate() {
            // The stride of a dimension of length 1 does not matter, so rocFFT gets the packed one.
            let step = given
                .as_ref()
                .filter(|_| count > 1)
                .map_or(packed, |given| given[axis]);
            ensure!(step > 0, "the {name} has a stride or distance of 0");
            let room = if axis == 0 { row } else { count };
            let end = step
                .checked_mul(room)
                .filter(|&end| end < TOO_MANY)
                .ok_or_else(too_large)?;
            span += step * (count - 1);
            packed = end.max(span);
            steps.push(step);
        }
        let extent = Extent {
            len: if given.is_some() { span } else { packed },
            is_exact: given.is_none(),
        };
        Ok(Self {
            counts,
            steps,
            extent,
        })
    }

    /// Whether no element is reached twice: each stride must step over all the dimensions with
    /// smaller strides.
    fn is_disjoint(&self) -> bool {
        let mut axes: Vec<_> = self
            .steps
            .iter()
            .zip(&self.counts)
            .filter(|(_, count)| **count > 1)
            .collect();
        axes.sort_unstable();
        let widen = |span, (&step, &count): (&usize, &usize)| {
            (step >= span).then(|| span + step * (count - 1))
        };
        axes.into_iter().try_fold(1, widen).is_some()
    }

    pub fn is_packed(&self) -> bool {
        let next =
            |packed, (&step, &count): (&usize, &usize)| (step == packed).then(|| step * count);
        self.steps
            .iter()
            .zip(&self.counts)
            .try_fold(1, next)
            .is_some()
    }
}

impl Layout {
    pub fn new(transform: &Transform, kind: Kind) -> Result<Self> {
        let Transform {
            lengths,
            batch,
            scale,
            ..
        } = transform;
        let rank = lengths.len();
        ensure!(
            (1..=3).contains(&rank),
            "a transform has 1 to 3 dimensions, not {rank}"
        );
        ensure!(!lengths.contains(&0), "the lengths {lengths:?} include 0");
        ensure!(*batch > 0, "a batch has at least one transform");
        ensure!(
            scale.is_finite(),
            "the scale is {scale}, and must be finite"
        );
        let product = lengths.iter().try_fold(1u32, |all, &length| {
            all.checked_mul(length.try_into().ok()?)
        });
        ensure!(
            product.is_some(),
            "the lengths {lengths:?} make 2^32 elements or more"
        );

        // rocFFT mishandles dimensions of length 1, so they are left out, except the one that a
        // real transform halves.
        let is_kept = |&axis: &usize| {
            lengths[axis] > 1 || (axis == rank - 1 && (kind.is_real() || product == Some(1)))
        };
        let axes: Vec<_> = (0..rank).rev().filter(is_kept).collect();
        let mut given = [None, None];
        for (side, layout) in transform.layouts.iter().enumerate() {
            let Some((strides, distance)) = layout else {
                continue;
            };
            ensure!(
                strides.len() == rank,
                "the {} has {} strides for {rank} dimensions",
                SIDES[side],
                strides.len()
            );
            given[side] = Some(
                axes.iter()
                    .map(|&axis| strides[axis])
                    .chain([*distance])
                    .collect(),
            );
        }
        let lengths: Vec<_> = axes.iter().map(|&axis| lengths[axis]).collect();
        if kind.is_in_place {
            share_memory(&mut given, kind, &lengths, *batch)?;
        }
        let [input, output] = [0, 1].map(|side| {
            let mut counts = [&lengths[..], &[*batch]].concat();
            let half = lengths[0] / 2 + 1;
            if kind.is_real() && kind.forms[side] != Form::Real {
                counts[0] = half;
            }
            // In place, a real row takes as much room as its complex spectrum.
            let is_padded = kind.is_in_place && kind.forms[side] == Form::Real;
            let row = if is_padded { 2 * half } else { counts[0] };
            Side::new(SIDES[side], counts, row, given[side].take())
        });
        let mut layout = Self {
            lengths,
            batch: *batch,
            sides: [input?, output?],
        };
        let writes = [kind.is_in_place || kind.forms[1] == Form::Real, true];
        for side in (0..2).filter(|&side| writes[side]) {
            ensure!(
                layout.sides[side].is_disjoint(),
                "the plan writes to its {}, whose strides and distance make elements overlap or interleave",
                SIDES[side]
            );
        }
        if kind.is_in_place && kind.is_real() {
            layout.pad_real_side(kind);
        }
        layout.refuse_known_faults(kind)?;
        Ok(layout)
    }

    /// Whether rocFFT reads each real row as half as many complex numbers, and halves the other
    /// strides.
    pub fn is_paired(&self, kind: Kind) -> bool {
        kind.is_real()
            && self.lengths[0].is_multiple_of(2)
            && self.sides.iter().all(|side| side.steps[0] == 1)
    }

    /// Fits the real side of an in-place transform to its complex side, which is the larger. The
    /// real side's length and outer strides are exactly twice the complex side's.
    fn pad_real_side(&mut self, kind: Kind) {
        let real = usize::from(!kind.is_forward);
        let complex = self.sides[1 - real].clone();
        let real = &mut self.sides[real];
        real.extent.len = 2 * complex.extent.len;
        for (step, complex) in real.steps.iter_mut().zip(complex.steps).skip(1) {
            *step = 2 * complex;
        }
    }

    /// Refuses the layouts that rocFFT accepts, and then gets wrong or overruns.
    fn refuse_known_faults(&self, kind: Kind) -> Result<()> {
        let refuse = |what: &str, remedy: &'static str| {
            let message = format_args!("rocFFT does not reliably transform {what}");
            Err(Error::new(ErrorKind::Unsupported, message).with_remedy(remedy))
        };
        // rocFFT's kernels for real data and for transposes keep strides and offsets in 32 bits.
        if (self.sides.iter()).any(|side| u32::try_from(side.extent.len).is_err()) {
            return refuse(
                "data that spans 2^32 elements or more",
                "use a smaller batch",
            );
        }
        if let Some(real) = kind.forms.iter().position(|&form| form == Form::Real) {
            let is_paired = self.is_paired(kind);
            let Side { steps, counts, .. } = &self.sides[real];
            let mut outer = steps.iter().zip(counts).skip(1);
            if is_paired && outer.any(|(step, &count)| count > 1 && step % 2 == 1) {
                return refuse(
                    "real rows of even length that lie an odd number of elements apart",
                    "make the real side's outer strides and distance even",
                );
            }
            // If such a transform takes two kernels, the buffer between them has the input's
            // layout, so its rows would overwrite each other.
            if is_paired && !self.sides[real].is_disjoint() {
                return refuse(
                    "real rows of even length that overlap or interleave",
                    "copy them into a packed buffer",
                );
            }
        }
        if self
            .lengths
            .iter()
            .any(|&length| length > 2048 && has_large_factor(length))
        {
            if !kind.is_real() && self.lengths.len() == 1 && !self.sides.iter().all(Side::is_packed)
            {
                return refuse(
                    "strided data whose length is above 2048 and has a prime factor above 17",
                    "copy it into a packed buffer",
                );
            }
            // Bluestein's algorithm pads to at most four times the length, and indexes in 32 bits.
            if self
                .lengths
                .iter()
                .product::<usize>()
                .saturating_mul(self.batch)
                >= 1 << 30
            {
                return refuse(
                    "2^30 elements or more when a length has a prime factor above 17",
                    "use a smaller batch",
                );
            }
        }
        Ok(())
    }
}

/// For a transform in place, derives one side's layout from the other's.
fn share_memory(
    given: &mut [Option<Vec<usize>>; 2],
    kind: Kind,
    lengths: &[usize],
    batch: usize,
) -> Result<()> {
    let Some(from) = given.iter().position(Option::is_some) else {
        return Ok(());
    };
    let mut derived = given[from].clone().unwrap_or_default();
    let counts = [lengths, &[batch]].concat();
    if kind.is_real() {
        ensure!(
            derived[0] == 1 || lengths[0] == 1,
            "a real transform in place needs a last stride of 1, not {}",
            derived[0]
        );
        for (step, &count) in derived.iter_mut().zip(&counts).skip(1) {
            if kind.forms[from] == Form::Real {
                ensure!(
                    count == 1 || step.is_multiple_of(2),
                    "a real transform in place needs even outer strides and distance, not {step}"
                );
                *step /= 2;
            } else {
                *step = step.saturating_mul(2);
            }
        }
    }
    let other = given[1 - from].get_or_insert_with(|| derived.clone());
    ensure!(
        (0..counts.len()).all(|axis| counts[axis] == 1 || other[axis] == derived[axis]),
        "in place, the input and output layouts must describe the same memory: give only one"
    );
    Ok(())
}

/// Whether rocFFT needs Bluestein's algorithm for this length.
fn has_large_factor(mut length: usize) -> bool {
    for prime in [2, 3, 5, 7, 11, 13, 17] {
        while length.is_multiple_of(prime) {
            length /= prime;
        }
    }
    length > 1
}
