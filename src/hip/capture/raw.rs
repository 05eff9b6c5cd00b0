//! HIP's own objects in a capture: the private stream, and the graph that it gives.

use crate::Result;
use crate::hip::order::gate::{self, Unit};
use crate::hip::status::call;
use crate::hip::{callback, stream};
use crate::sys::hip::{hipGraph_t, hipStream_t, hipStreamCaptureModeRelaxed, ihipGraph};
use crate::util::Handle;
use std::ptr;

/// A `hipGraph_t`: the description of the work, from which an executable graph is made.
pub(crate) struct RawGraph(Handle<ihipGraph>);

impl RawGraph {
    /// An empty graph.
    pub fn new() -> Result<Self> {
        let mut raw = ptr::null_mut();
        // SAFETY: `raw` is a valid place for the result, and the flags must be 0.
        unsafe { call!(hipGraphCreate(&mut raw, 0))? };
        Ok(Self(Handle(raw)))
    }

    pub fn as_raw(&self) -> hipGraph_t {
        self.0.0
    }
}

impl Drop for RawGraph {
    fn drop(&mut self) {
        if !self.as_raw().is_null() && callback::refuse_inside().is_ok() {
            // SAFETY: the graph is ours, and executable graphs do not depend on it.
            let _ = unsafe { call!(hipGraphDestroy(self.as_raw())) };
        }
    }
}

/// A private stream in HIP's capture mode. Dropping it abandons the capture.
pub(super) struct Recorder {
    pub raw: hipStream_t,
    /// Held from the beginning of HIP's capture to its end.
    unit: Option<Unit>,
}

impl Recorder {
    /// The caller makes the device current.
    pub fn begin() -> Result<Self> {
        let (raw, unit) = (stream::create_raw(0)?, None);
        let mut recorder = Self { raw, unit };
        let unit = gate::capture()?;
        // Relaxed, so that the pool can allocate and kernels can load meanwhile, on any thread.
        // SAFETY: the stream is ours.
        unsafe { call!(hipStreamBeginCapture(raw, hipStreamCaptureModeRelaxed))? };
        recorder.unit = Some(unit);
        Ok(recorder)
    }

    pub fn end(&mut self) -> Result<RawGraph> {
        let _unit = self.unit.take();
        let mut graph = RawGraph(Handle(ptr::null_mut()));
        // SAFETY: the stream is ours and is capturing on this thread.
        unsafe { call!(hipStreamEndCapture(self.raw, &mut graph.0.0))? };
        Ok(graph)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if self.unit.is_some() {
            let _ = self.end();
        }
        // SAFETY: the stream is ours, and with the recording gone nothing can reach it.
        let _ = unsafe { call!(hipStreamDestroy(self.raw)) };
    }
}
