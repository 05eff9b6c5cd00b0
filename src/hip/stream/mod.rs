//! Streams, and the one path by which all work reaches them.

mod named;
mod options;

pub(crate) use super::order::settle;
pub use options::Priority;
pub(super) use options::create_raw;

use super::canary::{Canary, Word};
use super::gpu::Gpu;
use super::memory::Staging;
use super::order::gate::{Holder, Unit};
use super::order::{self, Queue};
use super::pool::Source;
use super::status::{call, check_done};
use super::timeline::{Slot, SpanKind};
use super::usage::Access;
use super::{Device, callback, capture, oversight};
use crate::Result;
use crate::defects::Defect;
use crate::error::ensure;
use crate::sys::hip::{hipStream_t, hipStreamQuery, ihipStream_t};
use crate::util::{Handle, end_example, example};
use std::sync::Arc;
use std::{fmt, ptr};

/// A queue of work on one device. Allocations, copies, kernels and library calls all go through a
/// stream.
///
/// Work on one stream runs in order. Across streams, rocmkit orders whatever touches the same
/// buffer: staying on a stream costs a comparison, and crossing to another inserts one wait.
///
/// Clones are the same stream. Dropping the last one waits for its work.
///
#[doc = example!()]
/// let other = device.stream()?;
/// let mut x = stream.zeros::<u32>(3)?;
/// other.fill(&mut x, 7)?; // waits for the zeroing
/// assert_eq!(stream.download(&x)?, [7, 7, 7]); // waits for the fill
#[doc = end_example!()]
pub struct Stream {
    shared: Arc<Shared>,
    /// Set on the handle that a capture's closure gets. It only records, so another thread that is
    /// given it gets an error instead of running work.
    records_only: bool,
}

struct Shared {
    queue: Arc<Queue>,
    source: Source,
    /// This field comes before `owned`, so that its events are destroyed before the raw stream.
    staging: Staging,
    /// Detects faults that HIP does not report. It is `None` on a runtime that reports them.
    canary: Option<Arc<Canary>>,
    recorder: Slot,
    /// The raw stream, or `None` if other code owns it.
    owned: Option<Arc<RawStream>>,
}

