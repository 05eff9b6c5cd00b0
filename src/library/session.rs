//! The one path by which work reaches a library's handle.
//!
//! A call takes these steps, in this order.
//!
//! 1. It is refused if it comes from a host callback. This is before any lock, because the thread
//!    that holds the lock may be waiting for that very callback.
//! 2. It keeps out graphs that conflict with its memory, so that no graph launch lands between its
//!    kernels. That makes it one *unit*, in the words of `hip::order`.
//! 3. It locks the handle, which is not safe for threads.
//! 4. In a capture, it gives the handle the capture's stream, and a workspace that belongs to the
//!    graph. So a graph, which any thread may launch at any time, shares no scratch memory with
//!    other calls. The handle gets its own stream and workspace back before the lock is released.
//! 5. It clears HIP's last error, which stays set until it is read. If that is a fault which has
//!    put HIP out of use, the call fails here, since the library might abort.

use super::Tracked;
use super::status::{forget_last_error, start_clean};
use crate::hip::gpu::Current;
use crate::hip::order::gate::Unit;
use crate::hip::timeline::SpanKind;
use crate::hip::{Access, capture, ending};
use crate::sync::{Guard, Lock, Rank};
use crate::sys::hip::hipStream_t;
use crate::{Buffer, Error, ErrorKind, Result, Stream};
use std::ffi::c_void;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A C library's handle, as a [`Session`] needs to know it.
pub trait Handle: Send + Sync + 'static {
    /// Whether the handle's work may write device memory that the handle itself owns. If so, that
    /// work never overlaps the launch of a graph that captured the handle.
    const OWNS_DEVICE_MEMORY: bool = true;

    /// Sends the handle's later work to `stream`.
    ///
    /// # Safety
    /// No other thread may use the handle during the call, and the stream must be alive whenever
    /// the handle is given work.
    unsafe fn set_stream(&self, stream: hipStream_t) -> Result<()>;

    /// Gives the handle scratch memory for its later work. A session calls this only once it has
    /// been given a [workspace](Session::set_workspace_size). The default implementation returns an
    /// error.
    ///
    /// # Safety
    /// No other thread may use the handle during the call, and the `bytes` of device memory at
    /// `start` must outlive the work that uses them.
    unsafe fn set_workspace(&self, _start: *mut c_void, _bytes: usize) -> Result<()> {
        let message = "this library's handle takes no workspace";
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}

/// A library's [`Handle`] on one stream, with any state `S` that is to be locked along with it.
///
/// Threads may share it, and clones are the same session. The handle is dropped once its work is
/// done and every graph that captured it is gone.
pub struct Session<H, S = ()>(Arc<Shared<H, S>>);

struct Shared<H, S> {
    handle: Tracked<H>,
    guarded: Lock<Guarded<S>>,
    /// The size of the workspace. It is kept outside the lock, since a host callback may ask for
    /// it.
    workspace_size: AtomicUsize,
    stream: Stream,
}

#[derive(Default)]
struct Guarded<S> {
    state: S,
    /// The workspace for work that is not captured.
    workspace: Option<Buffer<u8>>,
    /// Whether the handle is known to have the session's own stream and workspace.
    is_bound: bool,
}

impl<H: Handle, S: Default> Session<H, S> {
    /// Makes a handle with `create`, which runs with the stream's device current. If `create` runs
    /// out of memory, the pool gives back its cache and `create` is called again. During a capture
    /// this fails, with an error that names `what`.
    pub fn new(stream: &Stream, what: &str, create: impl FnMut() -> Result<H>) -> Result<Self> {
        stream.refuse_capture(what)?;
        let device = stream.device();
        let _current = device.gpu().enter()?;
        start_clean()?;
        let session = Self(Arc::new(Shared {
            handle: Tracked::new(device, device.pool().reclaiming(create)?),
            guarded: Lock::new(Rank::Handle, Guarded::default()),
            workspace_size: AtomicUsize::new(0),
            stream: stream.clone(),
        }));
        session.lock([])?;
        Ok(session)
    }
}

impl<H: Handle, S> Session<H, S> {
    /// The stream that the work goes to.
    pub fn stream(&self) -> &Stream {
        &self.0.stream
    }

    /// The handle, which is not locked. Give it to the C library only inside [`with`](Self::with)
    /// or [`submit`](Self::submit).
    pub fn handle(&self) -> &H {
        &self.0.handle
    }

    /// Runs `calls`, which must enqueue no work, with the handle locked and its device current.
    /// Other threads wait for that lock with no limit. So `calls` must not wait for another thread,
    /// launch a graph, or use this or any other session.
    pub fn with<R>(&self, calls: impl FnOnce(&H, &mut S) -> Result<R>) -> Result<R> {
        ending::check_alive()?;
        calls(self.handle(), &mut *self.lock([])?)
    }

