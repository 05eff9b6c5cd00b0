//! Captures against the calls that would spoil them, and who goes first at the gate.

use crate::ErrorKind;
use crate::api::{Buffer, Graph, Stream, uses};
use crate::device::call;
use crate::explore::{check, check_alone, check_times, let_others_run, together};
use crate::order::gate::{self, Holder};
use crate::order::unit;
use shuttle::thread::{scope, spawn};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

#[test]
fn no_capture_overlaps_a_call_on_the_null_stream() {
    check(|_| {
        let inside = [AtomicU32::new(0), AtomicU32::new(0)];
        let stay = |kind: usize, _unit| {
            inside[kind].fetch_add(1, Relaxed);
            drop(call());
            assert_eq!(inside[1 - kind].load(Relaxed), 0);
            inside[kind].fetch_sub(1, Relaxed);
        };
        let capture = || (0..2).for_each(|_| stay(0, gate::capture().unwrap()));
        let null_stream = || stay(1, gate::null_stream(Duration::MAX).unwrap());
        together(&[&capture, &capture, &null_stream, &null_stream]);
    });
}

#[test]
fn a_call_that_waits_goes_before_later_captures() {
    check_times(5, |_| {
        let order = Mutex::new(Vec::new());
        let note = |name, _unit| order.lock().unwrap().push(name);
        let first = gate::capture().unwrap();
        scope(|scope| {
            scope.spawn(|| note("call", gate::null_stream(Duration::MAX).unwrap()));
            let_others_run();
            scope.spawn(|| note("capture", gate::capture().unwrap()));
            let_others_run();
            drop(first);
        });
        assert_eq!(*order.lock().unwrap(), ["call", "capture"]);
    });
}

/// In both, the user's code waits for the thread that waits for it.
#[test]
fn a_wait_for_the_users_code_ends_in_an_error() {
    check_alone(|gpu| {
        gate::set_wait_limit(Duration::ZERO);
        let capture = gate::capture().unwrap();
        let refusal = spawn(|| gate::null_stream(Duration::ZERO).err()).join();
        assert_eq!(refusal.unwrap().unwrap().kind, ErrorKind::Busy);
        drop(capture);

        let (stream, x) = (Stream::new(gpu), [Buffer::new(gpu).write()]);
        let graph = Graph::capture(&x);
        let _operation = unit(uses(&x), Holder::User).unwrap();
        let refusal = spawn(move || graph.launch(&stream)).join();
        assert_eq!(refusal.unwrap().unwrap_err().kind, ErrorKind::Busy);
    });
}

#[test]
fn a_wait_for_our_own_code_has_no_limit() {
    check(|gpu| {
        gate::set_wait_limit(Duration::ZERO);
        let (stream, x) = (Stream::new(gpu), [Buffer::new(gpu).write()]);
        let graph = Graph::capture(&x);
        together(&[&|| stream.sort(&x), &|| graph.launch(&stream).unwrap()]);
    });
}
