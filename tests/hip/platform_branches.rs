//! Captures that fork to other streams, and timestamps.

use crate::Add;
use crate::support::{assert_error, assert_refused, stream};
use rocmkit::ErrorKind::Capture;
use rocmkit::hip::{NodeKind, Operation};
use rocmkit::{Graph, Result, Stream};
use std::time::Duration;

/// For a graph of fills that all differ in size, each edge as the sizes at its ends.
fn edges(graph: &Graph) -> Vec<(usize, usize)> {
    let nodes = graph.nodes().unwrap();
    let size = |index: usize| match nodes[index].kind {
        NodeKind::Fill { bytes, .. } => bytes,
        _ => 0,
    };
    let ends = |to: usize| (nodes[to].dependencies.iter()).map(move |&from| (size(from), size(to)));
    let mut edges: Vec<_> = (0..nodes.len()).flat_map(ends).collect();
    edges.sort_unstable();
    edges
}

device_tests! {
    fn the_same_code_forks_and_joins_inside_a_capture_and_outside() -> Result<()> {
        let (stream, side) = (stream(), stream());
        let [mut a, mut b, mut c, mut d] = [1, 2, 3, 4].map(|len| stream.zeros::<u8>(len).unwrap());
        let mut step = |stream: &Stream, value| {
            stream.fill(&mut a, value)?;
            side.wait_for_stream(stream)?;
            side.fill(&mut b, value)?;
            stream.fill(&mut c, value)?;
            stream.wait_for_stream(&side)?;
            stream.fill(&mut d, value)
        };
        let graph = stream.capture(|stream| step(stream, 2))?;
        assert_eq!(edges(&graph), [(1, 2), (1, 3), (2, 4), (3, 4)]);
        step(&stream, 1)?;
        assert_eq!((stream.download(&b)?, stream.download(&d)?), (vec![1; 2], vec![1; 4]));
        graph.launch(&stream)?;
        assert_eq!((stream.download(&b)?, stream.download(&d)?), (vec![2; 2], vec![2; 4]));
        Ok(())
    }

    fn branches_wait_for_what_they_conflict_with_and_no_more() -> Result<()> {
        let [stream, left, right] = [(); 3].map(|()| stream());
        let mut x = stream.zeros::<u8>(8)?;
        let (graph, (t, u)) = stream.capture_with(|stream| {
            left.wait_for_stream(stream)?;
            right.wait_for_stream(&left)?;
            let (mut t, mut u) = (stream.alloc::<u8>(2)?, stream.alloc::<u8>(5)?);
            stream.fill(x.slice_mut(..1)?, 1)?;
            left.fill(&mut t, 2)?;
            right.fill(u.slice_mut(..3)?, 3)?;
            // The two forked streams wait for each other, and are left open.
            left.fill(u.slice_mut(1..)?, 4)?;
            right.fill(u.slice_mut(..)?, 5)?;
            right.fill(x.slice_mut(2..)?, 6)?;
            Result::<_>::Ok((t, u))
        })?;
        assert_eq!(edges(&graph), [(1, 6), (2, 4), (3, 4), (3, 5), (4, 5), (5, 6)]);
        graph.launch(&stream)?;
        assert_eq!(stream.download(&x)?, [1, 0, 6, 6, 6, 6, 6, 6]);
        assert_eq!((stream.download(&t)?, stream.download(&u)?), (vec![2; 2], vec![5; 5]));
        Ok(())
    }

    fn a_temporary_serves_again_only_once_the_branches_have_joined() -> Result<()> {
        let (stream, side) = (stream(), stream());
        let graph = stream.capture(|stream| {
            side.wait_for_stream(stream)?;
            let first = side.filled(1, 1u8)?.as_raw();
            let second = stream.filled(2, 2u8)?.as_raw();
            assert_ne!(second, first);
            stream.wait_for_stream(&side)?;
            // Which of the two serves depends on where other tests have left room in the pool.
            let again = stream.filled(3, 3u8)?.as_raw();
            assert!([first, second].contains(&again));
            // Without a new fork, the side waits for the memory's last user by itself.
            assert_eq!(side.filled(4, 4u8)?.as_raw(), again);
            Ok(())
        })?;
        assert_eq!(edges(&graph), [(1, 3), (1, 4), (2, 3), (3, 4)]);
        Ok(())
    }

    fn the_parts_of_a_temporary_are_ordered_as_it_is() -> Result<()> {
        let (stream, side) = (stream(), stream());
        let graph = stream.capture(|stream| {
            side.wait_for_stream(stream)?;
            let (mut part, _) = stream.filled(2, 1u8)?.into_split(1)?;
            side.fill(&mut part, 2)
        })?;
        assert_eq!(edges(&graph), [(2, 1)]);
        Ok(())
    }

    fn work_that_an_operation_enqueues_late_is_waited_for() -> Result<()> {
        let (stream, side) = (stream(), stream());
        let mut x = stream.zeros::<u8>(2)?;
        let graph = stream.capture(|stream| {
            let (mut operation, target) = (Operation::new(), x.as_slice_mut());
            let raw = operation.on(stream, &[target.access()])?;
            side.wait_for_stream(stream)?;
            // SAFETY: the range is within `x`, which is declared as written.
            unsafe { rocmkit::sys::hip::hipMemsetAsync(target.as_raw().cast(), 1, 1, raw)? };
            operation.end()?;
            side.fill(&mut x, 2)
        })?;
        assert_eq!(edges(&graph), [(1, 2)]);
        Ok(())
    }

    fn only_forked_streams_take_part() -> Result<()> {
        let [stream, side, outside] = [(); 3].map(|()| stream());
        let mut x = stream.zeros::<u8>(2)?;
        stream.capture(|stream| {
            side.wait_for_stream(stream)?;
            assert!(side.is_capturing() && !outside.is_capturing());
            assert_error(outside.fill(&mut x, 1), Capture, "another stream");
            assert_error(stream.wait_for_stream(&outside), Capture, "outside the capture");
            let elsewhere = std::thread::scope(|scope| scope.spawn(|| outside.wait_for_stream(stream)).join());
            assert_error(elsewhere.unwrap(), Capture, "another thread");
            Ok(())
        })?;
        stream.capture(|_| {
            assert_error(side.fill(&mut x, 1), Capture, "another stream");
            Ok(())
        })?;
        Ok(())
    }

    fn a_graph_with_branches_is_updated_by_building_it_anew() -> Result<()> {
        let (stream, side) = (stream(), stream());
        let add = Add::new(stream.device());
        let (mut x, mut y) = (stream.zeros::<u32>(2)?, stream.zeros::<u32>(2)?);
        let mut step = |stream: &Stream, amount| {
            side.wait_for_stream(stream)?;
            add.run(&side, &mut x, amount)?;
            add.run(stream, &mut y, 2 * amount)
        };
        let mut graph = stream.capture(|stream| step(stream, 1))?;
        assert!(!graph.update(&stream, |stream| step(stream, 5))?);
        graph.launch(&stream)?;
        assert_eq!((stream.download(&x)?, stream.download(&y)?), (vec![5; 2], vec![10; 2]));
        Ok(())
    }

    fn a_graph_takes_its_timestamps_at_each_launch() -> Result<()> {
        let (stream, other) = (stream(), stream());
        let add = Add::new(stream.device());
        let mut x = stream.zeros::<u32>(4096)?;
        let capture = stream.begin_capture()?;
        let start = stream.timestamp()?;
        add.run(&stream, &mut x, 1)?;
        let end = stream.timestamp()?;
        drop(stream.timestamp()?);
        assert_error(end.elapsed_since(&start), Capture, "reading a timestamp");
        let graph = capture.end()?;
        let nodes = graph.nodes()?;
        let shape = nodes.iter().map(|node| (node.kind == NodeKind::Timestamp, &node.dependencies[..]));
        assert_eq!(Vec::from_iter(shape), [(true, &[][..]), (false, &[0]), (true, &[1]), (true, &[2])]);
        assert_refused(end.elapsed_since(&start), "until the graph is launched");

        graph.launch(&stream)?;
        let between = stream.timestamp()?;
        add.run(&stream, &mut x, 1)?;
        assert!(end.elapsed_since(&start)? > Duration::ZERO);
        assert_eq!(start.elapsed_since(&between)?, Duration::ZERO);
        graph.launch(&other)?;
        assert!(start.elapsed_since(&between)? > Duration::ZERO);
        drop(graph);
        assert!(end.elapsed_since(&start)? > Duration::ZERO);
        assert_eq!(stream.download(&x)?, [3; 4096]);
        Ok(())
    }
}
