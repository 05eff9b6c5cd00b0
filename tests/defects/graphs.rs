//! Graphs and captures.

use crate::rig::{needs_workaround, under};
use crate::support::{assert_error, device, stream};
use rocmkit::defects::Defect;
use rocmkit::hip::{Graph, GraphBuilder, Operation};
use rocmkit::{Buffer, ErrorKind, Launch, Out, Result, Stream};
use std::sync::{Barrier, mpsc};
use std::thread;

const PROFILES: &[&str] = &["linux-7.2", "windows-7.2", "windows-7.13"];

fn buffers<const N: usize>(stream: &Stream, value: u32) -> [Buffer<u32>; N] {
    [(); N].map(|()| stream.filled(1, value).unwrap())
}

#[track_caller]
fn assert_gives(graph: &Graph, stream: &Stream, outputs: &[Buffer<u32>], expected: u32) {
    graph.launch(stream).unwrap();
    for output in outputs {
        assert_eq!(stream.download(output).unwrap(), [expected], "stale data");
    }
}

/// Two threads at once each make a graph that zeroes 40 elements, one by one.
fn zero_on_two_threads(make: impl Fn(&Stream, &mut Buffer<u32>) -> Result<Graph> + Sync) {
    let start = Barrier::new(2);
    let zero = || {
        let stream = stream();
        let mut x = stream.filled(40, 1).unwrap();
        start.wait();
        make(&stream, &mut x).unwrap().launch(&stream).unwrap();
        assert_eq!(stream.download(&x).unwrap(), [0; 40]);
    };
    // A busy machine may run one thread after the other.
    for _ in 0..4 {
        thread::scope(|scope| drop([scope.spawn(zero), scope.spawn(zero)]));
    }
}

