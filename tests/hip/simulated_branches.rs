//! Graphs with branches under the simulator's seeds, reports and injected failures.

use crate::support::assert_refused;
use crate::{Add, module, private_device};
use rocmkit::hip::{DynArgs, GraphBuilder, GraphPool};
use rocmkit::sim::{self, Calls, Usage};
use rocmkit::{Buffer, Device, Launch, Out, Result};
use std::collections::BTreeSet;

/// Forks, times and builds with kernel nodes. Each element of the result is 1 + 2 + 10 + 100.
fn job(ordinal: usize) -> Result<Vec<u32>> {
    let device = Device::new(ordinal)?;
    let (stream, side, module) = (
        device.stream()?,
        device.stream()?,
        device.load(crate::KERNELS)?,
    );
    let add = Add(module.kernel("add")?);
    let mut x = stream.zeros::<u32>(2)?;
    let capture = GraphPool::new(&device).begin_capture(&stream)?;
    let start = stream.timestamp()?;
    side.wait_for_stream(&stream)?;
    stream.copy(&side.filled(2, 1u32)?, &mut x)?;
    add.run(&side, &mut x, 2)?;
    let end = side.timestamp()?;
    capture.end()?.launch(&stream)?;
    end.elapsed_since(&start)?;

    let (builder, launch) = (GraphBuilder::new(&device)?, Launch::elements(2));
    // SAFETY: the kernel touches x[i] for i < 2 only.
    let builder = unsafe { builder.kernel(&add.0, launch, (&mut x, 10, 2))? };
    let mut args = DynArgs::new();
    args.output(&mut x).value(100u32).value(2u32);
    // SAFETY: as above.
    let builder = unsafe { builder.dyn_kernel(&module.dyn_kernel("add")?, launch, &args)? };
    builder.build()?.launch(&side)?;
    stream.download(&x)
}

device_tests! {
    fn random_work_on_branches_gives_what_the_host_computes() -> Result<()> {
        let device = private_device();
        let add = Add::new(&device);
        let streams = [(); 4].map(|()| device.stream().unwrap());
        let mut most_sources = 0;
        for seed in 0..40u64 {
            sim::set_seed(seed)?;
            let mut state = seed;
            let mut below = |count: usize| {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                (state >> 33) as usize % count
            };
            let mut buffers: Vec<Buffer<u32>> = Vec::from_iter((0..6).map(|_| streams[0].zeros(8).unwrap()));
            let (mut expected, mut forked) = ([0; 6], 1);
            let capture = streams[0].begin_capture()?;
            for value in 1..60 {
                let (stream, from, to) = (&streams[below(forked)], below(6), below(6));
                match below(12) {
                    0 | 1 => {
                        let index = below(forked + 1).min(3);
                        streams[index].wait_for_stream(stream)?;
                        forked = forked.max(index + 1);
                    }
                    2 => streams[..forked].iter().try_for_each(|it| streams[0].wait_for_stream(it))?,
                    3..=5 => (buffers[to], expected[to]) = (stream.duplicate(&buffers[from])?, expected[from]),
                    6 | 7 => {
                        let mut fresh = stream.alloc(8)?;
                        streams[below(forked)].fill(&mut fresh, value)?;
                        (buffers[to], expected[to]) = (fresh, value);
                    }
                    _ => {
                        add.run(stream, &mut buffers[to], value)?;
                        expected[to] += value;
                    }
                }
            }
            let graph = capture.end()?;
            let sources = graph.nodes()?.iter().map(|node| node.dependencies.len()).max();
            most_sources = most_sources.max(sources.unwrap());
            graph.launch(&streams[1])?;
            for (buffer, value) in buffers.iter().zip(expected) {
                assert_eq!(streams[2].download(buffer)?, [value; 8], "seed {seed}");
            }
        }
        assert!(most_sources >= 3, "the graphs had no branches to speak of");
        assert_eq!(sim::usage(device.ordinal())?.reports, 0);
        Ok(())
    }

    fn a_failure_at_any_call_of_a_forked_capture_leaks_nothing() -> Result<()> {
        let (ordinal, mut failed_calls) = (private_device().ordinal(), BTreeSet::new());
        for nth in 1.. {
            let (result, failed) = sim::fail_nth(Calls::Any, nth, || job(ordinal))?;
            assert_eq!(sim::usage(ordinal)?, Usage::default(), "call {nth}: {failed:?}");
            match result {
                Ok(values) => assert_eq!(values, [113; 2], "call {nth}: {failed:?}"),
                Err(error) => {
                    assert_eq!(error.call(), failed.as_deref(), "call {nth}: {error}");
                    failed_calls.insert(error.call().unwrap());
                }
            }
            if failed.is_none() {
                break;
            }
        }
        for name in ["hipStreamUpdateCaptureDependencies", "hipGraphAddEventRecordNode", "hipGraphAddKernelNode"] {
            assert!(failed_calls.contains(name), "{failed_calls:?}");
        }
        Ok(())
    }

    fn branches_and_kernel_nodes_stay_on_one_device() -> Result<()> {
        let (stream, far) = (private_device().stream()?, private_device().stream()?);
        assert_refused(stream.capture(|stream| far.wait_for_stream(stream)), "cannot fork to a stream of GPU");
        let add = module(stream.device()).kernel::<(Out<u32>, u32, u32)>("add")?;
        let mut x = far.zeros::<u32>(2)?;
        // SAFETY: the kernel touches x[i] for i < 2 only.
        let mut build = |device| unsafe { GraphBuilder::new(device)?.kernel(&add, Launch::elements(2), (&mut x, 1, 2))?.build() };
        assert_refused(build(stream.device()), "of GPU");
        assert_refused(build(far.device()), "of GPU");
        stream.device().enable_peer_access(far.device())?;
        build(stream.device())?.launch(&stream)?;
        assert_eq!(far.download(&x)?, [1; 2]);
        Ok(())
    }
}
