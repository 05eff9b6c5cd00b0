//! Every call that makes ROCm allocate succeeds while the pool's cache fills the device, and says
//! `OutOfMemory` while buffers do.
//!
//! The libraries know only the devices that the process starts with, so this has a process of its own.

#![cfg(all(feature = "sim", not(windows)))]

#[path = "support/mod.rs"]
mod support;

use rocmkit::hip::GraphBuilder;
use rocmkit::sim::{self, Calls};
use rocmkit::{Buffer, ErrorKind, Result, Stream};

const MIB: usize = 1 << 20;

type Call = (&'static str, fn(&Stream) -> Result<()>);

/// All the memory that is left.
fn fill_device(stream: &Stream) -> Vec<Buffer<u8>> {
    let sizes = (8..40).rev().map(|bits| 1 << bits);
    let take_all = |bytes| std::iter::from_fn(move || stream.alloc(bytes).ok());
    sizes.flat_map(take_all).collect()
}

fn check(stream: &Stream, calls: &[Call]) -> Result<()> {
    let device = stream.device();
    for (name, call) in calls {
        // A library keeps what it loads on its first call, and some abort if that fails.
        call(stream)?;
        drop(fill_device(stream));
        assert!(device.memory_info()?.free < 256);
        call(stream).unwrap_or_else(|error| panic!("{name}, with the cache full: {error}"));

        device.pool().trim()?;
        let before = sim::usage(device.ordinal())?.device_bytes;
        let all = fill_device(stream);
        let error = call(stream).expect_err(name);
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{name}: {error}");
        drop(all);
        device.pool().trim()?;
        let after = sim::usage(device.ordinal())?.device_bytes;
        assert_eq!(after, before, "{name} leaks");
    }
    Ok(())
}

fn private_stream(bytes: usize) -> Result<Stream> {
    support::choose_runtime();
    sim::add_device(bytes)?.stream()
}

#[test]
fn memory_from_past_the_pool_comes_out_of_its_cache() -> Result<()> {
    let calls: &[Call] = &[
        ("grow", |stream| {
            stream.device().growable::<u8>(64 * MIB)?.grow(8 * MIB)
        }),
        ("pitched", |stream| {
            stream.device().alloc_pitched::<u8>((999, 99)).map(drop)
        }),
    ];
    check(&private_stream(64 * MIB)?, calls)
}

/// The simulator counts none of these against the device's memory, so the failure is injected.
#[test]
fn other_objects_are_tried_again_with_the_cache_given_back() -> Result<()> {
    let calls: &[Call] = &[
        ("pinned", |stream| stream.device().pinned::<u8>(9).map(drop)),
        ("mapped", |stream| stream.device().mapped::<u8>(9).map(drop)),
        ("managed", |stream| {
            stream.device().managed::<u8>(9).map(drop)
        }),
        ("signal", |stream| stream.device().signal().map(drop)),
    ];
    let objects: &[Call] = &[
        ("module", |stream| {
            stream
                .device()
                .load(include_bytes!("../kernels/test/hip.co"))
                .map(drop)
        }),
        ("graph", |stream| {
            GraphBuilder::new(stream.device())?.build().map(drop)
        }),
        ("stream", |stream| stream.device().stream().map(drop)),
    ];
    let stream = private_stream(64 * MIB)?;
    for (failing, calls) in [(Calls::Allocations, calls), (Calls::Objects, objects)] {
        for (name, call) in calls {
            drop(stream.alloc::<u8>(MIB)?);
            let (result, failed) = sim::fail_nth(failing, 1, || call(&stream))?;
            assert!(
                result.is_ok() && failed.is_some(),
                "{name}: {result:?} after {failed:?}"
            );
            assert_eq!(stream.device().pool().stats().reserved, 0, "{name}");
        }
    }
    Ok(())
}

#[test]
fn a_refused_growth_takes_nothing_and_shrinking_gives_back() -> Result<()> {
    let stream = private_stream(256 * MIB)?;
    let taken = || sim::usage(stream.device().ordinal()).map(|it| it.device_bytes as usize / MIB);
    let mut cache = stream.device().growable::<u8>(1024 * MIB)?;
    cache.grow(10 * MIB)?;
    let short =
        stream.capture(|stream| stream.fill(cache.as_slice_mut().into_slice_mut(..2)?, 7))?;
    cache.grow(100 * MIB)?;
    assert_eq!(
        cache.grow(300 * MIB).unwrap_err().kind(),
        ErrorKind::OutOfMemory
    );
    assert_eq!((cache.len(), taken()?), (100 * MIB, 100));

    stream.fill(cache.as_slice_mut().into_slice_mut(100 * MIB - 1..)?, 1)?;
    support::assert_refused(cache.shrink(9 * MIB), "a graph may use 10485760 elements");
    support::assert_refused(cache.shrink(101 * MIB), "cannot shrink");
    cache.shrink(10 * MIB)?;
    short.launch(&stream)?;
    assert_eq!(
        (stream.download(cache.slice(..2)?)?, taken()?),
        (vec![7, 7], 10)
    );
    drop(short);
    cache.shrink(1)?;
    cache.grow(4 * MIB)?;
    assert_eq!(
        (stream.download(cache.slice(..1)?)?, taken()?),
        (vec![7], 4)
    );
    Ok(())
}

#[test]
#[ignore = "needs ROCm's libraries: run `cargo xtask test`"]
#[cfg(all(
    feature = "rocfft",
    feature = "rocrand",
    feature = "rocsolver",
    feature = "rocsparse"
))]
fn handles_plans_and_generators_come_out_of_the_cache() -> Result<()> {
    use rocmkit::rocfft::{Plan, Planar};
    use rocmkit::rocrand::{Discrete, Engine, Generator, Options};
    let calls: &[Call] = &[
        ("rocBLAS", |stream| {
            rocmkit::rocblas::Blas::new(stream).map(drop)
        }),
        ("rocSOLVER", |stream| {
            rocmkit::rocsolver::Solver::new(stream).map(drop)
        }),
        ("rocSPARSE", |stream| {
            rocmkit::rocsparse::Sparse::new(stream).map(drop)
        }),
        ("a plan", |stream| {
            Plan::<Planar<f32>>::forward(stream, 16).map(drop)
        }),
        ("a generator", |stream| {
            Generator::with_options(stream, Options::pseudo(Engine::Mtgp32, 1)).map(drop)
        }),
        ("a distribution", |stream| {
            Discrete::poisson(stream, 3.0).map(drop)
        }),
    ];
    check(&support::stream(), calls)
}
