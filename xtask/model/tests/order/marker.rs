//! The protocol's calls into HIP, as calls into the model. They mirror `src/hip/marker.rs`.

use crate::device::{Clock, Gpu, call};
use crate::{Error, ErrorKind, Result};

pub type RawQueue = usize;

pub fn may_wait() -> Result<()> {
    Ok(())
}

pub struct Marker(Clock);

impl Marker {
    pub fn new(_: &Gpu) -> Result<Self> {
        Ok(Self(Clock::default()))
    }

    pub unsafe fn record(&mut self, stream: RawQueue) -> Result<()> {
        self.0 = call().record(stream);
        Ok(())
    }

    pub unsafe fn precede(&self, _: &Gpu, stream: RawQueue) -> Result<()> {
        let mut device = call();
        if std::mem::take(&mut device.fails_next_wait) {
            return Err(Error::new(ErrorKind::Runtime, "the wait failed"));
        }
        device.stream_waits(stream, &self.0);
        Ok(())
    }
}

pub unsafe fn synchronize(_: &Gpu, stream: RawQueue) -> Result<()> {
    let recorded = call().record(stream);
    call().host_waits(&recorded);
    Ok(())
}