/// A `hipStream_t` that we own. Events keep it alive, because HIP looks at an event's stream
/// whenever it is asked about the event, even if the stream has been destroyed.
pub(super) struct RawStream(&'static Gpu, Handle<ihipStream_t>);

impl Drop for RawStream {
    fn drop(&mut self) {
        // SAFETY: the stream is ours, its queue is retired, and its events are destroyed.
        (self.0).release(|| unsafe { call!(hipStreamDestroy(self.1.0)) });
    }
}

impl Stream {
    fn wrap(device: &Device, raw: hipStream_t, owns_raw: bool, word: Option<Word>) -> Self {
        let queue = Arc::new(Queue::new(device.gpu(), Handle(raw)));
        let shared = Arc::new(Shared {
            canary: word.map(|word| Canary::open(&queue, word)),
            queue,
            source: Source::open(device),
            staging: Staging::default(),
            recorder: Slot::default(),
            owned: owns_raw.then(|| Arc::new(RawStream(device.gpu(), Handle(raw)))),
        });
        Self {
            shared,
            records_only: false,
        }
    }

    /// A reference that keeps the `hipStream_t` from being destroyed, without keeping the rest of
    /// the stream alive.
    pub(super) fn keep_raw(&self) -> Option<Arc<RawStream>> {
        self.shared.owned.clone()
    }

    /// The `hipStream_t`. Work put on it directly is neither ordered against other streams nor
    /// captured: for that, use [`submit`](Self::submit).
    pub fn as_raw(&self) -> hipStream_t {
        self.queue().raw().0
    }

    /// The device that this stream runs on.
    #[inline]
    pub fn device(&self) -> &Device {
        self.shared.source.device()
    }

    /// Blocks until all work given so far is done, and reports any fault in it.
    ///
    /// # Errors
    ///
    /// [`DeviceFault`](crate::ErrorKind::DeviceFault) if a kernel has faulted, and
    /// [`Capture`](crate::ErrorKind::Capture) if this thread is capturing.
    #[doc(alias = "hipStreamSynchronize")]
    pub fn synchronize(&self) -> Result<()> {
        self.refuse_capture("waiting for a stream")?;
        self.time_host_wait(|| self.queue().synchronize())?;
        oversight::confirm()
    }

    /// Whether all work given so far is done.
    ///
    /// On Windows this also starts the work, which HIP otherwise holds back until there is much of it
    /// or something waits for it.
    #[doc(alias = "hipStreamQuery")]
    pub fn is_done(&self) -> Result<bool> {
        self.refuse_capture("querying a stream")?;
        let _current = self.queue().gpu.enter()?;
        let receipt = self.canary().map(Canary::latest);
        if self.query()? {
            receipt.map_or(Ok(()), |receipt| receipt.check())?;
            return oversight::confirm().map(|()| true);
        }
        // The canary's number is sent only after the query. Sent before, it would itself be work
        // that is not done.
        self.canary().map(Canary::cover).transpose()?;
        Ok(false)
    }

    fn query(&self) -> Result<bool> {
        // SAFETY: the stream is alive.
        check_done("hipStreamQuery", unsafe { hipStreamQuery(self.as_raw()) })
    }

    /// Starts the work given so far, on a runtime that would hold it back until somebody asks about
    /// it. Call it after work that is meant to run while the host does something else.
    pub(super) fn start(&self) -> Result<()> {
        if !Defect::LateSubmission.applies() {
            return Ok(());
        }
        let _current = self.queue().gpu.enter()?;
        capture::tolerate(|| self.query()).map(drop)
    }

    /// Enqueues work of your own, made with [`sys`](crate::sys) or another library, as rocmkit
    /// enqueues its own.
    ///
    /// `work` runs with this stream's device current, and must put its work on the raw stream that
    /// it is given, which differs from [`as_raw`](Self::as_raw) during a capture. The work is
    /// ordered against other streams that use the memory in `accesses`, and a graph keeps that
    /// memory alive. While `work` runs, other threads' launches of graphs that conflict with
    /// `accesses` wait. For work that takes several calls, see [`Operation`](super::Operation).
    ///
    #[doc = example!()]
    /// use rocmkit::sys::hip;
    ///
    /// let mut x = stream.zeros::<u8>(2)?;
    /// let x = x.as_slice_mut();
    /// let status = stream.submit(&[x.access()], |raw| {
    ///     // SAFETY: the range is that of `x`, which is declared as written.
    ///     unsafe { hip::hipMemsetAsync(x.as_raw().cast(), 9, 2, raw) }
    /// })?;
    /// assert_eq!((status, stream.download(&x)?), (hip::hipSuccess, vec![9, 9]));
    #[doc = end_example!()]
    #[inline]
    pub fn submit<R>(
        &self,
        accesses: &[Access<'_>],
        work: impl FnOnce(hipStream_t) -> Result<R>,
    ) -> Result<R> {
        (self.named(SpanKind::Other, "submitted work")).submit(accesses, work)
    }

    /// Like [`submit`](Self::submit), for a library call of our own, which a graph's launch waits
    /// for with no limit. See [`named::Named`].
    #[inline]
    #[allow(dead_code, reason = "only optional features have such work")]
    pub(crate) fn submit_all<'a, R>(
        &self,
        accesses: impl IntoIterator<Item = Access<'a>, IntoIter: Clone>,
        work: impl FnOnce(hipStream_t) -> Result<R>,
    ) -> Result<R> {
        (self.named(SpanKind::Library, "library call")).submit_all(accesses, work)
    }

    #[inline]
    pub(super) fn check_devices<'a>(&self, all: impl Iterator<Item = Access<'a>>) -> Result<()> {
        let gpu = self.queue().gpu;
        for access in all {
            ensure!(
                ptr::eq(access.usage.gpu, gpu) || access.is_reachable_from(gpu),
                "a stream of GPU {} was given a buffer, kernel or plan of GPU {}",
                gpu.ordinal,
                access.usage.gpu.ordinal
            );
        }
        Ok(())
    }

    /// Makes an operation of several submits one unit: until the result is dropped, no graph that
    /// conflicts with `accesses` is launched. Memory that the operation itself allocates need not
    /// be listed.
    ///
    /// Call it before locking any handle. An access that no graph holds costs only an atomic load.
    #[inline]
    #[allow(dead_code, reason = "only optional features have such operations")]
    pub(crate) fn unit<'a>(
        &self,
        accesses: impl IntoIterator<Item = Access<'a>, IntoIter: Clone>,
    ) -> Result<Option<Unit>> {
        callback::refuse_inside()?;
        if self.is_recording() {
            return Ok(None);
        }
        let uses = accesses.into_iter().map(Access::as_use);
        order::unit(uses, Holder::Library)
    }

    /// The fast path for launches. Enqueues `work`, which must not panic, if this stream is not
    /// recording and is cleared for `accesses` and `last`, so that it has no other stream to wait
    /// for. Otherwise it does nothing, and returns `None`.
    ///
    /// It does what [`submit_all`](Self::submit_all) would, in one short, straight run of code.
    /// That matters because the driver's own launch path is so long that ours starts with cold
    /// caches and branch predictors.
    #[inline(always)]
    pub(crate) fn submit_if_cleared(
        &self,
        accesses: &[Option<Access<'_>>],
        last: Access<'_>,
        work: impl FnOnce(hipStream_t) -> Result<()>,
    ) -> Option<Result<()>> {
        let queue = &**self.queue();
        if self.is_recording() {
            crate::sync::cold_path();
            return None;
        }
        let are_cleared = || {
            let is_cleared = |access: Access<'_>| access.usage.is_cleared(queue, access.mode);
            let mut all = is_cleared(last);
            for access in accesses {
                all &= access.is_none_or(is_cleared);
            }
            all
        };
        order::enqueue_if_cleared(queue, are_cleared, || {
            let _current = queue.gpu.enter()?;
            work(queue.raw().0)
        })
    }

    /// Whether work given to this stream now would go to a capture.
    #[inline]
    pub(crate) fn is_recording(&self) -> bool {
        capture::is_active() || self.records_only
    }

    /// Fails if `what`, which a graph cannot hold, is attempted during a capture.
    pub(crate) fn refuse_capture(&self, what: &str) -> Result<()> {
        if self.is_recording() {
            return Err(capture::refusal(what));
        }
        Ok(())
    }

    /// Runs `work` without recording it, even if this thread is capturing. What it allocates is
    /// ordinary memory, and not the graph's.
    pub(crate) fn outside_capture<R>(&self, work: impl FnOnce(&Stream) -> Result<R>) -> Result<R> {
        if self.is_recording() {
            drop(capture::record(self, &mut std::iter::empty())?);
        }
        let _paused = capture::pause();
        work(&self.clone())
    }

    pub(super) fn staging(&self) -> &Staging {
        &self.shared.staging
    }

    #[inline]
    pub(super) fn recorder(&self) -> &Slot {
        &self.shared.recorder
    }

    pub(super) fn canary(&self) -> Option<&Arc<Canary>> {
        self.shared.canary.as_ref()
    }

    /// Whether other code owns the raw stream.
    pub(super) fn is_borrowed(&self) -> bool {
        self.shared.owned.is_none()
    }

    pub(super) fn for_recording(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            records_only: true,
        }
    }

    #[inline]
    pub(super) fn queue(&self) -> &Arc<Queue> {
        &self.shared.queue
    }

    #[inline]
    pub(super) fn source(&self) -> &Source {
        &self.shared.source
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if !self.queue.retire() {
            // We could not wait, so leak the stream. Leak the canary too, since the GPU may still
            // write to its word.
            std::mem::forget((self.owned.take(), self.canary.clone()));
        }
        self.canary.iter().for_each(Canary::close);
    }
}

impl Clone for Stream {
    fn clone(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            records_only: false,
        }
    }
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }
}

impl Eq for Stream {}

impl std::hash::Hash for Stream {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.shared).hash(state);
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Stream({:p} on GPU {})",
            self.as_raw(),
            self.device().ordinal()
        )
    }
}
