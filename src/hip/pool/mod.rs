//! The caching allocator behind every buffer.
//!
//! `hipMalloc` is slow and `hipFree` waits for the whole device. So the pool takes memory from HIP in
//! large *segments*, and gives each buffer a *block* that is cut from one. A freed block becomes a
//! free range again, and merges with the free ranges beside it.
//!
//! # Order
//!
//! A buffer may be dropped while work on it is still running. Its free range remembers that work, as
//! a stream and a point in it, and the next buffer there inherits it: its first use waits for it on
//! the device, like a use of any buffer that another stream wrote. So freeing makes no call into HIP,
//! and reuse on the same stream makes none either.
//!
//! # Where a block comes from
//!
//! A request takes the first of these that fits, each being slower than the one before.
//!
//! 1. A block of the same size that the stream has just dropped (`cache`).
//! 2. The best fit among the ranges that the stream has freed, and then among the shared ones
//!    (`heap`). The unused part of a new segment is shared, and so is all while one stream works alone.
//! 3. The same, after the stream's ranges have become shared and merged with the others.
//! 4. The same, after every stream's have. This may make one stream wait for another.
//! 5. A new segment (`growth`). Before that, idle segments beyond the cache's limit go back to HIP,
//!    oldest first. They are all too small, or they would have served.
//! 6. If HIP or the limit refuses: a segment of the exact size, after all idle ones have gone back.
//!    HIP for Windows does not refuse but spills to system memory, so there the pool asks what is free.
//!
//! What a capture allocates comes from an `arena`, which takes its blocks in the same way.
//!
//! # Runtimes that check accesses
//!
//! To HIP a segment is one allocation, so an overrun into the next block is no fault. A runtime that
//! checks accesses is therefore told of each block, and each block is followed by an unused gap.

mod arena;
mod cache;
mod growth;
mod heap;
mod ranges;
mod runtime;
mod sizes;
mod source;

pub(crate) use arena::{Arena, Temporaries};
pub(crate) use heap::Block;
pub use runtime::{RuntimePool, RuntimePoolStats};
pub(crate) use sizes::ALIGNMENT;
pub(crate) use source::{Pooled, Source};

use super::gpu::Gpu;
use crate::sync::{Lock, Rank};
use crate::sys::hooks::{self, MarkRange};
use crate::util::{end_example, example};
use crate::{ErrorKind, Result};
use cache::Cache;
use heap::{Heap, Owner};
use sizes::MIB;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::fmt;

/// A device's cache of freed memory. `hipMalloc` is slow and `hipFree` waits for the whole device,
/// so buffers are cut from large segments, and a dropped buffer's memory stays here for the next.
///
/// Before the pool grows, it gives back the idle segments beyond its
/// [cache limit](Self::cache_limit). When the device or the [limit](Self::set_limit) has no room, it
/// gives back all of them and tries again.
///
#[doc = example!()]
/// drop(stream.zeros::<f32>(1000)?);
/// assert!(device.pool().stats().cached >= 4000);
/// device.pool().trim()?;
/// assert_eq!(device.pool().stats().cached, 0);
#[doc = end_example!()]
pub struct Pool {
    gpu: &'static Gpu,
    mark: Option<MarkRange>,
    state: Lock<State>,
}

#[derive(Default)]
struct State {
    heap: Heap,
    /// The cache of each live stream.
    caches: BTreeMap<Owner, &'static Cache>,
    limit: Option<usize>,
    cache_limit: Option<usize>,
    reserved: usize,
    peak_reserved: usize,
    /// The bytes of new segments since idle ones last went back.
    grown: usize,
    /// The bytes of buffers' blocks that are gaps.
    gaps: usize,
    /// Without those that the live streams' caches count.
    hits: u64,
    misses: u64,
}

/// What a [`Pool`] holds, in bytes, and how it has served.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// Obtained from HIP and not given back: `in_use + cached`.
    pub reserved: usize,
    /// Held by buffers and graphs, rounding included.
    pub in_use: usize,
    /// Free for reuse. [`Pool::trim`] gives back the part of it that is in wholly idle segments.
    pub cached: usize,
    /// The most that `reserved` has been.
    pub peak_reserved: usize,
    /// Allocations served from the cache.
    pub hits: u64,
    /// Allocations served by `hipMalloc`.
    pub misses: u64,
}

