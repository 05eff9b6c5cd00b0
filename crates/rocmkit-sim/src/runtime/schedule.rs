//! Decides when queued work runs: as late as a program can tell, and in an order that a seed picks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::branches::Place;
use super::clock::{Clock, Epoch};
use super::marks::{self, Use};
use super::races::Record;
use super::stream::Step;
use super::submission::UNSENT;
use super::task::{Context, Effects};
use super::{Handle, Marker, PROGRESS, Runtime, State, Task, draw};
use crate::caller::{Caller, THREAD, thread_id};
use crate::report;
use crate::status::{self, Failure, Result, ensure, failure};

/// A queue this long is worked down to half, so that a program that never waits stays small.
const MAX_QUEUE: usize = 1024;
/// How long a host callback is held back if nobody waits for it, so that a missing wait shows.
const CALLBACK_DELAY: Duration = Duration::from_millis(1);
/// How often a word that a stream waits for is looked at.
const SIGNAL_POLL: Duration = Duration::from_millis(1);

impl Runtime {
    /// Adds a task to a stream, or to the graph that the stream is capturing.
    pub fn submit(&mut self, handle: Handle, task: Task) -> Result {
        let Some(task) = self.capture_task(handle, task)? else {
            return Ok(());
        };
        if !task.survives_faults() {
            self.check_stream(handle)?;
        }
        self.enqueue(handle, task, None)?;
        self.shorten(handle)
    }

    pub(super) fn enqueue(&mut self, handle: Handle, task: Task, place: Option<Place>) -> Result {
        self.follow_implicit(handle)?;
        if matches!(task, Task::Callback(_)) {
            let stream = self.streams.get_mut(handle)?;
            if !stream.has_helper {
                let thread = std::thread::Builder::new().name("rocmkit-sim stream".into());
                thread.spawn(move || help(handle)).map_err(|error| {
                    failure!(
                        OUT_OF_MEMORY,
                        "cannot start a thread for host callbacks: {error}"
                    )
                })?;
                stream.has_helper = true;
            }
            stream.callbacks += 1;
        }
        self.push_at(handle, Step::Run(task), place)
    }

    pub(super) fn shorten(&mut self, handle: Handle) -> Result {
        if self.streams.get(handle)?.queue.len() > MAX_QUEUE {
            while self.streams.get(handle)?.queue.len() > MAX_QUEUE / 2
                && self.advance(&[handle], None)
            {}
        }
        Ok(())
    }

    pub fn ensure_may_wait(&self) -> Result {
        ensure!(
            !THREAD.with(|thread| thread.in_callback.get()),
            NOT_SUPPORTED,
            "a host callback made a HIP call that waits, which can deadlock the real runtime"
        );
        Ok(())
    }

    /// Waits until every marker is reached, doing the work meanwhile.
    fn reach(&mut self, markers: &[Arc<Marker>]) -> Result {
        self.ensure_may_wait()?;
        markers.iter().for_each(|marker| self.ask_about(marker));
        loop {
            let pending = markers.iter().filter(|marker| marker.time().is_none());
            let streams: Vec<Handle> = pending.map(|marker| marker.stream).collect();
            if streams.is_empty() {
                return Ok(());
            }
            if !self.advance(&streams, None) {
                self.idle();
            }
        }
    }

    /// Waits for a marker. Whatever the host enqueues afterwards is ordered after it.
    pub fn synchronize(&mut self, marker: &Arc<Marker>) -> Result {
        self.reach(std::slice::from_ref(marker))?;
        self.observe(marker);
        self.outcome(marker)
    }

    pub fn synchronize_stream(&mut self, stream: Handle) -> Result {
        let marker = self.end_of(stream)?;
        self.synchronize(&marker)
    }

    /// Waits for a stream because the simulator has to. The program is promised no such wait, so
    /// it orders nothing.
    pub fn flush(&mut self, stream: Handle) -> Result {
        let marker = self.tail(stream)?;
        self.reach(std::slice::from_ref(&marker))?;
        self.outcome(&marker)
    }

