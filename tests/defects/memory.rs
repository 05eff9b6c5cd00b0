//! Virtual, mapped and spilled memory.

use crate::rig::{needs_workaround, under};
use crate::support::{assert_error, device, stream};
use rocmkit::defects::Defect;
use rocmkit::hip::{GraphBuilder, GrowableBuffer, Pitch};
use rocmkit::sys::hip;
use rocmkit::{ErrorKind, Result, Stream, sim};

const MIB: usize = 1 << 20;
const EVERY: &[&str] = &["linux-7.2", "windows-7.2", "windows-7.13"];
const WINDOWS: &[&str] = &["windows-7.2", "windows-7.13"];

fn check(defect: Defect, profiles: &[&str], symptom: &str, scenario: fn() -> Result<()>) {
    needs_workaround(defect, profiles, symptom, || scenario().unwrap());
}

/// 10 MiB of ones, in at least three mappings.
fn grown(stream: &Stream) -> Result<GrowableBuffer<u8>> {
    let mut x = stream.device().growable(64 * MIB)?;
    x.grow(10 * MIB)?;
    stream.fill(&mut x, 1).map(|()| x)
}

/// A layout, an extent and the start of each row. They have rows and planes that lie in two
/// mappings, rows that are longer than a mapping, and planes with and without rows between them.
fn regions() -> impl Iterator<Item = (Pitch, (usize, usize, usize), Vec<usize>)> {
    let shapes = [
        (300_000, 30, (290_000, 30, 1)),
        (5 * MIB, 2, (4 * MIB + 1, 2, 1)),
        (100_000, 7, (99_000, 7, 12)),
        (100_000, 7, (99_000, 5, 12)),
    ];
    (shapes.into_iter()).map(|(pitch, plane, extent @ (_, height, depth))| {
        let rows = (0..depth).flat_map(|z| (0..height).map(move |y| (z * plane + y) * pitch));
        (Pitch::planes(pitch, plane), extent, rows.collect())
    })
}

/// A stream on a device of 256 MiB, of which the pool has `idle` MiB cached.
fn with_idle(idle: usize) -> Result<Stream> {
    let stream = sim::add_device(256 * MIB)?.stream()?;
    drop(stream.alloc::<u8>(idle * MIB)?);
    Ok(stream)
}

fn assert_nothing_spilled(stream: &Stream) -> Result<()> {
    let taken = sim::usage(stream.device().ordinal())?.device_bytes as usize;
    assert!(taken <= 256 * MIB, "{} MiB have spilled", taken / MIB - 256);
    Ok(())
}