impl Pool {
    pub(super) fn new(gpu: &'static Gpu) -> Self {
        let mark = hooks::mark_range();
        let state = State {
            heap: Heap::new(mark.map_or(0, |_| ALIGNMENT)),
            ..State::default()
        };
        let state = Lock::new(Rank::Pool, state);
        Self { gpu, mark, state }
    }

    /// The pool's figures now.
    pub fn stats(&self) -> PoolStats {
        let state = self.state.lock();
        let (mut in_use, mut hits) = (state.heap.used - state.gaps, state.hits);
        for (bytes, served) in state.caches.values().map(|cache| cache.figures()) {
            // Another thread may move a block from one cache's count to the next meanwhile.
            in_use = in_use.saturating_sub(bytes);
            hits += served;
        }
        let in_use = in_use.min(state.reserved);
        PoolStats {
            reserved: state.reserved,
            in_use,
            cached: state.reserved - in_use,
            peak_reserved: state.peak_reserved,
            hits,
            misses: state.misses,
        }
    }

    /// The cap on [`PoolStats::reserved`]. There is none at first.
    pub fn limit(&self) -> Option<usize> {
        self.state.lock().limit
    }

    /// Caps the bytes that the pool may hold. An allocation past the cap fails with
    /// [`ErrorKind::OutOfMemory`]; buffers that exist are not affected.
    pub fn set_limit(&self, bytes: Option<usize>) -> Result<()> {
        let mut state = self.state.lock();
        state.limit = bytes;
        let is_over = bytes.is_some_and(|limit| state.reserved > limit);
        drop(state);
        if is_over { self.trim() } else { Ok(()) }
    }

    /// The most bytes of idle segments that the pool keeps when it takes more memory. Unless it is
    /// set, it is 64 MiB, and the pool keeps none while it holds a tenth more than it has ever needed.
    ///
    /// A step's temporaries are idle between steps, so the limit is not applied while the pool has
    /// all that it needs. Nor is it while a stream may be waiting for a callback or a signal, since
    /// giving memory back waits for every stream.
    pub fn cache_limit(&self) -> usize {
        self.state.lock().cache_limit.unwrap_or(64 * MIB)
    }

    /// Sets the [cache limit](Self::cache_limit), or with `None` restores the default. Idle segments
    /// beyond it go back now, oldest first.
    pub fn set_cache_limit(&self, bytes: Option<usize>) -> Result<()> {
        self.state.lock().cache_limit = bytes;
        self.share_all();
        self.evict(self.cache_limit())
    }

    /// Gives every idle segment back to HIP. It waits for work that still uses that memory.
    #[doc(alias = "hipFree")]
    pub fn trim(&self) -> Result<()> {
        self.share_all();
        let mut state = self.state.lock();
        state.heap.peak_used = state.heap.used;
        drop(state);
        self.evict(0)
    }

    /// Runs `allocate`, a call that takes device memory past the pool. If that fails with
    /// [`ErrorKind::OutOfMemory`], the pool gives back all that it can and runs it once more.
    ///
    /// rocmkit does this for its own calls. Use it for those of another library.
    pub fn reclaiming<R>(&self, mut allocate: impl FnMut() -> Result<R>) -> Result<R> {
        match allocate() {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => self.trim()?,
            outcome => return outcome,
        }
        allocate()
    }

    /// Prepares for `bytes` to be allocated past the pool. Windows spills to system memory where
    /// Linux would refuse, so waiting for a refusal is not enough.
    pub(crate) fn make_room(&self, bytes: usize) -> Result<()> {
        let keep = match bytes {
            1.. if self.cache_would_spill(bytes, bytes) => 0,
            _ if bytes > self.cache_limit() => self.cache_limit(),
            _ => return Ok(()),
        };
        self.share_all();
        self.evict_unasked(keep)
    }

    fn gap(&self) -> usize {
        self.mark.map_or(0, |_| ALIGNMENT)
    }

    /// Tells a checking runtime how much of a range is in use, so that caching hides no fault.
    #[inline]
    fn mark(&self, start: *mut c_void, size: usize, live: usize) {
        if let Some(mark) = self.mark
            && size > 0
        {
            // SAFETY: the range is in a live allocation of the runtime that exports the function.
            unsafe { mark(start, size, live) };
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let _ = self.trim().or_else(|_| self.trim());
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pool").field(&self.stats()).finish()
    }
}
