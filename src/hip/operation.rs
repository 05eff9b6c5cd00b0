//! Work of the user's that takes several calls or several streams, and must not be interrupted by a
//! graph.

use super::order::gate::{self, Holder, Key, Unit};
use super::usage::{Access, Mode, Resource};
use super::{Stream, callback, capture, order};
use crate::Result;
use crate::sys::hip::hipStream_t;
use crate::util::{end_example, example};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// Keeps graphs from being launched between several calls. Until the operation ends, no thread
/// launches, on any stream, a graph that writes memory which the operation uses, or that uses
/// memory which it writes.
///
/// A graph writes memory that it does not borrow. So if one kernel of yours checks indices and the
/// next trusts them, a borrow of the indices is not enough: [`hold`](Self::hold) them. rocmkit's
/// own routines protect themselves in this way, and so does a single [`submit`](Stream::submit).
///
#[doc = example!()]
/// use rocmkit::hip::Operation;
///
/// let (x, mut y) = (stream.filled(4, 1u32)?, stream.alloc::<u32>(4)?);
/// let mut operation = Operation::new();
/// operation.hold(&[x.as_slice().access()])?;
/// let before = stream.download(&x)?;
/// stream.copy(&x, &mut y)?; // no graph has changed `x` in between
/// operation.end()?;
/// assert_eq!(stream.download(&y)?, before);
#[doc = end_example!()]
///
/// On another thread, the launch of a conflicting graph waits for the operation for at most
/// [`wait_limit`](super::wait_limit). On this thread it fails at once. Dropping the operation ends
/// it, and forgetting it leaks all that it holds.
#[derive(Default)]
#[must_use = "an operation ends when it is dropped"]
pub struct Operation<'a> {
    parts: Vec<Part>,
    units: Vec<Unit>,
    recorded: Vec<capture::Piece>,
    borrows: PhantomData<Access<'a>>,
}

/// Resources that are kept alive, and the stream that work on them is to be enqueued on, if any.
struct Part {
    stream: Option<Stream>,
    uses: Vec<(Arc<dyn Resource>, Mode)>,
}

impl<'a> Operation<'a> {
    /// An operation that holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps graphs that conflict with `accesses` from being launched until the operation ends.
    /// This alone makes no stream wait.
    pub fn hold(&mut self, accesses: &[Access<'a>]) -> Result<()> {
        self.add(None, accesses)
    }

    /// Like [`Stream::submit`], for work that you enqueue on the returned raw stream at any time
    /// before the operation ends, as a library does when it closes a group of calls.
    ///
    /// Call it once for each stream that takes part. The device is not made current. During a
    /// capture the work is recorded, and must be enqueued before the capture ends.
    pub fn on(&mut self, stream: &Stream, accesses: &[Access<'a>]) -> Result<hipStream_t> {
        callback::refuse_inside()?;
        stream.check_devices(accesses.iter().copied())?;
        if stream.is_recording() {
            let piece =
                capture::record(stream, &mut accesses.iter().copied())?.added_by(Holder::User);
            let raw = piece.raw;
            self.recorded.push(piece);
            return Ok(raw);
        }
        self.add(Some(stream.clone()), accesses)?;
        order::claim(stream.queue(), accesses.iter().copied().map(Access::as_use))?;
        Ok(stream.as_raw())
    }

    fn add(&mut self, stream: Option<Stream>, accesses: &[Access<'a>]) -> Result<()> {
        callback::refuse_inside()?;
        // List every access, even those that no graph holds yet, since a new graph may be captured
        // and launched before the operation ends.
        let keys = (accesses.iter()).map(|access| Key::new(access.usage, access.mode));
        self.units.push(gate::operation(keys, Holder::User)?);
        let uses = accesses.iter().map(|access| (access.retain(), access.mode));
        let uses = uses.collect();
        self.parts.push(Part { stream, uses });
        Ok(())
    }

    /// Ends the operation. Call it once all the work has been enqueued, so that later work is
    /// ordered after it.
    pub fn end(mut self) -> Result<()> {
        self.finish()
    }

    fn finish(&mut self) -> Result<()> {
        let parts = std::mem::take(&mut self.parts);
        let finish = |Part { stream, uses }: &Part| {
            let uses = uses.iter().map(|(held, mode)| (held.usage(), *mode));
            (stream.as_ref()).map_or(Ok(()), |stream| order::finish(stream.queue(), uses))
        };
        let outcome = parts.iter().map(finish).fold(Ok(()), Result::and);
        // The gate knows the resources by address, so leave it before they can be freed.
        self.units.clear();
        self.recorded.clear();
        outcome
    }
}

impl Drop for Operation<'_> {
    fn drop(&mut self) {
        // If this fails, it has waited for the work, so ignoring the error is safe.
        let _ = self.finish();
    }
}

impl fmt::Debug for Operation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let streams = self.parts.iter().filter_map(|part| part.stream.as_ref());
        f.write_str("Operation")?;
        f.debug_list().entries(streams).finish()
    }
}
