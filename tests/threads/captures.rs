//! Calls that would spoil another thread's capture wait for it, fairly and not for ever.

use crate::support::{assert_error, stream};
use crate::{LONG, SHORT, alone, elsewhere};
use rocmkit::{ErrorKind, Result};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

device_tests! {
    fn waiting_for_the_device_gives_up_on_a_capture_that_waits_for_it() -> Result<()> {
        let _alone = alone(SHORT);
        let stream = stream();
        let mut x = stream.zeros::<u8>(4)?;
        let graph = stream.capture(|stream| {
            let waited = elsewhere(|| stream.device().synchronize());
            assert_error(waited, ErrorKind::Busy, "waiting for the device: after 20ms");
            stream.fill(&mut x, 3)
        })?;
        graph.launch(&stream)?;
        stream.device().synchronize()?;
        assert_eq!(stream.download(&x)?, [3; 4]);
        Ok(())
    }

    fn a_forgotten_capture_holds_others_up_only_until_its_thread_exits() -> Result<()> {
        let _alone = alone(SHORT);
        let (stream, side) = (stream(), stream());
        let (device, mut x) = (stream.device(), stream.zeros::<u8>(4)?);
        let in_use = device.pool().stats().in_use;
        elsewhere(|| {
            std::mem::forget(stream.begin_capture()?);
            side.wait_for_stream(&stream)?;
            stream.copy(&side.filled(4, 1u8)?, &mut x)?;
            assert_error(elsewhere(|| device.synchronize()), ErrorKind::Busy, "after 20ms");
            Result::<_>::Ok(())
        })?;
        device.synchronize()?;
        assert_eq!(device.pool().stats().in_use, in_use);
        assert_eq!(stream.download(&x)?, [0; 4]);
        Ok(())
    }

    fn captures_that_always_overlap_do_not_starve_a_wait() -> Result<()> {
        let _alone = alone(LONG);
        let stream = stream();
        let (begun, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
        // Each capture lasts until another has begun, or until that is clearly not going to happen.
        let relay = |_: &_| {
            let mine = begun.fetch_add(1, SeqCst) + 1;
            for _ in (0..100).take_while(|_| begun.load(SeqCst) == mine) {
                thread::sleep(SHORT / 20);
            }
            Ok(())
        };
        const MOST: usize = 20_000;
        let waited_for = thread::scope(|scope| {
            for _ in 0..6 {
                scope.spawn(|| {
                    while !stop.load(SeqCst) && begun.load(SeqCst) < MOST {
                        stream.capture(relay).unwrap();
                    }
                });
            }
            while begun.load(SeqCst) < 6 {
                thread::yield_now();
            }
            let waited = stream.device().synchronize().map(|()| begun.load(SeqCst));
            stop.store(true, SeqCst);
            waited
        })?;
        assert!(waited_for < MOST, "it ran only once the captures had stopped");
        Ok(())
    }

    fn a_waiting_call_does_not_stop_two_captures_that_need_each_other() -> Result<()> {
        let _alone = alone(LONG);
        let stream = stream();
        thread::scope(|scope| {
            let mut waiter = None;
            stream.capture(|_| {
                waiter = Some(scope.spawn(|| stream.device().synchronize()));
                thread::sleep(SHORT);
                let inner = elsewhere(|| stream.capture(|_| Ok(())))?;
                assert_eq!(inner.nodes()?, []);
                Ok(())
            })?;
            waiter.unwrap().join().unwrap()
        })
    }

    // It is refused before rocFFT is loaded.
    #[cfg(feature = "rocfft")]
    fn making_a_plan_gives_up_on_a_capture_that_waits_for_it() -> Result<()> {
        use rocmkit::rocfft::{Plan, Transform};
        let _alone = alone(SHORT);
        let stream = stream();
        let plan = || Plan::<rocmkit::Complex<f32>>::forward(&stream, Transform::new(8));
        let capture = stream.capture(|_| {
            assert_error(elsewhere(plan), ErrorKind::Busy, "creating a plan");
            Ok(())
        });
        capture.map(drop)
    }
}
