//! AMD's own rocBLAS, wrapped afresh from its raw functions.

use crate::support::{self, assert_error};
use rocmkit::library::{Handle, Kind, Object, Session, Status, Typed};
use rocmkit::sys::{hip::hipStream_t, rocblas::*};
use rocmkit::{Buffer, ErrorKind, Result, Stream};
use std::ffi::c_void;

struct Rocblas(Object<_rocblas_handle>);

impl Status for Rocblas {
    type Code = rocblas_status;
    const SUCCESS: &[Self::Code] = &[rocblas_status_success];

    fn describe(_: Self::Code) -> (ErrorKind, Option<String>) {
        (ErrorKind::Other, None)
    }
}

impl Handle for Rocblas {
    unsafe fn set_stream(&self, stream: hipStream_t) -> Result<()> {
        // SAFETY: the caller's promise.
        let status = unsafe { rocblas_set_stream(self.0.as_raw(), stream)? };
        Self::check("rocblas_set_stream", status)
    }

    unsafe fn set_workspace(&self, start: *mut c_void, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        let status = unsafe { rocblas_set_workspace(self.0.as_raw(), start, bytes)? };
        Self::check("rocblas_set_workspace", status)
    }
}

fn open(stream: &Stream) -> Result<Session<Rocblas>> {
    // SAFETY: the result goes to a valid place, and the functions are a pair.
    Session::new(stream, "creating a handle", || unsafe {
        let mut raw = std::ptr::null_mut();
        Rocblas::check("rocblas_create_handle", rocblas_create_handle(&mut raw)?)?;
        let handle = Object::from_raw(raw, |raw| drop(rocblas_destroy_handle(raw)));
        let status = rocblas_set_pointer_mode(raw, rocblas_pointer_mode_device)?;
        Rocblas::check("rocblas_set_pointer_mode", status).map(|()| Rocblas(handle))
    })
}

fn norm<T: Typed>(blas: &Session<Rocblas>, x: &Buffer<T>, norm: &mut Buffer<T>) -> Result<()> {
    let (x, norm) = (x.as_slice(), norm.slice_mut(..1)?);
    let kind = match T::KIND {
        Kind::F32 => rocblas_datatype_f32_r,
        Kind::F64 => rocblas_datatype_f64_r,
        _ => rocblas_datatype_invalid,
    };
    blas.submit(&[x.access(), norm.access()], |handle, ()| {
        let (n, x, norm) = (x.len() as _, x.as_raw().cast(), norm.as_raw().cast());
        // SAFETY: the handle is locked, and the memory is declared and of the type and length given.
        let status =
            unsafe { rocblas_nrm2_ex(handle.0.as_raw(), n, x, kind, 1, norm, kind, kind)? };
        Rocblas::check("rocblas_nrm2_ex", status)
    })
}

#[test]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn a_raw_function_runs_at_once_and_in_a_graph_that_outlives_its_handle() -> Result<()> {
    let stream = support::stream();
    let blas = open(&stream)?;
    blas.set_workspace_size(4096)?;
    let (mut x, mut result) = (stream.upload(&[3.0f64, 4.0])?, stream.zeros(1)?);
    norm(&blas, &x, &mut result)?;
    assert_eq!(stream.download(&result)?, [5.0]);

    let refused = norm(&blas, &stream.zeros::<i32>(1)?, &mut stream.zeros(1)?);
    assert_error(refused, ErrorKind::Other, "rocblas_nrm2_ex failed with");

    let graph = stream.capture(|_| norm(&blas, &x, &mut result))?;
    drop(blas);
    stream.device().pool().trim()?;
    stream.upload_into(&[5.0, 12.0], &mut x)?;
    graph.launch(&stream)?;
    assert_eq!(stream.download(&result)?, [13.0]);
    Ok(())
}
