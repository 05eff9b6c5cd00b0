//! A small library with a C interface, and its wrapper.
//!
//! It copies memory by way of its workspace, so a wrong stream or a shared workspace shows in its
//! results. Like many a real library, it does not say whether its work was enqueued.

use rocmkit::library::{Handle, Object, Session, Status, check_launches};
use rocmkit::sys::hip::hipStream_t;
use rocmkit::{Buffer, ErrorKind, Result, Stream};
use std::ffi::{c_int, c_void};
use std::sync::Arc;

pub mod c {
    use super::*;
    use rocmkit::sys::hip::{hipMemcpyAsync, hipMemcpyDeviceToDevice};

    pub const OK: c_int = 0;
    pub const TOO_LONG: c_int = 3;

    pub struct Context {
        pub stream: hipStream_t,
        pub workspace: (*mut c_void, usize),
        /// Lets a test see whether the context still exists.
        _witness: Arc<()>,
    }

    pub extern "C" fn create(witness: &Arc<()>) -> *mut Context {
        Box::into_raw(Box::new(Context {
            stream: std::ptr::null_mut(),
            workspace: (std::ptr::null_mut(), 0),
            _witness: witness.clone(),
        }))
    }

    pub unsafe extern "C" fn destroy(context: *mut Context) {
        // SAFETY: the context is from `create`.
        drop(unsafe { Box::from_raw(context) });
    }

    pub unsafe extern "C" fn copy(
        context: *mut Context,
        from: *const c_void,
        to: *mut c_void,
        bytes: usize,
    ) -> c_int {
        // SAFETY: the context is alive, and both ranges are `bytes` long.
        unsafe {
            let (stream, (scratch, room)) = ((*context).stream, (*context).workspace);
            if bytes > room {
                return TOO_LONG;
            }
            for (to, from) in [(scratch, from), (to, scratch.cast_const())] {
                let _ = hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
            }
        }
        OK
    }
}

pub struct Api;

impl Status for Api {
    type Code = c_int;
    const SUCCESS: &[c_int] = &[c::OK];

    fn describe(code: c_int) -> (ErrorKind, Option<String>) {
        match code {
            c::TOO_LONG => (ErrorKind::InvalidArgument, Some("TOO_LONG".into())),
            _ => (ErrorKind::Other, None),
        }
    }

    fn remedy(code: c_int) -> Option<&'static str> {
        (code == c::TOO_LONG).then_some("give it a larger workspace")
    }
}

/// A new context, which holds a clone of `witness` until it is destroyed.
pub fn object(witness: &Arc<()>) -> Object<c::Context> {
    // SAFETY: the functions are a pair.
    unsafe { Object::from_raw(c::create(witness), |raw| c::destroy(raw)) }
}

pub struct Context(Object<c::Context>);

impl Context {
    /// Its stream, and the start of its workspace.
    ///
    /// # Safety
    /// No other thread uses the context.
    pub unsafe fn settings(&self) -> (hipStream_t, *mut c_void) {
        // SAFETY: the caller's promise.
        let context = unsafe { &*self.0.as_raw() };
        (context.stream, context.workspace.0)
    }
}

impl Handle for Context {
    const OWNS_DEVICE_MEMORY: bool = false;

    unsafe fn set_stream(&self, stream: hipStream_t) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { (*self.0.as_raw()).stream = stream };
        Ok(())
    }

    unsafe fn set_workspace(&self, start: *mut c_void, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { (*self.0.as_raw()).workspace = (start, bytes) };
        Ok(())
    }
}

#[derive(Clone)]
pub struct Relay(pub Session<Context>);

impl Relay {
    pub fn new(stream: &Stream, witness: &Arc<()>) -> Result<Self> {
        let session = Session::new(stream, "creating a relay", || Ok(Context(object(witness))))?;
        session.set_workspace_size(8)?;
        Ok(Self(session))
    }

    pub fn copy(&self, from: &Buffer<u8>, to: &mut Buffer<u8>) -> Result<()> {
        let (from, to) = (from.as_slice(), to.slice_mut(..from.len())?);
        self.0.submit(&[from.access(), to.access()], |context, ()| {
            let (start, end) = (from.as_raw().cast(), to.as_raw().cast());
            // SAFETY: the context is locked, and both ranges are that long and declared.
            let code = unsafe { c::copy(context.0.as_raw(), start, end, from.len()) };
            Api::check("relay_copy", code)?;
            check_launches("relay_copy")
        })
    }
}
