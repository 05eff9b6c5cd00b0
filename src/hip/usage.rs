//! What work uses: resources, and declarations of how it uses them.

pub(crate) use super::order::{HostLoan, Mode, Usage};

use super::gpu::Gpu;
use super::oversight::Escort;
use std::fmt;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

/// Something that device work uses, and that a graph keeps alive.
pub(crate) trait Resource: Send + Sync + 'static {
    fn usage(&self) -> &Usage;

    /// The mode in which every use of the resource is ordered, whether it reads or writes, if there
    /// is such a mode.
    #[inline]
    fn forced_mode(&self) -> Option<Mode> {
        None
    }

    /// Whether enabling peer access lets another device's kernels use the resource.
    fn is_visible_to_peers(&self) -> bool {
        false
    }

    /// The graph's temporary that the resource is, or is a part of.
    fn temporary(&self) -> Option<Temporary> {
        None
    }

    /// Its part in the launches of a graph that holds it, if it has one.
    fn escort(&self) -> Option<&dyn Escort> {
        None
    }
}

/// Tells one live temporary from all others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Temporary {
    /// The address of the `Temporaries` of the capture that allocated it.
    pub capture: usize,
    pub start: usize,
}

/// An `Arc` of some resource. Its count is raised only when something has to keep the resource
/// alive, such as a graph.
trait Owner: Sync {
    fn retain(&self) -> Arc<dyn Resource>;
    fn identity(&self) -> usize;
}

impl<R: Resource> Owner for Arc<R> {
    fn retain(&self) -> Arc<dyn Resource> {
        self.clone()
    }

    fn identity(&self) -> usize {
        Arc::as_ptr(self).addr()
    }
}

/// A declaration that work reads or writes some memory, for
/// [`Stream::submit`](crate::Stream::submit).
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub(crate) usage: &'a Usage,
    /// The mode in which the use is ordered. It differs from `writes` if the resource forces a
    /// mode.
    pub(crate) mode: Mode,
    pub(crate) writes: bool,
    is_mode_forced: bool,
    /// Whether the resource may be on another device than the stream.
    any_device: bool,
    owner: &'a dyn Owner,
    /// The address and size in bytes of the memory that is used, or `UNKNOWN_SPAN`.
    pub(crate) span: (usize, usize),
}

impl<'a> Access<'a> {
    pub(crate) const UNKNOWN_SPAN: (usize, usize) = (0, usize::MAX);

    #[inline]
    pub(crate) fn new<R: Resource>(resource: &'a Arc<R>, mode: Mode) -> Self {
        Self {
            usage: resource.usage(),
            mode: resource.forced_mode().unwrap_or(mode),
            writes: mode == Mode::Write,
            is_mode_forced: resource.forced_mode().is_some(),
            any_device: false,
            owner: resource,
            span: Self::UNKNOWN_SPAN,
        }
    }

    /// The same access, known to stay within `len` elements at `start`.
    #[inline]
    pub(crate) fn within<T>(self, start: *const T, len: usize) -> Self {
        Self {
            span: (start.addr(), len * size_of::<T>()),
            ..self
        }
    }

    /// The same access, as a write. Use it only for memory that the caller may write.
    pub(crate) fn writing(self) -> Self {
        let mode = if self.is_mode_forced {
            self.mode
        } else {
            Mode::Write
        };
        Self {
            mode,
            writes: true,
            ..self
        }
    }

    pub(crate) fn on_any_device(self) -> Self {
        Self {
            any_device: true,
            ..self
        }
    }

    /// Whether a stream of `gpu`, which is not the resource's device, may use the resource.
    #[cold]
    pub(crate) fn is_reachable_from(&self, gpu: &Gpu) -> bool {
        let is_peer = || gpu.peers.lock().contains(&self.usage.gpu.ordinal);
        self.any_device || (self.retain().is_visible_to_peers() && is_peer())
    }

    pub(crate) fn retain(&self) -> Arc<dyn Resource> {
        self.owner.retain()
    }

    /// A number that is the same for all accesses to one resource.
    pub(super) fn identity(&self) -> usize {
        self.owner.identity()
    }

    /// Give `map` this function, and not a closure that calls it. A closure has a new type for each
    /// piece of work, so all the code that orders the uses would be compiled again for each.
    #[inline]
    pub(super) fn as_use(self) -> (&'a Usage, Mode) {
        (self.usage, self.mode)
    }
}

impl fmt::Debug for Access<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Access({:?})", self.mode)
    }
}

/// A graph's hold on a resource. It keeps the resource alive, and makes operations that conflict
/// with the graph go through the gate (see `order`).
pub(super) struct Hold {
    resource: Arc<dyn Resource>,
    mode: Mode,
}

impl Hold {
    pub fn new(access: Access<'_>) -> Self {
        Self::of(access.retain(), access.mode)
    }

    fn of(resource: Arc<dyn Resource>, mode: Mode) -> Self {
        resource.usage().add_graph(mode);
        Self { resource, mode }
    }

    /// Turns this into a hold for writing, if `mode` is `Write`.
    pub fn raise(&mut self, mode: Mode) {
        if mode > self.mode {
            *self = Self::of(self.resource.clone(), mode);
        }
    }

    #[inline]
    pub fn as_use(&self) -> (&Usage, Mode) {
        (self.resource.usage(), self.mode)
    }

    /// A number that is the same for all holds on one resource.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.resource).addr()
    }
}

impl Clone for Hold {
    fn clone(&self) -> Self {
        Self::of(self.resource.clone(), self.mode)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.resource.usage().remove_graph(self.mode);
    }
}

/// A value that enqueued work depends on, such as a module or a library's plan. It is dropped only
/// after that work, and every graph that captured it, is done with it.
pub(crate) struct Tracked<T> {
    usage: Usage,
    value: ManuallyDrop<T>,
}

impl<T: Send + Sync + 'static> Tracked<T> {
    pub fn new(gpu: &'static Gpu, value: T) -> Arc<Self> {
        Arc::new(Self {
            usage: Usage::new(gpu),
            value: ManuallyDrop::new(value),
        })
    }

    /// Declares a use that may overlap other shared uses on other streams.
    #[inline]
    pub fn shared(self: &Arc<Self>) -> Access<'_> {
        Access::new(self, Mode::Read)
    }

    /// Declares a use that changes device state which the value owns, and so must run alone.
    pub fn exclusive(self: &Arc<Self>) -> Access<'_> {
        Access::new(self, Mode::Write)
    }
}

impl<T: Send + Sync + 'static> Resource for Tracked<T> {
    #[inline]
    fn usage(&self) -> &Usage {
        &self.usage
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

/// The value is dropped with its device current.
impl<T> Drop for Tracked<T> {
    fn drop(&mut self) {
        if self.usage.settle() {
            let _current = self.usage.gpu.enter();
            // SAFETY: the value is not used again.
            unsafe { ManuallyDrop::drop(&mut self.value) };
        }
    }
}