    /// Like [`with`](Self::with), for `work` that enqueues something. The work is ordered and
    /// captured as `accesses` declare: see [`Stream::submit`]. In a host callback this fails
    /// without waiting for the lock.
    pub fn submit<R>(
        &self,
        accesses: &[Access<'_>],
        work: impl FnOnce(&H, &mut S) -> Result<R>,
    ) -> Result<R> {
        let accesses = accesses.iter().copied();
        self.lock(accesses.clone())?.submit(accesses, work)
    }

    /// Like [`submit`](Self::submit), for `work` of our own that does not panic, on a handle that
    /// takes no workspace. If no other stream has to be waited for, it takes the fast path of
    /// kernel launches, which never waits and keeps graphs out by itself.
    #[inline(always)]
    pub(crate) fn submit_briefly(
        &self,
        accesses: &[Option<Access<'_>>],
        work: impl Fn(&H) -> Result<()>,
    ) -> Result<()> {
        // An empty unit does nothing but refuse a host callback, which must happen before the lock
        // is taken.
        self.stream().unit([])?;
        let guarded = self.0.guarded.lock();
        let short = |_| start_clean().and_then(|()| work(self.handle()));
        if guarded.is_bound
            && let Some(result) = (self.stream()).submit_if_cleared(accesses, self.access(), short)
        {
            return result;
        }
        drop(guarded);
        crate::sync::cold_path();
        let accesses = accesses.iter().flatten().copied();
        (self.lock(accesses.clone())?).submit(accesses, |handle, _| work(handle))
    }

    /// The size of the workspace in bytes: 0 until one is set.
    pub fn workspace_size(&self) -> usize {
        self.0.workspace_size.load(Relaxed)
    }

    /// Gives the handle a new workspace from the pool. Each graph that captures the handle from now
    /// on gets a workspace of its own, of the same size.
    pub fn set_workspace_size(&self, bytes: usize) -> Result<()> {
        self.lock([])?.set_workspace_size(bytes)
    }

    /// Locks the handle for any number of submits. No graph that conflicts with `accesses` is
    /// launched until the result is dropped.
    pub(crate) fn lock<'a>(
        &self,
        accesses: impl IntoIterator<Item = Access<'a>, IntoIter: Clone>,
    ) -> Result<Locked<'_, H, S>> {
        let current = self.stream().device().gpu().enter()?;
        let unit = self.stream().unit(self.and_handle(accesses.into_iter()))?;
        let guarded = self.0.guarded.lock();
        // Another thread may have captured the handle while this one waited for the lock.
        let handle = self.stream().unit([self.access()])?;
        let mut locked = Locked {
            guarded,
            session: self,
            _units: [unit, handle],
            _current: current,
        };
        locked.restore()?;
        Ok(locked)
    }

    /// `accesses`, followed by the access to the handle itself.
    fn and_handle<'s, 'a: 's>(
        &'s self,
        accesses: impl Iterator<Item = Access<'a>> + Clone,
    ) -> impl Iterator<Item = Access<'s>> + Clone {
        // Not a closure, which would have a new type for each handle and each kind of list.
        fn shorten<'s, 'a: 's>(access: Access<'a>) -> Access<'s> {
            access
        }
        accesses.map(shorten).chain(Some(self.access()))
    }

    /// The access that work on the handle declares for the handle itself.
    pub(crate) fn access(&self) -> Access<'_> {
        if H::OWNS_DEVICE_MEMORY {
            self.0.handle.exclusive()
        } else {
            self.0.handle.shared()
        }
    }
}

/// A session that this thread has locked, with its device current. It derefs to the session's
/// state.
pub(crate) struct Locked<'s, H, S> {
    guarded: Guard<'s, Guarded<S>>,
    session: &'s Session<H, S>,
    _units: [Option<Unit>; 2],
    _current: Current,
}

