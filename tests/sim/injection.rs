//! A failure at each HIP call in turn ends in an error, and leaks nothing.

use crate::rig::{KERNELS, new_device};
use rocmkit::sim::{self, Calls, Usage};
use rocmkit::{Device, In, Launch, Out, Result};
use std::collections::BTreeSet;

/// Uses two streams, pinned memory, a kernel, events, a callback and a graph.
fn job(ordinal: usize) -> Result<Vec<u32>> {
    let device = Device::new(ordinal)?;
    let (first, second) = (device.stream()?, device.stream()?);
    let mix = device
        .load(KERNELS)?
        .kernel::<(In<u32>, Out<u32>, u32, u32)>("mix")?;
    let mut host = device.pinned::<u32>(4)?;
    host.copy_from_slice(&[1, 2, 3, 4]);
    let (mut x, mut y) = (first.alloc(4)?, second.zeros(4)?);
    let upload = first.upload_async(host, &mut x)?;
    let graph = second.capture(|stream| {
        let copy = stream.duplicate(&x)?;
        // SAFETY: both have four elements.
        unsafe { mix.launch(stream, Launch::elements(4), (&copy, &mut y, 10, 4)) }
    })?;
    drop(x);
    graph.launch(&second)?;
    graph.launch(&first)?;
    first.callback(|| ())?;
    let host = second.download_async(&y, upload.wait()?)?.wait()?;
    Ok(host.to_vec())
}

device_tests! {
    fn a_failure_at_any_call_is_an_error_or_is_made_good() -> Result<()> {
        let device = new_device().as_raw();
        // With the device current already, nothing has to be put back where no error can be told.
        hip!(hipSetDevice(device));
        let (mut failed_calls, mut survived) = (BTreeSet::new(), BTreeSet::new());
        for nth in 1.. {
            let (result, failed) = sim::fail_nth(Calls::Any, nth, || job(device as usize))?;
            assert_eq!(sim::usage(device as usize)?, Usage::default(), "call {nth}: {failed:?}");
            if let Ok(values) = &result {
                assert_eq!(values, &[44, 48, 52, 56], "call {nth}: {failed:?}");
            }
            match (result, failed) {
                (result, None) => {
                    result?;
                    break;
                }
                (Err(error), Some(name)) => {
                    assert_eq!(error.call(), Some(&*name), "call {nth}: {error}");
                    failed_calls.insert(name);
                }
                (Ok(_), Some(name)) => drop(survived.insert(name)),
            }
        }
        for name in ["hipModuleLaunchKernel", "hipStreamEndCapture", "hipStreamWaitEvent", "hipGraphLaunch"] {
            assert!(failed_calls.contains(name), "{failed_calls:?}");
        }
        // The pool trims and allocates again, a wait in a drop and the return to the thread's
        // capture mode are repeated, and a drop frees even if it cannot learn the current device.
        // On Windows the wait includes a write, and the pool can do without knowing what is free.
        let retried = [
            "hipMalloc",
            "hipHostMalloc",
            "hipStreamSynchronize",
            "hipEventSynchronize",
            "hipStreamWriteValue64",
            "hipMemGetInfo",
            "hipGetDevice",
            "hipThreadExchangeStreamCaptureMode",
        ];
        assert!(survived.contains("hipMalloc") && survived.contains("hipHostMalloc"), "{survived:?}");
        assert!(survived.iter().all(|name| retried.contains(&&**name)), "{survived:?}");
        Ok(())
    }
}
