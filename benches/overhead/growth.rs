//! Work whose time must grow in step with its size, and not with the square.

use crate::{stream, stub};
use rocmkit::Result;
use rocmkit::hip::GraphBuilder;
use std::pin::pin;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};

const TRIES: usize = 5;

/// How many times as long `work` takes at ten times `size`, by the shortest time at each.
pub fn of(size: usize, work: fn(usize) -> Result<Duration>) -> Result<f64> {
    let (mut small, mut large) = (Duration::MAX, Duration::MAX);
    for _ in 0..TRIES {
        small = small.min(work(size)?);
        large = large.min(work(10 * size)?);
    }
    Ok(large.div_duration_f64(small))
}

/// Each part writes the same buffer.
pub fn chain(parts: usize) -> Result<Duration> {
    let stream = stream()?;
    let mut x = stream.alloc::<u8>(256)?;
    let began = Instant::now();
    let builder = GraphBuilder::new(stream.device())?;
    let builder = (0..parts).try_fold(builder, |builder, _| builder.zero(&mut x))?;
    drop(builder.build()?);
    Ok(began.elapsed())
}

pub fn capture(buffers: usize) -> Result<Duration> {
    let stream = stream()?;
    let began = Instant::now();
    let _graph_and_buffers = stream.capture_with(|stream| {
        let all = (0..buffers).map(|_| stream.alloc::<u8>(256));
        all.collect::<Result<Vec<_>>>()
    })?;
    Ok(began.elapsed())
}

/// 100 submits for each dropped stream, whose buffer lives on and remembers it.
pub fn dropped_streams(streams: usize) -> Result<Duration> {
    // Cached blocks would remember the streams of the try before.
    stub::device().pool().trim()?;
    let used_once = |_| {
        let stream = stream()?;
        let mut buffer = stream.alloc::<u8>(256)?;
        stream.submit(&[buffer.as_slice_mut().access()], |_| Ok(()))?;
        Ok(buffer)
    };
    let _buffers = (0..streams).map(used_once).collect::<Result<Vec<_>>>()?;
    let stream = stream()?;
    let mut x = stream.alloc::<u8>(256)?;
    let began = Instant::now();
    for _ in 0..100 * streams {
        stream.submit(&[x.as_slice_mut().access()], |_| Ok(()))?;
    }
    Ok(began.elapsed())
}

/// The event of each is not done until all are dropped.
pub fn dropped_futures(futures: usize) -> Result<Duration> {
    let (stream, mut context) = (stream()?, Context::from_waker(Waker::noop()));
    stub::while_busy(|| {
        let began = Instant::now();
        for _ in 0..futures {
            let future = pin!(stream.record()?.into_future());
            assert!(future.poll(&mut context).is_pending());
        }
        Ok(began.elapsed())
    })
}
