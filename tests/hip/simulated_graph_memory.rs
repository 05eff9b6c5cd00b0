//! What graphs' temporaries take from the pool.

use crate::support::{assert_error, assert_refused};
use crate::{private_device, sized_device};
use rocmkit::hip::GraphPool;
use rocmkit::{Buffer, ErrorKind, Result, Stream, sim};

const MIB: usize = 1 << 20;

/// Writes `value` to `out` by way of a temporary of `bytes`.
fn through(stream: &Stream, bytes: usize, value: u8, out: &mut Buffer<u8>) -> Result<()> {
    let mut temporary = stream.alloc::<u8>(bytes)?;
    stream.fill(temporary.slice_mut(bytes - out.len()..)?, value)?;
    stream.copy(temporary.slice(bytes - out.len()..)?, out)
}

device_tests! {
    fn temporaries_merge_within_a_capture() -> Result<()> {
        let device = sized_device(4096 * MIB);
        let stream = device.stream()?;
        drop(stream.alloc::<u8>(64 * MIB)?);
        let mut out = stream.zeros::<u8>(1)?;
        let graph = stream.capture(|stream| {
            drop([(); 8].map(|()| stream.alloc::<u8>(2 * MIB).unwrap()));
            (2..=32).try_for_each(|size| through(stream, size * MIB, size as u8, &mut out))
        })?;
        assert!((32 * MIB..33 * MIB).contains(&device.pool().stats().in_use));
        graph.launch(&stream)?;
        assert_eq!(stream.download(&out)?, [32]);
        Ok(())
    }

    fn a_result_outlives_its_graph_without_the_temporaries() -> Result<()> {
        let device = private_device();
        let stream = device.stream()?;
        let (graph, out) = stream.capture_with(|stream| {
            let mut out = stream.alloc::<u8>(4)?;
            through(stream, 8 * MIB, 5, &mut out).map(|()| out)
        })?;
        graph.launch(&stream)?;
        drop(graph);
        assert!(device.pool().stats().in_use < 1024);
        device.stream()?.fill(&mut stream.alloc::<u8>(8 * MIB)?, 6)?;
        assert_eq!(stream.download(&out)?, [5; 4]);
        drop(out);
        assert_eq!(device.pool().stats().in_use, 0);
        Ok(())
    }

    fn a_graph_keeps_the_results_of_another_that_it_uses() -> Result<()> {
        let stream = private_device().stream()?;
        let (first, (x, y)) = stream.capture_with(|stream| Ok::<_, rocmkit::Error>((stream.filled(2, 1u8)?, stream.filled(2, 2u8)?)))?;
        let mut out = stream.zeros::<u8>(4)?;
        let second = stream.capture(|stream| {
            stream.copy(&x, out.slice_mut(..2)?)?;
            stream.copy(&y, out.slice_mut(2..)?)
        })?;
        first.launch(&stream)?;
        drop((first, x, y));
        let _others = [(); 8].map(|()| stream.filled(2, 9u8).unwrap());
        second.launch(&stream)?;
        assert_eq!(stream.download(&out)?, [1, 1, 2, 2]);
        Ok(())
    }

    fn graphs_of_one_pool_share_memory_and_never_run_together() -> Result<()> {
        let device = private_device();
        let (streams, pool) = ([device.stream()?, device.stream()?], GraphPool::new(&device));
        let mut outs = Vec::from_iter((0..32).map(|_| streams[0].zeros::<u8>(64).unwrap()));
        let graphs = outs.iter_mut().zip(1..).map(|(out, value)| {
            pool.capture(&streams[0], |stream| through(stream, 8 * MIB, value, out))
        });
        let mut graphs = graphs.collect::<Result<Vec<_>>>()?;
        graphs[0].update(&streams[0], |stream| through(stream, 4 * MIB, 1, &mut outs[0]))?;
        assert!((8 * MIB..9 * MIB).contains(&pool.reserved()));
        drop(pool);
        graphs.iter().zip(streams.iter().cycle()).try_for_each(|(graph, stream)| graph.launch(stream))?;
        for (out, value) in outs.iter().zip(1..) {
            assert_eq!(streams[1].download(out)?, [value; 64]);
        }
        drop((graphs, outs));
        assert_eq!((device.pool().stats().in_use, sim::usage(device.ordinal())?.reports), (0, 0));
        Ok(())
    }

    fn a_reserve_serves_graphs_in_any_order() -> Result<()> {
        let stream = private_device().stream()?;
        let (pool, mut out) = (GraphPool::new(stream.device()), stream.zeros::<u8>(1)?);
        pool.reserve(&stream, 32 * MIB)?;
        let reserved = pool.reserved();
        let graphs = (1..=32).map(|size| pool.capture(&stream, |stream| through(stream, size * MIB, size as u8, &mut out)));
        graphs.collect::<Result<Vec<_>>>()?[20].launch(&stream)?;
        assert_eq!((stream.download(&out)?, pool.reserved()), (vec![21], reserved));
        Ok(())
    }

    fn no_buffer_escapes_from_a_shared_pool() -> Result<()> {
        let device = private_device();
        let (stream, pool) = (device.stream()?, GraphPool::new(&device));
        let mut kept = None;
        let refused = pool.capture(&stream, |stream| stream.zeros::<u8>(4).map(|x| kept = Some(x)));
        assert_error(refused, ErrorKind::Capture, "1 of the buffers allocated in the capture outlive it");
        assert_refused(pool.capture(&private_device().stream()?, |_| Ok(())), "a graph pool of GPU");
        Ok(())
    }

    fn a_graph_waits_for_the_last_user_of_its_temporaries_memory() -> Result<()> {
        let device = private_device();
        let [first, second, third] = [(); 3].map(|()| device.stream().unwrap());
        let mut out = second.zeros::<u8>(4)?;
        let address = first.filled(40 * MIB, 1u8)?.as_raw();
        let graph = second.capture(|stream| {
            assert_eq!(stream.alloc::<u8>(40 * MIB)?.as_raw(), address);
            through(stream, 40 * MIB, 2, &mut out)
        })?;
        graph.launch(&third)?;
        assert_eq!(third.download(&out)?, [2; 4]);
        first.synchronize()
    }

    fn a_graph_keeps_a_buffer_that_escaped_from_another_capture_of_its_pool() -> Result<()> {
        let device = private_device();
        let (stream, branch, pool) = (device.stream()?, device.stream()?, GraphPool::new(&device));
        let (mut escaped, mut out) = (None, stream.zeros::<u8>(4)?);
        assert!(pool.capture(&stream, |stream| stream.alloc::<u8>(4).map(|x| escaped = Some(x))).is_err());
        let graph = pool.capture(&stream, |stream| {
            branch.wait_for_stream(stream)?;
            let mut escaped = escaped.take().unwrap();
            branch.fill(&mut escaped, 1)?;
            let address = escaped.as_raw();
            drop(escaped);
            let temporary = stream.filled(4, 2u8)?;
            assert_ne!(temporary.as_raw(), address, "the branch may still be writing there");
            stream.copy(&temporary, &mut out)
        })?;
        graph.launch(&stream)?;
        assert_eq!(stream.download(&out)?, [2; 4]);
        drop((graph, pool, out));
        assert_eq!(device.pool().stats().in_use, 0);
        Ok(())
    }

    fn a_reserve_that_no_device_holds_is_an_error() -> Result<()> {
        let stream = private_device().stream()?;
        let pool = GraphPool::new(stream.device());
        assert_refused(pool.reserve(&stream, usize::MAX), "more than an address space holds");
        assert_error(pool.reserve(&stream, isize::MAX as usize), ErrorKind::OutOfMemory, "bytes were needed");
        assert_eq!(pool.reserved(), 0);
        Ok(())
    }
}
