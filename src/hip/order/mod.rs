//! How work is kept in order across streams, threads and graphs.
//!
//! Work on one HIP stream runs in order, but HIP orders nothing between two streams. If one stream
//! fills a buffer and another reads it, someone has to make the second wait for the first. This
//! module inserts those waits, and is built so that work which stays on one stream takes no lock
//! and makes no extra call into HIP.
//!
//! # Streams
//!
//! A *resource* is anything that device work uses: a buffer's memory, a module, a library's plan.
//! Each resource has a [`Usage`], its *record*, which lists the stream that last wrote it and the
//! streams that have read it since. Two uses *conflict* if at least one of them is a write.
//!
//! Before work is enqueued, its stream *claims* each resource that the work uses. A claim makes the
//! stream wait, on the device, for the streams on the record whose use conflicts, and then puts the
//! stream on the record. The host does not wait. If a stream has nobody to wait for and is on the
//! record already, it is *cleared* for that use: its bit is set in one of the record's two masks,
//! one for reads and one for writes, and its claim is a test of that bit with no lock.
//!
//! A record can outlive a stream, so it points to the stream's [`Queue`], which is the part that is
//! needed to wait for it. A queue divides its work into numbered *epochs*. An epoch ends whenever
//! someone needs to refer to "all the work so far", so a queue and an epoch name a point in a
//! stream. That lets a stream skip a wait for work that it has already waited for.
//!
//! # Threads
//!
//! Rust's borrows keep two operations from touching the same bytes, but the halves of a split
//! buffer share one record. Another thread may therefore claim the resource between our claim and
//! our enqueue. Its stream then waits for ours too early to cover our work, and takes our place on
//! the record. So [`enqueue`] claims a second time after the work is enqueued, which puts our
//! stream back on the record.
//!
//! This needs no lock. The other thread clears the masks and then reads our queue's epoch, while we
//! mark the epoch as having new work and then read the masks. So either its wait covers our work,
//! or we see that we are no longer cleared.
//!
//! # Graphs
//!
//! A graph writes memory that it does not borrow, so borrows say nothing about its launches. A
//! launch in the middle of a sort would change keys that the sort has already counted. The [`gate`]
//! prevents that. It is a table of the work that threads are enqueuing right now.
//!
//! A *unit* is a run of calls that a graph's launch must not come between, such as all the kernels
//! of one sort. A graph's launch is a unit too. A unit enters the gate with a list of the resources
//! that it uses, and waits outside while a graph's launch and it would conflict. A use is
//! *contested* if some graph holds the resource in a way that conflicts with it. An operation whose
//! uses are all uncontested skips the gate.
//!
//! # Pages
//!
//! A *page* is a part of a buffer that has a record of its own (see `Buffer::into_pages`).
//!
//! A wait for another stream normally covers all the work that the stream has been given so far,
//! since the event for the wait is recorded only when someone needs it. For a page that is too
//! much: a copy of one page must not wait for later work on other pages. So an event, called a
//! *checkpoint*, is recorded right after each piece of work on pages, and each page notes the epoch
//! of its last use on each stream.
//!
//! # Kernel launches
//!
//! A kernel launch whose stream is cleared for all its resources takes a fast path with no lock,
//! [`enqueue_if_cleared`], which the code calls the *short way*. The launch marks its queue as
//! launching, and only then looks at the masks and at whether a graph is being launched on that
//! queue. A thread that claims one of those resources, or launches a graph there, does the reverse:
//! it first clears the masks or announces its graph, and then waits for the marked launch to end.
//! So either the launch sees the other thread and takes the normal path, or that thread waits for
//! it.
//!
//! # Testing
//!
//! These files reach HIP only through `marker`, so that `xtask/model` can compile them against a
//! model of HIP and run them under many thread schedules.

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

/// Keeps graphs that conflict with `uses` from being launched until the result is dropped. Returns
/// `None`, without entering the gate, if no graph conflicts.
#[inline]
pub(crate) fn unit<'a>(
    uses: impl Iterator<Item = (&'a Usage, Mode)> + Clone,
    holder: Holder,
) -> Result<Option<Unit>> {
    for (usage, mode) in uses.clone() {
        if usage.is_contested(mode) {
            return enter_gate(&mut { uses }, holder).map(Some);
        }
    }
    Ok(None)
}

/// The rare part of `unit`. It is not generic, so that it is compiled only once.
fn enter_gate(uses: &mut dyn Iterator<Item = (&Usage, Mode)>, holder: Holder) -> Result<Unit> {
    let contested = uses.filter(|(usage, mode)| usage.is_contested(*mode));
    gate::operation(contested.map(|(usage, mode)| Key::new(usage, mode)), holder)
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
    uses: impl Iterator<Item = (&'a Usage, Mode)>,
) -> Result<()> {
    for (usage, mode) in uses {
        usage.claim(queue, mode)?;
    }
    Ok(())
}

/// Puts work that has just been enqueued on the records of its resources. If that fails, this waits
/// for the work, since later users would not be ordered after it.
#[inline]
pub(crate) fn finish<'a>(
    queue: &Arc<Queue>,
    uses: impl Iterator<Item = (&'a Usage, Mode)>,
) -> Result<()> {
    queue.note_submitted();
    for (usage, mode) in uses {
        if let Err(error) = usage.confirm(queue, mode) {
            drop(Unfinished(queue));
            return Err(error);
        }
    }
    Ok(())
}

/// Orders every later use of a resource after `earlier`, which is work on memory that the resource
/// has just been given. The wait goes on `queue`, whose `Stream` the caller must hold.
pub(crate) fn inherit(queue: &Arc<Queue>, usage: &Usage, earlier: &Pending) -> Result<()> {
    if earlier.is_done() {
        return Ok(());
    }
    let uses = std::iter::once((usage, Mode::Write));
    enqueue(queue, uses, Holder::Library, || {
        queue.wait_for_pending(earlier)
    })
}

/// A guard for work that may be running without being on any record, as after a panic. Dropping the
/// guard waits for the queue, which is the only safe course.
struct Unfinished<'a>(&'a Queue);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        settle(|| self.0.synchronize());
    }
}

/// The fast path for launches. Runs `work` if `are_cleared` says that `queue` is cleared for all
/// that the work uses. `work` must be one call into HIP, and must not panic.
///
/// Returns `None`, having done nothing, if the queue is not cleared, if another thread is launching
/// on it, or if a timeline is recording it.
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

/// Runs `work`, which launches a graph on `queue` and must not panic, as one unit. `keys` must be
/// the sorted keys of `uses`, and each use must have been announced with [`Usage::add_graph`].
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
