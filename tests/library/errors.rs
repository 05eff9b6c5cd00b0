//! Errors that another crate makes, and the sources of rocmkit's own.

use crate::relay::{Api, Relay};
use crate::support::{self, assert_error};
use rocmkit::library::Status;
use rocmkit::sim::{self, Calls};
use rocmkit::sys::hip;
use rocmkit::{Error, ErrorKind, Result, Target, Version};
use std::error::Error as _;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

fn source<S: std::error::Error + 'static>(error: &Error) -> &S {
    error.source().unwrap().downcast_ref().unwrap()
}

#[test]
fn an_error_of_your_own_has_its_kind_remedy_and_source() {
    fn crosses_threads_and_panics(_: impl Send + Sync + UnwindSafe + RefUnwindSafe + Unpin) {}
    let plain = Error::new(ErrorKind::Io, "no table");
    assert!(plain.source().is_none());
    assert_eq!(plain.to_string(), "no table");
    let error = plain.with_source(io::Error::from(io::ErrorKind::NotFound));
    let error = error.with_remedy("install it");
    assert_eq!(format!("{error:?}"), "Io: no table; install it");
    assert_eq!(
        source::<io::Error>(&error.clone()).kind(),
        io::ErrorKind::NotFound
    );
    crosses_threads_and_panics(error);
}

#[test]
fn the_errors_of_the_other_crates_stay_as_sources() {
    let cause = "gfx?".parse::<Target>().unwrap_err();
    let error = Error::from(cause.clone());
    assert_eq!(
        (source(&error), error.to_string()),
        (&cause, cause.to_string())
    );
    let cause = "seven".parse::<Version>().unwrap_err();
    assert_eq!(source::<rocmkit::sdk::Error>(&cause.clone().into()), &cause);
}

device_tests! {
    fn a_status_becomes_an_error_that_names_the_call_and_the_remedy() -> Result<()> {
        let stream = support::stream();
        let relay = Relay::new(&stream, &Arc::new(()))?;
        let error = relay.copy(&stream.zeros(9)?, &mut stream.zeros(9)?).unwrap_err();
        assert_eq!(
            (error.kind(), error.call(), error.status()),
            (ErrorKind::InvalidArgument, Some("relay_copy"), Some(3))
        );
        assert_eq!(
            error.to_string(),
            "relay_copy failed with TOO_LONG (3); give it a larger workspace"
        );
        assert_error(Api::check("f", -7), ErrorKind::Other, "f failed with an unknown status (-7)");
        Ok(())
    }

    fn simulated_work_that_hip_refused_is_an_error_but_an_older_failure_is_not() -> Result<()> {
        let stream = support::stream();
        let relay = Relay::new(&stream, &Arc::new(()))?;
        let (x, mut y) = (stream.upload(&[1, 2])?, stream.zeros(2)?);
        let copies = Calls::Named("hipMemcpyAsync");
        let (result, _) = sim::fail_nth(copies, 2, || relay.copy(&x, &mut y))?;
        assert_eq!(result.unwrap_err().call(), Some("relay_copy"));
        // SAFETY: HIP checks the ordinal.
        assert_ne!(unsafe { hip::hipSetDevice(-1)? }, hip::hipSuccess);
        relay.copy(&x, &mut y)?;
        assert_eq!(stream.download(&y)?, [1, 2]);
        Ok(())
    }

    fn a_rejected_buffer_has_the_error_as_its_source() -> Result<()> {
        let stream = support::stream();
        let (host, mut x) = (stream.device().pinned::<u8>(3)?, stream.zeros(2)?);
        let rejected = stream.upload_async(host, &mut x).unwrap_err();
        let source: &Error = rejected.source().unwrap().downcast_ref().unwrap();
        assert_eq!(source.kind(), ErrorKind::InvalidArgument);
        assert_eq!(source.to_string(), rejected.to_string());
        Ok(())
    }
}

#[cfg(feature = "rocfft")]
device_tests! {
    fn a_file_that_cannot_be_read_gives_the_systems_error() -> Result<()> {
        let missing = tempfile::tempdir().unwrap().path().join("kernels");
        let error = rocmkit::rocfft::load_kernels(&support::device(), missing).unwrap_err();
        assert_eq!(source::<io::Error>(&error).kind(), io::ErrorKind::NotFound);
        Ok(())
    }
}
