//! How work is kept in order across streams, threads and graphs.
//!
//! # Streams
//!
//! Each resource (a buffer's memory, a module, a plan) has a [`Usage`]: the record of the stream
//! that last wrote it and of those that have read it since. Before work is enqueued, its stream
//! *claims* each resource. A claim makes the stream wait, on the device, for the other streams whose
//! work conflicts, and puts it on the record. A stream that is on the record already is *cleared*:
//! its bit is set in a mask, and its claim is one test with no lock. A [`Queue`] is the part of a
//! stream that these records point to.
//!
//! # Threads
//!
//! Rust's borrows keep two operations from touching the same bytes, but the halves of a split
//! buffer share one record. Another thread may therefore take the record between our claim and our
//! enqueue, and its wait then comes too early to cover our work. [`enqueue`] claims a second time
//! afterwards, which puts us back on the record. The taker clears the masks before it reads our
//! queue's epoch, and we mark the epoch before we read the masks, so one always sees the other.
//!
//! # Graphs
//!
//! A graph writes memory that it does not borrow, so borrows say nothing about its launches. A
//! launch in the middle of a sort would change keys that the sort has already counted. The [`gate`]
//! prevents that. A graph's launch, and each operation on a resource that some graph holds, is a
//! *unit*: it enters the gate with a list of what it uses, and stays out while a unit that conflicts
//! is inside. Work on resources that no graph holds never goes there.
//!
//! # Pages
//!
//! A wait for another stream normally covers all that the stream has been given so far, since the
//! event for it is recorded only when someone has to wait. For a page that is too much: copying it
//! must not wait for later work on other pages. So work on pages is followed by an event at once, a
//! *checkpoint*, and each page notes the epoch of its last use on each stream.
//!
//! # Kernel launches
//!
//! A launch whose resources are all cleared takes a shorter way, [`enqueue_if_cleared`], with no
//! lock. It marks its queue as launching, and only then looks at the masks, and at whether a graph
//! is being launched on that queue. A thread that takes a resource, or launches a graph, does the
//! reverse: it first clears the masks or announces itself, and then waits for the marked launch to
//! end. Again one always sees the other.
//!
//! These files reach HIP only through `marker`, so that `xtask/model` can compile them against a
//! model of it and try the threads' schedules.

mod claims;
pub(crate) mod gate;
mod queue;

pub(crate) use claims::{HostLoan, Mode, Usage};
pub(crate) use queue::{Pending, Queue, StreamBits, settle};

use super::gpu::Gpu;
use super::marker;
use crate::Result;
use gate::{Holder, Key, Unit};
use std::sync::Arc;

/// Keeps graphs from being launched on `uses` until the result is dropped.
#[inline]
pub(crate) fn unit<'a>(
    uses: impl Iterator<Item = (&'a Usage, Mode)> + Clone,
    holder: Holder,
) -> Result<Option<Unit>> {
    let contested = uses.filter(|(usage, mode)| usage.is_contested(*mode));
    if contested.clone().next().is_none() {
        return Ok(None);
    }
    let keys = contested.map(|(usage, mode)| Key::new(usage, mode));
    gate::operation(keys, holder).map(Some)
}

/// Runs `work`, which enqueues on `queue`, as one unit that is ordered after the other uses.
#[inline]
pub(crate) fn enqueue<'a, R>(
    queue: &Arc<Queue>,
    uses: impl Iterator<Item = (&'a Usage, Mode)> + Clone,
    holder: Holder,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let _unit = unit(uses.clone(), holder)?;
    claim(queue, uses.clone())?;
    let unfinished = Unfinished(queue);
    let result = work();
    std::mem::forget(unfinished);
    finish(queue, uses)?;
    result
}

#[inline]
pub(crate) fn claim<'a>(
    queue: &Arc<Queue>,
    mut uses: impl Iterator<Item = (&'a Usage, Mode)>,
) -> Result<()> {
    uses.try_for_each(|(usage, mode)| usage.claim(queue, mode))
}

/// Puts work that has been enqueued on the record, or else waits for it.
#[inline]
pub(crate) fn finish<'a>(
    queue: &Arc<Queue>,
    mut uses: impl Iterator<Item = (&'a Usage, Mode)>,
) -> Result<()> {
    queue.note_submitted();
    (uses.try_for_each(|(usage, mode)| usage.confirm(queue, mode)))
        .inspect_err(|_| drop(Unfinished(queue)))
}

/// Orders every later use of a resource after `earlier`, which is work on memory that the resource
/// has just been given. `queue` is any whose `Stream` the caller holds.
pub(crate) fn inherit(queue: &Arc<Queue>, usage: &Usage, earlier: &Pending) -> Result<()> {
    if earlier.is_done() {
        return Ok(());
    }
    let uses = std::iter::once((usage, Mode::Write));
    enqueue(queue, uses, Holder::Library, || {
        queue.wait_for_pending(earlier)
    })
}

/// Work that may be in flight without being on record. The only safe course is to wait for it.
struct Unfinished<'a>(&'a Queue);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        settle(|| self.0.synchronize());
    }
}

/// Runs `work`, which is one call into HIP and does not panic, if `are_cleared` says that `queue` is
/// cleared for all that it uses. Otherwise, or if another thread is in the way, returns `None`.
#[inline(always)]
pub(crate) fn enqueue_if_cleared<R>(
    queue: &Queue,
    are_cleared: impl FnOnce() -> bool,
    work: impl FnOnce() -> R,
) -> Option<R> {
    let _launching = queue.begin_launch()?;
    if queue.has_graph_launch() | !are_cleared() {
        crate::sync::cold_path();
        return None;
    }
    let result = work();
    queue.note_submitted();
    Some(result)
}

/// Runs `work`, which launches a graph on `queue` and does not panic, as one unit. `keys` are those
/// of `uses`, sorted, and each use has been announced with [`Usage::add_graph`].
#[inline]
pub(crate) fn launch_graph<'a>(
    queue: &Arc<Queue>,
    keys: &[Key],
    uses: impl Iterator<Item = (&'a Usage, Mode)> + Clone,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let _unit = gate::graph_launch(keys)?;
    let _announced = queue.begin_graph_launch();
    let mut has_pages = false;
    for (usage, mode) in uses.clone() {
        if !usage.is_cleared(queue, mode) {
            usage.take_for_graph(queue, mode)?;
            has_pages |= usage.is_page();
        }
    }
    let result = work();
    queue.note_submitted();
    if has_pages {
        let mut pages = uses.filter(|(usage, _)| usage.is_page());
        (pages.try_for_each(|(page, mode)| page.note_page_use(queue, mode)))
            .inspect_err(|_| drop(Unfinished(queue)))?;
    }
    result
}
