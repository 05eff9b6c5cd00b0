//! A runtime that lacks things, or answers oddly, breaks nothing else.

use crate::stub::{count_calls, device, set_memory};
use crate::support::{assert_error, assert_refused};
use rocmkit::hip::Limit;
use rocmkit::{ErrorKind, Result};

#[test]
fn a_missing_symbol_fails_that_call_alone() -> Result<()> {
    let device = device();
    for _ in 0..2 {
        assert_error(
            device.limit(Limit::Stack),
            ErrorKind::MissingSymbol,
            "`hipDeviceGetLimit`",
        );
        device.stream()?.synchronize()?;
    }
    Ok(())
}

#[test]
fn a_missing_library_fails_its_calls_alone() -> Result<()> {
    let device = device();
    let missing = rocmkit::sys::symbol(rocmkit::sys::Library::Rocfft, "rocfft_setup");
    assert_error(missing, ErrorKind::NotInstalled, "rocFFT");
    device.stream()?.synchronize()
}

#[test]
fn a_last_error_that_never_clears_is_read_once() {
    let device = device();
    let (result, calls) = count_calls(|| device.synchronize());
    let error = result.unwrap_err();
    assert_eq!(
        (error.call(), error.status(), calls),
        (Some("hipDeviceSynchronize"), Some(100), 2)
    );
}

#[test]
fn an_unknown_status_is_an_error_like_any_other() -> Result<()> {
    let error = device().stream()?.is_done().unwrap_err();
    assert_eq!(
        (error.kind(), error.status()),
        (ErrorKind::Other, Some(123_456))
    );
    Ok(())
}

#[test]
fn impossible_memory_figures_break_nothing() -> Result<()> {
    let device = device();
    for (free, total, expected) in [(900, 600, (600, 0)), (0, 0, (0, 0)), (100, 600, (100, 500))] {
        set_memory(free, total);
        let memory = device.memory_info()?;
        assert_eq!((memory.free, memory.used()), expected);
        assert_eq!(
            device.stream()?.alloc::<u8>(free + 5000)?.len(),
            free + 5000
        );
    }
    Ok(())
}

#[test]
fn the_budget_believes_no_more_than_the_total() -> Result<()> {
    const GIB: usize = 1 << 30;
    let device = device();
    let _held = device.stream()?.alloc::<u8>(40 * GIB)?;
    // Other tests share the pool, and hold a little.
    for (free, expected) in [(80, 22), (10, 10), (0, 0)] {
        set_memory(free * GIB, 62 * GIB);
        assert_eq!((device.memory_budget()? + GIB / 2) / GIB, expected);
    }
    Ok(())
}

#[test]
fn the_install_is_chosen_once() -> Result<()> {
    device();
    assert_refused(
        rocmkit::use_install(rocmkit::install()?.clone()),
        "already uses",
    );
    Ok(())
}