device_tests! {
    fn every_reader_waits_for_a_child_graph() {
        needs_workaround(Defect::ChildGraphUnordered, PROFILES, "waits for a child graph", || {
            let stream = stream();
            let ([mut x], mut copies) = (buffers(&stream, 1), buffers::<3>(&stream, 1));
            let child = stream.capture(|stream| stream.fill(&mut x, 7)).unwrap();
            let builder = GraphBuilder::new(stream.device()).unwrap().graph(&child).unwrap();
            let builder = copies.iter_mut().try_fold(builder, |builder, y| builder.copy(&x, y));
            assert_gives(&builder.unwrap().build().unwrap(), &stream, &copies, 7);
        });
    }

    fn a_child_graph_waits_for_a_side_branch() {
        needs_workaround(Defect::ChildGraphUnordered, &["windows-7.13"], "on a side branch", || {
            let stream = stream();
            let [mut other, mut x, mut y] = buffers(&stream, 1);
            let child = stream.capture(|stream| stream.copy(&x, &mut y)).unwrap();
            let mut build = || GraphBuilder::new(stream.device())?.zero(&mut other)?.zero(&mut x)?.graph(&child)?.build();
            assert_gives(&build().unwrap(), &stream, &[y], 0);
        });
    }

    fn every_branch_of_a_built_fork_waits() {
        needs_workaround(Defect::WideForkUnordered, PROFILES, "first four branches", || {
            let stream = stream();
            let ([mut x], mut copies) = (buffers(&stream, 1), buffers::<9>(&stream, 1));
            let builder = GraphBuilder::new(stream.device()).unwrap().zero(&mut x).unwrap();
            let builder = copies.iter_mut().try_fold(builder, |builder, y| builder.copy(&x, y));
            let inner = builder.unwrap().build().unwrap();
            let outer = GraphBuilder::new(stream.device()).unwrap().graph(&inner).unwrap().build().unwrap();
            assert_gives(&inner, &stream, &copies, 0);
            stream.fill(&mut x, 1).unwrap();
            assert_gives(&outer, &stream, &copies, 0);
        });
    }

    fn every_branch_of_a_captured_fork_waits() {
        needs_workaround(Defect::WideForkUnordered, &["windows-7.13"], "first four branches", || {
            let stream = stream();
            let ([mut x], mut copies) = (buffers(&stream, 1), buffers::<7>(&stream, 1));
            let graph = stream.capture(|stream| {
                stream.fill(&mut x, 7)?;
                copies.iter_mut().try_for_each(|y| {
                    let side = stream.device().stream()?;
                    side.wait_for_stream(stream)?;
                    side.copy(&x, y)
                })
            });
            assert_gives(&graph.unwrap(), &stream, &copies, 7);
        });
    }

    fn updates_take_bounded_memory() {
        needs_workaround(Defect::GraphUpdateLeaks, &["linux-7.2"], "MiB after update", || {
            let stream = stream();
            let mut x = buffers::<1>(&stream, 0);
            let mut fill = |stream: &Stream, value| (0..64).try_for_each(|_| stream.fill(&mut x[0], value));
            let mut graph = stream.capture(|stream| fill(stream, 0)).unwrap();
            let free = || device().memory_info().unwrap().free;
            let (before, mut rebuilt) = (free(), 0);
            for value in 1..=200 {
                rebuilt += u32::from(!graph.update(&stream, |stream| fill(stream, value)).unwrap());
                let taken = before.saturating_sub(free()) >> 20;
                assert!(taken <= 24, "{taken} MiB after update {value}");
            }
            assert_eq!(rebuilt, 200 / (4096 / 64 + 1));
            assert_gives(&graph, &stream, &x, 200);
        });
    }

    fn an_update_does_not_keep_the_old_branches() {
        needs_workaround(Defect::GraphUpdateKeepsEdges, PROFILES, "two branches of a graph", || {
            let stream = stream();
            let [mut x, mut y, mut z] = buffers(&stream, 1);
            let mut fork = || GraphBuilder::new(stream.device())?.zero(&mut x)?.copy(&x, &mut y)?.copy(&x, &mut z)?.build();
            let mut graph = fork().unwrap();
            let chain = |stream: &Stream| {
                stream.fill(&mut x, 7)?;
                stream.copy(&x, &mut y)?;
                stream.copy(&y, &mut z)
            };
            graph.update(&stream, chain).unwrap();
            assert_gives(&graph, &stream, &[z], 7);
        });
    }

    fn threads_that_capture_at_once_lose_no_work() {
        needs_workaround(Defect::GraphNodeNumbersRace, PROFILES, "has lost", || {
            zero_on_two_threads(|stream, x| {
                stream.capture(|stream| (0..40).try_for_each(|i| stream.fill(x.slice_mut(i..=i)?, 0)))
            });
        });
    }

    fn threads_that_build_at_once_lose_no_work() {
        needs_workaround(Defect::GraphNodeNumbersRace, &["linux-7.2"], "has lost", || {
            zero_on_two_threads(|stream, x| {
                let builder = GraphBuilder::new(stream.device())?;
                (0..40).try_fold(builder, |builder, i| builder.zero(x.slice_mut(i..=i)?))?.build()
            });
        });
    }

    fn threads_that_capture_raw_calls_at_once_lose_no_work() {
        needs_workaround(Defect::GraphNodeNumbersRace, &["linux-7.2"], "has lost", || {
            zero_on_two_threads(|stream, x| {
                stream.capture(|stream| (0..40).try_for_each(|i| {
                    let x = x.slice_mut(i..=i)?;
                    // SAFETY: the range is that of `x`, which is declared as written.
                    let zero = |raw| unsafe { rocmkit::sys::hip::hipMemsetAsync(x.as_raw().cast(), 0, 4, raw) };
                    stream.submit(&[x.access()], zero).map(|status| assert_eq!(status, 0))
                }))
            });
        });
    }

    fn a_capture_may_wait_for_another_threads_capture() {
        under(&["linux-7.2"], || {
            let capture_elsewhere = || {
                let stream = stream();
                let mut x = buffers::<1>(&stream, 1);
                let graph = stream.capture(|stream| stream.fill(&mut x[0], 7)).unwrap();
                assert_gives(&graph, &stream, &x, 7);
            };
            let graph = stream().capture(|stream| {
                thread::spawn(capture_elsewhere).join().unwrap();
                let mut operation = Operation::new();
                operation.on(stream, &[])?;
                stream.submit(&[], |_| Ok(thread::spawn(capture_elsewhere).join()))?.unwrap();
                operation.end()
            });
            assert_eq!(graph.unwrap().nodes().unwrap(), []);
        });
    }

    fn a_cooperative_launch_is_captured_or_refused() {
        let can_capture = || std::env::var("ROCMKIT_SIM_RUNTIME").unwrap() == "linux-7.2";
        let scenario = || {
            let stream = stream();
            let module = stream.device().load(include_bytes!("../../kernels/test/hip.co")).unwrap();
            let meet = module.kernel::<(Out<u32>, Out<u32>)>("meet").unwrap();
            let [mut arrived, mut seen] = buffers(&stream, 0);
            let launch = Launch::new(1, 1).cooperative();
            // SAFETY: the kernel counts in one element, and its one block writes another.
            let graph = stream.capture(|stream| unsafe { meet.launch(stream, launch, (&mut arrived, &mut seen)) });
            match graph {
                Ok(graph) => assert_eq!(graph.nodes().unwrap().len(), 1, "left out of the graph"),
                Err(error) if can_capture() => panic!("{error}"),
                refused => assert_error(refused, ErrorKind::Capture, "between two graphs"),
            }
        };
        needs_workaround(Defect::CooperativeNotCaptured, &["linux-6.4"], "left out of the graph", scenario);
        under(&["linux-7.2"], scenario);
    }

    fn waiting_for_the_device_spoils_no_capture() {
        needs_workaround(Defect::BlockingCopySpoilsCapture, PROFILES, "invalidated earlier", || {
            rocmkit::hip::set_wait_limit(std::time::Duration::ZERO);
            let (stream, (sender, waited)) = (stream(), mpsc::channel());
            let mut x = buffers::<1>(&stream, 1);
            let graph = stream.capture(|stream| {
                thread::spawn(move || sender.send(device().synchronize()).unwrap()).join().unwrap();
                stream.fill(&mut x[0], 7)
            });
            assert_gives(&graph.unwrap(), &stream, &x, 7);
            assert_error(waited.recv().unwrap(), ErrorKind::Busy, "a capture that this call would spoil");
        });
    }
}