    /// Waits for all of a device's streams. Their faults stay with them.
    pub fn drain(&mut self, device: usize) -> Result<Vec<Arc<Marker>>> {
        let streams = self.streams_of(device, |_| true);
        let markers: Vec<_> = streams
            .into_iter()
            .map(|stream| self.tail(stream))
            .collect::<Result<_>>()?;
        self.reach(&markers)?;
        markers.iter().for_each(|marker| self.observe(marker));
        Ok(markers)
    }

    /// Waits for a device, and fails if work of the calling thread did, unless it was told so.
    pub fn synchronize_device(&mut self, device: usize) -> Result {
        let markers = self.drain(device)?;
        let mut faults = markers
            .iter()
            .filter_map(|marker| marker.reached.get())
            .flat_map(|reached| &reached.faults);
        self.return_fault(faults.find(|fault| fault.thread == thread_id() && !fault.is_returned()))
    }

    /// Asks whether a marker is reached. If it is not, the answer is no, and half of the work in
    /// front of it is done for next time.
    pub fn poll(&mut self, marker: &Marker) -> Result {
        if marker.time().is_some() {
            self.observe(marker);
            return self.outcome(marker);
        }
        self.ask_about(marker);
        let mut steps = self.streams.get(marker.stream)?.queue.len().div_ceil(2);
        while steps > 0 && marker.time().is_none() && self.advance(&[marker.stream], None) {
            steps -= 1;
        }
        Err(Failure {
            status: status::NOT_READY,
            text: String::new(),
        })
    }

    pub fn destroy_stream(&mut self, handle: Handle) -> Result {
        self.leave_capture(handle);
        // Other threads add markers to a stream when they wait for its device.
        loop {
            let marker = self.tail(handle)?;
            self.reach(std::slice::from_ref(&marker))?;
            self.observe(&marker);
            if self.streams.get(handle)?.queue.is_empty() {
                break;
            }
        }
        let stream = self.streams.remove(handle)?;
        self.slots.give_back(stream.clock.at(stream.slot));
        Ok(())
    }

    /// Runs one task, if any can run: one that the `wanted` streams need next, or any other that
    /// this thread enqueued. Only the helper of a stream runs its host callbacks.
    pub(super) fn advance(&mut self, wanted: &[Handle], helper_of: Option<Handle>) -> bool {
        let mut ready: Vec<Handle> = wanted
            .iter()
            .filter_map(|&stream| self.next_needed(stream, helper_of))
            .collect();
        // Any stream may be the one that a signal is to come from.
        let anyone = ready.is_empty() && self.awaits_signal();
        if ready.is_empty() && !anyone {
            return false;
        }
        let thread = thread_id();
        for handle in self.busy.clone() {
            let head = self
                .streams
                .get(handle)
                .ok()
                .and_then(|stream| stream.queue.front());
            let chosen = anyone || head.is_some_and(|op| op.caller.thread == thread);
            if chosen && self.can_run(handle, helper_of) {
                ready.push(handle);
            }
        }
        ready.sort_unstable();
        ready.dedup();
        let seed = Caller::current(self.settings).seed;
        let Some(first) = ready
            .first()
            .and_then(|&first| self.streams.get_mut(first).ok())
        else {
            return false;
        };
        first.choices += 1;
        let choice = draw(seed, first.choices) % ready.len() as u64;
        self.run_head(ready[choice as usize]).is_some()
    }

    /// Sleeps until something may have changed. The host sets a signal without any call.
    fn idle(&mut self) {
        self.sleep(self.awaits_signal().then_some(SIGNAL_POLL));
    }

