//! Owners of a library's objects.

use crate::hip::gpu::Gpu;
use crate::hip::{Access, ending, release, usage};
use crate::util::Handle;
use crate::{Device, Result};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// An object of a C library, such as a handle, a descriptor or a plan, destroyed when dropped.
///
/// If enqueued work depends on the object, put it in a [`Tracked`] or a
/// [`Session`](super::Session), which drop it only after that work.
///
/// Once a fault has put HIP out of use, the object is leaked: many destructors would abort.
pub struct Object<T: 'static> {
    raw: Handle<T>,
    destroy: unsafe fn(*mut T),
    /// Set if destroying the object would spoil a capture.
    waits_for: Option<&'static Gpu>,
    /// Set if the destructor aborts when a fault comes to light while it waits.
    is_fragile: bool,
}

impl<T> Object<T> {
    /// Takes over `raw`. A null pointer is never destroyed.
    ///
    /// # Safety
    /// `raw` is null, or an object that nothing else destroys and that `destroy` may be given once,
    /// on any thread.
    pub unsafe fn from_raw(raw: *mut T, destroy: unsafe fn(*mut T)) -> Self {
        Self {
            raw: Handle(raw),
            destroy,
            waits_for: None,
            is_fragile: false,
        }
    }

    /// See [`create_object!`].
    ///
    /// # Safety
    /// If `create` succeeds, it has written what [`from_raw`](Self::from_raw) asks for.
    pub(crate) unsafe fn create(
        create: impl FnOnce(*mut *mut T) -> Result<()>,
        destroy: unsafe fn(*mut T),
    ) -> Result<Self> {
        let raw = super::get(|place| create(place))?;
        // SAFETY: the caller's promise.
        Ok(unsafe { Self::from_raw(raw, destroy) })
    }

    /// Marks an object whose destruction waits for `device` or uses HIP's null stream. That would
    /// spoil any capture in the process, and cannot be done in a host callback, so at such a moment
    /// the object joins a queue and is destroyed later, with `device` current.
    #[must_use]
    pub fn waiting(mut self, device: &Device) -> Self {
        self.waits_for = Some(device.gpu());
        self
    }

    /// Like [`waiting`](Self::waiting), for a destructor that aborts if HIP fails under it.
    #[must_use]
    pub(crate) fn fragile(mut self, device: &Device) -> Self {
        self.is_fragile = true;
        self.waiting(device)
    }

    /// The C library's pointer.
    #[inline]
    pub fn as_raw(&self) -> *mut T {
        self.raw.0
    }
}

impl<T> Drop for Object<T> {
    fn drop(&mut self) {
        let (raw, destroy) = (self.raw, self.destroy);
        let fragile_on = self.waits_for.filter(|_| self.is_fragile);
        let free = move || {
            // Naming the whole `Handle` makes the closure hold that, and not the bare pointer.
            let raw = raw;
            // The destructor may have nothing to wait for, so ours must not be a wait without end.
            if fragile_on.is_some_and(|gpu| !gpu.may_wait_for_host()) {
                ending::bring_out_faults();
            }
            if ending::check_alive().is_ok() {
                // SAFETY: the promise made to `from_raw`, and the object is not used again.
                unsafe { destroy(raw.0) }
            }
        };
        match self.waits_for {
            _ if raw.0.is_null() => {}
            Some(gpu) => release::when_uncaptured(gpu, free),
            None => free(),
        }
    }
}

impl<T> fmt::Debug for Object<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object({:p})", self.as_raw())
    }
}

/// Makes a `Result<Object>` with a function of `sys` whose first parameter is the place for the
/// object, and the function that destroys it. It is `unsafe`, and needs in scope what `call!` does.
macro_rules! create_object {
    ($create:ident($($arg:expr),* $(,)?), $destroy:ident) => {
        $crate::library::Object::create(
            |place| $crate::library::call!($create(place as _, $($arg),*)),
            |raw| drop($crate::library::call!($destroy(raw))),
        )
    };
}

pub(crate) use create_object;

/// A value that enqueued work depends on, such as a library's plan.
///
/// Declare it among the accesses of that work. It is then dropped, with its device current, only
/// when the work is done and every graph that captured it is gone. Clones are the same value, and
/// dropping the last owner waits for the work.
pub struct Tracked<T>(Arc<usage::Tracked<T>>);

impl<T: Send + Sync + 'static> Tracked<T> {
    /// Tracks `value`, for the streams of `device`.
    pub fn new(device: &Device, value: T) -> Self {
        Self(usage::Tracked::new(device.gpu(), value))
    }

    /// For work that may overlap other such work on other streams.
    #[inline]
    pub fn shared(&self) -> Access<'_> {
        self.0.shared()
    }

    /// For work that changes device memory which the value owns, and so must run alone.
    #[inline]
    pub fn exclusive(&self) -> Access<'_> {
        self.0.exclusive()
    }
}

impl<T> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Tracked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tracked").field(&**self).finish()
    }
}
