//! Captures that are begun and ended by two calls.

use crate::Add;
use crate::support::{assert_error, stream};
use rocmkit::ErrorKind::Capture;
use rocmkit::Result;
use rocmkit::hip::GraphPool;

device_tests! {
    fn a_capture_records_from_its_beginning_to_its_end() -> Result<()> {
        let (stream, other) = (stream(), stream());
        let add = Add::new(stream.device());
        let mut x = stream.filled(3, 1u32)?;
        let capture = stream.begin_capture()?;
        assert!(stream.is_capturing() && !other.is_capturing());
        assert_error(other.begin_capture(), Capture, "another capture");
        add.run(&stream, &mut x, 10)?;
        let copy = stream.duplicate(&x)?;
        let graph = capture.end()?;
        assert!(!stream.is_capturing());
        assert_eq!(stream.download(&x)?, [1; 3]);
        graph.launch(&stream)?;
        graph.launch(&other)?;
        assert_eq!(stream.download(&copy)?, [21; 3]);
        Ok(())
    }

    fn dropping_a_capture_abandons_it() -> Result<()> {
        let (stream, side) = (stream(), stream());
        let mut x = stream.zeros::<u8>(2)?;
        let capture = stream.begin_capture()?;
        side.wait_for_stream(&stream)?;
        side.fill(&mut x, 1)?;
        drop(capture);
        assert_eq!(side.download(&x)?, [0, 0]);
        stream.capture(|stream| stream.fill(&mut x, 2))?.launch(&side)?;
        assert_eq!(stream.download(&x)?, [2, 2]);
        Ok(())
    }

    fn captures_of_one_pool_share_its_memory() -> Result<()> {
        let stream = stream();
        let pool = GraphPool::new(stream.device());
        let mut out = stream.zeros::<u8>(4)?;
        let mut record = |value| {
            let capture = pool.begin_capture(&stream)?;
            let temporary = stream.filled(4, value)?;
            let address = temporary.as_raw();
            stream.copy(&temporary, &mut out)?;
            drop(temporary);
            capture.end().map(|graph| (graph, address))
        };
        let (first, second) = (record(1u8)?, record(2)?);
        assert_eq!(first.1, second.1);
        second.0.launch(&stream)?;
        first.0.launch(&stream)?;
        assert_eq!(stream.download(&out)?, [1; 4]);

        let capture = pool.begin_capture(&stream)?;
        let _kept = stream.zeros::<u8>(4)?;
        assert_error(capture.end(), Capture, "outlive it");
        stream.synchronize()
    }

    fn a_capture_that_ends_inside_a_submit_lasts_until_that_returns() -> Result<()> {
        let stream = stream();
        let mut x = stream.zeros::<u8>(2)?;
        let (capture, target) = (stream.begin_capture()?, x.as_slice_mut());
        let status = stream.submit(&[target.access()], |raw| {
            assert_error(capture.end(), Capture, "inside a `submit`");
            // SAFETY: the range is that of `x`, which is declared as written.
            unsafe { rocmkit::sys::hip::hipMemsetAsync(target.as_raw().cast(), 9, 2, raw) }
        })?;
        assert_eq!((status, stream.is_capturing()), (rocmkit::sys::hip::hipSuccess, false));
        assert_eq!(stream.download(&x)?, [0, 0]);
        Ok(())
    }
}
