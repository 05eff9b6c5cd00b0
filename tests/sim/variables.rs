//! The `ROCMKIT_SIM_*` variables. Each is read once, so each test runs again in a new process.

use crate::rig::{Rig, assert_fault, rerun};
use crate::support::{assert_error, choose_runtime, device, stream};
use rocmkit::sys::hip::*;
use rocmkit::{Device, ErrorKind, In, Launch, Out, Result, sim};

device_tests! {
    fn devices_memory_seed_and_budget_can_be_set() -> Result<()> {
        let variables = [
            ("ROCMKIT_SIM_DEVICES", "3"),
            ("ROCMKIT_SIM_MEMORY", "1048576"),
            ("ROCMKIT_SIM_SEED", "77"),
            ("ROCMKIT_SIM_STEP_BUDGET", "54321"),
        ];
        if let Some(output) = rerun(&variables) {
            assert!(String::from_utf8_lossy(&output.stderr).contains("rocmkit-sim: kernel `spin`"));
            return Ok(());
        }
        assert_eq!((device().memory_info()?.total, Device::count()?), (1 << 20, 3));

        let order = || -> Result<Vec<u32>> {
            let rig = Rig::new();
            let mut order = rig.stream.zeros(33)?;
            // SAFETY: it takes a counter, and an element for each workgroup.
            unsafe { rig.module.kernel::<(Out<u32>,)>("arrive")?.launch(&rig.stream, Launch::new(32, 32), (&mut order,))? };
            rig.stream.download(&order)
        };
        let from_variable = order()?;
        sim::set_seed(77)?;
        assert_eq!(order()?, from_variable);

        let rig = Rig::new();
        let never = rig.stream.zeros(1)?;
        // SAFETY: it reads one element.
        unsafe { rig.module.kernel::<(In<u32>,)>("spin")?.launch(&rig.stream, Launch::new(1, 1), (&never,))? };
        assert_fault(rig.stream.synchronize(), &["54321"]);
        Ok(())
    }

    fn another_gpu_can_be_chosen() -> Result<()> {
        // The version, whether it is an APU, the multiprocessors and the registers of each.
        let gpus = [("gfx1100", [11, 0, 0, 48, 196_608]), ("gfx1150", [11, 5, 1, 8, 131_072]), ("gfx1201", [12, 0, 0, 32, 196_608])];
        if gpus.iter().all(|gpu| rerun(&[("ROCMKIT_SIM_GPU", gpu.0)]).is_some()) {
            return Ok(());
        }
        let (device, target) = (device(), std::env::var("ROCMKIT_SIM_GPU").unwrap());
        assert_eq!(device.name(), format!("AMD {target} (simulated)"));
        let all = device.properties().as_raw();
        let facts = [all.major, all.minor, all.integrated, all.multiProcessorCount, all.regsPerMultiprocessor];
        assert!(gpus.contains(&(&device.target().to_string(), facts)), "{target}: {facts:?}");
        let last = all.multiProcessorCount as u32 - 1;
        // HIP for Windows cannot confine a stream.
        if cfg!(unix) {
            assert_eq!(device.stream_confined_to([1, last])?.allowed_multiprocessors()?, [1, last]);
        }
        assert!(device.stream()?.allowed_multiprocessors()?.into_iter().eq(0..=last));
        assert!(device.load(crate::rig::KERNELS).unwrap_err().to_string().contains(&target));
        Ok(())
    }

    fn no_device_can_be_simulated_too() {
        if rerun(&[("ROCMKIT_SIM_DEVICES", "0")]).is_none() {
            choose_runtime();
            assert_error(Device::new(0), ErrorKind::NoDevice, "ROCMKIT_SIM_DEVICES is 0");
        }
    }

    fn a_bad_value_fails_every_call_and_is_named() {
        for variable in [("ROCMKIT_SIM_SEED", "ten"), ("ROCMKIT_SIM_GPU", "ten"), ("ROCMKIT_SIM_THREADS", "ten"), ("ROCMKIT_SIM_FAIL", "ten"), ("ROCMKIT_SIM_FAIL", "ten:1")] {
            if rerun(&[variable]).is_none() {
                choose_runtime();
                assert_error(Device::new(0), ErrorKind::Other, "ROCMKIT_SIM_");
                return assert_error(Device::new(0), ErrorKind::Other, "`ten`");
            }
        }
    }

    fn a_failure_can_be_injected_from_outside() {
        if rerun(&[("ROCMKIT_SIM_FAIL", "hipStreamSynchronize:2")]).is_none() {
            let stream = stream();
            assert_eq!([(); 3].map(|()| stream.synchronize().is_ok()), [true, false, true]);
        }
    }

    fn another_threads_capture_is_spoiled_only_when_asked() {
        for strict in ["0", "1"] {
            if rerun(&[("ROCMKIT_SIM_STRICT_CAPTURE", strict)]).is_none() {
                let stream = stream();
                hip!(hipStreamBeginCapture(stream.as_raw(), hipStreamCaptureModeRelaxed));
                let waited = std::thread::spawn(|| status!(hipDeviceSynchronize())).join().unwrap();
                let ended = status!(hipStreamEndCapture(stream.as_raw(), &mut std::ptr::null_mut()));
                let expected = match &*std::env::var("ROCMKIT_SIM_STRICT_CAPTURE").unwrap() {
                    "1" => (hipErrorStreamCaptureUnsupported, hipErrorStreamCaptureInvalidated),
                    _ => (hipSuccess, hipSuccess),
                };
                return assert_eq!((waited, ended), expected);
            }
        }
    }

    fn a_thread_can_say_whether_its_captures_are_strict() {
        if rerun(&[("ROCMKIT_SIM_STRICT_CAPTURE", "1")]).is_none() {
            let stream = stream();
            for (is_strict, expected) in [(false, hipSuccess), (true, hipErrorStreamCaptureInvalidated)] {
                sim::set_strict_capture(is_strict).unwrap();
                hip!(hipStreamBeginCapture(stream.as_raw(), hipStreamCaptureModeRelaxed));
                std::thread::spawn(|| status!(hipDeviceSynchronize())).join().unwrap();
                assert_eq!(status!(hipStreamEndCapture(stream.as_raw(), &mut std::ptr::null_mut())), expected);
            }
        }
    }

    #[cfg(unix)]
    fn the_report_lists_calls_kernels_and_leaks() -> Result<()> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        if rerun(&[("ROCMKIT_SIM_REPORT", path.to_str().unwrap())]).is_none() {
            let rig = Rig::new();
            let leaked: *mut std::ffi::c_void = made!(hipMalloc(40));
            rig.store(&rig.stream, leaked, 10, 1, 0)?;
            return rig.stream.synchronize();
        }
        let report = std::fs::read_to_string(path).unwrap();
        let lines = Vec::from_iter(report.lines());
        assert_eq!(lines[0], "rocmkit-sim report 1");
        for line in ["call hipMalloc 1", "device 1 device_bytes 40", "device 1 streams 0"] {
            assert!(lines.contains(&line), "{report}");
        }
        let kernel = |line: &&str| line.starts_with("kernel store_at 1 ") && line.ends_with(" 0 40");
        assert!(lines.iter().any(kernel), "{report}");
        Ok(())
    }
}