    fn run_head(&mut self, handle: Handle) -> Option<()> {
        let state = &mut **self;
        let stream = state.streams.get(handle).ok()?;
        let Step::Run(task) = &stream.queue.front()?.step else {
            return None;
        };
        let (task, is_lost) = (task.clone(), state.is_lost(stream.device, task));
        let stream = state.streams.get_mut(handle).ok()?;
        let op = stream.queue.front()?;
        let has_failed = stream.fault_for(op.caller.thread).is_some();
        let skipped = is_lost || (has_failed && !task.survives_faults());
        stream.running = true;
        stream.started += 1;
        stream.clock.join(&op.host);
        let before = stream.clock.at(stream.slot);
        let epoch = Epoch {
            count: before.count + 1,
            ..before
        };
        stream.clock.see(epoch);
        if matches!(task, Task::Callback(_) | Task::Store(..)) {
            // From here on, the host may know how far the stream has got.
            Arc::make_mut(&mut state.host).join(&stream.clock);
        }
        let context = Context {
            settings: state.settings,
            device: stream.device,
            ticket: op.ticket,
            seed: draw(op.caller.seed, stream.started),
            stream_status: stream
                .fault_for(op.caller.thread)
                .map_or(status::SUCCESS, |fault| fault.failure.status),
            caller: op.caller.clone(),
        };
        let effects = match skipped {
            true => Effects::default(),
            false => self.unlocked(|| {
                catch_unwind(AssertUnwindSafe(|| task.run(&context)))
                    .unwrap_or_else(|panic| Effects::failed(status::from_panic(&*panic)))
            }),
        };
        self.finish(handle, epoch, &task, effects)
    }
}

impl State {
    /// Fails if the stream has.
    pub(super) fn check_stream(&self, handle: Handle) -> Result {
        self.return_fault(self.streams.get(handle)?.fault_for(thread_id()))
    }

    fn observe(&mut self, marker: &Marker) {
        if let Some(reached) = marker
            .reached
            .get()
            .filter(|reached| !self.host.covers(&reached.clock))
        {
            Arc::make_mut(&mut self.host).join(&reached.clock);
        }
    }

    fn outcome(&self, marker: &Marker) -> Result {
        let mut faults = marker
            .reached
            .get()
            .into_iter()
            .flat_map(|reached| &reached.faults);
        self.return_fault(faults.find(|fault| fault.stops(thread_id())))
    }

    /// Whether a stream has a task at its head that the caller can run now.
    fn can_run(&self, handle: Handle, helper_of: Option<Handle>) -> bool {
        let Some(stream) = self
            .streams
            .get(handle)
            .ok()
            .filter(|stream| !stream.running && self.holder_of(handle).is_none())
        else {
            return false;
        };
        stream.queue.front().is_some_and(|op| match &op.step {
            _ if op.sent == UNSENT => false,
            Step::Run(Task::Callback(_)) => helper_of == Some(handle),
            Step::Run(task @ Task::Await(condition)) => {
                stream.fault_for(op.caller.thread).is_some()
                    || self.is_lost(stream.device, task)
                    || condition.is_met(self)
            }
            step => matches!(step, Step::Run(_)),
        })
    }

    fn awaits_signal(&self) -> bool {
        self.heads()
            .any(|op| matches!(op.step, Step::Run(Task::Await(_))))
    }

    /// The stream whose head must run for `handle` to move, if the caller can run it now.
    fn next_needed(&mut self, mut handle: Handle, helper_of: Option<Handle>) -> Option<Handle> {
        // A stream is only ever held up by what was enqueued or sent earlier, so there is no cycle.
        loop {
            if let Some(holder) = self.holder_of(handle) {
                handle = holder;
                continue;
            }
            let stream = self
                .streams
                .get_mut(handle)
                .ok()
                .filter(|stream| !stream.running)?;
            match &stream.queue.front()?.step {
                Step::Wait(marker) | Step::Follow(marker) => handle = marker.stream,
                Step::Run(Task::Callback(_)) if helper_of != Some(handle) => {
                    if !std::mem::replace(&mut stream.hurry, true) {
                        PROGRESS.notify_all();
                    }
                    return None;
                }
                _ => return self.can_run(handle, helper_of).then_some(handle),
            }
        }
    }

