//! The allocations that a stream has just dropped, kept whole for its next request of that size.
//!
//! Such a request makes no heap allocation, changes no reference count and shares no lock with
//! other streams. The allocation also keeps its record of users, so its first use is as fast as any.

use super::heap::Owner;
use super::sizes::{Class, MIB, SMALL_SIZES, small_index};
use crate::hip::memory::Allocation;
use crate::sync::{Lock, Rank};
use std::cell::UnsafeCell;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::*};

/// When its small blocks add up to more than this, a cache is emptied, so that they can merge.
const MOST_SMALL_BYTES: usize = 16 * MIB;
const MOST_LARGE_BLOCKS: usize = 16;

/// A cache is never freed, only given to a later stream. So an allocation can point to it with no
/// reference count. It is aligned so that two streams' caches never share a cache line.
#[repr(align(128))]
pub(crate) struct Cache {
    /// A lock that costs one atomic exchange, where a mutex costs two. Nothing is locked under it.
    is_locked: AtomicBool,
    bins: UnsafeCell<Bins>,
}

// SAFETY: `bins` is `Send`, and is reached only by the thread that has set `is_locked`.
unsafe impl Sync for Cache {}
impl RefUnwindSafe for Cache {}

struct Bins {
    /// The stream that has the cache now, or 0.
    owner: Owner,
    hits: u64,
    small_bytes: usize,
    small: [Vec<Arc<Allocation>>; SMALL_SIZES],
    /// With the size of each.
    large: Vec<(usize, Arc<Allocation>)>,
}

/// The caches that no stream has.
static UNUSED: Lock<Vec<&Cache>> = Lock::new(Rank::Leaf, Vec::new());

struct Unlock<'a>(&'a AtomicBool);

impl Drop for Unlock<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(false, Release);
    }
}

impl Cache {
    /// An empty cache, and a new number for its stream.
    pub(super) fn open() -> (&'static Self, Owner) {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let owner = OPENED.fetch_add(1, Relaxed) + 1;
        let cache = UNUSED.lock().pop().unwrap_or_else(|| {
            Box::leak(Box::new(Self {
                is_locked: AtomicBool::new(false),
                bins: UnsafeCell::new(Bins {
                    owner,
                    hits: 0,
                    small_bytes: 0,
                    small: [const { Vec::new() }; SMALL_SIZES],
                    large: Vec::new(),
                }),
            }))
        });
        cache.with(|bins| (bins.owner, bins.hits) = (owner, 0));
        (cache, owner)
    }

    /// Frees all that the cache holds, and gives it up.
    pub(super) fn close(&'static self) {
        self.with(|bins| bins.owner = 0);
        self.flush();
        UNUSED.lock().push(self);
    }

    #[inline(always)]
    fn with<R>(&self, change: impl FnOnce(&mut Bins) -> R) -> R {
        while self.is_locked.swap(true, Acquire) {
            std::hint::cold_path();
            std::thread::yield_now();
        }
        let _unlock = Unlock(&self.is_locked);
        // SAFETY: this thread has set `is_locked`, and the reference ends before that is cleared.
        change(unsafe { &mut *self.bins.get() })
    }

    #[inline]
    pub(super) fn take(&self, size: usize) -> Option<Arc<Allocation>> {
        self.with(|bins| {
            let allocation = if Class::of(size) == Class::Small {
                let allocation = bins.small[small_index(size)].pop()?;
                bins.small_bytes -= size;
                allocation
            } else {
                let index = bins.large.iter().rposition(|kept| kept.0 == size)?;
                bins.large.swap_remove(index).1
            };
            bins.hits += 1;
            Some(allocation)
        })
    }

    /// Keeps an allocation of `size` that nothing else refers to, or else frees it.
    #[inline]
    pub(super) fn put(&self, owner: Owner, size: usize, allocation: Arc<Allocation>) {
        let refused = self.with(|bins| {
            if bins.owner != owner {
                return Some((allocation, false));
            }
            match Class::of(size) {
                Class::Small if bins.small_bytes < MOST_SMALL_BYTES => {
                    bins.small_bytes += size;
                    bins.small[small_index(size)].push(allocation);
                }
                Class::Large if bins.large.len() < MOST_LARGE_BLOCKS => {
                    bins.large.push((size, allocation));
                }
                _ => return Some((allocation, true)),
            }
            None
        });
        if let Some((_allocation, true)) = refused {
            self.flush_class(Class::of(size));
        }
    }

    /// Gives the cached blocks back to the pool. The caller holds none of the pool's locks.
    pub(super) fn flush(&self) {
        self.flush_class(Class::Small);
        self.flush_class(Class::Large);
    }

    #[cold]
    pub(super) fn flush_class(&self, class: Class) {
        let freed: Vec<_> = self.with(|bins| match class {
            Class::Small if std::mem::take(&mut bins.small_bytes) == 0 => Vec::new(),
            Class::Small => (bins.small.iter_mut().flat_map(|bin| bin.drain(..))).collect(),
            Class::Large => bins.large.drain(..).map(|(_, kept)| kept).collect(),
        });
        drop(freed);
    }

    /// The bytes that it holds, and how many requests it has served.
    pub(super) fn figures(&self) -> (usize, u64) {
        self.with(|bins| {
            let large: usize = bins.large.iter().map(|(size, _)| size).sum();
            (bins.small_bytes + large, bins.hits)
        })
    }
}
