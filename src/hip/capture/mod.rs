//! Recording a thread's work into a graph.
//!
//! A capture belongs to one thread. While it lasts, what that thread submits to the captured stream
//! goes to a private raw stream, which is in HIP's capture mode. The user's own stream is never in
//! capture mode, so other threads can go on using it and waiting for it, and a failed capture cannot
//! leave it spoilt.
//!
//! Recorded work claims nothing, as it does not run. The capture takes a [`Hold`] on each resource
//! instead, and every launch of the graph claims them all.

mod others;
mod raw;

pub(crate) use others::{exclude, tolerate};
pub(super) use raw::RawGraph;

use super::memory::Allocation;
use super::pool::{Arena, Temporaries};
use super::usage::{Access, Hold, Mode};
use super::{Stream, release};
use crate::error::ensure;
use crate::sys::hip::hipStream_t;
use crate::{Error, ErrorKind, Result};
use raw::Recorder;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Recording,
    /// The capture goes on, but work runs for real.
    Paused,
}

thread_local! {
    /// It has no destructor, so it is cheap, and readable at any time.
    static STATE: Cell<State> = const { Cell::new(State::Idle) };
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

struct Recording {
    // Dropped first: freeing the rest may need HIP's capture to be over.
    recorder: Recorder,
    number: u64,
    stream: Stream,
    /// By the identity of each resource.
    held: BTreeMap<usize, Hold>,
    arena: Arc<Arena>,
    /// Whether other graphs use the arena too.
    is_shared: bool,
    temporaries: Arc<Temporaries>,
}

/// What a capture gives, and a graph is made of.
pub(super) struct Recorded {
    pub raw: RawGraph,
    pub held: Vec<Hold>,
    /// The arena that it shares with other graphs.
    pub shared: Option<Arc<Arena>>,
}

impl Recording {
    fn hold(&mut self, access: Access<'_>) {
        // The graph holds its own temporaries through the arena, so each is free once it is dropped.
        if std::ptr::eq(access.usage, self.temporaries.usage()) {
            let arena = Access::new(&self.arena, Mode::Write);
            (self.held.entry(arena.identity())).or_insert_with(|| Hold::new(arena));
            return;
        }
        let held = self.held.entry(access.identity());
        held.or_insert_with(|| Hold::new(access)).raise(access.mode);
    }
}

/// Whether this thread's work is being recorded.
#[inline]
pub(super) fn is_active() -> bool {
    STATE.get() == State::Recording
}

/// Whether this thread has a capture, even a paused one.
pub(super) fn is_under_way() -> bool {
    STATE.get() != State::Idle
}

/// A number for this thread's capture, if it has one, that no other capture gets.
#[allow(dead_code, reason = "only optional features need it")]
pub(crate) fn current() -> Option<u64> {
    let number = || RECORDING.try_with(|recording| Some(recording.borrow().as_ref()?.number));
    is_active().then(number)?.ok()?
}

pub(super) fn refusal(what: &str) -> Error {
    Error::new(
        ErrorKind::Capture,
        format_args!("{what} cannot be part of a graph"),
    )
    .with_remedy("do it before or after the capture")
}

/// Fails if this thread is capturing.
pub(crate) fn refuse_inside(what: &str) -> Result<()> {
    if is_active() {
        Err(refusal(what))
    } else {
        Ok(())
    }
}

/// Until this is dropped, the thread's work runs for real.
pub(super) struct Pause(State);

pub(super) fn pause() -> Pause {
    let before = STATE.get();
    if before == State::Recording {
        STATE.set(State::Paused);
    }
    Pause(before)
}

impl Drop for Pause {
    fn drop(&mut self) {
        STATE.set(self.0);
    }
}

fn with_recording<R>(stream: &Stream, f: impl FnOnce(&mut Recording) -> R) -> Result<R> {
    if !is_active() {
        return Err(refusal("work from another thread than the capturing one"));
    }
    let found = RECORDING.try_with(|recording| match &mut *recording.borrow_mut() {
        Some(recording) if recording.stream == *stream => Ok(f(recording)),
        _ => Err(refusal("work on another stream than the captured one")),
    });
    found.map_err(|_| exiting())?
}

fn exiting() -> Error {
    let message = "a thread that is exiting cannot capture";
    Error::new(ErrorKind::Capture, message)
}

/// Notes what the next piece of work uses, and returns the raw stream to put it on.
#[cold]
pub(super) fn record(
    stream: &Stream,
    accesses: &mut dyn Iterator<Item = Access<'_>>,
) -> Result<hipStream_t> {
    with_recording(stream, |recording| {
        accesses.for_each(|access| recording.hold(access));
        recording.recorder.raw
    })
}

/// Memory that belongs to the graph. The graph runs in order, so what the closure has already
/// dropped can serve again.
#[cold]
pub(super) fn allocate(stream: &Stream, bytes: usize) -> Result<Arc<Allocation>> {
    let temporaries = with_recording(stream, |recording| recording.temporaries.clone())?;
    temporaries.allocate(stream, bytes)
}

/// This thread's capture. Dropping it, on an error or a panic too, abandons the capture.
pub(super) struct Begun(PhantomData<*const ()>);

/// Records this thread's work on `stream` from now on. Its temporaries come from `shared`, or from
/// an arena of its own.
pub(super) fn begin(stream: &Stream, shared: Option<Arc<Arena>>) -> Result<Begun> {
    static BEGUN: AtomicU64 = AtomicU64::new(0);
    stream.refuse_capture("another capture")?;
    RECORDING.try_with(|_| ()).map_err(|_| exiting())?;
    let _current = stream.queue().gpu.enter()?;
    let is_shared = shared.is_some();
    let arena = shared.unwrap_or_else(|| Arena::new(stream.device()));
    let (ours, theirs) = (stream.device().ordinal(), arena.device().ordinal());
    ensure!(
        ours == theirs,
        "a stream of GPU {ours} was given a graph pool of GPU {theirs}"
    );
    RECORDING.set(Some(Recording {
        recorder: Recorder::begin()?,
        number: BEGUN.fetch_add(1, Relaxed),
        stream: stream.clone(),
        held: BTreeMap::new(),
        temporaries: arena.temporaries(),
        arena,
        is_shared,
    }));
    STATE.set(State::Recording);
    Ok(Begun(PhantomData))
}

fn stop_recording() -> Option<Recording> {
    STATE.set(State::Idle);
    RECORDING.try_with(RefCell::take).ok()?
}

impl Begun {
    /// The caller makes the device current.
    pub fn end(self) -> Result<Recorded> {
        let mut recording = stop_recording().ok_or_else(exiting)?;
        let raw = recording.recorder.end()?;
        let alive = Arc::strong_count(&recording.temporaries) - 1;
        if recording.is_shared && alive > 0 {
            let message = format_args!(
                "{alive} of the buffers allocated in the capture outlive it, and the pool's other \
                 graphs would overwrite them"
            );
            return Err(Error::new(ErrorKind::Capture, message)
                .with_remedy("copy results to a buffer that was allocated before the capture"));
        }
        Ok(Recorded {
            raw,
            held: recording.held.into_values().collect(),
            shared: recording.is_shared.then_some(recording.arena),
        })
    }
}

impl Drop for Begun {
    fn drop(&mut self) {
        drop(stop_recording());
        release::run_queued(Duration::ZERO);
    }
}
