//! The few calls into HIP with which [`order`](super::order) makes one stream wait for another.

use super::event::RawEvent;
use super::gpu::Gpu;
use super::status::call;
use crate::Result;
use crate::sys::hip::ihipStream_t;
use crate::util::Handle;

pub(super) use super::callback::refuse_inside as may_wait;

pub(crate) type RawQueue = Handle<ihipStream_t>;

/// An event that is recorded again for each wait.
pub(super) struct Marker(RawEvent, &'static Gpu);

impl Marker {
    pub fn new(gpu: &'static Gpu) -> Result<Self> {
        Ok(Self(RawEvent::new(gpu, false)?, gpu))
    }

    /// Makes later work on `second`, a stream of `gpu`, wait for all that `first` has been given.
    ///
    /// # Safety
    /// Both streams are alive, and `first` is of the marker's device.
    pub unsafe fn order(&mut self, first: RawQueue, gpu: &Gpu, second: RawQueue) -> Result<()> {
        {
            let _current = self.1.enter()?;
            // SAFETY: the caller's promise.
            unsafe { call!(hipEventRecord(self.0.as_raw(), first.0))? };
        }
        let _current = gpu.enter()?;
        // SAFETY: the caller's promise. The wait is for this record; a later one does not change it.
        unsafe { call!(hipStreamWaitEvent(second.0, self.0.as_raw(), 0)) }
    }
}

/// # Safety
/// `stream` is a live stream of `gpu`.
pub(super) unsafe fn synchronize(gpu: &Gpu, stream: RawQueue) -> Result<()> {
    let _current = gpu.enter()?;
    // SAFETY: the caller's promise.
    unsafe { call!(hipStreamSynchronize(stream.0)) }
}
