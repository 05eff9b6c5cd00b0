//! rocmkit's own `sync` and `order` modules, run on a model of the device under many schedules.
//!
//! shuttle chooses which thread goes on at each lock, atomic and call into the device. [`device`]
//! notes every fault that the work enqueued could meet, however a real device timed it. [`api`] is
//! the thin layer of streams, buffers and graphs that rocmkit puts on the protocol.
//!
//! Two things are outside the model. Every atomic acts as `SeqCst`. And a timed wait never runs out,
//! so a program that needs a time-out to go on is reported as a deadlock.

// The code under test is the same on every platform.
#![cfg(not(windows))]

#[allow(dead_code, unused_imports, reason = "the model needs only a part")]
#[allow(unfulfilled_lint_expectations, reason = "and not the same part")]
#[path = "../../../../src/hip/order/mod.rs"]
mod order;
#[path = "../../../../src/sync.rs"]
mod sync;

mod api;
mod device;
mod error;
mod explore;
mod marker;

mod captures;
mod graphs;
mod memory;
mod programs;
mod streams;

use device as gpu;
use error::{Error, ErrorKind, Result};
