//! A graph's launch never lands inside an operation on the same memory.

use crate::support::{assert_error, device, stream};
use crate::{LONG, SHORT, alone, elsewhere};
use rocmkit::hip::Operation;
use rocmkit::sys::hip::{hipMemsetAsync, hipStream_t};
use rocmkit::{ErrorKind, Result, SliceMut};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

fn set(raw: hipStream_t, bytes: &SliceMut<'_, u8>, value: u8) -> Result<()> {
    // SAFETY: the range is the slice's, which each caller has declared as written.
    unsafe { hipMemsetAsync(bytes.as_raw().cast(), value.into(), bytes.len(), raw) }.map(drop)
}

device_tests! {
    fn no_launch_comes_between_a_claim_and_its_work() -> Result<()> {
        let _alone = alone(SHORT);
        let (ours, theirs) = (stream(), stream());
        let mut x = ours.zeros::<u8>(4)?;
        let graph = ours.capture(|stream| stream.fill(&mut x, 1))?;
        let x = x.as_slice_mut();
        ours.submit(&[x.access()], |raw| {
            for stream in [&ours, &theirs] {
                assert_error(elsewhere(|| graph.launch(stream)), ErrorKind::Busy, "set_wait_limit");
            }
            set(raw, &x, 2)
        })?;
        assert_eq!(theirs.download(&x)?, [2; 4]);
        graph.launch(&theirs)?;
        assert_eq!(ours.download(&x)?, [1; 4]);
        Ok(())
    }

    fn a_launch_waits_only_for_what_conflicts() -> Result<()> {
        let _alone = alone(SHORT);
        let stream = stream();
        let (x, mut y) = (stream.filled(4, 7u8)?, stream.zeros(4)?);
        let graph = stream.capture(|stream| stream.copy(&x, &mut y))?;
        let mut z = stream.zeros::<u8>(4)?;
        let mut operation = Operation::new();
        operation.hold(&[x.as_slice().access(), z.as_slice_mut().access()])?;
        elsewhere(|| graph.launch(&stream))?;
        operation.hold(&[y.as_slice().access()])?;
        assert_error(elsewhere(|| graph.launch(&stream)), ErrorKind::Busy, "another thread");
        assert_error(graph.launch(&stream), ErrorKind::Busy, "this thread itself");
        operation.end()?;
        graph.launch(&stream)?;
        assert_eq!(stream.download(&y)?, [7; 4]);
        Ok(())
    }

    fn a_submit_may_launch_a_graph_itself() -> Result<()> {
        let _alone = alone(SHORT);
        let stream = stream();
        let mut x = stream.zeros::<u8>(4)?;
        let graph = stream.capture(|stream| stream.fill(&mut x, 1))?;
        stream.submit(&[x.as_slice().access()], |_| graph.launch(&stream))?;
        assert_eq!(stream.download(&x)?, [1; 4]);
        Ok(())
    }

    fn an_operation_spans_streams_and_ends_later() -> Result<()> {
        let _alone = alone(LONG);
        let (first, second, third) = (stream(), stream(), stream());
        let (mut x, mut y) = (third.zeros::<u8>(2)?, third.zeros::<u8>(2)?);
        let mut both = third.zeros::<u8>(4)?;
        let graph = third.capture(|stream| {
            stream.copy(&x, both.slice_mut(..2)?)?;
            stream.copy(&y, both.slice_mut(2..)?)
        })?;
        let (x, y) = (x.as_slice_mut(), y.as_slice_mut());
        let mut operation = Operation::new();
        let raw = [operation.on(&first, &[x.access()])?, operation.on(&second, &[y.access()])?];
        thread::scope(|scope| {
            let launch = scope.spawn(|| graph.launch(&third));
            thread::sleep(SHORT);
            set(raw[0], &x, 1)?;
            set(raw[1], &y, 2)?;
            operation.end()?;
            launch.join().unwrap()
        })?;
        assert_eq!(third.download(&both)?, [1, 1, 2, 2]);
        Ok(())
    }

    fn a_forgotten_operation_keeps_its_memory_and_blocks_no_thread_for_ever() -> Result<()> {
        let _alone = alone(SHORT);
        let stream = stream();
        let mut x = stream.zeros::<u8>(4)?;
        let graph = stream.capture(|stream| stream.fill(&mut x, 1))?;
        elsewhere(|| {
            let mut operation = Operation::new();
            operation.on(&stream, &[x.as_slice_mut().access()]).map(|_| std::mem::forget(operation))
        })?;
        assert_eq!(graph.launch(&stream).unwrap_err().kind(), ErrorKind::Busy);
        let address = x.as_raw();
        drop((x, graph));
        assert_ne!(stream.alloc::<u8>(4)?.as_raw(), address);
        Ok(())
    }

    fn a_graph_and_a_fill_on_two_streams_never_race() -> Result<()> {
        let _alone = alone(LONG);
        let (a, b) = (stream(), stream());
        let mut x = a.zeros::<u32>(16)?;
        let graph = a.capture(|stream| stream.fill(&mut x, 1))?;
        let stop = AtomicBool::new(false);
        thread::scope(|scope| {
            let replay = scope.spawn(|| {
                while !stop.load(SeqCst) {
                    graph.launch(&a)?;
                    a.synchronize()?;
                }
                Ok(())
            });
            let filled = (0..3000).try_for_each(|_| b.fill(&mut x, 2).and_then(|()| b.synchronize()));
            stop.store(true, SeqCst);
            filled.and(replay.join().unwrap())
        })?;
        assert!([[1; 16], [2; 16]].map(Vec::from).contains(&b.download(&x)?));
        Ok(())
    }

    fn a_later_stream_does_not_pass_for_a_dropped_one() -> Result<()> {
        let _alone = alone(LONG);
        let (device, reader) = (device(), stream());
        let mut x = reader.zeros::<u32>(64)?;
        for value in 1..200 {
            // Each takes the bit that the last gave up, while `x` still has that bit set.
            device.stream()?.fill(&mut x, 0)?;
            let writer = device.stream()?;
            writer.fill(&mut x, value)?;
            assert_eq!(reader.download(&x)?, [value; 64]);
        }
        Ok(())
    }
}
