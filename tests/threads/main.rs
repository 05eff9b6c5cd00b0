//! What one thread's work does to another's: graphs against operations, and captures against the
//! calls that would spoil them.
//!
//! The wait limit and captures hold for a whole process, so these tests have a process of their own
//! and take turns. A short limit turns "this would have to wait" into an error, with no race.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod captures;
mod units;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const SHORT: Duration = Duration::from_millis(20);
const LONG: Duration = Duration::from_secs(600);

/// Keeps the other tests out until the result is dropped, and sets the wait limit.
fn alone(limit: Duration) -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    rocmkit::hip::set_wait_limit(limit);
    turn
}

/// Runs `work` to its end on another thread.
fn elsewhere<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| scope.spawn(work).join().unwrap())
}
