//! A handle's stream, workspace and lock.

use crate::relay::Relay;
use crate::support::{self, assert_error};
use rocmkit::library::{Handle, Session};
use rocmkit::sys::hip::hipStream_t;
use rocmkit::{Error, ErrorKind, Result};
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// The stream and the workspace that the handle has for its work.
fn settings(relay: &Relay) -> Result<(hipStream_t, *mut c_void)> {
    // SAFETY: the context is locked.
    (relay.0).submit(&[], |context, ()| Ok(unsafe { context.settings() }))
}

struct Bare;

impl Handle for Bare {
    unsafe fn set_stream(&self, _: hipStream_t) -> Result<()> {
        Ok(())
    }
}

device_tests! {
    fn each_capture_has_a_stream_and_a_workspace_of_its_own() -> Result<()> {
        let stream = support::stream();
        let relay = Relay::new(&stream, &Arc::new(()))?;
        let own = settings(&relay)?;
        assert_eq!(own.0, stream.as_raw());
        let twice = |_: &_| Ok::<_, Error>([settings(&relay)?, settings(&relay)?]);
        let (_first_graph, [first, again]) = stream.capture_with(twice)?;
        let (_second_graph, [second, _]) = stream.capture_with(twice)?;
        assert_eq!(first, again);
        assert!(first.0 != own.0 && first.1 != own.1 && second.1 != own.1 && second.1 != first.1);
        // SAFETY: no other thread has the context.
        assert_eq!(unsafe { relay.0.handle().settings() }, own);
        Ok(())
    }

    fn a_workspace_that_is_set_during_a_capture_is_not_the_graphs() -> Result<()> {
        let stream = support::stream();
        let relay = Relay::new(&stream, &Arc::new(()))?;
        let (_graph, captured) = stream.capture_with(|_| {
            // The graph has a temporary of the new size to spare.
            let spare = stream.zeros::<u8>(4096)?.as_raw().cast();
            relay.0.set_workspace_size(4096)?;
            Ok::<_, Error>([spare, settings(&relay)?.1])
        })?;
        assert_eq!(relay.0.workspace_size(), 4096);
        assert!(!captured.contains(&settings(&relay)?.1));
        Ok(())
    }

    fn the_handle_has_its_own_stream_back_after_an_error_or_a_panic() -> Result<()> {
        let stream = support::stream();
        let relay = Relay::new(&stream, &Arc::new(()))?;
        let own = settings(&relay)?;
        let capture = |work: fn() -> Result<()>| stream.capture(|_| relay.0.submit(&[], |_, ()| work()));
        assert_error(capture(|| Err(Error::new(ErrorKind::Other, "no"))), ErrorKind::Other, "no");
        // SAFETY: no other thread has the context.
        assert_eq!(unsafe { relay.0.handle().settings() }, own);
        assert!(catch_unwind(AssertUnwindSafe(|| capture(|| panic!("no")))).is_err());
        // SAFETY: as above.
        assert_eq!(unsafe { relay.0.handle().settings() }, own);
        Ok(())
    }

    fn a_host_callback_is_refused_while_another_thread_holds_the_handle() -> Result<()> {
        let stream = support::stream();
        let relay = Relay::new(&stream, &Arc::new(()))?;
        let ((held, is_held), (answer, answered)) = (mpsc::channel(), mpsc::channel());
        std::thread::scope(|scope| {
            let session = relay.0.clone();
            let holder = scope.spawn(move || {
                session.with(|_, ()| {
                    held.send(()).unwrap();
                    Ok(answered.recv_timeout(Duration::from_secs(60)))
                })
            });
            is_held.recv().unwrap();
            let session = relay.0.clone();
            stream.callback(move || {
                let submitted = session.submit(&[], |_, ()| Ok(()));
                let _ = answer.send([submitted, session.with(|_, ()| Ok(()))]);
            })?;
            stream.synchronize()?;
            for result in holder.join().unwrap()?.expect("the callback waited for the lock") {
                assert_error(result, ErrorKind::Unsupported, "host callback");
            }
            Ok(())
        })
    }

    fn clones_share_the_state_and_a_workspace_needs_a_handle_that_takes_one() -> Result<()> {
        let session = Session::<_, Vec<u8>>::new(&support::stream(), "", || Ok(Bare))?;
        session.clone().submit(&[], |_, state| {
            state.push(7);
            Ok(())
        })?;
        assert_eq!(session.with(|_, state| Ok(state.pop()))?, Some(7));
        assert_error(session.set_workspace_size(8), ErrorKind::Unsupported, "no workspace");
        assert_eq!(session.workspace_size(), 0);
        Ok(())
    }
}
