use crate::block_on;
use crate::support::{assert_error, assert_refused, stream};
use rocmkit::{ErrorKind, Result};
use std::sync::mpsc::channel;
use std::task::{Context, Waker};

device_tests! {
    fn an_event_orders_two_streams() -> Result<()> {
        let (first, second) = (stream(), stream());
        let (log, logged) = channel();
        let (open, gate) = channel();
        let (early, late) = (log.clone(), log);
        first.callback(move || early.send(gate.recv().unwrap()).unwrap())?;
        let event = first.record()?;
        second.wait_for(&event)?;
        second.callback(move || late.send(2).unwrap())?;
        assert!(!event.is_done()? && !second.is_done()?);
        open.send(1).unwrap();
        second.synchronize()?;
        assert!(event.is_done()? && second.is_done()?);
        assert_eq!(logged.try_iter().collect::<Vec<_>>(), [1, 2]);
        Ok(())
    }

    fn an_event_can_be_awaited() -> Result<()> {
        let stream = stream();
        let (open, gate) = channel::<()>();
        stream.callback(move || gate.recv().unwrap())?;
        let event = stream.record()?;
        let mut future = event.clone().into_future();
        // The executor below has another waker, which must replace this one.
        assert!(std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop())).is_pending());
        open.send(()).unwrap();
        block_on(future)?;
        assert!(event.is_done()?);
        Ok(())
    }

    fn an_event_is_awaited_behind_later_ones_that_never_come() -> Result<()> {
        let stream = stream();
        let [(open_first, first), (open_second, second)] = [(); 2].map(|()| channel::<()>());
        stream.callback(move || first.recv().unwrap())?;
        let early = stream.record()?;
        stream.callback(move || second.recv().unwrap())?;
        let mut late = Vec::new();
        for _ in 0..200 {
            let mut future = stream.record()?.into_future();
            assert!(std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop())).is_pending());
            late.push(future);
        }
        late.truncate(100);
        #[cfg(target_os = "linux")]
        {
            let threads = std::fs::read_dir("/proc/self/task").unwrap();
            let names = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("comm")).ok());
            // One that has just found nothing to do may still be ending.
            assert!(names.filter(|name| name.trim() == "rocmkit-event").count() <= 2);
        }
        open_first.send(()).unwrap();
        block_on(early)?;
        open_second.send(()).unwrap();
        late.into_iter().try_for_each(block_on)
    }

    fn only_timed_events_give_a_time() -> Result<()> {
        let stream = stream();
        let start = stream.record_timed()?;
        stream.zeros::<u8>(1 << 20)?;
        let end = stream.record_timed()?;
        assert!(end.elapsed_since(&start)? >= start.elapsed_since(&end)?);
        assert!(start.elapsed_since(&end)?.is_zero());
        assert_refused(stream.record()?.elapsed_since(&start), "record_timed");
        Ok(())
    }

    fn a_callback_cannot_use_the_gpu_or_unwind_into_hip() -> Result<()> {
        let stream = stream();
        let (sender, receiver) = channel();
        let (inner, x) = (stream.clone(), stream.zeros::<u8>(1)?);
        stream.callback(|| panic!("on purpose"))?;
        stream.callback(move || sender.send(inner.download(&x)).unwrap())?;
        stream.synchronize()?;
        assert_error(receiver.recv().unwrap(), ErrorKind::Unsupported, "host callback");
        Ok(())
    }
}