    fn finish(
        &mut self,
        handle: Handle,
        epoch: Epoch,
        task: &Task,
        effects: Effects,
    ) -> Option<()> {
        let settled = self.oldest_queued()?.host.clone();
        let mut signallers = Clock::default();
        if matches!(task, Task::Await(_)) {
            // The signal may have come from the host, or from any stream.
            signallers.join(&self.host);
            self.streams
                .iter()
                .for_each(|(_, stream)| signallers.join(&stream.clock));
        }
        let stream = self.streams.get_mut(handle).ok()?;
        stream.clock.join(&signallers);
        let op = stream.queue.pop_front()?;
        stream.running = false;
        stream.feed.note_finished(task);
        if matches!(task, Task::Callback(_)) {
            // The callback may have waited for anything that the host has seen.
            stream.clock.join(&self.host);
            stream.callbacks -= 1;
        }
        let (device, markers, clock) = (stream.device, stream.markers_passed, stream.clock.clone());
        // A race is the simulator's own finding, and no fault of the GPU.
        let is_fault = effects.failure.is_some();
        let mut failure = effects.failure;
        for (mode, ranges) in effects.touched {
            let record = Record {
                epoch,
                stream: handle,
                is_lane: false,
                markers,
                task: task.label(),
                mode,
                ranges,
            };
            let inside = op.place.as_ref().and_then(|place| place.remember(&record));
            let race = self.remember(record, op.ticket, &clock, &settled);
            failure = failure.or(race).or(inside);
        }
        if let Task::Free(base) = *task {
            self.memory.free(base);
        }
        if let Some(failure) = failure {
            report::print(&failure.text);
            self.devices[device].reports += 1;
            if !(is_fault && self.lose_device(device, &failure)) {
                self.fail_stream(handle, failure, op.caller.thread);
            }
        }
        self.settle();
        Some(())
    }

    /// Adds an access to its allocation's history, and reports a race with an earlier one.
    fn remember(
        &mut self,
        record: Record,
        ticket: u64,
        clock: &Clock,
        settled: &Clock,
    ) -> Option<Failure> {
        let (start, end) = (record.ranges.first()?.start, record.ranges.last()?.end);
        let block = self.memory.find_mut(start)?;
        let (range, piece) = block.marks.at(start, ticket)?;
        let span = range.start..range.end.max(end);
        let ([new, earlier], bytes) = block.history.add(span, record, clock, settled)?;
        let (origin, name) = match &piece.used {
            Use::Buffer(buffer) => {
                let name = format!("{}, in {}", marks::describe(buffer), block.describe());
                (buffer.start, name)
            }
            _ => (block.base, block.describe()),
        };
        Some(failure!(
            LAUNCH_FAILURE,
            "a race between two streams: {new} bytes {}..{} of {name}, and {earlier} them, with no event or wait to order the two",
            bytes.start - origin,
            bytes.end - origin
        ))
    }
}

/// Drives a stream until it holds no host callback, so that one runs though nobody calls HIP.
fn help(handle: Handle) {
    let Ok(mut runtime) = Runtime::lock() else {
        return;
    };
    let start = Instant::now();
    while runtime
        .streams
        .get(handle)
        .is_ok_and(|stream| !stream.hurry)
        && let Some(left) = CALLBACK_DELAY.checked_sub(start.elapsed())
    {
        runtime.sleep(Some(left));
    }
    while let Ok(stream) = runtime.streams.get_mut(handle) {
        if stream.callbacks == 0 {
            (stream.has_helper, stream.hurry) = (false, false);
            return;
        }
        if !runtime.advance(&[handle], Some(handle)) {
            runtime.idle();
        }
    }
}
