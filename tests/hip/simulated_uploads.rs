//! What uploads ask of the runtime, and the budget of a device.

use crate::private_device;
use crate::support::assert_error;
use crate::uploads::pattern;
use rocmkit::sim::{self, Calls, Usage};
use rocmkit::{Device, ErrorKind, Result, Stream};
use std::{fs, ptr};

const MIB: usize = 1 << 20;
const WAITS: [&str; 3] = [
    "hipMemcpyWithStream",
    "hipStreamSynchronize",
    "hipEventSynchronize",
];

device_tests! {
    fn a_warm_step_of_small_uploads_neither_waits_nor_allocates() -> Result<()> {
        let stream = private_device().stream()?;
        let mut x = stream.upload(&[0u8; 20_000])?;
        for step in 0..200 {
            let ((), work) = sim::measure(|| {
                stream.upload_into(&[step; 20_000], &mut x).unwrap();
                stream.upload_into(&[!step; 48], x.slice_mut(..48).unwrap()).unwrap();
            })?;
            for name in WAITS.into_iter().chain(["hipHostMalloc", "hipHostFree", "hipMalloc"]) {
                assert_eq!(work.calls_of(name), 0, "{name} in step {step}");
            }
            assert_eq!(stream.download(x.slice(47..49)?)?, [!step, step]);
        }
        Ok(())
    }

    fn staging_is_bounded_and_outlives_its_streams() -> Result<()> {
        let device = private_device();
        // On Windows, a device's first stream takes pinned memory too.
        drop(device.stream()?);
        let upload_on_many = || -> Result<()> {
            let streams = (0..70).map(|_| device.stream()).collect::<Result<Vec<_>>>()?;
            for (value, stream) in (0u8..).zip(&streams) {
                assert_eq!(stream.download(&stream.upload(&[value])?)?, [value]);
            }
            Ok(())
        };
        for areas in [64, 0] {
            let (result, work) = sim::measure(upload_on_many)?;
            result?;
            assert_eq!((work.calls_of("hipHostMalloc"), work.calls_of("hipMemcpyHtoDAsync")), (areas, 64));
        }
        Ok(())
    }

    fn a_large_upload_and_one_on_a_borrowed_stream_are_done_on_return() -> Result<()> {
        let device = private_device();
        // SAFETY: null is the device's default stream.
        let borrowed = unsafe { Stream::from_raw_borrowed(&device, ptr::null_mut())? };
        for (stream, len) in [(device.stream()?, (64 << 10) + 1), (borrowed, 1)] {
            let _x = stream.upload(&vec![1u8; len])?;
            assert!(stream.is_done()?);
        }
        Ok(())
    }

    fn a_fault_in_a_small_upload_shows_at_the_next_wait() -> Result<()> {
        // On a real runtime, a fault takes the device or the process with it.
        if !crate::handles::is_alone(&[("ROCMKIT_SIM_RUNTIME", "")]) {
            return Ok(());
        }
        let (device, other) = (private_device(), private_device());
        let stream = device.stream()?;
        let stale = stream.alloc::<u8>(8)?.as_raw();
        // SAFETY: the simulator stops the copy before it touches the freed memory.
        let mut x = unsafe { rocmkit::Buffer::from_raw_borrowed(&device, stale, 8, ()) };
        stream.upload_into(&[1; 8], &mut x)?;
        assert_error(stream.synchronize(), ErrorKind::DeviceFault, "use after free");
        assert_error(stream.upload(&[1u8]), ErrorKind::DeviceFault, "use after free");
        assert_error(other.stream()?.upload_into(&[1; 8], &mut x), ErrorKind::InvalidArgument, "of GPU");
        Ok(())
    }

    fn a_file_is_read_while_earlier_pieces_are_still_to_be_copied() -> Result<()> {
        let (stream, file) = (private_device().stream()?, tempfile::NamedTempFile::new().unwrap());
        file.as_file().set_len(16 * MIB as u64).unwrap();
        let mut x = stream.alloc::<u8>(16 * MIB)?;
        for areas in [1, 0] {
            let (result, work) = sim::measure(|| stream.upload_file(file.path(), 0, &mut x, |_| Ok(())))?;
            result?;
            assert_eq!(WAITS.map(|name| work.calls_of(name)), [0, 1, 0]);
            assert_eq!((work.calls_of("hipHostMalloc"), work.calls_of("hipMemcpyHtoDAsync")), (areas, 4));
        }
        Ok(())
    }

    fn a_failure_at_any_call_of_an_upload_leaks_nothing_and_spoils_no_data() -> Result<()> {
        let (ordinal, folder) = (private_device().ordinal(), tempfile::tempdir().unwrap());
        let (path, bytes) = (folder.path().join("weights"), pattern(4 * MIB + 1));
        fs::write(&path, &bytes).unwrap();
        // With the device current already, nothing has to be put back where no error can be told.
        // SAFETY: HIP checks the ordinal.
        assert_eq!(unsafe { rocmkit::sys::hip::hipSetDevice(ordinal as i32)? }, 0);
        let job = || -> Result<Vec<u8>> {
            let stream = Device::new(ordinal)?.stream()?;
            let mut x = stream.alloc(bytes.len())?;
            stream.upload_file(&path, 0, &mut x, |_| Ok(()))?;
            let first = &bytes[..MIB + 1];
            let graph = stream.capture(|stream| stream.copy(&stream.upload_constant(first)?, x.slice_mut(..=MIB)?))?;
            graph.launch(&stream)?;
            stream.download(&x)
        };
        for nth in 1.. {
            let (result, failed) = sim::fail_nth(Calls::Any, nth, job)?;
            assert_eq!(sim::usage(ordinal)?, Usage::default(), "call {nth}: {failed:?}");
            match result {
                Ok(values) => assert!(values == bytes, "call {nth}: {failed:?}"),
                Err(error) => assert_eq!(error.call(), Some(&**failed.as_ref().unwrap()), "{error}"),
            }
            if failed.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn the_budget_counts_the_cache_and_keeps_to_the_limit() -> Result<()> {
        let device = private_device();
        let stream = device.stream()?;
        let _held = stream.alloc::<u8>(10 * MIB)?;
        drop(stream.alloc::<u8>(40 * MIB)?);
        // A block may be a little larger than its buffer.
        let budget = || device.memory_budget().map(|bytes| bytes.div_ceil(MIB));
        assert_eq!(budget()?, 54);
        device.pool().set_limit(Some(30 * MIB))?;
        assert_eq!(budget()?, 20);
        Ok(())
    }
}