device_tests! {
    fn growable_buffers_have_memory_of_their_own() {
        check(Defect::SmallMappingsAlias, &["windows-7.2"], "they share memory", || {
            let stream = stream();
            let (mut large, mut small) = (grown(&stream)?, stream.device().growable::<u8>(1)?);
            small.grow(1)?;
            for part in 0..5 {
                let start = large.as_slice_mut().into_slice_mut(part * 2 * MIB..)?;
                stream.fill(start.into_slice_mut(..1)?, part as u8)?;
            }
            stream.fill(&mut small, 9)?;
            let starts = Vec::from_iter(stream.download(&large)?.chunks(2 * MIB).map(|part| part[0]));
            assert_eq!(starts, [0, 1, 2, 3, 4], "they share memory");
            Ok(())
        });
    }

    fn shrinking_keeps_the_start_of_a_buffer() {
        check(Defect::SmallMappingsAlias, &["windows-7.2"], "unmapped it in place of", || {
            let stream = stream();
            let mut x = grown(&stream)?;
            x.shrink(2)?;
            assert_eq!(stream.download(&x)?, [1, 1]);
            assert_eq!(sim::usage(0)?.device_bytes, 4 * MIB as u64);
            drop(x);
            assert_eq!(sim::usage(0)?.device_bytes, 0);
            Ok(())
        });
    }

    fn a_region_of_a_growable_buffer_is_zeroed() {
        check(Defect::PitchedFillOneChunk, &EVERY[..2], "a pitched fill", || {
            let stream = stream();
            for (pitch, extent, rows) in regions() {
                let (mut x, mut expected) = (grown(&stream)?, vec![1; 10 * MIB]);
                rows.iter().for_each(|&row| expected[row..][..extent.0].fill(0));
                stream.zero_region(&mut x, pitch, extent)?;
                assert!(stream.download(&x)? == expected, "{extent:?}");
                stream.fill(&mut x, 1)?;
                stream.capture(|stream| stream.zero_region(&mut x, pitch, extent))?.launch(&stream)?;
                assert!(stream.download(&x)? == expected, "{extent:?} in a graph");
            }
            Ok(())
        });
    }

    fn a_region_of_a_growable_buffer_is_copied() {
        check(Defect::PitchedFillOneChunk, &EVERY[..2], "a pitched copy", || {
            let stream = stream();
            let mut source = Vec::from_iter(2..=252).repeat(10 * MIB / 251 + 1);
            source.truncate(10 * MIB);
            for (pitch, extent, rows) in regions() {
                let (mut x, mut y) = (grown(&stream)?, grown(&stream)?);
                let (mut expected, mut found) = (vec![1; 10 * MIB], vec![1; 10 * MIB]);
                for row in rows {
                    expected[row..][..extent.0].copy_from_slice(&source[row..][..extent.0]);
                }
                // The two sides of the second copy leave their mappings at different rows.
                stream.upload_region(&source, pitch, x.as_slice_mut().into_slice_mut(MIB / 2..)?, pitch, extent)?;
                stream.copy_region(x.slice(MIB / 2..)?, pitch, &mut y, pitch, extent)?;
                assert!(stream.download(&y)? == expected, "{extent:?}");
                stream.download_region(&y, pitch, &mut found, pitch, extent)?;
                assert!(found == expected, "{extent:?} to the host");
            }
            Ok(())
        });
    }

    fn a_graph_zeroes_a_region_whose_last_row_has_no_padding() {
        check(Defect::PitchedFillOneChunk, &EVERY[..1], "a pitched fill", || {
            let stream = stream();
            let mut x = stream.device().mapped::<u8>(5)?;
            x.host_mut()?.fill(1);
            stream.capture(|stream| stream.zero_region(&mut x, Pitch::rows(4), (1, 2)))?.launch(&stream)?;
            assert_eq!(*x.host()?, [0, 1, 1, 1, 0]);
            Ok(())
        });
    }

    fn a_built_graph_zeroes_a_growable_buffer() {
        check(Defect::PitchedFillOneChunk, &EVERY[..1], "a pitched fill", || {
            let stream = stream();
            let mut x = grown(&stream)?;
            GraphBuilder::new(stream.device())?.zero(&mut x)?.build()?.launch(&stream)?;
            assert!(stream.download(&x)? == vec![0; 10 * MIB]);
            Ok(())
        });
    }

    fn mapped_memory_is_coherent_only_on_request() {
        check(Defect::MappedMemoryUncached, &EVERY[..1], "it is uncached", || {
            let caching = |x: rocmkit::hip::UnifiedBuffer<u8>| -> Result<u32> {
                let mut flags = 0;
                // SAFETY: the buffer is alive, and `flags` is a valid place for the result.
                assert_eq!(unsafe { hip::hipHostGetFlags(&mut flags, x.as_raw().cast())? }, hip::hipSuccess);
                Ok(flags & (hip::hipHostMallocCoherent | hip::hipHostMallocNonCoherent))
            };
            assert_eq!(caching(device().mapped_coherent(1)?)?, hip::hipHostMallocCoherent);
            assert_eq!(caching(device().mapped(1)?)?, hip::hipHostMallocNonCoherent, "it is uncached");
            Ok(())
        });
    }

    fn managed_memory_is_refused_with_a_remedy() {
        under(WINDOWS, || assert_error(device().managed::<u8>(1), ErrorKind::Unsupported, "`Device::mapped`"));
    }

    fn the_cache_goes_before_a_buffer_spills() {
        check(Defect::SpillsToHost, WINDOWS, "have spilled", || {
            // The idle segment is within the cache's limit, and too small for either buffer.
            let stream = with_idle(60)?;
            let _held = (stream.alloc::<u8>(150 * MIB)?, stream.alloc::<u8>(80 * MIB)?);
            assert_nothing_spilled(&stream)
        });
    }

    fn the_cache_goes_before_small_growths_spill() {
        check(Defect::SpillsToHost, WINDOWS, "have spilled", || {
            let stream = with_idle(200)?;
            let mut x = stream.device().growable::<u8>(200 * MIB)?;
            (1..=200).try_for_each(|len| x.grow(len * MIB))?;
            assert_nothing_spilled(&stream)
        });
    }

    fn what_cannot_fit_still_spills_and_is_left_out_of_the_budget() {
        fn scenario() -> Result<()> {
            let stream = with_idle(0)?;
            let (device, held) = (stream.device(), stream.alloc::<u8>(250 * MIB)?);
            drop(stream.alloc::<u8>(50 * MIB)?);
            assert_eq!(device.memory_budget()?, 256 * MIB - held.len());
            // Giving memory back would not help, so a warm step keeps what it has.
            let step = || [50 * MIB, 100].iter().try_for_each(|&len| stream.alloc::<u8>(len).map(drop));
            step()?;
            let (result, warm) = sim::measure(step)?;
            assert_eq!(warm.total_calls(), 0);
            result
        }
        under(WINDOWS, || scenario().unwrap());
    }
}
