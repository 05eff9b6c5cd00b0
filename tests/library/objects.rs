//! When a library's objects are destroyed.

use crate::relay::{Relay, object};
use crate::support::{self, assert_error};
use rocmkit::library::{Object, Tracked, exclude_captures};
use rocmkit::{ErrorKind, Result, Stream};
use std::sync::{Arc, mpsc};
use std::time::Duration;

fn alive(witness: &Arc<()>) -> usize {
    Arc::strong_count(witness) - 1
}

#[test]
fn an_object_is_destroyed_when_dropped_unless_it_is_null() {
    let witness = Arc::new(());
    let made = object(&witness);
    assert_eq!(alive(&witness), 1);
    drop(made);
    assert_eq!(alive(&witness), 0);
    // SAFETY: a null pointer is allowed.
    drop(unsafe { Object::<u8>::from_raw(std::ptr::null_mut(), |_| panic!("null was destroyed")) });
}

device_tests! {
    fn a_graph_keeps_a_plan_and_a_handle_alive() -> Result<()> {
        let (stream, witness) = (support::stream(), Arc::new(()));
        let plan = Tracked::new(stream.device(), object(&witness));
        let relay = Relay::new(&stream, &witness)?;
        let (x, mut y) = (stream.upload(&[1, 2, 3])?, stream.zeros(3)?);
        let graph = stream.capture(|_| {
            relay.0.submit(&[plan.shared()], |_, ()| Ok(()))?;
            relay.copy(&x, &mut y)
        })?;
        drop((plan, relay, x));
        stream.device().pool().trim()?;
        assert_eq!((alive(&witness), stream.download(&y)?), (2, vec![0; 3]));
        graph.launch(&stream)?;
        assert_eq!(stream.download(&y)?, [1, 2, 3]);
        drop(graph);
        assert_eq!(alive(&witness), 0);
        Ok(())
    }

    fn a_release_that_cannot_run_now_runs_later() -> Result<()> {
        /// Says that it was destroyed, and whether the stream could be waited for at that moment.
        struct Probe(Stream, mpsc::Sender<bool>);
        unsafe fn destroy(raw: *mut Probe) {
            // SAFETY: the pointer is a box's.
            let probe = unsafe { Box::from_raw(raw) };
            probe.1.send(probe.0.synchronize().is_ok()).unwrap();
        }
        let (stream, idle, (sender, receiver)) = (support::stream(), support::stream(), mpsc::channel());
        let [first, second, third] = [(); 3].map(|()| {
            let raw = Box::into_raw(Box::new(Probe(idle.clone(), sender.clone())));
            // SAFETY: `destroy` takes the box back.
            unsafe { Object::from_raw(raw, destroy) }.waiting(stream.device())
        });
        stream.callback(move || drop(first))?;
        stream.synchronize()?;
        stream.capture(|_| {
            drop(second);
            Ok(())
        })?;
        exclude_captures(&stream, "a release", || {
            drop(third);
            Ok(())
        })?;
        for _ in 0..3 {
            assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok(true));
        }
        Ok(())
    }

    fn what_would_spoil_a_capture_is_refused_inside_one() -> Result<()> {
        let stream = support::stream();
        stream.capture(|_| {
            let plan = exclude_captures(&stream, "planning", || Ok(1));
            assert_error(plan, ErrorKind::Capture, "planning cannot be part of a graph");
            let relay = Relay::new(&stream, &Arc::new(())).map(drop);
            assert_error(relay, ErrorKind::Capture, "creating a relay");
            Ok(())
        })?;
        assert_eq!(exclude_captures(&stream, "planning", || Ok(1))?, 1);
        Ok(())
    }
}
