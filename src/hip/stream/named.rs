//! The one path by which all work reaches a stream, with the name that a timeline gives it.

use super::Stream;
use crate::Result;
use crate::hip::order::gate::Holder;
use crate::hip::timeline::{SpanKind, Timer};
use crate::hip::usage::Access;
use crate::hip::{capture, order};
use crate::sys::hip::{hipMemcpyHostToDevice, hipMemcpyKind, hipStream_t};

/// A stream, together with the kind and name of the work that is about to be submitted to it.
pub(crate) struct Named<'s> {
    stream: &'s Stream,
    what: Option<(SpanKind, &'s str)>,
}

impl Stream {
    /// Names the next work. A kernel's name is its symbol, and a library's is the path of its
    /// handle's type.
    #[inline]
    pub(crate) fn named<'s>(&'s self, kind: SpanKind, name: &'s str) -> Named<'s> {
        Named {
            stream: self,
            what: Some((kind, name)),
        }
    }

    /// Names the next work as a copy to or from the host.
    #[inline]
    pub(crate) fn named_copy(&self, direction: hipMemcpyKind) -> Named<'_> {
        match direction == hipMemcpyHostToDevice {
            true => self.named(SpanKind::Copy, "copy to the device"),
            false => self.named(SpanKind::Copy, "copy to the host"),
        }
    }

    /// Leaves the next work out of timelines. Use it for work that takes no time on the device.
    #[inline]
    pub(crate) fn unnamed(&self) -> Named<'_> {
        Named {
            stream: self,
            what: None,
        }
    }
}

impl Named<'_> {
    /// See [`Stream::submit`].
    #[inline]
    pub fn submit<R>(
        self,
        accesses: &[Access<'_>],
        work: impl FnOnce(hipStream_t) -> Result<R>,
    ) -> Result<R> {
        self.submit_as(Holder::Submit, accesses.iter().copied(), work)
    }

    /// Like [`submit`](Self::submit), for `work` that is our own code and not the user's. A graph's
    /// launch waits for it however long it takes.
    #[inline]
    pub fn submit_all<'a, R>(
        self,
        accesses: impl IntoIterator<Item = Access<'a>, IntoIter: Clone>,
        work: impl FnOnce(hipStream_t) -> Result<R>,
    ) -> Result<R> {
        self.submit_as(Holder::Library, accesses.into_iter(), work)
    }

    #[inline]
    fn submit_as<'a, R>(
        self,
        holder: Holder,
        accesses: impl Iterator<Item = Access<'a>> + Clone,
        work: impl FnOnce(hipStream_t) -> Result<R>,
    ) -> Result<R> {
        let (stream, queue) = (self.stream, self.stream.queue());
        stream.check_devices(accesses.clone())?;
        let _current = queue.gpu.enter()?;
        if stream.is_recording() {
            let piece = capture::submit(stream, &mut { accesses })?.added_by(holder);
            return work(piece.raw);
        }
        let uses = accesses.map(Access::as_use);
        let timer = self.what.and_then(|what| stream.timer(what, uses.clone()));
        order::enqueue(queue, uses, holder, || {
            Timer::around(timer, || work(stream.as_raw()))
        })
    }
}
