//! Which streams use a resource, and the waits that keep them in order.

use super::gate::Holder;
use super::{Gpu, Pending, Queue, settle};
use crate::Result;
use crate::error::ensure;
use crate::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};
use crate::sync::{Lock, Rank};
use std::sync::Arc;
use std::{iter, ptr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    Read,
    Write,
}

/// The record of who uses one resource.
#[repr(C)]
pub(crate) struct Usage {
    /// By [`Mode`], the bits of the queues that may go ahead with no wait and no change of record.
    cleared: [AtomicU64; 2],
    /// The number of the device's newest queue when the masks were made. A dropped stream's bit goes
    /// to a later stream, so the masks say nothing about a queue with a higher number.
    newest: AtomicU64,
    pub gpu: &'static Gpu,
    /// By [`Mode`], how many graphs use the resource in a way that conflicts with that mode. It
    /// rises only while `users` is locked.
    graphs: [AtomicU32; 2],
    /// Whether it is a page's, which notes its work in `inherited` and `reads` and is never cleared.
    is_page: bool,
    users: Lock<Users>,
}

#[derive(Default)]
struct Users {
    writer: Option<Arc<Queue>>,
    /// Queues that are ordered after the last write and may have read since.
    readers: Vec<Arc<Queue>>,
    /// Work on the same memory by the buffers that had it before, which counts as a write.
    inherited: Pending,
    /// A page's reads. For memory that was cut into pages, the work on those that are gone.
    reads: Pending,
    /// Live host references to the memory, and whether that is one mutable reference.
    on_host: usize,
    host_writes: bool,
}

impl Usage {
    pub fn new(gpu: &'static Gpu) -> Self {
        Self::after(gpu, Pending::default())
    }

    /// For memory that earlier work may still be using.
    pub fn after(gpu: &'static Gpu, inherited: Pending) -> Self {
        let users = Users {
            inherited,
            ..Users::default()
        };
        Self {
            cleared: Default::default(),
            newest: AtomicU64::new(0),
            gpu,
            graphs: Default::default(),
            is_page: false,
            users: Lock::new(Rank::Users, users),
        }
    }

    /// Like [`after`](Self::after), for a page.
    pub fn of_page(gpu: &'static Gpu, inherited: Pending) -> Self {
        Self {
            is_page: true,
            ..Self::after(gpu, inherited)
        }
    }

    /// Whether a claim has nothing to do.
    #[inline]
    pub fn is_cleared(&self, queue: &Queue, mode: Mode) -> bool {
        // `newest` is read first and written last, so the mask is at least as recent. Bits are per
        // device, so another device's queue may have the same one.
        (self.newest.load(SeqCst) >= queue.number)
            & (self.cleared[mode as usize].load(SeqCst) & queue.bit != 0)
            & ptr::eq(self.gpu, queue.gpu)
    }

    /// Whether the launch of some graph would conflict with a use in `mode`.
    #[inline]
    pub fn is_contested(&self, mode: Mode) -> bool {
        self.graphs[mode as usize].load(SeqCst) != 0
    }

    /// Notes that a graph uses the resource in `mode`, until [`remove_graph`](Self::remove_graph).
    pub fn add_graph(&self, mode: Mode) {
        let _users = self.users.lock();
        for count in self.contested_by(mode) {
            count.fetch_add(1, SeqCst);
        }
    }

    pub fn remove_graph(&self, mode: Mode) {
        for count in self.contested_by(mode) {
            count.fetch_sub(1, SeqCst);
        }
    }

    fn contested_by(&self, mode: Mode) -> &[AtomicU32] {
        match mode {
            Mode::Read => &self.graphs[Mode::Write as usize..],
            Mode::Write => &self.graphs,
        }
    }

    /// Orders `queue` after the work that conflicts with `mode`, and records it as a user.
    #[inline]
    pub fn claim(&self, queue: &Arc<Queue>, mode: Mode) -> Result<()> {
        if self.is_cleared(queue, mode) {
            return Ok(());
        }
        self.take(queue, mode)
    }

    /// Puts the work that has just been enqueued on the record, unless it is there already.
    #[inline]
    pub(super) fn confirm(&self, queue: &Arc<Queue>, mode: Mode) -> Result<()> {
        if self.is_cleared(queue, mode) {
            return Ok(());
        }
        match self.is_page {
            true => self.note_page_use(queue, mode),
            false => self.take(queue, mode),
        }
    }

    #[inline]
    pub(super) fn is_page(&self) -> bool {
        self.is_page
    }

    #[cold]
    pub(super) fn note_page_use(&self, queue: &Arc<Queue>, mode: Mode) -> Result<()> {
        let users = &mut *self.users.lock();
        match mode {
            Mode::Read => users.reads.add_all_of(queue),
            Mode::Write => users.inherited.add_all_of(queue),
        }
        queue.checkpoint()
    }

    #[cold]
    fn take(&self, queue: &Arc<Queue>, mode: Mode) -> Result<()> {
        self.change(mode, |users| self.hand_to(users, queue, mode))
    }