impl<H: Handle, S> Locked<'_, H, S> {
    /// See [`Session::submit`]. The handle and the workspace are added to `accesses`.
    pub fn submit<'a, R>(
        &mut self,
        accesses: impl Iterator<Item = Access<'a>> + Clone,
        work: impl FnOnce(&H, &mut S) -> Result<R>,
    ) -> Result<R> {
        let (session, stream) = (self.session, self.session.stream());
        let Guarded {
            state,
            workspace: own,
            is_bound,
        } = &mut *self.guarded;
        let is_captured = stream.is_recording();
        let temporary = own.as_ref().filter(|_| is_captured);
        let temporary = temporary.map(|own| stream.alloc(own.len())).transpose()?;
        let workspace = temporary.as_ref().or(own.as_ref());
        let scratch = workspace.map(|memory| memory.as_slice().access().writing());
        let accesses = session.and_handle(accesses).chain(scratch);
        (stream.named(SpanKind::Library, std::any::type_name::<H>())).submit_all(accesses, |raw| {
            let mut binding = Binding {
                session,
                own: own.as_ref(),
                is_bound,
            };
            if is_captured {
                binding.set(raw, workspace)?;
            } else {
                binding.restore()?;
            }
            start_clean()?;
            let value = work(session.handle(), state)?;
            binding.restore().map(|()| value)
        })
    }

    pub fn set_workspace_size(&mut self, bytes: usize) -> Result<()> {
        // During a capture, `alloc` alone would give one of the graph's temporaries.
        let allocate = |stream: &Stream| stream.alloc::<u8>(bytes);
        let workspace = self.session.stream().outside_capture(allocate)?;
        let start = workspace.as_raw().cast();
        // SAFETY: the lock is held. The session keeps the memory, and each submit declares it.
        unsafe { self.session.handle().set_workspace(start, bytes)? };
        self.guarded.workspace = Some(workspace);
        self.session.0.workspace_size.store(bytes, Relaxed);
        Ok(())
    }

    /// Makes the next submit set the handle's stream, which other code may have changed.
    pub fn bind_again(&mut self) {
        self.guarded.is_bound = false;
    }

    fn restore(&mut self) -> Result<()> {
        let (session, guarded) = (self.session, &mut *self.guarded);
        let (own, is_bound) = (guarded.workspace.as_ref(), &mut guarded.is_bound);
        Binding {
            session,
            own,
            is_bound,
        }
        .restore()
    }
}

/// Gives a locked handle a stream and a workspace, and restores the session's own when dropped.
struct Binding<'l, H: Handle, S> {
    session: &'l Session<H, S>,
    /// The session's own workspace.
    own: Option<&'l Buffer<u8>>,
    is_bound: &'l mut bool,
}

impl<H: Handle, S> Binding<'_, H, S> {
    fn set(&mut self, stream: hipStream_t, workspace: Option<&Buffer<u8>>) -> Result<()> {
        *self.is_bound = false;
        ending::check_alive()?;
        let handle = self.session.handle();
        // SAFETY: the lock is held. A stream or workspace other than the session's own is replaced
        // before the handle is next used, since `is_bound` is false until then.
        unsafe {
            handle.set_stream(stream)?;
            // rocBLAS, alone or inside another library, has just queried the stream. If that was
            // busy, HIP's last error now says "not ready".
            forget_last_error();
            workspace.map_or(Ok(()), |memory| {
                handle.set_workspace(memory.as_raw().cast(), memory.len())
            })
        }
    }

    /// Gives the handle the session's own stream and workspace, unless it has them.
    fn restore(&mut self) -> Result<()> {
        if !*self.is_bound {
            self.set(self.session.stream().as_raw(), self.own)?;
            *self.is_bound = true;
        }
        Ok(())
    }
}

/// A capture's stream is destroyed when the capture ends, and a library may look at its old stream
/// when it is given a new one. So the handle must not keep a capture's stream, even after an error
/// or a panic.
impl<H: Handle, S> Drop for Binding<'_, H, S> {
    fn drop(&mut self) {
        let _ = self.restore();
    }
}

impl<H, S> Deref for Locked<'_, H, S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.guarded.state
    }
}

impl<H, S> DerefMut for Locked<'_, H, S> {
    fn deref_mut(&mut self) -> &mut S {
        &mut self.guarded.state
    }
}

impl<H, S> Clone for Session<H, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<H, S> fmt::Debug for Session<H, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Session(on {:?})", self.0.stream)
    }
}

/// Runs `calls` that wait for the whole device or use HIP's null stream, as making a plan often
/// does, with the stream's device current. In HIP such calls make every capture in the process
/// fail, so this first waits until no thread captures.
///
/// Call it before you lock a [`Session`]. Other threads' captures wait for `calls` with no limit,
/// so `calls` must not wait for another thread.
///
/// # Errors
/// [`ErrorKind::Capture`], naming `what`, if this thread is capturing, and [`ErrorKind::Busy`] if
/// another still is after the [`wait_limit`](crate::hip::wait_limit).
pub fn exclude_captures<R>(
    stream: &Stream,
    what: &str,
    calls: impl FnOnce() -> Result<R>,
) -> Result<R> {
    stream.refuse_capture(what)?;
    capture::exclude(what, || stream.device().with_current(calls))
}
