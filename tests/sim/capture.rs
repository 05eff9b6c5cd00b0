//! Raw stream capture: what it records, and which calls spoil it.

use crate::rig::{KERNELS, Rig, assert_fault, assert_status};
use rocmkit::sys::hip::*;
use rocmkit::{Result, sim};
use std::collections::BTreeSet;
use std::ffi::c_void;
use std::ptr::null_mut;

fn end(stream: hipStream_t) -> (hipError_t, hipGraph_t) {
    let mut graph = null_mut();
    (status!(hipStreamEndCapture(stream, &mut graph)), graph)
}

/// Ends a capture, and gives the executable graph.
fn finish(stream: hipStream_t) -> hipGraphExec_t {
    let (status, graph) = end(stream);
    assert_eq!(status, hipSuccess);
    let executable = made!(hipGraphInstantiateWithFlags(graph, 0));
    hip!(hipGraphDestroy(graph));
    executable
}

device_tests! {
    fn calls_that_wait_spoil_even_a_relaxed_capture() -> Result<()> {
        let rig = Rig::new();
        let (x, stream) = (rig.stream.zeros::<u8>(4)?, rig.stream.as_raw());
        let (x, event) = (x.as_raw().cast(), made!(hipEventCreate()));
        let calls: [(&str, hipError_t, &dyn Fn() -> hipError_t); 6] = [
            ("hipStreamSynchronize", hipErrorStreamCaptureUnsupported, &|| status!(hipStreamSynchronize(stream))),
            ("hipStreamQuery", hipErrorStreamCaptureUnsupported, &|| status!(hipStreamQuery(stream))),
            ("hipDeviceSynchronize", hipErrorStreamCaptureUnsupported, &|| status!(hipDeviceSynchronize())),
            ("hipMemset", hipErrorStreamCaptureImplicit, &|| status!(hipMemset(x, 0, 4))),
            ("hipMemcpyWithStream", hipErrorStreamCaptureUnsupported, &|| status!(hipMemcpyWithStream(x, x, 4, hipMemcpyDefault, stream))),
            ("hipEventQuery", hipErrorCapturedEvent, &|| status!(hipEventQuery(event))),
        ];
        for (name, expected, call) in calls {
            hip!(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
            hip!(hipEventRecord(event, stream));
            assert_status(call(), expected, name);
            assert_status(status!(hipMemsetAsync(x, 0, 4, stream)), hipErrorStreamCaptureInvalidated, name);
            assert_eq!(end(stream), (hipErrorStreamCaptureInvalidated, null_mut()));
            rig.stream.synchronize()?;
        }
        Ok(())
    }

    fn a_race_between_the_branches_of_a_graph_is_reported() -> Result<()> {
        let rig = Rig::new();
        let (x, side) = (rig.stream.zeros::<u32>(8)?, rig.device.stream()?);
        let run = |offset, joins| {
            let graph = rig.stream.capture(|stream| {
                side.wait_for_stream(stream)?;
                rig.store(&side, x.as_raw(), 4, 1, 1)?;
                if joins {
                    stream.wait_for_stream(&side)?;
                }
                rig.store(stream, x.as_raw().wrapping_add(offset), 4, 1, 2)
            })?;
            graph.launch(&rig.stream)?;
            rig.stream.download(&x)
        };
        assert_eq!(run(4, false)?, [1, 1, 1, 1, 2, 2, 2, 2]);
        assert_eq!(run(3, true)?, [1, 1, 1, 2, 2, 2, 2, 2]);
        assert_fault(run(3, false), &["a race between two branches of a graph", "`store_at` in branch 1 writes", "the 4 bytes at"]);
        Ok(())
    }

    fn a_stream_can_be_told_what_its_next_node_depends_on() -> Result<()> {
        let rig = Rig::new();
        let (x, stream) = (rig.stream.zeros::<u8>(4)?, rig.stream.as_raw());
        let set = |nodes, count| status!(hipStreamUpdateCaptureDependencies(stream, nodes, count, 1));
        assert_status(set(null_mut(), 0), hipErrorIllegalState, "not capturing");
        hip!(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
        hip!(hipMemsetAsync(x.as_raw().cast(), 1, 2, stream));
        let (mut state, mut graph, mut nodes, mut count) = (hipStreamCaptureStatusNone, null_mut(), std::ptr::null(), 0);
        hip!(hipStreamGetCaptureInfo_v2(stream, &mut state, null_mut(), &mut graph, &mut nodes, &mut count));
        assert_eq!((state, count), (hipStreamCaptureStatusActive, 1));
        let mut stranger = null_mut();
        assert_status(set(&raw mut stranger, 1), hipErrorInvalidValue, "not a node of the graph");
        // A node that the stream is told to forget needs no joining.
        assert_eq!(set(null_mut(), 0), hipSuccess);
        hip!(hipMemsetAsync(x.as_raw().wrapping_add(2).cast(), 2, 2, stream));
        assert_eq!(end(stream), (hipSuccess, graph));
        hip!(hipGraphGetRootNodes(graph, null_mut(), &mut count));
        assert_eq!(count, 2);
        hip!(hipGraphDestroy(graph));
        Ok(())
    }

    fn only_a_relaxed_capture_allows_an_allocation() {
        let rig = Rig::new();
        let stream = rig.stream.as_raw();
        hip!(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
        let x = made!(hipMalloc(4));
        hip!(hipGraphExecDestroy(finish(stream)));

        hip!(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
        assert_status(status!(hipFree(x)), hipErrorStreamCaptureUnsupported, "hipFree");
        assert_eq!(end(stream).0, hipErrorStreamCaptureInvalidated);
        hip!(hipFree(x));
    }

    fn forked_branches_run_in_the_order_that_the_seed_picks() -> Result<()> {
        let rig = Rig::new();
        let (x, side) = (rig.holding(&[0_u32])?, rig.device.stream()?);
        let y = rig.stream.alloc::<u32>(1)?;
        let (main, branch, event) = (rig.stream.as_raw(), side.as_raw(), made!(hipEventCreate()));
        let fork = || {
            hip!(hipStreamBeginCapture(main, hipStreamCaptureModeRelaxed));
            hip!(hipEventRecord(event, main));
            hip!(hipStreamWaitEvent(branch, event, 0));
            hip!(hipMemsetD32Async(x.as_raw().cast(), 1, 1, main));
            hip!(hipMemcpyDtoDAsync(y.as_raw().cast(), x.as_raw().cast(), 4, branch));
        };
        fork();
        assert_eq!(end(branch).0, hipErrorStreamCaptureUnmatched);
        assert_eq!(end(main).0, hipErrorStreamCaptureUnjoined);

        fork();
        hip!(hipEventRecord(event, branch));
        hip!(hipStreamWaitEvent(main, event, 0));
        let executable = finish(main);
        assert_eq!(side.download(&x)?, [0]);
        // The branches race, and the report names the later one first.
        let mut copy_is_later = BTreeSet::new();
        for seed in 0..16 {
            sim::set_seed(seed)?;
            let stream = rig.device.stream()?;
            hip!(hipGraphLaunch(executable, stream.as_raw()));
            let report = stream.synchronize().unwrap_err().to_string();
            copy_is_later.insert(report.contains("two branches of a graph: a copy"));
        }
        assert_eq!(copy_is_later, BTreeSet::from([false, true]));
        Ok(())
    }

    fn memory_allocated_in_a_capture_lasts_as_long_as_the_graph() -> Result<()> {
        let rig = Rig::new();
        let (x, stream) = (rig.holding(&[0_u32])?, rig.stream.as_raw());
        let before = rig.usage();
        hip!(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
        let scratch = made!(hipMallocAsync(4, stream));
        hip!(hipMemsetD32Async(scratch, 5, 1, stream));
        hip!(hipMemcpyDtoDAsync(x.as_raw().cast(), scratch, 4, stream));
        hip!(hipFreeAsync(scratch, stream));
        let executable = finish(stream);
        hip!(hipGraphLaunch(executable, stream));
        hip!(hipGraphLaunch(executable, stream));
        hip!(hipGraphExecDestroy(executable));
        assert_eq!(rig.stream.download(&x)?, [5]);
        assert_eq!(rig.usage(), before);
        Ok(())
    }

    fn a_queued_kernel_outlives_its_module_and_a_graph_does_not() -> Result<()> {
        let rig = Rig::new();
        let (x, stream) = (rig.holding(&[0_u32])?, rig.stream.as_raw());
        let module = made!(hipModuleLoadData(KERNELS.as_ptr().cast()));
        let kernel = made!(hipModuleGetFunction(module, c"count_at".as_ptr()));
        let mut address = x.as_raw();
        let mut arguments = [(&raw mut address).cast::<c_void>()];
        let mut launch = || hip!(hipModuleLaunchKernel(kernel, 1, 1, 1, 3, 1, 1, 0, stream, arguments.as_mut_ptr(), null_mut()));
        hip!(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
        launch();
        let executable = finish(stream);
        launch();
        hip!(hipModuleUnload(module));
        assert_eq!(rig.stream.download(&x)?, [3]);
        assert_status(status!(hipGraphLaunch(executable, stream)), hipErrorInvalidHandle, "unloaded");
        Ok(())
    }

    fn a_cycle_is_refused_and_leaves_the_graph_as_it_was() {
        let _rig = Rig::new();
        let graph = made!(hipGraphCreate(0));
        let first = made!(hipGraphAddEmptyNode(graph, null_mut(), 0));
        let second = made!(hipGraphAddEmptyNode(graph, &first, 1));
        assert_status(status!(hipGraphAddDependencies(graph, &second, &first, 1)), hipErrorInvalidValue, "cycle");
        let mut edges = 0;
        hip!(hipGraphGetEdges(graph, null_mut(), null_mut(), &mut edges));
        assert_eq!(edges, 1);
    }
}