    /// Claims it for a graph's launch that is inside the gate, and is not cleared for it.
    #[cold]
    pub(super) fn take_for_graph(&self, queue: &Arc<Queue>, mode: Mode) -> Result<()> {
        self.hand_to(&mut self.users.lock(), queue, mode)
    }

    /// Changes the record for a use in `mode`, while no graph that conflicts is being launched.
    ///
    /// The caller's own unit does not ensure that: a graph may have captured the other half of a
    /// split buffer since the operation began.
    fn change<R>(&self, mode: Mode, change: impl FnOnce(&mut Users) -> Result<R>) -> Result<R> {
        loop {
            let unit = super::unit(iter::once((self, mode)), Holder::Library)?;
            let mut users = self.users.lock();
            if unit.is_some() || !self.is_contested(mode) {
                return change(&mut users);
            }
        }
    }

    #[cold]
    fn hand_to(&self, users: &mut Users, queue: &Arc<Queue>, mode: Mode) -> Result<()> {
        if self.is_page {
            queue.wait_for_pending(&users.inherited)?;
            return match mode {
                Mode::Read => Ok(()),
                Mode::Write => queue.wait_for_pending(&users.reads),
            };
        }
        ensure!(
            users.on_host == 0 || (mode == Mode::Read && !users.host_writes),
            "the buffer is borrowed by the host: drop its guard before the device uses it"
        );
        self.cleared[Mode::Write as usize].store(0, SeqCst);
        if mode == Mode::Write {
            self.cleared[Mode::Read as usize].store(0, SeqCst);
        }
        let is_other = |other: &&Arc<Queue>| !Arc::ptr_eq(other, queue);
        let is_reader = !users.readers.iter().all(|reader| is_other(&reader));
        queue.wait_for_pending(&users.reads)?;
        if !is_reader {
            queue.wait_for_pending(&users.inherited)?;
            if let Some(writer) = users.writer.as_ref().filter(is_other) {
                queue.wait_for(writer)?;
            }
        }
        if mode == Mode::Write {
            for reader in users.readers.iter().filter(is_other) {
                queue.wait_for(reader)?;
            }
            users.inherited = Pending::default();
            users.reads = Pending::default();
            users.writer = Some(queue.clone());
            users.readers.clear();
        }
        if mode == Mode::Write || !is_reader {
            users.readers.push(queue.clone());
        }
        // A queue retires before its bit is given away, so with the number read first, no bit that
        // remains is also that of a queue which the number covers.
        let newest = self.gpu.stream_bits.newest();
        users.readers.retain(|reader| !reader.is_retired());
        let own = (users.readers.iter()).filter(|reader| ptr::eq(self.gpu, reader.gpu));
        // The other readers may not have waited for the pages that are gone.
        let are_all_in_order = users.reads.is_done();
        let own = own.filter(|reader| are_all_in_order || !is_other(reader));
        let mask = own.fold(0, |mask, reader| mask | reader.bit);
        self.cleared[Mode::Read as usize].store(mask, SeqCst);
        if mode == Mode::Write {
            self.cleared[Mode::Write as usize].store(mask, SeqCst);
        }
        self.newest.store(newest, SeqCst);
        Ok(())
    }

    /// The work enqueued so far that conflicts with `mode`, and is not known to be done.
    pub fn pending(&self, mode: Mode) -> Pending {
        let users = self.users.lock();
        let readers = users.readers.iter().filter(|_| mode == Mode::Write);
        let mut pending = users.inherited.clone();
        if mode == Mode::Write || !self.is_page {
            pending.merge(users.reads.clone());
        }
        for queue in readers.chain(&users.writer) {
            pending.add_all_of(queue);
        }
        pending
    }

    /// Notes the work on a page of this memory that is gone. It counts as a write, since an arena
    /// may hand the page's bytes out again.
    pub fn add_departed(&self, work: Pending) {
        let users = &mut *self.users.lock();
        if self.is_page {
            return users.inherited.merge(work);
        }
        users.reads.merge(work);
        self.cleared.iter().for_each(|mask| mask.store(0, SeqCst));
    }

    /// Blocks until the work enqueued so far that conflicts with `mode` is done.
    pub fn wait(&self, mode: Mode) -> Result<()> {
        self.pending(mode).wait()
    }

    /// Waits for the device's work that conflicts with `mode`, and refuses more until the loan ends.
    pub fn lend(&self, mode: Mode) -> Result<HostLoan<'_>> {
        self.change(mode, |users| {
            users.on_host += 1;
            users.host_writes = mode == Mode::Write;
            self.cleared.iter().for_each(|mask| mask.store(0, SeqCst));
            Ok(())
        })?;
        let loan = HostLoan(self);
        self.wait(mode)?;
        Ok(loan)
    }

    /// Waits until the resource can be freed, and says whether it may be.
    pub fn settle(&self) -> bool {
        settle(|| self.wait(Mode::Write))
    }
}

/// The host's use of memory that the device can reach.
pub(crate) struct HostLoan<'a>(&'a Usage);

impl Drop for HostLoan<'_> {
    fn drop(&mut self) {
        self.0.users.lock().on_host -= 1;
    }
}
